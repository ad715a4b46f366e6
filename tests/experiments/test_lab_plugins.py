"""Encodings from outside the package, and parameters in a name."""

import re
import sys

import pytest
from conftest import ROOT
from lab_fixtures import without_plots as without_plots

from crossword_cp import (
    FillProblem,
    Grid,
    InputError,
    LayoutProblem,
    Numbering,
    WordList,
    count,
    solve,
)
from crossword_cp.experiments import verify as verifying
from crossword_cp.experiments.comparison import compare
from crossword_cp.experiments.export.exported import REGISTRIES, Exported
from crossword_cp.solvers.cpsat import make_solver
from crossword_cp.solvers.encoding import choose, split_name
from crossword_cp.solvers.run import Run

GUIDE = (ROOT / "encodings" / "adding.md").read_text("utf-8")
BACKTRACK = re.search("```python\n(.*?)```", GUIDE, re.DOTALL)[1]
OPTIMISER = f"""{BACKTRACK}
PARAMETERS = {{"slack": 0}}

def count_fills(task):
    return sum(1 for _ in fills(task)) + task.parameters["slack"]

def better_fills(task, total):
    yield sum(max(words.values()) for words in task.words)
    for fill in fills(task):
        score = sum(words[word] for words, word in zip(task.words, fill))
        if score > total + 100 * task.parameters["slack"]:
            total = score
            yield fill
"""
FORMULAS = """
from itertools import combinations

def fill_formula(task, formula):
    letters = {}
    for cells, words in zip(task.slots, task.words):
        for word in words:
            for cell, letter in zip(cells, word):
                if letter not in letters.setdefault(cell, {}):
                    letters[cell][letter] = formula.variable()
    for each in letters.values():
        formula.at_most_one(list(each.values()))
    chosen = [
        {word: formula.all_of(*(letters[c][x] for c, x in zip(cells, word))) for word in words}
        for cells, words in zip(task.slots, task.words)
    ]
    for each in chosen:
        formula.add(*each.values())
    for one, other in (pair for group in task.distinct for pair in combinations(group, 2)):
        for word in chosen[one].keys() & chosen[other].keys():
            formula.add(-chosen[one][word], -chosen[other][word])
    return letters

def layout_formula(task, formula):
    return [[1] * task.problem.width] * task.problem.height
"""
LAYOUTS = """
import crossword_cp

def layouts(task):
    return (grid.rows for grid in crossword_cp.solve(task.problem))
"""
SQUARES = FillProblem(Grid(["..", ".."]), WordList(["AB", "CD", "AC", "BD", "BA", "AA"]))


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    monkeypatch.setattr(verifying, "PROBLEMS", 25)

    def write(text, name="mine.py"):
        (tmp_path / name).write_text(text)
        return str(tmp_path / name)

    return write


@pytest.mark.parametrize(
    ("text", "problem", "abilities"),
    [
        (OPTIMISER, "fill", ["listing", "counting", "best"]),
        (FORMULAS, "fill", ["listing"]),
        (LAYOUTS, "layout", ["listing"]),
    ],
    ids=["search", "formula", "layouts"],
)
def test_a_right_plugin_agrees_with_brute_force(plugin, text, problem, abilities):
    (verdict,) = verifying.verify_encoding(plugin(text), problem=problem, timeout=60)
    assert (verdict.fault, verdict.problems, verdict.abilities) == (None, 25, abilities)
    assert verdict.solutions > 25


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (BACKTRACK.replace("in task.distinct", "in [range(99)]"), "missed"),
        (BACKTRACK.replace("in live.pop(slot)", "in 2 * list(live.pop(slot))"), "twice"),
        (BACKTRACK.replace("if cell in letters", "if False"), "disagree where they cross"),
        (OPTIMISER.replace('"slack": 0', '"slack": 1'), "counted"),
        (
            OPTIMISER.replace("total + 100 *", "total + 100 + 100 *").replace("max(", "min("),
            "best score|bound",
        ),
    ],
    ids=["loses", "repeats", "wrong", "count", "bound"],
)
def test_a_wrong_plugin_is_caught_with_a_problem_that_shows_it(plugin, text, fault):
    (verdict,) = verifying.verify_encoding(plugin(text), timeout=60)
    assert re.search(fault, verdict.fault) and "on the grid " in verdict.fault


def test_a_plugin_runs_on_several_jobs_and_takes_parameters(plugin):
    name = plugin(OPTIMISER, "a+b.py")
    assert set(solve(SQUARES, encoding=name, jobs=2)) == set(solve(SQUARES))
    assert count(SQUARES, encoding=f"{name}+slack=5").count == count(SQUARES).count + 5


def test_hints_are_applied_to_what_a_layout_plugin_finds(plugin):
    name, clues = plugin(LAYOUTS), ([1, 4, 6, 7, 8], [1, 2, 3, 4, 5])
    problem = LayoutProblem(
        5, 5, Numbering(*clues, lengths={"4A": 5}), symmetry="none", drawn=["#????"]
    )
    assert set(solve(problem, encoding=name)) == set(solve(problem)) != set()
    with pytest.raises(InputError, match="cannot honour style='british'"):
        list(solve(LayoutProblem(5, 5, style="british"), encoding=name))


def test_a_formula_is_exported(plugin):
    name = plugin(FORMULAS)
    assert b"\np cnf " in Exported(SQUARES, "cnf", name).as_bytes()
    assert [grid.rows for grid in solve(LayoutProblem(3, 3), encoding=name)] == [("...",) * 3]
    with pytest.raises(InputError, match="cannot hold hints"):
        Exported(LayoutProblem(3, 3, drawn=["..."]), "cnf", name).as_bytes()


def test_compare_runs_a_plugin_again_once_it_has_changed(plugin, tmp_path, without_plots):
    settings = {"encodings": [plugin(OPTIMISER), "auto"], "goal": "count"}
    first = compare({"square": SQUARES}, tmp_path, **settings)
    assert [each.encoding for each in first.results] == ["mine.py", "auto"] and not first.faults
    assert first.results[0].nodes > 0
    plugin(OPTIMISER.replace('"slack": 0', '"slack": 10'))
    second = compare({"square": SQUARES}, tmp_path, **settings)
    assert second.faults and second.results[1] == first.results[1]


def test_an_installed_package_offers_a_name(plugin, tmp_path, monkeypatch, without_plots):
    plugin(BACKTRACK, "someones_encoding.py")
    (record := tmp_path / "someones-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: someones\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(
        "[crossword_cp.encodings]\nnaive = someones_encoding\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    results = compare(
        {"square": SQUARES}, tmp_path / "out", encodings=["naive"], goal="all"
    ).results
    assert results[0].count == count(SQUARES).count
    with pytest.raises(InputError, match=r"unknown encoding 'nave'.*naive"):
        choose("nave", REGISTRIES["fill"])


def test_a_built_in_name_looks_for_no_plugin(monkeypatch):
    monkeypatch.setitem(sys.modules, "crossword_cp.solvers.extensions.plugins", None)
    assert choose("mdd+glucose4", REGISTRIES["fill"]).settings == {"solver": "glucose4"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = 1\n1 / 0", "line 2: .*ZeroDivisionError"),
        ("def (", "SyntaxError"),
        (LAYOUTS, "no function fills"),
    ],
)
def test_a_plugin_that_cannot_be_used(plugin, text, cause):
    with pytest.raises(InputError, match=cause):
        choose(plugin(text), REGISTRIES["fill"])


def test_parameters_reach_the_solver():
    name = "table+linearization_level=2+search_branching=portfolio_search+cp_model_presolve=true"
    tuned = make_solver(
        Run(parameters=dict(choose(name, REGISTRIES["fill"]).parameters))
    ).parameters
    assert (tuned.linearization_level, tuned.cp_model_presolve) == (2, True)
    assert tuned.search_branching.name == "PORTFOLIO_SEARCH"
    bitset = choose("bitset+first_restart=2.5+probes=[[0.5,10]]", REGISTRIES["fill"])
    assert dict(bitset.parameters) == {"first_restart": 2.5, "probes": ((0.5, 10),)}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("bitset+first_widht=3", "did you mean first_width"),
        ("bitset+first_width=wide", "a whole number"),
        ("table+num_workers=8", "no parameter"),
        ("table+fix_variables_to_their_hinted_value=true", "no parameter"),
        ("table+disable_constraint_expansion=true", "no parameter"),
        ("table+FIXED_SEARCH=fixed_search", "no parameter"),
        ("table+search_branching=best", "one of AUTOMATIC_SEARCH"),
        ("mdd+restarts=1", "no parameter"),
    ],
)
def test_a_bad_parameter(name, cause):
    with pytest.raises(InputError, match=cause):
        choose(name, REGISTRIES["fill"])


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("bitset+a=/../mark.py", ("bitset", ["a=/../mark.py"])),
        ("mine.py+a=other.py", ("mine.py", ["a=other.py"])),
        ("a+b.py+eager", ("a+b.py", ["eager"])),
        ("runs/a+b=1/mine.py", ("runs/a+b=1/mine.py", [])),
    ],
)
def test_a_parameters_value_is_never_the_path_of_a_plugin(name, parts):
    assert split_name(name) == parts


def test_a_parameter_that_cannot_list_still_finds_one_solution():
    name = "table+interleave_search=true"
    assert len(list(solve(SQUARES, encoding=name, limit=1))) == 1
    with pytest.raises(InputError, match="cannot list or count solutions with interleave_search"):
        count(SQUARES, encoding=name)


def test_a_value_that_the_solver_refuses_is_an_error_of_the_input():
    with pytest.raises(InputError, match=r"CP-SAT refuses.*solution_pool_size"):
        count(SQUARES, encoding="table+solution_pool_size=0")


def test_a_parameter_may_be_text():
    assert count(SQUARES, encoding="table+name=mine").count == count(SQUARES).count
