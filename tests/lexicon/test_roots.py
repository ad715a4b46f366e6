"""The roots of entries, against model-labelled pairs."""

from pathlib import Path

from crossword_cp.lexicon.roots import TABLE, roots_of


def test_the_labelled_pairs():
    lines = Path(__file__).with_name("root_pairs.tsv").read_text().splitlines()
    pairs = [line.split("\t") for line in lines if not line.startswith("#")]
    wrong = [
        (one, other)
        for one, other, verdict, _ in pairs
        if roots_of(one).isdisjoint(roots_of(other)) == (verdict == "shared")
    ]
    assert len(pairs) == 200 and len(wrong) <= 10, wrong


def test_every_part_of_the_table_is_found():
    lines = Path(TABLE).read_text().splitlines()
    for word, _, *roots in map(str.split, lines[::23] + lines[:200] + lines[-200:]):
        assert roots_of(word) == set(roots or [word])


def test_a_prefix_is_likelier_than_an_odd_phrase():
    assert "STRIP" in roots_of("RESTRIP") and "REST" not in roots_of("RESTRIP")


def test_other_alphabets_are_left_whole():
    assert roots_of("МОЙ") == {"МОЙ"}
