"""Estimate how many fills a grid has, where counting them would take too long."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_UP, Context, Decimal
from math import exp, hypot
from typing import Unpack

from crossword_cp.api.fills import filler_for
from crossword_cp.api.options import SearchOptions, prepare
from crossword_cp.errors import InputError, Message, Parameter, joined
from crossword_cp.fill.abilities import Estimates, Sample
from crossword_cp.fill.problem import FillProblem
from crossword_cp.solvers.run import OutOfTime

_SECONDS = 5.0
_RULES_THAT_SPAN_THE_GRID = ("required", "pangram", "max_shared", "no_shared_roots")
# A mean that rests on fewer samples than this says nothing of what the others missed.
_LEAST_EFFECTIVE_SAMPLES = 5
# Student's t for a 90% interval, with about that few samples.
_STANDARD_ERRORS = 2.1
# By Markov's inequality, an unbiased estimate is ten times too high at most one time in ten.
_MARKOV_FACTOR = 10


@dataclass(frozen=True)
class Estimate:
    """Roughly how many fills there are. It is no count, and proves nothing."""

    about: float | None
    """The estimate, or None if no sample reached a fill and so nothing is known."""
    low: float
    high: float | None
    """The ends of a 90% interval. `high` is None if the samples were too uneven to set one."""
    samples: int
    seconds: float

    def __str__(self) -> Message:
        advice = Message("; a longer ", Parameter("timeout"), " takes more samples")
        if self.about is None:
            cause = f"none of {self.samples:,} samples reached a fill, but there may still be many"
            return Message("no estimate: ", cause, advice)
        if self.high is None:
            least = (
                f"probably at least {_rounded(self.low, ROUND_DOWN)} (90%), and perhaps far more"
            )
            return Message("estimated fills: ", least, advice)
        if self.low == self.high:
            return Message(f"estimated fills: {self.about:,.0f}, from a sample of the whole search")
        low, high = _rounded(self.low, ROUND_DOWN), _rounded(self.high, ROUND_UP)
        interval = f"probably between {low} and {high} (90%)"
        return Message(f"estimated fills: about {_rounded(self.about)}, {interval}")


def estimate(problem: FillProblem, **options: Unpack[SearchOptions]) -> Estimate:
    """Estimate the number of fills by sampling the search, for 5 s unless `timeout` says otherwise.

    It uses one job. The rules that span the grid, such as `pangram`, are refused.
    """
    if not isinstance(problem, FillProblem):
        raise TypeError(f"expected a FillProblem, not {type(problem).__name__}")
    encoding, run = prepare(options, timeout=_SECONDS, job="an estimate")
    if run.timeout is None:
        raise InputError(
            "an estimate samples until its time is up, so it needs a ", Parameter("timeout")
        )
    if rules := [Parameter(name) for name in _RULES_THAT_SPAN_THE_GRID if getattr(problem, name)]:
        raise InputError("an estimate cannot take account of ", joined(" or ", rules))
    filler = filler_for(problem, encoding, run)
    if not filler.encoding.can(Estimates):
        raise InputError(f"the {filler.encoding.name} encoding makes no estimate; bitset does")
    run.start()
    samples: list[Sample] = []
    with suppress(OutOfTime):
        sampler = filler.encoding.load(Estimates)
        for sample in sampler.samples(filler.tables, filler.encoding.configured(run)):
            samples.append(sample)
    return Estimate(*interval(samples), len(samples), run.seconds)


def interval(samples: Sequence[Sample]) -> tuple[float | None, float, float | None]:
    """Return the samples' mean, weighted by their populations, and the ends of its interval."""
    if samples and samples[-1].is_exact:
        return (samples[-1].solutions,) * 3
    parts = [sample.population * sample.solutions for sample in samples]
    if not any(parts):
        return None, 0.0, None
    population = sum(sample.population for sample in samples)
    mean = sum(parts) / population
    if (sum(parts) / hypot(*parts)) ** 2 < _LEAST_EFFECTIVE_SAMPLES:
        low, high = mean / _MARKOV_FACTOR, None
    else:
        error = hypot(*(each.population * (each.solutions - mean) for each in samples)) / population
        # The samples are skewed, so the interval is symmetric in the logarithm.
        factor = exp(_STANDARD_ERRORS * error / mean)
        low, high = mean / factor, max(mean * factor, 1.0)
    # A sample has met a fill, so there is at least one.
    return max(mean, 1.0), max(low, 1.0), high


def _rounded(number: float, rounding: str = ROUND_HALF_EVEN) -> str:
    """Show a whole number to two significant digits, so that it does not pass for a count."""
    whole = Decimal(number).to_integral_value(rounding)
    shown = Context(prec=2, rounding=rounding).plus(whole)
    return f"{shown:,f}" if number < 1e12 else f"{shown:e}".replace("+", "")
