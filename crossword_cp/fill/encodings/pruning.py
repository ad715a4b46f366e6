"""The slots' tables as arrays: drop the words that cannot cross, and rank the rest by belief."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crossword_cp.fill.tables import SlotTables
from crossword_cp.puzzle.words import WordTable

# How many words of a slot stay in the running after each round of belief propagation.
_CONTENDERS = [2**31, *np.geomspace(6000, 10, 20).astype(int)]
_REINFORCEMENT = 0.07
# Keeps every letter possible, so that a message can always be divided out again.
_LEAST_MESSAGE = 1e-9


@dataclass(frozen=True)
class Words:
    """Some words of one slot."""

    rows: NDArray[np.intp]
    """Each word's row on the slot's word table."""
    letters: NDArray[np.unsignedinteger]
    """`letters[column, word]` is a letter's place in the alphabet."""

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, which: NDArray[np.intp] | slice) -> "Words":
        return Words(self.rows[which], self.letters[:, which])


def full_tables(tables: SlotTables) -> list[Words]:
    word_tables = {slot.word_table for slot in tables.slots}
    whole = {word_table: _as_array(word_table, tables.alphabet) for word_table in word_tables}
    words = []
    for slot in tables.slots:
        packed = np.frombuffer(
            slot.allowed.to_bytes(len(slot.word_table) // 8 + 1, "little"), np.uint8
        )
        allowed = np.flatnonzero(np.unpackbits(packed, bitorder="little"))
        table = whole[slot.word_table]
        words.append(table if len(allowed) == len(table) else table.take(allowed))
    return words


def _as_array(word_table: WordTable, alphabet: str) -> Words:
    codes = np.zeros(max(map(ord, alphabet + "\n")) + 1, np.min_scalar_type(len(alphabet)))
    codes[[ord(letter) for letter in alphabet]] = range(len(alphabet))
    points = np.frombuffer(word_table.text[1:].encode("utf-32-le"), "<u4")
    words = codes[points].reshape(len(word_table), word_table.length + 1)[:, :-1]
    return Words(np.arange(len(word_table)), np.ascontiguousarray(words.T))


def _mates(tables: SlotTables) -> list[list[tuple[int, int, int]]]:
    """For each slot: a column, the slot that crosses it there, and that slot's column."""
    mates: list[list[tuple[int, int, int]]] = [[] for _ in tables.slots]
    for places in tables.crossings.values():
        if len(places) == 2:
            for (slot, column), other in (places, places[::-1]):
                mates[slot].append((column, *other))
    return mates


def arc_consistent(tables: SlotTables, words: list[Words]) -> list[Words] | None:
    """The tables without the words that some crossing rules out; None if one is emptied."""
    words, mates = list(words), _mates(tables)

    def letters_held(table: Words) -> NDArray[np.bool_]:
        held = np.zeros((len(table.letters), len(tables.alphabet)), bool)
        for column, letters in enumerate(table.letters):
            held[column] = np.bincount(letters, minlength=len(tables.alphabet))
        return held

    held = [letters_held(table) for table in words]
    stale = set(range(len(words)))
    while stale:
        slot = min(stale, key=lambda index: len(words[index].rows))
        stale.remove(slot)
        keep = np.ones(len(words[slot]), bool)
        for column, other, other_column in mates[slot]:
            if (held[slot][column] > held[other][other_column]).any():
                keep &= held[other][other_column].take(words[slot].letters[column])
        if not keep.any():
            return None
        if not keep.all():
            words[slot] = words[slot].take(np.flatnonzero(keep))
            before, held[slot] = held[slot], letters_held(words[slot])
            changed = (before != held[slot]).any(axis=1)
            stale.update(other for column, other, _ in mates[slot] if changed[column])
    return words


def most_promising_first(
    tables: SlotTables, words: list[Words], inverse_temperature: float, seed: int
) -> list[Words]:
    """Sort each table by belief propagation: a word's chance of lying in a well-scored fill.

    Each round sets the least likely words aside and lets the beliefs settle on the rest, so the
    words that come first in different slots tend to suit each other.
    """
    mates, size = _mates(tables), len(tables.alphabet)
    weights = _priors(tables, words, inverse_temperature, seed)
    # messages[slot][column, letter] is how much the slot would like that letter there.
    messages = [np.full((len(table.letters), size), 1 / size) for table in words]
    contenders = [np.arange(len(table)) for table in words]
    letters = [table.letters for table in words]
    set_aside: list[list[NDArray[np.intp]]] = [[] for _ in words]
    for kept in _CONTENDERS:
        for slot in range(len(words)):
            belief = weights[slot].copy()
            for column, other, other_column in mates[slot]:
                belief *= messages[other][other_column].take(letters[slot][column])
            belief = belief / (belief.max() + 1e-300)
            if len(belief) > kept:
                order = np.argsort(-belief)
                set_aside[slot].append(contenders[slot][order[kept:]])
                best = order[:kept]
                contenders[slot], letters[slot] = contenders[slot][best], letters[slot][:, best]
                weights[slot], belief = weights[slot][best], belief[best]
            if kept < _CONTENDERS[1]:
                weights[slot] *= belief**_REINFORCEMENT
            for column, other, other_column in mates[slot]:
                message = np.bincount(letters[slot][column], belief, size)
                message = message / messages[other][other_column] + 1e-100
                messages[slot][column] = message / message.sum() + _LEAST_MESSAGE
    return [
        table.take(np.concatenate([best, *reversed(others)]))
        for table, best, others in zip(words, contenders, set_aside, strict=True)
    ]


def _priors(
    tables: SlotTables, words: list[Words], inverse_temperature: float, seed: int
) -> list[NDArray[np.float64]]:
    """Better scores weigh more. Noise varies the fill with the seed."""
    random = np.random.default_rng(seed % 2**64)
    scores = [
        np.frombuffer(slot.word_table.scores)[table.rows]
        for slot, table in zip(tables.slots, words, strict=True)
    ]
    spread = max((each.std() for each in scores), default=0.0) or 1.0
    return [
        np.exp(inverse_temperature * (each - each.max()) / spread + 0.5 * random.random(len(each)))
        for each in scores
    ]
