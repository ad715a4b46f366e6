"""`crossword-cp fill`."""

from typing import Annotated

from typer import Option

from crossword_cp.cli import options
from crossword_cp.cli.inputs import require_one_stdin
from crossword_cp.cli.report import Report, start_run
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.formats.puzzles import read_grid
from crossword_cp.formats.words import read_words
from crossword_cp.solvers.encoding import choose, names

FillEncoding = Annotated[str, Option("--encoding", metavar="NAME", help=names(ENCODINGS))]


def command(
    grid: options.GridFile,
    words: options.Words = None,
    min_score: options.MinScore = None,
    allow_repeats: options.AllowRepeats = False,
    keep_accents: options.KeepAccents = False,
    dot_is_block: options.DotIsBlock = False,
    all_: options.All = False,
    limit: options.Limit = None,
    count: options.Count = False,
    encoding: FillEncoding = "auto",
    timeout: options.Timeout = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    as_json: options.Json = False,
    output: options.Output = None,
) -> None:
    """Fill a grid with words.

    Example: crossword-cp fill grid.txt --words mine.dict --min-score 50
    """
    mode = options.at_most_one(all=all_, limit=limit, count=count)
    run = start_run(1 if mode is None else limit, timeout, seed, jobs)
    report = Report("fill", run, as_json, output)
    require_one_stdin(grid, *words or ())
    with report.loading(choose(encoding, ENCODINGS).name):
        problem = FillProblem(
            grid=read_grid(grid, dot_is_block=dot_is_block, keep_accents=keep_accents),
            words=read_words(*words or (), keep_accents=keep_accents),
            min_score=min_score,
            allow_repeats=allow_repeats,
        )
    report.finish(report.solve(Filler(problem, encoding, run), count))
