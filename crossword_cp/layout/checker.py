"""Check layouts against the rules, singly or in batches. It shares nothing with the encodings."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, reduce
from operator import or_

from crossword_cp.layout.fragment import Fragment
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.puzzle.grid import Cell, Grid, describe_cell
from crossword_cp.puzzle.numbering import Numbering, span_text
from crossword_cp.puzzle.partial import written_in
from crossword_cp.puzzle.style import GridStyle
from crossword_cp.puzzle.symmetry import Symmetry

Rows = list[str]
Lines = list[list[int]]


def _transposed(rows: Rows) -> Rows:
    text, width = "".join(rows), len(rows[0])
    return [text[column::width] for column in range(width)]


def _mirrored(rows: Rows) -> Rows:
    return [row[::-1] for row in rows]


_IMAGES: dict[str, Callable[[Rows], list[Rows]]] = {
    Symmetry.NONE: lambda rows: [],
    Symmetry.ROTATIONAL: lambda rows: [_mirrored(rows[::-1])],
    Symmetry.LEFT_RIGHT: lambda rows: [_mirrored(rows)],
    Symmetry.UP_DOWN: lambda rows: [rows[::-1]],
    Symmetry.DIAGONAL_TOP_LEFT: lambda rows: [_transposed(rows)],
    Symmetry.DIAGONAL_TOP_RIGHT: lambda rows: [_transposed(_mirrored(rows[::-1]))],
    Symmetry.DUAL_ROTATIONAL: lambda rows: [_transposed(rows[::-1])],
    Symmetry.THREE_WAY: lambda rows: [_mirrored(rows), rows[::-1]],
    Symmetry.SUPER: lambda rows: [_mirrored(rows), _transposed(rows)],
}
_AS_BYTES = bytes.maketrans(b"#.", b"\0\1")
_AS_BITS = bytes.maketrans(b"#.", b"01")


def blocks_of(grid: Grid) -> Rows:
    return ["".join("#" if text == "#" else "." for text in row) for row in grid.cells]


def has_symmetry(rows: Rows, symmetry: str) -> bool:
    return all(image == rows for image in _IMAGES[symmetry](rows))


def measure(rows: Rows, name: str) -> int:
    """Count the `entries` or the `blocks` in rows of `#` and `.`."""
    if name == "blocks":
        return "".join(rows).count("#")
    return sum(f"#{line}".count("#..") for line in rows + _transposed(rows))


def layout_faults(problem: LayoutProblem, grid: Grid) -> list[str]:
    """List what is wrong with the grid's blocks, and with its letters as far as hints give them."""
    if grid.bars_right or grid.bars_below:
        return ["the grid has bars, and a layout is made of blocks"]
    faults = block_faults(problem, blocks_of(grid))
    return faults or list(hint_faults(problem, grid))


def block_faults(problem: LayoutProblem, rows: Rows) -> list[str]:
    """List what is wrong with rows of `#` and `.`, leaving hints aside."""
    if (len(rows), len(rows[0])) != (problem.height, problem.width):
        return [f"the grid is {len(rows)}x{len(rows[0])}, not {problem.height}x{problem.width}"]
    # A block closes each row, so that runs and shifts cannot wrap into the next.
    text = "#".join(rows) + "#"
    if "." not in text:
        return ["the grid has no white cell"]
    columns = _transposed(rows)
    style = problem.grid_style
    too_short = range(1 if style.checks_every_cell else 2, problem.min_length)
    faults = [
        *_short_entries(rows, "Across", too_short),
        *_short_entries(columns, "Down", too_short),
    ]
    if not style.checks_every_cell:
        faults += _style_faults(style, Grid(rows))
    if not problem.allow_blank_edges:
        edges = {"top": rows[0], "bottom": rows[-1], "left": columns[0], "right": columns[-1]}
        faults += [f"the {side} edge has no white cell" for side in edges if "." not in edges[side]]
    if not has_symmetry(rows, problem.symmetry):
        faults.append(f"the blocks do not have {problem.symmetry} symmetry")
    if not _is_connected(rows):
        faults.append("the white cells are not all connected")
    start = text.index(".") % (problem.width + 1) + 1
    if problem.start not in (None, start):
        faults.append(f"square 1 is in column {start}, not {problem.start}")
    for name, (least, most) in problem.spans.items():
        if not least <= (found := measure(rows, name)) <= most:
            faults.append(f"the number of {name} is {found}, not {span_text(least, most)}")
    if problem.numbering:
        across, down = _clue_numbers(text, problem.width + 1)
        faults += _wrong_numbers("Across", across, problem.numbering.across)
        faults += _wrong_numbers("Down", down, problem.numbering.down)
    return faults


def hint_faults(problem: LayoutProblem, grid: Grid) -> Iterator[str]:
    """Yield each hint that the grid breaks. An empty cell agrees with any one letter."""
    letters: dict[Cell, str] = {}

    def clashes(cell: Cell, letter: str) -> bool:
        if letter == ".":
            return False
        return grid[cell] not in (".", letter) or letters.setdefault(cell, letter) != letter

    for at, text in problem.known_cells():
        cell = divmod(at, problem.width)
        if (text == "#") != (grid[cell] == "#") or (text != "#" and clashes(cell, text)):
            yield f"{describe_cell(cell)} is drawn as {text}, but is {grid[cell]}"
    for number, cell in problem.positions.items():
        if grid.numbers.get(cell) != number:
            yield f"number {number} is not at {describe_cell(cell)}"
    if problem.numbering and (bounds := problem.numbering.length_bounds()):
        for slot in grid.slots:
            answer, length = problem.numbering.answers.get(slot.name, ""), len(slot.cells)
            least, most = bounds.get(slot.name, (length, length))
            if not least <= length <= most:
                yield f"{slot} has length {length}, not {span_text(least, most)}"
            elif any(map(clashes, slot.cells, written_in(answer, length))):
                yield f"{slot} cannot be {answer}: a letter of it disagrees"
    if problem.fragments and not _have_places(problem.fragments, grid.with_cells(letters)):
        yield f"there is no place for {' together with '.join(map(str, problem.fragments))}"


def _have_places(fragments: Sequence[Fragment], grid: Grid) -> bool:
    if not fragments:
        return True
    fragment, numbers = fragments[0], grid.numbers
    for first, marks in fragment.placements(grid.height, grid.width):
        if fragment.number in (None, numbers.get(first)) and all(
            (text == "#") == (grid[cell] == "#") and (text == "." or grid[cell] in (".", text))
            for cell, text in marks.items()
        ):
            letters = {cell: text for cell, text in marks.items() if text != "."}
            if _have_places(fragments[1:], grid.with_cells(letters)):
                return True
    return False


def _is_connected(rows: Rows) -> bool:
    """Whether the white cells are in one piece, by a flood fill over an integer's bits."""
    stride = len(rows[0]) + 1
    white = int("#".join(rows).encode().translate(_AS_BITS), 2)
    reached, before = white & -white, 0
    while reached != before:
        before = reached
        # Adding carries along each row to the end of its run, which saves many rounds.
        reached |= white & (white + reached ^ white)
        reached |= white & (reached >> 1 | reached << stride | reached >> stride)
    return reached == white


def _style_faults(style: GridStyle, grid: Grid) -> Iterator[str]:
    yield from (f"{describe_cell(cell)} is in no entry" for cell in style.unchecked_cells(grid))
    yield from (f"{slot} {fault}" for slot, fault in style.badly_checked_slots(grid).items())
    for cell in style.touching_blocks(grid):
        yield f"the block at {describe_cell(cell)} shares an edge with another"
    for cell in style.semi_closures(grid):
        yield f"{describe_cell(cell)} is a semi-closure: it alone joins two areas of white cells"


def _short_entries(lines: Rows, direction: str, too_short: range) -> Iterator[str]:
    text = "#" + "#".join(lines) + "#"
    for length in too_short:
        at = text.find(f"#{'.' * length}#")
        if at >= 0:
            line, place = divmod(at, len(lines[0]) + 1)
            row, column = (line, place) if direction == "Across" else (place, line)
            yield (
                f"the {direction} run at row {row + 1}, column {column + 1} has length {length}, "
                f"under {too_short.stop}"
            )


def _clue_numbers(text: str, stride: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Find the Across and the Down numbers all at once, in an integer with a byte to a cell."""
    white = int.from_bytes(text.encode().translate(_AS_BYTES))
    across = white & ~(white >> 8) & white << 8
    down = white & ~(white >> 8 * stride) & white << 8 * stride
    return _numbers_by_kind((across + 2 * down).to_bytes(len(text)).translate(None, b"\0"))


@lru_cache(maxsize=8)
def _numbers_by_kind(kinds: bytes) -> tuple[tuple[int, ...], tuple[int, ...]]:
    across, down = (tuple(n for n, kind in enumerate(kinds, 1) if kind & way) for way in (1, 2))
    return across, down


def _wrong_numbers(direction: str, found: Sequence[int], wanted: Sequence[int]) -> Iterator[str]:
    if found != wanted:
        number = min(set(found).symmetric_difference(wanted))
        where = "grid but not in the clues" if number in found else "clues but not in the grid"
        yield f"{number}-{direction} is in the {where}"


def all_pass(problem: LayoutProblem, patterns: Sequence[Pattern]) -> bool:
    """Whether `block_faults` would find none. It knows no `spans`, and only the American style.

    Each cell is an integer with a bit for each layout, so one operation applies a rule to them all.
    """
    text, everyone = "".join(patterns).encode(), (1 << len(patterns)) - 1
    cells, width = problem.cells, problem.width
    if set(map(len, patterns)) != {cells} or text.translate(None, b"#."):
        return False
    bits = text.translate(_AS_BITS)
    white = [int(bits[cell::cells], 2) for cell in range(cells)]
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
