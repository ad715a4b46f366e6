"""What the page's tasks say and offer, with no server between."""

from base64 import b64encode

import pytest

import crossword_cp as cw
from crossword_cp import CorrectNumber, Message, Numbering, Parameter, Status, Symmetry, parse_clues
from crossword_cp.formats.clues.text import parse_clue_texts
from crossword_cp.web import file_tasks, fill_tasks
from crossword_cp.web.bodies import FileBody, FillBody, PageGrid, Upload, WordsBody
from crossword_cp.web.clue_box import corrected, numbering_of
from crossword_cp.web.word_tasks import words_of
from crossword_cp.web.wording import reworded

RIGHT = Numbering([1, 4, 6, 7, 8], [1, 2, 3, 4, 5])


def upload(name, data):

    return Upload(name=name, base64=b64encode(data).decode())


def worded(across, down):
    sections = (("Across", across), ("Down", down))
    return "\n".join(
        f"{heading}\n" + "".join(f"{n}. Clue {'abcdef'[i]}\n" for i, n in enumerate(numbers))
        for heading, numbers in sections
    )


def bare(across, down):
    return f"Across: {' '.join(map(str, across))}\nDown: {', '.join(map(str, down))}"


@pytest.mark.parametrize("write", [bare, worded])
@pytest.mark.parametrize(
    ("across", "down", "typed", "meant"),
    [
        ([1, 5, 6, 7, 8], [1, 2, 3, 4, 5], (5, "A"), (4, "A")),
        ([1, 4, 6, 7, 8], [1, 2, 3, 4, 6], (6, "D"), (5, "D")),
        ([1, 4, 5, 6, 7, 8], [1, 2, 3, 4, 5], (5, "A"), None),
        ([1, 4, 7, 8], [1, 2, 3, 4, 5], None, (6, "A")),
        ([1, 4, 6, 7, 8], [1, 2, 3, 4], None, (5, "D")),
        ([1, 4, 5, 6, 7, 8], [1, 2, 3, 4], (5, "A"), (5, "D")),
    ],
)
def test_a_correction_is_made_in_the_text_as_typed(write, across, down, typed, meant):
    text = write(across, down)
    edited = corrected(text, CorrectNumber("", {"numbering": RIGHT}, typed, meant))
    assert parse_clues(edited) == RIGHT
    is_dropped = write is worded and not meant
    assert len(parse_clue_texts(edited, "")) == len(parse_clue_texts(text, "")) - is_dropped


def test_answers_are_read_however_they_are_separated():
    found = numbering_of(bare(RIGHT.across, RIGHT.down), "1a=c?t, 4 Across: new ox\n2D = 4–5 3d=5")
    assert found.answers == {"1A": "C?T", "4A": "NEWOX"}
    assert (found.lengths, found.length_ranges) == ({"3D": 5}, {"2D": (4, 5)})


def test_no_option_or_internal_name_reaches_the_page():
    said = reworded(Message(Parameter("min_score"), Parameter("encoding", "sat"), *Symmetry))
    assert "--" not in said and "top-left" not in said


def test_an_explanation_that_times_out_marks_no_slots():
    words = upload("words", b"AB\nCD\nEF\nGH")
    body = FillBody(grid=PageGrid(cells=[[".", "."]] * 2), lists=[words], bundled=False)
    seconds = iter([60, 0])
    *_, result = fill_tasks.fill(body, lambda: {"timeout": next(seconds)})
    assert (result["status"], result["trouble"]) == (Status.IMPOSSIBLE, ())
    assert not result["minimal"] and not result["fixes"]


def test_a_charset_is_for_uploads_and_an_edited_named_list_is_read_again(tmp_path, monkeypatch):
    monkeypatch.setenv("CROSSWORD_CP_DATA", str(tmp_path))
    cw.add_words("mine", ["ДОМ"])
    lists = [upload("cats", "КОТ".encode("utf-16-le"))]
    body = WordsBody(lists=lists, named=["mine"], charset="utf-16-le")
    assert all(word in words_of(body) for word in ("КОТ", "ДОМ", "CAT"))
    cw.ban_words("mine", ["CAT"])
    assert "CAT" not in words_of(body)


@pytest.mark.parametrize("shift", range(3))
def test_a_long_list_is_known_wherever_its_characters_fall(shift):
    text = "A" * shift + "猫犬鳥;50\n" * 10_000
    assert cw.is_word_list(cw.InMemory("dropped.txt", text.encode()))


@pytest.mark.parametrize(
    ("text", "is_list"),
    [
        ("CAT;50\nDOG;60", True),
        ("word,score\r\nice cream,50\r\n", True),
        ("# mine\ncat\tA pet\nO'Hare\tAirport", True),
        ("My list: best\nsep=;\nCAT;50\n;\nDOG;60", True),
        ("cat\nox\nhorse", True),
        ("CAT\nORE\nWEN", False),
        ("CAT#\nO..#\nWIN#\n....", False),
        ("C,A,T\nO,R,E", False),
        ("C A T\nO R E", False),
        ("___\n___", False),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_dropped_list_is_told_from_a_grid(text, is_list, encoding):
    body = FileBody(file=upload("dropped.txt", text.encode(encoding)), or_word_list=True)
    (result,) = file_tasks.puzzle(body, dict)
    assert ("is_word_list" in result) == is_list


@pytest.mark.parametrize(
    ("text", "is_list"),
    [("CATS\nOREO\nWENT", False), ("CAT;50\nDOG;60", True), ("cat\nox\nhorse", True)],
)
def test_words_of_one_length_are_a_grid_when_they_are_opened_as_one(text, is_list):
    file = upload("opened.txt", text.encode())
    (result,) = file_tasks.puzzle(FileBody(file=file, or_word_list=True, prefers_grid=True), dict)
    assert ("is_word_list" in result) == is_list
