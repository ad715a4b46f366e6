"""The tasks of the Diagramless tab."""

from collections.abc import Iterator
from dataclasses import asdict

from crossword_cp import LayoutProblem, Status, parse_clues, solve, survey
from crossword_cp.api import diagnose
from crossword_cp.layout.analysis.hints import next_hint
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.solvers.run import Run
from crossword_cp.web.bodies import GalleryBody, LayoutBody
from crossword_cp.web.wording import Result, explained, outcome

# Every request counts afresh, so one brings several pages of the gallery.
_LAYOUTS_PER_REQUEST = 48
_LAYOUTS_WHILE_COUNTING = 6
_SECONDS_FOR_A_QUICK_COUNT = 4.0
_SECONDS_TO_EXPLAIN = 6.0


def layouts(body: GalleryBody, run: Run) -> Iterator[Result]:
    """The count, each cell's odds and a run of layouts; while that is slow, a few layouts first."""
    problem = _problem(body)
    quick = run.aside(min(_SECONDS_FOR_A_QUICK_COUNT, run.remaining / 3))
    result = _solution_set(problem, "auto", body.first, quick)
    if not result["complete"]:
        some: list[Result] = []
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
        result |= explained(diagnose(problem, "auto", run.aside(_SECONDS_TO_EXPLAIN)))
    yield result


def hint(body: LayoutBody, run: Run) -> Iterator[Result]:
    """The next certain step, and nothing else that would spoil the puzzle."""
    problem = _problem(body)
    found = survey(problem, timeout=run.remaining, on_progress=run.on_progress)
    step = next_hint(problem, found.certain) if found.odds else None
    told = outcome(found.summary)
    yield {"status": told["status"], "reason": told["reason"], "hint": step and asdict(step)}


def _problem(body: LayoutBody) -> LayoutProblem:
    return LayoutProblem(
        body.height,
        body.width,
        parse_clues(body.clues),
        symmetry=body.symmetry,
        start=body.start,
        allow_blank_edges=body.allow_blank_edges,
        drawn=body.drawn,
    )


def _solution_set(problem: LayoutProblem, encoding: str, first: int, run: Run) -> Result:
    """One diagram gives the count, the odds and any page, which the public API would build anew."""
    finder = LayoutFinder(problem, encoding, run, needs_all=True)
    found: Result = {}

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

    return outcome(finder.ledger.count(count)) | found
