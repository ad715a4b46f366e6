"""Put the library's messages in the page's terms: it has controls where they name options."""

from typing import Any

from crossword_cp import Summary, Symmetry
from crossword_cp.errors import Parameter, parts_of

Reply = dict[str, Any]
"""What a task yields. A later result replaces an earlier one, and only the last has a `status`."""

_CONTROLS = {
    Parameter("allow_blank_edges"): "“Allow an edge of blocks”",
    Parameter("allow_repeats"): "“Allow repeated words”",
    Parameter("charset"): "“Character set”, under the Fill tab's “Alphabets and files”",
    Parameter("dot_is_block"): "“Dots in a text grid are blocks”, under “Alphabets and files”,",
    Parameter("keep_accents"): "“Keep accents”",
    Parameter("language"): "“Alphabet”",
    Parameter("min_score"): "the minimum score",
    Parameter("no_shared_roots"): "“No shared roots”",
    Parameter("screen"): "“Screen out offensive words”",
    Parameter("start"): "the starting square",
    Parameter("style"): "“Kind of grid”",
}
_SYMMETRIES = {
    Symmetry.DIAGONAL_TOP_LEFT: "diagonal ╲",
    Symmetry.DIAGONAL_TOP_RIGHT: "diagonal ╱",
    Symmetry.DUAL_ROTATIONAL: "dual rotational",
}


def reworded(message: str) -> str:
    return "".join(map(_part, parts_of(message)))


def _part(part: str) -> str:
    if isinstance(part, Parameter):
        control = _CONTROLS.get(Parameter(part.name), f"the {part.name.replace('_', ' ')}")
        return control if part.value in (None, True) else f"{control} {part.value}"
    if isinstance(part, Symmetry):
        return _SYMMETRIES.get(part, part.value)
    return part


def outcome(summary: Summary) -> Reply:
    """Say how a search ended. The count is a string, as JavaScript rounds past 2**53."""
    return {
        "status": summary.status,
        "count": str(summary.count),
        "complete": summary.complete,
        "reason": summary.reason and reworded(summary.reason),
    }
