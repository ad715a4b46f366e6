"""Tables that take one group's results apart. A table with nothing to say is empty."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import median

from crossword_cp.experiments.report.ranking import figure, ranked, typical
from crossword_cp.experiments.report.tables import Rows
from crossword_cp.experiments.results import Result, grouped

_VERDICTS = ("solvable", "impossible", "unsettled")
_FIGURES = ("variables", "clauses", "tuples", "conflicts", "nodes", "encode_seconds", "seconds")
_HEADINGS = {"encode_seconds": "encode", "seconds": "total"}


def by_instance(results: Sequence[Result]) -> Rows:
    """Tabulate each instance's answer, and each encoding's median time on it, or its score."""
    encodings = list(ranked(results))
    table = [["instance", "answer", *encodings]]
    for name, runs in grouped(results, "instance").items():
        answers = sorted({_answer(each) for each in runs if each.is_settled})
        cells = (_scores if runs[0].goal == "best" else _times)(runs, encodings)
        table.append([name, " or ".join(answers) or "unsettled", *cells])
    return table


def by_size(results: Sequence[Result]) -> Rows:
    """Tabulate the verdicts on the instances of each size, and each encoding's median time."""
    field, encodings = growing_field(results), list(ranked(results))
    sizes = sorted(grouped(results, field).items(), key=lambda item: item[0] or 0)
    table = [["cells" if field == "cells" else "words", *_VERDICTS, *encodings]]
    for size, runs in sizes:
        verdicts = Counter(map(_verdict, grouped(runs, "instance").values()))
        counts = [str(verdicts[each]) for each in _VERDICTS]
        table.append([f"{size or 0:,}", *counts, *_times(runs, encodings)])
    return table if len(sizes) > 1 and results[0].goal != "best" else []


def model_sizes(results: Sequence[Result]) -> Rows:
    """Tabulate the models of the largest instance that every encoding built and settled."""
    instances = grouped(results, "instance").values()
    # Results of version 1 do not mark the runs that built no model.
    modelling = {each.encoding for each in results if each.variables}

    def has_figures(run: Result) -> bool:
        lacks_model = run.preprocessed or (run.encoding in modelling and not run.variables)
        return run.is_settled and not lacks_model

    settled = [runs for runs in instances if all(map(has_figures, runs))]
    if not settled:
        return []
    largest = max(settled, key=lambda runs: (runs[0].cells, runs[0].list_size or 0))
    fields = [f for f in _FIGURES if any(getattr(each, f) for each in largest)]
    table = [[f"on {largest[0].instance}", *(_HEADINGS.get(f, f) for f in fields)]]
    return table + [
        [name, *(_median(runs, field) for field in fields)]
        for name, runs in ranked(largest).items()
    ]


def effort(results: Sequence[Result]) -> Rows:
    """Tabulate each encoding's medians over those of its runs that searched and answered."""
    fields = [f for f in _FIGURES if any(getattr(each, f) for each in results)]
    table = [["encoding", "runs", "preprocessed", *(_HEADINGS.get(f, f) for f in fields)]]
    for name, runs in ranked(results).items():
        searched = [r for r in runs if (r.is_settled or r.goal == "best") and not r.preprocessed]
        counts = len(searched), sum(each.preprocessed for each in runs)
        table.append([name, *map(str, counts), *(_median(searched, field) for field in fields)])
    return table


def growing_field(results: Sequence[Result]) -> str:
    """Name the field that gives a size: the word list's if that varies, or else the grid's."""
    return "list_size" if len({each.list_size for each in results}) > 1 else "cells"


def _times(results: Sequence[Result], encodings: list[str]) -> list[str]:
    own = grouped(results, "encoding")
    cells = {name: typical(runs) for name, runs in own.items()}
    for name, runs in own.items():
        if all(each.preprocessed for each in runs):
            cells[name] += "*"
    return [cells.get(name, "-") for name in encodings]


def _scores(results: Sequence[Result], encodings: list[str]) -> list[str]:
    own = grouped((each for each in results if each.score is not None), "encoding")
    return [
        f"{median(r.score or 0 for r in own[name]):g}" if name in own else "-" for name in encodings
    ]


def _answer(result: Result) -> str:
    if result.score is not None:
        return f"{result.score:g}"
    is_total = result.status == "solved" and result.goal != "first"
    return f"{result.count:,}" if is_total else result.status


def _verdict(runs: Sequence[Result]) -> str:
    if any(each.count for each in runs):
        return "solvable"
    return "impossible" if any(each.status == "impossible" for each in runs) else "unsettled"


def _median(runs: Sequence[Result], field: str) -> str:
    values = [value for each in runs if (value := getattr(each, field)) is not None]
    if not values:
        return "-"
    return figure(median(values)) if field.endswith("seconds") else f"{math.ceil(median(values)):,}"
