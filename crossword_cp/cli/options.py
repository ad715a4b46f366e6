"""The options that several commands share, each described once."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, TypedDict

from typer import Argument, Option

from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import parse_slot_name
from crossword_cp.puzzle.letters import spell

Texts = list[str] | None


def option(usage: str, text: str, **bounds: Any) -> Any:
    """Make Typer's `Option` from its flags and the name of its value, as in `--output -o FILE`."""
    flags = usage.split()
    metavar = None if flags[-1].startswith("-") else flags.pop()
    return Option(*flags, metavar=metavar, help=text, **bounds)


def repeatable(flag: str, metavar: str, text: str) -> Any:
    return option(f"{flag} {metavar}", f"{text} Repeatable.")


def argument(metavar: str, text: str) -> Any:
    return Argument(metavar=metavar, help=text)


GridFile = Annotated[
    str, argument("GRID", "The grid: # is a block, . an empty cell. - reads stdin.")
]
DotIsBlock = Annotated[bool, option("--dot-is-block", "Read . in the grid as a block.")]

Words = Annotated[
    list[str] | None,
    option(
        "--words -w FILE|NAME",
        "A word list, WORD or WORD;SCORE on each line, or a name from `words list`. Repeat it for "
        "several: the first mention of a word sets its score. Default: bundled, in English.",
    ),
]
MinScore = Annotated[float | None, option("--min-score N", "Use no word that scores less.")]
AllowRepeats = Annotated[bool, option("--allow-repeats", "Let a word be used twice.")]
KeepAccents = Annotated[
    bool, option("--keep-accents", "Treat accented Latin letters as letters of their own.")
]
Language = Annotated[
    str | None,
    option(
        "--language CODE",
        "Use this language's crossword alphabet: es keeps Ñ, de writes Ö as OE, nl gives IJ one "
        "cell, tr keeps dotted and dotless I apart, and so on.",
    ),
]
Charset = Annotated[
    str | None,
    option(
        "--charset NAME", "The character set of any file that is not in Unicode. Default: cp1252."
    ),
]

Size = Annotated[str | None, option("--size ROWSxCOLS|N", "The grid's size, as 15 or 15x16.")]
Across = Annotated[str | None, option("--across NUMBERS", 'The Across clue numbers, as "1,4,5".')]
Down = Annotated[str | None, option("--down NUMBERS", 'The Down clue numbers, as "1,2,3".')]
SYMMETRIES = (
    "rotational, left-right, up-down, diagonal-top-left, diagonal-top-right, dual-rotational, "
    "three-way, super or none"
)
Start = Annotated[int | None, option("--start COLUMN", "The column of square 1, from 1.")]
AllowBlankEdges = Annotated[
    bool, option("--allow-blank-edges", "Let an edge of the grid be all blocks.")
]
MinLength = Annotated[
    int | None, option("--min-length N", "The shortest entry allowed. Default: 3.")
]
Style = Annotated[
    str | None,
    option(
        "--style NAME",
        "american (usual): every cell is in two entries. british: a lattice, with half of each "
        "entry checked, rounded up. british-loose: rounded up or down. romanian: 13x13 with no "
        "symmetry, at most 26 blocks, none sharing an edge, and runs of any length.",
    ),
]

All = Annotated[bool, option("--all", "List every solution.")]
Limit = Annotated[int | None, option("--limit N", "List at most N solutions.")]
Count = Annotated[bool, option("--count", "Count the solutions without listing them.")]
Timeout = Annotated[float | None, option("--timeout SECONDS", "Stop then, with exit status 3.")]
Seed = Annotated[int, option("--seed N", "Another seed searches in another order.")]
Cores = Annotated[
    int | None,
    option(
        "--jobs N",
        "Use at most N processor cores. Default: all, once a search has run for a moment. With 1, "
        "a seed always gives the same result.",
    ),
]
Cluster = Annotated[
    str | None,
    option(
        "--cluster ADDRESS|local",
        "Work on the Dask scheduler at this address, or on one started here.",
    ),
]
Checkpoint = Annotated[
    str | None,
    option(
        "--checkpoint FILE",
        "With --all or --count: keep the work in this file, and resume from it.",
    ),
]
Json = Annotated[bool, option("--json", "Print JSON Lines.")]
Force = Annotated[
    bool, option("--force", "Replace the output file even if that erases someone's work.")
]


class Reading(TypedDict):
    """Alphabets and character sets."""

    keep_accents: KeepAccents
    language: Language
    charset: Charset


@dataclass
class Searching:
    """The search."""

    encoding: Annotated[
        str,
        option(
            "--encoding NAME",
            "auto, or a plug-in FILE.py. For a fill: bitset, table, full-table, word-index, "
            "support or mdd. For a layout: frontier, sat, counter, binary or integer.",
        ),
    ] = "auto"
    timeout: Timeout = None
    seed: Seed = 0
    jobs: Cores = None
    as_json: Json = False


@dataclass
class Spreading:
    """The search."""

    cluster: Cluster = None


@dataclass
class Writing:
    """The output file."""

    output: Annotated[
        str | None,
        option(
            "--output -o FILE",
            "Write the grids to this file: .xd, .ipuz, .puz, .pdf, .svg, or else text.",
        ),
    ] = None
    force: Force = False

    @property
    def path(self) -> str | None:
        """None for standard output."""
        return None if self.output == "-" else self.output


def given(**values: Any) -> dict[str, Any]:
    """The options that were used, so that the API's own defaults stand for the rest."""
    return {name: value for name, value in values.items() if value is not None}


def spelt(text: str, reading: Reading) -> str:
    """A word that was typed as an option, spelt as those in the files are."""
    return spell(text, reading["keep_accents"], reading["language"])


def require_one_stdin(*sources: str | None) -> None:
    if sources.count("-") > 1:
        raise InputError("only one input can come from standard input")


def parse_range(text: str, flag: str, form: str = "a number") -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,9})\s*(?:-\s*(\d{1,9})\s*)?", text)
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise InputError(f"{flag} is {form}, or a rising range such as 13-17, not {text!r}")
    return int(found[1]), int(found[2] or found[1])


def split_assignment(text: str, flag: str, example: str, value: str = ".+") -> tuple[str, str]:
    """The slot's name, in its short form, and the value in text such as `1-Across=CAT`."""
    found = re.fullmatch(rf"([^=]+)=\s*({value})\s*", text)
    if not found:
        raise InputError(f"{flag} is written as in {example}, not {text!r}")
    number, direction = parse_slot_name(found[1])
    return f"{number}{direction}", found[2]


def parse_size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX×*]\s*(\d{1,9})\s*)?", text)
    if not found:
        raise InputError(f"--size is N or ROWSxCOLS, as in 15 or 15x16, not {text!r}")
    return int(found[1]), int(found[2] or found[1])
