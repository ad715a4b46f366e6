"""Begin with the search that one job would make, and call in the other jobs only if it lasts.

That search goes on in the caller's thread until the others overtake it. So an easy problem starts
nothing, imports nothing further, and gives what one job gives.
"""

from collections.abc import Callable, Generator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from crossword_cp.solvers.run import Progress, Run

if TYPE_CHECKING:
    from crossword_cp.parallel.cubes import Space
    from crossword_cp.parallel.race import Race
    from crossword_cp.parallel.split import Split

SECONDS = 0.5
SECONDS_BEFORE_THREADS_COUNT = 0.03
_SECONDS_BETWEEN_LOOKS = 0.01


class _Overtaken(Exception):
    pass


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

    def have_overtaken(own: Run) -> bool:
        nonlocal others
        others = others or join()
        return others.have_overtaken(len(given))

    with ExitStack() as stack:
        if not run.checkpoint:
            own = _watched(run, SECONDS, have_overtaken)
            with suppress(_Overtaken), closing(alone(own)) as found:
                for solution in found:
                    given.add(solution)
                    yield solution
                return
        yield from (others or join()).solutions()


def count(
    alone: Callable[[Run], int], space: "Callable[[], Space]", run: Run, in_threads: bool = False
) -> int:
    others: Split | None = None

    def join() -> "Split":
        from crossword_cp.parallel.split import Split

        return stack.enter_context(closing(Split(space(), run, None)))

    def have_overtaken(own: Run) -> bool:
        nonlocal others
        run.count = max(run.count, own.count)
        others = others or join()
        return others.have_overtaken(own.count)

    with ExitStack() as stack:
        if not run.checkpoint:
            is_cheap = in_threads and not run.cluster
            seconds = min(SECONDS, SECONDS_BEFORE_THREADS_COUNT) if is_cheap else SECONDS
            own = _watched(run, seconds, have_overtaken)
            try:
                with suppress(_Overtaken):
                    return alone(own)
            finally:
                run.count = max(run.count, own.count)
        return (others or join()).count()


def _watched(run: Run, seconds: float, have_overtaken: Callable[[Run], bool]) -> Run:
    next_look = run.seconds + seconds

    def watch() -> None:
        nonlocal next_look
        if run.seconds >= next_look:
            run.tick()
            if have_overtaken(own):
                run.note = ""
                raise _Overtaken
            next_look = run.seconds + _SECONDS_BETWEEN_LOOKS

    def report(progress: Progress) -> None:
        run.tick(progress.note if progress.note != run.note else None)

    own = replace(run, jobs=1, cluster=None, watch=watch, on_progress=report)
    return own
