"""`crossword-cp export`."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from crossword_cp.cli import layout_options, options
from crossword_cp.cli.fill_input import FillOptions
from crossword_cp.cli.inputs import USUAL_READING, Reading, require_one_stdin, with_reading
from crossword_cp.cli.layout_input import clues_and_size, problems_for, with_hints
from crossword_cp.cli.report import EXIT_CODES, picture, print_text, start_run
from crossword_cp.cli.terminal import plural, say
from crossword_cp.errors import InputError, located
from crossword_cp.fill.encodings import ENCODINGS as FILL_ENCODINGS
from crossword_cp.layout.encodings import ENCODINGS as LAYOUT_ENCODINGS
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.search import Status

if TYPE_CHECKING:
    from crossword_cp.experiments.export.exported import Exported
    from crossword_cp.experiments.export.whole_model import Problem

_OFFERED = "; ".join(
    f"{kind}: {', '.join(each.name for each in encodings if each.exports)}"
    for kind, encodings in (("fill", FILL_ENCODINGS), ("layout", LAYOUT_ENCODINGS))
)
_MOST_SOLUTIONS = 100

Kind = Annotated[str, Argument(metavar="fill|layout", help="The problem.")]
File = Annotated[
    str | None, Argument(metavar="[FILE]", help="The grid to fill, or the clue list to lay out.")
]
EncodingName = Annotated[
    str,
    Option("--encoding", metavar="NAME", help=f"{_OFFERED}; or a plug-in. Default: by the format."),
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
    Option("--limit", metavar="N", help=f"Most solutions for --proof. Default: {_MOST_SOLUTIONS}."),
]


@with_reading
def command(
    kind: Kind,
    file: File = None,
    encoding: EncodingName = "auto",
    output: Output = None,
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
    from crossword_cp.experiments.export.exported import REGISTRIES, Exported
    from crossword_cp.experiments.export.forms import format_for

    if kind not in REGISTRIES:
        raise InputError(f"the first argument is fill or layout, not {kind!r}")
    options.at_most_one(decode=decode, proof=proof)
    options.at_most_one(decode=decode, output=output)
    if proof is None and (limit, timeout) != (None, None):
        raise InputError("--limit and --timeout are only for --proof")
    require_one_stdin(file, decode, drawn, *words or (), *fragment or ())
    problem: Problem
    if kind == "fill":
        hints = size, across, down, start, length, answer, at, drawn, fragment
        rules = symmetry, style, allow_blank_edges, min_length, *hints
        if file is None or rules != ("rotational", "american", False, 3, *[None] * len(hints)):
            raise InputError("export fill takes a grid file, and none of the options of a layout")
        problem = FillOptions(file, words, min_score, allow_repeats, **reading).load()[1]
    else:
        if words or min_score is not None or allow_repeats:
            raise InputError("export layout takes none of the options of a word list")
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
            raise InputError("a model has one --size and one --symmetry")
    output = None if output == "-" else output
    as_text = output is None or output.endswith("txt")
    exported = Exported(problem, format_for(output, form), encoding, best, as_text)
    if decode is not None:
        _decode(exported, decode)
    elif proof is not None:
        _prove(
            exported,
            output,
            proof,
            start_run(_MOST_SOLUTIONS if limit is None else limit, timeout, 0, 1),
        )
    else:
        with _writer(output) as write:
            write(exported.as_bytes())


def _decode(exported: "Exported", path: str) -> None:
    from crossword_cp.experiments.export.answers import solutions_in
    from crossword_cp.formats.files import MEGABYTE, decode, read_bytes, source_name

    text, whole = decode(read_bytes(path, 1024 * MEGABYTE), source_name(path)), exported.whole
    try:
        grids = dict.fromkeys(map(whole.decode, solutions_in(text, exported.form)))
    except InputError as error:
        raise located(source_name(path), None, str(error)) from None
    print_text("\n\n".join(map(picture, grids)))


def _prove(exported: "Exported", output: str | None, proof: str, run: Run) -> None:
    from crossword_cp.experiments.export.forms import require_proof_name
    from crossword_cp.experiments.export.proof import certify
    from crossword_cp.solvers.isolation import isolated

    if exported.form != "cnf" or not exported.encoding:
        raise InputError(f"--proof needs a SAT encoding written as cnf, not as {exported.form}")
    if output is None or proof == "-" or os.path.realpath(output) == os.path.realpath(proof):
        raise InputError("--proof needs two files: its own, and -o for the formula that it refutes")
    require_proof_name(proof)
    run = exported.encoding.configured(run)
    try:
        with _writer(output) as write_formula, _writer(proof) as write_proof:
            (certificate,) = isolated(certify, (exported, run.wanted), run)
            write_formula(certificate.formula)
            write_proof(certificate.proof)
    except OutOfTime:
        say("timed out, which proves nothing; no file was written")
        raise SystemExit(EXIT_CODES[Status.TIMEOUT]) from None
    if solutions := certificate.solutions:
        print_text("\n\n".join(map(picture, solutions)))
    found = f"{plural(len(solutions), 'solution')} and no other" if solutions else "no solution"
    say(f"{found}: {proof} proves that {output} is unsatisfiable")


@contextmanager
def _writer(path: str | None) -> Iterator[Callable[[bytes], object]]:
    from crossword_cp.formats.atomic import AtomicFile

    if path is None:
        yield sys.stdout.buffer.write
        sys.stdout.flush()
        return
    file = AtomicFile(path)
    try:
        yield file.write
        file.commit()
    finally:
        file.discard()
