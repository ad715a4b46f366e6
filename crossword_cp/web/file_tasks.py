"""The tasks that read an uploaded file, or make one to download."""

import base64
from collections.abc import Iterator
from dataclasses import asdict, replace

import crossword_cp as cw
from crossword_cp.web.bodies import Document, DownloadBody, FileBody, Limits, PuzzleBody
from crossword_cp.web.wording import Reply


def clues(body: FileBody, limits: Limits) -> Iterator[Reply]:
    """Read a file's clue numbers as text for the clue box, with its size and its wording."""
    source = body.file.source()
    numbering, size = cw.read_diagramless(source, body.charset)
    across = " ".join(_listed(numbering, number, "A") for number in numbering.across)
    down = " ".join(_listed(numbering, number, "D") for number in numbering.down)
    sheet = asdict(cw.read_clue_sheet(source, body.charset))
    yield {"clues": f"Across: {across}\n\nDown: {down}", "size": size, "sheet": sheet}


def puzzle(body: FileBody, limits: Limits) -> Iterator[Reply]:
    """Read a puzzle file as its grid and the `document` that holds the rest."""
    if body.or_word_list and _is_word_list(body):
        yield {"is_word_list": True}
    else:
        yield described(_read(body))


def clued(body: PuzzleBody, limits: Limits) -> Iterator[Reply]:
    """Put the clues on a layout, and describe it as `puzzle` does."""
    yield described(_puzzle_of(body))


def download(body: DownloadBody, limits: Limits) -> Iterator[Reply]:
    made = _puzzle_of(body)
    if made.links:
        # This gives each cross-reference its present number, and warns of those that are broken.
        made = made.with_grid(made.grid)
    if body.source:
        # Only the extras are carried over, since the page has its own clues and markings.
        opened = _read(body.source)
        carried = cw.Puzzle(opened.grid, extras=opened.extras).with_grid(made.grid)
        made = replace(made, extras=carried.extras)
    options: Reply = {"name": "the download", "unsolved": body.unsolved}
    if body.format == "pdf":
        options |= {"paper": body.paper, "contact": None if body.unsolved else body.contact}
    yield {"base64": base64.b64encode(cw.puzzle_to_bytes(made, body.format, **options)).decode()}


def _is_word_list(body: FileBody) -> bool:
    if not cw.is_word_list(body.file.source()):
        return False
    if not body.prefers_grid:
        return True
    try:
        return any(len(text) > 1 for row in _read(body).grid.cells for text in row)
    except cw.InputError:
        return True


def _read(body: FileBody) -> cw.Puzzle:
    # A cell is shown and saved as the file has it; only a search folds its accents.
    puzzle = cw.read_puzzle(
        body.file.source(), dot_is_block=body.dot_is_block, keep_accents=True, charset=body.charset
    )
    # Two typed letters are kept as a rebus is. The page has no place for the rest.
    if puzzle.grid.paths or any("." in pair for pair in puzzle.grid.pairs.values()):
        puzzle.grid.require_ordinary("this page")
    return puzzle


def described(found: cw.Puzzle) -> Reply:
    """Describe a puzzle. If it has extras, the page keeps its file under the name in `source`."""
    grid = found.grid
    return {
        "cells": grid.cells,
        "bars_right": sorted(grid.bars_right),
        "bars_below": sorted(grid.bars_below),
        "wild": sorted(grid.wild),
        "symmetry": cw.symmetry_of(grid),
        "document": asdict(Document.of(found)),
        "source": found.source_digest if found.extras else None,
    }


def _puzzle_of(body: PuzzleBody) -> cw.Puzzle:
    grid, document = cw.Grid(**vars(body.grid)), body.document
    if body.clue_list is not None:
        pasted = cw.read_clue_sheet(cw.InMemory("the clue list", body.clue_list.encode()))
        wording = {**document.clues, **pasted.clues}
        document = replace(document, clues={s.name: wording.get(s.name, "") for s in grid.slots})
    return document.on(grid)


def _listed(numbering: cw.Numbering, number: int, direction: str) -> str:
    length = numbering.lengths.get(f"{number}{direction}")
    answer = numbering.answers.get(f"{number}{direction}")
    text = f"{number}({length})" if length else str(number)
    return f"{text}={answer}" if answer else text
