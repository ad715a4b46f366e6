"""Partial solutions worth building on.

A *cell* is the lower of a place and its mate. A decided cell's *depth* is its distance from the
open ones, and a *heart* is the cells deeper than some rim: the shallow ones are as much the dead
end as the work done before it. Hearts are kin if they share a *core*, the word that
lay deepest.
"""

from collections import Counter, deque
from itertools import pairwise
from random import Random

from crossword_cp.native.indexed import SYMBOLS
from crossword_cp.native.model import Model

_FIRST_RIM = 2
_SMALLEST_HEART = 10
_TRIES = 3
_CONFLICTS_TO_TIRE = 1000
_MOST_WAITING, _MOST_REMEMBERED, _DEAD_ENDS_COMPARED = 2000, 20_000, 300


class Heart:
    def __init__(self, cells: list[tuple[int, int, int]], rim: int, core: int) -> None:
        """Each cell comes with its depth, before it, and the bit of its symbol, after it."""
        self.cells = [each for each in cells if each[0] > rim]
        self.path = [(cell, symbol) for _, cell, symbol in self.cells]
        self.covered = sum(1 << cell for cell, _ in self.path)
        self.bits = sum(symbol << SYMBOLS * cell for cell, symbol in self.path)
        self.tries, self.core = 0, core

    def eroded(self) -> "Heart":
        return Heart(self.cells, min(depth for depth, _, _ in self.cells), self.core)


class Partials:
    def __init__(self, model: Model, random: Random) -> None:
        self._random = random
        self._waiting: list[Heart] = []
        self._is_dead: dict[int, bool] = {}  # by the hash of a heart's path
        self._dead_ends: deque[int] = deque(maxlen=_DEAD_ENDS_COMPARED)
        self._adjacent: dict[int, list[int]] = {
            place: [] for place, mate in enumerate(model.mates) if place <= mate
        }
        self._slots = [
            [min(place, model.mates[place]) for place in range(first, end)]
            for first, end in pairwise(model.firsts)
        ]
        self._effort: Counter[int] = Counter()
        for cells in self._slots:
            for one, other in pairwise(cells):
                self._adjacent[one].append(other)
                self._adjacent[other].append(one)

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, symbols: list[int], dead_end: Heart | None) -> None:
        """Take each place's symbols. What was built on a dead end is kept without it."""
        for cell, _ in dead_end.path if dead_end else ():
            symbols[cell] = 0
        reached = [cell for cell in self._adjacent if symbols[cell].bit_count() != 1]
        depths = dict.fromkeys(reached, 0)
        for cell in reached:
            for other in self._adjacent[cell]:
                if other not in depths:
                    depths[other] = depths[cell] + 1
                    reached.append(other)
        cells = [(depths.get(cell, len(symbols)), cell, symbols[cell]) for cell in self._adjacent]
        word = max(self._slots, key=lambda slot: sum([depths.get(cell, 0) for cell in slot]))
        self._admit(Heart(cells, _FIRST_RIM, hash(tuple((cell, symbols[cell]) for cell in word))))

    def take(self) -> Heart:
        """The largest heart over a random cell: a rare success in a hard region gets its turn."""
        cell = self._random.choice(list(self._adjacent))
        over_it = [heart for heart in self._waiting if heart.covered >> cell & 1]
        heart = max(over_it or self._waiting, key=self._promise)
        self._waiting.remove(heart)
        return heart

    def give_back(self, heart: Heart, is_dead: bool, conflicts: int) -> None:
        self._effort[heart.core] += conflicts + 10
        heart.tries += 1
        if is_dead:
            self._is_dead[hash(tuple(heart.path))] = True
            self._dead_ends.append(heart.bits)
            self._admit(heart.eroded())
        elif heart.tries < _TRIES:
            self._waiting.append(heart)

    def _admit(self, heart: Heart) -> None:
        """Erode a heart until it holds no known dead end; keep it, if it is new."""
        while len(heart.path) >= _SMALLEST_HEART:
            key, absent = hash(tuple(heart.path)), ~heart.bits
            if key not in self._is_dead and all(dead & absent for dead in self._dead_ends):
                self._is_dead[key] = False
                self._waiting.append(heart)
                break
            if not self._is_dead.get(key, True):
                break
            heart = heart.eroded()
        if len(self._waiting) > _MOST_WAITING:
            self._waiting = sorted(self._waiting, key=self._promise)[_MOST_WAITING // 4 :]
        if len(self._is_dead) > _MOST_REMEMBERED:
            self._is_dead.clear()

    def _promise(self, heart: Heart) -> float:
        """Without tiring, the variants of one large partial solution would take every turn."""
        return len(heart.path) ** 2 / (1 + self._effort[heart.core] / _CONFLICTS_TO_TIRE) ** 3
