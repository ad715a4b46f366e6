"""What an encoding's module can do, whichever problem it encodes.

An `Encoding` names the protocols that its module follows, so that a caller can ask before the
module, and its solver, is imported. `fill/abilities.py` and `layout/solution_set.py` add their own.
Every function calls `run.tick()` many times a second.
"""

from collections.abc import Iterator
from typing import Any, Protocol

from crossword_cp.solvers.run import Run


class Lists(Protocol):
    """Every encoding can list solutions."""

    def solutions(self, problem: Any, run: Run) -> Iterator[Any]:
        """Yield each solution once, and end only when there are no more."""


class Counts(Protocol):
    """An encoding has this if it counts faster than it lists."""

    def count(self, problem: Any, run: Run) -> int:
        """Count the solutions, and keep `run.progress.count` at the number found so far."""


class Exports(Protocol):
    def encode(self, problem: Any, *options: Any) -> tuple[Any, Any]:
        """A whole model in the form named by `Encoding.exports`, and its decision variables."""
