"""The questions about all of a diagramless's layouts, and the hints that follow from them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Unpack

from crossword_cp.api.families import likeliest_fits
from crossword_cp.api.options import SearchOptions, prepare
from crossword_cp.construct.finder import finder_for
from crossword_cp.errors import InputError, Parameter, note
from crossword_cp.fill.analysis.shape import symmetry_of
from crossword_cp.layout.analysis.certain import CertainCells, find_certain
from crossword_cp.layout.analysis.gallery import Gallery, galleries
from crossword_cp.layout.analysis.hints import Hint
from crossword_cp.layout.analysis.reveal import HintResult, reveal, topic_named
from crossword_cp.layout.analysis.setter import Fairness, judge_fairness
from crossword_cp.layout.analysis.survey import Steps, Survey, draw_sample, replay, take_survey
from crossword_cp.layout.analysis.work import Mistakes, check_work
from crossword_cp.layout.family import ANY, LayoutFamily
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.style import AMERICAN, GUESSED_STYLES
from crossword_cp.puzzle.symmetry import Symmetry
from crossword_cp.solvers.search import Search

Layouts = LayoutProblem | LayoutFamily
_RULES = ("min_length", "allow_blank_edges")


def sample(problem: Layouts, limit: int, **options: Unpack[SearchOptions]) -> Search:
    """Yield up to `limit` different layouts, each as likely as any other."""
    return draw_sample(finder_for(_only(problem), *prepare(options, limit), needs_all=True))


def survey(problem: Layouts, **options: Unpack[SearchOptions]) -> Survey:
    """Count the layouts, and find for each cell the share of them with a block there."""
    return take_survey(_finder(problem, options), options.get("encoding", "auto"))


def certain(problem: Layouts, **options: Unpack[SearchOptions]) -> CertainCells:
    """The cells on which all the layouts agree, found without counting them."""
    return find_certain(_finder(problem, options))


def steps(problem: Layouts, **options: Unpack[SearchOptions]) -> Steps:
    """One layout at random, with the cells at which the rows above left a choice."""
    return replay(finder_for(_only(problem), *prepare(options), needs_all=True))


def browse(
    problem: Layouts, first: int = 0, limit: int = 48, **options: Unpack[SearchOptions]
) -> Iterator[Gallery]:
    """The count, the odds, and `limit` layouts from place `first` on, in a fixed order.

    While the count is slow it yields galleries of a few layouts. Only the last has a `summary`.
    """
    only = _only(problem)
    if only.words is not None:
        raise InputError("layouts cannot be browsed with ", Parameter("words"))
    return galleries(only, first, limit, *prepare(options))


def hint(problem: Layouts, about: str = "next", **options: Unpack[SearchOptions]) -> HintResult:
    """One fact: `next`, `size`, `symmetry`, `start`, `block`, `clue`, or a length such as `17A`.

    The size and the symmetry are the likeliest that fit; all else holds of every layout. Where a
    family leaves them open, they are the `next` hints, and other hints say what they assumed.
    """
    about = topic_named(about)
    family = problem if isinstance(problem, LayoutFamily) else LayoutFamily.of(problem)
    if about == "next" and not family.is_one_problem:
        about = "symmetry" if len(family.sizes) == 1 else "size"
    encoding, run = prepare(options)
    if family.is_one_problem and about not in ("size", "symmetry"):
        return reveal(finder_for(family.problems[0], encoding, run), about)
    if about == "symmetry":
        family = replace(family, symmetry=ANY)
    found = likeliest_fits(family, 1, 0.0, encoding, run)
    if not found.fits:
        return HintResult(summary=found.summary, hint=None, corrections=found.corrections)
    assumed = found.fits[0].problem
    if about in ("size", "symmetry"):
        told = Hint("size" if about == "size" else "symmetry", "", getattr(assumed, about))
        result = HintResult(summary=found.summary, hint=told)
    else:
        assumed = family.loosened(assumed)
        result = reveal(finder_for(assumed, encoding, run.aside(wanted=None)), about)
    return replace(result, assumed=assumed, corrections=found.corrections)


def mistakes(problem: Layouts, **options: Unpack[SearchOptions]) -> Mistakes:
    """Sets of the problem's hints that cannot all be right; none, if the work is right so far.

    With any symmetry, the work is checked under the likeliest that the clue numbers fit.
    """
    encoding, run = prepare(options)
    if isinstance(problem, LayoutFamily) and problem.has_any_symmetry and len(problem.sizes) == 1:
        # The work may be wrong, so it must not sway the guess.
        rules = {name: value for name, value in problem.known.items() if name in _RULES}
        found = likeliest_fits(replace(problem, known=rules), 1, 0.0, encoding, run.aside())
        if not found.fits:
            return Mistakes(summary=found.summary, mistakes=())
        likeliest = problem.loosened(found.fits[0].problem)
        problem = replace(problem, symmetry=likeliest.symmetry, style=likeliest.style)
    return check_work(finder_for(_only(problem), encoding, run))


def fairness(
    intended: Puzzle | Grid, told: LayoutFamily | None = None, **options: Unpack[SearchOptions]
) -> Fairness:
    """Whether a layout is the only one with its clue numbers, and the hints that make it so.

    Solvers are taken to know its size, symmetry and style, unless `told` says what they know.
    """
    puzzle = intended if isinstance(intended, Puzzle) else Puzzle(intended)
    grid, told = puzzle.grid, told or LayoutFamily()
    symmetry = told.symmetry or symmetry_of(grid)
    if not told.symmetry and symmetry != Symmetry.ROTATIONAL:
        note(f"the grid's symmetry is {symmetry}, which solvers are taken to know")
    obeyed = (style.name for style in GUESSED_STYLES if not style.badly_checked_slots(grid))
    told = replace(
        told,
        numbering=told.numbering or Numbering.of(grid),
        sizes=told.sizes or [(grid.height, grid.width)],
        symmetry=symmetry,
        style=told.style or next(obeyed, AMERICAN.name),
    )
    return judge_fairness(_finder(told, options), puzzle, options.get("encoding", "auto"))


def _finder(problem: Layouts, options: SearchOptions) -> LayoutFinder:
    return finder_for(_only(problem), *prepare(options))


def _only(problem: Layouts) -> LayoutProblem:
    if isinstance(problem, LayoutProblem):
        return problem
    if problem.has_any_symmetry:
        raise InputError(Parameter("symmetry", ANY), " only counts or guesses; name a symmetry")
    if not problem.is_one_problem:
        raise InputError(
            "this needs one size; ", Parameter("about", "size"), " gives the likeliest"
        )
    return problem.problems[0]
