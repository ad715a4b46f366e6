"""The `crossword-cp` command. The subcommands are in `commands`; the rest is what they share."""

import gc
import sys


def main() -> None:
    # Start-up is most of a quick run, and it makes no garbage worth looking for.
    gc.disable()
    from crossword_cp.cli.app import run

    gc.freeze()
    gc.enable()
    sys.exit(run(sys.argv[1:]))
