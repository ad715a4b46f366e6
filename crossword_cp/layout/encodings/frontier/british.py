"""The rules of a British grid as an automaton, which reads one row or column."""

from array import array
from typing import NamedTuple

from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.native.layout.sweep import Automaton


class _OpenRun(NamedTuple):
    """What matters of the white cells since the last block."""

    length: int = 0
    """Its cells, counted only as far as the minimum length, or 3 if that is more."""
    lead: int = 0
    """The crossed cells less the others."""
    uncrossed: int = 0
    """How many uncrossed cells it ends with."""


def automaton(problem: LayoutProblem) -> Automaton:
    longest = max(problem.height, problem.width)
    states, moves, arrivals, lengths = [_OpenRun()], [], [0], [0]
    places = {_OpenRun(): 0}
    for place, run in enumerate(states):
        moves.append(0 if _may_end(run, problem) else -1)
        for following in _extensions(run, problem):
            if following and following not in places and lengths[place] < longest:
                places[following] = len(states)
                states.append(following)
                arrivals.append(len(moves))
                lengths.append(lengths[place] + 1)
            moves.append(places.get(following, -1) if following else -1)
    needs = [0 if after_block == 0 else longest for after_block in moves[::3]]
    for _ in range(longest):
        for at, target in enumerate(moves):
            if target > 0:
                needs[at // 3] = min(needs[at // 3], needs[target] + 1)
    return Automaton(
        moves=array("i", moves),
        arrivals=array("i", arrivals),
        lengths=array("i", lengths),
        needs=array("i", needs),
    )


def _extensions(run: _OpenRun, problem: LayoutProblem) -> tuple[_OpenRun | None, _OpenRun]:
    """Give the run after an uncrossed cell, and after a crossed one.

    The first is None if it would have three uncrossed cells in a row, or two at its start.
    """
    length = min(run.length + 1, max(problem.min_length, 3))
    uncrossed = _OpenRun(length, run.lead - 1, run.uncrossed + 1)
    is_allowed = uncrossed.uncrossed < (2 if length == 2 else 3)
    return uncrossed if is_allowed else None, _OpenRun(length, run.lead + 1)


def _may_end(run: _OpenRun, problem: LayoutProblem) -> bool:
    if run.length < 2:
        return not run.uncrossed
    least = -1 if problem.grid_style.rounds_down else 0
    return run.length >= problem.min_length and least <= run.lead <= 1 and run.uncrossed < 2
