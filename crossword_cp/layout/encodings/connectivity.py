"""Connectivity by lazy cuts: clauses that rule out the ways in which a layout fell apart."""

from collections.abc import Iterator, Sequence

from crossword_cp.layout.problem import LayoutProblem, Pattern

_AS_PATTERN = bytes.maketrans(b"01", b"#.")


class Cuts:
    """Finds a layout's islands and any forbidden semi-closures, and a clause against each.

    A set of cells is an integer here, with a spare bit after each row so that shifts cannot wrap.
    """

    def __init__(self, problem: LayoutProblem, white: Sequence[int]) -> None:
        """`white` has each cell's variable, in reading order."""
        self._stride = problem.width + 1
        self._variable = {
            1 << cell + cell // problem.width: variable for cell, variable in enumerate(white)
        }
        self._cells_of: dict[int, int] = {}
        for cell, variable in self._variable.items():
            self._cells_of[variable] = self._cells_of.get(variable, 0) | cell
        self._grid = sum(self._variable)
        top = (1 << problem.width) - 1
        left = sum(1 << row * self._stride for row in range(problem.height))
        bottom, right = top << (problem.height - 1) * self._stride, left << problem.width - 1
        self._edges = None if problem.allow_blank_edges else (top, bottom, left, right)
        self._allows_semi_closures = problem.grid_style.allows_semi_closures

    def __call__(self, true: set[int]) -> Iterator[list[int]]:
        """Yield for each island: its wall has a gap, or a cell in it or outside it is a block."""
        white = sum(self._cells_of.get(variable, 0) for variable in true)
        for island in self._islands(white):
            if island == white:
                yield from self._against_semi_closures(white)
                return
            clause = {*self._variables(self._grown(island) & ~island), -self._first(island)}
            # An island that misses an edge cannot be the whole layout, whatever lies outside.
            if not self._edges or all(island & edge for edge in self._edges):
                clause.add(-self._first(white ^ island))
            yield sorted(clause)

    def early(self, white: int, blocks: int) -> list[int] | None:
        """Give a clause that a partial layout breaks, if its blocks wall white cells apart."""
        room = self._grid & ~blocks
        island, before = white & -white, 0
        while island != before and white & ~island:
            before, island = island, self._grown(island) & room
        if not white & ~island:
            return None
        wall = self._variables(self._grown(island) & ~island)
        return sorted({*wall, -self._first(white), -self._first(white & ~island)})

    def connected_patterns(self, layouts: list[int]) -> list[Pattern]:
        """Keep the layouts that are in one piece. They are stacked, and flooded as one grid."""
        stride, cells = self._stride, len(self._variable)
        rows = cells // (stride - 1)
        # A whole number of bytes and of rows.
        size = (rows + 8) // 8 * stride
        stack = b"".join([white.to_bytes(size, "little") for white in layouts])
        white = int.from_bytes(stack, "little")
        corners = int.from_bytes(b"\1".ljust(size, b"\0") * len(layouts), "little")
        # Subtracting borrows as far as each layout's first white cell.
        island, before = white & ~(white - corners), 0
        while island != before:
            # A carry runs along a row as far as its white cells do.
            before, island = island, island | (white + island ^ white) & white
            island |= (island >> 1 | island << stride | island >> stride) & white
        digits = bytearray(f"{white:0{8 * len(stack)}b}"[::-1], "ascii")
        del digits[stride - 1 :: stride]
        text, step = digits.translate(_AS_PATTERN).decode(), len(digits) // len(layouts)
        islands = island.to_bytes(len(stack), "little")
        return [
            text[n * step : n * step + cells]
            for n in range(len(layouts))
            if islands[n * size : (n + 1) * size] == stack[n * size : (n + 1) * size]
        ]

    def cells_of(self, variable: int) -> int:
        return self._cells_of[variable]

    def _against_semi_closures(self, white: int) -> Iterator[list[int]]:
        """Yield for each area behind one door: its wall has a gap, or one side loses a cell.

        The door is not in the clause, since a block there would leave an island.
        """
        if self._allows_semi_closures:
            return
        for door in (cell for cell in self._variable if cell & white):
            areas = [area for area in self._islands(white ^ door) if area.bit_count() > 1]
            if len(areas) > 1:
                inside, outside = sorted(areas, key=int.bit_count)[:2]
                wall = self._variables(self._grown(inside) & ~white)
                kept = self._variables(self._neighbours_in(inside) | self._neighbours_in(outside))
                yield sorted({*wall, *(-variable for variable in kept)})

    def _neighbours_in(self, area: int) -> int:
        """Give two cells of an area that share an edge."""
        first = area & -area
        beside = self._grown(first) & area ^ first
        return first | beside & -beside

    def _islands(self, white: int) -> Iterator[int]:
        while white:
            island, before = white & -white, 0
            while island != before:
                before, island = island, self._grown(island) & white
            white ^= island
            yield island

    def _grown(self, cells: int) -> int:
        stride = self._stride
        return (cells | cells << 1 | cells >> 1 | cells << stride | cells >> stride) & self._grid

    def _first(self, cells: int) -> int:
        return self._variable[cells & -cells]

    def _variables(self, cells: int) -> Iterator[int]:
        while cells:
            yield self._first(cells)
            cells &= cells - 1
