"""Run a command, and turn errors into messages and exit codes."""

import os
import sys
import warnings
from collections.abc import Callable
from functools import partial

from crossword_cp.cli import commands
from crossword_cp.cli.interrupts import interruptible
from crossword_cp.cli.parameters import Subcommands, plain_values
from crossword_cp.cli.terminal import prepare_streams, say
from crossword_cp.errors import InputError, InputWarning

BAD_INPUT, UNDECIDED, INTERNAL_ERROR, INTERRUPTED, CLOSED_PIPE = 2, 3, 70, 130, 141


def _prepared(arguments: list[str]) -> Callable[[], object]:
    """Loading a command takes milliseconds, so only the one that is called for is loaded."""
    first = arguments[0] if arguments else ""
    if first in commands.NAMES:
        command = commands.load(first)
        if not isinstance(command, Subcommands) and (given := plain_values(command, arguments[1:])):
            return partial(command, **given)
    from crossword_cp.cli.typer_app import build

    names = (first,) if first in commands.NAMES else () if first == "--version" else commands.NAMES
    return partial(build(names), arguments, prog_name="crossword-cp")


def _stop_writing() -> int:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return CLOSED_PIPE


def run(arguments: list[str], when_loaded: Callable[[], None] = lambda: None) -> int:
    prepare_streams()
    warnings.simplefilter("always", InputWarning)
    warnings.showwarning = lambda message, *_, **__: say(f"note: {message}")
    try:
        with interruptible():
            command = _prepared(arguments)
            when_loaded()
            command()
    except SystemExit as stop:
        # Typer exits with 1, which here means "impossible", when the reader of the output has gone.
        if isinstance(stop.__context__, BrokenPipeError):
            return _stop_writing()
        return stop.code if isinstance(stop.code, int) else 0
    except BrokenPipeError:
        return _stop_writing()
    except InputError as error:
        say(f"error: {error}")
        return BAD_INPUT
    except OSError as error:
        say(f"error: {error.strerror or error}")
        return BAD_INPUT
    except MemoryError:
        say("out of memory")
        return UNDECIDED
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:
        # Python's own status for a crash is 1, and a crash must never read as "impossible".
        sys.excepthook(*sys.exc_info())
        return INTERNAL_ERROR
    return 0
