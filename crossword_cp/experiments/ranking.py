"""What a set of results says: how the encodings rank, and whether they agree."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, median

from crossword_cp.experiments.results import Result, grouped

Table = list[list[str]]
"""The headings, and then the rows."""

UNSETTLED = {"timeout": "time-out", "out-of-memory": "out of memory", "error": "error"}


def par2(results: Sequence[Result]) -> float:
    """The mean time, where a run that settled nothing counts as twice its cap."""
    return fmean(each.seconds if each.is_settled else 2 * each.timeout for each in results)


def median_seconds(results: Sequence[Result]) -> float:
    """Infinite unless most of the runs settled their question."""
    return median(each.seconds if each.is_settled else math.inf for each in results)


def ranked(results: Sequence[Result]) -> dict[str, list[Result]]:
    """Each encoding's results, the best first."""
    return dict(sorted(grouped(results, "encoding").items(), key=lambda item: par2(item[1])))


def standings(results: Sequence[Result]) -> Table:
    table = [["encoding", "solved", "time-outs", "PAR-2", "median", "over seeds", "peak MB"]]
    for encoding, runs in ranked(results).items():
        by_seed = [par2(each) for each in grouped(runs, "seed").values()]
        spread = f"{figure(min(by_seed))} to {figure(max(by_seed))}" if by_seed[1:] else "-"
        table.append(
            [
                encoding,
                f"{sum(each.is_settled for each in runs)}/{len(runs)}",
                str(sum(each.status == "timeout" for each in runs)),
                figure(par2(runs)),
                typical(runs),
                spread,
                f"{max(each.peak_megabytes or 0 for each in runs):.0f}",
            ]
        )
    return table


def faults(results: Sequence[Result]) -> Iterator[str]:
    """Crashes, wrong solutions, and runs whose answers cannot both be right."""
    for (group, name, _), runs in grouped(results, "group", "instance", "fingerprint").items():
        for each in runs:
            if each.status == "error":
                yield f"{group}, {name}: {each.encoding} failed: {each.error}"
        proofs = [
            r for r in runs if r.status == "impossible" or (r.is_settled and r.goal != "first")
        ]
        for proof in proofs[:1]:
            for other in runs:
                if other.count > proof.count or (other in proofs and other.count != proof.count):
                    conflict = f"found {other.count:,}"
                elif proof.digest and other.digest and other.digest != proof.digest:
                    conflict = "found as many, but not the same ones"
                else:
                    continue
                yield (
                    f"{group}, {name}: {proof.encoding} says that there are {proof.count:,} "
                    f"solutions, but {other.encoding} (seed {other.seed}) {conflict}"
                )


def typical(results: Sequence[Result]) -> str:
    """The median time or, if there is none, the usual way of failing."""
    if (seconds := median_seconds(results)) < math.inf:
        return figure(seconds)
    endings = Counter(each.status for each in results if not each.is_settled)
    return UNSETTLED[endings.most_common(1)[0][0]]


def figure(seconds: float) -> str:
    return f"{seconds:.3f}" if seconds < 1 else f"{seconds:.2f}"
