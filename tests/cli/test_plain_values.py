"""Values that skip pydantic arrive exactly as Typer's own would."""

from typing import Annotated

import pytest
import typer
from typer.core import TyperCommand
from typer.testing import CliRunner

from crossword_cp.cli.plain_values import PlainCommand


def command(
    name: str,
    more: Annotated[list[str] | None, typer.Argument()] = None,
    text: str = "auto",
    whole: int = 0,
    real: float | None = None,
    seconds: float = 120,
    many: list[str] | None = None,
    flag: bool = False,
    ranged: Annotated[int, typer.Option(min=1, max=9)] = 1,
    shouted: Annotated[str, typer.Option(callback=lambda value: value.upper())] = "a",
):
    print(locals())


def outcome(kind, arguments):
    app = typer.Typer()
    app.command(cls=kind)(command)
    result = CliRunner().invoke(app, arguments)
    return result.exit_code, result.output


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["g"], 0),
        (["", "-", "b", "--text", ""], 0),
        (["g", "--whole", "-3", "--real", "0", "--seconds=1e3", "--flag"], 0),
        (["g", "--many", "a", "--many", "", "--real", "inf", "--shouted", "b"], 0),
        ([], 2),
        (["g", "--whole", "1.5"], 2),
        (["g", "--real", ""], 2),
        (["g", "--ranged", "9"], 0),
        (["g", "--ranged", "0"], 2),
        (["g", "--ranged", "10"], 2),
    ],
)
def test_the_same_values_and_the_same_errors(arguments, status):
    assert outcome(PlainCommand, arguments) == outcome(TyperCommand, arguments)
    assert outcome(PlainCommand, arguments)[0] == status
