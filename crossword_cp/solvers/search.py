"""A lazy search and its recorder: the one place that decides what a search has proved."""

from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.memory import TooLarge
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.summary import Change, Interrupted, Objection, Status, Summary


class Findings:
    """The optional fields of a `Summary`, which a search sets as it learns them."""

    reason: str | None = None
    unique: bool | None = None
    score: float | None = None
    bound: float | None = None
    optimal: bool | None = None
    objections: tuple[Objection, ...] | None = None
    alternatives: tuple[tuple[Change, ...], ...] | None = None


class Recorder:
    """Collects what a search establishes, and sums it up however the search ends."""

    def __init__(self, encoding: str, run: Run, why_impossible: Callable[[], str]) -> None:
        self.encoding = encoding
        self.run = run
        self.complete = False
        self.findings = Findings()
        self.summary: Summary | None = None
        self._why_impossible = why_impossible

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Time and memory running out end the block quietly; Ctrl-C is noted and passed on."""
        self.run.start()
        try:
            yield
            if self.complete and not self.run.progress.count:
                self.findings.reason = self._why_impossible()
        except OutOfTime:
            self.close(Status.TIMEOUT)
        except MemoryError as error:
            self.findings.reason = error.args[0] if isinstance(error, TooLarge) else None
            self.close(Status.OUT_OF_MEMORY)
        except KeyboardInterrupt:
            self.close(Status.INTERRUPTED)
            raise Interrupted(self.result()) from None
        except GeneratorExit:
            self.close(Status.INTERRUPTED)
            raise
        else:
            self.close(Status.SOLVED if self.run.progress.count else Status.IMPOSSIBLE)

    def close(self, status: Status) -> None:
        self.summary = self.so_far(status)

    def so_far(self, status: Status) -> Summary:
        return Summary(
            status=status,
            count=self.run.progress.count,
            complete=self.complete,
            encoding=self.encoding,
            seconds=self.run.seconds,
            **vars(self.findings),
        )

    def count(self, count: Callable[[], int]) -> Summary:
        with self.recording():
            self.run.progress.count = count()
            self.complete = True
        return self.result()

    def result(self) -> Summary:
        if self.summary is None:
            raise RuntimeError("the search has not ended: iterate to its end, or close it")
        return self.summary

    def listing(self, solutions: Generator[Grid], limit: int | None) -> Generator[Grid]:
        with closing(solutions):
            for solution in solutions:
                self.run.progress.count += 1
                yield solution
                if self.run.progress.count == limit:
                    return
                self.run.tick()
        self.complete = True

    def first_and_whether_unique(self, solutions: Generator[Grid]) -> Generator[Grid]:
        """Look for a second solution about as long as the first took, but never time out on it."""
        with closing(solutions):
            first = next(solutions, None)
            if first is None:
                self.complete = True
                return
            self.run.progress.count = 1
            patience = max(1.0, self.run.seconds)
            yield first
            self.run.stop_within(patience)
            with suppress(OutOfTime, MemoryError):
                self.complete = self.findings.unique = next(solutions, None) is None


@dataclass(frozen=True)
class Answer:
    """One grid and how its search ended. If `grid` is None, the summary says why."""

    grid: Grid | None
    summary: Summary

    def __str__(self) -> str:
        return str(self.summary if self.grid is None else self.grid)


Describe = Callable[[Grid], Mapping[str, Any]]
"""A function that gives the fields of a `Summary` that are about one grid."""


class Search(Iterator[Grid]):
    """Solutions, found as they are asked for.

    Iteration also ends when time or memory runs out, so read `summary` before you rely on having
    seen them all. The clock starts with the first request. `close`, or leaving a `with` block,
    stops the search and frees what it holds.
    """

    def __init__(
        self,
        recorder: Recorder,
        solutions: Generator[Grid],
        limit: int | None,
        describe: Describe = lambda grid: {},
    ) -> None:
        self._recorder, self._limit, self._describe = recorder, limit, describe
        self._solutions = _recorded(recorder, solutions)
        self._latest: Grid | None = None

    def __next__(self) -> Grid:
        self._latest = grid = next(self._solutions)
        return grid

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop. A search that had more to do is `interrupted`."""
        self._solutions.close()
        recorder = self._recorder
        if recorder.summary is None:
            recorder.close(Status.INTERRUPTED)
        elif recorder.summary.count == self._limit:
            recorder.summary = replace(recorder.summary, status=Status.SOLVED)

    def last(self) -> Answer:
        """Run to the end. For a search that improves one grid, the last is the best."""
        with self:
            for _ in self:
                pass
        return Answer(self._latest, self.summary)

    @property
    def summary(self) -> Summary:
        """How the search ended. It must have ended, reached its limit, or been closed."""
        if self._recorder.run.progress.count == self._limit:
            next(self._solutions, None)
        return self._described(self._recorder.result())

    @property
    def so_far(self) -> Summary:
        """The summary that it would have if it were closed now, as for a display of progress."""
        return self._described(self._recorder.summary or self._recorder.so_far(Status.INTERRUPTED))

    def _described(self, summary: Summary) -> Summary:
        if self._latest is None or summary.count != 1:
            return summary
        return replace(summary, **self._describe(self._latest))


def _recorded(recorder: Recorder, solutions: Generator[Grid]) -> Generator[Grid]:
    with recorder.recording():
        yield from solutions
