"""Read .ipuz, as the many programs that write it understand it, and write version 2.

The format is JSON. Fields that a `Puzzle` does not hold are kept as extras, and written back.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from crossword_cp.errors import InputError
from crossword_cp.formats.markup import LINE_BREAK, from_html, to_html
from crossword_cp.formats.puzzles.builder import (
    GREY,
    Clue,
    PuzzleBuilder,
    direction_named,
    without_paragraph,
)
from crossword_cp.puzzle.document import CREDITS, SHARED_CREDITS, Extra, Puzzle, credit
from crossword_cp.puzzle.grid import (
    BLOCK,
    CLUE_HEADINGS,
    DIRECTION_NAMES,
    EMPTY,
    Cell,
    Slot,
    require_size,
)
from crossword_cp.puzzle.letters import written_out

_MAX_CONTAINERS = 1_000_000
# The format lets a program add fields under a prefix of its own.
_LOCKED, _PATH = "crossword-cp:locked", "crossword-cp:path"
# The fields that a `Puzzle` holds. Every other one becomes an `Extra`.
_USED = {*CREDITS, "notes", "intro", "version", "kind", "dimensions", "block", "empty", _LOCKED}
_USED |= {"puzzle", "solution", "clues"}
_USED_IN_STYLES = ("shapebg", "color", "highlight", "barred")
_ABOUT_THE_GRID = ("saved", "checksum")
_ABOUT_NUMBERS = ("label", "numbers", "continued", "references")


def read(text: str, builder: PuzzleBuilder) -> None:
    file = _load(text)
    kinds = " ".join(map(_text, _list(file.get("kind")) or [file.get("kind")]))
    if kinds and "crossword" not in kinds:
        raise InputError(f"this .ipuz is of the kind {kinds[:60]!r}, not a crossword")
    builder.diagramless = "diagramless" in kinds
    builder.title, builder.author, builder.copyright, *builder.notes = (
        from_html(_text(file.get(key)))
        for key in ("title", "author", "copyright", "intro", "notes")
    )
    builder.extras += _file_extras(file)
    _read_cells(file, builder)
    _read_clues(file, builder)
    builder.given = {(r - 1, c - 1) for r, c in map(_place, _list(file.get(_LOCKED)))}


def _file_extras(file: dict[str, Any]) -> Iterator[Extra]:
    for key, value in file.items():
        name = f"the {key[:40]} field" if value else ""
        if key in SHARED_CREDITS and value and isinstance(value, str):
            yield credit(key, from_html(value))
        elif key in _ABOUT_THE_GRID:
            yield Extra("ipuz", "field", key, value, name, depends_on="grid")
        elif key not in _USED:
            # The styles that cells use are also written out in those cells.
            yield Extra("ipuz", "field", key, value, "" if key == "styles" else name)
    if intro := _text(file.get("intro")):
        yield Extra("ipuz", "intro", "", intro)
    for kind in map(_text, _list(file.get("kind"))):
        if not re.search(r"ipuz\.org/crossword(/diagramless)?(#|$)", kind):
            yield Extra("ipuz", "kind", "", kind)


def _load(text: str) -> dict[str, Any]:
    text = text.strip()
    if text.startswith("ipuz("):
        text = text.removeprefix("ipuz(").rstrip(";").removesuffix(")")
    if text.count("[") + text.count("{") > _MAX_CONTAINERS:
        raise InputError(f"past the limit of {_MAX_CONTAINERS:,} lists and objects in JSON")
    try:
        file = json.loads(text, strict=False)
    except RecursionError:
        raise InputError("the JSON is nested too deeply to be a puzzle") from None
    except ValueError as error:
        raise InputError(f"the JSON is damaged: {error}") from None
    if not isinstance(file, dict) or not {"puzzle", "solution", "dimensions"} & file.keys():
        raise InputError("this is JSON, but not an .ipuz puzzle: it has no dimensions and no grid")
    return file


def _read_cells(file: dict[str, Any], builder: PuzzleBuilder) -> None:
    faces, answers = _list(file.get("puzzle")), _list(file.get("solution"))
    stated, rows = _dict(file.get("dimensions")), faces or answers
    height = _whole(stated.get("height", len(rows)))
    width = _whole(stated.get("width", len(_list(rows[0])) if rows else 0))
    require_size(height, width)
    if not rows and not builder.diagramless:
        raise InputError("this .ipuz has no grid")
    for key, table in (("puzzle", faces), ("solution", answers)):
        if table and (len(table) != height or any(len(_list(row)) != width for row in table)):
            raise InputError(f"its {key!r} does not have {height} rows of {width} cells")
    block, empty = _text(file.get("block", BLOCK)), _text(file.get("empty", 0))
    # Where the empty mark is a number, the text "0" among letters is a digit of an answer.
    has_letters = any(_text(_inner(cell, "value")).isalpha() for row in answers for cell in row)
    unfilled = (0,) if has_letters and file.get("empty", 0) == 0 else (0, empty)
    builder.rows = [[EMPTY] * width for _ in range(height)]
    for r in range(height):
        for c in range(width):
            face = faces[r][c] if faces else 0
            label = _inner(face, "cell")
            solved = answers[r][c] if answers else 0
            answer = _answer(solved, (r, c), builder)
            hidden_block = answer is None and has_letters and (builder.diagramless or not faces)
            if label is None:
                builder.voids.add((r, c))
            if label is None or hidden_block or block in (_text(label), _text(answer)):
                builder.rows[r][c] = BLOCK
            else:
                letters = "" if answer in unfilled else _text(answer)
                shown = _text(_dict(face).get("value"))
                builder.rows[r][c] = letters or shown
                if shown and shown.upper() == builder.rows[r][c].upper():
                    builder.revealed.add((r, c))
                elif shown:
                    name = "starting letters that are not the answers"
                    builder.extras.append(Extra("ipuz", "cell", "value", shown, name, ((r, c),)))
                if _text(label) not in ("", "0", empty) and not builder.diagramless:
                    builder.labels[r, c] = _text(label)
            builder.extras += [
                Extra("ipuz", "cell", key, value, f"the {key[:40]} of a cell", ((r, c),))
                for key, value in _dict(face).items()
                if key not in ("cell", "value", "style")
            ]
            for style in (_dict(face).get("style"), _dict(solved).get("style")):
                named = _dict(file.get("styles")).get(style) if isinstance(style, str) else style
                _read_style(_dict(named), (r, c), builder)


def _answer(cell: object, place: Cell, builder: PuzzleBuilder) -> object:
    """A cell may allow several answers, or have one for each direction; the first is used."""
    ways = [value for key, value in _dict(cell).items() if direction_named(key) in ("A", "D")]
    answer = _inner(cell, "value")
    options = [*(_list(answer) or [answer] * bool(answer)), *ways]
    if len(set(map(_text, options))) > 1:
        name = "all but the first answer in cells that have several"
        builder.extras.append(Extra("ipuz", "solution", "", cell, name, (place,), "entry"))
    return options[0] if options else answer


def _read_style(style: dict[str, Any], cell: Cell, builder: PuzzleBuilder) -> None:
    if shape := style.get("shapebg"):
        builder.circles.add(cell)
        if shape != "circle":
            name = "shapes in cells, which become circles"
            builder.extras.append(Extra("ipuz", "shape", "shapebg", shape, name, (cell,)))
    if style.get("color") or style.get("highlight"):
        builder.shade(cell, _text(style.get("color")) or GREY)
    builder.bars.update(
        (cell, side) for side in "TRBL" if side in _text(style.get("barred")).upper()
    )
    if style.get("highlight") and not style.get("color"):
        builder.extras.append(Extra("ipuz", "highlight", "highlight", True, "", (cell,)))
    builder.extras += [
        Extra("ipuz", "style", key, value, f"the {key[:40]} style of a cell", (cell,))
        for key, value in style.items()
        if key not in _USED_IN_STYLES
    ]


def _read_clues(file: dict[str, Any], builder: PuzzleBuilder) -> None:
    for heading, clues in _dict(file.get("clues")).items():
        way = direction_named(heading.partition(":")[0])
        if way in DIRECTION_NAMES and ":" in heading:
            builder.extras.append(Extra("ipuz", "heading", way, heading))
        for clue in _list(clues):
            if isinstance(clue, list):
                clue = dict(zip(("number", "clue"), clue, strict=False))
            fields = clue if isinstance(clue, dict) else {"clue": clue}
            labels = list(map(_text, _list(fields.get("numbers"))))
            if number := _text(fields.get("number")):
                labels = [*re.split(r" ?[,/&] ?", number), *labels]
            label, *others = dict.fromkeys(labels or [""])
            continued = [(way, other) for other in others] + [
                (direction_named(_text(link.get("direction")) or way), _text(link.get("number")))
                for link in map(_dict, _list(fields.get("continued")))
            ]
            cells = [_place(place) for place in _list(fields.get("cells"))]
            text = from_html(_text(fields.get("clue"))).replace("\n", LINE_BREAK)
            extras, path_number = list(_clue_extras(fields)), _whole(fields.get(_PATH, 0))
            listed_under = heading.strip() if cells and way not in DIRECTION_NAMES else way
            found = Clue(listed_under, label, text, cells, continued, extras, path_number)
            builder.add_clue(found, _text(fields.get("enumeration")))
    # Files disagree on whether cells count from 0 or from 1; only one way lands on white cells.
    white = set(builder.grid().white_cells())
    listed = {cell for clue in builder.clues for cell in clue.cells}
    if len({(r - 1, c - 1) for r, c in listed} & white) >= len(listed & white):
        builder.clues = [
            clue._replace(cells=[(r - 1, c - 1) for r, c in clue.cells]) for clue in builder.clues
        ]


def _clue_extras(fields: dict[str, Any]) -> Iterator[Extra]:
    for key, value in fields.items():
        if key in _ABOUT_NUMBERS:
            yield Extra("ipuz", "clue", key, value, depends_on="numbers")
        elif key not in ("number", "clue", "cells", _PATH):
            is_implied = key in ("answer", "enumeration") or not value
            name = "" if is_implied else f"the {key[:40]} of a clue"
            yield Extra("ipuz", "clue", key, value, name, depends_on="entry")


def _place(value: object) -> Cell:
    if not isinstance(value, list) or len(value) != 2:
        raise InputError("a cell's place must be a column and a row")
    return _whole(value[1]), _whole(value[0])


def _inner(value: object, key: str) -> object:
    return value.get(key, 0) if isinstance(value, dict) else value


def _whole(value: object) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", _text(value)):
        raise InputError(f"expected a whole number, not {_text(value)[:20]!r}")
    return int(_text(value))


def _text(value: object) -> str:
    value = value[0] if isinstance(value, list) and value else value
    return str(value) if isinstance(value, str | int | float) else ""


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def write(puzzle: Puzzle, warn: Callable[[str], None]) -> bytes:
    fields = _Writer(puzzle).fields()
    lines = (f"  {_json(key)}: {_json(value)}" for key, value in fields.items())
    # Half of a surrogate pair in an unused field is written as the escape that it was read from.
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode(errors="backslashreplace")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _as_number(label: str) -> int | str:
    return int(label) if re.fullmatch("[1-9][0-9]{0,8}", label) else label


class _Writer:
    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle, self._grid = puzzle, puzzle.grid
        self._labels = puzzle.cell_labels()
        # The usual mark of an empty cell could be taken for the digit.
        self._empty = "_" if any("0" in row for row in puzzle.grid.cells) else 0
        self._extras = [extra for extra in puzzle.extras if extra.format in ("ipuz", "")]
        self._by_place: defaultdict[object, dict[str, Any]] = defaultdict(dict)
        for extra in self._extras:
            self._by_place[extra.place, extra.cells][extra.key] = extra.value

    def _kept(self, place: str, *cells: Cell) -> dict[str, Any]:
        """The unused fields that were found in this place: in the file, a cell or a slot."""
        return self._by_place[place, cells]

    def fields(self) -> dict[str, object]:
        puzzle, grid = self._puzzle, self._grid
        places = [[(r, c) for c in range(grid.width)] for r in range(grid.height)]
        kind = "crossword/diagramless" if puzzle.diagramless else "crossword"
        other_kinds = [extra.value for extra in self._extras if extra.place == "kind"]
        file: dict[str, object] = {
            "version": "http://ipuz.org/v2",
            "kind": [f"http://ipuz.org/{kind}#1", *other_kinds],
            **self._texts(),
            **self._kept("field"),
            "dimensions": {"width": grid.width, "height": grid.height},
            "block": BLOCK,
            "empty": self._empty,
            "puzzle": [list(map(self._face, row)) for row in places],
            "solution": [list(map(self._solution, row)) for row in places],
            "clues": self._clue_lists(),
        }
        if puzzle.given:
            file[_LOCKED] = [[c + 1, r + 1] for r, c in sorted(puzzle.given)]
        return file

    def _clue_lists(self) -> dict[str, list[object]]:
        """List every slot, clued or not: beside paths, a run that is left out is no slot."""
        usual = [] if self._puzzle.has_own_numbering else DIRECTION_NAMES.values()
        lists: dict[str, dict[Slot, str]] = {heading: {} for heading in usual}
        lists |= self._puzzle.clue_lists()
        headings = {CLUE_HEADINGS[way]: text for way, text in self._kept("heading").items()}
        return {
            headings.get(heading, heading): [self._clue(*each) for each in labels.items()]
            for heading, labels in lists.items()
        }

    def _texts(self) -> dict[str, str]:
        texts = {key: getattr(self._puzzle, key) for key in CREDITS} | self._kept("credit")
        notes, intro = self._puzzle.notes, from_html(self._kept("intro").get("", ""))
        if intro and (rest := without_paragraph(notes, intro)) is not None:
            texts["intro"], notes = intro, rest
        return {key: to_html(text) for key, text in (texts | {"notes": notes}).items() if text}

    def _face(self, cell: Cell) -> object:
        """What a solver sees of a cell at the start."""
        puzzle = self._puzzle
        label: object = _as_number(self._labels[cell]) if cell in self._labels else self._empty
        if self._grid[cell] == BLOCK:
            label = BLOCK
        if cell in puzzle.voids:
            label = None
        elif puzzle.diagramless:
            label = self._empty
        details = dict(self._kept("cell", cell))
        if style := self._style(cell):
            details["style"] = style
        if cell in puzzle.revealed:
            details["value"] = written_out(self._grid[cell])
        return {"cell": label, **details} if details else label

    def _style(self, cell: Cell) -> dict[str, Any]:
        style = dict(self._kept("style", cell))
        if cell in self._puzzle.circles:
            style |= self._kept("shape", cell) or {"shapebg": "circle"}
        colour = self._puzzle.shading.get(cell)
        if colour == GREY and self._kept("highlight", cell):
            style["highlight"] = True
        elif colour:
            style["color"] = colour[1:].upper()
        if bars := "R" * (cell in self._grid.bars_right) + "B" * (cell in self._grid.bars_below):
            style["barred"] = bars
        return style

    def _solution(self, cell: Cell) -> object:
        if cell in self._puzzle.voids:
            return None
        if self._grid[cell] == EMPTY:
            return self._empty
        return self._kept("solution", cell).get(
            "", written_out(self._grid[cell]).replace(EMPTY, "?")
        )

    def _clue(self, slot: Slot, label: str) -> object:
        text, details = self._puzzle.clues.get(slot.name, ""), self._kept("clue", *slot.cells)
        if slot.direction == "P" or self._puzzle.has_own_numbering:
            details = details | {"cells": [[c + 1, r + 1] for r, c in slot.cells]}
        if slot.direction == "P":
            details[_PATH] = slot.number
        if not details:
            return [slot.number, to_html(text)]
        # The reader adds an enumeration of several words to the wording, and will again.
        if not (enumeration := str(details.get("enumeration", 0))).isdigit():
            text = text.removesuffix(f" ({enumeration})")
        return {"number": _as_number(label), "clue": to_html(text), **details}
