"""Single words from SCOWL, scored by its size levels and by how often books use them."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from word_list.inflection import stems
from word_list.spelling import (
    ACCEPTABLE,
    DOUBTFUL,
    FAMILIAR,
    GOOD,
    LIVELY,
    Scored,
    letters,
    read_lines,
    spaced,
)

# Score by size level. Level 95 is mostly junk, and the proper names at level 80 are mostly
# hamlets and genera.
WORD_SCORES = {10: 80, 20: 80, 35: 80, 40: 65, 50: 50, 55: 45, 60: 45, 70: 35, 80: 25}
NAME_SCORES = {10: 80, 35: 65, 40: 65, 50: 45, 60: 40, 70: 30}
SCORES = {
    "words": WORD_SCORES,
    "upper": NAME_SCORES | {80: 20},
    "proper-names": NAME_SCORES,
    "contractions": {10: 50, 35: 50, 40: 50, 50: 45, 60: 40, 70: 30},
    "abbreviations": {10: 45, 20: 45, 35: 45, 40: 45, 50: 35, 55: 35, 60: 30, 70: 20, 80: 20},
}
# Another spelling (COLOUR, NITE) shares the level of the usual one, so its score needs a ceiling.
SPELLING_CEILINGS = {
    "english": 80,
    "american": 80,
    "british": 45,
    "british_z": 45,
    "variant_1": 45,
    "variant_2": 30,
}
ROMAN_NUMERAL_SCORE = 30
# Beyond this length the words of level 80 are chemistry and stacked suffixes, and only cost time.
LONGEST_OBSCURITY = 10

# SCOWL counts every letter, its plural and many unit symbols as words.
SHORT_WORDS = re.compile(
    "A|I|O|A[DHIMNSTX]|AW|B[EIY]|DO|E[HMNRX]|FA|GO|H[AEIO]|I[DFNST]|JO|KA|L[AO]|M[AEIUY]|N[OU]"
    "|O[FHIKMNRWXY]|P[AI]|QI|RE|S[HO]|T[AIO]|U[HMPS]|WE|XI|Y[AEO]"
)
SHORT_SYMBOL_CEILING = 30

# Ranks in the frequency list.
COMMON_RANK, FAMILIAR_RANK, NAME_RANK, ATTESTED_RANK = 25_000, 45_000, 20_000, 70_000
ROOT_RANK = 12_000
AMERICAN_RANKS = {40: 60_000, 35: 50_000, 20: 20_000, 10: 15_000}
UNRANKED = 1_000_000

INFLECTIONS = ("S", "ES", "ED", "ING")
# Dictionaries allow these on almost any stem, so only use shows that the result is a word.
DERIVATIONS = ("ER", "ERS", "EST", "LY", "NESS", "NESSES", "INGS", "ABLE", "LESS")
PREFIXES = ("RE", "UN", "NON", "MIS", "OUT", "OVER")
ABSTRACT = re.compile("(ION|MENT|ITY|ITIE|[AE]NCE|[AE]NCY|ISM|IVE|ICAL|IZE|ATE|OUS)S?$")


def read_ranks(frequencies: Path, folder: Path) -> dict[str, int]:
    counts = {spaced(w): int(count) for w, count in map(str.split, read_lines(frequencies)[::-1])}
    ordered = sorted(counts, key=lambda word: (-counts[word], word))
    # The frequency list has only British spellings, so a level stands in for the rank of COLOR.
    american = {
        spaced(word): rank
        for level, rank in AMERICAN_RANKS.items()
        for word in read_lines(folder / f"american-words.{level}")
    }
    return american | {word: rank for rank, word in enumerate(ordered)}


def read_scowl(folder: Path, ranks: Mapping[str, int]) -> Iterator[Scored]:
    """Each word with a score, once for every list that holds it."""
    levels = dict(sorted(_read_category(folder, "words"), key=lambda scored: scored[1]))
    for word, score in levels.items():
        if score > WORD_SCORES[80] or len(word) <= LONGEST_OBSCURITY:
            yield word, _score_word(word, levels, ranks)
    for category in ("upper", "proper-names"):
        for name, score in _read_category(folder, category):
            # The frequency list ignores case, so it says nothing of a name that is also a word.
            is_known = levels.get(name, 0) < DOUBTFUL and ranks.get(name, UNRANKED) < NAME_RANK
            yield name, ACCEPTABLE if score == DOUBTFUL and is_known and len(name) > 3 else score
    yield from _read_category(folder, "contractions")
    yield from _read_category(folder, "abbreviations")
    for numeral in read_lines(folder / "special-roman-numerals.35"):
        yield spaced(numeral), ROMAN_NUMERAL_SCORE


def _read_category(folder: Path, category: str) -> Iterator[Scored]:
    for spelling, ceiling in SPELLING_CEILINGS.items():
        for level, score in SCORES[category].items():
            path = folder / f"{spelling}-{category}.{level}"
            # SCOWL has no file for an empty list.
            for line in read_lines(path) if path.exists() else ():
                if not line.endswith("'s"):
                    word = letters(spaced(line))
                    is_symbol = len(word) <= 2 and not SHORT_WORDS.fullmatch(word)
                    yield word, min(score, SHORT_SYMBOL_CEILING if is_symbol else ceiling)


def _score_word(word: str, levels: Mapping[str, int], ranks: Mapping[str, int]) -> int:
    score, rank = levels[word], ranks.get(word, UNRANKED)
    if score < ACCEPTABLE:
        return score

    def root_ranks(*endings: str) -> list[int]:
        roots = (stem for ending in endings for stem in stems(word, ending))
        return [ranks.get(root, UNRANKED) for root in roots if levels.get(root, 0) >= ACCEPTABLE]

    inflects = root_ranks(*INFLECTIONS)
    is_derived = root_ranks(*DERIVATIONS) or any(
        word.startswith(prefix) and levels.get(word.removeprefix(prefix), 0) >= GOOD
        for prefix in PREFIXES
    )
    # SAFEST, ICIER and REDOES are rare in books, yet everyone knows them.
    is_plain = score >= GOOD and len(word) <= 8

    # If books use a word often and one of its forms never, the form is contrived (SALMONS).
    has_common_root = min(inflects + root_ranks("ER", "EST"), default=UNRANKED) < ROOT_RANK
    if has_common_root and rank == UNRANKED and len(word) > 6 and not re.search("IE(R|ST)$", word):
        return DOUBTFUL
    if is_derived and rank >= ATTESTED_RANK:
        if word.endswith("NESSES"):
            return 30
        return ACCEPTABLE if is_plain and not word.endswith("INGS") else 40
    if inflects and rank >= ATTESTED_RANK and min(inflects) == UNRANKED:
        return ACCEPTABLE if is_plain else DOUBTFUL
    if not inflects and rank == UNRANKED:
        return ACCEPTABLE if score >= GOOD or len(word) <= 8 else DOUBTFUL
    if inflects or is_derived or (len(word) > 6 and ABSTRACT.search(word)):
        return min(score, GOOD if rank < COMMON_RANK else ACCEPTABLE)
    if rank >= (COMMON_RANK if score == ACCEPTABLE else FAMILIAR_RANK):
        return min(score, GOOD)
    # Constructors prize the rarer letters.
    if 3 < len(word) <= 8 and re.search("[JQXZ]", word):
        return LIVELY if score == FAMILIAR else FAMILIAR
    return max(score, GOOD)
