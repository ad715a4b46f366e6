"""Checkpoints and results that release 0.1.0 made with its bundled list and its generator."""

import os
import shutil

import pytest
from released_support import FROZEN, holds

CHECKPOINTS, LAB = FROZEN / "checkpoints", FROZEN / "lab"


def resumed(cli, folder, name, *options):
    before = (CHECKPOINTS / f"{name}.txt").read_bytes()
    (kept := folder / "kept").write_bytes(before)
    done = cli("fill", CHECKPOINTS / f"{name}-grid.txt", *options, "--checkpoint", kept, "--json")
    assert done.code == 0, done.err
    assert kept.read_bytes().startswith(before) and kept.read_bytes() != before
    return done


@pytest.mark.parametrize("words", [[], ["--words", "bundled"]], ids=["default", "named"])
def test_a_count_with_the_bundled_list_resumes(words, cli, tmp_path):
    done = resumed(cli, tmp_path, "count", "--count", *words)
    holds(done.summary, status="solved", count=254_315, complete=True)


def test_a_listing_with_the_bundled_list_and_a_floor_resumes(cli, tmp_path):
    done = resumed(cli, tmp_path, "all", "--min-score", 70, "--all")
    assert done.grids == (CHECKPOINTS / "all-answer.txt").read_text().split()
    holds(done.summary, status="solved", count=14, complete=True)


def test_a_version_1_suite_resumes_with_nothing_run_again(cli, tmp_path):
    """A run is reused only if its instance has the same name, grid, words and scores."""
    shutil.copytree(LAB, tmp_path, dirs_exist_ok=True)
    # As in an install without the plots, which would take most of this test's time.
    (site := tmp_path / "site").mkdir()
    (site / "sitecustomize.py").write_text("import sys\nsys.modules['matplotlib'] = None\n")
    path = os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))
    done = cli("compare", "suite.toml", "--out", ".", env={"PYTHONPATH": path})
    assert done.code == 0, done.err
    stored = (LAB / "results.jsonl").read_text().splitlines()
    assert (tmp_path / "results.jsonl").read_text().splitlines() == stored
    table = (tmp_path / "results.csv").read_text(encoding="utf-8").splitlines()
    assert len(table) - 1 == len(stored) == 29
