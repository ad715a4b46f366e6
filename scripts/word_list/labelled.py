"""The model-labelled entries in entries/.

A heading such as `[80]` scores the entries under it, which commas and line ends separate.
`[80 nouns]` also adds their plurals, and `[80 verbs]` the other forms of their first word.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from word_list.inflection import conjugate, plural
from word_list.spelling import ACCEPTABLE, GOOD, Scored, is_entry, read_lines, spaced

FOLDER = Path(__file__).resolve().parent / "entries"
# Its scores are ceilings; those of every other file are floors.
LOWERED = FOLDER / "lowered.txt"
HEADING = re.compile(r"\[([2-9][05])(?: (nouns|verbs))?\]")


def read_raised() -> Iterator[Scored]:
    for path in sorted(set(FOLDER.glob("*.txt")) - {LOWERED}):
        yield from read_labelled(path)


def read_labelled(path: Path) -> Iterator[Scored]:
    score, kind = 0, None
    for number, line in enumerate(read_lines(path), start=1):
        if heading := HEADING.fullmatch(line):
            score, kind = int(heading[1]), heading[2]
            continue
        for written in filter(str.strip, line.partition("#")[0].split(",")):
            entry = spaced(written)
            if not score or "[" in written or not is_entry(entry):
                raise ValueError(f"{path}, line {number}: {written!r} is not a scored entry")
            yield entry, score
            forms = [plural(entry)] if kind == "nouns" else conjugate(entry) if kind else []
            # An inflection is duller than its word, but no less acceptable.
            yield from ((form, GOOD if score > GOOD else min(score, ACCEPTABLE)) for form in forms)
