"""The cells that every layout shares, found without counting the layouts if there are many."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from random import Random

from crossword_cp.layout.problem import UNKNOWN, Pattern
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.puzzle.grid import BLOCK, EMPTY
from crossword_cp.solvers.summary import Summary

_BACKBONE = "crossword_cp.layout.analysis.sat_questions:backbone"
_LAYOUTS_DRAWN = 200


@dataclass(frozen=True, kw_only=True)
class CertainCells:
    """The cells that all layouts share. Unless `complete`, the summary counts the layouts seen."""

    summary: Summary
    certain: tuple[str, ...]
    """Rows of `#` for a certain block, `.` for a certain white cell, and `?`."""
    settled: int
    """How many cells, in reading order, were decided before it stopped. The rest are `?` too."""
    layouts: tuple[Pattern, ...]
    """Some of the layouts, as unlike each other as came cheaply."""

    def __str__(self) -> str:
        return "\n".join(self.certain) if self.settled else str(self.summary)


def certain_marks(odds: Iterable[float]) -> str:
    return "".join({0.0: EMPTY, 1.0: BLOCK}.get(share, UNKNOWN) for share in odds)


def find_certain(
    finder: LayoutFinder, until: Callable[[str], object] | None = None
) -> CertainCells:
    """Settle the cells in reading order, until `until` is true of their marks or time runs out."""
    problem, run, recorder = finder.problem, finder.run, finder.recorder
    marks, layouts = "", list[Pattern]()
    with recorder.recording():
        if not has_backbone(finder):
            every, random = finder.solution_set(), Random(run.seed)
            marks = certain_marks(every.odds()) if every.total else ""
            few = every.total <= _LAYOUTS_DRAWN
            draws = (random.randrange(every.total) for _ in range(_LAYOUTS_DRAWN))
            layouts += map(every.pattern, range(every.total) if few else draws)
            run.progress.count, recorder.complete = every.total, True
        else:
            run = replace(run, wanted=None)
            steps = finder.encoding.in_child(_BACKBONE, finder.encoding.module, problem, run=run)
            with closing(steps):
                for marks, layout in steps:
                    if layout:
                        finder.checked(layout)
                        layouts.append(layout)
                    run.progress.count = len(layouts)
                    run.progress.note = f"{len(marks)} cells settled"
                    if until and until(marks):
                        break
                    run.tick()
            recorder.complete = not layouts or (len(marks) == problem.cells and len(layouts) == 1)
    rows, summary = problem.rows_of(marks), recorder.result()
    return CertainCells(summary=summary, certain=rows, settled=len(marks), layouts=tuple(layouts))


def has_backbone(finder: LayoutFinder) -> bool:
    """Whether its encoding can prove cells certain without holding all the layouts."""
    encoding = finder.encoding
    return encoding.exports == "cnf" and not encoding.plugin and finder.problem.words is None
