"""One fill that avoids what an editor would send back, unless a search without it fails.

That is an offensive entry, two entries with one root, and a list's lowest scores. They are
preferences and not rules, so the first search ignores them, and its `impossible` is a verdict on
the list as given. Each objection to the fill that it finds is then repaired by refilling the slots
round it, in ever larger areas up to the whole grid. Those that remain are named.

Last, a little effort goes to swapping unfamiliar words for familiar ones that score as much.
"""

from collections.abc import Generator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Any

from crossword_cp.fill.abilities import Probes
from crossword_cp.fill.choices import choices_of
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.problem import FillProblem, min_score_for
from crossword_cp.fill.repair import ANY_EFFORT, NEARBY, Fault, Flaw, Repair
from crossword_cp.fill.root_rule import RootRule
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.fill.tabulate import spaces
from crossword_cp.lexicon.kinds import EntryKind, knowledge_of
from crossword_cp.lexicon.screen import is_offensive
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.puzzle.words import DEFAULT_SCORE, WordList, parts, spelling_of
from crossword_cp.solvers.encoding import first_able
from crossword_cp.solvers.explanation import AnyProblem
from crossword_cp.solvers.run import OutOfEffort, OutOfTime, Run
from crossword_cp.solvers.summary import Objection

_LEAST_EFFORT, _SHARE_OF_THE_SEARCH = 0.2, 0.25
_LEAST_EFFORT_AGAINST_OFFENCE = 2.0
_LEAST_EFFORT_FOR_TIES, _SHARE_FOR_TIES = 0.004, 0.05
_SINKING_KINDS = {EntryKind.GRIM, EntryKind.MADE_UP, EntryKind.FRAGMENT, EntryKind.UNFAMILIAR}
_MOST_SLOTS_OF_A_SMALL_GRID = 20


def lowest_good_score(words: WordList) -> float:
    """Constructors' lists agree that 50 is an ordinary entry. On a smaller scale, half the top."""
    top = max((table.scores[0] for table in parts(words)[1].values()), default=0.0)
    return DEFAULT_SCORE if top >= DEFAULT_SCORE else top - abs(top) / 2


def may_be_english(words: WordList) -> bool:
    """Whether a list names no other language, so that the screen and the roots apply to it."""
    return (spelling_of(words).language or "en").lower().startswith("en")


def preferences(problem: Any, words: WordList) -> dict[str, float | bool]:
    """The arguments that a problem leaves open, with the values that would make them rules.

    The one that matters least comes last.
    """
    rules: dict[str, float | bool] = {}
    if may_be_english(words):
        rules = {"screen": True, "no_shared_roots": True}
    rules["min_score"] = lowest_good_score(words)
    return {name: value for name, value in rules.items() if getattr(problem, name) is None}


def ever_looser(problem: AnyProblem, words: WordList) -> list[AnyProblem]:
    """The problem with all its preferences as rules, then with ever fewer, and last as it is."""
    rules = list(preferences(problem, words).items())
    return [replace(problem, **dict(rules[:kept])) for kept in range(len(rules), -1, -1)]


class FlawFinder:
    """Finds the flaws in a problem's fills. It accepts whatever the user typed or asked for."""

    def __init__(self, problem: FillProblem) -> None:
        self._problem, self._preferences = problem, preferences(problem, problem.words)
        self._spaces = {space.label: space for space in spaces(problem.grid)}
        extras = (word for rule in problem.rules.values() for word in rule.extra)
        self._asked_for = {*problem.required, *problem.excused, *extras}
        self._roots = RootRule(problem, self._asked_for)
        # A repair judges the same entries again after every refill.
        self._faults = cache(self._faults_of)

    def floor(self, slot: str) -> float | None:
        """The score that the slot's entry should reach, unless the user gave it a minimum."""
        problem, space = self._problem, self._spaces[slot]
        rule = problem.rules.get(space.name)
        has_own_list = rule is not None and rule.words is not None
        if has_own_list or min_score_for(problem, len(space.pattern), rule) is not None:
            return None
        return self._preferences.get("min_score")

    def good_rows(self, tables: SlotTables) -> dict[int, int]:
        """For each slot with words that score too little, the rows of the others, as bits."""
        found = {}
        for index, slot in enumerate(tables.entries):
            table, floor = slot.word_table, self.floor(slot.label)
            if floor is not None and table not in tables.fragments and table.scores[-1] < floor:
                found[index] = (1 << len(table.at_least(floor))) - 1
        return found

    def flaws(self, labels: Sequence[str], words: Mapping[int, str]) -> list[Flaw]:
        """The flaws of words that are given under the indexes of their slots; gravest first."""
        found = [
            Flaw(fault, (at,)) for at in words for fault in self._faults(labels[at], words[at])
        ]
        if "no_shared_roots" in self._preferences:
            found += self._roots.clashes(words)
        return sorted(found, key=lambda flaw: flaw.fault)

    def objections(self, fill: Grid) -> tuple[Objection, ...]:
        """The flaws of a fill, worded for people."""
        entries = [space for space in spaces(fill) if EMPTY not in space.pattern]
        names = {entry.pattern: entry.name for entry in entries}
        added = [entry for entry in entries if EMPTY in self._spaces[entry.label].pattern]
        words = {index: entry.pattern for index, entry in enumerate(added)}
        found = []
        for flaw in self.flaws([entry.label for entry in added], words):
            entry = added[flaw.slots[0]]
            if flaw.fault == Fault.SHARED_ROOT:
                other = added[flaw.slots[1]].name if flaw.slots[1:] else names[flaw.relative]
                reason = f"shares a root with {other} {flaw.relative}"
            elif flaw.fault == Fault.LOW_SCORE:
                reason = f"scores only {self._problem.words.score(entry.pattern) or 0:g}"
            else:
                reason = "may give offence"
            found.append(Objection(entry.name, entry.pattern, reason))
        return tuple(found)

    def _faults_of(self, slot: str, word: str) -> list[Fault]:
        problem, found = self._problem, list[Fault]()
        if word in self._asked_for or word in (problem.preferred or ()):
            return found
        if "screen" in self._preferences and is_offensive(word, problem.words):
            found.append(Fault.OFFENSIVE)
        floor = self.floor(slot)
        if floor is not None and (problem.words.score(word) or 0) < floor:
            found.append(Fault.LOW_SCORE)
        return found


def avoiding_fills(filler: Filler) -> Generator[Grid]:
    """One fill, or none if the problem has none. The recorder gets the objections that remain."""
    run = filler.run
    metered = replace(run, effort=ANY_EFFORT) if filler.encoding.compiled else run
    with closing(filler.spread_choices(metered)) as choices:
        first = next(choices, None)
    if first is None:
        return
    finder, tables = FlawFinder(filler.problem), filler.tables
    # Repairs are many small questions, which a library would take far longer over.
    encoding = first_able(ENCODINGS, Probes) or filler.encoding

    def solutions(area: SlotTables, brief: Run) -> Generator[Choice]:
        return choices_of(area, encoding, filler.side_rules, brief)

    flaws_in = partial(finder.flaws, [slot.label for slot in tables.slots])
    repair = Repair(tables, first, flaws_in, finder.good_rows(tables), solutions, encoding.slowness)
    with suppress(OutOfTime, MemoryError):
        searched = run.meter.spent
        with suppress(OutOfEffort):
            _mend_within_budget(repair, run, encoding.slowness)
        effort = max(_LEAST_EFFORT_FOR_TIES * encoding.slowness, _SHARE_FOR_TIES * searched)
        _break_ties(repair, tables, filler.problem.words, run.aside(effort=effort))
    fill = filler.checked(repair.choice)
    if repair.flaws:
        filler.recorder.findings.objections = finder.objections(fill)
    yield fill


def _mend_within_budget(repair: Repair, run: Run, slowness: float) -> None:
    """Small areas round every flaw come before a large one round any."""
    searched = run.meter.spent
    # An offensive entry is rare, and is worth as long as the search itself took.
    grave = run.aside(effort=max(_LEAST_EFFORT_AGAINST_OFFENCE * slowness, searched))
    with suppress(OutOfEffort):
        for reach in (*NEARBY, None):
            repair.mend([Fault.OFFENSIVE], reach, grave)
    share = run.aside(effort=max(_LEAST_EFFORT * slowness, _SHARE_OF_THE_SEARCH * searched))
    for reach in (*NEARBY, None):
        repair.mend([Fault.SHARED_ROOT, Fault.LOW_SCORE], reach, share)
    if len(repair.choice) <= _MOST_SLOTS_OF_A_SMALL_GRID:
        repair.perfect(share)


def _break_ties(repair: Repair, tables: SlotTables, words: WordList, run: Run) -> None:
    """Try to be rid of each word that would sink a grid, the longest first."""
    entries = tables.whole_words(repair.choice)
    culprits = [at for at, word in entries.items() if _standing(word) < 0]
    if len(culprits) > len(entries) / 2:
        # The lexicon's opinion is worth nothing if the list is in another language.
        from crossword_cp.lexicon.merit import is_english

        if not is_english(words):
            return
    for at in sorted(culprits, key=lambda at: -len(entries[at])):
        repair.break_tie(at, _standing, run)


@lru_cache(maxsize=1 << 12)
def _standing(word: str) -> float:
    """How well the lexicon thinks of a word. One that would sink a grid stands below zero."""
    score, kinds = knowledge_of(word)
    return score - 100 if kinds & _SINKING_KINDS else score or DEFAULT_SCORE
