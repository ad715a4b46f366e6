"""What a file holds beyond the puzzle is written back, and never shown to a solver."""

import json

import pytest
from test_pdf import pages

from crossword_cp import (
    Grid,
    InputError,
    InputWarning,
    puzzle_from_bytes,
    puzzle_to_bytes,
    write_puzzle,
)
from crossword_cp.formats.markup import from_html

pytestmark = pytest.mark.filterwarnings("error::crossword_cp.InputWarning")

TAN = Grid(["CAT", "O#A", "WIN"])
XD = """Title: Pets
Author: Anon
Editor: An Editor
Date: 2026-01-02
Cluegroup: X=Bonus
Description: Mind the gap
<!-- SECRET plan -->


CAT
O#E
WIN


A1. {@Mouser|http://localhost/cat@} ~ CAT
A1 ^Hint: SECRET purr
<!-- too easy? -->
A3. Prevail ~ W|IN

D1. Dairy animal ~ COW
D2. Half a score ~ TEN
D2 ^Hint: SECRET fingers

X1. Hidden pet ~ SECRET


## Ideas

Try a SECRET hamster
  <!-- indented -->
"""
IPUZ = {
    "version": "http://ipuz.org/v2",
    "kind": ["http://ipuz.org/crossword#1", "http://ipuz.org/crossword/crypticcrossword#1"],
    "intro": "Mind the gap",
    "notes": "Take care",
    "editor": "An Editor",
    "explanation": "The SECRET is pets",
    'org.example:"mood"': {"calm": [1, None, "\ud800"]},
    "checksum": ["SECRET salt", "abc"],
    "saved": [["C", 0, 0], [0, "#", 0], [0, 0, 0]],
    "dimensions": {"width": 3, "height": 3},
    "block": "#",
    "empty": 0,
    "puzzle": [
        [{"cell": 1, "style": {"mark": {"TR": "a"}, "shapebg": "star"}}, 0, 2],
        [{"cell": 0, "style": {"highlight": True}}, "#", 0],
        [3, 0, 0],
    ],
    "solution": [["C", "A", "T"], ["O", "#", "E"], ["W", "I", "N"]],
    "clues": {
        "Across:Rows": [
            {"number": 1, "clue": "Mouser", "explanation": "SECRET purr", "enumeration": "1,2"},
            [3, "Prevail"],
        ],
        "Down": [
            [1, "Dairy animal"],
            {"number": 2, "clue": "X", "answer": "TEN", "hints": ["5+5"]},
        ],
    },
}


def read(content):
    return puzzle_from_bytes(
        (content if isinstance(content, str) else json.dumps(content)).encode()
    )


def test_an_xd_file_is_written_back_as_it_was():
    assert puzzle_to_bytes(read(XD), "xd").decode() == XD


def test_an_ipuz_file_is_written_back_as_it_was():
    assert json.loads(puzzle_to_bytes(read(IPUZ), "ipuz")) == IPUZ


def test_a_fill_drops_from_an_xd_file_only_what_it_makes_false():
    with pytest.warns(InputWarning) as notes:
        filled = read(XD).with_grid(TAN)
    assert "makes false: hints" in str(notes[-1].message)
    expected = XD.replace("O#E", "O#A").replace(
        "Half a score ~ TEN\nD2 ^Hint: SECRET fingers", " ~ TAN"
    )
    assert puzzle_to_bytes(filled, "xd").decode() == expected


def test_a_fill_drops_from_an_ipuz_file_only_what_it_makes_false():
    with pytest.warns(InputWarning) as notes:
        filled = read(IPUZ).with_grid(TAN)
    assert "the checksum field, the saved field, the hints of a clue" in str(notes[-1].message)
    expected = {key: value for key, value in IPUZ.items() if key not in ("checksum", "saved")}
    expected["solution"] = list(map(list, TAN.rows))
    expected["clues"] = IPUZ["clues"] | {"Down": [[1, "Dairy animal"], [2, ""]]}
    assert json.loads(puzzle_to_bytes(filled, "ipuz")) == expected


def test_a_line_about_a_clue_follows_it_to_a_new_number():
    with pytest.warns(InputWarning):
        smaller = read(XD).with_grid(Grid(["##T", "##E", "WIN"]))
    text = puzzle_to_bytes(smaller, "xd").decode()
    assert "D1. Half a score ~ TEN\nD1 ^Hint: SECRET fingers" in text and "too easy?" in text


@pytest.mark.parametrize(
    ("content", "kind", "lost"),
    [
        (XD, "ipuz", "the section Ideas"),
        (XD, "puz", "the editor"),
        (IPUZ, "xd", "the explanation field"),
        (IPUZ, "text", "the explanation field"),
    ],
    ids=range(4),
)
def test_another_format_notes_the_loss_and_gives_nothing_away(content, kind, lost):
    with pytest.warns(InputWarning) as notes:
        data = puzzle_to_bytes(read(content), kind)
    assert lost in str(notes[0].message) and b"SECRET" not in data
    assert (b"An Editor" in data) == (kind in ("ipuz", "xd"))


@pytest.mark.parametrize("content", [XD, IPUZ], ids=["xd", "ipuz"])
def test_a_solvers_copy_has_no_explanation_answer_or_header(content):
    puzzle = read(content)
    svg, pdf = (puzzle_to_bytes(puzzle, kind, unsolved=True) for kind in ("svg", "pdf"))
    for copy in (svg.decode(), pages(pdf)[0]):
        assert "Mind the gap" in copy and ("Hidden pet" in copy) == (content == XD)
        assert not any(word in copy for word in ("SECRET", "Cluegroup", "2026", "Editor"))


def test_a_file_is_not_replaced_by_a_puzzle_that_lacks_its_extras(tmp_path):
    (tmp_path / "a.xd").write_text(XD)
    with pytest.raises(InputError, match="erase the section Ideas;"):
        write_puzzle(read(XD.partition("## Ideas")[0]), tmp_path / "a.xd")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<EM class="x">a</EM><br/>b &amp; <span>c</span>', "<i>a</i>\nb & c"),
        ("x<y, <![ and <script>&lt;i&gt; AT&T", "x<y, <![ and <script><i> AT&T"),
        ("<!-- a", "<!-- a"),
        ("&#" + "9" * 5000, "&#" + "9" * 5000),
    ],
    ids=range(4),
)
def test_html_gives_its_emphasis_and_loses_no_text(html, text):
    assert from_html(html) == text
