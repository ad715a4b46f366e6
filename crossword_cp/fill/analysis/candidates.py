"""The words that one slot can take, best first, each tested against the whole grid."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass

from crossword_cp.errors import InputError
from crossword_cp.fill.abilities import Probes
from crossword_cp.fill.problem import slot_named
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tables import Choice, SlotTables, first_of
from crossword_cp.lexicon.matching import each_row
from crossword_cp.puzzle.grid import EMPTY
from crossword_cp.solvers.retries import Retries
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.summary import Interrupted, Summary

_NEARBY_EFFORT, _FIRST_EFFORT = 0.02, 0.1


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A word that a slot may take."""

    word: str
    score: float
    proved: bool
    """True if a fill with this word was found; false if it is merely not yet refuted."""

    def __str__(self) -> str:
        return f"{self.word}  {self.score:>4g}  {'proved' if self.proved else 'not yet refuted'}"


@dataclass(frozen=True, kw_only=True)
class Candidates:
    """`summary.count` is the number proved, and is `complete` if no other word can stand there."""

    summary: Summary
    words: tuple[Candidate, ...]

    def __str__(self) -> str:
        return "\n".join(map(str, self.words)) or str(self.summary)


def rank_candidates(filler: Filler, name: str, limit: int | None) -> Candidates:
    grid = filler.problem.grid
    slot = slot_named(grid, name)
    if EMPTY not in grid.entry(slot):
        raise InputError(f"{slot} is typed in full; clear it to see its candidates")
    if not grid.pairs.keys().isdisjoint(slot.cells):
        raise InputError(f"candidates are not listed for {slot}, which has a two-letter cell")
    if all(grid[cell] != EMPTY or cell in grid.wild for cell in slot.cells):
        raise InputError(f"the only empty cells of {slot} are wild, so it takes no word")
    if filler.problem.slots is not None and slot.name not in filler.problem.slots:
        raise InputError(f"{slot} is not one of the slots to fill")
    trials = _Trials(filler, str(slot))
    try:
        with filler.recorder.recording():
            trials.run(limit)
    except Interrupted as stop:
        stop.partial = Candidates(summary=stop.summary, words=trials.found(limit))
        raise
    return Candidates(summary=filler.recorder.result(), words=trials.found(limit))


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
        untried = list(self._standing)[::-1]
        retries = Retries(self._settle, filler.run, _FIRST_EFFORT * filler.encoding.slowness)
        while True:
            if untried and len(self._standing) - len(untried) != limit:
                turn = retries.turn(untried.pop())
            elif retries:
                turn = retries.retry()
            else:
                filler.recorder.complete = not untried
                return
            filler.run.progress.count += sum(1 for _ in turn)

    def found(self, limit: int | None) -> tuple[Candidate, ...]:
        if not self._standing:
            return ()
        word_table = self._filler.tables.slots[self._index].word_table
        return tuple(
            Candidate(word=word_table.word(row), score=word_table.scores[row], proved=proved)
            for row, proved in list(self._standing.items())[:limit]
        )

    def _plausible_rows(self) -> list[int]:
        tables, encoding = self._filler.tables, self._filler.encoding
        if encoding.can(Probes):
            return encoding.load(Probes).live_rows(tables, self._index, self._filler.run)
        return list(each_row(tables.slots[self._index].allowed))

    def _settle(self, row: int, trial: Run) -> Generator[Choice]:
        """A fill that has this row, or none if the row is refuted."""
        filler = self._filler
        trial.tick(f"trying {filler.tables.slots[self._index].word_table.word(row)}")
        tables = filler.tables.narrowed({self._index: 1 << row})
        found = self._near_the_last(tables, trial)
        if found is None:
            # Each longer turn searches in another order.
            reseeded = trial.aside(reseed=round(10 * trial.effort_left))
            with closing(filler.choices(tables, reseeded)) as choices:
                found = next(choices, None)
        if found is None:
            del self._standing[row]
            return
        filler.checked(found)
        self._last, self._standing[row] = found, True
        yield found

    def _near_the_last(self, tables: SlotTables, trial: Run) -> Choice | None:
        """Most of the last fill usually suits another word too."""
        if self._last is None:
            return None
        free = tables.within_reach([self._index], 3)
        brief = trial.aside(effort=_NEARBY_EFFORT * self._filler.encoding.slowness)
        return first_of(self._filler.choices(tables.around(self._last, free), brief))
