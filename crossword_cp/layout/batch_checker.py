"""Check many layouts at once, by the rules of `checker`. It shares nothing with the encodings.

Each cell is an integer with a bit for each layout, so one operation applies a rule to them all.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import or_

from crossword_cp.layout.checker import has_symmetry
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.puzzle.numbering import Numbering

Lines = list[list[int]]
_AS_BITS = bytes.maketrans(b"#.", b"10")


def all_pass(problem: LayoutProblem, patterns: Sequence[Pattern]) -> bool:
    """Whether `block_faults` would find none. It knows only grids with every cell checked."""
    text, everyone = "".join(patterns).encode(), (1 << len(patterns)) - 1
    cells, width = problem.cells, problem.width
    if set(map(len, patterns)) != {cells} or text.translate(None, b"#."):
        return False
    bits = text.translate(_AS_BITS)
    white = [everyone ^ int(bits[cell::cells], 2) for cell in range(cells)]
    rows = [white[start : start + width] for start in range(0, cells, width)]
    columns = [white[column::width] for column in range(width)]
    edges = [white] if problem.allow_blank_edges else [rows[0], rows[-1], columns[0], columns[-1]]
    firsts = _first_white(white)
    start_column = firsts[problem.start - 1 :: width] if problem.start else firsts
    return (
        all(reduce(or_, line) == everyone for line in [*edges, start_column])
        and not any(_has_short_run(line, problem.min_length) for line in rows + columns)
        and has_symmetry(_as_text(rows), problem.symmetry)
        and _flooded(firsts, white, width) == white
        and (not problem.numbering or _are_numbered(white, width, problem.numbering, everyone))
    )


def _first_white(white: list[int]) -> list[int]:
    firsts, seen = [], 0
    for cell in white:
        firsts.append(cell & ~seen)
        seen |= cell
    return firsts


def _has_short_run(line: list[int], shortest: int) -> bool:
    starts = [cell & ~before for before, cell in zip([0, *line], line, strict=False)]
    padded = line + [0] * shortest
    return any(
        start & ~later
        for step in range(1, shortest)
        for start, later in zip(starts, padded[step:], strict=False)
    )


def _as_text(rows: Lines) -> list[str]:
    """Write the grid as text, with one character for cells that agree in every layout."""
    names: dict[int, str] = {}
    return ["".join(names.setdefault(cell, chr(len(names))) for cell in row) for row in rows]


def _flooded(seeds: list[int], white: list[int], width: int) -> list[int]:
    """Find the cells that the seeds reach through white ones, by sweeps in both directions."""
    reached, before = list(seeds), None
    while reached not in (before, white):
        before = list(reached)
        for allowed in (white, white[::-1]):
            for cell, is_white in enumerate(allowed):
                left = reached[cell - 1] if cell % width else 0
                above = reached[cell - width] if cell >= width else 0
                reached[cell] |= is_white & (left | above)
            reached.reverse()
    return reached


def _are_numbered(white: list[int], width: int, numbering: Numbering, everyone: int) -> bool:
    """Whether every layout has these clue numbers. Layouts are grouped by their last number."""
    across_numbers, down_numbers = set(numbering.across), set(numbering.down)
    by_last_number = {0: everyone}
    for cell, is_white in enumerate(white):
        across = is_white & ~white[cell - 1] if cell % width else is_white
        down = is_white & ~white[cell - width] if cell >= width else is_white
        if not across | down:
            continue
        after: dict[int, int] = defaultdict(int)
        for last, layouts in by_last_number.items():
            if numbered := layouts & (across | down):
                wanted_across = numbered if last + 1 in across_numbers else 0
                wanted_down = numbered if last + 1 in down_numbers else 0
                if layouts & across != wanted_across or layouts & down != wanted_down:
                    return False
                after[last + 1] |= numbered
            if layouts != numbered:
                after[last] |= layouts ^ numbered
        by_last_number = after
    return list(by_last_number) == [numbering.last]
