"""Every legal pattern for a design, by the SAT layout encoding. It runs in a child process.

It has no taste, so it is asked only when annealing finds nothing: to prove that there is nothing,
or to give the annealer somewhere to start.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations

from crossword_cp.construct.design import Design
from crossword_cp.construct.theme.groups import Group, Option
from crossword_cp.construct.theme.placement import Placer
from crossword_cp.layout.encodings.connectivity import Cuts
from crossword_cp.layout.encodings.sat import grid_rules
from crossword_cp.layout.encodings.totals import require_between
from crossword_cp.puzzle.grid import Cell
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.sat import FALSE, Formula, models

Selectors = list[dict[Option, int]]


def legal_patterns(
    design: Design, groups: list[Group], run: Run
) -> Iterator[tuple[list[Option], list[Cell]]]:
    """white[cell] is true for a letter square; chosen[group][option] if the theme lies there."""
    rules, formula = design.rules(), Formula()
    variables, starts = grid_rules(formula, rules)
    white = {divmod(at, design.width): variable for at, variable in enumerate(variables)}
    placer = Placer(design, groups)
    chosen = require_theme(formula, white, placer)
    require_order(formula, chosen, placer)
    if design.runs:
        require_between(formula, [start for both in starts for start in both], design.runs)
    if design.blocks:
        require_between(formula, [-variable for variable in variables], design.blocks)
    if design.cheaters is not None:
        require_between(formula, cheaters(formula, white), (0, design.cheaters))
    if design.stack:
        places = design.stack_places()
        formula.add(*(formula.all_of(*(white[cell] for cell in cells)) for cells in places))
    shown = sorted({*variables, *(each for group in chosen for each in group.values())})
    for true in models(formula, shown, run, Cuts(rules, variables)):
        options = [option for group in chosen for option in group if group[option] in true]
        yield options, [cell for cell in white if white[cell] in true]


def require_theme(formula: Formula, white: dict[Cell, int], placer: Placer) -> Selectors:
    """Choose an option of each group: its cells are white, its ends blocks, its letters agree."""
    letters: defaultdict[Cell, defaultdict[str, int]] = defaultdict(
        lambda: defaultdict(formula.variable)
    )
    holders: defaultdict[object, list[int]] = defaultdict(list)
    chosen: Selectors = []
    for group in placer.groups:
        chosen.append({})
        for option in group:
            if placement := placer.placed([option]):
                selector = chosen[-1][option] = formula.variable()
                for literal in (
                    *(white[cell] for cell in placement.white - placer.bare.white),
                    *(-white[cell] for cell in placement.black - placer.bare.black),
                    *(letters[cell][text] for cell, text in placement.letters.items()),
                ):
                    formula.add(-selector, literal)
                for leg in (leg for spot in option for leg in spot.legs):
                    holders[leg.row, leg.column, leg.is_down].append(selector)
        formula.add(*chosen[-1].values())
        formula.at_most_one(list(chosen[-1].values()))
    for cell in placer.bare.white | placer.bare.black:
        formula.add(white[cell] if cell in placer.bare.white else -white[cell])
    for rivals in (*(list(each.values()) for each in letters.values()), *holders.values()):
        formula.at_most_one(rivals)
    return chosen


def require_order(formula: Formula, chosen: Selectors, placer: Placer) -> None:
    for own, others in permutations(chosen, 2):
        for option, selector in own.items():
            later = (other for other in others if placer.are_in_order(option + other))
            formula.add(-selector, *(others[other] for other in later))


def cheaters(formula: Formula, white: dict[Cell, int]) -> list[int]:
    """Give each cell a literal for being a block that parts white cells in neither direction."""
    literals = []
    for (r, c), is_white in white.items():
        beside = formula.all_of(white.get((r, c - 1), FALSE), white.get((r, c + 1), FALSE))
        above_and_below = formula.all_of(white.get((r - 1, c), FALSE), white.get((r + 1, c), FALSE))
        literals.append(formula.all_of(-is_white, -beside, -above_and_below))
    return literals
