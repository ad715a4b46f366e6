"""The tasks of the Diagramless tab."""

from collections.abc import Iterator

from crossword_cp import LayoutProblem, Status, Symmetry, solve
from crossword_cp.api.searches import diagnose
from crossword_cp.layout.analysis.explain import explain_misreading
from crossword_cp.layout.analysis.fits import first_fits
from crossword_cp.layout.analysis.shapes import Shape, Size, likely_shapes
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.puzzle.grid import MAX_SIDE
from crossword_cp.puzzle.numbering import Numbering, NumberingError
from crossword_cp.puzzle.style import AMERICAN
from crossword_cp.puzzle.symmetry import implied
from crossword_cp.solvers.run import Run
from crossword_cp.web.bodies import CluesBody, LayoutBody
from crossword_cp.web.clue_box import numbering_of
from crossword_cp.web.findings import explained, fix_for
from crossword_cp.web.wording import Reply, outcome

# Every request counts afresh, so one brings several pages of the gallery.
_LAYOUTS_PER_REQUEST = 48
_LAYOUTS_WHILE_COUNTING = 6
_SECONDS_FOR_A_QUICK_COUNT = 4.0
_SECONDS_TO_EXPLAIN = 10.0
_MOST_FITS = 10
_EFFORT_FOR_FURTHER_FITS = 0.5


def layouts(body: LayoutBody, run: Run) -> Iterator[Reply]:
    """Give the count, each cell's odds and some layouts. If counting is slow, layouts go first."""
    return with_corrections(body, run, _layouts(body, run))


def fits(body: CluesBody, run: Run) -> Iterator[Reply]:
    """Find the sizes, symmetries and styles that the clues fit, likeliest first."""
    return with_corrections(body, run, shapes_that_fit(body, run, _MOST_FITS))


def shapes_that_fit(body: CluesBody, run: Run, most: int) -> Iterator[Reply]:
    numbering = numbering_of(body.clues, body.answers)
    shapes = likely_shapes(numbering, *_ranges(body))
    known: Reply = {"start": body.start, "allow_blank_edges": body.allow_blank_edges}
    search = first_fits(numbering, run, most, shapes, patience=_EFFORT_FOR_FURTHER_FITS, **known)
    shapes_found = (Shape.of(fit.problem) for fit in search.fits)
    found = list(dict.fromkeys(s if body.symmetry else _half_turned(s) for s in shapes_found))
    result = outcome(search.summary) | {"fits": [shape._asdict() for shape in found]}
    if not found:
        result["fixes"] = _slips(numbering, body, run)
    elif not body.symmetry and found[0].symmetry == Symmetry.NONE:
        # Nearly any list of numbers fits some grid with no symmetry, so a slip may be likelier.
        result["slips"] = _slips(numbering, body, run)
    yield result


def with_corrections(body: CluesBody, run: Run, results: Iterator[Reply]) -> Iterator[Reply]:
    """Pass on the results. If the clue numbers have a gap or are out of order, offer fixes."""
    try:
        yield from results
    except NumberingError as error:
        yield {"reason": str(error)}
        fixes = _slips(error, body, run)
        yield {"status": Status.IMPOSSIBLE, "reason": str(error), "fixes": fixes}


def why_none(problem: LayoutProblem, body: CluesBody, run: Run) -> Reply:
    diagnosis = diagnose(problem, "auto", run.aside(_SECONDS_TO_EXPLAIN))
    return explained(diagnosis, body.clues, body.answers)


def _half_turned(shape: Shape) -> Shape:
    """Weaken the symmetry to a half turn if it has one, since a stronger guess hides layouts."""
    is_turned = Symmetry.ROTATIONAL in implied(shape.symmetry)
    return shape._replace(symmetry=Symmetry.ROTATIONAL) if is_turned else shape


def _slips(numbers: Numbering | NumberingError, body: CluesBody, run: Run) -> list[Reply]:
    found = explain_misreading(numbers, run.aside(_SECONDS_TO_EXPLAIN), *_ranges(body))
    return [fix_for(correction, body.clues) for correction in found]


def _ranges(body: CluesBody) -> tuple[list[Size] | None, list[str] | None, list[str] | None]:
    """Return the sizes, symmetries and styles to try, with None for any.

    The form starts on the American style, so that style does not rule out the others.
    """
    heights, widths = ([n] if n else range(2, MAX_SIDE + 1) for n in (body.height, body.width))
    return (
        [(h, w) for h in heights for w in widths] if body.height or body.width else None,
        [body.symmetry] if body.symmetry else None,
        None if body.style == AMERICAN.name else [body.style],
    )


def _layouts(body: LayoutBody, run: Run) -> Iterator[Reply]:
    problem = problem_of(body)
    quick = run.aside(min(_SECONDS_FOR_A_QUICK_COUNT, run.remaining / 3))
    result = _solution_set(problem, "auto", body.first, quick)
    if not result["complete"]:
        some: list[Reply] = []
        search = solve(
            problem,
            limit=_LAYOUTS_WHILE_COUNTING,
            encoding="sat",
            timeout=run.remaining / 2,
            on_progress=run.on_progress,
        )
        for grid in search:
            some.append({"cells": grid.cells, "choices": None})
            yield {"first": "0", "layouts": some}
        # What SAT has just listed in full, it can list again; the diagram might never finish.
        encoding = "sat" if search.summary.complete else "auto"
        result = _solution_set(problem, encoding, body.first, run.aside())
        if not result["complete"]:
            result |= {"count": str(len(some)), "first": "0", "layouts": some}
    if result["status"] == Status.IMPOSSIBLE:
        yield {"reason": result["reason"]}
        result |= why_none(problem, body, run)
    yield result


def problem_of(body: CluesBody) -> LayoutProblem:
    return LayoutProblem(
        body.height or 0,
        body.width or 0,
        numbering_of(body.clues, body.answers),
        symmetry=body.symmetry or "",
        style=body.style,
        start=body.start,
        allow_blank_edges=body.allow_blank_edges,
        drawn=body.drawn,
    )


def _solution_set(problem: LayoutProblem, encoding: str, first: int, run: Run) -> Reply:
    """Get the count, the odds and a page of layouts from one decision diagram."""
    finder = LayoutFinder(problem, encoding, run, needs_all=True)
    found: Reply = {}

    def count() -> int:
        solution_set = finder.solution_set()
        if solution_set.total:
            start = min(max(first, 0), solution_set.total - 1)
            ranks = range(start, min(start + _LAYOUTS_PER_REQUEST, solution_set.total))
            shown = [
                {
                    "cells": finder.checked(pattern).cells,
                    "choices": sorted(solution_set.choices(pattern)),
                }
                for pattern in map(solution_set.pattern, ranks)
            ]
            odds, width = solution_set.odds(), problem.width
            rows = [odds[at : at + width] for at in range(0, len(odds), width)]
            found.update(odds=rows, first=str(start), layouts=shown)
        return solution_set.total

    return outcome(finder.recorder.count(count)) | found
