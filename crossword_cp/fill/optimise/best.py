"""The best fill: an anytime search with an honest bound."""

import math
from bisect import bisect_left
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from operator import neg

from crossword_cp.errors import InputError
from crossword_cp.fill.abilities import BEST_WITH_SIDE_RULES, Bound, Improvement, Optimises, Task
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.lexicon.matching import best_row
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.run import OutOfTime
from crossword_cp.solvers.search import Search

_MOST_SECONDS_PER_FLOOR = 10.0


def best_fills(filler: Filler, raise_worst: bool) -> Search:
    """Ever better fills. The summary counts one, the last; it is `solved` once there is any."""
    encoding, ledger, run = filler.encoding, filler.ledger, filler.run
    findings = ledger.findings
    if not encoding.can(Optimises):
        raise InputError(f"the {encoding.name} encoding cannot honour --best")
    if filler.side_rules and (refusal := encoding.refusal([BEST_WITH_SIDE_RULES])):
        raise InputError(f"the {encoding.name} encoding {refusal}")

    def announce(choice: Choice) -> Grid:
        run.count = 1
        findings.score = round(filler.tables.total(choice), 6)
        return filler.checked(choice)

    def tighten(searched: SlotTables, bound: float) -> None:
        """A fill with a worse entry than the floor may well have a higher total."""
        if searched.slots == filler.tables.slots:
            findings.bound = round(bound, 6)

    def fills() -> Generator[Grid]:
        tables, is_floor_proved = filler.tables, True
        with closing(filler.spread_choices(replace(run.aside(), cluster=run.cluster))) as choices:
            best = next(choices, None)
        if best is None:
            ledger.complete = True
            return
        tops = [best_row(slot.allowed) for slot in tables.slots]
        findings.bound, findings.optimal = round(tables.total(tops), 6), False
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
                    if isinstance(item, Bound):
                        tighten(tables, item.total)
                    else:
                        yield announce(best := item.choice)
            tighten(tables, tables.total(best))
            findings.optimal = is_floor_proved

    return Search(ledger, fills(), None)


def _improvements(filler: Filler, task: Task) -> Generator[Improvement]:
    if filler.run.is_spread:
        from crossword_cp.fill.optimise.parallel_lns import improvements

        return improvements(filler.encoding, task, filler.run)
    return filler.encoding.call("improvements", task, filler.run.aside(wanted=None))


def _worst(tables: SlotTables, choice: Choice) -> float:
    chosen = zip(tables.slots, choice, strict=True)
    scores = (
        slot.word_table.scores[row]
        for slot, row in chosen
        if slot.word_table not in tables.fragments
    )
    return min(scores, default=math.inf)


def _above(tables: SlotTables, score: float) -> SlotTables:
    return tables.narrowed(
        {
            index: (1 << bisect_left(slot.word_table.scores, -score, key=neg)) - 1
            for index, slot in enumerate(tables.slots)
            if slot.word_table not in tables.fragments
        }
    )
