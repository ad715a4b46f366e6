import random

import pytest

from crossword_cp import Grid, InputError, InputWarning, parse_grid
from crossword_cp.cli.drawing import draw
from crossword_cp.formats.puzzles.grid_text import parse_drawn_rows

pytestmark = pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")
RING = Grid(["CA.", ".#.", "..."])


@pytest.mark.parametrize(
    "text",
    [
        "CA.\n.#.\n...",
        "\ufeff\r\nca.  \r\n.#.\r\n...\t\r\n\r\n",
        "3 3\nCA.\n.#.\n...\n",
        "CA_\n_■_\n___",
        "CA?\n?*?\n???",
        "CA \n # \n   \n",
        "CA-\n-.-\n---",
        "CA \n . \n   \n",
        "    c a .\n    . # .\n    . . .\n",
        "My puzzle, builder 2\n\nCA.\n.#.\n...\n\nBy a friend\n",
        "My puzzle\nCA.\n.#.\n...\n",
        "MINI\n\nCA.\n.#.\n...\n",
        "# a comment\nCA.\n.#.\n...\n",
        "CA.\n\n.#.\n\n...\n",
        "C,A,\n,#,\n,,\n",
        'My puzzle;;\n"C";"A";""\n;#;\n;;\n',
        "C\tA\t\n\t#\t\n\t\t\n",
        "CÁ.\n.#.\n…",
    ],
)
def test_forms_of_one_grid(text):
    assert parse_grid(text) == RING


def test_only_dots_and_letters():
    with pytest.warns(InputWarning, match="dot_is_block"):
        assert parse_grid("CAT\nO.E\nWIN")[1, 1] == "."
    assert parse_grid("CAT\nO.E\nWIN", dot_is_block=True)[1, 1] == "#"


def test_a_title_that_touches_the_grid_is_noted():
    with pytest.warns(InputWarning, match="line 1: 'My puzzle' is not taken as a row"):
        parse_grid("My puzzle\n...\n...\n...")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("....\n..#.\n...\n....\n", "line 3: this row has 3 cells, but others have 4"),
        ("CAT\n....\n..#.\n....\n", "line 1: this row has 3"),
        ("C A\n # \n  \n", "line 3"),
        ("C\tA\t\n\t#\n\t\t\n", "line 2"),
        ("...\n...\n\n...\n...\n", "line 4: a second grid"),
        ("..%\n...\n", "line 1: '%' is not a letter"),
        ("[CH..\n.....\n", r"line 1: '\['"),
        ("\n\n", "no grid"),
        ("." * 65, "limit of 64"),
    ],
)
def test_errors_name_the_line_and_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_grid(text)


def test_every_grid_reads_back_from_its_own_text():
    rng = random.Random(0)
    for _ in range(2000):
        height, width = rng.randint(1, 6), rng.randint(1, 6)
        texts = rng.choice([["A", "B"], ["A", "Й", "#", "."], ["#", "."], ["CH", "S", "7", "#"]])
        cells = [(r, c) for r in range(height) for c in range(width)]
        bars = [rng.sample(cells, rng.choice([0, 0, 1])) for _ in range(2)]
        rows = [rng.choices(texts, k=width) for _ in range(height)]
        grid = Grid(rows, bars_right=bars[0], bars_below=bars[1])
        assert parse_grid(f"{grid}\n") == grid


def test_drawing_shows_numbers_blocks_and_letters():
    assert draw(RING, ascii_only=True).splitlines() == [
        "+1--+---+2--+",
        "| C | A |   |",
        "+---+---+---+",
        "|   |###|   |",
        "+3--+---+---+",
        "|   |   |   |",
        "+---+---+---+",
    ]


@pytest.mark.parametrize(
    "text", ["#,A,,\n,,,\n,,#,\n", "#,A,\n,,\n,,#\n,,\n,,\n", "My grid,,\n,,\n#,A,\n,,\n,,#\n"]
)
def test_the_spare_rows_and_columns_of_a_spreadsheet(text):
    with pytest.warns(InputWarning) as notes:
        assert parse_grid(text) == Grid(["#A.", "...", "..#"])
    assert "not taken as cells" in str(notes[-1].message)


def test_blank_edges_that_keep_the_symmetry_are_cells():
    assert parse_grid(",,\n,#,\n,,\n") == Grid(["...", ".#.", "..."])


def test_symbols_and_a_code_fence():
    with pytest.warns(InputWarning, match=r"\$ read as part of an entry"):
        assert parse_grid("```text\nA$\n[!]#\n```") == Grid(["A$", "!#"])


@pytest.mark.parametrize(
    "text",
    [
        "#..??\n.A???\n",
        "My notes so far\n\n  # . . ? ?\n  . a ? ? ?\n",
        "■__??\n-A???",
        "So far,,,,,\n,,,,,\n#,.,.,?,?,\n,,,,,\n.,A,?,?,?,\n",
        "#\t.\t.\t\t\n.\tA\t\t\t\n",
        "```\n#..??\n.A???\n```",
    ],
)
def test_drawn_rows_keep_white_apart_from_unknown(text):
    assert parse_drawn_rows(text, "drawn", False) == ["#..??", ".A???"]


@pytest.mark.parametrize(
    "text",
    [
        "My mini,,,\n,,,\n#,A,,#\n,,,\n,,,\n#,,,#\n",
        "MINI,,,\n,,,\n#,A,,#\n,,,\n,,,\n#,,,#\n",
        "My mini\n,,,\n#,A,,#\n,,,\n,,,\n#,,,#\n,,,\nBy a friend,,,\n",
        '#,A,,#,"Theme here, I think"\n,,,,\n,,,,TODO\n#,,,#,check\n',
        "#,A,,#,,\n,,,,,ok\n,,,,,\n#,,,#,,\n",
        "#;A;;#\n;;;;needs work\n;;;\n#;;;#\n",
        "My mini,,,,,Notes\n,,,,,\n#,A,,#,,Top row\n,,,,,\n,,,,,\n#,,,#,,\n",
        "#,A,,#\n,,,\n,,,\n#,,,#\n,,,\n,,,\n",
        ",1,2,3,4\n1,#,A,,#\n2,,,,\n3,,,,\n4,#,,,#\n",
    ],
)
def test_titles_remarks_and_labels_in_a_spreadsheet_are_not_cells(text):
    with pytest.warns(InputWarning, match="not taken"):
        assert parse_grid(text) == Grid(["#A.#", "....", "....", "#..#"])


def test_an_open_row_under_a_title_and_a_rebus_at_the_edge_are_cells():
    assert parse_grid("My mini,,\n,,\n,#,\n,,\n") == Grid(["...", ".#.", "..."])
    assert parse_grid("My mini,,\n,,\n,,\n,,\n,,\n") == Grid(["..."] * 3)
    assert parse_grid(",,star\n,#,\n,,\n")[0, 2] == "STAR"
