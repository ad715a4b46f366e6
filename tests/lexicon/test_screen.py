"""The screen for slurs and obscenities. Offensive words are in ROT13, so no report shows them."""

import codecs
from itertools import product

import pytest

from crossword_cp.lexicon.matching import rows_where
from crossword_cp.lexicon.screen import is_offensive, offensive_rows
from crossword_cp.puzzle.words import WordList, WordTable, parts

OFFENSIVE = """
    SHPX SHPXRQ XVXR XVXRF QNEXVRF ENCR ENCVFGF CBEAFVGR SBBQCBEA CVRPRBSFUVG FBABSNOVGPU
    QNGRENCR XVFFZLNFF ARBANMVF FJNAXLFUVG TBNCRFUVG
"""
INNOCENT = """
    SHIITAKE THERAPIST GRAPE COCKTAIL SWANKY CLASSIC RACCOON SPICES JAPES SCRAPE CRAPS DICKENS
    HOTWATER WRISTWATCH PUSHIT GETSHITCHED RAPESEED MONTENEGRO ASHKENAZI CUMLAUDE TITFORTAT SQUAWK
    HOMOSAPIENS MOBYDICK PUSSYCAT SNIGGER DEBUGGER SCUNTHORPE SUSHITRAY POSTITS OBIWANKENOBI LESBOS
    ÉCLAIR ПРИВЕТ
"""


@pytest.mark.parametrize("hidden", OFFENSIVE.split())
def test_words_plurals_and_phrases_are_caught(hidden):
    assert is_offensive(codecs.decode(hidden, "rot13"))


@pytest.mark.parametrize("entry", INNOCENT.split())
def test_look_alikes_pass(entry):
    assert not is_offensive(entry)


def test_rows_agree_with_entries_whatever_their_neighbours():
    offensive = codecs.decode(OFFENSIVE, "rot13").split()
    mixed = [word for pair in zip(INNOCENT.split()[::-1], offensive, strict=False) for word in pair]
    tables = parts(WordList([*mixed, *INNOCENT.split()], keep_accents=True))[1].values()
    assert [offensive_rows(t) for t in tables] == [rows_where(t, is_offensive) for t in tables]
    assert sum(offensive_rows(table).bit_count() for table in tables) == len(offensive)


def test_an_empty_table_has_no_offensive_rows():
    assert offensive_rows(WordTable(5)) == 0


@pytest.mark.parametrize("kept", [None, 0, 5, -2], ids=["whole", "empty", "cut", "no count"])
def test_a_large_table_is_remembered_and_a_damaged_record_is_a_miss(kept, tmp_path, monkeypatch):
    monkeypatch.setenv("CROSSWORD_CP_CACHE", str(tmp_path))
    words = ["".join(letters) for letters in product("EIKL", *["AEIKLSY"] * 3)]
    first, second = (parts(WordList(words))[1][4] for _ in range(2))
    rows = offensive_rows(first)
    [record] = tmp_path.iterdir()
    record.write_text(record.read_text()[:kept])
    assert offensive_rows(second) == rows == rows_where(first, is_offensive) != 0
