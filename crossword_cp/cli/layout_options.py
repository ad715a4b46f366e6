"""The options that describe a layout problem, for every command that takes one."""

from typing import Annotated

from typer import Option

Style = Annotated[
    str,
    Option(
        "--style",
        metavar="NAME",
        help="american: every cell is in two entries. british: a lattice, with half of each entry "
        "checked, rounded up. british-loose: rounded up or down.",
    ),
]
