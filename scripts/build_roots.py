"""Rebuild the table of roots from LemmInflect and Debian's scowl and wordnet-base packages.

LemmInflect undoes inflection. A word is derived from another, or compounded of two, only where
WordNet bears that out: SNOWY is defined by snow, but CARPET by neither cars nor pets.
"""

import argparse
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lemminflect import getAllLemmas

from crossword_cp.lexicon.roots import ENDINGS, FUNCTION_WORDS, PREFIXES, TABLE, bases

COST_OF_LEVEL = {10: 8, 20: 10, 35: 11, 40: 12, 50: 13, 55: 15, 60: 15, 70: 18}
COST_OF_A_FUNCTION_WORD, COST_OF_NO_PIECE = 5, 99
SHORT_WORDS = {"GO", "OH", "OK", "TV", "HI", "EX", "OX", "AX", "MR", "DR", "AH", "UH", "HA"}
COMPARATIVE_VERBS = {"LOWER", "BETTER"}
INFLECTIONS = ("S", "ES", "ED", "ING")
DERIVATIONS = (
    *ENDINGS,
    *"OR IST ISM MENT ABLE IBLE ION ATION AL IC ICAL IVE OUS ITY IZE ISE EN ERY".split(),  # noqa: SIM905
    *"ANCE ENCE ANT ENT AGE EE ESS ETTE LET HOOD SHIP DOM WARD ILY IE AN IAN N TH".split(),  # noqa: SIM905
)
MORE_PREFIXES = (
    *PREFIXES,
    "DIS",
    "IN",
    "IM",
    "IR",
    "IL",
    "EN",
    "SUB",
    "CO",
    "ANTI",
    "A",
    "BE",
    "E",
)
PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}


def spelt(text: str) -> str:
    return re.sub("[^A-Z]", "", unicodedata.normalize("NFD", text).upper())


def read_scowl(folder: Path) -> tuple[dict[str, int], set[str]]:
    """Each word's cost, and the words that are not only names or abbreviations."""
    costs: dict[str, int] = {}
    common = set()
    for path in sorted(folder.iterdir()):
        kind, level = path.stem.partition("-")[2], int(path.suffix[1:])
        if level not in COST_OF_LEVEL or kind == "roman-numerals":
            continue
        for line in path.read_text(encoding="utf-8").split():
            word, cost = spelt(line), COST_OF_LEVEL[level]
            if line.endswith("'s") or not word:
                continue
            if len(word) < 3 or (len(word) == 3 and (level > 50 or kind == "abbreviations")):
                cost = COST_OF_NO_PIECE
            costs[word] = min(cost, costs.get(word, cost))
            if kind == "words":
                common.add(word)
    costs |= dict.fromkeys(SHORT_WORDS, COST_OF_LEVEL[20])
    return costs | dict.fromkeys(FUNCTION_WORDS, COST_OF_A_FUNCTION_WORD), common


def read_wordnet(folder: Path) -> tuple[dict[str, set[str]], dict[str, list[str]]]:
    """The words that explain each lemma, and the parts of those also written apart; see wndb(5)."""
    synsets = {}
    for part in set(PARTS_OF_SPEECH.values()):
        for line in (folder / f"data.{part}").read_text(encoding="latin-1").splitlines():
            if not line.startswith(" "):
                head, _, gloss = line.partition("|")
                fields = head.split()
                end = 4 + 2 * int(fields[3], 16)
                names = [name.partition("(")[0].upper() for name in fields[4:end:2]]
                starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
                pointers = [fields[at : at + 3] for at in starts]
                synsets[part, fields[0]] = names, pointers, gloss.partition('"')[0].upper()
    explained: defaultdict[str, set[str]] = defaultdict(set)
    apart = {}
    for _, (names, pointers, definition) in sorted(synsets.items()):
        linked = [
            name
            for symbol, offset, part in pointers
            if symbol in ("@", "+", "\\", "!", "&", "<", "=", "#p")
            for name in synsets[PARTS_OF_SPEECH[part], offset][0]
        ]
        words = set(re.findall("[A-Z]+", " ".join([definition, *names, *linked])))
        for name in names:
            if len(pieces := re.findall("[A-Z]+", name)) > 1:
                apart[spelt(name)] = pieces
            explained[spelt(name)] |= words
    return explained, apart


def read_irregular_plurals(folder: Path) -> dict[str, set[str]]:
    lines = (line.split() for line in (folder / "noun.exc").read_text("latin-1").splitlines())
    return {spelt(plural): set(map(spelt, lemmas)) for plural, *lemmas in lines}


class Morphology:
    def __init__(self, scowl: Path, wordnet: Path) -> None:
        self.costs, self._common = read_scowl(scowl)
        self._explained, self._apart = read_wordnet(wordnet)
        self._irregular = read_irregular_plurals(wordnet)
        self._lemmas, self._reduced = cache(self._find_lemmas), cache(self._reduce)

    def roots(self, word: str) -> set[str]:
        return {root for lemma in self._lemmas(word) for root in self._reduced(lemma)}

    def _find_lemmas(self, word: str) -> set[str]:
        if found := getAllLemmas(word.lower()):
            if self._only_looks_derived(word):
                return {word}
            irregular = self._irregular.get(word, set())
            return {spelt(lemma) for lemmas in found.values() for lemma in lemmas} | irregular
        if word in self._irregular:
            return self._irregular[word]
        if word in self._common and word not in self._explained:
            for base in sorted(bases(word, INFLECTIONS), key=lambda b: self.costs.get(b, 99)):
                if base in self.costs and len(base) > 2:
                    return {base}
        return {word}

    def _only_looks_derived(self, word: str) -> bool:
        """A verb such as TOWER or NUMBER seldom means one that tows, or more numb."""
        verbs = getAllLemmas(word.lower()).get("VERB", ())
        return word.endswith("ER") and word.lower() in verbs and word not in COMPARATIVE_VERBS

    def _reduce(self, lemma: str) -> set[str]:
        """A lemma's roots: those of the shorter words that it is made from, or else itself."""
        if lemma in FUNCTION_WORDS or self._only_looks_derived(lemma):
            return {lemma}
        for pieces in self._readings(lemma):
            content = [piece for piece in pieces if piece not in FUNCTION_WORDS]
            found = {root for piece in content for root in self._piece_roots(piece, lemma)}
            if found - FUNCTION_WORDS:
                return found - FUNCTION_WORDS
        return {lemma}

    def _piece_roots(self, piece: str, whole: str) -> set[str]:
        shorter = [lemma for lemma in self._lemmas(piece) if len(lemma) < len(whole)]
        return {root for lemma in shorter for root in self._reduced(lemma)}

    def _readings(self, word: str) -> Iterator[list[str]]:
        """Ways to take the word apart that its meaning supports, the surest first."""
        halves = [[word[:at], word[at:]] for at in range(2, len(word) - 1)]
        halves = [pair for pair in halves if all(map(self._is_piece, pair))]
        halves.sort(key=lambda pair: sum(map(self.costs.__getitem__, pair)))
        if word not in self._common:
            # A name is taken apart only if anyone would see its words, as in THUNDERBIRD.
            yield from filter(self._is_plain, halves)
            return
        for base in bases(word, DERIVATIONS, MORE_PREFIXES):
            if len(base) < len(word) and self._is_piece(base) and self._explains(base, word):
                yield [base]
        if word in self._apart and all(map(self._is_piece, self._apart[word])):
            yield self._apart[word]
        for pair in halves:
            content = [piece for piece in pair if piece not in FUNCTION_WORDS]
            if self._is_plain(pair) or any(self._explains(piece, word) for piece in content):
                yield pair

    def _is_plain(self, pieces: list[str]) -> bool:
        return all(len(piece) > 3 and self.costs[piece] <= 11 for piece in pieces)

    def _is_piece(self, text: str) -> bool:
        return text in self._common and self.costs[text] <= COST_OF_LEVEL[50] and len(text) > 1

    def _explains(self, piece: str, word: str) -> bool:
        """A word too rare or too plain for WordNet to define is taken to be what it looks like."""
        if word not in self._explained:
            return len(piece) > 3 or word.removeprefix(piece) in ENDINGS
        lemmas = self._lemmas(piece)
        return any(lemmas & self._lemmas(other) for other in self._explained[word] - {word})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scowl", type=Path, default="/usr/share/dict/scowl", help="SCOWL folder")
    parser.add_argument("--wordnet", type=Path, default="/usr/share/wordnet", help="WordNet folder")
    parser.add_argument("--output", type=Path, default=TABLE)
    args = parser.parse_args()
    morphology, lines = Morphology(args.scowl, args.wordnet), []
    for word, cost in sorted(morphology.costs.items()):
        roots = sorted(morphology.roots(word))
        lines.append(" ".join([word, str(cost), *(roots if roots != [word] else [])]) + "\n")
    args.output.write_bytes("".join(lines).encode("ascii"))
    print(f"{args.output}: {len(lines):,} words")


if __name__ == "__main__":
    main()
