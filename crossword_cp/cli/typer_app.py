"""Assemble the Typer application from the commands' declarations."""

from typing import Annotated

import typer

from crossword_cp import __version__
from crossword_cp.cli.commands import NAMES, load
from crossword_cp.native import is_compiled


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


def build(names: tuple[str, ...] = NAMES) -> typer.Typer:
    app = typer.Typer(
        name="crossword-cp",
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_root)
    for name in names:
        _add(app, name)
    return app


def _add(app: typer.Typer, name: str) -> None:
    command = load(name)
    if isinstance(command, typer.Typer):
        for each in command.registered_commands:
            each.short_help = _summary(each.callback.__doc__)
        app.add_typer(command, name=name, short_help=_summary(command.info.help))
    else:
        app.command(name, short_help=_summary(command.__doc__))(command)


def _summary(text: str | None) -> str:
    """Left to itself, Typer cuts the list of commands short in mid-sentence."""
    return (text or "").partition("\n")[0]
