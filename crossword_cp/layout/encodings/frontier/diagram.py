"""A decision diagram over the cells in reading order: every path is a layout.

Partial layouts that the remaining cells cannot tell apart share a node, so billions of layouts
fit in a small diagram. With clue numbers, a first sweep knows only runs and numbers. Connectivity
multiplies the states, so it is added in a second sweep, over what is left once the dead ends are
gone. Without them few states are dead ends, and one sweep over the `orbits` does it all.
"""

import math
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import product
from operator import itemgetter

from crossword_cp.layout.encodings.windows import count_windows
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.layout.veto import Veto
from crossword_cp.native.layout._diagram import Diagram, Rule
from crossword_cp.native.layout._regions import Regions
from crossword_cp.native.layout._runs import Runs
from crossword_cp.native.layout.sweep import SLACK, Sweep
from crossword_cp.puzzle.grid import BLOCK
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.symmetry import Symmetry, implied
from crossword_cp.solvers.memory import memory_budget
from crossword_cp.solvers.run import Run

_NODES_BETWEEN_TICKS, _NODES_PER_EFFORT = 100_000, 10_000_000
_AS_PATTERN = bytes.maketrans(b"\0\1\2\3", b"#...")
_MAY_BE_BLOCK, _MAY_BE_WHITE = 1, 2


def tally_by_cells(problem: LayoutProblem, by: str | None, run: Run) -> dict[int, int]:
    """Count the layouts with each number of entries or blocks, keeping only a layer at a time."""
    rule, cells = _last_rule(problem, by, run)
    if rule is None:
        return {}
    found = _grown(rule, "counting", cells, problem.width, run, only_counts=True).tally()
    if problem.numbering and by == "entries" and found:
        return {len(problem.numbering.across) + len(problem.numbering.down): sum(found.values())}
    return found if by else {0: sum(found.values())}


def _last_rule(
    problem: LayoutProblem, by: str | None, run: Run
) -> tuple[Rule | None, Sequence[int]]:
    """Give the rule whose paths are the layouts, if any may be, and the cell of each layer."""
    orbits = problem.orbits()
    if not problem.numbering:
        from crossword_cp.layout.encodings.frontier.orbits import encode_orbits
        from crossword_cp.native.layout._orbits import Orbits

        return Orbits(encode_orbits(problem, by, run)), sorted({cells[0] for cells in orbits})
    sweep = encode(problem, problem.numbering, orbits, by)
    cells = range(len(sweep.colours))
    if problem.has_wrong_number_of_clues:
        return None, cells
    runs = _grown(Runs(sweep), "numbering", cells, problem.width, run)
    return None if runs.is_empty() else Regions(sweep, runs), cells


def _grown(
    rule: Rule, doing: str, cells: Sequence[int], width: int, run: Run, only_counts: bool = False
) -> Diagram:
    """Grow a diagram to its end. If it keeps its arcs, drop its dead ends."""
    diagram, progress = Diagram(rule, memory_budget(), only_counts), run.progress
    while not diagram.grow(_NODES_BETWEEN_TICKS):
        progress.note = f"{doing} row {cells[diagram.grown] // width + 1}, {diagram.nodes:,} states"
        run.tick()
        run.spend(_NODES_BETWEEN_TICKS / _NODES_PER_EFFORT)
    progress.statistics["nodes"] = progress.statistics.get("nodes", 0) + diagram.nodes
    if not only_counts:
        for layer in reversed(range(diagram.depth + 1)):
            run.tick()
            diagram.prune(layer)
    progress.note = ""
    return diagram


class LayoutDiagram:
    """The diagram of all of a problem's layouts. It is a `SolutionSet`."""

    def __init__(self, problem: LayoutProblem, run: Run) -> None:
        rule, self._cells = _last_rule(problem, None, run)
        self._run, self.total = run, 0
        if rule is None:
            return
        layers = {cell: layer for layer, cell in enumerate(self._cells)}
        self._sources = [layers[cells[0]] for cells in problem.orbits()]
        """For each cell: the layer that decides it."""
        self._unfold = itemgetter(*self._sources)
        self._branches = range(rule.branches)
        self._diagram = _grown(rule, "connecting", self._cells, problem.width, run)
        for layer in reversed(range(self._diagram.depth + 1)):
            run.tick()
            self._diagram.count(layer)
        self.total = self._diagram.paths(0, 0)

    def patterns(self, veto: Veto | None) -> Iterator[Pattern]:
        path = self._diagram.next_path(-1) if self.total else None
        while path is not None:
            pattern = self._decode(path)
            hopeless = veto(pattern) if veto else None
            if hopeless is None:
                yield pattern
            layers = len(path) if hopeless is None else bisect_left(self._cells, hopeless)
            path = self._diagram.next_path(layers)

    def pattern(self, rank: int) -> Pattern:
        path, node = bytearray(), 0
        for layer in range(self._diagram.depth):
            for branch in self._branches:
                child = self._diagram.arc(layer, node, branch)
                if rank < (paths := self._diagram.paths(layer + 1, child)):
                    break
                rank -= paths
            path.append(branch)
            node = child
        return self._decode(bytes(path))

    def odds(self) -> list[float]:
        shares, odds = array("d", [1]).tobytes(), []
        for layer in range(self._diagram.depth):
            self._run.tick()
            shares, block, white = self._diagram.spread(layer, shares)
            # Rounding must not make a cell look certain.
            odds.append(min(block / (block + white), math.nextafter(1, 0)) if white else 1.0)
        return [odds[source] for source in self._sources]

    def choices(self, pattern: Pattern) -> set[int]:
        # A white cell of a British grid has several branches, so the cells lead to several nodes.
        found, nodes = set(), {0}
        for layer, cell in enumerate(self._cells):
            children: dict[bool, set[int]] = {False: set(), True: set()}
            for node, branch in product(nodes, self._branches):
                if (child := self._diagram.arc(layer, node, branch)) >= 0:
                    children[branch > 0].add(child)
            is_white = pattern[cell] != BLOCK
            if children[not is_white]:
                found.add(cell)
            nodes = children[is_white]
        return found

    def _decode(self, path: bytes) -> Pattern:
        swept = path.translate(_AS_PATTERN).decode()
        return swept if len(swept) == len(self._sources) else "".join(self._unfold(swept))


def encode(
    problem: LayoutProblem, numbering: Numbering, orbits: list[list[int]], by: str | None
) -> Sweep:
    bounds = numbering.length_bounds()
    # Known lengths need a sweep of the whole grid.
    is_folded = Symmetry.ROTATIONAL in implied(problem.symmetry) and not bounds
    swept = (problem.height + 1) // 2 * problem.width if is_folded else problem.cells
    numbers = range(numbering.last + 2)
    across, down = set(numbering.across), set(numbering.down)
    sizes = [len(orbits[cell]) if orbits[cell][0] == cell else 0 for cell in range(swept)]
    lengths = {name: _length_code(*span, problem, name[-1]) for name, span in bounds.items()}
    windows = count_windows(problem, numbering)
    counts = len(numbers) - 1
    window_digits = "".join(f"{window:0{counts}b}"[::-1] for window in windows)
    copies, recalls, remembers = _symmetry_links(orbits, swept, problem.width)
    return Sweep(
        height=problem.height,
        width=problem.width,
        shortest=problem.min_length,
        is_folded=is_folded,
        blank_edges=problem.allow_blank_edges,
        start=(problem.start or 0) - 1,
        colours=_colours(problem, orbits)[:swept],
        copies=copies,
        recalls=recalls,
        remembers=remembers,
        sizes=array("i", sizes),
        blocks=problem.span_of("blocks") if problem.blocks or by == "blocks" else None,
        kinds=bytes((n in across) + 2 * (n in down) for n in numbers),
        across_lengths=array("i", [lengths.get(f"{n}A", 0) for n in numbers]),
        down_lengths=array("i", [lengths.get(f"{n}D", 0) for n in numbers]),
        windows=window_digits.encode().translate(bytes.maketrans(b"01", b"\0\1")),
    )


def _length_code(least: int, most: int, problem: LayoutProblem, direction: str) -> int:
    """Pack a length as in `Sweep.across_lengths`. One that cannot fit becomes 1, which none has."""
    least = max(least, problem.min_length)
    most = min(most, problem.width if direction == "A" else problem.height)
    return most + SLACK * (most - least) if least <= most else 1


def _colours(problem: LayoutProblem, orbits: list[list[int]]) -> bytes:
    known = list(problem.known_cells())
    if problem.start and not problem.allow_blank_edges:
        known += enumerate(BLOCK * (problem.start - 1) + ".")
    colours = bytearray([_MAY_BE_BLOCK | _MAY_BE_WHITE] * problem.cells)
    for cell, text in known:
        for member in orbits[cell]:
            colours[member] &= _MAY_BE_BLOCK if text == BLOCK else _MAY_BE_WHITE
    return bytes(colours)


def _symmetry_links(orbits: list[list[int]], swept: int, width: int) -> list["array[int]"]:
    """Tie each cell to the one before it in its orbit: directly in a row, else through memory."""
    copies, recalls, remembers = (array("i", [-1] * swept) for _ in range(3))
    free_bits = list(range(swept))
    for cell in range(swept):
        if recalls[cell] >= 0:
            heappush(free_bits, recalls[cell])
        following = next((member for member in orbits[cell] if cell < member < swept), None)
        if following is not None and following // width == cell // width:
            copies[following] = cell % width
        elif following is not None:
            remembers[cell] = recalls[following] = heappop(free_bits)
    return [copies, recalls, remembers]
