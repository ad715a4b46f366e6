"""A decision diagram over the cells in reading order: every path is a layout.

Partial layouts that the remaining cells cannot tell apart share a node, so billions of layouts
fit in a small diagram. A first sweep knows only runs and clue numbers. Connectivity multiplies the
states, so it is added in a second sweep, over what is left once the dead ends are gone.
"""

import math
from array import array
from collections.abc import Iterator
from heapq import heappop, heappush
from operator import itemgetter
from typing import NamedTuple

from crossword_cp.layout.encodings.windows import count_windows
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.layout.veto import Veto
from crossword_cp.native.layout._diagram import Diagram, Rule
from crossword_cp.native.layout._lattice import Lattice
from crossword_cp.native.layout._regions import Regions
from crossword_cp.native.layout._runs import Runs
from crossword_cp.native.layout.sweep import SLACK, Automaton, Fold, Sweep
from crossword_cp.puzzle.grid import BLOCK
from crossword_cp.puzzle.symmetry import Symmetry, implied
from crossword_cp.solvers.memory import memory_budget
from crossword_cp.solvers.run import Run

_NODES_BETWEEN_TICKS, _NODES_PER_EFFORT = 100_000, 10_000_000
_AS_PATTERN = bytes.maketrans(b"\0\1", b"#.")
_MAY_BE_BLOCK, _MAY_BE_WHITE = 1, 2


class LayoutDiagram:
    """The diagram of all of a problem's layouts. It is a `SolutionSet`."""

    def __init__(self, problem: LayoutProblem, run: Run) -> None:
        orbits = problem.orbits()
        sweep = encode(problem, orbits)
        self._run = run
        self._sources = [cells[0] for cells in orbits]
        self._unfold = itemgetter(*self._sources)
        is_lattice = not problem.grid_style.checks_every_cell
        first_rule = Lattice(sweep, automaton(problem)) if is_lattice else Runs(sweep)
        self._diagram = self._grow(first_rule, "numbering", problem.width)
        if not self._diagram.is_empty():
            self._diagram = self._grow(Regions(sweep, self._diagram), "connecting", problem.width)
        for layer in reversed(range(self._diagram.depth + 1)):
            run.tick()
            self._diagram.count(layer)
        self.total = self._diagram.paths(0, 0)

    def _grow(self, rule: Rule, doing: str, width: int) -> Diagram:
        diagram, progress = Diagram(rule, memory_budget()), self._run.progress
        while not diagram.grow(_NODES_BETWEEN_TICKS):
            progress.note = f"{doing} row {diagram.grown // width + 1}, {diagram.nodes:,} states"
            self._run.tick()
            self._run.spend(_NODES_BETWEEN_TICKS / _NODES_PER_EFFORT)
        progress.statistics["nodes"] = progress.statistics.get("nodes", 0) + diagram.nodes
        for layer in reversed(range(diagram.depth + 1)):
            self._run.tick()
            diagram.prune(layer)
        progress.note = ""
        return diagram

    def patterns(self, veto: Veto | None) -> Iterator[Pattern]:
        depth = self._diagram.depth
        path = self._diagram.next_path(-1) if self.total else None
        while path is not None:
            pattern = self._decode(path)
            hopeless = veto(pattern) if veto else None
            if hopeless is None:
                yield pattern
            path = self._diagram.next_path(depth if hopeless is None else min(hopeless, depth))

    def pattern(self, rank: int) -> Pattern:
        path, node = bytearray(), 0
        for layer in range(self._diagram.depth):
            with_block = self._diagram.paths(layer + 1, self._diagram.arc(layer, node, 0))
            is_white = rank >= with_block
            if is_white:
                rank -= with_block
            path.append(is_white)
            node = self._diagram.arc(layer, node, is_white)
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
        found, node = set(), 0
        for layer in range(self._diagram.depth):
            white = pattern[layer] != BLOCK
            if self._diagram.arc(layer, node, not white) >= 0:
                found.add(layer)
            node = self._diagram.arc(layer, node, white)
        return found

    def _decode(self, path: bytes) -> Pattern:
        swept = path.translate(_AS_PATTERN).decode()
        return swept if len(swept) == len(self._sources) else "".join(self._unfold(swept))


def encode(problem: LayoutProblem, orbits: list[list[int]]) -> Sweep:
    numbering, fold = problem.numbering, _fold(problem)
    swept = (problem.height + 1) // 2 * problem.width if fold else problem.cells
    numbers = range(numbering.last + 2 if numbering else 2)
    across, down = (set(numbering.across), set(numbering.down)) if numbering else (set(), set())
    bounds = numbering.length_bounds() if numbering else {}
    lengths = {name: _length_code(*span, problem, name[-1]) for name, span in bounds.items()}
    windows = count_windows(problem, numbering) if numbering else []
    counts = len(numbers) - 1
    window_digits = "".join(f"{window:0{counts}b}"[::-1] for window in windows)
    copies, recalls, remembers = _symmetry_links(orbits, swept, problem.width)
    return Sweep(
        height=problem.height,
        width=problem.width,
        shortest=problem.min_length,
        fold=fold,
        blank_edges=problem.allow_blank_edges,
        start=(problem.start or 0) - 1,
        colours=_colours(problem, orbits)[:swept],
        copies=copies,
        recalls=recalls,
        remembers=remembers,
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


def _fold(problem: LayoutProblem) -> Fold:
    """Choose whether to sweep only the top half. Known lengths need a sweep of the whole grid."""
    moves, numbering = implied(problem.symmetry), problem.numbering
    if Symmetry.ROTATIONAL in moves and not (numbering and numbering.length_bounds()):
        return Fold.HALF_TURN
    return Fold.MIRROR if Symmetry.UP_DOWN in moves and not numbering else Fold.NONE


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


class _OpenRun(NamedTuple):
    """What matters of the white cells since the last block."""

    length: int = 0
    """Its cells, counted only as far as the minimum length, or 3 if that is more."""
    lead: int = 0
    """The crossed cells less the others."""
    uncrossed: int = 0
    """How many uncrossed cells it ends with."""


def automaton(problem: LayoutProblem) -> Automaton:
    """Write the rules of a British grid as an automaton, which reads one row or column."""
    longest = max(problem.height, problem.width)
    states, moves, arrivals, lengths = [_OpenRun()], [], [0], [0]
    places = {_OpenRun(): 0}
    for place, run in enumerate(states):
        moves.append(0 if _may_end(run, problem) else -1)
        for following in _extensions(run, problem):
            if following and following not in places and lengths[place] < longest:
                places[following] = len(states)
                states.append(following)
                arrivals.append(len(moves))
                lengths.append(lengths[place] + 1)
            moves.append(places.get(following, -1) if following else -1)
    needs = [0 if after_block == 0 else longest for after_block in moves[::3]]
    for _ in range(longest):
        for at, target in enumerate(moves):
            if target > 0:
                needs[at // 3] = min(needs[at // 3], needs[target] + 1)
    return Automaton(
        moves=array("i", moves),
        arrivals=array("i", arrivals),
        lengths=array("i", lengths),
        needs=array("i", needs),
    )


def _extensions(run: _OpenRun, problem: LayoutProblem) -> tuple[_OpenRun | None, _OpenRun]:
    """Give the run after an uncrossed cell, and after a crossed one.

    The first is None if it would have three uncrossed cells in a row, or two at its start.
    """
    length = min(run.length + 1, max(problem.min_length, 3))
    uncrossed = _OpenRun(length, run.lead - 1, run.uncrossed + 1)
    is_allowed = uncrossed.uncrossed < (2 if length == 2 else 3)
    return uncrossed if is_allowed else None, _OpenRun(length, run.lead + 1)


def _may_end(run: _OpenRun, problem: LayoutProblem) -> bool:
    if run.length < 2:
        return not run.uncrossed
    least = -1 if problem.grid_style.rounds_down else 0
    return run.length >= problem.min_length and least <= run.lead <= 1 and run.uncrossed < 2
