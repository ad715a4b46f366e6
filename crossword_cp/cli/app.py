"""Run a command, and turn errors into messages and exit codes."""

import os
import sys
import warnings
from collections.abc import Callable

from crossword_cp.cli import commands
from crossword_cp.cli.interrupts import interruptible
from crossword_cp.cli.terminal import prepare_streams, say
from crossword_cp.cli.typer_app import build
from crossword_cp.errors import InputError, InputWarning, Message

BAD_INPUT, UNDECIDED, INTERNAL_ERROR, INTERRUPTED, CLOSED_PIPE = 2, 3, 70, 130, 141


def _needed(arguments: list[str]) -> tuple[str, ...]:
    """Loading a command takes milliseconds, so only the one that is called for is loaded."""
    first = arguments[0] if arguments else ""
    if first in commands.NAMES:
        return (first,)
    return () if first == "--version" else commands.NAMES


def _show_note(warning: Warning | str) -> None:
    say(Message("note: ", warning.message if isinstance(warning, InputWarning) else str(warning)))


def _stop_writing() -> int:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return CLOSED_PIPE


def run(arguments: list[str], when_loaded: Callable[[], None] = lambda: None) -> int:
    prepare_streams()
    warnings.simplefilter("always", InputWarning)
    warnings.showwarning = lambda message, *_, **__: _show_note(message)
    try:
        with interruptible():
            app = build(_needed(arguments))
            when_loaded()
            app(arguments, prog_name="crossword-cp")
    except SystemExit as stop:
        # Typer exits with 1, which here means "impossible", when the reader of the output has gone.
        if isinstance(stop.__context__, BrokenPipeError):
            return _stop_writing()
        return stop.code if isinstance(stop.code, int) else 0
    except BrokenPipeError:
        return _stop_writing()
    except InputError as error:
        say(Message("error: ", error.message))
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
