"""Files that are given as word lists and are not, and lists that only resemble them."""

import pytest

from crossword_cp import InputError, read_words
from crossword_cp.formats.files import InMemory

PROSE = (
    "Thank you for sending us your puzzle about garden birds. We liked the\n"
    "theme, but the fill in the lower corner needs some more work before we\n"
    "can take it.\n"
)


def read(content):
    return read_words(InMemory("list", content.encode() if isinstance(content, str) else content))


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ('{\n  "OTTER": 70,\n  "HERON": 30\n}\n', "JSON"),
        ('["otter", "heron"]', "JSON"),
        ('[\n {"word": "otter", "score": 70}\n]', "JSON"),
        ('{"word": "otter"}\n{"word": "heron"}\n'.encode("utf-16"), "JSON"),
        ('<?xml version="1.0"?>\n<list>\n<word>otter</word>\n</list>\n', "XML"),
        ('<list>\n<word score="70">otter</word>\n</list>\n', "XML"),
        ("<word>otter</word>\n<word>heron</word>\n", "XML"),
        ('{"version": "http://ipuz.org/v2", "puzzle": []}', "a puzzle"),
        ("Title: Pets\n\n\nCAT\nO#E\nWIN\n\n\nA1. Mouser ~ CAT\n", "a puzzle"),
        (b"\1\2ACROSS&DOWN\0\xff\x81", "a puzzle"),
        ("exolve-begin\n  exolve-width: 3\n", "a puzzle"),
        ("Across\n1 Mouser\n3 Prevail\nDown\n1 Dairy animal\n", "a puzzle's clues"),
        ("CAT\nO#E\nWIN\n", "a grid"),
        ("C A T #\n. . . .\n# . . .\n", "a grid"),
        ("3 3\nCAT\n...\n...\n", "a grid"),
        ("[HEART]..\n.|..\n...\n", "a grid"),
        ("Across: 1, 4, 5\nDown: 1, 2, 3\n", "a puzzle's clues"),
        (".UNIQUE 1\na b c\nc d e\n", "a puzzle"),
        (b"\x89PNG\r\n\x1a\n\0\0", "a picture"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "a picture"),
        ('<svg width="9">\n<text>CAT</text>\n</svg>\n', "a picture"),
        ("%PDF-1.4\nobj\nendobj\n", "a document"),
        (b"PK\3\4\0\0", "a zip archive"),
        ("Dear Editor,\n\nHere is my new puzzle.\n\nYours,\nA setter\n", "a letter"),
        (PROSE, "a letter or other prose"),
        ("<h1>Forbidden</h1>\nGo away\n", "a web page"),
        ("404: Not Found", "a server's error"),
        ("Internal Server Error\n", "a server's error"),
        ("error code: 1020", "a server's error"),
    ],
)
def test_another_kind_of_file_is_named(content, kind):
    with pytest.raises(InputError, match=f"^list: this is {kind}.*, not a word list"):
        read(content)


@pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")
@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("CAT\nARE\nTEN\n", "ARE"),
        ("A.M.\nP.M.\nU.S.\n", "US"),
        ("#abc\nLION\nBEAR\n", "LION"),
        ("[animals]\ncat\n", "CAT"),
        ("<3\ncat\n", "CAT"),
        ("# from <svg> and ipuz.org/v2\ncat\n", "CAT"),
        ("across\ndown\n", "ACROSS"),
        ("Not Found\nLost\n", "LOST"),
        ("404 not found;50\n", "404NOTFOUND"),
        ("error 404;50\ncat;50\n", "CAT"),
        ("Dear John,\nDear me\n", "DEARME"),
        ("A bird in the hand is worth two in the bush\nA stitch in time\n", "ASTITCHINTIME"),
        ("cat, A small animal that is kept in the house to catch mice\n" * 3, "CAT"),
        ("cat: A small animal that is kept in the house to catch mice\n" * 3, "CAT"),
        ("CAT A small animal that is kept in the house to catch mice\n" * 3, "CAT"),
        ("A small animal that is kept in the house to catch mice - CAT\nA pet - DOG\n", "CAT"),
        (PROSE + "-----\ncat\ndog\n", "CAT"),
    ],
)
def test_a_list_that_resembles_one_is_read(text, entry):
    assert entry in read(text)
