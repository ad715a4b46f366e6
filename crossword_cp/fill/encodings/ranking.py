"""Cut each table to its most promising words, by reinforced belief propagation.

Each round sets the least likely words aside and lets the beliefs settle on the rest, so the words
that are left to different slots tend to suit each other.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from crossword_cp.fill.encodings.pruning import Words, mates_of
from crossword_cp.fill.tables import SlotTables
from crossword_cp.solvers.run import Run

# How many words of a slot stay in the running after the first round, and the share after others.
MOST_CONTENDERS, SHRINKING = 4000, 0.7
INVERSE_TEMPERATURE, REINFORCEMENT, NOISE = 0.5, 0.03, 0.5
# Keeps every letter possible, so that a message can always be divided out again.
_LEAST_MESSAGE = 1e-9
_LEAST_UNCLAIMED = 1e-3


def most_promising(tables: SlotTables, words: list[Words], size: int, run: Run) -> list[Words]:
    """Of each table, the `size` words likeliest to lie in a well-scored fill, in that order."""
    mates, letters, words = mates_of(tables), len(tables.alphabet), list(words)
    weights = _priors(tables, words, run.seed)
    beliefs = [np.zeros(len(table)) for table in words]
    # messages[slot][column, letter] is how much the slot would like that letter there.
    messages = [np.ones((len(table.letters), letters)) for table in words]
    # For slots that may not repeat a word: the sum of their beliefs in each row.
    claims: dict[int, NDArray[np.float64]] = {}
    for group in tables.all_different:
        claims |= dict.fromkeys(group, np.zeros(len(tables.slots[group[0]].word_table)))
    for number, most in enumerate(_contenders(max(map(len, words)), size)):
        run.tick()
        for slot, table in enumerate(words):
            belief, claimed = weights[slot].copy(), claims.get(slot) if number else None
            if claimed is not None and number > 1:
                claimed[table.rows] -= beliefs[slot]
                belief *= np.maximum(1 - claimed[table.rows], _LEAST_UNCLAIMED)
            for column, other, other_column in mates[slot]:
                belief *= messages[other][other_column].take(table.letters[column])
            if len(belief) > most:
                best = np.argpartition(-belief, most)[:most]
                words[slot] = table = table.take(best)
                weights[slot], belief = weights[slot][best], belief[best]
            belief += 1e-300
            beliefs[slot] = belief = belief / belief.sum()
            if claimed is not None:
                claimed[table.rows] += belief
            if number > 1:
                weights[slot] *= (belief / belief.max()) ** REINFORCEMENT
            for column, other, other_column in mates[slot]:
                chances = np.bincount(table.letters[column], belief, letters)
                message = chances / messages[other][other_column]
                messages[slot][column] = message / message.sum() + _LEAST_MESSAGE
    return [
        table.take(np.argsort(-belief, kind="stable"))
        for table, belief in zip(words, beliefs, strict=True)
    ]


def _contenders(largest: int, size: int) -> Iterator[int]:
    yield largest
    most = min(largest, MOST_CONTENDERS)
    while most > size:
        yield most
        most = int(most * SHRINKING)
    yield from (size, size)


def _priors(tables: SlotTables, words: list[Words], seed: int) -> list[NDArray[np.float64]]:
    """Better scores weigh more. Noise varies the fill with the seed."""
    random = np.random.default_rng(seed % 2**64)
    scores = [
        np.frombuffer(slot.word_table.scores)[table.rows]
        for slot, table in zip(tables.slots, words, strict=True)
    ]
    spread = max((each.std() for each in scores), default=0.0) or 1.0
    return [
        np.exp(
            INVERSE_TEMPERATURE * (each - each.max()) / spread + NOISE * random.random(len(each))
        )
        for each in scores
    ]
