"""Write a puzzle as a PDF: a manuscript for an editor, or a page for a solver."""

import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from threading import Lock
from typing import Any

from crossword_cp.errors import InputError, note
from crossword_cp.formats.markup import one_line
from crossword_cp.formats.render.figure import emphasised
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.enumeration import is_blank
from crossword_cp.puzzle.grid import EMPTY

PAPERS = {"letter": (612.0, 792.0), "a4": (595.276, 841.89)}
# ReportLab takes time that grows with the square of a paragraph's length.
_LONGEST_TEXT = 20_000
# Its fonts are shared by every document, and hold the state of the one being written.
_one_at_a_time = Lock()


def write(puzzle: Puzzle, warn: Callable[[str], None], **choices: Any) -> bytes:
    return puzzle_pdf(puzzle, warn=warn, **choices)


def puzzle_pdf(
    puzzle: Puzzle,
    *,
    unsolved: bool = False,
    paper: str = "letter",
    contact: str | Sequence[str] = (),
    hints: bool = True,
    font: str | None = None,
    warn: Callable[[str], None] = note,
) -> bytes:
    """A manuscript headed by the lines of `contact`, or with `unsolved` a solver's one-page copy.

    A grid with no letter, such as a layout, has no solution to submit, so without `contact` it
    is printed as a page to solve on. `paper` is `letter` or `a4`. `hints` prints a diagramless's
    hints, or else its symmetry and first square, upside down. `font` is a TrueType file, for
    other scripts.
    """
    from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate

    from crossword_cp.formats.render import manuscript, solver_copy
    from crossword_cp.formats.render.typesetter import Typesetter

    if not (page := PAPERS.get(paper.lower())):
        raise InputError(f"the paper is {' or '.join(PAPERS)}, not {paper!r}")
    lines = [line for line in ([contact] if isinstance(contact, str) else contact) if line.strip()]
    texts = (puzzle.title, puzzle.author, puzzle.copyright, puzzle.notes, *puzzle.clues.values())
    if max(map(len, (*texts, *lines))) > _LONGEST_TEXT:
        raise InputError(
            f"a clue, note or credit is past the limit of {_LONGEST_TEXT:,} characters"
        )
    white = [puzzle.grid[cell] for cell in puzzle.grid.white_cells()]
    empty = white.count(EMPTY)
    if empty == len(white) and not (unsolved or lines):
        puzzle, unsolved = replace(puzzle, diagramless=False), True
    else:
        _warn_of_blank_clues(puzzle, warn)
    if empty and not unsolved:
        warn(f"the manuscript's grid has {empty} empty {'cell' if empty == 1 else 'cells'}")
    if unsolved and puzzle.diagramless and (puzzle.circles or puzzle.shading or puzzle.revealed):
        warn("circles, shading and revealed letters are left out, since they give the layout away")
    margin = solver_copy.MARGIN if unsolved else manuscript.MARGIN
    width, height = page[0] - 2 * margin, page[1] - 2 * margin
    title, author = (_bare(text) for text in (puzzle.title, puzzle.author))
    template = PageTemplate(frames=[Frame(margin, margin, width, height, 0, 0, 0, 0)])
    file = io.BytesIO()
    with _one_at_a_time:
        setter = Typesetter(font)
        if unsolved:
            story, fits = solver_copy.story(puzzle, hints, width, height, setter)
            if not fits:
                warn("this puzzle would be too small to read on one page, so it takes more room")
        else:
            story = list(manuscript.story(puzzle, lines, width, height, setter))
            credit = " · ".join(filter(None, [title, author]))
            template.onPageEnd = lambda canvas, _: manuscript.footer(canvas, credit, width, setter)
        BaseDocTemplate(
            file,
            pagesize=page,
            pageTemplates=[template],
            title=title or "Crossword",
            author=author,
            subject="",
            creator="crossword-cp",
            initialFontName=setter.regular,
            invariant=True,
        ).build(story)
    setter.report(warn)
    return file.getvalue()


def _bare(text: str) -> str:
    return "".join(run for run, _ in emphasised(one_line(text)))


def _warn_of_blank_clues(puzzle: Puzzle, warn: Callable[[str], None]) -> None:
    slots = puzzle.grid.slots
    if blank := [slot for slot in slots if is_blank(puzzle.clues.get(slot.name, ""))]:
        warn(f"there is no clue for {len(blank)} of the {len(slots)} entries, from {blank[0]} on")
