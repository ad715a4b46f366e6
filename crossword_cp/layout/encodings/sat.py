"""Cells, entries and clue numbers as SAT clauses, with connectivity by cuts."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise, product

from crossword_cp.layout.encodings.known import require_known
from crossword_cp.layout.encodings.lattice import in_an_entry, require_british_checking
from crossword_cp.layout.encodings.lazy_rules import layouts_of
from crossword_cp.layout.encodings.totals import require_totals
from crossword_cp.layout.encodings.windows import count_windows, mirrored_boundaries
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.puzzle.grid import BLOCK, describe_cell
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.style import GridStyle
from crossword_cp.puzzle.symmetry import Symmetry, implied
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.sat import FALSE, TRUE, Formula, at_least

Lines = list[list[int]]


def solutions(problem: LayoutProblem, run: Run) -> Iterator[Pattern]:
    formula, white = encode(problem, run.settings.get("counts", "across-down"))
    return layouts_of(formula, white, problem, run)


def encode(problem: LayoutProblem, counts: str | None = "across-down") -> tuple[Formula, list[int]]:
    """white[cell] is true for a letter square; reached[i][k] once i cells hold k numbers.

    `counts` names the directions in which the counts that symmetry implies are added, if any.
    """
    formula, is_at = Formula(), None
    white, starts = grid_rules(formula, problem)
    if numbering := problem.numbering:
        windows = count_windows(problem, numbering, mirror=bool(counts))
        reached = counter(formula, windows, numbering.last)
        require_numbering(formula, reached, starts, numbering)
        if counts:
            require_mirror_counts(formula, reached, white, problem, numbering)
        if counts == "across-down":
            require_down_mirror_counts(formula, reached, white, problem, numbering)
        # With a half turn as well, these take longer to write than they save.
        if counts and implied(problem.symmetry) == (Symmetry.LEFT_RIGHT,):
            across, down = entries_on_the_axis(formula, white, starts, problem.width)
            require_even_rows(formula, reached, numbering.across, across)
            if counts == "across-down":
                require_even_rows(formula, reached, numbering.down, down)
        is_at = partial(number_is_at, formula, reached)
    require_known(formula, white, problem, is_at)
    return formula, white


def grid_rules(formula: Formula, problem: LayoutProblem) -> tuple[list[int], list[tuple[int, int]]]:
    """Add the rules that need no clue numbers. Give each cell, and its Across and Down starts."""
    white = cells_shared_by_symmetry(formula, problem)
    rows = [white[start : start + problem.width] for start in range(0, len(white), problem.width)]
    columns = [white[column :: problem.width] for column in range(problem.width)]
    across = entry_starts(formula, rows, problem)
    down = entry_starts(formula, columns, problem)
    require_style(formula, rows, columns, problem.grid_style)
    # Connected cells that touch all four edges leave no line blank.
    for line in [white] if problem.allow_blank_edges else rows + columns:
        formula.add(*line)
    if problem.start:
        require_first_white_in_column(formula, rows, problem.start - 1)
    for cell, text in problem.known_cells():
        formula.add(-white[cell] if text == BLOCK else white[cell])
    require_totals(formula, white, [start for line in across + down for start in line], problem)
    cells = product(range(problem.height), range(problem.width))
    return white, [(across[r][c], down[c][r]) for r, c in cells]


def require_style(formula: Formula, rows: Lines, columns: Lines, style: GridStyle) -> None:
    """Add a style's rules on checking and on blocks. Semi-closures go with connectivity."""
    if style.is_lattice:
        for lines, others in ((rows, columns), (columns, rows)):
            crossed = zip(*(in_an_entry(formula, other) for other in others), strict=True)
            for line, crossings in zip(lines, crossed, strict=True):
                require_british_checking(formula, line, list(crossings), style)
    elif not style.checks_every_cell:
        across, down = ([in_an_entry(formula, x) for x in lines] for lines in (rows, columns))
        for r, c in product(range(len(rows)), range(len(columns))):
            formula.add(-rows[r][c], across[r][c], down[c][r])
    if not style.blocks_may_touch:
        for line in rows + columns:
            for cell, following in pairwise(line):
                formula.add(cell, following)


def cells_shared_by_symmetry(formula: Formula, problem: LayoutProblem) -> list[int]:
    white: list[int] = []
    for cell, images in enumerate(problem.orbits()):
        white.append(formula.variable() if cell == images[0] else white[images[0]])
    formula.label(
        (variable, f"{describe_cell(divmod(index, problem.width))} is white")
        for index, variable in enumerate(white)
    )
    return white


def entry_starts(formula: Formula, lines: Lines, problem: LayoutProblem) -> Lines:
    """A white cell after a block starts an entry, which runs on for the minimum length.

    Where cells may be unchecked, it does so only if the next cell is white too.
    """
    shortest, first = problem.min_length, 1 if problem.grid_style.checks_every_cell else 2
    starts: Lines = []
    for line in lines:
        padded = line + [FALSE] * shortest
        starts.append([])
        for at, before in enumerate([FALSE, *line[:-1]]):
            start = formula.all_of(-before, *padded[at : at + first])
            starts[-1].append(start)
            for following in padded[at + first : at + shortest]:
                formula.add(-start, following)
    return starts


def require_first_white_in_column(formula: Formula, rows: Lines, column: int) -> None:
    white_above = FALSE
    for row in rows:
        for cell in row[:column]:
            formula.add(white_above, -cell)
        for cell in row[column + 1 :]:
            formula.add(white_above, -cell, row[column])
        white_above = formula.any_of(white_above, *row)


def counter(formula: Formula, windows: list[int], last: int) -> Lines:
    """reached[i][k], for k from 0 to last + 1, is a variable only where the window is in doubt."""
    if not all(windows):
        formula.add()
    reached = []
    for window in windows:
        literals = [FALSE] * (last + 2)
        for count in reversed(range(window.bit_length())):
            has_lower_count = window & ((1 << count) - 1)
            if not has_lower_count:
                literals[: count + 1] = [TRUE] * (count + 1)
                break
            if window >> count & 1:
                literals[count] = formula.variable()
                formula.add(-literals[count + 1], literals[count])
            else:
                literals[count] = literals[count + 1]
        reached.append(literals)
    formula.label(
        (literal, f"at least {count} numbers in the first {cells} cells")
        for cells, literals in enumerate(reached)
        for count, literal in enumerate(literals)
    )
    return reached


def number_is_at(formula: Formula, reached: Lines, number: int, cell: int) -> int:
    return formula.all_of(-reached[cell][number], reached[cell + 1][number])


def require_numbering(
    formula: Formula,
    reached: Lines,
    starts: list[tuple[int, int]],
    numbering: Numbering,
    waived: Mapping[int, int] | None = None,
) -> None:
    """The count rises at each numbered cell, and the k-th starts the entries listed under k.

    `waived[k]` is a literal that lets number k start any entries.
    """
    across_numbers, down_numbers = set(numbering.across), set(numbering.down)
    add = formula.add
    for (before, after), (across, down) in zip(pairwise(reached), starts, strict=True):
        numbered = formula.any_of(across, down)
        for k in range(1, numbering.last + 2):
            if before[k] == TRUE == after[k]:
                continue
            if before[k - 1] == FALSE == after[k]:
                break
            add(-before[k], after[k])
            add(-after[k], before[k - 1])
            add(-before[k - 1], -numbered, after[k])
            elsewhere = [before[k], -after[k]]
            if waived and k in waived:
                add(*elsewhere, numbered)
                elsewhere.append(waived[k])
            add(*elsewhere, across if k in across_numbers else -across)
            add(*elsewhere, down if k in down_numbers else -down)


def require_mirror_counts(
    formula: Formula, reached: Lines, white: list[int], problem: LayoutProblem, numbering: Numbering
) -> None:
    """Across starts before mirrored boundaries add up to the total, plus one inside an entry.

    The other clauses imply this, but it lets the solver read the clue list from both ends.
    """
    total = len(numbering.across)
    numbers = [0, *numbering.across, numbering.last + 1, numbering.last + 1]
    for near, far in mirrored_boundaries(problem):
        inside = formula.all_of(white[near - 1], white[near]) if near % problem.width else FALSE
        here, there = ([reached[boundary][k] for k in numbers] for boundary in (near, far))
        for starts in range(total + 1):
            rest = total - starts
            formula.add(-here[starts], -there[rest + 2])
            formula.add(-here[starts], inside, -there[rest + 1])
            formula.add(here[starts + 1], there[rest])
            formula.add(here[starts + 1], -inside, there[rest + 1])


def require_down_mirror_counts(
    formula: Formula, reached: Lines, white: list[int], problem: LayoutProblem, numbering: Numbering
) -> None:
    """Down starts above mirrored row boundaries add up to the total, plus the entries cut there."""
    total = len(numbering.down)
    numbers = [0, *numbering.down, numbering.last + 1]
    for near, far in mirrored_boundaries(problem):
        if near % problem.width:
            continue
        upper_row = white[near - problem.width : near]
        cut = formula.tally(list(map(formula.all_of, upper_row, white[near:])))
        here, there = ([reached[boundary][k] for k in numbers] for boundary in (near, far))
        for above, below in product(_possible(here), _possible(there)):
            excess = above + below - total
            formula.add(-here[above], -there[below], at_least(cut, excess))
            formula.add(here[above + 1], there[below + 1], -at_least(cut, excess + 1))


def entries_on_the_axis(
    formula: Formula, white: list[int], starts: list[tuple[int, int]], width: int
) -> tuple[list[int], list[int]]:
    """Say for each row whether it starts an Across and a Down entry that is its own image."""
    middles = range((width - 1) // 2, len(white), width)
    across = [formula.all_of(*white[at : at + 2]) if width > 1 else FALSE for at in middles]
    return across, [starts[at][1] if width % 2 else FALSE for at in middles]


def require_even_rows(
    formula: Formula, reached: Lines, clues: Sequence[int], on_the_axis: list[int]
) -> None:
    """Under a left-right mirror, half of a row's entries start by its middle, rounded up."""
    width = (len(reached) - 1) // len(on_the_axis)
    numbers = [0, *clues, len(reached[0]) - 1]
    for row, is_odd in enumerate(on_the_axis):
        first, middle, last = (
            [reached[row * width + cells][k] for k in numbers]
            for cells in (0, (width + 1) // 2, width)
        )
        for before, after in product(_possible(first), _possible(last)):
            if 0 <= after - before <= width:
                half, rounded_up = (before + after) // 2, (before + after + 1) // 2
                fewer, more = (-first[before], -last[after]), (first[before + 1], last[after + 1])
                formula.add(*fewer, at_least(middle, rounded_up))
                formula.add(*fewer, -is_odd, at_least(middle, half + 1))
                formula.add(*more, -at_least(middle, rounded_up + 1))
                formula.add(*more, is_odd, -at_least(middle, half + 1))


def _possible(tally: list[int]) -> list[int]:
    """List the values that a count in unary may still take."""
    return [n for n in range(len(tally) - 1) if tally[n] != FALSE and tally[n + 1] != TRUE]
