"""Planning blocks and words by a forecast, and filling the plans."""

import math
from array import array
from itertools import product
from random import Random

import pytest

import crossword_cp as cw
from crossword_cp.construct.blocks.limits import BlockLimits
from crossword_cp.construct.blocks.odds import mass_of
from crossword_cp.construct.blocks.planning import Cooling, Planning, PlanSettings
from crossword_cp.construct.reblocking import _separate_changes
from crossword_cp.fill.editing import Editor
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.optimise.completing import completed
from crossword_cp.fill.optimise.refilling import Prices, Refiller
from crossword_cp.native.construct._arena import Arena
from crossword_cp.native.construct._forecast import Forecast
from crossword_cp.native.construct._messages import Messages
from crossword_cp.puzzle.words import parts
from crossword_cp.solvers.encoding import choose
from crossword_cp.solvers.run import Run

SETTINGS, COOLING = PlanSettings(0.05, 2.0, 0.6, detour=2), Cooling(300, 1.5, 0.5)
PREFERRED = ["STAR", "MOON", "ORBIT", "COMET", "PLANET", "SUN", "TELESCOPES"]
MIDI = cw.Grid(["##...##", "#.....#", ".......", "...A...", ".......", "#.....#", "##...##"])


def refiller_for(grid, words, bonuses=(), seed=0):
    return Refiller(
        cw.FillProblem(grid, words),
        Editor(words),
        choose("auto", ENCODINGS),
        fixed={cell for cell in grid.white_cells() if grid[cell] != "."},
        staying={},
        bonuses={word: len(word) for word in bonuses},
        seed=seed,
        prices=Prices(scale=0.1),
    )


def planning_for(grid, words, seed=0):
    limits, refiller = BlockLimits(grid), refiller_for(grid, words, PREFERRED, seed)
    return limits, refiller, Planning(refiller, limits.symmetry, 1.2)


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
    messages = Messages([one, None, three], ease)
    forecast = Forecast(messages, Arena(2000), white, 5, letters, bytes(50), linear)
    has_a_dead_slot, shortfall = forecast.look_up() >= 0, forecast.shortfall()
    across, down = ([w for w in tables[3] if w[2] == alphabet[end]] for end in ends)
    fills = sum(a[0] == d[0] for a, d in product(across, down))
    assert has_a_dead_slot == (not across or not down)
    if fills:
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
    limits, refiller, planning = planning_for(start, words)
    placed = []
    for _ in range(5):
        walk = planning.walk(
            refiller, start, limits.taste, SETTINGS, Run(), preferred=PREFERRED, untouched=[(0, 3)]
        )
        plan = walk(COOLING).grid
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
    words = cw.read_words()
    limits, refiller, planning = planning_for(MIDI, words, seed)
    filled = next(cw.solve(cw.FillProblem(MIDI, words, banned=PREFERRED), limit=1, seed=seed))
    settings = SETTINGS._replace(price_of_a_shortfall=0.5, worth_of_the_fill=0.3, detour=0)
    settings = settings._replace(price_of_a_root=50)
    walk = planning.walk(refiller, filled, limits.taste, settings, Run(), preferred=PREFERRED)
    plan = walk(COOLING._replace(steps_per_cell=3000))
    entries = list(map(plan.grid.entry, plan.grid.slots))
    assert set(entries) & set(PREFERRED) and plan.grid[3, 3] == "A"
    blank = plan.grid.with_cells(dict.fromkeys(plan.grid.white_cells(), "."))
    assert not cw.check(cw.FillProblem(blank, words, no_shared_roots=True), plan.grid)


@pytest.mark.parametrize("seed", range(5))
def test_a_walk_keeps_the_cost_that_a_fresh_forecast_gives(seed):
    words = cw.read_words()
    limits, refiller, planning = planning_for(MIDI, words, seed)
    # Flows depend a little on the path taken, and looks on a walk's own noise.
    settings = SETTINGS._replace(most_shared=0, worth_of_looks=0, detour=0)

    def walk_from(grid):
        return planning.walk(refiller, grid, limits.taste, settings, Run(), preferred=PREFERRED)

    walk = walk_from(MIDI)
    for has_forgotten in (False, True, False):
        if has_forgotten:
            planning._messages.forget()
        plan = walk(Cooling(100, 3.0, 3.0))
        fresh = walk_from(plan.grid)(Cooling(1 / 40, 1e-9, 1e-9))
        assert fresh.grid != plan.grid or fresh.cost == pytest.approx(plan.cost, abs=0.01)
        assert fresh.cost < plan.cost + 0.01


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
