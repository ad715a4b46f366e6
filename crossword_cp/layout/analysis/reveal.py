"""A hint for a solver: one thing that holds of every layout, and as little else as can be."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from crossword_cp.errors import InputError, Parameter
from crossword_cp.layout.analysis.certain import find_certain
from crossword_cp.layout.analysis.hints import Hint, hints_in, with_only
from crossword_cp.layout.problem import UNKNOWN, LayoutProblem, Pattern
from crossword_cp.layout.solve import LayoutFinder, some_layouts
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Grid, parse_slot_name
from crossword_cp.puzzle.numbering import span_text
from crossword_cp.solvers.explanation import Remedy
from crossword_cp.solvers.summary import Status, Summary

TOPICS = ("next", "start", "block", "clue")
_LAYOUTS_LISTED = 30


@dataclass(frozen=True, kw_only=True)
class HintResult:
    """A hint, or why there is none."""

    summary: Summary
    hint: Hint | None
    """None if nothing of the kind is certain and new, or if the status is not `solved`."""
    assumed: LayoutProblem | None = None
    """Where the shape was left open: the problem with the likeliest, of which the hint holds."""
    corrections: tuple[Remedy, ...] = ()
    """Changes to the clue numbers that may be likelier than that shape."""

    def __str__(self) -> str:
        if self.hint is None and self.summary.status == Status.SOLVED:
            return "nothing more is certain"
        return str(self.hint or self.summary)


def topic_named(text: str) -> str:
    """One of the topics, or an entry's name in its short form."""
    if text.lower() in (*TOPICS, "size", "symmetry"):
        return text.lower()
    if not text.strip()[:1].isdigit():
        topics = "size, symmetry, start, block, clue or an entry such as 17A"
        raise InputError(Parameter("about"), f" is {topics}, not {text!r}")
    return "{}{}".format(*parse_slot_name(text))


def reveal(finder: LayoutFinder, about: str = "next") -> HintResult:
    """Give a hint on one of these topics, or the length of an entry such as `17A`.

    `next`: the starting square, then a row at a time. `start`: the starting square.
    `block`: the first block not yet drawn. `clue`: the entry whose length would settle most.
    """
    problem = finder.problem
    if about not in TOPICS:
        return _length(finder, about)
    if about == "clue":
        if not problem.numbering:
            raise InputError("there is no clue to point to without clue numbers")
        found = find_certain(finder)
        hint = _most_telling(problem, found.layouts) if found.settled == problem.cells else None
        return HintResult(summary=found.summary, hint=hint)
    choose = {"next": _next_hint, "start": _start_hint, "block": _next_block}[about]

    def hint_from(marks: str) -> Hint | None:
        # Only whole rows are judged, and the first needs the second: see `_next_hint`.
        rows = len(marks) // problem.width
        if rows < min(2, problem.height):
            return None
        return choose(problem, problem.rows_of(marks[: rows * problem.width]))

    def is_answered(marks: str) -> bool:
        if about == "start" and marks.lstrip(BLOCK).startswith(UNKNOWN):
            return True
        return bool(hint_from(marks))

    found = find_certain(finder, until=is_answered)
    marks = "".join(found.certain)[: found.settled]
    return HintResult(summary=found.summary, hint=hint_from(marks))


def _start_hint(problem: LayoutProblem, certain: Sequence[str]) -> Hint | None:
    start = "".join(certain).lstrip(BLOCK)
    column = (problem.cells - len(start)) % problem.width + 1
    return Hint("start", "1", str(column)) if start.startswith(EMPTY) else None


def _next_hint(problem: LayoutProblem, certain: Sequence[str]) -> Hint | None:
    """Choose the starting square if it is certain and not known, or else the top row with news.

    A first row without its starting square is little help, so a whole second row goes before it.
    """
    drawn = [*problem.drawn, *[UNKNOWN * problem.width] * problem.height]
    start = _start_hint(problem, certain)
    if start and not problem.start and "".join(drawn).lstrip(BLOCK)[0] == UNKNOWN:
        return start
    news = [
        Hint("row", str(number), row)
        for number, (row, known) in enumerate(zip(certain, drawn, strict=False), 1)
        if any(old == UNKNOWN != new for old, new in zip(known, row, strict=True))
    ]
    whole = [hint for hint in news if hint.subject == "2" and UNKNOWN not in hint.value]
    return next(iter(news if start else whole + news), None)


def _next_block(problem: LayoutProblem, certain: Sequence[str]) -> Hint | None:
    drawn = dict(problem.known_cells())
    for at, mark in enumerate("".join(certain)):
        if mark == BLOCK and at not in drawn:
            return Hint.of_cell(divmod(at, problem.width), BLOCK)
    return None


def _most_telling(problem: LayoutProblem, layouts: Sequence[Pattern]) -> Hint | None:
    """The entry whose length leaves the fewest of these layouts, on a geometric average."""
    lengths: dict[str, Counter[int]] = {}
    for layout in layouts:
        for slot in Grid(problem.rows_of(layout)).slots:
            lengths.setdefault(slot.name, Counter())[len(slot.cells)] += 1
    left = {
        name: sum(count * math.log(count) for count in counts.values())
        for name, counts in lengths.items()
        if len(counts) > 1
    }
    return Hint("clue", min(left, key=left.__getitem__), "") if left else None


def _length(finder: LayoutFinder, name: str) -> HintResult:
    """Find an entry's range of lengths: measure a few layouts, then ask for shorter and longer."""
    problem, run, recorder = finder.problem, finder.run, finder.recorder
    if not problem.numbering or problem.words is not None:
        raise InputError("an entry's length is revealed from clue numbers, without a word list")
    others = [hint for hint in hints_in(problem) if (hint.kind, hint.subject) != ("length", name)]
    widest = 1, max(problem.height, problem.width)
    lowest, highest = problem.numbering.length_bounds().get(name, widest)

    def lengths(least: int, most: int) -> list[int]:
        if least > most:
            return []
        narrowed = with_only(problem, [*others, Hint("length", name, span_text(least, most))])
        return measured(narrowed, 1)

    def measured(asked: LayoutProblem, most: int) -> list[int]:
        encoding = finder.encoding.name if asked is problem else "auto"
        grids = some_layouts(asked, most, encoding, run)
        return [len(slot.cells) for grid in grids for slot in grid.slots if slot.name == name]

    # This refuses a name that is not among the clues.
    with_only(problem, [Hint("length", name, "1")])
    hint = None
    with recorder.recording():
        seen = measured(problem, _LAYOUTS_LISTED)
        run.progress.count, recorder.complete = len(seen), len(seen) < _LAYOUTS_LISTED
        while not recorder.complete and (
            beyond := lengths(lowest, min(seen) - 1) or lengths(max(seen) + 1, highest)
        ):
            seen += beyond
        hint = Hint("length", name, span_text(min(seen), max(seen))) if seen else None
    return HintResult(summary=recorder.result(), hint=hint)
