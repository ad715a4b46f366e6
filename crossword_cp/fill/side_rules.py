"""Rules that span the whole grid: required words, a pangram, and shared letters or roots.

They are kept by splitting. When a fill breaks one, its problem is divided into disjoint cases, by
narrowing tables, none of which has that fault. So every encoding can honour them, and counts and
proofs stay exact.
"""

from collections.abc import Callable, Iterator
from copy import copy
from functools import partial

from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.fill.tabulate import spaces
from crossword_cp.lexicon.matching import rows_containing, rows_of
from crossword_cp.puzzle.grid import EMPTY
from crossword_cp.puzzle.words import WordTable, parts


class SideRules:
    """The rules of one problem that span its grid. It is false if there are none."""

    def __init__(self, problem: FillProblem) -> None:
        grid = problem.grid
        self.words, self._letters, self._most = [], [], problem.max_shared
        if problem.required:
            typed = {space.pattern for space in spaces(grid)}
            self.words = [word for word in problem.required if word not in typed]
        if problem.pangram:
            present = set(str(grid)) - {EMPTY}
            self._letters = [x for x in parts(problem.words)[0] if x.isalpha() and x not in present]
        self.roots = None
        if problem.no_shared_roots:
            from crossword_cp.fill.root_rule import RootRule

            self.roots = RootRule(problem, problem.excused)

    def lifted(self, only_words: bool = False) -> "SideRules":
        """Without the required words, or without any rule at all."""
        rules = copy(self)
        rules.words = []
        if not only_words:
            rules._letters, rules._most, rules.roots = [], None, None
        return rules

    def __bool__(self) -> bool:
        return bool(self.words or self._letters or self._most or self.roots)

    def cases(self, tables: SlotTables, choice: Choice) -> Iterator[SlotTables]:
        """For a fill that breaks a rule: cases that lack it, and hold all that keep the rules."""
        whole = tables.whole_words(choice)
        goals: list[Callable[[WordTable], int]] = [
            *(partial(rows_of, words=[word]) for word in self.words if word not in whole.values()),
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
        assert self.roots
        return iter(self.roots.cases(tables, choice, self.roots.clashes(whole)[0]))

    def are_kept(self, tables: SlotTables, choice: Choice) -> bool:
        return not self or (
            all(self.carriers(tables, choice))
            and not self._shared_text(whole := tables.whole_words(choice))
            and not (self.roots and self.roots.clashes(whole))
        )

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
        whole = tables.whole_words(choice).items() if self.words or self._letters else ()
        return [
            *([index for index, word in whole if word == wanted] for wanted in self.words),
            *([index for index, word in whole if letter in word] for letter in self._letters),
        ]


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
