"""Bootstrap intervals and paired tests. They are seeded, so a report can be made again.

SciPy takes a second to import, so it is imported only when there is something to resample.
"""

from collections.abc import Sequence

import numpy as np


def interval(values: Sequence[float]) -> tuple[float, float] | None:
    """Return the 95% percentile bootstrap interval of the mean, or None for a single value."""
    if len(values) < 2:
        return None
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
