"""What a search for a first fill has done so far. It is the same in every run with one seed."""

from typing import NamedTuple


class Statistics(NamedTuple):
    conflicts: int = 0
    """Dead ends of the complete search, and beam nodes that failed."""
    work: int = 0
    restarts: int = 0
    beam_searches: int = 0
