"""How many cells can have been numbered by each cell, judging one row at a time.

The answer errs only on the generous side. It spares an encoding most of its counter, and cuts off
partial layouts that have fallen too far behind or run too far ahead.
"""

from collections.abc import Iterator
from itertools import accumulate

from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.symmetry import Symmetry, implied

# A state is the length of the current white run, capped at the minimum; or this, before the
# first white cell of a row.
_ROW_START = -1
# After a white cell of a lattice that lies in no Across entry.
_LONE = -2

# A step is the state before, the state after, and the clue numbers that the cell may take, as
# bits (none: the cell is not numbered).
_Step = tuple[int, int, int | None]


def count_windows(problem: LayoutProblem, numbering: Numbering, mirror: bool = True) -> list[int]:
    """Give the windows: bit k of entry i is set if the first i cells may hold exactly k numbers."""
    steps = []
    for row in range(problem.height):
        within, at_the_end = _steps(problem, numbering, row)
        steps += [within] * (problem.width - 1) + [at_the_end]
    windows = [(2 << numbering.last) - 1] * (problem.cells + 1)
    for number, (row, column) in problem.positions.items():
        windows[row * problem.width + column] &= 1 << number - 1
        windows[row * problem.width + column + 1] &= 1 << number
    while True:
        reachable = _reachable(steps, windows, numbering.last)
        windows = _mirrored(problem, numbering, reachable) if mirror else reachable
        if windows == reachable:
            return windows


def counts_in(window: int) -> list[int]:
    return [count for count in range(window.bit_length()) if window >> count & 1]


def mirrored_boundaries(problem: LayoutProblem) -> Iterator[tuple[int, int]]:
    """Yield pairs (i, j) such that as many Across entries end in i cells as start after j."""
    moves = implied(problem.symmetry)
    if Symmetry.ROTATIONAL in moves or Symmetry.UP_DOWN in moves:
        stride = 1 if Symmetry.ROTATIONAL in moves else problem.width
        for boundary in range(stride, problem.cells // 2 + 1, stride):
            yield boundary, problem.cells - boundary


def _steps(
    problem: LayoutProblem, numbering: Numbering, row: int
) -> tuple[list[_Step], list[_Step]]:
    """List the steps that a cell of this row may take, and those that its last cell may."""
    shortest, is_lattice = problem.min_length, not problem.grid_style.checks_every_cell
    across, down = (sum(1 << n for n in numbers) for numbers in (numbering.across, numbering.down))
    starts_across, inside = across, down & ~across
    if row == 0 and not is_lattice:
        starts_across &= down
    if row + shortest > problem.height:
        starts_across, inside = starts_across & ~down, 0

    steps: list[_Step] = [(_ROW_START, _ROW_START, None), (0, 0, None), (shortest, 0, None)]
    steps += [(_ROW_START, 1, starts_across), (0, 1, starts_across)]
    for run in range(1, shortest + 1):
        steps.append((run, min(run + 1, shortest), inside))
        if row > 0 or is_lattice:
            steps.append((run, min(run + 1, shortest), None))
    if is_lattice:
        steps += [(_LONE, 0, None), (_ROW_START, _LONE, inside), (0, _LONE, inside)]
        if row > 0:
            steps += [(_ROW_START, _LONE, None), (0, _LONE, None)]
    # Connected cells that touch the top and the bottom edge leave no row blank.
    closed = {0, shortest, _LONE, *([_ROW_START] if problem.allow_blank_edges else [])}
    return steps, [(before, _ROW_START, takes) for before, after, takes in steps if after in closed]


def _reachable(steps: list[list[_Step]], windows: list[int], last: int) -> list[int]:
    """Narrow the windows to the counts on some path of steps, by a pass in each direction."""
    forward = [{_ROW_START: windows[0] & 1}]
    for cell_steps, window in zip(steps, windows[1:], strict=True):
        reached: dict[int, int] = {}
        for before, after, takes in cell_steps:
            counts = forward[-1].get(before, 0)
            counts = counts if takes is None else counts << 1 & takes
            reached[after] = reached.get(after, 0) | counts & window
        if not any(reached.values()):
            return [0] * len(windows)
        forward.append(reached)

    if not forward[-1].get(_ROW_START, 0) >> last:
        return [0] * len(windows)
    finishing = {_ROW_START: forward[-1].get(_ROW_START, 0) & 1 << last}
    reachable = [finishing[_ROW_START]]
    for cell_steps, reached in zip(reversed(steps), reversed(forward[:-1]), strict=True):
        later, finishing, window = finishing, {}, 0
        for before, after, takes in cell_steps:
            counts = later.get(after, 0)
            counts = (counts if takes is None else (counts & takes) >> 1) & reached.get(before, 0)
            finishing[before] = finishing.get(before, 0) | counts
            window |= counts
        reachable.append(window)
    return reachable[::-1]


def _mirrored(problem: LayoutProblem, numbering: Numbering, windows: list[int]) -> list[int]:
    """Narrow the windows by symmetry.

    The Across starts before two mirrored boundaries add up to the total, or one more in mid-entry.
    """
    if not all(windows):
        return windows
    windows, total, across = list(windows), len(numbering.across), set(numbering.across)
    across_by = list(accumulate(n in across for n in range(numbering.last + 1)))
    first_count_with = [0, *numbering.across, numbering.last + 1]
    for pair in mirrored_boundaries(problem):
        for here, there in (pair, pair[::-1]):
            fewest = across_by[max((windows[there] & -windows[there]).bit_length() - 1, 0)]
            most = across_by[windows[there].bit_length() - 1]
            low, high = total - most, min(total, total - fewest + bool(here % problem.width))
            windows[here] &= (1 << first_count_with[high + 1]) - (1 << first_count_with[low])
    return windows
