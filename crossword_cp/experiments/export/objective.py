"""A fill's score as whole points, which is all that other solvers can add up."""

from collections.abc import Sequence
from dataclasses import dataclass

from crossword_cp.errors import InputError
from crossword_cp.fill.tables import SlotTables
from crossword_cp.lexicon.matching import each_row

_MOST_DECIMALS = 6
_MOST_POINTS = 2**31 - 2  # Gecode's largest integer


@dataclass(frozen=True)
class IntegerObjective:
    """The scores of a fill's words, scaled up to whole points."""

    points: Sequence[dict[int, int]]
    """For each slot, the points of each row that it may take."""
    scale: int
    """Points for each unit of score."""

    @property
    def tops(self) -> list[int]:
        return [max(each.values(), default=0) for each in self.points]


def objective_of(tables: SlotTables) -> IntegerObjective:
    scores = [{row: s.word_table.scores[row] for row in each_row(s.allowed)} for s in tables.slots]
    distinct = {score for each in scores for score in each.values()}
    exact = (n for n in range(_MOST_DECIMALS + 1) if all(round(x, n) == x for x in distinct))
    if (decimals := next(exact, None)) is None:
        raise InputError(f"an exported objective takes scores of at most {_MOST_DECIMALS} decimals")
    scale = 10**decimals
    if len(scores) * scale * max(map(abs, distinct), default=0) > _MOST_POINTS:
        raise InputError("these scores are too large, or have too many decimals, for an objective")
    return IntegerObjective(
        [{row: round(x * scale) for row, x in each.items()} for each in scores], scale
    )
