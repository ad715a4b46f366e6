"""What a grid's style changes in a fill."""

from dataclasses import replace
from functools import lru_cache

from crossword_cp.fill.problem import FillProblem
from crossword_cp.puzzle.style import GridStyle
from crossword_cp.puzzle.words import parts, with_any_letters

# A search for blocks asks for the same list with every pattern, and reuses what is built from it.
_with_any_letters = lru_cache(maxsize=4)(with_any_letters)


def in_style(problem: FillProblem, style: GridStyle) -> FillProblem:
    """Give the problem with the style's rules for entries.

    A free run takes any of the letters that are in the lists or typed in the grid. A style that is
    not English has the screen and the rule on roots only if the problem insists on them.
    """
    if not style.is_english:
        problem = replace(
            problem, screen=bool(problem.screen), no_shared_roots=bool(problem.no_shared_roots)
        )
    if not style.longest_free_run:
        return problem
    lists = [words for words in (problem.words, problem.preferred) if words is not None]
    known = "".join([*(parts(words)[0] for words in lists), *problem.grid.rows])
    letters = "".join(sorted(filter(str.isalpha, set(known))))
    no_floors = dict.fromkeys(range(1, style.longest_free_run + 1), 0.0)
    return replace(
        problem,
        words=_with_any_letters(problem.words, style.longest_free_run, letters),
        min_score_by_length={**problem.min_score_by_length, **no_floors},
    )
