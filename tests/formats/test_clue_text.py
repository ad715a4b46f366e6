import pytest

from crossword_cp import InputError, InputWarning, Numbering, parse_clues
from crossword_cp.formats.clues.text import parse_clue_texts, parse_numbers
from crossword_cp.puzzle.numbering import NumberingError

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


FIVE = Numbering([1, 4, 6, 7, 8], [1, 2, 3, 4, 5])
DOWN = "Down\n1 Pilot\n2 Join\n3 Taken\n4 Fan\n5 Led\n"


@pytest.mark.parametrize(
    "label", ["1, 6", "1/6", "1,6.", "1 & 6", "1 and 6 across", "1/6A", "1, 6ac", "1"]
)
def test_the_enumeration_of_a_linked_clue_is_no_length(label):
    text = f"Across\n{label} Two words (3,5)\n4 Exam (5)\n6 See 1\n7 Famous\n8 Ten\n{DOWN}"
    with pytest.warns(InputWarning, match="linked clue .*: 1A"):
        assert parse_clues(text) == Numbering(FIVE.across, FIVE.down, lengths={"4A": 5})
    assert parse_clue_texts(text, "a")["1A"] == "Two words (3,5)"


@pytest.mark.parametrize(
    "text",
    [
        f"Across\n1, 6 Two words (3,5)\n4 Exam\n7 Famous\n8 Ten\n{DOWN}",
        f"Across\n1, 4 Two words (3,5)\n6 Alike\n7 Famous\n8 Ten\n{DOWN}",
        "Across\n1/4 down Two (3,3)\n4 A\n6 B\n7 C\n8 D\nDown\n1 E\n2 F\n3 G\n5 H\n",
        "Across\n1, 5 Two (3,3)\n4 A\n6 B\n7 C\n8 D\nDown\n1 E\n2 F\n3 G\n4 H\n5 See 1 (3,3)\n",
        "1A/6A Two (3,5)\n4A B\n7A C\n8A D\n1D E\n2D F\n3D G\n4D H\n5D I\n",
        'No,Dir,Length\n"1, 6",A,"3,5"\n4,A\n7,A\n8,A\n1,D\n2,D\n3,D\n4,D\n5,D\n',
    ],
)
def test_an_entry_that_only_a_link_names_is_listed(text):
    assert parse_clues(text) == FIVE


@pytest.mark.parametrize(
    "text",
    [
        f"Across\n1 Set down 4 Top 10 Hit\n6 Like 7 dwarfs 7 See 8 Across 8 Ten\n{DOWN}",
        f"Across\n1. Set down 4. Top 10 Hit\n6. Like 7\ndwarfs 7. See 8 Across\n8. Ten\n{DOWN}",
        "Mini ACROSS 1 Set down 4 Top 10 Hit 6 Like 7 dwarfs 7 See 8 Across 8 Ten "
        "DOWN 1 Pilot 2 Join 3 Taken 4 Fan 5 Led",
        f"Across\n1,Set down\n4,Top 10 Hit\n6,Like 7 dwarfs\n7,See 8 Across\n8,Ten\n{DOWN}",
    ],
)
def test_clues_that_have_run_together(text):
    assert parse_clues(text) == FIVE
    texts = parse_clue_texts(text, "a")
    wanted = ["Set down", "Top 10 Hit", "Like 7 dwarfs", "See 8 Across", "Ten"]
    assert [texts[f"{number}A"] for number in FIVE.across] == wanted


def test_a_number_that_its_sentence_needs_starts_no_clue():
    text = "Across\n1 Top 2 Hits\n4 With 5 Down, fare\n6 A\n7 B\n8 Born 9 days late\n"
    assert parse_clues(text + DOWN) == FIVE


def test_each_of_two_clues_on_a_line_keeps_its_length():
    found = parse_clues(f"Across\n1 Set (3) 4 Exam (5)6 Alike (5)\n7 B\n8 C\n{DOWN}")
    assert found.lengths == {"1A": 3, "4A": 5, "6A": 5}


def test_answers_are_spelt_in_the_language():
    assert parse_clues("A: 1(3)=ij?e 4 5\nD: 1 2 3", language="nl").answers == {"1A": "Ĳ?E"}
    assert parse_clues("A: 1=bir 4 5\nD: 1 2 3", language="tr").answers == {"1A": "BİR"}


def test_wildcards_and_ranges():
    wanted = Numbering(
        [1, 4, 5], [1, 2, 3], answers={"1A": "C?T", "4A": "A*"}, length_ranges={"5A": (3, 5)}
    )
    assert parse_numbers("1=C.T 4=a* 5(3..5)", "1 2 3") == wanted
    assert parse_clues("Across\n1. A ~ C_T\n4. B ~ A*\n5. C (3 to 5)\nDown\n1 2 3") == wanted


@pytest.mark.parametrize("mark", ["", "."])
def test_a_mistyped_number_is_passed_on_as_typed(mark):
    across = "".join(f"{number}{mark} Clue\n" for number in (1, 4, 9, 7, 8))
    with pytest.raises(NumberingError, match=r"^mine: .*7 follows 9") as caught:
        parse_clues(f"Across\n{across}{DOWN}", name="mine")
    assert caught.value.across == (1, 4, 9, 7, 8)


def test_a_lattice_may_have_no_1_down():
    assert parse_clues("1A Pet\n4A Be\n2D Top\n3D End") == Numbering([1, 4], [2, 3])


@pytest.mark.parametrize(
    ("ending", "length"),
    [
        ("(4, two words)", 4),
        ("(4, 2 wds.)", 4),
        ("(2,3; hyphenated)", 5),
        ("(6 letters)", 6),
        ("(2 words)", None),
        ("(12, in Rome)", None),
    ],
)
def test_a_length_may_have_a_remark(ending, length):
    assert parse_clues(f"Across\n1 Go on {ending}\nDown\n1 Bed").lengths.get("1A") == length


@pytest.mark.parametrize(
    "text",
    [
        "Mini\nACROSS      DOWN\n1 Mouser    1 Bed\n4 Long      2 Years\n  time        lived\n"
        "5 Golf peg  3 Toe",
        "Across\tDown\n1 Mouser\t1 Bed\n4 Long time\t2 Years lived\n5 Golf peg\t3 Toe",
        "Across,,Down,\n1,Mouser,1,Bed\n4,Long time,2,Years lived\n5,Golf peg,3,Toe",
        "Across  Down\n1 Mouser  1 Bed\n4 Long time  2 Years lived\n5 Golf peg  3 Toe",
        "ACROSS       5 Golf peg  2 Years lived\n"
        "1 Mouser     DOWN        3 Toe\n4 Long time  1 Bed",
    ],
)
def test_columns_side_by_side_are_read_in_turn(text):
    wording = ["Mouser", "Long time", "Golf peg", "Bed", "Years lived", "Toe"]
    names = ["1A", "4A", "5A", "1D", "2D", "3D"]
    assert parse_clue_texts(text, "c") == dict(zip(names, wording, strict=True))


def test_columns_that_cannot_be_told_apart_are_named():
    with pytest.raises(InputError, match="line 1: the Across and Down columns are side by side"):
        parse_clues("Across Down\n1 Mouser 1 Bed\n4 Long time 2 Years lived\n3 Toe")


@pytest.mark.parametrize(
    "text", ["Across:  1  3\nDown:    1  2", "Across  1 A 3 B\nDown    1 C 2 D"]
)
def test_a_gap_after_the_headings_is_no_gutter(text):
    found = parse_clues(text)
    assert (list(found.across), list(found.down)) == ([1, 3], [1, 2])


@pytest.mark.parametrize("mark", ["", "."])
def test_a_mistyped_first_number_keeps_its_line(mark):
    across = "".join(f"{number}{mark} Clue\n" for number in (11, 4, 6, 7, 8))
    with pytest.raises(NumberingError) as caught:
        parse_clues(f"Across\n{across}{DOWN}")
    assert caught.value.across == (11, 4, 6, 7, 8)


@pytest.mark.parametrize(
    ("last", "footer"),
    [
        ("End", "Solution on page 42"),
        ("End", "© 2026 The Daily Grid"),
        ("End", "\nEdited at the puzzle desk"),
        ("End (3)", "Prize draw closes on Friday"),
    ],
)
def test_a_footer_is_left_out_with_a_note(last, footer):
    text = f"Across\n1 A\n4 B\n5 C\nDown\n1 D\n2 E\n3 {last}\n{footer}"
    with pytest.warns(InputWarning, match="is left out"):
        assert parse_clue_texts(text, "c")["3D"] == last
    assert parse_clues(f"Across: 1 4 5\nDown: 1 2 3\n\n{footer}") == MINI


def test_the_last_clue_may_still_wrap():
    text = "Across\n1 A\n4 B\n5 C\nDown\n1 D\n2 E\n3 Capital of\nPeru"
    assert parse_clue_texts(text, "c")["3D"] == "Capital of Peru"


@pytest.mark.parametrize("typed", ["4,7", "4, 7", "(4-7)", "(11)"])
def test_word_lengths_given_as_an_answer_are_a_length(typed):
    found = MINI.with_known({}, {"4A": typed})
    assert (found.lengths, found.answers) == ({"4A": 11}, {})
