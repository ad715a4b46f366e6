"""The words that one slot can take, best first, each tested against the whole grid."""

from contextlib import suppress
from dataclasses import dataclass

from crossword_cp.errors import InputError
from crossword_cp.fill.matching import each_row
from crossword_cp.fill.problem import slot_name
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tables import Choice
from crossword_cp.puzzle.grid import EMPTY
from crossword_cp.search import Summary

_NEARBY_SECONDS = 0.02
_FIRST_SECONDS = 0.1


@dataclass(frozen=True, kw_only=True)
class Candidate:
    word: str
    score: float
    proved: bool
    """True if a fill with this word was found; false if it is merely not yet refuted."""


@dataclass(frozen=True, kw_only=True)
class Candidates:
    """`summary.count` is the number proved, and is `complete` if no other word can stand there."""

    summary: Summary
    words: tuple[Candidate, ...]


def rank_candidates(filler: Filler, name: str, limit: int | None) -> Candidates:
    grid = filler.problem.grid
    (slot,) = [slot for slot in grid.slots if slot.name == slot_name(grid, name)]
    if EMPTY not in grid.entry(slot):
        raise InputError(f"{slot} is typed in full; clear it to see its candidates")
    if filler.problem.slots is not None and slot.name not in filler.problem.slots:
        raise InputError(f"{slot} is not one of the slots to fill")
    trials = _Trials(filler, str(slot))
    with suppress(KeyboardInterrupt), filler.ledger.keeping():
        trials.run(limit)
    return Candidates(summary=filler.ledger.result(), words=trials.found(limit))


class _Trials:
    def __init__(self, filler: Filler, label: str) -> None:
        self._filler, self._label = filler, label
        self._index = 0
        self._standing: dict[int, bool] = {}  # the rows not refuted, best first; proved or not
        self._last: Choice | None = None

    def run(self, limit: int | None) -> None:
        """Give each of the best words a short turn, then longer ones, until all are settled."""
        filler = self._filler
        self._index = [slot.label for slot in filler.tables.slots].index(self._label)
        self._standing = dict.fromkeys(self._plausible_rows(), False)
        scale = 30 if filler.encoding.isolated else 1
        seconds = scale * _FIRST_SECONDS
        while True:
            shown = 0
            for row in list(self._standing):
                if shown == limit:
                    break
                if not self._standing[row]:
                    self._try(row, seconds, scale * _NEARBY_SECONDS)
                shown += row in self._standing
            if all(list(self._standing.values())[:limit]):
                filler.ledger.complete = all(self._standing.values())
                return
            seconds *= 3

    def found(self, limit: int | None) -> tuple[Candidate, ...]:
        if not self._standing:
            return ()
        shelf = self._filler.tables.slots[self._index].shelf
        return tuple(
            Candidate(word=shelf.word(row), score=shelf.scores[row], proved=proved)
            for row, proved in list(self._standing.items())[:limit]
        )

    def _plausible_rows(self) -> list[int]:
        tables = self._filler.tables
        if self._filler.encoding.name != "bitset":
            return list(each_row(tables.slots[self._index].allowed))
        from crossword_cp.fill.encodings.bitset import encode

        return encode(tables, 0).live_rows(self._index)

    def _try(self, row: int, seconds: float, nearby_seconds: float) -> None:
        filler = self._filler
        filler.run.tick(f"trying {filler.tables.slots[self._index].shelf.word(row)}")
        tables, found = filler.tables.narrowed({self._index: 1 << row}), None
        if self._last is not None:
            # Most of the last fill usually suits this word too.
            free = {self._index}
            for _ in range(3):
                free.update(*(tables.neighbours[index] for index in free))
            found = filler.first(tables.around(self._last, free), nearby_seconds)
        found = found or filler.first(tables, seconds, seed=int(10 * seconds))
        if found:
            filler.checked(found[0])
            self._last, self._standing[row] = found[0], True
            filler.run.count += 1
        elif found is not None:
            del self._standing[row]
