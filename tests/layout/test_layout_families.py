"""The questions about a diagramless whose shape may be open, asked through the public API."""

from dataclasses import replace

import brute_force
import pytest

import crossword_cp as cw
from crossword_cp.layout.analysis.fits import RankedSearch
from crossword_cp.puzzle.numbering import NumberingError
from crossword_cp.solvers.run import OutOfTime

LISTS = (1, 4, 6, 7, 8), (1, 2, 3, 4, 5)
NUMBERS = cw.Numbering(*LISTS)
MINI = cw.LayoutProblem(5, 5, NUMBERS)
LAYOUTS = sorted(brute_force.layouts(5, 5, "rotational", LISTS))
SIZES = [(5, 6), (5, 5), (4, 5), (4, 6)]
MISTYPED = cw.Numbering((1, 4, 6, 7, 8), (1, 2, 3, 5))
SQUARE = cw.Numbering((1, 4, 5), (1, 2, 3))
WORDS = cw.WordList(["CAT", "ORE", "WED", "COW", "ARE", "TED"])


def test_a_family_has_the_layouts_of_each_size_once():
    family = cw.LayoutFamily(NUMBERS, [*SIZES, [5, 5]], symmetry="none")
    expected = [rows for size in SIZES for rows in brute_force.layouts(*size, "none", LISTS)]
    search = cw.solve(family)
    listed = [grid.rows for grid in search]
    assert sorted(listed) == sorted(expected) and search.summary.complete
    areas = [len("".join(rows)) for rows in listed]
    assert areas == sorted(areas)
    counted = cw.count(family)
    assert (counted.count, counted.complete, len(counted.counts)) == (len(expected), True, 4)


def test_any_symmetry_is_counted_but_not_listed():
    family = cw.LayoutFamily(NUMBERS, [(5, 5)], symmetry="any")
    assert cw.count(family).count == len(brute_force.layouts(5, 5, "none", LISTS))
    for question in (cw.solve, cw.survey, cw.steps, cw.browse):
        with pytest.raises(cw.InputError, match="only counts"):
            question(family)


def test_a_hint_may_rule_out_some_sizes_but_not_all():
    family = cw.LayoutFamily(NUMBERS, SIZES, known={"start": 6})
    assert [problem.size for problem in family.problems] == ["4x6", "5x6"]
    for question in (cw.count, cw.fits):
        with pytest.raises(cw.InputError, match="start is a column"):
            question(replace(family, known={"start": 7}))


def test_a_family_with_too_many_layouts_to_count_is_seen_to_have_one():
    family = cw.LayoutFamily(sizes=[(5, 5), (25, 25)], symmetry="none")
    assert cw.explain(family, timeout=20).summary.status == "solved"


def test_fits_and_a_guess_start_with_the_likeliest():
    family = cw.LayoutFamily(NUMBERS, SIZES, style="american")
    every = cw.fits(family, None)
    assert every.summary.complete and not every.corrections
    for fit, counted in zip(every.fits, every.summary.counts, strict=True):
        problem = fit.problem
        expected = brute_force.layouts(problem.height, problem.width, problem.symmetry, LISTS)
        assert fit.grid.rows in expected
        assert not counted.complete or counted.count == len(expected)
    assert cw.fits(family, 2).fits == every.fits[:2]
    assert str(cw.guess(NUMBERS).fits[0]) == str(every).splitlines()[0] == "5x5 super american"


def test_a_fit_is_counted_without_the_word_list():
    found = cw.fits(cw.LayoutFamily.of(replace(MINI, words=WORDS)))
    assert found.summary.counts[0].count == len(LAYOUTS)


def test_corrections_lead_to_a_layout():
    family = cw.LayoutFamily(MISTYPED, [(5, 5)], symmetry="rotational", style="american")
    nothing = cw.guess(family)
    assert nothing.summary.status == "impossible"
    assert "4 Down is missing" in map(str, nothing.corrections)
    assert all(cw.first(each.apply(family)).grid for each in nothing.corrections)
    with pytest.raises(NumberingError) as unreadable:
        cw.Numbering((1, 4, 60, 7, 8), LISTS[1])
    assert str(cw.corrections(unreadable.value).remedies[0]) == "60 Across should be 6"


def test_hints_settle_an_open_shape_first_and_say_what_they_assumed():
    family = cw.LayoutFamily(NUMBERS)
    assert str(cw.hint(family)) == "the likeliest size is 5x5"
    sized = replace(family, sizes=[(5, 5)], symmetry="any")
    assert cw.hint(sized).hint.kind == "symmetry"
    length = cw.hint(family, "3D")
    assert (str(length), length.assumed) == ("3D has length 4-5", MINI)
    assert cw.hint(MINI, "3D").assumed is None


def test_mistakes_are_named_under_any_symmetry():
    family = cw.LayoutFamily(NUMBERS, [(5, 5)], symmetry="any")
    right, wrong = (
        cw.mistakes(replace(family, known={"drawn": rows}))
        for rows in (["##..."], ["##...", "#...."])
    )
    assert (right.summary.status, right.mistakes) == ("solved", ())
    assert str(wrong) == "wrong: row 2, column 1 is a block"


def test_the_guess_behind_a_check_keeps_the_rules():
    numbers = cw.Numbering.of(cw.Grid(["..", ".."]))
    family = cw.LayoutFamily(numbers, [(2, 2)], symmetry="any", known={"min_length": 2})
    assert cw.mistakes(family).summary.status == "solved"


@pytest.mark.parametrize("encoding", ["frontier", "sat"])
def test_browsing_pages_through_every_layout(encoding):
    pages = [list(cw.browse(MINI, first, 1, encoding=encoding))[-1] for first in range(2)]
    assert sorted(each.grid.rows for page in pages for each in page.layouts) == LAYOUTS
    assert (pages[1].first, pages[1].summary.count, pages[1].summary.encoding) == (1, 2, encoding)
    assert pages[0].odds == cw.survey(MINI).odds


def test_questions_about_all_the_layouts_refuse_a_word_list():
    for question in (cw.browse, cw.survey, cw.steps, cw.hint):
        with pytest.raises(cw.InputError, match="words"):
            question(replace(MINI, words=WORDS))


def test_steps_show_the_one_choice():
    found = cw.steps(cw.LayoutFamily.of(MINI))
    assert found.replay.grid.rows in LAYOUTS and found.replay.choices == {(0, 1)}


def test_fairness_gives_hints_and_a_diagramless():
    grid = cw.Grid(LAYOUTS[0])
    found = cw.fairness(grid)
    assert found.summary.unique is False and found.puzzle.diagramless
    assert [str(hint) for hint in found.hints] == ["square 1 is in column 3"]
    told = cw.LayoutFamily(known={"start": 3})
    assert str(cw.fairness(grid, told)) == "unique"


IMPOSSIBLE = {
    "start": replace(MINI, start=1),
    "drawn": replace(MINI, drawn=["....."]),
    "length": replace(MINI, numbering=cw.Numbering(*LISTS, lengths={"1A": 5})),
    "number": replace(MINI, numbering=MISTYPED),
    "size": cw.LayoutProblem(6, 6, SQUARE),
    "words": cw.LayoutProblem(4, 4, SQUARE, words=WORDS),
    "family of one": cw.LayoutFamily(NUMBERS, [(5, 5)], known={"start": 1}),
    "family": cw.LayoutFamily(SQUARE, [(6, 6), (7, 7)]),
}


@pytest.mark.parametrize("problem", IMPOSSIBLE.values(), ids=IMPOSSIBLE)
def test_every_remedy_has_a_solution(problem):
    found = cw.explain(problem)
    assert found.summary.status == "impossible" and found.remedies
    for remedy in found.remedies:
        assert cw.first(remedy.apply(problem)).grid and str(remedy) in str(found)


def test_a_remedy_that_the_words_cannot_fill_is_left_out():
    problem = replace(IMPOSSIBLE["words"], words=cw.WordList(["CAT", "DOG"]))
    found = cw.explain(problem)
    assert (found.remedies, found.cut_short) == ((), False)


@pytest.mark.parametrize("limit", [OutOfTime, MemoryError])
def test_only_the_clock_cuts_the_search_for_remedies_short(monkeypatch, limit):
    def stop(*_):
        raise limit

    monkeypatch.setattr(RankedSearch, "_first_grid", stop)
    family = cw.LayoutFamily(SQUARE, [(4, 4), (6, 6)])
    assert cw.explain(family).cut_short == (limit is OutOfTime)


def test_time_that_runs_out_while_filling_a_remedy_cuts_it_short(monkeypatch):
    def stop(*_):
        raise OutOfTime

    problem = IMPOSSIBLE["words"]
    summary = cw.count(problem)
    monkeypatch.setattr("crossword_cp.construct.whole_puzzle.PuzzleFinder._fills", stop)
    found = cw.explain(problem, after=summary)
    assert (found.remedies, found.cut_short) == ((), True)


@pytest.mark.parametrize("problem", IMPOSSIBLE.values(), ids=IMPOSSIBLE)
def test_no_time_at_all_cuts_it_short(problem):
    assert cw.explain(problem, after=cw.count(problem), timeout=0).cut_short


@pytest.mark.parametrize("timeout", [None, 0])
@pytest.mark.parametrize("problem", [MINI, IMPOSSIBLE["start"]])
def test_every_result_prints(problem, timeout):
    family = cw.LayoutFamily.of(problem)
    questions = cw.count, cw.explain, cw.fits, cw.guess, cw.hint, cw.mistakes, cw.steps, cw.survey
    results = [question(family, timeout=timeout) for question in (*questions, cw.certain)]
    results += [*cw.browse(family, timeout=timeout)]
    results.append(cw.fairness(cw.Grid(LAYOUTS[0]), timeout=timeout))
    for result in results:
        text = str(result)
        assert text and "None" not in text and f"{type(result).__name__}(" not in text
