"""Changes that make an impossible grid fillable. Each is verified by filling the changed grid."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from crossword_cp.errors import Setting
from crossword_cp.fill.analysis.findings import (
    AddBlocks,
    DropBans,
    DropEntries,
    DropSlotRules,
    EraseLetter,
)
from crossword_cp.fill.analysis.review import is_in_one_piece, symmetry_of
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tabulate import Space, spaces
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid
from crossword_cp.puzzle.style import AMERICAN
from crossword_cp.puzzle.symmetry import orbit
from crossword_cp.puzzle.words import parts
from crossword_cp.solvers.explanation import ChangeSetting, DropSetting, Remedy, shrink

_SECONDS_EACH = 0.7
_SECONDS_IN_ALL = 7.0
_MOST_OF_A_KIND = 3


def remedies(filler: Filler, slots: list[Space], letters: list[Cell]) -> list[Remedy]:
    problem = filler.problem
    scale = 5 if filler.encoding.isolated else 1
    run = filler.run.aside(scale * _SECONDS_IN_ALL)

    def fills(changed: FillProblem) -> bool | None:
        if not run.remaining:
            return None
        attempt = Filler(changed, filler.encoding.name, run)
        found = attempt.first(attempt.tables, scale * _SECONDS_EACH)
        return None if found is None else any(map(attempt.checked, found))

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
        found.append(ChangeSetting(Setting.MIN_SCORE, f"{floors[works]:g}"))
    found += working(_lifted_rules(problem))
    typed = [space for space in spaces(problem.grid) if EMPTY not in space.pattern]
    dropped = working(_dropped_typing(problem, typed, slots, letters))
    if not dropped and len(typed) > 1 and fills(_without(problem, typed, typed)):
        # The grid fails in several places, so several entries have to go.
        going = list(typed)
        shrink(going, lambda some: fills(_without(problem, some, typed)))
        dropped = [DropEntries(tuple(going))]
    return found + dropped + working(_added_blocks(problem, slots))


def _lower_floors(problem: FillProblem) -> list[float]:
    if problem.min_score is None:
        return []
    scores = {
        score for word_table in parts(problem.words)[1].values() for score in set(word_table.scores)
    }
    return sorted(score for score in scores if score < problem.min_score)


def _lifted_rules(problem: FillProblem) -> Iterator[tuple[Remedy, FillProblem]]:
    if not problem.allow_repeats:
        yield ChangeSetting(Setting.ALLOW_REPEATS), replace(problem, allow_repeats=True)
    if problem.pangram:
        yield DropSetting(Setting.PANGRAM), replace(problem, pangram=False)
    if problem.max_shared:
        yield DropSetting(Setting.MAX_SHARED), replace(problem, max_shared=None)
    if problem.no_shared_roots:
        yield DropSetting(Setting.NO_SHARED_ROOTS), replace(problem, no_shared_roots=False)
    if problem.screen:
        yield DropSetting(Setting.SCREEN), replace(problem, screen=False)
    for word in problem.required:
        changed = replace(problem, required={*problem.required} - {word})
        yield DropSetting(Setting.REQUIRE, word), changed
    if problem.banned:
        yield DropBans(), replace(problem, banned=())
    for name in problem.rules:
        others = {other: rule for other, rule in problem.rules.items() if other != name}
        yield DropSlotRules(name), replace(problem, rules=others)


def _dropped_typing(
    problem: FillProblem, typed: list[Space], slots: list[Space], letters: list[Cell]
) -> Iterator[tuple[Remedy, FillProblem]]:
    for entry in typed:
        if entry in slots or set(letters).intersection(entry.cells):
            yield DropEntries((entry,)), _without(problem, [entry], typed)
    for cell in letters:
        if all(cell not in entry.cells for entry in typed):
            changed = replace(problem, grid=problem.grid.with_cells({cell: EMPTY}))
            yield EraseLetter(problem.grid[cell], cell), changed


def _without(problem: FillProblem, going: Sequence[Space], typed: list[Space]) -> FillProblem:
    staying = {cell for entry in typed if entry not in going for cell in entry.cells}
    erased = {cell: EMPTY for entry in going for cell in entry.cells if cell not in staying}
    return replace(problem, grid=problem.grid.with_cells(erased))


def _added_blocks(problem: FillProblem, slots: list[Space]) -> Iterator[tuple[Remedy, FillProblem]]:
    """Blocks renumber the grid, so they are not tried when rules name slots."""
    grid = problem.grid
    if problem.rules or problem.slots is not None:
        return
    symmetry = symmetry_of(grid)
    tried = set()
    for cell in (cell for space in slots for cell in space.cells):
        cells = frozenset(orbit(symmetry, cell, grid.height, grid.width))
        if cells in tried or any(grid[each] != EMPTY for each in cells):
            continue
        tried.add(cells)
        changed = grid.with_cells(dict.fromkeys(cells, BLOCK))
        if _weak_spots(changed) <= _weak_spots(grid) and is_in_one_piece(changed):
            yield AddBlocks(tuple(sorted(cells))), replace(problem, grid=changed)


def _weak_spots(grid: Grid) -> int:
    short = AMERICAN.short_slots(grid)
    return len(AMERICAN.unchecked_cells(grid)) + sum(len(slot.cells) for slot in short)
