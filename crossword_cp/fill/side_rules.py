"""Rules that span the whole grid: required words, a pangram, and shared letters or roots.

They are kept by splitting. When a fill breaks one, its problem is divided into disjoint cases, by
narrowing tables, none of which has that fault. So every encoding can honour them, and counts and
proofs stay exact.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from functools import partial

from crossword_cp.errors import Setting
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.root_rule import RootRule
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.fill.tabulate import spaces
from crossword_cp.lexicon.matching import rows_containing, rows_of
from crossword_cp.puzzle.grid import EMPTY
from crossword_cp.puzzle.words import WordTable, parts
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.retries import Retries
from crossword_cp.solvers.run import OutOfEffort, Run

_FIRST_EFFORT, _EFFORT_OF_A_REFILL = 0.15, 0.03
_ANY_EFFORT = 1e9
"""Finite, so that what is spent is metered."""


class SideRules:
    def __init__(self, problem: FillProblem) -> None:
        grid = problem.grid
        self._words, self._letters, self._most = [], [], problem.max_shared
        if problem.required:
            typed = {space.pattern for space in spaces(grid)}
            self._words = [word for word in problem.required if word not in typed]
        if problem.pangram:
            present = set(str(grid)) - {EMPTY}
            self._letters = [x for x in parts(problem.words)[0] if x.isalpha() and x not in present]
        self._roots = RootRule(problem) if problem.no_shared_roots else None
        in_force = {
            Setting.REQUIRE: self._words,
            Setting.PANGRAM: self._letters,
            Setting.MAX_SHARED: self._most,
            Setting.NO_SHARED_ROOTS: self._roots,
        }
        self.settings = [setting for setting, rule in in_force.items() if rule]

    def __bool__(self) -> bool:
        return bool(self.settings)

    def cases(self, tables: SlotTables, choice: Choice) -> Iterator[SlotTables]:
        """For a fill that breaks a rule: cases that lack it, and hold all that keep the rules."""
        whole = tables.whole_words(choice)
        goals: list[Callable[[WordTable], int]] = [
            *(partial(rows_of, words=[word]) for word in self._words if word not in whole.values()),
            *(
                partial(rows_containing, text=letter)
                for letter in sorted(set(self._letters).difference(*whole.values()))
            ),
        ]
        if goals:
            options = [
                {i: goal(tables.slots[i].word_table) & tables.slots[i].allowed for i in whole}
                for goal in goals
            ]
            return _some_slot(
                tables, min(options, key=lambda rows: sum(map(int.bit_count, rows.values())))
            )
        if shared := self._shared_text(whole):
            index, text = shared
            without = {i: ~rows_containing(tables.slots[i].word_table, text) for i in whole}
            only_here = without | {index: ~without[index]}
            return map(tables.narrowed, (only_here, {index: without[index]}))
        assert self._roots
        return iter(self._roots.cases(tables, choice, next(self._roots.clashes(whole))))

    def are_kept(self, tables: SlotTables, choice: Choice) -> bool:
        return not self or (
            all(self.carriers(tables, choice))
            and not self._shared_text(whole := tables.whole_words(choice))
            and not (self._roots and any(self._roots.clashes(whole)))
        )

    def repaired(
        self, tables: SlotTables, choice: Choice, refill: Callable[[SlotTables], Choice | None]
    ) -> Choice | None:
        """A nearby fill that keeps the rules, if this one only shares roots and that is easy."""
        carriers = self.carriers(tables, choice)
        if self._roots is None or not all(carriers):
            return None
        held = tables.narrowed({slots[0]: 1 << choice[slots[0]] for slots in carriers})
        found = self._roots.repaired(held, choice, refill)
        return found if found is not None and self.are_kept(tables, found) else None

    def _shared_text(self, whole: dict[int, str]) -> tuple[int, str] | None:
        """A slot, and too long a run of its letters that an earlier slot has too."""
        holder: dict[str, int] = {}
        for index, word in whole.items() if self._most else ():
            size = (self._most or 0) + 1
            for text in (word[at : at + size] for at in range(len(word) - size + 1)):
                if holder.setdefault(text, index) != index:
                    return index, text
        return None

    def carriers(self, tables: SlotTables, choice: Choice) -> list[list[int]]:
        """For each required word and letter, the slots in which a fill has it."""
        whole = tables.whole_words(choice).items() if self._words or self._letters else ()
        return [
            *([index for index, word in whole if word == wanted] for wanted in self._words),
            *([index for index, word in whole if letter in word] for letter in self._letters),
        ]

    def solutions(self, tables: SlotTables, encoding: Encoding, run: Run) -> Generator[Choice]:
        """Depth first. A case that shows no fill soon is put off, and later given longer."""
        stack: list[tuple[Iterator[SlotTables], float | None]] = []
        first_effort = _FIRST_EFFORT * encoding.slowness
        repairs: set[tuple[int, ...]] = set()

        def refill(area: SlotTables) -> Choice | None:
            if not all(slot.allowed for slot in area.slots):
                return None
            brief = run.aside(effort=_EFFORT_OF_A_REFILL * encoding.slowness)
            with suppress(OutOfEffort), closing(encoding.solutions(area, brief)) as choices:
                return next(choices, None)
            return None

        def search(case: SlotTables, trial: Run) -> Generator[Choice]:
            """Once a case has shown a fill it cannot be split, or that fill would come again."""
            has_yielded, before = False, run.meter.spent
            with closing(encoding.solutions(case, trial)) as choices:
                for choice in choices:
                    if self.are_kept(case, choice):
                        has_yielded = True
                        if tuple(choice) not in repairs:
                            yield choice
                    elif not has_yielded:
                        break
                else:
                    return
            effort = min(retries.effort, max(first_effort, 2 * (run.meter.spent - before)))
            stack.append((self.cases(case, choice), effort))
            if len(repairs) < (run.wanted or 0):
                repair = self.repaired(case, choice, refill)
                if repair is not None and tuple(repair) not in repairs:
                    repairs.add(tuple(repair))
                    yield repair

        retries = Retries(search, run, first_effort)
        yield from retries.turn(tables, _ANY_EFFORT)
        while stack or retries:
            if not stack:
                yield from retries.retry()
            elif (case := next(stack[-1][0], None)) is None:
                stack.pop()
            else:
                yield from retries.turn(case, stack[-1][1])


def _some_slot(tables: SlotTables, rows: dict[int, int]) -> Iterator[SlotTables]:
    """One case for each slot being the first, in order of ease, to take one of its `rows`."""

    def ease(index: int) -> tuple[bool, int, int]:
        slot = tables.slots[index]
        is_crowded = any(
            2 * tables.slots[other].allowed.bit_count() < len(tables.slots[other].word_table)
            for other in (index, *tables.neighbours[index])
        )
        return is_crowded, max(slot.word_table.length, 5), -rows[index].bit_count()

    passed: dict[int, int] = {}
    for index in sorted(filter(rows.__getitem__, rows), key=ease):
        yield tables.narrowed(passed | {index: rows[index]})
        passed[index] = ~rows[index]
