"""Put the library's messages in the page's terms: it has controls where they name options."""

import re
from typing import Any

from crossword_cp import Explanation, Summary

Result = dict[str, Any]
"""What a task yields. A later result replaces an earlier one, and only the last has a `status`."""

_REWORDINGS = [
    (r"^--min-score (\S+)$", r"lower the minimum score to \1"),
    (r"^--allow-repeats$", "allow repeated words"),
    (r"^--allow-blank-edges$", "allow an edge of blocks"),
    (r"^--start (\d+)$", r"put square 1 in column \1"),
    (r"^--symmetry (\S+)$", r"change the symmetry to \1"),
    (r"^drop the hint that row (\d+) is .*", r"clear your marks in row \1"),
    (r"^row (\d+) is [#.?]+$", r"your marks in row \1"),
    (r"; --encoding sat finds.*", ""),
    (r"--min-score\b", "the minimum score"),
    (r"--allow-repeats\b", "“Allow repeated words”"),
    (r"--keep-accents\b", "“Keep accents”"),
    (r"--start\b", "the starting square"),
]


def reworded(message: str) -> str:
    for option, control in _REWORDINGS:
        message = re.sub(option, control, message)
    return message


def outcome(summary: Summary) -> Result:
    """The count is a string, because JavaScript rounds numbers past 2**53."""
    return {
        "status": summary.status,
        "count": str(summary.count),
        "complete": summary.complete,
        "reason": summary.reason and reworded(summary.reason),
    }


def explained(explanation: Explanation) -> Result:
    return {
        "conflict": list(map(reworded, explanation.conflict)),
        "remedies": list(map(reworded, explanation.remedies)),
        "trouble": explanation.trouble,
        "cells": sorted(explanation.cells),
    }
