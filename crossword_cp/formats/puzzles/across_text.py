"""Read Across Lite's text format, versions 1 and 2."""

import re

from crossword_cp.errors import InputError
from crossword_cp.formats.files import split_lines
from crossword_cp.formats.puzzles.builder import Clue, PuzzleBuilder
from crossword_cp.puzzle.grid import DIRECTION_NAMES, require_size

_SECTIONS = ("TITLE", "AUTHOR", "COPYRIGHT", "SIZE", "GRID", "REBUS", "ACROSS", "DOWN", "NOTEPAD")


def read(text: str, builder: PuzzleBuilder) -> None:
    sections = _sections(text)
    builder.title, builder.author, builder.copyright = (
        " ".join(sections[s]) for s in _SECTIONS[:3]
    )
    builder.notes = ["\n".join(sections["NOTEPAD"])]
    rows = [row for row in sections["GRID"] if row]
    if not rows:
        raise InputError("the Across Lite text has no <GRID>")
    require_size(len(rows), max(map(len, rows)))
    size = re.fullmatch(r"(\d{1,9}) ?[xX×] ?(\d{1,9})", "".join(sections["SIZE"]))
    if size and sorted(map(int, size.groups())) != sorted([len(rows), len(rows[0])]):
        raise InputError(f"<SIZE> is {size[0]}, but <GRID> is {len(rows[0])}x{len(rows)}")

    builder.rows = list(map(list, rows))
    builder.read_blocks()
    meanings = {}
    for line in sections["REBUS"]:
        if found := re.match("(.):([^:]+)", line):
            if re.fullmatch(r"\[\d+\]", found[2]):
                builder.unkept.add("pictures in cells")
                meanings[found[1]] = line.rpartition(":")[2]
            else:
                meanings[found[1]] = found[2]
    builder.rows = [[meanings.get(letter, letter) for letter in row] for row in builder.rows]
    if any("MARK" in line.upper() and ":" not in line for line in sections["REBUS"]):
        builder.circles = {
            (r, c)
            for r, row in enumerate(rows)
            for c, letter in enumerate(row)
            if letter.islower() and letter not in meanings
        }
    slots = builder.grid().slots
    for way, heading in DIRECTION_NAMES.items():
        numbers = [str(slot.number) for slot in slots if slot.direction == way]
        clues = _clue_lines(sections[heading.upper()], len(numbers))
        if clues and len(clues) != len(numbers):
            builder.remark(f"it has {len(clues)} {heading} clues for {len(numbers)} slots")
            numbers = [""] * len(clues)
        for number, clue in zip(numbers, clues, strict=False):
            builder.add_clue(Clue(way, number, clue))


def _sections(text: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {name: [] for name in _SECTIONS}
    current: list[str] = []
    for line in map(str.strip, split_lines(text)):
        tag = line[1:-1].upper() if line.startswith("<") and line.endswith(">") else ""
        if tag in sections and current is not sections["NOTEPAD"]:
            current = sections[tag]
        else:
            current.append(line)
    return sections


def _clue_lines(lines: list[str], wanted: int) -> list[str]:
    """A blank line is a clue yet to be written if that makes the count come out."""
    written = [line for line in lines if line]
    has_gaps = len(written) < wanted <= len(lines) and not any(lines[wanted:])
    return lines[:wanted] if has_gaps else written
