"""Check a fill against the rules. It finds entries itself and shares nothing with the encodings."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from operator import itemgetter

from crossword_cp.fill.problem import FillProblem
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid, describe_cell


class FillChecker:
    """Prepared once for a grid, since a listing may check millions of its fills."""

    def __init__(self, problem: FillProblem) -> None:
        self._problem = problem
        given = problem.grid
        self._given = list(chain.from_iterable(given.cells))
        self._typed = [at for at, text in enumerate(self._given) if text != EMPTY]
        self._empty = [at for at, text in enumerate(self._given) if text == EMPTY]
        self._entries = list(_entries(given))
        self._readers = [
            itemgetter(*(r * given.width + c for r, c in cells)) for _, cells in self._entries
        ]
        self._chosen = [
            index
            for index, (_, cells) in enumerate(self._entries)
            if any(given[cell] == EMPTY for cell in cells)
        ]
        self._allowed: set[str] = set()

    def faults(self, fill: Grid) -> list[str]:
        given = self._problem.grid
        if (fill.height, fill.width) != (given.height, given.width):
            return [f"the fill is {fill.height}x{fill.width}, not {given.height}x{given.width}"]
        if (fill.bars_right, fill.bars_below) != (given.bars_right, given.bars_below):
            return ["the fill's bars are not those of the grid"]
        cells = list(chain.from_iterable(fill.cells))
        words = ["".join(read(cells)) for read in self._readers]
        return [*self._cell_faults(cells), *self._word_faults(words), *self._repeats(words)]

    def _cell_faults(self, cells: list[str]) -> Iterator[str]:
        width = self._problem.grid.width
        for at in self._typed:
            if cells[at] != self._given[at]:
                yield f"{describe_cell(divmod(at, width))} has {cells[at]}, not {self._given[at]}"
        unfilled = [at for at in self._empty if cells[at] in (EMPTY, BLOCK)]
        if unfilled:
            first = describe_cell(divmod(unfilled[0], width))
            others = f", nor have {len(unfilled) - 1} more cells" if len(unfilled) > 1 else ""
            yield f"{first} has no letter{others}"

    def _word_faults(self, words: list[str]) -> Iterator[str]:
        floor = self._problem.min_score
        for index in self._chosen:
            word = words[index]
            if word in self._allowed or EMPTY in word:
                continue
            score = self._problem.words.score(word)
            if score is None:
                yield f"{self._name(index)}, {word}, is not in the word list"
            elif floor is not None and score < floor:
                yield f"{self._name(index)}, {word}, scores {score:g}, under the minimum {floor:g}"
            else:
                self._allowed.add(word)

    def _repeats(self, words: list[str]) -> Iterator[str]:
        if self._problem.allow_repeats or len(set(words)) == len(words):
            return
        uses = Counter(words)
        for word in dict.fromkeys(words[index] for index in self._chosen):
            if uses[word] > 1 and EMPTY not in word:
                names = [self._name(index) for index, used in enumerate(words) if used == word]
                yield f"{word} is repeated: {' and '.join(names)}"

    def _name(self, index: int) -> str:
        direction, cells = self._entries[index]
        if not direction:
            return f"the cell at {describe_cell(cells[0])}"
        return f"{self._problem.grid.numbers[cells[0]]}-{direction}"


def _entries(grid: Grid) -> Iterator[tuple[str, list[Cell]]]:
    white = set(grid.white_cells())
    across = {(r, c): (r, c + 1) for r, c in white - grid.bars_right if (r, c + 1) in white}
    down = {(r, c): (r + 1, c) for r, c in white - grid.bars_below if (r + 1, c) in white}
    for direction, following in (("Across", across), ("Down", down)):
        for start in sorted(following.keys() - following.values()):
            cells = [start]
            while cells[-1] in following:
                cells.append(following[cells[-1]])
            white.difference_update(cells)
            yield direction, cells
    for cell in sorted(white):
        yield "", [cell]
