"""How each program is asked for a fill or a count, and how its answer is read.

Every program gets the same words and one thread, and may not repeat a word.
"""

import json
import os
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from timing import CROSSWORD_CP, Finished

from crossword_cp import Grid

_SCORED, _PLAIN = "words.dict", "words.txt"
_HIGHEST_SCORE = 65535  # Ingrid's scores are 16-bit integers


class Unreadable(Exception):
    """The program ended with neither a fill nor a claim that there is none."""


@dataclass(frozen=True)
class Filler:
    name: str
    prepare: Callable[[Grid, Path], list[str]]
    """Write the grid in the program's form, and give the command that fills it."""
    read: Callable[[Grid, Finished], Grid | None]
    """The fill, or None if the program says that there is none."""


def write_words(scores: Mapping[str, float], folder: Path) -> None:
    whole = {word: min(max(round(score), 1), _HIGHEST_SCORE) for word, score in scores.items()}
    (folder / _SCORED).write_text("".join(f"{word};{score}\n" for word, score in whole.items()))
    (folder / _PLAIN).write_text("".join(f"{word}\n" for word in scores))


def crossword_cp(options: Sequence[str] = ()) -> Filler:
    def prepare(grid: Grid, folder: Path) -> list[str]:
        (folder / "grid.txt").write_text(f"{grid}\n")
        shared = ["--words", _SCORED, "--jobs", "1", "--json"]
        return [*CROSSWORD_CP, "fill", "grid.txt", *shared, *options]

    def read(_: Grid, done: Finished) -> Grid | None:
        if done.code not in (0, 1) or not done.out:
            raise Unreadable
        return None if done.code else Grid(json.loads(done.out.splitlines()[0])["grid"])

    return Filler("crossword-cp", prepare, read)


def qxw(program: str) -> Filler:
    def prepare(grid: Grid, folder: Path) -> list[str]:
        whole = {cell for s in grid.slots if "." not in grid.entry(s) for cell in s.cells}
        lines = [f".DICTIONARY 1 {_PLAIN}", ".UNIQUE 1", ".RANDOM 0"]
        for slot in grid.slots:
            entry, names = grid.entry(slot), " ".join(f"r{r}c{c}" for r, c in slot.cells)
            has_loose_letter = any(grid[cell] != "." and cell not in whole for cell in slot.cells)
            is_typed = "." not in entry or has_loose_letter
            lines.append(f"{names} ={entry.replace('.', '?')}" if is_typed else names)
        (folder / "deck.qxd").write_text("\n".join([*lines, ""]))
        return [program, "-b", "deck.qxd"]

    def read(grid: Grid, done: Finished) -> Grid | None:
        if done.code == 4:
            return None
        words = re.findall(r"^W\d+ (\S+)", done.out, re.MULTILINE)
        if done.code or list(map(len, words)) != [len(slot.cells) for slot in grid.slots]:
            raise Unreadable
        cells = (cell for slot in grid.slots for cell in slot.cells)
        return grid.with_cells(dict(zip(cells, "".join(words), strict=True)))

    return Filler("Qxw", prepare, read)


def ingrid(program: str) -> Filler:
    def prepare(grid: Grid, folder: Path) -> list[str]:
        (folder / "grid.txt").write_text(f"{grid}\n")
        # The list is already cut at the minimum score.
        return [program, "--wordlist", _SCORED, "--min-score", "0", "grid.txt"]

    def read(grid: Grid, done: Finished) -> Grid | None:
        return None if "Unfillable grid" in done.err else _rows(grid, done)

    return Filler("Ingrid", prepare, read)


def orca(program: str, most: int = 1) -> Filler:
    """With `most` 0 it lists every fill."""

    def prepare(grid: Grid, folder: Path) -> list[str]:
        (folder / "orca.grid").write_text(f"{grid.height} {grid.width}\n{grid}\n")
        options = ["-n", str(most), "--disallow-shared-substring", "0", "--progress-interval", "0"]
        return [program, "fill", "orca.grid", _with_typed_entries(grid, folder), *options]

    def read(grid: Grid, done: Finished) -> Grid | None:
        return None if orca_count(done) == 0 else _rows(grid, done)

    return Filler("Orca", prepare, read)


def xfill(program: str) -> Filler:
    def prepare(grid: Grid, folder: Path) -> list[str]:
        (folder / "grid.txt").write_text(f"{grid}\n")
        min_score, threads = "0", "1"
        return [program, "grid.txt", _with_typed_entries(grid, folder), min_score, threads]

    def read(grid: Grid, done: Finished) -> Grid | None:
        return None if "No solution found" in done.out else _rows(grid, done)

    return Filler("xfill", prepare, read)


def _with_typed_entries(grid: Grid, folder: Path) -> str:
    """A list for a program that calls a grid impossible unless its typed entries are listed too."""
    listed = (folder / _SCORED).read_text()
    typed = {entry for entry in map(grid.entry, grid.slots) if "." not in entry}
    unlisted = [f"{entry};50\n" for entry in sorted(typed) if f"\n{entry};" not in f"\n{listed}"]
    (folder / "typed.dict").write_text("".join([listed, *unlisted]))
    return "typed.dict"


def orca_count(done: Finished) -> int | None:
    found = re.search(r"Search exhausted\. Total solutions: (\d+)", done.err)
    return int(found[1]) if found else None


def crossword_cp_count(done: Finished) -> int | None:
    if done.code not in (0, 1) or not done.out:
        return None
    summary = json.loads(done.out.splitlines()[-1])
    return summary["count"] if summary["complete"] else None


PEERS: dict[str, Callable[[str], Filler]] = {
    "qxw": qxw,
    "ingrid_core": ingrid,
    "orca": orca,
    "xfill_cli": xfill,
}


def installed(program: str) -> str | None:
    # Debian puts Qxw among the games, which are not on every PATH.
    found = shutil.which(program, path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
    return found and os.path.abspath(found)


def _rows(grid: Grid, done: Finished) -> Grid:
    rows = re.findall(rf"^[A-Z#]{{{grid.width}}}$", done.out.upper(), re.MULTILINE)
    if done.code or len(rows) != grid.height:
        raise Unreadable
    return Grid(rows)
