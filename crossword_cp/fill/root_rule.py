"""The rule that no two entries share a root. Only the words that a search proposes are analysed."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.fill.tabulate import spaces
from crossword_cp.lexicon.matching import each_row, rows_of
from crossword_cp.lexicon.roots import Roots
from crossword_cp.puzzle.grid import EMPTY

_MOST_ROWS_ANALYSED = 300
_REACHES = (1, 2, 3, 5)
_MOST_REFILLS = 40


class Clash(NamedTuple):
    """Two entries that share a root, as the indexes of their open slots."""

    slot: int
    other: int | None
    """None if the other entry is typed."""


class RootRule:
    """Finds the clashes in a fill, and splits or repairs the fill to be rid of them.

    Typed entries may share roots with each other. An entry that is used twice is no clash, since
    repeats have a rule of their own.
    """

    def __init__(self, problem: FillProblem) -> None:
        self._roots = Roots(problem.words, problem.allowed_roots, problem.lexicon_edition)
        self._typed = [each.pattern for each in spaces(problem.grid) if EMPTY not in each.pattern]
        self._excused = frozenset(problem.excused)

    def _may_clash(self, word: str, entry: str) -> bool:
        return word != entry and not (word in self._excused and entry in self._excused)

    def clashes(self, whole: dict[int, str]) -> Iterator[Clash]:
        """The clashes among the typed entries and these words, given under their slots' indexes."""
        holders: dict[str, list[tuple[int | None, str]]] = {}
        for index, word in [*((None, word) for word in self._typed), *whole.items()]:
            others: list[int | None] = []
            for root in sorted(self._roots(word)):
                holding = holders.setdefault(root, [])
                others += [other for other, entry in holding if self._may_clash(word, entry)]
                holding.append((index, word))
            if index is not None:
                yield from (Clash(index, other) for other in dict.fromkeys(others))

    def cases(self, tables: SlotTables, choice: Choice, clash: Clash) -> list[SlotTables]:
        """Disjoint cases that lack this clash, and between them hold every fill that has none.

        Either the other slot keeps its word, and no slot has a relative of it, or it changes.
        """
        words = tables.words(choice)
        kept = self._typed if clash.other is None else [words[clash.other]]
        suspects, slot = [words[clash.slot]], tables.slots[clash.slot]
        if slot.allowed.bit_count() <= _MOST_ROWS_ANALYSED:
            suspects = list(map(slot.word_table.word, each_row(slot.allowed)))
        relatives = [
            word
            for word in suspects
            if any(
                self._may_clash(word, entry) and self._roots(word) & self._roots(entry)
                for entry in kept
            )
        ]
        without = _without(tables, relatives)
        if clash.other is None:
            return [without]
        row = 1 << choice[clash.other]
        return [without.narrowed({clash.other: row}), tables.narrowed({clash.other: ~row})]

    def repaired(
        self, tables: SlotTables, choice: Choice, refill: Callable[[SlotTables], Choice | None]
    ) -> Choice | None:
        """A fill with no clash, made by refilling small areas. If none is found, one may exist."""
        for _ in range(_MOST_REFILLS):
            whole = tables.whole_words(choice)
            if (clash := next(self.clashes(whole), None)) is None:
                return choice
            # A short entry is the easier to change, and the less missed.
            culprits = sorted((at for at in clash if at is not None), key=lambda at: len(whole[at]))
            for reach, index in product(_REACHES, culprits):
                without = _without(tables, [whole[index]])
                area = tables.within_reach([index], reach)
                if (refilled := refill(without.around(choice, area))) is not None:
                    tables, choice = without, refilled
                    break
            else:
                break
        return None


def _without(tables: SlotTables, words: list[str]) -> SlotTables:
    """The tables with these words taken out of every slot."""
    word_tables = {slot.word_table for slot in tables.slots} - tables.fragments
    rows = {word_table: rows_of(word_table, words) for word_table in word_tables}
    return tables.narrowed(
        {
            index: ~rows[slot.word_table]
            for index, slot in enumerate(tables.slots)
            if rows.get(slot.word_table)
        }
    )
