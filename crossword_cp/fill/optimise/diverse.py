"""Fills that differ in as many slots as can be managed, where a plain listing changes one cell."""

from collections.abc import Generator
from contextlib import closing
from random import Random

from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tables import Choice
from crossword_cp.puzzle.grid import Grid


def diverse_fills(filler: Filler) -> Generator[Grid]:
    """Yield very different fills while any turns up, and then all the rest."""
    seen: set[tuple[int, ...]] = set()
    random = Random(filler.run.seed)
    first = filler.first(filler.tables, filler.run.remaining)
    choice = first[0] if first else None
    patience = max(1.0, 3 * filler.run.seconds)
    while choice is not None:
        seen.add(tuple(choice))
        yield filler.checked(choice)
        choice = _unlike(filler, seen, patience, random)
    with closing(filler.choices(filler.tables, filler.run.aside(wanted=None))) as choices:
        yield from (filler.checked(choice) for choice in choices if tuple(choice) not in seen)


def _unlike(
    filler: Filler, seen: set[tuple[int, ...]], patience: float, random: Random
) -> Choice | None:
    """Deny every slot the words that it has had; failing that, ever fewer slots."""
    tables = filler.tables
    unused = {at: ~sum({1 << fill[at] for fill in seen}) for at in range(len(tables.slots))}
    open_slots = [at for at in unused if tables.slots[at].allowed & unused[at]]
    size = len(open_slots)
    while size:
        filler.run.tick()
        denied = {at: unused[at] for at in random.sample(open_slots, size)}
        if found := filler.first(tables.narrowed(denied), patience, seed=len(seen)):
            return found[0]
        size = size * 2 // 3
    return None
