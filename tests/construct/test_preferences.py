"""The editor's rules and the floor give way when they must; and what is made of a new grid."""

import pytest

import crossword_cp as cw
from crossword_cp.construct.designer import Designer

PLAIN = ["CAT", "ORE", "WED", "COW", "ARE", "TED"]
FILL = cw.Grid(PLAIN[:3])


def only_fill(*rows):
    """A design and a list whose one grid has these rows."""
    template = cw.Grid([rows[0][:2] + "." * (len(rows[0]) - 2), *("." * len(x) for x in rows[1:])])
    words = cw.WordList([*rows, *map("".join, zip(*rows, strict=True))])
    return cw.Design(template.height, template.width, template=template), words


@pytest.mark.parametrize(
    ("rows", "rule", "objection"),
    [
        (("CATS", "AQZX", "TJVK"), "no_shared_roots", "1D CAT shares a root with 1A CATS"),
        (("SHIT", "BQZX", "DJVK"), "screen", "1A SHIT may give offence"),
    ],
)
def test_a_preference_gives_way_and_a_rule_does_not(rows, rule, objection):
    design, words = only_fill(*rows)
    answer = cw.generate(design, words, limit=1).last()
    assert answer.grid.rows == rows and answer.summary.status == "solved"
    assert list(map(str, answer.summary.objections)) == [objection]
    strict = cw.generate(design, words, limit=1, **{rule: True}).last()
    assert strict.grid is None and strict.summary.status == "impossible"
    assert strict.summary.reason.endswith("by the editor's rules")
    assert cw.generate(design, words, limit=1, **{rule: False}).last().summary.objections is None
    with pytest.warns(cw.InputWarning, match=f"in grid 1, {objection}"):
        assert [grid.rows for grid in cw.generate(design, words, limit=2)] == [rows]


def test_a_preference_is_kept_if_any_grid_keeps_it():
    design, poor = only_fill("CATS", "AQZX", "TJVK")
    _, good = only_fill("CAFE", "BGHL", "DMNP")
    for seed in range(4):
        answer = cw.generate(design, cw.WordList([*poor, *good]), limit=1, seed=seed).last()
        assert answer.grid.rows[0] == "CAFE" and answer.summary.objections is None


def test_a_preferred_floor_gets_half_of_the_time_and_adds_none(monkeypatch):
    floors = []

    def fruitless_step(designer):
        floors.append(designer.problem.min_score)
        designer._run.meter.started -= 31
        designer._run.tick()

    monkeypatch.setattr(Designer, "step", fruitless_step)
    summary = cw.generate(cw.Design(3, 3), cw.WordList(PLAIN), limit=1).last().summary
    assert summary.status == "timeout" and floors == [50, 50, None, None]


def test_python_and_the_command_give_the_same_grid(cli):
    answer = cw.generate(
        cw.Design(7, 7, theme=["WINTERS"]), cw.read_words(), limit=1, seed=3
    ).last()
    done = cli("generate", "--size", 7, "--theme", "WINTERS", "--fill", "--seed", 3)
    assert tuple(done.out.split()) == answer.grid.rows


def test_a_fillable_grid_is_the_pattern_of_the_filled_one():
    design, words = only_fill(*FILL.rows)
    search = cw.generate(design, words, limit=1, fillable=True)
    assert [grid.rows for grid in search] == [("CA.", "...", "...")]
    assert search.designed[0].grid == FILL
    unfillable = cw.generate(design, cw.WordList(PLAIN[1:]), limit=1, fillable=True).last()
    assert unfillable.summary.status == "impossible"


@pytest.mark.parametrize("fillable", [False, True])
def test_a_new_puzzle_locks_its_theme(fillable):
    design = cw.Design(3, 3, theme=["CAT"])
    search = cw.generate(design, cw.WordList(PLAIN), limit=1, fillable=fillable)
    (grid,) = search
    puzzle = cw.new_puzzle(search, grid)
    assert puzzle.grid == grid and puzzle.given == {(0, 0), (0, 1), (0, 2)}
    assert not cw.new_puzzle(search, grid, lock=False).given
    with pytest.raises(cw.InputError, match="did not give that grid"):
        cw.new_puzzle(search, cw.Grid(["ABC"] * 3))


def test_a_new_british_puzzle_has_enumerations_for_clues():
    search = cw.generate(cw.Design(11, 11, style="british", theme=["RAIN CHECK"]), limit=1)
    assert list(cw.new_puzzle(search, next(search)).clues.values()) == ["(4,5)"]


@pytest.mark.parametrize("near", [False, True])
def test_a_clueless_crossword_hides_its_answers_among_decoys(near, tmp_path):
    words, file = cw.read_words(), tmp_path / "list"
    made = cw.clueless(FILL, words, decoys=4, near_decoys=near, output=file)
    decoys = set(made.words) - set(PLAIN)
    assert made.grid.rows == ("...",) * 3 and set(PLAIN) < set(made.words) and len(decoys) <= 24
    assert file.read_text().split() == list(made.words)
    for decoy in decoys:
        is_near = any(sum(map(str.__ne__, decoy, entry)) == 1 for entry in PLAIN)
        assert is_near if near else decoy in words
    assert made == cw.clueless(FILL, words, decoys=4, near_decoys=near)
    assert made != cw.clueless(FILL, words, decoys=4, near_decoys=near, seed=1)


def test_a_clueless_crossword_needs_a_fill():
    with pytest.raises(cw.InputError, match="has empty cells"):
        cw.clueless(cw.Grid(["CAT", "...", "..."]), cw.WordList(PLAIN))
