"""Assemble the Typer application from the commands' declarations."""

from collections.abc import Callable
from functools import wraps
from inspect import Signature, signature
from typing import Annotated, Any, get_args

import typer

from crossword_cp import __version__
from crossword_cp.cli.commands import NAMES, load
from crossword_cp.cli.parameters import Argument, Option, Subcommands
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
        _add(app, name, load(name))
    return app


def _add(app: typer.Typer, name: str, command: Callable[..., None] | Subcommands) -> None:
    if isinstance(command, Subcommands):
        group = typer.Typer(no_args_is_help=True, help=command.help)
        for each in command.commands.items():
            _add(group, *each)
        app.add_typer(group, name=name, short_help=_summary(command.help))
    else:
        app.command(name, short_help=_summary(command.__doc__))(for_typer(command))


def _summary(text: str | None) -> str:
    """Left to itself, Typer cuts the list of commands short in mid-sentence."""
    return (text or "").partition("\n")[0]


def for_typer(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def declared(**values: Any) -> None:
        command(**values)

    parameters = [
        each.replace(annotation=_annotation(*get_args(each.annotation)))
        for each in signature(command).parameters.values()
    ]
    declared.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    declared.__annotations__ = {each.name: each.annotation for each in parameters}
    return declared


def _annotation(kind: Any, declared: Option | Argument) -> Any:
    if isinstance(declared, Argument):
        return Annotated[kind, typer.Argument(metavar=declared.metavar, help=declared.help)]
    option = typer.Option(
        *declared.flags, metavar=declared.metavar, help=declared.help, min=declared.min
    )
    return Annotated[kind, option]
