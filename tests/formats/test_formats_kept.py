"""What a puzzle file says is kept, or else noted."""

import json
import re
from dataclasses import replace

import puz
import pytest
from test_formats_files import IPUZ, JPZ, MINI, XD

from crossword_cp import Grid, InputError, InputWarning, Puzzle, read_puzzle
from crossword_cp.formats.files import InMemory
from crossword_cp.formats.puzzles.output import render

pytestmark = pytest.mark.filterwarnings("error::crossword_cp.InputWarning")

RING = Puzzle(Grid(["CAT", "O#E", "WIN"]), clues={"1A": "Pet", "1D": "Herd member"})


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_puzzle(InMemory("file", data), **options)


def puz_with(**fields):
    file = puz.load(render(RING, "puz", "a"))
    vars(file).update(fields)
    return file.tobytes()


def ring_with(across, **fields):
    file = json.loads(render(RING, "ipuz", "a")) | {"clues": {"Across": across}}
    return json.dumps(file | fields)


@pytest.mark.parametrize(
    ("solution", "kind", "diagramless", "voids"),
    [
        (":ATO.EWIN", 0x0001, False, {(0, 0)}),
        (":ATO:EWIN", 0x0001, True, set()),
        (".ATO.EWIN", 0x0401, True, set()),
        (":ATO.EWIN", 0x0401, True, set()),
    ],
)
def test_a_colon_in_a_puz(solution, kind, diagramless, voids):
    found = read(puz_with(solution=solution, puzzletype=kind))
    assert (found.grid.rows[:2], found.diagramless, found.voids) == (
        ("#AT", "O#E"),
        diagramless,
        voids,
    )


def test_a_stale_checksum_is_noted_but_a_short_file_is_refused():
    data = render(replace(RING, circles={(2, 2)}), "puz", "a")
    with pytest.warns(InputWarning, match="checksum"):
        assert read(data.replace(b"Pet", b"Tom")).clues["1A"] == "Tom"
    for size in (40, 60, data.index(b"member"), len(data) - 3):
        with pytest.raises(InputError, match="cut short"):
            read(data[:size])


@pytest.mark.parametrize("version", [b"1.3\0", b"2.0\0"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_version_of_a_puz_is_no_guide_to_its_text(version, encoding):
    assert (
        read(puz_with(title="Café — x", encoding=encoding, fileversion=version)).title == "Café — x"
    )


def test_a_puz_opens_with_a_byte_that_windows_1252_lacks():
    assert read(puz_with(title="\xa9 \x93Cat\x94\x9d", encoding="latin-1")).title == "© “Cat”"


def test_a_puz_in_a_named_character_set():
    found = read(puz_with(title="Кот", solution="КОТО.EWIN", encoding="cp1251"), charset="cp1251")
    assert (found.title, found.grid.rows[0]) == ("Кот", "КОТ")


@pytest.mark.parametrize(("title", "version"), [("It’s €5", "1.3"), ("Ω", "2.0"), ("É’", "2.0")])
def test_a_puz_is_version_1_whenever_it_can_be(title, version):
    said = []
    data = render(replace(RING, title=title), "puz", "a", said.append)
    assert (puz.load(data).version.decode(), read(data).title) == (version, title)
    assert bool(said) == (version == "2.0")


@pytest.mark.parametrize("kind", ["ipuz", "xd", "puz"])
def test_locked_and_revealed_letters_are_kept_apart(kind):
    puzzle = replace(RING, given={(0, 0), (0, 1), (0, 2), (2, 1)}, revealed={(2, 0), (0, 0)})
    said = []
    found = read(render(puzzle, kind, "a", said.append))
    assert found == (replace(puzzle, given=set()) if kind == "puz" else puzzle)
    assert ("locked" in "".join(said)) == (kind == "puz")


def test_a_lock_lasts_while_its_letter_does():
    puzzle = Puzzle(RING.grid, given={(0, 0), (0, 1), (1, 1)}, revealed={(0, 1), (0, 2)})
    assert puzzle.cleared_grid() == Grid(["CA.", ".#.", "..."])
    changed = puzzle.with_grid(Grid(["CUT", "O#E", "WIN"]))
    assert (changed.given, changed.revealed) == ({(0, 0)}, {(0, 2)})


@pytest.mark.parametrize(
    "link",
    [
        {"number": 1, "continued": [{"direction": "Across", "number": 3}]},
        {"numbers": [1, 3]},
        {"number": "1/3"},
        {"number": 1, "cells": [[x, y] for y in (1, 3) for x in (1, 2, 3)]},
    ],
)
def test_a_linked_ipuz_clue(link):
    found = read(ring_with([{"clue": "Feline victory", "enumeration": "3,3"} | link]))
    assert found.clues == {"1A": "Feline victory (3,3)", "3A": "See 1 Across"}


@pytest.mark.parametrize("cell", [["C", "B"], {"Across": "C", "Down": "B"}])
def test_hints_and_two_way_cells_are_noted_and_solution_styles_kept(cell):
    solution = [[cell, {"value": "A", "style": {"shapebg": "circle"}}, "T"], [*"O#E"], [*"WIN"]]
    found = read(ring_with([{"number": 1, "clue": "Pet", "hints": ["Mew"]}], solution=solution))
    with pytest.warns(InputWarning, match="cells that have several, the hints of a clue"):
        render(found, "xd", "a")
    assert json.loads(render(found, "ipuz", "a"))["solution"][0][0] == cell
    assert (found.grid, found.circles) == (RING.grid, {(0, 1)})


def test_an_acrostic_is_refused_by_name():
    with pytest.raises(InputError, match="an acrostic"):
        read(re.sub(r"crossword>", "acrostic>", JPZ))


@pytest.mark.parametrize("kind", ["ipuz", "xd", "puz", "text"])
def test_an_apostrophe_may_have_a_cell(kind):
    found = read(JPZ.replace('solution="T"', 'solution="\'" hint="true"'))
    assert (found.grid[0, 2], found.revealed) == ("'", {(0, 2)})
    assert read(render(found, kind, "a", lambda _: None)).grid == found.grid


def test_an_xd_file_has_the_layout_of_its_corpus():
    assert render(MINI, "xd", "a").decode() == XD.replace(
        "Rebus: 1=CH\nSpecial: circle", "Special: circle\nRebus: 1=CH"
    )
    headers, grid, _ = render(RING, "xd", "a").decode().split("\n\n\n")
    assert (headers, grid) == ("Title: \nAuthor: \nGenerator: crossword-cp", "CAT\nO#E\nWIN")


def test_a_backslash_breaks_a_line_of_an_xd_clue():
    found = read(XD.replace("Near", r"Roses are red\Violets \\ blue"))
    assert found.clues["1A"] == "Roses are red\nViolets \\ blue"
    assert all(read(render(found, kind, "a")) == found for kind in ("xd", "ipuz", "puz"))


def test_an_xd_answer_that_differs_from_the_grid_is_noted():
    with pytest.warns(InputWarning, match="differs from it: 2D"):
        assert read(XD.replace("~ TO", "~ GO")) == MINI


@pytest.mark.parametrize("kind", ["ipuz", "xd", "puz"])
def test_a_digraph_is_written_as_a_solver_types_it(kind):
    puzzle = Puzzle(Grid(["ĲS"]))
    data = render(puzzle, kind, "a")
    assert (read(data).grid[0, 0], read(data, language="nl")) == ("IJ", puzzle)
    assert read(IPUZ.replace('"CH"', '"ö"'), language="de").grid[1, 1] == "OE"
