"""A problem as one self-contained model, and the way back from a solver's answer to a grid."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from crossword_cp.errors import InputError
from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.encodings.letters import projection
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.tabulate import tabulate
from crossword_cp.layout.checker import layout_faults
from crossword_cp.layout.encodings.reachability import require_reachable
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Grid
from crossword_cp.solvers.abilities import Exports
from crossword_cp.solvers.encoding import Encoding

Problem = FillProblem | LayoutProblem

Value = Callable[[int], int]
"""A variable's value in a solver's answer, by its DIMACS number or its index in a proto."""


@dataclass(frozen=True)
class WholeModel:
    model: Any
    """A `Formula` or a `CpModel`."""
    shown: Sequence[int]
    """The variables that tell one solution from another."""
    grid: Callable[[Value], Grid]
    faults: Callable[[Grid], Sequence[object]]

    def decode(self, value: Value) -> Grid:
        grid = self.grid(value)
        if faults := self.faults(grid):
            raise InputError(f"this is no solution of the problem: {faults[0]}")
        return grid


def whole_model(problem: Problem, encoding: Encoding) -> WholeModel:
    encode: Any = encoding.load(Exports).encode
    if "counts" in encoding.axes:
        encode = partial(encode, counts=encoding.settings["counts"])
    if isinstance(problem, LayoutProblem):
        return _layout(problem, encode, encoding.exports)
    return (_fill_formula if encoding.exports == "cnf" else _fill_proto)(problem, encode)


def _layout(problem: LayoutProblem, encode: Any, kind: str) -> WholeModel:
    model, white = encode(problem)
    if kind == "cnf":
        require_reachable(model, white, problem)
    else:
        white = [variable.index for variable in white]

    def grid(value: Value) -> Grid:
        cells = [EMPTY if value(variable) else BLOCK for variable in white]
        return Grid(cells[at : at + problem.width] for at in range(0, len(cells), problem.width))

    return WholeModel(model, sorted(set(white)), grid, lambda found: layout_faults(problem, found))


def _fill_formula(problem: FillProblem, encode: Any) -> WholeModel:
    formula, letters = encode(tabulate(problem))

    def grid(value: Value) -> Grid:
        held = {cell: [x for x in each if value(each[x])] for cell, each in letters.items()}
        if any(len(found) != 1 for found in held.values()):
            raise InputError("this is no solution of the problem: a cell has no letter, or several")
        return problem.grid.with_cells({cell: found[0] for cell, found in held.items()})

    return WholeModel(formula, projection(letters), grid, FillChecker(problem).faults)


def _fill_proto(problem: FillProblem, encode: Any) -> WholeModel:
    from ortools.sat.python import cp_model

    from crossword_cp.fill.encodings.pruning import full_tables

    tables = tabulate(problem)
    if all(words := full_tables(tables)):
        model, word = encode(tables, dict(enumerate(words)))
        model.proto.clear_solution_hint()
        for slot, variable in zip(tables.slots, word, strict=True):
            variable.name = f"the word in {slot.label}"
    else:
        # CP-SAT takes a variable with no values for an invalid model, not an infeasible one.
        model, word = cp_model.CpModel(), []
        model.add_bool_or([])
    shown = [variable.index for variable in word]

    def grid(value: Value) -> Grid:
        rows = list(map(value, shown))
        if not all(words) or any(row not in t.rows for row, t in zip(rows, words, strict=True)):
            raise InputError("this is no solution of the problem: a slot has a word it cannot take")
        return tables.decode(rows, problem.grid)

    return WholeModel(model, shown, grid, FillChecker(problem).faults)
