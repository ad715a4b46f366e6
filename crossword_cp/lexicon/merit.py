"""How welcome each entry of a word list is to an editor.

The list's own scores rule, and what the lexicon knows of kinds breaks their ties. docs/editing.md
states the rules.
"""

from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from enum import IntEnum
from functools import cache, partial
from operator import neg
from typing import NamedTuple
from weakref import WeakKeyDictionary

from crossword_cp.lexicon.cache import remembered
from crossword_cp.lexicon.kinds import (
    EntryKind,
    Knowledge,
    knowledge_of,
    label_of,
    parsed,
    table_heading,
    whole_table,
)
from crossword_cp.lexicon.vocabulary import look_up
from crossword_cp.puzzle.words import (
    DEFAULT_SCORE,
    WordList,
    WordTable,
    parts,
    rescored,
    spelling_of,
)


class Merit(IntEnum):
    """The levels of merit. Each is the least score that `ranked` gives at that level.

    So `min_score=Merit.DULL` on a ranked list allows the dull entries and the sound ones.
    """

    SOUND = 90
    """No editor would object: WALRUS, OREO, PLOT TWIST."""
    DULL = 70
    """Fine, but flat: ALL, RAN."""
    UNPROVEN = 60
    """A well-scored phrase of common words that the lexicon lacks. A grid can risk a few."""
    GLUE = 45
    """A grid can bear about two: UVA, ETUI, ESTA."""
    POOR = 25
    """An editor would ask for it to go: A PIG, ANOA."""
    BAD = 1
    """One is enough to sink a grid: ORELESS, ZOEAE."""


COSTS = {
    Merit.SOUND: 0.0,
    Merit.DULL: 1.0,
    Merit.UNPROVEN: 2.0,
    Merit.GLUE: 3.0,
    Merit.POOR: 9.0,
    Merit.BAD: 25.0,
}
"""What one entry of each level costs a grid. They rise steeply, so the worst entries weigh most."""

# Raise this whenever the rules below would rank the same list differently.
_RULES_VERSION = 3
_SCORES_PER_LEVEL = 10
_FEW_ENTRIES = 1000
# A low score has a level if it reaches this share of an acceptable one.
_LOW_SCORES = (0.8, Merit.GLUE), (0.6, Merit.POOR)
_GOOD_SHARE = 0.8
_DOUBTFUL_SCORE = 45
_SAMPLED_LENGTHS, _SAMPLES_PER_LENGTH = range(4, 9), 40
_GLUE_KINDS = (
    EntryKind.AFFIX,
    EntryKind.ABBREVIATION,
    EntryKind.FOREIGN,
    EntryKind.LESSER_NAME,
    EntryKind.CROSSWORDESE,
)
_NOTHING_KNOWN = Knowledge(0, frozenset())


class Weakness(NamedTuple):
    """How an editor would take one entry. A sound one costs nothing and has no reason."""

    merit: Merit
    reason: str = ""
    kinds: frozenset[EntryKind] = frozenset()

    @property
    def cost(self) -> float:
        return COSTS[self.merit]


class _Scale(NamedTuple):
    """What the scores of one list mean."""

    acceptable: float
    """A score under this is low."""
    good: float
    """From this score up, a phrase that the lexicon lacks has the benefit of the doubt."""
    judgements: frozenset[float]
    """The high scores that the list gives to few entries, which they protect."""
    is_english: bool


_scales: WeakKeyDictionary[WordList, _Scale] = WeakKeyDictionary()
_rankings: WeakKeyDictionary[WordList, WordList] = WeakKeyDictionary()


def weakness(entry: str, words: WordList) -> Weakness:
    """Judge one entry, which need not be listed. `words` is the user's list, not a ranked one."""
    scale = _scale_of(words)
    knowledge = knowledge_of(entry) if scale.is_english else _NOTHING_KNOWN
    return _weigh(words.score(entry), knowledge, scale)


def is_english(words: WordList) -> bool:
    """Whether the lexicon knows enough of a list for its opinions to count."""
    return _scale_of(words).is_english


def least_acceptable(words: WordList) -> float:
    """The score under which this list is taken to think little of an entry."""
    return _scale_of(words).acceptable


def ranked(words: WordList) -> WordList:
    """The same words, scored by merit from 1 to 99, best first.

    Apply any floor on the user's own scores first or separately: these scores replace them. The
    screen is not applied.
    """
    if words not in _rankings:
        scale, word_tables = _scale_of(words), parts(words)[1]
        inputs = [table.text.encode() for table in word_tables.values()]
        inputs += [table.scores.tobytes() for table in word_tables.values()]
        settings = _RULES_VERSION, table_heading(), scale.is_english
        stored = remembered("merit", inputs, settings, partial(_rank, word_tables, scale))
        ranks = {
            length: WordTable(length, text, array("d", merits))
            for length, (text, merits) in stored.items()
        }
        _rankings[words] = rescored(words, ranks)
    return _rankings[words]


def level_of(rank: float) -> Merit:
    """The level of merit of a word that has this score in a ranked list."""
    return max(merit for merit in Merit if merit <= rank)


def _weigh(score: float | None, knowledge: Knowledge, scale: _Scale) -> Weakness:
    """Combine the list's score for an entry, which is None if it lacks it, with what is known."""
    kinds = knowledge.kinds
    known = _known_weakness(knowledge)
    if score is None:
        unlisted = Weakness(Merit.UNPROVEN, "not in the list", kinds)
        return known if known.merit < unlisted.merit else unlisted
    if score in scale.judgements:
        return Weakness(Merit.SOUND, "", kinds)
    if known.merit == Merit.UNPROVEN and score < max(scale.good, scale.acceptable):
        known = known._replace(merit=Merit.POOR)
    if score < scale.acceptable:
        share = score / scale.acceptable if scale.acceptable > 0 else 0
        merit = next((level for least, level in _LOW_SCORES if share >= least), Merit.BAD)
        return known if known.merit <= merit else Weakness(merit, f"scored only {score:g}", kinds)
    return known


@cache
def _known_weakness(knowledge: Knowledge) -> Weakness:
    """Judge an entry by its kinds and its score in the bundled list alone."""
    score, kinds = knowledge
    is_good, is_acceptable = score > DEFAULT_SCORE, score >= DEFAULT_SCORE
    merits = {
        EntryKind.GRIM: Merit.BAD,
        EntryKind.MADE_UP: Merit.POOR if is_acceptable else Merit.BAD,
        EntryKind.FRAGMENT: Merit.POOR,
        EntryKind.PARTIAL: Merit.GLUE if is_good else Merit.POOR,
        EntryKind.UNFAMILIAR: Merit.POOR if score >= _DOUBTFUL_SCORE else Merit.BAD,
        EntryKind.UNPROVEN: Merit.UNPROVEN,
    }
    if EntryKind.EVERYDAY not in kinds:
        merits |= dict.fromkeys(_GLUE_KINDS, Merit.GLUE if is_acceptable else Merit.POOR)
    if faults := [kind for kind in merits if kind in kinds]:
        worst = min(faults, key=merits.__getitem__)
        return Weakness(merits[worst], worst.value, kinds)
    if is_good or knowledge == _NOTHING_KNOWN:
        return Weakness(Merit.SOUND, "", kinds)
    return Weakness(Merit.DULL, "dull", kinds)


def _rank(word_tables: dict[int, WordTable], scale: _Scale) -> dict[int, tuple[str, bytes]]:
    """The text and the scores of each ranked word table, in the form that the cache keeps."""
    labels = whole_table().get if scale.is_english else None
    # Entries with one score and one label stand together, so each such group is weighed once.
    groups: defaultdict[tuple[float, str], list[str]] = defaultdict(list)
    for table in word_tables.values():
        for entry, score in zip(table, table.scores, strict=True):
            groups[score, label_of(entry, labels) if labels else "0:"].append(entry)

    standings: defaultdict[tuple[Merit, float, Merit, int], list[str]] = defaultdict(list)
    for (score, label), entries in groups.items():
        knowledge = parsed(label)
        merit = _weigh(score, knowledge, scale).merit
        standings[merit, score, _known_weakness(knowledge).merit, knowledge.score] += entries
    totals: Counter[Merit] = Counter()
    for (merit, *_), entries in standings.items():
        totals[merit] += len(entries)

    # Within its level, an entry scores by the share of that level that stands below it.
    below = totals.copy()
    rows: dict[int, list[str]] = {length: [] for length in word_tables}
    merits = {length: array("d") for length in word_tables}
    for (merit, *_), entries in sorted(standings.items(), reverse=True):
        below[merit] -= len(entries)
        new_score = merit + _SCORES_PER_LEVEL * below[merit] // totals[merit]
        for entry in entries:
            rows[len(entry)].append(entry)
            merits[len(entry)].append(new_score)
    return {n: ("\n".join(["", *rows[n], ""]), merits[n].tobytes()) for n in word_tables}


def _scale_of(words: WordList) -> _Scale:
    if words not in _scales:
        counts = _score_counts(words)
        # The very highest scores may be those of a short list that was put before the main one.
        high = _score_at(counts, len(words) // 10)
        acceptable = DEFAULT_SCORE if high >= DEFAULT_SCORE else min(high / 2, high)
        judgements = frozenset(score for score in _select_scores(counts) if score >= acceptable)
        _scales[words] = _Scale(acceptable, _GOOD_SHARE * high, judgements, _looks_english(words))
    return _scales[words]


def _select_scores(counts: Counter[float]) -> list[float]:
    """The scores that single entries out, rather than tie them with thousands of others."""
    crowded = _score_at(counts, _FEW_ENTRIES)
    median = _score_at(counts, counts.total() // 2)
    highest = [score for score in counts if score > crowded]
    # In a list of a few broad tiers, a rare score between them was chosen by hand. In a list that
    # is finely graded, most scores are rare and that means nothing.
    between = [s for s in counts if median < s <= crowded and counts[s] <= _FEW_ENTRIES]
    is_tiered = sum(counts[score] for score in between) <= _FEW_ENTRIES
    return highest + between if is_tiered else highest


def _score_counts(words: WordList) -> Counter[float]:
    """How many entries have each score. The tables are sorted, so equal scores are skipped over."""
    counts: Counter[float] = Counter()
    for table in parts(words)[1].values():
        start = 0
        while start < len(table):
            score = table.scores[start]
            stop = bisect_right(table.scores, -score, lo=start, key=neg)
            counts[score] += stop - start
            start = stop
    return counts


def _score_at(counts: Counter[float], place: int) -> float:
    """The score of the entry that has this many before it, or minus infinity if there is none."""
    for score in sorted(counts, reverse=True):
        place -= counts[score]
        if place < 0:
            return score
    return float("-inf")


def _looks_english(words: WordList) -> bool:
    """Whether the lexicon knows most of an even sample of the list's shorter entries."""
    if spelling_of(words).language not in (None, "en"):
        return False
    word_tables = parts(words)[1]
    lengths = [length for length in _SAMPLED_LENGTHS if length in word_tables] or list(word_tables)
    known = total = 0.0
    for table in map(word_tables.__getitem__, lengths):
        step = max(1, len(table) // _SAMPLES_PER_LENGTH)
        for entry in map(table.word, range(0, len(table), step)):
            total += step
            if look_up(entry) or EntryKind.UNFAMILIAR not in knowledge_of(entry).kinds:
                known += step
    return known >= total / 2
