"""Hold an encoding to brute force: every grid of a small problem, put to the checker."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from random import Random

from crossword_cp.api.searches import count, solve
from crossword_cp.errors import InputError
from crossword_cp.experiments.export.exported import REGISTRIES
from crossword_cp.experiments.export.whole_model import Problem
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

_Case = tuple[Problem, set[Grid], str]
"""A problem, its solutions, and what a person needs to try it again."""


@dataclass
class Verdict:
    kind: str
    abilities: list[str] = field(default_factory=list)
    problems: int = 0
    solutions: int = 0
    fault: str | None = None
    """The first, with its problem. The smallest problems are tried first."""


def verify(name: str, problem: str | None = None, timeout: float = 10.0) -> Iterator[Verdict]:
    """A verdict for each problem that the encoding solves."""
    encodings, refusals = {}, []
    for kind in [problem] if problem else REGISTRIES:
        try:
            encodings[kind] = choose(name, REGISTRIES[kind])
        except InputError as error:
            refusals.append(str(error))
    if not encodings:
        raise InputError("; ".join(dict.fromkeys(refusals)))
    for kind, encoding in encodings.items():
        offers = {
            "listing": True,
            "counting": encoding.can(Counts),
            "best": encoding.can(Optimises),
        }
        verdict = Verdict(kind, [ability for ability, is_offered in offers.items() if is_offered])
        cases = [
            _fill(Random(seed)) if kind == "fill" else _layout(Random(seed), _styles(encoding))
            for seed in range(PROBLEMS)
        ]
        for seed, (case, expected, text) in enumerate(sorted(cases, key=lambda each: len(each[2]))):
            try:
                fault = next(
                    _faults(case, expected, verdict.abilities, name, timeout, seed % 3), None
                )
            except RuntimeError as error:
                fault = f"failed: {error}"
            if fault:
                verdict.fault = f"{name} {fault}\nwith seed {seed % 3}, on {text}"
                break
            verdict.problems += 1
            verdict.solutions += len(expected)
        yield verdict


def _faults(
    problem: Problem,
    expected: set[Grid],
    abilities: list[str],
    name: str,
    timeout: float,
    seed: int,
) -> Iterator[str]:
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
    """The words of one fill are planted in the list, so that many problems have solutions."""
    letters, height, width = (
        random.choice(["AB", "AB", "ABC"]),
        random.randint(1, 4),
        random.randint(2, 4),
    )
    answer = Grid(random.choices([*letters * 3, BLOCK], k=width) for _ in range(height))
    cells = list(answer.white_cells())
    most = min(len(cells), int(math.log(_MOST_FILLS, len(letters))))
    empty = random.sample(cells, max(most - random.choice([0, 0, 1, 2]), min(most, 1)))
    texts = [space.pattern for space in spaces(answer) if random.random() < 0.95]
    texts += [
        "".join(random.choices(letters, k=random.randint(1, 4)))
        for _ in range(random.randint(4, 24))
    ]
    scores = {text: random.choice([20, 50, 50, 60, 90]) for text in texts}
    grid, allow_repeats = answer.with_cells(dict.fromkeys(empty, EMPTY)), random.random() < 0.5
    problem = FillProblem(grid, WordList(scores.items()), allow_repeats=allow_repeats)
    faults = FillChecker(problem).faults
    every = (
        grid.with_cells(dict(zip(empty, each, strict=True)))
        for each in product(letters, repeat=len(empty))
    )
    listed = " ".join(f"{text};{score}" for text, score in sorted(scores.items()))
    text = f"the grid {_line(grid)}{' with --allow-repeats' * allow_repeats} and the words {listed}"
    return problem, {each for each in every if not faults(each)}, text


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
    clues = (
        Numbering.of(Grid(random.choice(valid)))
        if valid and problem.style == AMERICAN.name and random.random() < 0.6
        else None
    )
    problem = replace(problem, numbering=clues, start=random.choice([None, None, None, 1, 2]))
    text = (
        f"layout --size {height}x{width} --symmetry {symmetry} --style {problem.style} "
        f"--min-length {problem.min_length}{' --allow-blank-edges' * problem.allow_blank_edges}"
    )
    text += f" --start {problem.start}" if problem.start else ""
    for flag, numbers in (("across", clues.across), ("down", clues.down)) if clues else ():
        text += f" --{flag} {','.join(map(str, numbers))}"
    return problem, {Grid(rows) for rows in valid if not block_faults(problem, rows)}, text


def _styles(encoding: Encoding) -> list[str]:
    plugin = plugins.load(encoding.plugin) if encoding.plugin else None
    return list(getattr(plugin, "STYLES", [AMERICAN.name]))


def _score(problem: FillProblem, grid: Grid) -> float:
    filled = (space for space in spaces(problem.grid) if EMPTY in space.pattern)
    return sum(
        problem.words.score("".join(grid[cell] for cell in space.cells)) or 0 for space in filled
    )


def _line(grid: Grid) -> str:
    return "/".join(grid.rows)
