"""Crashes, wrong answers, and runs whose answers cannot both be right."""

from collections.abc import Iterator, Sequence

from crossword_cp.experiments.results import Result, grouped

_LEAST_DIFFERENCE = 1e-4  # of scores, which are sums of floats


def faults(results: Sequence[Result]) -> Iterator[str]:
    for (group, name, _), runs in grouped(results, "group", "instance", "fingerprint").items():
        found = [*_failures(runs), *_wrong_totals(runs), *_wrong_bounds(runs)]
        yield from (f"{group}, {name}: {fault}" for fault in dict.fromkeys(found))


def _is_total(run: Result) -> bool:
    """Tell whether the run claims that its count is of all the solutions."""
    return run.status == "impossible" or (run.is_settled and run.goal in ("all", "count"))


def _failures(runs: Sequence[Result]) -> Iterator[str]:
    for run in runs:
        expected = 0 if run.expected == "impossible" else run.expected
        if isinstance(expected, int):
            is_wrong = run.count > expected or (_is_total(run) and run.count != expected)
        else:
            is_wrong = expected == "solved" and run.status == "impossible"
        if run.status == "error":
            yield f"{run.encoding} failed: {run.error}"
        elif is_wrong:
            wanted = f"{expected:,}" if isinstance(expected, int) else "some"
            yield f"{run.encoding} found {run.count:,} solutions, but {wanted} are expected"


def _wrong_totals(runs: Sequence[Result]) -> Iterator[str]:
    proof = next(filter(_is_total, runs), None)
    if proof is None:
        return
    for other in runs:
        if other.count > proof.count or (_is_total(other) and other.count != proof.count):
            conflict = f"found {other.count:,}"
        elif proof.digest and other.digest and other.digest != proof.digest:
            conflict = "found as many, but not the same ones"
        else:
            continue
        yield (
            f"{proof.encoding} says that there are {proof.count:,} "
            f"solutions, but {other.encoding} (seed {other.seed}) {conflict}"
        )


def _wrong_bounds(runs: Sequence[Result]) -> Iterator[str]:
    if scores := {each.score: each for each in runs if each.score is not None}:
        top = max(scores)
        for run in runs:
            if run.bound is not None and run.bound < top - _LEAST_DIFFERENCE:
                yield (
                    f"{run.encoding} says that no fill scores over {run.bound:g}, "
                    f"but {scores[top].encoding} found {top:g}"
                )
