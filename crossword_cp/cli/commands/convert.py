"""`crossword-cp convert`."""

import sys
from typing import Annotated

import crossword_cp as cw
from crossword_cp.cli import options
from crossword_cp.cli.options import argument, option

Source = Annotated[
    str, argument("PUZZLE", "Text, .puz, .ipuz, .xd, .jpz, .cfp or Exolve. - is stdin.")
]
Target = Annotated[
    str | None,
    argument("[OUTPUT]", ".puz, .ipuz, .xd, .html, .pdf, .svg, or else text. Default: stdout."),
]
Output = Annotated[str | None, option("--output -o FILE", "The same as OUTPUT.")]
Format = Annotated[
    str | None,
    option("--to FORMAT", "text, puz, ipuz, xd, html, svg or pdf, whatever the output's name."),
]
Diagramless = Annotated[
    bool | None,
    option("--diagramless/--no-diagramless", "Mark the puzzle as a diagramless, or not."),
]
Unsolved = Annotated[
    bool,
    option("--unsolved", "Print a PDF or SVG for a solver: no letters, no diagramless blocks."),
]
Title = Annotated[str | None, option("--title TEXT", "Give the puzzle this title.")]
Author = Annotated[str | None, option("--author TEXT", "Give it this byline.")]
Contact = Annotated[
    list[str] | None,
    option(
        "--contact LINE",
        "A line of a PDF manuscript's contact block; repeat it for each. Default: the author.",
    ),
]
Paper = Annotated[str | None, option("--paper letter|a4", "A PDF's paper. Default: letter.")]
NoHints = Annotated[
    bool,
    option(
        "--no-hints",
        "Leave the symmetry and all other hints out of an unsolved or .html diagramless.",
    ),
]
Font = Annotated[
    str | None, option("--font FILE", "A TrueType font for the PDF, as for Chinese or Korean.")
]
Force = Annotated[bool, option("--force", "Replace the output even if work in it is lost.")]


def command(
    source: Source,
    target: Target = None,
    output: Output = None,
    to: Format = None,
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
    force: Force = False,
) -> None:
    """Write a puzzle in another format, as a page to play, or as a PDF or SVG.

    A PDF is a manuscript for an editor or, with --unsolved, one page for a solver.
    An .html file plays in any browser, and needs no other file.

    Example: crossword-cp convert sunday.jpz sunday.puz
    """
    if target and output:
        raise cw.InputError("give either OUTPUT or -o, not both")
    converted = cw.convert(
        source,
        target or output,
        to=to,
        title=title,
        author=author,
        diagramless=diagramless,
        unsolved=unsolved,
        hints=not no_hints,
        paper=paper,
        contact=contact,
        font=font,
        dot_is_block=dot_is_block,
        charset=charset,
        force=force,
    )
    if converted.path is None:
        _print(converted)


def _print(converted: "cw.Conversion") -> None:
    if not sys.stdout.isatty():
        sys.stdout.buffer.write(converted.data)
        sys.stdout.buffer.flush()
    elif converted.is_binary:
        raise cw.InputError(f"a .{converted.format} file is binary; name a file to write it to")
    else:
        print(converted.data.decode(), end="", flush=True)
