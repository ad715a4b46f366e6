"""Find the clue numbers that no layout can honour together. It runs in a child process."""

from collections.abc import Iterator

from crossword_cp.layout.encodings.connectivity import Cuts
from crossword_cp.layout.encodings.sat import counter, grid_rules, require_numbering
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.sat import Formula, smallest_core


def conflicting_numbers(problem: LayoutProblem, run: Run) -> Iterator[tuple[list[int], bool]]:
    """Yield ever smaller sets of clue numbers that conflict, each with whether it is minimal.

    The numbers outside a set may start any entries.
    """
    assert problem.numbering
    last, formula = problem.numbering.last, Formula()
    white, starts = grid_rules(formula, problem)
    # The usual windows and mirror counts rely on every number's kind, so they cannot be used.
    windows = []
    for before in range(problem.cells + 1):
        # A cell takes at most one number. Bit k of a window is set for each k from fewest to most.
        fewest, most = max(0, last - (problem.cells - before)), min(before, last)
        windows.append((2 << most) - (1 << fewest) if fewest <= most else 0)
    waived = {number: formula.variable() for number in range(1, last + 1)}
    require_numbering(formula, counter(formula, windows, last), starts, problem.numbering, waived)
    number_of = {-variable: number for number, variable in waived.items()}
    cores = smallest_core(formula, sorted(set(white)), list(number_of), run, Cuts(problem, white))
    for core, minimal in cores:
        yield sorted(number_of[literal] for literal in core), minimal
