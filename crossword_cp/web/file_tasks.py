"""The tasks that read an uploaded file, or make one to download."""

import base64
import os
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory
from typing import TypeVar

from crossword_cp import InputError, Numbering, Puzzle, read_puzzle
from crossword_cp.errors import note
from crossword_cp.fill.analysis.review import symmetry_of
from crossword_cp.formats.puzzles.output import render
from crossword_cp.formats.puzzles.read import read_diagramless
from crossword_cp.solvers.run import Run
from crossword_cp.web.bodies import DownloadBody, FileBody, Upload
from crossword_cp.web.wording import Result

_T = TypeVar("_T")


def clues(body: FileBody, run: Run) -> Iterator[Result]:
    """A file's clue numbers as text for the clue box, and its size if it has one."""
    numbering, size = _read(body.file, read_diagramless)
    across = " ".join(_listed(numbering, number, "A") for number in numbering.across)
    down = " ".join(_listed(numbering, number, "D") for number in numbering.down)
    yield {"clues": f"Across: {across}\n\nDown: {down}", "size": size}


def puzzle(body: FileBody, run: Run) -> Iterator[Result]:
    """What the page shows of a puzzle file. It sends the file again to keep the rest."""
    found = _read(body.file, partial(read_puzzle, keep_accents=body.keep_accents))
    grid = found.grid
    yield {
        "cells": grid.cells,
        "bars_right": sorted(grid.bars_right),
        "bars_below": sorted(grid.bars_below),
        "circles": sorted({*found.circles, *found.shading}),
        "symmetry": symmetry_of(grid),
        "title": found.title,
        "author": found.author,
    }


def download(body: DownloadBody, run: Run) -> Iterator[Result]:
    grid = body.grid.grid(body.keep_accents)
    if body.original:
        read = partial(read_puzzle, keep_accents=body.keep_accents)
        made = _read(body.original, read).with_grid(grid)
    else:
        made = Puzzle(grid, diagramless=body.diagramless)
    data = render(replace(made, title=body.title, author=body.author), body.format, "the download")
    yield {"base64": base64.b64encode(data).decode()}


def _listed(numbering: Numbering, number: int, direction: str) -> str:
    length = numbering.lengths.get(f"{number}{direction}")
    answer = numbering.answers.get(f"{number}{direction}")
    return f"{number}{f'({length})' if length else ''}{f'={answer}' if answer else ''}"


def _read(upload: Upload, reader: Callable[[str], _T]) -> _T:
    """The readers take a path, so they get one of ours, and their messages get the user's name."""
    with TemporaryDirectory() as folder, warnings.catch_warnings(record=True) as notes:
        # .xd is the one format that may need its extension to be recognised.
        path = os.path.join(
            folder, "upload.xd" if upload.name.lower().endswith(".xd") else "upload"
        )
        with open(path, "wb") as file:
            file.write(upload.content())
        try:
            found = reader(path)
        except InputError as error:
            raise InputError(str(error).replace(path, upload.name)) from None
    for each in notes:
        note(str(each.message).replace(path, upload.name))
    return found
