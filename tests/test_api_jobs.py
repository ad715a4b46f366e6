"""Each public value and job, used as docs/api.md describes it."""

import dataclasses
import itertools
import pickle

import pytest
from tiny_puzzles import (
    ACROSS,
    ANSWERS,
    BEST,
    CERTAIN,
    CLUES,
    CORNERS,
    DOWN,
    MINIS,
    ODDS,
    OTHER,
    RING,
    SCORES,
    STAIRS,
    UNEVEN,
    UNEVEN_BEST,
    WORDS,
)

import crossword_cp as cw

SEARCHING = {"encoding": "auto", "timeout": 60, "seed": 3, "on_progress": lambda progress: None}


def grid_of(flat):
    return cw.Grid(flat.split("/"))


def flat(grids):
    return sorted("/".join(grid.rows) for grid in grids)


def ring(scores=SCORES, **rules):
    return cw.FillProblem(cw.parse_grid(RING), cw.WordList(scores), **rules)


def mini(numbering=None, **rules):
    return cw.LayoutProblem(5, 5, numbering or cw.Numbering(ACROSS, DOWN), **rules)


def test_grid_and_slot():
    grid = cw.Grid(["CA.", ".#.", "..."])
    assert (grid.height, grid.width, grid[0, 1], grid[1, 1]) == (3, 3, "A", "#")
    assert grid.rows == ("CA.", ".#.", "...") and grid.cells[1] == (".", "#", ".")
    assert str(grid) == RING.strip() and {grid} == {cw.parse_grid(RING)}
    assert grid.numbers == {(0, 0): 1, (0, 2): 2, (2, 0): 3}
    assert grid.white_cells() == [(r, c) for r in range(3) for c in range(3) if (r, c) != (1, 1)]
    assert [slot.name for slot in grid.slots] == ["1A", "3A", "1D", "2D"]
    slot = grid.slots[2]
    assert slot == cw.Slot(number=1, direction="D", cells=((0, 0), (1, 0), (2, 0)))
    number, direction, cells = slot
    assert (number, direction, cells) == (slot.number, slot.direction, slot.cells)
    assert (str(slot), grid.entry(slot)) == ("1-Down", "C..")
    assert grid.with_cells({(0, 2): "TS"}).rows[0] == "CA[TS]" and grid[0, 2] == "."


def test_bars_and_the_readings_of_grid_text():
    barred = cw.Grid(cells=["...", "..."], bars_right=[(0, 0)], bars_below=[(0, 2)])
    assert (barred.bars_right, barred.bars_below) == ({(0, 0)}, {(0, 2)})
    assert barred.rows == (".|..~", "...") and cw.parse_grid(str(barred)) == barred
    assert [slot.name for slot in barred.slots] == ["2A", "3A", "1D", "2D"]
    assert cw.parse_grid("é.\nab", dot_is_block=True).rows == ("E#", "AB")
    assert cw.parse_grid("é#\nab", keep_accents=True).rows == ("É#", "AB")
    with pytest.raises(cw.InputError, match="my grid"):
        cw.parse_grid("#..\n#.\n#..", name="my grid")


def test_word_list():
    words = cw.WordList(["ice cream", ("café", 70), ("ICECREAM", 10), ("no", 0)])
    assert sorted(words) == ["CAFE", "ICECREAM"] and len(words) == 2
    assert [words.score(word) for word in ("ICECREAM", "CAFE", "NO")] == [50, 70, None]
    assert "CAFE" in words and "NO" not in words
    assert list(cw.WordList(words={"café": 1}, keep_accents=True)) == ["CAFÉ"]


def test_read_words(tmp_path):
    (mine := tmp_path / "mine").write_text("CAT;95\nCOW;0\nZZÉZ;7\n", encoding="utf-8")
    (more := tmp_path / "more").write_text(WORDS)
    words = cw.read_words(mine, str(more))
    assert [words.score(word) for word in ("CAT", "COW", "WIN", "ZZEZ")] == [95, None, 70, 7]
    assert "ZZÉZ" in cw.read_words(mine, keep_accents=True)
    more.write_text(WORDS + "DOG;many\n")
    with pytest.warns(cw.InputWarning):
        assert sorted(cw.read_words(more)) == sorted(SCORES)
    with pytest.raises(cw.InputError, match="missing"):
        cw.read_words(tmp_path / "missing")
    assert len(cw.read_words()) == len(cw.read_words("bundled")) > 1000


def test_numbering_and_clue_text(tmp_path):
    numbering = cw.Numbering(across=ACROSS, down=DOWN, lengths={"1A": 3}, answers={"4A": "final"})
    assert (numbering.across, numbering.down, numbering.last) == (ACROSS, DOWN, 8)
    assert (numbering.lengths, numbering.answers) == ({"1A": 3}, {"4A": "FINAL"})
    assert numbering.known_lengths() == {"1A": 3, "4A": 5}
    assert cw.parse_clues("A: 1(3) 4=FINAL 6 7 8\nD: 1 2 3 4 5") == numbering
    (tmp_path / "clues").write_text(CLUES)
    assert cw.read_clues(tmp_path / "clues") == cw.Numbering.of(grid_of(CORNERS))
    with pytest.raises(cw.InputError, match="my clues"):
        cw.parse_clues("A: 1 5\nD: 1 2", name="my clues")


def test_puzzle():
    marks = {"circles": {(0, 0)}, "shading": {(2, 2): "#c0c0c0"}, "voids": {(1, 1)}}
    credits = {"title": "T", "author": "A", "copyright": "C", "notes": "N"}
    given = {"clues": {"1A": "Pet", "2D": "Number"}, "diagramless": True, **credits, **marks}
    puzzle = cw.Puzzle(grid_of(BEST), **given)
    assert {name: getattr(puzzle, name) for name in given} == given
    assert puzzle.cleared_grid() == grid_of(".../.#./...")
    with pytest.warns(cw.InputWarning, match="2D"):
        changed = puzzle.with_grid(grid_of(OTHER))
    assert changed == dataclasses.replace(puzzle, grid=grid_of(OTHER), clues={"1A": "Pet"})


@pytest.mark.parametrize("extension", ["puz", "ipuz", "xd"])
def test_a_written_puzzle_reads_back(extension, tmp_path):
    clues = {"1A": "Pet", "3A": "Prevail", "1D": "Grazer", "2D": "Number"}
    puzzle = cw.Puzzle(grid_of(BEST), title="T", author="A", clues=clues, circles={(0, 0)})
    cw.write_puzzle(puzzle=puzzle, path=(path := tmp_path / f"ring.{extension}"))
    assert cw.read_puzzle(path) == puzzle and cw.read_grid(str(path)) == puzzle.grid
    assert cw.read_clues(path) == cw.Numbering([1, 3], [1, 2])


def test_text_and_svg_files(tmp_path):
    for name in ("ring.txt", "ring.svg"):
        cw.write_puzzle(cw.Puzzle(grid_of(BEST)), tmp_path / name)
    assert (tmp_path / "ring.txt").read_text().split() == BEST.split("/")
    assert "<svg" in (tmp_path / "ring.svg").read_text(encoding="utf-8")
    (path := tmp_path / "dots").write_text("É.\nAB\n", encoding="utf-8")
    reading = {"dot_is_block": True, "keep_accents": True}
    assert cw.read_grid(path, **reading) == cw.read_puzzle(path, **reading).grid == grid_of("É#/AB")


@pytest.mark.parametrize(
    ("rules", "fills"),
    [
        ({}, [OTHER, BEST]),
        ({"min_score": 50}, [BEST]),
        ({"banned": ["ten"]}, [OTHER]),
        ({"banned": ["win", "tan"], "allow_repeats": True}, ["CAT/A#E/TEN"]),
        ({"slots": ["1A"]}, ["CAT/.#./..."]),
        ({"required": ["TON"]}, ["CAT/O#O/WIN"]),
        ({"pangram": True}, [BEST]),
        ({"rules": {"2D": cw.SlotRule(pattern="?[AO]*")}}, [OTHER]),
        ({"rules": {"2D": cw.SlotRule(banned=["TAN"])}}, [BEST]),
        ({"rules": {"2D": cw.SlotRule(min_score=45)}}, [BEST]),
        ({"rules": {"2D": cw.SlotRule(words=cw.WordList(["TON"]))}}, ["CAT/O#O/WIN"]),
    ],
)
def test_the_rules_of_a_fill(rules, fills):
    assert flat(cw.solve(ring(**rules))) == fills


def test_max_shared():
    scores = dict.fromkeys(["CAT", "COW", "WIN", "TEN", "TIN"], 50)
    assert flat(cw.solve(ring(scores, max_shared=2))) == [BEST, "CAT/O#I/WIN"]
    assert flat(cw.solve(ring(scores, max_shared=1))) == [BEST]


def test_problems_are_frozen_values_that_show_their_arguments():
    rule = cw.SlotRule(words=None, min_score=1, pattern="T*", banned=("TAN",))
    given = {"min_score": 2, "allow_repeats": True, "pangram": True, "max_shared": 2}
    fill = ring(slots=["2D"], banned=["dog"], required=["ten"], rules={"2 down": rule}, **given)
    assert {name: getattr(fill, name) for name in given} == given
    assert [*fill.slots, *fill.banned, *fill.required] == ["2D", "DOG", "TEN"]
    assert (fill.grid.rows[0], len(fill.words), fill.rules) == ("CA.", 5, {"2D": rule})
    assert (rule.words, rule.min_score, rule.pattern, rule.banned) == (None, 1, "T*", ("TAN",))
    assert flat(cw.solve(pickle.loads(pickle.dumps(ring())))) == [OTHER, BEST]
    assert flat(cw.solve(dataclasses.replace(ring(), min_score=50))) == [BEST]

    given = {"start": 2, "allow_blank_edges": True, "min_length": 2, "positions": {4: (1, 0)}}
    given |= {"drawn": ("#.???",), "words": fill.words, "min_score": 1, "allow_repeats": True}
    layout = mini(symmetry="up-down", **given)
    assert {name: getattr(layout, name) for name in given} == given
    assert (layout.height, layout.width, layout.cells, layout.numbering.last) == (5, 5, 25, 8)
    assert layout.symmetry is cw.Symmetry.UP_DOWN
    assert list(layout.known_cells()) == [(0, "#"), (1, ".")]
    for problem in (fill, layout):
        with pytest.raises(AttributeError):
            problem.min_score = 9
    for make in (lambda: ring(slots=["9A"]), lambda: mini(start=6), lambda: cw.Design(2, 2)):
        with pytest.raises(cw.InputError):
            make()


@pytest.mark.parametrize(
    ("problem", "layouts"),
    [
        (mini(), [STAIRS, CORNERS]),
        (mini(start=2), [CORNERS]),
        (mini(drawn=["?#???"]), [STAIRS]),
        (mini(positions={1: (0, 2)}), [STAIRS]),
        (mini(cw.Numbering(ACROSS, DOWN, lengths={"3D": 4})), [STAIRS]),
        (mini(symmetry=cw.Symmetry.SUPER), [CORNERS]),
        (mini(words=cw.WordList(ANSWERS)), MINIS),
        (mini(words=cw.WordList(ANSWERS), min_score=51), []),
        (cw.LayoutProblem(3, 3, words=cw.WordList(["AAA"])), []),
        (cw.LayoutProblem(3, 3, words=cw.WordList(["AAA"]), allow_repeats=True), ["AAA/AAA/AAA"]),
    ],
)
def test_the_rules_of_a_layout(problem, layouts):
    assert flat(cw.solve(problem)) == layouts


def test_counts_of_layouts():
    assert cw.count(cw.LayoutProblem(height=7, width=7, numbering=None)).count == 312
    assert cw.count(cw.LayoutProblem(4, 4, min_length=2)).count == 10
    assert cw.count(cw.LayoutProblem(3, 5)).count == 1
    assert cw.count(cw.LayoutProblem(3, 5, allow_blank_edges=True)).count == 2


@pytest.mark.parametrize("name", ["bitset", "table", "full-table", "word-index", "support", "mdd"])
def test_fill_encodings(name):
    search = cw.solve(ring(), encoding=name)
    assert flat(search) == [OTHER, BEST] and search.summary.encoding == name


@pytest.mark.parametrize("name", ["sat", "frontier", "counter", "binary", "integer"])
def test_layout_encodings(name):
    summary = cw.count(mini(), encoding=name)
    assert (summary.count, summary.encoding) == (2, name)


def test_search_and_summary():
    search = cw.solve(problem=ring(), limit=None, jobs=1, cluster=None, **SEARCHING)
    assert isinstance(search, cw.Search) and flat(search) == [OTHER, BEST]
    summary = search.summary
    assert isinstance(summary, cw.Summary) and 0 <= summary.seconds < 60
    assert (summary.status, summary.count, summary.complete) == (cw.Status.SOLVED, 2, True)
    assert {summary.reason, summary.unique, summary.score, summary.bound, summary.optimal} == {None}

    first = cw.solve(mini(start=2), limit=1)
    assert flat(first) == [CORNERS] and first.summary.unique is True
    with cw.solve(mini()) as left:
        next(left)
    assert (left.summary.status, left.summary.count) == (cw.Status.INTERRUPTED, 1)
    (closed := cw.solve(ring())).close()
    assert (closed.summary.status, closed.summary.complete) == ("interrupted", False)

    none = cw.count(ring(min_score=55))
    assert (none.status, none.count, none.complete) == (cw.Status.IMPOSSIBLE, 0, True)
    assert isinstance(none.reason, str) and none.reason


def test_checkpoint_jobs_and_cluster(tmp_path):
    for _ in range(2):
        assert cw.count(ring(), jobs=1, checkpoint=tmp_path / "count", **SEARCHING).count == 2
        assert flat(cw.solve(ring(), checkpoint=str(tmp_path / "all"))) == [OTHER, BEST]
    assert (tmp_path / "count").read_text().startswith("crossword-cp checkpoint ")
    assert cw.count(ring(), jobs=1, cluster="local").count == 2


def test_progress_and_a_time_out():
    reports = []
    words = cw.WordList(map("".join, itertools.product("ABCD", repeat=6)))
    endless = cw.FillProblem(cw.Grid(["......"] * 6), words)
    summary = cw.count(endless, timeout=0.5, on_progress=reports.append)
    assert (summary.status, summary.complete) == (cw.Status.TIMEOUT, False)
    last = reports[-1]
    assert isinstance(last, cw.Progress) and isinstance(last.note, str)
    assert last.seconds > 0 and 0 <= last.count <= summary.count
    assert last.share is None or 0 <= last.share <= 1


@pytest.mark.parametrize(
    ("raise_worst", "fill", "score"), [(False, UNEVEN_BEST, 249), (True, BEST, 240)]
)
def test_best(raise_worst, fill, score):
    search = cw.best(ring(UNEVEN), raise_worst=raise_worst, jobs=1, cluster=None, **SEARCHING)
    assert list(search)[-1] == grid_of(fill)
    assert (search.summary.score, search.summary.optimal) == (score, True)
    assert search.summary.bound >= score


def test_diverse_and_sample():
    assert flat(cw.diverse(ring(), 5, **SEARCHING)) == [OTHER, BEST]
    assert len(list(cw.diverse(ring(), limit=1))) == 1
    assert flat(cw.sample(mini(), 5, **SEARCHING)) == [STAIRS, CORNERS]
    draws = [list(cw.sample(cw.LayoutProblem(7, 7), limit=4, seed=seed)) for seed in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2] and len(set(draws[0])) == 4


def test_candidates():
    ranked = cw.candidates(ring(), "2D", **SEARCHING)
    assert isinstance(ranked, cw.Candidates) and isinstance(ranked.words[0], cw.Candidate)
    found = [(each.word, each.score, each.proved) for each in ranked.words]
    assert found == [("TEN", 50, True), ("TAN", 40, True)]
    assert (ranked.summary.count, ranked.summary.complete) == (2, True)
    assert [each.word for each in cw.candidates(ring(), slot="2D", limit=1).words] == ["TEN"]
    with pytest.raises(cw.InputError, match="wild"):
        cw.candidates(cw.FillProblem(cw.parse_grid("C*T#"), cw.WordList(SCORES)), "1A")


def test_explain():
    why = cw.explain(ring(min_score=55), **SEARCHING)
    assert isinstance(why, cw.Explanation) and why.summary.status == "impossible"
    assert (why.minimal, why.trouble) == (True, ())
    (remedy,) = why.remedies
    assert remedy.changes == {"min_score": 50}
    assert flat(cw.solve(remedy.apply(ring(min_score=55)))) == [BEST]
    assert why.conflict and all(isinstance(part, cw.Premise) for part in why.conflict)
    assert why.cells and why.cells <= set(ring().grid.white_cells())
    why = cw.explain(mini(start=1))
    assert list(map(str, why.conflict)) == ["square 1 is in column 1"]
    assert list(map(str, why.remedies)) == ["start=2", "start=3"]
    fine = cw.explain(ring())
    assert (fine.summary.status, fine.conflict, fine.remedies) == ("solved", (), ())


def test_survey():
    found = cw.survey(mini(), encoding="auto", timeout=60, on_progress=None)
    assert isinstance(found, cw.Survey) and found.summary.count == 2
    assert found.certain == tuple(CERTAIN) and found.odds == tuple(map(tuple, ODDS))


def test_check_and_review():
    assert cw.check(ring(), grid_of(BEST)) == cw.check(problem=mini(), grid=grid_of(STAIRS)) == []
    assert any("TAN" in fault for fault in cw.check(ring(min_score=50), grid_of(OTHER)))
    assert cw.check(mini(start=2), grid_of(STAIRS))
    assert cw.review(grid_of(MINIS[0]), cw.WordList(ANSWERS)) == []
    assert any("unchecked" in remark.text for remark in cw.review(grid_of(BEST)))
    remarks = cw.review(grid=grid_of(MINIS[0]), words=cw.WordList(ANSWERS[1:]))
    assert any("PUT" in remark.text for remark in remarks)


def test_generate():
    template = cw.Grid(["#" + "." * 6] + ["." * 7] * 6)
    given = {"entries": (14, 22), "blocks": (4, 10), "theme": ("EXAMPLE",), "template": template}
    design = cw.Design(7, 7, symmetry="left-right", **given)
    assert {name: getattr(design, name) for name in given} == given
    assert (design.height, design.width, design.symmetry) == (7, 7, "left-right")
    assert design.rules() == cw.LayoutProblem(7, 7, symmetry="left-right")
    search = cw.generate(design, limit=2, timeout=60, seed=1, on_progress=None)
    grids = list(search)
    assert len(set(grids)) == search.summary.count == 2
    assert grids == list(cw.generate(design, limit=2, seed=1))
    for grid in grids:
        assert cw.check(design.rules(), grid) == [] and grid[0, 0] == "#"
        assert 14 <= len(grid.slots) <= 22 and 4 <= str(grid).count("#") <= 10
        assert "EXAMPLE" in [grid.entry(slot) for slot in grid.slots if slot.direction == "A"]


def test_generate_with_words():
    design = cw.Design(5, 5, blocks=(4, 4), template=grid_of(CORNERS))
    words = cw.WordList({**dict.fromkeys(ANSWERS, 50), "FAT": 10, "TEA": 10})
    (fill,) = flat(cw.generate(design, words, min_score=50, limit=1))
    assert fill in MINIS


def test_crossword():
    puzzle = [bytearray(8) for _ in range(8)]
    puzzle[0][:2], puzzle[1][1] = b"co", 0xFF
    before = [bytes(row) for row in puzzle]
    with pytest.raises(cw.NoSolutionError):
        cw.crossword(puzzle, [b"cat"], 3)
    assert puzzle == before
    assert cw.crossword(puzzle=puzzle, dictionary=[b"cow", "wow"], size=3) is None
    assert [bytes(row[:4]) for row in puzzle[:4]] == [b"cow\0", b"o\xffo\0", b"wow\0", bytes(4)]
