"""Is a solver's work right so far? It names mistakes, and gives nothing else away."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from crossword_cp.layout.analysis.hints import Hint, hints_in, with_only
from crossword_cp.layout.solve import LayoutFinder, some_layouts
from crossword_cp.solvers.explanation import shrink
from crossword_cp.solvers.run import OutOfTime
from crossword_cp.solvers.summary import Status, Summary

_MOST_MISTAKES = 5


@dataclass(frozen=True, kw_only=True)
class Mistakes:
    """What is wrong in a solver's work so far."""

    summary: Summary
    """`solved` if some layout agrees with all of the work, and `impossible` if none does."""
    mistakes: tuple[tuple[Hint, ...], ...]
    """The first few. Each is a wrong hint or drawn cell, or several that cannot all be right.

    An impossible problem has none if its clue numbers fit no layout, whatever the work.
    """

    def __str__(self) -> str:
        if self.summary.status == Status.SOLVED:
            return "right so far: some layout agrees with all of it"
        lines = [
            f"{'not all right' if len(hints) > 1 else 'wrong'}: {'; '.join(map(str, hints))}"
            for hints in self.mistakes
        ]
        return "\n".join(lines) or str(self.summary)


def check_work(finder: LayoutFinder) -> Mistakes:
    problem, run, recorder = finder.problem, finder.run, finder.recorder
    work = [hint for hint in hints_in(problem) if hint.kind != "row"]
    work += [Hint.of_cell(divmod(at, problem.width), text) for at, text in problem.known_cells()]
    mistakes: list[tuple[Hint, ...]] = []

    def conflicts(hints: Sequence[Hint]) -> bool:
        return not some_layouts(with_only(problem, hints), 1, "auto", run)

    with recorder.recording():
        run.progress.count = len(some_layouts(problem, 1, finder.encoding.name, run))
        recorder.complete = not run.progress.count
    with suppress(OutOfTime, MemoryError):
        if recorder.complete and not conflicts([]):
            while len(mistakes) < _MOST_MISTAKES and conflicts(work):
                shrink(mistake := list(work), conflicts)
                mistakes.append(tuple(mistake))
                work = [hint for hint in work if hint not in mistake]
    return Mistakes(summary=recorder.result(), mistakes=tuple(mistakes))
