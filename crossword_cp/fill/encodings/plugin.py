"""Show a fill to a plug-in as plain slots and words, and give the plug-in the protocols."""

from collections.abc import Iterator, Sequence
from itertools import count
from numbers import Real
from types import ModuleType
from typing import TYPE_CHECKING, Any

from crossword_cp.fill.abilities import (
    BEST_WITH_SIDE_RULES,
    Better,
    Bound,
    Improvement,
    Optimises,
    Task,
)
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.lexicon.matching import each_row
from crossword_cp.solvers.abilities import Counts
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.extensions import plugins
from crossword_cp.solvers.run import Run

if TYPE_CHECKING:
    from crossword_cp.fill.encodings.letters import Letters
    from crossword_cp.solvers.sat import Formula

FUNCTIONS = ("fills", "fill_formula")


class FillTask(plugins.PluginTask):
    """Choose a word for each slot, so that slots agree on the cells that they share."""

    slots: list[tuple[int, ...]]
    """For each slot, the cell of each of its letters. Cells are numbered from 0."""
    words: list[dict[str, float]]
    """For each slot, the words that it may take and their scores, the best first."""
    distinct: list[list[int]]
    """Groups of slots in which no two may take the same word."""

    def __init__(self, tables: SlotTables, plugin: ModuleType, run: Run) -> None:
        super().__init__(plugin, run)
        numbers = {cell: number for number, cell in enumerate(tables.crossings)}
        # All of a slot's words agree with a typed letter, so its cell need not be shared.
        typed = count(len(numbers))
        self.slots = [
            tuple(numbers[cell] if cell else next(typed) for cell in slot.cells)
            for slot in tables.slots
        ]
        self.words = [
            {
                slot.word_table.word(row): slot.word_table.scores[row]
                for row in each_row(slot.allowed)
            }
            for slot in tables.slots
        ]
        self.distinct = [list(group) for group in tables.all_different]


def declare(name: str, source: str) -> Encoding:
    plugin = plugins.require_one_of(source, *FUNCTIONS)
    offers = {Counts: "count_fills", Optimises: "better_fills"}
    return Encoding(
        name,
        __name__,
        tuple(ability for ability, function in offers.items() if hasattr(plugin, function)),
        isolated=True,
        lacks=frozenset({BEST_WITH_SIDE_RULES}),
        axes=() if hasattr(plugin, "fills") else ("solver",),
        prefers=("cadical195",),
        exports="cnf" if hasattr(plugin, "fill_formula") else "",
        plugin=source,
    )


class Adapter:
    def __init__(self, source: str) -> None:
        self._plugin = plugins.load(source)

    def solutions(self, tables: SlotTables, run: Run) -> Iterator[Choice]:
        if hasattr(self._plugin, "fills"):
            found = self._plugin.fills(FillTask(tables, self._plugin, run))
            return (_choice(tables, words) for words in found)
        from crossword_cp.fill.encodings.letters import fills_of

        return fills_of(*self.encode(tables, run), tables, run)

    def count(self, tables: SlotTables, run: Run) -> int:
        return int(self._plugin.count_fills(FillTask(tables, self._plugin, run)))

    def improvements(self, task: Task, run: Run) -> Iterator[Improvement]:
        tables = task.tables
        best = tables.total(task.start)
        for item in self._plugin.better_fills(FillTask(tables, self._plugin, run), best):
            if isinstance(item, Real):
                yield Bound(float(item))
            elif (total := tables.total(choice := _choice(tables, item))) > best:
                best = total
                yield Better(choice)

    def encode(self, tables: SlotTables, run: Run | None = None) -> "tuple[Formula, Letters]":
        from crossword_cp.solvers.sat import Formula

        formula = Formula()
        given: Any = self._plugin.fill_formula(
            FillTask(tables, self._plugin, run or Run()), formula
        )
        return formula, {
            cell: {
                letter: plugins.variable_for(literal, formula)
                for letter, literal in given.get(number, {}).items()
            }
            for number, cell in enumerate(tables.crossings)
        }


def _choice(tables: SlotTables, words: Sequence[str]) -> Choice:
    """Check a plug-in's words and return their rows. The fill checker never sees some of them."""
    if len(words) != len(tables.slots):
        raise RuntimeError(f"the plug-in gave {len(words)} words for {len(tables.slots)} slots")
    rows = []
    for slot, word in zip(tables.slots, words, strict=True):
        if (row := slot.word_table.row(word)) is None or not slot.allowed >> row & 1:
            raise RuntimeError(f"the plug-in gave {word!r}, which {slot.label} cannot take")
        rows.append(row)
    for places in tables.crossings.values():
        if len({words[slot][column] for slot, column in places}) > 1:
            crossing = " and ".join(words[slot] for slot, _ in places)
            raise RuntimeError(f"the plug-in gave {crossing}, which disagree where they cross")
    return rows
