"""What a fill encoding may offer besides the protocols of `solvers/abilities.py`."""

from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from crossword_cp.fill.side_rules import SideRules
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.solvers.run import Run

BEST_WITH_SIDE_RULES = "the best fill under rules that span the grid, such as a pangram"
"""An encoding that `lacks` this optimises only where there are no side rules."""


class Task(NamedTuple):
    tables: SlotTables
    start: Choice
    side_rules: SideRules


class Better(NamedTuple):
    choice: Choice


class Bound(NamedTuple):
    total: float
    """No fill scores more."""


Improvement = Better | Bound


class Optimises(Protocol):
    def improvements(self, task: Task, run: Run) -> Iterator[Improvement]:
        """Bounds and ever better fills. It ends only when the last is proved the best."""


class Probe(NamedTuple):
    is_refuted: bool
    failures: list[int]
    """For each slot, how often it was left with no word."""


class Probes(Protocol):
    """Answers in milliseconds, so that a caller may ask thousands of times."""

    def live_rows(self, tables: SlotTables, slot: int, run: Run) -> list[int]:
        """The rows that propagation leaves to a slot."""

    def probe(self, tables: SlotTables, conflicts: int, run: Run) -> Probe:
        """What a search of at most that many conflicts shows."""


class Climbs(Protocol):
    """Finds high totals in a small problem within milliseconds. It proves nothing."""

    def climb(self, tables: SlotTables, total: float, run: Run) -> Iterator[Choice]:
        """Ever better solutions that score more than `total`."""


KeepProof = Callable[[bytes], None]
"""Is given the steps of a proof, once the search is complete."""


class Proves(Protocol):
    """Its listing and its count can record why there are no other solutions."""

    def solutions(
        self, tables: SlotTables, run: Run, keep_proof: KeepProof
    ) -> Generator[Choice]: ...

    def count(self, tables: SlotTables, run: Run, keep_proof: KeepProof) -> int: ...


class Sample(NamedTuple):
    solutions: float
    """An unbiased estimate of their number."""
    population: int
    """The most nodes that it followed at once."""
    is_exact: bool


class Estimates(Protocol):
    def samples(self, tables: SlotTables, run: Run) -> Iterator[Sample]:
        """Independent estimates of the number of solutions. They end only with an exact one."""


class PausingSearch(Protocol):
    """Its `tick` may raise, which pauses it. Paths are its own, and the same in every instance."""

    @property
    def exhausted(self) -> bool: ...

    @property
    def solutions(self) -> int: ...

    @property
    def decisions(self) -> int: ...

    def follow(self, path: Any) -> None: ...

    def next_solution(self, tick: Callable[[], None]) -> bool: ...

    def rows(self) -> list[int]: ...

    def count_the_rest(self, tick: Callable[[], None]) -> None: ...

    def unfinished(self) -> Sequence[tuple[Any, float]]: ...

    def steps(self) -> bytes:
        """Its proof, if it is proving. Those of its unfinished paths follow, the last first."""


class Splits(Protocol):
    """Its search can stop anywhere and name what is left, so no work on a cube is lost."""

    def pausing_search(self, tables: SlotTables, proving: bool) -> PausingSearch: ...

    def counted_parts(self, tables: SlotTables) -> Sequence[tuple[Any, int]]:
        """Paths and multipliers such that the paths' counts, multiplied, add up to the total."""
