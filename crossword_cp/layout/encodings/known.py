"""What a solver knows, as SAT clauses: lengths, letters, and fragments of unknown position."""

from collections import defaultdict
from collections.abc import Callable

from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import BLOCK, EMPTY, parse_slot_name
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.partial import ANY, written_in
from crossword_cp.solvers.sat import FALSE, Formula

IsAt = Callable[[int, int], int]
"""A literal for "this clue number is at this cell"."""
Letters = defaultdict[int, defaultdict[str, int]]
"""letters[cell][letter] is true if some hint puts that letter there."""


def require_known(
    formula: Formula, white: list[int], problem: LayoutProblem, is_at: IsAt | None = None
) -> None:
    """Require all that the solver knows. `is_at` is needed if the problem has clue numbers."""
    letters: Letters = defaultdict(lambda: defaultdict(formula.variable))
    if problem.numbering and is_at:
        require_lengths_and_answers(formula, white, letters, problem, problem.numbering, is_at)
    require_fragments(formula, white, letters, problem, is_at)
    if problem.letters_may_clash:
        for cell, text in problem.known_cells():
            if text not in (BLOCK, EMPTY):
                formula.add(letters[cell][text])
    for candidates in letters.values():
        formula.at_most_one(list(candidates.values()))


def require_lengths_and_answers(
    formula: Formula,
    white: list[int],
    letters: Letters,
    problem: LayoutProblem,
    numbering: Numbering,
    is_at: IsAt,
) -> None:
    """Wherever its number falls, an entry covers its least length and ends by its greatest."""
    answers = numbering.answers if problem.letters_may_clash else {}
    for name, (least, most) in numbering.length_bounds().items():
        number, direction = parse_slot_name(name)
        answer = answers.get(name, "")
        for cell in range(problem.cells):
            here = is_at(number, cell)
            if here == FALSE:
                continue
            row_end = cell - cell % problem.width + problem.width
            run = (
                range(cell, row_end) if direction == "A" else range(cell, len(white), problem.width)
            )
            covered = [white[each] for each in run[: most + 1]] + [FALSE] * (most + 1)
            for literal in covered[:least]:
                formula.add(-here, literal)
            formula.add(-here, *(-literal for literal in covered[least : most + 1]))
            if not answer:
                continue
            for length in range(least, min(most, len(run)) + 1):
                placed = here
                if ANY in answer:
                    placed = formula.all_of(here, *covered[least:length], -covered[length])
                for each, letter in zip(run, written_in(answer, length), strict=False):
                    if letter != EMPTY:
                        formula.add(-placed, letters[each][letter])


def require_fragments(
    formula: Formula, white: list[int], letters: Letters, problem: LayoutProblem, is_at: IsAt | None
) -> None:
    """In at least one of its places, all of a fragment's marks hold."""
    width, has_letters = problem.width, problem.letters_may_clash

    def holds(cell: int, text: str) -> list[int]:
        if text == BLOCK:
            return [-white[cell]]
        if has_letters and text != EMPTY:
            return [white[cell], letters[cell][text]]
        return [white[cell]]

    for fragment in problem.fragments:
        places = []
        for (row, column), marks in fragment.placements(problem.height, width):
            literals = [x for (r, c), text in marks.items() for x in holds(r * width + c, text)]
            if fragment.number and is_at:
                literals.append(is_at(fragment.number, row * width + column))
            places.append(formula.all_of(*literals))
        formula.add(*places)
