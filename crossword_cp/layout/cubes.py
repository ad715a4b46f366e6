"""The cubes of a layout problem. Each fixes the first cells in reading order, 1 for white."""

from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import replace

from crossword_cp.layout.problem import UNKNOWN, LayoutProblem, Pattern
from crossword_cp.parallel.cubes import PARTS, Cube, Path, SearchSpace
from crossword_cp.puzzle.grid import BLOCK, EMPTY
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.style import AMERICAN
from crossword_cp.puzzle.symmetry import orbit
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.run import Run

Prefix = tuple[int, ...]

# The parts of a diagram share most of their states, so each takes nearly as long as the whole.
_SECONDS_FOR_A_DIAGRAM = 60.0


class Layouts(SearchSpace):
    """The search space of a layout problem. A cube's path has one step, which is its prefix."""

    def __init__(self, problem: LayoutProblem, encoding: Encoding) -> None:
        self.problem, self.encoding = problem, encoding
        if not encoding.divides_well:
            self.patience = _SECONDS_FOR_A_DIAGRAM
        self._known = dict(problem.known_cells())
        self._kinds = _kinds_of(problem.numbering) if problem.numbering else None

    def identity(self) -> Iterator[object]:
        problem, numbering = self.problem, self.problem.numbering
        yield "layout", problem.height, problem.width, str(problem.symmetry), problem.start
        yield problem.allow_blank_edges, problem.min_length, self._kinds
        yield sorted(self._known.items()), sorted(problem.positions.items())
        if numbering:
            yield sorted(numbering.lengths.items()), sorted(numbering.answers.items())
        # These are left out when unused, since stored checkpoints have fingerprints without them.
        if numbering and numbering.length_ranges:
            yield "ranges", sorted(numbering.length_ranges.items())
        if problem.fragments:
            yield "fragments", sorted(map(str, problem.fragments))
        if problem.grid_style != AMERICAN:
            yield "style", problem.style
        yield from problem.spans.items()

    def roots(self, counting: bool) -> list[Cube]:
        return super().roots(counting) if self.encoding.divides_well else [Cube((), 1.0)]

    def solutions(self, path: Path, run: Run) -> Generator[Pattern]:
        return self.encoding.solutions(self._within(path), run)

    def count(self, path: Path, run: Run) -> int:
        return self.encoding.count(self._within(path), run)

    def divide(self, path: Path) -> list[Path]:
        """Lengthen the shortest prefix until there are enough, dropping any that break a rule."""
        prefixes = deque(path or [()])
        while 0 < len(prefixes) < PARTS and len(prefixes[0]) < self.problem.cells:
            shortest = prefixes.popleft()
            prefixes += filter(self._is_viable, [(*shortest, 0), (*shortest, 1)])
        return [(prefix,) for prefix in prefixes]

    def _is_viable(self, white: Prefix) -> bool:
        """Whether the last cell of a prefix fits the hints, the symmetry and the entries."""
        problem, at = self.problem, len(white) - 1
        width, (row, column) = problem.width, divmod(at, problem.width)
        if at in self._known and (self._known[at] != BLOCK) != white[at]:
            return False
        for r, c in orbit(problem.symmetry, (row, column), problem.height, width):
            if r * width + c < at and white[r * width + c] != white[at]:
                return False
        lines = (white[at - column :], width), (white[column::width], problem.height)
        too_short = range(1 if problem.grid_style.checks_every_cell else 2, problem.min_length)
        if any(_has_short_run(line, size, too_short) for line, size in lines):
            return False
        return self._kinds is None or _numbers_agree(white, problem, self._kinds)

    def _within(self, path: Path) -> LayoutProblem:
        if not path:
            return self.problem
        drawn = dict(enumerate(EMPTY if white else BLOCK for white in path[0])) | self._known
        text = "".join(drawn.get(at, UNKNOWN) for at in range(self.problem.cells))
        return replace(self.problem, drawn=self.problem.rows_of(text))


def _kinds_of(numbering: Numbering) -> list[tuple[bool, bool]]:
    """Say for each number in turn whether it starts an Across and a Down entry."""
    across, down = set(numbering.across), set(numbering.down)
    return [(number in across, number in down) for number in range(1, numbering.last + 1)]


def _has_short_run(line: Prefix, size: int, too_short: range) -> bool:
    """Whether the start of a line of `size` cells has a run that is sure to be too short."""
    *ended, last = bytes(line).split(b"\0")
    cannot_grow = len(last) in too_short and len(last) + size - len(line) in too_short
    return cannot_grow or any(len(run) in too_short for run in ended)


def _numbers_agree(white: Prefix, problem: LayoutProblem, kinds: list[tuple[bool, bool]]) -> bool:
    """Whether the entries that a prefix starts are the first ones of the clue list."""
    width, is_lattice = problem.width, not problem.grid_style.checks_every_cell
    # In a lattice, what a cell starts is not known until the cells after and below it are.
    decided = len(white) - width if is_lattice else len(white)
    numbered = []
    for at in (at for at in range(decided) if white[at]):
        across = at % width == 0 or not white[at - 1]
        down = at < width or not white[at - width]
        if is_lattice:
            across = across and (at + 1) % width > 0 and white[at + 1] == 1
            down = down and white[at + width] == 1
        if across or down:
            numbered.append((across, down))
    return numbered == kinds[: len(numbered)]
