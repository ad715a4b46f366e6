"""Finish a checkpoint's search with the words and the rules that it began with."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from crossword_cp.errors import note
from crossword_cp.fill.problem import FillProblem
from crossword_cp.parallel.checkpoint import problem_in
from crossword_cp.puzzle.words import earlier


def as_checkpointed(
    problem: FillProblem, path: str, fingerprint: Callable[[FillProblem], str]
) -> FillProblem:
    """The problem itself, unless the checkpoint is of it with a first edition.

    The bundled list has had two editions, and so have the screen and the roots.
    """
    stored = problem_in(path)
    if stored is None or stored == fingerprint(problem):
        return problem
    for begun, editions in _with_first_editions(problem):
        if stored == fingerprint(begun):
            note(f"{path} was begun with {editions}, and goes on with it")
            return begun
    return problem


def _with_first_editions(problem: FillProblem) -> Iterator[tuple[FillProblem, str]]:
    """The problem as earlier releases would pose it, with words for what differs."""
    rules = {
        name: rule if rule.words is None else replace(rule, words=earlier(rule.words))
        for name, rule in problem.rules.items()
    }
    if problem.screen or problem.no_shared_roots:
        problem = replace(problem, lexicon_edition=1)
        yield problem, "the first edition of the screen and the roots"
    first_list = replace(problem, words=earlier(problem.words), rules=rules)
    yield first_list, "the bundled list's first edition (bundled-1)"
