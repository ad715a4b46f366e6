"""Put the library's messages in the page's terms: it has controls where they name options."""

from typing import Any

from crossword_cp import Summary, Symmetry
from crossword_cp.errors import CommandLineAdvice, Setting, parts_of

Result = dict[str, Any]
"""What a task yields. A later result replaces an earlier one, and only the last has a `status`."""

_CONTROLS = {
    Setting.ALLOW_BLANK_EDGES: "“Allow an edge of blocks”",
    Setting.ALLOW_REPEATS: "“Allow repeated words”",
    Setting.CHARSET: "“Character set”, under the Fill tab's “Alphabets and files”",
    Setting.DOT_IS_BLOCK: "“Dots in a text grid are blocks”, under “Alphabets and files”,",
    Setting.KEEP_ACCENTS: "“Keep accents”",
    Setting.LANGUAGE: "“Alphabet”",
    Setting.MIN_SCORE: "the minimum score",
    Setting.NO_SHARED_ROOTS: "“No shared roots”",
    Setting.SCREEN: "“Screen out offensive words”",
    Setting.START: "the starting square",
    Setting.STYLE: "“Kind of grid”",
}
_SYMMETRIES = {
    Symmetry.DIAGONAL_TOP_LEFT: "diagonal ╲",
    Symmetry.DIAGONAL_TOP_RIGHT: "diagonal ╱",
    Symmetry.DUAL_ROTATIONAL: "dual rotational",
}


def reworded(message: str) -> str:
    return "".join(map(_part, parts_of(message)))


def _part(part: str) -> str:
    if isinstance(part, Setting):
        return _CONTROLS.get(part, f"the {part.name.lower().replace('_', ' ')}")
    if isinstance(part, Symmetry):
        return _SYMMETRIES.get(part, part.value)
    return "" if isinstance(part, CommandLineAdvice) else part


def outcome(summary: Summary) -> Result:
    """The count is a string, because JavaScript rounds numbers past 2**53."""
    return {
        "status": summary.status,
        "count": str(summary.count),
        "complete": summary.complete,
        "reason": summary.reason and reworded(summary.reason),
    }
