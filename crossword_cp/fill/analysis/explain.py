"""Why a grid cannot be filled: a minimal set of slots and typed letters."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from crossword_cp.fill.abilities import Probes
from crossword_cp.fill.analysis.findings import SlotNeedsAWord, TypedLetter
from crossword_cp.fill.analysis.remedies import remedies
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tables import SlotTables
from crossword_cp.fill.tabulate import Space, Tabulator
from crossword_cp.puzzle.grid import EMPTY, Cell
from crossword_cp.solvers.encoding import Encoding, first_able
from crossword_cp.solvers.explanation import Diagnosis, shrink
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.search import Status

_TROUBLE_SLOTS = 6
_TROUBLE_CONFLICTS = 3000


def explain_fill(filler: Filler) -> Diagnosis:
    recorder, run = filler.recorder, filler.run
    with recorder.recording(), closing(filler.choices(filler.tables, run)) as choices:
        if (choice := next(choices, None)) is not None:
            filler.checked(choice)
        run.progress.count, recorder.complete = int(choice is not None), choice is None
    summary = recorder.result()
    if summary.status == Status.TIMEOUT and (prober := first_able(ENCODINGS, Probes)):
        labels = _trouble(filler.tables, prober)
        cells = {
            cell for slot in filler.problem.grid.slots if str(slot) in labels for cell in slot.cells
        }
        return Diagnosis(summary=summary, trouble=tuple(labels), cells=frozenset(cells))
    if summary.status != Status.IMPOSSIBLE:
        return Diagnosis(summary=summary)

    slots, letters, minimal = _conflict(filler)
    grid = filler.problem.grid
    found = remedies(filler, slots, letters)
    return Diagnosis(
        summary=replace(summary, seconds=run.seconds),
        conflict=[*map(SlotNeedsAWord, slots), *(TypedLetter(grid[at], at) for at in letters)],
        minimal=minimal,
        remedies=found,
        cells=frozenset(cell for space in slots for cell in space.cells),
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
    typed = sorted(
        cell for cell in cells if len(plain.grid[cell]) == 1 and plain.grid[cell] != EMPTY
    )
    letters = list(typed)
    minimal &= not letters or shrink(
        letters, lambda kept: conflicts(slots, [cell for cell in typed if cell not in kept])
    )
    return sorted(slots, key=tabulator.spaces.index), letters, minimal


def _trouble(tables: SlotTables, prober: Encoding) -> list[str]:
    emptied = prober.load(Probes).probe(tables, _TROUBLE_CONFLICTS, Run()).failures
    worst = sorted(range(len(emptied)), key=emptied.__getitem__, reverse=True)[:_TROUBLE_SLOTS]
    return [tables.slots[index].label for index in worst if emptied[index]]
