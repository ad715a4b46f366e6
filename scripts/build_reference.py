"""Write docs/reference.md from the commands' own help."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from crossword_cp.cli.app import build

PAGE = Path(__file__).resolve().parents[1] / "docs" / "reference.md"
_HEADING = """# Command reference

This page is generated from `--help` by `scripts/build_reference.py`. [Commands](commands.md) has
what they share: exit status, streams and environment variables.
"""


def commands(group: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each command that can be run, under its whole name."""
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def reference() -> str:
    sections = (_section(name, command) for name, command in commands(get_command(build())))
    return "\n".join([_HEADING, *sections])


def _section(name: str, command: Any) -> str:
    description, _, example = command.help.partition("Example: ")
    lines = [f"## {name}", "", description.strip(), "", "```sh", example.strip(), "```", ""]
    rows = [f"| `{_usage(each)}` | {_meaning(each)} |" for each in command.params]
    return "\n".join(lines + ["| Argument | Meaning |", "|---|---|", *rows, ""] * bool(rows))


def _usage(parameter: Any) -> str:
    flags = [flag for flag in (*parameter.opts, *parameter.secondary_opts) if flag[0] == "-"]
    return " ".join(filter(None, [", ".join(flags), parameter.metavar])).replace("|", "\\|")


def _meaning(parameter: Any) -> str:
    default = parameter.default
    is_shown = default is not None and not isinstance(default, bool)
    text = str(parameter.help).replace("|", "\\|").replace("*", "\\*")
    return text + f" Default: `{default}`." * is_shown


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
