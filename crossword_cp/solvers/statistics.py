"""What an encoding tells an experiment about the models that it builds."""

from time import process_time, thread_time

from crossword_cp.solvers.run import Run


def cpu_seconds() -> float:
    # While a CPU timer is set, Linux updates the process's clock only at each tick, or at this.
    thread_time()
    return process_time()


def start_encoding(run: Run) -> None:
    """Count CPU time as encoding, from now until `record_model`."""
    run.progress.statistics["encoding_since"] = cpu_seconds()


def record_model(run: Run, **sizes: int) -> None:
    """Record a model's `variables`, `clauses` or `tuples`, between encoding and solving.

    It reports at once, since the process may be stopped before the solver next returns.
    """
    figures, now = run.progress.statistics, cpu_seconds()
    spent = figures.get("encode_seconds", 0.0) + now - figures.pop("encoding_since", now)
    figures.update(sizes, encode_seconds=spent)
    run.tick(run.progress.note)
