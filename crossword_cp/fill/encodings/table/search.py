"""Find a fill with CP-SAT, after ranking, cutting and splitting the slots' tables in NumPy.

The model is the plain one of `full_table`, which is slow to load with a large word list. So CP-SAT
is given *cuts*, which have a few words for each slot: first from `ranking`, then from `decimation`
and a `Cover` in turns. Only if those settle nothing does it get every word.
"""

import math
from collections.abc import Collection, Generator, Iterator, Mapping
from functools import partial

import numpy as np
from numpy.typing import NDArray
from ortools.sat.python import cp_model

from crossword_cp.errors import InputError
from crossword_cp.fill.abilities import Improvement, Task
from crossword_cp.fill.encodings.full_table import encode
from crossword_cp.fill.encodings.pruning import Words, arc_consistent, full_tables
from crossword_cp.fill.encodings.table.beliefs import FactorGraph
from crossword_cp.fill.encodings.table.decimation import Decimation
from crossword_cp.fill.encodings.table.ranking import most_promising
from crossword_cp.fill.encodings.table.splitter import Cover, Splitter, TableSettings
from crossword_cp.fill.optimise.lns import LEAST_GAIN, improve
from crossword_cp.fill.optimise.prices import Priced
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.solvers.cpsat import (
    Undecided,
    all_solutions,
    best_solution,
    failed_assumptions,
    first_solution,
)
from crossword_cp.solvers.run import Run

__all__ = ["count", "encode", "improvements", "solutions"]

# The effort that CP-SAT may spend on a cut, and on a better fill, in its deterministic seconds.
EFFORT_PER_CUT, EFFORT_FOR_BEST = 0.2, 0.1

SETTINGS = TableSettings()


def solutions(tables: SlotTables, run: Run, settings: TableSettings = SETTINGS) -> Iterator[Choice]:
    words = arc_consistent(tables, full_tables(tables))
    if words is None:
        return
    cuts = _CutSearch(tables, words, run, settings)
    if max(map(len, words), default=0) > settings.first_cut:
        is_settled = yield from cuts.search()
        if is_settled:
            return
    run.tick("trying every word")
    if run.wanted != 1:
        yield from filter(cuts.is_new, _all(tables, words, run))
    elif (first := _first(tables, dict(enumerate(words)), run, math.inf)) is not None:
        yield first


class _CutSearch:
    """Gives CP-SAT one cut after another, and yields each of their fills once."""

    def __init__(
        self, tables: SlotTables, words: list[Words], run: Run, settings: TableSettings
    ) -> None:
        self._tables, self._words, self._run, self._settings = tables, words, run, settings
        # The rows of each cut whose fills have all been yielded.
        self._listed: list[list[set[int]]] = []

    def is_new(self, choice: Choice) -> bool:
        return not any(all(map(set.__contains__, rows, choice)) for rows in self._listed)

    def search(self) -> Generator[Choice, None, bool]:
        """Yield the fills of the cuts. Returns whether it is proved that there are no others."""
        tables, words, run, settings = self._tables, self._words, self._run, self._settings
        run.tick(f"trying the best {settings.first_cut} words of each slot")
        graph = FactorGraph(tables, words)
        yield from self._fills_of(most_promising(graph, settings.first_cut, run))
        # Cut tables prove nothing. The slots that the cut left whole may, and they are cheap.
        whole = {slot: each for slot, each in enumerate(words) if len(each) <= settings.first_cut}
        if whole and not self._listed and _first(tables, whole, run, EFFORT_PER_CUT) is None:
            return True
        splitter = Splitter(graph, settings, run)
        decimation = Decimation(tables, splitter)
        cover = Cover(splitter)
        most_effort = settings.effort_per_tuple * sum(map(len, words))
        while splitter.can_split and splitter.effort < most_effort:
            run.tick(f"splitting the tables, and keeping the best {decimation.width:,} parts")
            if not self._listed:
                for cut in cover.cuts(decimation.effort_for_proof - cover.effort):
                    is_refuted = yield from self._fills_of(cut)
                    if not is_refuted:
                        break
                if cover.is_complete:
                    return True
            if swept := decimation.sweep():
                yield from self._fills_of(swept)
                decimation.back_off(swept, _conflict(tables, swept, run))
        return False

    def _fills_of(self, cut: list[Words]) -> Generator[Choice, None, bool]:
        """Yield the cut's new fills. Returns whether it is proved to have none at all."""
        kept = arc_consistent(self._tables, cut)
        if kept is None:
            return True
        first = _first(self._tables, dict(enumerate(kept)), self._run, EFFORT_PER_CUT)
        if first:
            if self.is_new(first):
                yield first
            for choice in _all(self._tables, kept, self._run):
                if choice != first and self.is_new(choice):
                    yield choice
            self._listed.append([set(table.rows.tolist()) for table in kept])
        return first is None


def count(tables: SlotTables, run: Run) -> int:
    if (words := arc_consistent(tables, full_tables(tables))) is not None:
        for _ in _all(tables, words, run):
            run.progress.count += 1
            run.tick()
    return run.progress.count


def improvements(task: Task, run: Run, settings: TableSettings = SETTINGS) -> Iterator[Improvement]:
    return improve(task, run, partial(Priced, partial(_Maximiser, settings=settings)))


class _Maximiser:
    """Adds score[slot], the score of word[slot], to the model, and maximises their sum."""

    def __init__(self, tables: SlotTables, run: Run, settings: TableSettings) -> None:
        self._tables, self._run, self._settings = tables, run, settings
        self._words = arc_consistent(tables, full_tables(tables)) or []
        self.exhausted = len(self._words) < len(tables.slots)
        self._scores = [
            np.frombuffer(slot.word_table.scores)[table.rows]
            for slot, table in zip(tables.slots, self._words, strict=False)
        ]
        self.bound = -math.inf if self.exhausted else sum(float(s.max()) for s in self._scores)

    def part(self, choice: Choice, region: Collection[int]) -> "_Maximiser":
        return _Maximiser(self._tables.around(choice, region), self._run, self._settings)

    def better_than(self, total: float, effort: int) -> Choice | None:
        # A word that trails its slot's best by more than the slack is in no better fill.
        slack = self.bound - total - LEAST_GAIN
        kept = [np.flatnonzero(scores >= scores.max() - slack) for scores in self._scores]
        if self.exhausted or slack < 0:
            self.exhausted = True
            return None
        if sum(map(len, kept)) > self._settings.words_per_effort * effort:
            return None
        words = [table.take(rows) for table, rows in zip(self._words, kept, strict=True)]
        model, word = _hinted_model(self._tables, dict(enumerate(words)))
        objective, scale = [], _points_per_score(self._scores)
        for variable, table, scores, rows in zip(word, words, self._scores, kept, strict=True):
            points = np.rint(scores[rows] * scale).astype(np.int64).tolist()
            score = model.new_int_var_from_domain(cp_model.Domain.from_values(points), "")
            model.add_allowed_assignments(
                [variable, score], list(zip(table.rows.tolist(), points, strict=True))
            )
            objective.append(score)
        model.maximize(sum(objective))
        choice, self.exhausted = best_solution(model, word, self._run, EFFORT_FOR_BEST * effort)
        return choice if choice and self._tables.total(choice) > total + LEAST_GAIN else None


def _points_per_score(scores: list[NDArray[np.float64]]) -> float:
    """CP-SAT counts in 64-bit integers, so whole scores are not scaled up."""
    are_whole = all((each == np.rint(each)).all() for each in scores)
    scale = 1.0 if are_whole else 1 / (2 * LEAST_GAIN)
    if scale * sum(np.abs(each).max() for each in scores) > 2**60:
        raise InputError(
            "the table encoding cannot search for the best fill with scores as large as these"
        )
    return scale


def _hinted_model(
    tables: SlotTables, words: Mapping[int, Words]
) -> tuple[cp_model.CpModel, list[cp_model.IntVar]]:
    """Build the plain model, with a hint to try each slot's first word, which is its likeliest."""
    model, word = encode(tables, words)
    for variable, table in zip(word, words.values(), strict=True):
        model.add_hint(variable, int(table.rows[0]))
    return model, word


def _first(
    tables: SlotTables, words: Mapping[int, Words], run: Run, effort: float
) -> Choice | None:
    """Return a fill, or None if there is none, or no rows if the effort did not settle it."""
    try:
        return first_solution(*_hinted_model(tables, words), run, effort)
    except Undecided:
        return ()


def _conflict(tables: SlotTables, cut: list[Words], run: Run) -> list[int]:
    """Return some slots whose words do not go together, or all if the solver names none."""
    model, _ = _hinted_model(tables, dict(enumerate(cut)))
    assumed = [model.new_bool_var("") for _ in cut]
    constraints = [each for each in model.proto.constraints if each.has_table()]
    for constraint, literal in zip(constraints, assumed, strict=True):
        constraint.enforcement_literal.append(literal.index)
    model.add_assumptions(assumed)
    failed = failed_assumptions(model, run, EFFORT_PER_CUT)
    return [slot for slot, literal in enumerate(assumed) if literal.index in failed or not failed]


def _all(tables: SlotTables, words: list[Words], run: Run) -> Iterator[Choice]:
    return all_solutions(*_hinted_model(tables, dict(enumerate(words))), run)
