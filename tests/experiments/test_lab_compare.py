"""`compare`: caps, resuming, disagreements, reports, and the files that users keep."""

import csv
import io
import json
import pickle
import re
import shutil
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import brute_force
import pytest
from conftest import ROOT
from lab_fixtures import without_plots as without_plots

from crossword_cp import FillProblem, Grid, InputError, InputWarning, LayoutProblem, read_words
from crossword_cp.experiments import comparison
from crossword_cp.experiments.comparison import run_trials
from crossword_cp.experiments.groups import instances_of
from crossword_cp.experiments.instances import Instance
from crossword_cp.experiments.plan import plan
from crossword_cp.experiments.report import files as reports
from crossword_cp.experiments.report.agreement import faults
from crossword_cp.experiments.report.breakdowns import by_instance, by_size, model_sizes
from crossword_cp.experiments.report.ranking import standings
from crossword_cp.experiments.results import append_result, read_results
from crossword_cp.experiments.suite import Group, read_suite
from crossword_cp.experiments.trial.process import Trial, run_trial
from crossword_cp.solvers.run import Run

FROZEN = ROOT / "tests" / "frozen" / "lab"
STORED = read_results(FROZEN / "results-v1.jsonl")
SOLVED = replace(STORED[1], encoding="one", seconds=1.0, timeout=10.0)
TIMED_OUT = replace(SOLVED, encoding="other", status="timeout", count=0, digest=None, seconds=10.0)
LAYOUTS = len(brute_force.layouts(5, 5, "rotational", ((1, 4, 6, 7, 8), (1, 2, 3, 4, 5))))
GROUP = '[[group]]\nproblem = "layout"\nsizes = [5]\n'


def trial_of(problem, encoding, **changes):
    settings = {"group": "g", "goal": "count", "seed": 0, "timeout": 30.0, "memory": 4000}
    settings |= {"encoding": encoding, "solver": encoding}
    return Trial(instance=Instance("i", problem), **settings | changes)


def test_version_1_files_still_open_and_resume(cli, tmp_path):
    (tmp_path / "out").mkdir()
    shutil.copy(FROZEN / "results-v1.jsonl", tmp_path / "out" / "results.jsonl")
    done = cli("compare", FROZEN / "suite-v1.toml", "--out", "out")
    assert done.code == 0 and "6 of 6 runs are already" in done.err and "[" not in done.err
    assert re.search(r"mdd\+glucose4 +4/4", done.out) and re.search(r"sat +2/2", done.out)


def test_a_suite_runs_side_by_side_and_gives_the_stored_answers(tmp_path):
    trials = pickle.loads(pickle.dumps(plan(read_suite(str(FROZEN / "suite-v1.toml")))))
    results = pickle.loads(pickle.dumps(run_trials(trials, tmp_path / "out.jsonl", Run(jobs=2))))
    answers = [(each.key, each.status, each.count, each.digest) for each in results]
    assert answers == [(each.key, each.status, each.count, each.digest) for each in STORED]
    assert [each.count for each in results] == [0, 2, 0, 2, LAYOUTS, LAYOUTS]
    last = results[-1]
    assert last.variables > 13 and last.clauses > 13 and last.conflicts >= 0
    assert last.encode_seconds + last.solve_seconds == pytest.approx(last.seconds, abs=1e-3)
    assert last.peak_megabytes > 5 and last.environment["python-sat"]


def test_an_interrupted_suite_resumes_and_a_crash_is_run_again(tmp_path, monkeypatch):
    trials, store = plan(read_suite(str(FROZEN / "suite-v1.toml"))), tmp_path / "results.jsonl"
    answers, asked = {each.key: each for each in STORED}, []

    def interrupted(trials, run):
        yield from (STORED[0], replace(STORED[1], status="error"), STORED[2])
        raise KeyboardInterrupt

    def from_storage(trials, run):
        asked.extend(trial.key for trial in trials)
        yield from map(answers.get, asked)

    monkeypatch.setattr(comparison, "_on_this_machine", interrupted)
    with pytest.raises(KeyboardInterrupt):
        run_trials(trials, store, Run())
    monkeypatch.setattr(comparison, "_on_this_machine", from_storage)
    store.write_bytes(store.read_bytes()[:-30])
    with pytest.warns(InputWarning):
        assert run_trials(trials, store, Run()) == STORED
    assert asked == [each.key for each in STORED[1:]]
    assert read_results(store) == STORED


def test_the_time_cap_stops_a_solver_that_never_returns():
    problem = FillProblem(Grid(["." * 7] * 7), read_words(), min_score=60)
    result = run_trial(trial_of(problem, "full-table", timeout=0.3))
    assert (result.status, result.seconds, result.is_settled) == ("timeout", 0.3, False)


def test_the_memory_cap():
    problem = FillProblem(Grid(["." * 9] * 9), read_words())
    result = run_trial(trial_of(problem, "support", memory=150))
    assert result.status == "out-of-memory" and result.peak_megabytes > 150


def test_a_crash_is_a_fault_and_not_an_answer():
    result = run_trial(trial_of(LayoutProblem(4, 4), "no-such-encoding"))
    assert result.status == "error"
    assert "unknown encoding" in next(faults([result]))


@pytest.mark.parametrize(
    ("one", "other", "agree"),
    [
        ({}, {}, True),
        ({}, {"count": 1}, False),
        ({}, {"digest": "0"}, False),
        ({}, {"status": "impossible", "count": 0}, False),
        ({}, {"status": "timeout", "count": 1, "digest": None}, True),
        ({}, {"status": "timeout", "count": 3, "digest": None}, False),
        ({"goal": "first"}, {"goal": "first", "status": "impossible", "count": 0}, False),
        ({"goal": "first"}, {"goal": "first", "status": "timeout", "count": 0}, True),
        ({}, {"count": 5, "fingerprint": "another"}, True),
    ],
)
def test_disagreements(one, other, agree):
    pair = [replace(SOLVED, **one), replace(SOLVED, encoding="other", **other)]
    assert (not any(faults(pair))) == (not any(faults(pair[::-1]))) == agree


def test_a_disagreement_fails_the_command(cli, tmp_path):
    for result in (SOLVED, replace(SOLVED, encoding="other", count=7)):
        append_result(tmp_path / "stored.jsonl", result)
    done = cli("compare", "stored.jsonl")
    assert done.code == 1 and "2 solutions, but other (seed 0) found 7" in done.err
    assert "found 7" in (tmp_path / "compare-results" / "report.html").read_text()


def test_time_outs_cost_twice_the_cap_and_are_shown_as_time_outs():
    results = [TIMED_OUT, SOLVED, replace(SOLVED, seed=1, seconds=3.0)]
    results.append(replace(SOLVED, encoding="other", seed=1, seconds=2.0))
    assert [row[:7] for row in standings(results)[1:]] == [
        ["one", "2/2", "0", "2.00", "1.00 to 3.00", "2.00", "1.00 to 3.00"],
        ["other", "1/2", "1", "11.00", "2.00 to 20.00", "time-out", "2.00 to 20.00"],
    ]
    assert by_instance(results)[1][1:] == ["2", "2.00", "time-out"]


def test_an_instance_counts_under_its_size_as_settled_if_any_run_settled_it():
    short = [replace(each, list_size=5) for each in (SOLVED, TIMED_OUT)]
    short += [replace(short[0], instance="b", status="impossible", count=0, seconds=3.0)]
    assert by_size([replace(TIMED_OUT, instance="c", list_size=2000), *short]) == [
        ["words", "solvable", "impossible", "unsettled", "one", "other"],
        ["5", "1", "1", "0", "2.00", "time-out"],
        ["2,000", "0", "0", "1", "-", "time-out"],
    ]
    assert by_size(short) == []


def test_model_sizes_are_of_an_instance_that_every_encoding_settled():
    small = [replace(SOLVED, instance="small", encoding=name, variables=1200) for name in "ab"]
    large = [replace(each, instance="large", cells=99, variables=7) for each in small]
    large[1] = replace(large[1], status="timeout")
    assert [row[:2] for row in model_sizes(large + small)] == [
        ["on small", "variables"],
        ["a", "1,200"],
        ["b", "1,200"],
    ]
    assert model_sizes(large) == []


def test_a_suite_as_windows_saves_it(tmp_path):
    text = (FROZEN / "suite-v1.toml").read_text()
    (tmp_path / "plain.toml").write_text(text)
    saved = text.replace("\n", "\r\n").replace('"fill"', '"Fill"').encode("utf-16")
    (tmp_path / "saved.toml").write_bytes(saved)
    assert read_suite(str(tmp_path / "saved.toml")) == read_suite(str(tmp_path / "plain.toml"))


def test_the_report_is_self_contained_and_names_stay_text(tmp_path):
    name = "=<script>$\\oops$/../&"
    results = [replace(each, group=name, instance=name) for each in (SOLVED, TIMED_OUT)]
    results += [replace(each, instance="larger", list_size=50) for each in results]
    reports.write_reports(name, results, tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "<script" not in page and "=&lt;script&gt;" in page
    images = re.findall(r'src="data:image/svg\+xml;base64,([^"]+)"', page)
    assert len(images) == page.count("src=") == len(list(tmp_path.glob("*.svg"))) == 3
    for image in images:
        text = "".join(ElementTree.fromstring(b64decode(image)).itertext())
        assert name in text and "time or memory out" in text
    rows = list(csv.DictReader(io.StringIO((tmp_path / "results.csv").read_text("utf-8-sig"))))
    assert [row["status"] for row in rows] == ["solved", "timeout"] * 2
    assert rows[0]["group"] == f"'{name}" and rows[0]["ortools"]
    reports.require_reports_replaceable(tmp_path, [name], [], force=False)


def test_without_matplotlib_the_report_has_tables(tmp_path, monkeypatch):
    monkeypatch.setattr(reports, "find_spec", lambda name: None)
    with pytest.warns(InputWarning, match="plots"):
        reports.write_reports("t", [SOLVED], tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "<table>" in page and "<img" not in page


def test_a_folder_of_grids_and_clue_lists_needs_no_suite(cli, tmp_path):
    (tmp_path / "in").mkdir()
    shutil.copy(FROZEN / "clues.txt", tmp_path / "in")
    (tmp_path / "in" / "grid.txt").write_text("..\n..\n")
    arguments = ("compare", "in", "--words", FROZEN / "words.txt", "--encoding", "auto", "--all")
    assert "a clue list needs a size" in cli(*arguments).err
    done = cli(*arguments, "--size", 5, "--min-score", 40)
    assert done.code == 0 and "[2/2]" in done.err and "note" not in done.err
    results = read_results(tmp_path / "compare-results" / "results.jsonl")
    assert {(each.group, each.count) for each in results} == {("layout", LAYOUTS), ("fill", 2)}


def test_smaller_lists_lie_inside_larger_ones():
    group = Group(name="g", problem="fill", grid="...", list_sizes=(50, 5000))
    small, large = (each.problem.words for each in instances_of(group))
    assert (len(small), len(large)) == (50, 5000) and set(small) < set(large)
    assert len({word[0] for word in small}) > 10


@pytest.mark.parametrize("name", ["quick", "fill", "threshold", "layout", "choices"])
def test_the_generated_suites_need_no_other_file(name):
    groups = read_suite(str(ROOT / "encodings" / "suites" / f"{name}.toml")).groups
    assert groups and not any(group.files or group.words for group in groups)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GROUP, "version = 2"),
        (f"version = 3\n{GROUP}", "upgrade"),
        (f"version = '1'\n{GROUP}", "whole number, not '1'"),
        (f'version = 1\n{GROUP}files = ["C:\\Users\\a.txt"]', "line 5.*single quotes"),
        (f"version = 1\n{GROUP}grids = 13", "grids is 13, but the generator found"),
        ("version = 1\n", r"\[\[group\]\]"),
        ("version = 1\ntimeout = \n", "line 2"),
        (f"version = 1\n{GROUP}seed = 1", "did you mean seeds"),
        (f"version = 1\n{GROUP}timeout = nan", "suite.toml: group 1: timeout: expected .*not nan"),
        (f"version = 1\n{GROUP}seeds = [true]", "seeds: expected a valid integer, not True"),
        (f"version = 1\n{GROUP}seeds = 3", "seeds: expected a list"),
        (f"version = 2\n{GROUP}goal = 'any'", "goal: expected 'first', 'all'.*not 'any'"),
        (f"version = 2\n{GROUP}parameters.sat = 3", "parameters.sat: expected .*not 3"),
        (f"version = 2\n{GROUP}folder = '/'", "unknown key 'folder'"),
        (f"version = 1\n{GROUP}list_sizes = [9]", "only for a fill"),
        (f"version = 1\nname = 'a'\n{GROUP}{GROUP}", "group 2: an earlier group"),
        ('version = 1\n[[group]]\nproblem = "fill"', "no instances"),
        (f"version = 1\n{GROUP}encodings = ['mdd']", "unknown encoding"),
    ],
)
def test_a_bad_suite_is_refused_before_any_run(tmp_path, text, cause):
    (tmp_path / "suite.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        plan(read_suite(str(tmp_path / "suite.toml")))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 3}, "upgrade"),
        ({"seconds": "soon"}, "seconds: expected a valid number"),
        ({"seconds": -1}, "seconds at least 0"),
        ({"status": "?"}, "status: expected 'solved'"),
        ({"trace": [[1]]}, "trace: expected pairs"),
    ],
)
def test_a_bad_result_names_its_line(tmp_path, changes, cause):
    good = (FROZEN / "results-v1.jsonl").read_text().splitlines()[0]
    (tmp_path / "r.jsonl").write_text(f"{good}\n{json.dumps(json.loads(good) | changes)}\n")
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read_results(tmp_path / "r.jsonl")


def no_run(*_):
    pytest.fail("a trial was run")


@pytest.mark.parametrize(
    "name", ["results.jsonl", "results.csv", "tables.tex", "report.html", "layout-cactus.svg"]
)
def test_a_report_replaces_no_other_work_unless_forced(name, tmp_path, without_plots):
    (tmp_path / name).write_text("My own work.")
    problems, settings = {"a": LayoutProblem(3, 3)}, {"encodings": ["auto"], "fresh": True}
    with pytest.raises(InputError, match=f"{name}: .*force"):
        comparison.compare(problems, tmp_path, on_result=no_run, **settings)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["My own work."]
    done = comparison.compare(problems, tmp_path, force=True, **settings)
    assert re.match(r"layout: find one .*\nencoding +solved.*\nauto +1/1", str(done))
