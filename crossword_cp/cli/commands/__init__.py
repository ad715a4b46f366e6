"""One module for each subcommand, with a function or a group of them named `command`."""

from collections.abc import Callable
from importlib import import_module

from typer import Typer

NAMES = (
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


def load(name: str) -> Callable[..., None] | Typer:
    command: Callable[..., None] | Typer = import_module(f"{__name__}.{name}").command
    return command
