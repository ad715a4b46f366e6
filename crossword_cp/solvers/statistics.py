"""What an encoding tells an experiment about the model that it has built."""

from time import process_time

from crossword_cp.solvers.run import Run


def record_model(run: Run, **sizes: int) -> None:
    """Call it between encoding and solving, with `variables`, `clauses` or `tuples`.

    It reports at once, since the process may be stopped before the solver next returns.
    """
    run.statistics.update(sizes, encoded_at=process_time())
    run.tick(run.note)
