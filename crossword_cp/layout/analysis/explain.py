"""Why no layout fits, and which single change would let one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from crossword_cp.layout.analysis.fits import find_fits
from crossword_cp.layout.analysis.hints import Hint, hints_in, with_only
from crossword_cp.layout.analysis.slips import MOST_CORRECTIONS, corrections, verified
from crossword_cp.layout.family import SYMMETRIC, LayoutFamily, Shape, likely_shapes
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solve import LayoutFinder, some_layouts
from crossword_cp.puzzle.symmetry import Symmetry, needs_square
from crossword_cp.solvers.explanation import Explanation, Premise, Remedy, setting, shrink
from crossword_cp.solvers.run import OutOfEffort, OutOfTime, Run
from crossword_cp.solvers.summary import Summary

_CONFLICTING_NUMBERS = "crossword_cp.layout.analysis.sat_questions:conflicting_numbers"
_SECONDS_PER_REMEDY = 2.0
# Proving a set of numbers minimal can take far longer than finding a useful one, and matters
# little beside a remedy.
_SECONDS_FOR_NUMBERS, _SECONDS_BESIDE_A_REMEDY = 20.0, 1.0
_EFFORT_FOR_OTHER_SHAPES, _PATIENCE_FOR_OTHER_SHAPES = 3.0, 0.5
_MOST_SHAPES = 3

FinderFor = Callable[[LayoutProblem, str, Run], LayoutFinder]


@dataclass(frozen=True)
class NumberStarts(Premise):
    """A clue number starts an Across entry, a Down entry or both."""

    number: int
    across: bool
    down: bool

    def __str__(self) -> str:
        one_way = f"{'Across' if self.across else 'Down'} only"
        return f"{self.number} is {'Across and Down' if self.across and self.down else one_way}"


class _Change(Remedy):
    """A remedy for one problem. Given a family, it narrows it to its likeliest problem first."""

    def apply(self, problem: Any) -> Any:
        if isinstance(problem, LayoutFamily):
            return LayoutFamily.of(super().apply(problem.likeliest))
        return super().apply(problem)


@dataclass(frozen=True)
class DropHint(_Change):
    """The remedy of forgetting one hint."""

    hint: Hint


def explain_layout(
    problem: LayoutProblem,
    summary: Summary,
    run: Run,
    finder_for: FinderFor = LayoutFinder,
    with_conflict: bool = True,
) -> Explanation:
    """Given that the problem is impossible, say as much as there is time for.

    With a word list, `finder_for` must give a search that fills the layouts too.
    """
    trials, hints = _Trials(problem, run), list(hints_in(problem))
    if problem.words is not None and not trials.conflict(hints):
        return Explanation(summary=summary, cut_short=trials.cut_short)
    if not hints or trials.conflict([]):
        hints = []
    minimal = not hints or shrink(hints, trials.conflict)
    remedies = _remedies(problem, hints, trials, run)
    if problem.words is not None:
        # So far only the blocks have been placed, so each remedy must be filled too.
        remedies = list(trials.working(remedies, finder_for))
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
        cut_short=trials.cut_short,
    )


class _Trials:
    """Brief searches of a problem's variants. It remembers whether the clock stopped any."""

    def __init__(self, problem: LayoutProblem, run: Run) -> None:
        self._problem, self._run = problem, run
        self.cut_short = False

    @contextmanager
    def _attempt(self) -> Iterator[None]:
        """End a block quietly at any limit. More time would not help with effort or memory."""
        try:
            with suppress(OutOfEffort, MemoryError):
                yield
        except OutOfTime:
            self.cut_short = True

    def conflict(self, hints: Sequence[Hint]) -> bool | None:
        """Whether no layout has these hints, or None if that was not settled."""
        with self._attempt():
            return not some_layouts(with_only(self._problem, hints), 1, "auto", self._run)
        return None

    def working(
        self, remedies: Iterable[Remedy], finder_for: FinderFor | None = None
    ) -> Iterator[Remedy]:
        """Yield the remedies that give a layout or, with `finder_for`, a filled one."""
        for remedy in remedies:
            changed = remedy.apply(self._problem)
            brief = self._run.aside(min(_SECONDS_PER_REMEDY, self._run.remaining / 4))
            with self._attempt():
                if finder_for:
                    found = list(islice(finder_for(changed, "auto", brief).grids(), 1))
                else:
                    found = some_layouts(changed, 1, "auto", brief)
                if found:
                    yield remedy

    def slips(self, run: Run, retyped: bool) -> Iterator[Remedy]:
        """Yield the corrections that work: those of one number, or else all the other kinds."""
        problem = self._problem
        assert problem.numbering
        with self._attempt():
            candidates = [c for c in corrections(problem.numbering, run) if c.is_retyped == retyped]
            found = verified(candidates, LayoutFamily.of(problem), Shape.of(problem), run)
            yield from islice(found, MOST_CORRECTIONS)

    def other_shapes(self, run: Run) -> list[Remedy]:
        """Find another size or style, with another symmetry only if that is needed too."""
        problem, own = self._problem, Shape.of(self._problem)
        assert problem.numbering
        ranked = likely_shapes(problem.numbering, None, {own.symmetry, *SYMMETRIC})
        shapes = [(cost, s) for cost, s in ranked if s._replace(symmetry=own.symmetry) != own]
        family, brief = LayoutFamily.of(problem), run.aside(effort=_EFFORT_FOR_OTHER_SHAPES)
        found: dict[tuple[str, str], Remedy] = {}
        with self._attempt():
            for fit in find_fits(family, shapes, _PATIENCE_FOR_OTHER_SHAPES, "auto", brief):
                new = fit.problem
                if (new.size, new.style) not in found or new.symmetry == problem.symmetry:
                    named = {name: getattr(new, name) for name in ("size", "symmetry", "style")}
                    changed = {n: x for n, x in named.items() if x != getattr(problem, n)}
                    text = setting(**changed).text
                    found[new.size, new.style] = _Change(text, Shape.of(new)._asdict())
        return list(found.values())[:_MOST_SHAPES]


def _remedies(problem: LayoutProblem, hints: list[Hint], trials: _Trials, run: Run) -> list[Remedy]:
    """List the changes that work: mistyped numbers, then hints in the conflict, then the shape."""
    remedies = list(trials.working(_hint_changes(problem, hints)))
    slips: list[Remedy] = []
    doubts_numbers = problem.numbering and not remedies
    if doubts_numbers:
        slips += trials.slips(run, retyped=True)
    elif any(hint.kind in ("length", "answer") for hint in hints):
        # The numbers may fit by chance, and leave a length on the wrong entry.
        remedies += trials.slips(run.aside(run.remaining / 2), retyped=True)
    symmetric = [symmetry for symmetry in Symmetry if symmetry != Symmetry.NONE]
    remedies += trials.working(_symmetry_changes(problem, symmetric))
    if doubts_numbers and not slips:
        remedies += trials.other_shapes(run.aside(run.remaining / 2))
    if doubts_numbers:
        slips += trials.slips(run.aside(run.remaining * 0.8), retyped=False)
    # Nearly any list of numbers fits some grid with no symmetry, so a slip is the better guess.
    if not slips:
        remedies += trials.working(_symmetry_changes(problem, [Symmetry.NONE]))
    if not problem.allow_blank_edges:
        remedies += trials.working([_setting(allow_blank_edges=True)])
    return slips[:MOST_CORRECTIONS] + remedies


def _setting(**changes: Any) -> Remedy:
    return _Change(setting(**changes).text, changes)


def _hint_changes(problem: LayoutProblem, conflict: list[Hint]) -> Iterator[Remedy]:
    if any(hint.kind == "start" for hint in conflict):
        columns = range(1, problem.width + 1)
        yield from (_setting(start=column) for column in columns if column != problem.start)
    for hint in conflict:
        if hint.kind != "start":
            without = with_only(problem, [other for other in hints_in(problem) if other != hint])
            changes = {n: new for n, new in vars(without).items() if new != getattr(problem, n)}
            yield DropHint(f"drop the hint that {hint}", changes, hint)


def _symmetry_changes(problem: LayoutProblem, among: Sequence[Symmetry]) -> Iterator[Remedy]:
    for symmetry in among:
        is_possible = problem.height == problem.width or not needs_square(symmetry)
        if is_possible and problem.symmetry not in (symmetry, Symmetry.NONE):
            yield _setting(symmetry=symmetry)


def _conflicting_numbers(problem: LayoutProblem, run: Run) -> tuple[list[int], bool]:
    """Find the smallest conflict that there is time for, and whether it is minimal."""
    from crossword_cp.solvers.isolation import in_child

    found: tuple[list[int], bool] = [], False
    with (
        suppress(OutOfTime, MemoryError),
        closing(in_child(_CONFLICTING_NUMBERS, problem, run=run)) as cores,
    ):
        for core in cores:
            found = core
    return found
