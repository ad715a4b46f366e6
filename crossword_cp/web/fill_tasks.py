"""The tasks of the Fill tab."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from itertools import product
from operator import itemgetter

import crossword_cp as cw
from crossword_cp.puzzle.grid import EMPTY
from crossword_cp.puzzle.references import follow
from crossword_cp.web.bodies import (
    CandidatesBody,
    DesignBody,
    FillBody,
    Limits,
    PolishBody,
    PuzzleBody,
    ReviewBody,
    ReworkBody,
)
from crossword_cp.web.file_tasks import described
from crossword_cp.web.word_tasks import words_of
from crossword_cp.web.wording import Reply, explained, fix, outcome, reworded, setting_fix

_CANDIDATES_SHOWN = 40
_DESIGNS_SHOWN = 6
_SECONDS_FOR_A_FIRST_LOOK = 0.4
# A slot with no more words than this is worth filling first.
_TIGHT = 5
_ABOUT_WEAK_ENTRIES = ("weak", "glue")
_ABOUT_A_CLUE = ("repeated clue", "answer in clue", "reference", "enumeration", "offensive clue")


def fill(body: FillBody, limits: Limits) -> Iterator[Reply]:
    problem = _problem_of(body)
    answer = cw.first(problem, seed=body.seed, **limits())
    if answer.grid:
        yield _scored(problem, answer.grid) | outcome(answer.summary)
    else:
        yield from _no_fill(problem, answer.summary, limits)


def polish(body: PolishBody, limits: Limits) -> Iterator[Reply]:
    """Polish the fill, and give an account of what would change."""
    found = cw.polish(
        _problem_of(body),
        body.puzzle(),
        keep=body.keep,
        move_blocks=body.move_blocks,
        seed=body.seed,
        **limits(),
    )
    yield outcome(found.summary) | {
        "fill": found.grid.cells if found.grid else None,
        "gone": [entry.word for entry in found.gone],
        "new": [entry.word for entry in found.new],
        "blocks_added": len(found.blocks_added),
        "blocks_removed": len(found.blocks_removed),
        "weak_before": len(found.before.flaws),
        "weak": _weak_entries(found.after),
    }


def candidates(body: CandidatesBody, limits: Limits) -> Iterator[Reply]:
    """List a slot's words quickly and then, if some are unproved, search for longer."""
    problem = _problem_of(body)
    first_look = limits()
    first_look["timeout"] = _SECONDS_FOR_A_FIRST_LOOK
    ranked = cw.candidates(problem, body.slot, limit=_CANDIDATES_SHOWN, **first_look)
    if ranked.summary.status == cw.Status.TIMEOUT:
        yield {"words": list(map(asdict, ranked.words))}
        ranked = cw.candidates(problem, body.slot, limit=_CANDIDATES_SHOWN, **limits())
    yield {"words": list(map(asdict, ranked.words))} | outcome(ranked.summary)


def rework(body: ReworkBody, limits: Limits) -> Iterator[Reply]:
    """Find fills that change as little as they can, each with its gain in score."""
    problem, puzzle = _problem_of(body), body.puzzle()
    options = {"keep": body.keep, "seed": body.seed, **limits()}
    if body.corner:
        search = cw.refill(problem, puzzle.grid, body.corner, **options)
    else:
        search = cw.rework(problem, puzzle, body.replace, **options)
    before = _scored(problem, puzzle.grid)["score"]
    found: list[Reply] = []
    for grid in search:
        found.append({"fill": grid.cells, "gain": _scored(problem, grid)["score"] - before})
        yield {"alternatives": found}
    yield {"alternatives": found} | outcome(search.summary)


def design(body: DesignBody, limits: Limits) -> Iterator[Reply]:
    """Design and fill grids round a theme, and describe each as a puzzle with its score."""
    words = words_of(body)
    shape = cw.Design(
        body.height,
        body.width,
        symmetry=body.symmetry,
        style=body.style,
        theme=body.theme,
        down=body.down,
        pins=body.pins,
        any_order=body.any_order,
        keep_accents=body.keep_accents,
        language=body.language,
    )
    options = {"pool": body.pool, "pick": body.pick, "seed": body.seed, **body.rules(), **limits()}
    search = cw.generate(shape, words, limit=_DESIGNS_SHOWN, **options)
    found: list[Reply] = []
    for grid in search:
        problem = cw.FillProblem(search.designed[-1].pattern, words)
        found.append(described(cw.new_puzzle(search, grid)) | _scored(problem, grid))
        yield {"grids": found}
    yield {"grids": found} | outcome(search.summary)


def review(body: ReviewBody, limits: Limits) -> Iterator[Reply]:
    """Count the words, score each whole entry, and make an editor's remarks."""
    puzzle, words = body.puzzle(), words_of(body)
    grid = puzzle.grid
    points, by_clue = [], defaultdict(list)
    blamed: set[str] = set()
    for remark in cw.review(puzzle, words, symmetry=body.symmetry, style=body.style):
        # The page lists these entries one by one, each with its reason.
        if remark.kind in _ABOUT_WEAK_ENTRIES:
            blamed.update(remark.slots)
            continue
        # That every clue is blank is no news to someone who has not begun them.
        if remark.kind == "blank clue" and not puzzle.clues:
            continue
        text = reworded(remark.text)
        if remark.kind == "symmetry" and body.symmetry:
            text = "the blocks do not have the symmetry that is chosen"
        points.append({"text": text, "cells": remark.cells})
        if remark.kind in _ABOUT_A_CLUE:
            for name in remark.slots:
                by_clue[name].append(text)
    entries = {slot.name: grid.entry(slot) for slot in grid.slots}
    scores = {name: words.score(word) for name, word in entries.items() if EMPTY not in word}
    # The user may vouch for a reference whose entry has changed, but not for one that names none.
    doubted = [
        name
        for name in puzzle.links
        if (clue := puzzle.linked_clue(name)).faults and not follow(clue.text, {}, grid).faults
    ]
    flaws = _weak_entries(cw.judge(puzzle, words)) if blamed else []
    weak = [entry for entry in flaws if entry["slot"] in blamed]
    about_clues = {"clue_remarks": by_clue, "doubted": doubted}
    yield {"words": len(words), "scores": scores, "points": points, "weak": weak} | about_clues


def references(body: PuzzleBody, limits: Limits) -> Iterator[Reply]:
    """Give each clue its text and its links under the grid's present numbers."""
    puzzle = body.document.on(cw.Grid(**vars(body.grid)))
    clues = {}
    for name in puzzle.clues:
        text, links, _ = puzzle.linked_clue(name)
        clues[name] = {"text": text, "links": {to: asdict(link) for to, link in links.items()}}
    yield {"clues": clues}


def fillability(body: FillBody, limits: Limits) -> Iterator[Reply]:
    """Find the slots that have few words or none, and the letters that the crossings force."""
    found = cw.fillability(_problem_of(body))
    fewest_first = sorted(found.words.items(), key=itemgetter(1))
    yield {
        "dead": [name for name, count in fewest_first if not count],
        "tight": {name: count for name, count in fewest_first if 0 < count <= _TIGHT},
        "forced": [(*cell, letter) for cell, letter in found.forced.items()],
    }


def _problem_of(body: FillBody) -> cw.FillProblem:
    grid = body.spelt(body.grid)
    return cw.FillProblem(grid, words_of(body), allow_repeats=body.allow_repeats, **body.rules())


def _scored(problem: cw.FillProblem, grid: cw.Grid) -> Reply:
    scores = [entry.score for entry in cw.scores(problem, grid)]
    return {"fill": grid.cells, "score": round(sum(scores), 6), "entries": len(scores)}


def _weak_entries(verdict: cw.Verdict) -> list[Reply]:
    """List the entries that are glue or worse, each with the `kind` of mark that it gets."""
    return [
        {
            "slot": entry.slot.name,
            "word": entry.word,
            "kind": "glue" if entry.merit.name == "GLUE" else "weak",
            "reason": entry.reason,
        }
        for entry in verdict.flaws
    ]


def _no_fill(problem: cw.FillProblem, summary: cw.Summary, limits: Limits) -> Iterator[Reply]:
    """Explain why there is no fill or, after a time-out, where the search failed most."""
    if summary.status == cw.Status.IMPOSSIBLE:
        yield {"reason": outcome(summary)["reason"]}
    why = cw.explain(problem, after=summary, **limits())
    yield explained(why, [_fix_for(remedy, problem.grid) for remedy in why.remedies])


def _fix_for(remedy: cw.Remedy, old: cw.Grid) -> Reply:
    if not (new := remedy.changes.get("grid")):
        return setting_fix(remedy)
    cells = product(range(old.height), range(old.width))
    return fix(str(remedy), {cell: new[cell] for cell in cells if new[cell] != old[cell]})
