"""The questions that both kinds of problem take.

Each kind's solver is imported only when it is needed, since start-up is most of a quick run.
"""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from crossword_cp.api.options import SearchOptions, prepare
from crossword_cp.errors import InputError, Message, Parameter
from crossword_cp.fill.problem import FillProblem
from crossword_cp.layout.family import LayoutFamily
from crossword_cp.layout.problem import MEASURES, LayoutProblem
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.search import Answer, Search
from crossword_cp.solvers.summary import Summary

if TYPE_CHECKING:
    from crossword_cp.api.proofs import ProofFile
    from crossword_cp.layout.solve import LayoutFinder
    from crossword_cp.solvers.explanation import Explanation

Problem = FillProblem | LayoutProblem | LayoutFamily
if TYPE_CHECKING:
    ProofPath = ProofFile | str | os.PathLike[str] | None

_A_FAMILY = "a search over several sizes or symmetries"
_SPREAD = ("cluster", "checkpoint")
_SECONDS_TO_EXPLAIN, _SECONDS_TO_EXPLAIN_AFTERWARDS = 60.0, 10.0


def first(
    problem: Problem, *, proof: "ProofPath" = None, **options: Unpack[SearchOptions]
) -> Answer:
    """Find one solution. This is `solve` with a limit of 1.

    A fill avoids offensive entries, shared roots and the list's lowest scores where it can, and
    the summary's `objections` name any that it could not avoid.
    """
    return solve(problem, limit=1, proof=proof, **options).last()


def solve(
    problem: Problem,
    *,
    limit: int | None = None,
    proof: "ProofPath" = None,
    **options: Unpack[SearchOptions],
) -> Search:
    """Yield the problem's solutions one by one, each checked, up to `limit` of them.

    With a limit of 1 it chooses its fill as `first` says. Otherwise no word is avoided.
    If a search for fills is complete, it writes to the file `proof` why there are no others.
    """
    if proof is not None:
        from crossword_cp.api.proofs import Prover

        return Prover(problem, *prepare(options, limit, takes=_SPREAD), proof).search()
    problem = _narrowed(problem)
    if isinstance(problem, LayoutFamily):
        from crossword_cp.api.families import list_each

        return list_each(problem, *prepare(options, limit, job=_A_FAMILY))
    encoding, run = prepare(options, limit, takes=_SPREAD)
    if isinstance(problem, LayoutProblem):
        return _finder(problem, encoding, run).search()
    from crossword_cp.api.fills import filler_for
    from crossword_cp.fill.avoiding import avoiding_fills

    filler = filler_for(problem, encoding, run)
    return filler.search(avoiding_fills(filler) if limit == 1 else None)


def count(
    problem: Problem,
    *,
    by: str | None = None,
    proof: "ProofPath" = None,
    **options: Unpack[SearchOptions],
) -> Summary:
    """Count the solutions. The count is all of them only if the summary is `complete`.

    With `by`, which is `entries` or `blocks`, a complete count of layouts also has the summary's
    `by`: how many layouts have each number of those. A complete count of fills writes its proof
    to the file `proof`.
    """
    problem = _narrowed(problem)
    if by is not None:
        if by not in MEASURES:
            raise InputError(Parameter("by"), f" is {' or '.join(MEASURES)}, not {by!r}")
        if not isinstance(problem, LayoutProblem):
            raise InputError(Parameter("by"), " is for the layouts of one size and one symmetry")
        if proof is not None:
            raise InputError(Parameter("proof"), " is for fills, so it cannot be used with a tally")
        return _finder(problem, *prepare(options, takes=_SPREAD), needs_all=True).count_by(by)
    if proof is not None:
        from crossword_cp.api.proofs import Prover

        return Prover(problem, *prepare(options, takes=_SPREAD), proof).count()
    if isinstance(problem, LayoutFamily):
        from crossword_cp.api.families import count_each

        return count_each(problem, *prepare(options, job=_A_FAMILY))
    encoding, run = prepare(options, takes=_SPREAD)
    if isinstance(problem, LayoutProblem):
        return _finder(problem, encoding, run, needs_all=True).count()
    from crossword_cp.api.fills import filler_for

    return filler_for(problem, encoding, run).count()


def explain(
    problem: Problem, *, after: Summary | None = None, **options: Unpack[SearchOptions]
) -> "Explanation":
    """If the problem has no solution, find a small conflict and the changes that resolve it.

    It takes at most 60 s unless `timeout` says otherwise. `after` is the summary of a search of
    this problem, which then need not be made again.
    """
    seconds = _SECONDS_TO_EXPLAIN
    if after is not None:
        seconds = max(_SECONDS_TO_EXPLAIN_AFTERWARDS, 2 * after.seconds)
    encoding, run = prepare(options, 1, timeout=seconds)
    problem = _narrowed(problem)
    if isinstance(problem, FillProblem):
        from crossword_cp.api.fills import filler_for
        from crossword_cp.fill.analysis.explain import explain_fill

        filler = filler_for(problem, encoding, run)
        found = explain_fill(filler, after or filler.search().last().summary)
    else:
        from crossword_cp.api.families import explain_layouts

        found = explain_layouts(problem, after, encoding, run)
    summary = found.summary if after else replace(found.summary, seconds=run.seconds)
    if found.cut_short:
        advice = "; time ran out before every remedy was tried, so give a longer "
        summary = replace(
            summary, reason=Message(summary.reason or "", advice, Parameter("timeout"))
        )
    return replace(found, summary=summary)


def check(problem: FillProblem | LayoutProblem, grid: Grid) -> list[str]:
    """Every way in which `grid` is not a solution of the problem; none, if it is one."""
    from crossword_cp.construct.whole_puzzle import fill_problem
    from crossword_cp.fill.checker import FillChecker
    from crossword_cp.layout.checker import blocks_of, layout_faults

    if isinstance(problem, FillProblem):
        return FillChecker(problem).faults(grid)
    faults = layout_faults(problem, grid)
    if problem.words is None or faults:
        return faults
    typed = _finder(problem, "auto", Run()).checked("".join(blocks_of(grid)))
    return FillChecker(fill_problem(problem, typed)).faults(grid)


def _narrowed(problem: Problem) -> Problem:
    """A family of one problem is that problem."""
    if not isinstance(problem, Problem):
        raise TypeError(f"expected a FillProblem or a LayoutProblem, not {type(problem).__name__}")
    if isinstance(problem, LayoutFamily) and problem.is_one_problem:
        return problem.problems[0]
    return problem


def _finder(
    problem: LayoutProblem, encoding: str, run: Run, needs_all: bool = False
) -> "LayoutFinder":
    from crossword_cp.construct.finder import finder_for

    return finder_for(problem, encoding, run, needs_all)
