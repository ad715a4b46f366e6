"""Changes that make an impossible grid fillable. Each is verified by filling the changed grid."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, takewhile

from crossword_cp.errors import Message, Parameter
from crossword_cp.fill.analysis.shape import is_in_one_piece, symmetry_of
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import RULES_OFF, Filler
from crossword_cp.fill.tabulate import Space, spaces
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid, describe_cell
from crossword_cp.puzzle.pairs import cell_of, letters_of, with_letters
from crossword_cp.puzzle.style import AMERICAN, BRITISH_LOOSE
from crossword_cp.puzzle.symmetry import orbit
from crossword_cp.puzzle.words import parts
from crossword_cp.solvers.explanation import Remedy, setting, shrink

_SECONDS_EACH = 0.7
_SECONDS_IN_ALL = 10.0
_MOST_OF_A_KIND = 3
_STEPS = ((0, 1), (0, -1), (1, 0), (-1, 0))
_LONGEST_BAR = 4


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
    # Blocks renumber the grid, so they are not tried when rules name slots. They would cut paths.
    if not problem.rules and problem.slots is None and not problem.grid.is_variety:
        changes = _block_changes(problem.grid, {cell for space in slots for cell in space.cells})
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
    for name, off in RULES_OFF.items():
        # Required words are dropped one at a time.
        if getattr(problem, name) and name != "required":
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
    texts = letters_of(grid)
    rebuses = {cell: None for space in slots for cell in space.cells if len(texts[cell]) > 1}
    for entry in typed:
        if entry in slots or {*letters, *rebuses}.intersection(entry.cells):
            yield _dropping(grid, [entry], typed)
    for cell in [*letters, *rebuses]:
        if all(cell not in entry.cells for entry in typed):
            text = f"erase the {texts[cell]} at {grid.describe(cell_of(cell))}"
            yield Remedy(text, {"grid": with_letters(grid, {cell: EMPTY})})


def _dropping(grid: Grid, going: Sequence[Space], typed: list[Space]) -> Remedy:
    """Erase these entries, but for the letters of the typed entries that stay."""
    staying = {cell for entry in typed if entry not in going for cell in entry.cells}
    erased = {cell for entry in going for cell in entry.cells} - staying
    names = " and ".join(f"{each.label} ({each.pattern})" for each in going)
    return Remedy(f"drop {names}", {"grid": with_letters(grid, dict.fromkeys(erased, EMPTY))})


def _block_changes(grid: Grid, trouble: Collection[Cell]) -> Iterator[Remedy]:
    """Moves, then additions, then removals. Each keeps the symmetry and what is typed."""
    symmetry, size = symmetry_of(grid), (grid.height, grid.width)
    white = set(grid.white_cells())
    blocks = {(r, c) for r in range(grid.height) for c in range(grid.width)} - white
    style = min((AMERICAN, BRITISH_LOOSE), key=lambda s: len(s.badly_checked_slots(grid)))

    def faults(of: Grid) -> int:
        unchecked = style.unchecked_cells(of) + (
            [] if style is AMERICAN else [*style.badly_checked_slots(of)]
        )
        return len(unchecked) + sum(len(slot.cells) for slot in style.short_slots(of))

    def mirrored(cells: list[Cell]) -> set[Cell]:
        return {image for cell in cells for image in orbit(symmetry, cell, *size)}

    typed, most_faults = _typed(grid), faults(grid)
    tried = {grid}
    for old, new in _sketches(blocks, white, trouble):
        added, removed = mirrored(new) - blocks, mirrored(old) - mirrored(new)
        changed = grid.with_cells(dict.fromkeys(added, BLOCK) | dict.fromkeys(removed, EMPTY))
        if changed in tried or any(grid[cell] != EMPTY for cell in added):
            continue
        tried.add(changed)
        if _typed(changed) == typed and faults(changed) <= most_faults and is_in_one_piece(changed):
            yield Remedy(_worded(sorted(added), sorted(removed)), {"grid": changed})


def _worded(added: list[Cell], removed: list[Cell]) -> str:
    to, at = (" and ".join(map(describe_cell, cells)) for cells in (added, removed))
    old = f"the blocks at {at}" if len(removed) > 1 else f"the block at {at}"
    new = f"blocks at {to}" if len(added) > 1 else f"a block at {to}"
    if len(added) == len(removed):
        return f"move {old} to {to}"
    if added and removed:
        return f"remove {old} and add {new}"
    return f"add {new}" if added else f"remove {old}"


def _sketches(
    blocks: set[Cell], white: set[Cell], trouble: Collection[Cell]
) -> Iterator[tuple[list[Cell], list[Cell]]]:
    """Blocks to take away and to put down, before symmetry."""
    beside = sorted({(r + dr, c + dc) for r, c in trouble for dr, dc in _STEPS} & blocks)
    for length in range(1, _LONGEST_BAR + 1):
        for bar in _bars(blocks, beside, length):
            for dr, dc in _STEPS:
                moved = [(r + dr, c + dc) for r, c in bar]
                if all(cell in white or cell in bar for cell in moved):
                    yield bar, moved
    yield from (([], [cell]) for cell in sorted(trouble))
    yield from (([cell], []) for cell in beside)


def _bars(blocks: set[Cell], through: list[Cell], length: int) -> Iterator[list[Cell]]:
    """Straight runs of blocks, which must move as one to leave no short entry."""
    for r, c in through:
        for dr, dc in ((0, 1), (1, 0)):
            for first in range(1 - length, 1):
                bar = [(r + dr * at, c + dc * at) for at in range(first, first + length)]
                if blocks.issuperset(bar):
                    yield bar


def _typed(grid: Grid) -> set[tuple[Cell, ...]]:
    return {space.cells for space in spaces(grid) if EMPTY not in space.pattern}
