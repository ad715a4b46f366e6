"""Begin with the search that one job would make, and call in the other jobs only if it lasts.

That search goes on in the caller's thread until the others overtake it. So an easy problem starts
nothing, imports nothing further, and gives what one job gives.
"""

from collections.abc import Callable, Generator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import cache
from time import monotonic
from typing import TYPE_CHECKING, Any

from crossword_cp.solvers.run import Progress, Run

if TYPE_CHECKING:
    from crossword_cp.parallel.cubes import SearchSpace
    from crossword_cp.parallel.race import Race
    from crossword_cp.parallel.split import Split

SECONDS = 0.5
SECONDS_BEFORE_THREADS_COUNT = 0.03
_MOST_REMEMBERED = 100_000
_SECONDS_BETWEEN_LOOKS = 0.01


class _Overtaken(Exception):
    """Raised through the lone search once the other jobs should take over from it."""


class _LoneSearch:
    """Provides the `run` for one job's search, which ends once `is_overtaken()` is true.

    That is first asked after `seconds`, and then many times a second.
    """

    def __init__(self, whole: Run, seconds: float, is_overtaken: Callable[[], bool]) -> None:
        self._whole, self._is_overtaken = whole, is_overtaken
        self.due = monotonic() + seconds
        own = whole.aside(wanted=whole.wanted)
        own.progress.statistics = whole.progress.statistics
        self.run = replace(own, jobs=1, watch=self._watch, on_progress=self._report)

    def _watch(self) -> None:
        if monotonic() >= self.due:
            self._whole.tick()
            if self._is_overtaken():
                self._whole.progress.note = ""
                raise _Overtaken
            self.due = monotonic() + _SECONDS_BETWEEN_LOOKS

    def _report(self, progress: Progress) -> None:
        is_new = progress.note not in ("", self._whole.progress.note)
        self._whole.tick(progress.note if is_new else None)


def solutions(
    alone: Callable[[Run], Generator[Any]],
    space: "Callable[[], SearchSpace]",
    run: Run,
    racing: bool,
    keep_proof: Callable[[bytes], None] | None = None,
) -> Generator[Any]:
    """Yield what `alone` would, in some order. Solutions must be hashable.

    If cubes finish the search, `keep_proof` is given their proof, which the space must record.
    """
    given: set[Any] = set()

    @cache
    def others() -> "Race | Split":
        from crossword_cp.parallel.race import Race
        from crossword_cp.parallel.split import Split

        jobs = Race(space(), run, given) if racing else Split(space(), run, given, keep_proof)
        return stack.enter_context(closing(jobs))

    with ExitStack() as stack:
        if not run.checkpoint:
            lone = _LoneSearch(run, SECONDS, lambda: others().have_overtaken(len(given)))
            with suppress(_Overtaken), closing(alone(lone.run)) as found:
                for solution in found:
                    given.add(solution)
                    paused = monotonic()
                    yield solution
                    # More jobs would not shorten the time that the caller spends on a solution.
                    lone.due += monotonic() - paused
                    if len(given) == _MOST_REMEMBERED:
                        break
                else:
                    return
        yield from others().solutions()


def count(
    alone: Callable[[Run], int],
    space: "Callable[[], SearchSpace]",
    run: Run,
    in_threads: bool = False,
    keep_proof: Callable[[bytes], None] | None = None,
) -> int:
    """Give the count that `alone` would. Threads are cheap to start, so they join sooner."""

    @cache
    def others() -> "Split":
        from crossword_cp.parallel.split import Split

        return stack.enter_context(closing(Split(space(), run, None, keep_proof)))

    def is_overtaken() -> bool:
        run.progress.count = max(run.progress.count, lone.run.progress.count)
        return others().have_overtaken(lone.run.progress.count)

    with ExitStack() as stack:
        if not run.checkpoint:
            is_cheap = in_threads and not run.cluster
            seconds = min(SECONDS, SECONDS_BEFORE_THREADS_COUNT) if is_cheap else SECONDS
            lone = _LoneSearch(run, seconds, is_overtaken)
            try:
                with suppress(_Overtaken):
                    return alone(lone.run)
            finally:
                run.progress.count = max(run.progress.count, lone.run.progress.count)
        return others().count()
