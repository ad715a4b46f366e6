"""The rules of a row or a column as a small automaton, which reads its cells in the sweep's order.

Under a symmetry a sweep meets a line's cells from one end or from both, always moving inwards. So a
state is the unfinished run at each end, and the two are joined when the last cell has been read.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.solvers.run import Run

_MOST_STATES = 1 << 16

BLOCK, CROSSED, ALONG, ATHWART = range(4)
"""What a cell is to a line. A British cell may be only in this line's entry, or only in another."""

Step = Callable[[Any, int, int], tuple[Hashable, int] | None]
"""Given a state, a place in the input and a branch: the next state and the entries completed."""
Automaton = list[list[int]]
"""For each place in the input, its part of `OrbitSweep.moves`. It starts and ends in state 0."""


def minimal_automaton(
    start: Hashable, step: Step, allowed: Sequence[frozenset[int]], branches: int, run: Run
) -> Automaton:
    """Find the states that can be reached, then drop dead ends and merge those with one future.

    `allowed` has the branches that may be taken at each place. The last step does the accepting.
    """
    states, layers = [start], []
    for place, choices in enumerate(allowed):
        run.tick()
        if len(states) > _MOST_STATES:
            raise MemoryError
        layer = {
            state: [step(state, place, b) if b in choices else None for b in range(branches)]
            for state in states
        }
        states = list(dict.fromkeys(move[0] for moves in layer.values() for move in moves if move))
        layers.append(layer)
    numbers, automaton = dict.fromkeys(states, 0), []
    for layer in reversed(layers):
        futures: dict[tuple[int, ...], int] = {}
        earlier = {}
        for state, moves in layer.items():
            future = tuple(
                numbers[move[0]] + move[1] * _MOST_STATES if move and move[0] in numbers else -1
                for move in moves
            )
            if max(future) >= 0:
                earlier[state] = futures.setdefault(future, len(futures))
        numbers = earlier
        automaton.append([move for future in futures for move in future] or [-1] * branches)
    return automaton[::-1]


class Read(NamedTuple):
    """One cell of a line, as the sweep meets it."""

    end: int
    """0 if it is the next from the start of the line, and 1 if from the far end."""
    is_turned: bool
    """Whether the line runs through it as a column does through the cell that is swept."""


class _OpenRun(NamedTuple):
    """What matters of the white cells since the last block."""

    length: int = 0
    """Its cells, counted only as far as the minimum length."""
    lead: int = 0
    """In a British grid: the crossed cells less the others."""
    uncrossed: int = 0
    """How many uncrossed cells it ends with."""


_NO_RUN = _OpenRun()
_LONE_CELL = _OpenRun(-1)


class LineRules:
    """The steps of one line's automaton. Each entry that it completes counts `weight` times."""

    start = _NO_RUN, _NO_RUN

    def __init__(
        self, problem: LayoutProblem, reads: Sequence[Sequence[Read]], weight: int
    ) -> None:
        self._shortest, self._style = problem.min_length, problem.grid_style
        self._reads, self._weight = reads, weight

    def step(
        self, state: tuple[_OpenRun, _OpenRun], place: int, branch: int
    ) -> tuple[Hashable, int] | None:
        runs, entries = list(state), 0
        for end, is_turned in self._reads[place]:
            kind = (BLOCK, CROSSED, ATHWART, ALONG)[branch] if is_turned else branch
            entries += kind == BLOCK and runs[end].length > 0
            if (extended := self._extended(runs[end], kind)) is None:
                return None
            runs[end] = extended
        if place < len(self._reads) - 1:
            return tuple(runs), entries * self._weight
        if not self._may_meet(*runs):
            return None
        entries += any(run.length > 0 for run in runs)
        return self.start, entries * self._weight

    def _extended(self, run: _OpenRun, kind: int) -> _OpenRun | None:
        if kind == BLOCK:
            return _NO_RUN if self._may_end(run) else None
        if kind == ATHWART or run == _LONE_CELL:
            return _LONE_CELL if run == _NO_RUN else None
        length = min(run.length + 1, self._shortest)
        if self._style.checks_every_cell:
            return _OpenRun(length)
        if kind == CROSSED:
            return _OpenRun(length, run.lead + 1)
        # No entry has three uncrossed cells in a row, or starts with two.
        if run.uncrossed == min(run.length, 2) > 0:
            return None
        return _OpenRun(length, run.lead - 1, run.uncrossed + 1)

    def _may_end(self, run: _OpenRun) -> bool:
        if run.length <= 0:
            return True
        least = -1 if self._style.rounds_down else 0
        return run.length >= self._shortest and least <= run.lead <= 1 and run.uncrossed < 2

    def _may_meet(self, one: _OpenRun, other: _OpenRun) -> bool:
        """Whether the runs from the two ends of the line make a valid run together."""
        if _NO_RUN in (one, other):
            return self._may_end(one) and self._may_end(other)
        if _LONE_CELL in (one, other) or one.uncrossed + other.uncrossed > 2:
            return False
        if one.uncrossed and other.uncrossed and min(one.length, other.length) == 1:
            return False
        return self._may_end(_OpenRun(one.length + other.length, one.lead + other.lead))
