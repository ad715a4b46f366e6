"""The code and the hardware that a result was measured with, and what a process has used."""

import os
import platform
import subprocess
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import psutil

import crossword_cp

_PACKAGE = Path(crossword_cp.__file__).parent


@cache
def environment() -> dict[str, str]:
    """Describe the code and the machine, to be stored with each result."""
    sources = sorted(each for each in _PACKAGE.rglob("*") if each.suffix in (".py", ".pxd", ".h"))
    facts = {
        "crossword-cp": crossword_cp.__version__,
        "python": platform.python_version(),
        **{package: _version(package) for package in ("ortools", "python-sat")},
        "system": f"{platform.system()} {platform.machine()}",
        "processor": _system_fact("/proc/cpuinfo", "model name") or platform.processor(),
        "cores": str(os.cpu_count()),
        "gigabytes": f"{psutil.virtual_memory().total / 2**30:.0f}",
        "code": hash_of(*sources),
        "commit": _commit(),
    }
    return {name: fact for name, fact in facts.items() if fact}


def hash_of(*files: Path) -> str:
    return blake2b(b"".join(each.read_bytes() for each in files), digest_size=6).hexdigest()


def own_peak_megabytes() -> float:
    """Give the most resident memory that this process has had."""
    import resource

    # On Linux `getrusage` would not do, because there a child inherits its parent's peak.
    if kilobytes := _system_fact("/proc/self/status", "VmHWM"):
        return int(kilobytes.split()[0]) / 1024
    unit = 2**20 if platform.system() == "Darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit


def _version(package: str) -> str | None:
    with suppress(PackageNotFoundError):
        return version(package)
    return None


def _commit() -> str | None:
    """Name the commit of the project's own checkout. An install may lie inside someone else's."""
    if not (_PACKAGE.parent / ".git").exists():
        return None
    with suppress(OSError, subprocess.CalledProcessError):
        command = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
        done = subprocess.run(command, cwd=_PACKAGE, capture_output=True, text=True, check=True)
        return done.stdout.strip()
    return None


def _system_fact(path: str, name: str) -> str | None:
    with suppress(OSError):
        for line in Path(path).read_text(errors="replace").splitlines():
            if line.startswith(name):
                return line.partition(":")[2].strip()
    return None
