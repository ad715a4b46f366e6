"""`crossword-cp layout`."""

from typing import Annotated

from typer import Argument, Option

from crossword_cp.cli import options
from crossword_cp.cli.inputs import numbering_from
from crossword_cp.cli.report import Report, start_run
from crossword_cp.errors import InputError
from crossword_cp.layout.encodings import ENCODINGS
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.solvers.encoding import names

Clues = Annotated[
    str | None,
    Argument(metavar="[CLUES]", help="A file with the Across and Down lists. - reads stdin."),
]
LayoutEncoding = Annotated[str, Option("--encoding", metavar="NAME", help=names(ENCODINGS))]
_UNIQUENESS = {
    True: "",
    False: "it is not the only one: see --all and --count",
    None: "a brief search left open whether it is the only one: --limit 2 settles that",
}


def command(
    clues: Clues = None,
    size: options.Size = None,
    across: options.Across = None,
    down: options.Down = None,
    symmetry: options.SymmetryName = "rotational",
    start: options.Start = None,
    allow_blank_edges: options.AllowBlankEdges = False,
    all_: options.All = False,
    limit: options.Limit = None,
    count: options.Count = False,
    encoding: LayoutEncoding = "auto",
    timeout: options.Timeout = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Rebuild a diagramless puzzle's blocks from its clue numbers.

    Without clue numbers, every valid grid of the size is a solution.

    Example: crossword-cp layout --size 5 --across 1,4,6,7,8 --down 1,2,3,4,5
    """
    wanted = options.how_many(all_, limit, count, output)
    run = start_run(wanted, timeout, seed, jobs)
    report = Report("layout", run, as_json, output)
    if size is None:
        raise InputError("--size is needed, as in --size 15 or --size 15x16")
    height, width = options.parse_size(size)
    with report.loading(encoding):
        problem = LayoutProblem(
            height=height,
            width=width,
            numbering=numbering_from(clues, across, down),
            symmetry=symmetry,
            start=start,
            allow_blank_edges=allow_blank_edges,
        )
    summary = report.solve(LayoutFinder(problem, encoding, run), count)
    if wanted == 1 and summary.count:
        report.fields["unique"] = summary.unique
        report.finish(summary, _UNIQUENESS[summary.unique])
    report.finish(summary)
