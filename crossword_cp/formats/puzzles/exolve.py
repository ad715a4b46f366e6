"""Read Exolve, as text or inside a web page.

The format is described in the README of github.com/viresh-ratnakar/exolve.
"""

import re
from collections import defaultdict

from crossword_cp.errors import InputError
from crossword_cp.formats.files import split_lines
from crossword_cp.formats.markup import LINE_BREAK, from_html
from crossword_cp.formats.puzzles.builder import Clue, PuzzleBuilder
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, require_size

_SECTION = re.compile(r"exolve-([a-z0-9-]+):?(.*)")
_COMMENT = re.compile(r"#(?: .*)?$")
# A cell is its letters, where & escapes a symbol, and then any decorators.
_LETTER = r"&.|[^\s|_+@*!~]"
_REBUS = r"\.|(?:&.|[^\s|_+@*!~.])+"
_DECORATORS = r"[\s|_+@*!~]*"
_NUMBER = r"\d{1,4}(?:[ad]\b)?"
_CLUE = re.compile(rf"(?:#\w+\s+)?({_NUMBER}(?:\s*[,&]\s*{_NUMBER})*)\s*(?:\.(?!\.))?\s*(.*)")
# An enumeration ends a clue, and what follows explains the answer. A star hides the enumeration.
_LENGTHS = re.compile(r"(\(\d[\d\s,.'’-]*\))(\*?)")
_LENGTHS_IN_WORDS = re.compile(
    r"(\((?:[^()]*[\s\d,])?(?:(?:w|wo?r?ds?|l|le?t+e?rs?)\.?|\?)\))(\*?)"
)
_LISTS = {"across": "A", "down": "D", "nodir": "Clue"}
_USED = {
    "width",
    "height",
    "grid",
    "title",
    "setter",
    "copyright",
    "credits",
    "preamble",
    "prelude",
}
_ONLY_FOR_THE_PAGE = {"begin", "id", "option", "language", "maker", "relabel", "cell-size"}


def read(text: str, builder: PuzzleBuilder) -> None:
    sections = _sections(text)
    if any(name == "reversals" or name.startswith("3d") for name in sections):
        raise InputError("this Exolve puzzle's entries are not all straight runs Across and Down")

    def wording(name: str) -> str:
        # As on a web page, only a tag breaks a line.
        lines = from_html(" ".join(sections[name])).split("\n")
        return "\n".join(line.strip() for line in lines)

    builder.title, builder.author, builder.copyright = map(
        wording, ("title", "setter", "copyright")
    )
    builder.notes = [wording("preamble"), wording("prelude"), *map(from_html, sections["credits"])]
    _read_cells(sections, builder)
    for name, direction in _LISTS.items():
        for line in sections[name]:
            _read_clue(line, direction, builder)
    unused = sections.keys() - _USED - _LISTS.keys() - _ONLY_FOR_THE_PAGE
    builder.unkept.update(f"exolve-{name[:30]}" for name in unused)


def _sections(text: str) -> defaultdict[str, list[str]]:
    """Give the lines of each section, under its name without `exolve-`."""
    lines = [line.strip() for line in split_lines(text)]
    starts = [at for at, line in enumerate(lines) if line.endswith("exolve-begin")]
    if sum(line.startswith("exolve-grid:") for line in lines) > 1:
        raise InputError("it holds several Exolve puzzles; give one puzzle to a file")
    sections: defaultdict[str, list[str]] = defaultdict(list)
    current: list[str] = []
    for line in lines[starts[0] + 1 if starts else 0 :]:
        line = _COMMENT.sub("", line).strip()
        if found := _SECTION.fullmatch(line):
            if found[1] == "end":
                break
            current, line = sections[found[1]], found[2].strip()
        if line:
            current.append(line)
    return sections


def _read_cells(sections: defaultdict[str, list[str]], builder: PuzzleBuilder) -> None:
    options = " ".join(sections["option"])
    has_long_cells = "rebus-cells" in options or re.search(
        r" [2-9]$", "".join(sections["language"])
    )
    cell = re.compile(f"({_REBUS if has_long_cells else _LETTER})({_DECORATORS})")
    rows = [cell.findall(line) for line in sections["grid"]]
    require_size(len(rows), max(map(len, rows), default=0))
    for side, size in (("height", len(rows)), ("width", len(rows[0]))):
        if (stated := "".join(sections[side])) not in ("", str(size)):
            raise InputError(f"exolve-{side} is {stated[:20]}, but the grid's {side} is {size}")
    # 0 is a cell with no solution, unless digits are allowed and other cells have theirs.
    is_solved = any(text not in ("0", ".", "?") for row in rows for text, _ in row)
    has_zero = is_solved and re.search(r"allow-digits|allow-chars:\S*0", options)
    meanings = {".": BLOCK, "?": EMPTY, "0": "0" if has_zero else EMPTY}
    builder.rows = [
        [meanings.get(text, re.sub("&(.)", r"\1", text)) for text, _ in row] for row in rows
    ]
    unnumbered: set[Cell] = set()
    for r, row in enumerate(rows):
        for c, (_, marks) in enumerate(row):
            if "|" in marks or "+" in marks:
                builder.bars.add(((r, c), "R"))
            if "_" in marks or "+" in marks:
                builder.bars.add(((r, c), "B"))
            for mark, cells in (("@", builder.circles), ("!", builder.revealed), ("~", unnumbered)):
                if mark in marks:
                    cells.add((r, c))
            builder.diagramless |= "*" in marks
    if unnumbered:
        numbered = sorted(builder.grid().numbers.keys() - unnumbered)
        builder.labels = {place: str(number) for number, place in enumerate(numbered, 1)}


def _read_clue(line: str, direction: str, builder: PuzzleBuilder) -> None:
    if line.startswith("---"):
        return
    found = _CLUE.fullmatch(line)
    text, annotation = _split_annotation(found[2] if found else line)
    # ~{ and }~ mark the definition, for after the solve.
    text, marks = re.subn(r"~\{(?:\{[^{}]*\})?|\}~", "", text)
    if annotation or marks:
        builder.unkept.add("the annotations that explain clues")
    text = from_html(text).replace("\n", LINE_BREAK)
    if not found:
        builder.notes.append(text.replace(LINE_BREAK, "\n"))
        return
    first, *others = [
        (way.upper() or direction, str(int(number)))
        for number, way in re.findall(r"(\d+)([ad]?)", found[1])
    ]
    builder.add_clue(Clue(*first, text, continued=others))


def _split_annotation(line: str) -> tuple[str, str]:
    """Divide a clue from what follows its enumeration."""
    end = re.search(r"(?<=[)*\s])\[\]", line)
    head = line[: end.start()] if end else line
    candidates = list(_LENGTHS.finditer(head)) or list(_LENGTHS_IN_WORDS.finditer(head))
    if not candidates:
        return head.strip(), line[end.end() :].strip() if end else ""
    # The last one counts, unless an earlier one is followed by the answer in square brackets.
    answered = (each for each in candidates if head[each.end() :].lstrip().startswith("["))
    chosen = next(answered, candidates[-1])
    shown = head[: chosen.start()] + ("" if chosen[2] else chosen[1])
    return shown.strip(), line[chosen.end() :].replace("[]", "", 1).strip()
