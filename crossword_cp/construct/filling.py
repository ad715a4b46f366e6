"""Fill a designed pattern, raise its score, and say in which slots a search fails."""

import math
from contextlib import closing, suppress

from crossword_cp.construct.blocks.annealing import Proposal
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.fill.abilities import BEST_WITH_SIDE_RULES, Better, Probes, Task
from crossword_cp.fill.optimise.objective import Objective
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.puzzle.grid import Cell, Grid
from crossword_cp.solvers.run import OutOfTime, Run

_CONFLICTS_OF_A_PROBE = 150
_LEAST_SHARE_OF_FAILURES = 0.08


class PatternFiller:
    """Fills the pattern of one proposal."""

    def __init__(self, proposal: Proposal, problem: FillProblem, run: Run) -> None:
        self.proposal, self.pattern = proposal, problem.grid
        self._filler = Filler(problem, "auto", run)
        self.tables, self.slowness = self._filler.tables, self._filler.encoding.slowness

    def probe(self, run: Run) -> tuple[bool, dict[tuple[Cell, ...], float]]:
        """Search briefly. Say if that refutes the pattern, and the worst slots' shares of blame."""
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

    def first(self, run: Run, tables: SlotTables | None = None) -> Choice | None:
        """Find a fill. None means that there is none."""
        with closing(self._filler.choices(tables or self.tables, run.aside())) as choices:
            return next(choices, None)

    def polished(
        self, choice: Choice, effort: float, run: Run, tables: SlotTables | None = None
    ) -> DesignedGrid:
        """Pack preferred words into a fill, and then raise its score.

        If time runs out, the best fill so far is returned, and the caller's next tick raises.
        """
        tables, preferred = tables or self.tables, set(self._filler.problem.preferred or ())
        if preferred:
            scores = (slot.word_table.scores for slot in tables.slots)
            per_letter = sum(each[0] - each[-1] for each in scores) + 1
            bonuses = {word: per_letter * len(word) for word in preferred}
            packing = Objective(tables, lambda _: 1.0, bonuses)
            packed = self._improved(packing.tables, packing.forth(choice), effort, run)
            choice = packing.back(packed)
            words = tables.whole_words(choice)
            kept = {at: 1 << choice[at] for at in words if words[at] in preferred}
            tables = tables.narrowed(kept)
        choice = self._improved(tables, choice, effort, run)
        mean = self.tables.total(choice) / max(len(choice), 1)
        letters = sum(len(word) for word in self.tables.words(choice) if word in preferred)
        fill = self._filler.checked(choice)
        return DesignedGrid(self.proposal, self.pattern, fill, mean, letters)

    def rows_in(self, fill: Grid) -> dict[int, int]:
        """Map each slot that another fill has too, in the same cells, to the row of its word."""
        entries = {slot.cells: fill.entry(slot) for slot in fill.slots}
        words = {str(slot): entries.get(slot.cells, "") for slot in self.pattern.slots}
        rows = (slot.word_table.row(words[slot.label]) for slot in self.tables.slots)
        return {index: row for index, row in enumerate(rows) if row is not None}

    def _improved(self, tables: SlotTables, choice: Choice, effort: float, run: Run) -> Choice:
        """Return the best fill that this much effort finds."""
        encoding, side_rules = self._filler.encoding, self._filler.side_rules
        if not choice or (side_rules and encoding.refusal([BEST_WITH_SIDE_RULES])):
            return choice
        # A child's effort is limited only until its first answer, so there it goes by the clock.
        seconds = effort * self.slowness if encoding.isolated else math.inf
        trial = run.aside(seconds, wanted=None, effort=effort, reseed=sum(choice))
        news = encoding.call("improvements", Task(tables, choice, side_rules), trial)
        with suppress(OutOfTime), closing(news):
            for item in news:
                choice = item.choice if isinstance(item, Better) else choice
        return choice
