"""The best fill: an anytime search with an honest bound."""

import math
from bisect import bisect_left
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from operator import neg

from crossword_cp.errors import InputError
from crossword_cp.fill.improving import Task
from crossword_cp.fill.matching import best_row
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.puzzle.grid import Grid
from crossword_cp.search import Search
from crossword_cp.solvers.run import OutOfTime

_OPTIMISERS = ("bitset", "table")
_MOST_SECONDS_PER_FLOOR = 10.0


def best_fills(filler: Filler, raise_worst: bool) -> Search:
    """Ever better fills. The summary counts one, the last; it is `solved` once there is any."""
    name, ledger, run = filler.encoding.name, filler.ledger, filler.run
    if name not in _OPTIMISERS:
        raise InputError(f"the {name} encoding cannot honour --best")
    if name == "table" and filler.side_rules:
        raise InputError(
            "the table encoding cannot honour --best with --require, --pangram or --max-shared"
        )

    def announce(choice: Choice) -> Grid:
        run.count = 1
        ledger.findings["score"] = round(filler.tables.total(choice), 6)
        return filler.checked(choice)

    def tighten(searched: SlotTables, bound: float) -> None:
        """A fill with a worse entry than the floor may well have a higher total."""
        if searched.slots == filler.tables.slots:
            ledger.findings["bound"] = round(bound, 6)

    def fills() -> Generator[Grid]:
        tables, is_floor_proved = filler.tables, True
        with closing(filler.spread_choices(replace(run.aside(), cluster=run.cluster))) as choices:
            best = next(choices, None)
        if best is None:
            ledger.complete = True
            return
        tops = [best_row(slot.allowed) for slot in tables.slots]
        ledger.findings |= {"bound": round(tables.total(tops), 6), "optimal": False}
        yield announce(best)
        with suppress(OutOfTime, MemoryError):
            while raise_worst:
                seconds = min(run.remaining / 3, _MOST_SECONDS_PER_FLOOR)
                worst = _worst(tables, best)
                higher = filler.first(_above(tables, worst), seconds) if worst < math.inf else []
                if not higher:
                    is_floor_proved = higher is not None
                    tables = _above(tables, math.nextafter(worst, -math.inf))
                    break
                yield announce(best := higher[0])
            task = Task(tables, best, filler.side_rules)
            with closing(_improvements(filler, task)) as news:
                for item in news:
                    if isinstance(item, float | int):
                        tighten(tables, item)
                    else:
                        yield announce(item)
            tighten(tables, ledger.findings["score"])
            ledger.findings["optimal"] = is_floor_proved

    return Search(ledger, fills(), None)


def _improvements(filler: Filler, task: Task) -> Generator[Choice | float]:
    if filler.run.is_spread:
        from crossword_cp.fill.improving_together import improvements

        return improvements(filler.encoding, task, filler.run)
    return filler.encoding.call("improvements", task, filler.run.aside(wanted=None))


def _worst(tables: SlotTables, choice: Choice) -> float:
    chosen = zip(tables.slots, choice, strict=True)
    scores = (slot.shelf.scores[row] for slot, row in chosen if slot.shelf not in tables.fragments)
    return min(scores, default=math.inf)


def _above(tables: SlotTables, score: float) -> SlotTables:
    return tables.narrowed(
        {
            index: (1 << bisect_left(slot.shelf.scores, -score, key=neg)) - 1
            for index, slot in enumerate(tables.slots)
            if slot.shelf not in tables.fragments
        }
    )
