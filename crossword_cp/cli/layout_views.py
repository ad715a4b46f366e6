"""The answers of `layout` that go beyond listing and counting one problem's solutions."""

import sys
from collections.abc import Generator
from contextlib import suppress
from dataclasses import asdict, replace
from typing import NoReturn

from crossword_cp.cli.report import Report, print_json, print_text
from crossword_cp.cli.terminal import is_unicode, plural
from crossword_cp.construct.finder import finder_for
from crossword_cp.errors import InputError
from crossword_cp.formats.atomic import write_whole
from crossword_cp.formats.render.heat_map import heat_map
from crossword_cp.formats.render.svg import odds_svg
from crossword_cp.layout.analysis.explain import explain_layout
from crossword_cp.layout.analysis.hints import Hint, hints_for_uniqueness, next_hint
from crossword_cp.layout.analysis.survey import Replay, Survey, draw_sample, replay, take_survey
from crossword_cp.layout.checker import layout_faults
from crossword_cp.layout.problem import UNKNOWN, LayoutProblem
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.puzzle.grid import BLOCK, Grid
from crossword_cp.puzzle.symmetry import Symmetry
from crossword_cp.solvers.search import Ledger, Search, Status, Summary

_SECONDS_TO_EXPLAIN = 4.0


def show(
    mode: str | None,
    problems: list[LayoutProblem],
    encoding: str,
    report: Report,
    intended: Grid | None,
) -> NoReturn:
    if mode in ("count", "symmetry any"):
        _count_each(problems, encoding, report)
    if mode in (None, "all", "limit"):
        _list_each(problems, encoding, report)
    if len(problems) > 1:
        raise InputError(f"--{mode} needs one size; --count shows which sizes have layouts")
    if intended:
        _review(problems[0], intended, encoding, report)
    finder = finder_for(problems[0], encoding, report.run, needs_all=True)
    remark = ""
    with suppress(KeyboardInterrupt):
        if mode == "sample":
            report.list(draw_sample(finder))
        elif mode == "steps":
            _steps(finder, report)
        elif (survey := take_survey(finder)).odds:
            remark = (
                _hint(problems[0], survey, report) if mode == "hint" else _summary(survey, report)
            )
    summary = finder.ledger.result()
    if summary.status == Status.IMPOSSIBLE:
        finish_impossible(problems[0], summary, report)
    report.finish(summary, remark)


def finish_impossible(problem: LayoutProblem, summary: Summary, report: Report) -> NoReturn:
    with suppress(KeyboardInterrupt):
        brief = report.run.aside(max(_SECONDS_TO_EXPLAIN, 2 * summary.seconds))
        report.explain(explain_layout(problem, summary, brief))
    report.finish(summary)


def _summary(survey: Survey, report: Report) -> str:
    if report.output:
        is_svg = report.output.lower().endswith(".svg")
        text = odds_svg(survey.odds) if is_svg else "\n".join([*survey.certain, ""])
        write_whole(report.output, text.encode())
    if report.as_json:
        report.fields |= {"certain": survey.certain, "odds": survey.odds}
    elif not report.output:
        shaded = sys.stdout.isatty()
        print_text(heat_map(survey.odds, is_unicode()) if shaded else "\n".join(survey.certain))
    return f"{plural(''.join(survey.certain).count(UNKNOWN), 'cell')} in doubt"


def _hint(problem: LayoutProblem, survey: Survey, report: Report) -> str:
    hint = next_hint(problem, survey.certain)
    report.fields["hint"] = hint and _as_record(hint)
    if hint and not report.as_json:
        print_text(str(hint))
    return "" if hint else "nothing more is certain"


def _as_record(hint: Hint) -> dict[str, str]:
    return asdict(hint) | {"text": str(hint)}


def _steps(finder: LayoutFinder, report: Report) -> None:
    replays: list[Replay] = []

    def count() -> int:
        solution_set = finder.solution_set()
        replays.extend([replay(finder, solution_set)] if solution_set.total else [])
        return solution_set.total

    finder.ledger.count(count)
    for each in replays:
        if report.as_json:
            print_json({"grid": each.grid.rows, "choices": sorted(each.choices)})
            continue
        numbers = each.grid.numbers
        for r, row in enumerate(each.grid.rows):
            here = sorted(number for (at, _), number in numbers.items() if at == r)
            span = f"{here[0]}-{here[-1]}" if len(here) > 1 else "".join(map(str, here))
            chosen = [
                f"{'block' if row[c] == BLOCK else 'white'} in column {c + 1}"
                for at, c in sorted(each.choices)
                if at == r
            ]
            verdict = f"chose {', '.join(chosen)}" if chosen else "forced"
            print_text(f"row {r + 1:>2}  {row}  {span:<8} {verdict}")


def _review(problem: LayoutProblem, intended: Grid, encoding: str, report: Report) -> NoReturn:
    if faults := layout_faults(problem, intended):
        raise InputError(f"the intended grid is not a solution: {faults[0]}")
    ledger = finder_for(problem, encoding, report.run).ledger
    hints: list[Hint] = []
    with suppress(KeyboardInterrupt), ledger.keeping():
        hints = hints_for_uniqueness(problem, intended, encoding, report.run)
        report.run.count = 1
        ledger.complete = ledger.findings.unique = not hints
        report.fields["hints"] = list(map(_as_record, hints))
        if not report.as_json:
            verdict = "not unique; these hints make it so:" if hints else "unique"
            print_text("\n  ".join([verdict, *map(str, hints)]))
    report.finish(ledger.result())


def _count_each(problems: list[LayoutProblem], encoding: str, report: Report) -> NoReturn:
    """The total is that of the loosest symmetry, whose layouts include all the others."""
    run, summaries = report.run, []
    is_any = len({problem.symmetry for problem in problems}) > 1
    for done, problem in enumerate(problems):
        # One hard case may not take the time of all those after it.
        share = run.aside(run.remaining / min(3, len(problems) - done), wanted=None)
        finder = finder_for(problem, encoding, share, needs_all=True)
        with suppress(KeyboardInterrupt):
            finder.count()
        summary = finder.ledger.result()
        size = f"{problem.height}x{problem.width}"
        if report.as_json:
            case = {"size": size, "symmetry": problem.symmetry, "count": summary.count}
            report.fields.setdefault("counts", []).append(case | {"complete": summary.complete})
        elif summary.count or is_any or not summary.complete:
            outcome = f"{summary.count:,}" if summary.complete else summary.status
            print_text(f"{size:<6} {problem.symmetry:<19} {outcome:>15}")
        counted = not is_any or problem.symmetry == Symmetry.NONE
        summaries.append(summary if counted else replace(summary, count=0))
        if summary.status == Status.INTERRUPTED:
            break
    total = sum(summary.count for summary in summaries)
    unsettled = [summary for summary in summaries if not summary.complete]
    report.finish(
        Summary(
            status=unsettled[-1].status
            if unsettled
            else Status.SOLVED
            if total
            else Status.IMPOSSIBLE,
            count=total,
            complete=not unsettled,
            encoding="+".join(dict.fromkeys(summary.encoding for summary in summaries)),
            seconds=run.seconds,
            reason=None
            if total or unsettled
            else "no layout fits any of these sizes and symmetries",
        )
    )


def _list_each(problems: list[LayoutProblem], encoding: str, report: Report) -> NoReturn:
    run, limit = report.run, report.run.wanted
    ledger = Ledger(encoding, run, lambda: "no layout fits any of these sizes")

    def layouts() -> Generator[Grid]:
        for problem in problems:
            run.tick(f"trying {problem.height}x{problem.width}")
            finder = finder_for(problem, encoding, run.aside(wanted=None))
            ledger.encoding = finder.encoding.name
            yield from finder.grids()

    summary = report.list(Search(ledger, ledger.listing(layouts(), limit), limit))
    if limit == 1 and report.last:
        report.fields["unique"] = None
        size = f"{report.last.height}x{report.last.width}"
        report.finish(summary, f"{size} is the smallest size that fits; --count tries them all")
    report.finish(summary)
