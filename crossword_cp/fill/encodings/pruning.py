"""The slots' tables as arrays, and how to drop the words that cannot cross."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crossword_cp.fill.tables import SlotTables
from crossword_cp.puzzle.words import WordTable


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


def _mates_of(tables: SlotTables) -> list[list[tuple[int, int, int]]]:
    """List each slot's crossings: its column, the other slot, and that slot's column."""
    mates: list[list[tuple[int, int, int]]] = [[] for _ in tables.slots]
    for places in tables.crossings.values():
        if len(places) == 2:
            for (slot, column), other in (places, places[::-1]):
                mates[slot].append((column, *other))
    return mates


def arc_consistent(tables: SlotTables, words: list[Words]) -> list[Words] | None:
    """Drop the words that some crossing rules out. Returns None if a slot is left with none."""
    words, mates = list(words), _mates_of(tables)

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
