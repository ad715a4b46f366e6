"""What a summary says of one fill."""

from typing import Any

from crossword_cp.fill.problem import FillProblem, score_of
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.solvers.summary import ScoredEntry

_WEAKEST_SHOWN = 3


def scores(problem: FillProblem, fill: Grid) -> tuple[ScoredEntry, ...]:
    """The entries that `fill` adds to the problem's grid, each with its score."""
    return tuple(
        ScoredEntry(slot.name, word, score_of(problem, word))
        for slot in problem.grid.slots
        if EMPTY in problem.grid.entry(slot) and EMPTY not in (word := fill.entry(slot))
    )


def quality(problem: FillProblem, fill: Grid) -> dict[str, Any]:
    """Typed entries are left out, since they are not the search's doing."""
    if not (entries := scores(problem, fill)):
        return {}
    preferred = problem.preferred
    return {
        "mean_score": round(sum(entry.score for entry in entries) / len(entries), 2),
        "weakest": tuple(sorted(entries, key=lambda entry: entry.score)[:_WEAKEST_SHOWN]),
        "preferred": preferred and tuple(each.word for each in entries if each.word in preferred),
    }
