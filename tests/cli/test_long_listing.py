"""A long listing is printed in batches, which changes nothing in what is printed."""

import json
from contextlib import suppress

import pytest

from crossword_cp import Grid, Progress
from crossword_cp.cli.options import Searching
from crossword_cp.cli.report import Report

GRIDS = [Grid([f"{number:03}", 'É"\\' if number == 500 else "AB#"]) for number in range(700)]


def expected(as_json):
    if as_json:
        return "".join(json.dumps({"grid": g.rows}, ensure_ascii=False) + "\n" for g in GRIDS)
    return "\n\n".join(map(str, GRIDS)) + "\n"


@pytest.mark.parametrize("as_json", [False, True])
def test_an_interrupted_listing_prints_all_that_it_found(capsys, as_json):
    def interrupted():
        yield from GRIDS
        raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        Report("fill", Searching(as_json=as_json)).show(interrupted())
    assert capsys.readouterr().out == expected(as_json)


def test_no_grid_waits_for_the_search_to_find_another(capsys):
    report, printed = Report("fill", Searching()), []

    def stalling():
        yield from GRIDS
        report.options()["on_progress"](Progress(seconds=1, count=len(GRIDS), note=""))
        printed.append(capsys.readouterr().out)

    report.show(stalling())
    assert printed == [expected(as_json=False)]
