"""One module for each subcommand, with a function named `command`."""

from collections.abc import Callable
from importlib import import_module

from crossword_cp.cli.parameters import Subcommands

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


def load(name: str) -> Callable[..., None] | Subcommands:
    command: Callable[..., None] | Subcommands = import_module(f"{__name__}.{name}").command
    return command
