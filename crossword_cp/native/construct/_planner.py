# cython: annotation_typing=False, infer_types=True, initializedcheck=False
"""Simulated annealing of blocks, and of some words among them, by the forecast of the rest.

A pattern's *breaches* are its faults and its objections. A plan has no more than its start had,
though it may take a detour through a few more. Cells and places are as in `_forecast`.
"""

from array import array
from collections.abc import Callable, Container, Sequence
from math import inf
from typing import Any

from crossword_cp.native.construct._annealer import Annealer
from crossword_cp.native.construct._forecast import Forecast

STEPS_BETWEEN_TICKS, MOST_CHANGE_OF_LENGTH = 1024, 4


class Skeleton:
    """The words that have been laid in a grid. Every change since `commit` can be undone."""

    def __init__(self, forecast: Forecast, words: list[list[int]], values: Sequence[float]) -> None:
        """It writes its words into the forecast's letters, and settles their slots."""
        self.forecast = forecast
        self.white, self.letters = self.forecast.white, self.forecast.letters
        self.stride, self.size = self.forecast.stride, self.forecast.size
        self.is_settled = self.forecast.is_settled
        self.typed, self.is_given = array("i", self.letters), bytearray(self.is_settled)
        self.count, self.values, self.value = len(words), values, 0.0
        self.lengths, self.longest = array("i", map(len, words)), max(map(len, words), default=0)
        self.spellings = array("i", [0]) * (self.count * self.longest)
        for word in range(self.count):
            for at in range(self.lengths[word]):
                self.spellings[word * self.longest + at] = words[word][at]
        self.places, self.owners = array("i", [-1]) * self.count, array("i", [-1]) * (2 * self.size)
        self.journal, self.changes = array("i", [0]) * (4 * self.size + 4), 0
        """Pairs of a word that has moved and the place that it had, or -1."""

    def fits(self, word: int, place: int) -> bool:
        """Whether a slot of the word's length starts at this place."""
        cell, step = place % self.size, self.step_at(place)
        for at in range(self.lengths[word]):
            if not self.white[cell + at * step]:
                return False
        return not (self.white[cell - step] or self.white[cell + self.lengths[word] * step])

    def lay(self, word: int, place: int) -> bool:
        """Lay a word in a slot, and lift those in its way. It fails on a typed letter."""
        if self.is_given[place]:
            return False
        self.lift(word)
        self.lift(self.owners[place])
        step, crossing = self.step_at(place), self.size if place < self.size else 0
        for at in range(self.lengths[word]):
            cell, letter = place % self.size + at * step, self.spellings[word * self.longest + at]
            if 0 <= self.typed[cell] != letter:
                return False
            if self.letters[cell] != letter:
                self.lift(self.owners[crossing + cell])
        self.note(word)
        self.move(word, place)
        return True

    def lift(self, word: int) -> None:
        if word >= 0 and self.places[word] >= 0:
            self.note(word)
            self.move(word, -1)

    def lift_the_broken(self) -> None:
        for word in range(self.count):
            if self.places[word] >= 0 and not self.fits(word, self.places[word]):
                self.lift(word)

    def commit(self) -> None:
        self.changes = 0

    def undo(self) -> None:
        while self.changes:
            self.changes -= 2
            self.move(self.journal[self.changes], self.journal[self.changes + 1])

    def note(self, word: int) -> None:
        self.journal[self.changes], self.journal[self.changes + 1] = word, self.places[word]
        self.changes += 2

    def move(self, word: int, target: int) -> None:
        """Write a lifted word in at a place, or erase a laid one if that is -1."""
        is_laid = target >= 0
        place = target if is_laid else self.places[word]
        step, crossing = self.step_at(place), self.size if place < self.size else 0
        for at in range(self.lengths[word]):
            cell = place % self.size + at * step
            self.owners[place + at * step] = word if is_laid else -1
            if is_laid:
                self.letters[cell] = self.spellings[word * self.longest + at]
            elif self.owners[crossing + cell] < 0:
                self.letters[cell] = self.typed[cell]
        self.places[word], self.is_settled[place] = target, is_laid
        self.value += self.values[word] if is_laid else -self.values[word]

    def step_at(self, place: int) -> int:
        return 1 if place < self.size else self.stride


class Planner:
    def __init__(
        self,
        blocks: Annealer,
        skeleton: Skeleton,
        draft: tuple[Sequence[int], Sequence[float]],
        settings: Any,
    ) -> None:
        """`draft` has the length and the worth of an earlier grid's slot at each place."""
        self.blocks, self.skeleton = blocks, skeleton
        self.costs, self.white = self.blocks.costs, self.blocks.white
        self.forecast, self.size = self.skeleton.forecast, self.skeleton.size
        self.old_lengths, self.worths = draft
        self.has_draft, self.survival = any(self.worths), settings.survival
        self.most_loss, self.worth_of_looks = settings.most_loss, settings.worth_of_looks
        self.is_changed = bytearray(self.size)
        self.starts = array("i", [0]) * (2 * self.size)
        self.lengths = array("i", [0]) * (2 * self.size)
        self.slots, self.breaches, self.of_blocks, self.cost = 0, 0.0, 0.0, 0.0
        self.detour = self.most_breaches = settings.detour

    def begin(self, laid: dict[int, int]) -> None:
        """Lay these words at these places, and judge the grid."""
        for word, place in laid.items():
            self.skeleton.lay(word, place)
            self.skeleton.commit()
        # Each adds to the tallies of the one before, and C orders only whole statements.
        self.of_blocks = self.costs.of_lines()
        self.of_blocks += self.costs.of_shape()
        self.of_blocks += self.costs.of_links()
        self.breaches = self.costs.faults + self.costs.objections
        self.most_breaches = self.breaches + self.detour
        self.cost = self.worth_of_looks * self.of_blocks + self.of_words()
        self.copy_slots()

    def anneal(
        self,
        cells: Sequence[int],
        steps: int,
        temperatures: tuple[float, float],
        tabu: Container[bytes],
        tick: Callable[[], None],
    ) -> tuple[bytes, Sequence[int]]:
        """Give the white cells and the letters of the cheapest grid met. Blocks move at `cells`.

        The first half of the steps does not count, so that the plan may leave a good start. Nor
        does a pattern that is `tabu`. If nothing counts, it gives the start.
        """
        best, lowest = (bytes(self.white), bytes(self.skeleton.letters)), inf
        (heat, cold), first_breaches = temperatures, self.breaches
        cooling = (cold / heat) ** (1.0 / max(steps, 1))
        for step in range(steps):
            if step % STEPS_BETWEEN_TICKS == 0:
                tick()
            heat *= cooling
            has_moved = self.step(cells, heat)
            counts = step == steps // 2 or (has_moved and step > steps // 2)
            is_better = counts and self.cost < lowest and self.breaches <= first_breaches
            if is_better and bytes(self.white) not in tabu:
                best, lowest = (bytes(self.white), bytes(self.skeleton.letters)), self.cost
        return best[0], array("i", best[1])

    def step(self, cells: Sequence[int], heat: float) -> bool:
        """Try one move, and say whether it stands."""
        self.blocks.stamp, self.blocks.flips = self.blocks.stamp + 1, 0
        value = self.skeleton.value
        limit = self.cost + heat * self.blocks.delays[self.blocks.random(256)]
        is_judged = self.move(cells) and value - self.skeleton.value <= self.most_loss
        if is_judged and self.is_accepted(limit):
            return True
        self.skeleton.undo()
        self.blocks.undo()
        if is_judged:
            self.blocks.rescan()
        return False

    def move(self, cells: Sequence[int]) -> bool:
        """Move some blocks, lift a word, lay one in a slot, or reshape a slot to take one."""
        blocks, skeleton = self.blocks, self.skeleton
        kind = blocks.random(20) if skeleton.count and self.slots else 0
        if kind < 9:
            if not (len(cells) and blocks.move(cells[blocks.random(len(cells))])):
                return False
            skeleton.lift_the_broken()
            return True
        word = blocks.random(skeleton.count)
        if kind == 9:
            skeleton.lift(word)
            return skeleton.changes > 0
        slot, length = blocks.random(self.slots), skeleton.lengths[word]
        if kind > 13:
            return self.reshape(slot, word)
        for _try in range(self.slots):
            if self.lengths[slot] == length:
                place = self.starts[slot]
                return place != skeleton.places[word] and skeleton.lay(word, place)
            slot = blocks.random(self.slots)
        return False

    def reshape(self, slot: int, word: int) -> bool:
        """Move one end of a slot so that it has the length of a word, and lay that in it."""
        length, place = self.skeleton.lengths[word], self.starts[slot]
        step, spare = self.skeleton.step_at(place), self.lengths[slot] - length
        if abs(spare) > MOST_CHANGE_OF_LENGTH:
            return False
        shift = spare * step * self.blocks.random(2)
        start = place % self.size + shift
        if start - step < 0 or start + length * step >= self.size:
            return False
        for at in range(-1, length + 1):
            cell = start + at * step
            if self.white[cell] != (0 <= at < length) and not self.blocks.flip(cell):
                return False
        if not (self.blocks.mend() and self.skeleton.fits(word, place + shift)):
            return False
        self.skeleton.lift_the_broken()
        return self.skeleton.lay(word, place + shift)

    def is_accepted(self, limit: float) -> bool:
        """Judge a move, by the quickest tests first, and adopt it if it costs at most `limit`."""
        costs, of_blocks, has_moved = self.costs, self.of_blocks, self.blocks.flips > 0
        if has_moved:
            self.blocks.rescan()
            of_blocks = costs.of_lines()
            if costs.faults + costs.objections > self.most_breaches:
                return False
        of_words = self.of_words()
        if has_moved and self.worth_of_looks * of_blocks + of_words <= limit:
            of_blocks += costs.of_shape()
            of_blocks += costs.of_links()
            if costs.faults + costs.objections > self.most_breaches:
                return False
        cost = self.worth_of_looks * of_blocks + of_words
        if cost > limit:
            return False
        self.of_blocks, self.cost = of_blocks, cost
        self.skeleton.commit()
        if has_moved:
            self.breaches = costs.faults + costs.objections
            self.copy_slots()
        return True

    def of_words(self) -> float:
        cost = self.forecast.shortfall() - self.skeleton.value
        return cost - self.surviving() if self.has_draft else cost

    def surviving(self) -> float:
        """The worth of the draft's slots that are left, less for each new slot that crosses one."""
        forecast, total = self.forecast, 0.0
        for cell in range(self.size):
            self.is_changed[cell] = False
        for slot in range(forecast.slots):
            place, length = forecast.starts[slot], forecast.lengths[slot]
            if self.old_lengths[place] != length:
                start, step = place % self.size, self.skeleton.step_at(place)
                for at in range(length):
                    self.is_changed[start + at * step] = (
                        self.skeleton.letters[start + at * step] < 0
                    )
        for slot in range(forecast.slots):
            place, length = forecast.starts[slot], forecast.lengths[slot]
            if self.old_lengths[place] == length:
                start, step = place % self.size, self.skeleton.step_at(place)
                worth = self.worths[place]
                for at in range(length):
                    if self.is_changed[start + at * step]:
                        worth *= self.survival
                total += worth
        return total

    def copy_slots(self) -> None:
        """Copy the slots that may take a word, since judging a move overwrites the forecast's."""
        self.slots = 0
        for slot in range(self.forecast.slots):
            if not self.skeleton.is_given[self.forecast.starts[slot]]:
                self.starts[self.slots] = self.forecast.starts[slot]
                self.lengths[self.slots] = self.forecast.lengths[slot]
                self.slots += 1
