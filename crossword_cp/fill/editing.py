"""The editor's objective: what an editor would object to in a grid, and what that costs.

Designing, polishing and the review all ask one `Editor`, so they agree. docs/editing.md explains
the weights.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Literal, NamedTuple

from crossword_cp.lexicon.kinds import EntryKind
from crossword_cp.lexicon.merit import COSTS, Merit, Weakness, is_english, weakness
from crossword_cp.lexicon.phrases import is_likely, likeliest_words
from crossword_cp.lexicon.roots import Roots
from crossword_cp.lexicon.screen import is_offensive
from crossword_cp.lexicon.vocabulary import look_up
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid, Slot
from crossword_cp.puzzle.pairs import letters_of, readings
from crossword_cp.puzzle.words import WordList, spacing

OFFENSIVE = "offensive"
"""The reason that is given for an entry which the screen finds."""

_OFFENSIVE_COST = 4 * COSTS[Merit.BAD]
_DUPLICATE_COST = COSTS[Merit.BAD]
_GLUE_ALLOWED, _EXCESS_GLUE_COST = 2, 2.0
_GAMBLES_ALLOWED, _EXCESS_GAMBLE_COST = 2, 3.0
_GLUE_CROSSING_COST = 1.5
_NAME_CROSSING_COST = 6.0
_NAMES_CROSSED_ALLOWED, _EXCESS_NAME_COST = 2, 1.0
_PARTICLES_ALLOWED, _EXCESS_PARTICLE_COST = 2, 3.0
_LONG, _LIVELY_REWARD, _MOST_LIVELY_REWARDED = 7, 1.0, 10
_BLOCK_COST, _CHEATER_COST = 0.2, 0.3
_PARTICLES = frozenset("UP ON IN OUT OFF TO AT IT OVER DOWN".split())  # noqa: SIM905

JointFaultKind = Literal[
    "repeated", "root", "glue", "gambles", "cluster", "crossing", "names", "particle"
]


class WeakEntry(NamedTuple):
    """An entry that costs the grid something."""

    slot: Slot
    word: str
    reason: str
    merit: Merit
    cost: float

    def __str__(self) -> str:
        return f"{self.slot} {self.word} ({self.reason})"


class JointFault(NamedTuple):
    """A fault of several entries together. To change any of its `slots` would lessen it."""

    kind: JointFaultKind
    text: str
    slots: tuple[Slot, ...]
    cost: float

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Verdict:
    """What an editor makes of a grid. Verdicts compare by `cost`, and the lesser is the better."""

    cost: float
    """The costs of the weak entries, the objections and the blocks, less the lively entries."""
    weak: tuple[WeakEntry, ...]
    """Every entry that is less than sound, worst first. This includes the merely dull."""
    objections: tuple[JointFault, ...]
    lively: tuple[Slot, ...]
    """The long, lively entries outside the theme."""
    blocks: int
    cheaters: int

    def __lt__(self, other: "Verdict") -> bool:
        return self.cost < other.cost

    @property
    def flaws(self) -> tuple[WeakEntry, ...]:
        """The weak entries that an editor would name: those that are glue or worse."""
        return tuple(entry for entry in self.weak if entry.merit <= Merit.GLUE)

    @cached_property
    def blame(self) -> Mapping[Slot, float]:
        """Each slot's share of the costs, most first. A theme slot never has any."""
        shares: defaultdict[Slot, float] = defaultdict(float)
        for entry in self.weak:
            shares[entry.slot] += entry.cost
        for objection in self.objections:
            for slot in objection.slots:
                shares[slot] += objection.cost / len(objection.slots)
        return dict(sorted(shares.items(), key=lambda item: -item[1]))

    def __str__(self) -> str:
        heading = (
            f"cost {self.cost:g}: {len(self.weak)} weak and {len(self.lively)} lively entries, "
            f"{self.blocks} blocks, {self.cheaters} cheaters"
        )
        return "\n  ".join([heading, *map(str, self.weak), *map(str, self.objections)])


class _Entry(NamedTuple):
    """All that the editor needs to know of one word, wherever it stands."""

    word: str
    weakness: Weakness
    is_offensive: bool
    roots: frozenset[str]
    particles: frozenset[str]


class Editor:
    """Judges grids that are filled from one list. Keep it, since it remembers each word.

    `words` is the user's own list, not the result of `ranked`. The other arguments say what the
    user has allowed: roots that may be shared, or all of them; words that are `welcome` whatever
    their kind; and whether a word `is_screened`, as by default each is in an English list.
    """

    def __init__(
        self,
        words: WordList,
        allowed_roots: Collection[str] = (),
        *,
        allows_shared_roots: bool = False,
        welcome: Collection[str] = (),
        is_screened: Callable[[str], bool] | None = None,
    ) -> None:
        self._words, self._welcome, self._is_screened = words, welcome, is_screened
        self._allows_shared_roots = allows_shared_roots
        self._is_english = is_english(words)
        self._roots = Roots(words, allowed_roots)
        self._studied: dict[str, _Entry] = {}

    def weakness(self, word: str) -> Weakness:
        """How weak one entry is, wherever it stands."""
        return self._entry(word).weakness

    def roots(self, word: str) -> frozenset[str]:
        """The roots that no other entry should share with this one."""
        return self._entry(word).roots

    def judge(self, grid: Grid, theme: Collection[Cell] = ()) -> Verdict:
        """The verdict on a grid's blocks and whole entries. Unfinished slots are passed over.

        `theme` holds the cells that are typed or part of the theme. An entry that lies wholly in
        them is taken to be meant, and is never blamed.
        """
        meant = frozenset(theme)
        whole = {
            slot: self._weaker_reading(grid, slot) if grid.pairs else self._entry(word)
            for slot in grid.slots
            if EMPTY not in (word := grid.entry(slot))
        }
        fill = {slot: entry for slot, entry in whole.items() if not meant.issuperset(slot.cells)}
        weak = sorted(_weak_entries(fill), key=lambda entry: (-entry.cost, -len(entry.word)))
        crossings = crossings_of(fill)
        objections = [
            *_duplicates(whole, fill),
            *_excesses(weak),
            *_weak_crossings(fill, crossings),
            *_crowded_names(fill, crossings),
            *_repeated_particles(fill),
        ]
        objections.sort(key=lambda objection: -objection.cost)
        lively = tuple(slot for slot, entry in fill.items() if _is_lively(entry))
        blocks, cheaters = sum(row.count(BLOCK) for row in grid.cells), count_cheaters(grid)
        cost = (
            sum(entry.cost for entry in weak)
            + sum(objection.cost for objection in objections)
            + _BLOCK_COST * blocks
            + _CHEATER_COST * cheaters
            - _LIVELY_REWARD * min(len(lively), _MOST_LIVELY_REWARDED)
        )
        return Verdict(round(cost, 2), tuple(weak), tuple(objections), lively, blocks, cheaters)

    def _weaker_reading(self, grid: Grid, slot: Slot) -> _Entry:
        """A slot through a cell such as `B/C` has two entries, and is judged by the weaker."""
        letters = letters_of(grid)
        words = ("".join(letters[place] for place in places) for places in readings(grid, slot))
        return max(map(self._entry, words), key=lambda x: (x.is_offensive, x.weakness.cost))

    def _entry(self, word: str) -> _Entry:
        if word not in self._studied:
            self._studied[word] = self._study(word)
        return self._studied[word]

    def _study(self, word: str) -> _Entry:
        found = weakness(word, self._words)
        if word in self._welcome:
            found = found._replace(merit=Merit.SOUND, reason="")
        is_screened = self._is_screened(word) if self._is_screened else self._is_english
        offends = is_screened and is_offensive(word, self._words)
        if not self._is_english:
            return _Entry(word, found, offends, frozenset(), frozenset())
        roots = frozenset() if self._allows_shared_roots else self._roots(word)
        particles = _PARTICLES.intersection(self._phrase_words(word))
        return _Entry(word, found, offends, roots, particles)

    def _phrase_words(self, entry: str) -> Sequence[str]:
        """The words of an entry that is a phrase, or nothing."""
        if spaced := spacing(self._words, entry):
            return spaced
        if look_up(entry) or not any(particle in entry for particle in _PARTICLES):
            return ()
        cost, pieces = likeliest_words(entry)
        return pieces if is_likely(cost, entry) else ()


def count_cheaters(grid: Grid) -> int:
    """Count the blocks that add no entry, because they part white cells in neither direction."""
    white = set(grid.white_cells())
    return sum(
        not ({(r, c - 1), (r, c + 1)} <= white or {(r - 1, c), (r + 1, c)} <= white)
        for r, row in enumerate(grid.cells)
        for c, cell in enumerate(row)
        if cell == BLOCK
    )


def _weak_entries(fill: Mapping[Slot, _Entry]) -> Iterator[WeakEntry]:
    for slot, entry in fill.items():
        found = entry.weakness
        if entry.is_offensive:
            yield WeakEntry(slot, entry.word, OFFENSIVE, Merit.BAD, _OFFENSIVE_COST)
        elif found.merit < Merit.SOUND:
            yield WeakEntry(slot, entry.word, found.reason, found.merit, found.cost)


def _is_lively(entry: _Entry) -> bool:
    found = entry.weakness
    return (
        len(entry.word) >= _LONG and found.merit == Merit.SOUND and EntryKind.LIVELY in found.kinds
    )


def crossings_of(slots: Collection[Slot]) -> list[tuple[Slot, Slot]]:
    """Each Across slot and Down slot that share a cell."""
    across = {cell: slot for slot in slots if slot.direction == "A" for cell in slot.cells}
    return [
        (across[cell], slot)
        for slot in slots
        if slot.direction == "D"
        for cell in slot.cells
        if cell in across
    ]


def _duplicates(whole: Mapping[Slot, _Entry], fill: Collection[Slot]) -> Iterator[JointFault]:
    """Pairs of entries that are the same or share a root, unless both are of the theme."""
    holders = defaultdict(list)
    for slot, entry in whole.items():
        for root in sorted(entry.roots) or [entry.word]:
            holders[root].append(slot)
    shared: dict[tuple[Slot, Slot], str] = {}
    for root, slots in holders.items():
        for pair in combinations(slots, 2):
            shared.setdefault(pair, root)
    for (one, other), root in shared.items():
        if blamed := tuple(slot for slot in (one, other) if slot in fill):
            both = f"{one} {whole[one].word} and {other} {whole[other].word}"
            if whole[one].word == whole[other].word:
                yield JointFault("repeated", f"{both} are the same", blamed, _DUPLICATE_COST)
            else:
                yield JointFault("root", f"{both} share the root {root}", blamed, _DUPLICATE_COST)


def _excesses(weak: Sequence[WeakEntry]) -> Iterator[JointFault]:
    """More glue, or more unproven phrases, than a grid can bear."""
    glue = tuple(entry.slot for entry in weak if entry.merit <= Merit.GLUE)
    if (excess := len(glue) - _GLUE_ALLOWED) > 0:
        text = f"{len(glue)} entries are glue or worse; a grid can bear about {_GLUE_ALLOWED}"
        yield JointFault("glue", text, glue, excess * _EXCESS_GLUE_COST)
    gambles = tuple(entry.slot for entry in weak if entry.merit == Merit.UNPROVEN)
    if (excess := len(gambles) - _GAMBLES_ALLOWED) > 0:
        text = f"{len(gambles)} entries are unproven"
        yield JointFault("gambles", text, gambles, excess * _EXCESS_GAMBLE_COST)


def _weak_crossings(
    fill: Mapping[Slot, _Entry], crossings: Sequence[tuple[Slot, Slot]]
) -> Iterator[JointFault]:
    """Glue that crosses glue. It is worst where a solver could guess neither entry."""
    glue = {slot for slot, entry in fill.items() if entry.weakness.merit <= Merit.GLUE}
    unguessable = {EntryKind.LESSER_NAME, EntryKind.UNFAMILIAR}
    for pair in crossings if len(glue) > 1 else ():
        if glue.issuperset(pair):
            text = " crosses ".join(f"{slot} {fill[slot].word}" for slot in pair)
            if all(unguessable & fill[slot].weakness.kinds for slot in pair):
                text += ", and a solver may know neither"
                yield JointFault("crossing", text, pair, _NAME_CROSSING_COST)
            else:
                yield JointFault("cluster", text, pair, _GLUE_CROSSING_COST)


def _crowded_names(
    fill: Mapping[Slot, _Entry], crossings: Sequence[tuple[Slot, Slot]]
) -> Iterator[JointFault]:
    """Entries that cross three names or more."""
    names = {slot for slot, entry in fill.items() if EntryKind.NAME in entry.weakness.kinds}
    crossed = defaultdict(list)
    for across, down in crossings if len(names) > _NAMES_CROSSED_ALLOWED else ():
        if down in names:
            crossed[across].append(down)
        if across in names:
            crossed[down].append(across)
    for slot, others in crossed.items():
        if (excess := len(others) - _NAMES_CROSSED_ALLOWED) > 0:
            listed = ", ".join(fill[other].word for other in others)
            text = f"{slot} {fill[slot].word} crosses {len(others)} names: {listed}"
            yield JointFault("names", text, tuple(others), excess * _EXCESS_NAME_COST)


def _repeated_particles(fill: Mapping[Slot, _Entry]) -> Iterator[JointFault]:
    holders = defaultdict(list)
    for slot, entry in fill.items():
        for particle in entry.particles:
            holders[particle].append(slot)
    for particle, slots in sorted(holders.items()):
        if (excess := len(slots) - _PARTICLES_ALLOWED) > 0:
            listed = ", ".join(fill[slot].word for slot in slots)
            text = f"{len(slots)} phrases have {particle}: {listed}"
            yield JointFault("particle", text, tuple(slots), excess * _EXCESS_PARTICLE_COST)
