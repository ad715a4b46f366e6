"""Searches over a family of layout problems, and guesses at which of them a puzzle is."""

import math
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Unpack

from crossword_cp.api.options import SearchOptions, prepare
from crossword_cp.construct.finder import finder_for
from crossword_cp.errors import InputError, Message, Parameter
from crossword_cp.layout.analysis import explain as explaining
from crossword_cp.layout.analysis.fits import Fit, Fits, RankedSearch
from crossword_cp.layout.family import LayoutFamily
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.numbering import Numbering, NumberingError
from crossword_cp.puzzle.style import AMERICAN
from crossword_cp.puzzle.symmetry import Symmetry
from crossword_cp.solvers.explanation import Explanation
from crossword_cp.solvers.run import OutOfEffort, OutOfTime, Run
from crossword_cp.solvers.search import Recorder, Search
from crossword_cp.solvers.summary import Interrupted, ShapeCount, Status, Summary

_FITS_GUESSED, _EFFORT_AFTER_A_FIT = 5, 0.5
_SECONDS_TO_COUNT_A_FIT = 0.4
_SECONDS_FOR_CORRECTIONS = 10.0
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
    error: NumberingError, family: LayoutFamily | None = None, **options: Unpack[SearchOptions]
) -> Explanation:
    """Find the slip in lists that were refused for a gap, or for being out of order.

    Each remedy gives a layout under all that `family` says. It takes at most 10 s unless `timeout`
    says otherwise.
    """
    encoding, run = prepare(options, timeout=_SECONDS_FOR_CORRECTIONS)
    family = family or LayoutFamily()
    # The error has already shown that these lists have no layout.
    found = Explanation(summary=Recorder(encoding, run, lambda: error.message).count(lambda: 0))
    slips = explaining.possible_slips(error, family, run)
    found = explaining.with_remedies(found, family, slips, finder_for, run)
    advice = "; time ran out before every correction was tried, so give a longer "
    advised = replace(found.summary, reason=Message(error.message, advice, Parameter("timeout")))
    return replace(found, summary=advised) if found.cut_short else found


def likeliest_fits(
    family: LayoutFamily, most: int | None, patience: float, encoding: str, run: Run
) -> Fits:
    """Find `most` fits, and any likelier corrections. With limited `patience`, one is enough."""
    if encoding != "auto" and not family.style:
        # A named encoding may lack the other styles.
        family = replace(family, style=AMERICAN.name)
    shapes = family.ranking()
    largest = max(shape.height * shape.width for _, shape in shapes)
    reason = f"these clues fit none of the sizes and symmetries tried, of up to {largest:,} cells"
    recorder, fits = Recorder(encoding, run, lambda: reason), list[Fit]()
    search = RankedSearch(family, finder_for, encoding, run)
    found = search.fits(shapes, explaining.possible_changes(family, shapes, run), patience)
    with recorder.recording(), closing(found):
        try:
            for fit in islice(found, most):
                fits.append(fit)
                run.progress.count += 1
            recorder.complete = not fits or (patience == math.inf and len(fits) != most)
        except OutOfEffort:
            recorder.findings.reason = "a correction is likelier than any shape still untried"
            raise
        except OutOfTime:
            if not fits or patience == math.inf:
                raise
    return Fits(summary=recorder.result(), fits=tuple(fits), corrections=tuple(search.remedies))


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
    """Explain a problem or a family that has no solution, and say what shape was assumed."""
    family = given if isinstance(given, LayoutFamily) else LayoutFamily.of(given)
    if isinstance(given, LayoutProblem):
        finder = finder_for(given, encoding, run)
        search = Search(finder.recorder, finder.recorder.listing(finder.grids(), 1), 1)
    else:
        search = _listing(given, encoding, run)
    summary = after or search.last().summary
    if summary.status != Status.IMPOSSIBLE:
        return Explanation(summary=summary)
    first, last = family.problems[0], family.problems[-1]
    size = first.size if first.size == last.size else f"{first.size} to {last.size}"
    symmetry = "any" if family.has_any_symmetry else first.symmetry
    found = explaining.explain_layout(given, summary, run, finder_for)
    return replace(found, assumed={"size": size, "symmetry": symmetry, "style": first.style})


def _counted(problem: LayoutProblem, encoding: str, run: Run) -> Summary:
    return finder_for(problem, encoding, run, needs_all=True).count()


def _shape_count(problem: LayoutProblem, count: int, complete: bool) -> ShapeCount:
    return ShapeCount(problem.size, problem.symmetry, problem.style, count, complete)


def _why_none(family: LayoutFamily) -> str:
    if family.has_any_symmetry:
        return "no layout fits any of these sizes and symmetries"
    return f"no layout with {family.problems[0].symmetry} symmetry fits any of these sizes"
