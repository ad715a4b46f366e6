"""The numbers of entries and of blocks, as SAT clauses."""

from collections import Counter
from itertools import pairwise, product

from crossword_cp.layout.problem import LayoutProblem, Span
from crossword_cp.solvers.sat import FALSE, TRUE, Formula


def require_totals(
    formula: Formula, white: list[int], starts: list[int], problem: LayoutProblem
) -> None:
    """Keep the entries and the blocks within their ranges. Each entry has one of `starts` true."""
    if problem.blocks:
        require_between(formula, [-cell for cell in white], problem.blocks)
    if problem.entries and not problem.numbering:
        require_between(formula, starts, problem.entries)
    if problem.has_wrong_number_of_clues:
        formula.add()


def require_between(formula: Formula, literals: list[int], span: Span) -> None:
    least, most = span
    weights = Counter(literal for literal in literals if literal != FALSE)
    reaches = _totalizer(formula, list(weights.items()), most + 1)
    formula.add(*(literal for total, literal in reaches.items() if total >= least))
    formula.add(-reaches.get(most + 1, FALSE))


def _totalizer(formula: Formula, terms: list[tuple[int, int]], cap: int) -> dict[int, int]:
    """Give each sum that the weighted literals can make a literal for "at least this much".

    A symmetry repeats literals, and weights keep the tree small. Sums past `cap` count as `cap`.
    The clauses go in both directions, so that a layout is only one model.
    """
    if len(terms) < 2:
        return {0: TRUE} | {min(weight, cap): literal for literal, weight in terms}
    half = len(terms) // 2
    left, right = _totalizer(formula, terms[:half], cap), _totalizer(formula, terms[half:], cap)
    sums = sorted({min(a + b, cap) for a, b in product(left, right)})
    reaches = {total: formula.variable() if total else TRUE for total in sums}
    left_passes, right_passes, passes = map(_exceeding, (left, right, reaches))
    for total in sums:
        formula.add(-passes[total], reaches[total])
    for a, b in product(left, right):
        total = min(a + b, cap)
        formula.add(-left[a], -right[b], reaches[total])
        formula.add(left_passes[a], right_passes[b], -passes[total])
    return reaches


def _exceeding(reaches: dict[int, int]) -> dict[int, int]:
    """Give each sum a literal for "more than this much"."""
    following = {total: reaches[larger] for total, larger in pairwise(reaches)}
    return following | {max(reaches): FALSE}
