"""A checkpoint resumes to the exact answer from wherever it was cut, and harms no other file."""

import random
import shutil
import signal
import subprocess
from dataclasses import replace

import pytest
from conftest import COMMAND, ROOT
from parallel_problems import SQUARES, random_words, split_finely
from random_problems import all_fills, all_layouts

from crossword_cp import FillProblem, Grid, InputError, LayoutProblem, WordList, count, solve
from crossword_cp.parallel.cubes import SearchSpace
from crossword_cp.solvers import isolation

FROZEN = ROOT / "tests/frozen/checkpoints"
WORDS = WordList((FROZEN / "words.txt").read_text().split())
FILL = FillProblem(Grid(["..."] * 3), WORDS)
LAYOUT = LayoutProblem(5, 5)
SAMPLES = {
    "walk-count": (FILL, "bitset", "count"),
    "walk-all": (FILL, "bitset", "all"),
    "rows-all": (FILL, "support", "all"),
    "layout-all": (LAYOUT, "frontier", "all"),
    "layout-count": (LAYOUT, "sat", "count"),
}


@pytest.fixture(autouse=True)
def tiny_cubes(monkeypatch):
    split_finely(monkeypatch)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "checkpoint"


def assert_resumes(sample, file, jobs=1):
    problem, encoding, goal = SAMPLES[sample]
    expected = sorted(
        map(Grid, all_fills(problem) if problem is FILL else all_layouts(problem)), key=str
    )
    if goal == "count":
        summary = count(problem, encoding=encoding, checkpoint=file, jobs=jobs)
    else:
        search = solve(problem, encoding=encoding, checkpoint=file, jobs=jobs)
        assert sorted(search, key=str) == expected
        summary = search.summary
    assert (summary.count, summary.complete) == (len(expected), True)


@pytest.mark.parametrize("sample", SAMPLES)
def test_version_1_still_resumes(sample, file):
    shutil.copy(FROZEN / f"v1-{sample}.txt", file)
    before = file.read_bytes()
    assert_resumes(sample, file)
    assert file.read_bytes().startswith(before) and file.read_bytes() != before


@pytest.mark.parametrize("sample", ["walk-count", "walk-all", "layout-all"])
def test_a_file_cut_anywhere_resumes(sample, file):
    assert_resumes(sample, file, jobs=2)
    whole = file.read_bytes()
    for size in [0, 5, 26, 30, len(whole) - 1, *random.Random(0).sample(range(len(whole)), 12)]:
        file.write_bytes(whole[:size])
        assert_resumes(sample, file, jobs=1 + size % 3)
        finished = file.read_bytes()
        assert_resumes(sample, file)
        assert file.read_bytes() == finished


@pytest.mark.parametrize(
    "other",
    [
        lambda file: count(replace(FILL, allow_repeats=True), checkpoint=file),
        lambda file: count(replace(FILL, banned=[next(iter(WORDS))]), checkpoint=file),
        lambda file: count(replace(FILL, grid=Grid(["A..", "...", "..."])), checkpoint=file),
        lambda file: count(replace(FILL, words=SQUARES.words), checkpoint=file),
        lambda file: count(replace(FILL, pangram=True), checkpoint=file),
        lambda file: count(FILL, encoding="table", checkpoint=file),
        lambda file: count(LAYOUT, checkpoint=file),
        lambda file: list(solve(FILL, checkpoint=file)),
    ],
)
def test_another_problem_is_refused(other, file):
    file.write_bytes(before := (FROZEN / "v1-walk-count.txt").read_bytes() + b"torn")
    with pytest.raises(InputError, match="this checkpoint is of"):
        other(file)
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: "CAT\nDOG", "not a checkpoint"),
        (lambda text: text.replace("checkpoint 1", "checkpoint 2"), "version 2"),
        (lambda text: text.replace('"total":', '"total":1', 1), "line 3: .* damaged"),
        (lambda text: text + text.splitlines(keepends=True)[-1], "damaged"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_left_alone(change, message, file):
    file.write_text(before := change((FROZEN / "v1-walk-count.txt").read_text()))
    with pytest.raises(InputError, match=message):
        count(FILL, checkpoint=file)
    assert file.read_text() == before


def test_a_folder_or_a_missing_one_is_refused(tmp_path):
    for path in (tmp_path, tmp_path / "missing" / "file"):
        with pytest.raises(InputError, match="checkpoint"):
            count(FILL, checkpoint=path)


def test_two_searches_cannot_share_a_file(file):
    with solve(FILL, checkpoint=file) as first:
        next(first)
        with pytest.raises(InputError, match="another search"):
            next(solve(FILL, checkpoint=file))
    assert_resumes("walk-all", file)


def test_an_impossible_problem_stays_impossible(file):
    problem = replace(FILL, grid=Grid(["...."]))
    assert [count(problem, checkpoint=file).status for _ in range(2)] == ["impossible"] * 2


def test_a_killed_command_resumes(cli, tmp_path):
    (tmp_path / "grid").write_text("...\n" * 3)
    (tmp_path / "words").write_text("\n".join(random_words(70, "ABCDEF", 3)))
    arguments = ["fill", "grid", "--words", "words", "--all", "--json"]
    # Its output is more than a pipe holds, so it cannot end before it is killed.
    command = [*COMMAND, *arguments, "--checkpoint", "kept"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
    assert process.returncode == -signal.SIGKILL
    begun = (tmp_path / "kept").read_bytes().rpartition(b"\n")[0]
    resumed = cli(*arguments, "--checkpoint", "kept")
    assert resumed.summary["complete"] and resumed.grids == cli(*arguments, "--jobs", 1).grids
    assert b'"found":[[' in begun and (tmp_path / "kept").read_bytes().startswith(begun)


def test_a_solver_that_is_slow_to_start_takes_nothing_from_a_cubes_time(
    file, tmp_path, monkeypatch
):
    (tmp_path / "sitecustomize.py").write_text("import time; time.sleep(1.5)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(isolation, "_idle", [])
    monkeypatch.setattr(SearchSpace, "patience", 1.2)
    assert count(FILL, encoding="support", checkpoint=file, jobs=2).count == len(all_fills(FILL))
    assert b'"afresh":false' in file.read_bytes() and b'"afresh":true' not in file.read_bytes()
