"""A layout as a constraint model: the rules of its board, and then its hints."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

from crossword_cp.errors import InputError, Parameter
from crossword_cp.experiments.export.constraints import (
    Call,
    ConstraintModel,
    Term,
    Variable,
    all_of,
    any_of,
    call,
    iff,
    implies,
    negation,
)
from crossword_cp.experiments.export.layout_board import Board
from crossword_cp.layout.fragment import Fragment
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import BLOCK, EMPTY, parse_slot_name
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.partial import ANY, ONE


def layout_constraints(problem: LayoutProblem) -> ConstraintModel:
    board = Board(problem)
    board.require_shape()
    board.require_entries()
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
    for cell, length in product(
        board.cells, range(1, max(board.problem.height, board.problem.width) + 1)
    ):
        is_so = all_of(call("eq", start, cell), _runs_for(board, cell, name[-1], length, length))
        last = call("eq", end, cell + (length - 1) * stride)
        board.model.require("An entry ends where its white cells do", implies(is_so, last))
    return end
