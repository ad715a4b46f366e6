"""Put the library's messages in the page's terms: it has controls where they name options."""

from typing import Any

from crossword_cp import Summary
from crossword_cp.errors import CommandLineAdvice, Setting, parts_of
from crossword_cp.layout.analysis.explain import DropHint
from crossword_cp.layout.analysis.hints import Hint
from crossword_cp.solvers.explanation import ChangeSetting, Diagnosis, Premise, Remedy

Result = dict[str, Any]
"""What a task yields. A later result replaces an earlier one, and only the last has a `status`."""

_CONTROLS: dict[str, str] = {
    Setting.MIN_SCORE: "the minimum score",
    Setting.ALLOW_REPEATS: "“Allow repeated words”",
    Setting.KEEP_ACCENTS: "“Keep accents”",
    Setting.START: "the starting square",
}
_CHANGES = {
    Setting.MIN_SCORE: "lower the minimum score to {}",
    Setting.ALLOW_REPEATS: "allow repeated words",
    Setting.ALLOW_BLANK_EDGES: "allow an edge of blocks",
    Setting.START: "put square 1 in column {}",
    Setting.SYMMETRY: "change the symmetry to {}",
}


def reworded(message: str) -> str:
    return "".join(
        _CONTROLS.get(part, part) if isinstance(part, Setting) else part
        for part in parts_of(message)
        if not isinstance(part, CommandLineAdvice)
    )


def _worded(finding: Premise | Remedy) -> str:
    match finding:
        case ChangeSetting(setting, value) if setting in _CHANGES:
            return _CHANGES[setting].format(value)
        case Hint("row", row):
            return f"your marks in row {row}"
        case DropHint(Hint("row", row)):
            return f"clear your marks in row {row}"
    return str(finding)


def outcome(summary: Summary) -> Result:
    """The count is a string, because JavaScript rounds numbers past 2**53."""
    return {
        "status": summary.status,
        "count": str(summary.count),
        "complete": summary.complete,
        "reason": summary.reason and reworded(summary.reason),
    }


def explained(diagnosis: Diagnosis) -> Result:
    return {
        "conflict": list(map(_worded, diagnosis.conflict)),
        "remedies": list(map(_worded, diagnosis.remedies)),
        "trouble": diagnosis.trouble,
        "cells": sorted(diagnosis.cells),
    }
