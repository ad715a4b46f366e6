"""The keywords that every search takes."""

import os
from collections.abc import Callable, Collection
from typing import TypedDict

from crossword_cp.errors import InputError, Parameter
from crossword_cp.solvers.cores import jobs_for
from crossword_cp.solvers.run import Progress, Run


class SearchOptions(TypedDict, total=False):
    """How a search runs. Every key may be left out."""

    encoding: str
    """The name of an encoding. The default, `auto`, chooses the fastest that can do the job."""
    timeout: float | None
    """In seconds, or None for no limit."""
    seed: int
    """Another seed searches in another order."""
    jobs: int | None
    """The most cores to use; one, unless told otherwise."""
    cluster: str | None
    """A Dask scheduler's address, or `local` for a worker on each core."""
    checkpoint: str | os.PathLike[str] | None
    """A file in which a listing or a count keeps its work, and from which it resumes."""
    on_progress: Callable[[Progress], None] | None


def prepare(
    options: SearchOptions,
    wanted: int | None = None,
    *,
    timeout: float | None = None,
    takes: Collection[str] = (),
    job: str = "this search",
) -> tuple[str, Run]:
    """The encoding and the run that the options ask for.

    `timeout` is the job's default. `takes` says whether it can use a `cluster` or a `checkpoint`,
    and `job` names it in a refusal.
    """
    if unknown := options.keys() - SearchOptions.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    for name in ("cluster", "checkpoint"):
        if options.get(name) is not None and name not in takes:
            raise InputError(f"{job} cannot use a ", Parameter(name))
    cluster, checkpoint = options.get("cluster"), options.get("checkpoint")
    return options.get("encoding", "auto"), Run(
        wanted=wanted,
        timeout=options.get("timeout", timeout),
        seed=options.get("seed", 0),
        jobs=jobs_for(options.get("jobs"), cluster),
        cluster=cluster,
        checkpoint=None if checkpoint is None else os.fspath(checkpoint),
        on_progress=options.get("on_progress"),
    )
