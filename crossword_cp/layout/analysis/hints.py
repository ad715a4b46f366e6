"""Hints as values, which can be taken out of a problem and put back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from crossword_cp.layout.fragment import Fragment
from crossword_cp.layout.problem import UNKNOWN, LayoutProblem, Span
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, describe_cell
from crossword_cp.puzzle.numbering import Numbering, span_text
from crossword_cp.solvers.explanation import Premise

_COLOURS = {BLOCK: "a block", EMPTY: "white"}


@dataclass(frozen=True)
class Hint(Premise):
    """One fact about a layout, beyond its clue numbers. `clue` only points at an entry."""

    kind: Literal[
        "start", "length", "answer", "position", "row", "cell", "fragment", "entries", "blocks",
        "size", "symmetry", "clue",
    ]  # fmt: skip
    subject: str
    """A slot's name, a clue number, a row, or a cell as `row,column`; all counted from 1."""
    value: str

    @classmethod
    def of_cell(cls, cell: Cell, text: str) -> "Hint":
        return cls("cell", f"{cell[0] + 1},{cell[1] + 1}", text)

    @property
    def cell(self) -> Cell | None:
        """The cell that the hint is about, if its kind is `cell` or `position`."""
        if self.kind not in ("cell", "position"):
            return None
        row, column = map(int, (self.subject if self.kind == "cell" else self.value).split(","))
        return row - 1, column - 1

    def __str__(self) -> str:
        subject, value = self.subject, self.value
        where = describe_cell(self.cell) if self.cell else ""
        return {
            "start": f"square 1 is in column {value}",
            "length": f"{subject} has length {value}",
            "answer": f"{subject} is {value}",
            "position": f"number {subject} is at {where}",
            "row": f"row {subject} is {value}",
            "cell": f"{where} is {_COLOURS.get(value, value)}",
            "fragment": f"{value} lies {f'at number {subject}' if subject else 'somewhere'}",
            "entries": f"the number of entries is {value}",
            "blocks": f"the number of blocks is {value}",
            "size": f"the likeliest size is {value}",
            "symmetry": f"the likeliest symmetry is {value}",
            "clue": f"the length of {subject} would settle most",
        }[self.kind]


def hints_in(problem: LayoutProblem) -> Iterator[Hint]:
    if problem.start:
        yield Hint("start", "1", str(problem.start))
    if numbering := problem.numbering:
        yield from (Hint("length", name, str(size)) for name, size in numbering.lengths.items())
        yield from (Hint("answer", name, answer) for name, answer in numbering.answers.items())
        for name, span in numbering.length_ranges.items():
            yield Hint("length", name, "{}-{}".format(*span))
    if problem.entries:
        yield Hint("entries", "", span_text(*problem.entries))
    if problem.blocks and not problem.grid_style.limits_blocks:
        yield Hint("blocks", "", span_text(*problem.blocks))
    for each in problem.fragments:
        yield Hint("fragment", str(each.number or ""), "/".join(each.rows))
    for number, (r, c) in problem.positions.items():
        yield Hint("position", str(number), f"{r + 1},{c + 1}")
    yield from (
        Hint("row", str(r), row) for r, row in enumerate(problem.drawn, 1) if row.strip("?")
    )


def with_only(problem: LayoutProblem, hints: Sequence[Hint]) -> LayoutProblem:
    """The problem with these hints in place of its own."""

    def of(kind: str) -> dict[str, str]:
        return {hint.subject: hint.value for hint in hints if hint.kind == kind}

    def range_of(kind: str) -> Span | None:
        if not of(kind):
            return None
        ends = of(kind)[""].split("-")
        return int(ends[0]), int(ends[-1])

    spans = [(hint.subject, hint.value.split("-")) for hint in hints if hint.kind == "length"]
    numbering = problem.numbering and Numbering(
        problem.numbering.across,
        problem.numbering.down,
        lengths={name: int(span[0]) for name, span in spans if len(span) == 1},
        length_ranges={name: (int(span[0]), int(span[1])) for name, span in spans if span[1:]},
        answers=of("answer"),
    )
    rows = [list(of("row").get(str(r + 1), UNKNOWN * problem.width)) for r in range(problem.height)]
    for hint in hints:
        if hint.kind == "cell" and hint.cell:
            rows[hint.cell[0]][hint.cell[1]] = hint.value
    return replace(
        problem,
        numbering=numbering,
        start=int(of("start")["1"]) if of("start") else None,
        positions={int(h.subject): h.cell for h in hints if h.kind == "position" and h.cell},
        fragments=[
            Fragment(hint.value.split("/"), int(hint.subject) if hint.subject else None)
            for hint in hints
            if hint.kind == "fragment"
        ],
        drawn=list(map("".join, rows)),
        entries=range_of("entries"),
        # Where the style limits the blocks, their number is a rule and not a hint.
        blocks=problem.blocks if problem.grid_style.limits_blocks else range_of("blocks"),
    )
