"""The options that describe a new grid."""

import re
from typing import Annotated

from typer import Option

from crossword_cp.cli import options
from crossword_cp.cli.inputs import Reading, spelt
from crossword_cp.construct.design import Design, Pin, note_dropped
from crossword_cp.construct.generate import default_size
from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import Grid

Entries = Annotated[
    str | None,
    Option(
        "--entries",
        metavar="N|N-M",
        help="How many entries. With at most 72 in a 15x15, the theme's are seeds, in stacks.",
    ),
]
Blocks = Annotated[str | None, Option("--blocks", metavar="N|N-M", help="How many blocks.")]
Theme = Annotated[
    list[str] | None,
    Option("--theme", metavar="WORD", help="An Across entry to place, in this order. Repeatable."),
]
ThemeDown = Annotated[
    list[str] | None, Option("--theme-down", metavar="WORD", help="A Down entry. Repeatable.")
]
Pins = Annotated[
    list[str] | None,
    Option(
        "--pin",
        metavar="WORD=ROW[,COL]",
        help="Where a theme entry starts, counted from 1; ? leaves the row open. Repeatable.",
    ),
]
AnyOrder = Annotated[bool, Option("--any-order", help="Let the theme come in another order.")]
Template = Annotated[
    str | None,
    Option("--template", metavar="GRID", help="Keep its letters and blocks, and design the rest."),
]


def design_from(
    *,
    size: str | None,
    symmetry: str,
    style: str,
    entries: str | None,
    blocks: str | None,
    theme: list[str] | None,
    theme_down: list[str] | None,
    pins: list[str] | None,
    any_order: bool,
    template: Grid | None,
    reading: Reading,
) -> Design:
    for word in (*(theme or ()), *(theme_down or ())):
        note_dropped(word)
    across, down = ([spelt(word, reading) for word in each or ()] for each in (theme, theme_down))
    if both := set(across) & set(down):
        raise InputError(f"{min(both)} is given with both --theme and --theme-down")
    return Design(
        *(options.parse_size(size) if size else default_size(template)),
        symmetry=symmetry,
        style=style,
        entries=options.parse_range(entries, "--entries") if entries else None,
        blocks=options.parse_range(blocks, "--blocks") if blocks else None,
        theme=across + down,
        down=down,
        pins=dict(_pin(text, reading) for text in pins or ()),
        any_order=any_order,
        template=template,
    )


def _pin(text: str, reading: Reading) -> tuple[str, Pin]:
    found = re.fullmatch(r"(.+)=\s*(\d{1,9}|\?)\s*(?:,\s*(\d{1,9}|\?)\s*)?", text)
    if not found:
        raise InputError(f"--pin is written WORD=ROW or WORD=ROW,COLUMN, not {text!r}")
    row, column = (int(part) - 1 if part and part != "?" else None for part in found.groups()[1:])
    return spelt(found[1], reading), (row, column)
