"""Fill a designed pattern, raise its score, and say in which slots a search fails."""

import math
from contextlib import closing, suppress
from dataclasses import replace

from crossword_cp.fill.abilities import BEST_WITH_SIDE_RULES, Better, Probes, Task
from crossword_cp.fill.choices import choices_of
from crossword_cp.fill.optimise.objective import Objective
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.side_rules import SideRules
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tables import Choice, SlotTables, first_of
from crossword_cp.fill.tabulate import spaces
from crossword_cp.puzzle.grid import Cell, Grid
from crossword_cp.puzzle.pairs import cell_of
from crossword_cp.solvers.run import OutOfTime, Run

_CONFLICTS_OF_A_PROBE = 150
_LEAST_SHARE_OF_FAILURES = 0.08
_FILLS_JUDGED = 6
_EFFORT_AGAINST_ROOTS = 0.1


class PatternFiller:
    """Fills one pattern from the words of one floor."""

    def __init__(self, problem: FillProblem, run: Run, avoids_shared_roots: bool) -> None:
        self.pattern, self._avoids_shared_roots = problem.grid, avoids_shared_roots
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
        readings = {space.label: space.cells for space in spaces(self.pattern) if space.name}
        total = sum(failures) or 1
        return is_refuted, {
            tuple(map(cell_of, readings[slot.label])): times / total
            for slot, times in zip(slots, failures, strict=True)
            if slot.label in readings and times >= _LEAST_SHARE_OF_FAILURES * total
        }

    def first(self, run: Run, tables: SlotTables | None = None) -> Choice | None:
        """Find a fill. None means that there is none."""
        with closing(self._filler.choices(tables or self.tables, run.aside())) as choices:
            return next(choices, None)

    def better_fills(
        self, choice: Choice, effort: float, run: Run, tables: SlotTables | None = None
    ) -> list[Grid]:
        """Pack preferred words into a fill, raise its score, and give the last few fills met.

        Scores know nothing of how entries combine, so the editor may not choose the very last. If
        time runs out, the fills so far are returned, and the caller's next tick raises.
        """
        tables, preferred = tables or self.tables, set(self._filler.problem.preferred or ())
        if preferred:
            scores = (slot.word_table.scores for slot in tables.slots)
            per_letter = sum(each[0] - each[-1] for each in scores) + 1
            bonuses = {word: per_letter * len(word) for word in preferred}
            packing = Objective(tables, lambda _: 1.0, bonuses)
            packed = self._improved(packing.tables, packing.forth(choice), effort, run)
            choice = packing.back(packed[-1])
            words = tables.whole_words(choice)
            kept = {at: 1 << choice[at] for at in words if words[at] in preferred}
            tables = tables.narrowed(kept)
        choices = self._improved(tables, choice, effort, run)[-_FILLS_JUDGED:]
        return [self._filler.checked(choice) for choice in choices]

    def rows_in(self, fill: Grid) -> dict[int, int]:
        """Map each slot that another fill has too, in the same cells, to the row of its word."""
        entries = {space.cells: space.pattern for space in spaces(fill)}
        words = {space.label: entries.get(space.cells, "") for space in spaces(self.pattern)}
        rows = (slot.word_table.row(words[slot.label]) for slot in self.tables.entries)
        return {index: row for index, row in enumerate(rows) if row is not None}

    def _keeping(
        self, rules: SideRules, tables: SlotTables, choice: Choice, run: Run
    ) -> Choice | None:
        """Give this fill if it keeps the rules, or else one that does, if that is easily found."""
        if rules.are_kept(tables, choice):
            return choice
        brief = run.aside(effort=_EFFORT_AGAINST_ROOTS * self.slowness)
        with suppress(OutOfTime):
            return first_of(choices_of(tables, self._filler.encoding, rules, brief))
        return None

    def _improved(
        self, tables: SlotTables, choice: Choice, effort: float, run: Run
    ) -> list[Choice]:
        """Return this fill and then the ever better ones that this much effort finds."""
        encoding, found = self._filler.encoding, [choice]
        side_rules = self._filler.side_rules
        if self._avoids_shared_roots:
            # The pattern may force a shared root, which is no reason to leave the rest as it is.
            stricter = SideRules(replace(self._filler.problem, no_shared_roots=True))
            if (mended := self._keeping(stricter, tables, choice, run)) is not None:
                found, side_rules = [mended], stricter
        task = Task(tables, found[0], side_rules)
        if not choice or (side_rules and encoding.refusal([BEST_WITH_SIDE_RULES])):
            return found
        # A child's effort is limited only until its first answer, so there it goes by the clock.
        seconds = effort * self.slowness if encoding.isolated else math.inf
        trial = run.aside(seconds, wanted=None, effort=effort, reseed=sum(task.start))
        news = encoding.call("improvements", task, trial)
        with suppress(OutOfTime), closing(news):
            for item in news:
                if isinstance(item, Better):
                    found.append(item.choice)
        return found
