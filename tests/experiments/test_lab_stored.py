"""Suites and results that earlier releases wrote open whole."""

import json
import shutil
from dataclasses import asdict, replace

import pytest
from conftest import ROOT
from lab_fixtures import without_plots as without_plots

from crossword_cp import compare
from crossword_cp.experiments.results import append_result, read_results
from crossword_cp.experiments.suite import read_suite

FROZEN = ROOT / "tests" / "frozen"
STORED = pytest.mark.parametrize(
    ("folder", "runs"), [("lab/version-1", 29), ("lab/version-2", 10)], ids=["v1", "v2"]
)


@STORED
def test_a_stored_suite_resumes_with_nothing_run_again(folder, runs, tmp_path, without_plots):
    """A run is reused only if its instance has the same name, grid, words and scores."""
    shutil.copytree(FROZEN / folder, tmp_path, dirs_exist_ok=True)
    done = compare(tmp_path / "suite.toml", tmp_path, allow_commands=True)
    stored = (FROZEN / folder / "results.jsonl").read_bytes()
    assert (tmp_path / "results.jsonl").read_bytes() == stored
    assert len(done.results) == runs and not done.faults
    assert len((tmp_path / "results.csv").read_text("utf-8").splitlines()) > runs


@STORED
def test_every_field_of_a_stored_result_is_read(folder, runs):
    path = FROZEN / folder / "results.jsonl"
    records = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    assert len(records) == runs
    for record, result in zip(records, read_results(path), strict=True):
        del record["version"]
        assert {name: asdict(result)[name] for name in record} == record


def test_a_result_is_written_in_version_2_and_reads_back_whatever_its_name(tmp_path):
    old = read_results(FROZEN / "lab" / "results-v1.jsonl")[0]
    result, path = replace(old, instance="not UTF-8: \udcff"), tmp_path / "results.jsonl"
    append_result(path, result)
    assert json.loads(path.read_text())["version"] == 2 and read_results(path) == [result]


def test_a_version_1_suite_takes_newer_keys_and_keeps_its_edition_of_the_list(tmp_path):
    text = 'version = 1\n[[group]]\nproblem = "fill"\nsizes = [5]\nrepeats = 2'
    (tmp_path / "suite.toml").write_text(text)
    (group,) = read_suite(str(tmp_path / "suite.toml")).groups
    assert (group.repeats, group.bundled) == (2, "bundled-1")
