"""`crossword-cp export`."""

import sys
from dataclasses import dataclass
from typing import Annotated, Any

from typer import Typer

import crossword_cp as cw
from crossword_cp.cli import options
from crossword_cp.cli.fill_input import Erasing, FillOptions
from crossword_cp.cli.layout_input import LayoutOptions
from crossword_cp.cli.modes import one_mode
from crossword_cp.cli.options import option
from crossword_cp.cli.report import EXIT_CODES, painter
from crossword_cp.cli.terminal import print_text, say

Best = Annotated[bool, option("--best", "Add the objective: the highest total score.")]


@dataclass
class ModelOptions:
    """The model."""

    encoding: Annotated[
        str | None,
        option(
            "--encoding NAME",
            "A SAT or CP-SAT encoding, such as mdd, or a plug-in. Default: by format.",
        ),
    ] = None
    form: Annotated[
        str | None,
        option(
            "--format NAME",
            "cnf (DIMACS), wcnf (MaxSAT), mzn (MiniZinc), xcsp (XCSP3), or pb or pbtxt (CP-SAT). "
            "Default: by the extension, else by the encoding.",
        ),
    ] = None
    output: Annotated[
        str | None, option("--output -o FILE", "Its file. The extension sets the format.")
    ] = None
    force: options.Force = False
    decode: Annotated[
        str | None, option("--decode FILE", "Check and print the grids in a solver's answer.")
    ] = None
    proof: Annotated[
        str | None,
        option(
            "--proof FILE",
            "Print every solution, rule each out in the model, and prove it in DRAT.",
        ),
    ] = None
    limit: Annotated[
        int | None, option("--limit N", "Most solutions for --proof. Default: 100.")
    ] = None
    timeout: options.Timeout = None


def export_fill(fill: FillOptions, model: ModelOptions, best: Best) -> None:
    """Write a fill problem for another solver.

    Example: crossword-cp export fill examples/mini.txt --min-score 80 -o fill.cnf
    """
    options.require_one_stdin(model.decode, *fill.files)
    _export(fill.load(Erasing())[1], model, fill.files, best)


def export_layout(layout: LayoutOptions, model: ModelOptions) -> None:
    """Write a layout problem for another solver.

    Example: crossword-cp export layout examples/diagramless.txt --size 15 -o layout.cnf
    """
    options.require_one_stdin(model.decode, *layout.files)
    family = layout.load()
    if not family.is_one_problem:
        raise cw.InputError("a model has one --size and one --symmetry")
    _export(family.problems[0], model, layout.files, best=False)


def _export(
    problem: cw.FillProblem | cw.LayoutProblem,
    model: ModelOptions,
    files: list[str | None],
    best: bool,
) -> None:
    output = None if model.output == "-" else model.output
    chosen = options.given(format=model.form, encoding=model.encoding)
    limits = options.given(limit=model.limit, timeout=model.timeout)
    guard: dict[str, Any] = {"inputs": list(filter(None, files)), "force": model.force}
    if model.proof is not None:
        if best or model.decode or not output:
            raise cw.InputError("--proof needs -o for its formula, and takes no --best or --decode")
        proved = cw.prove(problem, output, model.proof, **chosen, **limits, **guard)
        _print_grids(proved.solutions)
        say(str(proved))
        raise SystemExit(EXIT_CODES[proved.status] if proved.status == cw.Status.TIMEOUT else 0)
    if limits:
        raise cw.InputError("--limit and --timeout are only for --proof")
    if model.decode is not None:
        if output:
            raise cw.InputError("--decode and --output cannot be used together")
        _print_grids(cw.decode_answer(problem, model.decode, best=best, **chosen))
        return
    written = cw.export(problem, output, best=best, **chosen, **guard)
    if output is None:
        sys.stdout.buffer.write(written.data)
        sys.stdout.flush()


def _print_grids(grids: list[cw.Grid]) -> None:
    if grids:
        print_text("\n\n".join(map(painter(), grids)))


command = Typer(
    no_args_is_help=True,
    help="Write a whole problem for another solver: DIMACS, WCNF, MiniZinc, XCSP3 or CP-SAT.",
)
command.command("fill")(one_mode(export_fill))
command.command("layout")(one_mode(export_layout))
