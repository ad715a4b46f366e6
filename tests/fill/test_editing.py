"""The editor's verdict on a grid, and the review that reports it."""

import pickle

import pytest

import crossword_cp as cw
from crossword_cp.fill.editing import Editor, count_cheaters


@pytest.fixture(scope="module")
def words():
    return cw.read_words()


@pytest.fixture(scope="module")
def editor(words):
    return Editor(words)


def apart(*entries):
    """A grid in which these entries run across and nothing crosses them."""
    width = max(map(len, entries))
    return cw.Grid([row.ljust(width, "#") for entry in entries for row in (entry, "")])


def crossing(across, down):
    """A grid of two entries that share their first letter."""
    return cw.Grid([across, *(letter.ljust(len(across), "#") for letter in down[1:])])


def kinds(verdict):
    return [objection.kind for objection in verdict.objections]


def test_weak_entries_come_worst_first(editor):
    verdict = editor.judge(apart("ALL", "WALRUS", "UVA", "ORELESS", "C.T"))
    assert [entry.word for entry in verdict.weak] == ["ORELESS", "UVA", "ALL"]
    assert [entry.word for entry in verdict.flaws] == ["ORELESS", "UVA"]
    assert list(verdict.blame) == [entry.slot for entry in verdict.weak]
    assert "3-Across UVA (an abbreviation)" in str(verdict)


def test_one_bad_entry_outweighs_some_glue_and_glue_outweighs_dullness(editor):
    bad = editor.judge(apart("ZOEAE", "CAT", "DOG", "HEN"))
    glue = editor.judge(apart("ESTAS", "UVA", "FTD", "HEN"))
    dull = editor.judge(apart("TEENY", "ALL", "RAN", "CUD"))
    assert sorted([bad, dull, glue]) == [dull, glue, bad]
    assert (kinds(dull), kinds(glue)) == ([], ["glue"])


def test_the_theme_is_never_blamed(editor):
    grid = apart("ZOEAE", "EAT", "ATE")
    theme = [*grid.slots[0].cells, *grid.slots[1].cells]
    verdict = editor.judge(grid, theme)
    assert kinds(verdict) == ["root"]
    assert list(verdict.blame) == [grid.slots[2]]
    assert not editor.judge(grid, grid.white_cells()).blame


def test_objections_to_entries_together(editor):
    assert kinds(editor.judge(crossing("NOHO", "NAIR"))) == ["crossing"]
    assert kinds(editor.judge(crossing("UVA", "UEY"))) == ["cluster"]
    assert kinds(editor.judge(apart("CAT", "CAT"))) == ["repeated"]
    assert kinds(editor.judge(apart("ACTUP", "MOPUP"))) == []
    assert kinds(editor.judge(apart("ACTUP", "MOPUP", "ZIPUP"))) == ["particle"]
    assert kinds(editor.judge(apart("PURPLECARPET", "GREENLADDER", "SMALLWINDOW"))) == ["gambles"]
    names = cw.Grid(["TABLE", "O#E#V", "M#N#A"])
    assert str(editor.judge(names).objections[0]) == "1-Across TABLE crosses 3 names: TOM, BEN, EVA"


def test_an_offensive_entry_is_worst_even_if_its_list_likes_it():
    editor = Editor(cw.WordList({"BULLSHIT": 100, "WALRUS": 50, "ZOEAE": 5}))
    worst = editor.judge(apart("ZOEAE", "BULLSHIT")).weak[0]
    assert (worst.word, worst.reason) == ("BULLSHIT", "offensive")


def test_lively_entries_and_few_cheaters_are_rewarded(editor):
    assert editor.judge(apart("PLOTTWIST")) < editor.judge(apart("STATEMENT"))
    assert count_cheaters(cw.Grid(["#....", ".....", "..#..", ".....", "....#"])) == 2
    assert editor.judge(cw.Grid([".#.", "...", "..."])) < editor.judge(
        cw.Grid(["#..", "...", "..."])
    )


def test_an_editor_can_be_sent_to_another_process():
    editor, grid = Editor(cw.WordList({"CAT": 50, "DOG": 10})), apart("CAT", "DOG")
    verdict = editor.judge(grid)
    assert pickle.loads(pickle.dumps(editor)).judge(grid) == verdict


def test_the_review_names_the_same_flaws_with_their_slots(words, editor):
    grid = apart("ALL", "RESOWS", "UVA", "ETUI")
    remarks = {remark.kind: remark for remark in cw.review(grid, words)}
    assert remarks["weak"].text == "weak entries: 2-Across RESOWS (a made-up form)"
    flawed = [entry.slot.name for entry in editor.judge(grid).flaws]
    assert [*remarks["weak"].slots, *remarks["glue"].slots] == flawed
    assert not {"weak", "glue"} & {remark.kind for remark in cw.review(grid, words, given=grid)}


def test_the_review_of_crossings_follows_the_scale_of_the_list(words):
    def has_crossing(grid, words, **options):
        return "crossing" in [remark.kind for remark in cw.review(grid, words, **options)]

    assert has_crossing(crossing("NOHO", "NAIR"), words)
    assert not has_crossing(crossing("NOHO", "NAIR"), words, familiar=0)
    assert not has_crossing(crossing("CAT", "COW"), cw.WordList({"CAT": 4, "COW": 5}))
    assert has_crossing(crossing("CAT", "COW"), cw.WordList({"CAT": 1, "COW": 1, "DOG": 5}))
