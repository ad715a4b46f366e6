"""Run a command and take its own CPU time and peak memory, from `wait4`. It needs a Unix."""

import math
import os
import resource
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

CROSSWORD_CP = (sys.executable, "-m", "crossword_cp")
_TAIL = 1 << 16
# On a busy machine the kernel's limit strikes a tenth or so before the time that it reports.
_MARGIN = 1.2


class Finished(NamedTuple):
    code: int
    seconds: float
    megabytes: float
    out: str
    """The end of it; a listing may run to hundreds of megabytes."""
    err: str


def timed(command: Sequence[str], folder: Path, limit: float = math.inf) -> Finished:
    """Run in `folder`, with the word cache there. Soon after `limit` CPU seconds it is killed."""

    def bound() -> None:
        if limit < math.inf:
            allowed = math.ceil(_MARGIN * limit)
            resource.setrlimit(resource.RLIMIT_CPU, (allowed, allowed))

    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        child = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | {"CROSSWORD_CP_CACHE": str(folder / "cache")},
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            start_new_session=True,
            preexec_fn=bound,
        )
        try:
            _, status, usage = os.wait4(child.pid, 0)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
        child.returncode = os.waitstatus_to_exitcode(status)
        texts = []
        for file in (out, err):
            file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL))
            texts.append(file.read().decode(errors="replace"))
    seconds = round(usage.ru_utime + usage.ru_stime, 4)
    if child.returncode == -signal.SIGKILL and seconds > limit / _MARGIN:
        seconds = max(seconds, limit)
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Finished(child.returncode, seconds, megabytes, *texts)
