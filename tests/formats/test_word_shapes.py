"""Word lists that hold more than words, and lists in other languages."""

import pickle
import warnings

import pytest

from crossword_cp import (
    FillProblem,
    InputError,
    InputWarning,
    WordList,
    parse_grid,
    read_words,
)
from crossword_cp.api.searches import solve
from crossword_cp.formats.files import InMemory, as_text
from crossword_cp.puzzle.letters import LANGUAGES, Spelling, spell
from crossword_cp.puzzle.words import spacing, spacings

LICENCE = "Copyright 1999 by its makers\nYou may copy this list if these terms\nare met:\n"


def listed(*contents, **options):
    data = (each.encode() if isinstance(each, str) else each for each in contents)
    return read_words(*(InMemory("list", each) for each in data), **options)


def read(content, **options):
    with warnings.catch_warnings(record=True, action="always") as notes:
        words = listed(content, **options)
    return {word: words.score(word) for word in words}, " ".join(str(n.message) for n in notes)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("word,clue\ncat,A pet\nowl,Night bird\n", ""),
        ("Clue,Answer\nA pet, furry,CAT\nHooter,OWL\n", ""),
        ('My clues\nNo.;Question;Answer\n1;"A pet; furry";cat\n2;Hooter;owl\n', ""),
        ("cat,A pet\nowl,Night bird, wise\n", "field 1"),
        ("cat, a pet\nowl, a bird\n", "field 1"),
        ("A pet,cat\nNight bird,owl\n", "field 2"),
        ("Pet\tCAT\nHooter\tOWL\n", "field 2"),
        ("cat\tpet\nowl\tbird\n", "field 1"),
        ("cat;A pet\nowl\n", "field 1"),
        ("cat;50\nowl;A night bird\n", ""),
        ("cat - a pet\nowl - a night bird\n", "field 1"),
        ("cat: a pet\nowl: a night bird\n", "field 1"),
        ("CAT:A pet\nOWL:A bird\n", "field 1"),
        ("cat=a pet\nowl=a bird\n", "field 1"),
        ("cat    a pet\nowl    a bird\n", "field 1"),
        ("1,cat\n2,owl\n", "field 2"),
        ("cat A pet that purrs.\nowl A bird.\n", "its clue"),
        ("CAT a pet, furry\nOWL night bird\n", "its clue"),
        ("A pet CAT\nNight bird OWL\n", "its clue"),
        ("1. cat\n2. owl\n", "number before"),
        ("cat (noun)\nowl (3)\n", "brackets"),
        ("cat # my pet\nowl\n", ""),
        ("Word\ncat\nowl\n", "heading"),
        ("2\ncat/SM\nowl\n", "inflections"),
        ("96970\n\tA licence\ncat/SM\tNoun\nowl/12,7 po:noun\n", "inflections"),
        ("cat/SM\nowl/S\n", "inflections"),
        (f"{LICENCE}=====\n{LICENCE}\n---\ncat\nowl\n", "above line 10"),
        (f"{LICENCE}\ncat\nowl\n", "above line 4"),
        ("My clues,\n,\ncat,A pet\nowl,A bird\n", "heading"),
        ("```csv\ncat\nowl\n```\n", ""),
        ("Animals\n-------\ncat\nowl\n", "heading"),
        ("My list\n\ncat;50\nowl;50\n", "heading"),
        ("cat\nowl\n-----\ncat\n", "skipped 1 line"),
        ("cat\nowl\ncat\nemu,A bird\n", "skipped 1 line"),
    ],
)
def test_only_the_words_are_read(text, said):
    words, notes = read(text)
    assert words == {"CAT": 50, "OWL": 50}
    assert said in notes if said else not notes


@pytest.mark.parametrize(
    "text",
    [
        "ZZTOP 60\nice cream 7\nSARI 0\n",
        "ZZ Top,A band,60\nice cream,A treat,7\n",
        "A bearded band\tZZTOP\t60\nA cold treat\tICECREAM\t7\n",
        "60;ZZ Top\n7;ice cream\n",
        "1,ZZ Top,60\n2,ice cream,7\n",
        "ZZ Top|60|A band\nice cream|7|A treat\n",
        "ZZ Top:60\nice cream:7\n",
        "ZZ Top     60\nice cream   7\n",
        "Mot,Points\nZZ Top,60\nice cream,7\n",
    ],
)
def test_scores_are_found_in_any_column(text):
    assert read(text)[0] == {"ZZTOP": 60, "ICECREAM": 7}


@pytest.mark.parametrize(
    "lines",
    [
        ["Oh, I see", "ice cream", "cat"],
        ["1984", "AC/DC", "and/or", "cat"],
        ["New York", "Los Angeles", "Rio de Janeiro"],
        ["word", "score", "clue"],
        ["Apollo 11", "cat", "dog", "emu", "1,000 times"],
    ],
)
def test_phrases_stay_whole(lines):
    assert read("\n".join(lines)) == (dict.fromkeys(map(spell, lines), 50), "")


@pytest.mark.parametrize("gap", ["", "-----"])
@pytest.mark.parametrize(
    "theme", [["to be or not to be", "that is the question"], ["poetic license", "license plate"]]
)
def test_theme_entries_above_a_list_are_not_taken_for_a_licence(theme, gap):
    words, _ = read("\n".join([*theme, gap, "cat", "owl"]))
    assert set(words) == {*map(spell, theme), "CAT", "OWL"}


def test_lines_that_may_be_phrases_or_clues_get_a_note():
    words, notes = read("a piece of cake\nbreak a leg\n")
    assert set(words) == {"APIECEOFCAKE", "BREAKALEG"} and "a word and a clue" in notes


@pytest.mark.parametrize("repeats", [2, 400_000])
def test_a_list_on_one_line_is_refused(repeats):
    with pytest.raises(InputError, match="all on one line"):
        listed("cat, dog, " * repeats)


@pytest.mark.parametrize(
    ("language", "text", "entry"),
    [
        ("es", "Añoré", "AÑORE"),
        ("es-MX", "an\u0303o", "AÑO"),
        ("de", "Bär süß Öl", "BAERSUESSOEL"),
        ("nl", "IJs ĳl taxi jan België", "ĲSĲLTAXIJANBELGIE"),
        ("tr", "ılık iğne İI kâr", "ILIKİĞNEİIKAR"),
        ("sv", "Åre idé öl", "ÅREIDEÖL"),
        ("hr", "ljudi džep", "ǇUDIǄEP"),
        ("ru", "ёлка мой", "ЕЛКАМОЙ"),
        ("he", "שָׁלוֹם", "שלומ"),
        (None, "μία προϊόν λόγος ἀρχῇ", "ΜΙΑΠΡΟΙΟΝΛΟΓΟΣΑΡΧΗ"),
    ],
)
def test_a_language_has_its_own_alphabet(language, text, entry):
    assert list(WordList([text], language=language)) == [entry]
    assert read(f"{text};50", language=language)[0] == {entry: 50}
    assert spell(entry, keep_accents=True) == entry


def test_every_letter_that_a_language_keeps_is_kept_in_either_case():
    for code, alphabet in LANGUAGES.items():
        assert spell(alphabet.kept.lower(), language=code) == alphabet.kept
    with pytest.raises(InputError, match="language is one of da, de"):
        listed("cat", language="Klingon")


@pytest.mark.parametrize("first_row", ["[IJ]..", "Ĳ..", "IJ..", "ij . ."])
def test_a_dutch_ij_crosses_in_one_cell(first_row):
    words = listed("ijle\nijzer\nijst\nijla\n", language="nl")
    gap = " " * (" " in first_row)
    grid = parse_grid(f"{first_row}\n{gap.join('.##')}\n{gap.join('T##')}", language="nl")
    assert [fill.rows for fill in solve(FillProblem(grid, words, banned=["ĲLA"]))] == [
        ("ĲLE", "S##", "T##")
    ]


def test_a_pattern_is_spelt_like_the_words():
    assert Spelling(language="nl").pattern(r"ij?[ijé]\w{2}(?P<x>.)*") == r"Ĳ?[IJE]\w{2}(?P<x>.)*"
    assert Spelling(language="tr").pattern("bi[iı]") == "Bİ[İI]"


def test_syllables_are_said_to_be_unsupported():
    assert "syllable" in read("किताब\n")[1]


@pytest.mark.parametrize("charset", ["cp1251", "KOI8-R", "utf-16-le"])
def test_a_named_character_set_is_used(charset):
    assert read("кот\n".encode(charset), charset=charset) == ({"КОТ": 50}, "")


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_as_unicode_whatever_character_set_is_named(codec):
    assert read("дом\n".encode(codec), charset="cp1251") == ({"ДОМ": 50}, "")


@pytest.mark.parametrize("text", ["█", "■..#\n...#\n", "ДОМ;50\nCAFÉ;50\nÅÄÖ;50\n", "é", "Ñ . #"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_recognised_however_unlike_prose_it_is(text, codec):
    assert as_text(text.encode(codec))[0] == text


@pytest.mark.parametrize("stray", [b"\xe9", b"\x81"])
@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_a_stray_byte_in_utf8_is_named_by_its_line(stray, ending):
    with pytest.raises(InputError, match=f"list: the byte 0x{stray[0]:X} on line 3 "):
        listed(ending.join(["café".encode(), b"cat", stray + b"clair", b"dog"]))


def test_an_unnamed_or_unknown_character_set():
    with pytest.warns(InputWarning, match="charset"):
        listed("кот\n".encode("cp1251"))
    with pytest.raises(InputError, match="charset names a character set"):
        listed("cat", charset="base64")


@pytest.mark.parametrize("padding", [0, 30_000])
def test_a_list_keeps_its_own_spacing(padding):
    first = "ICECREAM;60\nnotable\nnot able\nrock 'n' roll\n" + "cat\n" * padding
    for _ in ("parsed", "cached"):
        words = pickle.loads(pickle.dumps(listed(first, "ice-cream;9\n")))
        assert spacings(words) == {"ICECREAM": ("ICE", "CREAM"), "ROCKNROLL": ("ROCK", "N", "ROLL")}
    assert spacing(WordList(["ice cream", "cat"]), "ICECREAM") == ("ICE", "CREAM")
    assert spacing(words, "NOTABLE") is None


def test_ascii_needs_no_detection(monkeypatch):
    monkeypatch.setattr("charset_normalizer.from_bytes", None)
    assert as_text(b"CAT;50\n") == ("CAT;50\n", "utf-8")
