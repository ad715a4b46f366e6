# cython: annotation_typing=False, infer_types=True, initializedcheck=False
"""Forecast, without any search, how badly a grid with some letters in it will fill.

It is one round of belief propagation. A slot's *level* is the log of its mass, plus half of the log
of how well its letters agree with each crossing slot's. The levels add up to an estimate of the log
of the number of fills. But room in one corner is no help in another, so a slot may share its level
only by a *flow* through each open cell, and only so much. What is then lacking is the *shortfall*.

After a change, only the slots that it made *stale* are judged again, and only their flows change.

Cells are numbered as in `_lines`. A *place* is a cell's number, plus `size` if it is read Down. A
slot is known by its first place.
"""

from array import array
from collections.abc import Sequence
from typing import Any

from crossword_cp.native.construct._arena import Arena
from crossword_cp.native.construct._messages import Messages

ROUNDS_OF_SHARING, MOST_UPDATES_OF_A_MOVE = 2, 8


class Forecast:
    def __init__(
        self,
        messages: Messages,
        arena: Arena,
        white: bytearray,
        stride: int,
        letters: Sequence[int],
        is_settled: bytes,
        settings: Any,
    ) -> None:
        """An open cell's letter is -1. A settled slot needs no word. Every slot begins stale."""
        self.messages, self.white, self.stride, self.size = messages, white, stride, len(white)
        self.most_shared, self.safe_level = settings.most_shared, settings.safe_level
        self.easing, self.price = settings.easing, settings.price_of_a_shortfall
        self.price_of_a_forced_word = settings.price_of_a_forced_word
        cells, places = [0] * self.size, [0, 0] * self.size
        self.letters, self.is_settled = arena.array("h", letters), arena.array("B", is_settled)
        self.slot_at, self.lengths = arena.array("h", places), arena.array("B", places)
        """A place at which no slot starts has the length 0."""
        self.records, self.weights_at = arena.array("i", places), arena.array("i", places)
        self.agreements, self.flows = arena.array("f", cells), arena.array("f", cells)
        self.levels, self.prices = arena.array("f", places), arena.array("f", places)
        self.total = arena.array("d", [0])
        self.changes = self.first_stale = 0
        self.changed = array("i", places) * MOST_UPDATES_OF_A_MOVE
        """The slots that have been stale since `begin_a_move`. The last ones still are."""
        self.is_stale, self.is_crossed = bytearray(len(places)), bytearray(self.size)
        self.crossed, self.crossings = array("i", cells), 0
        """The open cells whose flows are being worked out."""
        for cell in range(self.stride + 1, self.size - self.stride - 1):
            self.recolour(cell)

    def step_at(self, place: int) -> int:
        return 1 if place < self.size else self.stride

    def cell_at(self, place: int) -> int:
        return place if place < self.size else place - self.size

    def crossing(self, place: int) -> int:
        """The place of the same cell in the other direction."""
        return place + self.size if place < self.size else place - self.size

    def weight(self, place: int, letter: int) -> float:
        """What the slot through an open cell, in the direction of `place`, thinks of a letter."""
        return self.messages.numbers[self.weights_at[place] + letter]

    def share_at(self, place: int) -> float:
        """What the slot through an open cell, in the direction of `place`, gains from that cell."""
        if place < self.size:
            return self.agreements[place] - self.flows[place]
        return self.agreements[place - self.size] + self.flows[place - self.size]

    def price_of(self, level: float) -> float:
        lack = max(self.safe_level - level, 0)
        eased = min(lack, self.easing)
        return self.price * (eased * eased / (2 * self.easing) + lack - eased)

    def begin_a_move(self) -> None:
        """Forget the changes so far, which must have been judged or undone."""
        for at in range(self.first_stale, self.changes):
            self.is_stale[self.changed[at]] = False
        self.changes = self.first_stale = 0

    def make_stale(self, slot: int) -> None:
        if not self.is_stale[slot]:
            self.is_stale[slot], self.changed[self.changes] = True, slot
            self.changes += 1

    def recolour(self, cell: int) -> None:
        """Find the slots in and beside a cell that has turned from white to block, or back."""
        for near in range(-1, 2):
            self.find_slot(cell + near)
            self.find_slot(self.size + cell + near * self.stride)

    def find_slot(self, place: int) -> None:
        cell, step, length = self.cell_at(place), self.step_at(place), 0
        while self.white[cell] and self.white[cell - step]:
            cell, place = cell - step, place - step
        while self.white[cell + length * step]:
            self.slot_at[place + length * step] = place
            length += 1
        for at in range(1, length):
            self.set_length(place + at * step, 0)
        self.set_length(place, length)

    def set_length(self, slot: int, length: int) -> None:
        if self.lengths[slot] != length:
            self.lengths[slot] = length
            self.make_stale(slot)

    def look_up(self) -> int:
        """Find the records of the stale slots. Give one of them that has no word, or -1."""
        dead = -1
        for at in range(self.first_stale, self.changes):
            slot, record = self.changed[at], self.messages.neutral
            if self.lengths[slot] and not self.is_settled[slot]:
                record = self.messages.record(
                    self.letters, self.cell_at(slot), self.step_at(slot), self.lengths[slot]
                )
            self.records[slot] = record
            dead = slot if record == self.messages.dead else dead
        return dead

    def shortfall(self) -> float:
        """Judge the slots that `look_up` has found, and give the price of all that is lacking."""
        self.crossings = 0
        for at in range(self.first_stale, self.changes):
            self.renew(self.changed[at])
        self.first_stale = self.changes
        for at in range(self.crossings):
            self.compare(self.crossed[at])
        return self.shared(ROUNDS_OF_SHARING)

    def eased_shortfall(self) -> float:
        """Give the shortfall after one more round of sharing, through the whole grid."""
        self.list_open_cells()
        return self.shared(1)

    def list_open_cells(self) -> None:
        """Put them all in `crossed`."""
        crossings = 0
        for cell in range(self.stride, self.size - self.stride):
            self.crossed[crossings] = cell
            crossings += self.white[cell] & (self.letters[cell] < 0)
        self.crossings = crossings

    def renew(self, slot: int) -> None:
        """Give a slot the level of its new record, as if its cells still agreed as they did."""
        record, start, step = self.records[slot], self.cell_at(slot), self.step_at(slot)
        level, is_open = self.messages.numbers[record], False
        weights = record + self.messages.head
        for at in range(self.lengths[slot]):
            cell, place = start + at * step, slot + at * step
            if self.letters[cell] < 0:
                self.weights_at[place], is_open = weights, True
                weights += self.messages.alphabet if record > self.messages.dead else 0
                level += self.share_at(place)
                self.crossed[self.crossings] = cell
                self.crossings += not self.is_crossed[cell]
                self.is_crossed[cell] = True
        self.levels[slot], self.is_stale[slot] = level, False
        if not is_open:
            self.charge(slot, -self.price_of_a_forced_word * level)

    def compare(self, cell: int) -> None:
        half = self.messages.agreement(self.weights_at[cell], self.weights_at[self.size + cell]) / 2
        self.levels[self.slot_at[cell]] += half - self.agreements[cell]
        self.levels[self.slot_at[self.size + cell]] += half - self.agreements[cell]
        self.agreements[cell], self.is_crossed[cell] = half, False

    def shared(self, rounds: int) -> float:
        """Even out the levels through the `crossed` cells, and give the shortfall."""
        for _round in range(rounds):
            for at in range(self.crossings):
                cell = self.crossed[at]
                across, down = self.slot_at[cell], self.slot_at[self.size + cell]
                flow = self.flows[cell] + (self.levels[across] - self.levels[down]) / 2
                flow = max(-self.most_shared, min(flow, self.most_shared))
                self.levels[across] -= flow - self.flows[cell]
                self.levels[down] += flow - self.flows[cell]
                self.flows[cell] = flow
        for at in range(self.crossings):
            across, down = (
                self.slot_at[self.crossed[at]],
                self.slot_at[self.size + self.crossed[at]],
            )
            self.charge(across, self.price_of(self.levels[across]))
            self.charge(down, self.price_of(self.levels[down]))
        return self.total[0]

    def charge(self, slot: int, price: float) -> None:
        self.total[0] += price - self.prices[slot]
        self.prices[slot] = price
