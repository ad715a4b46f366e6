"""The questions that need a SAT solver under assumptions. They run in a child process."""

from collections.abc import Iterator
from importlib import import_module

from crossword_cp.layout.encodings.connectivity import Cuts
from crossword_cp.layout.encodings.lazy_rules import pattern_of
from crossword_cp.layout.encodings.sat import counter, grid_rules, require_numbering
from crossword_cp.layout.problem import UNKNOWN, LayoutProblem, Pattern
from crossword_cp.puzzle.grid import BLOCK, EMPTY
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.sat import Formula, loaded, model_within, smallest_core


def backbone(module: str, problem: LayoutProblem, run: Run) -> Iterator[tuple[str, Pattern | None]]:
    """Yield the marks (`#`, `.` or `?`) of one more cell at a time, each with any new layout.

    A cell needs a search only if no layout so far has shown it both ways. Nothing is yielded if
    there is no layout. The module is that of an encoding that builds a formula.
    """
    formula, white = import_module(module).encode(problem)
    shown, cuts = sorted(set(white)), Cuts(problem, white)

    with loaded(formula, run) as solver:
        if (first := model_within(solver, [], shown, run, cuts)) is None:
            return
        yield "", pattern_of(white, first)
        marks, doubtful = "", set[int]()
        for variable in white:
            literal, other = variable if variable in first else -variable, None
            if variable not in doubtful:
                other = model_within(solver, [-literal], shown, run, cuts)
                if other is None:
                    solver.add_clause([literal])
                else:
                    doubtful |= other ^ first
            marks += UNKNOWN if variable in doubtful else EMPTY if literal > 0 else BLOCK
            yield marks, None if other is None else pattern_of(white, other)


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
