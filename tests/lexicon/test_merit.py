"""The kinds of entries, and how a list's own scores combine with them."""

import itertools
import random
import zlib
from pathlib import Path

import pytest

import crossword_cp as cw
from crossword_cp.lexicon import kinds, merit
from crossword_cp.lexicon.kinds import EntryKind, kinds_of
from crossword_cp.lexicon.merit import Merit, ranked, weakness
from crossword_cp.puzzle.words import parts, spacing


@pytest.fixture(scope="module")
def table():
    return kinds.whole_table()


@pytest.fixture(scope="module")
def crowd(table):
    """Enough plain words that a score which they share is a tie."""
    plain = [entry for entry, label in table.items() if label == "65:w"]
    return random.Random(0).sample(plain, 2400)


def loose(crowd, score, **more):
    return cw.WordList(dict.fromkeys(crowd, score) | more)


@pytest.mark.parametrize(
    ("entry", "kind"),
    [
        ("UVA", EntryKind.ABBREVIATION),
        ("CCED", EntryKind.ABBREVIATION),
        ("ISITI", EntryKind.PARTIAL),
        ("ENDO", EntryKind.AFFIX),
        ("ETRE", EntryKind.FOREIGN),
        ("ETUI", EntryKind.CROSSWORDESE),
        ("OPRAH", EntryKind.NAME),
        ("NOHO", EntryKind.LESSER_NAME),
        ("RESOWS", EntryKind.MADE_UP),
        ("ORELESS", EntryKind.MADE_UP),
        ("SNAPLESS", EntryKind.MADE_UP),
        ("OPRAHS", EntryKind.MADE_UP),
        ("AMPUTATION", EntryKind.GRIM),
        ("THALIDOMIDE", EntryKind.GRIM),
        ("LIEABOVE", EntryKind.FRAGMENT),
        ("ZOEAE", EntryKind.UNFAMILIAR),
        ("ÑANDÚ", EntryKind.UNFAMILIAR),
        ("PURPLECARPET", EntryKind.UNPROVEN),
        ("PLOTTWIST", EntryKind.LIVELY),
    ],
)
def test_kinds(entry, kind):
    assert kind in kinds_of(entry)


def test_searching_the_table_agrees_with_loading_it(table):
    entries = list(table)
    assert entries == sorted(entries)
    sample = [entries[0], entries[-1], *random.Random(1).sample(entries, 300)]
    for entry in [*sample, *(entry + "Q" for entry in sample), "", "ZZZZZZZZ"]:
        assert kinds.knowledge_of(entry) == kinds.parsed(kinds.label_of(entry, table.get))


def test_the_heading_identifies_the_table():
    heading, _, text = Path(kinds.TABLE).read_bytes().partition(b"\n")
    assert b"version 1, model-labelled" in heading
    assert heading.endswith(b"%08x" % zlib.crc32(text))


def test_every_label_reached_the_table(table):
    folder = Path(__file__).parents[2] / "scripts" / "kind_labels"
    text = (folder / "short.txt").read_text().partition("[lesser name]\n")[2].partition("[")[0]
    listed = [entry for entry in text.upper().split() if entry in table]
    assert len(listed) > 100
    assert all(EntryKind.LESSER_NAME in kinds_of(entry) for entry in listed)


@pytest.mark.parametrize("score", [0.5, 3, 50, 90, 1000])
def test_knowledge_breaks_ties_on_any_scale(crowd, score):
    order = ["PLOTTWIST", "ALL", "PURPLECARPET", "UVA", "APIG", "SWEATILY"]
    words = loose(crowd, score, **dict.fromkeys(order, score))
    assert [weakness(entry, words).merit for entry in order] == list(Merit)
    for entry, level in zip(order, Merit, strict=True):
        assert level <= ranked(words).score(entry) < level + 10


def test_a_familiar_entry_beats_a_better_scored_made_up_one(crowd):
    scores = dict.fromkeys(crowd[:1200], 90) | dict.fromkeys(crowd[1200:], 50)
    words = cw.WordList(scores | {"SWEATILY": 90, "PANCAKES": 50, "PURPLECARPET": 50})
    assert ranked(words).score("PANCAKES") > ranked(words).score("SWEATILY")
    assert weakness("PURPLECARPET", words).merit == Merit.POOR
    assert ranked(words).score(crowd[0]) > ranked(words).score(crowd[-1]) >= Merit.SOUND


@pytest.mark.parametrize(
    ("usual", "low", "level"),
    [(50, 45, Merit.GLUE), (90, 30, Merit.POOR), (50, 10, Merit.BAD), (5, 1, Merit.BAD)],
)
def test_a_low_score_is_weak_whatever_is_known(crowd, usual, low, level):
    found = weakness("WALRUS", loose(crowd, usual, WALRUS=low))
    assert (found.merit, found.reason) == (level, f"scored only {low}")


def test_a_high_score_that_few_entries_have_protects_them(crowd):
    assert weakness("ZOEAE", loose(crowd, 50, ZOEAE=100)).cost == 0
    assert weakness("ZOEAE", loose(crowd, 3, ZOEAE=100)).cost == 0
    assert weakness(crowd[0], loose(crowd, 3, ZOEAE=100)).cost == 0
    assert weakness("ZOEAE", cw.WordList(["ZOEAE", "WALRUS", "CARPET"])).cost == 0
    tiers = dict.fromkeys(crowd[:1100], 80) | dict.fromkeys(crowd[1100:], 50)
    assert weakness("ZOEAE", cw.WordList(tiers | {"ZOEAE": 70})).cost == 0
    assert weakness("ZOEAE", cw.WordList(tiers | {"ZOEAE": 80})).merit == Merit.BAD


def test_a_list_in_another_language_keeps_its_order(crowd):
    rng = random.Random(2)
    syllables = [consonant + vowel for consonant in "KZVJ" for vowel in "AUYO"]
    invented = ["".join(three) for three in itertools.product(syllables, repeat=3)]
    undeclared = cw.WordList({word: rng.randint(20, 90) for word in [*invented, "ETRE", "RESOWS"]})
    declared = cw.WordList(dict.fromkeys([*crowd, "ETRE", "RESOWS"], 50), language="es")
    for words in (undeclared, declared):
        assert list(ranked(words)) == list(words)
        assert not weakness("ETRE", words).kinds


def test_ranking_keeps_the_words_and_is_cached(crowd, monkeypatch, tmp_path):
    monkeypatch.setenv("CROSSWORD_CP_CACHE", str(tmp_path))
    scores = {word: 20 + 7 * (place % 11) for place, word in enumerate([*crowd, "ice cream"])}
    first = ranked(cw.WordList(scores))
    assert sorted(first) == sorted(cw.WordList(scores))
    assert spacing(first, "ICECREAM") == ("ICE", "CREAM")
    for word_table in parts(first)[1].values():
        assert list(word_table.scores) == sorted(word_table.scores, reverse=True)

    monkeypatch.setattr(merit, "_rank", lambda *_: pytest.fail("ranked again"))
    again = ranked(cw.WordList(scores))
    assert [(word, again.score(word)) for word in again] == [(w, first.score(w)) for w in first]


def test_lists_with_no_words_or_negative_scores():
    assert len(ranked(cw.WordList([]))) == 0
    assert list(ranked(cw.WordList({"CAT": -5, "DOG": -1}))) == ["DOG", "CAT"]
