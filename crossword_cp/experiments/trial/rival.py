"""Run an outside solver: write its model, hold it to the caps, then decode and check its answer."""

import os
import resource
import signal
import subprocess
from bisect import bisect_left
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from time import monotonic
from typing import IO, Any

from crossword_cp.errors import InputError
from crossword_cp.experiments.export.answers import SolverOutput, answer_in
from crossword_cp.experiments.export.exported import Exported
from crossword_cp.experiments.export.whole_model import Problem
from crossword_cp.experiments.results import digest_of
from crossword_cp.experiments.trial.command import Command, Descendants
from crossword_cp.experiments.trial.process import Stopwatch, Trial
from crossword_cp.layout.checker import blocks_of
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.abilities import Exports
from crossword_cp.solvers.run import Run

_SECONDS_BETWEEN_LOOKS = 0.05
_SECONDS_TO_SPEAK = 2.0  # after SIGTERM, on which solvers print their best solution and effort
_LONGEST_IDLE = 60.0  # seconds; a process that only waits would never reach a cap on CPU time


@dataclass
class _Execution:
    """What an outside solver printed, and what it used."""

    output: str = ""
    complaint: str = ""
    seconds: float = 0.0
    megabytes: float = 0.0
    was_stopped: bool = False
    looks: list[tuple[int, float]] = field(default_factory=list)
    """At each look, the size of its output and its CPU seconds so far."""

    def seconds_to_print(self, size: int) -> float:
        at = bisect_left(self.looks, (size, 0.0))
        return min(self.looks[at][1], self.seconds) if self.looks[at:] else self.seconds


def measure_rival(trial: Trial, command: Command, watch: Stopwatch) -> None:
    exported = command.exported(trial.instance.problem, trial.goal)
    if exported.encoding:
        exported.encoding.load(Exports)
    watch.start(":".join([exported.form, *([exported.encoding.name] if exported.encoding else [])]))
    path = Path(gettempdir(), "model.xml" if exported.form == "xcsp" else f"model.{exported.form}")
    path.write_bytes(exported.as_bytes())
    watch.tell(**exported.sizes(), encode_seconds=(encoded := watch.seconds))
    watch.pause()
    arguments = command.filled_in(path, trial.seed)
    done = _execute(arguments, command.folder, trial.timeout - encoded, trial.memory)
    if not done.was_stopped:
        watch.resume(encoded + done.seconds)
    answer = answer_in(done.output, exported.form)
    watch.tell(done.megabytes, **answer.effort)
    try:
        watch.tell(**_outcome(trial, exported, answer, done, encoded))
    except InputError as error:
        watch.tell(status="error", error=str(error))


def _execute(arguments: list[str], folder: str, seconds: float, memory: int) -> _Execution:
    done, family, before = _Execution(), Descendants(os.getpid()), _seconds_of_children()
    with TemporaryFile() as output, TemporaryFile() as errors:
        process = subprocess.Popen(
            arguments, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
        )
        busy_at = monotonic()
        try:
            while not (done.was_stopped or _ends(process, _SECONDS_BETWEEN_LOOKS)):
                size, (used, megabytes) = os.fstat(output.fileno()).st_size, family.usage()
                if used > done.seconds:
                    done.seconds, busy_at = used, monotonic()
                elif monotonic() - busy_at > _LONGEST_IDLE:
                    raise TimeoutError(f"{arguments[0]} did nothing for {_LONGEST_IDLE:g} seconds")
                done.looks.append((size, done.seconds))
                done.megabytes = max(done.megabytes, megabytes)
                done.was_stopped = done.seconds >= seconds or done.megabytes > memory
            if done.was_stopped and done.megabytes <= memory:
                process.terminate()
                _ends(process, _SECONDS_TO_SPEAK)
        finally:
            family.signal(signal.SIGKILL)
        code = process.wait()
        done.seconds = max(done.seconds, _seconds_of_children() - before)
        output.seek(0)
        # One character for each byte, so that a place in the text is a size of the file.
        done.output = output.read().decode("latin-1")
        if done.was_stopped:
            done.output = done.output[: done.output.rfind("\n") + 1]
        done.complaint = f"exit status {code}: {_last_line(errors) or _last_line(output)}"[:300]
    return done


def _last_line(file: IO[Any]) -> str:
    """Read the last whole line of a file, whose writer may have been killed part-way."""
    file.seek(0)
    lines = [line for line in file if line.endswith(b"\n") and line.strip()]
    return str(lines[-1].decode(errors="replace").strip()) if lines else ""


def _ends(process: "subprocess.Popen[bytes]", seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None


def _seconds_of_children() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _outcome(
    trial: Trial, exported: Exported, answer: SolverOutput, done: _Execution, encoded: float
) -> dict[str, Any]:
    problem, goal = trial.instance.problem, trial.goal
    if done.was_stopped and goal != "best":
        return {"status": "timeout"}
    grids: dict[Grid, int] = {}
    for end, value in answer.solutions:
        grids.setdefault(exported.whole.decode(value), end)
    count = len(grids) if goal in ("all", "count") else min(len(grids), 1)
    outcome: dict[str, Any] = {"count": count}
    if goal == "best" and grids:
        tables = exported.tables
        trace: list[list[float]] = []
        for grid, end in grids.items():
            if (choice := tables.choice_in(grid)) is None:
                raise InputError("it gave a grid that is no fill of the problem")
            score = round(tables.total(choice), 6)
            if not trace or score > trace[-1][1]:
                seconds = min(encoded + done.seconds_to_print(end), trial.timeout)
                trace.append([round(seconds, 4), score])
        outcome |= {"score": trace[-1][1], "trace": trace}
    if done.was_stopped:
        return outcome | {"status": "timeout"}
    if goal == "count" and answer.count is not None:
        outcome["count"] = answer.count
    elif answer.is_refuted and grids:
        raise InputError(f"it gave a solution, and then said {answer.verdict!r}")
    elif not (grids or answer.is_refuted):
        raise InputError(f"it gave no answer; {done.complaint}")
    elif grids and goal != "first" and not answer.is_complete:
        wanted = "the best solution" if goal == "best" else "every solution, as minizinc -a does"
        raise InputError(f"it ended without saying that it had found {wanted}")
    elif goal == "all" and answer.count not in (None, len(grids)):
        raise InputError(f"it found {answer.count:,} solutions, but printed {len(grids):,}")
    if goal == "all":
        outcome["digest"] = digest_of(_with_letters(problem, grids))
    status = "solved" if outcome["count"] else "impossible"
    return outcome | {"status": status, "bound": outcome.get("score")}


def _with_letters(problem: Problem, grids: dict[Grid, int]) -> list[Grid]:
    """Add the letters that a layout's hints tell, so that it hashes as an encoding's does."""
    if not isinstance(problem, LayoutProblem):
        return list(grids)
    finder = LayoutFinder(problem, "auto", Run())
    return [finder.checked("".join(blocks_of(grid))) for grid in grids]
