"""Rebuild the table of kinds from the bundled list, its entry files, SCOWL and kind_labels/.

Rules give each entry its first kinds. A label replaces them: in a label file, a heading such as
`[lesser name]` gives its kinds to the entries under it, which white space separates.
"""

import argparse
import gzip
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from build_word_list import frequency_file
from word_list import labelled
from word_list.inflection import stems
from word_list.scowl import UNRANKED, read_ranks
from word_list.spelling import ACCEPTABLE, DOUBTFUL, FAMILIAR, LIVELY, letters, read_lines, spaced

from crossword_cp.lexicon.kinds import MARKS, TABLE, EntryKind, label_of
from crossword_cp.lexicon.named import BUNDLED

VERSION = 1
LABELS = Path(__file__).resolve().parent / "kind_labels"
HEADINGS = {
    "plain": set(),
    "abbreviation": {EntryKind.ABBREVIATION},
    "everyday abbreviation": {EntryKind.ABBREVIATION, EntryKind.EVERYDAY},
    "foreign": {EntryKind.FOREIGN},
    "everyday foreign": {EntryKind.FOREIGN, EntryKind.EVERYDAY},
    "partial": {EntryKind.PARTIAL},
    "affix": {EntryKind.AFFIX},
    "crosswordese": {EntryKind.CROSSWORDESE},
    "name": {EntryKind.NAME},
    "lesser name": {EntryKind.NAME, EntryKind.LESSER_NAME},
    "made up": {EntryKind.MADE_UP},
    "grim": {EntryKind.GRIM},
    "fragment": {EntryKind.FRAGMENT},
    "unfamiliar": {EntryKind.UNFAMILIAR},
    "lively": {EntryKind.LIVELY},
}
HARMLESS = {EntryKind.NAME, EntryKind.LIVELY}
NAME_FILES = {"people", "places", "brands", "titles"}
SHORT_COMMON_WORDS = (
    "A I AM AN AS AT BE BY DO GO HE IF IM IN IS IT ME MY NO OF OH OK ON OR SO TO UP US WE"
)
DANGLING = re.compile(r" (AS|AT|FOR|FROM|INTO|OF|ONTO|TO|UPON|WITH|A|THE)$")
# Ranks in the frequency list.
HOUSEHOLD_RANK, FAMOUS_RANK, COMMON_RANK, ATTESTED_RANK = 12_000, 22_000, 25_000, 70_000
# Every acceptable entry up to this length was read for the label files.
LONGEST_LABELLED_IN_FULL = 5
INFLECTIONS = ("S", "ES", "ED", "ING")
DERIVATIONS = ("ER", "ERS", "EST", "LY", "NESS", "LESS", "INGS")
PREFIXES = ("RE", "UN")

Kinds = set[EntryKind]


class Sources:
    """What the bundled list and its sources say of each entry."""

    def __init__(self, scowl: Path) -> None:
        self.scores: dict[str, int] = {}
        self.phrases: dict[str, str] = {}
        with gzip.open(BUNDLED, "rt", encoding="ascii") as file:
            for written, score in (line.split(";") for line in file):
                self.scores[letters(written)] = int(score)
                if " " in written:
                    self.phrases[letters(written)] = written
        self.files: defaultdict[str, dict[str, int]] = defaultdict(dict)
        """The entry files that hold each entry, and the score that each gives it."""
        for path in sorted(set(labelled.FOLDER.glob("*.txt")) - {labelled.LOWERED}):
            for written, given in labelled.read_labelled(path):
                self.files[letters(written)].setdefault(path.stem, given)
        self._ranks = read_ranks(frequency_file(), scowl)
        self.ordinary = read_scowl(scowl, "words", 35)
        self.familiar = read_scowl(scowl, "words", 40)
        self.words = read_scowl(scowl, "words", 50)
        self.names = read_scowl(scowl, "upper", 80) | read_scowl(scowl, "proper-names", 80)
        self.abbreviations = read_scowl(scowl, "abbreviations", 80)

    def rank(self, word: str) -> int:
        """The word's place in the frequency list, in which the commonest comes first."""
        return self._ranks.get(word, UNRANKED)

    def is_acceptable(self, word: str) -> bool:
        return self.scores.get(word, 0) >= ACCEPTABLE


def read_scowl(folder: Path, category: str, highest_level: int) -> set[str]:
    return {
        letters(spaced(line))
        for spelling in ("english", "american")
        for path in folder.glob(f"{spelling}-{category}.*")
        if int(path.suffix[1:]) <= highest_level
        for line in read_lines(path)
        if not line.endswith("'s")
    }


def read_labels() -> tuple[dict[str, Kinds], re.Pattern[str]]:
    """The labelled entries, and a pattern for the grim stems, in which `*` is any letters."""
    labels: defaultdict[str, Kinds] = defaultdict(set)
    grim_stems = []
    for path in sorted(LABELS.glob("*.txt")):
        heading = ""
        for line in read_lines(path):
            if line.startswith("["):
                heading = line.strip("[]")
            elif heading == "grim stems":
                grim_stems += line.partition("#")[0].upper().replace("*", ".*").split()
            else:
                for entry in line.partition("#")[0].upper().split():
                    labels[entry] |= HEADINGS[heading]
    return dict(labels), re.compile("|".join(grim_stems))


def kinds_by_source(entry: str, sources: Sources) -> Kinds:
    """The kinds that follow from where the bundled list got an entry."""
    score, files = sources.scores[entry], sources.files.get(entry, {})
    # An entry that is both a word and a name or an abbreviation can be clued as the word.
    best_files = {name for name, given in files.items() if given >= score}
    if entry in sources.ordinary and score >= ACCEPTABLE:
        best_files &= {"lively", "modern"}
    is_long = len(entry) > LONGEST_LABELLED_IN_FULL
    everyday = {EntryKind.EVERYDAY} if score >= FAMILIAR else set()
    if best_files & NAME_FILES:
        is_famous = entry in sources.phrases or sources.rank(entry) < FAMOUS_RANK
        is_known = score > ACCEPTABLE or (is_long and is_famous)
        return HEADINGS["name" if is_known else "lesser name"]
    if "abbreviations" in best_files:
        return {EntryKind.ABBREVIATION} | everyday
    if "foreign" in best_files:
        return {EntryKind.FOREIGN} | everyday
    if "glue" in best_files:
        return {EntryKind.PARTIAL if entry in sources.phrases else EntryKind.AFFIX}
    if "crosswordese" in best_files and score <= ACCEPTABLE:
        return {EntryKind.CROSSWORDESE}
    if not files and entry not in sources.words and entry not in sources.phrases:
        if entry in sources.names:
            is_known = score > ACCEPTABLE or (is_long and sources.rank(entry) < HOUSEHOLD_RANK)
            return HEADINGS["name" if is_known else "lesser name"]
        if entry in sources.abbreviations:
            return {EntryKind.ABBREVIATION}
    if score <= ACCEPTABLE and DANGLING.search(sources.phrases.get(entry, "")):
        return {EntryKind.FRAGMENT}
    is_fresh = entry in sources.phrases or "modern" in best_files
    if score >= LIVELY or (score >= FAMILIAR and is_fresh):
        return {EntryKind.LIVELY}
    return set()


def kinds_by_form(entry: str, sources: Sources, kinds: dict[str, Kinds]) -> Kinds:
    """The kinds that a word of middling score has because books seldom or never use it."""
    score = sources.scores[entry]
    if score > ACCEPTABLE or entry in sources.phrases or sources.rank(entry) < ATTESTED_RANK:
        return set()
    is_plural_name = any(EntryKind.NAME in kinds.get(base, ()) for base in stems(entry, "S"))
    if is_plural_name and entry not in sources.words and entry not in sources.files:
        return {EntryKind.MADE_UP}
    if kinds[entry] or len(entry) <= LONGEST_LABELLED_IN_FULL:
        return set()
    singulars = [base for ending in INFLECTIONS for base in stems(entry, ending)]
    if any(sources.rank(base) < ATTESTED_RANK for base in singulars):
        return set()
    bases = [base for ending in DERIVATIONS for base in stems(entry, ending)]
    bases += [entry.removeprefix(prefix) for prefix in PREFIXES if entry.startswith(prefix)]
    # Any plain adjective in Y can be compared, as in LANKIEST.
    is_comparison = entry in sources.ordinary and entry.endswith(("IER", "IEST"))
    if any(map(sources.is_acceptable, bases)) and not is_comparison:
        return {EntryKind.MADE_UP}
    if entry in sources.familiar or entry in sources.files:
        return set()
    return {EntryKind.UNFAMILIAR}


def is_common(entry: str, kinds: Kinds, sources: Sources) -> bool:
    """Whether a word is common enough that finding it in an unknown phrase is no accident."""
    if len(entry) < 3:
        return entry in SHORT_COMMON_WORDS.split()
    if kinds - {EntryKind.LIVELY} or entry in sources.phrases or not sources.is_acceptable(entry):
        return False
    if len(entry) == 3:
        return entry in sources.ordinary and sources.rank(entry) < HOUSEHOLD_RANK
    return sources.scores[entry] > ACCEPTABLE or sources.rank(entry) < COMMON_RANK


def build(sources: Sources) -> Iterator[str]:
    """The table's lines, in order."""
    labels, grim = read_labels()
    by_source = {entry: kinds_by_source(entry, sources) for entry in sources.scores}
    table = {}
    for entry in sources.scores.keys() | labels.keys():
        score = sources.scores.get(entry, 0)
        if entry in labels:
            kinds = set(labels[entry])
        elif any(map(grim.fullmatch, [entry, *sources.phrases.get(entry, "").split()])):
            kinds = {EntryKind.GRIM}
        else:
            kinds = set(kinds_by_form(entry, sources, by_source) or by_source[entry])
        if score < DOUBTFUL or (score < ACCEPTABLE and kinds <= HARMLESS):
            kinds.add(EntryKind.UNFAMILIAR)
        if is_common(entry, kinds, sources):
            kinds.add(EntryKind.COMMON)
        table[entry] = f"{score}:" + "".join(mark for mark in MARKS if MARKS[mark] in kinds)

    def is_rare(entry: str) -> bool:
        if entry in labels or not set(table[entry]).isdisjoint("gw"):
            return False
        # A doubtful phrase is no worse than one that the list lacks.
        is_doubtful_phrase = entry in sources.phrases and table[entry] == f"{DOUBTFUL}:u"
        return is_doubtful_phrase or sources.scores[entry] < DOUBTFUL

    kept = {entry: label for entry, label in table.items() if not is_rare(entry)}
    for entry, label in sorted(table.items()):
        # A rare entry needs no line unless its spelling would make it pass for a fair phrase.
        if entry in kept or (
            entry not in sources.phrases and label_of(entry, kept.get) in ("0:?", "0:d")
        ):
            yield f"{entry} {label}\n"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--scowl", type=Path, default="/usr/share/dict/scowl", help="SCOWL folder")
    parser.add_argument("--output", type=Path, default=TABLE, help="file to write")
    args = parser.parse_args()
    if not (args.scowl / "english-words.35").is_file():
        parser.error(f"SCOWL is not in {args.scowl}; install the Debian package scowl")

    lines = list(build(Sources(args.scowl)))
    text = "".join(lines).encode("ascii")
    heading = f"# Kinds of entry, version {VERSION}, model-labelled, CRC {zlib.crc32(text):08x}\n"
    args.output.write_bytes(heading.encode() + text)
    print(f"{len(lines):,} entries in {args.output}")
    counts = Counter(mark for line in lines for mark in line.partition(":")[2].strip())
    for mark, kind in MARKS.items():
        print(f"  {counts[mark]:7,}  {kind}")


if __name__ == "__main__":
    main()
