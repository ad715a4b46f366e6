"""Work out each slot's table from the rules."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from crossword_cp.fill.helper_slots import with_helpers
from crossword_cp.fill.problem import FillProblem, SlotRule, min_score_for, pattern_test, score_of
from crossword_cp.fill.tables import OpenSlot, SlotTables
from crossword_cp.lexicon.matching import (
    each_row,
    rows_containing,
    rows_matching,
    rows_of,
    rows_where,
    rows_with,
)
from crossword_cp.lexicon.screen import offensive_rows
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid
from crossword_cp.puzzle.pairs import cell_of, letters_of, readings
from crossword_cp.puzzle.words import WordList, WordTable, parts

_NO_RULE = SlotRule()


class Space(NamedTuple):
    """Something that takes a word: a reading of a slot, or a white cell that lies in none."""

    name: str
    label: str
    cells: tuple[Cell, ...]
    pattern: str


def spaces(grid: Grid) -> Iterator[Space]:
    in_slots: set[Cell] = set()
    letters = letters_of(grid)
    for slot in grid.slots:
        for number, cells in enumerate(readings(grid, slot)):
            in_slots.update(cells)
            label = f"{slot}'s second reading" if number else str(slot)
            yield Space(slot.name, label, cells, "".join([letters[cell] for cell in cells]))
    for place, text in letters.items():
        if place not in in_slots:
            what = "the lone cell" if place == cell_of(place) else "the lone second letter"
            yield Space("", f"{what} at {grid.describe(cell_of(place))}", (place,), text)


def tabulate(problem: FillProblem, tick: Callable[[], None] = lambda: None) -> SlotTables:
    return Tabulator(problem, tick).tables()


class Tabulator:
    def __init__(self, problem: FillProblem, tick: Callable[[], None] = lambda: None) -> None:
        self.problem = problem
        self._tick = tick
        self.spaces = list(spaces(problem.grid))
        self._letters = letters_of(problem.grid)
        self._word_tables: dict[int, WordTable] = {}
        self._permitted: dict[tuple[int, str], int] = {}
        own_lists = [rule.words for rule in problem.rules.values() if rule.words is not None]
        self._preferred = WordList(()) if problem.preferred is None else problem.preferred
        letters = [parts(words)[0] for words in (problem.words, self._preferred, *own_lists)]
        letters += [word for rule in problem.rules.values() for word in rule.extra]
        self.alphabet = "".join(sorted(set("".join([*letters, *problem.required]))))
        self._wanted = {
            cell
            for space in self.spaces
            if problem.slots is None or space.name in problem.slots
            for cell in space.cells
            if self._letters[cell] == EMPTY and cell not in problem.grid.wild
        }

    def tables(
        self, only: Collection[Space] | None = None, erased: Collection[Cell] = ()
    ) -> SlotTables:
        """For explanations: as if there were `only` these spaces, less the `erased` letters."""
        grid, wanted = self.problem.grid, {*self._wanted, *erased}
        letters = self._letters
        chosen = self.spaces if only is None else only
        typed = [space.pattern for space in chosen if EMPTY not in space.pattern]
        slots, fragments = [], set()
        for space in chosen:
            is_wanted = not self._wanted.isdisjoint(space.cells)
            if EMPTY not in space.pattern or not (is_wanted or self._is_typed_and_wild(space)):
                continue
            pattern = "".join(EMPTY if cell in erased else letters[cell] for cell in space.cells)
            cells = tuple(
                cell if cell in wanted else None
                for cell in space.cells
                for _ in range(1 if cell in erased else len(letters[cell]))
            )
            word_table = self._word_table(len(pattern))
            allowed = rows_matching(word_table, pattern) & self._permitted_rows(
                word_table, space.name
            )
            if not self.problem.allow_repeats:
                allowed &= ~rows_of(word_table, typed)
            if grid.paths:
                allowed &= _rows_agreeing(word_table, cells, self.alphabet)
            slot = OpenSlot(space.label, pattern, cells, word_table, allowed)
            if allowed and not is_wanted:
                continue
            if is_wanted and sum(map(bool, cells)) < pattern.count(EMPTY):
                slot = _fragment(slot)
                fragments.add(slot.word_table)
            elif self.problem.max_shared:
                slot = _sharing_little_with(slot, typed, self.problem.max_shared)
            slots.append(slot)
        tables = SlotTables(
            tuple(slots), self.alphabet, self.problem.allow_repeats, frozenset(fragments)
        )
        return with_helpers(tables, grid, letters) if grid.is_variety else tables

    def permitted_words(self, length: int, name: str = "") -> list[str]:
        """The words that the rules permit in the slot of this name, or in one without a rule."""
        word_table = self._word_table(length)
        bits = f"{self._permitted_rows(word_table, name):b}"[::-1]
        return list(compress(word_table, map("1".__eq__, bits)))

    def _is_typed_and_wild(self, space: Space) -> bool:
        """Such a slot has nothing to fill, but must still match a word."""
        is_chosen = self.problem.slots is None or space.name in self.problem.slots
        return is_chosen and bool(space.pattern.strip(EMPTY))

    def _word_table(self, length: int) -> WordTable:
        """Slots of one length share a word table, so that the same word is the same row in each."""
        if length not in self._word_tables:
            problem = self.problem
            extra = self._unlisted(_NO_RULE, length)
            for space in self.spaces if problem.rules else ():
                rule = problem.rules.get(space.name)
                if rule and len(space.pattern) == length:
                    extra.update(self._unlisted(rule, length))
                    if rule.words is not None or rule.min_score is not None:
                        extra.update(self._offered(rule, length))
            word_table = self._offered(_NO_RULE, length)
            if added := sorted(word for word in extra if word_table.row(word) is None):
                scored = tuple((word, score_of(problem, word)) for word in added)
                word_table = _extended(word_table, scored)
            self._word_tables[length] = word_table
        return self._word_tables[length]

    def _offered(self, rule: SlotRule, length: int) -> WordTable:
        words = self.problem.words if rule.words is None else rule.words
        word_table = parts(words)[1].get(length) or WordTable(length)
        floor = min_score_for(self.problem, length, rule)
        return word_table if floor is None else word_table.at_least(floor)

    def _unlisted(self, rule: SlotRule, length: int) -> set[str]:
        """The words that a slot may take whatever its list says of them."""
        words = [*rule.extra]
        if rule.words is None:
            words += [*self.problem.required, *parts(self._preferred)[1].get(length, ())]
        return {word for word in words if len(word) == length}

    def _permitted_rows(self, word_table: WordTable, name: str) -> int:
        rule, length = self.problem.rules.get(name, _NO_RULE), word_table.length
        key = (length, name if rule is not _NO_RULE else "")
        if key not in self._permitted:
            offered, rows = self._offered(rule, length), (1 << len(word_table)) - 1
            if self.problem.rules and offered is not word_table:
                rows = rows_where(
                    word_table, {*offered, *self._unlisted(rule, length)}.__contains__
                )
            if rule.pattern is not None:
                rows &= self._rows_with_pattern(word_table, rule)
            if self.problem.screen:
                passed = [*self.problem.required, *self.problem.excused]
                words = self.problem.words if rule.words is None else rule.words
                offensive = offensive_rows(word_table, words, self.problem.lexicon_edition)
                rows &= ~offensive | rows_of(word_table, passed)
            self._permitted[key] = rows & ~rows_of(word_table, [*self.problem.banned, *rule.banned])
        return self._permitted[key]

    def _rows_with_pattern(self, word_table: WordTable, rule: SlotRule) -> int:
        matches = pattern_test(self.problem, rule)

        def test(word: str) -> object:
            # A regular expression can be slow on every word, so the clock is read at each.
            self._tick()
            return matches(word)

        return rows_where(word_table, test)


@lru_cache(maxsize=32)
def _extended(word_table: WordTable, added: tuple[tuple[str, float], ...]) -> WordTable:
    """Remembered, since a search for blocks asks for the same one with every pattern."""
    scores = dict(zip(word_table, word_table.scores, strict=True)) | dict(added)
    words = sorted(scores, key=scores.__getitem__, reverse=True)
    return WordTable(word_table.length, "\n".join(["", *words, ""]), map(scores.__getitem__, words))


def _rows_agreeing(word_table: WordTable, cells: tuple[Cell | None, ...], alphabet: str) -> int:
    """Give the rows that have one letter wherever the slot comes back to a cell."""
    rows = -1
    for column, cell in enumerate(cells):
        if cell and (first := cells.index(cell)) < column:
            rows &= sum(
                rows_with(word_table, first, letter) & rows_with(word_table, column, letter)
                for letter in alphabet
            )
    return rows


def _fragment(slot: OpenSlot) -> OpenSlot:
    """A slot that is only partly to be filled: its table is what its words put in that part."""
    columns = [column for column, cell in enumerate(slot.cells) if cell]
    text, stride = slot.word_table.text, slot.word_table.length + 1
    letters = [text[1 + column :: stride] for column in columns]
    pieces = sorted({"".join([each[row] for each in letters]) for row in each_row(slot.allowed)})
    word_table = WordTable(len(columns), "\n".join(["", *pieces, ""]), [0.0] * len(pieces))
    cells = tuple(slot.cells[column] for column in columns)
    return OpenSlot(slot.label, slot.pattern, cells, word_table, (1 << len(pieces)) - 1)


def _sharing_little_with(slot: OpenSlot, entries: list[str], most: int) -> OpenSlot:
    allowed = slot.allowed
    for text in {entry[at : at + most + 1] for entry in entries for at in range(len(entry) - most)}:
        allowed &= ~rows_containing(slot.word_table, text)
    return OpenSlot(slot.label, slot.pattern, slot.cells, slot.word_table, allowed)
