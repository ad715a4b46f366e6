"""Find a fill that holds many given words, by steering the beams towards them. It proves nothing.

A word's bonus is its surprise: minus the log of the number of times that it would be in a fill by
chance. Beams that weigh it so expect to meet each word once, and words that cross draw each other
into place. With one bonus for all, likely words crowd every slot and the beliefs collapse.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count

from crossword_cp.fill.abilities import Better, Optimises, Task
from crossword_cp.fill.optimise.objective import Objective
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.run import OutOfEffort, Run

_WORDS_SAMPLED = 500
_REGIONS_PER_ROUND, _ROUNDS_PER_START, _EFFORT_OF_A_ROUND = 24, 8, 0.3
_RAISE_WHEN_MISSED, _DECAY = 1.5, 0.8
_WORTH_OF_THE_TOP_SCORE = 0.3
_WORK_ON_THE_WHOLE = 2e7
_INVERSE_TEMPERATURES = (0.9, 1.1, 1.4)


def can_pack(encoding: Encoding) -> bool:
    return encoding.compiled and encoding.can(Optimises)


def packings(task: Task, words: Collection[str], encoding: Encoding, run: Run) -> Iterator[Choice]:
    """Yield the fill after each round, without end. Words that were missed then weigh more."""
    tables, surprises = task.tables, _surprises(task.tables, words)
    scores = (slot.word_table.scores for slot in tables.slots)
    weight = _WORTH_OF_THE_TOP_SCORE / (max(max(each[0], -each[-1]) for each in scores) or 1)
    for number in count():
        if not number % _ROUNDS_PER_START:
            choice, raised = task.start, dict.fromkeys(surprises, 0.0)
        run.spend(_EFFORT_OF_A_ROUND)
        bonuses = {word: surprises[word] + raised[word] for word in surprises}
        objective = Objective(tables, lambda _: weight, bonuses)
        steered = Task(objective.tables, objective.forth(choice), task.side_rules)
        turn = _round(run, number, max(bonuses.values(), default=1.0))
        with suppress(OutOfEffort), closing(encoding.call("improvements", steered, turn)) as news:
            for item in (item for item in news if isinstance(item, Better)):
                choice = objective.back(item.choice)
                if surprises.keys() <= set(tables.words(choice)):
                    break
        yield choice
        missed = surprises.keys() - tables.words(choice)
        for word in raised:
            raised[word] *= _DECAY
            if word in missed:
                raised[word] += _RAISE_WHEN_MISSED


def _round(run: Run, number: int, top_bonus: float) -> Run:
    """Make a run that ends after some regions, and not by the clock, so that a seed repeats."""
    turn = run.aside(wanted=None, reseed=number)

    def watch() -> None:
        if run.watch:
            run.watch()
        if turn.progress.count > _REGIONS_PER_ROUND:
            raise OutOfEffort

    # Beams take an inverse temperature as the log of the weight of the best word of all.
    temperatures = tuple(each * top_bonus for each in _INVERSE_TEMPERATURES)
    parameters = {
        **run.parameters,
        "scoring_inverse_temperatures": temperatures,
        "head_start_of_proof": 0,
        "proof_share": 0,
        "head_start_of_whole": _WORK_ON_THE_WHOLE,
    }
    return replace(turn, watch=watch, parameters=parameters)


def _surprises(tables: SlotTables, words: Collection[str]) -> dict[str, float]:
    """Estimate each word's surprise from the frequencies of its letters, which must cross."""
    slots = Counter(s.word_table for s in tables.slots if s.word_table not in tables.fragments)
    samples = {
        table: [table.word(row) for row in range(0, len(table), len(table) // _WORDS_SAMPLED + 1)]
        for table in slots
    }
    letters = Counter("".join(word for table in slots for word in samples[table] * slots[table]))
    total = letters.total()

    def ease(word: str) -> float:
        return math.prod((letters[letter] + 1) / total for letter in word)

    found = {}
    for table, sample in samples.items():
        whole = sum(map(ease, sample)) * len(table) / len(sample)
        for word in (word for word in words if table.row(word) is not None):
            found[word] = max(1.0, math.log(whole / ease(word) / slots[table]))
    return found
