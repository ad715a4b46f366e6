"""A CP-SAT variable for each cell, and a table constraint for each slot over its allowed words."""

import math
from collections.abc import Collection, Generator, Iterator, Mapping
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from ortools.sat.python import cp_model

from crossword_cp.errors import InputError
from crossword_cp.fill.abilities import Improvement, Task
from crossword_cp.fill.encodings.cover import Cover
from crossword_cp.fill.encodings.decimation import Decimation
from crossword_cp.fill.encodings.pruning import (
    Words,
    arc_consistent,
    full_tables,
)
from crossword_cp.fill.encodings.ranking import most_promising
from crossword_cp.fill.encodings.splits import Splitter
from crossword_cp.fill.optimise.lns import LEAST_GAIN, improve
from crossword_cp.fill.optimise.priced import Priced
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.solvers.cpsat import (
    Undecided,
    all_solutions,
    best_solution,
    failed_assumptions,
    first_solution,
)
from crossword_cp.solvers.run import Run

FIRST_CUT = 20
EFFORT_PER_CUT = 0.2  # in CP-SAT's deterministic seconds
# Splitting goes on until it has cost several times what loading the whole tables would.
EFFORT_PER_TUPLE = 1e-4
EFFORT_FOR_BEST, WORDS_PER_EFFORT = 0.1, 4000


def encode(
    tables: SlotTables, words: Mapping[int, Words]
) -> tuple[cp_model.CpModel, list[cp_model.IntVar]]:
    """letter[cell] is a letter of the alphabet; word[slot] is a row of the slot's word table.

    Only the slots that have a table here are modelled.
    """
    model = cp_model.CpModel()
    letter = {
        cell: model.new_int_var(0, len(tables.alphabet) - 1, "")
        for cell, places in tables.crossings.items()
        if any(slot in words for slot, _ in places)
    }
    word = {}
    for slot, table in words.items():
        word[slot] = model.new_int_var_from_domain(
            cp_model.Domain.from_values(table.rows.tolist()), ""
        )
        cells = {column: cell for column, cell in enumerate(tables.slots[slot].cells) if cell}
        tuples = np.vstack([table.letters[list(cells)], table.rows]).T
        model.add_allowed_assignments(
            [*(letter[cell] for cell in cells.values()), word[slot]], tuples.tolist()
        )
        model.add_hint(word[slot], int(table.rows[0]))
    for group in tables.all_different:
        model.add_all_different(word[slot] for slot in group if slot in word)
    model.add_decision_strategy(
        list(letter.values()), cp_model.CHOOSE_MIN_DOMAIN_SIZE, cp_model.SELECT_MIN_VALUE
    )
    return model, list(word.values())


def solutions(tables: SlotTables, run: Run) -> Iterator[Choice]:
    """Solve with each slot's most promising words, then with other cuts, and at last with all."""
    words = arc_consistent(tables, full_tables(tables))
    if words is None:
        return
    listed: list[list[set[int]]] = []  # the rows of each cut whose fills have all been yielded

    def is_new(choice: Choice) -> bool:
        return not any(all(map(set.__contains__, rows, choice)) for rows in listed)

    def fills_of(cut: list[Words]) -> Generator[Choice, None, bool]:
        """Returns whether the cut is shown to have no fill."""
        if (kept := arc_consistent(tables, cut)) is None:
            return True
        if first := _first(tables, dict(enumerate(kept)), run, EFFORT_PER_CUT):
            yield from filter(is_new, chain([first], _all(tables, kept, run, but=first)))
            listed.append([set(table.rows.tolist()) for table in kept])
        return first is None

    if max(map(len, words), default=0) > FIRST_CUT:
        run.tick(f"trying the best {FIRST_CUT} words of each slot")
        yield from fills_of(most_promising(tables, words, FIRST_CUT, run))
        # Cut tables prove nothing. The slots that the cut left whole may, and they are cheap.
        whole = {slot: table for slot, table in enumerate(words) if len(table) <= FIRST_CUT}
        if whole and not listed and _first(tables, whole, run, EFFORT_PER_CUT) is None:
            return
        splitter = Splitter(tables, words, run)
        decimation, cover = Decimation(tables, words, splitter), Cover(splitter)
        while splitter.can_split and splitter.effort < EFFORT_PER_TUPLE * sum(map(len, words)):
            run.tick(f"splitting the tables, and keeping the best {decimation.width:,} parts")
            if not listed:
                for cut in cover.cuts(decimation.effort_for_proof - cover.effort):
                    if not (yield from fills_of(cut)):
                        break
                if cover.is_complete:
                    return
            if swept := decimation.sweep():
                yield from fills_of(swept)
                decimation.retreat(swept, _conflict(tables, swept, run))
    run.tick("trying every word")
    if run.wanted != 1:
        yield from filter(is_new, _all(tables, words, run))
    elif (first := _first(tables, dict(enumerate(words)), run, math.inf)) is not None:
        yield first


def count(tables: SlotTables, run: Run) -> int:
    if (words := arc_consistent(tables, full_tables(tables))) is not None:
        for _ in _all(tables, words, run):
            run.progress.count += 1
            run.tick()
    return run.progress.count


def improvements(task: Task, run: Run) -> Iterator[Improvement]:
    return improve(task, run, partial(Priced, _Maximiser))


class _Maximiser:
    """score[slot] follows word[slot], and their sum is the objective."""

    def __init__(self, tables: SlotTables, run: Run) -> None:
        self._tables, self._run = tables, run
        self._words = arc_consistent(tables, full_tables(tables)) or []
        self.exhausted = len(self._words) < len(tables.slots)
        self._scores = [
            np.frombuffer(slot.word_table.scores)[table.rows]
            for slot, table in zip(tables.slots, self._words, strict=False)
        ]
        self.bound = -math.inf if self.exhausted else sum(float(s.max()) for s in self._scores)

    def part(self, choice: Choice, region: Collection[int]) -> "_Maximiser":
        return _Maximiser(self._tables.around(choice, region), self._run)

    def better_than(self, total: float, effort: int) -> Choice | None:
        # A word that trails its slot's best by more than the slack is in no better fill.
        slack = self.bound - total - LEAST_GAIN
        kept = [np.flatnonzero(scores >= scores.max() - slack) for scores in self._scores]
        if self.exhausted or slack < 0:
            self.exhausted = True
            return None
        if sum(map(len, kept)) > WORDS_PER_EFFORT * effort:
            return None
        words = [table.take(rows) for table, rows in zip(self._words, kept, strict=True)]
        model, word = encode(self._tables, dict(enumerate(words)))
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
        raise InputError("the table encoding cannot honour --best with scores as large as these")
    return scale


def _first(
    tables: SlotTables, words: Mapping[int, Words], run: Run, effort: float
) -> Choice | None:
    """A fill; None if there is none; or no rows at all, if the effort did not settle it."""
    try:
        return first_solution(*encode(tables, words), run, effort)
    except Undecided:
        return ()


def _conflict(tables: SlotTables, cut: list[Words], run: Run) -> list[int]:
    """Some slots whose words do not go together; or all, if the solver finds none such."""
    model, _ = encode(tables, dict(enumerate(cut)))
    assumed = [model.new_bool_var("") for _ in cut]
    constraints = [each for each in model.proto.constraints if each.has_table()]
    for constraint, literal in zip(constraints, assumed, strict=True):
        constraint.enforcement_literal.append(literal.index)
    model.add_assumptions(assumed)
    failed = failed_assumptions(model, run, EFFORT_PER_CUT)
    return [slot for slot, literal in enumerate(assumed) if literal.index in failed or not failed]


def _all(
    tables: SlotTables, words: list[Words], run: Run, but: Choice | None = None
) -> Iterator[Choice]:
    for choice in all_solutions(*encode(tables, dict(enumerate(words))), run):
        if choice != but:
            yield choice
