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
from crossword_cp.web.wording import Result

_LIST_EXTENSIONS = (".dict", ".dic", ".dict.gz")
_BYTES_TO_JUDGE_BY = 1 << 16
# A word or a phrase, with two letters together and no sign of a block or a gap; then any fields.
_LIST_LINE = re.compile(r"""(?=[^;,\t]*[^\W_]{2})(?:[^\W_]|["'’&!/ -])+[.?]?(?:[;,\t].*)?""")
_SCORE = re.compile(r'[;,\t] ?"?\d')


def clues(body: FileBody, run: Run) -> Iterator[Result]:
    """A file's clue numbers as text for the clue box, its size if it has one, and its wording."""
    source = body.file.source()
    numbering, size = read_diagramless(source, body.charset)
    across = " ".join(_listed(numbering, number, "A") for number in numbering.across)
    down = " ".join(_listed(numbering, number, "D") for number in numbering.down)
    sheet = asdict(read_clue_sheet(source, body.charset))
    yield {"clues": f"Across: {across}\n\nDown: {down}", "size": size, "sheet": sheet}


def puzzle(body: FileBody, run: Run) -> Iterator[Result]:
    """The whole of a puzzle file: its grid, and the `document` that holds the rest."""
    if body.or_word_list and _is_word_list(body.file.name, body.file.content()):
        yield {"is_word_list": True}
        return
    found = read_puzzle(
        body.file.source(),
        dot_is_block=body.dot_is_block,
        keep_accents=body.keep_accents,
        charset=body.charset,
    )
    yield _described(found)


def clued(body: PuzzleBody, run: Run) -> Iterator[Result]:
    """A layout with its clues, as `puzzle` would give it."""
    yield _described(_whole(body))


def download(body: DownloadBody, run: Run) -> Iterator[Result]:
    made = _whole(body) if body.document else _from_parts(body)
    options: Result = {"unsolved": body.unsolved, "paper": body.paper, "contact": body.contact}
    data = render(made, body.format, "the download", **(options if body.format == "pdf" else {}))
    yield {"base64": base64.b64encode(data).decode()}


def _described(found: Puzzle) -> Result:
    grid = found.grid
    return {
        "cells": grid.cells,
        "bars_right": sorted(grid.bars_right),
        "bars_below": sorted(grid.bars_below),
        "circles": sorted({*found.circles, *found.shading}),
        "symmetry": symmetry_of(grid),
        "title": found.title,
        "author": found.author,
        "document": asdict(Document.of(found)),
    }


def _whole(body: PuzzleBody) -> Puzzle:
    grid, document = body.grid.as_typed(), body.document or Document()
    if body.clue_list is not None:
        pasted = read_clue_sheet(InMemory("the clue list", body.clue_list.encode()))
        wording = {**document.clues, **pasted.clues}
        document = replace(document, clues={s.name: wording.get(s.name, "") for s in grid.slots})
    return document.on(grid)


def _from_parts(body: DownloadBody) -> Puzzle:
    grid = body.grid.grid(body.keep_accents)
    made = Puzzle(grid, diagramless=body.diagramless)
    if body.original:
        made = read_puzzle(body.original.source(), keep_accents=body.keep_accents)
    return replace(made.with_grid(grid), title=body.title, author=body.author)


def _is_word_list(name: str, data: bytes) -> bool:
    """Nearly every line is a word, or many have scores. Bare words in a square are a grid."""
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
    return f"{number}{f'({length})' if length else ''}{f'={answer}' if answer else ''}"
