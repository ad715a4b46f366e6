"""Changes that make an impossible grid fillable. Each is verified by filling the changed grid."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from crossword_cp.errors import Parameter
from crossword_cp.fill.analysis.block_changes import block_changes
from crossword_cp.fill.analysis.findings import (
    DropBans,
    DropEntries,
    DropLengthFloors,
    DropSlotRules,
    EraseLetter,
    GridRemedy,
)
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tabulate import Space, spaces
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid
from crossword_cp.puzzle.words import parts
from crossword_cp.solvers.explanation import ChangeSetting, DropSetting, Remedy, shrink

_SECONDS_EACH = 0.7
_SECONDS_IN_ALL = 10.0
_MOST_OF_A_KIND = 3


def remedies(filler: Filler, slots: list[Space], letters: list[Cell]) -> list[Remedy]:
    problem = filler.problem
    scale = 5 if filler.encoding.isolated else 1
    run = filler.run.aside(scale * _SECONDS_IN_ALL)
    run_seconds = run.remaining

    def fills(changed: FillProblem) -> bool | None:
        if not run.remaining:
            return None
        attempt = Filler(changed, filler.encoding.name, run)
        found = attempt.first(attempt.tables, scale * _SECONDS_EACH)
        return None if found is None else any(map(attempt.checked, found))

    def applied(remedy: GridRemedy) -> tuple[Remedy, FillProblem]:
        return remedy, replace(problem, grid=problem.grid.with_cells(remedy.changes))

    def working(changes: Iterator[tuple[Remedy, FillProblem]]) -> list[Remedy]:
        return list(
            islice((remedy for remedy, changed in changes if fills(changed)), _MOST_OF_A_KIND)
        )

    found: list[Remedy] = []
    floors = _lower_floors(problem)
    if floors and fills(replace(problem, min_score=floors[0])):
        works, fails = 0, len(floors)
        while fails - works > 1:
            middle = (works + fails) // 2
            if fills(replace(problem, min_score=floors[middle])):
                works = middle
            else:
                fails = middle
        found.append(ChangeSetting(Parameter("min_score"), f"{floors[works]:g}"))
    found += working(_lifted_rules(problem))
    # Blocks renumber the grid, so they are not tried when rules name slots.
    if not problem.rules and problem.slots is None:
        trouble = {cell for space in slots for cell in space.cells}
        changes = block_changes(problem.grid, trouble)
        in_time = takewhile(lambda _: run.remaining > run_seconds / 3, changes)
        found += working(map(applied, in_time))
    typed = [space for space in spaces(problem.grid) if EMPTY not in space.pattern]
    dropped = working(map(applied, _dropped_typing(problem.grid, typed, slots, letters)))
    if not dropped and len(typed) > 1 and fills(applied(_dropping(typed, typed))[1]):
        # The grid fails in several places, so several entries have to go.
        going = list(typed)
        shrink(going, lambda some: fills(applied(_dropping(some, typed))[1]))
        dropped = [_dropping(going, typed)]
    return found + dropped


def _lower_floors(problem: FillProblem) -> list[float]:
    if problem.min_score is None:
        return []
    scores = {
        score for word_table in parts(problem.words)[1].values() for score in set(word_table.scores)
    }
    return sorted(score for score in scores if score < problem.min_score)


def _lifted_rules(problem: FillProblem) -> Iterator[tuple[Remedy, FillProblem]]:
    if not problem.allow_repeats:
        yield ChangeSetting(Parameter("allow_repeats")), replace(problem, allow_repeats=True)
    if problem.pangram:
        yield DropSetting(Parameter("pangram")), replace(problem, pangram=False)
    if problem.max_shared:
        yield DropSetting(Parameter("max_shared")), replace(problem, max_shared=None)
    if problem.no_shared_roots:
        yield DropSetting(Parameter("no_shared_roots")), replace(problem, no_shared_roots=False)
    if problem.screen:
        yield DropSetting(Parameter("screen")), replace(problem, screen=False)
    for word in problem.required:
        changed = replace(problem, required={*problem.required} - {word})
        yield DropSetting(Parameter("required"), word), changed
    if problem.min_score_by_length:
        yield DropLengthFloors(), replace(problem, min_score_by_length={})
    if problem.banned:
        yield DropBans(), replace(problem, banned=())
    for name in problem.rules:
        others = {other: rule for other, rule in problem.rules.items() if other != name}
        yield DropSlotRules(name), replace(problem, rules=others)


def _dropped_typing(
    grid: Grid, typed: list[Space], slots: list[Space], letters: list[Cell]
) -> Iterator[GridRemedy]:
    rebuses = {cell: None for space in slots for cell in space.cells if len(grid[cell]) > 1}
    for entry in typed:
        if entry in slots or {*letters, *rebuses}.intersection(entry.cells):
            yield _dropping([entry], typed)
    for cell in [*letters, *rebuses]:
        if all(cell not in entry.cells for entry in typed):
            yield EraseLetter(grid[cell], cell)


def _dropping(going: Sequence[Space], typed: list[Space]) -> DropEntries:
    staying = {cell for entry in typed if entry not in going for cell in entry.cells}
    erased = {cell for entry in going for cell in entry.cells} - staying
    return DropEntries(tuple(going), tuple(sorted(erased)))
