"""Checkpoints that releases left part-way, on each edition of the bundled list, still resume.

`bundled-1-*` were made by release 0.1.0, and `bundled-2-count` by commit b9781d7. Each answer is
what that release gave when it ran to the end.
"""

import pytest
from conftest import ROOT

FROZEN = ROOT / "tests/frozen/checkpoints"


def resumed(cli, folder, checkpoint, grid, *options):
    before = (FROZEN / f"{checkpoint}.txt").read_bytes()
    kept = folder / "kept"
    kept.write_bytes(before)
    done = cli("fill", FROZEN / f"{grid}.txt", *options, "--checkpoint", kept, "--json")
    assert done.code == 0, done.err
    assert (done.summary["status"], done.summary["complete"]) == ("solved", True)
    assert kept.read_bytes().startswith(before) and kept.read_bytes() != before
    return done


@pytest.mark.parametrize("words", [[], ["--words", "bundled"]], ids=["default", "named"])
@pytest.mark.parametrize(("edition", "fills"), [(1, 254_315), (2, 1_663_815)])
def test_a_count_resumes_with_the_edition_that_it_began_with(edition, fills, words, cli, tmp_path):
    done = resumed(cli, tmp_path, f"bundled-{edition}-count", "count-grid", "--count", *words)
    assert done.summary["count"] == fills


def test_a_listing_with_a_floor_resumes(cli, tmp_path):
    done = resumed(cli, tmp_path, "bundled-1-all", "all-grid", "--min-score", 70, "--all")
    assert done.grids == (FROZEN / "all-answer.txt").read_text().split()
    assert done.summary["count"] == 14
