"""What one slot adds to each of the annealer's totals."""

from collections.abc import Mapping
from math import log
from typing import NamedTuple

from crossword_cp.construct.blocks.odds import Odds
from crossword_cp.construct.blocks.taste import Taste
from crossword_cp.puzzle.grid import EMPTY

_FAULT_OF_A_DEAD_SLOT, _MOST_REMEMBERED = 0.75, 150_000


class Figures(NamedTuple):
    """One slot's share of each total, in the order in which the compiled code reads them."""

    entries: float = 0
    threes: float = 0
    long_entries: float = 0
    faults: float = 0
    objections: float = 0
    cost: float = 0
    log_mass: float = 0
    log_mass_per_cell: float = 0


def of_a_typed_entry(length: int) -> Figures:
    return Figures(entries=1, threes=length == 3)


class UsualFigures(dict[str, Figures]):
    """A cache of figures by a slot's text. `rebuses` spells out the characters that are rebuses."""

    def __init__(
        self, taste: Taste, odds: Odds, rebuses: Mapping[int, str], is_across: bool
    ) -> None:
        super().__init__()
        self._taste, self._odds, self._rebuses, self._is_across = taste, odds, rebuses, is_across

    def __missing__(self, text: str) -> Figures:
        if len(self) == _MOST_REMEMBERED:
            self.clear()
        if len(text) >= self._taste.min_length:
            self[text] = self._of_a_slot(text)
        elif len(text) == 1 and not self._taste.checks_every_cell:
            self[text] = Figures()
        else:
            self[text] = Figures(entries=1, faults=1) if text else Figures(faults=2)
        return self[text]

    def _of_a_slot(self, text: str) -> Figures:
        taste, is_across, length = self._taste, self._is_across, len(text)
        words, log_mass = self._odds(text.translate(self._rebuses))
        open_cells = text.count(EMPTY)
        cost = taste.three if length == 3 else taste.four if length == 4 else 0.0
        if words and open_cells:
            cost += taste.scarcity * max(0.0, taste.few_words - log(words))
        longest = taste.longest_across if is_across and taste.longest_across else length + 1
        may_be_long = not (is_across and taste.long_ones_run_down)
        return Figures(
            entries=1,
            threes=length == 3,
            long_entries=length >= taste.long_length and may_be_long,
            # The more letters a dead slot crosses, the further it is from being mended.
            faults=0 if words else _FAULT_OF_A_DEAD_SLOT * max(1, (length - open_cells) / 2),
            objections=length > longest,
            cost=cost + taste.rival * (length == longest),
            log_mass=log_mass if open_cells else 0,
            log_mass_per_cell=log_mass / open_cells if open_cells else 0,
        )
