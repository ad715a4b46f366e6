"""Why a grid cannot be filled: a minimal set of slots and typed letters."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from crossword_cp.fill.abilities import Probes
from crossword_cp.fill.analysis.remedies import remedies
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tables import SlotTables
from crossword_cp.fill.tabulate import Space, Tabulator
from crossword_cp.puzzle.grid import EMPTY, Cell, describe_cell
from crossword_cp.puzzle.pairs import cell_of, letters_of
from crossword_cp.solvers.encoding import Encoding, first_able
from crossword_cp.solvers.explanation import Explanation, Premise, shrink
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.summary import Status, Summary

_TROUBLE_SLOTS = 6
_TROUBLE_CONFLICTS = 3000


@dataclass(frozen=True)
class SlotNeedsAWord(Premise):
    """A slot, such as `1-Across`, must hold a word that has its typed letters."""

    slot: str
    pattern: str

    def __str__(self) -> str:
        return f"{self.slot} ({self.pattern})"


@dataclass(frozen=True)
class TypedLetter(Premise):
    """A cell must keep the letter that is typed in it."""

    letter: str
    cell: Cell
    place: str = field(default="", compare=False, repr=False)
    """What the cell is called, if not by its row and column."""

    def __str__(self) -> str:
        return f"the {self.letter} typed at {self.place or describe_cell(self.cell)}"


def explain_fill(filler: Filler, summary: Summary) -> Explanation:
    """Given how a search for a fill ended, say as much as there is time for."""
    grid = filler.problem.grid
    if summary.status == Status.TIMEOUT and (prober := first_able(ENCODINGS, Probes)):
        labels = _trouble(filler.tables, prober)
        cells = {cell for slot in grid.slots if str(slot) in labels for cell in slot.cells}
        return Explanation(summary=summary, trouble=tuple(labels), cells=frozenset(cells))
    if summary.status != Status.IMPOSSIBLE:
        return Explanation(summary=summary)
    slots, letters, minimal = _conflict(filler)
    found, cut_short = remedies(filler, slots, letters)
    needs = [SlotNeedsAWord(space.label, space.pattern) for space in slots]
    texts = letters_of(grid)
    typed = [TypedLetter(texts[at], cell_of(at), grid.describe(cell_of(at))) for at in letters]
    return Explanation(
        summary=summary,
        conflict=(*needs, *typed),
        minimal=minimal,
        remedies=tuple(found),
        cut_short=cut_short,
        cells=frozenset(cell_of(cell) for space in slots for cell in space.cells),
    )


def _conflict(filler: Filler) -> tuple[list[Space], list[Cell], bool]:
    """A dropped slot may hold any letters, and a dropped letter leaves its cell empty."""
    plain = replace(
        filler.problem, required=(), pangram=False, max_shared=None, no_shared_roots=False
    )
    tester, tabulator = Filler(plain, filler.encoding.name, filler.run), Tabulator(plain)
    patience = max(0.5, 2 * filler.run.seconds)

    def conflicts(spaces: Sequence[Space], erased: Sequence[Cell] = ()) -> bool | None:
        if not filler.run.remaining:
            return None
        found = tester.first(tabulator.tables(spaces, erased), patience)
        return None if found is None else not found

    # A conflict lies among the slots with fewest words, and small sets of slots are quick to test.
    words = {slot.label: slot.allowed.bit_count() for slot in tabulator.tables().slots}
    ranked = sorted(tabulator.spaces, key=lambda space: words.get(space.label, 0))
    sizes = [2**power for power in range(len(ranked).bit_length())]
    slots = next((ranked[:size] for size in sizes if conflicts(ranked[:size])), ranked)
    if filler.side_rules and slots is ranked and not conflicts(slots):
        return [], [], False
    minimal = shrink(slots, conflicts)

    cells = {cell for space in slots if EMPTY in space.pattern for cell in space.cells}
    texts = letters_of(plain.grid)
    typed = sorted(cell for cell in cells if len(texts[cell]) == 1 and texts[cell] != EMPTY)
    letters = list(typed)
    minimal &= not letters or shrink(
        letters, lambda kept: conflicts(slots, [cell for cell in typed if cell not in kept])
    )
    return sorted(slots, key=tabulator.spaces.index), letters, minimal


def _trouble(tables: SlotTables, prober: Encoding) -> list[str]:
    emptied = prober.load(Probes).probe(tables, _TROUBLE_CONFLICTS, Run()).failures
    worst = sorted(range(len(tables.entries)), key=emptied.__getitem__, reverse=True)
    return [tables.slots[index].label for index in worst[:_TROUBLE_SLOTS] if emptied[index]]
