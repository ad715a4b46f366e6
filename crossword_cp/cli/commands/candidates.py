"""`crossword-cp candidates`."""

from dataclasses import asdict
from typing import Annotated, Any

import crossword_cp as cw
from crossword_cp.cli.fill_input import Erasing, FillOptions
from crossword_cp.cli.modes import Modes
from crossword_cp.cli.options import Searching, argument, option
from crossword_cp.cli.report import Report
from crossword_cp.cli.terminal import print_json, print_text

command = Modes(
    """Rank the words for one slot, each proved to extend to a fill or not yet refuted.

    It searches for 10 s unless --timeout says otherwise.

    Example: crossword-cp candidates grid.txt 17A --words mine.dict
    """
)

SlotName = Annotated[str, argument("SLOT", "The slot, as 17A or 5D.")]
HowMany = Annotated[int | None, option("--limit N", "Show the best N words. Default: 20.")]
Every = Annotated[bool, option("--all", "Show every word that is not refuted.")]


@command.mode()
def some(
    fill: FillOptions, slot: SlotName, limit: HowMany, erasing: Erasing, searching: Searching
) -> None:
    _rank(fill, slot, erasing, searching, {} if limit is None else {"limit": limit})


@command.mode("all_")
def every(
    fill: FillOptions, slot: SlotName, all_: Every, erasing: Erasing, searching: Searching
) -> None:
    _rank(fill, slot, erasing, searching, {"limit": None})


def _rank(
    fill: FillOptions, slot: str, erasing: Erasing, searching: Searching, wanted: dict[str, Any]
) -> None:
    with Report("proved word", searching) as report:
        with report.reading():
            _, problem = fill.load(erasing)
        try:
            ranked = cw.candidates(problem, slot, **wanted, **report.options())
        except cw.Interrupted as stop:
            ranked = stop.partial
        for each in ranked.words:
            if report.as_json:
                print_json(asdict(each))
            else:
                print_text(str(each))
        report.finish(ranked.summary)
