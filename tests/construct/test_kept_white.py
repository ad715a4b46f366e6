"""Cells that a template keeps white."""

import pickle

import pytest

import crossword_cp as cw

pytestmark = pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")


def patterns(text, **keywords):
    template = pickle.loads(pickle.dumps(cw.parse_grid(text)))  # As another job receives it.
    return cw.generate(cw.Design(template.height, template.width, template=template, **keywords))


def test_every_pattern_is_listed_that_keeps_the_cells_white():
    free = set(patterns(".....\n" * 5))
    kept = set(patterns("+....\n" + ".....\n" * 4))
    assert kept == {grid for grid in free if grid[0, 0] != "#"} and 0 < len(kept) < len(free)


def test_kept_cells_can_make_a_design_impossible():
    summary = patterns("+...+\n" + ".....\n" * 4, blocks=(2, 9)).last().summary
    assert summary.status == cw.Status.IMPOSSIBLE and "this template" in summary.reason


def test_a_template_can_ask_for_a_stack(cli):
    rows = cli("generate", "--template", "t", t=("+" * 11 + "\n") * 3 + ("." * 11 + "\n") * 8).out
    assert rows.split()[:3] == rows.split()[-3:] == ["." * 11] * 3


def test_elsewhere_the_mark_is_an_empty_cell():
    with pytest.warns(cw.InputWarning, match="a block is #"):
        assert cw.parse_grid("+A.\n..+\n[+]..").rows == (".A.", "...", "+..")
