"""Give each case a short turn, and ever longer ones, so that no stubborn case holds up the rest.

Turns are measured in effort, so a busy machine cannot change the order of what is found.
"""

from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Generic, TypeVar

from crossword_cp.solvers.run import OutOfEffort, Run

Case = TypeVar("Case")
Found = TypeVar("Found")

_GROWTH = 3
_EFFORT_OF_STARTING = 0.002


class Retries(Generic[Case, Found]):
    """A queue of the cases that ran out of effort. It is true while any of them waits."""

    def __init__(
        self, search: Callable[[Case, Run], Generator[Found]], run: Run, effort: float
    ) -> None:
        self._search, self._run = search, run
        self._waiting: deque[tuple[Case, float]] = deque()
        self._first_effort = self.effort = effort
        """The effort that the latest turn was given."""

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def turn(self, case: Case, effort: float | None = None) -> Generator[Found]:
        """Yield all the case's solutions if the first comes within the effort; else queue it."""
        run = self._run
        run.spend(_EFFORT_OF_STARTING)
        run.tick()
        self.effort = effort = effort or self._first_effort
        trial, has_found = run.aside(wanted=None, effort=effort), False
        try:
            with closing(self._search(case, trial)) as finds:
                for found in finds:
                    has_found = True
                    trial.lift_effort(run.effort_limit)
                    yield found
        except OutOfEffort:
            if has_found:
                raise
            self._waiting.append((case, _GROWTH * effort))

    def retry(self) -> Generator[Found]:
        """Give a longer turn to the case that has waited longest."""
        return self.turn(*self._waiting.popleft())
