"""For a setter: whether a layout is the only one, and the few hints that would make it so."""

from crossword_cp.layout.analysis.hints import Hint, hints_in, with_only
from crossword_cp.layout.checker import blocks_of
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solve import some_layouts
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.symmetry import Symmetry
from crossword_cp.solvers.run import Run

_RIVALS_CONSULTED = 40
_HEADING = "Diagramless hints: "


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
        run.tick(f"trying {len(hints)} hints")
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
    """Those that a setter would sooner print come first."""
    return [
        Hint("start", "1", str(min(grid.numbers)[1] + 1)),
        *(Hint("length", slot.name, str(len(slot.cells))) for slot in grid.slots),
        *(Hint("position", str(n), f"{r + 1},{c + 1}") for (r, c), n in grid.numbers.items()),
    ]


def with_notes(notes: str, problem: LayoutProblem, hints: list[Hint]) -> str:
    """A puzzle's notes, ending in all that makes its layout unique, in place of any such line."""
    symmetry = "no" if problem.symmetry == Symmetry.NONE else problem.symmetry
    facts = [f"the grid is {problem.size}, with {symmetry} symmetry", *hints_in(problem), *hints]
    kept = [line for line in notes.splitlines() if not line.startswith(_HEADING)]
    return "\n".join([*kept, f"{_HEADING}{'; '.join(map(str, facts))}."])
