"""What a failed sweep got right: the letters that lie far from every cell that it left open.

Most hard grids have two hard regions or more. A sweep from the top must be lucky in all of them at
once; a sweep from a foothold only in those that are left.
"""

from collections.abc import Iterator
from itertools import pairwise

from crossword_cp.fill.encodings.bitset.model import Model

Letters = dict[int, int]
"""Numbered places and their symbols."""


def erosions(model: Model, letters: Letters) -> Iterator[Letters]:
    """Ever fewer of the letters. At each depth, those that lie next to an open cell go."""
    parameters, mates = model.parameters, model.mates
    slots = pairwise(model.firsts)
    steps = [(place, place + 1) for first, end in slots for place in range(first, end - 1)]
    kept = letters.keys() & {mates[place] for place in letters}
    for depth in range(1, max(parameters.erosion_depths, default=0) + 1):
        edge = {place for step in steps if not kept.issuperset(step) for place in step} & kept
        kept -= edge | {mates[place] for place in edge}
        if (depth > 1 and not edge) or len(kept) < 2 * parameters.least_foothold:
            return
        if depth in parameters.erosion_depths:
            yield {place: letters[place] for place in sorted(kept)}
