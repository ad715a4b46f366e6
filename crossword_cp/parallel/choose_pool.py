"""Choose where a search's tasks run."""

from crossword_cp.parallel.pool import Children, Pool, Threads
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.memory import memory_budget
from crossword_cp.solvers.run import Run

_BYTES_PER_SOLVER = 1 << 30


def open_pool(
    shared: object, run: Run, encoding: Encoding | None = None, is_all_compiled: bool = False
) -> Pool:
    """Open the pool that suits the encoding. Without one, the tasks are taken to be largely Python.

    Every task gets `shared` as its first argument.
    """
    if run.cluster:
        from crossword_cp.parallel.cluster import Cluster

        return Cluster(shared, run)
    if encoding and not encoding.divides_well:
        return Threads(shared, 1)
    if encoding and encoding.isolated:
        return Threads(shared, min(run.jobs, max(1, memory_budget() // _BYTES_PER_SOLVER)))
    return (Threads if is_all_compiled else Children)(shared, run.jobs)
