"""A layout as a constraint model: the rules of its board, and then its hints."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from crossword_cp.errors import InputError, Parameter
from crossword_cp.experiments.export.constraints import (
    CELLS,
    Call,
    ConstraintModel,
    TableConstraint,
    Term,
    Variable,
    all_of,
    any_of,
    call,
    iff,
    implies,
    negation,
)
from crossword_cp.layout.fragment import Fragment
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import BLOCK, EMPTY, parse_slot_name
from crossword_cp.puzzle.numbering import Numbering, span_text
from crossword_cp.puzzle.partial import ANY, ONE
from crossword_cp.puzzle.symmetry import Symmetry, implied, orbit

_WAYS = {"A": "across", "D": "down"}


class Board:
    """A layout's variables, with a method for each rule of a grid."""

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
        """Return the array's variable that many steps on, or False outside the grid."""
        row, column = divmod(cell, width := self.problem.width)
        row, column = (row, column + steps) if way == "A" else (row + steps, column)
        is_inside = 0 <= row < self.problem.height and 0 <= column < width
        return array[row * width + column] if is_inside else False

    def in_entry(self, cell: int, way: str) -> Term:
        return any_of(*(self.along(self.white, cell, way, steps) for steps in (-1, 1)))

    def require_shape(self) -> None:
        problem, white, require = self.problem, self.white, self.model.require
        for cell in self.cells:
            place = divmod(cell, problem.width)
            r, c = min(orbit(problem.symmetry, place, problem.height, problem.width))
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
                before = self.along(white, cell, way, -1)
                run = [self.along(white, cell, way, n) for n in range(problem.min_length)]
                is_start = all_of(negation(before), *run[:2])
                require("An entry starts after a block", iff(start, is_start))
                require("No entry is too short", *(implies(start, each) for each in run[2:]))
        combine = all_of if problem.grid_style.checks_every_cell else any_of
        for cell in self.cells:
            entries = combine(*(self.in_entry(cell, way) for way in _WAYS))
            require("Each white cell is in enough entries", implies(white[cell], entries))
        if problem.grid_style.is_lattice:
            self._require_half_checked("A", "D")
            self._require_half_checked("D", "A")

    def _require_half_checked(self, way: str, other: str) -> None:
        white, require = self.white, self.model.require
        side = max(self.problem.height, self.problem.width)
        meaning = f"Checked less unchecked cells so far in this run {_WAYS[way]}"
        lead = self.model.array(f"{_WAYS[way]}_lead", meaning, len(white), range(-side, side + 1))
        unchecked = [all_of(white[at], negation(self.in_entry(at, other))) for at in self.cells]
        least = -1 if self.problem.grid_style.rounds_down else 0
        for cell in self.cells:
            before, after, beyond = (self.along(white, cell, way, n) for n in (-1, 1, 2))
            so_far = self.along(lead, cell, way, -1)
            is_checked = all_of(white[cell], negation(unchecked[cell]))
            is_about_half = all_of(call("le", least, lead[cell]), call("le", lead[cell], 1))
            require(
                "Half of each entry is checked",
                any_of(white[cell], call("eq", lead[cell], 0)),
                implies(unchecked[cell], call("eq", lead[cell], call("sub", so_far, 1))),
                implies(is_checked, call("eq", lead[cell], call("add", so_far, 1))),
                implies(all_of(before, negation(after)), is_about_half),
            )
            is_pair = all_of(unchecked[cell], self.along(unchecked, cell, way, 1))
            is_enclosed = all_of(before, beyond, negation(self.along(unchecked, cell, way, 2)))
            rule = "Two unchecked cells in a row lie between checked ones"
            require(rule, implies(is_pair, is_enclosed))

    def require_totals(self) -> None:
        counted: dict[str, list[Term]] = {
            "entries": [*self.starts["A"], *self.starts["D"]],
            "blocks": [negation(cell) for cell in self.white],
        }
        for name, (least, most) in self.problem.spans.items():
            total = call("add", 0, *counted[name])
            rule = f"The number of {name} is {span_text(least, most)}"
            self.model.require(rule, call("le", least, total), call("le", total, most))

    def require_connected(self) -> None:
        """Give each white cell its shortest distance; any other would repeat the layout."""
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
            is_later = all_of(white[cell], earlier)
            model.require(
                "The white cells are connected",
                iff(seen[cell], any_of(white[cell], earlier)),
                iff(white[cell], call("le", distance[cell], far - 1)),
                implies(is_first, call("eq", distance[cell], 0)),
                implies(is_later, call("eq", distance[cell], call("add", nearest, 1))),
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
        rule = "The starts are numbered as the clues are"
        for cell in self.cells:
            before: Term = number[cell - 1] if cell else 0
            is_start = any_of(across[cell], down[cell])
            model.require(rule, call("eq", number[cell], call("add", before, is_start)))
        scopes = [list(scope) for scope in zip(number, across, down, strict=True)]
        model.require(rule, TableConstraint(kinds, scopes), call("eq", number[-1], clues.last))
        if {Symmetry.ROTATIONAL, Symmetry.UP_DOWN}.intersection(implied(self.problem.symmetry)):
            so_far = [sum(each <= n for each in clues.across) for n in numbers]
            pairs = [
                [m, n] for m in numbers for n in numbers if so_far[m] + so_far[n] == so_far[-1]
            ]
            ends = number[self.problem.width - 1 : -1 : self.problem.width]
            if scopes := [[ends[r], ends[-1 - r]] for r in range(len(ends) // 2)]:
                rule = "Implied: the top rows have as many Across entries as the bottom rows"
                model.require(rule, TableConstraint(pairs, scopes))


def layout_constraints(problem: LayoutProblem) -> ConstraintModel:
    style = problem.grid_style
    if not (style.blocks_may_touch and style.allows_semi_closures):
        raise InputError(f"MiniZinc and XCSP3 cannot hold the {style.name} style; write .cnf")
    board = Board(problem)
    board.require_shape()
    board.require_entries()
    board.require_totals()
    board.require_connected()
    if problem.numbering:
        board.require_numbering(problem.numbering)
        _require_hints(board, problem.numbering)
    for fragment in problem.fragments:
        _require_somewhere(board, fragment)
    return board.model


class _Letter(NamedTuple):
    """A known letter lies this many cells, in reading order, from one end of an entry or from 0."""

    text: str
    anchor: Variable | None
    offset: int

    @property
    def cell(self) -> Term:
        return call("add", self.anchor, self.offset) if self.anchor else self.offset


def _require_hints(board: Board, clues: Numbering) -> None:
    problem, model, lengths = board.problem, board.model, clues.length_bounds()
    hinted = sorted({*problem.positions, *(parse_slot_name(name)[0] for name in lengths)})
    meaning = f"The cells of the numbers {' '.join(map(str, hinted))}"
    place = dict(zip(hinted, model.array("place", meaning, len(hinted), board.cells), strict=True))
    for n, variable in place.items():
        for cell in board.cells:
            is_passed = Call("iff", (call("le", variable, cell), call("le", n, board.number[cell])))
            model.require("A number's place is where it first comes", is_passed)
    for n, (row, column) in problem.positions.items():
        model.require("The known places", call("eq", place[n], row * problem.width + column))
    for name, (least, most) in lengths.items():
        n, way = parse_slot_name(name)
        for cell in board.cells:
            fits = _runs_for(board, cell, way, least, most)
            model.require("The known lengths", any_of(call("ne", place[n], cell), fits))
    for one, other in combinations(_letters(board, clues, place), 2):
        if one.text != other.text:
            is_fixed = one.anchor == other.anchor
            apart = one.offset != other.offset if is_fixed else call("ne", one.cell, other.cell)
            model.require("Different letters are in different cells", apart)


def _require_somewhere(board: Board, fragment: Fragment) -> None:
    if fragment.has_letters:
        cause = "MiniZinc and XCSP3 cannot hold "
        raise InputError(cause, Parameter("fragments"), " with letters; write .cnf")
    places = []
    for (row, column), marks in fragment.placements(board.problem.height, board.problem.width):
        fits = [iff(board.rows[r][c], text != BLOCK) for (r, c), text in marks.items()]
        if fragment.number:
            first = row * board.problem.width + column
            fits.append(any_of(*(starts[first] for starts in board.starts.values())))
            fits.append(call("eq", board.number[first], fragment.number))
        places.append(all_of(*fits))
    board.model.require("A fragment lies somewhere", any_of(*places))


def _runs_for(board: Board, cell: int, way: str, least: int, most: int) -> Term:
    run = [board.along(board.white, cell, way, steps) for steps in range(most + 1)]
    return all_of(*run[:least], negation(all_of(*run[least:])))


def _letters(board: Board, clues: Numbering, place: dict[int, Variable]) -> Iterator[_Letter]:
    for cell, text in board.problem.known_cells():
        if text not in (BLOCK, EMPTY):
            yield _Letter(text, None, cell)
    for name, answer in clues.answers.items():
        (n, way), (head, _, tail) = parse_slot_name(name), answer.partition(ANY)
        stride = 1 if way == "A" else board.problem.width
        letters = [_Letter(text, place[n], at * stride) for at, text in enumerate(head)]
        if tail:
            end = _end_of(board, name, place[n], stride)
            letters += [_Letter(text, end, -at * stride) for at, text in enumerate(tail[::-1])]
        yield from (letter for letter in letters if letter.text != ONE)


def _end_of(board: Board, name: str, start: Variable, stride: int) -> Variable:
    (end,) = board.model.array(f"end_{name}", f"The last cell of {name}", 1, board.cells)
    longest = max(board.problem.height, board.problem.width)
    for cell, length in product(board.cells, range(1, longest + 1)):
        is_so = all_of(call("eq", start, cell), _runs_for(board, cell, name[-1], length, length))
        last = call("eq", end, cell + (length - 1) * stride)
        board.model.require("An entry ends where its white cells do", implies(is_so, last))
    return end
