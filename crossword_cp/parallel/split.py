"""List or count by cubes: hand them to a pool, and record their outcomes until none is left."""

import math
from bisect import insort
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing
from functools import cached_property, partial
from typing import Any

from crossword_cp.parallel.checkpoint import Checkpoint
from crossword_cp.parallel.cubes import Budget, Cube, Outcome, SearchSpace, work_through
from crossword_cp.parallel.pool import Pool
from crossword_cp.solvers.run import REPORT_INTERVAL, Run

SHORTEST_TURN, SHORTEST_TURN_ON_A_CLUSTER, LONGEST_TURN = 0.02, 0.4, 10.0
LONGEST_ATTEMPT, ATTEMPT_WHILE_WORKERS_WAIT = 300.0, 2.0
SOLUTIONS_PER_TURN, SOLUTIONS_PER_ATTEMPT = 2_000, 20_000
_CUBES_PER_TURN = 64
_SECONDS_TO_HAND_IN = 0.3

_SHARE_THAT_PROMISES_AN_END = 0.02
_MANY_SOLUTIONS = 1_000


class Tally:
    """Keeps track of which cubes are still open, and of what the closed ones held.

    Cubes are numbered as they appear. Each closes once, so nothing is ever counted twice.
    """

    def __init__(self, roots: Iterable[Cube], given: set[Any]) -> None:
        self.open = dict(enumerate(roots))
        self.issued = len(self.open)
        self.count = 0
        self._given = given
        """Solutions that are already out, though they lie in a cube that is open."""
        self._share = 0.0
        self._proofs: dict[int, tuple[bytes, range]] = {}
        """For each closed cube that has them: its steps, and the numbers of its parts."""

    @property
    def share(self) -> float:
        return min(self._share, math.nextafter(1, 0)) if self.open else 1.0

    def close(self, number: int, outcome: Outcome) -> list[Any]:
        """Put the cube's parts in its place, and give the solutions that are new."""
        cube = self.open.pop(number)
        if outcome.steps:
            parts = range(self.issued, self.issued + len(outcome.parts))
            self._proofs[number] = outcome.steps, parts
        for path, share in outcome.parts:
            self.open[self.issued] = Cube(path, cube.share * share, cube.weight)
            self.issued += 1
        self.count += cube.weight * outcome.total
        self._share += cube.share * max(0.0, 1 - sum(share for _, share in outcome.parts))
        new = [solution for solution in outcome.found if solution not in self._given]
        if outcome.afresh:
            self._given.update(new)
        else:
            self._given.difference_update(outcome.found)
        return new

    def proof(self) -> bytes:
        """Join the steps of a search that began with one cube, and has none open."""
        pieces, stack = [], [0]
        while stack:
            steps, parts = self._proofs[stack.pop()]
            pieces.append(steps)
            stack += parts
        return b"".join(pieces)


class Split:
    """A search by cubes. It lists the solutions not yet `given` or, if that is None, counts all."""

    def __init__(
        self,
        space: SearchSpace,
        run: Run,
        given: set[Any] | None,
        keep_proof: Callable[[bytes], None] | None = None,
    ) -> None:
        self._space, self._run, self._keep_proof = space, run, keep_proof
        self._is_counting = given is None
        self._started = run.seconds
        self._new: list[Any] = []
        self._checkpoint: Checkpoint | None = None
        with ExitStack() as stack:
            first_cubes = partial(space.roots, self._is_counting)
            if run.checkpoint:
                self._checkpoint = stack.enter_context(closing(Checkpoint(run.checkpoint)))
                goal = "count" if self._is_counting else "all"
                roots = self._checkpoint.roots(space.fingerprint(), goal, first_cubes)
            else:
                roots = first_cubes()
            self._stack = stack.pop_all()
        self._tally = Tally(roots, set() if given is None else given)

    def close(self) -> None:
        self._stack.close()

    def have_overtaken(self, found_alone: int) -> bool:
        """Work beside a lone search, and say when its core would be better spent on cubes.

        A lone search restarts and learns, so it is the better at a hard first solution or proof.
        """
        is_past_the_hard_part = found_alone >= (1 if self._space.resumes else _MANY_SOLUTIONS)
        if (self._is_counting and is_past_the_hard_part) or not self._space.encoding.divides_well:
            return True
        if self._tally.open:
            self._advance(wait=0.0, spared=self._pool.callers_share)
        is_near = self._space.resumes and self._tally.share >= _SHARE_THAT_PROMISES_AN_END
        return is_near or bool(self._new) or not self._tally.open

    def solutions(self) -> Generator[Any]:
        if self._checkpoint:
            for number, outcome in self._checkpoint.outcomes(self._tally.open):
                yield from self._tally.close(number, outcome)
                self._publish()
                self._run.tick()
        while self._new or self._tally.open:
            new, self._new = self._new, []
            yield from new
            if self._tally.open:
                self._advance(wait=min(REPORT_INTERVAL, self._run.remaining))
                if not self._new:
                    self._run.tick()
        if self._keep_proof:
            self._keep_proof(self._tally.proof())

    def count(self) -> int:
        for _ in self.solutions():
            pass
        return self._tally.count

    @cached_property
    def _pool(self) -> Pool:
        return self._stack.enter_context(closing(self._space.pool(self._run)))

    @cached_property
    def _waiting(self) -> list[int]:
        """The open cubes that no task has, smallest first, which keeps their number down."""
        return sorted(self._tally.open, key=self._size)

    def _size(self, number: int) -> tuple[float, int]:
        return self._tally.open[number].share, number

    def _advance(self, wait: float, spared: int = 0) -> None:
        """Collect the outcomes that have come in, and keep all but `spared` of the jobs busy."""
        self._deal(spared)
        tally, waiting = self._tally, self._waiting
        for outcomes in self._pool.results(wait):
            for number, outcome in outcomes:
                returned = range(number, number + 1)
                if outcome is not None:
                    if self._checkpoint:
                        self._checkpoint.append(number, outcome)
                    returned = range(tally.issued, tally.issued + len(outcome.parts))
                    self._new += tally.close(number, outcome)
                for each in returned:
                    insort(waiting, each, key=self._size)
        self._publish()
        self._deal(spared)

    def _deal(self, spared: int) -> None:
        pool, waiting = self._pool, self._waiting
        while waiting and pool.busy < (width := pool.width) - spared:
            # Small cubes travel together, and enough of every size are left for the other jobs.
            most = _CUBES_PER_TURN if self._space.resumes else 1
            taken = slice(0, most * width, width)
            batch = [(number, self._tally.open[number].path) for number in waiting[taken]]
            del waiting[taken]
            pool.submit(work_through, batch, self._budget(width))

    def _budget(self, width: int) -> Budget:
        """Choose the next task's budget. It grows with the time spent, to keep overheads small."""
        run, spent = self._run, self._run.seconds - self._started
        if self._space.resumes:
            shortest = SHORTEST_TURN_ON_A_CLUSTER if run.cluster else SHORTEST_TURN
            are_some_idle = len(self._tally.open) < width
            # Near the end, a long turn would keep the last cubes from the other jobs.
            fitting = spent * min(0.05, (1 - self._tally.share) / 4)
            seconds = shortest if are_some_idle else min(max(fitting, shortest), LONGEST_TURN)
            most = SOLUTIONS_PER_TURN
        else:
            seconds = min(max(spent / 2, self._space.patience), LONGEST_ATTEMPT)
            if self._tally.issued < width:
                seconds = ATTEMPT_WHILE_WORKERS_WAIT
            most = SOLUTIONS_PER_ATTEMPT
        in_time = max(run.remaining - _SECONDS_TO_HAND_IN, _SECONDS_TO_HAND_IN)
        if self._is_counting:
            # Only a cube that is handed in leaves the next run anything to resume from.
            return Budget(seconds, None, in_time if run.checkpoint else math.inf)
        return Budget(seconds, min(most, run.wanted or most), in_time)

    def _publish(self) -> None:
        self._run.progress.share = self._tally.share
        if self._is_counting:
            self._run.progress.count = max(self._run.progress.count, self._tally.count)
