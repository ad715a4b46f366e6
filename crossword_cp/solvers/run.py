"""The clock, the settings and the progress of one search."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import Any

from crossword_cp.errors import InputError

REPORT_INTERVAL = 0.1


class OutOfTime(Exception):
    """Raised through an encoding, so that running out of time never looks like having finished."""


class OutOfEffort(OutOfTime):
    """Unlike the clock, effort runs out at the same point in every run with the same seed."""


class Meter:
    """The effort that a run and its side questions have spent, while any of them had a budget.

    A unit of effort is about a second of search, but is counted in each solver's own steps.
    """

    spent = 0.0


@dataclass(frozen=True, kw_only=True)
class Progress:
    """How far a search has come. `note` is for people, and its wording may change."""

    seconds: float
    count: int
    note: str
    share: float | None = None
    """An estimate, from 0 to 1, of how much of an exhaustive search is done, if there is one."""


@dataclass(kw_only=True)
class Run:
    """What an encoding is told about a search, and where it reports back."""

    seed: int = 0
    jobs: int = 1
    cluster: str | None = None
    """A Dask scheduler's address, or `local`."""
    checkpoint: str | None = None
    """The file in which an exhaustive search keeps its work."""
    wanted: int | None = None
    """The most solutions that will be asked for."""
    timeout: float | None = None
    effort: float = math.inf
    """The reading of the meter at which the search for a first solution is given up."""
    meter: Meter = field(default_factory=Meter)
    on_progress: Callable[[Progress], None] | None = None
    watch: Callable[[], None] | None = None
    """Called at every tick. It may raise to stop the search."""
    settings: Mapping[str, str] = field(default_factory=dict)
    """Choices within an encoding, such as its SAT solver."""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """Tuning values to use in place of the encoding's own."""
    statistics: dict[str, float] = field(default_factory=dict)
    """Sizes and efforts, which an encoding may record for experiments."""
    count: int = 0
    note: str = ""
    share: float | None = None
    started: float | None = None
    _next_report: float = 0.0

    def __post_init__(self) -> None:
        if self.jobs < 1:
            raise InputError(f"--jobs must be at least 1, not {self.jobs}")
        if self.wanted is not None and self.wanted < 1:
            raise InputError(f"--limit must be at least 1, not {self.wanted}")
        if self.timeout is not None and not self.timeout >= 0:
            raise InputError(f"--timeout must be a number of seconds, not {self.timeout:g}")
        if self.checkpoint is not None and self.wanted is not None:
            raise InputError("--checkpoint needs --all or --count")
        if self.checkpoint in ("", "-"):
            raise InputError(f"--checkpoint needs the name of a file, not {self.checkpoint!r}")
        if self.cluster is not None:
            from crossword_cp.solvers.cores import require_usable

            require_usable(self.cluster)

    @property
    def is_spread(self) -> bool:
        """Whether the search may be raced or split."""
        return self.jobs > 1 or bool(self.cluster or self.checkpoint)

    def start(self) -> float:
        """Start the clock, unless it is running."""
        if self.started is None:
            self.started = monotonic()
        return self.started

    @property
    def seconds(self) -> float:
        started = self.start()
        return monotonic() - started

    @property
    def remaining(self) -> float:
        return math.inf if self.timeout is None else max(0.0, self.timeout - self.seconds)

    @property
    def effort_left(self) -> float:
        return max(0.0, self.effort - self.meter.spent)

    def spend(self, effort: float) -> None:
        if self.effort < math.inf:
            self.meter.spent += effort
            if not self.effort_left:
                raise OutOfEffort

    def tick(self, note: str | None = None) -> None:
        """Report progress, and raise `OutOfTime` once it is. Call it many times a second."""
        if note is not None:
            self.note = note
        started = self.started or self.start()
        seconds = monotonic() - started
        if self.timeout is not None and seconds >= self.timeout:
            raise OutOfTime
        if self.watch:
            self.watch()
        if self.on_progress and (note is not None or seconds >= self._next_report):
            self._next_report = seconds + REPORT_INTERVAL
            self.on_progress(
                Progress(seconds=seconds, count=self.count, note=self.note, share=self.share)
            )

    def aside(
        self, seconds: float = math.inf, wanted: int | None = 1, effort: float = math.inf
    ) -> "Run":
        """A run for a side question. It has at most these limits, and ends with this one."""
        timeout = self.seconds + min(seconds, self.remaining)
        return replace(
            self,
            wanted=wanted,
            timeout=timeout,
            effort=min(self.effort, self.meter.spent + effort),
            cluster=None,
            checkpoint=None,
            count=0,
            share=None,
            statistics={},
        )
