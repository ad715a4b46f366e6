"""Assemble the Typer application, run a command, and turn errors into messages and exit codes."""

import os
import sys
import warnings
from collections.abc import Callable
from importlib import import_module
from typing import Annotated

import typer

import crossword_cp as cw
from crossword_cp.cli.interrupts import interruptible
from crossword_cp.cli.modes import Modes, one_mode
from crossword_cp.cli.terminal import clear_progress, prepare_streams, say

BAD_INPUT, UNDECIDED, INTERNAL_ERROR, INTERRUPTED, CLOSED_PIPE = 2, 3, 70, 130, 141

COMMANDS = {
    "generate": "Constructing",
    "fill": "Constructing",
    "candidates": "Constructing",
    "explain": "Constructing",
    "check": "Constructing",
    "layout": "Solving a diagramless",
    "convert": "Files and word lists",
    "words": "Files and word lists",
    "compare": "Research",
    "export": "Research",
    "serve": "In a browser",
}
"""Each module in `commands/`, and the heading that `--help` lists it under."""


def run(arguments: list[str], when_loaded: Callable[[], None] = lambda: None) -> int:
    prepare_streams()
    warnings.simplefilter("always", cw.InputWarning)
    warnings.showwarning = lambda message, *_, **__: _show_note(message)
    try:
        with interruptible():
            # Loading a command takes milliseconds, so only the one that is called for is loaded.
            app = build([arguments[0]] if arguments and arguments[0] in COMMANDS else None)
            when_loaded()
            app(arguments, prog_name="crossword-cp")
    except SystemExit as stop:
        # Typer exits with 1, which here means "impossible", when the reader of the output has gone.
        if isinstance(stop.__context__, BrokenPipeError):
            return _stop_writing()
        return stop.code if isinstance(stop.code, int) else 0
    except BrokenPipeError:
        return _stop_writing()
    except cw.InputError as error:
        say(cw.Message("error: ", error.message))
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
    finally:
        clear_progress()
    return 0


def build(names: list[str] | None = None) -> typer.Typer:
    """The application with these commands, or with all of them."""
    app = typer.Typer(
        name="crossword-cp",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in names or COMMANDS:
        command = import_module(f"crossword_cp.cli.commands.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=COMMANDS[name])
        else:
            function = command.for_typer() if isinstance(command, Modes) else one_mode(command)
            app.command(name, rich_help_panel=COMMANDS[name])(function)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        build = "compiled search" if cw.is_compiled() else "pure Python: CP-SAT and PySAT only"
        print(f"crossword-cp {cw.__version__} ({build})")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_show_version,
            is_eager=True,
            help="Show the version, and whether the search is compiled.",
        ),
    ] = False,
) -> None:
    """Fill crossword grids with words, and rebuild diagramless layouts from their clue numbers.

    Example: crossword-cp generate --theme SNOWFLAKES --theme ICESKATING --fill
    """


def _show_note(warning: Warning | str) -> None:
    text = warning.message if isinstance(warning, cw.InputWarning) else str(warning)
    say(cw.Message("note: ", text))


def _stop_writing() -> int:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return CLOSED_PIPE
