"""Cubes: disjoint parts of a search, each worked on for a limited time by whichever job is free.

The term is from Heule, Kullmann, Wieringa and Biere, "Cube and Conquer: Guiding CDCL SAT Solvers by
Lookaheads". Here a cube is divided only once it has outlasted its budget.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Sequence
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from hashlib import sha256
from typing import Any, NamedTuple

from crossword_cp.parallel.choose_pool import open_pool
from crossword_cp.parallel.pool import Pool
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.run import OutOfTime, Run

Path = tuple[tuple[int, ...], ...]
"""The restrictions that mark out a cube. Its space gives them their meaning."""

PARTS = 8


class Cube(NamedTuple):
    path: Path
    share: float
    """An estimate of its part of the whole search."""
    weight: int = 1
    """How many solutions each of its own stands for in a count."""


class Outcome(NamedTuple):
    """The work done on one cube."""

    total: int
    """The solutions counted."""
    found: Sequence[Any]
    """The solutions listed."""
    parts: Sequence[tuple[Path, float]]
    """What is left to search, each part with its share of the cube."""
    afresh: bool = False
    """Whether the parts make up the whole cube, so that what was found will be met again."""
    steps: bytes = b""
    """The start of the cube's proof, if it has one. Its parts' proofs follow, the last first."""


class Budget(NamedTuple):
    """The limits on one task."""

    seconds: float
    solutions: int | None
    """The most to list; None to count instead."""
    deadline: float = math.inf
    """The most seconds in all. `seconds` begin only once the solver's process has started."""


class SearchSpace(ABC):
    """A problem and an encoding, as a worker needs them. It is pickled, and shared by threads."""

    encoding: Encoding
    resumes = False
    """Whether a cube that runs over its budget keeps the work done on it."""
    patience = 2.0
    """The fewest seconds that are worth giving a cube, if it does not resume."""

    @abstractmethod
    def identity(self) -> Iterable[object]:
        """Give plain values that fix the solutions and the meaning of paths, for checkpoints."""

    @abstractmethod
    def solutions(self, path: Path, run: Run) -> Generator[Any]: ...

    @abstractmethod
    def count(self, path: Path, run: Run) -> int: ...

    @abstractmethod
    def divide(self, path: Path) -> list[Path]:
        """Cut a cube into disjoint parts that hold all its solutions, or give it back whole."""

    def pool(self, run: Run) -> Pool:
        return open_pool(self, run, self.encoding, is_all_compiled=self.resumes)

    def started(self, run: Run) -> AbstractContextManager[None]:
        if not self.encoding.isolated:
            return nullcontext()
        from crossword_cp.solvers.isolation import started_child

        return started_child(self.encoding.module, run)

    def fingerprint(self) -> str:
        return fingerprint_of(self.identity())

    def roots(self, counting: bool) -> list[Cube]:
        parts = self.divide(())
        return [Cube(path, 1 / len(parts)) for path in parts]

    def work(self, path: Path, budget: Budget, run: Run) -> Outcome:
        """Search the whole cube or, if that takes too long, give up and divide it."""
        parts = self.divide(path)
        can_be_cut = parts != [path]
        turn = run.aside(budget.seconds, budget.solutions) if can_be_cut else run.aside(wanted=None)
        found = []
        with suppress(OutOfTime):
            if budget.solutions is None:
                return Outcome(self.count(path, turn), [], [])
            with closing(self.solutions(path, turn)) as solutions:
                for solution in solutions:
                    found.append(solution)
                    if len(found) == turn.wanted:
                        break
                    turn.tick()
                else:
                    return Outcome(0, found, [])
        return Outcome(0, found, [(part, 1 / len(parts)) for part in parts], afresh=True)


def fingerprint_of(identity: Iterable[object]) -> str:
    digest = sha256()
    for value in identity:
        digest.update(ascii(value).encode() + b"\n")
    return digest.hexdigest()


def work_through(
    space: SearchSpace, batch: Sequence[tuple[int, Path]], budget: Budget, run: Run
) -> list[tuple[int, Outcome | None]]:
    """Take numbered cubes in turn. Those that the budget does not reach have no outcome."""
    outcomes: list[tuple[int, Outcome | None]] = []
    room = budget.solutions
    # On a busy machine a solver can take longer to load than its budget, and a cube that was cut
    # up for that would only multiply.
    with space.started(run):
        end = min(run.seconds + budget.seconds, budget.deadline)
        for number, path in batch:
            left = Budget(end - run.seconds, room)
            is_spent = left.seconds <= 0 or (room is not None and room <= 0)
            if is_spent and (outcomes or not space.resumes):
                outcomes.append((number, None))
                continue
            outcome = space.work(path, left, run)
            outcomes.append((number, outcome))
            room = None if room is None else room - len(outcome.found)
    return outcomes
