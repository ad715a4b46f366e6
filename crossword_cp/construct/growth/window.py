"""The open cells of a grid as a factor graph, and belief propagation on it.

The variables are the open cells, and the factors are the *lines*: the stretches of rows and
columns between fixed blocks. A *loose* cell may become a block, together with its images.
"""

import math
from array import array
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import groupby
from operator import mul
from typing import NamedTuple

from crossword_cp.construct.growth.vocabulary import Vocabulary
from crossword_cp.native.growth._line import Line
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid
from crossword_cp.puzzle.style import GridStyle
from crossword_cp.puzzle.symmetry import orbit
from crossword_cp.solvers.run import Run

_DAMPING, _LEAST_MESSAGE = 0.3, 1e-4
# Messages that add up to this keep the weight of a long line within the range of a float.
_SIZE_OF_A_MESSAGE = 6.0
_GAIN_ON_BLOCKS, _GAIN_ON_ENTRIES, _LARGEST_STEP = 3.0, 8.0, 3.0
_LEAST_WEIGHT = 1e-3
_EFFORT_OF_A_NODE, _EFFORT_OF_A_MESSAGE = 1.2e-8, 1.5e-5

View = list[list[Cell]]
"""A grid's cells as they lie when it has been turned or mirrored. The beam reads it row by row."""


class Limits(NamedTuple):
    """The rules that the blocks keep."""

    style: GridStyle
    symmetry: str
    most_blocks: int
    most_entries: int


@dataclass
class Weights:
    """What each block and each entry multiplies a grid's weight by."""

    block: float
    entry: float


class Place(NamedTuple):
    line: Line
    at: int


@dataclass
class OpenCell:
    """A variable. Its two places, answers and messages are for its row and its column."""

    prior: list[float]
    """The weight of each symbol here."""
    answers: list[list[float]]
    places: list[Place] = field(default_factory=list)
    images: list["OpenCell"] = field(default_factory=list)
    block_odds: float = 1.0
    """What its own lines make of a block here, against all the letters."""

    def weights(self, block_weight: float) -> list[float]:
        """The prior, with all that a block here would cost at the images too."""
        odds = math.prod(block_weight * image.block_odds for image in self.images)
        return [self.prior[0] * block_weight * odds, *self.prior[1:]]

    def chance_of_a_block(self, block_weight: float) -> float:
        odds = self.weights(block_weight)[0] * self.block_odds
        return odds / (1 + odds)


class Window:
    """Beliefs about the empty cells of a grid. Only one window of a vocabulary lives at a time."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        limits: Limits,
        grid: Grid,
        loose: Set[Cell],
        view: View,
        favoured: Mapping[Cell, Mapping[str, float]],
    ) -> None:
        """`favoured` gives some symbols of some cells another weight than 1."""
        self.vocabulary, self.limits, self.grid, self.view = vocabulary, limits, grid, view
        self.cells: dict[Cell, OpenCell] = {}
        """They are in the order of the view."""
        guess = [0.2, *vocabulary.frequencies]
        for cell in (cell for row in view for cell in row if grid[cell] == EMPTY):
            prior = [favoured.get(cell, {}).get(text, 1.0) for text in vocabulary.alphabet]
            prior[0] *= cell in loose
            self.cells[cell] = OpenCell(prior, [guess, guess])
        for cell in loose:
            images = orbit(limits.symmetry, cell, grid.height, grid.width) - {cell}
            self.cells[cell].images = [self.cells[image] for image in sorted(images)]
        self._lines: list[tuple[Line, int, list[OpenCell]]] = []
        for way, lines in enumerate((view, list(zip(*view, strict=True)))):
            for cells in lines:
                self._lines += self._lines_along(cells, way)
        outside = [grid.entry(slot) for slot in grid.slots if self._is_outside(slot.cells)]
        known = (vocabulary.index[word] for word in outside if word in vocabulary.index)
        self.taken = [word for word in known if vocabulary.keys[word] >= 0]
        """The entries that no line touches."""
        area = grid.height * grid.width
        self.spare_blocks = limits.most_blocks - (area - len(grid.white_cells()))
        self.spare_entries = limits.most_entries - len(outside)
        self._has_loose_cells = bool(loose)

    def _is_outside(self, cells: Sequence[Cell]) -> bool:
        return self.cells.keys().isdisjoint(cells)

    def _lines_along(
        self, cells: Sequence[Cell], way: int
    ) -> Iterator[tuple[Line, int, list[OpenCell]]]:
        step = -1 if cells[0] > cells[-1] else 1
        trie = self.vocabulary.forwards if step == 1 else self.vocabulary.backwards
        for _, group in groupby(cells, key=lambda cell: self.grid[cell] == BLOCK):
            if self._is_outside(stretch := list(group)):
                continue
            places = [(cell, text) for cell in stretch for text in self.grid[cell][::step]]
            typed = [self.vocabulary.alphabet.find(text) for _, text in places]
            line = Line(trie, typed, self.limits.style.blocks_may_touch)
            for at, (cell, text) in enumerate(places):
                if text == EMPTY:
                    self.cells[cell].places.append(Place(line, at))
            yield line, way, [self.cells[cell] for cell in stretch if cell in self.cells]

    def propagate(self, rounds: int, weights: Weights, most: Weights, run: Run) -> bool:
        """Pass messages, and tune the weights to the limits. False means that a line has no fill.

        The vocabulary is left with weights that suit this window: see `restore`.
        """
        vocabulary = self.vocabulary
        for word in self.taken:
            vocabulary.reweigh(word, 0)
        wanted = sorted(set(range(vocabulary.preferred)).difference(self.taken))
        shares = dict.fromkeys(wanted, 1.0)
        for rounds_left in range(rounds, -1, -1):
            uses = array("f", [0]) * (vocabulary.preferred + 1)
            for line, way, cells in self._lines:
                if not self._update(line, way, cells, weights, uses, is_last=not rounds_left):
                    return False
                run.tick()
                run.spend(_EFFORT_OF_A_NODE * line.work + _EFFORT_OF_A_MESSAGE * len(cells))
            if rounds_left:
                if self._has_loose_cells:
                    self._tune(weights, most)
                # Beliefs would put a much-wanted word everywhere, but it can be used only once.
                for word, share in shares.items():
                    shares[word] = math.sqrt(share / (1 + uses[word] / share))
                    vocabulary.reweigh(word, shares[word] * math.exp(vocabulary.values[word]))
        return True

    def restore(self) -> None:
        self.vocabulary.restore([*range(self.vocabulary.preferred), *self.taken])

    def _update(
        self,
        line: Line,
        way: int,
        cells: list[OpenCell],
        weights: Weights,
        uses: Sequence[float],
        is_last: bool,
    ) -> bool:
        """Tell a line what the crossing lines last answered, and take its own answers."""
        for cell in cells:
            message = list(map(mul, cell.weights(weights.block), cell.answers[1 - way]))
            if not (total := sum(message)):
                return False
            scale = _SIZE_OF_A_MESSAGE / total
            line.tell(cell.places[way].at, [x and scale * x + _LEAST_MESSAGE for x in message])
        if not line.weigh(weights.entry, uses, is_last, is_last and way == 0):
            return False
        for cell in cells:
            answer, old = line.answer(cell.places[way].at), cell.answers[way]
            scale = (1 - _DAMPING) / (sum(answer) or 1)
            pairs = zip(answer, old, strict=False)
            cell.answers[way] = [new and scale * new + _DAMPING * last for new, last in pairs]
            if cell.prior[0]:
                block, *letters = map(mul, *cell.answers)
                cell.block_odds = block / (sum(map(mul, letters, cell.prior[1:])) + 1e-12)
        return True

    def _tune(self, weights: Weights, most: Weights) -> None:
        """Make blocks and entries dearer if too many are expected, and else cheaper."""
        blocks = sum(cell.chance_of_a_block(weights.block) for cell in self.cells.values())
        entries = sum(line.entries for line, _, _ in self._lines)
        change = _clamped((max(self.spare_blocks, 0) / (blocks + 0.01)) ** _GAIN_ON_BLOCKS)
        weights.block = min(max(weights.block * change, _LEAST_WEIGHT), most.block)
        change = _clamped((max(self.spare_entries, 0) / (entries + 0.01)) ** _GAIN_ON_ENTRIES)
        weights.entry = min(max(weights.entry * change, _LEAST_WEIGHT), most.entry)


def _clamped(factor: float) -> float:
    return min(max(factor, 1 / _LARGEST_STEP), _LARGEST_STEP)
