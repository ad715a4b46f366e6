"""Fill a designed pattern, raise its score, and say where it resists."""

import math
from collections.abc import Collection, Generator
from contextlib import closing, suppress
from typing import NamedTuple

from crossword_cp.construct.blocks.annealing import Candidate
from crossword_cp.construct.design import Design
from crossword_cp.fill.abilities import BEST_WITH_SIDE_RULES, Better, Probes, Task
from crossword_cp.fill.optimise.objective import Objective
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.puzzle.grid import Cell, Grid
from crossword_cp.puzzle.words import WordList
from crossword_cp.solvers.run import OutOfTime, Run

_CONFLICTS_OF_A_PROBE = 150
_LEAST_SHARE_OF_FAILURES = 0.08


class Brief(NamedTuple):
    """A design, and the rules of its fill. With no words, the grid is left empty."""

    design: Design
    words: WordList | None = None
    min_score: float | None = None
    no_shared_roots: bool = True
    screen: bool = True
    allowed_roots: Collection[str] = ()
    preferred: WordList | None = None


class Made(NamedTuple):
    candidate: Candidate
    pattern: Grid
    """With the letters of the theme and the template."""
    grid: Grid
    mean_score: float = 0.0
    preferred_letters: int = 0


class Filling:
    def __init__(
        self, brief: Brief, candidate: Candidate, pattern: Grid, banned: Collection[str], run: Run
    ) -> None:
        assert brief.words is not None
        problem = FillProblem(
            pattern,
            brief.words,
            min_score=brief.min_score,
            banned=banned,
            no_shared_roots=brief.no_shared_roots,
            allowed_roots=brief.allowed_roots,
            screen=brief.screen,
            preferred=brief.preferred,
        )
        self.candidate, self.pattern = candidate, pattern
        self._filler = Filler(problem, "auto", run)
        self.tables, self.slowness = self._filler.tables, self._filler.encoding.slowness

    def trouble(self, run: Run) -> tuple[bool, dict[tuple[Cell, ...], float]]:
        """Whether a brief search refutes it, and the slots that failed most, with their shares."""
        encoding, slots = self._filler.encoding, self.tables.slots
        is_refuted, failures = False, [int(not slot.allowed) for slot in slots]
        if any(failures):
            is_refuted = True
        elif encoding.can(Probes):
            probe = encoding.load(Probes).probe(self.tables, _CONFLICTS_OF_A_PROBE, run)
            is_refuted, failures = probe
        cells, total = {str(slot): slot.cells for slot in self.pattern.slots}, sum(failures) or 1
        return is_refuted, {
            cells[slot.label]: times / total
            for slot, times in zip(slots, failures, strict=True)
            if times >= _LEAST_SHARE_OF_FAILURES * total
        }

    def first(self, run: Run, tables: SlotTables | None = None) -> Generator[Choice]:
        """One fill, unless there is none."""
        with closing(self._filler.choices(tables or self.tables, run.aside())) as choices:
            choice = next(choices, None)
        yield from [] if choice is None else [choice]

    def polished(
        self, choice: Choice, effort: float, run: Run, tables: SlotTables | None = None
    ) -> Made:
        """Running out of time loses nothing here: the caller finds out at its next tick."""
        tables, preferred = tables or self.tables, set(self._filler.problem.preferred or ())
        if preferred:
            scores = (slot.word_table.scores for slot in tables.slots)
            per_letter = sum(each[0] - each[-1] for each in scores) + 1
            bonuses = {word: per_letter * len(word) for word in preferred}
            packing = Objective(tables, lambda _: 1.0, bonuses)
            choice = packing.back(self._climbed(packing.tables, packing.forth(choice), effort, run))
            words = tables.whole_words(choice)
            tables = tables.narrowed(
                {at: 1 << choice[at] for at in words if words[at] in preferred}
            )
        choice = self._climbed(tables, choice, effort, run)
        mean = self.tables.total(choice) / max(len(choice), 1)
        letters = sum(len(word) for word in self.tables.words(choice) if word in preferred)
        return Made(self.candidate, self.pattern, self._filler.checked(choice), mean, letters)

    def rows_in(self, fill: Grid) -> dict[int, int]:
        """For each slot that another fill has too, in the same cells: the row of its word."""
        entries = {slot.cells: fill.entry(slot) for slot in fill.slots}
        words = {str(slot): entries.get(slot.cells, "") for slot in self.pattern.slots}
        rows = (slot.word_table.row(words[slot.label]) for slot in self.tables.slots)
        return {index: row for index, row in enumerate(rows) if row is not None}

    def _climbed(self, tables: SlotTables, choice: Choice, effort: float, run: Run) -> Choice:
        """A child process is metered only until its first answer, so there it goes by the clock."""
        encoding, side_rules = self._filler.encoding, self._filler.side_rules
        if not choice or (side_rules and encoding.refusal([BEST_WITH_SIDE_RULES])):
            return choice
        seconds = effort * self.slowness if encoding.isolated else math.inf
        brief = run.aside(seconds, wanted=None, effort=effort, reseed=sum(choice))
        news = encoding.call("improvements", Task(tables, choice, side_rules), brief)
        with suppress(OutOfTime), closing(news):
            for item in news:
                choice = item.choice if isinstance(item, Better) else choice
        return choice
