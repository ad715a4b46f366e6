"""Why no layout fits, and which single change would let one."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from crossword_cp.errors import Parameter, joined
from crossword_cp.layout.analysis.fits import find_fits
from crossword_cp.layout.analysis.hints import Hint, hints_in, with_only
from crossword_cp.layout.analysis.shapes import SYMMETRY_COSTS, Shape, Size, likely_shapes
from crossword_cp.layout.analysis.slips import CorrectNumber, corrections, verified
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solve import some_layouts
from crossword_cp.puzzle.numbering import Numbering, NumberingError
from crossword_cp.puzzle.symmetry import Symmetry, needs_square
from crossword_cp.solvers.explanation import Explanation, Premise, Remedy, setting, shrink
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.summary import Summary

_CONFLICTING_NUMBERS = "crossword_cp.layout.analysis.number_core:conflicting_numbers"
_SECONDS_PER_REMEDY = 2.0
# Proving a set of numbers minimal can take far longer than finding a useful one, and matters
# little beside a remedy.
_SECONDS_FOR_NUMBERS, _SECONDS_BESIDE_A_REMEDY = 20.0, 1.0
_EFFORT_FOR_OTHER_SHAPES, _PATIENCE_FOR_OTHER_SHAPES = 3.0, 0.5
_MOST_CORRECTIONS, _MOST_SHAPES = 5, 3
_SHAPES_FOR_A_MISREADING = 12
_SYMMETRIC = [symmetry for symmetry in SYMMETRY_COSTS if symmetry != Symmetry.NONE]


@dataclass(frozen=True)
class NumberStarts(Premise):
    """A clue number starts an Across entry, a Down entry or both."""

    number: int
    across: bool
    down: bool

    def __str__(self) -> str:
        one_way = f"{'Across' if self.across else 'Down'} only"
        return f"{self.number} is {'Across and Down' if self.across and self.down else one_way}"


@dataclass(frozen=True)
class DropHint(Remedy):
    """The remedy of forgetting one hint."""

    hint: Hint


def explain_layout(
    problem: LayoutProblem, summary: Summary, run: Run, with_conflict: bool = True
) -> Explanation:
    """Given that the problem is impossible, say as much as there is time for."""
    trials = _Trials(problem, run)
    if problem.words is not None and trials.fits(problem, run.remaining) is not False:
        return Explanation(summary=summary)
    hints = list(hints_in(problem))
    if not hints or trials.conflict([]):
        hints = []
    minimal = not hints or shrink(hints, trials.conflict)
    remedies = _remedies(problem, hints, trials, run)
    cut_short = trials.left_some_open or not run.remaining
    conflict: Sequence[Premise] = hints
    if not with_conflict:
        conflict, minimal = (), False
    elif not hints and (clues := problem.numbering):
        brief = run.aside(_SECONDS_BESIDE_A_REMEDY if remedies else _SECONDS_FOR_NUMBERS, None)
        numbers, minimal = _conflicting_numbers(with_only(problem, []), brief)
        conflict = [NumberStarts(n, n in clues.across, n in clues.down) for n in numbers]
    return Explanation(
        summary=summary,
        conflict=tuple(conflict),
        minimal=minimal,
        remedies=tuple(remedies),
        cut_short=cut_short,
    )


class _Trials:
    """Brief searches of a problem's variants. It remembers whether a remedy went unsettled."""

    def __init__(self, problem: LayoutProblem, run: Run) -> None:
        self._problem, self._run = problem, run
        self.left_some_open = False

    def fits(self, changed: LayoutProblem, seconds: float) -> bool | None:
        with suppress(OutOfTime, MemoryError):
            return bool(some_layouts(changed, 1, "auto", self._run.aside(seconds)))
        return None

    def conflict(self, hints: Sequence[Hint]) -> bool | None:
        found = self.fits(with_only(self._problem, hints), self._run.remaining)
        return None if found is None else not found

    def working(self, remedies: Iterable[Remedy]) -> Iterator[Remedy]:
        for remedy in remedies:
            seconds = min(_SECONDS_PER_REMEDY, self._run.remaining / 4)
            found = self.fits(remedy.apply(self._problem), seconds)
            self.left_some_open |= found is None
            if found:
                yield remedy

    def slips(self, run: Run, retyped: bool) -> Iterator[CorrectNumber]:
        problem = self._problem
        assert problem.numbering
        try:
            candidates = [c for c in corrections(problem.numbering, run) if c.is_retyped == retyped]
            found = verified(candidates, Shape.of(problem), run, **_known(problem))
            yield from islice(found, _MOST_CORRECTIONS)
        except OutOfTime:
            self.left_some_open = True


def _remedies(problem: LayoutProblem, hints: list[Hint], trials: _Trials, run: Run) -> list[Remedy]:
    """Mistyped numbers come first, then the hints in the conflict, then the grid's shape."""
    remedies = list(trials.working(_hint_changes(problem, hints)))
    slips: list[Remedy] = []
    doubts_numbers = problem.numbering and not remedies
    if doubts_numbers:
        slips += trials.slips(run, retyped=True)
    elif any(hint.kind in ("length", "answer") for hint in hints):
        # The numbers may fit by chance, and leave a length on the wrong entry.
        remedies += trials.slips(run.aside(run.remaining / 2), retyped=True)
    remedies += trials.working(_symmetry_changes(problem, set(Symmetry) - {Symmetry.NONE}))
    if doubts_numbers and not slips:
        remedies += _other_shapes(problem, run.aside(run.remaining / 2))
    if doubts_numbers:
        slips += trials.slips(run.aside(run.remaining * 0.8), retyped=False)
    # Nearly any list of numbers fits some grid with no symmetry, so beside a slip that misleads.
    if not slips:
        remedies += trials.working(_symmetry_changes(problem, {Symmetry.NONE}))
    if not problem.allow_blank_edges:
        remedies += trials.working([setting(allow_blank_edges=True)])
    return slips[:_MOST_CORRECTIONS] + remedies


def explain_misreading(
    clues: Numbering | NumberingError,
    run: Run,
    sizes: Collection[Size] | None = None,
    symmetries: Collection[str] | None = None,
    styles: Collection[str] | None = None,
    **known: Any,
) -> list[CorrectNumber]:
    """Corrections that make the lists fit a grid whose shape is not known. None stands for any.

    If none fits a grid of the symmetries asked for, the other symmetries are tried.
    """
    found: list[CorrectNumber] = []
    with suppress(OutOfTime):
        candidates = corrections(clues, run)
        for kinds in (symmetries or [Symmetry.ROTATIONAL], _SYMMETRIC):
            if candidates and not found:
                ranked = likely_shapes(candidates[0].numbering, sizes, kinds, styles)
                for _, shape in ranked[:_SHAPES_FOR_A_MISREADING]:
                    if not found:
                        found.extend(verified(candidates, shape, run, **known))
    return found[:_MOST_CORRECTIONS]


def _hint_changes(problem: LayoutProblem, conflict: list[Hint]) -> Iterator[Remedy]:
    if any(hint.kind == "start" for hint in conflict):
        columns = range(1, problem.width + 1)
        yield from (setting(start=column) for column in columns if column != problem.start)
    for hint in conflict:
        if hint.kind != "start":
            without = with_only(problem, [other for other in hints_in(problem) if other != hint])
            changes = {n: new for n, new in vars(without).items() if new != getattr(problem, n)}
            yield DropHint(f"drop the hint that {hint}", changes, hint)


def _symmetry_changes(problem: LayoutProblem, among: set[Symmetry]) -> Iterator[Remedy]:
    for symmetry in filter(among.__contains__, Symmetry):
        is_possible = problem.height == problem.width or not needs_square(symmetry)
        if is_possible and problem.symmetry not in (symmetry, Symmetry.NONE):
            yield setting(symmetry=symmetry)


def _other_shapes(problem: LayoutProblem, run: Run) -> Iterable[Remedy]:
    """Another size or style, and another symmetry only if that is needed with it."""
    assert problem.numbering
    own, found = Shape.of(problem), dict[tuple[str, str], Remedy]()
    shapes = [
        (cost, shape)
        for cost, shape in likely_shapes(problem.numbering, None, {own.symmetry, *_SYMMETRIC})
        if shape._replace(symmetry=own.symmetry) != own
    ]
    brief = run.aside(effort=_EFFORT_FOR_OTHER_SHAPES)
    patience, known = _PATIENCE_FOR_OTHER_SHAPES, _known(problem)
    with suppress(OutOfTime, MemoryError):
        for fit in find_fits(problem.numbering, brief, shapes, patience=patience, **known):
            new = fit.problem
            if (new.size, new.style) in found and new.symmetry != problem.symmetry:
                continue
            changed = [
                n for n in ("size", "symmetry", "style") if getattr(new, n) != getattr(problem, n)
            ]
            text = joined(" ", (Parameter(name, getattr(new, name)) for name in changed))
            found[new.size, new.style] = Remedy(text, Shape.of(new)._asdict())
    return list(found.values())[:_MOST_SHAPES]


def _known(problem: LayoutProblem) -> dict[str, Any]:
    names = ("start", "allow_blank_edges", "min_length", "positions", "fragments", "drawn")
    return {name: getattr(problem, name) for name in names}


def _conflicting_numbers(problem: LayoutProblem, run: Run) -> tuple[list[int], bool]:
    from crossword_cp.solvers.isolation import in_child

    found: tuple[list[int], bool] = [], False
    with (
        suppress(OutOfTime, MemoryError),
        closing(in_child(_CONFLICTING_NUMBERS, problem, run=run)) as cores,
    ):
        for core in cores:
            found = core
    return found
