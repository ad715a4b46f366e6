import pytest

from crossword_cp import InputError, InputWarning, Numbering, parse_clues
from crossword_cp.formats.clues.text import parse_numbers

pytestmark = pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")
MINI = Numbering([1, 4, 5], [1, 2, 3])


@pytest.mark.parametrize(
    "text",
    [
        "1 4 5\n1 2 3",
        "A: 1, 4, 5\r\nD: 1 2 3\r\n",
        "Down\n1\n2\n3\n\nAcross\n1\n4\n5\n",
        "Across,1,4,5\nDown,1,2,3\n",
        "Title: Mini\n\nA1. Pet\nA4. See D2\nA5. Ten\n\nD1. Top\nD2. Mid\nD3. End\n",
        "1-Across: Pet\n4-Across: Be\n5-Across: Ten\n1-Down: Top\n2-Down: Mid\n3-Down: End\n",
        "Mini 12\nACROSS\n1. 500 people?\n4. With 2-Down, a route\n66 for one\n5. 1/2 of 8\n"
        "DOWN\n1 Top\n2 See 4-Across\n3) End\n",
        "Across\n1. Goes\ndown\n4. See\n2-Down\n5. Route\n66 say\nDown\n1 A\n2. B\n3. Year\n1999.",
        "Across\n1\nPet\n4\n3 wise men\n5\nTen\nDown\n1\nTop\n2\nMid\n3\nEnd",
        "Across: 1. Pet 4. Be 5. Ten\nDown: 1. Top 2. Mid 3. End",
    ],
)
def test_forms_of_one_list(text):
    assert parse_clues(text) == MINI


def test_lengths_and_answers():
    typed = parse_numbers("1(3), 4=are 5", "1 2(1,2) 3")
    assert (typed.lengths, typed.answers) == ({"1A": 3, "2D": 3}, {"4A": "ARE"})
    pasted = (
        "Across\n1. Pet (3)\n4. Be ~ ARE\n5. Film (1999)\nDown\n1. A\n2. Long\nclue (1-2)\n3. C"
    )
    assert parse_clues(pasted) == typed


def test_a_number_that_is_passed_over_is_noted():
    with pytest.warns(InputWarning, match="line 3: 66 is read as part of clue 1"):
        parse_clues("Across\n1. Route\n66 say\n4. B\n5. C\nDown\n1 2 3")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A: 1 4 7 8\nD: 1 2 3 4 5", "number 6 is in neither"),
        ("A: 1 5 4\nD: 1 2 3", "4 follows 5"),
        ("A: 1 4 x 5\nD: 1 2 3", "line 1: 'x' is not a clue number"),
        ("A: 1 4 999999\nD: 1 2 3", "not a clue number"),
        ("Across\n1. Pet", "headed Down"),
        ("Across\n1. Pet\nDown\n", "no Down clue numbers"),
    ],
)
def test_errors_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_clues(text)


def test_a_table_in_any_order():
    table = (
        'Mini\n"Answer";"Direction";"No.";"Clue"\nare;Across;4.0;"Be; exist"\n;across;1;Pet (3)\n'
    )
    table += ";A;5;x\n;Down;1;x\n;Down;2;x\n;Down;3;x\n"
    assert parse_clues(table) == Numbering(
        [1, 4, 5], [1, 2, 3], lengths={"1A": 3}, answers={"4A": "ARE"}
    )
    with pytest.raises(InputError, match="line 3: 'n/a' is not a clue number"):
        parse_clues(table.replace("4.0", "n/a"))
