"""What every wheel must pass, on every platform. It needs nothing else of the source tree."""

import json
import socket
import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from importlib.machinery import ExtensionFileLoader
from importlib.util import find_spec
from itertools import product

import psutil
import pytest

import crossword_cp as cw
from crossword_cp.native import is_compiled, kernels
from crossword_cp.solvers.memory import memory_budget

COMMAND = [sys.executable, "-m", "crossword_cp"]
WORDS = ["".join(letters) for letters in product("ABC", repeat=3)]
EVERY_SQUARE = ("grid", "--words", "words", "--allow-repeats")
SQUARES = 3**9

needs_cp_sat = pytest.mark.skipif(not find_spec("ortools"), reason="OR-Tools is not installed")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    (tmp_path / "grid").write_text("...\n" * 3)
    (tmp_path / "words").write_text("\n".join(WORDS))
    monkeypatch.setenv("CROSSWORD_CP_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    done = subprocess.run([*COMMAND, *arguments, "--json"], capture_output=True, timeout=240)
    assert (done.returncode, done.stderr) == (0, b"")
    *records, summary = map(json.loads, done.stdout.splitlines())
    return [record["grid"] for record in records], summary


def start(*arguments):
    return subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def test_every_kernel_is_compiled_and_loads():
    assert {"crossword_cp.native.fill._search", "crossword_cp.native.layout._diagram"} < {
        *kernels()
    }
    for name in kernels():
        assert isinstance(import_module(name).__spec__.loader, ExtensionFileLoader), name
    assert is_compiled()


@needs_cp_sat
def test_cp_sat_fills():
    [rows], summary = run("fill", "grid", "--words", "words", "--encoding", "table")
    entries = {*rows, *map("".join, zip(*rows, strict=True))}
    assert len(entries) == 6 and entries < set(WORDS) and summary["encoding"] == "table"


def test_the_bundled_list_fills():
    [rows], _ = run("fill", "grid")
    assert {*rows, *map("".join, zip(*rows, strict=True))} < set(cw.read_words())


def test_a_fill_is_printed_with_the_bundled_fonts(tmp_path):
    command = [*COMMAND, "fill", "grid", "--words", "words", "-o", "fill.pdf"]
    assert b"there is no clue" in subprocess.run(command, capture_output=True, check=True).stderr
    assert b"/FontFile2" in (tmp_path / "fill.pdf").read_bytes()


def test_bitset_counts():
    _, summary = run("fill", *EVERY_SQUARE, "--count", "--encoding", "bitset", "--jobs", "2")
    assert (summary["count"], summary["complete"]) == (SQUARES, True)


@pytest.mark.parametrize("encoding", ["sat", "frontier"])
def test_a_layout_is_rebuilt(encoding):
    clues = ("--size", "5", "--across", "1,4,6,7,8", "--down", "1,2,3,4,5", "--start", "2")
    grids, summary = run("layout", *clues, "--all", "--encoding", encoding)
    assert grids == [["#...#", ".....", ".....", ".....", "#...#"]] and summary["complete"]


def test_a_checkpoint_is_locked_while_in_use_and_resumes_after_a_kill(tmp_path):
    arguments = ("fill", *EVERY_SQUARE, "--all", "--checkpoint", "kept")
    # Its output is more than a pipe holds, so it cannot end before it is killed.
    with start(*arguments) as first:
        first.stdout.readline()
        with start(*arguments) as second:
            complaint = second.communicate()[1]
        first.kill()
    assert second.returncode == 2 and b"another search" in complaint
    begun = (tmp_path / "kept").read_bytes().rpartition(b"\n")[0]
    grids, summary = run(*arguments)
    assert len(grids) == len(set(map(tuple, grids))) == SQUARES and summary["complete"]
    assert b'"found":[[' in begun and (tmp_path / "kept").read_bytes().startswith(begun)


def test_a_reader_that_leaves_ends_the_command_quietly():
    with start("fill", *EVERY_SQUARE, "--all") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == (b"", 141)


STUBBORN = """
import re, socket

def hold_the_interpreter(port, run):
    witness = socket.create_connection(("127.0.0.1", port))
    yield witness.fileno()
    re.fullmatch("(a+)+", "a" * 32 + "b")
"""
PARENT = """
import sys, stubborn
from crossword_cp.solvers.isolation import isolated
from crossword_cp.solvers.run import Run

for _ in isolated(stubborn.hold_the_interpreter, (int(sys.argv[1]),), Run()):
    print(flush=True)
"""


def test_a_child_that_runs_no_python_still_ends_with_a_killed_parent(tmp_path):
    """A pattern that backtracks for minutes holds the interpreter's lock, as a SAT solver does."""
    (tmp_path / "stubborn.py").write_text(STUBBORN)
    with socket.create_server(("127.0.0.1", 0)) as server:
        command = [sys.executable, "-c", PARENT, str(server.getsockname()[1])]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as parent:
            assert parent.stdout.readline()
            parent.kill()
        with server.accept()[0] as witness, suppress(ConnectionResetError):
            witness.settimeout(30)
            assert witness.recv(1) == b""


def test_the_memory_budget_is_at_most_half_of_the_machine(monkeypatch):
    monkeypatch.delenv("CROSSWORD_CP_MEMORY", raising=False)
    half = psutil.virtual_memory().total // 2
    # Only Linux has containers' limits.
    assert memory_budget() == half or (sys.platform == "linux" and 0 < memory_budget() < half)
