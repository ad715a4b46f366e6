"""A layout's cells and the rules of a grid, as constraints."""

from collections.abc import Sequence

from crossword_cp.experiments.export.constraints import (
    CELLS,
    ConstraintModel,
    TableConstraint,
    Term,
    all_of,
    any_of,
    call,
    iff,
    implies,
    negation,
)
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import BLOCK, EMPTY
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.symmetry import Symmetry, implied, orbit

_WAYS = {"A": "across", "D": "down"}


class Board:
    def __init__(self, problem: LayoutProblem) -> None:
        self.problem, self.cells, width = problem, range(problem.cells), problem.width
        self.model = model = ConstraintModel(symbols=(BLOCK, EMPTY))
        self.white = model.array(CELLS, "Whether each cell is white, row by row", problem.cells)
        self.rows = [self.white[at : at + width] for at in range(0, problem.cells, width)]
        model.picture = self.rows
        self.starts = {
            way: model.array(name, f"Whether an entry starts {name} here", problem.cells)
            for way, name in _WAYS.items()
        }

    def along(self, array: Sequence[Term], cell: int, way: str, steps: int) -> Term:
        """The array's variable that many steps on, or False outside the grid."""
        row, column = divmod(cell, width := self.problem.width)
        row, column = (row, column + steps) if way == "A" else (row + steps, column)
        is_inside = 0 <= row < self.problem.height and 0 <= column < width
        return array[row * width + column] if is_inside else False

    def in_entry(self, cell: int, way: str) -> Term:
        return any_of(*(self.along(self.white, cell, way, steps) for steps in (-1, 1)))

    def require_shape(self) -> None:
        problem, white, require = self.problem, self.white, self.model.require
        for cell in self.cells:
            r, c = min(
                orbit(problem.symmetry, divmod(cell, problem.width), problem.height, problem.width)
            )
            if (image := self.rows[r][c]) != white[cell]:
                require(f"The symmetry is {problem.symmetry}", iff(white[cell], image))
        columns = list(zip(*self.rows, strict=True))
        edges = self.rows[0], self.rows[-1], columns[0], columns[-1]
        for edge in () if problem.allow_blank_edges else edges:
            require("Every edge has a white cell", any_of(*edge))
        for cell, text in problem.known_cells():
            require("The drawn cells", iff(white[cell], text != BLOCK))

    def require_entries(self) -> None:
        problem, white, require = self.problem, self.white, self.model.require
        for way, starts in self.starts.items():
            for cell, start in enumerate(starts):
                before, *run = (
                    self.along(white, cell, way, n) for n in range(-1, problem.min_length)
                )
                require(
                    "An entry starts after a block", iff(start, all_of(negation(before), *run[:2]))
                )
                require("No entry is too short", *(implies(start, each) for each in run[2:]))
        combine = all_of if problem.grid_style.checks_every_cell else any_of
        for cell in self.cells:
            entries = combine(*(self.in_entry(cell, way) for way in _WAYS))
            require("Each white cell is in enough entries", implies(white[cell], entries))
        if not problem.grid_style.checks_every_cell:
            self._require_half_checked("A", "D")
            self._require_half_checked("D", "A")

    def _require_half_checked(self, way: str, other: str) -> None:
        white, require, side = (
            self.white,
            self.model.require,
            max(self.problem.height, self.problem.width),
        )
        meaning = f"Checked less unchecked cells so far in this run {_WAYS[way]}"
        lead = self.model.array(f"{_WAYS[way]}_lead", meaning, len(white), range(-side, side + 1))
        bare = [all_of(white[cell], negation(self.in_entry(cell, other))) for cell in self.cells]
        least = -1 if self.problem.grid_style.rounds_down else 0
        for cell in self.cells:
            before, after, beyond = (self.along(white, cell, way, n) for n in (-1, 1, 2))
            so_far = self.along(lead, cell, way, -1)
            require(
                "Half of each entry is checked",
                any_of(white[cell], call("eq", lead[cell], 0)),
                implies(bare[cell], call("eq", lead[cell], call("sub", so_far, 1))),
                implies(
                    all_of(white[cell], negation(bare[cell])),
                    call("eq", lead[cell], call("add", so_far, 1)),
                ),
                implies(
                    all_of(before, negation(after)),
                    all_of(call("le", least, lead[cell]), call("le", lead[cell], 1)),
                ),
            )
            require(
                "Two unchecked cells in a row lie between checked ones",
                implies(
                    all_of(bare[cell], self.along(bare, cell, way, 1)),
                    all_of(before, beyond, negation(self.along(bare, cell, way, 2))),
                ),
            )

    def require_connected(self) -> None:
        """Each distance is the shortest, or one layout would be several solutions."""
        problem, white, model = self.problem, self.white, self.model
        far = problem.cells
        seen = model.array("seen", "Whether a white cell has come yet", far)
        meaning = f"Steps from square 1; {far} for a block"
        distance = model.array("distance", meaning, far, range(far + 1))
        for cell in self.cells:
            earlier: Term = seen[cell - 1] if cell else False
            near = [self.along(distance, cell, way, steps) for way in _WAYS for steps in (-1, 1)]
            nearest = call("min", *([each for each in near if each is not False] or [far]))
            is_first = all_of(white[cell], negation(earlier))
            model.require(
                "The white cells are connected",
                iff(seen[cell], any_of(white[cell], earlier)),
                iff(white[cell], call("le", distance[cell], far - 1)),
                implies(is_first, call("eq", distance[cell], 0)),
                implies(
                    all_of(white[cell], earlier),
                    call("eq", distance[cell], call("add", nearest, 1)),
                ),
            )
            if problem.start not in (None, cell % problem.width + 1):
                model.require(f"Square 1 is in column {problem.start}", negation(is_first))
        model.require("Some cell is white", seen[-1])

    def require_numbering(self, clues: Numbering) -> None:
        model, size, numbers = self.model, len(self.cells), range(clues.last + 1)
        number = self.number = model.array("number", "The last clue number so far", size, numbers)
        across, down = self.starts.values()
        kinds = [[n, 0, 0] for n in numbers]
        kinds += [[n, int(n in clues.across), int(n in clues.down)] for n in numbers[1:]]
        model.require(
            "The starts are numbered as the clues are",
            *(
                call(
                    "eq",
                    number[cell],
                    call("add", number[cell - 1] if cell else 0, any_of(across[cell], down[cell])),
                )
                for cell in self.cells
            ),
            TableConstraint(
                kinds, [list(scope) for scope in zip(number, across, down, strict=True)]
            ),
            call("eq", number[-1], clues.last),
        )
        if {Symmetry.ROTATIONAL, Symmetry.UP_DOWN}.intersection(implied(self.problem.symmetry)):
            so_far = [sum(each <= n for each in clues.across) for n in numbers]
            pairs = [
                [m, n] for m in numbers for n in numbers if so_far[m] + so_far[n] == so_far[-1]
            ]
            ends = number[self.problem.width - 1 : -1 : self.problem.width]
            if scopes := [[ends[r], ends[-1 - r]] for r in range(len(ends) // 2)]:
                rule = "Implied: the top rows have as many Across entries as the bottom rows"
                model.require(rule, TableConstraint(pairs, scopes))
