"""How many jobs a search runs at once."""

import math
import os
from contextlib import suppress

from crossword_cp.errors import InputError, Parameter

LOCAL = "local"
_CONTAINER_QUOTA = "/sys/fs/cgroup/cpu.max"


def usable_cores() -> int:
    """Count this process's cores. A batch system or a container may grant only a few."""
    granted = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    cores = len(granted) or os.cpu_count() or 1
    with suppress(OSError, ValueError), open(_CONTAINER_QUOTA) as file:
        quota, period = map(int, file.read().split())
        cores = min(cores, math.ceil(quota / period))
    return cores


def jobs_for(asked: int | None, cluster: str | None) -> int:
    if asked is None:
        return usable_cores() if cluster == LOCAL else 1
    if cluster not in (None, LOCAL):
        raise InputError(
            Parameter("jobs"),
            " cannot be used with the address of a ",
            Parameter("cluster"),
            ", which uses every worker that has joined",
        )
    if asked < 1:
        raise InputError(Parameter("jobs"), f" must be at least 1, not {asked}")
    return asked


def require_usable(cluster: str) -> None:
    """Check a cluster's name at once, since an easy problem ends before it is called on."""
    from importlib.util import find_spec

    if not isinstance(cluster, str) or not (cluster == LOCAL or _is_address(cluster)):
        raise InputError(
            Parameter("cluster"),
            f" is {LOCAL} or a scheduler's address, as in tcp://HOST:8786, not {cluster!r}",
        )
    if not find_spec("distributed"):
        raise InputError(Parameter("cluster"), " needs Dask: pip install 'crossword-cp[cluster]'")


def _is_address(text: str) -> bool:
    host, _, port = text.rpartition("://")[2].rpartition(":")
    return bool(host) and port.isdecimal() and len(port) <= 5 and 0 < int(port) < 2**16
