"""The tasks of the Fill tab."""

import math
from collections.abc import Iterator
from dataclasses import asdict, replace
from operator import itemgetter

import crossword_cp as api
from crossword_cp import Design, FillProblem, Grid, Status, Summary
from crossword_cp.api.searches import diagnose
from crossword_cp.construct.design import DesignProblem
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.generate import generate
from crossword_cp.fill.optimise.rework import Rework, corner
from crossword_cp.fill.problem import score_of
from crossword_cp.puzzle.grid import EMPTY
from crossword_cp.puzzle.words import spelling_of
from crossword_cp.solvers.explanation import Diagnosis
from crossword_cp.solvers.run import Run
from crossword_cp.web.bodies import CandidatesBody, DesignBody, FillBody, ImproveBody, ReworkBody
from crossword_cp.web.findings import explained
from crossword_cp.web.word_tasks import words_of
from crossword_cp.web.wording import Reply, outcome

_CANDIDATES_SHOWN = 40
_ALTERNATIVES_SHOWN = _DESIGNS_SHOWN = 6
_SECONDS_FOR_A_FIRST_LOOK = 0.4


def fill(body: FillBody, run: Run) -> Iterator[Reply]:
    problem = problem_of(body)
    search = api.solve(
        problem, limit=1, seed=body.seed, timeout=run.remaining, on_progress=run.on_progress
    )
    for grid in search:
        yield _scored(problem, grid) | outcome(search.summary)
        return
    yield from _no_fill(problem, search.summary, run)


def improve(body: ImproveBody, run: Run) -> Iterator[Reply]:
    """Yield ever better fills, none worse than the valid one that the page already has."""
    problem = problem_of(body)
    best: Reply = {}
    current = body.spelt(body.current)
    if not api.check(problem, current):
        best = _scored(problem, current)
        yield best
    search = api.best(problem, seed=body.seed, timeout=run.remaining, on_progress=run.on_progress)
    for grid in search:
        found = _scored(problem, grid)
        if found["score"] > best.get("score", -math.inf):
            best = found
            yield best
    summary = search.summary
    if summary.count:
        yield best | outcome(summary) | {"bound": summary.bound, "optimal": summary.optimal}
    elif best:
        yield best | outcome(summary)
    else:
        yield from _no_fill(problem, summary, run)


def candidates(body: CandidatesBody, run: Run) -> Iterator[Reply]:
    """List a slot's words quickly and then, if some are unproved, search for longer."""
    problem = problem_of(body)
    for seconds in (_SECONDS_FOR_A_FIRST_LOOK, math.inf):
        ranked = api.candidates(
            problem,
            body.slot,
            limit=_CANDIDATES_SHOWN,
            timeout=min(seconds, run.remaining),
            on_progress=run.on_progress,
        )
        words = {"words": list(map(asdict, ranked.words))}
        if ranked.summary.status != Status.TIMEOUT:
            break
        yield words
    yield words | outcome(ranked.summary)


def rework(body: ReworkBody, run: Run) -> Iterator[Reply]:
    """Find fills that change as little as they can, each with its gain in score."""
    problem, current = problem_of(body), body.spelt(body.current)
    brief = replace(run.aside(wanted=_ALTERNATIVES_SHOWN), seed=body.seed)
    reworking = Rework(problem, current, "auto", brief)
    search = (
        reworking.refilling(corner(current, body.corner))
        if body.corner
        else reworking.replacing(body.replace)
    )
    before = _scored(problem, current)["score"]
    found: list[Reply] = []
    for grid in search:
        found.append({"fill": grid.cells, "gain": _scored(problem, grid)["score"] - before})
        if body.corner:
            found.sort(key=itemgetter("gain"), reverse=True)
        yield {"alternatives": found}
    yield {"alternatives": found} | outcome(search.summary)


def design(body: DesignBody, run: Run) -> Iterator[Reply]:
    """Design and fill grids round a theme, each with the cells of its theme."""
    words, patterns = words_of(body), {}
    spelt = spelling_of(words)
    shape = Design(
        body.height,
        body.width,
        symmetry=body.symmetry,
        style=body.style,
        theme=[spelt(entry) for entry in body.theme],
        down=[spelt(entry) for entry in body.down],
        any_order=body.any_order,
    )

    def present(made: DesignedGrid) -> Grid:
        patterns[made.grid] = made.pattern
        return made.grid

    problem = DesignProblem(shape, words, body.min_score, body.no_shared_roots, body.screen)
    run = replace(run.aside(wanted=_DESIGNS_SHOWN), seed=body.seed)
    search = generate(problem, run, present=present)
    found: list[Reply] = []
    for grid in search:
        typed = FillProblem(patterns[grid], words)
        found.append(_scored(typed, grid) | {"cells": typed.grid.cells})
        yield {"grids": found}
    yield {"grids": found} | outcome(search.summary)


def problem_of(body: FillBody) -> FillProblem:
    return FillProblem(
        body.spelt(body.grid),
        words_of(body),
        min_score=body.min_score,
        allow_repeats=body.allow_repeats,
        no_shared_roots=body.no_shared_roots,
        screen=body.screen,
    )


def _scored(problem: FillProblem, grid: Grid) -> Reply:
    """Describe a fill and its score. As in `best`, entries typed in full do not count."""
    filled = [slot for slot in grid.slots if EMPTY in problem.grid.entry(slot)]
    total = sum(score_of(problem, grid.entry(slot)) for slot in filled)
    return {"fill": grid.cells, "score": round(total, 6), "entries": len(filled)}


def _no_fill(problem: FillProblem, summary: Summary, run: Run) -> Iterator[Reply]:
    """Explain why there is no fill or, after a time-out, where the search failed most."""
    result = outcome(summary)
    if summary.status == Status.IMPOSSIBLE:
        yield {"reason": result["reason"]}
    if summary.status != Status.OUT_OF_MEMORY:
        diagnosis = diagnose(problem, "auto", run.aside())
        if diagnosis.summary.status != summary.status:
            # The search is repeated to explain it, and may then end another way.
            diagnosis = Diagnosis(summary=summary)
        result |= explained(diagnosis)
    yield result
