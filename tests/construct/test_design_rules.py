"""The rules of a fill, applied to a new grid; and advice on lengths that do not pair."""

import pytest

import crossword_cp as cw

pytestmark = pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")
SQUARE = cw.WordList({"CAT": 20, "ORE": 20, "WED": 20, "COW": 20, "ARE": 20, "TED": 20})


def entries_of(grid):
    return {grid.entry(slot) for slot in grid.slots}


def small(words=SQUARE, **rules):
    return cw.generate(cw.Design(3, 3), words, limit=1, **rules).last()


@pytest.mark.parametrize("rule", [{"banned": ["cat"]}, {"required": ["DOG"]}, {"max_shared": 1}])
def test_a_rule_can_make_a_design_impossible(rule):
    summary = small(**rule).summary
    assert summary.status == cw.Status.IMPOSSIBLE and "by these rules" in summary.reason


def test_a_floor_for_one_length_may_be_lower_than_the_rest():
    assert small(min_score=50).summary.status == cw.Status.IMPOSSIBLE
    assert entries_of(small(min_score=50, min_score_by_length={3: 10}).grid) == set(SQUARE)


def test_a_required_word_need_not_be_listed():
    grid = small(cw.WordList(set(SQUARE) - {"ORE"}), required=["ore"]).grid
    assert entries_of(grid) == set(SQUARE)


def test_the_blocks_make_room_for_a_long_required_word(cli):
    done = cli("generate", "--size", 9, "--require", "QUIXOTIC", "--ban", "ERA", "--json")
    entries = entries_of(cw.Grid(done.records[0]["grid"]))
    assert "QUIXOTIC" in entries and "ERA" not in entries and "order" not in done.err


def test_a_required_word_may_return_in_each_grid_of_a_batch():
    grids = list(cw.generate(cw.Design(4, 4), cw.read_words(), limit=2, required=["AREA"]))
    assert entries_of(grids[0]) & entries_of(grids[1]) == {"AREA"}


def test_rules_that_cannot_apply_are_refused(cli):
    assert "names a slot" in cli("generate", "--ban", "1A=CAT").err
    with pytest.raises(cw.InputError, match="rules for the fill need"):
        small(None, pangram=True)
    with pytest.raises(cw.InputError, match="HORSE needs from 3 to 3 letters"):
        small(required=["horse"])
    with pytest.raises(cw.InputError, match="both banned and in the theme"):
        cw.generate(cw.Design(3, 3, theme=["CAT"]), SQUARE, banned=["cat"])


@pytest.mark.parametrize(
    ("theme", "advice"),
    [
        ("SNOWFLAKES WINTERSPORTS MITTENS", "12 letters in place of SNOWFLAKES, or of 10 letters"),
        ("SNOWFLAKES WINTERS MITTENS", "3, 5, 7, 9, 11, 13 or 15 letters in place of SNOWFLAKES"),
        ("SNOWFLAKES WINTERSPORTS MITTENS COLD", "lacks partners of 10, 12, 7 and 4 letters"),
    ],
)
def test_unpaired_lengths_are_told_which_would_pair(theme, advice):
    with pytest.raises(cw.InputError, match=advice):
        cw.generate(cw.Design(theme=theme.split()))
