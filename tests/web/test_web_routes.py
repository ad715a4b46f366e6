"""What each route answers to a small problem whose answer is known."""

import base64
import random

import pytest
from conftest import ROOT
from test_web import serving

import crossword_cp as cw

RING = "CA./.#./..."
WORDS = "CAT;60\nCOW;50\nTEN;50\nWIN;70\nTAN;40\n"
BEST, OTHER = "CAT/O#E/WIN", "CAT/O#A/WIN"
CLUES = "Across: 1 4 6 7 8\nDown: 1 2 3 4 5\n"
CORNERS, STAIRS = "#...#/...../...../...../#...#", "##.../...../...../...../...##"
ODDS = [[1, 0.5, 0, 0, 0.5], [0] * 5, [0] * 5, [0] * 5, [0.5, 0, 0, 0.5, 1]]


def holds(result, **expected):
    assert {name: result[name] for name in expected} == expected


def texts(items):
    return [item["text"] for item in items]


def upload(name, content):
    data = content.encode() if isinstance(content, str) else content
    return {"name": name, "base64": base64.b64encode(data).decode()}


def cells(text):
    return [list(row) for row in text.split("/")]


LAYOUT = {"clues": CLUES, "height": 5, "width": 5, "symmetry": "rotational"}
FILL = {"grid": {"cells": cells(RING)}, "lists": [upload("words", WORDS)], "bundled": False}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server"), "--no-browser") as running:
        yield running


@pytest.fixture
def ask(server):
    return lambda route, body, **more: server.result(route, body | more)


def test_layouts(ask):
    found = ask("layouts", LAYOUT, seconds=30)
    holds(found, status="solved", count="2", complete=True, reason=None, first="0", odds=ODDS)
    assert sorted(each["cells"] for each in found["layouts"]) == [cells(STAIRS), cells(CORNERS)]
    assert [each["choices"] for each in found["layouts"]] == [[1], [1]]
    holds(ask("layouts", LAYOUT, first="1"), first="1", layouts=found["layouts"][1:])
    holds(ask("layouts", LAYOUT, symmetry="none"), count="16")
    for known in ({"start": 3}, {"drawn": ["?#???"]}):
        assert [each["cells"] for each in ask("layouts", LAYOUT | known)["layouts"]] == [
            cells(STAIRS)
        ]
    framed = {"clues": "A: 1 4 5\nD: 1 2 3", "height": 5, "width": 5, "symmetry": "rotational"}
    holds(ask("layouts", framed), count="0")
    holds(ask("layouts", framed, allow_blank_edges=True), count="1")


def test_no_layout(ask):
    found = ask("layouts", LAYOUT, start=1)
    holds(found, status="impossible", count="0", complete=True, trouble=[], cells=[])
    holds(found, conflict=["square 1 is in column 1"])
    assert texts(found["fixes"]) == ["put square 1 in column 2", "put square 1 in column 3"]
    assert found["reason"]


def test_a_gap_in_the_clue_numbers_is_impossible_and_has_a_fix(ask):
    found = ask("layouts", LAYOUT, clues="A: 1 5\nD: 1 2 3", height=3, width=3)
    assert found["status"] == "impossible" and "clue number 4 is in neither" in found["reason"]
    assert found["fixes"]


def test_hints_give_the_start_and_then_a_row(ask):
    body = LAYOUT | {"kind": "next", "symmetry": "rotational"}
    holds(ask("hint", body, symmetry="super"), settings={"start": "2"})
    found = ask("hint", body, start=2)
    assert found["text"] == "row 1 is drawn" and [0, 4, "#"] in found["cells"]
    holds(ask("hint", body, start=2, drawn=CORNERS.split("/")), text="the grid is complete")


def test_fill(ask):
    found = ask("fill", FILL, min_score=50, seed=3, seconds=30)
    holds(found, fill=cells(BEST), score=230, entries=4, status="solved", count="1", reason=None)
    accented = {"grid": {"cells": cells("é../.#./...")}, "lists": [upload("a", "été")]}
    found = ask("fill", FILL | accented, allow_repeats=True, keep_accents=True)
    assert found["fill"] == cells("ÉTÉ/T#T/ÉTÉ")
    for bar, rows in (("bars_right", "C..W.."), ("bars_below", "C/././W/./.")):
        grid = {"cells": cells(rows), bar: [[0, 2] if bar == "bars_right" else [2, 0]]}
        found = ask("fill", FILL, grid=grid, min_score=60)
        assert "".join(map("".join, found["fill"])) == "CATWIN"


@pytest.mark.parametrize(
    ("row", "words", "rules", "expected", "objection"),
    [
        ("C..K", "COCK;90\nCORK;50", {}, "CORK", None),
        ("C..K", "COCK;90\nCORK;50", {"screen": False}, "COCK", None),
        ("...#....", "SPA;90\nSPAS;90\nDOGS;50", {}, "SPA#DOGS", None),
        ("...#....", "SPA;90\nSPAS;90", {}, "SPA#SPAS", "root"),
    ],
)
def test_a_fill_avoids_what_it_can_and_names_the_rest(ask, row, words, rules, expected, objection):
    found = ask("fill", FILL | rules, grid={"cells": cells(row)}, lists=[upload("w", words)])
    assert found["fill"] == cells(expected)
    assert objection in found["objections"][0] if objection else not found["objections"]


def test_the_page_the_command_and_python_give_the_same_fill(ask, cli):
    grid = cw.read_grid(path := ROOT / "examples" / "themed.txt")
    filled = cw.Grid(ask("fill", {"grid": {"cells": grid.cells}})["fill"])
    assert filled == cw.first(cw.FillProblem(grid, cw.read_words())).grid
    assert str(filled) in cli("fill", path).out


def test_remarks_on_clues_stand_beside_their_clues(ask):
    document = {"clues": {"1A": "See 9-Down", "1D": "Grazer (4)"}}
    found = ask("review", FILL, grid={"cells": cells(BEST)}, document=document)
    assert set(found["clue_remarks"]) == {"1A", "1D"}


def test_no_fill(ask):
    found = ask("fill", FILL, min_score=55)
    holds(found, status="impossible", complete=True, trouble=[])
    assert texts(found["fixes"]) == ["lower the minimum score to 50"]
    assert found["reason"] and found["conflict"] and found["cells"]


def test_polish_mends_a_broken_rule_unless_the_entry_is_kept(ask):
    body = FILL | {"current": {"cells": cells(OTHER)}, "min_score": 45}
    holds(ask("polish", body), fill=cells(BEST), gone=["TAN"], new=["TEN"], blocks_added=0)
    holds(ask("polish", body, keep=["2D"]), fill=cells(OTHER), gone=[], new=[])


def test_candidates(ask):
    found = ask("candidates", FILL, slot="2D")
    holds(found, status="solved", count="2", complete=True)
    holds(found["words"][0], word="TEN", score=50, proved=True)
    holds(found["words"][1], word="TAN", score=40, proved=True)


def test_review(ask):
    found = ask("review", FILL, grid={"cells": cells("CAT/U#./B..")})
    holds(found, words=5, scores={"1A": 60, "1D": None})
    assert any("CUB" in remark for remark in texts(found["points"]))
    found = ask("review", FILL, grid={"cells": cells(BEST)}, bundled=True)
    assert found["words"] > 1000 and found["scores"]["3A"] == 70


def test_clues(ask):
    found = ask("clues", {"file": upload("clues.txt", CLUES.replace("1 4 6", "1(3) 4=FINAL 6"))})
    holds(found, clues="Across: 1(3) 4=FINAL 6 7 8\n\nDown: 1 2 3 4 5", size=None)
    holds(ask("clues", {"file": upload("grid.txt", CORNERS.replace("/", "\n"))}), size=[5, 5])


def test_puzzle_and_download(ask, tmp_path):
    grid = cw.Grid(["ÉTÉ", "...", "..."], bars_right=[(1, 0)], bars_below=[(1, 2)])
    puzzle = cw.Puzzle(grid, title="T", author="A", clues={"1A": "Summer"}, circles={(1, 1)})
    cw.write_puzzle(puzzle, path := tmp_path / "puzzle.ipuz")
    file = upload(path.name, path.read_bytes())
    found = ask("puzzle", {"file": file})
    drawing = {"cells": cells("ÉTÉ/.../..."), "bars_right": [[1, 0]], "bars_below": [[1, 2]]}
    holds(found, symmetry="rotational", **drawing)
    holds(found["document"], circles=[[1, 1]], title="T", author="A")

    body = {"format": "ipuz", "grid": drawing, "document": found["document"]}
    path.write_bytes(base64.b64decode(ask("download", body)["base64"]))
    assert cw.read_puzzle(path, keep_accents=True) == puzzle


@pytest.mark.parametrize(
    ("kind", "sign"),
    [
        ("puz", b"ACROSS&DOWN"),
        ("ipuz", b"ipuz.org/crossword/diagramless"),
        ("xd", b"O#E"),
        ("svg", b"<svg"),
        ("text", b"CAT\nO#E\nWIN"),
    ],
)
def test_each_download(kind, sign, ask):
    body = {"format": kind, "grid": {"cells": cells(BEST)}, "document": {"diagramless": True}}
    assert sign in base64.b64decode(ask("download", body)["base64"])


def test_progress_notes_and_errors(server):
    # Words with no pattern to them, so that whether they fill the grid is not settled in the time.
    chance = random.Random(0)
    words = ("".join(chance.choices("ABCDE", k=9)) for _ in range(5_000))
    scored = "\n".join(f"{word};{chance.randint(1, 100)}" for word in words)
    body = {"grid": {"cells": [["."] * 9] * 9}, "lists": [upload("words", scored)], "seconds": 2}
    said = server.events("fill", FILL | body)
    assert any("progress" in event for event in said) and not said[-1]["result"]["complete"]
    said = server.events("review", FILL | {"lists": [upload("mine.dict", WORDS + "DOG;many\n")]})
    assert any("mine.dict" in event.get("note", "") for event in said)
    assert "9A" in server.events("candidates", FILL | {"slot": "9A"})[-1]["error"]
