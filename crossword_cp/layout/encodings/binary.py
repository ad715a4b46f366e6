"""The count of numbered cells in base two: few variables, and little propagation."""

from collections.abc import Iterator

from crossword_cp.layout.encodings.known import require_known
from crossword_cp.layout.encodings.lazy_rules import layouts_of
from crossword_cp.layout.encodings.sat import Lines, grid_rules
from crossword_cp.layout.encodings.windows import count_windows, counts_in
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.sat import FALSE, Formula


def solutions(problem: LayoutProblem, run: Run) -> Iterator[Pattern]:
    return layouts_of(*encode(problem), problem, run)


def encode(problem: LayoutProblem) -> tuple[Formula, list[int]]:
    """white[cell] is true for a letter square; bits[i] spells the count of numbers in i cells."""
    formula = Formula()
    white, starts = grid_rules(formula, problem)
    if numbering := problem.numbering:
        windows = count_windows(problem, numbering, mirror=False)
        numbered = [formula.any_of(*kinds) for kinds in starts]
        bits = running_count(formula, numbered, numbering.last.bit_length())
        for count, window in zip(bits, windows, strict=True):
            require_within(formula, count, window)
        require_kinds(formula, bits, starts, windows, numbering)

        def is_at(number: int, cell: int) -> int:
            return formula.all_of(numbered[cell], *spelling(bits[cell + 1], number))

    require_known(formula, white, problem, is_at if numbering else None)
    return formula, white


def running_count(formula: Formula, numbered: list[int], width: int) -> Lines:
    """Count the numbered cells by a chain of half adders, lowest bit first, with no overflow."""
    bits = [[FALSE] * width]
    for carry in numbered:
        bits.append([formula.variable() for _ in range(width)])
        for before, after in zip(bits[-2], bits[-1], strict=True):
            for sign in (1, -1):
                formula.add(sign * before, sign * carry, -after)
                formula.add(sign * before, -sign * carry, after)
            carry = formula.all_of(before, carry)
        formula.add(-carry)
    formula.label(
        (bit, f"bit {place} of the count of numbers in the first {cells} cells")
        for cells, count in enumerate(bits)
        for place, bit in enumerate(count)
    )
    return bits


def require_within(formula: Formula, count: list[int], window: int) -> None:
    """Forbid each run of leading bits that no count in the window begins with."""

    def forbid(place: int, lowest: int) -> None:
        inside = window >> lowest & (1 << (1 << place)) - 1
        if not inside:
            formula.add(*(-literal for literal in spelling(count, lowest)[place:]))
        elif inside.bit_count() < 1 << place:
            forbid(place - 1, lowest)
            forbid(place - 1, lowest + (1 << place - 1))

    forbid(len(count), 0)


def require_kinds(
    formula: Formula,
    bits: Lines,
    starts: list[tuple[int, int]],
    windows: list[int],
    numbering: Numbering,
) -> None:
    """A numbered cell that brings the count to k starts the entries listed under k."""
    across_numbers, down_numbers = set(numbering.across), set(numbering.down)
    for count, (across, down), window in zip(bits[1:], starts, windows[1:], strict=True):
        numbered = formula.any_of(across, down)
        for k in counts_in(window):
            elsewhere = [-numbered, *(-literal for literal in spelling(count, k))]
            formula.add(*elsewhere, across if k in across_numbers else -across)
            formula.add(*elsewhere, down if k in down_numbers else -down)


def spelling(count: list[int], value: int) -> list[int]:
    """Give the literals that all hold when the bits have this value."""
    return [bit if value >> place & 1 else -bit for place, bit in enumerate(count)]
