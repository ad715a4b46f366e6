"""What a search has done so far. It is the same in every run with one seed."""

from operator import add, sub
from typing import NamedTuple


class Statistics(NamedTuple):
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
