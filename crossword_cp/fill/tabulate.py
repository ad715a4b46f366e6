"""Work out each slot's table from the rules."""

from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from crossword_cp.fill.problem import FillProblem, SlotRule, glob, score_of
from crossword_cp.fill.tables import OpenSlot, SlotTables
from crossword_cp.lexicon.matching import (
    each_row,
    rows_containing,
    rows_matching,
    rows_of,
    rows_where,
)
from crossword_cp.lexicon.screen import offensive_rows
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid, describe_cell
from crossword_cp.puzzle.words import WordList, WordTable, parts

_NO_RULE = SlotRule()


class Space(NamedTuple):
    """Something that takes a word: a slot, or a white cell that lies in none."""

    name: str
    label: str
    cells: tuple[Cell, ...]
    pattern: str


def spaces(grid: Grid) -> Iterator[Space]:
    in_slots: set[Cell] = set()
    for slot in grid.slots:
        in_slots.update(slot.cells)
        yield Space(slot.name, str(slot), slot.cells, grid.entry(slot))
    for cell in grid.white_cells():
        if cell not in in_slots:
            yield Space("", f"the lone cell at {describe_cell(cell)}", (cell,), grid[cell])


def tabulate(problem: FillProblem) -> SlotTables:
    return Tabulator(problem).tables()


class Tabulator:
    def __init__(self, problem: FillProblem) -> None:
        self.problem = problem
        self.spaces = list(spaces(problem.grid))
        self._word_tables: dict[int, WordTable] = {}
        self._permitted: dict[tuple[int, str], int] = {}
        own_lists = [rule.words for rule in problem.rules.values() if rule.words is not None]
        letters = [parts(words)[0] for words in (problem.words, *own_lists)]
        self._alphabet = "".join(sorted(set("".join([*letters, *problem.required]))))
        self._wanted = {
            cell
            for space in self.spaces
            if problem.slots is None or space.name in problem.slots
            for cell in space.cells
            if problem.grid[cell] == EMPTY
        }

    def tables(
        self, only: Collection[Space] | None = None, erased: Collection[Cell] = ()
    ) -> SlotTables:
        """For explanations: as if there were `only` these spaces, less the `erased` letters."""
        grid, wanted = self.problem.grid, {*self._wanted, *erased}
        chosen = self.spaces if only is None else only
        typed = [space.pattern for space in chosen if EMPTY not in space.pattern]
        slots, fragments = [], set()
        for space in chosen:
            if EMPTY not in space.pattern or self._wanted.isdisjoint(space.cells):
                continue
            pattern = "".join(EMPTY if cell in erased else grid[cell] for cell in space.cells)
            cells = tuple(
                cell if cell in wanted else None
                for cell in space.cells
                for _ in range(1 if cell in erased else len(grid[cell]))
            )
            word_table = self._word_table(len(pattern))
            allowed = rows_matching(word_table, pattern) & self._permitted_rows(
                word_table, space.name
            )
            if not self.problem.allow_repeats:
                allowed &= ~rows_of(word_table, typed)
            slot = OpenSlot(space.label, pattern, cells, word_table, allowed)
            if sum(map(bool, cells)) < pattern.count(EMPTY):
                slot = _fragment(slot)
                fragments.add(slot.word_table)
            elif self.problem.max_shared:
                slot = _sharing_little_with(slot, typed, self.problem.max_shared)
            slots.append(slot)
        return SlotTables(
            tuple(slots), self._alphabet, self.problem.allow_repeats, frozenset(fragments)
        )

    def _word_table(self, length: int) -> WordTable:
        """Slots of one length share a word table, so that the same word is the same row in each."""
        if length not in self._word_tables:
            problem = self.problem
            word_table = self._offered(problem.words, problem.min_score, length)
            extra = {word for word in problem.required if len(word) == length}
            for slot in problem.grid.slots if problem.rules else ():
                if slot.name in problem.rules and len(problem.grid.entry(slot)) == length:
                    extra.update(self._offered_to(problem.rules[slot.name], length))
            if extra := extra and extra.difference(word_table):
                scores = dict(zip(word_table, word_table.scores, strict=True))
                scores |= {word: score_of(problem, word) for word in sorted(extra)}
                words = sorted(scores, key=scores.__getitem__, reverse=True)
                word_table = WordTable(
                    length, "\n".join(["", *words, ""]), map(scores.__getitem__, words)
                )
            self._word_tables[length] = word_table
        return self._word_tables[length]

    def _offered(self, words: WordList, floor: float | None, length: int) -> WordTable:
        word_table = parts(words)[1].get(length) or WordTable(length)
        return word_table if floor is None else word_table.at_least(floor)

    def _offered_to(self, rule: SlotRule, length: int) -> WordTable:
        words = self.problem.words if rule.words is None else rule.words
        floor = self.problem.min_score if rule.min_score is None else rule.min_score
        return self._offered(words, floor, length)

    def _permitted_rows(self, word_table: WordTable, name: str) -> int:
        rule = self.problem.rules.get(name, _NO_RULE)
        key = (word_table.length, name if rule is not _NO_RULE else "")
        if key not in self._permitted:
            offered, rows = self._offered_to(rule, word_table.length), (1 << len(word_table)) - 1
            if offered is not word_table:
                required = self.problem.required if rule.words is None else ()
                rows = rows_where(word_table, {*offered, *required}.__contains__)
            if rule.pattern is not None:
                pattern = glob(rule.pattern)
                rows &= rows_where(word_table, lambda word: fnmatchcase(word, pattern))
            if self.problem.screen:
                rows &= ~offensive_rows(word_table) | rows_of(word_table, self.problem.required)
            self._permitted[key] = rows & ~rows_of(word_table, [*self.problem.banned, *rule.banned])
        return self._permitted[key]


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
