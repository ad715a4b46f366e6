"""A lazy search and its summary: the one place that decides what a search has proved."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.run import OutOfTime, Run


class Status(StrEnum):
    SOLVED = "solved"
    IMPOSSIBLE = "impossible"
    TIMEOUT = "timeout"
    OUT_OF_MEMORY = "out-of-memory"
    INTERRUPTED = "interrupted"


@dataclass(frozen=True, kw_only=True)
class Summary:
    """How a search ended."""

    status: Status
    count: int
    """The solutions found."""
    complete: bool
    """Whether `count` is proved to be all there are."""
    encoding: str
    seconds: float
    reason: str | None = None
    """What is known of why there is no solution, or of why memory ran out."""
    unique: bool | None = None
    """Whether a first layout is the only one; None if that was not asked, or not settled."""
    score: float | None = None
    """After a search for the best fill: the sum of the scores of the entries that it filled."""
    bound: float | None = None
    """No fill scores more than this."""
    optimal: bool | None = None
    """Whether the fill is proved to be the best."""


class Findings:
    """The optional fields of a `Summary`, which a search sets as it learns them."""

    reason: str | None = None
    unique: bool | None = None
    score: float | None = None
    bound: float | None = None
    optimal: bool | None = None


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
            self.findings.reason = getattr(error, "advice", None)
            self.close(Status.OUT_OF_MEMORY)
        except (KeyboardInterrupt, GeneratorExit):
            self.close(Status.INTERRUPTED)
            raise
        else:
            self.close(Status.SOLVED if self.run.progress.count else Status.IMPOSSIBLE)

    def close(self, status: Status) -> None:
        self.summary = Summary(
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


class Search(Iterator[Grid]):
    """Solutions, found as they are asked for.

    Iteration also ends when time or memory runs out, so read `summary` before you rely on having
    seen them all. The clock starts with the first request. `close`, or leaving a `with` block,
    stops the search and frees what it holds.
    """

    def __init__(self, recorder: Recorder, solutions: Generator[Grid], limit: int | None) -> None:
        self._recorder = recorder
        self._limit = limit
        self._solutions = _recorded(recorder, solutions)

    def __next__(self) -> Grid:
        return next(self._solutions)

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

    @property
    def summary(self) -> Summary:
        """How the search ended. It must have ended, reached its limit, or been closed."""
        if self._recorder.run.progress.count == self._limit:
            next(self._solutions, None)
        return self._recorder.result()


def _recorded(recorder: Recorder, solutions: Generator[Grid]) -> Generator[Grid]:
    with recorder.recording():
        yield from solutions
