"""Ctrl-C, closed pipes, memory caps and terminals, with real processes."""

import json
import os
import pty
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from conftest import COMMAND
from processes import living_members

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's process controls")

ENDLESS = {
    "bitset": ["fill", "grid", "--all", "--encoding", "bitset"],
    "table": ["fill", "grid", "--all", "--encoding", "table"],
    "sat": ["layout", "--size", "13", "--all", "--encoding", "sat"],
}


@pytest.fixture
def start(tmp_path):
    (tmp_path / "grid").write_text("....#....\n" * 3)
    (tmp_path / "open").write_text(("." * 9 + "\n") * 9)
    started = []

    def start(*arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0} | options
        command = [*COMMAND, *arguments]
        started.append(subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *((encoding, "SIGINT") for encoding in ENDLESS),
        ("bitset", "SIGTERM"),
        ("sat", "SIGTERM"),
        ("sat", "SIGHUP"),
    ],
)
def test_an_interrupt_keeps_what_was_found_and_leaves_no_process(start, tmp_path, encoding, name):
    process = start(*ENDLESS[encoding], "--json", "-o", "kept")
    seen = [process.stdout.readline() for _ in range(3)]
    # As `timeout` does.
    process.send_signal(signal.Signals[name])
    os.killpg(process.pid, signal.Signals[name])
    out, err = process.communicate(timeout=30)
    *grids, summary = map(json.loads, seen + out.splitlines())
    assert (process.returncode, err) == (130, b"")
    assert (summary["status"], summary["complete"]) == ("interrupted", False)
    assert summary["count"] == len(grids) == len((tmp_path / "kept").read_text().split("\n\n"))
    assert living_members(process.pid) == []


def test_sigterm_keeps_the_best_fill(start):
    process = start("fill", "grid", "--best", "--timeout", "100", "--jobs", "1")
    assert b"score" in process.stderr.readline()
    process.terminate()
    out, err = process.communicate(timeout=30)
    assert process.returncode == 130 and b"the best fill so far" in err
    assert len(out.split()) == 3 and b"." not in out


def test_under_nohup_a_hang_up_is_ignored(start):
    arguments = (*ENDLESS["bitset"][:2], "--limit", "5000", "--json", "--jobs", "1")
    process = start(*arguments, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    process.stdout.readline()
    process.send_signal(signal.SIGHUP)
    assert json.loads(process.communicate(timeout=60)[0].splitlines()[-1])["count"] == 5000


@pytest.mark.parametrize("encoding", ["table", "sat"])
def test_the_solver_does_not_outlive_a_killed_command(start, encoding):
    process = start(*ENDLESS[encoding])
    process.stdout.readline()
    process.kill()
    process.wait()
    for _ in range(300):
        if living_members(process.pid):
            time.sleep(0.1)
    assert living_members(process.pid) == []


@pytest.mark.parametrize("encoding", ["bitset", "sat"])
def test_a_closed_pipe_ends_quietly(start, encoding):
    process = start(*ENDLESS[encoding])
    process.stdout.readline()
    process.stdout.close()
    assert (process.stderr.read(), process.wait(30)) == (b"", 141)


@pytest.mark.parametrize(
    ("megabytes", "encoding"), [(60, "bitset"), (250, "table"), (900, "table")]
)
def test_a_memory_cap_gives_out_of_memory(start, tmp_path, megabytes, encoding):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))

    arguments = ["fill", "open", "--count", "--json", "--timeout", "60", "--encoding", encoding]
    uncached = os.environ | {"CROSSWORD_CP_CACHE": str(tmp_path)}
    process = start(*arguments, preexec_fn=cap, env=uncached)
    out, err = process.communicate(timeout=90)
    assert (process.returncode, err) == (3, b"")
    assert json.loads(out)["status"] == "out-of-memory"


def on_a_terminal(start, *arguments, **options):
    ours, theirs = pty.openpty()
    start(*arguments, stdout=theirs, stderr=theirs, **options)
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    return shown


def test_a_terminal_gets_numbered_drawings_in_its_own_encoding(start):
    assert "┌1──┬2──┬3──┐" in on_a_terminal(start, "layout", "--size", "3").decode()
    latin = os.environ | {"PYTHONIOENCODING": "latin-1"}
    assert b"+1--+2--+3--+" in on_a_terminal(start, "layout", "--size", "3", env=latin)


def test_long_work_shows_progress_on_a_terminal_only(start):
    arguments = ("fill", "open", "--timeout", "4")
    piped = start(*arguments)
    assert b" s, searching" in on_a_terminal(start, *arguments)
    assert b"searching" not in piped.communicate()[1]
