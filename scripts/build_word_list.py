"""Rebuild the bundled word list from Debian's scowl and wordnet-base packages."""

import argparse
import codecs
import fnmatch
import gzip
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent
BLOCKED_WORDS = SCRIPTS / "blocked_words.txt"
OUTPUT = SCRIPTS.parent / "crossword_cp" / "data" / "english.dict.gz"

MAX_LENGTH = 25
# A filler prefers high scores, so a common but unwelcome word must not keep its own.
UNWELCOME_SCORE = 20

# Score by SCOWL size level. Level 95 is mostly junk, and the proper names at level 80 are
# mostly hamlets and genera.
WORD_SCORES = {10: 90, 20: 80, 35: 65, 40: 60, 50: 50, 55: 45, 60: 45, 70: 35, 80: 25}
NAME_SCORES = {10: 70, 35: 65, 40: 60, 50: 50, 60: 45, 70: 35}
ABBREVIATION_SCORES = {10: 45, 20: 45, 35: 45, 40: 45, 50: 35, 55: 35, 60: 30, 70: 20, 80: 20}
SCOWL_SCORES = {
    "words": WORD_SCORES,
    "upper": NAME_SCORES | {80: 20},
    "proper-names": NAME_SCORES,
    "contractions": {10: 60, 35: 60, 40: 50, 50: 50, 60: 40, 70: 30},
    "abbreviations": ABBREVIATION_SCORES,
}
# A variant spelling (NITE) shares the level of the usual one, so its score needs a ceiling.
SPELLING_CEILINGS = {"english": 90, "american": 90, "variant_1": 45, "variant_2": 30}
ROMAN_NUMERAL_SCORE = 30

# SCOWL counts every letter, its plural and many unit symbols as words.
SHORT_WORDS = re.compile(
    "A|I|O|A[DHIMNSTX]|AW|B[EIY]|DO|E[HMNRX]|FA|GO|H[AEIO]|I[DFNST]|JO|KA|L[AO]|M[AEIUY]|N[OU]"
    "|O[FHIKMNRWXY]|P[AI]|QI|RE|S[HO]|T[AIO]|U[HMPS]|WE|XI|Y[AEO]"
)
SHORT_SYMBOL_CEILING = 30

# (least score of the phrase's rarest word, score of the phrase), best first.
PHRASE_SCORES = ((80, 50), (60, 45), (50, 40), (35, 30), (0, 20))
# (least occurrences in WordNet's sense-tagged texts, bonus), best first.
TAG_BONUSES = ((5, 20), (1, 10), (0, 0))
# Everyday words also make up obscure names (BLACK HAWK, LITTLE WABASH) and species.
UNATTESTED_NAME_CEILING = 40

PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
ANIMAL_AND_PLANT_FILES = (5, 20)
TAXON = re.compile(
    "(sub|super)?(genus|family|order|class|phylum|division|kingdom|tribe)_[A-Z]|genus_"
)
# WordNet 3.0's noun synsets for disparagement, ethnic slur and obscenity.
OFFENSIVE_DOMAINS = ("06717170", "06718862", "07124340")


@dataclass(frozen=True)
class Sense:
    """One meaning of a WordNet lemma, whose words are joined by underscores or hyphens."""

    lemma: str
    is_organism: bool
    is_offensive: bool


class BlockList:
    """Patterns to block and exceptions to them; blocked_words.txt describes the syntax."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._words: set[str] = set()
        wildcards, exceptions = [], []
        for pattern in patterns:
            if pattern.startswith("!"):
                exceptions.append(pattern[1:])
            elif "*" in pattern:
                wildcards.append(pattern)
            else:
                self._words |= {pattern, plural(pattern)}
        self._wildcards = any_of(wildcards)
        self._exceptions = any_of(exceptions)

    def matches(self, words: Sequence[str]) -> bool:
        """Whether any run of the words matches, so that spacing hides nothing."""
        entry = "".join(words)
        if self._exceptions.match(entry):
            return False
        return any(
            self._matches_run("".join(words[start:stop]))
            for stop in range(1, len(words) + 1)
            for start in range(stop)
        )

    def _matches_run(self, run: str) -> bool:
        if run not in self._words and not self._wildcards.match(run):
            return False
        return not self._exceptions.match(run)


def any_of(wildcards: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, wildcards)) or "(?!)")


def plural(word: str) -> str:
    if word.endswith(("S", "X", "Z", "CH", "SH")):
        return word + "ES"
    if re.search("[^AEIOU]Y$", word):
        return word[:-1] + "IES"
    return word + "S"


def fold(text: str) -> str:
    """Upper case without accents or punctuation. Digits stay, so that they disqualify."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).upper()


def words_of(lemma: str) -> list[str]:
    return [fold(word) for word in re.split("[_-]+", lemma)]


def is_entry(letters: str) -> bool:
    if len(letters) == 1:
        return bool(SHORT_WORDS.fullmatch(letters))
    return len(letters) <= MAX_LENGTH and letters.isascii() and letters.isalpha()


def read_lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def read_blocked_patterns(path: Path) -> list[str]:
    lines = (line.partition("#")[0] for line in read_lines(path))
    return codecs.decode(" ".join(lines), "rot13").upper().split()


def read_scowl(folder: Path) -> Iterator[tuple[str, int]]:
    """Each word with a score, once for every list that holds it."""
    for spelling, ceiling in SPELLING_CEILINGS.items():
        for category, scores in SCOWL_SCORES.items():
            for level, score in scores.items():
                path = folder / f"{spelling}-{category}.{level}"
                # SCOWL has no file for an empty list.
                if path.exists():
                    yield from score_scowl_list(path, category, min(score, ceiling))
    for numeral in read_lines(folder / "special-roman-numerals.35"):
        yield fold(numeral), ROMAN_NUMERAL_SCORE


def score_scowl_list(path: Path, category: str, score: int) -> Iterator[tuple[str, int]]:
    for line in read_lines(path):
        if line.endswith("'s"):
            continue
        word = fold(line)
        is_symbol = (
            len(word) <= 2 and category != "abbreviations" and not SHORT_WORDS.fullmatch(word)
        )
        yield word, min(score, SHORT_SYMBOL_CEILING) if is_symbol else score


def read_senses(folder: Path) -> Iterator[Sense]:
    """Parse WordNet's data files, whose format is in wndb(5)."""
    for part_of_speech in PARTS_OF_SPEECH:
        for line in read_lines(folder / f"data.{part_of_speech}"):
            # The licence at the top of each file is indented.
            if not line.startswith(" "):
                yield from parse_synset(line)


def parse_synset(line: str) -> Iterator[Sense]:
    fields = line.partition("|")[0].split()
    end = 4 + 2 * int(fields[3], 16)
    pointers = [fields[end + 1 + 4 * i : end + 5 + 4 * i] for i in range(int(fields[end]))]
    # Lemmas count from 1; a pointer from lemma 0 applies to the whole synset.
    marked = {
        int(ends[:2], 16)
        for symbol, target, _, ends in pointers
        if symbol == ";u" and target in OFFENSIVE_DOMAINS
    }
    for number, lemma in enumerate(fields[4:end:2], start=1):
        yield Sense(
            lemma=re.sub(r"\((a|p|ip)\)$", "", lemma),
            is_organism=int(fields[1]) in ANIMAL_AND_PLANT_FILES,
            is_offensive=0 in marked or number in marked,
        )


def read_tag_counts(folder: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line in read_lines(folder / "cntlist.rev"):
        sense_key, _, count = line.split()
        counts[sense_key.partition("%")[0]] += int(count)
    return counts


def offensive_entries(senses: Iterable[Sense]) -> set[str]:
    """Lemmas that are offensive in every sense, which spares SPADE, TACO and TOOL."""
    verdicts = defaultdict(list)
    for sense in senses:
        verdicts[fold(sense.lemma)].append(sense.is_offensive)
    return {entry for entry, offensive in verdicts.items() if all(offensive)}


def is_latin_name(sense: Sense, word_scores: dict[str, int]) -> bool:
    """A taxon (genus Felis) or a binomial (Felis catus), but not Canada goose."""
    if TAXON.match(sense.lemma):
        return True
    if not (sense.is_organism and sense.lemma[0].isupper()):
        return False
    return any(word_scores.get(word, 0) < 45 for word in words_of(sense.lemma))


def score_phrase(lemma: str, word_scores: dict[str, int], tag_count: int) -> int:
    rarest = min(word_scores.get(word, 0) for word in words_of(lemma.replace("'s", "")))
    score = next(score for least, score in PHRASE_SCORES if rarest >= least)
    return score + next(bonus for least, bonus in TAG_BONUSES if tag_count >= least)


def score_phrases(
    senses: Iterable[Sense], word_scores: dict[str, int], tag_counts: Counter[str]
) -> Iterator[tuple[list[str], int]]:
    for sense in senses:
        words = words_of(sense.lemma)
        if len(words) == 1 or sense.lemma.endswith("'s") or is_latin_name(sense, word_scores):
            continue
        tag_count = tag_counts[sense.lemma.lower()]
        score = score_phrase(sense.lemma, word_scores, tag_count)
        if not tag_count and (sense.is_organism or not sense.lemma.islower()):
            score = min(score, UNATTESTED_NAME_CEILING)
        yield words, score


def best_scores(scored: Iterable[tuple[str, int]]) -> dict[str, int]:
    best: dict[str, int] = {}
    for entry, score in scored:
        if is_entry(entry):
            best[entry] = max(score, best.get(entry, 0))
    return best


def build(scowl: Path, wordnet: Path) -> dict[str, int]:
    senses = list(read_senses(wordnet))
    patterns = read_blocked_patterns(BLOCKED_WORDS)
    blocked = BlockList([*(p for p in patterns if p[0] != "~"), *offensive_entries(senses)])
    unwelcome = BlockList(p[1:] for p in patterns if p[0] == "~")
    word_scores = best_scores(read_scowl(scowl))
    candidates = [([word], score) for word, score in word_scores.items()]
    candidates += score_phrases(senses, word_scores, read_tag_counts(wordnet))
    return best_scores(
        ("".join(words), UNWELCOME_SCORE if unwelcome.matches(words) else score)
        for words, score in candidates
        if not blocked.matches(words)
    )


def write(scores: dict[str, int], path: Path) -> None:
    text = "".join(f"{entry};{score}\n" for entry, score in sorted(scores.items()))
    # With no name or time in the header, the same sources give the same bytes.
    with path.open("wb") as file, gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
        packed.write(text.encode("ascii"))


def require_files(folder: Path, names: Iterable[str], package: str, option: str) -> None:
    for name in names:
        if not (folder / name).is_file():
            sys.exit(
                f"error: {folder / name} is missing. Install the Debian package {package} "
                f"(apt-get install {package}), or give its folder with {option}."
            )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--scowl", type=Path, default="/usr/share/dict/scowl", help="SCOWL folder")
    parser.add_argument("--wordnet", type=Path, default="/usr/share/wordnet", help="WordNet folder")
    parser.add_argument("--output", type=Path, default=OUTPUT, help="file to write")
    args = parser.parse_args()

    scowl_files = [
        *(f"english-words.{level}" for level in WORD_SCORES),
        "special-roman-numerals.35",
    ]
    wordnet_files = [*(f"data.{part}" for part in PARTS_OF_SPEECH), "cntlist.rev"]
    require_files(args.scowl, scowl_files, "scowl", "--scowl")
    require_files(args.wordnet, wordnet_files, "wordnet-base", "--wordnet")

    scores = build(args.scowl, args.wordnet)
    write(scores, args.output)
    print(f"{len(scores):,} entries in {args.output}")
    for score, count in sorted(Counter(scores.values()).items(), reverse=True):
        print(f"  score {score}: {count:7,}")


if __name__ == "__main__":
    main()
