"""A command line that is read without Typer gives exactly the values that Typer would."""

import random
from inspect import signature
from typing import get_args

import pytest
import typer
from typer.main import get_command

from crossword_cp.cli import commands
from crossword_cp.cli.parameters import Subcommands, plain_values
from crossword_cp.cli.typer_app import for_typer

TEXTS = ["3", "3", "12", "-3", "0", "1.5", "1e3", "inf", " 7", "1_0", "", "-", "--", "a b", "-h"]
SINGLE = [name for name in commands.NAMES if not isinstance(commands.load(name), Subcommands)]


def typers_reader(command):
    def record(**values):
        received.append(values)

    received = []
    record.__signature__ = signature(command)
    app = typer.Typer(add_completion=False)
    app.command()(for_typer(record))
    parser = get_command(app)

    def read(arguments):
        parser.main(arguments, standalone_mode=False)
        return received.pop()

    return read


@pytest.mark.parametrize("name", SINGLE)
def test_whatever_is_read_plainly_is_read_as_typer_reads_it(name):
    command, chance = commands.load(name), random.Random(name)
    declared = [get_args(each.annotation)[1] for each in signature(command).parameters.values()]
    flags = [flag for each in declared for flag in getattr(each, "flags", ())]
    read, plain = typers_reader(command), 0
    for _ in range(600):
        pieces = [
            [chance.choice(flags), *chance.sample(TEXTS, chance.randint(0, 1))]
            for _ in range(chance.randint(0, 3))
        ]
        pieces += [[text] for text in chance.sample(TEXTS, chance.randint(0, 2))]
        arguments = [word for piece in chance.sample(pieces, len(pieces)) for word in piece]
        if (values := plain_values(command, arguments)) is not None:
            plain += 1
            assert repr(sorted(values.items())) == repr(sorted(read(arguments).items())), arguments
    assert plain > 50


@pytest.mark.parametrize(
    "line", ["", "a b", "a --help", "a --seed", "a --seed x", "a --seed=1", "a --see 1", "a -wx"]
)
def test_anything_else_is_left_to_typer(line):
    assert plain_values(commands.load("fill"), line.split()) is None
