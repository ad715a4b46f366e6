# cython: annotation_typing=False, infer_types=True, initializedcheck=False
"""Simulated annealing of blocks, and of some words among them, by the forecast of the rest.

A pattern's *breaches* are its faults and its objections. A plan has no more than its start had,
though it may take a detour through a few more. With a witness, a move also has to leave a fill, so
the plan may then be rasher than the forecast advises. Cells and places are as in `_forecast`.
"""

from array import array
from collections.abc import Callable, Container, Sequence
from math import inf
from typing import Any

from crossword_cp.native.construct._annealer import Annealer
from crossword_cp.native.construct._skeleton import Skeleton
from crossword_cp.native.construct._witness import Witness

STEPS_BETWEEN_TICKS, MOST_CHANGE_OF_LENGTH = 1024, 4
MOST_RELAID, MOST_GAIN_OF_RELAYING, LEAST_PROMISE = 3, 12.0, -1.0
STEPS_BETWEEN_REFILLS, SLOTS_OF_A_REFILL, HEAT_OF_A_REFILL = 200, 8, 0.3
ROWS_OF_A_STEP = 2000
"""A repair's work is paid for in steps, or a plan of an open grid would take many times as long."""


class Planner:
    def __init__(
        self,
        blocks: Annealer,
        skeleton: Skeleton,
        witness: Witness | None,
        draft: tuple[Sequence[int], Sequence[float]],
        settings: Any,
    ) -> None:
        """`draft` has the length and the worth of an earlier grid's slot at each place."""
        self.blocks, self.skeleton, self.witness = blocks, skeleton, witness
        self.costs, self.white = self.blocks.costs, self.blocks.white
        self.forecast, self.size = self.skeleton.forecast, self.skeleton.size
        self.old_lengths, self.worths = draft
        self.has_draft, self.survival = any(self.worths), settings.survival
        self.most_loss, self.worth_of_looks = settings.most_loss, settings.worth_of_looks
        self.worth_of_the_fill = settings.worth_of_the_fill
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
        if not self.forecast.find_slots():
            # A repair needs a whole forecast, and one that meets a slot with no word stops there.
            self.witness = None

    def anneal(
        self,
        cells: Sequence[int],
        steps: int,
        temperatures: tuple[float, float],
        tabu: Container[bytes],
        tick: Callable[[], None],
    ) -> tuple[bytes, Sequence[int], float]:
        """Give the white cells, letters and cost of the cheapest grid met. Blocks move at `cells`.

        The first half of the steps does not count, so that the plan may leave a good start. Nor
        does a pattern that is `tabu`. If nothing counts, it gives the start.
        """
        best, lowest = self.grid(), inf
        (heat, cold), first_breaches = temperatures, self.breaches
        cooling = (cold / heat) ** (1.0 / max(steps, 1))
        for step in range(steps):
            if step % STEPS_BETWEEN_TICKS == 0:
                tick()
            heat *= cooling
            if self.witness is None:
                has_moved = self.step(cells, heat)
            else:
                has_moved = self.witnessed_step(self.witness, cells, heat)
            counts = step == steps // 2 or (has_moved and step > steps // 2)
            is_better = counts and self.final_cost() < lowest and self.breaches <= first_breaches
            if is_better and bytes(self.white) not in tabu:
                best, lowest = self.grid(), self.final_cost()
        return best[0], array("i", best[1]), lowest

    def grid(self) -> tuple[bytes, bytes]:
        letters = self.skeleton.letters if self.witness is None else self.witness.letters
        return bytes(self.white), bytes(letters)

    def final_cost(self) -> float:
        """The cost by which the best grid is chosen. A fill says more than a forecast of it."""
        if self.witness is None:
            return self.cost
        return self.worth_of_looks * self.of_blocks - self.skeleton.value - self.witness.value

    def witnessed_step(self, witness: Witness, cells: Sequence[int], heat: float) -> bool:
        """Pay for earlier repairs, or try a move, or try to replace some of the weak words."""
        if witness.work > 0:
            witness.work -= ROWS_OF_A_STEP
            return False
        if self.blocks.random(STEPS_BETWEEN_REFILLS):
            return self.step(cells, heat)
        self.forecast.shortfall()  # The last forecast may be of a move that was undone.
        has_changed = False
        for _slot in range(SLOTS_OF_A_REFILL):
            slot = self.blocks.random(self.forecast.slots)
            if witness.is_weak(slot) and witness.repair(self.leeway(HEAT_OF_A_REFILL * heat), slot):
                has_changed = True
        return has_changed

    def leeway(self, heat: float) -> float:
        """Draw how much a move may raise the cost."""
        return heat * self.blocks.delays[self.blocks.random(256)]

    def step(self, cells: Sequence[int], heat: float) -> bool:
        """Try one move, and say whether it stands."""
        self.blocks.stamp, self.blocks.flips = self.blocks.stamp + 1, 0
        self.skeleton.stamp = self.blocks.stamp
        value, limit = self.skeleton.value, self.cost + self.leeway(heat)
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
        step, spare = self.forecast.step_at(place), self.lengths[slot] - length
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
        if 0 < self.worth_of_looks * of_blocks + of_words - limit < MOST_GAIN_OF_RELAYING:
            of_words = self.relay(of_words)
        if has_moved and self.worth_of_looks * of_blocks + of_words <= limit:
            of_blocks += costs.of_shape()
            of_blocks += costs.of_links()
            if costs.faults + costs.objections > self.most_breaches:
                return False
        cost = self.worth_of_looks * of_blocks + of_words
        if cost > limit or not self.has_a_fill(limit - cost):
            return False
        self.of_blocks, self.cost = of_blocks, cost
        self.skeleton.commit()
        if has_moved:
            self.breaches = costs.faults + costs.objections
            self.copy_slots()
        return True

    def has_a_fill(self, leeway: float) -> bool:
        if self.witness is None:
            return True
        return self.witness.repair(leeway / self.worth_of_the_fill, -1)

    def relay(self, of_words: float) -> float:
        """Lay words where a move has made room, while that pays, and give their new cost.

        Most moves lift a word or two, and would seldom stand unless others took their places.
        """
        for _word in range(MOST_RELAID if self.skeleton.count else 0):
            best, place, most = -1, 0, LEAST_PROMISE
            for slot in range(self.forecast.slots):
                word = self.skeleton.likeliest(slot) if self.is_near_the_move(slot) else -1
                if word >= 0 and self.skeleton.promise > most:
                    best, place, most = word, self.forecast.starts[slot], self.skeleton.promise
            if best < 0 or not self.skeleton.lay(best, place):
                break
            before, of_words = of_words, self.of_words()
            if of_words >= before:
                self.skeleton.lift(best)
                return self.of_words()
        return of_words

    def is_near_the_move(self, slot: int) -> bool:
        """Whether a slot needs a word, and the move has changed its letters or its ends."""
        place, length = self.forecast.starts[slot], self.forecast.lengths[slot]
        if self.forecast.is_settled[place]:
            return False
        for at in range(-1, length + 1):
            cell = place % self.size + at * self.forecast.step_at(place)
            if self.blocks.stamp in (self.blocks.stamps[cell], self.skeleton.stamps[cell]):
                return True
        return False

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
                start, step = place % self.size, self.forecast.step_at(place)
                for at in range(length):
                    self.is_changed[start + at * step] = (
                        self.skeleton.letters[start + at * step] < 0
                    )
        for slot in range(forecast.slots):
            place, length = forecast.starts[slot], forecast.lengths[slot]
            if self.old_lengths[place] == length:
                start, step = place % self.size, self.forecast.step_at(place)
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
