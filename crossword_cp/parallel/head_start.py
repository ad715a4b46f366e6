"""Begin with the search that one job would make, and call in the other jobs only if it lasts.

That search goes on in the caller's thread until the others overtake it. So an easy problem starts
nothing, imports nothing further, and gives what one job gives.
"""

from collections.abc import Callable, Generator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from time import monotonic
from typing import TYPE_CHECKING, Any

from crossword_cp.solvers.run import Progress, Run

if TYPE_CHECKING:
    from crossword_cp.parallel.cubes import Space
    from crossword_cp.parallel.race import Race
    from crossword_cp.parallel.split import Split

SECONDS = 0.5
SECONDS_BEFORE_THREADS_COUNT = 0.03
_MOST_REMEMBERED = 100_000
_SECONDS_BETWEEN_LOOKS = 0.01


class _Overtaken(Exception):
    pass


class _LoneSearch:
    """`run` is for one job, and stops it once `is_overtaken`, which is first asked when `due`."""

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
        self._whole.tick(
            progress.note if progress.note not in ("", self._whole.progress.note) else None
        )


def solutions(
    alone: Callable[[Run], Generator[Any]], space: "Callable[[], Space]", run: Run, racing: bool
) -> Generator[Any]:
    """What `alone` would yield, in some order. Solutions must be hashable."""
    given: set[Any] = set()
    others: Race | Split | None = None

    def join() -> "Race | Split":
        from crossword_cp.parallel.race import Race
        from crossword_cp.parallel.split import Split

        return stack.enter_context(
            closing(Race(space(), run, given) if racing else Split(space(), run, given))
        )

    def is_overtaken() -> bool:
        nonlocal others
        others = others or join()
        return others.have_overtaken(len(given))

    with ExitStack() as stack:
        if not run.checkpoint:
            lone = _LoneSearch(run, SECONDS, is_overtaken)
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
        yield from (others or join()).solutions()


def count(
    alone: Callable[[Run], int], space: "Callable[[], Space]", run: Run, in_threads: bool = False
) -> int:
    others: Split | None = None

    def join() -> "Split":
        from crossword_cp.parallel.split import Split

        return stack.enter_context(closing(Split(space(), run, None)))

    def is_overtaken() -> bool:
        nonlocal others
        run.progress.count = max(run.progress.count, lone.run.progress.count)
        others = others or join()
        return others.have_overtaken(lone.run.progress.count)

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
        return (others or join()).count()
