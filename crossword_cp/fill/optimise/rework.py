"""Change part of a fill, and as little else as will do.

The problem's grid holds the letters that are locked. Areas are tried from the smallest up. Outside
its area the fill counts as typed, so a fault that it has elsewhere is no obstacle.

The problem's preferences are first tried as rules, and are lifted one by one if no fill is found.

Two searches find replacements. One seeks the words that an editor likes, and proves nothing. The
other takes any words, and alone can show that there is no replacement.
"""

import math
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from typing import NamedTuple

from crossword_cp.errors import InputError, Message
from crossword_cp.fill.analysis.differences import changes, with_locks
from crossword_cp.fill.avoiding import FlawFinder, ever_looser
from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.editing import Editor, WeakEntry
from crossword_cp.fill.optimise.changing import (
    fixed_cells,
    keeping,
    price_paid,
    prices_of,
    slots_called,
    verdict_on,
    whole_entries,
)
from crossword_cp.fill.optimise.diverse import diverse_fills
from crossword_cp.fill.optimise.refilling import (
    Refill,
    Refiller,
    plain_value,
    slots_meeting,
    surcharge,
)
from crossword_cp.fill.problem import FillProblem, SlotRule, min_score_for, slot_named
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tables import Choice, SlotTables, first_of
from crossword_cp.lexicon.matching import rows_of
from crossword_cp.lexicon.merit import Merit
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid, Slot
from crossword_cp.puzzle.letters import spell
from crossword_cp.puzzle.words import spelling_of
from crossword_cp.solvers.run import OutOfEffort, OutOfTime, Run
from crossword_cp.solvers.search import Recorder, Search

_EFFORT_FOR_AN_AREA, _EFFORT_FOR_SPARING = 0.3, 0.02
_FEWEST_COMPARED = 8
_LONG = 8
_EFFORT_FOR_WELCOME_WORDS, _TRIES_AT_A_SIZE = 1.5, 4
_FURTHER_CELLS = (0, 4, 9, 15, 22, 30, 40, 55, 75)
"""How many cells are erased besides those of an entry, in turn."""
_SMALL_LOSS, _MOST_LOSS = 4.0, 100.0
"""How much less a refill may be worth: to end the search for a better one, and at all."""
_RELUCTANCE, _LEAST_PRICE = 2.5, 0.1
"""A replacement should change little, so change costs it this many times what it costs a polish."""


def corner(grid: Grid, name: str) -> set[Cell]:
    """The cells of a slot and of those that cross it."""
    return _widened(grid, set(slot_named(grid, name).cells))


class Rework:
    """The searches for fills near one that the problem already has."""

    def __init__(
        self,
        problem: FillProblem,
        fill: Grid,
        encoding: str,
        run: Run,
        *,
        keep: Collection[str] = (),
        clued: Collection[str] = (),
    ) -> None:
        self._fill, self._run, self._clued = with_locks(fill, problem.grid), run, clued
        if fill.slots != problem.grid.slots:
            raise InputError("the fill's blocks are not those of the grid")
        self._problem = problem = keeping(problem, self._fill, keep)
        locked = problem.grid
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
        """Fills without these entries, best first. Each is a slot or a word, and may name another.

        A slot that is unfinished has nothing to ban, and is filled. The screen and the rule on
        roots bind only what the search adds, not an entry that stays or a word that is named.
        """
        problem, fill = self._problem, self._fill
        spelling, rules = spelling_of(problem.words), dict(problem.rules)
        wanted = {
            slot.name: word and spelling(word)
            for name, word in entries.items()
            for slot in slots_called(fill, name, problem.words)
        }
        # An entry that is banned has to go too, though its slot was not named.
        wanted = {s.name: None for s in fill.slots if fill.entry(s) in problem.banned} | wanted
        if not (slots := [slot for slot in fill.slots if slot.name in wanted]):
            raise InputError("name an entry that is to be replaced")
        for slot in slots:
            entry = fill.entry(slot)
            if self._free.isdisjoint(slot.cells):
                raise InputError(f"{slot}, {entry}, is locked or kept, so it cannot be replaced")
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
        self._flaws = FlawFinder(self._problem)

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
            findings.objections = self._flaws.objections(fill) or None
        changed = changes(self._problem, self._fill, fill)
        findings.alternatives = (*(findings.alternatives or ()), changed)
        return fill

    def _why_impossible(self) -> str:
        if not self._asked:
            return "these cells have no other fill"
        reason = self._latest.why_impossible()
        return Message(f"no fill replaces {' and '.join(self._asked)}: ", reason)

    def _ranked(self, slots: list[Slot]) -> Generator[Grid]:
        found = _Replacements(self._problem, self._fill, slots[0], self._clued)
        try:
            for attempt, is_last in enumerate(self._ever_looser()):
                if attempt == 0:
                    self._gather_welcome(slots, found)
                self._gather(slots, found, needs_proof=is_last)
                if found.words:
                    break
        except OutOfTime:
            if not found.words:
                raise
        self._recorder.complete = not found.words
        self._recorder.findings.reason = found.warning()
        for fill in found.best_first()[: self._run.wanted]:
            self._run.progress.count += 1
            yield self._recorded(fill)

    def _gather_welcome(self, slots: list[Slot], found: "_Replacements") -> None:
        """Seek replacements that bring in no weak entry, in ever larger areas."""
        problem, fill, encoding = self._problem, self._fill, self._latest.encoding
        fixed = fixed_cells(problem, fill)
        if not encoding.compiled or any(fixed.issuperset(slot.cells) for slot in slots):
            return
        named = {slot.cells for slot in slots}
        staying = {at: word for at, word in whole_entries(fill).items() if at not in named}
        # An old entry counts as sound, so that nothing is changed only to be rid of it.
        bonuses = {
            word: price - plain_value(word, found.editor, problem.words)
            for (_, word), price in found.prices.items()
        }
        refiller = Refiller(
            problem,
            found.editor,
            encoding,
            fixed=fixed,
            staying=staying,
            bonuses=bonuses,
            seed=self._run.seed,
        )
        run = self._run.aside(effort=_EFFORT_FOR_WELCOME_WORDS * len(slots))
        wanted = 1 if slots[0].name in problem.rules else self._wanted
        with suppress(OutOfEffort):
            # Every alternative differs in the first slot, so the others are settled before it.
            for slot in slots[1:]:
                if fill.entry(slot) == self._fill.entry(slot):
                    fill = _with_least_loss(refiller, fill, slot, run)
            for size in _FURTHER_CELLS:
                shunned = found.welcome_words()
                for refill in _refills_round(refiller, fill, slots[0], size, run, shunned):
                    new = refill.grid
                    area = {cell for cell in self._free if new[cell] != self._fill[cell]}
                    area.update(*(set(slot.cells) - fixed for slot in slots))
                    if not FillChecker(self._erased(area)).faults(new):
                        found.add(new)
                if len(found.welcome_words()) >= wanted:
                    return

    @property
    def _wanted(self) -> int:
        return self._run.wanted or _FEWEST_COMPARED

    def _gather(self, slots: list[Slot], found: "_Replacements", needs_proof: bool) -> None:
        """One fill for each new word of the first slot. With `needs_proof`, none means none."""
        fill = self._fill
        whole = [slot for slot in fill.slots if slot in slots or EMPTY not in fill.entry(slot)]
        widest = self._free.intersection(cell for slot in whole for cell in slot.cells)
        area = widest.intersection(cell for slot in slots for cell in slot.cells)
        is_one_entry = len(slots) == 1 and EMPTY not in fill.entry(slots[0])
        for cell in sorted(area) if is_one_entry else ():
            self._explore({cell}, slots, found, _EFFORT_FOR_AN_AREA)
        while len(found.words) < self._wanted:
            is_last = area == widest
            must_settle = needs_proof and is_last and not found.words
            self._explore(area, slots, found, math.inf if must_settle else _EFFORT_FOR_AN_AREA)
            if is_last:
                return
            wider = _widened(fill, area) & widest
            area = widest if wider == area else wider

    def _explore(
        self, area: set[Cell], slots: list[Slot], found: "_Replacements", effort: float
    ) -> None:
        filler = self._filler(area)
        tables = filler.tables
        index = [slot.label for slot in tables.slots].index(str(slots[0]))
        for _ in range(max(self._run.wanted or 0, _FEWEST_COMPARED)):
            seen = rows_of(tables.slots[index].word_table, found.words)
            unseen = tables.narrowed({index: ~seen})
            if (choice := self._first(filler, unseen, effort)) is None:
                return
            found.add(filler.checked(self._sparing(filler, unseen, choice, slots)))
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
        self._latest = Filler(self._erased(area), self._latest.encoding.name, self._run)
        return self._latest

    def _erased(self, area: set[Cell]) -> FillProblem:
        """The problem of refilling an area. An entry there may stay, even if it is unlisted."""
        self._run.tick()
        problem, fill = self._problem, self._fill
        grid, rules, chosen = fill.with_cells(dict.fromkeys(area, EMPTY)), {}, []
        for slot in (slot for slot in fill.slots if not area.isdisjoint(slot.cells)):
            rule, entry = problem.rules.get(slot.name, SlotRule()), fill.entry(slot)
            score, floor = problem.words.score(entry), min_score_for(problem, len(entry), rule)
            if EMPTY not in entry and (score is None or (floor is not None and score < floor)):
                rule = replace(rule, extra=[*rule.extra, entry])
            if rule != SlotRule():
                rules[slot.name] = rule
            if all(cell in area or fill[cell] != EMPTY for cell in slot.cells):
                chosen.append(slot.name)
        return replace(problem, grid=grid, rules=rules, slots=chosen)


class _Replacement(NamedTuple):
    fill: Grid
    new_weak: list[WeakEntry]
    is_welcome: bool
    """Whether it brings in no more weak entries than it removes, and no more glue or worse."""
    rank: tuple[bool, float, int, float]
    """The lesser is the better."""


class _Replacements:
    """The best replacement that has been found for each new word of one slot."""

    def __init__(
        self, problem: FillProblem, fill: Grid, slot: Slot, clued: Collection[str]
    ) -> None:
        self._problem, self._fill, self._slot = problem, fill, slot
        self.editor = Editor(problem.words, problem.allowed_roots)
        prices = prices_of(fill, self.editor, clued)
        self.prices = {
            entry: _RELUCTANCE * max(price, _LEAST_PRICE) for entry, price in prices.items()
        }
        self._before = verdict_on(problem, self.editor, fill)
        self.words: dict[str, _Replacement] = {}

    def add(self, fill: Grid) -> None:
        found, word = self._judged(fill), fill.entry(self._slot)
        if word not in self.words or found.rank < self.words[word].rank:
            self.words[word] = found

    def welcome_words(self) -> list[str]:
        return [word for word, found in self.words.items() if found.is_welcome]

    def best_first(self) -> list[Grid]:
        """The welcome replacements or, if there are none, the others."""
        ranked = sorted(self.words.values(), key=lambda found: found.rank)
        return [found.fill for found in ranked if found.is_welcome == ranked[0].is_welcome]

    def warning(self) -> str | None:
        if not self.words or self.welcome_words():
            return None
        best = min(self.words.values(), key=lambda found: found.rank)
        brought = ", ".join(map(str, best.new_weak))
        return (
            "every replacement that was found brings in more weak entries than it removes, or "
            f"worse ones, though another may exist; this one has {brought}"
        )

    def _judged(self, fill: Grid) -> _Replacement:
        """No credit is given for removing other weak entries, since that was not asked for."""
        before, after = self._before, verdict_on(self._problem, self.editor, fill)
        new_weak = [entry for entry in after.weak if entry not in before.weak]
        # A word that the user names is their own choice.
        named = {word for rule in self._problem.rules.values() for word in rule.extra}
        new_weak = [entry for entry in new_weak if entry.word not in named]
        gone_weak = [entry for entry in before.weak if entry not in after.weak]
        is_welcome = len(new_weak) <= len(gone_weak) and _glue(new_weak) <= _glue(gone_weak)
        cost = price_paid(self.prices, fill)
        cost += sum(entry.cost + surcharge(entry.word, self._problem.words) for entry in new_weak)
        cost += max(
            0, sum(o.cost for o in after.objections) - sum(o.cost for o in before.objections)
        )
        changed = changes(self._problem, self._fill, fill)
        rank = not is_welcome, round(cost, 6), len(changed), -sum(each.score for each in changed)
        return _Replacement(fill, new_weak, is_welcome, rank)


def _refills_round(
    refiller: Refiller, fill: Grid, slot: Slot, size: int, run: Run, shunned: Collection[str] = ()
) -> Iterator[Refill]:
    """Refill a few areas of a slot and `size` more cells. Each `lead` is what the refill gains."""
    for _ in range(_TRIES_AT_A_SIZE):
        area = refiller.area_near(fill, slot.cells, len(slot.cells) + size)
        values = (refiller.value(fill.entry(each)) for each in slots_meeting(fill, area))
        # An entry that has to go has no value.
        before = sum(value for value in values if value > -math.inf)
        for refill in refiller.refills(fill, area, before - _MOST_LOSS, run, shunned):
            yield Refill(refill.grid, refill.lead - _MOST_LOSS)


def _with_least_loss(refiller: Refiller, fill: Grid, slot: Slot, run: Run) -> Grid:
    """Replace one entry as cheaply as a brief search can. If it cannot, give the fill back."""
    found: list[Refill] = []
    for size in _FURTHER_CELLS:
        found += _refills_round(refiller, fill, slot, size, run)
        if any(refill.lead > -_SMALL_LOSS for refill in found):
            break
    return max(found, key=lambda refill: refill.lead).grid if found else fill


def _glue(entries: list[WeakEntry]) -> int:
    return sum(entry.merit <= Merit.GLUE for entry in entries)


def _widened(grid: Grid, cells: set[Cell]) -> set[Cell]:
    return {cell for slot in grid.slots if not cells.isdisjoint(slot.cells) for cell in slot.cells}
