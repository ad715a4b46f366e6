"""Why no layout fits, and which single change would let one."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from crossword_cp.errors import Setting
from crossword_cp.layout.analysis.hints import Hint, hints_in, with_only
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solve import some_layouts
from crossword_cp.puzzle.symmetry import Symmetry, needs_square
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.explanation import ChangeSetting, Diagnosis, Premise, Remedy, shrink
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.search import Summary

_NUMBER_CORE = Encoding("sat", "crossword_cp.layout.analysis.number_core", isolated=True)
_SECONDS_PER_REMEDY = 2.0
# Proving a set of numbers minimal can take far longer than finding a useful one.
_SECONDS_FOR_NUMBERS = 20.0


@dataclass(frozen=True)
class NumberStarts(Premise):
    number: int
    across: bool
    down: bool

    def __str__(self) -> str:
        one_way = f"{'Across' if self.across else 'Down'} only"
        return f"{self.number} is {'Across and Down' if self.across and self.down else one_way}"


@dataclass(frozen=True)
class DropHint(Remedy):
    hint: Hint

    def __str__(self) -> str:
        return f"drop the hint that {self.hint}"


def explain_layout(problem: LayoutProblem, summary: Summary, run: Run) -> Diagnosis:
    """Given that the problem is impossible, say as much as there is time for."""

    def fits(changed: LayoutProblem, seconds: float) -> bool | None:
        with suppress(OutOfTime, MemoryError):
            return bool(some_layouts(changed, 1, "auto", run.aside(seconds)))
        return None

    def conflicts(hints: Sequence[Hint]) -> bool | None:
        found = fits(with_only(problem, hints), run.remaining)
        return None if found is None else not found

    if problem.words is not None and fits(problem, run.remaining) is not False:
        return Diagnosis(summary=summary)
    hints = list(hints_in(problem))
    minimal = not hints or shrink(hints, conflicts)
    remedies = [
        remedy
        for remedy, changed in _changes(problem, hints)
        if fits(changed, min(_SECONDS_PER_REMEDY, run.remaining / 4))
    ]
    conflict: Sequence[Premise] = hints
    if not hints and (clues := problem.numbering):
        numbers, minimal = _conflicting_numbers(with_only(problem, []), run)
        conflict = [NumberStarts(n, n in clues.across, n in clues.down) for n in numbers]
    return Diagnosis(summary=summary, conflict=conflict, minimal=minimal, remedies=remedies)


def _changes(
    problem: LayoutProblem, conflict: list[Hint]
) -> Iterator[tuple[Remedy, LayoutProblem]]:
    if any(hint.kind == "start" for hint in conflict):
        for column in range(1, problem.width + 1):
            if column != problem.start:
                yield ChangeSetting(Setting.START, str(column)), replace(problem, start=column)
    for hint in conflict:
        if hint.kind != "start":
            others = [other for other in hints_in(problem) if other != hint]
            yield DropHint(hint), with_only(problem, others)
    for symmetry in Symmetry:
        is_possible = problem.height == problem.width or not needs_square(symmetry)
        if is_possible and problem.symmetry not in (symmetry, Symmetry.NONE):
            yield ChangeSetting(Setting.SYMMETRY, symmetry), replace(problem, symmetry=symmetry)
    if not problem.allow_blank_edges:
        yield ChangeSetting(Setting.ALLOW_BLANK_EDGES), replace(problem, allow_blank_edges=True)


def _conflicting_numbers(problem: LayoutProblem, run: Run) -> tuple[list[int], bool]:
    found: tuple[list[int], bool] = [], False
    brief = run.aside(_SECONDS_FOR_NUMBERS, wanted=None)
    with (
        suppress(OutOfTime, MemoryError),
        closing(_NUMBER_CORE.call("conflicting_numbers", problem, brief)) as cores,
    ):
        for core in cores:
            found = core
    return found
