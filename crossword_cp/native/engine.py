"""The typed face of the compiled table search."""

import sys
from array import array
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from itertools import accumulate

from crossword_cp.native._branching import Branching
from crossword_cp.native._network import Network
from crossword_cp.native._search import Search
from crossword_cp.native.indexed import SYMBOLS, Table, digits_per_letter, indexed

Place = tuple[int, int]
"""A slot and one of its columns."""
Path = tuple[tuple[int, int], ...]
"""Numbered places and the bits of the symbols left to each; the same in engines built alike."""

_WORK_BETWEEN_TICKS = 2_000_000  # some milliseconds
_UNLIMITED = 2**62


class Engine:
    """Chooses a row for each slot so that crossing places hold the same letter.

    A slot is a table and the bits of its allowed rows. Slots that share one of the `distinct`
    tables take different rows.
    """

    def __init__(
        self,
        *,
        alphabet: str,
        slots: Sequence[tuple[Table, int]],
        crossings: Sequence[tuple[Place, Place]],
        distinct: Container[Table],
        seed: int,
    ) -> None:
        digits = digits_per_letter(alphabet)
        tables = {table: index for index, table in enumerate(dict.fromkeys(t for t, _ in slots))}
        firsts = [0, *accumulate(table.length * digits for table, _ in slots)]
        mates = list(range(firsts[-1]))
        for crossing in crossings:
            one, other = (firsts[slot] + column * digits for slot, column in crossing)
            for digit in range(digits):
                mates[one + digit], mates[other + digit] = other + digit, one + digit
        self._digits, self._firsts, self._mates = digits, firsts, mates
        self._tables = [indexed(table, alphabet) for table in tables]
        self._network = Network(
            self._tables,
            [table in distinct for table in tables],
            [(tables[table], _blocks(allowed, len(table.scores))) for table, allowed in slots],
            mates,
            min(max(len(alphabet), 1), SYMBOLS),
        )
        self._at_the_top = self._network.all_symbols()
        self._branching = Branching(self._network, seed)
        self._search = Search(self._network, self._branching, None)
        self._spread = max((table.spread for table in self._tables), default=0.0) or 1.0
        self._is_weighed = False

    @property
    def exhausted(self) -> bool:
        return self._search.exhausted

    @property
    def solutions(self) -> int:
        return self._search.solutions

    @property
    def conflicts(self) -> int:
        return self._search.conflicts

    def restart(self, greed: float) -> None:
        """Go back to the top; `greed` is how much scores count against ease of crossing."""
        self._search.restart()
        if not self.exhausted:
            self._branching.weigh([table.weights(greed / self._spread) for table in self._tables])
        self._is_weighed = True

    def follow(self, path: Path) -> None:
        """Start a new walk, which is to meet every solution within `path`."""
        self._search.begin()
        self._search.assume(path)
        self._branching.stop_learning()

    def share_left(self) -> float:
        """An estimate of the part of the walk that is still to come."""
        return self._search.share_left()

    def unfinished(self) -> list[tuple[Path, float]]:
        """End the walk, and return disjoint paths to the solutions not met, with their shares."""
        parts = [(self._path_to(symbols), share) for symbols, share in self._search.unwind()]
        return parts[::-1]

    def path_with(self, letters: Mapping[Place, Iterable[int]]) -> Path:
        """Places and their letters' numbers in an alphabet of at most `SYMBOLS`."""
        return tuple(
            (self._firsts[slot] + column, sum(1 << code for code in codes))
            for (slot, column), codes in letters.items()
        )

    def _path_to(self, symbols: list[int]) -> Path:
        return tuple(
            (place, symbols[place] & symbols[mate])
            for place, mate in enumerate(self._mates)
            if place <= mate and self._at_the_top[place] & ~(symbols[place] & symbols[mate])
        )

    def require_total(self, target: float) -> None:
        self._search.require_total(target)

    def best_total(self) -> float:
        """Before any search, and unless exhausted: no solution's scores add up to more."""
        return self._search.best_total()

    def live_rows(self, slot: int) -> list[int]:
        """Before any search: the rows that propagation has left to a slot."""
        return [] if self.exhausted else self._network.live_rows(slot)

    def times_emptied(self) -> list[int]:
        return self._branching.times_emptied()

    def next_solution(self, tick: Callable[[], None], conflicts: int = _UNLIMITED) -> bool:
        """Search on, giving up after that many more conflicts. `tick` may raise to stop it."""
        if not self._is_weighed:
            self.restart(0)
        limit = min(self.conflicts + conflicts, _UNLIMITED)
        while not self.exhausted and self.conflicts < limit:
            tick()
            if self._search.advance(_WORK_BETWEEN_TICKS, limit, True):
                return True
        return False

    def count_the_rest(self, tick: Callable[[], None]) -> None:
        if not self._is_weighed:
            self.restart(0)
        while not self.exhausted:
            tick()
            self._search.advance(_WORK_BETWEEN_TICKS, _UNLIMITED, False)

    def rows(self) -> list[int]:
        """Each slot's row in the solution just found."""
        return self._search.rows()


def _blocks(bits: int, size: int) -> bytes:
    blocks = array("Q", bits.to_bytes(size // 64 * 8 + 8, "little"))
    if sys.byteorder == "big":
        blocks.byteswap()
    return blocks.tobytes()
