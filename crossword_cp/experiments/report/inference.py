"""Bootstrap intervals and paired tests. They are seeded, so a report can be made again."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

_RESAMPLES, _AT_A_TIME = 2_000, 250
_MOST_EXACT = 14  # pairs; beyond that, as many sets of signs are drawn at random


def interval(values: Sequence[float]) -> tuple[float, float] | None:
    """The 95% percentile bootstrap interval of the mean. One value has none."""
    if len(values) < 2:
        return None
    random, sample = np.random.default_rng(0), np.array(values)
    means = [
        random.choice(sample, (_AT_A_TIME, len(sample))).mean(axis=1)
        for _ in range(_RESAMPLES // _AT_A_TIME)
    ]
    low, high = np.quantile(means, [0.025, 0.975])
    return float(low), float(high)


def paired_test(differences: Sequence[float]) -> float:
    """The two-sided p of a permutation test: could each difference as well have the other sign?"""
    sizes = np.array([each for each in differences if each])
    if is_exact := len(sizes) <= _MOST_EXACT:
        flips = np.arange(2 ** len(sizes))[:, None] >> np.arange(len(sizes)) & 1
    else:
        flips = np.random.default_rng(0).integers(
            2, size=(2**_MOST_EXACT, len(sizes)), dtype=np.int8
        )
    as_extreme = int((np.abs((1 - 2 * flips) @ sizes) >= abs(sizes.sum()) - 1e-9).sum())
    # A random draw counts the observed signs too, so that p is never 0.
    return (as_extreme + (not is_exact)) / (len(flips) + (not is_exact))


def holm(chances: Sequence[float]) -> list[float]:
    """Each p, corrected for there being this many tests."""
    order = sorted(range(len(chances)), key=chances.__getitem__)
    scaled = (min(1.0, (len(order) - rank) * chances[at]) for rank, at in enumerate(order))
    corrected = dict(zip(order, accumulate(scaled, max), strict=True))
    return [corrected[at] for at in range(len(chances))]
