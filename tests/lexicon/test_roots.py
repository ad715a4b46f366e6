"""The roots of entries, against model-labelled pairs."""

from pathlib import Path

import pytest

from crossword_cp.lexicon.roots import roots_of
from crossword_cp.lexicon.vocabulary import TABLE


def test_the_labelled_pairs():
    lines = Path(__file__).with_name("root_pairs.tsv").read_text().splitlines()
    pairs = [line.split("\t") for line in lines if not line.startswith("#")]
    wrong = [
        (one, other)
        for one, other, verdict, _ in pairs
        if roots_of(one).isdisjoint(roots_of(other)) == (verdict == "shared")
    ]
    assert len(pairs) == 340 and len(wrong) <= 6, wrong


def test_every_part_of_the_table_is_found():
    lines = Path(TABLE).read_text().splitlines()[1:]
    for word, _, *roots in map(str.split, lines[::23] + lines[:200] + lines[-200:]):
        assert roots_of(word) == set(roots or [word])


@pytest.mark.parametrize("pair", ["ICY ICE", "SMOKY SMOKE", "NOBLY NOBLE", "SLINGSHOT SHOT"])
def test_a_derived_form_shares_the_root_of_its_base(pair):
    one, other = map(roots_of, pair.split())
    assert one & other


@pytest.mark.parametrize(
    "pair", ["MUSHROOMS ROOM", "BASELESS WORTHLESS", "ALIENATE EAT", "BASICALLY ALLY"]
)
def test_an_ending_or_a_false_half_is_no_root(pair):
    one, other = map(roots_of, pair.split())
    assert not one & other


def test_a_prefix_is_likelier_than_an_odd_phrase():
    assert "STRIP" in roots_of("RESTRIP") and "REST" not in roots_of("RESTRIP")


def test_other_alphabets_are_left_whole():
    assert roots_of("МОЙ") == {"МОЙ"}
