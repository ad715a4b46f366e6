"""Several sizes or symmetries: which fit, and how many layouts each has."""

import math
from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NoReturn

from crossword_cp.cli.layout_views.ending import conclude, finish_impossible
from crossword_cp.cli.layout_views.hints import as_record
from crossword_cp.cli.report import Report, print_text
from crossword_cp.cli.terminal import plural
from crossword_cp.construct.finder import finder_for
from crossword_cp.errors import InputError
from crossword_cp.layout.analysis.fits import first_fits
from crossword_cp.layout.analysis.hints import Hint
from crossword_cp.layout.analysis.shapes import Size, likely_shapes
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.style import AMERICAN
from crossword_cp.puzzle.symmetry import Symmetry
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.search import Recorder, Search, Status, Summary

_FITS_SHOWN, _EFFORT_AFTER_A_FIT = 5, 0.5
_SECONDS_TO_COUNT_A_FIT = 0.4
_SHORTEST_SHARE = 0.05


def show_fits(
    sizes: list[Size] | None,
    symmetries: list[str] | None,
    styles: list[str] | None,
    known: dict[str, Any],
    encoding: str,
    report: Report,
    mode: str | None,
) -> NoReturn:
    """The likeliest fits, each counted if that is quick, and a layout of the first.

    The modes `size` and `symmetry` reveal only that much of the first.
    """
    if not (numbering := known.pop("numbering")):
        raise InputError(f"the likeliest {mode} is found from clue numbers")
    run, is_hint = report.run, mode in ("size", "symmetry")
    most = run.wanted if mode in ("all", "limit") else 1 if is_hint else _FITS_SHOWN
    patience = math.inf if mode in ("all", "limit") else _EFFORT_AFTER_A_FIT
    # A named encoding may lack the other styles.
    styles = styles or (None if encoding == "auto" else [AMERICAN.name])
    shapes = likely_shapes(numbering, sizes, symmetries, styles)
    try:
        found = first_fits(numbering, run, most, shapes, encoding, patience, **known)
    except KeyboardInterrupt:
        stopped = Recorder(encoding, run.aside(), str)
        stopped.close(Status.INTERRUPTED)
        report.finish(stopped.result())
    summary, fits = found.summary, found.fits
    if not fits:
        report.finish(summary)
    first = fits[0].problem
    if is_hint:
        hint = (
            Hint("size", "", first.size) if mode == "size" else Hint("symmetry", "", first.symmetry)
        )
        report.fields["hint"] = as_record(hint)
        if not report.as_json:
            print_text(str(hint))
        conclude(first, summary, report, "")
    with suppress(KeyboardInterrupt):
        for fit in fits:
            counted = _counted(fit.problem, encoding, run.aside(_SECONDS_TO_COUNT_A_FIT, None))
            counted = replace(counted, count=max(counted.count, 1))
            outcome = ("" if counted.complete else "at least ") + plural(counted.count, "layout")
            _add_case(fit.problem, counted, report, outcome)
    if not report.as_json and not report.output:
        print_text("")
    report.show([fits[0].grid])
    report.fields["unique"] = None
    others = "" if mode == "all" else "; less likely ones may fit too: see --limit"
    summary = replace(summary, count=1, complete=False)
    report.finish(summary, f"it is {first.size} {first.symmetry}, the likeliest that fits{others}")


def _counted(problem: LayoutProblem, encoding: str, run: Run) -> Summary:
    finder = finder_for(problem, encoding, run, needs_all=True)
    with suppress(KeyboardInterrupt):
        finder.count()
    return finder.recorder.result()


def _add_case(problem: LayoutProblem, summary: Summary, report: Report, outcome: str) -> None:
    """A row of the table. In text, a case with no outcome is left out."""
    case = {"size": problem.size, "symmetry": problem.symmetry, "style": problem.style}
    counted = {"count": summary.count, "complete": summary.complete}
    report.fields.setdefault("counts", []).append(case | counted)
    if outcome and not report.as_json:
        style = "" if problem.grid_style == AMERICAN else f"  {problem.style}"
        print_text(f"{problem.size:<6} {problem.symmetry:<19} {outcome:>15}{style}")


def count_each(problems: list[LayoutProblem], encoding: str, report: Report) -> NoReturn:
    """The total is that of the loosest symmetry, whose layouts include all the others."""
    run, summaries = report.run, list[Summary]()
    is_any = len({problem.symmetry for problem in problems}) > 1
    is_one_size = problems[0].size == problems[-1].size
    for done, problem in enumerate(problems):
        if summaries and not run.remaining:
            untried = replace(summaries[-1], status=Status.TIMEOUT, count=0, complete=False)
            summaries.append(untried)
            _add_case(problem, untried, report, "timeout" if is_one_size else "")
            continue
        # One hard case may not take the time of all those after it.
        share = max(run.remaining / min(3, len(problems) - done), _SHORTEST_SHARE)
        summary = _counted(problem, encoding, run.aside(share, wanted=None))
        outcome = f"{summary.count:,}" if summary.complete else summary.status
        _add_case(problem, summary, report, "" if outcome == "0" and not is_one_size else outcome)
        counted = not is_any or problem.symmetry == Symmetry.NONE
        summaries.append(summary if counted else replace(summary, count=0))
        if summary.status == Status.INTERRUPTED:
            break
    total = sum(summary.count for summary in summaries)
    unsettled = [summary.status for summary in summaries if not summary.complete]
    status = unsettled[-1] if unsettled else Status.SOLVED if total else Status.IMPOSSIBLE
    summary = Summary(
        status=status,
        count=total,
        complete=not unsettled,
        encoding="+".join(dict.fromkeys(summary.encoding for summary in summaries)),
        seconds=run.seconds,
    )
    if status == Status.IMPOSSIBLE:
        finish_impossible(problems, replace(summary, reason=_why_none(problems)), report)
    report.finish(summary, f"{plural(len(unsettled), 'case')} unsettled" if unsettled else "")


def _why_none(problems: list[LayoutProblem]) -> str:
    if len({problem.symmetry for problem in problems}) > 1:
        return "no layout fits any of these sizes and symmetries"
    return f"no layout with {problems[0].symmetry} symmetry fits any of these sizes"


def list_each(problems: list[LayoutProblem], encoding: str, report: Report) -> NoReturn:
    run, limit = report.run, report.run.wanted
    recorder = Recorder(encoding, run, lambda: _why_none(problems))

    def layouts() -> Generator[Grid]:
        for problem in problems:
            run.tick(f"trying {problem.size}")
            finder = finder_for(problem, encoding, run.aside(wanted=None))
            recorder.encoding = finder.encoding.name
            yield from finder.grids()

    summary = report.list(Search(recorder, recorder.listing(layouts(), limit), limit))
    if summary.status == Status.IMPOSSIBLE:
        finish_impossible(problems, summary, report)
    if limit == 1 and report.last:
        report.fields["unique"] = None
        size = f"{report.last.height}x{report.last.width}"
        report.finish(summary, f"{size} is the smallest size that fits; --count tries them all")
    report.finish(summary)
