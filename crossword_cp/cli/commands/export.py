"""`crossword-cp export`."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from crossword_cp import __version__
from crossword_cp.cli import options
from crossword_cp.cli.fill_input import FillOptions
from crossword_cp.cli.inputs import require_one_stdin
from crossword_cp.cli.layout_input import clues_and_size, problems_for
from crossword_cp.cli.report import EXIT_CODES, picture, print_text, start_run
from crossword_cp.cli.terminal import plural, say
from crossword_cp.errors import InputError, located
from crossword_cp.fill.encodings import ENCODINGS as FILL_ENCODINGS
from crossword_cp.layout.encodings import ENCODINGS as LAYOUT_ENCODINGS
from crossword_cp.solvers.encoding import Encoding, choose
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.search import Status

if TYPE_CHECKING:
    from crossword_cp.experiments.whole_model import Problem

_EXPORTABLE = {
    "fill": [each for each in FILL_ENCODINGS if each.exports],
    "layout": [each for each in LAYOUT_ENCODINGS if each.exports],
}
_OFFERED = "; ".join(f"{k}: {', '.join(e.name for e in v)}" for k, v in _EXPORTABLE.items())
_MOST_SOLUTIONS = 100

Kind = Annotated[str, Argument(metavar="fill|layout", help="The problem.")]
File = Annotated[
    str | None, Argument(metavar="[FILE]", help="The grid to fill, or the clue list to lay out.")
]
EncodingName = Annotated[
    str, Option("--encoding", metavar="NAME", help=f"{_OFFERED}. auto is support or sat.")
]
Output = Annotated[
    str | None,
    Option("--output", "-o", metavar="FILE", help="For the model. A proto is binary unless *txt."),
]
Decode = Annotated[
    str | None,
    Option("--decode", metavar="FILE", help="Print the grid in a solver's answer to the model."),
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


def command(
    kind: Kind,
    file: File = None,
    encoding: EncodingName = "auto",
    output: Output = None,
    decode: Decode = None,
    proof: Proof = None,
    limit: Limit = None,
    timeout: options.Timeout = None,
    words: options.Words = None,
    min_score: options.MinScore = None,
    allow_repeats: options.AllowRepeats = False,
    keep_accents: options.KeepAccents = False,
    size: options.Size = None,
    across: options.Across = None,
    down: options.Down = None,
    symmetry: options.SymmetryName = "rotational",
    start: options.Start = None,
    allow_blank_edges: options.AllowBlankEdges = False,
    min_length: options.MinLength = 3,
) -> None:
    """Write a whole problem as DIMACS or as a CP-SAT proto, for another solver.

    Example: crossword-cp export layout examples/diagramless.txt --size 15 -o layout.cnf
    """
    if kind not in _EXPORTABLE:
        raise InputError(f"the first argument is fill or layout, not {kind!r}")
    options.at_most_one(decode=decode, proof=proof)
    options.at_most_one(decode=decode, output=output)
    if proof is None and (limit, timeout) != (None, None):
        raise InputError("--limit and --timeout are only for --proof")
    require_one_stdin(file, decode, *words or ())
    problem: Problem
    if kind == "fill":
        rules = size, across, down, symmetry, start, allow_blank_edges, min_length
        if file is None or rules != (None, None, None, "rotational", None, False, 3):
            raise InputError("export fill takes a grid file, and none of the options of a layout")
        problem = FillOptions(file, words, min_score, allow_repeats, keep_accents).load()[1]
        has_answers = False
    else:
        if words or min_score is not None or allow_repeats or keep_accents:
            raise InputError("export layout takes none of the options of a word list")
        numbering, sizes = clues_and_size(file, across, down, size, None)
        problem, *others = problems_for(
            sizes,
            symmetry,
            numbering=numbering,
            start=start,
            allow_blank_edges=allow_blank_edges,
            min_length=min_length,
        )
        if others:
            raise InputError("a model has one --size and one --symmetry")
        has_answers = bool(numbering and numbering.answers)
    chosen = _encoding(kind, encoding, has_answers)
    heading = f"crossword-cp {__version__}: a {kind} in the {chosen.name} encoding"
    output = None if output == "-" else output
    if decode is not None:
        _decode(problem, chosen, decode)
    elif proof is not None:
        run = start_run(_MOST_SOLUTIONS if limit is None else limit, timeout, 0, 1)
        _prove(problem, chosen, heading, output, proof, run)
    else:
        _write(problem, chosen, heading, output)


def _encoding(kind: str, name: str, has_answers: bool) -> Encoding:
    able = _EXPORTABLE[kind]
    if name == "auto":
        name = next(each.name for each in able if each.exports == "cnf")
    if name.partition("+")[0] not in [each.name for each in able]:
        names = ", ".join(each.name for each in able)
        raise InputError(f"the {kind} encodings that can be exported are {names}, not {name!r}")
    return choose(name, able, ["answers"] if has_answers else [])


def _write(problem: "Problem", encoding: Encoding, heading: str, output: str | None) -> None:
    from crossword_cp.experiments.exchange import dimacs, proto
    from crossword_cp.experiments.whole_model import whole_model

    with _writer(output) as write:
        whole = whole_model(problem, encoding)
        as_text = output is None or output.endswith("txt")
        write(dimacs(whole, [heading]) if encoding.exports == "cnf" else proto(whole, as_text))


def _decode(problem: "Problem", encoding: Encoding, path: str) -> None:
    from crossword_cp.experiments.exchange import answer_in
    from crossword_cp.experiments.whole_model import whole_model
    from crossword_cp.formats.files import MEGABYTE, decode, read_bytes, source_name

    text = decode(read_bytes(path, 1024 * MEGABYTE), source_name(path))
    try:
        value = answer_in(text, encoding.exports)
        grid = whole_model(problem, encoding).decode(value)
    except InputError as error:
        raise located(source_name(path), None, str(error)) from None
    print_text(picture(grid))


def _prove(
    problem: "Problem", encoding: Encoding, heading: str, output: str | None, proof: str, run: Run
) -> None:
    from crossword_cp.experiments.proof import certify
    from crossword_cp.solvers.isolation import isolated

    if encoding.exports != "cnf":
        raise InputError(f"--proof needs a SAT encoding, and {encoding.name} is a CP-SAT model")
    if output is None or proof == "-" or os.path.realpath(output) == os.path.realpath(proof):
        raise InputError("--proof needs two files: its own, and -o for the formula that it refutes")
    run.settings = encoding.settings
    try:
        with _writer(output) as write_formula, _writer(proof) as write_proof:
            (certificate,) = isolated(certify, (problem, encoding, run.wanted, heading), run)
            write_formula(certificate.formula)
            write_proof(certificate.proof)
    except OutOfTime:
        say("timed out, which proves nothing; no file was written")
        raise typer.Exit(EXIT_CODES[Status.TIMEOUT]) from None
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
