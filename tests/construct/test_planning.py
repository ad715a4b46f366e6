"""Planning blocks and words by a forecast, and filling the plans."""

import math
from array import array
from itertools import product
from random import Random

import pytest

import crossword_cp as cw
from crossword_cp.construct.blocks.limits import BlockLimits
from crossword_cp.construct.blocks.odds import mass_of
from crossword_cp.construct.blocks.planning import Planning, PlanSettings
from crossword_cp.construct.reblocking import _separate_changes
from crossword_cp.fill.editing import Editor
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.optimise.completing import completed, with_entries_of
from crossword_cp.fill.optimise.refilling import Refiller
from crossword_cp.native.construct._forecast import Forecast, Messages
from crossword_cp.puzzle.words import parts
from crossword_cp.solvers.encoding import choose
from crossword_cp.solvers.run import Run

SETTINGS = PlanSettings(300, 1.5, 0.5, 0.05, 2.0, 0.6, detour=2)
PREFERRED = ["STAR", "MOON", "ORBIT", "COMET", "PLANET", "SUN", "TELESCOPES"]


def refiller_for(grid, words, bonuses=(), seed=0):
    return Refiller(
        cw.FillProblem(grid, words),
        Editor(words),
        choose("auto", ENCODINGS),
        fixed={cell for cell in grid.white_cells() if grid[cell] != "."},
        staying={},
        bonuses={word: len(word) for word in bonuses},
        seed=seed,
        strictness=0.1,
    )


@pytest.mark.parametrize("seed", range(10))
def test_the_forecast_counts_the_fills_of_two_crossing_slots_exactly(seed):
    random = Random(seed)
    listed = {"".join(random.choices("ABC", k=3)) for _ in range(14)}
    alphabet, tables = parts(cw.WordList(listed | {"ABC"} | set("ABC")))
    # An unchecked cell takes any letter alike, so with even ease one round is exact.
    ease = array("d", [3**-0.5] * 3)
    one, three = (mass_of(tables[length], alphabet, ease, 0, 0) for length in (1, 3))
    # Two slots meet in the top left corner, and each has its last letter typed.
    white, letters = bytearray(25), array("i", [-1]) * 25
    for at in (6, 7, 8, 11, 16):
        white[at] = 1
    letters[8], letters[16] = ends = random.choices(range(3), k=2)
    # With no sharing and a price of 1 below a high level, the shortfall gives the levels' sum.
    linear = SETTINGS._replace(safe_level=50, easing=1e-9, price_of_a_shortfall=1, most_shared=0)
    messages = Messages([None, one, None, three], ease)
    shortfall = Forecast(messages, white, 5, letters, bytearray(50), linear).shortfall()
    across, down = ([w for w in tables[3] if w[2] == alphabet[end]] for end in ends)
    fills = sum(a[0] == d[0] for a, d in product(across, down))
    if not across or not down:
        assert shortfall > 1e6
    elif fills:
        assert math.exp(4 * 50 - shortfall) == pytest.approx(fills, rel=1e-3)


@pytest.mark.parametrize(
    "rows",
    [
        "##...## #.....# ....... ....... ....... #.....# ##...##",
        "...#### .....## ......# #.....# #...... ##..... ####...",
    ],
)
def test_a_plan_keeps_the_limits_and_the_typed_letters_and_can_be_filled(rows):
    words, start = cw.read_words(), cw.Grid(rows.split()).with_cells({(3, 3): "A"})
    limits, refiller = BlockLimits(start), refiller_for(start, words, PREFERRED)
    planning, placed = Planning(refiller, limits.symmetry, 1.2), []
    for _ in range(5):
        plan = planning.planned(
            refiller, start, limits.taste, SETTINGS, Run(), preferred=PREFERRED, untouched=[(0, 3)]
        ).grid
        assert limits.allow(plan) and (plan[3, 3], plan[0, 3] == "#") == ("A", start[0, 3] == "#")
        layout = cw.LayoutProblem(7, 7, symmetry=limits.symmetry)
        assert len(cw.check(layout, plan)) <= len(cw.check(layout, start))
        laid = [slot for slot in plan.slots if plan.entry(slot) in PREFERRED]
        lettered = {cell for cell in plan.white_cells() if plan[cell] != "."}
        assert lettered == {(3, 3)}.union(*(slot.cells for slot in laid))
        if filled := completed(refiller, plan, 0, Run()):
            blank = plan.with_cells(dict.fromkeys(lettered - {(3, 3)}, "."))
            assert not cw.check(cw.FillProblem(blank, words), filled)
            placed += [word for word in map(filled.entry, filled.slots) if word in PREFERRED]
    assert placed


@pytest.mark.parametrize("seed", range(6))
def test_a_plan_with_a_witness_gains_words_and_stays_a_lawful_fill(seed):
    words, rows = cw.read_words(), "##...## #.....# ....... ...A... ....... #.....# ##...##"
    start = cw.Grid(rows.split())
    limits, refiller = BlockLimits(start), refiller_for(start, words, PREFERRED, seed)
    planning = Planning(refiller, limits.symmetry, 1.2)
    filled = next(cw.solve(cw.FillProblem(start, words, banned=PREFERRED), limit=1, seed=seed))
    settings = SETTINGS._replace(price_of_a_shortfall=0.5, worth_of_the_fill=0.3, detour=0)
    settings = settings._replace(steps_per_cell=3000)
    plan = planning.planned(refiller, filled, limits.taste, settings, Run(), preferred=PREFERRED)
    entries = list(map(plan.grid.entry, plan.grid.slots))
    assert set(entries) & set(PREFERRED) and plan.grid[3, 3] == "A"
    blank = plan.grid.with_cells(dict.fromkeys(plan.grid.white_cells(), "."))
    assert not cw.check(cw.FillProblem(blank, words, no_shared_roots=True), plan.grid)


def test_an_older_fill_is_kept_only_away_from_what_a_plan_changed():
    fill = cw.Grid(["CAT#SUN", "O#E#A#O", "WIN#DOT"])
    plan = cw.Grid(["COT#...", ".#.#.#.", "...#..."])
    assert with_entries_of(fill, plan, []) == cw.Grid(["COT#SUN", ".#.#A#O", ".I.#DOT"])
    assert with_entries_of(fill, plan, ["SUN"]) == cw.Grid(["COT#...", ".#.#.#.", ".I.#.O."])


def test_a_plan_with_no_fill_gives_up_the_entry_in_the_way():
    words = cw.WordList(["CAT", "COW", "WIN", "TEN", "FOX"])
    refiller = refiller_for(cw.Grid(["...", ".#.", "..."]), words, ["CAT", "FOX"])
    filled = completed(refiller, cw.Grid(["CAT", ".#.", "FOX"]), 0, Run())
    assert filled == cw.Grid(["CAT", "O#E", "WIN"])
    hopeless = refiller_for(cw.Grid(["...", ".#.", "FOX"]), words)
    assert completed(hopeless, cw.Grid(["CAT", ".#.", "FOX"]), 0, Run()) is None


def test_changes_are_separate_unless_a_slot_or_a_moved_block_ties_them():
    one = cw.Grid(["ABCD", "EFGH", "IJKL", "MNOP"])
    other = one.with_cells({(0, 0): "#", (3, 3): "#", (1, 1): "X", (1, 2): "Y"})
    found = sorted(map(sorted, _separate_changes(one, other, "rotational")))
    assert found == [[(0, 0), (3, 3)], [(1, 1), (1, 2)]]
