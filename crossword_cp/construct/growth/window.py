"""The empty cells of a grid as a factor graph, and belief propagation on it.

The variables are those cells, and the factors are the *lines*: the stretches of rows and columns
between fixed blocks. A *loose* cell may become a block.
"""

import math
from array import array
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from itertools import groupby
from operator import mul
from typing import NamedTuple

from crossword_cp.construct.growth.vocabulary import Vocabulary
from crossword_cp.native.growth._line import Line
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid
from crossword_cp.solvers.run import Run

_DAMPING, _LEAST_MESSAGE = 0.3, 1e-4
# Messages that add up to this keep the weight of a long line within the range of a float.
_SIZE_OF_A_MESSAGE = 6.0
_FIRST_CHANCE_OF_A_BLOCK = 0.2
_GAIN, _LARGEST_STEP = 3.0, 3.0
_LEAST_BLOCK_WEIGHT, _MOST_BLOCK_WEIGHT = 1e-3, 3.0

View = list[list[Cell]]
"""A grid's cells as they lie when it has been turned or mirrored. The beam reads it row by row."""


class Place(NamedTuple):
    line: Line
    at: int


@dataclass
class OpenCell:
    """A variable. It has a place and an answer for its row, and then for its column."""

    is_loose: bool
    answers: list[list[float]]
    """How likely each line thinks each symbol, apart from what it was told of this cell."""
    places: list[Place] = field(default_factory=list)

    @property
    def across(self) -> Place:
        return self.places[0]

    @property
    def down(self) -> Place:
        return self.places[1]


class Window:
    """Beliefs about the empty cells of a grid, of which `spare_blocks` may become blocks."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        grid: Grid,
        loose: Set[Cell],
        view: View,
        spare_blocks: int,
        block_weight: float,
    ) -> None:
        self.vocabulary, self.grid, self.view = vocabulary, grid, view
        self.spare_blocks, self.block_weight = spare_blocks, block_weight
        """Each block multiplies a grid's weight by the second, which is tuned to give the first."""
        guess = [_FIRST_CHANCE_OF_A_BLOCK, *vocabulary.frequencies]
        self.cells = {
            cell: OpenCell(cell in loose, [guess, guess])
            for row in view
            for cell in row
            if grid[cell] == EMPTY
        }
        self._lines: list[tuple[Line, int, list[OpenCell]]] = []
        columns = [list(column) for column in zip(*view, strict=True)]
        for way, lines in enumerate((view, columns)):
            for cells in lines:
                self._lines += self._lines_along(cells, way)

    def _lines_along(
        self, cells: Sequence[Cell], way: int
    ) -> Iterator[tuple[Line, int, list[OpenCell]]]:
        step = -1 if cells[0] > cells[-1] else 1
        trie = self.vocabulary.forwards if step == 1 else self.vocabulary.backwards
        for _, group in groupby(cells, key=lambda cell: self.grid[cell] == BLOCK):
            places = [(cell, text) for cell in group for text in self.grid[cell][::step]]
            variables = {at: self.cells[x] for at, (x, text) in enumerate(places) if text == EMPTY}
            if variables:
                line = Line(trie, [self.vocabulary.alphabet.find(text) for _, text in places])
                for at, variable in variables.items():
                    variable.places.append(Place(line, at))
                yield line, way, list(variables.values())

    def propagate(self, rounds: int, run: Run) -> bool:
        """Pass messages, tuning weights between the rounds. False means that a line has no fill."""
        vocabulary = self.vocabulary
        shares = dict.fromkeys(vocabulary.wanted, 1.0)
        for rounds_left in reversed(range(rounds)):
            uses = array("f", [0]) * (vocabulary.preferred_count + 1)
            for line, way, cells in self._lines:
                run.tick()
                if not self._update(line, way, cells, uses, is_last=not rounds_left):
                    return False
            if rounds_left:
                self._tune_block_weight()
                # Beliefs would put a much-wanted word everywhere, but it can be used only once.
                for word, share in shares.items():
                    shares[word] = math.sqrt(share / (1 + uses[word] / share))
                    vocabulary.reweigh(word, shares[word] * math.exp(vocabulary.values[word]))
        return True

    def chance_of_a_block(self, cell: OpenCell) -> float:
        beliefs: list[float] = list(map(mul, *cell.answers))
        block, *letters = beliefs
        block *= self.block_weight * cell.is_loose
        return block / (block + sum(letters) or 1)

    def _update(
        self, line: Line, way: int, cells: list[OpenCell], uses: Sequence[float], is_last: bool
    ) -> bool:
        """Tell a line what the crossing lines last answered, and take its own answers."""
        for cell in cells:
            block, *letters = cell.answers[1 - way]
            message = [block * self.block_weight * cell.is_loose, *letters]
            scale = _SIZE_OF_A_MESSAGE / (sum(message) or 1)
            line.tell(cell.places[way].at, [x and scale * x + _LEAST_MESSAGE for x in message])
        if not line.weigh(uses, is_last, is_last and way == 0):
            return False
        for cell in cells:
            answer, old = line.answer(cell.places[way].at), cell.answers[way]
            scale = (1 - _DAMPING) / (sum(answer) or 1)
            pairs = zip(answer, old, strict=False)
            cell.answers[way] = [new and scale * new + _DAMPING * last for new, last in pairs]
        return True

    def _tune_block_weight(self) -> None:
        if expected := sum(map(self.chance_of_a_block, self.cells.values())):
            factor = (self.spare_blocks / max(expected, 0.01)) ** _GAIN
            weight = self.block_weight * min(max(factor, 1 / _LARGEST_STEP), _LARGEST_STEP)
            self.block_weight = min(max(weight, _LEAST_BLOCK_WEIGHT), _MOST_BLOCK_WEIGHT)
