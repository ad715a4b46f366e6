"""Imports flow one way, and the plain path loads nothing heavy."""

import ast
import re
import subprocess
import sys

import pytest
from conftest import ROOT

from crossword_cp.native import is_compiled

PACKAGE = ROOT / "crossword_cp"
HEAVY = {"numpy", "ortools", "pandas", "pysat", "distributed", "fastapi", "pydantic", "matplotlib"}


def layers():
    """In the order of the table in the docs, so that the two cannot part."""
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    cells = re.findall(r"^\| (`\w+(?:/|\.py)`[^|]*)\|", page, re.MULTILINE)
    return re.findall(r"`(\w+)", " ".join(cells))


def layer_of(module):
    return module.split(".")[0]


def imports():
    """Each file, its layer, and a layer that it imports, even inside a function."""
    for path in PACKAGE.rglob("*.py"):
        file = path.relative_to(PACKAGE)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} has a relative import"
                names = [f"{node.module}.{alias.name}" for alias in node.names]
            else:
                names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            for name in names:
                found = re.match(r"(?:cython\.cimports\.)?crossword_cp\.([a-zA-Z].*)", name)
                if found and not file.parts[0].startswith("__"):
                    yield (
                        str(file),
                        layer_of(".".join(file.with_suffix("").parts)),
                        layer_of(found[1]),
                    )


def test_imports_flow_one_way():
    order = layers()
    present = {path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py")}
    assert {name.removesuffix(".py") for name in present} - {"__init__", "__main__"} == set(order)
    # A name that is no layer comes from the top of the package, so it is the public interface.
    upward = {
        (file, used)
        for file, own, used in imports()
        if order.index(used if used in order else "api") > order.index(own)
    }
    assert upward == set()


def test_solving_knows_no_file_format_and_compiled_code_no_crossword():
    solving = {"solvers", "search", "explanation", "fill", "layout", "parallel", "api"}
    edges = {(own, used) for _, own, used in imports() if own != used}
    assert {own for own, used in edges if used == "formats"} & solving == set()
    assert {used for own, used in edges if own == "native"} == set()


@pytest.mark.skipif(not is_compiled(), reason="the other searches are libraries")
@pytest.mark.parametrize(
    "arguments",
    [
        "--version",
        "--help",
        "fill examples/themed.txt --min-score 50",
        "layout examples/diagramless.txt --size 15",
    ],
)
def test_the_plain_path_loads_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "crossword_cp", *arguments.split()]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    loaded = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "typer" in loaded and loaded & HEAVY == set()
