"""The options that describe a layout problem, for every command that takes one."""

from typing import Annotated

from typer import Option

STYLE = Option(
    "--style",
    metavar="NAME",
    help="american (usual): every cell is in two entries. british: a lattice, with half of each "
    "entry checked, rounded up. british-loose: rounded up or down.",
)
Style = Annotated[str, STYLE]
Lengths = Annotated[
    list[str] | None,
    Option("--length", metavar="1A=5", help="An entry's length, or a range as 1A=5-7. Repeatable."),
]
Answers = Annotated[
    list[str] | None,
    Option(
        "--answer",
        metavar="1A=WORD",
        help="An answer, in which ? is an unknown letter and * any number of them. Repeatable.",
    ),
]
Positions = Annotated[
    list[str] | None,
    Option("--at", metavar="17=ROW,COL", help="A number's cell, counted from 1. Repeatable."),
]
Drawn = Annotated[
    str | None,
    Option("--drawn", metavar="FILE", help="The top rows so far: # block, . white, ? unknown."),
]
Fragments = Annotated[
    list[str] | None,
    Option(
        "--fragment",
        metavar="[17=]FILE",
        help="A piece drawn in the same way, whose position is unknown; 17= gives the number of "
        "its first white cell. Repeatable.",
    ),
]
