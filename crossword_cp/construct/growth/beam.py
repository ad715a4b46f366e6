"""Decide the cells of a window one by one, keeping the partial grids with the best beliefs."""

import math
from array import array
from collections.abc import Iterator
from itertools import takewhile
from random import Random
from typing import NamedTuple

from crossword_cp.construct.growth.window import Place, Window
from crossword_cp.native.growth._beam import Beam
from crossword_cp.native.growth._line import Line
from crossword_cp.native.growth._patterns import Patterns
from crossword_cp.native.growth._prefixes import Prefixes
from crossword_cp.puzzle.grid import BLOCK, Cell, Grid
from crossword_cp.puzzle.symmetry import orbit
from crossword_cp.solvers.run import Run

_LOOKAHEAD = 3
"""For how many rows two neighbouring columns are compared."""
_VARIANCE_OF_A_BLOCK, _LEAST_VARIANCE = 0.3, 0.5
_NOISY_STEPS, _NOISE = 26, 0.3
"""In the first steps, the log of a symbol's weight has this much noise, so that beams differ."""


class _Settings(NamedTuple):
    """What the kernel is told."""

    margin: float = 2.0
    """The most that the agreement of two columns is taken to add to an estimate."""
    least_affinity: float = 0.005
    """However badly two columns seem to agree in a row, their weight falls only to this."""
    crowd_penalty: float = 0.3
    """What a partial grid loses for each unit of the log of the number of its relatives."""
    steps_per_generation: int = 7


def grown(window: Window, symmetry: str, size: int, random: Random, run: Run) -> Iterator[Grid]:
    """Fill a window by a beam of this size, and yield the best grid of each pattern, best first.

    If no symbol fits somewhere, the grids are yielded as far as they had come.
    """
    grid, view, vocabulary = window.grid, window.view, window.vocabulary
    rows = [sum((grid[cell] != BLOCK) << c for c, cell in enumerate(row)) for row in view]
    blocks = grid.height * grid.width - len(grid.white_cells())
    patterns = Patterns(rows, len(view[0]), blocks + window.spare_blocks)
    words, salt = (vocabulary.values, vocabulary.keys), random.getrandbits(60)
    beam = Beam(patterns, *words, len(window.cells), size, salt, _Settings())
    bits = {cell: 32 * r + c for r, row in enumerate(view) for c, cell in enumerate(row)}
    prefixes: dict[Line, Prefixes] = {}
    for step, (cell, (due, stiffness)) in enumerate(zip(window.cells, _paces(window), strict=True)):
        run.tick()
        (r, c), (across, down) = divmod(bits[cell], 32), window.cells[cell].places
        for line, depth in ((across.line, 0), (down.line, _LOOKAHEAD)):
            if line not in prefixes:
                prefixes[line] = Prefixes(line, depth)
        # The first of a symmetric set of cells decides the colour of all.
        images = sorted(bits[x] for x in orbit(symmetry, cell, grid.height, grid.width) - {cell})
        is_first = all(image > bits[cell] for image in images)
        patterns.aim([bits[cell], *images], is_first, blocks + due, stiffness)
        below = _open_beside(window, r, c)
        left = prefixes[window.cells[view[r][c - 1]].down.line] if below else None
        noise = _NOISE if step < _NOISY_STEPS else 0
        priors = array("f", (random.gauss(0, noise) for _ in vocabulary.alphabet))
        priors[0] += math.log(window.block_weight)
        if not beam.step(prefixes[across.line], prefixes[down.line], c, priors, left, below):
            break
    for symbols in beam.best_by_pattern():
        texts = dict(zip(window.cells, map(vocabulary.alphabet.__getitem__, symbols), strict=False))
        yield grid.with_cells(
            texts | dict.fromkeys(_images_of_blocks(texts, symmetry, grid), BLOCK)
        )


def _images_of_blocks(texts: dict[Cell, str], symmetry: str, grid: Grid) -> Iterator[Cell]:
    for cell, text in texts.items():
        if text == BLOCK:
            yield from orbit(symmetry, cell, grid.height, grid.width)


def _open_beside(window: Window, r: int, c: int) -> list[Place]:
    """Give the places in their rows of the cells below one, while those to their left are open."""
    cells = window.cells
    rows = window.view[r : r + 1 + _LOOKAHEAD] if c else []
    both_open = takewhile(lambda row: row[c - 1] in cells and row[c] in cells, rows)
    return [cells[row[c]].across for row in both_open][1:]


def _paces(window: Window) -> Iterator[tuple[float, float]]:
    """Yield for each step how many of the spare blocks are due, and how stiffly that is held.

    A partial grid that has spent its blocks early looks good, and will not be finished. So its
    count is weighed by a normal curve round the expected one, which narrows towards the end.
    """
    chances = list(map(window.chance_of_a_block, window.cells.values()))
    scale, due = window.spare_blocks / max(sum(chances), window.spare_blocks, 1e-9), 0.0
    for chance in chances:
        due += scale * chance
        yield due, 0.5 / (_VARIANCE_OF_A_BLOCK * (window.spare_blocks - due) + _LEAST_VARIANCE)
