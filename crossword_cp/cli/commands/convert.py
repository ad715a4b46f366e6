"""`crossword-cp convert`."""

import sys
from dataclasses import replace
from typing import Annotated, Any

from typer import Argument, Option

from crossword_cp.cli import options
from crossword_cp.errors import InputError
from crossword_cp.formats.atomic import write_whole
from crossword_cp.formats.puzzles.output import FORMATS, PICTURES, format_of, render
from crossword_cp.formats.puzzles.read import read_puzzle

Source = Annotated[
    str,
    Argument(
        metavar="PUZZLE", help="Text, .puz, Across Lite text, .ipuz, .xd, .jpz or .cfp. - is stdin."
    ),
]
Target = Annotated[
    str | None,
    Argument(
        metavar="[OUTPUT]", help=".puz, .ipuz, .xd, .pdf, .svg, or else text. Default: stdout."
    ),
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
    bool,
    Option(
        "--unsolved", help="Print a PDF or SVG for a solver: no letters, no diagramless blocks."
    ),
]
Title = Annotated[str | None, Option("--title", metavar="TEXT", help="Give the puzzle this title.")]
Author = Annotated[str | None, Option("--author", metavar="TEXT", help="Give it this byline.")]
Contact = Annotated[
    list[str] | None,
    Option(
        "--contact",
        metavar="LINE",
        help="A line of a PDF manuscript's contact block; repeat it for each. Default: the author.",
    ),
]
Paper = Annotated[
    str | None, Option("--paper", metavar="letter|a4", help="A PDF's paper. Default: letter.")
]
NoHints = Annotated[
    bool,
    Option(
        "--no-hints",
        help="Leave the symmetry and the starting square out of an unsolved diagramless PDF.",
    ),
]
Font = Annotated[
    str | None,
    Option("--font", metavar="FILE", help="A TrueType font for the PDF, as for Chinese or Korean."),
]


def command(
    source: Source,
    target: Target = None,
    output: Output = None,
    kind: Format = None,
    title: Title = None,
    author: Author = None,
    diagramless: Diagramless = None,
    unsolved: Unsolved = False,
    contact: Contact = None,
    paper: Paper = None,
    no_hints: NoHints = False,
    font: Font = None,
    dot_is_block: options.DotIsBlock = False,
    charset: options.Charset = None,
) -> None:
    """Write a puzzle in another format, or print it as a PDF or SVG.

    A PDF is a manuscript for an editor or, with --unsolved, one page for a solver.

    Example: crossword-cp convert sunday.jpz sunday.puz
    """
    if target and output:
        raise InputError("give either OUTPUT or -o, not both")
    path = target or output or "-"
    kind = kind.lower().removeprefix(".") if kind else "text" if path == "-" else format_of(path)
    if kind not in FORMATS:
        raise InputError(f"unknown format {kind!r}; choose from {', '.join(FORMATS)}")
    if unsolved and kind not in PICTURES:
        raise InputError(
            "--unsolved is for SVG and PDF; a solving program hides the solution itself"
        )
    if no_hints and not (unsolved and kind == "pdf"):
        raise InputError("--no-hints is for a PDF with --unsolved")
    if kind != "pdf":
        options.refuse_with(f"{kind}; it is for PDF", contact=contact, paper=paper, font=font)
    if unsolved:
        options.refuse_with("--unsolved; it is for a manuscript", contact=contact)
    if kind in ("puz", "pdf") and path == "-" and sys.stdout.isatty():
        raise InputError(f"a .{kind} file is binary; name a file to write it to")
    # No word list is consulted, so there is no reason to fold accents.
    puzzle = read_puzzle(source, dot_is_block=dot_is_block, keep_accents=True, charset=charset)
    puzzle = replace(puzzle, **_given(title=title, author=author, diagramless=diagramless))
    choices = _given(contact=contact, paper=paper, font=font, hints=False if no_hints else None)
    choices |= _given(unsolved=unsolved or None)
    data = render(puzzle, kind, "standard output" if path == "-" else path, **choices)
    if path != "-":
        write_whole(path, data)
    elif sys.stdout.isatty():
        print(data.decode(), end="", flush=True)
    else:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
