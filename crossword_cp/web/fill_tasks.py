"""The tasks of the Fill tab."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from functools import lru_cache

import crossword_cp as api
from crossword_cp import FillProblem, Grid, InputError, Status, Summary, WordList
from crossword_cp.api import diagnose
from crossword_cp.fill.problem import score_of
from crossword_cp.formats.files import read_bytes
from crossword_cp.formats.words.read import BUNDLED, words_from_bytes
from crossword_cp.puzzle.grid import EMPTY
from crossword_cp.solvers.run import Run
from crossword_cp.web.bodies import CandidatesBody, FillBody, ImproveBody
from crossword_cp.web.wording import Result, explained, outcome

_CANDIDATES_SHOWN = 40
_SECONDS_FOR_A_FIRST_LOOK = 0.4


def fill(body: FillBody, run: Run) -> Iterator[Result]:
    problem = _problem(body)
    search = api.solve(
        problem, limit=1, seed=body.seed, timeout=run.remaining, on_progress=run.on_progress
    )
    for grid in search:
        yield _scored(problem, grid) | outcome(search.summary)
        return
    yield from _no_fill(problem, search.summary, run)


def improve(body: ImproveBody, run: Run) -> Iterator[Result]:
    """Ever better fills, none of them worse than the valid one that the page already has."""
    problem = _problem(body)
    best: Result = {}
    if body.current and not api.check(problem, current := body.current.grid(body.keep_accents)):
        yield (best := _scored(problem, current))
    search = api.best(problem, seed=body.seed, timeout=run.remaining, on_progress=run.on_progress)
    for grid in search:
        found = _scored(problem, grid)
        if found["score"] > best.get("score", -math.inf):
            yield (best := found)
    summary = search.summary
    if summary.count:
        yield best | outcome(summary) | {"bound": summary.bound, "optimal": summary.optimal}
    elif best:
        yield best | outcome(summary)
    else:
        yield from _no_fill(problem, summary, run)


def candidates(body: CandidatesBody, run: Run) -> Iterator[Result]:
    """A first look at a slot's words and then, if that left some unproved, a longer one."""
    problem = _problem(body)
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


def review(body: FillBody, run: Run) -> Iterator[Result]:
    """How many words the lists have, each whole entry's score, and an editor's remarks."""
    problem = _problem(body)
    grid, words = problem.grid, problem.words
    entries = {slot.name: grid.entry(slot) for slot in grid.slots}
    yield {
        "words": len(words),
        "scores": {name: words.score(word) for name, word in entries.items() if EMPTY not in word},
        "remarks": api.review(grid, words),
    }


def _problem(body: FillBody) -> FillProblem:
    return FillProblem(
        body.grid.grid(body.keep_accents),
        _words(body),
        min_score=body.min_score,
        allow_repeats=body.allow_repeats,
    )


def _words(body: FillBody) -> WordList:
    if not body.lists:
        if not body.bundled:
            raise InputError("there is no word list: add one, or switch the bundled list on")
        return _bundled_words(body.keep_accents)
    contents = [(upload.name, upload.content()) for upload in body.lists]
    if body.bundled:
        contents.append(("the bundled list", read_bytes(BUNDLED)))
    return words_from_bytes(contents, body.keep_accents)


@lru_cache(maxsize=1)
def _bundled_words(keep_accents: bool) -> WordList:
    """The child outlives a request, and a list keeps the indexes that were built over it."""
    return api.read_words(keep_accents=keep_accents)


def _scored(problem: FillProblem, grid: Grid) -> Result:
    """As in `best`, the entries that were typed in full do not count."""
    filled = [slot for slot in grid.slots if EMPTY in problem.grid.entry(slot)]
    total = sum(score_of(problem, grid.entry(slot)) for slot in filled)
    return {"fill": grid.cells, "score": round(total, 6), "entries": len(filled)}


def _no_fill(problem: FillProblem, summary: Summary, run: Run) -> Iterator[Result]:
    """The conflict if there is no fill; after a time-out, the slots where the search failed."""
    result = outcome(summary)
    if summary.status == Status.IMPOSSIBLE:
        yield {"reason": result["reason"]}
    if summary.status != Status.OUT_OF_MEMORY:
        result |= explained(diagnose(problem, "auto", run.aside()))
    yield result
