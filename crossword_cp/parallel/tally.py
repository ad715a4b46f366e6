"""Which cubes are still open, and what the closed ones held."""

import math
from collections.abc import Iterable
from typing import Any

from crossword_cp.parallel.cubes import Cube, Outcome


class Tally:
    """Cubes are numbered as they appear. Each closes once, so nothing is ever counted twice."""

    def __init__(self, roots: Iterable[Cube], given: set[Any]) -> None:
        self.open = dict(enumerate(roots))
        self.issued = len(self.open)
        self.count = 0
        self._given = given
        """Solutions that are already out, though they lie in a cube that is open."""
        self._share = 0.0

    @property
    def share(self) -> float:
        return min(self._share, math.nextafter(1, 0)) if self.open else 1.0

    def close(self, number: int, outcome: Outcome) -> list[Any]:
        """Put the cube's parts in its place, and give the solutions that are new."""
        cube = self.open.pop(number)
        for path, share in outcome.parts:
            self.open[self.issued] = Cube(path, cube.share * share, cube.weight)
            self.issued += 1
        self.count += cube.weight * outcome.total
        self._share += cube.share * max(0.0, 1 - sum(share for _, share in outcome.parts))
        new = [solution for solution in outcome.found if solution not in self._given]
        if outcome.afresh:
            self._given.update(new)
        else:
            self._given.difference_update(outcome.found)
        return new
