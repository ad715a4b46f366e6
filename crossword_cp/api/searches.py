"""The functions of the public interface, which mirror the commands."""

import os
from collections.abc import Callable, Collection, Mapping

from crossword_cp.construct.design import Design, DesignProblem
from crossword_cp.construct.finder import finder_for
from crossword_cp.construct.whole_puzzle import fill_problem
from crossword_cp.fill.analysis.candidates import Candidates, rank_candidates
from crossword_cp.fill.analysis.explain import explain_fill
from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.optimise.best import best_fills
from crossword_cp.fill.optimise.diverse import diverse_fills
from crossword_cp.fill.optimise.rework import Rework
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.layout.analysis.certain import Certainty, find_certain
from crossword_cp.layout.analysis.explain import explain_layout
from crossword_cp.layout.analysis.fits import Fits, first_fits
from crossword_cp.layout.analysis.reveal import Revelation, reveal
from crossword_cp.layout.analysis.survey import Survey, draw_sample, take_survey
from crossword_cp.layout.analysis.work import WorkCheck, check_work
from crossword_cp.layout.checker import blocks_of, layout_faults
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.words import WordList
from crossword_cp.solvers.cores import jobs_for
from crossword_cp.solvers.explanation import Diagnosis, Explanation
from crossword_cp.solvers.run import Progress, Run
from crossword_cp.solvers.search import Search, Status, Summary

Problem = FillProblem | LayoutProblem
OnProgress = Callable[[Progress], None] | None
Checkpoint = str | os.PathLike[str] | None


def solve(
    problem: Problem,
    *,
    limit: int | None = None,
    encoding: str = "auto",
    timeout: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cluster: str | None = None,
    checkpoint: Checkpoint = None,
    on_progress: OnProgress = None,
) -> Search:
    """Yield the problem's solutions one by one, each checked, up to `limit` of them.

    It runs one job unless told otherwise. `cluster` is a Dask scheduler's address, or "local" for
    a worker on each core. A search without a limit resumes from its `checkpoint` file.
    """
    run = _spread_run(limit, timeout, seed, jobs, cluster, checkpoint, on_progress)
    return _solver(problem, encoding, run).search()


def count(
    problem: Problem,
    *,
    encoding: str = "auto",
    timeout: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cluster: str | None = None,
    checkpoint: Checkpoint = None,
    on_progress: OnProgress = None,
) -> Summary:
    """Count the solutions. The count is all of them only if the summary is `complete`."""
    run = _spread_run(None, timeout, seed, jobs, cluster, checkpoint, on_progress)
    return _solver(problem, encoding, run, needs_all=True).count()


def best(
    problem: FillProblem,
    *,
    raise_worst: bool = False,
    encoding: str = "auto",
    timeout: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cluster: str | None = None,
    on_progress: OnProgress = None,
) -> Search:
    """Yield ever better fills, until the last is proved the best or time runs out.

    Fills rank by total score; with `raise_worst`, by their worst entry and then by total.
    The problem's `preferred` words come before either.
    """
    run = _spread_run(None, timeout, seed, jobs, cluster, None, on_progress)
    return best_fills(Filler(problem, encoding, run), raise_worst)


def diverse(
    problem: FillProblem,
    limit: int,
    *,
    encoding: str = "auto",
    timeout: float | None = None,
    seed: int = 0,
    on_progress: OnProgress = None,
) -> Search:
    """Yield up to `limit` fills that differ from each other in as many slots as can be managed."""
    run = Run(wanted=limit, timeout=timeout, seed=seed, on_progress=on_progress)
    filler = Filler(problem, encoding, run)
    return filler.search(diverse_fills(filler))


def rework(
    problem: FillProblem,
    fill: Grid,
    entries: Mapping[str, str | None],
    *,
    limit: int = 5,
    encoding: str = "auto",
    timeout: float | None = None,
    seed: int = 0,
    on_progress: OnProgress = None,
) -> Search:
    """Yield fills like `fill` but for some entries, least changed first; typed letters stay.

    `{"33D": None}` bans that slot's entry, and `{"33D": "WORD"}` puts this word there.
    """
    run = Run(wanted=limit, timeout=timeout, seed=seed, on_progress=on_progress)
    return Rework(problem, fill, encoding, run).replacing(entries)


def candidates(
    problem: FillProblem,
    slot: str,
    *,
    limit: int | None = 20,
    encoding: str = "auto",
    timeout: float | None = None,
    seed: int = 0,
    on_progress: OnProgress = None,
) -> Candidates:
    """The best-scored words for a slot, such as `17A`, that are not refuted."""
    run = Run(wanted=limit, timeout=timeout, seed=seed, on_progress=on_progress)
    ranked = rank_candidates(Filler(problem, encoding, run), slot, limit)
    if ranked.summary.status == Status.INTERRUPTED:
        raise KeyboardInterrupt
    return ranked


def explain(
    problem: Problem,
    *,
    encoding: str = "auto",
    timeout: float | None = None,
    seed: int = 0,
    on_progress: OnProgress = None,
) -> Explanation:
    """If the problem has no solution, find a small conflict and the changes that resolve it."""
    run = Run(wanted=1, timeout=timeout, seed=seed, on_progress=on_progress)
    return diagnose(problem, encoding, run).worded()


def diagnose(problem: Problem, encoding: str, run: Run) -> Diagnosis:
    """`explain` for the package's own front ends."""
    solver = _solver(problem, encoding, run)
    if isinstance(solver, Filler):
        return explain_fill(solver)
    search = Search(solver.recorder, solver.recorder.listing(solver.grids(), 1), 1)
    if list(search) or search.summary.status != Status.IMPOSSIBLE:
        return Diagnosis(summary=search.summary)
    return explain_layout(solver.problem, search.summary, run)


def sample(
    problem: LayoutProblem,
    limit: int,
    *,
    encoding: str = "auto",
    timeout: float | None = None,
    seed: int = 0,
    on_progress: OnProgress = None,
) -> Search:
    """Yield up to `limit` different layouts, each as likely as any other."""
    run = Run(wanted=limit, timeout=timeout, seed=seed, on_progress=on_progress)
    return draw_sample(finder_for(problem, encoding, run, needs_all=True))


def survey(
    problem: LayoutProblem,
    *,
    encoding: str = "auto",
    timeout: float | None = None,
    on_progress: OnProgress = None,
) -> Survey:
    """Count the layouts, and find for each cell the share of them with a block there."""
    run = Run(timeout=timeout, on_progress=on_progress)
    return take_survey(finder_for(problem, encoding, run, needs_all=True))


def fits(
    numbering: Numbering,
    limit: int | None = 3,
    *,
    timeout: float | None = None,
    on_progress: OnProgress = None,
) -> Fits:
    """The likeliest sizes, symmetries and styles that the clue numbers fit, each with a layout."""
    return first_fits(numbering, Run(timeout=timeout, on_progress=on_progress), limit)


def hint(
    problem: LayoutProblem,
    about: str = "next",
    *,
    timeout: float | None = None,
    on_progress: OnProgress = None,
) -> Revelation:
    """One certain fact: `next`, `start`, `block`, `clue`, or an entry's length, such as `17A`."""
    return reveal(_finder(problem, timeout, on_progress), about)


def certain(
    problem: LayoutProblem, *, timeout: float | None = None, on_progress: OnProgress = None
) -> Certainty:
    """The cells on which all the layouts agree, found without counting them."""
    return find_certain(_finder(problem, timeout, on_progress))


def mistakes(
    problem: LayoutProblem, *, timeout: float | None = None, on_progress: OnProgress = None
) -> WorkCheck:
    """Sets of the problem's hints that cannot all be right; none, if the work is right so far."""
    return check_work(_finder(problem, timeout, on_progress))


def generate(
    design: Design,
    words: WordList | None = None,
    *,
    min_score: float | None = None,
    limit: int | None = None,
    best: bool = False,
    preferred: WordList | None = None,
    no_shared_roots: bool = True,
    allowed_roots: Collection[str] = (),
    screen: bool = True,
    timeout: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cluster: str | None = None,
    on_progress: OnProgress = None,
) -> Search:
    """Yield grids round the design's theme that differ from each other; filled, if there are words.

    With `best` or `preferred` it yields ever better ones instead, for 30 s or until `timeout`.
    Otherwise, with no `timeout`, it stops when 120 s bring no grid.
    """
    # The designer brings in the pools, which a plain fill must not pay for.
    from crossword_cp.construct.generate import generate as search

    run = _spread_run(limit, timeout, seed, jobs, cluster, None, on_progress)
    rules = min_score, no_shared_roots, screen, allowed_roots, preferred
    return search(DesignProblem(design, words, *rules), run, best)


def check(problem: Problem, grid: Grid) -> list[str]:
    """Every way in which `grid` is not a solution of the problem; none, if it is one."""
    if isinstance(problem, FillProblem):
        return FillChecker(problem).faults(grid)
    faults = layout_faults(problem, grid)
    if problem.words is None or faults:
        return faults
    typed = finder_for(problem, "auto", Run()).checked("".join(blocks_of(grid)))
    return FillChecker(fill_problem(problem, typed)).faults(grid)


def _finder(problem: LayoutProblem, timeout: float | None, on_progress: OnProgress) -> LayoutFinder:
    return finder_for(problem, "auto", Run(timeout=timeout, on_progress=on_progress))


def _spread_run(
    limit: int | None,
    timeout: float | None,
    seed: int,
    jobs: int | None,
    cluster: str | None,
    checkpoint: Checkpoint,
    on_progress: OnProgress,
) -> Run:
    return Run(
        wanted=limit,
        timeout=timeout,
        seed=seed,
        jobs=jobs_for(jobs, cluster),
        cluster=cluster,
        checkpoint=None if checkpoint is None else os.fspath(checkpoint),
        on_progress=on_progress,
    )


def _solver(
    problem: Problem, encoding: str, run: Run, needs_all: bool = False
) -> Filler | LayoutFinder:
    if isinstance(problem, FillProblem):
        return Filler(problem, encoding, run)
    if isinstance(problem, LayoutProblem):
        return finder_for(problem, encoding, run, needs_all)
    raise TypeError(f"expected a FillProblem or a LayoutProblem, not {type(problem).__name__}")
