"""The tasks that read an uploaded file, or make one to download."""

import base64
import re
from collections.abc import Iterator
from dataclasses import asdict, replace

from crossword_cp import InputError, Numbering, Puzzle, read_puzzle
from crossword_cp.fill.analysis.shape import symmetry_of
from crossword_cp.formats.files import InMemory, decode, unpack
from crossword_cp.formats.puzzles.output import render
from crossword_cp.formats.puzzles.read import read_clue_sheet, read_diagramless
from crossword_cp.formats.words.read import MAX_LIST_BYTES
from crossword_cp.solvers.run import Run
from crossword_cp.web.bodies import Document, DownloadBody, FileBody, PuzzleBody
from crossword_cp.web.wording import Reply

_LIST_EXTENSIONS = (".dict", ".dic", ".dict.gz")
_BYTES_TO_JUDGE_BY = 1 << 16
# A word or a phrase, with two letters together and no sign of a block or a gap; then any fields.
_LIST_LINE = re.compile(r"""(?=[^;,\t]*[^\W_]{2})(?:[^\W_]|["'’&!/ -])+[.?]?(?:[;,\t].*)?""")
_SCORE = re.compile(r'[;,\t] ?"?\d')


def clues(body: FileBody, run: Run) -> Iterator[Reply]:
    """Read a file's clue numbers as text for the clue box, with its size and its wording."""
    source = body.file.source()
    numbering, size = read_diagramless(source, body.charset)
    across = " ".join(_listed(numbering, number, "A") for number in numbering.across)
    down = " ".join(_listed(numbering, number, "D") for number in numbering.down)
    sheet = asdict(read_clue_sheet(source, body.charset))
    yield {"clues": f"Across: {across}\n\nDown: {down}", "size": size, "sheet": sheet}


def puzzle(body: FileBody, run: Run) -> Iterator[Reply]:
    """Read a puzzle file as its grid and the `document` that holds the rest."""
    if body.or_word_list and _is_word_list(body.file.name, body.file.content()):
        yield {"is_word_list": True}
        return
    found = read_puzzle(
        body.file.source(),
        dot_is_block=body.dot_is_block,
        # A cell is shown and saved as the file has it; only a search folds its accents.
        keep_accents=True,
        charset=body.charset,
    )
    yield _described(found)


def clued(body: PuzzleBody, run: Run) -> Iterator[Reply]:
    """Put the clues on a layout, and describe it as `puzzle` does."""
    yield _described(_puzzle_of(body))


def download(body: DownloadBody, run: Run) -> Iterator[Reply]:
    made = _puzzle_of(body)
    options: Reply = {"unsolved": body.unsolved, "paper": body.paper, "contact": body.contact}
    data = render(made, body.format, "the download", **(options if body.format == "pdf" else {}))
    yield {"base64": base64.b64encode(data).decode()}


def _described(found: Puzzle) -> Reply:
    grid = found.grid
    return {
        "cells": grid.cells,
        "bars_right": sorted(grid.bars_right),
        "bars_below": sorted(grid.bars_below),
        "symmetry": symmetry_of(grid),
        "document": asdict(Document.of(found)),
    }


def _puzzle_of(body: PuzzleBody) -> Puzzle:
    grid, document = body.grid.as_typed(), body.document
    if body.clue_list is not None:
        pasted = read_clue_sheet(InMemory("the clue list", body.clue_list.encode()))
        wording = {**document.clues, **pasted.clues}
        document = replace(document, clues={s.name: wording.get(s.name, "") for s in grid.slots})
    return document.on(grid)


def _is_word_list(name: str, data: bytes) -> bool:
    """Say whether nearly every line is a word, or many have scores. A word square is a grid."""
    if name.lower().endswith(_LIST_EXTENSIONS):
        return True
    try:
        opening = unpack(data, name, MAX_LIST_BYTES)[:_BYTES_TO_JUDGE_BY]
        text = decode(opening, name, lambda _: None)
    except InputError:
        return False
    lines = [line.strip() for line in text.splitlines() if line.strip() and line[:2] != "# "]
    if all(line.isalpha() and len(line) == len(lines) for line in lines):
        return False
    words = [line for line in lines if _LIST_LINE.fullmatch(line[:80])]
    scored = [line for line in words if _SCORE.search(line)]
    return len(words) >= 0.9 * len(lines) or len(scored) >= 0.4 * len(lines)


def _listed(numbering: Numbering, number: int, direction: str) -> str:
    length = numbering.lengths.get(f"{number}{direction}")
    answer = numbering.answers.get(f"{number}{direction}")
    text = f"{number}({length})" if length else str(number)
    return f"{text}={answer}" if answer else text
