"""Hints for a solver, a check of the work so far, and the hints that a setter must print."""

from contextlib import suppress
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, NoReturn

from crossword_cp.cli.layout_views.ending import conclude
from crossword_cp.cli.report import Report, print_text
from crossword_cp.construct.finder import finder_for
from crossword_cp.errors import InputError
from crossword_cp.layout.analysis.hints import Hint
from crossword_cp.layout.analysis.reveal import reveal
from crossword_cp.layout.analysis.setter import hints_for_uniqueness, rival_layouts, with_notes
from crossword_cp.layout.analysis.work import check_work
from crossword_cp.layout.checker import layout_faults
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.solvers.search import Status

if TYPE_CHECKING:
    from crossword_cp.puzzle.document import Puzzle

_NOTHING_TO_REVEAL = {
    "start": "the starting square is not certain",
    "block": "no further block is certain",
    "clue": "no entry's length is in doubt",
}


def as_record(hint: Hint) -> dict[str, str]:
    return asdict(hint) | {"text": str(hint)}


def show_hint(problem: LayoutProblem, encoding: str, report: Report, about: str) -> NoReturn:
    finder, hint = finder_for(problem, encoding, report.run), None
    with suppress(KeyboardInterrupt):
        hint = reveal(finder, about).hint
    summary = finder.recorder.result()
    if hint or summary.status == Status.SOLVED:
        report.fields["hint"] = hint and as_record(hint)
    if hint and not report.as_json:
        print_text(str(hint))
    has_none = not hint and summary.status == Status.SOLVED
    remark = _NOTHING_TO_REVEAL.get(about, "nothing more is certain") if has_none else ""
    conclude(problem, summary, report, remark)


def show_check(problem: LayoutProblem, encoding: str, report: Report) -> NoReturn:
    finder = finder_for(problem, encoding, report.run)
    mistakes: tuple[tuple[Hint, ...], ...] = ()
    with suppress(KeyboardInterrupt):
        mistakes = check_work(finder).mistakes
    summary = finder.recorder.result()
    report.fields["mistakes"] = [list(map(as_record, each)) for each in mistakes]
    if not report.as_json:
        if summary.status == Status.SOLVED:
            print_text("right so far: some layout agrees with all of it")
        for each in mistakes:
            print_text(f"{'not all right' if each[1:] else 'wrong'}: {'; '.join(map(str, each))}")
    if mistakes:
        report.finish(summary)
    conclude(problem, summary, report, "")


def show_review(
    problem: LayoutProblem, encoding: str, report: Report, intended: "Puzzle"
) -> NoReturn:
    """The verdict is printed as soon as it is known, since the hints can take far longer."""
    if faults := layout_faults(problem, intended.grid):
        raise InputError(f"the intended grid is not a solution: {faults[0]}")
    run, hints = report.run, None
    recorder = finder_for(problem, encoding, run).recorder
    with suppress(KeyboardInterrupt), recorder.recording():
        is_unique = not rival_layouts(problem, intended.grid, 1, encoding, run)
        run.progress.count = 1 if is_unique else 2
        recorder.complete = recorder.findings.unique = is_unique
        if not report.as_json:
            print_text("unique" if is_unique else "not unique")
        hints = [] if is_unique else hints_for_uniqueness(problem, intended.grid, encoding, run)
    remark = ""
    if hints is not None:
        report.fields["hints"] = list(map(as_record, hints))
        if hints and not report.as_json:
            print_text("\n  ".join(["these hints make it so:", *map(str, hints)]))
        if report.output:
            from crossword_cp.api.files import write_puzzle

            notes = with_notes(intended.notes, problem, hints)
            write_puzzle(replace(intended, notes=notes), report.output)
            remark = f"wrote {report.output}"
    conclude(problem, recorder.result(), report, remark)
