"""The complete search over a fill's tables, which can pause and name what it has left."""

from collections.abc import Callable, Iterator
from functools import cached_property
from operator import add, sub
from typing import NamedTuple

from crossword_cp.fill.encodings.bitset.model import Model
from crossword_cp.fill.encodings.bitset.parameters import parameters_of
from crossword_cp.fill.tables import SlotTables
from crossword_cp.native.fill._branching import Branching
from crossword_cp.native.fill._endgame import Endgame
from crossword_cp.native.fill._network import Network
from crossword_cp.native.fill._proof_log import ProofLog
from crossword_cp.native.fill._search import DepthFirstSearch
from crossword_cp.solvers.run import Run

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


class Engine(DepthFirstSearch):
    """A depth-first search over a model's solutions, which meets each once."""

    network: Network
    branching: Branching

    def __init__(self, tables: SlotTables, run: Run, proving: bool = False) -> None:
        self.parameters = parameters = parameters_of(run)
        self.model = Model(tables, parameters)
        network = self.model.network()
        self._at_the_top = network.all_symbols()
        self.sizes = network.sizes()
        """How many rows propagation leaves to each slot."""
        self._is_weighed, self._emptied_at_once = False, network.failed
        branching = Branching(network, run.seed, parameters)
        super().__init__(network, branching, parameters.deepest_weighed)
        if proving:
            # A typed letter is never decided, so its place needs no name.
            cells = [cell or (0, 0) for slot in tables.slots for cell in slot.cells]
            self.proof_log = ProofLog(network, b"".join(map(bytes, cells)))

    @property
    def work(self) -> int:
        """A measure of the time spent, which is the same in every run."""
        return self.network.work

    @property
    def statistics(self) -> Statistics:
        return Statistics(self.conflicts, self.work, self.decisions)

    def weigh(self, inverse_temperature: float) -> None:
        self.network.weigh(self.model.weights(inverse_temperature))
        self._is_weighed = True

    def restart(self, inverse_temperature: float) -> None:
        """Go back to the top of a search that has met no solution."""
        self.return_to_top()
        if not self.exhausted:
            self.weigh(inverse_temperature)

    def follow(self, path: Path) -> None:
        """Start a new search, which is to meet every solution within `path`."""
        self.begin(path)
        # An exhaustive search does best to go by the sizes of the slots alone.
        self.branching.adapts_weights = False
        self.endgame = self._endgame

    @cached_property
    def _endgame(self) -> Endgame:
        return Endgame(self.network, self.parameters)

    def unfinished(self) -> list[tuple[Path, float]]:
        """End the search and return disjoint paths to the solutions not met, with their shares."""
        parts = [(self._path_to(symbols), share) for symbols, share in self.unwind()]
        return parts[::-1]

    def steps(self) -> bytes:
        """Return the proof that a search has recorded, once it has ended."""
        return bytes(self.proof_log.steps())

    def _path_to(self, symbols: list[int]) -> Path:
        return tuple(
            (place, symbols[place] & symbols[mate])
            for place, mate in enumerate(self.model.mates)
            if place <= mate and self._at_the_top[place] & ~(symbols[place] & symbols[mate])
        )

    def live_rows(self, slot: int) -> list[int]:
        """Return the rows that propagation has left to a slot. Call it before any search."""
        return [] if self.exhausted else self.network.live_rows(slot)

    def times_emptied(self) -> list[int]:
        emptied = self.branching.times_emptied()
        if self._emptied_at_once >= 0:
            emptied[self._emptied_at_once] += 1
        return emptied

    def next_solution(self, tick: Tick, conflicts: int = _UNLIMITED) -> bool:
        """Search on, giving up after that many more conflicts. `tick` may raise to stop it."""
        limit = min(self.conflicts + conflicts, _UNLIMITED)
        while not self.exhausted and self.conflicts < limit:
            tick()
            self._ensure_weighed()
            if self.advance(self.parameters.work_between_ticks, limit, stop_at_solution=True):
                return True
        return False

    def the_rest(self, tick: Tick) -> Iterator[tuple[int, ...]]:
        """Yield the rows of each further solution. This runs ahead, so it cannot be paused."""
        self._ensure_weighed()
        most = 1
        while not self.exhausted:
            tick()
            found = self.collect(self.parameters.work_between_ticks, most)
            most = min(most + len(found), self.parameters.solutions_between_ticks)
            yield from found

    def count_the_rest(self, tick: Tick) -> None:
        while not self.exhausted:
            tick()
            self.count_within(self.parameters.work_between_ticks)

    def count_within(self, work: int) -> bool:
        """Count for at most about this much work, and return whether that finished the search."""
        self._ensure_weighed()
        self.advance(work, _UNLIMITED, stop_at_solution=False)
        return bool(self.exhausted)

    def spare_rows(self) -> int:
        """Return how many rows the slots have beyond one each."""
        sizes = [] if self.exhausted else self.network.sizes()
        return sum(sizes) - len(sizes)

    def _ensure_weighed(self) -> None:
        if not self._is_weighed:
            self.weigh(0)
