"""How belief propagation guides a beam search, whether compiled (`bitset`) or in NumPy (`table`).

Belief propagation estimates the chance of each word in each slot, and of each letter in each cell.
Shazeer, Littman and Keim apply it to crosswords in "Solving Crossword Puzzles as Probabilistic
Constraint Satisfaction" (AAAI 1999).
"""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Guidance:
    """Which cell a node of the beam decides next, and which of its children are kept."""

    row_entropy_weight: float = 0.25
    """How strongly a slot is preferred for having few likely words."""
    place_entropy_weight: float = 0.1
    """How strongly it is preferred for having many likely letters among those words."""
    urgency_noise: float = 0.6
    """The random part of each cell's priority, which makes one sweep differ from the next."""
    sharpness: float = 1.15
    """Children are ranked as if each letter's chance were raised to this power."""
    crowding: float = 0.5
    """The penalty on nodes that look alike at their next cell, which would crowd out all others."""
    margin: float = 4.0
    """A child is given up once its log count is this far under that of the last one chosen."""


GUIDANCE = Guidance()
