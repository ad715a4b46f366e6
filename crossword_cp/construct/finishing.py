"""Judge a design's fills by the editor's objective, and polish them."""

from collections.abc import Iterable
from contextlib import suppress
from statistics import fmean

from crossword_cp.construct.blocks.annealing import Proposal
from crossword_cp.construct.design import DesignProblem
from crossword_cp.construct.designed import Batch, DesignedGrid
from crossword_cp.fill.avoiding import may_be_english
from crossword_cp.fill.editing import Editor
from crossword_cp.fill.optimise.polish import Polisher
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import scores
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.solvers.run import OutOfTime, Run

_PRICE_OF_A_PREFERRED_WORD = 1000.0


def is_screened(rules: FillProblem) -> bool:
    """Whether offensive entries are avoided. They are, unless the list names another language."""
    if rules.screen is not None:
        return rules.screen
    return may_be_english(rules.words)


def _editor_for(rules: FillProblem) -> Editor:
    """An editor who accepts the words that the user asked for, and what the user has allowed."""
    screens, excused = is_screened(rules), {*rules.required, *rules.excused}
    return Editor(
        rules.words,
        rules.allowed_roots,
        allows_shared_roots=rules.no_shared_roots is False,
        welcome={*rules.required, *(rules.preferred or ())},
        is_screened=lambda word: screens and word not in excused,
    )


def with_paired_entries(pattern: Grid, fill: Grid) -> Grid:
    """Type in the entries through two-letter cells, since the polisher reads each slot one way."""
    paired = (slot for slot in fill.slots if not fill.pairs.keys().isdisjoint(slot.cells))
    return pattern.with_cells({cell: fill[cell] for slot in paired for cell in slot.cells})


class Finisher:
    """Turns the fills of a design's patterns into judged and polished grids."""

    def __init__(self, problem: DesignProblem, rules: FillProblem, batch: Batch, run: Run) -> None:
        """`rules` is the problem of filling any one of the design's patterns."""
        self._problem, self._batch, self._run = problem, batch, run
        self.editor = _editor_for(rules)
        self._polishes = 0

    def best_of(self, proposal: Proposal, pattern: Grid, fills: Iterable[Grid]) -> DesignedGrid:
        """Judge some fills of one pattern, and give the best."""
        problem = self._problem.fill_of(pattern)
        theme = {cell for cell in pattern.white_cells() if pattern[cell] != EMPTY}
        judged = []
        for fill in fills:
            entries = scores(problem, fill)
            mean = fmean(entry.score for entry in entries) if entries else None
            verdict = self.editor.judge(fill, theme)
            designed = DesignedGrid(proposal, pattern, fill, mean, verdict=verdict)
            judged.append(designed.with_preferred(problem.preferred))
        return min(judged, key=lambda designed: designed.standing)

    def polished(self, designed: DesignedGrid, effort: float) -> DesignedGrid:
        """Refill round the entries that the editor blames. If time runs out, give the best yet."""
        if not designed.verdict or not designed.verdict.blame:
            return designed
        self._polishes += 1
        run = self._run.aside(reseed=self._polishes)
        locked = with_paired_entries(designed.pattern, designed.grid)
        problem = self._problem.fill_of(locked, self._batch.banned(designed.pattern))
        prices = {
            (slot.cells, word): _PRICE_OF_A_PREFERRED_WORD
            for slot in designed.grid.slots
            if (word := designed.grid.entry(slot)) in (problem.preferred or ())
        }
        fills = [designed.grid]
        with suppress(OutOfTime):
            polisher = Polisher(problem, designed.grid, self.editor, run, prices=prices)
            for better in polisher.improvements(effort):
                fills.append(better)
        return self.best_of(designed.proposal, designed.pattern, fills)
