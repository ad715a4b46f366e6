"""The options that several commands share, each described once."""

import re
from typing import Annotated

from typer import Argument, Option

from crossword_cp.errors import InputError

GridFile = Annotated[
    str, Argument(metavar="GRID", help="The grid: # is a block, . an empty cell. - reads stdin.")
]
DotIsBlock = Annotated[bool, Option("--dot-is-block", help="Read . in the grid as a block.")]

Words = Annotated[
    list[str] | None,
    Option(
        "--words",
        "-w",
        metavar="FILE",
        help="A word list, WORD or WORD;SCORE on each line. Repeat it for several: the first "
        "mention of a word sets its score. Default: the bundled English list.",
    ),
]
MinScore = Annotated[
    float | None, Option("--min-score", metavar="N", help="Use no word that scores less.")
]
AllowRepeats = Annotated[bool, Option("--allow-repeats", help="Let a word be used twice.")]
KeepAccents = Annotated[
    bool, Option("--keep-accents", help="Treat accented Latin letters as letters of their own.")
]

Size = Annotated[
    str | None, Option("--size", metavar="ROWSxCOLS|N", help="The grid's size, as 15 or 15x16.")
]
Across = Annotated[
    str | None, Option("--across", metavar="NUMBERS", help='The Across clue numbers, as "1,4,5".')
]
Down = Annotated[
    str | None, Option("--down", metavar="NUMBERS", help='The Down clue numbers, as "1,2,3".')
]
SYMMETRIES = (
    "rotational, left-right, up-down, diagonal-top-left, diagonal-top-right, dual-rotational, "
    "three-way, super or none"
)
SymmetryName = Annotated[str, Option("--symmetry", metavar="NAME", help=f"{SYMMETRIES}.")]
Start = Annotated[
    int | None, Option("--start", metavar="COLUMN", help="The column of square 1, from 1.")
]
AllowBlankEdges = Annotated[
    bool, Option("--allow-blank-edges", help="Let an edge of the grid be all blocks.")
]

All = Annotated[bool, Option("--all", help="List every solution.")]
Limit = Annotated[int | None, Option("--limit", metavar="N", help="List at most N solutions.")]
Count = Annotated[bool, Option("--count", help="Count the solutions without listing them.")]
Timeout = Annotated[
    float | None, Option("--timeout", metavar="SECONDS", help="Stop then, with exit status 3.")
]
Seed = Annotated[int, Option("--seed", metavar="N", help="Another seed searches in another order.")]
Jobs = Annotated[int, Option("--jobs", metavar="N", help="Use at most N processor cores.")]
Json = Annotated[bool, Option("--json", help="Print JSON Lines.")]
Output = Annotated[
    str | None, Option("--output", "-o", metavar="FILE", help="Write the grids to this file.")
]


def how_many(all_: bool, limit: int | None, count: bool, output: str | None) -> int | None:
    """The number of solutions to ask for; None is all of them."""
    given = {"--all": all_, "--limit": limit is not None, "--count": count}
    if sum(given.values()) > 1:
        raise InputError(f"{' and '.join(n for n in given if given[n])} cannot be used together")
    if count and output:
        raise InputError("--count lists no grids, so there is nothing for -o to write")
    return None if all_ or count else 1 if limit is None else limit


def parse_size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX×*]\s*(\d{1,9})\s*)?", text)
    if not found:
        raise InputError(f"--size is N or ROWSxCOLS, as in 15 or 15x16, not {text!r}")
    return int(found[1]), int(found[2] or found[1])
