"""Cut a set of slots in two through few crossings, by the Fiedler vector of their graph."""

from collections.abc import Sequence

import numpy as np

from crossword_cp.fill.tables import SlotTables


def bisection(tables: SlotTables, slots: Sequence[int]) -> tuple[list[int], list[int]]:
    """Cut two or more slots into the two parts with the fewest crossings for their sizes."""
    count, places = len(slots), {slot: at for at, slot in enumerate(slots)}
    laplacian = np.zeros((count, count))
    for slot, at in places.items():
        for other in filter(places.__contains__, tables.neighbours[slot]):
            laplacian[at, at] += 1
            laplacian[at, places[other]] -= 1
    # Adding to every entry moves the constant vector, which cuts nothing, from first to last.
    order = np.argsort(np.linalg.eigh(laplacian + 2)[1][:, 0], kind="stable")
    cuts = laplacian[np.ix_(order, order)].cumsum(0).cumsum(1).diagonal()[:-1]
    sizes = np.arange(1, count)
    # Of cuts through nothing, the most even is best.
    first = 1 + int(np.argmin((cuts + 1e-6) / (sizes * (count - sizes))))
    return sorted(slots[at] for at in order[:first]), sorted(slots[at] for at in order[first:])
