"""Large neighbourhood search: re-solve one region after another, and try to prove the whole."""

from collections.abc import Callable, Collection, Iterator
from random import Random
from typing import Protocol

from crossword_cp.fill.abilities import Better, Bound, Improvement, Task
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.solvers.run import OutOfTime, Run

LEAST_GAIN = 5e-7
"""Scores count to six decimal places."""

_SMALLEST_REGION, _FIRST_REGION = 6.0, 16.0
# Regions settle at a size where about a quarter of them are within the improver's reach.
_GROWTH, _SHRINKAGE = 0.75, 0.25
_REGIONS_PER_ROUND = 24
_CHANCE_OF_GIVING_UP = 0.02  # on a region, each time that its fill breaks a side rule
_MOST_CARRIERS_OF_A_RARITY, _CHANCE_OF_SPARING = 4, 0.7


class Improver(Protocol):
    @property
    def exhausted(self) -> bool:
        """Whether it has nothing left to try; for a part, whether it could take a larger region."""

    def better_than(self, total: float, effort: int) -> Choice | None:
        """Find a further solution that scores more, if that much effort is enough."""


class Maximiser(Improver, Protocol):
    """An improver of the whole fill. Once it is exhausted, no better fill exists."""

    bound: float
    """No solution scores more, unless it is no better than a total that was to be beaten."""

    def part(self, choice: Choice, region: Collection[int]) -> Improver:
        """Make an improver for the solutions that differ from this one in those slots alone."""


def improve(
    task: Task, run: Run, maximiser: Callable[[SlotTables, Run], Maximiser]
) -> Iterator[Improvement]:
    """Yield bounds and ever better fills. It ends only when the last is proved the best."""
    whole = maximiser(task.tables, run)
    best, bound = task.start, whole.bound
    yield Bound(bound)

    def fallen_bound() -> Iterator[Bound]:
        nonlocal bound
        if whole.bound < bound:
            bound = whole.bound
            yield Bound(max(bound, task.tables.total(best)))

    try:
        for better in _steps(task, run, whole):
            if better is not None:
                best = better
                yield Better(best)
            yield from fallen_bound()
    except OutOfTime:
        yield from fallen_bound()
        raise


def _steps(task: Task, run: Run, whole: Maximiser) -> Iterator[Choice | None]:
    """Yield ever better fills, and None wherever the bound may have fallen without one."""
    tables, random = task.tables, Random(run.seed)
    best = current = task.start

    def improvements(solver: Improver, total: float, effort: int) -> Iterator[Choice]:
        while (choice := solver.better_than(total, effort)) is not None:
            if task.side_rules.are_kept(tables, choice):
                total = tables.total(choice)
                yield choice
            elif solver is not whole and random.random() < _CHANCE_OF_GIVING_UP:
                return

    size, stalled = _FIRST_REGION, 0
    while True:
        for best in improvements(whole, tables.total(best), 1 + stalled):  # noqa: B020
            current, stalled = best, 0
            yield best
        if whole.exhausted:
            return
        stalled += 1
        for _ in range(_REGIONS_PER_ROUND):
            run.progress.count += 1
            run.tick()
            region = _region(tables, current, int(size * random.uniform(0.4, 1.5)), random)
            part = whole.part(current, _sparing_carriers(task, current, set(region), random))
            # Taking an equal fill too keeps the search moving where scores tie.
            floor = tables.total(current) - 4 * LEAST_GAIN
            for current in improvements(part, floor, 1 + min(stalled, 30) // 10):
                if tables.total(current) > tables.total(best) + LEAST_GAIN:
                    best, stalled = current, 0
                    yield best
            yield None
            size += _GROWTH if part.exhausted else -_SHRINKAGE
            size = max(min(size, len(best)), _SMALLEST_REGION)


def _region(tables: SlotTables, choice: Choice, size: int, random: Random) -> list[int]:
    """Choose the slots nearest to a cell of a weak entry."""

    def shortfall(index: int) -> float:
        scores = tables.slots[index].word_table.scores
        return scores[0] - scores[choice[index]]

    weak = max(random.choices(range(len(choice)), k=2), key=shortfall)
    if tables.helpers:
        return _nearest_by_crossings(tables, weak, size, random)
    row, column = random.choice([cell for cell in tables.slots[weak].cells if cell])
    stretch = random.uniform(0.6, 1.6)

    def distance(index: int) -> float:
        cells = (cell for cell in tables.slots[index].cells if cell)
        return min(stretch * (r - row) ** 2 + (c - column) ** 2 / stretch for r, c in cells)

    return sorted(range(len(choice)), key=distance)[:size]


def _nearest_by_crossings(tables: SlotTables, start: int, size: int, random: Random) -> list[int]:
    """Choose slots breadth first, since copies of cells have no place on the page.

    Helpers are not counted. Each comes with its entries, for it would hold their letter fixed.
    """
    entries, reached = len(tables.entries), [start]
    for slot in reached:
        others = sorted(set(tables.neighbours[slot]).difference(reached))
        reached += random.sample(others, len(others))
    reached += sorted(set(range(entries)).difference(reached))
    chosen = [slot for slot in reached if slot < entries][:size]
    return [*chosen, *sorted(slot for slot in tables.within_reach(chosen, 1) if slot >= entries)]


def _sparing_carriers(task: Task, choice: Choice, region: set[int], random: Random) -> set[int]:
    """Usually take out of the region one slot that holds each required word or rare letter.

    A refill would seldom bring it back.
    """
    for slots in task.side_rules.carriers(task.tables, choice):
        is_at_risk = 0 < len(slots) <= _MOST_CARRIERS_OF_A_RARITY and region.issuperset(slots)
        if is_at_risk and random.random() < _CHANCE_OF_SPARING:
            region.remove(random.choice(slots))
    return region
