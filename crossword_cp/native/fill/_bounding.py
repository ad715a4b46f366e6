"""Branch and bound under max-sum propagation, that can pause and resume.

Level 0 holds what is true of every solution still wanted, and level 1 what follows from one
search's higher target. Decisions start on level 2.
"""

import cython
from cython.cimports.crossword_cp.native.fill._bounding import Decision
from cython.cimports.crossword_cp.native.fill._max_sum import MaxSum, Slot
from cython.cimports.crossword_cp.native.fill.kernels import bit, has_several, lowest_bit
from cython.cimports.libc.stdint import int32_t, int64_t, uint64_t


class BranchAndBound:
    def __init__(self, network: MaxSum, failure_growth: float, discount: float) -> None:
        self.discount = discount
        self.in_conflict = self.exhausted = False
        self.failure: float = 1
        self.network, self.failure_growth = network, failure_growth
        levels = network.place_count + network.slot_count + 2
        self.decisions = cython.cast(
            cython.pointer[Decision], network.allocate(levels, cython.sizeof(Decision))
        )
        self.failures = cython.cast(cython.p_double, network.allocate(network.slot_count, 8))
        self.best_rows = cython.cast(
            cython.pointer[int32_t], network.allocate(network.slot_count, 4)
        )

    def narrow(self, least: int64_t) -> int:
        """End any search, and give up solutions worth less than that for good. Returns a bound."""
        self.network.return_to(0)
        with cython.nogil:
            self.start(least)
        return least - 1 if self.in_conflict else self.network.bound

    def begin(self, target: int64_t) -> None:
        """Start a search for solutions worth `target` or more, if `narrow` left any possible."""
        self.network.descend()
        self.exhausted = False
        with cython.nogil:
            self.start(target)

    def require(self, target: int64_t) -> None:
        """Skip solutions worth less than `target`, which may only rise, in this search."""
        self.network.target = target

    def advance(self, work: int64_t) -> bool:
        """Search for `work` more steps. Returns whether it stopped at a solution, of that `value`.

        The caller must then require more, as other solutions worth no more may have been passed.
        """
        found: cython.int
        with cython.nogil:
            found = self.depth_first(self.network.work + work)
        return found == 1

    def words(self) -> list[int]:
        """Return the word that each slot has in the solution at which the search stopped."""
        slots: cython.pointer[Slot] = self.network.slots
        return [slots[at].words[self.best_rows[at]] for at in range(self.network.slot_count)]

    def start(self, target: int64_t) -> cython.int:
        index: cython.int
        for index in range(self.network.slot_count):
            self.network.slots[index].is_stale = True
        self.network.target = target
        self.record(self.network.propagate())
        return 0

    def depth_first(self, work: int64_t) -> cython.int:
        while not self.exhausted and self.network.work < work:
            if self.in_conflict or self.network.bound < self.network.target:
                self.refute()
                continue
            place: cython.int = self.choose_place()
            if place >= 0:
                self.decide(False, place, self.choose_letter(place))
            elif self.wake_unsettled():
                self.record(self.network.propagate())
            else:
                index: cython.int = self.take_best_rows()
                self.in_conflict = True
                if self.value < self.network.target:
                    continue
                if index < 0:
                    return 1
                self.decide(True, index, self.network.slots[index].words[self.best_rows[index]])
        return 0

    def choose_place(self) -> cython.int:
        """Choose the open cell with the fewest good letters for how often its slots have failed."""
        place: cython.int
        best: cython.int = -1
        least: cython.double = 0
        rate: cython.double = self.discount / (1.0 + self.network.bound - self.network.target)
        for place in range(self.network.place_count):
            mate: cython.int = self.network.mate[place]
            rest: uint64_t = self.network.letters[place] & self.network.letters[mate]
            if place > mate or not has_several(rest):
                continue
            size: cython.double = 0
            while rest:
                weight: cython.double = max(0.2, 1 + rate * self.charge(place, lowest_bit(rest)))
                size += weight * weight
                rest &= rest - 1
            size /= self.failure + self.failures[self.network.slot_of[place]]
            size /= self.failure + self.failures[self.network.slot_of[mate]]
            if best < 0 or size < least:
                best, least = place, size
        self.network.work += self.network.place_count
        return best

    def charge(self, place: cython.int, letter: cython.int) -> int64_t:
        """Return the change in the bound, at most 0, if a cell takes a letter."""
        messages: cython.pointer[int64_t] = self.network.messages + letter
        return messages[64 * place] + messages[64 * self.network.mate[place]]

    def choose_letter(self, place: cython.int) -> cython.int:
        letters: cython.pointer[uint64_t] = self.network.letters
        rest: uint64_t = letters[place] & letters[self.network.mate[place]]
        best: cython.int = lowest_bit(rest)
        while rest:
            if self.charge(place, lowest_bit(rest)) > self.charge(place, best):
                best = lowest_bit(rest)
            rest &= rest - 1
        return best

    def wake_unsettled(self) -> cython.bint:
        """Propagation may stop early, while a slot still has letters that its mate has lost."""
        place: cython.int
        is_any: cython.bint = False
        for place in range(self.network.place_count):
            if self.network.letters[place] & ~self.network.letters[self.network.mate[place]]:
                self.network.slots[self.network.slot_of[place]].is_stale = is_any = True
        return is_any

    def take_best_rows(self) -> cython.int:
        """Pick the rows once every cell is decided. Returns a slot that repeats a word, or -1."""
        index: cython.int
        other: cython.int
        at: cython.int
        repeating: cython.int = -1
        self.value = 0
        for index in range(self.network.slot_count):
            slot: cython.pointer[Slot] = self.network.slots + index
            rows: cython.pointer[int32_t] = self.network.rows_of(index)
            best: cython.int = rows[0]
            for at in range(slot.count):
                if slot.values[rows[at]] > slot.values[best]:
                    best = rows[at]
            self.best_rows[index] = best
            self.value += slot.values[best]
            self.network.work += slot.count + index
            for other in range(index if slot.group >= 0 else 0):
                rival: cython.pointer[Slot] = self.network.slots + other
                if (
                    rival.group == slot.group
                    and rival.words[self.best_rows[other]] == slot.words[best]
                ):
                    repeating = index
        return repeating

    def decide(self, is_of_a_word: cython.bint, at: cython.int, choice: cython.int) -> cython.int:
        """Give a cell a letter, or a slot a word that the others of its group then lose."""
        index: cython.int
        self.network.descend()
        decision: cython.pointer[Decision] = self.decisions + self.network.level
        decision.is_of_a_word, decision.at, decision.choice = is_of_a_word, at, choice
        if is_of_a_word:
            for index in range(self.network.slot_count):
                if self.network.slots[index].group == self.network.slots[at].group:
                    self.network.sift_word(index, choice, index == at)
        else:
            self.network.forbid_letters(at, ~bit(choice))
        self.record(self.network.propagate())
        return 0

    def refute(self) -> cython.int:
        """Undo the latest decision, and rule out its choice."""
        if self.network.level <= 1:
            self.exhausted = True
            return 0
        decision: cython.pointer[Decision] = self.decisions + self.network.level
        self.network.return_to(self.network.level - 1)
        if decision.is_of_a_word:
            self.network.sift_word(decision.at, decision.choice, False)
        else:
            self.network.forbid_letters(decision.at, bit(decision.choice))
        self.record(self.network.propagate())
        return 0

    def record(self, consistent: cython.int) -> cython.void:
        index: cython.int
        self.in_conflict = not consistent
        if consistent:
            return
        self.failures[self.network.failed] += self.failure
        self.failure *= self.failure_growth
        scale: cython.double = 1e-50 if self.failure > 1e50 else 1
        self.failure *= scale
        for index in range(self.network.slot_count):
            self.failures[index] *= scale
            self.network.slots[index].is_stale = False
