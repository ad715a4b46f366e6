"""Hold an encoding to brute force: every grid of a small problem, put to the checker."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from random import Random
from typing import NamedTuple

from crossword_cp.api.searches import count, solve
from crossword_cp.errors import InputError, Message, Parameter, joined
from crossword_cp.experiments.export.exported import REGISTRIES
from crossword_cp.experiments.export.whole_model import Problem
from crossword_cp.experiments.suite import settings_from
from crossword_cp.fill.abilities import Optimises
from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.optimise.best import best_fills
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tabulate import spaces
from crossword_cp.layout.checker import block_faults
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Grid
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.style import AMERICAN
from crossword_cp.puzzle.symmetry import Symmetry, needs_square, orbit
from crossword_cp.puzzle.words import WordList
from crossword_cp.solvers.abilities import Counts
from crossword_cp.solvers.encoding import Encoding, choose
from crossword_cp.solvers.extensions import plugins
from crossword_cp.solvers.run import Run

PROBLEMS = 90
_MOST_FILLS, _MOST_ORBITS = 1024, 13


class _Case(NamedTuple):
    problem: Problem
    solutions: set[Grid]
    text: str
    """What a person needs to try the problem again."""


@dataclass(frozen=True)
class Verification:
    """How one encoding fared against brute force, on fills or on layouts."""

    encoding: str
    problem: str
    """`fill` or `layout`."""
    abilities: list[str]
    """What was tested: `listing`, and perhaps `counting` and `best`."""
    problems: int
    solutions: int
    fault: str | None
    """The first wrong answer, with its problem. The smallest problems are tried first."""

    def __str__(self) -> str:
        checked = f"{self.problems} {self.problem} problems with {self.solutions:,} solutions"
        agreement = f"agrees with brute force on {checked}: {', '.join(self.abilities)}"
        return self.fault or f"{self.encoding} {agreement}"


def verify_encoding(
    name: str, *, problem: str | None = None, timeout: float = 10.0
) -> list[Verification]:
    """Hold an encoding to brute force on small random problems, of each kind that it solves.

    `problem` is `fill` or `layout`, to test only that kind. `timeout` is for each search.
    """
    settings_from({"timeout": timeout, "problem": problem or "fill"})
    encodings, refusals = {}, []
    for kind in [problem.lower()] if problem else REGISTRIES:
        try:
            encodings[kind] = choose(name, REGISTRIES[kind])
        except InputError as error:
            refusals.append(error.message)
    if not encodings:
        raise InputError(joined("; ", dict.fromkeys(refusals)))
    return [_verify(name, kind, encoding, timeout) for kind, encoding in encodings.items()]


def _verify(name: str, kind: str, encoding: Encoding, timeout: float) -> Verification:
    offers = {"listing": True, "counting": encoding.can(Counts), "best": encoding.can(Optimises)}
    abilities = [ability for ability, is_offered in offers.items() if is_offered]
    cases = [
        _fill(Random(seed)) if kind == "fill" else _layout(Random(seed), _styles(encoding))
        for seed in range(PROBLEMS)
    ]
    solutions = 0
    for passed, case in enumerate(sorted(cases, key=lambda each: len(each.text))):
        seed = passed % 3
        try:
            fault = next(_faults(case, abilities, name, timeout, seed), None)
        except RuntimeError as error:
            fault = f"failed: {error}"
        if fault:
            report = Message(f"{name} {fault}\nwith seed {seed}, on ", case.text)
            return Verification(name, kind, abilities, passed, solutions, report)
        solutions += len(case.solutions)
    return Verification(name, kind, abilities, len(cases), solutions, None)


def _faults(
    case: _Case, abilities: list[str], name: str, timeout: float, seed: int
) -> Iterator[str]:
    problem, expected, _ = case
    found: set[Grid] = set()
    for grid in (search := solve(problem, encoding=name, timeout=timeout, seed=seed)):
        if grid in found:
            yield f"gave {_line(grid)} twice"
        found.add(grid)
    if not search.summary.complete:
        yield f"did not end within {timeout:g} s"
    yield from (f"missed {line}" for line in sorted(map(_line, expected - found)))
    if "counting" in abilities:
        counted = count(problem, encoding=name, timeout=timeout, seed=seed)
        if not counted.complete or counted.count != len(expected):
            yield f"counted {counted.count} solutions, not {len(expected)}"
    if "best" in abilities and isinstance(problem, FillProblem) and expected:
        top = max(_score(problem, grid) for grid in expected)
        filler = Filler(problem, name, Run(timeout=timeout, seed=seed))
        search = best_fills(filler, False)
        bounds = [filler.recorder.findings.bound or 0.0 for _ in search]
        if not search.summary.optimal:
            yield f"did not prove a fill the best within {timeout:g} s"
        if not math.isclose(search.summary.score or 0, top):
            yield f"took {search.summary.score:g} for the best score, but that is {top:g}"
        if min(bounds) < top - 1e-6:
            yield f"gave the bound {min(bounds):g}, but a fill scores {top:g}"


def _fill(random: Random) -> _Case:
    """Make a small fill problem. One fill's words are planted, so that many have solutions."""
    letters = random.choice(["AB", "AB", "ABC"])
    height, width = random.randint(1, 4), random.randint(2, 4)
    answer = Grid(random.choices([*letters * 3, BLOCK], k=width) for _ in range(height))
    cells = list(answer.white_cells())
    most = min(len(cells), int(math.log(_MOST_FILLS, len(letters))))
    empty = random.sample(cells, max(most - random.choice([0, 0, 1, 2]), min(most, 1)))
    texts = [space.pattern for space in spaces(answer) if random.random() < 0.95]
    for _ in range(random.randint(4, 24)):
        texts.append("".join(random.choices(letters, k=random.randint(1, 4))))
    scores = {text: random.choice([20, 50, 50, 60, 90]) for text in texts}
    grid, allow_repeats = answer.with_cells(dict.fromkeys(empty, EMPTY)), random.random() < 0.5
    problem = FillProblem(grid, WordList(scores.items()), allow_repeats=allow_repeats)
    faults = FillChecker(problem).faults
    every = (
        grid.with_cells(dict(zip(empty, each, strict=True)))
        for each in product(letters, repeat=len(empty))
    )
    listed = " ".join(f"{text};{score}" for text, score in sorted(scores.items()))
    text = f"the grid {_line(grid)} and the words {listed}"
    if allow_repeats:
        text = Message(text, ", with ", Parameter("allow_repeats", True))
    return _Case(problem, {each for each in every if not faults(each)}, text)


def _layout(random: Random, styles: list[str]) -> _Case:
    symmetry, orbits = random.choice(list(Symmetry)), set[frozenset[tuple[int, int]]]()
    while not _MOST_ORBITS // 2 < len(orbits) <= _MOST_ORBITS:
        height = random.randint(2, 8)
        width = height if needs_square(symmetry) else random.randint(2, 8)
        cells = list(product(range(height), range(width)))
        orbits = {frozenset(orbit(symmetry, cell, height, width)) for cell in cells}
    problem = LayoutProblem(
        height,
        width,
        symmetry=symmetry,
        style=random.choice(styles),
        allow_blank_edges=random.random() < 0.4,
        min_length=random.choice([2, 3]) if min(height, width) > 3 else 2,
    )
    ordered = sorted(orbits, key=min)
    bits = [
        [next(n for n, each in enumerate(ordered) if (r, c) in each) for c in range(width)]
        for r in range(height)
    ]
    every = (
        ["".join([each[n] for n in row]) for row in bits]
        for each in product(BLOCK + EMPTY, repeat=len(orbits))
    )
    valid = [rows for rows in every if not block_faults(problem, rows)]
    clues = None
    if valid and problem.style == AMERICAN.name and random.random() < 0.6:
        clues = Numbering.of(Grid(random.choice(valid)))
    problem = replace(problem, numbering=clues, start=random.choice([None, None, None, 1, 2]))
    options = {
        "size": f"{height}x{width}",
        "symmetry": str(symmetry),
        "style": problem.style,
        "min_length": problem.min_length,
        "allow_blank_edges": problem.allow_blank_edges,
        "start": problem.start,
        "across": clues and ",".join(map(str, clues.across)),
        "down": clues and ",".join(map(str, clues.down)),
    }
    given = [Parameter(name, value) for name, value in options.items() if value]
    solutions = {Grid(rows) for rows in valid if not block_faults(problem, rows)}
    return _Case(problem, solutions, joined(" ", ["layout", *given]))


def _styles(encoding: Encoding) -> list[str]:
    plugin = plugins.load(encoding.plugin) if encoding.plugin else None
    return list(getattr(plugin, "STYLES", [AMERICAN.name]))


def _score(problem: FillProblem, grid: Grid) -> float:
    filled = (space for space in spaces(problem.grid) if EMPTY in space.pattern)
    entries = ("".join(grid[cell] for cell in space.cells) for space in filled)
    return sum(problem.words.score(entry) or 0 for entry in entries)


def _line(grid: Grid) -> str:
    return "/".join(grid.rows)
