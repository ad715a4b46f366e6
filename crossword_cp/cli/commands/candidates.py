"""`crossword-cp candidates`."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from crossword_cp.cli import options
from crossword_cp.cli.fill_input import FillEncoding, FillOptions, with_fill_options
from crossword_cp.cli.report import Report, print_json, print_text, start_run
from crossword_cp.fill.analysis.candidates import rank_candidates
from crossword_cp.fill.solve import Filler

SlotName = Annotated[str, Argument(metavar="SLOT", help="The slot, as 17A or 5D.")]
HowMany = Annotated[
    int | None, Option("--limit", metavar="N", help="Show the best N words. Default: 20.")
]
Every = Annotated[bool, Option("--all", help="Show every word that is not refuted.")]
_USUAL_LIMIT = 20


@with_fill_options
def command(
    given: FillOptions,
    slot: SlotName,
    limit: HowMany = None,
    all_: Every = False,
    encoding: FillEncoding = "auto",
    timeout: options.Timeout = 10,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Rank the words for one slot, each proved to extend to a fill or not yet refuted.

    Example: crossword-cp candidates grid.txt 17A --words mine.dict
    """
    mode = options.at_most_one(all=all_, limit=limit)
    run = start_run(_USUAL_LIMIT if mode is None else limit, timeout, seed, 1)
    report = Report("proved word", run, as_json)
    run = report.run
    with report.loading(encoding):
        _, problem = given.load()
    ranked = rank_candidates(Filler(problem, encoding, run), slot, run.wanted)
    for each in ranked.words:
        if as_json:
            print_json(asdict(each))
        else:
            print_text(
                f"{each.word}  {each.score:>4g}  {'proved' if each.proved else 'not yet refuted'}"
            )
    report.finish(ranked.summary)
