"""`crossword-cp export`."""

import sys
from typing import Annotated, Any

from typer import Argument, Option

import crossword_cp as cw
from crossword_cp.cli import layout_options, options
from crossword_cp.cli.fill_input import FillOptions
from crossword_cp.cli.inputs import USUAL_READING, Reading, require_one_stdin, with_reading
from crossword_cp.cli.layout_input import clues_and_size, problems_for, with_hints
from crossword_cp.cli.report import EXIT_CODES, picture, print_text
from crossword_cp.cli.terminal import say

Kind = Annotated[str, Argument(metavar="fill|layout", help="The problem.")]
File = Annotated[
    str | None, Argument(metavar="[FILE]", help="The grid to fill, or the clue list to lay out.")
]
EncodingName = Annotated[
    str | None,
    Option(
        "--encoding",
        metavar="NAME",
        help="A SAT or CP-SAT encoding, such as mdd or table, or a plug-in. Default: by format.",
    ),
]
Output = Annotated[
    str | None,
    Option("--output", "-o", metavar="FILE", help="For the model. Its extension sets the format."),
]
Format = Annotated[
    str | None,
    Option(
        "--format",
        metavar="NAME",
        help="cnf (DIMACS), wcnf (MaxSAT), mzn (MiniZinc), xcsp (XCSP3), or pb or pbtxt (CP-SAT). "
        "Default: by the extension, else by the encoding.",
    ),
]
Best = Annotated[bool, Option("--best", help="Add the objective: a fill's highest total score.")]
Decode = Annotated[
    str | None,
    Option("--decode", metavar="FILE", help="Check and print the grids in a solver's answer."),
]
Proof = Annotated[
    str | None,
    Option(
        "--proof",
        metavar="FILE",
        help="Print every solution, rule each out in the model, and prove in DRAT none is left.",
    ),
]
Limit = Annotated[
    int | None,
    Option("--limit", metavar="N", help="Most solutions for --proof. Default: 100."),
]
Force = Annotated[bool, Option("--force", help="Replace a file even if work in it would be lost.")]


@with_reading
def command(
    kind: Kind,
    file: File = None,
    encoding: EncodingName = None,
    output: Output = None,
    force: Force = False,
    form: Format = None,
    best: Best = False,
    decode: Decode = None,
    proof: Proof = None,
    limit: Limit = None,
    timeout: options.Timeout = None,
    words: options.Words = None,
    min_score: options.MinScore = None,
    allow_repeats: options.AllowRepeats = False,
    reading: Reading = USUAL_READING,
    size: options.Size = None,
    across: options.Across = None,
    down: options.Down = None,
    symmetry: options.SymmetryName = "rotational",
    start: options.Start = None,
    allow_blank_edges: options.AllowBlankEdges = False,
    min_length: options.MinLength = 3,
    style: layout_options.Style = "american",
    length: layout_options.Lengths = None,
    answer: layout_options.Answers = None,
    at: layout_options.Positions = None,
    drawn: layout_options.Drawn = None,
    fragment: layout_options.Fragments = None,
) -> None:
    """Write a whole problem for another solver: DIMACS, WCNF, MiniZinc, XCSP3 or CP-SAT.

    Example: crossword-cp export layout examples/diagramless.txt --size 15 -o layout.cnf
    """
    if kind not in ("fill", "layout"):
        raise cw.InputError(f"the first argument is fill or layout, not {kind!r}")
    options.at_most_one(decode=decode, proof=proof)
    options.at_most_one(best=best, proof=proof)
    options.at_most_one(decode=decode, output=output)
    if proof is None and (limit, timeout) != (None, None):
        raise cw.InputError("--limit and --timeout are only for --proof")
    inputs = [each for each in (file, drawn, *(words or ()), *(fragment or ())) if each]
    require_one_stdin(decode, *inputs)
    problem: cw.FillProblem | cw.LayoutProblem
    if kind == "fill":
        hints = size, across, down, start, length, answer, at, drawn, fragment
        rules = symmetry, style, allow_blank_edges, min_length, *hints
        if file is None or rules != ("rotational", "american", False, 3, *[None] * len(hints)):
            raise cw.InputError(
                "export fill takes a grid file, and none of the options of a layout"
            )
        problem = FillOptions(file, words, min_score, allow_repeats, **reading).load()[1]
    else:
        if words or min_score is not None or allow_repeats:
            raise cw.InputError("export layout takes none of the options of a word list")
        numbering, sizes = clues_and_size(
            file, across, down, size, None, reading["charset"], reading["language"]
        )
        problem, *others = problems_for(
            sizes,
            symmetry,
            style=style,
            start=start,
            allow_blank_edges=allow_blank_edges,
            min_length=min_length,
            **with_hints(numbering, length, answer, at, drawn, fragment, reading),
        )
        if others:
            raise cw.InputError("a model has one --size and one --symmetry")
    output = None if output == "-" else output
    given: dict[str, Any] = {
        "format": form,
        "encoding": encoding,
        "limit": limit,
        "timeout": timeout,
    }
    given = {name: value for name, value in given.items() if value is not None}
    if decode is not None:
        _print_grids(cw.decode_answer(problem, decode, best=best, **given))
    elif proof is None:
        model = cw.export(problem, output, best=best, inputs=inputs, force=force, **given)
        if output is None:
            sys.stdout.buffer.write(model.data)
            sys.stdout.flush()
    elif output is None:
        raise cw.InputError(
            "--proof needs two files: its own, and -o for the formula that it refutes"
        )
    else:
        proved = cw.prove(problem, output, proof, inputs=inputs, force=force, **given)
        _print_grids(proved.solutions)
        say(str(proved))
        if proved.status == cw.Status.TIMEOUT:
            raise SystemExit(EXIT_CODES[proved.status])


def _print_grids(grids: list[cw.Grid]) -> None:
    if grids:
        print_text("\n\n".join(map(picture, grids)))
