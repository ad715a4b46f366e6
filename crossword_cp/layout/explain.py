"""Why no layout fits, and which single change would let one."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace

from crossword_cp.explanation import Explanation, shrink
from crossword_cp.layout.hints import Hint, hints_in, with_only
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solve import some_layouts
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.symmetry import Symmetry, needs_square
from crossword_cp.search import Summary
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.run import OutOfTime, Run

_NUMBER_CORE = Encoding("sat", "crossword_cp.layout.number_core", isolated=True)
_SECONDS_PER_REMEDY = 2.0
# Proving a set of numbers minimal can take far longer than finding a useful one.
_SECONDS_FOR_NUMBERS = 20.0


def explain_layout(problem: LayoutProblem, summary: Summary, run: Run) -> Explanation:
    """Given that the problem is impossible, say as much as there is time for."""

    def fits(changed: LayoutProblem, seconds: float) -> bool | None:
        with suppress(OutOfTime, MemoryError):
            return bool(some_layouts(changed, 1, "auto", run.aside(seconds)))
        return None

    def conflicts(hints: Sequence[Hint]) -> bool | None:
        found = fits(with_only(problem, hints), run.remaining)
        return None if found is None else not found

    if problem.words is not None and fits(problem, run.remaining) is not False:
        return Explanation(summary=summary)
    hints = list(hints_in(problem))
    minimal = not hints or shrink(hints, conflicts)
    remedies = [
        text
        for text, changed in _changes(problem, hints)
        if fits(changed, min(_SECONDS_PER_REMEDY, run.remaining / 4))
    ]
    conflict = list(map(str, hints))
    if not hints and problem.numbering:
        numbers, minimal = _conflicting_numbers(with_only(problem, []), run)
        conflict = [_describe(number, problem.numbering) for number in numbers]
    return Explanation(
        summary=summary, conflict=tuple(conflict), minimal=minimal, remedies=tuple(remedies)
    )


def _changes(problem: LayoutProblem, conflict: list[Hint]) -> Iterator[tuple[str, LayoutProblem]]:
    if any(hint.kind == "start" for hint in conflict):
        for column in range(1, problem.width + 1):
            if column != problem.start:
                yield f"--start {column}", replace(problem, start=column)
    for hint in conflict:
        if hint.kind != "start":
            others = [other for other in hints_in(problem) if other != hint]
            yield f"drop the hint that {hint}", with_only(problem, others)
    for symmetry in Symmetry:
        is_possible = problem.height == problem.width or not needs_square(symmetry)
        if is_possible and problem.symmetry not in (symmetry, Symmetry.NONE):
            yield f"--symmetry {symmetry}", replace(problem, symmetry=symmetry)
    if not problem.allow_blank_edges:
        yield "--allow-blank-edges", replace(problem, allow_blank_edges=True)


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


def _describe(number: int, numbering: Numbering) -> str:
    across, down = number in numbering.across, number in numbering.down
    return f"{number} is " + (
        "Across and Down" if across and down else f"{'Across' if across else 'Down'} only"
    )
