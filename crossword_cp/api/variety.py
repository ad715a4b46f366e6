"""Pose variety puzzles: paths in a grid, and Qxw decks."""

import os
import re
from dataclasses import replace
from functools import cache

from crossword_cp.errors import InputError
from crossword_cp.fill.problem import FillProblem, SlotRule
from crossword_cp.formats.files import Source, naming, source_name
from crossword_cp.formats.words.read import read_words
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid, describe_cell
from crossword_cp.puzzle.letters import Spelling
from crossword_cp.puzzle.template import GridWithWhites, with_stretches_replaced
from crossword_cp.puzzle.words import WordList


def add_path(
    puzzle: Puzzle,
    text: str,
    *,
    replaces: bool = False,
    is_template: bool = False,
    keep_accents: bool = False,
    language: str | None = None,
) -> tuple[Puzzle, dict[str, SlotRule]]:
    """Give the puzzle with one more path, and the `rules` that its problem needs for that path.

    `text` lists cells by row and column from 1, as in `1,1:2,2:3,3`. A dash stands for a straight
    line, as in `1,1-1,5-5,5`. After `=` may come a word, which is typed in and locked, or a
    pattern, which becomes a rule. `replaces` is as in `Grid.with_path`.

    If the puzzle `is_template` for a `Design`, its runs are not settled. A path then `replaces`
    each of its own straight stretches of three cells or more, which the design makes into runs.
    """
    route, has_entry, entry = map(str.strip, text.partition("="))
    cells = _route(route)
    if replaces and is_template:
        grid = with_stretches_replaced(puzzle.grid, cells)
    else:
        grid = puzzle.grid.with_path(cells, replaces)
    if has_entry and not entry:
        raise InputError(f"the path {route} needs a word or a pattern after its =")
    rules, typed = {}, {}
    if re.search(r"[?.*\[\^$\\(){}|+]", entry):
        rules[f"{grid.paths.index(cells) + 1}P"] = SlotRule(pattern=entry)
    elif entry:
        typed = _typed_along(grid, cells, Spelling(keep_accents, language)(entry))
    grid = grid.with_cells(typed)
    if is_template and isinstance(puzzle.grid, GridWithWhites):
        grid = GridWithWhites(grid, puzzle.grid.kept_white)
    changed = puzzle.with_grid(grid)
    if is_template and not puzzle.given:
        # A design locks every letter of a template that has no locks of its own.
        return changed, rules
    return replace(changed, given={*changed.given, *typed}), rules


def _route(text: str) -> tuple[Cell, ...]:
    place = r"(\d{1,3})\s*,\s*(\d{1,3})"
    if not re.fullmatch(rf"{place}(\s*[:-]\s*{place})+", text):
        forms = "1,1:2,2:3,3 or, for a straight line, 1,1-3,3"
        raise InputError(f"a path gives rows and columns as in {forms}, not {text[:40]!r}")
    cells: list[Cell] = []
    for dash, row, column in re.findall(rf"(-?)\s*{place}", text):
        cell = int(row) - 1, int(column) - 1
        cells += _line(cells[-1], cell) if dash else [cell]
    return tuple(cells)


def _line(start: Cell, end: Cell) -> list[Cell]:
    """List the cells after `start`, up to `end`, along a row, a column or a diagonal."""
    down, across = end[0] - start[0], end[1] - start[1]
    steps = max(abs(down), abs(across))
    if not steps or not {abs(down), abs(across)} <= {0, steps}:
        ends = f"{describe_cell(start)} to {describe_cell(end)}"
        raise InputError(f"no row, column or diagonal leads from {ends}")
    return [
        (start[0] + down // steps * step, start[1] + across // steps * step)
        for step in range(1, steps + 1)
    ]


def _typed_along(grid: Grid, cells: tuple[Cell, ...], word: str) -> dict[Cell, str]:
    if not grid.pairs.keys().isdisjoint(cells):
        raise InputError(f"{word} cannot be typed along a path that has a two-letter cell")
    length = sum(len(grid[cell]) for cell in cells)
    if len(word) != length:
        raise InputError(f"{word} has {len(word)} letters, but its path takes {length}")
    typed: dict[Cell, str] = {}
    rest = word
    for cell in cells:
        held = typed.get(cell, grid[cell])
        typed[cell], rest = rest[: len(held)], rest[len(held) :]
        if held not in (EMPTY, typed[cell]):
            raise InputError(
                f"{word} needs {typed[cell]} at {describe_cell(cell)}, which has {held}"
            )
    return typed


def read_deck(
    path: Source,
    words: WordList | None = None,
    *,
    keep_accents: bool = False,
    language: str | None = None,
    charset: str | None = None,
) -> FillProblem:
    """Read a Qxw deck (.qxd) as a problem. `Grid.by_name` gives the letters of each of its fills.

    `words` takes the place of the deck's dictionary 1. With neither, that is the bundled list. A
    dictionary's file is looked for beside the deck, and then in the current folder.
    """
    from crossword_cp.formats.puzzles.qxd import read_qxd

    deck = read_qxd(path, Spelling(keep_accents, language), charset)

    def dictionary(digit: str) -> WordList:
        if digit == "1" and words is not None:
            return words
        files = [_located(deck.dictionaries[digit], path)] if digit in deck.dictionaries else []
        return read_words(*files, keep_accents=keep_accents, language=language, charset=charset)

    @cache
    def merged(digits: str) -> WordList:
        lists = list(map(dictionary, digits))
        if len(lists) == 1:
            return lists[0]
        return WordList((word, each.score(word) or 0) for each in lists for word in each)

    with naming(source_name(path)):
        grid = Grid.of_slots(deck.slots, dict(deck.letters.items()))
    usual = "1" if "1" in deck.uses else deck.uses[0]
    rules = {}
    for slot, cells, uses in zip(grid.slots, deck.slots, deck.uses, strict=True):
        choices = [deck.choices.get(cell, []) for cell in cells]
        if EMPTY in grid.entry(slot) and (uses != usual or any(choices)):
            # A cell may be given several sets, and must be in them all.
            pattern = "".join("".join(f"(?={one})" for one in sets) + "." for sets in choices)
            rules[slot.name] = SlotRule(
                words=None if uses == usual else merged(uses),
                pattern=pattern if any(choices) else None,
            )
    return FillProblem(grid, merged(usual), allow_repeats=not deck.is_unique, rules=rules)


def _located(file: str, deck: Source) -> str:
    beside = os.path.join(os.path.dirname(source_name(deck)), file)
    return os.path.abspath(beside if os.path.exists(beside) else file)
