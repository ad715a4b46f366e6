"""A count by rows resumes from its last finished row, and from the cubes of version 1."""

import shutil
from dataclasses import replace

import pytest
from conftest import ROOT
from parallel_problems import stopped_at

from crossword_cp import InputError, LayoutProblem, count, solve

FROZEN = ROOT / "tests/frozen/checkpoints"
NINE = LayoutProblem(9, 9, blocks=(10, 20))


@pytest.fixture
def kept(tmp_path):
    return tmp_path / "kept"


def test_a_count_resumes_from_each_row(kept):
    # With blank edges, some grids are finished at every row.
    problem = LayoutProblem(7, 7, symmetry="none", allow_blank_edges=True)
    for row in range(1, 8):
        stopped_at(f"row {row}", problem, by="entries", checkpoint=kept)
    for rows_left in ({"counting row 7"}, set()):
        seen = []
        summary = count(problem, by="entries", checkpoint=kept, on_progress=seen.append)
        assert (summary.count, summary.by) == (112_677, count(problem, by="entries").by)
        assert {progress.note[:14] for progress in seen} == rows_left
    assert list(kept.parent.iterdir()) == [kept]


def test_version_2_still_resumes(kept):
    shutil.copy(FROZEN / "v2-rows-count.bin", kept)
    assert count(NINE, by="entries", checkpoint=kept).by == count(NINE, by="entries").by


def test_a_count_that_was_begun_in_cubes_goes_on_in_them(kept):
    shutil.copy(FROZEN / "v1-layout-count.txt", kept)
    before = kept.read_bytes()
    assert count(LayoutProblem(5, 5), encoding="frontier", checkpoint=kept).count == 12
    assert kept.read_bytes().startswith(before)


@pytest.mark.parametrize(
    "other",
    [
        lambda file: count(NINE, checkpoint=file),
        lambda file: count(replace(NINE, blocks=(10, 21)), by="entries", checkpoint=file),
        lambda file: count(NINE, encoding="sat", checkpoint=file),
        lambda file: list(solve(NINE, checkpoint=file)),
    ],
)
def test_another_search_is_refused(other, kept):
    kept.write_bytes(before := (FROZEN / "v2-rows-count.bin").read_bytes())
    with pytest.raises(InputError, match="this checkpoint is of"):
        other(kept)
    assert kept.read_bytes() == before


def test_a_damaged_file_or_another_kind_is_left_alone(kept):
    whole = (FROZEN / "v2-rows-count.bin").read_bytes()
    flipped = whole[:70] + bytes([whole[70] ^ 1]) + whole[71:]
    for content in (whole[:-30], flipped):
        kept.write_bytes(content)
        with pytest.raises(InputError, match="damaged"):
            count(NINE, by="entries", checkpoint=kept)
        assert kept.read_bytes() == content
    kept.write_text("CAT\n")
    with pytest.raises(InputError, match="not a checkpoint"):
        count(NINE, checkpoint=kept)
    with pytest.raises(InputError, match="cannot be written"):
        count(NINE, checkpoint=kept.parent / "missing" / "file")
