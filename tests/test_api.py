import ast
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import crossword_cp
from crossword_cp import (
    FillProblem,
    Grid,
    InputError,
    LayoutProblem,
    Numbering,
    WordList,
    count,
    parse_grid,
    read_words,
    solve,
)

WORDS = WordList(["cat", "cow", "ten", "win"])
RING = FillProblem(Grid(["...", ".#.", "..."]), WORDS)


def test_every_public_name_loads_and_is_known_to_type_checkers():
    tree = ast.parse(Path(crossword_cp.__file__).with_suffix(".pyi").read_text())
    typed = {node.asname for node in ast.walk(tree) if isinstance(node, ast.alias) and node.asname}
    assert typed == set(crossword_cp.__all__)
    assert all(getattr(crossword_cp, name).__name__ == name for name in typed)


def test_solving_loads_no_solver_library_into_the_caller():
    program = """
import sys, crossword_cp as cw
fill = cw.FillProblem(cw.Grid(["...#"]), cw.WordList(["cat"]))
assert cw.count(fill).count == cw.count(fill, encoding="table").count == 1
assert cw.count(cw.LayoutProblem(3, 3), encoding="sat").count == 1
print(sorted({"numpy", "ortools", "pysat", "typer"} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


@pytest.mark.parametrize("encoding", ["bitset", "table"])
def test_solutions_come_lazily_and_closing_interrupts(encoding):
    endless = FillProblem(Grid(["....#...."] * 3), read_words())
    with solve(endless, encoding=encoding) as search:
        assert len({next(search) for _ in range(5)}) == 5
        with pytest.raises(RuntimeError, match="has not ended"):
            _ = search.summary
    summary = search.summary
    assert (summary.status, summary.count, summary.complete) == ("interrupted", 5, False)


def test_reaching_the_limit_is_solved_but_not_complete():
    with solve(RING, limit=1) as search:
        next(search)
    assert (search.summary.status, search.summary.complete) == ("solved", False)
    search = solve(RING, limit=3)
    assert len(list(search)) == 2 and search.summary.complete


def test_two_child_searches_may_be_read_in_turn():
    one, other = (solve(LayoutProblem(n, n), encoding="sat") for n in (5, 6))
    assert len(list(zip(one, other, strict=False))) == 12
    assert len(list(other)) == 48 - 12


def test_progress_is_reported_and_may_stop_the_search():
    def stop(progress):
        assert progress.seconds >= 0
        raise KeyboardInterrupt

    search = solve(RING, on_progress=stop)
    with pytest.raises(KeyboardInterrupt):
        next(search)
    assert search.summary.status == "interrupted"


def test_bars_end_slots():
    grid = parse_grid("..|.~.\n.~.|..")
    assert [(slot.name, len(slot.cells)) for slot in grid.slots] == [
        ("1A", 2), ("3A", 2), ("5A", 2), ("6A", 2), ("1D", 2), ("2D", 2), ("4D", 2),
    ]  # fmt: skip
    problem = FillProblem(parse_grid("...|..."), WordList(["cat", "dog"]))
    assert sorted(map(str, solve(problem))) == ["CAT|DOG", "DOG|CAT"]


@pytest.mark.parametrize(
    ("rows", "words", "options", "reason"),
    [
        (["..#..."], ["CAT"], {}, "1-Across needs a word of length 2"),
        (["...#."], ["CAT"], {}, "the lone cell at row 1, column 5 needs a word of length 1"),
        (["Q..#"], ["CAT"], {}, "no word fits 1-Across (Q..)"),
        (["C..#"], [("CAT", 20), "DOG"], {"min_score": 50}, "CAT, whose score 20 is under"),
        (["CAT#C.."], ["CAT"], {}, "already used, such as CAT"),
        (["...#..."], ["CAT"], {}, "only 1 fit; allow_repeats"),
        (["..", ".."], ["AB", "BC", "XY", "ZW"], {}, "twice; allow_repeats"),
        (["..", ".."], ["AB", "CD", "XY", "ZW"], {}, "agrees at every crossing"),
    ],
)
def test_reasons(rows, words, options, reason):
    summary = count(FillProblem(Grid(rows), WordList(words), **options))
    assert summary.status == "impossible" and reason in summary.reason


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: solve(RING, limit=0), "at least 1"),
        (lambda: solve(RING, timeout=float("nan")), "seconds"),
        (lambda: solve(RING, encoding="magic"), "choose from auto, bitset, table"),
        (lambda: Grid(["..", "."]), "row 2"),
        (lambda: Grid(["." * 65]), "limit of 64"),
        (lambda: Grid("..."), "parse_grid"),
        (lambda: WordList("words.txt"), "read_words"),
        (lambda: Numbering([1, 5, 4], [1, 2, 3]), "4 follows 5"),
        (lambda: LayoutProblem(3, 4, symmetry="super"), "square"),
        (lambda: LayoutProblem(3, 3, symmetry="spiral"), "unknown symmetry"),
        (lambda: LayoutProblem(3, 3, start=4), "from 1 to 3"),
    ],
)
def test_bad_arguments_are_refused_at_once(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_problems_survive_pickling():
    assert count(pickle.loads(pickle.dumps(RING))).count == 2
