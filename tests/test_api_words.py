"""Word lists from Python."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import crossword_cp as cw


def test_edits_comparisons_and_exports_are_values(tmp_path):
    mine, other = tmp_path / "mine.dict", tmp_path / "other.dict"
    edit = cw.add_words(mine, ["I see", "cat"])
    assert edit.is_new and str(edit) == "ISEE;50 (new)\nCAT;50 (new)"
    assert cw.export_words(mine, output=other).words == [("CAT", 50), ("ISEE", 50)]
    assert cw.ban_words(mine, ["cat"]).changes == [cw.ScoreChange("CAT", 50, 0)]
    cw.set_scores(mine, {"dog": 60})
    found = cw.compare_lists(other, mine)
    assert (found.lost, found.gained, found.alike) == ([], [cw.ScoreChange("DOG", None, 60)], 1)
    assert str(found) == "~ CAT;50 -> 0\n+ DOG;60"
    assert str(cw.merge_lists(other, mine, keep="highest")) == "CAT;0\nI SEE;50\nDOG;60"


def test_one_string_is_not_taken_for_its_letters(tmp_path):
    with pytest.raises(cw.InputError, match="a list of words"):
        cw.add_words(tmp_path / "mine.dict", "cat")


def test_threads_lose_no_edit(tmp_path):
    mine, words = tmp_path / "mine.dict", [f"W{number}" for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        edits = list(pool.map(lambda word: cw.add_words(mine, [word]), words))
    assert sorted(cw.read_words(mine)) == words
    assert sum(edit.is_new for edit in edits) == 1


def test_a_named_list_that_cannot_be_read_is_still_shown(tmp_path, monkeypatch):
    monkeypatch.setenv("CROSSWORD_CP_DATA", str(tmp_path))
    (tmp_path / "words").mkdir()
    (tmp_path / "words/odd.dict").write_text("???")
    found = cw.named_lists()
    assert [each.name for each in found.lists] == ["bundled", "odd"]
    assert "no usable word" in found.lists[1].error and list(found.downloadable) == ["nexus"]


def test_a_list_that_is_already_kept_opens_whatever_it_resembles(tmp_path, monkeypatch):
    monkeypatch.setenv("CROSSWORD_CP_DATA", str(tmp_path))
    (tmp_path / "words").mkdir()
    (tmp_path / "words/old.dict").write_text("Not Found\n")
    assert list(cw.read_words("old")) == ["NOTFOUND"]
