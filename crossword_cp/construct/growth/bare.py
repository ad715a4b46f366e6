"""The blocks of a style that is grown, before there are any words: a SAT solver finds them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from crossword_cp.construct.blocks.annealing import Proposal
from crossword_cp.construct.design import Design
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.theme.placement import Placer, template_of
from crossword_cp.layout.problem import UNKNOWN, LayoutProblem
from crossword_cp.layout.solve import some_layouts
from crossword_cp.native.construct._costs import Assessment
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Grid
from crossword_cp.solvers.run import Run


def drawn_cells(design: Design) -> Grid:
    """Give the template's letters and blocks, with the blocks' images."""
    template, blank = template_of(design), Grid([EMPTY * design.width] * design.height)
    return blank.with_cells(dict.fromkeys(template.blocks, BLOCK) | template.letters)


def bare_grid(design: Design, pattern: Grid, grid: Grid, mean: float | None = None) -> DesignedGrid:
    """Describe a grid that has no theme, and whose looks the annealer has not judged."""
    proposal = Proposal(Placer(design, []).bare, b"", Assessment(0, 0, 0.0, 0.0))
    return DesignedGrid(proposal, pattern, grid, mean)


def has_a_pattern(design: Design, run: Run) -> bool:
    """Whether any legal pattern keeps the template and has the blocks that were asked for."""
    is_plain = not (design.template or design.blocks)
    return is_plain or bool(some_layouts(_rules_of(design), 1, "sat", run))


def empty_grids(design: Design, run: Run) -> Iterator[DesignedGrid]:
    """Yield every legal pattern. Those with the most blocks fill best, so they come first."""
    rules, letters = _rules_of(design), template_of(design).letters
    fewest, most = rules.span_of("blocks")
    for blocks in range(most, fewest - 1, -1):
        exact, given = replace(rules, blocks=(blocks, blocks)), set[Grid]()
        for number in count():
            # Each has its own seed, since one search would list patterns that hardly differ.
            layouts = some_layouts(exact, number + 1, "sat", run.aside(reseed=number))
            if (new := next((each for each in layouts if each not in given), None)) is None:
                break
            given.add(new)
            yield bare_grid(design, pattern := new.with_cells(letters), pattern)


def _rules_of(design: Design) -> LayoutProblem:
    template = template_of(design)
    colours = dict.fromkeys(template.white, EMPTY) | dict.fromkeys(template.blocks, BLOCK)
    drawn = [
        "".join(colours.get((r, c), UNKNOWN) for c in range(design.width))
        for r in range(design.height)
    ]
    return replace(design.rules(), drawn=drawn)
