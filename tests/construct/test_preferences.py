"""The editor's objective, which gives way when it must; and what is made of a new grid."""

import pytest

import crossword_cp as cw
from crossword_cp.construct.floors import floors_of
from crossword_cp.fill.editing import Editor
from crossword_cp.lexicon.merit import Merit, weakness

PLAIN = ["CAT", "ORE", "WED", "COW", "ARE", "TED"]
FILL = cw.Grid(PLAIN[:3])
# These fit no slot. They make a list of nonsense count as English.
LONG = """ELEPHANT MOUNTAIN SANDWICH UMBRELLA HOSPITAL BIRTHDAY DINOSAUR AIRPLANE CALENDAR
NOTEBOOK""".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def bundled():
    return cw.read_words()


def only_fill(*rows):
    """A design and a list whose one grid has these rows."""
    template = cw.Grid([rows[0][:2] + "." * (len(rows[0]) - 2), *("." * len(x) for x in rows[1:])])
    words = cw.WordList([*rows, *map("".join, zip(*rows, strict=True)), *LONG])
    return cw.Design(template.height, template.width, template=template), words


@pytest.mark.parametrize(
    ("rows", "rule", "objection"),
    [
        (("CATS", "AQZX", "TJVK"), "no_shared_roots", "1D CAT is a duplicate"),
        (("SHIT", "BQZX", "DJVK"), "screen", "1A SHIT may give offence"),
    ],
)
def test_a_preference_gives_way_and_a_rule_does_not(rows, rule, objection):
    design, words = only_fill(*rows)
    answer = cw.generate(design, words, limit=1).last()
    assert answer.grid.rows == rows and answer.summary.status == "solved"
    assert objection in str(list(map(str, answer.summary.objections)))
    strict = cw.generate(design, words, limit=1, **{rule: True}).last()
    assert strict.grid is None and strict.summary.status == "impossible"
    assert strict.summary.reason.endswith("by the editor's rules")
    allowed = cw.generate(design, words, limit=1, **{rule: False}).last().summary
    assert objection not in str(list(map(str, allowed.objections or ())))
    assert allowed.cost < answer.summary.cost
    with pytest.warns(cw.InputWarning) as notes:
        assert [grid.rows for grid in cw.generate(design, words, limit=2)] == [rows]
    assert any(str(note.message).startswith(f"in grid 1, {objection}") for note in notes)


def test_a_preference_is_kept_if_any_grid_keeps_it():
    design, poor = only_fill("CATS", "AQZX", "TJVK")
    _, good = only_fill("CAFE", "BGHL", "DMNP")
    for seed in range(4):
        answer = cw.generate(design, cw.WordList([*poor, *good]), limit=1, seed=seed).last()
        assert answer.grid.rows[0] == "CAFE"


def test_the_screen_holds_for_a_list_too_odd_to_be_known_as_english():
    design, rude = only_fill("SHIT", "BQZX", "DJVK")
    _, polite = only_fill("SHQQ", "CGHL", "FMNP")
    words = cw.WordList({word: 90 if word in rude else 10 for word in {*rude, *polite} - {*LONG}})
    assert cw.generate(design, words, limit=1).last().grid.rows[0] == "SHQQ"


def test_an_easy_theme_gets_no_weak_entry_and_a_seed_gives_one_grid(bundled):
    design = cw.Design(9, 9, theme=["WINTERS"])
    first, second = (cw.generate(design, bundled, limit=1, seed=2).last() for _ in range(2))
    assert first.grid == second.grid and first.summary.weak is None
    entries = set(map(first.grid.entry, first.grid.slots)) - {"WINTERS"}
    assert {weakness(entry, bundled).merit for entry in entries} == {Merit.SOUND}


@pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")
def test_a_forced_shared_root_leaves_the_rest_of_the_grid_sound(bundled):
    # Only PAINTER and PAINTED complete the first row, and PAINT is typed in the first column.
    template = cw.Grid(["PAINTE.", "A#.#.#.", "I......", "N#.#.#.", "T......"])
    design = cw.Design(5, 7, template=template, style="british-loose", blocks=(6, 6))
    search = cw.generate(design, bundled, limit=1)
    assert len(list(search)) == 1 and search.summary.weak is None
    assert "share the root PAINT" in str(search.summary.objections)


def test_the_summary_has_the_editors_verdict_and_the_users_scores(bundled):
    design = cw.Design(4, 4, blocks=(0, 0), template=cw.Grid(["ETU.", "....", "....", "...."]))
    search = cw.generate(design, bundled, limit=1)
    (grid,) = search
    verdict = Editor(bundled).judge(grid, [(0, 0), (0, 1), (0, 2)])
    summary, scores = search.summary, [bundled.score(grid.entry(slot)) for slot in grid.slots]
    assert summary.cost == verdict.cost
    assert [(x.word, x.reason) for x in summary.weak] == [(x.word, x.reason) for x in verdict.weak]
    assert "1A ETUI (crosswordese)" in search.designed[0].description
    assert summary.mean_score == round(sum(scores) / len(scores), 2)


def test_the_cost_of_the_best_grid_never_rises(bundled):
    with cw.generate(cw.Design(7, 7), bundled, best=True, timeout=120) as search:
        next(search), next(search)
    earlier, later = search.designed
    assert (later.cost, -later.mean_score) < (earlier.cost, -earlier.mean_score)


def test_each_floor_keeps_the_users_minimums_and_the_last_has_every_word(bundled):
    words = cw.WordList({word: bundled.score(word) for word in bundled if len(word) < 5})
    rules = cw.FillProblem(FILL, words, min_score=30, min_score_by_length={3: 60})
    floors = [set(floor.words) for floor in floors_of(rules)]
    allowed = {word for word in words if words.score(word) >= (60 if len(word) == 3 else 30)}
    assert floors[0] == {word for word in allowed if weakness(word, words).merit == Merit.SOUND}
    assert floors[0] < floors[1] < floors[-1] == allowed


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
