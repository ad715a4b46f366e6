"""Exolve is read, and other programs' files are refused by name."""

import pytest

from crossword_cp import Grid, InputError, InputWarning, Numbering, Puzzle, puzzle_from_bytes
from crossword_cp.formats.files import InMemory
from crossword_cp.formats.puzzles.read import read_diagramless

EXOLVE = """exolve-begin
  exolve-id: ring-1  # a comment
  exolve-title: Tea &amp; cake
  exolve-setter: Anon
  exolve-copyright: 2026
  exolve-width: 3
  exolve-height: 3
  exolve-preamble:
    One answer is
    <em>linked</em>.
  exolve-grid:
    C! A@ T
    O  .  E
    W  I  N
  exolve-across:
    1, 2d Pet (13) number (3,2) Two things
    3. ~{Prevail}~ (3)* [WIN] Hidden (2) in twine
  exolve-down:
    1 Dairy animal (one word) SECRET
exolve-end
"""
RING = Puzzle(
    Grid(["CAT", "O#E", "WIN"]),
    title="Tea & cake",
    author="Anon",
    copyright="2026",
    notes="One answer is <i>linked</i>.",
    clues={
        "1A": "Pet (13) number (3,2)",
        "3A": "Prevail",
        "1D": "Dairy animal (one word)",
        "2D": "See 1 Across",
    },
    circles={(0, 1)},
    revealed={(0, 0)},
)


@pytest.mark.parametrize("page", ["{}", "<!DOCTYPE html>\n<script>createExolve(`\n{}`);</script>"])
def test_a_puzzle_is_read_without_its_annotations(page):
    with pytest.warns(InputWarning, match="not kept: the annotations that explain clues$"):
        assert puzzle_from_bytes(page.format(EXOLVE).encode()) == RING


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("exolve-grid:\nA|BC_\nD+0?", "A|BC~/D|.."),
        ("exolve-grid:\n000\n0.0", ".../.#."),
        ("exolve-option: rebus-cells\nexolve-grid:\nRAN G\nDO .", "[RAN]G/[DO]#"),
        ("exolve-option: allow-digits allow-chars:@\nexolve-grid:\nA0&@", "A0@"),
    ],
)
def test_cells_and_bars(text, rows):
    assert "/".join(puzzle_from_bytes(text.encode()).grid.rows) == rows


def test_a_diagramless_gives_its_numbers():
    text = "exolve-grid:\n0*0*0*\n0*0*0*\nexolve-across:\n1 A\n3 B\nexolve-down:\n1 C\n2 D"
    assert read_diagramless(InMemory("d", text.encode())) == (Numbering([1, 3], [1, 2]), (2, 3))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a", EXOLVE.replace("height: 3", "height: 4"), "exolve-height is 4, but"),
        ("a", EXOLVE.replace("exolve-id", "exolve-reversals"), "not all straight runs"),
        ("a", EXOLVE * 2, "several Exolve puzzles"),
        ("a.qxd", "a b c\na d e\n", "a Qxw deck"),
        ("a", ".UNIQUE 1\nc1 c2 c3\n", "a Qxw deck"),
        ("a", "#QXW2v5 x\nGP 0 3 3 2 0 0\n", "a Qxw save file"),
        ("a", '<?xml version="1.0"?><Puzzles><Puzzle><Grid><Row>A</Row>', "an XPF puzzle"),
        ("a", '{"dimensions": {}, "entries": [{"position": {}, "direction": "down"}]}', "Guardian"),
        ("a", "%PDF-1.4\n", "a PDF, not a puzzle"),
        ("a", "\x89PNG\r\n\x1a\n\0", "a picture, not a puzzle"),
        ("a", "\xff\xd8\xff\xe0\0", "a picture, not a puzzle"),
        ("a", '<?xml version="1.0"?>\n<svg width="1"/>', "an SVG picture"),
    ],
    ids=range(12),
)
def test_a_refusal_names_the_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        puzzle_from_bytes(content.encode("latin-1"), name=name)
