"""Polishing a filled puzzle, moving its blocks, and replacing entries by merit."""

from dataclasses import replace

import pytest
from random_problems import all_fills, fill_problem

import crossword_cp as cw
from crossword_cp.api import polishing
from crossword_cp.construct.blocks.limits import fullest_symmetry
from crossword_cp.construct.reblocking import Reblocking
from crossword_cp.fill.editing import Editor
from crossword_cp.fill.optimise.changing import likely_theme
from crossword_cp.fill.optimise.polish import Polisher
from crossword_cp.solvers.run import Run

DRAFT = cw.Grid(
    """IDOL#ADDED#ARCH LORE#GEESE#CARA LEAN#LABPARTNER #SLOWER##DOODAD AGE#ATTIC#AROSE
    BOXERSHORTS#MEN BOAR###SAITH### ADMIRAL#BESEECH ###COCOA###AURA CAD#SETTERUPPER AREPA#SELES#HEM
    SONORA##ICEPOP# HUSKYVOICE#DRIP ISEE#IDRIS#FINE NERD#DEETS#SAGA""".split()  # noqa: SIM905
)
THEME = {"LABPARTNER", "BOXERSHORTS", "SETTERUPPER", "HUSKYVOICE"}
RING = cw.Grid(["CAT", "O#E", "WIN"])
# A low score makes an entry weak in any language.
RING_WORDS = {"CAT": 60, "COW": 60, "WIN": 60, "TEN": 20, "TAN": 60}
RING_FILES = {
    "p.xd": "Title: Pets\n\n\nCAT\nO#E\nWIN\n\n\nA1. Mouser ~ CAT\nA3. Prevail ~ WIN\n\n"
    "D1. Dairy animal ~ COW\nD2. Half a score ~ TEN\n",
    "w": "".join(f"{word};{score}\n" for word, score in RING_WORDS.items()),
}


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(polishing, "EFFORT", 0.4)
    monkeypatch.setattr(polishing, "EFFORT_WITH_BLOCKS", 1.6)


@pytest.fixture(scope="module")
def daily():
    cells = {c for slot in DRAFT.slots if DRAFT.entry(slot) in THEME for c in slot.cells}
    puzzle = cw.Puzzle(DRAFT, given=cells)
    return cw.FillProblem(cw.clear(puzzle), cw.read_words()), puzzle


def entries(grid):
    return set(map(grid.entry, grid.slots))


def ring_problem(words=RING_WORDS, **rules):
    return cw.FillProblem(cw.Grid(["...", ".#.", "..."]), cw.WordList(words), **rules)


def test_a_polish_is_better_keeps_what_it_must_and_repeats_with_its_seed(daily):
    problem, puzzle = daily
    problem = replace(problem, banned=["DOODAD"])
    result = cw.polish(problem, puzzle, keep=["ice pop"], move_blocks=True)
    grid = result.grid
    assert THEME | {"ICEPOP"} <= entries(grid) and "DOODAD" not in entries(grid)
    assert all(grid[cell] == DRAFT[cell] for cell in puzzle.given)
    assert entries(grid) == entries(DRAFT) - {e.word for e in result.gone} | {
        e.word for e in result.new
    }
    assert all(problem.words.score(entry.word) >= 50 for entry in result.new)
    assert not cw.check(cw.LayoutProblem(15, 15, symmetry="rotational"), grid)
    assert cw.polish(problem, puzzle, keep=["ice pop"], move_blocks=True).grid == grid


def test_every_move_keeps_the_symmetry_the_style_and_the_theme(daily):
    problem, run = daily[0], Run()
    polisher = Polisher(problem, DRAFT, Editor(problem.words), run)
    reblocking = Reblocking(polisher, DRAFT)
    moves = {reblocking._with_other_blocks(polisher.best, run) for _ in range(16)} - {None}
    assert len(moves) > 5
    for moved in moves:
        assert not cw.check(cw.LayoutProblem(15, 15, symmetry="rotational"), moved)
        assert entries(moved) >= THEME and len(moved.slots) <= 78
        assert str(moved).count("#") <= str(DRAFT).count("#") + 4
    assert fullest_symmetry(cw.Grid(["#...#", ".....", "#...#"])) == "three-way"


def test_a_cheater_is_added_only_when_asked_for():
    draft = cw.Grid(["ABCDE", "FGHIJ", "KLMNO", "PQRST", "UVWXY"])
    cornered = draft.with_cells(dict.fromkeys([(0, 0), (0, 4), (4, 0), (4, 4)], "#"))
    scores = dict.fromkeys(entries(draft), 10) | dict.fromkeys(entries(cornered), 60)
    blank = cw.Grid(["....."] * 5)
    problem = cw.FillProblem(blank, cw.WordList(scores), no_shared_roots=False)
    assert cw.polish(problem, draft).grid == draft
    result = cw.polish(problem, draft, move_blocks=True)
    assert entries(result.grid) == entries(cornered)
    assert result.blocks_added == ((0, 0), (0, 4), (4, 0), (4, 4)) and not result.after.weak


def test_no_block_cuts_a_slot_down_to_locked_letters_that_repeat():
    draft = cw.Grid(["ABCDE", "FGHIJ", "KLMNO", "PQRST", "UBCDY"])
    cornered = draft.with_cells(dict.fromkeys([(0, 0), (0, 4), (4, 0), (4, 4)], "#"))
    scores = dict.fromkeys(entries(draft), 10) | dict.fromkeys(entries(cornered), 60)
    locked = cw.Grid([".BCD.", *["....."] * 3, ".BCD."])
    problem = cw.FillProblem(locked, cw.WordList(scores), no_shared_roots=False)
    grid = cw.polish(problem, draft, move_blocks=True).grid
    assert len(entries(grid)) == len(grid.slots)


def test_a_puzzle_with_no_locks_keeps_its_theme_and_says_so(daily):
    problem = replace(daily[0], grid=cw.clear(cw.Puzzle(DRAFT)))
    assert set(map(DRAFT.entry, likely_theme(problem, DRAFT))) == THEME
    with pytest.warns(cw.InputWarning, match="stay as the theme: LABPARTNER"):
        result = cw.polish(problem, DRAFT)
    assert THEME == set(result.presumed_theme) <= entries(result.grid)
    assert result.after.cost <= result.before.cost


def test_any_polish_is_a_fill_of_its_problem_and_no_worse():
    improved = 0
    for problem in map(fill_problem, range(60)):
        fills = sorted(all_fills(problem))
        if not fills or "." in "".join(map("".join, fills[0])):
            continue
        result = cw.polish(problem, cw.Grid(fills[0], **bars_of(problem.grid)))
        assert result.grid.cells in fills and result.after.cost <= result.before.cost
        improved += result.after.cost < result.before.cost
    assert improved


def bars_of(grid):
    return {"bars_right": grid.bars_right, "bars_below": grid.bars_below}


def test_the_rules_come_before_the_verdict_and_impossible_is_proved():
    good = cw.Grid(["CAT", "O#A", "WIN"])
    assert cw.polish(ring_problem(banned=["TAN"]), good).grid == RING
    assert "TIN" in entries(cw.polish(ring_problem(required=["TIN"]), good).grid)
    result = cw.polish(ring_problem(banned=["TAN"], min_score=50), good)
    assert (result.grid, result.summary.status) == (None, "impossible")


def test_circled_and_kept_entries_stay_however_weak():
    assert cw.polish(ring_problem(), RING).grid != RING
    assert cw.polish(ring_problem(), cw.Puzzle(RING, circles={(1, 2)})).grid == RING
    assert cw.polish(ring_problem(), RING, keep=["2D"]).grid == RING
    with pytest.raises(cw.InputError, match="'DOG' is neither an entry"):
        cw.polish(ring_problem(), RING, keep=["DOG"])
    with pytest.raises(cw.InputError, match="row 2, column 3 is empty"):
        cw.polish(ring_problem(), cw.Grid(["CAT", "O#.", "WIN"]))


def test_a_time_out_or_ctrl_c_keeps_the_best_so_far(daily):
    result = cw.polish(*daily, timeout=0)
    assert (result.grid, result.summary.status) == (DRAFT, "timeout")

    def interrupt(progress):
        raise KeyboardInterrupt

    with pytest.raises(cw.Interrupted) as stop:
        cw.polish(*daily, on_progress=interrupt)
    assert stop.value.partial.grid == DRAFT and stop.value.summary.status == "interrupted"


def test_the_command_tells_what_changed_and_keeps_the_other_clues(cli, tmp_path):
    summary = cli("fill", "p.xd", "-w", "w", "--polish", "--json", **RING_FILES).summary
    assert summary["gone"] == [{"slot": "2D", "word": "TEN", "score": 20}]
    assert [each["word"] for each in summary["before"]["weak"]] == ["TEN"]
    assert summary["after"]["weak"] == []
    done = cli("fill", "p.xd", "-w", "w", "--polish", "-o", "p.xd")
    assert "gone: 2D TEN\nnew: 2D TAN\nweak entries: 1 before, 0 after" in done.err
    clues = cw.read_puzzle(tmp_path / "p.xd").clues
    assert clues == {"1A": "Mouser", "3A": "Prevail", "1D": "Dairy animal"}


def test_entries_are_replaced_by_word_and_the_sound_alternative_comes_first():
    words = RING_WORDS | {"TIN": 20, "CAW": 60, "TON": 30}
    search = cw.rework(ring_problem(words, min_score=0), RING, {"ten": None, "cow": None})
    assert next(search).rows == ("CAT", "A#A", "WIN")
    with pytest.raises(cw.InputError, match="locked or kept"):
        cw.rework(ring_problem(), RING, {"TEN": None}, keep=["2D"])


def test_a_replacement_that_adds_weak_entries_says_that_it_found_no_other():
    good, problem = cw.Grid(["CAT", "O#A", "WIN"]), ring_problem(min_score=0)
    search = cw.rework(problem, good, {"TAN": None}, keep=["CAT"])
    assert list(search) == [RING]
    assert "another may exist; this one has 2-Down TEN" in search.summary.reason
    better = ring_problem(RING_WORDS | {"TIN": 60}, min_score=0)
    search = cw.rework(better, good, {"TAN": None}, keep=["CAT"])
    assert [fill.rows for fill in search] == [("CAT", "O#I", "WIN")]
    assert search.summary.reason is None
