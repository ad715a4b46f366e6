"""The lab's trials run in the same kind of child as any search, under caps of their own."""

import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from crossword_cp import LayoutProblem
from crossword_cp.experiments.instances import Instance
from crossword_cp.experiments.trial.command import Command
from crossword_cp.experiments.trial.process import Trial, run_trial

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="trials need CPU timers")


def trial_of(solver, memory=4000):
    instance = Instance("i", LayoutProblem(4, 4))
    names = {"group": "g", "goal": "first", "encoding": "e"}
    return Trial(instance=instance, solver=solver, seed=0, timeout=60.0, memory=memory, **names)


def plug_in(folder, body):
    source = f"import os, sys, time\ndef layouts(task):\n    {body}\n    yield from ()\n"
    (folder / "plug.py").write_text(source)
    return str(folder / "plug.py")


def test_the_memory_cap_holds_a_silent_solver_without_linuxs_figures(tmp_path, monkeypatch):
    monkeypatch.setattr("crossword_cp.experiments.trial.machine._system_fact", lambda *_: None)
    solver = plug_in(tmp_path, "held = b'x' * 2**28; time.sleep(60); os._exit(1)")
    result = run_trial(trial_of(solver, memory=150))
    assert result.status == "out-of-memory" and result.peak_megabytes > 150


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("print('tracing\\n' * 50_000, file=sys.stderr); allocate()", "NameError"),
        ("os.kill(os.getpid(), 9)", "killed within its memory cap"),
    ],
)
def test_a_failure_within_the_caps_is_an_error(tmp_path, body, cause):
    result = run_trial(trial_of(plug_in(tmp_path, body)))
    assert result.status == "error" and cause in result.error


def test_an_outside_solver_does_not_outlive_a_killed_comparison(tmp_path):
    note = tmp_path / "pid"
    program = "import os, sys, time; print(os.getpid(), file=open(sys.argv[1], 'w'), flush=True)"
    rival = Command((sys.executable, "-c", f"{program}; time.sleep(60)", str(note), "{cnf}"), ".")
    script = f"from {Path(__file__).stem} import *; run_trial(trial_of({rival!r}))"
    with subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parent) as caller:
        while caller.poll() is None and not (note.exists() and note.read_text()):
            time.sleep(0.05)
        solver = psutil.Process(int(note.read_text()))
        caller.kill()
    deadline = time.monotonic() + 20
    with pytest.raises(psutil.NoSuchProcess):
        while time.monotonic() < deadline:
            if solver.status() == psutil.STATUS_ZOMBIE:
                raise psutil.ZombieProcess(solver.pid)
            time.sleep(0.05)
