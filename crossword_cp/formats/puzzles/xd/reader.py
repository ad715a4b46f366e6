"""Read .xd: text in parts, set off by gaps or by headings such as `## Grid`."""

import re
from collections import defaultdict
from itertools import groupby

from crossword_cp.errors import InputError
from crossword_cp.formats.files import split_lines
from crossword_cp.formats.markup import LINE_BREAK
from crossword_cp.formats.puzzles.builder import GREY, PuzzleBuilder
from crossword_cp.formats.puzzles.grid_text import DOTS_ARE_EMPTY
from crossword_cp.formats.puzzles.placing import Clue
from crossword_cp.formats.puzzles.xd.design import read_design
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, require_size
from crossword_cp.puzzle.letters import spell

_HEADER = re.compile(r"([A-Za-z][\w -]{0,40}):(.*)")
CLUE = re.compile(r"([AD])(\d{1,9})\.(.*)", re.IGNORECASE)
EMPHASIS_MARKS = {"*": "b", "/": "i", "_": "u", "-": "s", "~": "sub", "^": "sup"}
GENERATOR = "crossword-cp"
VOID = "_"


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
    builder.given = _locked(headers.pop("locked", ""))
    if headers.get("generator") == GENERATOR:
        del headers["generator"]
    builder.notes.append("\n".join(line.removeprefix("\\") for line in parts["notes"]))
    builder.notes += [f"{key.title()}: {value}" for key, value in headers.items()]
    answers = _read_clues(parts["clues"], builder)
    read_design(parts["design"], builder)
    builder.revealed = {
        (r, c)
        for r, row in enumerate(filter(None, parts["start"]))
        for c, letter in enumerate(row)
        if letter not in (BLOCK, EMPTY, VOID)
    }
    letters = "".join(rows)
    if dot_is_block or (
        BLOCK not in letters and EMPTY in letters and _dots_block(builder, answers)
    ):
        builder.rows = _with_dots_as_blocks(builder.rows)
    _compare(answers, builder)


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
            parts[current].append(line.rstrip() if current in ("", "notes") else bare)
    _sort_by_shape(parts)
    return parts


def _sort_by_shape(parts: defaultdict[str, list[str]]) -> None:
    """Share out what no heading names. People do not always leave two blank lines."""
    gap = 0
    for filled, group in groupby(parts[""], bool):
        lines = list(group)
        paragraph = [line.strip() for line in lines]
        if not filled:
            gap = len(lines)
            parts["notes"] += lines
        elif any(map(CLUE.fullmatch, paragraph)) and " " in "".join(paragraph):
            parts["clues"] += paragraph
        elif parts["clues"] or parts["grid"]:
            parts["notes"] += lines
        elif parts["metadata"] and gap > 1 and " " not in "".join(paragraph):
            parts["grid"] += paragraph
        elif _HEADER.fullmatch(paragraph[0]):
            headers = [line for line in paragraph if ":" in line]
            parts["metadata"] += headers
            rest = paragraph[len(headers) :]
            parts["grid" if _is_grid(rest) else "notes"] += rest
        else:
            parts["grid" if _is_grid(paragraph) else "notes"] += paragraph


def _is_grid(lines: list[str]) -> bool:
    return len(lines) > 1 and len(lines[0]) == len(lines[1]) and " " not in "".join(lines)


def _read_cells(rows: list[str], rebus: str, special: str, builder: PuzzleBuilder) -> None:
    meanings = {VOID: BLOCK, "■": BLOCK, "█": BLOCK}
    pairs = re.split(r"\s+|,(?=\S=)", rebus)
    meanings |= {pair[0]: pair[2:] for pair in pairs if pair[1:2] == "="}
    builder.rows = [[meanings.get(letter, letter) for letter in row] for row in rows]
    is_marked = bool(special) or not "".join(rows).islower()
    for r, row in enumerate(rows):
        for c, letter in enumerate(row):
            if letter == VOID and meanings[VOID] == BLOCK:
                builder.voids.add((r, c))
            elif is_marked and (builder.rows[r][c].islower() or letter.islower()):
                if special.lower().startswith("shad"):
                    builder.shade((r, c), GREY)
                elif special or letter not in meanings:
                    builder.circles.add((r, c))


def _locked(runs: str) -> set[Cell]:
    """The cells in `r1c1-5 r3c2`."""
    cells: set[Cell] = set()
    for run in runs.lower().split():
        if not (found := re.fullmatch(r"r(\d\d?)c(\d\d?)(?:-(\d\d?))?", run)):
            raise InputError(f"Locked lists cells as in r1c1-5 r3c2, not {run[:20]!r}")
        row, first, last = map(int, found.groups(found[2]))
        cells.update((row - 1, column) for column in range(first - 1, last))
    return cells


def _compare(answers: dict[str, str], builder: PuzzleBuilder) -> None:
    """Whoever edits the file by hand may change an answer and forget the grid."""
    grid = builder.grid()
    written = ((slot, spell(answers.get(slot.name, ""))) for slot in grid.slots)
    if differing := [s.name for s, answer in written if answer not in ("", spell(grid.entry(s)))]:
        names = ", ".join(differing[:8]) + ", ..." * (len(differing) > 8)
        builder.remark(f"the grid is kept where the answer after ~ differs from it: {names}")


def _read_clues(lines: list[str], builder: PuzzleBuilder) -> dict[str, str]:
    """Returns the answers, by slot name."""
    answers = {}
    for line in filter(None, lines):
        if found := CLUE.fullmatch(line):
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

    text = re.sub(r"\\\\?", lambda found: found[0][1:] or LINE_BREAK, text)
    if "{" not in text:
        return text
    for mark, tag in EMPHASIS_MARKS.items():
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
