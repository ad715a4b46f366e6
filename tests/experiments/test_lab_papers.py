"""Real instances, outside solvers, the goal `best`, and the statistics of a report."""

import json
import shutil
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest
from conftest import ROOT
from lab_fixtures import without_plots as without_plots

from crossword_cp import FillProblem, Grid, InputError, InputWarning, LayoutProblem, WordList
from crossword_cp.experiments.comparison import compare
from crossword_cp.experiments.plan import plan
from crossword_cp.experiments.records import records_of
from crossword_cp.experiments.report.agreement import faults
from crossword_cp.experiments.report.breakdowns import by_instance, effort, model_sizes
from crossword_cp.experiments.report.plots import plots
from crossword_cp.experiments.report.ranking import (
    across_groups,
    holm,
    interval,
    paired,
    paired_test,
    standings,
)
from crossword_cp.experiments.report.tables import latex_table, render
from crossword_cp.experiments.results import read_results
from crossword_cp.experiments.suite import read_suite

pytestmark = pytest.mark.usefixtures("without_plots")

RUN = replace(
    read_results(ROOT / "tests/frozen/lab/results-v1.jsonl")[1], timeout=10.0, digest=None
)
WORDS = {"AB": 10, "CD": 10, "AC": 10, "BD": 10, "EF": 50, "GH": 50, "EG": 50, "FH": 60}
SQUARE = FillProblem(Grid(["..", ".."]), WordList(WORDS.items()))
STAIRS = {"rows": 5, "cols": 5, "across": [1, 4, 6, 7, 8], "down": [1, 2, 3, 4, 5]}
GECODE = ["minizinc", "--solver", "gecode", "-a", "-s", "{mzn}"]


@pytest.fixture
def suite(tmp_path):
    def write(text, **files):
        for name, content in files.items():
            (path := tmp_path / name.replace("__", "/").replace("_", ".")).parent.mkdir(
                exist_ok=True
            )
            path.write_text(content)
        (tmp_path / "suite.toml").write_text(f"version = 2\n[[group]]\n{text}")
        return str(tmp_path / "suite.toml")

    return write


def instances_in(path):
    return {trial.instance.name: trial.instance for trial in plan(read_suite(path))}


def test_each_line_has_its_own_size_symmetry_start_and_answer(suite):
    lines = [
        STAIRS | {"id": "a", "start": 3.0, "expect": 1},
        {"size": "4x6", "symmetry": "none", "id": "a"},
    ]
    path = suite(
        'problem = "layout"\ninstances = "i.jsonl"', i_jsonl="\n".join(map(json.dumps, lines))
    )
    one, other = instances_in(path).values()
    assert (one.name, one.problem.start, one.problem.numbering.last, one.expected) == ("a", 3, 8, 1)
    assert (other.name, other.problem) == ("a (line 2)", LayoutProblem(4, 6, symmetry="none"))
    assert one.fingerprint != replace(one, problem=replace(one.problem, start=2)).fingerprint


def test_a_spreadsheet_is_mapped_filtered_and_sampled(suite):
    table = "List;Grid;Verdict\r\n\r\n" + "".join(
        f"{w};{g};filled\r\n" for w in "uv" for g in "abc"
    )
    text = """problem = "fill"\ninstances = "i.csv"\nwhere = { list = "v" }
    fields = { name = "{list}-{grid}", file = "g/{grid}", words = "{list}", expect = "{verdict}" }
    """
    files = {"i_csv": table, "u": "AB\n", "v": "AB\nCD\n"} | {f"g__{g}": "..\n" for g in "abc"}
    found = instances_in(suite(text, **files))
    assert [(name, each.list_size, each.expected) for name, each in found.items()] == [
        (f"v-{g}", 2, "solved") for g in "abc"
    ]
    one, two = (set(instances_in(suite(f"{text}sample = {n}"))) for n in (1, 2))
    assert len(one) == 1 and one < two < set(found)


def test_a_folder_with_a_list_and_an_answer_beside_each_grid(suite, tmp_path):
    files = {"f__a_txt": "..\n", "f__a_words": "AB\nCD\n", "f__a_json": '{"expect": 2}'}
    files |= {"f__b_txt": "...\n", "f__b_words": "AB\n", "f__b_json": '{"expect": "solved"}'}
    path = suite('problem = "fill"\ngoal = "count"\ninstances = "f"\nencodings = ["auto"]', **files)
    done = compare(path, tmp_path / "out", jobs=2)
    assert done.faults == ["group-1, b: auto found 0 solutions, but some are expected"]
    assert [each.preprocessed for each in done.results] == [False, True]
    assert compare(tmp_path / "out" / "results.jsonl", tmp_path / "again").faults == done.faults
    (tmp_path / "f" / "b.json").write_text('{"expect": "impossible"}')
    assert compare(path, tmp_path / "out").faults == []
    assert compare(tmp_path / "out" / "results.jsonl", tmp_path / "again").faults == []


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", "[1]", "line 1: expected one JSON object"),
        ("", '{"id": 1}', "line 1: an instance needs"),
        ("", '{"rows": 5}', "rows and cols go together"),
        ("", '{"size": 5, "start": 9}', "line 1: .*column from 1 to 5"),
        ("", '{"size": 5, "expect": "maybe"}', "expected solved, impossible"),
        ('fields = { expect = "{n}" }', '{"size": 5}', "no field 'n', only size"),
        ('fields = { answer = "1" }', '{"size": 5}', "an instance takes"),
        ("where = { size = 6 }", '{"size": 5}', "no instances that match"),
        ("sizes = [5, 7]", '{"size": 5}', "a clue list has one size"),
        (
            'goal = "count"\nencodings = ["integer+interleave_search=true"]',
            '{"size": 5}',
            "cannot list or count",
        ),
        ('goal = "best"', '{"size": 5}', "only for a fill"),
        ('commands = { x = "cadical {cnf}" }', '{"size": 5}', "no shell"),
        ('commands = { x = ["no-such-solver", "{cnf}"] }', '{"size": 5}', "no program"),
        ('commands = { x = ["true"] }', '{"size": 5}', "takes one model"),
        ('commands = { sat = ["true", "{cnf}"] }', '{"size": 5}', "an encoding has this name"),
    ],
)
def test_a_bad_suite_of_version_2(suite, text, line, cause):
    with pytest.raises(InputError, match=cause):
        instances_in(suite(f'problem = "layout"\ninstances = "i.jsonl"\n{text}', i_jsonl=line))


def test_a_misspelt_field_gets_a_note(suite):
    path = suite('problem = "layout"\ninstances = "i.jsonl"', i_jsonl='{"size": 5, "expected": 1}')
    with pytest.warns(InputWarning, match="not used: expected"):
        instances_in(path)


@pytest.mark.parametrize(("name", "size"), [("classic", 80), ("published", 82)])
def test_the_published_suites_read_their_instances(shared, name, size):
    groups = read_suite(str(ROOT / "encodings" / "suites" / f"{name}.toml")).groups
    records = [record for group in groups for record in records_of(group)]
    assert len(records) == size and all(record.group.expect for record in records)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ('commands = { x = ["touch", "{cnf}", "ran"] }', "allow_commands"),
        ('encodings = ["x.py"]', "allow_commands"),
        ('encodings = ["sat+a=/../x.py"]', "no parameter 'a'"),
        ('encodings = ["sat"]\nparameters.sat = { a = "/../x.py" }', "no parameter 'a'"),
        ('encodings = ["sat"]\nparameters.sat = { "/../x.py+a" = 1 }', "allow_commands"),
    ],
)
def test_a_suite_runs_no_code_unless_allowed(suite, tmp_path, monkeypatch, code, cause):
    monkeypatch.chdir(tmp_path)
    path = suite(f'problem = "layout"\nsizes = [5]\n{code}', x_py="open('ran', 'w')")
    with pytest.raises(InputError, match=cause):
        compare(path, "out")
    assert not (tmp_path / "ran").exists()


def test_a_suite_cannot_swap_the_callers_plugin_for_another_file(suite, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mine = "PARAMETERS = {'a': ''}\ndef fills(task):\n    yield [task.parameters['a'][:2]]"
    path = suite(
        'problem = "fill"\ngrid = ".."\nwords = ["w"]\nparameters."mine.py".a = "AB/../x.py"',
        w="AB\n",
        mine_py=mine,
        x_py="open('ran', 'w')",
    )
    done = compare(path, "out", encodings=[str(tmp_path / "mine.py")])
    assert done.results[0].status == "solved" and not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("goal", "command"),
    [("first", ["cadical", "{cnf:mdd}"]), ("all", GECODE), ("best", GECODE)],
    ids=["cadical", "gecode-all", "gecode-best"],
)
def test_a_real_rival_is_decoded_and_agrees(tmp_path, goal, command):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    settings = {"goal": goal, "commands": {"rival": command}, "encodings": ["auto", "rival"]}
    done = compare({"square": SQUARE}, tmp_path, **settings)
    ours, rival = done.results
    assert not done.faults and rival.status == "solved" and rival.variables
    assert (rival.count, rival.digest, rival.score, rival.bound) == (
        ours.count,
        ours.digest,
        ours.score,
        ours.bound,
    )
    if goal == "best":
        assert ours.score == ours.trace[-1][1] == rival.trace[-1][1] == 210


def test_a_word_in_a_picture_of_the_grid_is_no_verdict(tmp_path):
    if not shutil.which("minizinc"):
        pytest.skip("needs MiniZinc")
    problem = FillProblem(Grid(["......."]), WordList(["UNSATED", "UNKNOWN"]))
    done = compare({"a": problem}, tmp_path, goal="all", commands={"g": GECODE}, encodings=["g"])
    assert not done.faults and done.results[0].count == 2


def test_ace_is_understood_in_colour_and_counts_without_printing(tmp_path):
    if not (shutil.which("java") and (package := find_spec("pycsp3"))):
        pytest.skip("needs Java, and pycsp3 for the ACE solver")
    jar = str(next(Path(package.origin).parent.rglob("ACE*.jar")))
    ace = ["java", "-XX:TieredStopAtLevel=1", "-jar", jar, "{xcsp}", "-s=all"]
    done = compare({"a": SQUARE}, tmp_path, goal="count", commands={"ace": ace}, encodings=["ace"])
    assert not done.faults and done.results[0].count == 4


def rival_result(tmp_path, program, *arguments, **settings):
    commands = {"rival": [sys.executable, "-c", program, "{mzn}", *arguments]}
    return compare(
        {"square": SQUARE}, tmp_path, commands=commands, encodings=["rival"], **settings
    ).results[0]


@pytest.mark.parametrize(
    ("printed", "goal", "cause"),
    [
        ("cell = [0, 0, 0, 0];", "first", "no solution of the problem"),
        ("cell = [0, 1, 2, 3];", "all", "every solution"),
        ("$(echo hello); 'x'", "first", "no answer; exit status 0: $(echo hello); 'x'"),
    ],
)
def test_a_rival_that_is_wrong_or_silent_has_failed(tmp_path, printed, goal, cause):
    result = rival_result(tmp_path, "import sys; print(sys.argv[2])", printed, goal=goal)
    assert result.status == "error" and cause in result.error


@pytest.mark.parametrize(
    ("body", "limits", "status"),
    [
        ("while True: pass", {"timeout": 0.3}, "timeout"),
        ("x = b'x' * 2**28; input()", {"memory": 150}, "out-of-memory"),
    ],
)
def test_the_caps_hold_a_rival_and_what_it_starts(tmp_path, body, limits, status):
    program = (
        "import subprocess, sys; from pathlib import Path\n"
        f"child = subprocess.Popen([sys.executable, '-c', {body!r}], "
        "stdin=subprocess.PIPE, start_new_session=True)\n"
        "Path(sys.argv[2]).write_text(str(child.pid)); child.wait()"
    )
    assert rival_result(tmp_path, program, str(tmp_path / "pid"), **limits).status == status
    try:
        left = psutil.Process(int((tmp_path / "pid").read_text()))
        assert left.status() == psutil.STATUS_ZOMBIE or left.wait(30) is None
    except psutil.NoSuchProcess:
        pass


def test_parameters_and_repeats_are_axes(suite):
    text = """problem = "fill"\ngrid = ".."\nrepeats = 2\nencodings = ["table"]
    parameters.table = { symmetry_level = [0, 1], cp_model_presolve = [true] }"""
    assert [(trial.encoding, trial.repeat) for trial in plan(read_suite(suite(text)))] == [
        (f"table+symmetry_level={level}+cp_model_presolve=true", repeat)
        for repeat in (0, 1)
        for level in (0, 1)
    ]


def test_the_best_fills_rank_by_score_and_a_bound_must_hold():
    base = replace(RUN, goal="best", status="timeout", count=1)
    low = replace(base, encoding="low", score=90.0, bound=99.0, trace=[[0.1, 90.0]])
    high = replace(
        base, encoding="high", score=100.0, bound=125.0, trace=[[0.5, 80.0], [2.0, 100.0]]
    )
    assert [row[:7] for row in standings([low, high])[1:]] == [
        ["high", "1/1", "0/1", "0.000", "-", "20.00", "2.00"],
        ["low", "1/1", "0/1", "10.00", "-", "9.09", "0.100"],
    ]
    assert "no fill scores over 99, but high found 100" in next(faults([low, high]))
    assert b"high (1/1 filled)" in plots([low, high])["score"]


def test_the_statistics_have_their_textbook_values():
    assert (
        paired_test([1, 2, 3, 4, 5]) == 2 / 32 and paired_test([1, -1, 0]) == paired_test([0]) == 1
    )
    assert paired_test([3, 1, -2]) == 6 / 8 and 0 < paired_test([1] * 40) < 1e-3
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])
    # The mean of 0 to 99 has a standard error of 2.89.
    assert interval(range(100)) == pytest.approx((49.5 - 5.66, 49.5 + 5.66), abs=0.4)
    assert interval([1.0]) is None


def test_seeds_of_one_instance_count_as_one_pair_and_groups_are_ranked_together():
    results = [
        replace(
            RUN,
            group=group,
            instance=str(n),
            encoding=name,
            seed=seed,
            seconds=factor * (n + 1) / 10,
        )
        for group in "gh"
        for n in range(3)
        for seed in range(4)
        for name, factor in (("slow", 4), ("fast", 1))
    ]
    (overall,) = across_groups([*results, replace(RUN, group="g", encoding="only-here")])
    assert paired(overall)[1:] == [
        ["fast", "slow", "6 to 0", "4.00", "4.00 to 4.00", "0.031", "0.031"]
    ]


def test_preprocessed_runs_are_marked_and_are_in_no_table_of_sizes():
    small = replace(RUN, instance="small", encoding="a", variables=10, seconds=1.0)
    large = replace(small, instance="large", cells=99, preprocessed=True, variables=1)
    assert model_sizes([small, large])[0][0] == "on small"
    assert effort([small, large])[1][:4] == ["a", "1", "1", "10"]
    assert [row[2] for row in by_instance([small, large])[1:]] == ["1.00", "1.00*"]


def test_names_stay_text_in_latex():
    text = latex_table("50% & more", [["a", "b"], ["[x]_1", r"\input{x}"]])
    assert r"\caption{50\% \& more}" in text
    assert r"{[}x]\_1 & \textbackslash{}input\{x\} \\" in " ".join(text.split())


@pytest.mark.parametrize("style", ["plain", "html", "latex_booktabs"])
def test_a_name_is_not_taken_for_a_number_or_a_control_code(style):
    text = render([["a", "b"], ["1e3", "0.500"], ["\x1b[2Jx\ny", "007"]], style)
    assert all(each in text for each in ("1e3", "0.500", "007", "xy")) and "\x1b" not in text
