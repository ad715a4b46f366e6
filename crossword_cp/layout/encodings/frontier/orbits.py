"""Encode a grid without clue numbers over the part of it that decides the rest.

The sweep takes the first cell of each orbit, in reading order: a half, a quarter or a triangle of
the grid. Its branches are the kinds of cell in `lines`, as the cell's row sees them. Each distinct
line has an automaton, and so does each other rule about a set of cells.

Under mirrors the grid is connected if that part is, and reaches every mirror. Under turns the part
is glued to itself like a cone, and the grid is connected if the cone is, with a loop round its tip.
"""

from array import array
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import accumulate, chain

from crossword_cp.layout.encodings.frontier import lines
from crossword_cp.layout.encodings.frontier.lines import Automaton, LineRules, Read
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.native.layout.sweep import OrbitSweep
from crossword_cp.puzzle.grid import BLOCK
from crossword_cp.puzzle.symmetry import Symmetry, implied, orbit
from crossword_cp.solvers.run import Run

_TURNS = {Symmetry.ROTATIONAL, Symmetry.DUAL_ROTATIONAL}
_RIGHT, _LEFT, _UP, _DOWN = (1, 2), (1, 0), (0, 1), (2, 1)

Constraint = tuple[list[int], Automaton]
"""An automaton, after the layers that it reads."""


def encode_orbits(problem: LayoutProblem, by: str | None, run: Run) -> OrbitSweep:
    region = _Region(problem, run)
    counted = {*problem.spans, by}
    constraints = [*region.line_rules("entries" in counted), *region.other_rules()]
    fields = _places([(layers[0], layers[-1]) for layers, _ in constraints])
    reads: list[list[int]] = [[] for _ in region.cells]
    moves = array("i")
    for field, (layers, automaton) in zip(fields, constraints, strict=True):
        for layer, table in zip(layers, automaton, strict=True):
            reads[layer] += field, len(moves)
            moves.extend(table)

    beside = [region.neighbours(cell) for cell in region.cells]
    stays = [(layer, max([layer, *dict(near)])) for layer, near in enumerate(beside)]
    slots = _places(stays)
    slot_count = max(slots) + 1
    leaves = bytearray(slot_count * len(slots))
    for slot, (_, last) in zip(slots, stays, strict=True):
        leaves[last * slot_count + slot] = 1
    neighbours = [
        [2 * slots[other] + is_odd for other, is_odd in near if other <= layer]
        for layer, near in enumerate(beside)
    ]
    return OrbitSweep(
        branches=region.branches,
        fields=max(fields) + 1,
        reads=array("i", chain.from_iterable(reads)),
        first_reads=array("i", accumulate(map(len, reads), initial=0)),
        moves=moves,
        sizes=array("i", [size if "blocks" in counted else 0 for size in region.sizes]),
        entries=problem.span_of("entries"),
        blocks=problem.span_of("blocks"),
        by=by,
        slots=slot_count,
        own_slots=array("i", slots),
        neighbours=array("i", chain.from_iterable(neighbours)),
        first_neighbours=array("i", accumulate(map(len, neighbours), initial=0)),
        leaves=bytes(leaves),
        must_wind=region.must_wind,
    )


def _places(stays: Sequence[tuple[int, int]]) -> list[int]:
    """Give each range of layers a place in the key, which no range that overlaps it has."""
    free, places = list(range(len(stays))), [0] * len(stays)
    taken: list[tuple[int, int]] = []
    for index, (first, last) in sorted(enumerate(stays), key=lambda each: each[1]):
        while taken and taken[0][0] < first:
            heappush(free, heappop(taken)[1])
        places[index] = heappop(free)
        heappush(taken, (last, places[index]))
    return places


class _Region:
    """The swept cells, and how every other cell follows from one of them."""

    def __init__(self, problem: LayoutProblem, run: Run) -> None:
        self._problem, self._run = problem, run
        self.branches = 2 if problem.grid_style.checks_every_cell else 4
        self._mirrors = set(implied(problem.symmetry)) - _TURNS
        self.must_wind = problem.symmetry in _TURNS
        orbits = problem.orbits()
        self.cells = sorted({members[0] for members in orbits})
        self.sizes = [len(orbits[cell]) for cell in self.cells]
        self._layers = [0] * problem.cells
        self._arrows: list[set[tuple[int, int]]] = [set() for _ in orbits]
        """For each cell: where the symmetry turns an arrow that points right in the swept cell."""
        for layer, cell in enumerate(self.cells):
            # On a grid three times as fine, the arrow is the point to the right of the centre.
            row, column = divmod(cell, problem.width)
            tip = 3 * row + _RIGHT[0], 3 * column + _RIGHT[1]
            for r, c in orbit(problem.symmetry, tip, 3 * problem.height, 3 * problem.width):
                image = r // 3 * problem.width + c // 3
                self._layers[image] = layer
                self._arrows[image].add((r % 3, c % 3))
        self._allowed = [frozenset(range(self.branches))] * len(self.cells)
        for layer, cell in enumerate(self.cells):
            if self._arrows[cell] & {_UP, _DOWN}:
                # The symmetry makes the cell's row of its column, so it is in both or in neither.
                self._allowed[layer] &= {lines.BLOCK, lines.CROSSED}
        for cell, text in problem.known_cells():
            whites = {lines.CROSSED, lines.ALONG, lines.ATHWART}
            self._allowed[self._layers[cell]] &= {lines.BLOCK} if text == BLOCK else whites

    def neighbours(self, cell: int) -> set[tuple[int, bool]]:
        """Give the layers beside a swept cell, each with whether it lies an odd turn away."""
        width = self._problem.width
        near = [each for each in (cell - 1, cell + 1) if each // width == cell // width]
        near += [each for each in (cell - width, cell + width) if 0 <= each < self._problem.cells]
        odd = {_LEFT} if self._problem.symmetry == Symmetry.ROTATIONAL else {_UP, _DOWN}
        # The centre is its own image, and so is a loop by itself.
        return {
            (self._layers[each], self.must_wind and bool(self._arrows[each] & odd))
            for each in [*near, cell]
        } - {(self._layers[cell], False)}

    def line_rules(self, counts_entries: bool) -> Iterator[Constraint]:
        problem, width = self._problem, self._problem.width
        rows = [range(start, start + width) for start in range(0, problem.cells, width)]
        columns = [range(column, problem.cells, width) for column in range(width)]
        distinct = Counter(self._line(row, False) for row in rows)
        distinct.update(self._line(column, True) for column in columns)
        built: dict[object, Automaton] = {}
        for line, copies in distinct.items():
            layers = sorted({layer for layer, _ in line})
            reads, allowed = _reads(line, layers), tuple(self._allowed[each] for each in layers)
            if (shape := (reads, allowed, copies)) not in built:
                rules = LineRules(problem, reads, copies if counts_entries else 0)
                built[shape] = lines.minimal_automaton(
                    rules.start, rules.step, allowed, self.branches, self._run
                )
            yield layers, built[shape]

    def _line(self, cells: range, is_column: bool) -> tuple[tuple[int, bool], ...]:
        """Describe a line so that its images are equal: each cell's layer and `Read.is_turned`."""
        line = []
        for cell in cells:
            layer, is_image_turned = self._layers[cell], bool(self._arrows[cell] & {_UP, _DOWN})
            has_direction = lines.ALONG in self._allowed[layer]
            line.append((layer, has_direction and is_image_turned != is_column))
        return tuple(min(line, line[::-1]))

    def other_rules(self) -> Iterator[Constraint]:
        problem, width = self._problem, self._problem.width
        cells = range(problem.cells)
        needs_white: list[Sequence[int]] = [self._beside(mirror) for mirror in self._mirrors]
        if not problem.allow_blank_edges:
            needs_white += cells[:width], cells[-width:], cells[::width], cells[width - 1 :: width]
        distinct = {tuple(sorted({self._layers[cell] for cell in each})) for each in needs_white}
        for layers in sorted(distinct):
            yield self._first_white_among(list(layers), set(layers))
        if problem.start:
            swept = enumerate(self.cells)
            firsts = {layer for layer, cell in swept if cell % width == problem.start - 1}
            yield self._first_white_among(list(range(len(self.cells))), firsts)

    def _beside(self, mirror: Symmetry) -> list[int]:
        """List the cells that are their own image in a mirror, or next to it."""
        height, width = self._problem.height, self._problem.width
        found = []
        for cell in range(height * width):
            row, column = divmod(cell, width)
            images = orbit(mirror, (row, column), height, width)
            if all(abs(r - row) + abs(c - column) <= 1 for r, c in images):
                found.append(cell)
        return found

    def _first_white_among(self, layers: list[int], firsts: set[int]) -> Constraint:
        """Require a white cell in these layers, with the first in one of `firsts`."""

        def step(has_white: bool, place: int, branch: int) -> tuple[bool, int] | None:
            if has_white:
                return True, 0
            if branch == lines.BLOCK:
                return (False, 0) if place < len(layers) - 1 else None
            return (True, 0) if layers[place] in firsts else None

        allowed = [self._allowed[layer] for layer in layers]
        return layers, lines.minimal_automaton(False, step, allowed, self.branches, self._run)


def _reads(line: Sequence[tuple[int, bool]], layers: list[int]) -> tuple[tuple[Read, ...], ...]:
    """List for each of a line's layers the cells that it decides."""
    unread, reads = deque(line), []
    for layer in layers:
        here = []
        while unread and unread[0][0] == layer:
            here.append(Read(0, unread.popleft()[1]))
        while unread and unread[-1][0] == layer:
            here.append(Read(1, unread.pop()[1]))
        reads.append(tuple(here))
    assert not unread, "a sweep reads each line from its ends inwards"
    return tuple(reads)
