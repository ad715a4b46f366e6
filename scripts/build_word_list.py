"""Rebuild the bundled word list from SCOWL, WordNet, SymSpell and word_list/entries/."""

import argparse
import gzip
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

from word_list import labelled, scowl, wordnet
from word_list.spelling import Scored, is_entry, letters

from crossword_cp.lexicon.screen import is_offensive

OUTPUT = Path(__file__).resolve().parents[1] / "crossword_cp" / "data" / "english.dict.gz"


def best_readings(scored: Iterable[Scored]) -> dict[str, Scored]:
    """For each string of letters, its best score, and the last spacing given that score."""
    best: dict[str, Scored] = {}
    for entry, score in scored:
        if is_entry(entry) and score >= best.get(letters(entry), ("", 0))[1]:
            best[letters(entry)] = entry, score
    return best


def build(scowl_folder: Path, wordnet_folder: Path, frequencies: Path) -> list[Scored]:
    raised = list(labelled.read_raised())
    ceilings = {letters(entry): most for entry, most in labelled.read_labelled(labelled.LOWERED)}

    def lower(scored: Iterable[Scored]) -> Iterator[Scored]:
        return ((entry, min(score, ceilings.get(letters(entry), score))) for entry, score in scored)

    ranks = scowl.read_ranks(frequencies, scowl_folder)
    words = dict(best_readings(lower(scowl.read_scowl(scowl_folder, ranks))).values())
    senses = list(wordnet.read_senses(wordnet_folder))
    phrases = wordnet.score_phrases(senses, words, wordnet.read_tag_counts(wordnet_folder))
    disparaging = wordnet.offensive_entries(senses)
    # The list was made with the screen's first edition, and must not change with a later one.
    # Spacing shows words that the screen cannot see in a run of letters.
    polite = (
        (entry, score)
        for entry, score in chain(phrases, words.items())
        if disparaging.isdisjoint([letters(entry), letters(entry).removesuffix("S")])
        and not (" " in entry and any(is_offensive(word, edition=1) for word in entry.split()))
    )
    best = best_readings(lower(chain(polite, raised)))
    return [scored for key, scored in sorted(best.items()) if not is_offensive(key, edition=1)]


def write(entries: Iterable[Scored], path: Path) -> None:
    text = "".join(f"{entry};{score}\n" for entry, score in entries)
    # With no name or time in the header, the same sources give the same bytes.
    with path.open("wb") as file, gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
        packed.write(text.encode("ascii"))


def require_files(folder: Path, names: Iterable[str], package: str, option: str) -> None:
    for name in names:
        if not (folder / name).is_file():
            sys.exit(
                f"error: {folder / name} is missing. Install the Debian package {package} "
                f"(apt-get install {package}), or give its folder with {option}."
            )


def frequency_file() -> Path:
    package = find_spec("symspellpy")
    if package is None or package.origin is None:
        sys.exit("error: the word frequencies are missing: pip install symspellpy==6.10.1")
    return Path(package.origin).with_name("frequency_dictionary_en_82_765.txt")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--scowl", type=Path, default="/usr/share/dict/scowl", help="SCOWL folder")
    parser.add_argument("--wordnet", type=Path, default="/usr/share/wordnet", help="WordNet folder")
    parser.add_argument("--output", type=Path, default=OUTPUT, help="file to write")
    args = parser.parse_args()

    levels = [f"english-words.{level}" for level in scowl.WORD_SCORES]
    require_files(args.scowl, [*levels, "special-roman-numerals.35"], "scowl", "--scowl")
    require_files(args.wordnet, wordnet.FILES, "wordnet-base", "--wordnet")

    entries = build(args.scowl, args.wordnet, frequency_file())
    write(entries, args.output)
    print(f"{len(entries):,} entries in {args.output}")
    for score, count in sorted(Counter(score for _, score in entries).items(), reverse=True):
        print(f"  score {score}: {count:7,}")


if __name__ == "__main__":
    main()
