"""Calls in a child process: what comes back, and what is said when the child fails."""

import os
import sys
import textwrap
import uuid

import pytest

from crossword_cp.solvers import isolation
from crossword_cp.solvers.child import ChildCrashed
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


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("yield allocate(memory, resource)", "NameError"),
        ("raise RuntimeError('cannot allocate a resource: out of memory')", "RuntimeError"),
        ("import memory_profiler_that_is_absent", "ModuleNotFoundError"),
        ("raise EOFError('memory')", "EOFError"),
        ("sys.exit('no memory of that')", "SystemExit"),
        ("yield lambda: 'memory'", "lambda"),
        ("os.write(2, b'caught std::bad_alloc, freed memory'); os._exit(3)", "status 3"),
        ("os.write(2, b'memory pool allocated'); os.abort()", "memory pool allocated"),
    ],
)
def test_a_crash_is_not_lack_of_memory_whatever_it_says(function_of, body, cause):
    with pytest.raises(ChildCrashed, match=cause):
        list(in_child(function_of(body), run=Run(timeout=60)))


# It leaves the child 2 MB of address space beyond what it holds.
CAP = """
import resource, psutil
size = psutil.Process().memory_info().vms + (2 << 20)
resource.setrlimit(resource.RLIMIT_AS, (size, size))
"""
EXHAUSTIONS = {
    "python": "bytearray(1 << 60)",
    "numpy": "import numpy; numpy.empty(1 << 60, 'u1')",
    "system call": "import mmap; mmap.mmap(-1, 1 << 60)",
    "uncaught bad_alloc": "import ctypes as c; c.CDLL('libstdc++.so.6')._Znwm(c.c_size_t(1 << 60))",
    "the kernel's kill": "os.kill(os.getpid(), signal.SIGKILL)",
    "no room for a library": CAP + "import numpy",
    "no room for a thread": CAP + "import threading; threading.Thread(target=int).start()",
}


@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and libraries")
@pytest.mark.parametrize("kind", EXHAUSTIONS)
def test_real_exhaustion_is_lack_of_memory(function_of, kind):
    with pytest.raises(MemoryError):
        list(in_child(function_of(EXHAUSTIONS[kind]), run=Run(timeout=60)))


@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits")
def test_a_bug_under_a_tight_limit_is_still_a_bug(function_of):
    with pytest.raises(ChildCrashed, match="NameError"):
        list(in_child(function_of(CAP + "allocate()"), run=Run(timeout=60)))


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_talkative_child_is_not_held_up(function_of, stream):
    name = function_of(f"print('tracing\\n' * 500_000, file=sys.{stream}); yield 'done'")
    assert list(in_child(name, run=Run(timeout=60))) == ["done"]


def test_only_the_last_words_of_a_talkative_child_are_reported(function_of):
    name = function_of("print('tracing\\n' * 500_000, 'the end', file=sys.stderr); os._exit(1)")
    with pytest.raises(ChildCrashed, match=r"the end$") as caught:
        list(in_child(name, run=Run(timeout=60)))
    assert len(str(caught.value)) < 3000
