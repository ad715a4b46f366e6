"""Counts without clue numbers agree with brute force and, past its reach, with other methods."""

from itertools import product

import brute_force
import pytest

from crossword_cp import LayoutProblem, Symmetry, count, solve
from crossword_cp.layout.encodings import frontier
from crossword_cp.layout.encodings.frontier import solution_set, transfer
from crossword_cp.layout.encodings.frontier.diagram import tally_by_cells
from crossword_cp.parallel.layers import MemoryWatch
from crossword_cp.puzzle.symmetry import needs_square
from crossword_cp.solvers.memory import TooLarge
from crossword_cp.solvers.run import OutOfTime, Run


def by_brute_force(problem):
    return brute_force.layouts(
        problem.height,
        problem.width,
        problem.symmetry,
        None,
        problem.start,
        problem.allow_blank_edges,
        problem.min_length,
        problem.style,
    )


def problems(sizes, symmetries=Symmetry, **rules):
    for (height, width), symmetry, blank in product(sizes, symmetries, (False, True)):
        if height == width or not needs_square(symmetry):
            yield LayoutProblem(height, width, symmetry=symmetry, allow_blank_edges=blank, **rules)


def counted(problem, encoding="frontier"):
    summary = count(problem, encoding=encoding)
    assert summary.complete
    return summary.count


def test_every_symmetry_of_small_grids():
    sizes = [*product(range(1, 6), repeat=2), (6, 6), (5, 6), (6, 5), (3, 7), (7, 4), (4, 8)]
    for problem in problems(sizes):
        assert counted(problem) == len(by_brute_force(problem)), problem


BY_ROWS = ["rotational", "none", "left-right", "up-down", "three-way"]


def test_rows_and_cells_agree_where_regions_can_part_and_join():
    sizes = [(7, 7), (8, 8), (7, 10), (9, 8)]
    larger = [*problems([(14, 8), (10, 11)], ["rotational"]), *problems([(15, 14)], ["three-way"])]
    for problem in [*larger, *problems(sizes, BY_ROWS)]:
        assert counted(problem) == solution_set(problem, Run()).total, problem


def test_counts_of_several_words_are_exact():
    for problem in problems([(64, 7), (63, 7)], ["none", "rotational"]):
        by_cells = tally_by_cells(problem, None, Run())[0]
        assert counted(problem) == by_cells == solution_set(problem, Run()).total > 2**64
    for problem in problems([(64, 9)], ["left-right"]):
        tally = count(problem, by="entries").by
        assert tally == tally_by_cells(problem, "entries", Run()) and max(tally.values()) > 2**64


def test_rows_of_four_runs(monkeypatch):
    wide = [LayoutProblem(5, 15), LayoutProblem(6, 27, symmetry="three-way")]
    expected = list(map(counted, wide))
    monkeypatch.setattr(transfer, "_narrowest", lambda problem: problem)
    assert list(map(counted, wide)) == expected


def test_a_count_by_rows_can_be_stopped_at_any_tick():
    notes = []

    def watch():
        notes.append(run.progress.note)
        if "row 4" in run.progress.note:
            raise OutOfTime

    run = Run(watch=watch)
    with pytest.raises(OutOfTime):
        frontier.count(LayoutProblem(11, 11), run)
    assert sum("row 3" in note for note in notes) > 50


def test_a_count_by_rows_says_early_that_it_will_not_fit(monkeypatch):
    monkeypatch.setenv("CROSSWORD_CP_MEMORY", "3")
    assert counted(LayoutProblem(11, 11)) == 17_438_702
    summary = count(LayoutProblem(13, 13))
    assert (summary.status, summary.complete) == ("out-of-memory", False)
    assert "of 7, the diagram needs" in summary.reason
    # A forecast stops a far larger count before it has used its budget.
    memory = MemoryWatch()
    memory.record(0, 2**20, 99, 1000)
    with pytest.raises(TooLarge, match="needs about 10 MB"):
        memory.record(0, 0, 100, 1000)


@pytest.mark.parametrize(
    ("size", "symmetry", "style"),
    [
        (7, "diagonal-top-left", "american"),
        (7, "diagonal-top-right", "american"),
        (9, "dual-rotational", "american"),
        (10, "dual-rotational", "american"),
        (11, "super", "american"),
        (12, "super", "american"),
        (6, "diagonal-top-right", "british"),
        (8, "dual-rotational", "british-loose"),
        (9, "dual-rotational", "british"),
        (11, "super", "british"),
    ],
)
def test_the_sweep_of_a_triangle_and_sat_agree(size, symmetry, style):
    for problem in problems([(size, size)], [symmetry], style=style):
        assert counted(problem) == counted(problem, "sat") > 0, problem


@pytest.mark.parametrize("style", ["british", "british-loose"])
def test_the_sweep_lists_british_grids(style):
    asked = [
        *problems([(5, 5), (4, 5), (5, 4), (6, 3), (3, 3), (1, 3), (3, 1), (2, 5)], style=style),
        *problems([(4, 4), (3, 4)], style=style, min_length=2),
        *problems([(5, 4)], style=style, min_length=4),
        *problems([(5, 5)], style=style, start=2),
    ]
    for problem in asked:
        expected = by_brute_force(problem)
        listed = sorted(grid.rows for grid in solve(problem, encoding="frontier"))
        assert (listed, counted(problem)) == (sorted(expected), len(expected)), problem


@pytest.mark.parametrize("style", ["british", "british-loose"])
def test_british_rows_and_cells_agree(style):
    for size in [(1, 1), (2, 2), (1, 14), (6, 6), (7, 7), (8, 7), (8, 8), (14, 5), (5, 13)]:
        problem = LayoutProblem(*size, style=style)
        assert frontier.has_layers(problem)
        assert counted(problem) == tally_by_cells(problem, None, Run())[0], problem
    for size, name in product([(7, 7), (6, 7), (6, 5)], ["entries", "blocks"]):
        problem = LayoutProblem(*size, style=style)
        assert count(problem, by=name).by == tally_by_cells(problem, name, Run()), problem


def test_a_british_count_stops_at_the_memory_budget(monkeypatch):
    monkeypatch.setenv("CROSSWORD_CP_MEMORY", "3")
    assert counted(LayoutProblem(9, 9, style="british")) == 68_956
    summary = count(LayoutProblem(11, 11, style="british"))
    assert summary.status == "out-of-memory" and "of 6, the diagram needs" in summary.reason


def test_the_sweep_and_sat_agree_on_longer_british_entries():
    mirrored = ["rotational", "up-down", "three-way"]
    asked = [
        *problems([(9, 5), (10, 4), (5, 8)], mirrored, style="british"),
        *problems([(9, 3), (8, 4)], mirrored, style="british-loose"),
        LayoutProblem(7, 7, style="british", drawn=["...#???", "?#?????"]),
    ]
    for problem in asked:
        assert counted(problem) == counted(problem, "sat"), problem
