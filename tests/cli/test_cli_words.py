"""`crossword-cp words`. Downloads are tested in `formats/test_word_download.py`."""

import gzip
import json
import subprocess
from pathlib import Path

import pytest
from conftest import COMMAND
from typer.testing import CliRunner

from crossword_cp import InputError, read_words
from crossword_cp.cli.app import build
from crossword_cp.lexicon import named

LIST = b"CAT;50\nDOG;60\n"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CROSSWORD_CP_DATA", str(tmp_path / "data"))


def words(*arguments, code=0, stdin=None):
    done = CliRunner().invoke(
        build(["words"]), ["words", *arguments], stdin, catch_exceptions=False
    )
    assert done.exit_code == code, done.output
    return done.stdout


def kept():
    return {path.name: path.read_bytes() for path in Path("data/words").glob("[!.]*")}


def scores(*lists):
    found = read_words(*lists)
    return {word: found.score(word) for word in found}


def test_named_lists_are_saved_listed_and_removed():
    for use in (lambda: read_words("nexus"), lambda: words("ban", "nexus", "CAT")):
        with pytest.raises(InputError, match="crossword-cp words get nexus"):
            use()
    assert words("get", "nexus", "-", stdin=LIST).startswith("saved 2 words")
    assert scores("nexus") == scores("Nexus") == {"CAT": 50, "DOG": 60}
    assert json.loads(words("list", "--json").splitlines()[-1])["words"] == 2
    Path("nexus").write_text("EMU\n")
    assert scores("nexus") == {"EMU": 50}
    words("remove", "nexus")
    assert kept() == {} and Path("nexus").exists()


def test_commands_at_once_lose_no_edit():
    # The list is long enough that each command is still reading it when another starts to.
    words("get", "mine", "-", stdin="".join(f"W{n};50\n" for n in range(30_000)))
    edits = [
        ["add", "mine", "CAT"],
        ["set", "mine", "DOG=60"],
        ["ban", "mine", "W7"],
        ["add", named.locate("mine"), "EMU"],
    ]
    commands = [subprocess.Popen([*COMMAND, "words", *edit]) for edit in edits]
    assert [command.wait() for command in commands] == [0, 0, 0, 0]
    edited = read_words("mine")
    assert [edited.score(word) for word in ("CAT", "DOG", "W7", "EMU")] == [50, 60, None, 50]


@pytest.mark.parametrize("command", ["export", "merge"])
@pytest.mark.parametrize("output", ["list.txt", "other.txt", "data/words/mine.dict"])
def test_a_list_is_written_over_only_by_force(command, output):
    Path("list.txt").write_text("CAT;50;A clue\n")
    Path("other.txt").write_bytes(LIST)
    words("set", "mine", "CAT=50")
    before = Path(output).read_bytes()
    with pytest.raises(InputError, match="force"):
        words(command, "list.txt", "mine", "-o", output)
    assert Path(output).read_bytes() == before
    words(command, "list.txt", "mine", "-o", output, "--force")
    assert Path(output).read_bytes() == b"CAT;50\n"


def test_a_file_is_copied_as_unicode_and_replaced_only_on_request():
    Path("russian.txt").write_bytes("кот;60\n".encode("cp1251"))
    words("get", "ru", "russian.txt", "--charset", "cp1251")
    assert scores("ru") == {"КОТ": 60}
    assert list(read_words("ru", charset="cp1251")) == ["КОТ"]
    with pytest.raises(InputError, match="replace=True"):
        words("get", "ru", "-", stdin=LIST)
    words("get", "ru", "-", "--replace", stdin=LIST)
    assert kept() == {"ru.dict": LIST}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("get ../out list.txt", "letters, digits and hyphens"),
        ("get bundled list.txt", "cannot be changed"),
        ("get other", "give a file or a URL"),
        ("remove other", "no list named"),
        ("ban bundled CAT", "cannot be changed"),
        ("add mine CAT;60", "not one word"),
        ("add mine CAT 60", "not one word"),
        ("ban mine CAT,DOG", "not one word"),
        ("add mine CAT !!", "not a word"),
        ("add mine CAT --score nan", "ordinary number"),
        ("add nowhere/mine.dict CAT", "no such folder"),
        ("search C --regex --timeout 0 -w list.txt", "not finished"),
        ("set mine CAT", "as in ASAP=60"),
        ("merge list.txt -o out.xlsx", "WORD;SCORE text"),
        ("merge list.txt --keep last", "keep is one of"),
        ("export list.txt --min-score 99 -o out.dict", "no word is left"),
        ("export list.txt --min-score 60 -o list.txt", "also an input"),
        ("search CAT --regex --hidden", "cannot be used together"),
    ],
)
def test_refusals_write_nothing(arguments, cause):
    Path("list.txt").write_bytes(LIST)
    with pytest.raises(InputError, match=cause):
        words(*arguments.split())
    assert {p: p.read_bytes() for p in Path().rglob("*") if p.is_file()} == {Path("list.txt"): LIST}


def test_a_list_of_ones_own():
    Path("general.txt").write_bytes(LIST)
    words("ban", "mine", "dog")
    words("add", "mine", "I see", "año", "--score", "70")
    assert words("add", "mine", "isee") == "ISEE;70 (unchanged)\n"
    assert words("set", "mine", "isee=65.5", "cat;20") == "ISEE;65.5 (was 70)\nCAT;20 (new)\n"
    assert kept() == {"mine.dict": "DOG;0\nI SEE;65.5\nAÑO;70\nCAT;20\n".encode()}
    assert scores("mine", "general.txt") == {"ISEE": 65.5, "ANO": 70, "CAT": 20}
    with pytest.raises(InputError, match="named lists are bundled, mine"):
        read_words("mien")


@pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_editing_keeps_the_rest_of_the_file(codec):
    old = "# café\r\nCafé;40;A place; to sit\r\n\r\ndog\r\n???\r\nEmu;10"
    new = "# café\r\nCafé;0;A place; to sit\r\n\r\ndog;0\r\n???\r\nEmu;10\r\nYAK;0\r\n"
    Path("mine.dict").write_bytes(old.encode(codec))
    words("ban", "mine.dict", "cafe", "dog", "yak")
    assert Path("mine.dict").read_bytes() == new.encode(codec)


def test_editing_a_line_keeps_its_comment():
    Path("mine.dict").write_text("cat;50 # a pet; or a whip\ndog # ask first\n")
    words("set", "mine.dict", "cat=60", "dog=20")
    assert Path("mine.dict").read_text() == "cat;60 # a pet; or a whip\ndog;20 # ask first\n"


@pytest.mark.parametrize(
    "data",
    [b"CAT,50\nDOG,60\n", b"Score;Word\n50;CAT\n", gzip.compress(LIST, mtime=0)],
    ids=["csv", "columns", "gzip"],
)
@pytest.mark.parametrize("word", ["CAT", "EMU"])
def test_a_list_in_another_form_is_not_edited(data, word):
    Path("theirs.txt").write_bytes(data)
    with pytest.raises(InputError, match="only plain"):
        words("ban", "theirs.txt", word)
    assert Path("theirs.txt").read_bytes() == data


def test_merge_compare_export_and_search():
    Path("a").write_text("ice cream;40\nDOG;0\nCafé;30\nEMU;70\n", encoding="utf-8")
    Path("b").write_text("Word,Score\nICECREAM,60\nDOG,60\nYAK,50\nEMU,70\n")
    words("merge", "a", "b", "-o", "c")
    assert Path("c").read_text("utf-8") == "ICE CREAM;40\nDOG;0\nCAFÉ;30\nEMU;70\nYAK;50\n"
    assert scores("c") == scores("a", "b")
    assert words("merge", "b", "a", "--keep", "highest").startswith("ICE CREAM;60\nDOG;0\n")
    assert words("merge", "b", "a", "--keep", "lowest").startswith("ICE CREAM;40\nDOG;0\n")
    assert words("compare", "a", "b") == "- CAFE;30\n~ DOG;0 -> 60\n~ ICECREAM;40 -> 60\n+ YAK;50\n"
    first = json.loads(words("compare", "a", "b", "--json").splitlines()[0])
    assert first == {"word": "CAFE", "old": 30, "new": None}
    assert words("export", "a", "b", "--min-score", "40") == "EMU;70\nICECREAM;40\nYAK;50\n"
    assert words("export", "a", "--no-scores", "--length", "4-7") == "CAFE\n"
    assert words("search", "*e*", "-w", "c", "--limit", "2") == "EMU;70\nICECREAM;40\n"
    assert words("search", "face", "--anagram", "-w", "c", "--json") == (
        '{"word": "CAFE", "score": 30.0}\n'
    )
    assert words("search", "dog", "-w", "c", code=1) == ""


def test_the_screen():
    Path("a").write_text("BULLSHIT\nBULLPEN\n")
    assert words("export", "a", "--screen") == "BULLPEN;50\n"
