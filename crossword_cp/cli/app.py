"""Assemble the Typer application, and turn errors into messages and exit codes."""

import os
import sys
import warnings
from collections.abc import Callable
from importlib import import_module
from typing import Annotated

import typer

from crossword_cp import __version__
from crossword_cp.cli.interrupts import interruptible
from crossword_cp.cli.plain_values import PlainCommand, PlainGroup
from crossword_cp.cli.terminal import prepare_streams, say
from crossword_cp.errors import InputError, InputWarning
from crossword_cp.native import is_compiled

COMMANDS = (
    "fill",
    "layout",
    "explain",
    "candidates",
    "check",
    "generate",
    "convert",
    "words",
    "compare",
    "export",
    "serve",
)
BAD_INPUT, UNDECIDED, INTERNAL_ERROR, INTERRUPTED, CLOSED_PIPE = 2, 3, 70, 130, 141


def _show_version(asked: bool) -> None:
    if asked:
        build = "compiled search" if is_compiled() else "pure Python: CP-SAT and PySAT only"
        print(f"crossword-cp {__version__} ({build})")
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


def _summary(text: str | None) -> str:
    """Left to itself, Typer cuts the list of commands short in mid-sentence."""
    return (text or "").partition("\n")[0]


def build(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        name="crossword-cp",
        cls=PlainGroup,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_root)
    for name in names:
        command = import_module(f"crossword_cp.cli.commands.{name}").command
        if isinstance(command, typer.Typer):
            for each in command.registered_commands:
                each.cls = PlainCommand
            app.add_typer(
                command, name=name, cls=PlainGroup, short_help=_summary(command.info.help)
            )
        else:
            app.command(name, cls=PlainCommand, short_help=_summary(command.__doc__))(command)
    return app


def run(arguments: list[str], when_loaded: Callable[[], None] = lambda: None) -> int:
    prepare_streams()
    warnings.simplefilter("always", InputWarning)
    warnings.showwarning = lambda message, *_, **__: say(f"note: {message}")
    # Building a command takes milliseconds, so only the one that is called for is built.
    first = arguments[0] if arguments else None
    names = (first,) if first in COMMANDS else () if first == "--version" else COMMANDS
    try:
        with interruptible():
            app = build(names)
            when_loaded()
            app(arguments, prog_name="crossword-cp")
    except SystemExit as stop:
        # Typer exits with 1, which here means "impossible", when the reader of the output has gone.
        if isinstance(stop.__context__, BrokenPipeError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return CLOSED_PIPE
        return stop.code if isinstance(stop.code, int) else 0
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
