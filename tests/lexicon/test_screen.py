"""The screen for slurs and obscenities. Offensive words are in ROT13, so no report shows them."""

import codecs
import os
import zlib
from itertools import product

import pytest

from crossword_cp.lexicon.cache import FILES_KEPT
from crossword_cp.lexicon.matching import rows_where
from crossword_cp.lexicon.screen import _written, is_offensive, is_offensive_text, offensive_rows
from crossword_cp.puzzle.words import WordList, WordTable, parts

OFFENSIVE = """
    SHPX SHPXRQ XVXR XVXRF QNEXVRF ENCR ENCVFGF CBEAFVGR SBBQCBEA CVRPRBSFUVG FBABSNOVGPU
    QNGRENCR XVFFZLNFF ARBANMVF FJNAXLFUVG TBNCRFUVG
    UHTROBBOF OVTXABPXREF AVPRGVGF ZLUHTRPBPX CREXLOERNFGF NQBYS URVAEVPUUVZZYRE UBBXABFR UBBXABFRQ
    QVCFUVG RNGFUVG ABFUVG FBQBZVFG ENCRGUERNG SYBNGVATGHEQ
"""
INNOCENT = """
    SHIITAKE THERAPIST GRAPE COCKTAIL SWANKY CLASSIC RACCOON SPICES JAPES SCRAPE CRAPS DICKENS
    HOTWATER WRISTWATCH PUSHIT GETSHITCHED RAPESEED MONTENEGRO ASHKENAZI CUMLAUDE TITFORTAT SQUAWK
    HOMOSAPIENS MOBYDICK PUSSYCAT SNIGGER DEBUGGER SCUNTHORPE SUSHITRAY POSTITS OBIWANKENOBI LESBOS
    BOOBYTRAP BOOBTUBE BIGASSET HARDBALLS DOORKNOCKERS HOTCOCKTAIL SOURGRAPES CRAPSHOOT SATURDAYS
    SAYSHITO WAVESHITO HATWATCHER SCRAPMETAL ADOLFO HEARSED ÉCLAIR ПРИВЕТ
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


@pytest.mark.parametrize("kept", [None, 0, 5, -2], ids=["whole", "empty", "cut", "short checksum"])
def test_a_large_table_is_remembered_and_a_damaged_record_is_a_miss(kept, tmp_path, monkeypatch):
    monkeypatch.setenv("CROSSWORD_CP_CACHE", str(tmp_path))
    words = ["".join(letters) for letters in product("EIKL", *["AEIKLSY"] * 3)]
    first, second = (parts(WordList(words))[1][4] for _ in range(2))
    rows = offensive_rows(first)
    [record] = tmp_path.iterdir()
    record.write_bytes(record.read_bytes()[:kept])
    assert offensive_rows(second) == rows == rows_where(first, is_offensive) != 0


@pytest.mark.parametrize(
    ("hidden", "is_screened"),
    [
        ("gnxrf uvgf", False),
        ("gnxr fuvgf", True),
        ("gbc vffhrf", False),
        ("mlk jub erdf", False),
        ("mlk oybj wbof", True),
        ("mlk gheq", True),
        ("cra vf", True),
    ],
)
def test_the_spaces_of_a_list_say_where_its_words_meet(hidden, is_screened):
    words = WordList([codecs.decode(hidden, "rot13")])
    [entry] = words
    assert is_offensive(entry, words) == is_screened
    assert offensive_rows(parts(words)[1][len(entry)], words) == is_screened


@pytest.mark.parametrize(
    ("hidden", "is_screened"),
    [
        ("FUVGGL FUNQRF", True),
        ("N OYBJ WBO CREUNCF", True),
        ("BYQ ONFGNEQ VA PUNETR", True),
        ("GNXRF UVGF", False),
        ("ZBOL QVPX NHGUBE", False),
        ("UNEQ BA", False),
        ("GUR CRA VF ZVTUGVRE", False),
        ("FHZZN PHZ YNHQR", False),
        ("", False),
    ],
)
def test_the_words_of_a_clue(hidden, is_screened):
    assert is_offensive_text(codecs.decode(hidden, "rot13").split()) == is_screened


def test_the_oldest_records_are_deleted(tmp_path, monkeypatch):
    monkeypatch.setenv("CROSSWORD_CP_CACHE", str(tmp_path))
    kept = FILES_KEPT["screen"]
    for age in range(kept + 5):
        (tmp_path / f"{age}.screen").touch()
        os.utime(tmp_path / f"{age}.screen", (1000 - age, 1000 - age))
    offensive_rows(parts(WordList(map("".join, product("ABCDEF", repeat=4))))[1][4])
    assert len(list(tmp_path.iterdir())) == kept
    assert (tmp_path / "0.screen").exists() and not (tmp_path / f"{kept}.screen").exists()


def test_the_first_edition_of_the_patterns_never_changes():
    assert zlib.crc32(" ".join(_written(1).split()).encode()) == 1252519517
