"""The typed face of the compiled table search."""

import sys
from array import array
from collections.abc import Callable, Container, Sequence
from itertools import accumulate
from typing import Protocol

from crossword_cp.native._branching import Branching
from crossword_cp.native._network import Network
from crossword_cp.native._search import Search

Place = tuple[int, int]
"""A slot and one of its columns."""

_SYMBOL_BITS = 6
_WORK_BETWEEN_TICKS = 2_000_000  # some milliseconds
_UNLIMITED = 2**62


class Table(Protocol):
    """Rows of `length` letters with a newline before and after each, the best scored first."""

    length: int
    text: str
    scores: "array[float]"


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
        digits, spelling = _spell_in_symbols(alphabet)
        tables = {table: index for index, table in enumerate(dict.fromkeys(t for t, _ in slots))}
        firsts = [0, *accumulate(table.length * digits for table, _ in slots)]
        mates = list(range(firsts[-1]))
        for crossing in crossings:
            one, other = (firsts[slot] + column * digits for slot, column in crossing)
            for digit in range(digits):
                mates[one + digit], mates[other + digit] = other + digit, one + digit
        network = Network(
            [
                (t.text[1:].translate(spelling).encode(), t.length * digits, t.length * digits + 1)
                for t in tables
            ],
            [(tables[table], _blocks(allowed, len(table.scores))) for table, allowed in slots],
            mates,
            min(max(len(alphabet), 1), 1 << _SYMBOL_BITS),
            [table in distinct for table in tables],
        )
        scores = [table.scores for table in tables]
        self._search = Search(network, Branching(network, scores, *_best_and_spread(scores), seed))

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
        self._search.restart(greed)

    def next_solution(self, tick: Callable[[], None], conflicts: int = _UNLIMITED) -> bool:
        """Search on, giving up after that many more conflicts. `tick` may raise to stop it."""
        limit = min(self.conflicts + conflicts, _UNLIMITED)
        while not self.exhausted and self.conflicts < limit:
            tick()
            if self._search.advance(_WORK_BETWEEN_TICKS, limit, True):
                return True
        return False

    def count_the_rest(self, tick: Callable[[], None]) -> None:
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


def _spell_in_symbols(alphabet: str) -> tuple[int, dict[int, str]]:
    """A set of symbols is one machine word, so a larger alphabet takes several columns a letter."""
    digits = max(1, -(-(len(alphabet) - 1).bit_length() // _SYMBOL_BITS))
    spelling = {
        ord(letter): "".join(chr(code >> _SYMBOL_BITS * digit & 63) for digit in range(digits))
        for code, letter in enumerate(alphabet)
    }
    return digits, spelling | {ord("\n"): "\0"}


def _best_and_spread(tables: list["array[float]"]) -> tuple[float, float]:
    """The top score, and its lead over the middle one; lists differ in their scales."""
    sample = sorted(score for scores in tables for score in scores[:: len(scores) // 64 + 1])
    if not sample:
        return 0.0, 1.0
    best = sample[-1]
    return best, (best - sample[len(sample) // 2]) or (best - sample[0]) or 1.0
