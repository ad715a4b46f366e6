"""The `crossword-cp` command. The subcommands are in `commands`; the rest is what they share."""

import atexit
import gc
import os
import sys


def main() -> None:
    # Registered first, so that it runs after every library has tidied up.
    status: list[int] = []
    atexit.register(_leave, status)
    # Start-up is most of a quick run, and it makes no garbage worth looking for.
    gc.disable()
    # NumPy's idle threads would cost more CPU than its small products save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from crossword_cp.cli.app import run

    status.append(run(sys.argv[1:], when_loaded=_collect_only_what_is_new))
    sys.exit(status[0])


def _collect_only_what_is_new() -> None:
    gc.freeze()
    # A listing holds grids by the hundred, which the default would examine again and again.
    gc.set_threshold(20_000)
    gc.enable()


def _leave(status: list[int]) -> None:
    """Taking the interpreter apart object by object would add a twentieth to a quick run."""
    if status and sys.stdout and sys.stderr:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status[0])
