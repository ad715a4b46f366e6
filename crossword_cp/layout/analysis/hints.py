"""Hints: the next one for a solver, and the few that an editor must print."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from crossword_cp.layout.checker import blocks_of, layout_faults
from crossword_cp.layout.fragment import Fragment
from crossword_cp.layout.problem import UNKNOWN, LayoutProblem
from crossword_cp.layout.solve import some_layouts
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Grid, describe_cell
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.solvers.explanation import Premise
from crossword_cp.solvers.run import Run

_RIVALS_CONSULTED = 40


@dataclass(frozen=True)
class Hint(Premise):
    """One fact about a layout, beyond its size, symmetry and clue numbers."""

    kind: Literal["start", "length", "answer", "position", "row", "fragment"]
    subject: str
    """A slot's name, a clue number, or a row counted from 1."""
    value: str

    def __str__(self) -> str:
        if self.kind == "position":
            row, column = map(int, self.value.split(","))
            return f"number {self.subject} is at {describe_cell((row - 1, column - 1))}"
        return {
            "start": f"square 1 is in column {self.value}",
            "length": f"{self.subject} has length {self.value}",
            "fragment": f"somewhere is {self.value}",
            "answer": f"{self.subject} is {self.value}",
            "row": f"row {self.subject} is {self.value}",
        }[self.kind]


def hints_in(problem: LayoutProblem) -> Iterator[Hint]:
    if problem.start:
        yield Hint("start", "1", str(problem.start))
    if numbering := problem.numbering:
        yield from (Hint("length", name, str(size)) for name, size in numbering.lengths.items())
        yield from (Hint("answer", name, answer) for name, answer in numbering.answers.items())
        for name, span in numbering.length_ranges.items():
            yield Hint("length", name, "{}-{}".format(*span))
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

    spans = [(hint.subject, hint.value.split("-")) for hint in hints if hint.kind == "length"]
    numbering = problem.numbering and Numbering(
        problem.numbering.across,
        problem.numbering.down,
        lengths={name: int(span[0]) for name, span in spans if len(span) == 1},
        length_ranges={name: (int(span[0]), int(span[1])) for name, span in spans if span[1:]},
        answers=of("answer"),
    )
    places = {int(number): value.split(",") for number, value in of("position").items()}
    return replace(
        problem,
        numbering=numbering,
        start=int(of("start")["1"]) if of("start") else None,
        positions={number: (int(r) - 1, int(c) - 1) for number, (r, c) in places.items()},
        fragments=[
            Fragment(hint.value.split("/"), int(hint.subject) if hint.subject else None)
            for hint in hints
            if hint.kind == "fragment"
        ],
        drawn=[of("row").get(str(r + 1), UNKNOWN * problem.width) for r in range(problem.height)],
    )


def next_hint(problem: LayoutProblem, certain: Sequence[str]) -> Hint | None:
    """The starting square if it is certain and not known; else the next such row; else cells."""
    drawn = [*problem.drawn, *[UNKNOWN * problem.width] * problem.height]
    start, known = ("".join(rows).lstrip(BLOCK) for rows in (certain, drawn))
    if not problem.start and known[0] == UNKNOWN and start[0] == EMPTY:
        return Hint("start", "1", str((problem.cells - len(start)) % problem.width + 1))
    news = [
        Hint("row", str(number), row)
        for number, (row, known) in enumerate(zip(certain, drawn, strict=False), 1)
        if row.count(UNKNOWN) < known.count(UNKNOWN)
    ]
    return min(news, key=lambda hint: UNKNOWN in hint.value, default=None)


def hints_for_uniqueness(
    problem: LayoutProblem, intended: Grid, encoding: str, run: Run
) -> list[Hint]:
    """Further hints that leave only the intended layout, none of which can be spared."""
    given, blocks = list(hints_in(problem)), blocks_of(intended)
    offers = [Hint("start", "1", str(min(intended.numbers)[1] + 1))]
    offers += [Hint("length", slot.name, str(len(slot.cells))) for slot in intended.slots]
    offers += [
        Hint("position", str(n), f"{r + 1},{c + 1}") for (r, c), n in intended.numbers.items()
    ]
    alone = {hint: with_only(problem, [hint]) for hint in offers}

    def rivals(hints: list[Hint], most: int) -> list[Grid]:
        run.tick(f"trying {len(hints)} hints")
        found = some_layouts(with_only(problem, given + hints), most + 1, encoding, run)
        return [Grid(rows) for rows in map(blocks_of, found) if rows != blocks]

    chosen: list[Hint] = []
    while others := rivals(chosen, _RIVALS_CONSULTED):
        while others:
            left = {h: [g for g in others if not layout_faults(alone[h], g)] for h in offers}
            chosen.append(min(offers, key=lambda hint: len(left[hint])))
            others = left[chosen[-1]]
    for hint in list(chosen):
        if not rivals([other for other in chosen if other != hint], 1):
            chosen.remove(hint)
    return sorted(chosen, key=offers.index)
