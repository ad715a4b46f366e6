"""Choose sets of theme entries from a pool, such that their lengths suit the symmetry."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from math import comb
from random import Random
from typing import NamedTuple

from crossword_cp.construct.design import Design
from crossword_cp.construct.theme.entry import ThemeEntry, note_dropped
from crossword_cp.construct.theme.groups import paired_order
from crossword_cp.errors import InputError, Parameter, note
from crossword_cp.puzzle.document import listed

_MOST_SETS, _MOST_CONSIDERED = 48, 3000


class ThemeSets(NamedTuple):
    """Designs that differ in the entries that they take from a pool."""

    designs: list[Design]
    is_complete: bool
    """Whether these are all the sets that pair."""


def with_pool(design: Design, pool: Sequence[str]) -> tuple[Design, list[str]]:
    """Add the pool's rebuses, circles and enumerations to a design, and list its usable words."""
    if isinstance(pool, str):
        raise InputError("a pool is a list of entries")
    entries: dict[str, ThemeEntry] = {}
    for typed in pool:
        note_dropped(typed)
        entry = design.parse(typed)
        if entry.turns:
            raise InputError(
                Parameter("pool"), f" cannot take an entry that turns, as {typed} does"
            )
        if entry.word and entry.word not in design.theme:
            entries.setdefault(entry.word, entry)
    shortest = design.rules().min_length
    words = [word for word in entries if shortest <= len(entries[word].cells) <= design.width]
    if unfit := [word for word in entries if word not in words]:
        note(f"an entry needs from {shortest} to {design.width} cells, so not {listed(unfit)}")
    marked = {word: entries[word] for word in words if entries[word].is_marked}
    phrases = {word: entries[word].enumeration for word in words if entries[word].enumeration}
    marked.update(design.marked)
    phrases.update(design.enumerations)
    return replace(design, marked=marked, enumerations=phrases), words


def sets_that_pair(design: Design, words: list[str], pick: int, random: Random) -> ThemeSets:
    """List designs, in random order, that put `pick` of the words before the design's own theme."""
    if not 1 <= pick <= len(words):
        cause = f" is at least 1 and at most the pool's {len(words)} usable entries, not {pick}"
        raise InputError(Parameter("pick"), cause)
    lengths = {word: len(design.entry(word).cells) for word in [*words, *design.theme]}
    is_complete = comb(len(words), pick) <= _MOST_CONSIDERED
    if is_complete:
        candidates = list(combinations(words, pick))
        random.shuffle(candidates)
    else:
        candidates = list(dict.fromkeys(_draws(design, words, pick, lengths, random)))
    designs: list[Design] = []
    unpaired = set()
    for chosen in candidates:
        shape = tuple(sorted(lengths[word] for word in chosen))
        if shape in unpaired:
            continue
        if len(designs) == _MOST_SETS:
            return ThemeSets(designs, is_complete=False)
        if ordered := _in_order(design, chosen):
            designs.append(ordered)
        else:
            unpaired.add(shape)
    if not designs:
        beside = f" beside {' and '.join(design.theme)}, which must stay last" * bool(design.theme)
        found = ", ".join(map(str, sorted(lengths[word] for word in words)))
        raise InputError(
            f"found no {pick} entries of the pool that pair under {design.symmetry} symmetry"
            f"{beside}; their lengths are {found}. Add entries, or try another ",
            Parameter("pick"),
        )
    return ThemeSets(designs, is_complete)


def _draws(
    design: Design, words: list[str], pick: int, lengths: dict[str, int], random: Random
) -> Iterator[tuple[str, ...]]:
    """Draw sets at random. Most draws give each entry a partner of its length, if there is one."""
    for _ in range(_MOST_CONSIDERED):
        seeks_partners = random.random() < 0.8
        left = random.sample(words, min(len(words), 20 * pick))
        wanted = [lengths[word] for word in design.theme if word not in design.down]
        chosen: list[str] = []
        while len(chosen) < pick:
            length = wanted.pop() if wanted and seeks_partners else None
            word = next((each for each in left if lengths[each] == length), left[0])
            if lengths[word] != length:
                wanted.append(lengths[word])
            left.remove(word)
            chosen.append(word)
        yield tuple(sorted(chosen, key=words.index))


def _in_order(design: Design, chosen: Sequence[str]) -> Design | None:
    """Give the design with these entries in an order that pairs, or None if there is none."""
    order = paired_order(replace(design, theme=[*chosen, *design.theme]))
    if order is None:
        return None
    across = [word for word in order if word not in design.down]
    own = [word for word in design.theme if word not in design.down]
    may_move = design.any_order or design.pins
    if across[len(chosen) :] != own and not may_move:
        return None
    return replace(design, theme=order)
