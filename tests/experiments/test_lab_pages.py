"""The lab's pages stay in step with the registry, the suites, the file formats and the code."""

import re
import runpy
import shutil
from dataclasses import fields, replace
from types import SimpleNamespace

import pytest
from conftest import ROOT
from random_problems import all_fills, fill_problem

from crossword_cp.experiments.export.exported import REGISTRIES
from crossword_cp.experiments.plan import plan
from crossword_cp.experiments.results import Result, append_result, read_results
from crossword_cp.experiments.settings import Group
from crossword_cp.experiments.suite import read_suite
from crossword_cp.fill.tabulate import tabulate
from crossword_cp.solvers.encoding import AXES
from crossword_cp.solvers.run import Run

LAB, MANUAL = ROOT / "encodings", ROOT / "docs" / "experiments.md"
README = (LAB / "README.md").read_text("utf-8")
SCRIPT = SimpleNamespace(**runpy.run_path(str(ROOT / "scripts" / "publish_results.py")))
HEADINGS = ["Variables", "Constraints", "Size", "Example", "When it wins"]


def listing_in(page, language):
    return re.search(f"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)[1]


@pytest.mark.parametrize("problem", REGISTRIES)
def test_each_encoding_has_one_page(problem):
    pages = list((LAB / problem).iterdir())
    assert {page.name for page in pages} == {f"{each.name}.md" for each in REGISTRIES[problem]}
    for page in pages:
        assert re.findall("^## (.*)", page.read_text("utf-8"), re.MULTILINE) == HEADINGS, page
        assert f"]({problem}/{page.name})" in README


def test_links_lead_somewhere():
    for page in [MANUAL, *LAB.rglob("*.md")]:
        for path, anchor in re.findall(r"\]\(([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            if anchor:
                headings = re.findall("^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
                assert anchor in [re.sub("[^a-z0-9 -]", "", h).replace(" ", "-") for h in headings]


def test_every_key_field_and_choice_is_described():
    manual = MANUAL.read_text("utf-8")
    assert [f.name for f in (*fields(Group), *fields(Result)) if f"`{f.name}`" not in manual] == []
    assert [each for axis in AXES.values() for each in axis if f"`{each}`" not in README] == []


def test_the_suite_in_the_manual(tmp_path):
    (tmp_path / "suite.toml").write_text(listing_in(MANUAL, "toml"))
    assert len(plan(read_suite(str(tmp_path / "suite.toml")))) == 2 * (2 * 3 + 3 * 3)


def test_the_encoding_in_the_guide(tmp_path):
    (tmp_path / "forbid.py").write_text(listing_in(LAB / "adding.md", "python"))
    solutions = runpy.run_path(str(tmp_path / "forbid.py"))["solutions"]
    for problem in map(fill_problem, range(60)):
        tables = tabulate(problem)
        found = [tables.decode(each, problem.grid).cells for each in solutions(tables, Run())]
        assert sorted(found) == sorted(all_fills(problem))


def test_the_readme_shows_every_group_of_every_suite():
    suites = {name: read_suite(str(LAB / "suites" / f"{name}.toml")) for name in SCRIPT.SUITES}
    groups = {f"{name}/{group.name}" for name, suite in suites.items() for group in suite.groups}
    assert {found[2] for found in SCRIPT.BLOCK.finditer(README)} == {*groups, "machine", "auto"}


def test_the_readme_shows_the_stored_results(tmp_path):
    shutil.copytree(LAB, tmp_path / "lab")
    SCRIPT.publish(tmp_path / "lab")
    assert (tmp_path / "lab" / "README.md").read_text("utf-8") == README


def test_publishing_replaces_only_what_lies_between_the_marks(tmp_path):
    run = read_results(ROOT / "tests" / "frozen" / "lab" / "results-v1.jsonl")[-1]
    (tmp_path / "results").mkdir()
    for group, times in (("a", (3.0, 1.0, 5.0)), ("b", (3.0, 5.0, 2.0))):
        for name, seconds in zip(("auto", "x", "y"), times, strict=True):
            stored = replace(run, group=group, encoding=name, seconds=seconds)
            append_result(tmp_path / "results" / "fill.jsonl", stored)
    marks = ("fill/a: standings cactus", "auto")
    blocks = "".join(f"<!-- results {mark} -->\nstale\n<!-- end -->\nkept\n" for mark in marks)
    (tmp_path / "README.md").write_text(blocks)
    SCRIPT.publish(tmp_path)
    text = (tmp_path / "README.md").read_text()
    assert "stale" not in text and text.count("kept") == 2
    assert "| x | 1/1 | 0 | 1.00 |" in text and "| fill | x, y | 1.50 | 3.00 | 2.00 |" in text
    assert "(results/a-cactus.svg)" in text and (tmp_path / "results" / "a-cactus.svg").exists()
