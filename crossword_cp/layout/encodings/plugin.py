"""Show a layout to a plug-in without its hints, and give the plug-in the protocols."""

from collections.abc import Iterator
from dataclasses import replace
from types import ModuleType
from typing import TYPE_CHECKING

from crossword_cp.errors import InputError, Parameter
from crossword_cp.layout.checker import layout_faults
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.style import AMERICAN
from crossword_cp.solvers.abilities import Counts
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.extensions import plugins
from crossword_cp.solvers.run import Run

if TYPE_CHECKING:
    from crossword_cp.solvers.sat import Formula

FUNCTIONS = ("layouts", "layout_formula")


class LayoutTask(plugins.PluginTask):
    """Place the blocks of a grid."""

    problem: LayoutProblem
    """Its size, clue numbers, symmetry, starting square and rules. It has no other hints."""

    def __init__(self, problem: LayoutProblem, plugin: ModuleType, run: Run) -> None:
        super().__init__(plugin, run)
        if problem.style not in getattr(plugin, "STYLES", [AMERICAN.name]):
            raise InputError("the plug-in cannot honour ", Parameter("style", problem.style))
        clues = problem.numbering
        numbering = clues and Numbering(clues.across, clues.down)
        bare = LayoutProblem(**vars(problem)).without_words()
        # With None, a style's own limit would hide layouts that the problem allows.
        blocks = (0, problem.cells) if problem.grid_style.limits_blocks else None
        bare = replace(bare, drawn=(), positions={}, fragments=(), entries=None, blocks=blocks)
        self.problem = replace(bare, numbering=numbering)


def declare(name: str, source: str) -> Encoding:
    plugin = plugins.require_one_of(source, *FUNCTIONS)
    return Encoding(
        name,
        __name__,
        (Counts,) if hasattr(plugin, "count_layouts") else (),
        # The parts of a layout differ in their hints, which the plug-in does not see.
        divides_well=False,
        isolated=True,
        axes=() if hasattr(plugin, "layouts") else ("solver", "connectivity"),
        exports="cnf" if hasattr(plugin, "layout_formula") else "",
        plugin=source,
    )


class Adapter:
    def __init__(self, source: str) -> None:
        self._plugin = plugins.load(source)

    def solutions(self, problem: LayoutProblem, run: Run) -> Iterator[Pattern]:
        """Yield the plug-in's layouts that fit the hints, which it is not shown."""
        task = LayoutTask(problem, self._plugin, run)
        has_hints = problem.without_words() != task.problem
        width = problem.width
        for pattern in self._patterns(task, run):
            rows = [pattern[at : at + width] for at in range(0, len(pattern), width)]
            if faults := layout_faults(task.problem, grid := Grid(rows)):
                raise RuntimeError(f"the plug-in gave {'/'.join(rows)}, but {faults[0]}")
            if not (has_hints and layout_faults(problem, grid)):
                yield pattern

    def count(self, problem: LayoutProblem, run: Run) -> int:
        task = LayoutTask(problem, self._plugin, run)
        if problem.without_words() != task.problem:
            return sum(1 for _ in self.solutions(problem, run))
        return int(self._plugin.count_layouts(task))

    def encode(self, problem: LayoutProblem, run: Run | None = None) -> "tuple[Formula, list[int]]":
        from crossword_cp.solvers.sat import Formula

        task, formula = LayoutTask(problem, self._plugin, run or Run()), Formula()
        if problem.without_words() != task.problem:
            raise InputError("a plug-in's formula cannot hold hints, such as answers or drawn rows")
        rows = self._plugin.layout_formula(task, formula)
        return formula, [plugins.variable_for(literal, formula) for row in rows for literal in row]

    def _patterns(self, task: LayoutTask, run: Run) -> Iterator[Pattern]:
        if hasattr(self._plugin, "layouts"):
            return map("".join, self._plugin.layouts(task))
        from crossword_cp.layout.encodings.lazy_rules import layouts_of

        return layouts_of(*self.encode(task.problem, run), task.problem, run)
