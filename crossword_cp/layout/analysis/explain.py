"""Why no layout fits, and which single changes might let one."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Any

from crossword_cp.layout.analysis.fits import Candidate, FinderFor, RankedSearch
from crossword_cp.layout.analysis.hints import Hint, hints_in, with_only
from crossword_cp.layout.analysis.slips import slips
from crossword_cp.layout.family import LayoutFamily, Ranking, likely_shapes
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solve import LayoutFinder, some_layouts
from crossword_cp.puzzle.numbering import NumberingError
from crossword_cp.solvers.explanation import Explanation, Premise, Remedy, setting, shrink
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.summary import Summary

_CONFLICTING_NUMBERS = "crossword_cp.layout.analysis.sat_questions:conflicting_numbers"
# Proving a set of numbers minimal can take far longer than finding a useful one, and matters
# little beside a remedy.
_SECONDS_FOR_NUMBERS, _SECONDS_BESIDE_A_REMEDY = 20.0, 1.0
# The costs of being wrong about each thing, on the scale of the costs of shapes and of slips.
_WRONG_HINT, _WRONG_EDGES = 2.0, 4.5
_WRONG_SHAPE = {"size": 3.5, "symmetry": 1.5, "style": 1.5}
_SHAPES_PER_CHANGE, _OTHER_SHAPES = 12, 150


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
    """A remedy that applies to a problem, and to a family of them."""

    def apply(self, problem: Any) -> Any:
        if isinstance(problem, LayoutFamily):
            return problem.changed(**self.changes)
        return super().apply(problem)


@dataclass(frozen=True)
class DropHint(_Change):
    """The remedy of forgetting one hint."""

    hint: Hint


def explain_layout(
    given: LayoutProblem | LayoutFamily,
    summary: Summary,
    run: Run,
    finder_for: FinderFor = LayoutFinder,
) -> Explanation:
    """Given that there is no solution, say as much as there is time for.

    Only a single problem has a conflict. With a word list, `finder_for` must fill the layouts too.
    """
    family = given if isinstance(given, LayoutFamily) else LayoutFamily.of(given)
    problem, found = family.likeliest, Explanation(summary=summary)
    hints = list(hints_in(problem))

    def conflicts(some: Sequence[Hint]) -> bool | None:
        with suppress(MemoryError):
            return not some_layouts(with_only(problem, some), 1, "auto", run)
        return None

    try:
        if problem.words is not None and not conflicts(hints):
            return found
        if family.is_one_problem and hints:
            hints = [] if conflicts([]) else hints
            found = replace(found, minimal=bool(hints) and shrink(hints, conflicts))
    except OutOfTime:
        return replace(found, cut_short=True)
    # The style of a problem may be only the default, so the others are tried too.
    changes = possible_changes(replace(family, style=None), family.searched(), run, hints)
    found = with_remedies(found, family, changes, finder_for, run)
    if not family.is_one_problem:
        return found
    if hints or not (clues := problem.numbering):
        return replace(found, conflict=tuple(hints))
    brief = run.aside(_SECONDS_BESIDE_A_REMEDY if found.remedies else _SECONDS_FOR_NUMBERS, None)
    numbers, minimal = _conflicting_numbers(with_only(problem, []), brief)
    conflict = tuple(NumberStarts(n, n in clues.across, n in clues.down) for n in numbers)
    return replace(found, conflict=conflict, minimal=minimal)


def with_remedies(
    found: Explanation,
    family: LayoutFamily,
    changes: Iterable[Candidate],
    finder_for: FinderFor,
    run: Run,
) -> Explanation:
    """Add the likeliest changes that work. Only the run's own time limit cuts this short."""
    search = RankedSearch(family, finder_for, "auto", run)
    try:
        list(search.fits([], changes))
    except OutOfTime:
        found = replace(found, cut_short=True)
    return replace(found, remedies=tuple(search.remedies))


def possible_changes(
    family: LayoutFamily, shapes: Ranking, run: Run, suspects: Sequence[Hint] | None = None
) -> Iterator[Candidate]:
    """Yield the single changes to what the user gave, whose own shapes are `shapes`.

    The hints that may be wrong are the `suspects`, or else all. A named style is never changed.
    """
    problem = next(family.usable(shape for _, shape in shapes))
    changes = list(_hint_changes(problem, hints_in(problem) if suspects is None else suspects))
    if not problem.allow_blank_edges:
        changes.append((_WRONG_EDGES, _setting(allow_blank_edges=True)))
    if family.numbering:
        changes += [(slip.cost, slip) for slip in slips(family.numbering, run)]
    yield from _on_shapes(changes, shapes)
    yield from _other_shapes(family, shapes)


def possible_slips(error: NumberingError, family: LayoutFamily, run: Run) -> Iterator[Candidate]:
    """Yield the changes that could mend lists which have a gap or are out of order."""
    if found := slips(error, run):
        yield from _on_shapes([(s.cost, s) for s in found], found[0].apply(family).ranking())


def _on_shapes(changes: Sequence[tuple[float, Remedy]], shapes: Ranking) -> list[Candidate]:
    """Pair each change with the likeliest shapes; with more of them if the changes are few."""
    most = max(_SHAPES_PER_CHANGE, _OTHER_SHAPES // max(len(changes), 1))
    return [
        Candidate(shape_cost + cost, shape, remedy)
        for shape_cost, shape in shapes[:most]
        for cost, remedy in changes
    ]


def _hint_changes(
    problem: LayoutProblem, suspects: Iterable[Hint]
) -> Iterator[tuple[float, Remedy]]:
    hints = list(hints_in(problem))
    whole = vars(with_only(problem, hints))
    for hint in suspects:
        if hint.kind == "start":
            columns = (c for c in range(1, problem.width + 1) if c != problem.start)
            yield from ((_WRONG_HINT, _setting(start=column)) for column in columns)
        else:
            without = vars(with_only(problem, [other for other in hints if other != hint]))
            changes = {name: new for name, new in without.items() if new != whole[name]}
            yield _WRONG_HINT, DropHint(f"drop the hint that {hint}", changes, hint)


def _other_shapes(family: LayoutFamily, own: Ranking) -> list[Candidate]:
    """List the likeliest shapes with a size, a symmetry or a style that none of `own` has."""
    allowed = {name: {getattr(shape, name) for _, shape in own} for name in _WRONG_SHAPE}
    styles = [family.style] if family.style else None
    # A size that was given is not doubted for being rare, nor is the same size on its side.
    sizes = {*family.sizes, *(size[::-1] for size in family.sizes)}
    ranked = likely_shapes(family.numbering, sizes or None, None, styles)
    if family.numbering and sizes:
        ranked += likely_shapes(family.numbering, None, None, styles)
    others = []
    for cost, shape in ranked:
        if wrong := [name for name in allowed if getattr(shape, name) not in allowed[name]]:
            others.append((cost + sum(_WRONG_SHAPE[name] for name in wrong), shape, wrong))
    return [
        Candidate(cost, shape, _setting(**{name: getattr(shape, name) for name in wrong}))
        for cost, shape, wrong in sorted(others)[:_OTHER_SHAPES]
    ]


def _setting(**changes: Any) -> Remedy:
    text = setting(**changes).text
    if size := changes.pop("size", None):
        changes["height"], changes["width"] = map(int, size.split("x"))
    return _Change(text, changes)


def _conflicting_numbers(problem: LayoutProblem, run: Run) -> tuple[list[int], bool]:
    """Find the smallest conflict that there is time for, and whether it is minimal."""
    from crossword_cp.solvers.isolation import in_child

    found: tuple[list[int], bool] = [], False
    cores = in_child(_CONFLICTING_NUMBERS, problem, run=run)
    with suppress(OutOfTime, MemoryError), closing(cores):
        for core in cores:
            found = core
    return found
