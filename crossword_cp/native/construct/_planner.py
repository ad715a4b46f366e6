# cython: annotation_typing=False, infer_types=True, initializedcheck=False
"""Simulated annealing of blocks, and of some words among them, by the forecast of the rest.

A move lifts the words that it breaks or that leave a slot dead, and then lays others in the room
that it has made. Without that, blocks would seldom move once words were laid.

A pattern's *breaches* are its faults and its objections. A plan has no more than its start had,
though it may take a detour through a few more. With a witness, a move also has to leave a fill, so
the plan may then be rasher than the forecast advises. Cells and places are as in `_forecast`.
"""

from array import array
from collections.abc import Callable, Container, Sequence
from math import inf
from typing import Any

from crossword_cp.native.construct._annealer import Annealer
from crossword_cp.native.construct._arena import Arena
from crossword_cp.native.construct._skeleton import Skeleton
from crossword_cp.native.construct._witness import Witness

STEPS_BETWEEN_TICKS, MOST_CHANGE_OF_LENGTH = 1024, 4
MOVES, RESHAPES, LAYS, LIFTS = 40, 4, 5, 10
"""Of so many moves, these are of each kind. The rest move blocks, and mostly fail at once."""
MOST_RELAID, LEAST_PROMISE, MOST_SURPRISE = 5, -2.5, 2.0
MOST_GAIN_OF_SHARING = 1.5
STEPS_BETWEEN_REFILLS, SLOTS_OF_A_REFILL, HEAT_OF_A_REFILL = 600, 8, 0.3
ROWS_OF_A_STEP = 1000
"""A repair's work is paid for in steps, or a plan of an open grid would take many times as long."""


class Planner:
    def __init__(
        self,
        blocks: Annealer,
        arena: Arena,
        skeleton: Skeleton,
        witness: Witness | None,
        draft: tuple[Sequence[int], Sequence[float]],
        settings: Any,
    ) -> None:
        """`draft` has the length and the worth of an earlier grid's slot at each place."""
        self.blocks, self.arena, self.skeleton, self.witness = blocks, arena, skeleton, witness
        self.costs, self.white = self.blocks.costs, self.blocks.white
        self.forecast, self.size = self.skeleton.forecast, self.skeleton.size
        self.old_lengths, self.worths = draft
        self.has_draft, self.survival = any(self.worths), settings.survival
        self.most_loss, self.worth_of_looks = settings.most_loss, settings.worth_of_looks
        self.worth_of_the_fill = settings.worth_of_the_fill
        self.is_changed, self.shunned, self.shunned_slot = bytearray(self.size), -1, -1
        # Each adds to the tallies of the one before, and C orders only whole statements.
        self.of_blocks = self.costs.of_lines()
        self.of_blocks += self.costs.of_shape()
        self.of_blocks += self.costs.of_links()
        self.breaches = self.first_breaches = self.costs.faults + self.costs.objections
        self.most_breaches = self.breaches + settings.detour
        self.cost, self.era = 0.0, 0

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
        does a pattern that is `tabu`. If nothing counts, it gives the start. A further call goes on
        from the last grid met.
        """
        best, lowest = self.grid(), inf
        heat, cold = temperatures
        cooling = (cold / heat) ** (1.0 / max(steps, 1))
        for step in range(steps):
            if step % STEPS_BETWEEN_TICKS == 0:
                tick()
                self.refresh()
            heat *= cooling
            if self.witness is None:
                has_moved = self.step(cells, heat)
            else:
                has_moved = self.witnessed_step(self.witness, cells, heat)
            counts = step == steps // 2 or (has_moved and step > steps // 2)
            counts = counts and self.breaches <= self.first_breaches
            if counts and self.final_cost() < lowest and bytes(self.white) not in tabu:
                best, lowest = self.grid(), self.final_cost()
        return best[0], array("h", best[1]), lowest

    def refresh(self) -> None:
        """Judge every slot, if the records were never found or have since been forgotten."""
        if self.forecast.messages.is_full():
            self.forecast.messages.forget()
        if self.era != self.forecast.messages.era:
            self.era = self.forecast.messages.era
            self.forecast.begin_a_move()
            for slot in range(2 * self.size):
                self.forecast.make_stale(slot)
            self.revive()
            self.forecast.shortfall()
            self.adopt(self.of_blocks)
            self.has_a_fill(0)

    def grid(self) -> tuple[bytes, bytes]:
        letters = self.skeleton.letters if self.witness is None else self.witness.letters
        return bytes(self.white), bytes(letters)

    def final_cost(self) -> float:
        """The cost by which the best grid is chosen. A fill says more than a forecast of it."""
        if self.witness is None:
            return self.cost
        return self.worth_of_looks * self.of_blocks - self.skeleton.total[0] - self.witness.value

    def witnessed_step(self, witness: Witness, cells: Sequence[int], heat: float) -> bool:
        """Pay for earlier repairs, or try a move, or try to replace some of the weak words."""
        if witness.work > 0:
            witness.work -= ROWS_OF_A_STEP
            return False
        if self.blocks.random(STEPS_BETWEEN_REFILLS):
            return self.step(cells, heat)
        has_changed = False
        for _slot in range(SLOTS_OF_A_REFILL):
            slot = self.random_slot()
            if slot >= 0 and witness.is_weak(slot):
                has_changed |= witness.repair(self.leeway(HEAT_OF_A_REFILL * heat), slot)
        return has_changed

    def leeway(self, heat: float) -> float:
        """Draw how much a move may raise the cost."""
        return heat * self.blocks.delays[self.blocks.random(256)]

    def random_slot(self) -> int:
        """Draw a place, and give its slot if that may take a word, or else -1."""
        place = self.blocks.random(2 * self.size)
        slot = self.forecast.slot_at[place]
        is_free = self.white[self.forecast.cell_at(place)] and not self.skeleton.is_given[slot]
        return slot if is_free else -1

    def step(self, cells: Sequence[int], heat: float) -> bool:
        """Try one move, and say whether it stands."""
        self.blocks.stamp, self.blocks.flips, self.shunned = self.blocks.stamp + 1, 0, -1
        self.forecast.begin_a_move()
        value, scans = self.skeleton.total[0], self.blocks.scans
        is_judged = self.move(cells) and value - self.skeleton.total[0] <= self.most_loss
        if is_judged and self.revive() and self.is_accepted(self.cost + self.leeway(heat)):
            return True
        if self.forecast.changes:
            self.arena.undo()
        self.blocks.undo()
        if self.blocks.scans != scans:
            self.blocks.rescan()
        return False

    def move(self, cells: Sequence[int]) -> bool:
        """Move some blocks, lift a word, lay one in a slot, or reshape a slot to take one."""
        kind = self.blocks.random(MOVES) if self.skeleton.count else MOVES
        if kind >= RESHAPES + LAYS + LIFTS:
            is_made = len(cells) > 0 and self.blocks.move(cells[self.blocks.random(len(cells))])
            return is_made and self.follow_the_blocks()
        slot = self.random_slot()
        if slot < 0:
            return False
        if kind < RESHAPES:
            return self.reshape(slot, self.blocks.random(self.skeleton.count))
        if kind < RESHAPES + LAYS:
            word = self.skeleton.first_words[self.forecast.lengths[slot]]
            count = self.skeleton.first_words[self.forecast.lengths[slot] + 1] - word
            word += self.blocks.random(count)
            return count > 0 and self.skeleton.slots[word] != slot and self.skeleton.lay(word, slot)
        self.shunned, self.shunned_slot = self.skeleton.owners[slot], slot
        if self.shunned < 0:
            return False
        self.skeleton.lift(self.shunned)
        return True

    def reshape(self, slot: int, word: int) -> bool:
        """Move one end of a slot so that it has the length of a word, and lay that in it."""
        length, step = self.skeleton.lengths[word], self.forecast.step_at(slot)
        spare = self.forecast.lengths[slot] - length
        if not spare or abs(spare) > MOST_CHANGE_OF_LENGTH:
            return False
        shift = spare * step * self.blocks.random(2)
        start = self.forecast.cell_at(slot) + shift
        if start - step < 0 or start + length * step >= self.size:
            return False
        for at in range(-1, length + 1):
            cell = start + at * step
            if self.white[cell] != (0 <= at < length) and not self.blocks.flip(cell):
                return False
        if not (self.blocks.mend() and self.follow_the_blocks()):
            return False
        return self.skeleton.lay(word, slot + shift)

    def follow_the_blocks(self) -> bool:
        """Lift the words and find the slots that the flips change, if the lines allow them."""
        self.blocks.rescan()
        self.of_lines = self.costs.of_lines()
        if self.costs.faults + self.costs.objections > self.most_breaches:
            return False
        for is_recoloured in range(2):
            for at in range(self.blocks.flips):
                cell = self.blocks.flipped[at]
                while True:
                    if is_recoloured:
                        self.forecast.recolour(cell)
                    else:
                        self.skeleton.lift_round(cell)
                    cell = self.blocks.images[cell]
                    if cell == self.blocks.flipped[at]:
                        break
        return True

    def revive(self) -> bool:
        """Lift cheap words from across the dead slots, and say whether that mends them all."""
        while True:
            slot = self.forecast.look_up()
            if slot < 0:
                return True
            cheapest, least, step = -1, 1e30, self.forecast.step_at(slot)
            for at in range(self.forecast.lengths[slot]):
                word = self.skeleton.word_through(self.forecast.crossing(slot + at * step))
                value = self.skeleton.values[word] + self.leeway(2) if word >= 0 else least
                if value < least:
                    cheapest, least = word, value
            if cheapest < 0:
                return False
            self.skeleton.lift(cheapest)

    def is_accepted(self, limit: float) -> bool:
        """Judge a move, by the quickest tests first, and adopt it if it costs at most `limit`."""
        has_moved = self.blocks.flips > 0
        of_blocks = self.of_lines if has_moved else self.of_blocks
        most = limit - self.worth_of_looks * of_blocks
        if self.relaid(most) > most + MOST_GAIN_OF_SHARING:
            return False
        leeway = most - self.of_words(self.forecast.eased_shortfall())
        if leeway >= 0 and has_moved:
            further = self.costs.of_shape()
            further += self.costs.of_links()
            of_blocks, leeway = of_blocks + further, leeway - self.worth_of_looks * further
            if self.costs.faults + self.costs.objections > self.most_breaches:
                return False
        if leeway < 0 or not self.has_a_fill(leeway):
            return False
        if has_moved:
            self.breaches = self.costs.faults + self.costs.objections
        self.adopt(of_blocks)
        return True

    def adopt(self, of_blocks: float) -> None:
        self.cost = self.worth_of_looks * of_blocks + self.of_words(self.forecast.eased_shortfall())
        self.of_blocks = of_blocks
        self.arena.commit()

    def has_a_fill(self, leeway: float) -> bool:
        if self.witness is None:
            return True
        return self.witness.repair(leeway / self.worth_of_the_fill, -1)

    def relaid(self, most: float) -> float:
        """Lay words where a move has made room, while that pays, and give the cost of the words.

        It gives up when that is unlikely to come down to `most`.
        """
        cost = self.of_words(self.forecast.shortfall())
        for _word in range(MOST_RELAID if self.skeleton.count else 0):
            best, best_slot, best_promise, hope = -1, 0, LEAST_PROMISE, MOST_SURPRISE
            for at in range(self.forecast.changes):
                slot = self.forecast.changed[at]
                if self.forecast.is_settled[slot] or not self.forecast.lengths[slot]:
                    continue
                word = self.skeleton.likeliest(
                    slot, self.shunned if slot == self.shunned_slot else -1
                )
                if word >= 0:
                    hope += max(self.skeleton.promise, 0)
                    if self.skeleton.promise > best_promise:
                        best, best_slot, best_promise = word, slot, self.skeleton.promise
            if best < 0 or cost - hope > most:
                break
            self.arena.mark()
            self.skeleton.lay(best, best_slot)
            before = cost
            if self.forecast.look_up() < 0:
                cost = self.of_words(self.forecast.shortfall())
            if cost >= before:
                self.arena.back_to_the_mark()
                return before
        return cost

    def of_words(self, shortfall: float) -> float:
        return shortfall - self.skeleton.total[0] - (self.surviving() if self.has_draft else 0)

    def surviving(self) -> float:
        """The worth of the draft's slots that are left, less for each new slot that crosses one."""
        total = 0.0
        for cell in range(self.size):
            self.is_changed[cell] = False
        for slot in range(2 * self.size):
            if self.old_lengths[slot] != self.forecast.lengths[slot]:
                start, step = self.forecast.cell_at(slot), self.forecast.step_at(slot)
                for at in range(self.forecast.lengths[slot]):
                    cell = start + at * step
                    self.is_changed[cell] = self.skeleton.letters[cell] < 0
        for slot in range(2 * self.size):
            if self.worths[slot] and self.old_lengths[slot] == self.forecast.lengths[slot]:
                start, step = self.forecast.cell_at(slot), self.forecast.step_at(slot)
                worth = self.worths[slot]
                for at in range(self.old_lengths[slot]):
                    if self.is_changed[start + at * step]:
                        worth *= self.survival
                total += worth
        return total
