"""What one slot adds to each of the annealer's totals."""

from collections.abc import Mapping
from math import log
from typing import NamedTuple

from crossword_cp.construct.blocks.odds import Odds
from crossword_cp.construct.blocks.taste import Taste
from crossword_cp.puzzle.grid import EMPTY

_FAULT_OF_A_DEAD_SLOT, _MOST_REMEMBERED = 0.75, 150_000


class Figures(NamedTuple):
    """In the order in which the kernel reads them."""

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
    """By a slot's text, which has one character for each cell. `rebuses` spells some out."""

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
        return Figures(
            1,
            length == 3,
            length >= taste.long_length and not (is_across and taste.long_ones_run_down),
            # The more letters a dead slot crosses, the further it is from being mended.
            0 if words else _FAULT_OF_A_DEAD_SLOT * max(1, (length - open_cells) / 2),
            length > longest,
            cost + taste.rival * (length == longest),
            log_mass if open_cells else 0,
            log_mass / open_cells if open_cells else 0,
        )
