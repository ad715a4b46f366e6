"""Solutions by trying everything, written from the rules and using nothing of the product."""

import re
from functools import cache
from itertools import product


def runs(rows):
    """The cells of each Across run and each Down run, lone cells included."""
    height, width = len(rows), len(rows[0])
    found = []
    for lines in (
        [[(r, c) for c in range(width)] for r in range(height)],
        [[(r, c) for r in range(height)] for c in range(width)],
    ):
        found.append([])
        for line in lines:
            run = []
            for cell in [*line, None]:
                if cell and rows[cell[0]][cell[1]] != "#":
                    run.append(cell)
                elif run:
                    found[-1].append(run)
                    run = []
    return found


def slots(rows):
    across, down = runs(rows)
    long = [run for run in across + down if len(run) > 1]
    return long + [run for run in across if len(run) == 1 and run in down]


def fills(rows, words, allow_repeats=False):
    """Rows are lists of cells, so that a cell may be a rebus."""
    typed = {(r, c): x for r, row in enumerate(rows) for c, x in enumerate(row) if x != "."}
    given = [run for run in slots(rows) if all(cell in typed for cell in run)]
    found = set()

    @cache
    def matches(pattern):
        return [(hit[0], hit.groups()) for hit in map(re.compile(pattern).fullmatch, words) if hit]

    def place(letters, remaining, used):
        if not remaining:
            cells = [[letters[r, c] for c in range(len(rows[0]))] for r in range(len(rows))]
            found.add(tuple(map(tuple, cells)))
            return
        for word, texts in matches("".join(f"({letters.get(c, '.')})" for c in remaining[0])):
            if allow_repeats or word not in used:
                placed = dict(zip(remaining[0], texts, strict=True))
                place(letters | placed, remaining[1:], used | {word})

    entries = {"".join(typed[cell] for cell in run) for run in given}
    place(typed, sorted(run for run in slots(rows) if run not in given), entries)
    return found


def numbered_runs(rows):
    """Each entry's cells under its name, such as 1A."""
    across, down = ([run for run in found if len(run) > 1] for found in runs(rows))
    starts = sorted({run[0] for run in across + down})
    return {
        f"{starts.index(run[0]) + 1}{way}": run
        for way, found in (("A", across), ("D", down))
        for run in sorted(found)
    }


@cache
def clue_numbers(rows):
    names = numbered_runs(rows)
    return tuple(tuple(int(name[:-1]) for name in names if name[-1] == way) for way in "AD")


def is_symmetric(rows, symmetry):
    h, w = len(rows) - 1, len(rows[0]) - 1
    left_right, up_down = (lambda r, c: (r, w - c)), (lambda r, c: (h - r, c))
    moves = {
        "none": [],
        "rotational": [lambda r, c: (h - r, w - c)],
        "left-right": [left_right],
        "up-down": [up_down],
        "diagonal-top-left": [lambda r, c: (c, r)],
        "diagonal-top-right": [lambda r, c: (w - c, h - r)],
        "dual-rotational": [lambda r, c: (c, h - r)],
        "three-way": [left_right, up_down],
        "super": [left_right, up_down, lambda r, c: (c, r)],
    }[symmetry]
    return all(
        rows[r][c] == rows[move(r, c)[0]][move(r, c)[1]]
        for move in moves
        for r in range(h + 1)
        for c in range(w + 1)
    )


def is_connected(rows):
    white = {(r, c) for r, row in enumerate(rows) for c, x in enumerate(row) if x != "#"}
    reached = list(white)[:1]
    for r, c in reached:
        reached += {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)} & white - set(reached)
    return bool(white) and len(reached) == len(white)


@cache
def valid_grids(height, width, min_length=3):
    """Every connected grid without a short entry, blank edges allowed."""

    def fits(line):
        return all(len(run) >= min_length for run in line.split("#") if run)

    def columns(rows):
        return ["".join(column) for column in zip(*rows, strict=True)]

    lines = [line for line in map("".join, product("#.", repeat=width)) if fits(line)]
    grids = [()]
    for _ in range(height):
        grids = [(*rows, line) for rows in grids for line in lines]
        grids = [g for g in grids if all(fits(column.rstrip(".")) for column in columns(g))]
    return [rows for rows in grids if all(map(fits, columns(rows))) and is_connected(rows)]


@cache
def british_grids(height, width, loose, min_length=3):
    """Keith's rules, a row at a time; then the same of the columns."""

    @cache
    def is_fair(above, row, below):
        marks = "".join(
            x if x == "#" else "ux"["." in (a, b)]
            for a, x, b in zip(above, row, below, strict=True)
        )
        return not re.search("uuu|(^|#)uu|uu(#|$)|(^|#)u(#|$)", marks) and all(
            run.count("x") in ((len(run) + 1) // 2, (len(run) + (not loose)) // 2)
            and (len(run) < 2 or len(run) >= min_length)
            for run in marks.split("#")
        )

    @cache
    def below(above, row):
        return [line for line in lines if is_fair(above, row, line)]

    def has_fair_columns(rows):
        columns = ["#" * len(rows), *map("".join, zip(*rows, strict=True)), "#" * len(rows)]
        return all(map(is_fair, columns, columns[1:], columns[2:]))

    lines, edge = list(map("".join, product("#.", repeat=width))), "#" * width
    grids = [(edge, line) for line in lines]
    for _ in range(height - 1):
        grids = [(*rows, line) for rows in grids for line in below(*rows[-2:])]
    grids = [rows[1:] for rows in grids if is_fair(*rows[-2:], edge)]
    return [rows for rows in grids if has_fair_columns(rows) and is_connected(rows)]


def has_semi_closure(rows):
    white = {(r, c) for r, row in enumerate(rows) for c, x in enumerate(row) if x != "#"}
    for door in white:
        rest, sizes = white - {door}, []
        while rest:
            area = [rest.pop()]
            for r, c in area:
                area += {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)} & rest
                rest.difference_update(area)
            sizes.append(len(area))
        if sum(size > 1 for size in sizes) > 1:
            return True
    return False


@cache
def grids_with_blocks_apart(height, width):
    lines = [line for line in map("".join, product("#.", repeat=width)) if "##" not in line]
    grids = [(line,) for line in lines]
    for _ in range(height - 1):
        grids = [
            (*g, x) for g in grids for x in lines if ("#", "#") not in zip(g[-1], x, strict=True)
        ]
    return grids


@cache
def romanian_grids(height, width):
    """Every Romanian grid, with any number of blocks."""
    grids = grids_with_blocks_apart(height, width)
    return [
        g for g in grids if any(clue_numbers(g)) and is_connected(g) and not has_semi_closure(g)
    ]


@cache
def layouts(
    height,
    width,
    symmetry,
    numbers=None,
    start=None,
    blank_edges=False,
    min_length=3,
    style="american",
):
    grids = (
        valid_grids(height, width, min_length)
        if style == "american"
        else british_grids(height, width, style == "british-loose", min_length)
    )

    def touches_edges(rows):
        sides = ([row[0] for row in rows], [row[-1] for row in rows])
        return all("." in edge for edge in (rows[0], rows[-1], *sides))

    return {
        rows
        for rows in grids
        if (blank_edges or touches_edges(rows))
        and start in (None, "".join(rows).index(".") % width + 1)
        and is_symmetric(rows, symmetry)
        and (numbers is None or numbers == clue_numbers(rows))
    }
