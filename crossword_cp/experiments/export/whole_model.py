"""A problem as one self-contained model, and the way back from a solver's answer to a grid."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from crossword_cp.errors import InputError
from crossword_cp.experiments.export.answers import Value
from crossword_cp.experiments.export.constraints import (
    CELLS,
    AllDifferent,
    ConstraintModel,
    TableConstraint,
)
from crossword_cp.experiments.export.layout_constraints import layout_constraints
from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.tables import SlotTables
from crossword_cp.layout.checker import layout_faults
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.lexicon.matching import each_row
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid
from crossword_cp.solvers.abilities import Exports
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.run import Run

_MOST_DECIMALS = 6
_MOST_POINTS = 2**31 - 2  # Gecode's largest integer
Problem = FillProblem | LayoutProblem
_NO_SOLUTION = "this is no solution of the problem"


@dataclass(frozen=True)
class IntegerObjective:
    """The scores of a fill's words, scaled up to the whole points that other solvers add up."""

    points: Sequence[dict[int, int]]
    """For each slot, the points of each row that it may take."""
    scale: int
    """Points for each unit of score."""

    @property
    def tops(self) -> list[int]:
        return [max(each.values(), default=0) for each in self.points]


def objective_of(tables: SlotTables) -> IntegerObjective:
    scores = [{row: s.word_table.scores[row] for row in each_row(s.allowed)} for s in tables.slots]
    distinct = {score for each in scores for score in each.values()}
    exact = (n for n in range(_MOST_DECIMALS + 1) if all(round(x, n) == x for x in distinct))
    if (decimals := next(exact, None)) is None:
        raise InputError(f"an exported objective takes scores of at most {_MOST_DECIMALS} decimals")
    scale = 10**decimals
    if len(scores) * scale * max(map(abs, distinct), default=0) > _MOST_POINTS:
        raise InputError("these scores are too large, or have too many decimals, for an objective")
    return IntegerObjective(
        [{row: round(x * scale) for row, x in each.items()} for each in scores], scale
    )


@dataclass(frozen=True)
class WholeModel:
    """A model that holds every rule of its problem, and the means to decode a solution."""

    model: Any
    """A `Formula`, a `CpModel` or a `ConstraintModel`."""
    shown: Sequence[int]
    """The variables that tell one solution from another."""
    grid: Callable[[Value], Grid]
    faults: Callable[[Grid], Sequence[object]]
    costs: Mapping[int, int] = field(default_factory=dict)
    """In a formula with an objective: the points that each of these variables loses if true."""
    letters: Mapping[Cell, Mapping[str, int]] = field(default_factory=dict)
    """In a fill's formula: the variable of each letter that each cell may hold."""

    def decode(self, value: Value) -> Grid:
        grid = self.grid(value)
        if faults := self.faults(grid):
            raise InputError(f"{_NO_SOLUTION}: {faults[0]}")
        return grid


def layout_model(problem: LayoutProblem, encoding: Encoding | None) -> WholeModel:
    """Build the encoding's model or, without one, that for MiniZinc and XCSP3."""
    if encoding is None:
        model, white = layout_constraints(problem), list(range(problem.cells))
    elif encoding.exports == "cnf":
        from crossword_cp.layout.encodings.reachability import require_reachable

        model, white = _encoder(encoding)(problem)
        require_reachable(model, white, problem)
    else:
        model, variables = _encoder(encoding)(problem)
        white = [variable.index for variable in variables]

    def grid(value: Value) -> Grid:
        cells = [EMPTY if value(variable) else BLOCK for variable in white]
        return Grid(cells[at : at + problem.width] for at in range(0, len(cells), problem.width))

    return WholeModel(model, sorted(set(white)), grid, partial(layout_faults, problem))


def fill_model(
    problem: FillProblem,
    tables: SlotTables,
    encoding: Encoding | None,
    objective: IntegerObjective | None,
) -> WholeModel:
    """Build the encoding's model or, without one, that for MiniZinc and XCSP3."""
    if encoding:
        build = _fill_formula if encoding.exports == "cnf" else _fill_proto
        return build(problem, tables, _encoder(encoding), objective)
    shown = range(len(tables.crossings))

    def grid(value: Value) -> Grid:
        if not all(0 <= value(at) < len(tables.alphabet) for at in shown):
            raise InputError(f"{_NO_SOLUTION}: a cell has no letter of the list")
        letters = (tables.alphabet[value(at)] for at in shown)
        return tables.written(letters, problem.grid)

    model = fill_constraints(tables, problem.grid, objective)
    return WholeModel(model, shown, grid, FillChecker(problem).faults)


def _encoder(encoding: Encoding) -> Any:
    encode: Any = encoding.load(Exports).encode
    if encoding.plugin:
        return partial(encode, run=Run(parameters=dict(encoding.parameters)))
    if "counts" in encoding.axes:
        return partial(encode, counts=encoding.settings["counts"])
    return encode


def _fill_formula(
    problem: FillProblem, tables: SlotTables, encode: Any, objective: IntegerObjective | None
) -> WholeModel:
    from crossword_cp.fill.encodings.letters import projection
    from crossword_cp.solvers.sat import FALSE

    formula, letters = encode(tables)
    if not all(slot.allowed for slot in tables.slots):
        # A slot whose only empty cells are wild has no letters, so no clause would speak of it.
        formula.add(FALSE)

    def grid(value: Value) -> Grid:
        held = {cell: [x for x in each if value(each[x])] for cell, each in letters.items()}
        if any(len(found) != 1 for found in held.values()):
            raise InputError(f"{_NO_SOLUTION}: a cell has no letter, or several")
        return tables.written((held[cell][0] for cell in tables.crossings), problem.grid)

    costs = _costs(formula, letters, tables, objective) if objective else {}
    return WholeModel(
        formula, projection(letters), grid, FillChecker(problem).faults, costs, letters
    )


def _costs(
    formula: Any, letters: Any, tables: SlotTables, objective: IntegerObjective
) -> dict[int, int]:
    """Add a variable for each "this slot has at most n points", and return the cost of each.

    A word's letters imply the variable of its own points, and that implies those of higher n.
    """
    from crossword_cp.fill.encodings.letters import columns_of
    from crossword_cp.solvers.sat import FALSE

    costs = {}
    for slot, points in zip(tables.slots, objective.points, strict=True):
        levels = sorted(set(points.values()))
        at_most = {level: formula.variable() for level in levels[:-1]}
        formula.label([(v, f"{slot.label} has at most {n} points") for n, v in at_most.items()])
        for level, higher in zip(at_most, levels[1:], strict=True):
            costs[at_most[level]] = higher - level
            if higher in at_most:
                formula.add(-at_most[level], at_most[higher])
        columns = columns_of(slot, letters)
        for row, level in points.items():
            if level in at_most:
                spelt = zip(columns, slot.word_table.word(row), strict=True)
                formula.add(*(-column.get(x, FALSE) for column, x in spelt), at_most[level])
    return costs


def _fill_proto(
    problem: FillProblem, tables: SlotTables, encode: Any, objective: IntegerObjective | None
) -> WholeModel:
    from ortools.sat.python import cp_model

    from crossword_cp.fill.encodings.pruning import full_tables

    if all(words := full_tables(tables)):
        model, word = encode(tables, dict(enumerate(words)))
        for slot, variable in zip(tables.slots, word, strict=True):
            variable.name = f"the word in {slot.label}"
    else:
        # CP-SAT takes a variable with no values for an invalid model, not an infeasible one.
        model, word = cp_model.CpModel(), []
        never = model.new_bool_var("some slot has no word")
        model.add_bool_and([never, ~never])
    if objective and word:
        total = []
        for variable, points in zip(word, objective.points, strict=True):
            domain = cp_model.Domain.from_values(list(points.values()))
            total.append(model.new_int_var_from_domain(domain, f"the points of {variable.name}"))
            model.add_allowed_assignments([variable, total[-1]], list(points.items()))
        model.maximize(sum(total))
    shown = [variable.index for variable in word]

    def grid(value: Value) -> Grid:
        rows = list(map(value, shown))
        if not all(words) or any(row not in t.rows for row, t in zip(rows, words, strict=True)):
            raise InputError(f"{_NO_SOLUTION}: a slot has a word it cannot take")
        return tables.decode(rows, problem.grid)

    return WholeModel(model, shown, grid, FillChecker(problem).faults)


def fill_constraints(
    tables: SlotTables, grid: Grid, objective: IntegerObjective | None
) -> ConstraintModel:
    """Build a table for each slot, as `full-table` does. Cells follow `tables.crossings`."""
    model, slots = ConstraintModel(symbols=tables.alphabet), tables.slots
    if not all(slot.allowed for slot in slots):
        model.require("Some slot has no word", False)
        return model
    codes = {letter: code for code, letter in enumerate(tables.alphabet)}
    meaning = f"Each empty cell's letter, as its place from 0 in {tables.alphabet}"
    cells = model.array(CELLS, meaning, len(tables.crossings), range(len(codes)))
    letter = dict(zip(tables.crossings, cells, strict=True))
    rows = range(max((slot.allowed.bit_length() for slot in slots), default=0))
    word = model.array("word", "Each slot's word, among those of its length", len(slots), rows)
    if objective:
        values = sorted({points for each in objective.points for points in each.values()})
        meaning = f"The score of each slot's word, times {objective.scale}"
        model.objective = model.array("points", meaning, len(slots), values)

    shared: dict[object, TableConstraint] = {}
    for index, slot in enumerate(slots):
        empty = {column: cell for column, cell in enumerate(slot.cells) if cell}
        if (key := (slot.word_table, slot.allowed, tuple(empty))) not in shared:
            tuples = [
                [*(codes[text[column]] for column in empty), row]
                + ([objective.points[index][row]] if objective else [])
                for row in each_row(slot.allowed)
                for text in [slot.word_table.word(row)]
            ]
            shared[key] = TableConstraint(tuples, [])
        points = (model.objective or [])[index : index + 1]
        shared[key].scopes.append([*map(letter.__getitem__, empty.values()), word[index], *points])
    model.require("Each slot holds a word", *shared.values())
    for group in tables.all_different:
        model.require("No word is used twice", AllDifferent([word[index] for index in group]))

    model.picture = [
        [letter.get((r, c), text) for c, text in enumerate(row)] for r, row in enumerate(grid.cells)
    ]
    # Words are in order of score, so this tries the best first.
    model.branching = ("word", "dom_w_deg", "indomain_split")
    return model
