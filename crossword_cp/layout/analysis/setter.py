"""For a setter: whether a layout is the only one, and the few hints that would make it so."""

from dataclasses import dataclass

from crossword_cp.errors import InputError
from crossword_cp.layout.analysis.hints import Hint, hints_in, with_only
from crossword_cp.layout.checker import blocks_of, layout_faults
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solve import LayoutFinder, some_layouts
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.symmetry import Symmetry
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.summary import Summary

_RIVALS_CONSULTED = 40


@dataclass(frozen=True, kw_only=True)
class Fairness:
    """Whether a solver can find the intended layout. The summary's `unique` is the verdict."""

    summary: Summary
    hints: tuple[Hint, ...] | None = None
    """Further hints that leave only that layout; None if the search for them did not end."""
    puzzle: Puzzle | None = None
    """The puzzle as a diagramless, with all that makes its layout unique."""

    def __str__(self) -> str:
        if self.summary.unique is None:
            return str(self.summary)
        lines = ["unique" if self.summary.unique else "not unique"]
        if self.hints:
            lines += ["these hints make it so:", *(f"  {hint}" for hint in self.hints)]
        return "\n".join(lines)


def judge_fairness(finder: LayoutFinder, intended: Puzzle, encoding: str) -> Fairness:
    problem, run, recorder = finder.problem, finder.run, finder.recorder
    if faults := layout_faults(problem, intended.grid):
        raise InputError(f"the intended grid is not a solution: {faults[0]}")
    hints = None
    with recorder.recording():
        is_unique = not rival_layouts(problem, intended.grid, 1, encoding, run)
        run.progress.count = 1 if is_unique else 2
        recorder.complete = recorder.findings.unique = is_unique
        hints = [] if is_unique else hints_for_uniqueness(problem, intended.grid, encoding, run)
    if hints is None:
        return Fairness(summary=recorder.result())
    symmetry = "no" if problem.symmetry == Symmetry.NONE else problem.symmetry
    facts = [f"the grid is {problem.size}, with {symmetry} symmetry", *hints_in(problem), *hints]
    puzzle = intended.with_hints(map(str, facts))
    return Fairness(summary=recorder.result(), hints=tuple(hints), puzzle=puzzle)


def rival_layouts(
    problem: LayoutProblem, intended: Grid, most: int, encoding: str, run: Run
) -> list[Grid]:
    """Layouts other than the intended one: at least `most`, if there are so many."""
    found, blocks = some_layouts(problem, most + 1, encoding, run), blocks_of(intended)
    return [Grid(rows) for rows in map(blocks_of, found) if rows != blocks]


def hints_for_uniqueness(
    problem: LayoutProblem, intended: Grid, encoding: str, run: Run
) -> list[Hint]:
    """Further hints that leave only the intended layout, none of which can be spared."""
    given = list(hints_in(problem))
    offers = _facts_of(intended)

    def rivals(hints: list[Hint], most: int) -> list[Grid]:
        run.tick(f"not unique; trying {len(hints)} hints")
        return rival_layouts(with_only(problem, given + hints), intended, most, encoding, run)

    chosen: list[Hint] = []
    while others := list(map(set, map(_facts_of, rivals(chosen, _RIVALS_CONSULTED)))):
        while others:
            chosen.append(min(offers, key=lambda hint: sum(hint in facts for facts in others)))
            others = [facts for facts in others if chosen[-1] in facts]
    for hint in list(chosen):
        if not rivals([other for other in chosen if other != hint], 1):
            chosen.remove(hint)
    return sorted(chosen, key=offers.index)


def _facts_of(grid: Grid) -> list[Hint]:
    """List the hints that hold of a grid, starting with those that a setter would sooner print."""
    return [
        Hint("start", "1", str(min(grid.numbers)[1] + 1)),
        *(Hint("length", slot.name, str(len(slot.cells))) for slot in grid.slots),
        *(Hint("position", str(n), f"{r + 1},{c + 1}") for (r, c), n in grid.numbers.items()),
    ]
