"""Word a conflict for the page, and turn each remedy into a *fix* that one press applies.

A fix has its `text`, the `cells` that it changes, each with its new content, and the `settings`
that it gives to the fields of the page's form.
"""

from collections.abc import Mapping

from crossword_cp import Symmetry
from crossword_cp.errors import Parameter
from crossword_cp.fill.analysis.findings import GridRemedy
from crossword_cp.layout.analysis.explain import ChangeShape, DropHint
from crossword_cp.layout.analysis.hints import Hint
from crossword_cp.layout.analysis.slips import CorrectNumber
from crossword_cp.layout.problem import UNKNOWN
from crossword_cp.puzzle.grid import BLOCK, Cell, describe_cell
from crossword_cp.solvers.explanation import ChangeSetting, Diagnosis, DropSetting, Premise, Remedy
from crossword_cp.web.clue_box import answers_without, corrected
from crossword_cp.web.wording import Reply, reworded

_CHANGES = {
    Parameter("min_score"): "lower the minimum score to {}",
    Parameter("allow_repeats"): "allow repeated words",
    Parameter("allow_blank_edges"): "allow an edge of blocks",
    Parameter("start"): "put square 1 in column {}",
    Parameter("symmetry"): "change the symmetry to {}",
    Parameter("size"): "change the size to {}",
    Parameter("style"): "make it {}",
}
_STYLES = {
    "american": "an American grid",
    "british": "a British lattice",
    "british-loose": "a loosely checked British lattice",
}


def explained(diagnosis: Diagnosis, clues: str = "", answers: str = "") -> Reply:
    return {
        "conflict": list(map(worded, diagnosis.conflict)),
        "minimal": diagnosis.minimal,
        "fixes": [fix_for(remedy, clues, answers) for remedy in diagnosis.remedies],
        "trouble": diagnosis.trouble,
        "cells": sorted(diagnosis.cells),
    }


def fix(text: str, cells: Mapping[Cell, str] = {}, **settings: object) -> Reply:
    changes = [(*cell, content) for cell, content in cells.items()]
    return {
        "text": text,
        "cells": changes,
        "settings": settings,
        "applies": bool(cells or settings),
    }


def worded(premise: Premise) -> str:
    match premise:
        case Hint("row", row):
            return f"your marks in row {row}"
        case Hint("cell", _, mark) if premise.cell:
            return (
                f"the {'block' if mark == BLOCK else 'white cell'} at {describe_cell(premise.cell)}"
            )
        case Hint("answer" | "length" as kind, name, value):
            return f"the {kind} {value} for {name}"
    return str(premise)


def fix_for(remedy: Remedy, clues: str = "", answers: str = "") -> Reply:
    """Turn a remedy into a fix. `clues` and `answers` are the Diagramless tab's text."""
    match remedy:
        case GridRemedy():
            return fix(str(remedy), remedy.changes)
        case ChangeSetting(setting, value) if setting in _CHANGES:
            return fix(_changing(remedy), {}, **{setting.name.lower(): value or True})
        case DropSetting(setting):
            return fix(f"switch off {reworded(setting)}", {}, **{setting.name.lower(): False})
        case DropHint(hint):
            return undoing(hint, answers)
        case ChangeShape(shape, changes):
            fields = {name: str(value) for name, value in shape._asdict().items()}
            return fix(" and ".join(map(_changing, changes)), {}, **fields)
        case CorrectNumber() if text := corrected(clues, remedy):
            return fix(str(remedy), {}, clues=text)
    return fix(str(remedy))


def undoing(hint: Hint, answers: str) -> Reply:
    match hint:
        case Hint("row", row, marks):
            cells = [(int(row) - 1, at) for at, mark in enumerate(marks) if mark != UNKNOWN]
            return fix(f"clear {worded(hint)}", dict.fromkeys(cells, UNKNOWN))
        case Hint("cell") if hint.cell:
            return fix(f"clear {worded(hint)}", {hint.cell: UNKNOWN})
        case Hint("start"):
            return fix("forget the column of square 1", {}, start="")
    if (kept := answers_without(answers, hint)) is not None:
        return fix(f"drop {worded(hint)}", {}, answers=kept)
    return fix(f"take {worded(hint)} out of the clues")


def _changing(change: ChangeSetting) -> str:
    value = Symmetry(change.value) if change.setting == Parameter("symmetry") else change.value
    return _CHANGES[change.setting].format(_STYLES.get(value) or reworded(value))
