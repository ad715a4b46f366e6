"""One fill that avoids what an editor would send back, unless a search without it fails.

That is an offensive entry, two entries with one root, and a list's lowest scores. They are
preferences and not rules, so the first search ignores them, and its `impossible` is a verdict on
the list as given. Each objection to the fill that it finds is then repaired by refilling the slots
round it, in ever larger areas up to the whole grid. Those that remain are named.
"""

from collections import Counter
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from enum import IntEnum
from typing import Any, NamedTuple

from crossword_cp.fill.abilities import Probes
from crossword_cp.fill.choices import choices_of
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.problem import FillProblem, floor_of
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.fill.tabulate import spaces
from crossword_cp.lexicon.matching import rows_of
from crossword_cp.lexicon.roots import Roots
from crossword_cp.lexicon.screen import is_offensive
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.puzzle.words import DEFAULT_SCORE, WordList, parts, spelling_of
from crossword_cp.solvers.encoding import first_able
from crossword_cp.solvers.explanation import AnyProblem
from crossword_cp.solvers.run import OutOfEffort, OutOfTime, Run
from crossword_cp.solvers.summary import Objection

_REACHES = (1, 2, 4, None)
"""How many crossings away from a faulty entry the areas extend. None is the whole grid."""
_TRIES_IN_AN_AREA = 4
_EFFORT_OF_A_REFILL, _EFFORT_OF_SETTING_UP = 0.02, 0.002
_LEAST_EFFORT, _SHARE_OF_THE_SEARCH = 0.2, 0.25
_LEAST_EFFORT_AGAINST_OFFENCE = 2.0
_METERED = 1e9
"""A limit that is never reached. Effort is counted only under a limit."""


class Fault(IntEnum):
    """What an editor objects to, gravest first."""

    OFFENSIVE = 0
    SHARED_ROOT = 1
    LOW_SCORE = 2


class _Flaw(NamedTuple):
    fault: Fault
    slot: str
    other: str = ""
    """The slot whose entry has the same root."""


def lowest_good_score(words: WordList) -> float:
    """Constructors' lists agree that 50 is an ordinary entry. On a smaller scale, half the top."""
    top = max((table.scores[0] for table in parts(words)[1].values()), default=0.0)
    return DEFAULT_SCORE if top >= DEFAULT_SCORE else top - abs(top) / 2


def preferences(problem: Any, words: WordList) -> dict[str, float | bool]:
    """The arguments that a problem leaves open, with the values that would make them rules.

    The one that matters least comes last.
    """
    is_english = (spelling_of(words).language or "en").lower().startswith("en")
    rules: dict[str, float | bool] = {"screen": True, "no_shared_roots": True} if is_english else {}
    rules["min_score"] = lowest_good_score(words)
    return {name: value for name, value in rules.items() if getattr(problem, name) is None}


def ever_looser(problem: AnyProblem, words: WordList) -> list[AnyProblem]:
    """The problem with all its preferences as rules, then with ever fewer, and last as it is."""
    rules = list(preferences(problem, words).items())
    return [replace(problem, **dict(rules[:kept])) for kept in range(len(rules), -1, -1)]


class Editor:
    """Finds the flaws in a problem's fills. It accepts whatever the user typed or asked for."""

    def __init__(self, problem: FillProblem) -> None:
        self._problem, self._preferences = problem, preferences(problem, problem.words)
        self._roots = Roots(problem.words, problem.allowed_roots)
        self._spaces = {space.label: space for space in spaces(problem.grid)}
        self._typed = {s.label: s.pattern for s in self._spaces.values() if EMPTY not in s.pattern}
        extras = (word for rule in problem.rules.values() for word in rule.extra)
        self._asked_for = {*problem.required, *problem.excused, *extras}

    def floor(self, slot: str) -> float | None:
        """The score that the slot's entry should reach, unless the user gave it a minimum."""
        problem, space = self._problem, self._spaces[slot]
        rule = problem.rules.get(space.name)
        has_own_list = rule is not None and rule.words is not None
        if has_own_list or floor_of(problem, len(space.pattern), rule) is not None:
            return None
        return self._preferences.get("min_score")

    def flaws(self, entries: Mapping[str, str]) -> list[_Flaw]:
        """Those of these entries, which are under their slots' labels; the gravest first."""
        problem, found = self._problem, []
        for slot, word in entries.items():
            if word in self._asked_for or word in (problem.preferred or ()):
                continue
            if "screen" in self._preferences and is_offensive(word, problem.words):
                found.append(_Flaw(Fault.OFFENSIVE, slot))
            floor = self.floor(slot)
            if floor is not None and (problem.words.score(word) or 0) < floor:
                found.append(_Flaw(Fault.LOW_SCORE, slot))
        if "no_shared_roots" in self._preferences:
            found += self._shared_roots(entries)
        return sorted(found, key=lambda flaw: flaw.fault)

    def objections(self, fill: Grid) -> tuple[Objection, ...]:
        """The flaws of a fill, worded for people."""
        entries = {
            str(slot): fill.entry(slot)
            for slot in fill.slots
            if str(slot) not in self._typed and EMPTY not in fill.entry(slot)
        }
        every, found = self._typed | entries, []
        for fault, slot, other in self.flaws(entries):
            if fault == Fault.SHARED_ROOT:
                reason = f"shares a root with {self._spaces[other].name} {every[other]}"
            elif fault == Fault.LOW_SCORE:
                reason = f"scores only {self._problem.words.score(entries[slot]) or 0:g}"
            else:
                reason = "may give offence"
            found.append(Objection(self._spaces[slot].name, entries[slot], reason))
        return tuple(found)

    def _shared_roots(self, entries: Mapping[str, str]) -> Iterator[_Flaw]:
        holders: dict[str, tuple[str, str]] = {}
        for slot, word in (self._typed | dict(entries)).items():
            others = {holders.setdefault(root, (slot, word)) for root in self._roots(word)}
            for other, other_word in sorted(others):
                are_excused = word in self._asked_for and other_word in self._asked_for
                if slot in entries and word != other_word and not are_excused:
                    yield _Flaw(Fault.SHARED_ROOT, slot, other)


def avoiding_fills(filler: Filler) -> Generator[Grid]:
    """One fill, or none if the problem has none. The recorder gets the objections that remain."""
    run = filler.run
    metered = replace(run, effort=_METERED) if filler.encoding.compiled else run
    with closing(filler.spread_choices(metered)) as choices:
        first = next(choices, None)
    if first is None:
        return
    editor = Editor(filler.problem)
    repair = _Repair(filler, editor, first)
    with suppress(OutOfTime, MemoryError):
        repair.run()
    fill = filler.checked(repair.choice)
    filler.recorder.findings.objections = editor.objections(fill) or None
    yield fill


class _Repair:
    """A local search whose every step leaves fewer flaws, counting the gravest kind first."""

    def __init__(self, filler: Filler, editor: Editor, choice: Choice) -> None:
        self._filler, self._editor, self._tables = filler, editor, filler.tables
        # Repairs are many small questions, which a library would take far longer over.
        self._encoding = first_able(ENCODINGS, Probes) or filler.encoding
        self._places = {slot.label: index for index, slot in enumerate(self._tables.slots)}
        self._shunned: set[str] = set()
        """Words that a refill brought in with a flaw."""
        self.choice = choice
        self._flaws = self._flaws_of(choice)

    def run(self) -> None:
        run, slowness = self._filler.run, self._encoding.slowness
        searched = run.meter.spent
        # An offensive entry is rare, and is worth as long as the search itself took.
        grave = run.aside(effort=max(_LEAST_EFFORT_AGAINST_OFFENCE * slowness, searched))
        with suppress(OutOfEffort):
            self._mend_all({Fault.OFFENSIVE}, grave)
        share = max(_LEAST_EFFORT * slowness, _SHARE_OF_THE_SEARCH * searched)
        self._mend_all({Fault.SHARED_ROOT, Fault.LOW_SCORE}, run.aside(effort=share))

    def _mend_all(self, faults: set[Fault], run: Run) -> None:
        """Small areas round every flaw come before a large one round any."""
        for reach in _REACHES:
            for flaw in [flaw for flaw in self._flaws if flaw.fault in faults]:
                # A short entry is the easier to change, and the less missed.
                culprits = [self._places[s] for s in (flaw.slot, flaw.other) if s in self._places]
                for culprit in sorted(culprits, key=lambda at: len(self._tables.slots[at].cells)):
                    if flaw in self._flaws:
                        self._mend(flaw.fault, culprit, reach, run)

    def _mend(self, fault: Fault, culprit: int, reach: int | None, run: Run) -> None:
        """Refill the area without the culprit's word; with low scores only to lose a worse flaw."""
        tables = self._tables
        if reach is None:
            area, effort = set(range(len(tables.slots))), run.effort_left / 2
        else:
            area = tables.within_reach([culprit], reach)
            effort = _EFFORT_OF_A_REFILL * self._encoding.slowness
        for keeps_floors in (True, False) if fault < Fault.LOW_SCORE else (True,):
            for _ in range(_TRIES_IN_AN_AREA):
                narrowed = self._narrowed(area, culprit, keeps_floors)
                if (refilled := self._refill(narrowed, effort, run)) is None:
                    break
                flaws = self._flaws_of(refilled)
                if _tally(flaws) < _tally(self._flaws):
                    self.choice, self._flaws = refilled, flaws
                    return
                self._shun(refilled, flaws)
            if not any(self._editor.floor(tables.slots[index].label) for index in area):
                return

    def _narrowed(self, area: set[int], culprit: int, keeps_floors: bool) -> SlotTables:
        """Each other slot in the area may keep its word, or take one with no known flaw."""
        tables, rows = self._tables, {}
        for index in area:
            slot = tables.slots[index]
            table, floor = slot.word_table, self._editor.floor(slot.label)
            rows[index] = ~rows_of(table, self._shunned)
            if keeps_floors and floor is not None and table not in tables.fragments:
                rows[index] &= (1 << len(table.at_least(floor))) - 1
            rows[index] |= 1 << self.choice[index]
        rows[culprit] &= ~(1 << self.choice[culprit])
        return tables.around(self.choice, area).narrowed(rows)

    def _refill(self, tables: SlotTables, effort: float, run: Run) -> Choice | None:
        run.spend(_EFFORT_OF_SETTING_UP * self._encoding.slowness)
        brief = replace(run.aside(effort=effort), jobs=1)
        choices = choices_of(tables, self._encoding, self._filler.side_rules, brief)
        with suppress(OutOfEffort), closing(choices):
            return next(choices, None)
        return None

    def _shun(self, refilled: Choice, flaws: list[_Flaw]) -> None:
        words = self._tables.words(refilled)
        for flaw in flaws:
            places = [self._places[s] for s in (flaw.slot, flaw.other) if s in self._places]
            changed = [at for at in places if refilled[at] != self.choice[at]]
            self._shunned.update(words[at] for at in changed[:1])

    def _flaws_of(self, choice: Choice) -> list[_Flaw]:
        whole = self._tables.whole_words(choice)
        return self._editor.flaws({self._tables.slots[at].label: whole[at] for at in whole})


def _tally(flaws: list[_Flaw]) -> list[int]:
    counts = Counter(flaw.fault for flaw in flaws)
    return [counts[fault] for fault in Fault]
