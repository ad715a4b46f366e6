"""Searches over a family of layout problems, and guesses at which of them a puzzle is."""

import math
from collections.abc import Generator
from dataclasses import replace
from typing import Unpack

from crossword_cp.api.options import SearchOptions, prepare
from crossword_cp.construct.finder import finder_for
from crossword_cp.errors import InputError, Parameter
from crossword_cp.layout.analysis.explain import explain_layout
from crossword_cp.layout.analysis.fits import Fits, first_fits
from crossword_cp.layout.analysis.slips import CorrectNumber, likely_corrections
from crossword_cp.layout.family import LayoutFamily
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.numbering import Numbering, NumberingError
from crossword_cp.puzzle.style import AMERICAN
from crossword_cp.puzzle.symmetry import Symmetry
from crossword_cp.solvers.explanation import Explanation
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.search import Recorder, Search
from crossword_cp.solvers.summary import Interrupted, ShapeCount, Status, Summary

_FITS_GUESSED, _EFFORT_AFTER_A_FIT = 5, 0.5
_SECONDS_TO_COUNT_A_FIT = 0.4
_SHORTEST_SHARE = 0.05


def fits(
    numbering: Numbering | LayoutFamily, limit: int | None = 3, **options: Unpack[SearchOptions]
) -> Fits:
    """The likeliest sizes, symmetries and styles that the clue numbers fit, each with a layout.

    It searches until it has `limit` of them, or has settled every shape.
    """
    return _counted_fits(numbering, limit, math.inf, *prepare(options, limit))


def guess(numbering: Numbering | LayoutFamily, **options: Unpack[SearchOptions]) -> Fits:
    """As `fits`, but after the first it looks only briefly for up to four more."""
    return _counted_fits(numbering, _FITS_GUESSED, _EFFORT_AFTER_A_FIT, *prepare(options))


def corrections(
    clues: Numbering | NumberingError,
    family: LayoutFamily | None = None,
    **options: Unpack[SearchOptions],
) -> tuple[CorrectNumber, ...]:
    """Single changes to the clue numbers after which they fit a likely shape of the family.

    `clues` may be the error that lists with a gap, or out of order, raised when they were read.
    """
    return likely_corrections(clues, family or LayoutFamily(), prepare(options)[1])


def likeliest_fits(
    family: LayoutFamily, most: int | None, patience: float, encoding: str, run: Run
) -> Fits:
    """Find the first fits, with corrections if a mistyped number is the likelier story."""
    if encoding != "auto" and not family.style:
        # A named encoding may lack the other styles.
        family = replace(family, style=AMERICAN.name)
    found = first_fits(family, most, patience, encoding, run)
    # Nearly any list of numbers fits some grid with no symmetry, so a slip may be likelier.
    is_doubtful = not found.fits or (
        found.fits[0].problem.symmetry == Symmetry.NONE and not family.symmetries
    )
    if not is_doubtful or not family.numbering:
        return found
    return replace(found, corrections=likely_corrections(family.numbering, family, run))


def _counted_fits(
    given: Numbering | LayoutFamily, most: int | None, patience: float, encoding: str, run: Run
) -> Fits:
    family = given if isinstance(given, LayoutFamily) else LayoutFamily(given)
    found, counts = likeliest_fits(family, most, patience, encoding, run), []
    for fit in found.fits:
        problem = fit.problem.without_words()
        counted = _counted(problem, encoding, run.aside(_SECONDS_TO_COUNT_A_FIT, None))
        # Its one known layout counts, even if time ran out before the count had any.
        counts.append(_shape_count(problem, max(counted.count, 1), counted.complete))
    return replace(found, summary=replace(found.summary, counts=tuple(counts)))


def list_each(family: LayoutFamily, encoding: str, run: Run) -> Search:
    """The layouts of each size in turn, smallest first."""
    if family.has_any_symmetry:
        raise InputError(Parameter("symmetry", "any"), " only counts or guesses; name a symmetry")
    return _listing(family, encoding, run)


def _listing(family: LayoutFamily, encoding: str, run: Run) -> Search:
    problems = family.problems
    recorder = Recorder(encoding, run, lambda: _why_none(family))

    def layouts() -> Generator[Grid]:
        for problem in problems:
            run.tick(f"trying {problem.size}")
            finder = finder_for(problem, encoding, run.aside(wanted=None))
            recorder.encoding = finder.encoding.name
            yield from finder.grids()

    return Search(recorder, recorder.listing(layouts(), run.wanted), run.wanted)


def count_each(family: LayoutFamily, encoding: str, run: Run) -> Summary:
    """Count under each shape. With any symmetry the total is that of `none`, which has them all."""
    problems, summaries = family.problems, list[Summary]()
    for done, problem in enumerate(problems):
        if summaries and not run.remaining:
            summaries.append(replace(summaries[-1], status=Status.TIMEOUT, count=0, complete=False))
            continue
        # One hard case may not take the time of all those after it.
        share = max(run.remaining / min(3, len(problems) - done), _SHORTEST_SHARE)
        run.progress.note = f"counting {problem.size} {problem.symmetry}"
        try:
            summaries.append(_counted(problem, encoding, run.aside(share, wanted=None)))
        except Interrupted as stop:
            raise Interrupted(_total(family, [*summaries, stop.summary], run)) from None
    return _total(family, summaries, run)


def _total(family: LayoutFamily, summaries: list[Summary], run: Run) -> Summary:
    counts = tuple(
        _shape_count(problem, summary.count, summary.complete)
        for problem, summary in zip(family.problems, summaries, strict=False)
    )
    is_any = family.has_any_symmetry
    total = sum(each.count for each in counts if not is_any or each.symmetry == Symmetry.NONE)
    unsettled = [summary.status for summary in summaries if not summary.complete]
    status = Status.SOLVED if total else Status.IMPOSSIBLE
    return Summary(
        status=unsettled[-1] if unsettled else status,
        count=total,
        complete=not unsettled,
        encoding="+".join(dict.fromkeys(summary.encoding for summary in summaries)),
        seconds=run.seconds,
        reason=None if unsettled or total else _why_none(family),
        counts=counts,
    )


def explain_layouts(
    given: LayoutProblem | LayoutFamily, after: Summary | None, encoding: str, run: Run
) -> Explanation:
    """Explain a problem or, if all of a family's are impossible, the likeliest of them."""
    if isinstance(given, LayoutProblem):
        problem, assumed = given, {"size": given.size, "symmetry": given.symmetry}
        finder = finder_for(problem, encoding, run)
        search = Search(finder.recorder, finder.recorder.listing(finder.grids(), 1), 1)
        summary = after or search.last().summary
    else:
        problem = given.likeliest
        smallest, largest = given.problems[0].size, given.problems[-1].size
        assumed = {
            "size": smallest if smallest == largest else f"{smallest} to {largest}",
            "symmetry": "any" if given.has_any_symmetry else problem.symmetry,
        }
        summary = after or _listing(given, encoding, run).last().summary
    if summary.status != Status.IMPOSSIBLE:
        return Explanation(summary=summary)
    found = explain_layout(problem, summary, run, finder_for, with_conflict=problem is given)
    return replace(found, assumed=assumed | {"style": problem.style})


def _counted(problem: LayoutProblem, encoding: str, run: Run) -> Summary:
    return finder_for(problem, encoding, run, needs_all=True).count()


def _shape_count(problem: LayoutProblem, count: int, complete: bool) -> ShapeCount:
    return ShapeCount(problem.size, problem.symmetry, problem.style, count, complete)


def _why_none(family: LayoutFamily) -> str:
    if family.has_any_symmetry:
        return "no layout fits any of these sizes and symmetries"
    return f"no layout with {family.problems[0].symmetry} symmetry fits any of these sizes"
