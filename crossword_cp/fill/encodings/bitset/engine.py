"""The typed face of the compiled table search."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import add, sub
from typing import NamedTuple

from crossword_cp.fill.encodings.bitset.model import Model, Place
from crossword_cp.native.fill._branching import Branching
from crossword_cp.native.fill._endgame import Endgame
from crossword_cp.native.fill._search import DepthFirstSearch

Path = tuple[tuple[int, int], ...]
"""Numbered places and the bits of the symbols left to each; the same in engines built alike."""
Tick = Callable[[], None]
"""Called every few milliseconds. It may raise, which pauses the search."""

_UNLIMITED = 2**62


class Statistics(NamedTuple):
    """What a search has done so far. It is the same in every run with one seed."""

    conflicts: int = 0
    """Dead ends of the complete search, and beam nodes that failed."""
    work: int = 0
    nodes: int = 0
    """Decisions of the complete search."""
    restarts: int = 0
    beam_searches: int = 0

    def plus(self, other: "Statistics") -> "Statistics":
        return Statistics(*map(add, self, other))

    def minus(self, other: "Statistics") -> "Statistics":
        return Statistics(*map(sub, self, other))


class Engine:
    """A depth-first search over a model's solutions, which meets each once."""

    def __init__(self, model: Model, seed: int) -> None:
        self.model = model
        self.parameters = parameters = model.parameters
        self._network = model.network()
        self._at_the_top = self._network.all_symbols()
        self.sizes = self._network.sizes()
        """How many rows propagation leaves to each slot."""
        self._branching = Branching(
            self._network,
            seed,
            failure_growth=parameters.failure_growth,
            memory_per_failure=parameters.memory_per_failure,
            symbol_noise=parameters.symbol_noise,
            smaller_slot_weight=parameters.smaller_slot_weight,
        )
        self._search = DepthFirstSearch(self._network, self._branching, parameters.deepest_weighed)
        self._is_weighed, self._emptied_at_once = False, self._network.failed

    @property
    def exhausted(self) -> bool:
        return bool(self._search.exhausted)

    @property
    def solutions(self) -> int:
        return self._search.solutions

    @property
    def conflicts(self) -> int:
        return self._search.conflicts

    @property
    def work(self) -> int:
        """A measure of the time spent, which is the same in every run."""
        return self._network.work

    @property
    def statistics(self) -> Statistics:
        return Statistics(self.conflicts, self.work, self.decisions)

    @property
    def decisions(self) -> int:
        return self._search.decisions

    def weigh(self, inverse_temperature: float) -> None:
        self._branching.weigh(self.model.weights(inverse_temperature))
        self._is_weighed = True

    def restart(self, inverse_temperature: float) -> None:
        """Go back to the top of a search that has met no solution."""
        self._search.restart()
        if not self.exhausted:
            self.weigh(inverse_temperature)

    def begin(
        self, path: Iterable[tuple[int, int]] = (), ends: Iterable[tuple[int, int]] = ()
    ) -> None:
        """Start a search within `path`, giving some slots the rows before their `ends` alone."""
        self._search.begin()
        self._search.assume(path)
        self._search.assume_rows_before(ends)

    def hint_phases(self, rows: Sequence[int]) -> None:
        """Make this solution the next one that the search meets."""
        self._search.hint_phases(rows)

    def follow(self, path: Path) -> None:
        """Start a new search, which is to meet every solution within `path`."""
        self.begin(path)
        self._branching.freeze_weights()
        self._search.finish_by(self._endgame)

    @cached_property
    def _endgame(self) -> Endgame:
        return Endgame(
            self._network,
            most_cells=self.parameters.endgame_cells,
            most_rows=self.parameters.endgame_rows,
            smaller_slot_weight=round(self.parameters.smaller_slot_weight),
            widest_vector=self.parameters.widest_vector,
        )

    def share_left(self) -> float:
        """Estimate the part of the search that is still to come."""
        return self._search.share_left()

    def unfinished(self) -> list[tuple[Path, float]]:
        """End the search and return disjoint paths to the solutions not met, with their shares."""
        parts = [(self._path_to(symbols), share) for symbols, share in self._search.unwind()]
        return parts[::-1]

    def path_with(self, letters: Mapping[Place, Iterable[int]]) -> Path:
        """Return the path that allows these letters, numbered under `SYMBOLS`, in these places."""
        return tuple(
            (self.model.firsts[slot] + column, sum(1 << code for code in codes))
            for (slot, column), codes in letters.items()
        )

    def _path_to(self, symbols: list[int]) -> Path:
        return tuple(
            (place, symbols[place] & symbols[mate])
            for place, mate in enumerate(self.model.mates)
            if place <= mate and self._at_the_top[place] & ~(symbols[place] & symbols[mate])
        )

    def require_total(self, target: float) -> None:
        self._search.require_total(target)

    def best_total(self) -> float:
        """Return a bound on any solution's total. Call it before any search, unless exhausted."""
        return self._search.best_total()

    def live_rows(self, slot: int) -> list[int]:
        """Return the rows that propagation has left to a slot. Call it before any search."""
        return [] if self.exhausted else self._network.live_rows(slot)

    def times_emptied(self) -> list[int]:
        emptied = self._branching.times_emptied()
        if self._emptied_at_once >= 0:
            emptied[self._emptied_at_once] += 1
        return emptied

    def next_solution(self, tick: Tick, conflicts: int = _UNLIMITED) -> bool:
        """Search on, giving up after that many more conflicts. `tick` may raise to stop it."""
        limit = min(self.conflicts + conflicts, _UNLIMITED)
        while not self.exhausted and self.conflicts < limit:
            tick()
            if self._advance(limit, stop_at_solution=True):
                return True
        return False

    def the_rest(self, tick: Tick) -> Iterator[tuple[int, ...]]:
        """Yield the rows of each further solution. This runs ahead, so it cannot be paused."""
        self._ensure_weighed()
        most = 1
        while not self.exhausted:
            tick()
            found = self._search.collect(self.parameters.work_between_ticks, most)
            most = min(most + len(found), self.parameters.solutions_between_ticks)
            yield from found

    def count_the_rest(self, tick: Tick) -> None:
        while not self.exhausted:
            tick()
            self._advance(_UNLIMITED, stop_at_solution=False)

    def _advance(self, conflicts: int, stop_at_solution: bool) -> bool:
        self._ensure_weighed()
        return self._search.advance(self.parameters.work_between_ticks, conflicts, stop_at_solution)

    def _ensure_weighed(self) -> None:
        if not self._is_weighed:
            self.weigh(0)

    def rows(self) -> list[int]:
        """Return each slot's row in the solution just found."""
        return self._search.rows()
