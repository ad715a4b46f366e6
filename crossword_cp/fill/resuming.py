"""Finish a checkpoint's search with the words that it began with."""

from collections.abc import Callable
from dataclasses import replace

from crossword_cp.errors import note
from crossword_cp.fill.problem import FillProblem
from crossword_cp.parallel.checkpoint import problem_in
from crossword_cp.puzzle.words import earlier


def as_checkpointed(
    problem: FillProblem, path: str, fingerprint: Callable[[FillProblem], str]
) -> FillProblem:
    """Give the problem with the first bundled list if the checkpoint used that, else unchanged."""
    stored = problem_in(path)
    if stored is None or stored == fingerprint(problem):
        return problem
    rules = {
        name: rule if rule.words is None else replace(rule, words=earlier(rule.words))
        for name, rule in problem.rules.items()
    }
    begun = replace(problem, words=earlier(problem.words), rules=rules)
    if stored != fingerprint(begun):
        return problem
    note(f"{path} was begun with the bundled list's first edition (bundled-1), and goes on with it")
    return begun
