"""A checkpoint goes on with the edition of the screen and the roots that it began with."""

import shutil
from pathlib import Path

import pytest

import crossword_cp as cw

WORDS = cw.WordList(["ICY", "ICE", "ELM", "ROOM", "ICES", "OAKS", "ADOLF", "ROOMY", "PLANT"])


@pytest.mark.parametrize(("rule", "then", "now"), [("screen", 27, 18), ("no_shared_roots", 21, 18)])
def test_a_checkpoint_of_the_first_edition_keeps_its_rule(rule, then, now, tmp_path):
    """The files are unfinished counts that version 0.1.0 wrote."""
    path = shutil.copy(Path(__file__).parent / "checkpoints" / f"{rule}.txt", tmp_path)
    problem = cw.FillProblem(cw.Grid(["...#....#....."]), WORDS, **{rule: True})
    with pytest.warns(cw.InputWarning, match="first edition of the screen and the roots"):
        assert cw.count(problem, checkpoint=path, jobs=1).count == then
    for _ in ("begun", "resumed"):
        assert cw.count(problem, checkpoint=tmp_path / "new", jobs=1).count == now
