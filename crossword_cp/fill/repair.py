"""Rid a fill of its flaws by refilling the slots round them. It proves nothing."""

import math
from bisect import bisect_right
from collections.abc import Callable, Collection, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from enum import IntEnum
from itertools import islice
from operator import neg
from typing import NamedTuple

from crossword_cp.fill.tables import Choice, SlotTables, first_of
from crossword_cp.puzzle.words import WordTable
from crossword_cp.solvers.run import Run

ANY_EFFORT = 1e9
"""No limit in practice, but finite, since only a run with a limit meters its effort."""
NEARBY = (1, 2, 4)
"""How many crossings away from a flawed entry the areas extend, in turn."""
_TRIES_IN_AN_AREA, _TIES_COMPARED = 4, 12
_EFFORT_OF_A_REFILL, _EFFORT_OF_SETTING_UP_A_SLOT = 0.02, 3e-5


class Fault(IntEnum):
    """What an editor objects to, gravest first."""

    OFFENSIVE = 0
    SHARED_ROOT = 1
    LOW_SCORE = 2


class Flaw(NamedTuple):
    fault: Fault
    slots: tuple[int, ...]
    """The open slot whose entry is at fault, and then any other that shares its root."""
    relative: str = ""
    """The entry with the same root, which may be a typed one."""


class Repair:
    """A local search whose every step leaves fewer flaws, counting the gravest kind first.

    `flaws_in` is given the words under their slots' indexes. `good_rows` has, for each slot with
    words that score too little, the other rows. `solutions` is an encoding of this `slowness`.
    """

    def __init__(
        self,
        tables: SlotTables,
        choice: Choice,
        flaws_in: Callable[[dict[int, str]], list[Flaw]],
        good_rows: Mapping[int, int],
        solutions: Callable[[SlotTables, Run], Generator[Choice]],
        slowness: float,
    ) -> None:
        self._tables, self._flaws_in, self._good_rows = tables, flaws_in, good_rows
        self._solutions, self._slowness = solutions, slowness
        self.choice = choice
        self.flaws = flaws_in(tables.whole_words(choice))

    def mend(self, faults: Collection[Fault], reach: int | None, run: Run) -> None:
        """Refill round each flaw of these kinds or, with no `reach`, refill the whole grid."""
        tables = self._tables
        for flaw in [flaw for flaw in self.flaws if flaw.fault in faults]:
            # A short entry is the easier to change, and the less missed.
            for culprit in sorted(flaw.slots, key=lambda at: len(tables.slots[at].cells)):
                if flaw in self.flaws:
                    self._replace(culprit, flaw.fault, reach, run)

    def perfect(self, run: Run) -> None:
        """Go on until no fill has fewer flaws. Only a small grid is likely to get that far."""
        while self.flaws and self._improve(self._tables, math.inf, math.inf, run):
            pass

    def break_tie(self, culprit: int, standing: Callable[[str], float], run: Run) -> None:
        """Refill a slot and those that cross it, so that its words stand higher in all.

        No slot's score may fall, and no flaw may be added.
        """
        tables, choice = self._tables, self.choice
        area = tables.within_reach([culprit], 1)
        rows = {at: _rows_as_good(tables.slots[at].word_table, choice[at]) for at in area}
        rows[culprit] &= ~(1 << choice[culprit])

        def total(refill: Choice) -> float:
            return sum(standing(tables.slots[at].word_table.word(refill[at])) for at in area)

        run.spend(_EFFORT_OF_SETTING_UP_A_SLOT * len(choice) * self._slowness)
        brief = replace(run.aside(wanted=_TIES_COMPARED), jobs=1)
        with closing(self._solutions(tables.around(choice, area).narrowed(rows), brief)) as refills:
            best = max(islice(refills, _TIES_COMPARED), key=total, default=choice)
        if total(best) > total(choice):
            flaws = self._flaws_in(tables.whole_words(best))
            if _tally(flaws) <= _tally(self.flaws):
                self.choice, self.flaws = best, flaws

    def _replace(self, culprit: int, fault: Fault, reach: int | None, run: Run) -> None:
        """Refill the area without the culprit's word; with low scores only to lose a worse flaw."""
        tables, choice = self._tables, self.choice
        if reach is None:
            area, effort = set(range(len(choice))), run.effort_left / 2
        else:
            area = tables.within_reach([culprit], reach)
            effort = _EFFORT_OF_A_REFILL * self._slowness
        without = tables.around(choice, area).narrowed({culprit: ~(1 << choice[culprit])})
        good = {at: rows | 1 << choice[at] for at, rows in self._good_rows.items() if at in area}
        is_mended = self._improve(without.narrowed(good), _TRIES_IN_AN_AREA, effort, run)
        if not is_mended and good and fault != Fault.LOW_SCORE:
            self._improve(without, _TRIES_IN_AN_AREA, effort, run)

    def _improve(self, tables: SlotTables, tries: float, effort: float, run: Run) -> bool:
        """Search these tables depth first for a fill with fewer flaws, and take it if found."""
        stack = [iter([tables])]
        while stack and tries:
            if (case := next(stack[-1], None)) is None:
                stack.pop()
                continue
            if not all(slot.allowed for slot in case.slots):
                continue
            tries -= 1
            run.spend(_EFFORT_OF_SETTING_UP_A_SLOT * len(self.choice) * self._slowness)
            refilled = first_of(self._solutions(case, replace(run.aside(effort=effort), jobs=1)))
            if refilled is None:
                continue
            flaws = self._flaws_in(case.whole_words(refilled))
            if _tally(flaws) < _tally(self.flaws):
                self.choice, self.flaws = refilled, flaws
                return True
            stack.append(self._cases(case, refilled, flaws))
        return False

    def _cases(self, tables: SlotTables, fill: Choice, flaws: list[Flaw]) -> Iterator[SlotTables]:
        """A better fill changes some flawed entry. Yield a case for each being the first to go."""
        flawed = {at for flaw in flaws for at in flaw.slots}
        held: dict[int, int] = {}
        # An entry that this refill brought in is the likeliest to have a substitute.
        for at in sorted(flawed, key=lambda at: (fill[at] == self.choice[at], at)):
            row = 1 << fill[at]
            if tables.slots[at].allowed != row:
                yield tables.narrowed(held | {at: ~row})
                held[at] = row


def _rows_as_good(word_table: WordTable, row: int) -> int:
    """The rows that score at least as much as this one, as bits."""
    return (1 << bisect_right(word_table.scores, -word_table.scores[row], key=neg)) - 1


def _tally(flaws: list[Flaw]) -> list[int]:
    return [sum(flaw.fault == fault for flaw in flaws) for fault in Fault]
