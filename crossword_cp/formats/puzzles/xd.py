"""The .xd format: text in parts, set off by `## Grid` headings or, in older files, by gaps."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import count, groupby

from crossword_cp.errors import InputError
from crossword_cp.formats.files import split_lines
from crossword_cp.formats.markup import one_line, printable
from crossword_cp.formats.puzzles import xd_design
from crossword_cp.formats.puzzles.builder import GREY, Clue, PuzzleBuilder
from crossword_cp.formats.puzzles.grid_text import DOTS_ARE_EMPTY
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import BLOCK, EMPTY, require_size

_HEADER = re.compile(r"([A-Za-z][\w -]{0,40}):(.*)")
_CLUE = re.compile(r"([AD])(\d{1,9})\.(.*)", re.IGNORECASE)
_EMPHASIS = {"*": "b", "/": "i", "_": "u", "-": "s", "~": "sub", "^": "sup"}
_REBUS_MARKS = "123456789@$%&+=!"
_VOID = "_"


def has_grid(text: str) -> bool:
    """Clue lines alone are a clue list, and rows alone are a text grid."""
    parts = _parts(text)
    return bool(parts["grid"] and (parts["clues"] or parts["metadata"] or "## " in text))


def read(text: str, builder: PuzzleBuilder, dot_is_block: bool) -> None:
    parts = _parts(text)
    headers = {}
    for line in parts["metadata"]:
        if (found := _HEADER.fullmatch(line)) and found[2].strip() not in ("", "N/A"):
            headers[found[1].strip().lower()] = found[2].strip()
    builder.title, builder.author, builder.copyright, *builder.notes = (
        headers.pop(key, "") for key in ("title", "author", "copyright", "description", "notes")
    )
    if headers.get("type", "").lower() == "diagramless":
        builder.diagramless = bool(headers.pop("type"))
    rows = [row for row in parts["grid"] if row]
    require_size(len(rows), max(map(len, rows), default=0))
    _read_cells(rows, headers.pop("rebus", ""), headers.pop("special", ""), builder)
    builder.notes.append("\n".join(line.removeprefix("\\") for line in parts["notes"]))
    builder.notes += [f"{key.title()}: {value}" for key, value in headers.items()]
    answers = _read_clues(parts["clues"], builder)
    xd_design.read(parts["design"], builder)
    if parts["start"]:
        builder.unkept.add("which letters are given to the solver")
    letters = "".join(rows)
    if dot_is_block or (
        BLOCK not in letters and EMPTY in letters and _dots_block(builder, answers)
    ):
        builder.rows = _with_dots_as_blocks(builder.rows)


def _parts(text: str) -> defaultdict[str, list[str]]:
    parts: defaultdict[str, list[str]] = defaultdict(list)
    current, in_comment = "", False
    for line in split_lines(text):
        bare = line.strip()
        if in_comment or bare.startswith("<!--"):
            in_comment = "-->" not in bare
        elif bare.startswith("## "):
            current = bare[3:].strip().lower()
        else:
            parts[current].append(line.rstrip() if current == "notes" else bare)
    # What no heading names is told by its shape.
    for paragraph in [list(lines) for filled, lines in groupby(parts[""], bool) if filled]:
        if any(map(_CLUE.fullmatch, paragraph)) and " " in "".join(paragraph):
            parts["clues"] += paragraph
        elif parts["clues"] or parts["grid"]:
            parts["notes"] += [*paragraph, ""]
        elif _HEADER.fullmatch(paragraph[0]):
            headers = [line for line in paragraph if ":" in line]
            parts["metadata"] += headers
            if _is_grid(paragraph[len(headers) :]):
                parts["grid"] += paragraph[len(headers) :]
        elif _is_grid(paragraph):
            parts["grid"] += paragraph
        else:
            parts["notes"] += [*paragraph, ""]
    return parts


def _is_grid(lines: list[str]) -> bool:
    return len(lines) > 1 and len(lines[0]) == len(lines[1]) and " " not in "".join(lines)


def _read_cells(rows: list[str], rebus: str, special: str, builder: PuzzleBuilder) -> None:
    meanings = {_VOID: BLOCK, "■": BLOCK, "█": BLOCK}
    pairs = re.split(r"\s+|,(?=\S=)", rebus)
    meanings |= {pair[0]: pair[2:] for pair in pairs if pair[1:2] == "="}
    builder.rows = [[meanings.get(letter, letter) for letter in row] for row in rows]
    is_marked = bool(special) or not "".join(rows).islower()
    for r, row in enumerate(rows):
        for c, letter in enumerate(row):
            if letter == _VOID and meanings[_VOID] == BLOCK:
                builder.voids.add((r, c))
            elif is_marked and builder.rows[r][c].islower():
                if special.lower().startswith("shad"):
                    builder.shade((r, c), GREY)
                elif special or letter not in meanings:
                    builder.circles.add((r, c))


def _read_clues(lines: list[str], builder: PuzzleBuilder) -> dict[str, str]:
    """Returns the answers, by slot name."""
    answers = {}
    for line in filter(None, lines):
        if found := _CLUE.fullmatch(line):
            text, tilde, answer = f"{found[3]} ".rpartition(" ~ ")
            way, number = found[1].upper(), str(int(found[2]))
            builder.add_clue(Clue(way, number, _plain(text if tilde else found[3], builder)))
            answers[number + way] = answer.strip().upper() if tilde else ""
        elif re.match(r"[AD]\d+ \^", line):
            builder.unkept.add("hints and other lines about a clue")
        else:
            builder.add_clue(Clue("Clue", "", line))
    return answers


def _plain(text: str, builder: PuzzleBuilder) -> str:
    def label(found: re.Match[str]) -> str:
        builder.unkept.add("links, pictures and colours in clues")
        fields = found[2].split("|")
        return fields[min(found[1] == "!", len(fields) - 1)].strip()

    if "{" not in text:
        return text
    for mark, tag in _EMPHASIS.items():
        if text.count("{" + mark) == text.count(mark + "}"):
            text = text.replace("{" + mark, f"<{tag}>").replace(mark + "}", f"</{tag}>")
    return re.sub(r"\{([@!#])([^{}]*)\1\}", label, text)


def _with_dots_as_blocks(rows: list[list[str]]) -> list[list[str]]:
    return [[BLOCK if cell == EMPTY else cell for cell in row] for row in rows]


def _dots_block(builder: PuzzleBuilder, answers: dict[str, str]) -> bool:
    """Programs disagree on what a dot is, so take the reading that fits the clues better."""

    def fit(rows: list[list[str]]) -> int:
        grid = PuzzleBuilder(builder.name, rows, bars=builder.bars).grid()
        entries = {slot.name: grid.entry(slot) for slot in grid.slots}
        return len(entries.items() & answers.items()) - len(entries.keys() ^ answers.keys())

    as_blocks, as_empty = fit(_with_dots_as_blocks(builder.rows)), fit(builder.rows)
    if answers and as_blocks != as_empty:
        return as_blocks > as_empty
    if any(cell != EMPTY for row in builder.rows for cell in row):
        builder.remark(DOTS_ARE_EMPTY)
    return False


def write(puzzle: Puzzle, warn: Callable[[str], None]) -> bytes:
    grid = puzzle.grid
    used = {cell for row in grid.cells for cell in row}
    # Lower case would read back as a circle, so such a letter goes through the rebus table too.
    rebuses = sorted(cell for cell in used if len(cell) > 1 or cell.islower() or cell == _VOID)
    if any(cell.split() != [cell] for cell in used):
        raise InputError("an .xd file cannot hold a space in a cell")
    spare = (chr(code) for codes in (map(ord, _REBUS_MARKS), count(0x4E00)) for code in codes)
    marks = dict(zip(rebuses, (mark for mark in spare if mark not in used), strict=False))
    if puzzle.diagramless:
        warn("an .xd file shows the blocks of a diagramless; .puz and .ipuz hide them")
    headers = {
        "Title": puzzle.title,
        "Author": puzzle.author,
        "Copyright": puzzle.copyright,
        "Type": "Diagramless" * puzzle.diagramless,
        "Rebus": " ".join(f"{mark}={rebus}" for rebus, mark in marks.items()),
    }
    clues = []
    for _, slots in groupby(grid.slots, lambda slot: slot.direction):
        for slot in slots:
            text = _marked_up(one_line(puzzle.clues.get(slot.name, "")))
            clues.append(f"{slot.direction}{slot.number}. {text} ~ {grid.entry(slot)}")
        clues.append("")
    parts = {
        "Metadata": [f"{key}: {one_line(value)}" for key, value in headers.items() if value],
        "Grid": [
            "".join(_VOID if (r, c) in puzzle.voids else marks.get(x, x) for c, x in enumerate(row))
            for r, row in enumerate(grid.cells)
        ],
        "Clues": clues[:-1],
        "Notes": [
            "\\" * line.lstrip().startswith(("## ", "<!--", "\\")) + line
            for line in printable(puzzle.notes).splitlines()
        ],
        "Design": xd_design.write(puzzle),
    }
    written = ("\n".join([f"## {name}", "", *lines, ""]) for name, lines in parts.items() if lines)
    return "\n".join(written).encode()


def _marked_up(text: str) -> str:
    for mark, tag in _EMPHASIS.items():
        if text.count(f"<{tag}>") == text.count(f"</{tag}>"):
            text = text.replace(f"<{tag}>", "{" + mark).replace(f"</{tag}>", mark + "}")
    return text
