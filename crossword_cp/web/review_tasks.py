"""What the Fill tab says of a puzzle as it is edited. None of it takes a search."""

from collections import defaultdict
from collections.abc import Iterator

from crossword_cp.fill.analysis.fillability import fillability as fillability_of
from crossword_cp.fill.analysis.remark import Remark
from crossword_cp.fill.analysis.review import remarks
from crossword_cp.puzzle.grid import EMPTY
from crossword_cp.solvers.run import Run
from crossword_cp.web.bodies import FillBody, ReviewBody
from crossword_cp.web.fill_tasks import problem_of
from crossword_cp.web.wording import Reply, reworded

# A slot with no more words than this is worth filling first.
_TIGHT = 5
_ABOUT_A_CLUE = ("repeated clue", "answer in clue")


def review(body: ReviewBody, run: Run) -> Iterator[Reply]:
    """Count the words, score each whole entry, and make an editor's remarks."""
    problem = problem_of(body)
    grid, words = problem.grid, problem.words
    entries = {slot.name: grid.entry(slot) for slot in grid.slots}
    puzzle = body.document.on(grid)
    found = [
        remark._replace(text=_worded(remark, body))
        for remark in remarks(puzzle, words, symmetry=body.symmetry, style=body.style)
        # That every clue is blank is no news to someone who has not begun them.
        if puzzle.clues or remark.kind != "blank clue"
    ]
    by_clue = defaultdict(list)
    for remark in found:
        if remark.kind in _ABOUT_A_CLUE:
            for name in remark.slots:
                by_clue[name].append(remark.text)
    yield {
        "words": len(words),
        "scores": {name: words.score(word) for name, word in entries.items() if EMPTY not in word},
        "points": [{"text": remark.text, "cells": remark.cells} for remark in found],
        "clue_remarks": by_clue,
    }


def fillability(body: FillBody, run: Run) -> Iterator[Reply]:
    """Find the slots that have few words or none, and the letters that the crossings force."""
    found = fillability_of(problem_of(body), run)
    fewest_first = sorted(found.words.items(), key=lambda pair: pair[1])
    yield {
        "dead": [name for name, count in fewest_first if not count],
        "tight": {name: count for name, count in fewest_first if 0 < count <= _TIGHT},
        "forced": [(*cell, letter) for cell, letter in found.forced.items()],
    }


def _worded(remark: Remark, body: ReviewBody) -> str:
    if remark.kind == "symmetry" and body.symmetry:
        return "the blocks do not have the symmetry that is chosen"
    return reworded(remark.text)
