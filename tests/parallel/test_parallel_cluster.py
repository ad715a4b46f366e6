"""Real Dask schedulers and workers, all on loopback, some of them killed."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest
from conftest import COMMAND
from parallel_problems import ENDLESS, HOPELESS, SQUARES, stopped_at
from processes import living_members
from random_problems import all_fills, all_layouts

from crossword_cp import InputError, LayoutProblem, best, count, solve
from crossword_cp.parallel import cluster, head_start, layers, split
from crossword_cp.parallel.cluster import LocalCluster

distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's process controls")


class TwoWorkers(LocalCluster):
    def __init__(self):
        super().__init__(2)
        self.address = self.open()
        self.scheduler, *self.workers = self._processes
        with distributed.Client(self.address) as client:
            client.wait_for_workers(2, timeout=60)


@pytest.fixture(scope="module")
def lasting():
    with closing(TwoWorkers()) as started:
        yield started


@pytest.fixture(autouse=True)
def small_cubes(monkeypatch):
    monkeypatch.setattr(head_start, "SECONDS", 0)
    monkeypatch.setattr(split, "SOLUTIONS_PER_TURN", 100)
    monkeypatch.setattr(split, "SOLUTIONS_PER_ATTEMPT", 5)
    monkeypatch.setattr(split.Split, "have_overtaken", lambda *_: True)


def eventually(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.05)
    return False


def kill_once_it_has_a_task(client, address, pid):
    eventually(lambda: client.processing()[address])
    os.kill(pid, signal.SIGKILL)


def test_fills_and_layouts(lasting, tmp_path):
    counted = count(SQUARES, cluster=lasting.address, checkpoint=tmp_path / "kept")
    assert (counted.count, counted.complete) == (len(all_fills(SQUARES)), True)
    assert count(SQUARES, checkpoint=tmp_path / "kept").count == counted.count
    problem = LayoutProblem(5, 5)
    for encoding in ("frontier", "sat"):
        search = solve(problem, encoding=encoding, cluster=lasting.address)
        assert sorted(grid.rows for grid in search) == sorted(all_layouts(problem))


@pytest.mark.parametrize("rules", [{"allow_blank_edges": True}, {"style": "british"}])
def test_a_count_by_rows_resumes_on_a_cluster_and_from_it(rules, lasting, tmp_path, monkeypatch):
    monkeypatch.setattr(layers, "SHARES_PER_JOB", 2)
    problem, kept = LayoutProblem(9, 9, **rules), tmp_path / "kept"
    stopped_at("row 3", problem, by="blocks", checkpoint=kept)
    stopped_at("row 5", problem, by="blocks", checkpoint=kept, cluster=lasting.address)
    assert count(problem, by="blocks", checkpoint=kept).by == count(problem, by="blocks").by


def test_a_count_by_rows_survives_a_killed_worker(monkeypatch):
    monkeypatch.setattr(layers, "SHARES_PER_JOB", 2)
    with closing(TwoWorkers()) as doomed:
        victims = doomed.workers[:1]

        def kill_a_worker(progress):
            if "row 4" in progress.note and victims:
                victims.pop().kill()

        summary = count(LayoutProblem(11, 11), cluster=doomed.address, on_progress=kill_a_worker)
    assert (summary.count, summary.complete, victims) == (17_438_702, True, [])


def test_every_port_is_on_loopback(lasting):
    hosts = {
        connection.laddr.ip
        for process in (lasting.scheduler, *lasting.workers)
        for connection in psutil.Process(process.pid).net_connections()
    }
    assert hosts == {"127.0.0.1"}


def test_a_race_that_times_out_frees_the_workers(lasting):
    search = solve(HOPELESS, limit=1, cluster=lasting.address, timeout=1.5)
    assert list(search) == [] and search.summary.status == "timeout"
    with distributed.Client(lasting.address) as client:

        def running():
            return client.run(lambda dask_worker: len(dask_worker.active_keys)).values()

        assert eventually(lambda: not any(running()))


def test_the_best_fill(lasting):
    alone, together = best(SQUARES), best(SQUARES, cluster=lasting.address)
    assert list(alone) and list(together)
    assert (together.summary.score, together.summary.optimal) == (alone.summary.score, True)


def test_compare(lasting, cli, tmp_path):
    arguments = ["compare", "grid", "--words", "words", "--count", "--encoding", "bitset"]
    files = {"grid": "...\n" * 3, "words": "\n".join(SQUARES.words)}
    assert cli(*arguments, "--seeds", 3, "--cluster", lasting.address, **files).code == 0
    stored = (tmp_path / "compare-results" / "results.jsonl").read_text().splitlines()
    counts = sorted((each["seed"], each["count"]) for each in map(json.loads, stored))
    assert counts == [(seed, len(all_fills(SQUARES))) for seed in range(3)]


def test_a_killed_worker_loses_nothing_and_a_killed_scheduler_settles_nothing(tmp_path):
    with closing(TwoWorkers()) as doomed, distributed.Client(doomed.address) as client:

        def task_names(dask_scheduler):
            return str(list(dask_scheduler.tasks))

        pids = client.run(os.getpid)
        search, found = solve(SQUARES, cluster=doomed.address), []
        found += [next(search) for _ in range(300)]
        address, pid = next(iter(pids.items()))
        # Frozen between tasks, so that it is sure to die with the next one in hand.
        assert eventually(lambda: "_perform" not in client.run_on_scheduler(task_names))
        os.kill(pid, signal.SIGSTOP)
        killer = threading.Thread(target=kill_once_it_has_a_task, args=(client, address, pid))
        killer.start()
        found += search
        killer.join()
        assert sorted(fill.cells for fill in found) == sorted(all_fills(SQUARES))
        assert search.summary.complete
        client.close()

        with solve(ENDLESS, cluster=doomed.address, checkpoint=tmp_path / "kept") as search:
            next(search)
            doomed.scheduler.kill()
            with pytest.raises(ConnectionError, match=r"unfinished.*resumes from"):
                list(search)
        assert not search.summary.complete


def test_an_address_with_no_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            count(SQUARES, cluster="tcp://{}:{}".format(*unused.getsockname()))


@pytest.mark.parametrize(
    ("options", "sent"),
    [
        ("--jobs 2 --encoding bitset", signal.SIGINT),
        ("--jobs 2 --encoding support", signal.SIGINT),
        ("--jobs 1 --cluster local", signal.SIGINT),
        ("--jobs 1 --cluster local", signal.SIGKILL),
    ],
)
def test_a_stopped_command_leaves_no_process(tmp_path, options, sent):
    (tmp_path / "grid").write_text("...#...\n" * 3)
    command = [*COMMAND, "fill", "grid", "--all", "--json", "--checkpoint", "f", *options.split()]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        command, cwd=tmp_path, env=env, start_new_session=True, **pipes
    ) as process:
        try:
            first = process.stdout.readline()
            (os.killpg if sent == signal.SIGINT else os.kill)(process.pid, sent)
            out, err = process.communicate(timeout=30)
        finally:
            process.kill()
    assert eventually(lambda: not living_members(process.pid))
    if sent == signal.SIGINT:
        *grids, summary = map(json.loads, [first, *out.splitlines()])
        assert (process.returncode, err) == (130, b"")
        assert (summary["status"], summary["count"]) == ("interrupted", len(grids))


def test_a_local_scheduler_that_never_starts_does_not_outlast_the_time_out(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import time; time.sleep(3600)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    summary = count(SQUARES, cluster="local", jobs=1, timeout=1, checkpoint=tmp_path / "kept")
    assert (summary.status, summary.complete) == ("timeout", False)
