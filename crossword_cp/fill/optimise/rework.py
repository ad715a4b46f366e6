"""Change part of a fill, and as little else as will do.

The problem's grid holds the letters that are locked. Areas are tried from the smallest up. Outside
its area the fill counts as typed, so a fault that it has elsewhere is no obstacle.

The problem's preferences are first tried as rules, and are lifted one by one if no fill is found.
"""

import math
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace

from crossword_cp.errors import InputError, Message
from crossword_cp.fill.analysis.differences import changes, with_locks
from crossword_cp.fill.avoiding import Editor, ever_looser
from crossword_cp.fill.optimise.diverse import diverse_fills
from crossword_cp.fill.problem import FillProblem, SlotRule, floor_of, slot_name, slot_named
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tables import Choice, SlotTables, first_of
from crossword_cp.lexicon.matching import rows_of
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid, Slot
from crossword_cp.puzzle.letters import spell
from crossword_cp.puzzle.words import spelling_of
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.search import Recorder, Search

_EFFORT_FOR_AN_AREA, _EFFORT_FOR_SPARING = 0.3, 0.02
_FEWEST_COMPARED = 8
_LONG = 8


def corner(grid: Grid, name: str) -> set[Cell]:
    """The cells of a slot and of those that cross it."""
    return _widened(grid, set(slot_named(grid, name).cells))


class Rework:
    """The searches for fills near one that the problem already has."""

    def __init__(self, problem: FillProblem, fill: Grid, encoding: str, run: Run) -> None:
        locked = problem.grid
        self._problem, self._fill, self._run = problem, with_locks(fill, locked), run
        if [slot.cells for slot in fill.slots] != [slot.cells for slot in locked.slots]:
            raise InputError("the fill's blocks are not those of the grid")
        self._free = {
            cell
            for slot in locked.slots
            if problem.slots is None or slot.name in problem.slots
            for cell in slot.cells
            if locked[cell] == EMPTY
        }
        self._latest = Filler(problem, encoding, run)
        self._asked: list[str] = []
        self._recorder = Recorder(self._latest.encoding.name, run, self._why_impossible)

    def replacing(self, entries: Mapping[str, str | None]) -> Search:
        """Fills without these slots' entries, least changed first. A slot may name its new word.

        A slot that is unfinished has nothing to ban, and is filled. The screen and the rule on
        roots bind only what the search adds, not an entry that stays or a word that is named.
        """
        problem, fill = self._problem, self._fill
        spelling, rules = spelling_of(problem.words), dict(problem.rules)
        wanted = {slot_name(fill, name): word and spelling(word) for name, word in entries.items()}
        # An entry that is banned has to go too, though its slot was not named.
        wanted = {s.name: None for s in fill.slots if fill.entry(s) in problem.banned} | wanted
        if not (slots := [slot for slot in fill.slots if slot.name in wanted]):
            raise InputError("name a slot whose entry is to be replaced")
        for slot in slots:
            entry = fill.entry(slot)
            if self._free.isdisjoint(slot.cells):
                raise InputError(f"{slot}, {entry}, is locked, so it cannot be replaced")
            if (word := wanted[slot.name]) is not None:
                if len(word) != len(entry) or word == entry:
                    raise InputError(
                        f"{slot} needs another word of {len(entry)} letters, not {word!r}"
                    )
                rules[slot.name] = SlotRule(pattern=word, extra=[word])
            asked = f"{slot} ({entry})"
            self._asked.append(f"{asked} with {word}" if word else asked)
        dropped = [e for e in map(fill.entry, slots) if EMPTY not in e and e not in wanted.values()]
        self._problem = replace(problem, rules=rules, banned=[*problem.banned, *dropped])
        self._excuse(filter(None, wanted.values()))
        return Search(self._recorder, self._ranked(slots), self._run.wanted)

    def refilling(self, cells: Collection[Cell]) -> Search:
        """Other fills of these cells, as unlike each other as can be managed."""
        self._excuse(())

        def refills() -> Generator[Grid]:
            for _ in self._ever_looser():
                with closing(diverse_fills(self._filler(self._free.intersection(cells)))) as fills:
                    yield from map(self._recorded, (fill for fill in fills if fill != self._fill))
                if self._run.progress.count:
                    # Looser rules may allow more, so these are not known to be all.
                    return

        return Search(self._recorder, self._counted(refills()), self._run.wanted)

    def _excuse(self, named: Iterable[str]) -> None:
        """The fill's own entries and the user's words pass the screen and the rule on roots."""
        known = [*self._problem.excused, *map(self._fill.entry, self._fill.slots), *named]
        excused = [word for word in known if EMPTY not in word and spell(word)]
        self._problem = replace(self._problem, excused=excused)
        self._editor = Editor(self._problem)

    def _ever_looser(self) -> Iterator[bool]:
        """Set the problem's rules for each attempt in turn, and say whether it is the last."""
        attempts = ever_looser(self._problem, self._problem.words)
        for attempt in attempts:
            self._problem = attempt
            yield attempt is attempts[-1]

    def _counted(self, fills: Generator[Grid]) -> Generator[Grid]:
        yield from self._recorder.listing(fills, self._run.wanted)
        self._recorder.complete = not self._run.progress.count

    def _recorded(self, fill: Grid) -> Grid:
        """The summary gets what each fill changes, and the objections to the first."""
        findings = self._recorder.findings
        if findings.alternatives is None:
            findings.objections = self._editor.objections(fill) or None
        changed = changes(self._problem, self._fill, fill)
        findings.alternatives = (*(findings.alternatives or ()), changed)
        return fill

    def _why_impossible(self) -> str:
        if not self._asked:
            return "these cells have no other fill"
        reason = self._latest.why_impossible()
        return Message(f"no fill replaces {' and '.join(self._asked)}: ", reason)

    def _ranked(self, slots: list[Slot]) -> Generator[Grid]:
        def rank(fill: Grid) -> tuple[int, float]:
            changed = changes(self._problem, self._fill, fill)
            return len(changed), -sum(change.score for change in changed)

        found: dict[str, Grid] = {}
        try:
            for is_last in self._ever_looser():
                self._gather(slots, found, needs_proof=is_last)
                if found:
                    break
        except OutOfTime:
            if not found:
                raise
        self._recorder.complete = not found
        for fill in sorted(found.values(), key=rank)[: self._run.wanted]:
            self._run.progress.count += 1
            yield self._recorded(fill)

    def _gather(self, slots: list[Slot], found: dict[str, Grid], needs_proof: bool) -> None:
        """One fill for each new word of the first slot. With `needs_proof`, none means none."""
        fill, wanted = self._fill, self._run.wanted or _FEWEST_COMPARED
        whole = [slot for slot in fill.slots if slot in slots or EMPTY not in fill.entry(slot)]
        widest = self._free.intersection(cell for slot in whole for cell in slot.cells)
        area = widest.intersection(cell for slot in slots for cell in slot.cells)
        is_one_entry = len(slots) == 1 and EMPTY not in fill.entry(slots[0])
        for cell in sorted(area) if is_one_entry else ():
            self._explore({cell}, slots, found, _EFFORT_FOR_AN_AREA)
        while len(found) < wanted:
            is_last = area == widest
            must_settle = needs_proof and is_last and not found
            self._explore(area, slots, found, math.inf if must_settle else _EFFORT_FOR_AN_AREA)
            if is_last:
                return
            wider = _widened(fill, area) & widest
            area = widest if wider == area else wider

    def _explore(
        self, area: set[Cell], slots: list[Slot], found: dict[str, Grid], effort: float
    ) -> None:
        filler = self._filler(area)
        tables = filler.tables
        index = [slot.label for slot in tables.slots].index(str(slots[0]))
        for _ in range(max(self._run.wanted or 0, _FEWEST_COMPARED)):
            seen = rows_of(tables.slots[index].word_table, found)
            unseen = tables.narrowed({index: ~seen})
            if (choice := self._first(filler, unseen, effort)) is None:
                return
            fill = filler.checked(self._sparing(filler, unseen, choice, slots))
            found[fill.entry(slots[0])] = fill
            effort = _EFFORT_FOR_AN_AREA

    def _sparing(
        self, filler: Filler, tables: SlotTables, choice: Choice, slots: list[Slot]
    ) -> Choice:
        """Give each slot its old entry back if it can be done: long ones first, then distant."""

        def claim(slot: Slot) -> tuple[bool, int]:
            centre = (cell for each in slots for cell in each.cells)
            distance = min(abs(r - y) + abs(c - x) for y, x in centre for r, c in slot.cells)
            return len(slot.cells) >= _LONG, distance

        places = {slot.label: index for index, slot in enumerate(tables.slots)}
        held: dict[int, int] = {}
        for slot in sorted(self._fill.slots, key=claim, reverse=True):
            if (index := places.get(str(slot))) is None:
                continue
            old = rows_of(tables.slots[index].word_table, [self._fill.entry(slot)])
            if not old:
                continue
            if old != 1 << choice[index]:
                spared = tables.narrowed(held | {index: old})
                if (other := self._first(filler, spared, _EFFORT_FOR_SPARING)) is None:
                    continue
                choice = other
            held[index] = old
        return choice

    def _first(self, filler: Filler, tables: SlotTables, effort: float) -> Choice | None:
        brief = self._run.aside(effort=effort * filler.encoding.slowness)
        return first_of(filler.choices(tables, brief))

    def _filler(self, area: set[Cell]) -> Filler:
        """For the fill with this area erased. An entry there may stay, even if it is unlisted."""
        self._run.tick()
        problem, fill = self._problem, self._fill
        grid, rules, chosen = fill.with_cells(dict.fromkeys(area, EMPTY)), {}, []
        for slot in (slot for slot in fill.slots if not area.isdisjoint(slot.cells)):
            rule, entry = problem.rules.get(slot.name, SlotRule()), fill.entry(slot)
            score, floor = problem.words.score(entry), floor_of(problem, len(entry), rule)
            if EMPTY not in entry and (score is None or (floor is not None and score < floor)):
                rule = replace(rule, extra=[*rule.extra, entry])
            if rule != SlotRule():
                rules[slot.name] = rule
            if all(cell in area or fill[cell] != EMPTY for cell in slot.cells):
                chosen.append(slot.name)
        erased = replace(problem, grid=grid, rules=rules, slots=chosen)
        self._latest = Filler(erased, self._latest.encoding.name, self._run)
        return self._latest


def _widened(grid: Grid, cells: set[Cell]) -> set[Cell]:
    return {cell for slot in grid.slots if not cells.isdisjoint(slot.cells) for cell in slot.cells}
