"""A fill as every encoding sees it: slots, their cells and their tables."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from itertools import accumulate, groupby
from operator import call, itemgetter

from crossword_cp.puzzle.grid import EMPTY, MAX_SIDE, Cell, Grid, plain_grid
from crossword_cp.puzzle.pairs import letters_of, with_letters
from crossword_cp.puzzle.words import WordTable
from crossword_cp.solvers.run import OutOfEffort

Choice = Sequence[int]
"""A solution as encodings give it: for each open slot, the row of its word on its word table."""


def first_of(choices: Generator[Choice]) -> Choice | None:
    """The first solution; None if there is none, or if the search's effort runs out."""
    with suppress(OutOfEffort), closing(choices):
        return next(choices, None)
    return None


def copy_of(cell: Cell, number: int) -> Cell:
    """Name a copy of a cell, for `helper_slots`. Copy 0 is the cell itself."""
    return cell[0], cell[1] + number * MAX_SIDE


def original_of(copy: Cell) -> Cell:
    return copy[0], copy[1] % MAX_SIDE


@dataclass(frozen=True)
class OpenSlot:
    """A slot with an empty cell, an empty cell that lies in no slot, or a helper slot."""

    label: str
    pattern: str
    """Its typed letters, a rebus spelt out, with `.` for each empty cell."""
    cells: tuple[Cell | None, ...]
    """For each character of the pattern, the empty cell that it stands for."""
    word_table: WordTable
    allowed: int
    """The rows of the word table that it may take, as bits."""


@dataclass(frozen=True)
class SlotTables:
    """Choose an allowed word for each slot, so that slots agree on the cells that they share.

    A slot is any sequence of cells, and two slots may cross more than once. No cell has more than
    two places, nor two in one slot: `helper_slots` restates a problem in which one does.
    """

    slots: tuple[OpenSlot, ...]
    alphabet: str
    allow_repeats: bool
    fragments: frozenset[WordTable] = frozenset()
    """Word tables that hold parts of words, which may always repeat."""
    helpers: int = 0
    """How many of the slots, at the end, are helper slots. Their word tables are fragments."""

    def __getstate__(self) -> dict[str, object]:
        """Give only the fields, since another thread may be adding to the cached properties."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def entries(self) -> tuple[OpenSlot, ...]:
        """The slots without the helpers."""
        return self.slots[: len(self.slots) - self.helpers]

    @cached_property
    def crossings(self) -> dict[Cell, list[tuple[int, int]]]:
        """For each empty cell, the one or two slots that hold it, and its column in each."""
        places = defaultdict(list)
        for index, slot in enumerate(self.slots):
            for column, cell in enumerate(slot.cells):
                if cell:
                    places[cell].append((index, column))
        return dict(places)

    @cached_property
    def all_different(self) -> list[list[int]]:
        """Groups of slots in which no two may take the same row."""
        groups = defaultdict(list)
        for index, slot in enumerate(self.slots):
            if slot.word_table not in self.fragments:
                groups[slot.word_table].append(index)
        return [] if self.allow_repeats else [group for group in groups.values() if len(group) > 1]

    def words(self, choice: Choice) -> list[str]:
        return [slot.word_table.word(row) for slot, row in zip(self.slots, choice, strict=True)]

    def whole_words(self, choice: Choice) -> dict[int, str]:
        """The word of each slot that is filled in full."""
        return {
            index: word
            for index, word in enumerate(self.words(choice))
            if self.slots[index].word_table not in self.fragments
        }

    def total(self, choice: Choice) -> float:
        return sum(
            slot.word_table.scores[row] for slot, row in zip(self.slots, choice, strict=True)
        )

    def decode(self, choice: Choice, grid: Grid) -> Grid:
        words = self.words(choice)
        return self.written((words[at[0][0]][at[0][1]] for at in self.crossings.values()), grid)

    def written(self, letters: Iterable[str], grid: Grid) -> Grid:
        """Write a letter for each cell of `crossings`, in that order, into the problem's grid."""
        cells = map(original_of, self.crossings) if self.helpers else self.crossings
        return with_letters(grid, dict(zip(cells, letters, strict=True)))

    def choice_of(self, words: Iterable[str]) -> Choice:
        """The opposite of `words`. A word that is not on its slot's word table is left out."""
        rows = (slot.word_table.row(word) for slot, word in zip(self.slots, words, strict=True))
        return [row for row in rows if row is not None]

    def choice_in(self, fill: Grid) -> Choice | None:
        """The choice that `decode` would turn into this fill, if there is one."""
        letters = letters_of(fill)

        def word_in(slot: OpenSlot) -> str:
            found = [cell and letters.get(original_of(cell), EMPTY) for cell in slot.cells]
            if slot.word_table in self.fragments:
                return "".join(filter(None, found))
            return "".join(new or typed for new, typed in zip(found, slot.pattern, strict=True))

        choice = self.choice_of(map(word_in, self.slots))
        return choice if len(choice) == len(self.slots) else None

    def decoder(self, grid: Grid) -> Callable[[Choice], Grid]:
        """As `decode`, but prepared for a listing of millions."""
        given = "".join(grid.rows)
        is_plain = len(given) == grid.height * grid.width and not grid.wild
        if grid.height < 2 or not self.slots or not is_plain or grid.is_variety:
            return lambda choice: self.decode(choice, grid)
        # The slots that come after these only cross them.
        slots = self.slots[: max(at[0][0] for at in self.crossings.values()) + 1]
        spell = {table: cache(table.word) for table in {slot.word_table for slot in slots}}
        spellers = [spell[slot.word_table] for slot in slots]
        starts = list(accumulate((slot.word_table.length for slot in slots), initial=len(given)))
        # Where each cell's letter lies in the given grid followed by those slots' words.
        sources, width = list(range(len(given))), grid.width
        for (row, column), ((slot, offset), *_) in self.crossings.items():
            sources[row * width + column] = starts[slot] + offset
        runs = [[*run] for _, run in groupby(range(len(given)), lambda at: sources[at] - at)]
        pick = itemgetter(*(slice(sources[run[0]], sources[run[-1]] + 1) for run in runs), slice(0))
        cut = itemgetter(*(slice(at, at + width) for at in range(0, len(given), width)))
        return lambda choice: plain_grid(
            cut("".join(pick(given + "".join(map(call, spellers, choice)))))
        )

    def narrowed(self, rows: Mapping[int, int]) -> "SlotTables":
        """With these slots held to these rows, as bits, as well."""
        slots = list(self.slots)
        for index, bits in rows.items():
            slot = slots[index]
            slots[index] = OpenSlot(
                slot.label, slot.pattern, slot.cells, slot.word_table, slot.allowed & bits
            )
        narrowed = replace(self, slots=tuple(slots))
        narrowed.__dict__.update(
            crossings=self.crossings, all_different=self.all_different, neighbours=self.neighbours
        )
        return narrowed

    def around(self, choice: Choice, free: Iterable[int]) -> "SlotTables":
        """With every slot but the free ones held to its word in `choice`."""
        fixed = set(range(len(choice))).difference(free)
        return self.narrowed({index: 1 << choice[index] for index in fixed})

    def within_reach(self, slots: Iterable[int], crossings: int) -> set[int]:
        """These slots, and those at most that many crossings away, with their helpers."""
        reached = set(slots)
        for _ in range(crossings):
            reached.update(*(self.neighbours[index] for index in reached))
            # A helper is itself a crossing, so a step goes through it.
            helpers = [index for index in reached if index >= len(self.slots) - self.helpers]
            reached.update(*(self.neighbours[index] for index in helpers))
        if self.helpers:
            beside = {other for index in reached for other in self.neighbours[index]}
            reached.update(other for other in beside if other >= len(self.slots) - self.helpers)
        return reached

    @cached_property
    def neighbours(self) -> list[list[int]]:
        """For each slot, those that cross it in an empty cell."""
        return [
            [
                other
                for cell in slot.cells
                if cell
                for other, _ in self.crossings[cell]
                if other != at
            ]
            for at, slot in enumerate(self.slots)
        ]
