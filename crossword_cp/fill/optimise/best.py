"""The best fill: an anytime search with an honest bound."""

import math
from bisect import bisect_left
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from operator import neg

from crossword_cp.errors import InputError, Parameter
from crossword_cp.fill.abilities import BEST_WITH_SIDE_RULES, Bound, Improvement, Optimises, Task
from crossword_cp.fill.optimise.objective import Objective
from crossword_cp.fill.optimise.packing import can_pack, packings
from crossword_cp.fill.solve import Filler, quality
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.lexicon.matching import best_row
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.search import Search

_MOST_SECONDS_PER_FLOOR = 10.0
_FIRST_SECONDS_OF_PACKING = 3.0
_ROUNDS_FOR_A_SHORT_LIST = 4


def best_fills(filler: Filler, raise_worst: bool, start: Grid | None = None) -> Search:
    """Search for ever better fills. The summary counts only the last, and any makes it `solved`."""
    encoding = filler.encoding
    if not encoding.can(Optimises):
        raise InputError(f"the {encoding.name} encoding cannot honour ", Parameter("best"))
    if filler.side_rules and (refusal := encoding.refusal([BEST_WITH_SIDE_RULES])):
        raise InputError(f"the {encoding.name} encoding {refusal}")
    if raise_worst and filler.problem.preferred:
        clash = " each say what comes first; choose one"
        raise InputError(Parameter("raise_worst"), " and ", Parameter("preferred"), clash)
    fills = _BestFill(filler).fills(raise_worst, start)
    return Search(filler.recorder, fills, None, partial(quality, filler.problem))


class _BestFill:
    """Finds a first fill, raises its worst score if asked to, and then optimises its total."""

    def __init__(self, filler: Filler) -> None:
        self._filler, self._run, self._findings = filler, filler.run, filler.recorder.findings
        self._weight = float if filler.problem.weigh_by_length else lambda _: 1.0
        self._best: Choice = ()

    def fills(self, raise_worst: bool, start: Grid | None) -> Generator[Grid]:
        filler, run, findings = self._filler, self._run, self._findings
        first = None if start is None else filler.tables.choice_in(start)
        if first is None:
            with closing(filler.spread_choices(replace(run.aside(), cluster=run.cluster))) as found:
                first = next(found, None)
        if first is None:
            filler.recorder.complete = True
            return
        tables, is_floor_proved = filler.tables, True
        findings.bound = self._total([best_row(slot.allowed) for slot in tables.slots])
        findings.optimal = False
        yield self._announce(first)
        with suppress(OutOfTime, MemoryError):
            while raise_worst:
                seconds = min(run.remaining / 3, _MOST_SECONDS_PER_FLOOR)
                worst = _worst(tables, self._best)
                higher = filler.first(_above(tables, worst), seconds) if worst < math.inf else []
                if not higher:
                    is_floor_proved = higher is not None
                    tables = _above(tables, math.nextafter(worst, -math.inf))
                    break
                yield self._announce(higher[0])
            if filler.problem.preferred:
                yield from self._pack_preferred()
            else:
                yield from self._raise_score(tables, run)
            findings.optimal = is_floor_proved

    def _pack_preferred(self) -> Generator[Grid]:
        """Take turns at fitting more preferred words, and at raising the other entries' scores.

        A word's bonus outweighs all scores together, so in one objective they would hardly count.
        """
        tables, run = self._filler.tables, self._run
        preferred = set(self._filler.problem.preferred or ())
        spans = (
            self._weight(table.length) * (table.scores[0] - table.scores[-1])
            for table in (slot.word_table for slot in tables.slots)
        )
        per_letter = math.ceil(sum(spans)) + 1
        packing = Objective(tables, self._weight, {w: per_letter * len(w) for w in preferred})
        seconds = _FIRST_SECONDS_OF_PACKING
        if can_pack(encoding := self._filler.encoding) and len(preferred) < len(tables.slots):
            # So few words may well all fit, as required ones do.
            task = Task(tables, self._best, self._filler.side_rules)
            for choice in islice(
                packings(task, preferred, encoding, run), _ROUNDS_FOR_A_SHORT_LIST
            ):
                worth = packing.tables.total(packing.forth(choice))
                if worth > packing.tables.total(packing.forth(self._best)):
                    yield self._announce(choice)
                if preferred <= set(tables.words(choice)):
                    break
        while True:
            seconds = run.remaining * 0.75 if run.remaining < 3 * seconds else seconds
            with suppress(OutOfTime):
                yield from self._optimise(packing, self._turn(seconds), is_bounding=False)
                return
            words = tables.whole_words(self._best)
            held = {at: 1 << self._best[at] for at, word in words.items() if word in preferred}
            with suppress(OutOfTime):
                yield from self._raise_score(tables.narrowed(held), self._turn(seconds / 3))
            run.tick()
            seconds *= 2

    def _turn(self, seconds: float) -> Run:
        turn = self._run.aside(seconds)
        return replace(turn, cluster=self._run.cluster, seed=turn.seed + sum(self._best))

    def _raise_score(self, tables: SlotTables, run: Run) -> Generator[Grid]:
        """Optimise the total score. A bound is reported only if the tables are not narrowed."""
        is_whole = tables.slots == self._filler.tables.slots
        yield from self._optimise(Objective(tables, self._weight, {}), run, is_whole)
        if is_whole:
            self._findings.bound = self._total(self._best)

    def _optimise(self, objective: Objective, run: Run, is_bounding: bool) -> Generator[Grid]:
        task = Task(objective.tables, objective.forth(self._best), self._filler.side_rules)
        with closing(_improvements(self._filler.encoding, task, run)) as improvements:
            for item in improvements:
                if not isinstance(item, Bound):
                    yield self._announce(objective.back(item.choice))
                elif is_bounding:
                    self._findings.bound = round(item.total, 6)

    def _announce(self, choice: Choice) -> Grid:
        self._best, self._run.progress.count = choice, 1
        self._findings.score = self._total(choice)
        return self._filler.checked(choice)

    def _total(self, choice: Choice) -> float:
        tables = (slot.word_table for slot in self._filler.tables.slots)
        chosen = zip(tables, choice, strict=True)
        return round(
            sum(self._weight(table.length) * table.scores[row] for table, row in chosen), 6
        )


def _improvements(encoding: Encoding, task: Task, run: Run) -> Generator[Improvement]:
    if run.is_spread:
        from crossword_cp.fill.optimise.parallel_lns import improvements

        return improvements(encoding, task, run)
    return encoding.call("improvements", task, run.aside(wanted=None))


def _worst(tables: SlotTables, choice: Choice) -> float:
    chosen = zip(tables.slots, choice, strict=True)
    scores = (
        slot.word_table.scores[row]
        for slot, row in chosen
        if slot.word_table not in tables.fragments
    )
    return min(scores, default=math.inf)


def _above(tables: SlotTables, score: float) -> SlotTables:
    """Narrow the tables to the words that score more than this."""
    return tables.narrowed(
        {
            index: (1 << bisect_left(slot.word_table.scores, -score, key=neg)) - 1
            for index, slot in enumerate(tables.slots)
            if slot.word_table not in tables.fragments
        }
    )
