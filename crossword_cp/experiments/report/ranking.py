"""How the encodings rank, and how sure that is. Resampling is seeded, so a report never varies."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from statistics import fmean, median

import numpy as np

from crossword_cp.experiments.report.tables import Rows
from crossword_cp.experiments.results import Result, grouped

UNSETTLED = {"timeout": "time-out", "out-of-memory": "out of memory", "error": "error"}
SHORTEST = 0.001  # seconds; neither a ratio nor a logarithmic axis can take zero

_Loss = Callable[[Result], float]


def penalised(result: Result) -> float:
    return result.seconds if result.is_settled else 2 * result.timeout


def par2(results: Sequence[Result]) -> float:
    """Return the mean time, where a run that settled nothing counts as twice its cap."""
    return _mean(results, penalised)


def median_seconds(results: Sequence[Result]) -> float:
    """Return the median time, which is infinite unless most of the runs gave an answer."""
    return median(each.seconds if each.is_settled else math.inf for each in results)


def shortfall(results: Sequence[Result]) -> Callable[[Result, float | None], float]:
    """Make a function that gives a score's percentage below the best. No fill counts as 100."""
    tops = {
        name: max((each.score for each in runs if each.score is not None), default=None)
        for name, runs in grouped(results, "instance").items()
    }

    def percent(result: Result, score: float | None) -> float:
        if (top := tops[result.instance]) is None:
            return 0.0
        return 100.0 if score is None else min(100 * (top - score) / (abs(top) or 1), 100.0)

    return percent


def ranked(results: Sequence[Result]) -> dict[str, list[Result]]:
    """Group the results by encoding, with the best encoding first."""
    loss = _loss(results)
    runs = grouped(results, "encoding").items()
    return dict(sorted(runs, key=lambda item: (_mean(item[1], loss), par2(item[1]))))


def standings(results: Sequence[Result]) -> Rows:
    """Tabulate the encodings from best to worst, by time or, for the goal best, by score."""
    loss, rows = _loss(results), []
    for encoding, runs in ranked(results).items():
        mean, span = figure(_mean(runs, loss)), _span(interval(list(_units(runs, loss).values())))
        columns = _score_columns if results[0].goal == "best" else _time_columns
        peak = max(each.peak_megabytes or 0 for each in runs)
        rows.append({"encoding": encoding, **columns(runs, mean, span), "peak MB": f"{peak:.0f}"})
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def _time_columns(runs: Sequence[Result], mean: str, span: str) -> dict[str, str]:
    seeds = grouped(runs, "seed").values()
    by_seed = list(map(par2, seeds)) if len(set(map(len, seeds))) == 1 else []
    return {
        "solved": f"{sum(each.is_settled for each in runs)}/{len(runs)}",
        "time-outs": str(sum(each.status == "timeout" for each in runs)),
        "PAR-2": mean,
        "95% interval": span,
        "median": typical(runs),
        "over seeds": _span((min(by_seed), max(by_seed)) if len(by_seed) > 1 else None),
    }


def _score_columns(runs: Sequence[Result], mean: str, span: str) -> dict[str, str]:
    bounded = [(each.score, each.bound) for each in runs if each.bound and each.score is not None]
    gaps = [100 * (bound - score) / abs(bound) for score, bound in bounded]
    times = [each.trace[-1][0] for each in runs if each.trace]
    return {
        "filled": f"{sum(each.score is not None for each in runs)}/{len(runs)}",
        "proved": f"{sum(each.is_settled for each in runs)}/{len(runs)}",
        "% below best": mean,
        "95% interval": span,
        "% below bound": figure(fmean(gaps)) if gaps else "-",
        "time to best": figure(median(times)) if times else "-",
    }


def paired(results: Sequence[Result]) -> Rows:
    """Compare each two encodings on the instances that both ran, by time or by score."""
    by_score, loss = results[0].goal == "best", _loss(results)
    units = {name: _units(runs, loss) for name, runs in ranked(results).items()}
    rows, p_values = [], []
    for one, other in combinations(units, 2):
        pairs = [(units[one][key], units[other][key]) for key in units[one] if key in units[other]]
        gains = [
            b - a if by_score else math.log(max(b, SHORTEST) / max(a, SHORTEST)) for a, b in pairs
        ]
        if span := interval(gains):
            mean, low, high = (x if by_score else math.exp(x) for x in (fmean(gains), *span))
            record = f"{sum(each > 0 for each in gains)} to {sum(each < 0 for each in gains)}"
            p_values.append(paired_test(gains))
            rows.append([one, other, record, figure(mean), _span((low, high))])
    effect = "% more score" if by_score else "times faster"
    return [["encoding", "against", "wins", effect, "95% interval", "p", "p (Holm)"]] + [
        [*row, f"{raw:.2g}", f"{corrected:.2g}"]
        for row, raw, corrected in zip(rows, p_values, holm(p_values), strict=True)
    ]


def comparable(results: Sequence[Result]) -> list[list[Result]]:
    """Split the results into sets that have the same group, goal and caps."""
    return list(grouped(results, "group", "goal", "timeout", "memory").values())


def across_groups(results: Sequence[Result]) -> list[list[Result]]:
    """Merge the groups of each problem, keeping the encodings that ran in all of them."""
    kinds: dict[str, list[list[Result]]] = {}
    for runs in comparable(results):
        if runs[0].list_size is None:
            kind = "layout"
        else:
            kind = "best-fill" if runs[0].goal == "best" else "fill"
        kinds.setdefault(kind, []).append(runs)
    merged = []
    for kind, groups in kinds.items():
        common = set.intersection(*({each.encoding for each in runs} for runs in groups))
        if len(groups) > 1 and len(common) > 1:
            named = [(f"{run.group}/{run.instance}", run) for runs in groups for run in runs]
            name = f"all {kind} groups"
            merged.append(
                [replace(r, group=name, instance=i) for i, r in named if r.encoding in common]
            )
    return merged


def typical(results: Sequence[Result]) -> str:
    """Give the median time or, if there is none, the usual way of failing."""
    if (seconds := median_seconds(results)) < math.inf:
        return figure(seconds)
    endings = Counter(each.status for each in results if not each.is_settled)
    return UNSETTLED[endings.most_common(1)[0][0]]


def figure(seconds: float) -> str:
    return f"{seconds:.3f}" if abs(seconds) < 1 else f"{seconds:.2f}"


def _loss(results: Sequence[Result]) -> _Loss:
    if results[0].goal != "best":
        return penalised
    percent = shortfall(results)
    return lambda result: percent(result, result.score)


def _units(runs: Sequence[Result], loss: _Loss) -> dict[object, float]:
    """Return the values to resample: the mean loss on each instance.

    Runs on one instance are alike, so they count once. A lone instance gives a value for each run.
    """
    units = grouped(runs, "instance")
    if len(units) == 1:
        units = grouped(runs, "instance", "seed", "repeat")
    return {key: fmean(map(loss, own)) for key, own in units.items()}


def _mean(runs: Sequence[Result], loss: _Loss) -> float:
    """Average the loss over the instances, however many seeds each has."""
    return fmean(_units(runs, loss).values())


def _span(ends: tuple[float, float] | None) -> str:
    return " to ".join(map(figure, ends)) if ends else "-"


def interval(values: Sequence[float]) -> tuple[float, float] | None:
    """Return the 95% percentile bootstrap interval of the mean, or None for a single value."""
    if len(values) < 2:
        return None
    # SciPy takes a second to import, so it waits until there is something to resample.
    from scipy.stats import bootstrap

    found = bootstrap([values], np.mean, n_resamples=2_000, batch=250, method="percentile", rng=0)
    return float(found.confidence_interval.low), float(found.confidence_interval.high)


def paired_test(differences: Sequence[float]) -> float:
    """Return the two-sided p of a permutation test of the signs. It is exact up to 14 pairs."""
    unequal = [each for each in differences if each]
    if len(unequal) < 2:
        return 1.0
    from scipy.stats import permutation_test

    found = permutation_test(
        [unequal], np.sum, permutation_type="samples", n_resamples=2**14, batch=1024, rng=0
    )
    return float(found.pvalue)


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct each p for the number of tests, by Holm's method."""
    corrected, highest = list(p_values), 0.0
    for rank, index in enumerate(np.argsort(p_values)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        corrected[index] = min(highest, 1.0)
    return corrected
