"""A guess weighs shapes and mistakes together, and offers only changes that work."""

from dataclasses import replace
from pathlib import Path

import pytest

import crossword_cp as cw
from crossword_cp.layout.analysis import fits

WEATHER = cw.Numbering.of(cw.read_grid(Path(__file__).parents[2] / "examples/weather.xd"))
DAILY = cw.LayoutFamily(WEATHER, [(15, 15)], style="american")
MINI = cw.Numbering((1, 4, 6, 7, 8), (1, 2, 3, 4, 5))
BIRTH_OF_THE_COOL = "formats/crosswordnexus/BirthOfTheCool_Diagramless.ipuz"


def misread(across, down):
    with pytest.raises(cw.NumberingError) as caught:
        cw.Numbering(across, down)
    return caught.value


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        ({"known": {"start": 2}}, "start=1"),
        (
            {"numbering": WEATHER.with_known({}, {"20A": "POLARBEAR"})},
            "drop the hint that 20A is POLARBEAR",
        ),
        ({"sizes": [(9, 9)]}, "size='15x15'"),
    ],
)
def test_what_is_wrong_is_named_first_and_every_change_works(wrong, said):
    family = replace(DAILY, **wrong)
    for changes in (cw.guess(family).corrections, cw.explain(family).remedies):
        assert str(changes[0]) == said
        assert all(cw.fits(change.apply(family), 1).fits for change in changes)


def test_a_slip_that_gives_a_usual_size_is_likelier_than_a_rare_size():
    typed = cw.Numbering(WEATHER.across, [60 if n == 61 else n for n in WEATHER.down])
    assert str(cw.guess(typed)).splitlines() == [
        "15x17 rotational american",
        "likelier: 60 Down should be 61",
    ]
    assert not cw.guess(WEATHER).corrections


def test_a_guess_that_stops_at_a_correction_proves_nothing(monkeypatch):
    monkeypatch.setattr(fits, "_EFFORT_AFTER_A_REMEDY", 0)
    found = cw.guess(MINI.with_known({}, {"1A": "HIPPOPOTAMUS"}))
    assert (found.summary.status, found.summary.complete) == ("timeout", False)
    assert found.corrections[0].hint.subject == "1A"


def test_an_oblong_is_likelier_than_a_large_lattice(shared):
    found = cw.guess(cw.read_diagramless(shared / BIRTH_OF_THE_COOL)[0])
    assert (str(found.fits[0]), found.corrections) == ("15x9 rotational american", ())


def test_a_named_style_is_kept():
    lattice = cw.LayoutFamily(cw.Numbering((1, 4, 5), (1, 2, 3)), [(5, 5)], symmetry="rotational")
    assert cw.guess(lattice).fits[0].problem.style == "british"
    found = cw.guess(replace(lattice, style="american"))
    assert found.corrections and not found.fits
    assert not any("style" in change.changes for change in found.corrections)


def test_a_correction_agrees_with_all_that_was_given():
    error, family = misread((1, 4, 60, 7, 8), MINI.down), cw.LayoutFamily(sizes=[(5, 5)])
    assert cw.corrections(error, replace(family, known={"start": 3})).remedies
    assert not cw.corrections(error, replace(family, known={"start": 5})).remedies
    error.add_known({"1A": (9, 9)}, {})
    found = cw.corrections(error, family)
    assert (found.remedies, found.cut_short) == ((), False)


def test_a_time_out_is_not_taken_for_no_correction():
    found = cw.corrections(misread((1, 4, 60, 7, 8), MINI.down), timeout=0)
    assert found.cut_short and not found.remedies and "time ran out" in str(found)


def test_a_hard_remedy_gets_more_effort_until_it_is_settled(monkeypatch):
    monkeypatch.setattr(fits, "_FIRST_EFFORT", 1e-9)
    found = cw.explain(cw.LayoutProblem(5, 5, MINI, start=1))
    assert "start=3" in map(str, found.remedies) and not found.cut_short
