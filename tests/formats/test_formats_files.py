"""Reading each puzzle format, from small files written here and from published ones."""

import io
import json
import subprocess
import sys
import warnings
import zipfile
from dataclasses import replace

import puz
import pytest

from crossword_cp import Grid, InputError, InputWarning, Numbering, write_puzzle
from crossword_cp.formats.puzzles.read import read_diagramless, read_grid, read_puzzle
from crossword_cp.puzzle.document import Puzzle

pytestmark = pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")

MINI = Puzzle(
    Grid([["#", "A", "T"], ["S", "CH", "O"]]),
    title="Tea & café",
    author="Ann",
    clues={"1A": "Near", "3A": "A <i>school</i>", "1D": "Oh", "2D": "Toward"},
    circles={(1, 0)},
)
ACROSS_LITE = """<ACROSS PUZZLE V2>
<TITLE>
 Tea & café
<AUTHOR>
 Ann
<SIZE>
 3x2
<GRID>
 .AT
 s1O
<REBUS>
 MARK;
 1:CH:C
<ACROSS>
 Near
 A <i>school</i>
<DOWN>
 Oh
 Toward
"""
IPUZ = """ipuz({"kind": ["http://ipuz.org/crossword#1"],
"title": "Tea &amp; café", "author": "Ann", "block": "*", "styles": {"ring": {"shapebg": "circle"}},
"puzzle": [["*", 1, "2"], [{"cell": 3, "style": "ring"}, 0, "0"]],
"solution": [["*", "a", "T"], ["S", {"value": "CH"}, "O"]],
"clues": {"Across:Rows": [[1, "Near"], {"number": "3", "clue": "A <em>school</em>"}],
"Down": [[1, "Oh"], {"clue": "Toward", "cells": [[3, 1], [3, 2]]}]}})"""
XD = """Title: Tea & café
Author: Ann
Rebus: 1=CH
Special: circle


#AT
s1O


A1. Near ~ AT
A3. A {/school/} ~ SCHO

D1. Oh ~ ACH
D2. Toward ~ TO
"""
JPZ = """<?xml version="1.0" encoding="UTF-8"?>
<crossword-compiler xmlns="urn:a"><rectangular-puzzle>
<metadata><title>Tea &amp; caf&eacute;</title><creator>Ann</creator></metadata>
<crossword><grid width="3" height="2">
<cell x="1" y="1" type="block"/><cell x="2" y="1" solution="A"/><cell x="3" y="1" solution="T"/>
<cell x="1" y="2" solution="S" background-shape="circle"/>
<cell x="2" y="2" solution="CH"/><cell x="3" y="2" solution="O"/></grid>
<word id="1" x="2-3" y="1"/><word id="2" x="1-2" y="2"><cells x="3" y="2"/></word>
<word id="3" x="2" y="1-2"/><word id="4" x="3" y="1-2"/>
<clues><title><b>Across</b></title><clue word="1" number="1">Near</clue>
<clue word="2" number="3"><span>A </span><i>school</i></clue></clues>
<clues><title>Down</title><clue word="3" number="1">Oh</clue><clue word="4" number="2">Toward</clue>
</clues></crossword></rectangular-puzzle></crossword-compiler>"""
CFP = """<CROSSFIRE><TITLE>Tea &amp; café</TITLE><AUTHOR>Ann</AUTHOR><GRID width="3">
.AT
S@O
</GRID><CIRCLES>3</CIRCLES><REBUSES><REBUS input="@" letters="ch"/></REBUSES><WORDS>
<WORD dir="ACROSS" num="1">Near</WORD><WORD dir="ACROSS" num="3">A &lt;i>school&lt;/i></WORD>
<WORD dir="DOWN" num="1">Oh</WORD><WORD dir="DOWN" num="2">Toward</WORD></WORDS></CROSSFIRE>"""
SAMPLES = {
    "across": ACROSS_LITE,
    "ipuz": IPUZ,
    "xd": XD,
    "xd with dots": XD.replace("#", "."),
    "jpz": JPZ,
    "cfp": CFP,
}
VARIETY = ("test-diagonal", "patchwork_quilt", "two_tone")


def zipped(*contents):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for index, content in enumerate(contents):
            archive.writestr(zipfile.ZipInfo(f"{index}.xml"), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


@pytest.fixture
def file(tmp_path):
    def write(content):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "file"

    return write


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_the_same_puzzle_however_it_is_saved(file, name):
    text = SAMPLES[name]
    windows = "\r\n" + text.replace("\n", "\r\n")
    with warnings.catch_warnings(action="error"):
        for data in (text, windows.encode("utf-8-sig"), text.encode("utf-16"), zipped(text)):
            assert read_puzzle(file(data)) == MINI
    assert read_puzzle(file(text.encode("cp1252"))) == MINI


@pytest.mark.parametrize("name", SAMPLES)
def test_a_puzzle_file_gives_a_layout_only_its_size_and_numbers(file, name):
    assert read_diagramless(file(SAMPLES[name])) == (Numbering([1, 3], [1, 2]), (2, 3))


@pytest.mark.parametrize(
    "text",
    [
        "A1. Near ~ AT\nA3. B\n\nD1. C\nD2. D",
        "Mini\nAnne\n\nAcross\n1. Near ~ AT\n3. B\nDown\n1. C\n2. D",
    ],
)
def test_clues_without_a_grid_give_their_answers(file, text):
    assert read_diagramless(file(text)) == (Numbering([1, 3], [1, 2], answers={"1A": "AT"}), None)


def test_a_diagramless_that_stores_no_blocks_is_for_layout_alone(file):
    clues = {"Across": [[1, "a"], [3, "b"]], "Down": [[1, "c"], [2, "d"]]}
    path = file(
        json.dumps({"kind": ["crossword/diagramless"], "puzzle": [[0] * 3] * 2, "clues": clues})
    )
    assert read_diagramless(path) == (Numbering([1, 3], [1, 2]), (2, 3))
    with pytest.raises(InputError, match="does not store its blocks"):
        read_puzzle(path)


def test_clues_that_fit_no_slot_move_to_the_notes(file):
    with pytest.warns(InputWarning, match="moved to the notes"):
        puzzle = read_puzzle(file(XD.replace("D2.", "D9.")))
    assert (puzzle.notes, "2D" in puzzle.clues) == ("9 Down: Toward", False)


def test_an_answer_may_run_on_through_another_slot_or_turn_within_one(file):
    linked = IPUZ.replace("[3, 2]]", "[3, 2], [2, 1], [2, 2]]")
    assert read_puzzle(file(linked)) == MINI
    with pytest.warns(InputWarning, match="not taken as entries"):
        turning = read_puzzle(file(IPUZ.replace("[3, 2]]", "[2, 2]]")))
    assert [path[-1] for path in turning.grid.paths] == [(1, 1)] and "1P" in turning.clues


def test_a_locked_puz_is_not_read_as_letters(tmp_path):
    write_puzzle(Puzzle(Grid(["CATS", "AREA", "TEN#"])), tmp_path / "a.puz")
    locked = puz.read(tmp_path / "a.puz")
    locked.lock_solution(1234)
    locked.save(tmp_path / "a.puz")
    with pytest.warns(InputWarning, match="locked"):
        assert read_grid(tmp_path / "a.puz") == Grid(["....", "....", "...#"])


def test_a_text_grid_imports_no_other_format(file):
    script = (
        "import sys; from crossword_cp import read_grid; read_grid(sys.argv[1]);"
        "print(*sorted(m.split('.')[-1] for m in sys.modules if '.formats.' in m))"
    )
    done = subprocess.run([sys.executable, "-c", script, file("..#\n...")], capture_output=True)
    assert done.stdout.split() == [
        b"files",
        b"grid_rows",
        b"grid_text",
        b"player_stamp",
        b"puzzles",
        b"read",
    ]


def test_published_puzzles_are_read_and_written_back(shared, tmp_path):
    paths = sorted((shared / "formats").glob("*/*.*"))
    assert len(paths) > 40
    for path in paths:
        puzzle = read_puzzle(path)
        assert bool(puzzle.grid.paths) == (path.stem in VARIETY), path
        if puzzle.grid.paths:
            write_puzzle(puzzle, tmp_path / "a.ipuz", force=True)
            assert read_puzzle(tmp_path / "a.ipuz") == puzzle, path
            continue
        expected = {"ipuz": puzzle, "xd": puzzle, "txt": Puzzle(puzzle.grid)}
        if not puzzle.grid.bars_right:
            circles = {*puzzle.circles, *puzzle.shading}
            expected["puz"] = replace(puzzle, circles=circles, shading={}, voids=set())
        for extension, wanted in expected.items():
            write_puzzle(puzzle, tmp_path / f"a.{extension}", force=True)
            assert read_puzzle(tmp_path / f"a.{extension}") == wanted, (path, extension)
        if "puz" in expected:
            assert len(puz.read(tmp_path / "a.puz").clues) == len(puzzle.grid.slots)


@pytest.mark.parametrize(
    ("pattern", "grid", "circles", "shaded"),
    [
        ("kotwords/test.*", "ABCD#/EFGH#/IJ[XYZ]LM/#NOPQ/#12$@", {(2, 0), (2, 4)}, 0),
        ("kotwords/test-cell-ranges.*", "ABCD#/EFGH#/IJ[XYZ]LM/#NOPQ/#12$@", {(2, 0), (2, 4)}, 0),
        ("kotwords/test-no-solution.*", "....#/....#/...../#..../#....", {(2, 0), (2, 4)}, 0),
        ("kotwords/test-shaded.*", "ABCD#/EFGH#/IJKLM/#NOPQ/#12$@", set(), 2),
        ("kotwords/test-barred.*", "A~BCD|E/FGHIJ/K|L#|M|N/OPQRS~/T|UVWX", set(), 0),
        ("pypuz/3x.[!c]*", "#AD/[BA][NA][NA]/AT#", {(0, 2), (1, 1), (2, 0)}, 0),
    ],
)
def test_one_published_puzzle_in_several_formats(shared, pattern, grid, circles, shaded):
    puzzles = [read_puzzle(path) for path in (shared / "formats").glob(pattern)]
    assert {"/".join(puzzle.grid.rows) for puzzle in puzzles} == {grid}
    for puzzle in puzzles:
        assert (puzzle.circles, len(puzzle.shading)) == (circles, shaded)
        assert (puzzle.title, puzzle.clues) == (puzzles[0].title, puzzles[0].clues)
        assert len(puzzle.clues) == len(puzzle.grid.slots)
