"""Find a layout together with a fill of it, and let the words cut short the search for layouts.

The first cells of a layout already fix some entries and the beginnings of others. If no words fit
those, no layout that starts the same way can be filled, and there may be billions of them.
"""

import re
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from os.path import commonprefix
from typing import NoReturn

from crossword_cp.errors import InputError, Parameter
from crossword_cp.fill.abilities import Probes
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.styled import in_style
from crossword_cp.fill.tables import OpenSlot, SlotTables
from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.layout.veto import Vetoing
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.partial import is_whole
from crossword_cp.puzzle.words import DEFAULT_SCORE, WordTable, tables_by_length
from crossword_cp.solvers.encoding import first_able
from crossword_cp.solvers.retries import Retries
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.summary import Summary

_FIRST_EFFORT = 0.25
_LAYOUTS_PER_RETRY = 16

# Nearly any beginning fits a longer list, so trying them would only cost time.
_MOST_WORDS = 20_000
_CONFLICTS_ALLOWED = 300


class _WithWords(LayoutProblem, Vetoing):
    def veto(self, run: Run) -> "WordVeto":
        return WordVeto(self, run)


class PuzzleFinder(LayoutFinder):
    """A search whose solutions are every fill of every layout."""

    def __init__(
        self, problem: LayoutProblem, encoding: str, run: Run, needs_all: bool = False
    ) -> None:
        if run.cluster or run.checkpoint:
            refused = Parameter("cluster" if run.cluster else "checkpoint")
            raise InputError(refused, " cannot be used for layouts with ", Parameter("words"))
        super().__init__(_WithWords(**vars(problem)), encoding, run, needs_all)

    def count(self) -> Summary:
        return self.recorder.count(
            lambda: sum(1 for _ in self.recorder.listing(self.grids(), None))
        )

    def grids(self, run: Run | None = None) -> Generator[Grid]:
        retries = Retries(self._fills, self.run, _FIRST_EFFORT)
        # How many layouts it takes to find the fills that are wanted is not known.
        with closing(super().grids(replace(self.run, wanted=None))) as layouts:
            for number, layout in enumerate(layouts, 1):
                yield from retries.turn(layout)
                if retries and number % _LAYOUTS_PER_RETRY == 0:
                    yield from retries.retry()
        while retries:
            yield from retries.retry()

    def solution_set(self) -> NoReturn:
        raise InputError(
            "summaries, samples, steps and hints cannot be made with ", Parameter("words")
        )

    @property
    def _is_spread(self) -> bool:
        return False

    def _fills(self, layout: Grid, run: Run) -> Generator[Grid]:
        return Filler(fill_problem(self.problem, layout), "auto", run).fills()


def fill_problem(problem: LayoutProblem, layout: Grid) -> FillProblem:
    assert problem.words is not None
    plain = FillProblem(
        layout, problem.words, min_score=problem.min_score, allow_repeats=problem.allow_repeats
    )
    return in_style(plain, problem.grid_style)


class WordVeto:
    """Finds the shortest beginning of a layout that no words fit."""

    def __init__(self, problem: LayoutProblem, run: Run) -> None:
        assert problem.words is not None
        self._width, self._cells, self._run = problem.width, problem.cells, run
        self._cleared, self._prober = "", first_able(ENCODINGS, Probes)
        self._entry = re.compile(r"\.+" if problem.grid_style.checks_every_cell else r"\.\.+")
        # Drawn letters and crossing answers may spell out entries, which then need not be listed.
        answers = dict(problem.numbering.answers) if problem.numbering else {}
        letters = any(text not in "#." for _, text in problem.known_cells())
        self._is_active = (
            self._prober is not None
            and len(problem.words) <= _MOST_WORDS
            and not letters
            and not problem.grid_style.longest_free_run
            and len(answers) < problem.min_length
            and all(map(is_whole, answers.values()))
        )
        floor = problem.min_score
        self._words = [*answers.values()] + [
            word
            for word in (problem.words if self._is_active else ())
            if floor is None or (problem.words.score(word) or 0) >= floor
        ]
        self._allow_repeats = problem.allow_repeats or len(set(answers.values())) < len(answers)
        self._alphabet, self._word_tables = tables_by_length(
            dict.fromkeys(self._words, DEFAULT_SCORE)
        )
        self._beginnings: dict[tuple[int, int], WordTable] = {}

    def __call__(self, pattern: Pattern) -> int | None:
        """Say after how many cells the pattern is proved unfillable, if it is."""
        if not self._is_active:
            return None
        fine = len(commonprefix([pattern, self._cleared]))
        stride = 1
        while not self._is_hopeless(pattern[: (hopeless := min(fine + stride, len(pattern)))]):
            fine, stride = hopeless, 3 * stride
            if fine == len(pattern):
                self._cleared = pattern
                return None
        while hopeless - fine > 1:
            middle = (fine + hopeless) // 2
            if self._is_hopeless(pattern[:middle]):
                hopeless = middle
            else:
                fine = middle
        self._cleared = pattern[:fine]
        return hopeless

    def _is_hopeless(self, beginning: str) -> bool:
        assert self._prober
        self._run.tick()
        slots = tuple(self._slots(beginning))
        tables = SlotTables(
            slots, self._alphabet, self._allow_repeats, frozenset(self._beginnings.values())
        )
        if any(len(group) > len(slots[group[0]].word_table) for group in tables.all_different):
            return True
        return self._prober.load(Probes).probe(tables, _CONFLICTS_ALLOWED, self._run).is_refuted

    def _slots(self, beginning: str) -> list[OpenSlot]:
        width = self._width
        lines = [range(start, start + width) for start in range(0, len(beginning), width)]
        lines += [range(column, self._cells, width) for column in range(width)]
        slots = []
        for line in lines:
            known = beginning[line.start : line.stop : line.step]
            for run in self._entry.finditer(known):
                length = len(run[0])
                room = len(line) - run.start() if run.end() == len(known) else length
                word_table = self._word_table(length, room)
                cells = tuple(divmod(at, width) for at in line[run.start() : run.end()])
                slots.append(OpenSlot("", run[0], cells, word_table, (1 << len(word_table)) - 1))
        return slots

    def _word_table(self, length: int, room: int) -> WordTable:
        """Give whole words or, with room to spare, the beginnings of the words that would fit."""
        if room == length:
            return self._word_tables.setdefault(length, WordTable(length))
        if (length, room) not in self._beginnings:
            starts = sorted({word[:length] for word in self._words if length <= len(word) <= room})
            text = "\n".join(["", *starts, ""])
            self._beginnings[length, room] = WordTable(length, text, [DEFAULT_SCORE] * len(starts))
        return self._beginnings[length, room]
