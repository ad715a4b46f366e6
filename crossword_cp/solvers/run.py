"""One run of a search: the limits that its caller set, and the progress that it reports back."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import Any

from crossword_cp.errors import InputError, Parameter
from crossword_cp.solvers.cores import require_usable

REPORT_INTERVAL = 0.1


class OutOfTime(Exception):
    """Raised through an encoding, so that running out of time never looks like having finished."""


class OutOfEffort(OutOfTime):
    """Unlike the clock, effort runs out at the same point in every run with the same seed."""


@dataclass(frozen=True, kw_only=True)
class Progress:
    """How far a search has come. `note` is for people, and its wording may change."""

    seconds: float
    count: int
    note: str
    share: float | None = None
    """An estimate, from 0 to 1, of how much of an exhaustive search is done, if there is one."""
    seconds_left: float | None = None
    """A rough estimate of the time that the rest will take, at the rate at which `share` grows."""


class Meter:
    """The time and the effort that a run and its side questions have spent together.

    A unit of effort is about a second of search, but is counted in each solver's own steps, and
    only while some run has a limit on it.
    """

    started: float | None = None
    spent = 0.0


class RunState:
    """The part of a run that changes. A search keeps the first four up to date."""

    def __init__(self, note: str = "", next_report: float = 0.0) -> None:
        self.count = 0
        self.note = note
        self.share: float | None = None
        self.statistics: dict[str, float] = {}
        """Sizes and efforts, which an encoding may record for experiments."""
        self.next_report = next_report
        self.early_stop = math.inf
        self._first_reading: tuple[float, float] | None = None
        self.lifted_effort = 0.0

    def seconds_left(self, seconds: float) -> float | None:
        """Extrapolate from the share gained since the first report, which may not be 0."""
        if self.share is None:
            return None
        if self._first_reading is None or self.share < self._first_reading[1]:
            self._first_reading = seconds, self.share
        then, share_then = self._first_reading
        gained = self.share - share_then
        return (seconds - then) * max(1 - self.share, 0) / gained if gained > 0 else None


@dataclass(frozen=True, kw_only=True)
class Run:
    """What a search is told. It cannot change its limits, and reports back through `progress`.

    `dataclasses.replace` gives the same run under other limits, and `aside` a side question with
    progress of its own.
    """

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
    settings: Mapping[str, str] = field(default_factory=dict)
    """Choices within an encoding, such as its SAT solver."""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """Tuning values to use in place of the encoding's own."""
    on_progress: Callable[[Progress], None] | None = None
    watch: Callable[[], None] | None = None
    """Called at every tick. It may raise to stop the search."""
    meter: Meter = field(default_factory=Meter)
    progress: RunState = field(default_factory=RunState)

    def __post_init__(self) -> None:
        if self.jobs < 1:
            raise InputError(Parameter("jobs"), f" must be at least 1, not {self.jobs}")
        if self.wanted is not None and self.wanted < 1:
            raise InputError(Parameter("limit"), f" must be at least 1, not {self.wanted}")
        if self.timeout is not None and not self.timeout >= 0:
            cause = f" must be a number of seconds, not {self.timeout:g}"
            raise InputError(Parameter("timeout"), cause)
        if self.checkpoint is not None and self.wanted is not None:
            raise InputError(Parameter("checkpoint"), " is for listing or counting every solution")
        if self.checkpoint in ("", "-"):
            cause = f" needs the name of a file, not {self.checkpoint!r}"
            raise InputError(Parameter("checkpoint"), cause)
        if self.cluster is not None:
            require_usable(self.cluster)

    @property
    def is_spread(self) -> bool:
        """Whether the search may be raced or split."""
        return self.jobs > 1 or bool(self.cluster or self.checkpoint)

    def start(self) -> float:
        """Start the clock, unless it is running."""
        if self.meter.started is None:
            self.meter.started = monotonic()
        return self.meter.started

    @property
    def seconds(self) -> float:
        started = self.start()
        return monotonic() - started

    @property
    def remaining(self) -> float:
        timeout = math.inf if self.timeout is None else self.timeout
        return max(0.0, min(timeout, self.progress.early_stop) - self.seconds)

    def stop_within(self, seconds: float) -> None:
        """Stop a search that is under way this long from now, if its time-out does not first."""
        self.progress.early_stop = self.seconds + seconds

    @property
    def effort_limit(self) -> float:
        return max(self.effort, self.progress.lifted_effort)

    @property
    def effort_left(self) -> float:
        return max(0.0, self.effort_limit - self.meter.spent)

    def lift_effort(self, limit: float = math.inf) -> None:
        """Let a search that has found its first solution go on to a higher reading of the meter."""
        self.progress.lifted_effort = limit

    def spend(self, effort: float) -> None:
        if self.effort_limit < math.inf:
            self.meter.spent += effort
            if not self.effort_left:
                raise OutOfEffort

    def tick(self, note: str | None = None) -> None:
        """Report progress, and raise `OutOfTime` if time is up. Call it many times a second."""
        progress = self.progress
        if note is not None:
            progress.note = note
        # This is `seconds` spelt out, since a listing ticks for every solution.
        started = self.meter.started or self.start()
        seconds = monotonic() - started
        if seconds >= progress.early_stop or (self.timeout is not None and seconds >= self.timeout):
            raise OutOfTime
        if self.watch:
            self.watch()
        if self.on_progress and (note is not None or seconds >= progress.next_report):
            progress.next_report = seconds + REPORT_INTERVAL
            self.on_progress(
                Progress(
                    seconds=seconds,
                    count=progress.count,
                    note=progress.note,
                    share=progress.share,
                    seconds_left=progress.seconds_left(seconds),
                )
            )

    def aside(
        self,
        seconds: float = math.inf,
        wanted: int | None = 1,
        effort: float = math.inf,
        reseed: int = 0,
    ) -> "Run":
        """Give a run for a side question. It has at most these limits, and ends with this one.

        `reseed` is added to the seed.
        """
        return replace(
            self,
            seed=self.seed + reseed,
            wanted=wanted,
            timeout=self.seconds + min(seconds, self.remaining),
            effort=min(self.effort_limit, self.meter.spent + effort),
            cluster=None,
            checkpoint=None,
            progress=RunState(self.progress.note, self.progress.next_report),
        )
