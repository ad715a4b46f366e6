"""Run a task in a child process, so that it can be stopped at once and cannot stall the server."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any, cast

from crossword_cp import InputError, InputWarning, Progress
from crossword_cp.solvers.isolation import isolated
from crossword_cp.solvers.run import REPORT_INTERVAL, OutOfTime, Run
from crossword_cp.web.bodies import Limits, TaskBody
from crossword_cp.web.wording import Reply, reworded

TaskFunction = Callable[[Any, Limits], Iterator[Reply]]
Event = dict[str, Any]
"""One line of a response. It has one key: `progress`, `note`, `result` or `error`."""

# A task keeps its own clock and reports what it has. One that overruns by this much is killed.
_GRACE_SECONDS = 10.0


class _Unwanted(Exception):
    """The client has left, or the server is closing."""


def work(
    task: TaskFunction,
    body: TaskBody,
    most_seconds: float,
    emit: Callable[[Event], None],
    is_wanted: Callable[[], bool],
) -> None:
    """Emit the task's events until it ends or is no longer wanted."""
    seconds = min(body.seconds or most_seconds, most_seconds)
    if body.seconds and body.seconds > most_seconds:
        emit({"note": f"the time limit was cut to {seconds:g} s, the most this server allows"})
    reported = 0.0

    def report(progress: Progress) -> None:
        nonlocal reported
        if not is_wanted():
            raise _Unwanted
        if progress.seconds >= reported + REPORT_INTERVAL:
            reported = progress.seconds
            emit({"progress": {"seconds": round(reported, 1), "note": progress.note}})

    run = Run(timeout=seconds + _GRACE_SECONDS, on_progress=report)
    try:
        with closing(isolated(_events, (task, body, seconds), run)) as events:
            for event in events:
                run.tick()
                emit(event)
                # This may be the last result, which no report of progress is to follow.
                reported = run.seconds
    except InputError as error:
        emit({"error": reworded(error.args[0])})
    except OutOfTime:
        emit({"error": f"this was stopped after {run.seconds:.0f} s, before it had an answer"})
    except MemoryError:
        emit({"error": "this ran out of memory before it had an answer"})
    except _Unwanted:
        emit({"error": "the server was stopped"})
    except Exception:
        emit({"error": "an internal error; the terminal of `crossword-cp serve` has the details"})
        raise


def _events(task: TaskFunction, body: TaskBody, seconds: float, run: Run) -> Iterator[Event]:
    """Run the task in the child. Its warnings become notes; no other task shares the process."""
    run = replace(run, timeout=seconds)
    run.start()

    def limits() -> dict[str, Any]:
        return {"timeout": run.remaining, "on_progress": run.on_progress}

    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", InputWarning)
        for result in task(body, limits):
            yield from ({"note": reworded(cast(Warning, each.message).args[0])} for each in notes)
            notes.clear()
            yield {"result": result}
