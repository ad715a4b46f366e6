"""How a view ends: with its own last line, or with why no layout fits and what would."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NoReturn

from crossword_cp.cli.report import EXIT_CODES, Report
from crossword_cp.cli.terminal import say
from crossword_cp.errors import InputError
from crossword_cp.layout.analysis.explain import explain_layout, explain_misreading
from crossword_cp.layout.analysis.shapes import Size, likely_shapes
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.numbering import NumberingError
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.search import Status, Summary

_SECONDS_TO_EXPLAIN = 10.0
_LONGEST_CONFLICT_SHOWN = 8


def conclude(problem: LayoutProblem, summary: Summary, report: Report, remark: str) -> NoReturn:
    """For a question that does not count layouts, and so should not end on a count."""
    if summary.status == Status.IMPOSSIBLE:
        finish_impossible([problem], summary, report)
    if report.as_json:
        report.finish(summary)
    stopped = "" if summary.status == Status.SOLVED else f"{summary.status} before the end"
    if text := "; ".join(filter(None, [stopped, summary.reason, remark])):
        say(f"{text} ({summary.encoding}, {summary.seconds:.2f} s)")
    raise SystemExit(EXIT_CODES[summary.status])


def finish_impossible(problems: list[LayoutProblem], summary: Summary, report: Report) -> NoReturn:
    """Of several problems that are all impossible, the likeliest is given remedies."""
    problem, first, last = _likeliest(problems), problems[0], problems[-1]
    assumed = {
        "size": first.size if first.size == last.size else f"{first.size} to {last.size}",
        "symmetry": first.symmetry if len({p.symmetry for p in problems}) == 1 else "any",
        "style": problem.style,
    }
    report.fields["assumed"] = assumed
    with suppress(KeyboardInterrupt):
        brief = report.run.aside(max(_SECONDS_TO_EXPLAIN, 2 * summary.seconds))
        found = explain_layout(problem, summary, brief, with_conflict=len(problems) == 1)
        if report.as_json:
            report.explain(found)
        else:
            report.explain(replace(found, conflict=()))
            if len(found.conflict) <= _LONGEST_CONFLICT_SHOWN:
                report.explain(replace(found, remedies=()))
    report.finish(
        summary, "this assumes {size}, {symmetry} symmetry, {style} style".format(**assumed)
    )


def with_corrections(
    error: NumberingError, run: Run, sizes: list[Size] | None, *shapes: Any, **known: Any
) -> InputError:
    """The error, led by any corrections that make the lists fit a grid."""
    found = explain_misreading(error, run.aside(_SECONDS_TO_EXPLAIN), sizes, *shapes, **known)
    return InputError(f"{', or '.join(map(str, found))} ({error})") if found else error


def _likeliest(problems: list[LayoutProblem]) -> LayoutProblem:
    numbering = problems[0].numbering
    if not numbering:
        return problems[-1]
    sizes = {(each.height, each.width) for each in problems}
    _, shape = likely_shapes(numbering, sizes, ["none"], [problems[0].style])[0]
    return next(each for each in problems if (each.height, each.width) == shape[:2])
