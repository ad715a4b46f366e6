"""Calls in a child process: what comes back, and what is said when the child fails."""

import os
import sys
import textwrap
import uuid

import pytest

from crossword_cp.solvers import isolation
from crossword_cp.solvers.isolation import in_child
from crossword_cp.solvers.run import Run


@pytest.fixture
def function_of(tmp_path, monkeypatch):
    """Write a function `work(*given, run)` with this body, and give its name for `in_child`."""
    monkeypatch.syspath_prepend(tmp_path)
    # A child that is already running does not have that folder on its path.
    monkeypatch.setattr(isolation, "_idle", [])

    def write(body):
        module = f"work_{uuid.uuid4().hex}"
        body = textwrap.indent(textwrap.dedent(body), "    ")
        source = f"import os, signal, sys\ndef work(*given):\n    *given, run = given\n{body}\n"
        (tmp_path / f"{module}.py").write_text(source)
        return f"{module}:work"

    yield write
    for child in isolation._idle:
        child.kill()


def test_only_the_child_imports_the_function(function_of):
    name = function_of("yield sum(given), run.seed, os.getpid()")
    ((total, seed, process),) = in_child(name, 2, 3, run=Run(seed=7))
    assert (total, seed) == (5, 7) and process != os.getpid()
    assert name.partition(":")[0] not in sys.modules


def test_a_child_stops_at_what_is_wanted_and_serves_the_next_call(function_of):
    name = function_of("while True: yield os.getpid()")
    first = list(in_child(name, run=Run(wanted=3)))
    assert list(in_child(name, run=Run(wanted=2))) == first[:2] and len(first) == 3
