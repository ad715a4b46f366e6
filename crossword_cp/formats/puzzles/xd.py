"""Read .xd: text in parts, set off by gaps or by headings such as `## Grid`."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import groupby

from crossword_cp.errors import InputError
from crossword_cp.formats.files import split_lines
from crossword_cp.formats.markup import LINE_BREAK, one_line
from crossword_cp.formats.puzzles.builder import GREY, Clue, PuzzleBuilder
from crossword_cp.formats.puzzles.grid_text import DOTS_ARE_EMPTY
from crossword_cp.puzzle.document import CREDITS, SHARED_CREDITS, Extra, credit, listed
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, require_size
from crossword_cp.puzzle.letters import spell

_HEADER = re.compile(r"([A-Za-z][\w -]{0,40}):(.*)")
CLUE = re.compile(r"([AD])(\d{1,9})\.(.*)", re.IGNORECASE)
ANSWERED_CLUE = re.compile(r"[A-Za-z]{1,20}\d{1,9}\. .* ~ .*")
_ABOUT_A_CLUE = re.compile(r"([AD])(\d{1,9}) (\^.*)")
_LINK = re.compile(r"\{([@!#])([^{}]*)\1\}")
_KNOWN_PARTS = ("", "metadata", "grid", "clues", "notes", "design", "start")
_USED_HEADERS = (*CREDITS, "rebus", "special", "locked")
EMPHASIS_MARKS = {"*": "b", "/": "i", "_": "u", "-": "s", "~": "sub", "^": "sup"}
GENERATOR = "crossword-cp"
VOID = "_"
_BARS = {"bar-top": "T", "bar-right": "R", "bar-bottom": "B", "bar-left": "L"}
_COLOURS = ("background", "background-color", "background-light")
_MAX_SHEET = 1 << 20


def has_grid(text: str) -> bool:
    """Whether this is a whole .xd file: clues alone are a clue list, and rows a text grid."""
    parts, _ = _parts(text)
    return bool(parts["grid"] and (parts["clues"] or parts["metadata"] or "## " in text))


def read(text: str, builder: PuzzleBuilder) -> None:
    parts, builder.extras = _parts(text)
    headers = _read_headers(parts["metadata"], builder)
    builder.title, builder.author, builder.copyright = (headers.get(key, "") for key in CREDITS)
    builder.diagramless = "type" in headers
    rows = [row for row in parts["grid"] if row]
    require_size(len(rows), max(map(len, rows), default=0))
    _read_cells(rows, headers.get("rebus", ""), headers.get("special", ""), builder)
    builder.given = _locked(headers.get("locked", ""))
    builder.notes.append("\n".join(line.removeprefix("\\") for line in parts["notes"]))
    answers = _read_clues(parts["clues"], builder)
    _read_design(parts["design"], builder)
    builder.revealed = {
        (r, c)
        for r, row in enumerate(filter(None, parts["start"]))
        for c, letter in enumerate(row)
        if letter not in (BLOCK, EMPTY, VOID)
    }
    letters = "".join(rows)
    dots_may_block = BLOCK not in letters and EMPTY in letters
    if builder.dot_is_block or (dots_may_block and _dots_block(builder, answers)):
        builder.rows = _with_dots_as_blocks(builder.rows)
    _compare(answers, builder)


def _read_headers(lines: list[str], builder: PuzzleBuilder) -> dict[str, str]:
    """Give the headers that a `Puzzle` holds, and keep the others as extras."""
    used = {}
    for line in filter(None, lines):
        if not (found := _HEADER.fullmatch(line)):
            builder.extras.append(Extra("xd", "comment", "top", f"<!-- {line} -->", "comments"))
            continue
        key, value = found[1].strip().lower(), found[2].strip()
        if value == "N/A":
            value = ""
        if key in _USED_HEADERS or (key, value.lower()) == ("type", "diagramless"):
            used[key] = value
        elif key in SHARED_CREDITS and value:
            builder.extras.append(credit(key, value))
        elif key in ("description", "notes") and value:
            builder.notes.append(value)
            builder.extras.append(Extra("xd", "header in notes", value, line))
        elif (key, value) != ("generator", GENERATOR):
            name = f"the {found[1].strip()} header" if value else ""
            builder.extras.append(Extra("xd", "header", key, line, name))
    return used


def _parts(text: str) -> tuple[defaultdict[str, list[str]], list[Extra]]:
    """Divide a file into the lines of each known part, and its comments and other sections."""
    parts: defaultdict[str, list[str]] = defaultdict(list)
    sections: list[list[str]] = []
    extras: list[Extra] = []
    comments: list[str] = []
    current, in_comment, past_clues = "", False, False
    for line in split_lines(text):
        bare = line.strip()
        is_comment = in_comment or bare.startswith("<!--")
        in_comment = is_comment and "-->" not in bare
        if bare.startswith("## ") and not is_comment:
            current = bare[3:].strip().lower()
            if current not in _KNOWN_PARTS:
                sections.append([bare])
        elif current not in _KNOWN_PARTS:
            sections[-1].append(line.rstrip())
        elif is_comment:
            comments.append(line.rstrip())
        else:
            parts[current].append(line.rstrip() if current in ("", "notes") else bare)
            clue = CLUE.fullmatch(bare)
            if comments and bare:
                # A comment goes back before its clue, or else at the nearer end of the file.
                where = "end" if past_clues else "top"
                where = f"{clue[1].upper()}{int(clue[2])}" if clue else where
                extras.append(Extra("xd", "comment", where, "\n".join(comments), "comments"))
                comments = []
            past_clues = past_clues or bool(clue)
    if comments:
        closed = "\n".join(comments).rstrip() + (" -->" if in_comment else "")
        extras.append(Extra("xd", "comment", "end", closed, "comments"))
    for lines in sections:
        name = f"the section {lines[0][3:43]}"
        extras.append(Extra("xd", "section", "", "\n".join(lines).rstrip(), name))
    _sort_by_shape(parts)
    return parts, extras


def _sort_by_shape(parts: defaultdict[str, list[str]]) -> None:
    """Give each paragraph that is under no heading to the part that it looks like."""
    gap = 0
    for filled, group in groupby(parts[""], bool):
        lines = list(group)
        paragraph = [line.strip() for line in lines]
        if not filled:
            gap = len(lines)
            parts["notes"] += lines
        elif _are_clues(paragraph, follows_grid=bool(parts["grid"])):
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


def _are_clues(lines: list[str], follows_grid: bool) -> bool:
    if follows_grid and any(map(ANSWERED_CLUE.fullmatch, lines)):
        return True
    return any(map(CLUE.fullmatch, lines)) and " " in "".join(lines)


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
    """Note each answer that is not in the grid: whoever edits by hand may change only one."""
    grid = builder.grid()
    written = ((slot, spell(answers.get(slot.name, ""))) for slot in grid.slots)
    if differing := [s.name for s, answer in written if answer not in ("", spell(grid.entry(s)))]:
        names = listed(differing)
        builder.unkept.add(f"each answer after ~ where the grid differs from it: {names}")


def _read_clues(lines: list[str], builder: PuzzleBuilder) -> dict[str, str]:
    """Add the clues to the builder, and return their answers by slot name."""
    answers = {}
    details: defaultdict[str, list[Extra]] = defaultdict(list)
    for about in filter(None, map(_ABOUT_A_CLUE.fullmatch, lines)):
        name = "hints and other lines about a clue"
        extra = Extra("xd", "clue line", "", about[3], name, depends_on="entry")
        if about[3].lower().startswith("^refs"):
            extra = replace(extra, depends_on="numbers")
        details[f"{int(about[2])}{about[1]}"].append(extra)
    for line in filter(None, lines):
        if found := CLUE.fullmatch(line):
            text, answer = _split_answer(found[3])
            way, number = found[1].upper(), str(int(found[2]))
            extras = details.pop(number + way, [])
            if _LINK.search(text):
                name = "links, pictures and colours in clues"
                extras.append(Extra("xd", "wording", "", text, name, depends_on="entry"))
            if spell(answer) and spell(answer) != answer.upper() and EMPTY not in answer:
                extras.append(Extra("xd", "answer", "", answer, depends_on="entry"))
            builder.add_clue(Clue(way, number, plain_wording(text), extras=extras))
            answers[number + way] = answer.upper()
        elif not _ABOUT_A_CLUE.fullmatch(line):
            # A clue of another group, such as X1, has no slot. A solver needs all but its answer.
            text, answer = _split_answer(line)
            shown = "" if re.match(r"\w+ \^", line) else one_line(plain_wording(text))
            name = "the answers of clues that belong to no slot" if answer or not shown else ""
            builder.notes.append(shown)
            builder.extras.append(Extra("xd", "other clue", shown, line, name))
    if details:
        builder.unkept.add("lines about clues that the file lacks")
    return answers


def _split_answer(line: str) -> tuple[str, str]:
    text, tilde, answer = f"{line} ".rpartition(" ~ ")
    return (text.strip(), answer.strip()) if tilde else (line.strip(), "")


def plain_wording(text: str) -> str:
    """Turn a clue's .xd markup into our own. A link or a picture leaves only its label."""

    def label(found: re.Match[str]) -> str:
        fields = found[2].split("|")
        return fields[min(found[1] == "!", len(fields) - 1)].strip()

    text = re.sub(r"\\\\?", lambda found: found[0][1:] or LINE_BREAK, text)
    if "{" not in text:
        return text
    for mark, tag in EMPHASIS_MARKS.items():
        if text.count("{" + mark) == text.count(mark + "}"):
            text = text.replace("{" + mark, f"<{tag}>").replace(mark + "}", f"</{tag}>")
    return _LINK.sub(label, text)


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


def _read_design(lines: list[str], builder: PuzzleBuilder) -> None:
    """Read `## Design`: a style sheet, and a map of the cells that take each style."""
    sheet, _, drawing = "\n".join(lines).rpartition("</style>")
    if len(sheet) > _MAX_SHEET:
        raise InputError("its Design is past the limit of 1 MB of styles")
    styles: dict[str, dict[str, str]] = {}
    for rule in sheet.replace("<style>", "").split("}"):
        marks, _, body = rule.partition("{")
        pairs = (declaration.partition(":") for declaration in body.replace("\n", ";").split(";"))
        stated = {key.strip(): value.strip() for key, _, value in pairs}
        known = {key: stated[key][:20] for key in (*_BARS, *_COLOURS) if key in stated}
        if stated.keys() - known.keys() - {""}:
            builder.unkept.add("styles other than circles, colours and bars")
        for mark in marks.split(","):
            styles.setdefault(mark.strip(), {}).update(known)
    rows = drawing.split()
    if rows and list(map(len, rows)) != list(map(len, builder.rows)):
        raise InputError("its Design is not of the same size as its Grid")
    for r, row in enumerate(rows):
        for c, mark in enumerate(row):
            for key, value in styles.get(mark, {}).items():
                if value == "circle":
                    builder.circles.add((r, c))
                elif key in _COLOURS:
                    builder.shade((r, c), value)
                elif value == "true":
                    builder.bars.add(((r, c), _BARS[key]))
