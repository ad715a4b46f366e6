"""Rebuild the table of roots from LemmInflect and Debian's scowl and wordnet-base packages.

LemmInflect undoes inflection. A word is derived from another, or compounded of two, only where
WordNet bears that out: SNOWY is defined by snow, but CARPET by neither cars nor pets.

A stored checkpoint goes on with the table that it began with, so a table that changes any word's
roots is a new edition: see `crossword_cp/lexicon/vocabulary.py`.
"""

import argparse
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lemminflect import getAllLemmas

from crossword_cp.lexicon.phrases import ENDINGS, PREFIXES, bases
from crossword_cp.lexicon.roots import FUNCTION_WORDS
from crossword_cp.lexicon.vocabulary import FIRST_EDITION, TABLE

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
RESPELT_ENDINGS = {
    "LY": ("LE", "E", "L"),  # GENTLY, TRULY, FULLY
    "RY": ("ER",),  # ANGRY
    "EY": ("", "E"),  # GOOEY
    "AR": ("E",),  # LIAR
    "ET": ("E",),  # ISLET
    "TH": ("E",),  # WIDTH
    "SY": ("",),  # ARTSY
    "BILITY": ("BLE",),
    "ICALLY": ("IC",),
}
"""Endings that `bases` does not undo, and what the base has in their place."""
SUFFIXES_THAT_ARE_WORDS = set("ABILITY ABLE ABLY ALLY ATE FULLY ISM LESS SOME TIC".split())  # noqa: SIM905
"""BASELESS and WORTHLESS share no root, although LESS is a word."""
LABELS = Path(__file__).with_name("root_labels.txt")
HEADING = "# WORD COST ROOT...\n"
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


def read_labels() -> dict[str, str]:
    """Each labelled word's base, which is the word itself if it is its own root."""
    lines = LABELS.read_text(encoding="ascii").upper().splitlines()
    labels = [label for line in lines if not line.startswith("#") for label in line.split()]
    return {label.partition("=")[0]: label.rpartition("=")[2] for label in labels}


def possible_bases(word: str) -> Iterator[str]:
    """The simpler words that this one could be derived from, to judge by its spelling alone."""
    candidates = list(bases(word, DERIVATIONS, MORE_PREFIXES))
    for ending, replacements in RESPELT_ENDINGS.items():
        if word.endswith(ending):
            candidates += [word.removesuffix(ending) + each for each in replacements]
    return (base for base in candidates if is_simpler(base, word))


def is_simpler(base: str, word: str) -> bool:
    """Whether a base is shorter than a word, or as long but for a final Y, as ICE is beside ICY.

    Each step towards a root makes a word simpler, so the steps cannot go round in a circle.
    """
    return (len(base), base.endswith("Y")) < (len(word), word.endswith("Y"))


class Morphology:
    def __init__(self, scowl: Path, wordnet: Path) -> None:
        self.costs, self._common = read_scowl(scowl)
        self._explained, self._apart = read_wordnet(wordnet)
        self._irregular = read_irregular_plurals(wordnet)
        self._labels = read_labels()
        self._lemmas, self._reduced = cache(self._find_lemmas), cache(self._reduce)

    def roots(self, word: str) -> set[str]:
        return {root for lemma in self._lemmas(word) for root in self._reduced(lemma)}

    def _find_lemmas(self, word: str) -> set[str]:
        if word in self._labels:
            return {word}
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
        if lemma in self._labels:
            return {self._labels[lemma]}
        if lemma in FUNCTION_WORDS or self._only_looks_derived(lemma):
            return {lemma}
        for pieces in self._readings(lemma):
            if pieces[1:] and pieces[-1] in SUFFIXES_THAT_ARE_WORDS and lemma not in self._apart:
                pieces = pieces[:-1]
            content = [piece for piece in pieces if piece not in FUNCTION_WORDS]
            found = {root for piece in content for root in self._piece_roots(piece, lemma)}
            if found - FUNCTION_WORDS:
                return found - FUNCTION_WORDS
        return {lemma}

    def _piece_roots(self, piece: str, whole: str) -> set[str]:
        simpler = [lemma for lemma in self._lemmas(piece) if is_simpler(lemma, whole)]
        return {root for lemma in simpler for root in self._reduced(lemma)}

    def _readings(self, word: str) -> Iterator[list[str]]:
        """Ways to take the word apart that its meaning supports, the surest first."""
        halves = [[word[:at], word[at:]] for at in range(2, len(word) - 1)]
        halves = [pair for pair in halves if all(map(self._is_piece, pair))]
        halves.sort(key=self._unlikeliness)
        if word not in self._common:
            # A name is taken apart only if anyone would see its words, as in THUNDERBIRD.
            yield from filter(self._is_plain, halves)
            return
        for base in possible_bases(word):
            if self._is_piece(base) and self._explains(base, word):
                yield [base]
        if word in self._apart and all(map(self._is_piece, self._apart[word])):
            yield self._apart[word]
        for pair in halves:
            content = [piece for piece in pair if piece not in FUNCTION_WORDS]
            if any(self._explains(piece, word) for piece in content):
                yield pair
        # The rarest words were not labelled, so they are divided only on WordNet's evidence.
        if self.costs.get(word, COST_OF_NO_PIECE) <= COST_OF_LEVEL[60]:
            yield from filter(self._is_plain, halves)

    def _unlikeliness(self, pair: list[str]) -> tuple[bool, int]:
        """Common halves are likelier, but few compounds begin with a plural, as SNAPS HOT would."""
        first, second = pair
        is_plural = first.endswith("S") and first[:-1] in self._lemmas(first)
        return is_plural, self.costs[first] + self.costs[second]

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
    parser.add_argument("--output", type=Path, default=Path(TABLE).parent, help="a folder")
    args = parser.parse_args()
    morphology, lines = Morphology(args.scowl, args.wordnet), {}
    for word, cost in sorted(morphology.costs.items()):
        roots = sorted(morphology.roots(word))
        lines[word] = " ".join([word, str(cost), *(roots if roots != [word] else [])]) + "\n"
    first = read_lines(Path(TABLE)) | read_lines(Path(FIRST_EDITION))
    changed = [line for word, line in first.items() if line != lines[word]]
    (args.output / Path(TABLE).name).write_bytes(
        (HEADING + "".join(lines.values())).encode("ascii")
    )
    (args.output / Path(FIRST_EDITION).name).write_bytes("".join(changed).encode("ascii"))
    print(f"{args.output}: {len(lines):,} words; {len(changed):,} differ from the first edition")


def read_lines(table: Path) -> dict[str, str]:
    lines = table.read_text(encoding="ascii").splitlines(keepends=True)
    return {line.split()[0]: line for line in lines if line != HEADING}


if __name__ == "__main__":
    main()
