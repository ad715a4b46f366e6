"""Measure how the command's time and peak memory grow with the word list and with `--all`.

    python benchmarks/scaling.py

Inputs are generated in a temporary folder. The tables are printed as Markdown.
"""

import itertools
import random
import string
import sys
import tempfile
from pathlib import Path

from timing import CROSSWORD_CP, Finished, timed

LIST_SIZES = (300_000, 1_000_000, 3_000_000)
# With every string over these letters listed, two rows of n cells have 4 ** (2 * n) fills.
LETTERS = "ABCD"
WIDTHS = (3, 4, 5)


def run(folder: Path, *arguments: str) -> Finished:
    done = timed([*CROSSWORD_CP, *arguments, "--jobs", "1"], folder)
    if done.code:
        sys.exit(f"crossword-cp {' '.join(arguments)} failed:\n{done.err}")
    return done


def write_random_words(path: Path, size: int) -> None:
    """Written a line at a time, since a child's peak memory starts from that of this process."""
    rng = random.Random(size)
    with path.open("w") as file:
        for _ in range(size):
            word = "".join(rng.choices(string.ascii_uppercase, k=rng.randint(7, 15)))
            file.write(f"{word};{rng.randint(1, 100)}\n")


def word_lists(folder: Path) -> None:
    (folder / "ring.txt").write_text("\n".join(["." * 9, *[".#######."] * 7, "." * 9]))
    print("| Words | First run | Peak memory | From the cache | Peak memory |\n" + "|---" * 5 + "|")
    for size in LIST_SIZES:
        write_random_words(folder / "words.dict", size)
        costs = [run(folder, "fill", "ring.txt", "--words", "words.dict") for _ in range(2)]
        cells = " | ".join(f"{cost.seconds:.2f} s | {cost.megabytes:.0f} MB" for cost in costs)
        print(f"| {size:,} | {cells} |", flush=True)


def streaming(folder: Path) -> None:
    print("| Fills | Time | Peak memory |\n" + "|---" * 3 + "|")
    for width in WIDTHS:
        words = ("".join(w) for n in (2, width) for w in itertools.product(LETTERS, repeat=n))
        (folder / "all.dict").write_text("\n".join(words))
        (folder / "strip.txt").write_text(("." * width + "\n") * 2)
        options = ["--words", "all.dict", "--allow-repeats", "--all", "-o", "fills.txt"]
        cost = run(folder, "fill", "strip.txt", *options)
        with (folder / "fills.txt").open() as file:
            written = sum(line == "\n" for line in file) + 1
        if written != len(LETTERS) ** (2 * width):
            sys.exit(f"{written:,} fills were written, not {len(LETTERS) ** (2 * width):,}")
        print(f"| {written:,} | {cost.seconds:.2f} s | {cost.megabytes:.0f} MB |", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        word_lists(Path(folder))
        print()
        streaming(Path(folder))


if __name__ == "__main__":
    main()
