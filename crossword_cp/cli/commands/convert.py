"""`crossword-cp convert`."""

import sys
from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from crossword_cp.cli import options
from crossword_cp.errors import InputError
from crossword_cp.formats.atomic import write_whole
from crossword_cp.formats.puzzles.output import FORMATS, format_of, render
from crossword_cp.formats.puzzles.read import read_puzzle

Source = Annotated[
    str,
    Argument(
        metavar="PUZZLE", help="Text, .puz, Across Lite text, .ipuz, .xd, .jpz or .cfp. - is stdin."
    ),
]
Target = Annotated[
    str | None,
    Argument(metavar="[OUTPUT]", help=".puz, .ipuz, .xd, .svg, or else text. Default: stdout."),
]
Output = Annotated[str | None, Option("--output", "-o", metavar="FILE", help="The same as OUTPUT.")]
Format = Annotated[
    str | None,
    Option("--to", metavar="FORMAT", help=f"{', '.join(FORMATS)}, whatever the output's name."),
]
Diagramless = Annotated[
    bool | None,
    Option("--diagramless/--no-diagramless", help="Mark the puzzle as a diagramless, or not."),
]
Unsolved = Annotated[
    bool, Option("--unsolved", help="Draw the SVG for a solver: no letters, no diagramless blocks.")
]


def command(
    source: Source,
    target: Target = None,
    output: Output = None,
    kind: Format = None,
    diagramless: Diagramless = None,
    unsolved: Unsolved = False,
    dot_is_block: options.DotIsBlock = False,
) -> None:
    """Write a puzzle in another format, or as a printable SVG.

    Example: crossword-cp convert sunday.jpz sunday.puz
    """
    if target and output:
        raise InputError("give either OUTPUT or -o, not both")
    path = target or output or "-"
    kind = kind.lower().removeprefix(".") if kind else "text" if path == "-" else format_of(path)
    if kind not in FORMATS:
        raise InputError(f"unknown format {kind!r}; choose from {', '.join(FORMATS)}")
    if unsolved and kind != "svg":
        raise InputError("--unsolved is for SVG; a solving program hides the solution itself")
    if kind == "puz" and path == "-" and sys.stdout.isatty():
        raise InputError("a .puz file is binary; name a file to write it to")
    # No word list is consulted, so there is no reason to fold accents.
    puzzle = read_puzzle(source, dot_is_block=dot_is_block, keep_accents=True)
    if diagramless is not None:
        puzzle = replace(puzzle, diagramless=diagramless)
    if unsolved:
        from crossword_cp.formats.render.svg import puzzle_svg

        data = puzzle_svg(puzzle, unsolved=True).encode()
    else:
        data = render(puzzle, kind, "standard output" if path == "-" else path)
    if path != "-":
        write_whole(path, data)
    elif sys.stdout.isatty():
        print(data.decode(), end="", flush=True)
    else:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
