"""The clues of word lists, as people and spreadsheets save them."""

import csv
import io
import itertools
import warnings

import pytest

from crossword_cp import InputError, read_clued_words, read_words
from crossword_cp.formats.files import InMemory

LESSON = {
    "comet": "Icy visitor; it has a tail",
    "Milky Way": 'Our "home", seen edge-on',
    "Mars": '"Red" planet',
    "étoile": "Star, in a Paris café",
    "light year": "About 9,460 billion km (a long way)",
    "Sun": "Our star",
}
ENTRIES = ["COMET", "MILKYWAY", "MARS", "ETOILE", "LIGHTYEAR", "SUN"]
EXPECTED = dict(zip(ENTRIES, LESSON.values(), strict=True))


def clues_of(content, **options):
    """Read the clues, which must be of the entries that `read_words` finds."""
    file = InMemory("list", content.encode() if isinstance(content, str) else content)
    with warnings.catch_warnings(record=True, action="always") as notes:
        words, clues = read_clued_words(file, **options)
        assert set(clues) <= set(words) == set(read_words(file, **options))
    assert not any("clue" in str(n.message) and "left out" in str(n.message) for n in notes)
    return clues


@pytest.mark.parametrize(
    ("delimiter", "codec", "quoting"),
    [
        (",", "utf-8-sig", csv.QUOTE_MINIMAL),
        (";", "cp1252", csv.QUOTE_MINIMAL),
        ("\t", "utf-16", csv.QUOTE_MINIMAL),
        (",", "utf-8", csv.QUOTE_ALL),
    ],
)
def test_a_spreadsheet_with_its_columns_in_any_order(delimiter, codec, quoting):
    for headings in itertools.permutations(["Word", "Definition", "Part of speech", "Week"]):
        saved = io.StringIO()
        sheet = csv.DictWriter(saved, headings, delimiter=delimiter, quoting=quoting)
        sheet.writerow({headings[0]: "Year 5 science"})
        sheet.writeheader()
        for word, clue in LESSON.items():
            sheet.writerow({"Word": word, "Definition": clue, "Part of speech": "n.", "Week": 3})
        sheet.writerow({})
        assert clues_of(saved.getvalue().encode(codec)) == EXPECTED


@pytest.mark.parametrize(
    "form",
    [
        "{word};60;{clue}",
        "{word};60;12;noun;{clue}",
        "{word};{clue}",
        "{word},60,{clue}",
        "{word}\t{clue}",
        "{word}\t{clue}\tAn example with {word}",
        "{clue}\t{word}",
        "{word}|{clue}",
        "{word} - {clue}",
        "{word} – {clue}",
        "{number}. {word} - {clue}",
        "{word}: {clue}",
        "{word} = {clue}",
        "{word}    {clue}",
        "{entry} {clue}",
        "{clue} {entry}",
    ],
)
def test_a_list_typed_by_hand(form):
    lines = [
        form.format(number=number, word=word, clue=clue, entry=entry)
        for number, (entry, (word, clue)) in enumerate(zip(ENTRIES, LESSON.items(), strict=True), 1)
    ]
    assert clues_of("\r\n".join(lines)) == EXPECTED


@pytest.mark.parametrize(
    ("text", "cat", "owl"),
    [
        ("cat, a pet, furry\nowl, a bird\n", "a pet, furry", "a bird"),
        ("cat,A pet,noun\nowl,Night bird, wise,noun\n", "A pet", "Night bird, wise"),
        ("cat;50;Pet; feline\nowl;50;Bird; hooter\n", "Pet; feline", "Bird; hooter"),
        ("cat – A pet\nowl - A bird – wise\n", "A pet", "A bird – wise"),
        ("Word,Score,Clue\ncat,60, A pet \nowl,50,A bird\n", "A pet", "A bird"),
        ("cat (a pet)\nowl (night bird)\n", "a pet", "night bird"),
        ("cat - A pet (3)\nowl - A bird (3)\n", "A pet (3)", "A bird (3)"),
        ('cat - "Meow!"\nowl - "Who?"\n', '"Meow!"', '"Who?"'),
        ('Word,Clue\ncat,"A pet\nthat purrs"\nowl,1066\n', "A pet that purrs", "1066"),
        ("Word,Notes,Clue\ncat,check this,Pet\nowl,,The # bird\n", "Pet", "The # bird"),
        ("Word,Translation\ncat,chat\nowl,hibou\n", "chat", "hibou"),
        ("cat;50\ncat;50;Pet\ncat;50;Tom\nowl;A night bird\nemu;0;Banned\n", "Pet", "A night bird"),
        ("emu\nyak\nelk\ncat;60;Pet\nowl\t60\tBird\ngnu\n", "Pet", "Bird"),
    ],
)
def test_a_clue_is_whole_and_alone(text, cat, owl):
    assert clues_of(text) == {"CAT": cat, "OWL": owl}


@pytest.mark.parametrize(
    "text",
    [
        "cat\nOh, I see\nice cream\n",
        "cat;50\nhot, dog;60\n",
        "cat,50\nhot, dog,60\n",
        "cat 50\nice cream 60\n",
        "cat;50;1200\nowl;60;7.5\n",
        "cat;50;Y\nowl;60;N\n",
        "cat;50;2024-01-31\nowl;60;2024-02-01\n",
        "cat,noun\nrun,verb\nred,adj.\n",
        "cat (n.)\nrun (n., v.)\nice cream (3,5)\n",
        "cat;50;animal\nowl;50;animal\noak;50;plant\nelm;50;plant\n",
        "Word,Score,Notes\ncat,50,ask Sam\n",
        "cat # my pet\nowl;50 # seen once; check it\n",
        "2\ncat/SM\tA pet\nowl/S\tA bird\n",
    ],
)
def test_a_list_without_clues(text):
    assert clues_of(text) == {}


def test_entries_are_spelt_as_in_the_list():
    text = "año;Doce meses\nbebé;Niño pequeño\n"
    assert list(clues_of(text, language="es")) == ["AÑO", "BEBE"]
    assert list(clues_of(text, keep_accents=True)) == ["AÑO", "BEBÉ"]
    assert clues_of("кот;Он мурлычет\n".encode("cp1251"), charset="cp1251") == {
        "КОТ": "Он мурлычет"
    }


def test_a_file_that_is_no_list_is_refused():
    with pytest.raises(InputError, match="list: this is JSON"):
        clues_of('{"cat": "A pet"}')
