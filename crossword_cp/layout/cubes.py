"""The cubes of a layout problem. A path has one step: the first cells, 1 for white."""

from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import replace

from crossword_cp.layout.problem import UNKNOWN, LayoutProblem, Pattern
from crossword_cp.parallel.cubes import PARTS, Cube, Path, Space
from crossword_cp.puzzle.grid import BLOCK, EMPTY
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.style import AMERICAN
from crossword_cp.puzzle.symmetry import orbit
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.run import Run

Beginning = tuple[int, ...]

# The parts of a diagram share most of their states, so each takes nearly as long as the whole.
_SECONDS_FOR_A_DIAGRAM = 60.0


class Layouts(Space):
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
        # Each only if it is used, so that checkpoints from before it existed still match.
        if numbering and numbering.length_ranges:
            yield "ranges", sorted(numbering.length_ranges.items())
        if problem.fragments:
            yield "fragments", sorted(map(str, problem.fragments))
        if problem.grid_style != AMERICAN:
            yield "style", problem.style

    def roots(self, counting: bool) -> list[Cube]:
        return super().roots(counting) if self.encoding.divides_well else [Cube((), 1.0)]

    def solutions(self, path: Path, run: Run) -> Generator[Pattern]:
        return self.encoding.solutions(self._within(path), run)

    def count(self, path: Path, run: Run) -> int:
        return self.encoding.count(self._within(path), run)

    def divide(self, path: Path) -> list[Path]:
        """Lengthen the shortest beginning until there are enough, dropping the plainly wrong."""
        beginnings = deque(path or [()])
        while 0 < len(beginnings) < PARTS and len(beginnings[0]) < self.problem.cells:
            shortest = beginnings.popleft()
            beginnings += filter(self._may_end_so, [(*shortest, 0), (*shortest, 1)])
        return [(beginning,) for beginning in beginnings]

    def _may_end_so(self, white: Beginning) -> bool:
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
        width = self.problem.width
        drawn = dict(enumerate(EMPTY if white else BLOCK for white in path[0])) | self._known
        text = "".join(drawn.get(at, UNKNOWN) for at in range(self.problem.cells))
        rows = [text[start : start + width] for start in range(0, len(text), width)]
        return replace(self.problem, drawn=rows)


def _kinds_of(numbering: Numbering) -> list[tuple[bool, bool]]:
    """For each number in turn, whether it starts an Across and a Down entry."""
    across, down = set(numbering.across), set(numbering.down)
    return [(number in across, number in down) for number in range(1, numbering.last + 1)]


def _has_short_run(line: Beginning, size: int, too_short: range) -> bool:
    """The last run of a line's beginning may still grow to the end of the line."""
    *ended, last = bytes(line).split(b"\0")
    cannot_grow = len(last) in too_short and len(last) + size - len(line) in too_short
    return cannot_grow or any(len(run) in too_short for run in ended)


def _numbers_agree(
    white: Beginning, problem: LayoutProblem, kinds: list[tuple[bool, bool]]
) -> bool:
    """In a lattice, what a cell starts is not known until the cells after and below it are."""
    width, is_lattice = problem.width, not problem.grid_style.checks_every_cell
    starts = (
        (
            (at % width == 0 or not white[at - 1])
            and (not is_lattice or bool((at + 1) % width and white[at + 1])),
            (at < width or not white[at - width]) and (not is_lattice or bool(white[at + width])),
        )
        for at in range(len(white) - width * is_lattice)
        if white[at]
    )
    numbered = list(filter(any, starts))
    return numbered == kinds[: len(numbered)]
