"""The lab's pages stay in step with the registry, the suites, the file formats and the code."""

import re
import runpy
from dataclasses import fields
from types import SimpleNamespace

import pytest
from conftest import ROOT
from random_problems import all_layouts

from crossword_cp.experiments.export.exported import REGISTRIES
from crossword_cp.experiments.groups import instances_of
from crossword_cp.experiments.plan import plan
from crossword_cp.experiments.records import FIELDS
from crossword_cp.experiments.report.agreement import faults
from crossword_cp.experiments.results import Result, read_results
from crossword_cp.experiments.suite import KEYS, Group, read_suite
from crossword_cp.solvers.encoding import AXES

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
    manual, names = (
        MANUAL.read_text("utf-8"),
        [*KEYS, *FIELDS, *(f.name for f in fields(Result))],
    )
    assert [name for name in names if f"`{name}`" not in manual] == []
    assert [each for axis in AXES.values() for each in axis if f"`{each}`" not in README] == []


def test_the_suite_in_the_manual(tmp_path):
    (tmp_path / "suite.toml").write_text(listing_in(MANUAL, "toml").replace('"minizinc"', '"true"'))
    assert len(plan(read_suite(str(tmp_path / "suite.toml")))) == 2 * 2 * (2 + 2 + 1)


def test_the_instance_in_the_manual(tmp_path):
    (tmp_path / "one.jsonl").write_text(listing_in(MANUAL, "json"))
    (instance,) = instances_of(
        Group(name="g", problem="layout", instances=str(tmp_path / "one.jsonl"))
    )
    assert instance.expected == len(all_layouts(instance.problem))


@pytest.mark.parametrize("suite", SCRIPT.SUITES)
def test_a_generated_page_shows_every_group_of_the_stored_results(suite):
    results = read_results(LAB / "results" / f"{suite}.jsonl")
    groups = read_suite(str(LAB / "suites" / f"{suite}.toml")).groups
    assert {each.group for each in results} == {each.name for each in groups}
    assert (LAB / "results" / f"{suite}.md").read_text("utf-8") == SCRIPT.page(suite, results)
    assert f"(results/{suite}.md)" in README and not any(faults(results))
