"""Put the library's results in the page's terms: it has controls where they name parameters.

A remedy becomes a *fix*, which one press applies. A fix has its `text`, the `cells` that it
changes, each with its new content, and the `settings` that it gives to the fields of the form.
"""

from collections.abc import Mapping
from typing import Any

import crossword_cp as cw
from crossword_cp.errors import parts_of
from crossword_cp.puzzle.grid import BLOCK, Cell, describe_cell

Reply = dict[str, Any]
"""What a task yields. A later result replaces an earlier one, and only the last has a `status`."""

_CONTROLS = {
    "allow_blank_edges": "“Allow an edge of blocks”",
    "allow_repeats": "“Allow repeated words”",
    "charset": "“Character set”, under the Fill tab's “Alphabets and files”",
    "dot_is_block": "“Dots in a text grid are blocks”, under “Alphabets and files”,",
    "given": "“Lock”",
    "keep_accents": "“Keep accents”",
    "language": "“Alphabet”",
    "min_score": "the minimum score",
    "move_blocks": "“Polish may move blocks”",
    "no_shared_roots": "“Shared roots: Never”",
    "pick": "“How many to pick”",
    "screen": "“Offensive words: Never”",
    "start": "the starting square",
    "style": "“Kind of grid”",
    "timeout": "time limit",
}
_CHANGES = {
    "min_score": "lower the minimum score to {:g}",
    "allow_repeats": "allow repeated words",
    "allow_blank_edges": "allow an edge of blocks",
    "no_shared_roots": "allow shared roots",
    "screen": "allow offensive words",
    "start": "put square 1 in column {}",
    "symmetry": "change the symmetry to {}",
    "size": "change the size to {}",
    "style": "make it {}",
}
_NAMES = {
    "american": "an American grid",
    "british": "a British lattice",
    "british-loose": "a loosely checked British lattice",
    cw.Symmetry.DIAGONAL_TOP_LEFT: "diagonal ╲",
    cw.Symmetry.DIAGONAL_TOP_RIGHT: "diagonal ╱",
    cw.Symmetry.DUAL_ROTATIONAL: "dual rotational",
}


def reworded(message: str) -> str:
    return "".join(map(_part, parts_of(message)))


def _part(part: str) -> str:
    if isinstance(part, cw.Parameter):
        control = _CONTROLS.get(part.name, f"the {part.name.replace('_', ' ')}")
        return control if part.value in (None, True) else f"{control} {part.value}"
    return _NAMES.get(part, part) if isinstance(part, cw.Symmetry) else part


def outcome(summary: cw.Summary) -> Reply:
    """Say how a search ended. The count is a string, as JavaScript rounds past 2**53."""
    return {
        "status": summary.status,
        "count": str(summary.count),
        "complete": summary.complete,
        "reason": summary.reason and reworded(summary.reason),
        "objections": list(map(str, summary.objections or ())),
    }


def explained(explanation: cw.Explanation, fixes: list[Reply]) -> Reply:
    return outcome(explanation.summary) | {
        "conflict": list(map(worded, explanation.conflict)),
        "minimal": explanation.minimal,
        "fixes": fixes,
        "trouble": explanation.trouble,
        "cells": sorted(explanation.cells),
    }


def worded(premise: cw.Premise) -> str:
    match premise:
        case cw.Hint("row", row):
            return f"your marks in row {row}"
        case cw.Hint("cell", _, mark) if premise.cell:
            colour = "block" if mark == BLOCK else "white cell"
            return f"the {colour} at {describe_cell(premise.cell)}"
        case cw.Hint("answer" | "length" as kind, name, value):
            return f"the {kind} {value} for {name}"
    return str(premise)


def fix(text: str, cells: Mapping[Cell, str] = {}, **settings: object) -> Reply:
    changes = [(*cell, content) for cell, content in cells.items()]
    applies = bool(cells or settings)
    return {"text": text, "cells": changes, "settings": settings, "applies": applies}


def setting_fix(remedy: cw.Remedy) -> Reply:
    """Turn a remedy that only changes parameters into a fix of the fields with the same names."""
    phrases = [
        _CHANGES[part.name].format(_NAMES.get(str(part.value), part.value))
        for part in parts_of(remedy.text)
        if isinstance(part, cw.Parameter)
    ]
    fields = {name: _field_value(value) for name, value in remedy.changes.items()}
    return fix(" and ".join(phrases), {}, **fields)


def _field_value(value: object) -> object:
    """Give True for a box to tick, "allow" for a rule to turn off, and otherwise text."""
    if isinstance(value, bool):
        return value or "allow"
    return f"{value:.15g}" if isinstance(value, float) else str(value)
