"""What all the layouts share, and one of them replayed."""

import sys
from contextlib import suppress
from dataclasses import replace
from typing import NoReturn

from crossword_cp.cli.layout_views.ending import conclude, finish_impossible
from crossword_cp.cli.report import Report, print_json, print_text
from crossword_cp.cli.terminal import is_unicode, plural
from crossword_cp.construct.finder import finder_for
from crossword_cp.formats.atomic import write_whole
from crossword_cp.formats.render.heat_map import heat_map
from crossword_cp.formats.render.svg import odds_svg
from crossword_cp.layout.analysis.certain import Certainty, find_certain, has_backbone, with_certain
from crossword_cp.layout.analysis.survey import Replay, Survey, draw_sample, replay, take_survey
from crossword_cp.layout.problem import UNKNOWN, LayoutProblem
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.puzzle.grid import BLOCK
from crossword_cp.solvers.search import Status


def show_sample(problem: LayoutProblem, encoding: str, report: Report) -> NoReturn:
    finder = finder_for(problem, encoding, report.run, needs_all=True)
    with suppress(KeyboardInterrupt):
        report.list(draw_sample(finder))
    _finish(problem, finder, report)


def show_certain(problem: LayoutProblem, encoding: str, report: Report) -> NoReturn:
    finder = finder_for(problem, encoding, report.run)
    remark = ""
    with suppress(KeyboardInterrupt):
        remark = _certain(find_certain(finder), report)
    conclude(problem, finder.recorder.result(), report, remark)


def show_summary(problem: LayoutProblem, encoding: str, report: Report) -> NoReturn:
    """Where the odds may take long, the certain cells come first: they also shorten the count."""
    finder, remark, seen = finder_for(problem, encoding, report.run), "", 0
    with suppress(KeyboardInterrupt):
        found = find_certain(finder) if has_backbone(finder) else None
        if found:
            remark, seen = _certain(found, report), found.summary.count
        if not found or found.summary.status == Status.SOLVED:
            narrowed = with_certain(problem, found) if found else problem
            finder = finder_for(narrowed, encoding, report.run.aside(wanted=None), needs_all=True)
            if (survey := take_survey(finder)).odds:
                remark = _odds(survey, report, are_cells_shown=bool(found))
    summary = finder.recorder.result()
    if summary.status == Status.IMPOSSIBLE:
        finish_impossible([problem], summary, report)
    report.finish(replace(summary, count=max(summary.count, seen)), remark)


def _finish(problem: LayoutProblem, finder: LayoutFinder, report: Report) -> NoReturn:
    summary = finder.recorder.result()
    if summary.status == Status.IMPOSSIBLE:
        finish_impossible([problem], summary, report)
    report.finish(summary)


def _odds(survey: Survey, report: Report, are_cells_shown: bool) -> str:
    certain, odds = survey.certain, survey.odds
    if report.output:
        is_svg = report.output.lower().endswith(".svg")
        write_whole(
            report.output, (odds_svg(odds) if is_svg else "\n".join([*certain, ""])).encode()
        )
    if report.as_json:
        report.fields |= {"certain": certain, "odds": odds}
    elif not report.output and sys.stdout.isatty():
        print_text("\n" * are_cells_shown + heat_map(odds, is_unicode()))
    elif not report.output and not are_cells_shown:
        print_text("\n".join(certain))
    return f"{plural(''.join(certain).count(UNKNOWN), 'cell')} in doubt"


def _certain(found: Certainty, report: Report) -> str:
    """A picture is of the odds, so without them the cells are printed."""
    if not found.settled:
        return ""
    text, marks = "\n".join(found.certain), "".join(found.certain)
    report.fields |= {"certain": found.certain, "settled": found.settled}
    if report.output and not report.output.lower().endswith(".svg"):
        write_whole(report.output, f"{text}\n".encode())
    elif not report.as_json:
        print_text(text)
    doubt = f"{plural(marks[: found.settled].count(UNKNOWN), 'cell')} in doubt"
    unsettled = len(marks) - found.settled
    return f"{doubt}, and the last {unsettled} not examined" if unsettled else doubt


def show_steps(problem: LayoutProblem, encoding: str, report: Report) -> NoReturn:
    finder = finder_for(problem, encoding, report.run, needs_all=True)
    replays: list[Replay] = []

    def count() -> int:
        solution_set = finder.solution_set()
        replays.extend([replay(finder, solution_set)] if solution_set.total else [])
        return solution_set.total

    with suppress(KeyboardInterrupt):
        finder.recorder.count(count)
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
    _finish(problem, finder, report)
