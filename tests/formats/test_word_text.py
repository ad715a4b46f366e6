import gzip
import random
import warnings

import pytest

from crossword_cp import InputError, InputWarning, read_words


@pytest.fixture
def read(tmp_path):
    def read(*contents, **options):
        paths = [tmp_path / f"list{index}" for index in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        words = read_words(*paths, **options)
        return {word: words.score(word) for word in words}

    return read


@pytest.mark.parametrize(
    "content",
    [
        "CAT;60\nHOTDOG;49.5",
        "cat,60\r\nhot dog,49.5\r\n",
        "cat\t60\rhot-dog\t49.5\r",
        "Cat ; 60 ; Pet; feline\n\n  \nHot, dog!;49,5  \n",
        '\ufeffWord,Score\n"cat","60","Pet; feline"\n"hot, dog",49.5\n,\n',
        'cat,60,"A clue\nover two lines"\nhot, dog,49.5\n',
        "My list\n\nScore;Entry\n60;cat\n49,5;hotdog\n",
        "sep=;\n# comment;1\ncat;60\nhotdog;49.5\ncat;60\nbanned;0\n",
        "cat\t60\r\nhotdog\t49.5\r\n".encode("utf-16"),
        gzip.compress(b"cat;60\nhotdog;49.5\n", mtime=0),
    ],
)
def test_forms_read_alike_and_quietly(read, content):
    with warnings.catch_warnings(action="error"):
        assert read(content) == {"CAT": 60, "HOTDOG": 49.5}


@pytest.mark.parametrize(
    ("text", "folded", "kept"),
    [
        ("café", "CAFE", "CAFÉ"),
        ("an\u0303o", "ANO", "AÑO"),
        ("straße", "STRASSE", "STRAẞE"),
        ("Øresund", "ORESUND", "ØRESUND"),
        ("мой", "МОЙ", "МОЙ"),
        ("λογος", "ΛΟΓΟΣ", "ΛΟΓΟΣ"),
        ("R2-D2", "R2D2", "R2D2"),
        ("Oh, I see!", "OHISEE", "OHISEE"),
        ("Apollo 11", "APOLLO11", "APOLLO11"),
        ("don’t", "DONT", "DONT"),
    ],
)
def test_spelling(read, text, folded, kept):
    assert read(text) == {folded: 50}
    assert read(text, keep_accents=True) == {kept: 50}


def test_two_scores_in_one_list_get_a_note(read):
    with pytest.warns(InputWarning, match=r"list1: 1 word .* different scores.*CAT \(30, not 60\)"):
        assert read("CAT;5", "CAT;30\nDOG;50\ncat;60\ndog;50") == {"CAT": 5, "DOG": 50}


@pytest.mark.filterwarnings("error")
def test_the_first_list_sets_the_score_and_zero_bans(read):
    assert read("CAT;0\nDOG;10", "CAT;50\nDOG;90\nEMU") == {"DOG": 10, "EMU": 50}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("CAT;50\nDOG;5O\n???;50\nEMU;nan\n", "skipped 3 lines that could not be read: line 2"),
        ("CAT\n" + "A" * 65, "skipped 1 line with more than 64 letters: line 2"),
        ("cât".encode("cp1252"), "Windows-1252"),
        ("CAT 50\nCAT 50\nCAT 50\n", "taken as a score"),
    ],
)
def test_nothing_is_skipped_or_guessed_in_silence(read, content, message):
    with pytest.warns(InputWarning, match=message):
        assert read(content) == {"CAT": 50}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n# nothing\n", "no usable word"),
        (b"\3\4\0\0", "not a text file"),
        (gzip.compress(b"cat\n" * 99, mtime=0)[:-9], "damaged"),
    ],
)
def test_unusable_files_are_named(read, content, message):
    with pytest.raises(InputError, match=f"list0: .*{message}"):
        read(content)


@pytest.mark.filterwarnings("ignore:.*different scores")
def test_bulk_and_line_by_line_reading_agree(read):
    rng = random.Random(0)
    pairs = [
        ("".join(rng.choices("abcdé' ", k=8)) + "x", rng.randint(0, 99)) for _ in range(30_000)
    ]
    plain = "".join(f"{word};{score}\n" for word, score in pairs)
    assert read(plain) == read(plain.replace("\n", ";clue\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cat,60\nowl,10\nemu,5\nTotal,75\n", "TOTAL is the sum of the scores"),
        ("cat;60\nowl;10\n<b>yak</b>;9\nemu;5\n", "skipped 1 line"),
    ],
)
def test_what_is_not_a_word_is_left_out_with_a_note(read, text, message):
    with pytest.warns(InputWarning, match=message):
        assert read(text) == {"CAT": 60, "OWL": 10, "EMU": 5}


def test_total_is_a_word_like_any_other(read):
    assert read("cat\nowl\nemu\ntotal")["TOTAL"] == 50


def test_a_phrase_over_two_lines_and_terminal_colours(read):
    assert read('"hot\ndog",7\n\x1b[32mcat\x1b[0m,60\n') == {"HOTDOG": 7, "CAT": 60}
    assert read('"cat\n"dog\n') == {"CAT": 50, "DOG": 50}


def test_a_table_that_starts_with_its_scores(read):
    assert read("Score,Mot\n60,chat\n") == {"CHAT": 60}
    with pytest.raises(InputError, match="no usable word"):
        read("Score,Clue\n60,Pet\n")


def test_the_bundled_list_can_follow_ones_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").write_text("AREA;0\nTACO;99\n")
    words = read_words("mine", "bundled")
    assert [words.score(word) for word in ("AREA", "TACO", "HOUSE")] == [
        None,
        99,
        read_words().score("HOUSE"),
    ]
    (tmp_path / "bundled").write_text("CAT\n")
    assert list(read_words("bundled")) == ["CAT"]
