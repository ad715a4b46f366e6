"""Packing a user's words into American and British grids, and what the puzzle then holds."""

import json
import subprocess
import sys

import pytest
from conftest import ROOT

import crossword_cp as cw
from crossword_cp.construct.design import DesignProblem
from crossword_cp.construct.designer import Designer
from crossword_cp.construct.packing import Packer
from crossword_cp.solvers.run import Run

SPACE = ROOT / "examples" / "space.csv"


@pytest.fixture(scope="module")
def words():
    return cw.read_words()


@pytest.mark.parametrize(
    "design",
    [
        cw.Design(9, 9, theme=["LAUNCHPAD"], cheaters=4),
        cw.Design(9, 9, style="british", symmetry="left-right"),
    ],
    ids=["american", "british"],
)
def test_packing_gains_words_and_keeps_the_design(words, design):
    preferred, run = cw.read_words(SPACE), Run(timeout=3600)
    problem = DesignProblem(design, words, preferred=preferred, banned=["ERA", "ORE"])
    walk, bests = Packer(Designer(problem, run), run), []
    for _ in range(90):
        walk.step()
        if walk.best and walk.best not in bests:
            bests.append(walk.best)
    assert bests[-1].preferred_letters >= 15 and bests[-1].standing < bests[0].standing
    for best in bests:
        entries = set(map(best.grid.entry, best.grid.slots))
        assert design.allows(best.grid) and entries >= set(design.theme)
        assert not cw.check(problem.fill_of(best.pattern), best.grid)
        assert set(best.preferred) == entries.intersection(preferred)


def test_a_plan_is_given_no_two_words_with_one_root(words):
    preferred, run = cw.WordList(["SAUCE", "SAUCEPAN", "OVEN"]), Run(timeout=3600)
    problem = DesignProblem(cw.Design(5, 5), words, preferred=preferred)
    packer = Packer(Designer(problem, run), run)
    while not packer.best:
        packer.step()
    assert sorted(packer._breeder._compatible_words(cw.Grid(["SAUCE"]))) == ["OVEN", "SAUCE"]


def test_the_lists_clues_go_into_the_puzzle(words):
    preferred, clues = cw.read_clued_words(SPACE)
    for style, ending in (("american", ""), ("british", ")")):
        with cw.generate(cw.Design(7, 7, style=style), words, preferred=preferred) as search:
            grid = next(grid for grid in search if search.designed[-1].preferred)
        puzzle = cw.new_puzzle(search, grid, clues=clues)
        for slot in grid.slots:
            clue = puzzle.clues.get(slot.name, "")
            assert clue.startswith(clues.get(grid.entry(slot), "")) and clue.endswith(ending)
        assert any(clue in clues.values() for clue in puzzle.clues.values()) == (not ending)


def test_the_command_reads_the_list_once_and_names_what_went_in(tmp_path):
    out, words = tmp_path / "pets.ipuz", tmp_path / "words.txt"
    words.write_text("WED\nCOW\nARE\nTED\nORE\n")
    line = ["generate", "--size", "3", "-w", words, "--prefer", "-", "--timeout", "5", "--json"]
    command = [sys.executable, "-m", "crossword_cp", *line, "-o", out]
    clued = b"Word,Clue\ncat,Mouser\nferret,Long pet\n"
    done = subprocess.run(command, input=clued, capture_output=True, check=True)
    summary = json.loads(done.stdout.splitlines()[-1])
    assert (summary["preferred"], summary["left_out"]) == (["CAT"], ["FERRET"])
    assert list(cw.read_puzzle(out).clues.values()) == ["Mouser"]
