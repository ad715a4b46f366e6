"""The parts of the bundled list's build that need none of its outside sources."""

import importlib

import pytest
from conftest import ROOT

from crossword_cp import read_words
from crossword_cp.lexicon.screen import is_offensive


@pytest.fixture
def labelled(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    return importlib.import_module("word_list.labelled")


@pytest.fixture
def read(labelled, tmp_path):
    def read(text):
        (tmp_path / "entries.txt").write_text(text, encoding="utf-8")
        return dict(labelled.read_labelled(tmp_path / "entries.txt"))

    return read


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("[80]\nit's a no-go, café # A comment", "ITS A NO GO, CAFE"),
        ("[80 nouns]\ncar thief, hot mess", "CAR THIEF, CAR THIEVES, HOT MESS, HOT MESSES"),
        ("[80 verbs]\nhop in", "HOP IN, HOPS IN, HOPPING IN, HOPPED IN"),
        ("[80 verbs]\ntie up", "TIE UP, TIES UP, TYING UP, TIED UP"),
        ("[80 verbs]\ntry on", "TRY ON, TRIES ON, TRYING ON, TRIED ON"),
        ("[80 verbs]\nsee to", "SEE TO, SEES TO, SEEING TO, SAW TO, SEEN TO"),
        ("[80 verbs]\ngo viral", "GO VIRAL, GOES VIRAL, GOING VIRAL, WENT VIRAL"),
    ],
)
def test_entries_are_spelt_and_inflected(read, text, forms):
    assert ", ".join(read(text)) == forms


def test_an_inflection_scores_less_but_stays_acceptable(read):
    assert read("[80 nouns]\napp\n[50 nouns]\nad") == {"APP": 80, "APPS": 65, "AD": 50, "ADS": 50}


@pytest.mark.parametrize("text", ["# Unscored\nword", "[50]\nr2d2", "[50]\n[50 noun]"])
def test_a_bad_line_is_named(read, text):
    with pytest.raises(ValueError, match="line 2"):
        read(text)


def test_the_shipped_list_was_rebuilt_after_the_last_label(labelled):
    words = read_words()
    ceilings = {e.replace(" ", ""): most for e, most in labelled.read_labelled(labelled.LOWERED)}
    assert [entry for entry, most in ceilings.items() if (words.score(entry) or 0) > most] == []
    raised = ((entry.replace(" ", ""), least) for entry, least in labelled.read_raised())
    short = [e for e, least in raised if (words.score(e) or 0) < min(least, ceilings.get(e, least))]
    assert [entry for entry in short if not is_offensive(entry)] == []
