"""Changes that make an impossible grid fillable. Each is verified by filling the changed grid."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from crossword_cp.errors import Message, Parameter
from crossword_cp.fill.analysis.block_changes import block_changes
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tabulate import Space, spaces
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid, describe_cell
from crossword_cp.puzzle.words import parts
from crossword_cp.solvers.explanation import Remedy, setting, shrink

_SECONDS_EACH = 0.7
_SECONDS_IN_ALL = 10.0
_MOST_OF_A_KIND = 3


def remedies(filler: Filler, slots: list[Space], letters: list[Cell]) -> tuple[list[Remedy], bool]:
    """The changes that work round this conflict, and whether time ran out before the last."""
    problem = filler.problem
    scale = 5 if filler.encoding.isolated else 1
    run = filler.run.aside(scale * _SECONDS_IN_ALL)
    run_seconds = run.remaining

    def works(remedy: Remedy) -> bool | None:
        if not run.remaining:
            return None
        attempt = Filler(remedy.apply(problem), filler.encoding.name, run)
        found = attempt.first(attempt.tables, scale * _SECONDS_EACH)
        return None if found is None else any(map(attempt.checked, found))

    def working(changes: Iterator[Remedy]) -> list[Remedy]:
        return list(islice(filter(works, changes), _MOST_OF_A_KIND))

    found: list[Remedy] = []
    floors = [setting(min_score=floor) for floor in _lower_floors(problem)]
    if floors and works(floors[0]):
        found.append(floors[bisect_left(floors, True, 1, key=lambda each: not works(each)) - 1])
    found += working(_lifted_rules(problem))
    # Blocks renumber the grid, so they are not tried when rules name slots.
    if not problem.rules and problem.slots is None:
        changes = block_changes(problem.grid, {cell for space in slots for cell in space.cells})
        found += working(takewhile(lambda _: run.remaining > run_seconds / 3, changes))
    grid = problem.grid
    typed = [space for space in spaces(grid) if EMPTY not in space.pattern]
    dropped = working(_dropped_typing(grid, typed, slots, letters))
    if not dropped and len(typed) > 1 and works(_dropping(grid, typed, typed)):
        # The grid fails in several places, so several entries have to go.
        going = list(typed)
        shrink(going, lambda some: works(_dropping(grid, some, typed)))
        dropped = [_dropping(grid, going, typed)]
    return found + dropped, not filler.run.remaining


def _lower_floors(problem: FillProblem) -> list[float]:
    if problem.min_score is None:
        return []
    scores = {
        score for word_table in parts(problem.words)[1].values() for score in set(word_table.scores)
    }
    return sorted(score for score in scores if score < problem.min_score)


def _lifted_rules(problem: FillProblem) -> Iterator[Remedy]:
    if not problem.allow_repeats:
        yield setting(allow_repeats=True)
    lifted = {"pangram": False, "max_shared": None, "no_shared_roots": False, "screen": False}
    for name, off in lifted.items():
        if getattr(problem, name):
            yield Remedy(Message("drop ", Parameter(name)), {name: off})
    for word in problem.required:
        others = [other for other in problem.required if other != word]
        yield Remedy(Message("drop ", Parameter("required", word)), {"required": others})
    if problem.min_score_by_length:
        yield Remedy("drop the minimum scores by length", {"min_score_by_length": {}})
    if problem.banned:
        yield Remedy("drop the bans", {"banned": ()})
    for name in problem.rules:
        rules = {other: rule for other, rule in problem.rules.items() if other != name}
        yield Remedy(f"drop the rules for {name}", {"rules": rules})


def _dropped_typing(
    grid: Grid, typed: list[Space], slots: list[Space], letters: list[Cell]
) -> Iterator[Remedy]:
    rebuses = {cell: None for space in slots for cell in space.cells if len(grid[cell]) > 1}
    for entry in typed:
        if entry in slots or {*letters, *rebuses}.intersection(entry.cells):
            yield _dropping(grid, [entry], typed)
    for cell in [*letters, *rebuses]:
        if all(cell not in entry.cells for entry in typed):
            text = f"erase the {grid[cell]} at {describe_cell(cell)}"
            yield Remedy(text, {"grid": grid.with_cells({cell: EMPTY})})


def _dropping(grid: Grid, going: Sequence[Space], typed: list[Space]) -> Remedy:
    """Erase these entries, but for the letters of the typed entries that stay."""
    staying = {cell for entry in typed if entry not in going for cell in entry.cells}
    erased = {cell for entry in going for cell in entry.cells} - staying
    names = " and ".join(f"{each.label} ({each.pattern})" for each in going)
    return Remedy(f"drop {names}", {"grid": grid.with_cells(dict.fromkeys(erased, EMPTY))})
