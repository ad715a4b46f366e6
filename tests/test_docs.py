"""The manual and the examples, run as they are written."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from build_reference import commands, reference
from conftest import ROOT
from typer.main import get_command

import crossword_cp
from crossword_cp.cli.app import build

RUN = ["README.md", "examples/README.md"] + [
    f"docs/{name}.md" for name in ("guide", "generate", "fill", "layout", "census", "json")
]
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    *sorted(
        page for name in ("docs", "encodings", "examples") for page in ROOT.glob(f"{name}/*.md")
    ),
]
COMMANDS = dict(commands(get_command(build())))
OMITTED = "…"
# Which fill is found first, and which remedies a brief search verifies, is no promise.
MAY_DIFFER = re.compile(r"crossword-cp (explain|candidates|generate|fill(?!.* --(count|all)))")
ENCODING_AND_TIME = re.compile(r" \([\w+-]+, [\d.]+ s\)$")


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def transcript(page):
    """Each command of the page's `console` blocks, with the lines shown under it."""
    for block in re.findall(r"^```console\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE):
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = step.splitlines()
            yield command, shown


def shell(command, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=os.environ | {"PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=120,
    )


@pytest.mark.parametrize("page", RUN)
def test_commands_do_what_the_page_shows(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    steps = list(transcript(page))
    assert steps
    for command, shown in steps:
        done = shell(command, tmp_path)
        is_impossible = any(line.startswith("impossible") for line in shown)
        assert done.returncode == is_impossible, f"{command}\n{done.stdout}"
        if not MAY_DIFFER.match(command):
            printed = "\n".join(ENCODING_AND_TIME.sub("", x) for x in done.stdout.splitlines())
            expected = ".*".join(map(re.escape, re.split(f"\n?{OMITTED}\n?", "\n".join(shown))))
            assert re.search(expected, printed, re.DOTALL), f"{command}\n{done.stdout}"


def test_the_demo_runs(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    recipe = re.search(r"^demo:.*\n((?:\t.*\n)+)", text_of("Makefile"), re.MULTILINE)[1]
    for command in recipe.replace("$(BIN)/", "").replace("\\\n", "").splitlines():
        done = shell(command, tmp_path)
        assert done.returncode == 0
        assert len(re.findall(r"^[A-Z#.]{15}$", done.stdout, re.MULTILINE)) == 15


def test_the_python_examples_hold():
    results = doctest.testfile(str(ROOT / "docs/api.md"), module_relative=False, encoding="utf-8")
    assert results.attempted and not results.failed


def test_every_example_is_used_by_a_command_that_is_run():
    used = {
        word for page in RUN for command, _ in transcript(page) for word in shlex.split(command)
    }
    files = [
        path for path in (ROOT / "examples").rglob("*.*") if path.suffix not in (".md", ".pyc")
    ]
    assert {path.relative_to(ROOT).as_posix() for path in files} - used == set()


def test_the_command_reference_is_up_to_date():
    assert text_of("docs/reference.md") == reference(), "run scripts/build_reference.py"


def test_the_reference_names_every_public_name():
    named = set(re.findall(r"`(\w+)", text_of("docs/api.md")))
    assert set(crossword_cp.__all__) - named == set()


@pytest.mark.parametrize("name", COMMANDS)
def test_help_describes_each_option_and_has_an_example_that_parses(name):
    command = COMMANDS[name]
    assert all(parameter.help for parameter in command.params)
    example = re.search(f"Example: crossword-cp {name}(.*)", command.help)[1]
    with command.make_context(name, shlex.split(example)) as context:
        assert not context.args


def test_the_shell_is_offered_commands_and_options(tmp_path):
    def completed(words):
        line = f"COMP_WORDS='crossword-cp {words}' COMP_CWORD={len(words.split())}"
        return shell(f"{line} _CROSSWORD_CP_COMPLETE=complete_bash crossword-cp", tmp_path).stdout

    assert completed("la").split() == ["layout"]
    assert completed("fill --pan").split() == ["--pangram"]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text_of(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
