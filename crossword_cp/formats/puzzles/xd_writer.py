"""Write .xd as its corpus does: parts in a fixed order, with two blank lines between them.

The format's own parser knows no headings, so only what it has no place for goes under one.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from dataclasses import replace
from itertools import chain, count, groupby
from string import ascii_lowercase, ascii_uppercase

from crossword_cp.errors import InputError
from crossword_cp.formats.markup import clue_lines, one_line, printable
from crossword_cp.formats.puzzles import xd
from crossword_cp.formats.puzzles.builder import GREY, without_paragraph
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell
from crossword_cp.puzzle.letters import spell, written_out

_REBUS_MARKS = "123456789@$%&+=!"
_Kept = defaultdict[str, list[str]]


def write(puzzle: Puzzle, warn: Callable[[str], None]) -> bytes:
    if puzzle.diagramless:
        warn("an .xd file shows the blocks of a diagramless; .puz and .ipuz hide them")
    special, marked, rest = _special(puzzle)
    rows, rebuses = _rows(puzzle, marked)
    headers = {
        "Title": puzzle.title,
        "Author": puzzle.author,
        "Copyright": puzzle.copyright,
        "Type": "Diagramless" * puzzle.diagramless,
        "Special": special,
        "Rebus": " ".join(f"{mark}={text}" for mark, text in rebuses.items()),
        "Locked": " ".join(_runs(puzzle.given)),
    }
    headers |= {extra.key.title(): extra.value for extra in puzzle.extras if not extra.format}
    header_lines = [
        f"{key}: {one_line(text)}"
        for key, text in headers.items()
        if text or key in ("Title", "Author")
    ]
    kept, notes = _kept(puzzle)
    header_lines += kept["header"] + kept["header in notes"]
    # The format's own parser refuses a file in which no header has a value.
    if not any(line.partition(":")[2].strip() for line in header_lines):
        header_lines.append(f"Generator: {xd.GENERATOR}")
    start = [
        "".join(x if (r, c) in puzzle.revealed or x == BLOCK else EMPTY for c, x in enumerate(row))
        for r, row in enumerate(rows)
    ]
    design = _design(rest)
    clues = [*_clues(puzzle, kept), *kept["other clue"]]
    # What is left are the comments at the end, and any before a clue number that is now gone.
    top = kept.pop("comment top", [])
    end = [line for place, lines in kept.items() if place.startswith("comment") for line in lines]
    parts = [
        header_lines + top,
        rows,
        "\n".join(clues).strip().split("\n") if any(clues) else [],
        [_escaped(line) for line in printable(notes).splitlines()],
        end,
        ["## Design", "", *design] if design else [],
        ["## Start", "", *start] if puzzle.revealed else [],
        *([section] for section in kept["section"]),
    ]
    return ("\n\n\n".join("\n".join(lines) for lines in parts if lines) + "\n").encode()


def _kept(puzzle: Puzzle) -> tuple[_Kept, str]:
    """Sort the .xd extras by where they go. Also give the notes, less what those repeat."""
    kept: _Kept = defaultdict(list)
    notes = puzzle.notes
    for extra in puzzle.extras:
        if extra.format != "xd" or (extra.key == "type" and puzzle.diagramless):
            continue
        if extra.place in ("header in notes", "other clue") and extra.key:
            rest = without_paragraph(notes, extra.key)
            if rest is None and extra.place == "header in notes":
                continue
            notes = notes if rest is None else rest
        if extra.place == "comment":
            kept[f"comment {extra.key}"].append(extra.value)
        else:
            kept[f"{extra.place} {extra.cells}" if extra.cells else extra.place].append(extra.value)
    return kept, notes


def _special(puzzle: Puzzle) -> tuple[str, Set[Cell], Puzzle]:
    """The marking that lower case can show, its cells, and the puzzle without that marking."""

    def have_letters(cells: Set[Cell]) -> bool:
        return bool(cells) and all(puzzle.grid[cell] not in (BLOCK, EMPTY) for cell in cells)

    if have_letters(puzzle.circles):
        return "circle", puzzle.circles, replace(puzzle, circles=set())
    if have_letters(puzzle.shading.keys()) and set(puzzle.shading.values()) == {GREY}:
        return "shaded", puzzle.shading.keys(), replace(puzzle, shading={})
    return "", set(), puzzle


def _rows(puzzle: Puzzle, marked: Set[Cell]) -> tuple[list[str], dict[str, str]]:
    """The grid with one character to a cell, and what each stand-in among them means."""
    cells = [
        [(written_out(text), (r, c) in marked) for c, text in enumerate(row)]
        for r, row in enumerate(puzzle.grid.cells)
    ]
    marks, rebuses = {}, {}
    kinds = sorted({kind for row in cells for kind in row})
    for text, is_marked in kinds:
        if text.split() != [text]:
            raise InputError("an .xd file cannot hold a space in a cell")
        mark = text.lower() if is_marked else text
        if len(mark) == 1 and mark.islower() == is_marked and mark.upper() == text != xd.VOID:
            marks[text, is_marked] = mark
    taken = set(marks.values())
    upper = chain(_REBUS_MARKS, map(chr, count(0x4E00)))
    lower = chain(ascii_lowercase, filter(str.islower, map(chr, range(0xE0, 0x1F000))))
    for text, is_marked in kinds:
        if (text, is_marked) not in marks:
            spare = next((m for m in (lower if is_marked else upper) if m not in taken), None)
            if spare is None:
                raise InputError("an .xd file cannot hold so many different circled cells")
            marks[text, is_marked], rebuses[spare] = spare, text
    rows = [
        "".join(xd.VOID if (r, c) in puzzle.voids else marks[kind] for c, kind in enumerate(row))
        for r, row in enumerate(cells)
    ]
    return rows, rebuses


def _runs(cells: Set[Cell]) -> Iterator[str]:
    for r, c in sorted(cell for cell in cells if (cell[0], cell[1] - 1) not in cells):
        end = next(column for column in count(c) if (r, column) not in cells)
        yield f"r{r + 1}c{c + 1}" + f"-{end}" * (end > c + 1)


def _clues(puzzle: Puzzle, kept: _Kept) -> Iterator[str]:
    """Give each clue's lines, and a blank one after each direction. It uses up their comments."""
    for _, slots in groupby(puzzle.grid.slots, lambda slot: slot.direction):
        for slot in slots:
            label, clue = f"{slot.direction}{slot.number}", puzzle.clues.get(slot.name, "")
            lines = clue.replace("\\", "\\\\").splitlines()
            text = _marked_up(" \\ ".join(map(one_line, lines)))
            answer = written_out(puzzle.grid.entry(slot))
            # The file's own wording may have links, and its answer may mark where words break.
            for original in kept[f"wording {slot.cells}"]:
                if clue_lines(xd.plain_wording(original)) == clue:
                    text = original
            for original in kept[f"answer {slot.cells}"]:
                if spell(original) == spell(answer):
                    answer = original
            yield from kept.pop(f"comment {label}", [])
            yield f"{label}. {text} ~ {answer}"
            yield from (f"{label} {line}" for line in kept[f"clue line {slot.cells}"])
        yield ""


def _marked_up(text: str) -> str:
    for mark, tag in xd.EMPHASIS_MARKS.items():
        if text.count(f"<{tag}>") == text.count(f"</{tag}>"):
            text = text.replace(f"<{tag}>", "{" + mark).replace(f"</{tag}>", mark + "}")
    return text


def _escaped(line: str) -> str:
    """A line of the notes must not read as a heading, a comment or a clue."""
    bare = line.strip()
    is_like_a_clue = xd.CLUE.fullmatch(bare) or xd.ANSWERED_CLUE.fullmatch(bare)
    return f"\\{line}" if is_like_a_clue or bare.startswith(("## ", "<!--", "\\")) else line


def _design(puzzle: Puzzle) -> list[str]:
    """Give the lines of `## Design`: a style sheet, and a map of the cells that take each style."""
    grid = puzzle.grid

    def style(cell: Cell) -> str:
        r, c = cell
        declarations = {
            "background: circle": cell in puzzle.circles,
            f"background-light: {puzzle.shading.get(cell)}": cell in puzzle.shading,
            "bar-top: true": (r - 1, c) in grid.bars_below,
            "bar-left: true": (r, c - 1) in grid.bars_right,
        }
        return "; ".join(text for text, applies in declarations.items() if applies)

    rows = [[style((r, c)) for c in range(grid.width)] for r in range(grid.height)]
    styles = sorted({text for row in rows for text in row if text})
    marks = dict(zip(styles, chain(ascii_uppercase, map(chr, count(0x4E00))), strict=False))
    if not marks:
        return []
    sheet = [f"{mark} {{ {text} }}" for text, mark in marks.items()]
    drawing = ["".join(marks.get(text, ".") for text in row) for row in rows]
    return ["<style>", *sheet, "</style>", "", *drawing]
