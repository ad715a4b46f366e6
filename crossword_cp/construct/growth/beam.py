"""Decide the cells of a window one by one, keeping the partial grids with the best beliefs."""

import math
from array import array
from collections.abc import Iterator
from itertools import accumulate, takewhile
from typing import NamedTuple

from crossword_cp.construct.growth.window import Place, Weights, Window
from crossword_cp.native.growth._beam import Beam
from crossword_cp.native.growth._line import Line
from crossword_cp.native.growth._patterns import Patterns
from crossword_cp.native.growth._prefixes import Prefixes
from crossword_cp.puzzle.grid import BLOCK, Cell, Grid
from crossword_cp.puzzle.symmetry import orbit
from crossword_cp.solvers.run import Run

_LOOKAHEAD = 3
"""For how many rows two neighbouring columns are compared."""
_VARIANCE_OF_A_BLOCK, _LEAST_VARIANCE = 0.5, 0.5
_EFFORT_OF_A_STEP, _EFFORT_OF_A_PARTIAL_GRID = 1.5e-4, 4e-7


class _Settings(NamedTuple):
    """What the kernels are told."""

    shortest: int
    most_blocks: int
    most_entries: int
    allows_semi_closures: bool
    margin: float = 2.0
    least_affinity: float = 0.02
    """However badly two columns seem to agree in a row, their weight falls only to this."""
    crowd_penalty: float = 0.3
    steps_per_generation: int = 7


def grown(
    window: Window, weights: Weights, cells: int, width: int, salt: int, run: Run
) -> Iterator[Grid]:
    """Decide this many of the window's cells, and yield the best grid of each pattern, best first.

    It stops early if no symbol fits. The cells that it leaves stay empty, or become blocks.
    """
    limits, view, vocabulary = window.limits, window.view, window.vocabulary
    style = limits.style
    # A part that hangs by one cell is no fault in an American grid, but no editor wants one.
    settings = _Settings(
        style.min_length, limits.most_blocks, limits.most_entries, style.is_lattice
    )
    rows = [sum((window.grid[cell] != BLOCK) << c for c, cell in enumerate(row)) for row in view]
    patterns = Patterns(rows, len(view[0]), settings)
    beam = Beam(patterns, vocabulary.values, vocabulary.keys, cells, width, salt, settings)
    seen_at = {cell: (r, c) for r, row in enumerate(view) for c, cell in enumerate(row)}
    order = list(window.cells)[:cells]
    size = window.grid.height, window.grid.width
    rings = [sorted(map(seen_at.__getitem__, orbit(limits.symmetry, c, *size))) for c in order]
    leads = [ring[0] == seen_at[cell] for cell, ring in zip(order, rings, strict=True)]
    expected = [
        window.cells[cell].chance_of_a_block(weights.block) * len(ring) * is_first
        for cell, ring, is_first in zip(order, rings, leads, strict=True)
    ]
    paces = _paces(expected, window, *patterns.first_counts)
    prefixes: dict[Line, Prefixes] = {}
    for cell, ring, is_first, pace in zip(order, rings, leads, paces, strict=True):
        (r, c), (across, down) = seen_at[cell], window.cells[cell].places
        for line, depth in ((across.line, 0), (down.line, _LOOKAHEAD)):
            if line not in prefixes:
                prefixes[line] = Prefixes(line, depth)
        bits = [32 * y + x for y, x in sorted(ring, key=(r, c).__ne__)]
        patterns.aim(bits, is_first and window.cells[cell].prior[0] > 0, *pace)
        below = _open_beside(window, r, c)
        left = prefixes[window.cells[view[r][c - 1]].places[1].line] if below else None
        priors = _log_priors(window, cell, weights, is_first)
        if not beam.step(prefixes[across.line], prefixes[down.line], c, priors, left, below):
            break
        run.tick()
        run.spend(_EFFORT_OF_A_STEP + _EFFORT_OF_A_PARTIAL_GRID * len(beam))
    for symbols in beam.best_by_pattern(are_whole=cells == len(window.cells)):
        texts = {cell: vocabulary.alphabet[x] for cell, x in zip(order, symbols, strict=False)}
        blocks = [cell for cell in texts if texts[cell] == BLOCK]
        images = (image for cell in blocks for image in orbit(limits.symmetry, cell, *size))
        yield window.grid.with_cells(texts | dict.fromkeys(images, BLOCK))


def _log_priors(window: Window, cell: Cell, weights: Weights, is_first: bool) -> "array[float]":
    """The first cell of a symmetric set has already paid for a block at the others."""
    priors = window.cells[cell].weights(weights.block)
    if not is_first:
        priors[0] = 1 / (window.cells[cell].block_odds or 1)
    return array("f", [math.log(prior) if prior > 0 else -1e30 for prior in priors])


def _open_beside(window: Window, r: int, c: int) -> list[Place]:
    """Give the places in their rows of the cells below one, while those to their left are open."""
    rows = window.view[r : r + 1 + _LOOKAHEAD] if c else []
    both_open = takewhile(lambda row: {row[c - 1], row[c]} <= window.cells.keys(), rows)
    return [window.cells[row[c]].places[0] for row in both_open][1:]


def _paces(
    expected: list[float], window: Window, blocks: int, entries: int
) -> Iterator[tuple[tuple[float, float], tuple[float, float]]]:
    """Yield for each step the blocks and the entries that are due, each with its stiffness.

    A partial grid that has spent its blocks early looks good, and will not be finished. So its
    count is weighed by a normal curve round the expected one, which narrows towards the end.
    """
    limits, total = window.limits, sum(expected) + 1e-9
    more_blocks = min(total, limits.most_blocks - blocks)
    more_entries = limits.most_entries - entries if limits.style.checks_every_cell else 0
    for so_far in accumulate(expected):
        share = so_far / total
        variance = _VARIANCE_OF_A_BLOCK * more_blocks * (1 - share) + _LEAST_VARIANCE
        stiffness = 1 / (2 * variance)
        yield (
            (
                blocks + share * more_blocks,
                stiffness * (more_blocks > limits.most_blocks - blocks - 1),
            ),
            (entries + share * more_entries, stiffness / 2 * (more_entries > 0)),
        )
