"""The rule that no two entries share a root. Only the words that a search proposes are analysed."""

from collections.abc import Collection, Mapping

from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.repair import Fault, Flaw
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.fill.tabulate import spaces
from crossword_cp.lexicon.matching import each_row, rows_of
from crossword_cp.lexicon.roots import Roots
from crossword_cp.puzzle.grid import EMPTY

_MOST_ROWS_ANALYSED = 300


class RootRule:
    """Finds the clashes in a fill, and splits a problem to be rid of them.

    Typed entries may share roots with each other. An entry that is used twice is no clash, since
    repeats have a rule of their own.
    """

    def __init__(self, problem: FillProblem, excused: Collection[str]) -> None:
        self._roots = Roots(problem.words, problem.allowed_roots, problem.lexicon_edition)
        self._typed = [each.pattern for each in spaces(problem.grid) if EMPTY not in each.pattern]
        self._excused = frozenset(excused)

    def _may_clash(self, word: str, entry: str) -> bool:
        return word != entry and not (word in self._excused and entry in self._excused)

    def clashes(self, whole: Mapping[int, str]) -> list[Flaw]:
        """The clashes among the typed entries and these words, given under their slots' indexes."""
        holders: dict[str, list[tuple[tuple[int, ...], str]]] = {}
        found = []
        entries = [((), word) for word in self._typed] + [((at,), whole[at]) for at in whole]
        for slot, word in entries:
            for root in sorted(self._roots(word)):
                for other, entry in holders.setdefault(root, []):
                    if slot and self._may_clash(word, entry):
                        found.append(Flaw(Fault.SHARED_ROOT, slot + other, entry))
                holders[root].append((slot, word))
        return list(dict.fromkeys(found))

    def cases(self, tables: SlotTables, choice: Choice, clash: Flaw) -> list[SlotTables]:
        """Disjoint cases that lack this clash, and between them hold every fill that has none.

        Either the other slot keeps its word, and no slot has a relative of it, or it changes.
        """
        index, *others = clash.slots
        slot = tables.slots[index]
        kept = [clash.relative] if others else self._typed
        suspects = [slot.word_table.word(choice[index])]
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
        if not others:
            return [without]
        row = 1 << choice[others[0]]
        return [without.narrowed({others[0]: row}), tables.narrowed({others[0]: ~row})]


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
