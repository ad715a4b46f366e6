"""Imports flow one way, and the plain path loads nothing heavy."""

import ast
import re
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter

import pytest
from conftest import ROOT

from crossword_cp.fill.encodings import ENCODINGS as FILL_ENCODINGS
from crossword_cp.layout.encodings import ENCODINGS as LAYOUT_ENCODINGS
from crossword_cp.native import is_compiled
from crossword_cp.solvers.abilities import Exports, Lists

PACKAGE = ROOT / "crossword_cp"
HEAVY = {"numpy", "ortools", "pandas", "pysat", "distributed", "fastapi", "matplotlib"}


def layers():
    """In the order of the table in the docs, so that the two cannot part."""
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    table = page.partition("| In `crossword_cp/`")[2].partition("\n\n")[0]
    cells = re.findall(r"^\| (`\w+(?:/|\.py)`[^|]*)\|", table, re.MULTILINE)
    return re.findall(r"`(\w+)", " ".join(cells))


def modules():
    return {
        ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
        for path in PACKAGE.rglob("*.py")
        if path.parent != PACKAGE or not path.name.startswith("__")
    }


@cache
def imports():
    """Each module and one that it imports, even inside a function or only for its types."""
    known, edges = modules(), set()
    for own, path in known.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                assert not node.level, f"{own} has a relative import"
                names = [f"{node.module}.{alias.name}" for alias in node.names]
            else:
                names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            for name in names:
                if found := re.match(r"(?:cython\.cimports\.)?crossword_cp\.([a-zA-Z].*)", name):
                    # A name from the top of the package is the public interface.
                    used = found[1] if found[1] in known else found[1].rpartition(".")[0] or "api"
                    edges |= {(own, used)} - {(own, own)}
    return edges


def layer_of(module):
    return module.partition(".")[0]


def importers_of(package):
    return {own for own, used in imports() if f"{used}.".startswith(f"{package}.")}


def test_imports_flow_one_way():
    order = layers()
    assert set(map(layer_of, modules())) == set(order)
    rank = {module: order.index(layer_of(module)) for edge in imports() for module in edge}
    assert {(own, used) for own, used in imports() if rank[used] > rank[own]} == set()


def test_no_modules_import_each_other_in_a_circle():
    graph = TopologicalSorter()
    for own, used in imports():
        graph.add(own, used)
    assert set(graph.static_order()) >= {"fill.solve", "parallel.pool"}


def test_solving_knows_no_file_format_and_compiled_code_no_crossword():
    solving = {"solvers", "fill", "layout", "construct", "parallel"}
    assert set(map(layer_of, importers_of("formats"))) & solving == set()
    assert {layer_of(used) for own, used in imports() if layer_of(own) == "native"} == {"native"}


def test_the_front_ends_use_only_the_public_names_and_plain_data():
    allowed = {"api", "errors", "puzzle"}
    # The page runs each task in a child process, so that it can be stopped.
    children = {("web.worker", "solvers.isolation"), ("web.worker", "solvers.run")}
    reaching = {
        (own, used)
        for own, used in imports()
        if layer_of(own) in ("cli", "web") and layer_of(used) not in ("cli", "web")
        if layer_of(used) not in allowed or used.startswith("api.")
    }
    assert reaching - children == set()


def test_layouts_know_nothing_of_fills():
    assert "layout" not in set(map(layer_of, importers_of("fill")))


def test_the_bitset_search_is_reached_only_through_its_abilities():
    package = "fill.encodings.bitset"
    assert {own for own in importers_of(package) if not own.startswith(package)} == set()


@pytest.mark.parametrize("encoding", [*FILL_ENCODINGS, *LAYOUT_ENCODINGS], ids=lambda e: e.name)
def test_an_encoding_has_what_it_declares(encoding):
    module = encoding.load(Lists)
    for ability in (Lists, *encoding.abilities, *[Exports] * bool(encoding.exports)):
        for name in (name for name in vars(ability) if not name.startswith("_")):
            assert callable(getattr(module, name))


@pytest.mark.skipif(not is_compiled(), reason="the other searches are libraries")
@pytest.mark.parametrize(
    "arguments",
    [
        "fill examples/themed.txt --min-score 50",
        "layout examples/diagramless.txt --size 15",
    ],
)
def test_the_plain_path_loads_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "crossword_cp", *arguments.split()]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    loaded = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "crossword_cp" in loaded and loaded & HEAVY == set()
