"""Phrases and usage labels from WordNet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from word_list.spelling import Scored, letters, read_lines, spaced

# (least score of the phrase's rarest word, score of the phrase), best first.
PHRASE_SCORES = ((65, 45), (50, 40), (35, 30), (0, 20))
ATTESTED_BONUS = 5
# Everyday words also make up obscure names (BLACK HAWK, LITTLE WABASH) and species.
UNATTESTED_NAME_CEILING = 40
# Many phrases are ones that nobody says (LONG PLANE), so none this short reaches 50 from here:
# the good ones are in entries/.
LONGEST_LABELLED = 9

PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
FILES = (*(f"data.{part}" for part in PARTS_OF_SPEECH), "cntlist.rev")
ANIMAL_AND_PLANT_FILES = (5, 20)
TAXON = re.compile(
    "(sub|super)?(genus|family|order|class|phylum|division|kingdom|tribe)_[A-Z]|genus_"
)
# WordNet 3.0's noun synsets for disparagement, ethnic slur and obscenity.
OFFENSIVE_DOMAINS = ("06717170", "06718862", "07124340")


@dataclass(frozen=True)
class Sense:
    """One meaning of a lemma, whose words are joined by underscores or hyphens."""

    lemma: str
    is_organism: bool
    is_offensive: bool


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
        verdicts[letters(spaced(sense.lemma))].append(sense.is_offensive)
    return {entry for entry, offensive in verdicts.items() if all(offensive)}


def is_latin_name(sense: Sense, word_scores: Mapping[str, int]) -> bool:
    """A taxon (genus Felis) or a binomial (Felis catus), but not Canada goose."""
    if TAXON.match(sense.lemma):
        return True
    if not (sense.is_organism and sense.lemma[0].isupper()):
        return False
    return any(word_scores.get(word, 0) < 45 for word in spaced(sense.lemma).split())


def score_phrases(
    senses: Iterable[Sense],
    word_scores: Mapping[str, int],
    tag_counts: Counter[str],
) -> Iterator[Scored]:
    for sense in senses:
        entry = spaced(sense.lemma)
        if " " not in entry or sense.lemma.endswith("'s") or is_latin_name(sense, word_scores):
            continue
        words = spaced(sense.lemma.replace("'s", "")).split()
        rarest = min(word_scores.get(word, 0) for word in words)
        score = next(score for least, score in PHRASE_SCORES if rarest >= least)
        if tag_counts[sense.lemma.lower()]:
            score += ATTESTED_BONUS * (len(letters(entry)) > LONGEST_LABELLED)
        elif sense.is_organism or not sense.lemma.islower():
            score = min(score, UNATTESTED_NAME_CEILING)
        yield entry, score
