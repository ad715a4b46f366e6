"""`crossword-cp words`. Every download is from a server on loopback."""

import gzip
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from typer.testing import CliRunner

from crossword_cp import InputError, read_words
from crossword_cp.cli.typer_app import build
from crossword_cp.lexicon import named

LIST = b"CAT;50\nDOG;60\n"
OK = b"HTTP/1.1 200 OK\r\n"


def whole(body, length=None):
    return OK + b"Content-Length: %d\r\n\r\n" % (length or len(body)) + body


ANSWERS = {
    "/list": whole(LIST),
    "/licence": whole(b"The licence\x1b[2J says so\n"),
    "/packed": whole(gzip.compress(LIST, mtime=0)),
    "/moved": b"HTTP/1.1 302 Found\r\nLocation: /list\r\n\r\n",
    "/missing": b"HTTP/1.1 404 Not Found\r\n\r\n",
    "/cut": whole(LIST, 5000),
    "/cut-chunk": OK + b"Transfer-Encoding: chunked\r\n\r\n7\r\nCAT;50\n\r\n",
    "/cut-packed": whole(gzip.compress(LIST, mtime=0)[:-6]),
    "/cut-unmeasured": OK + b"\r\nCAT;50\nDOG;6",
    "/huge": whole(LIST, 10**12),
    "/endless": OK + b"\r\n" + LIST * 100_000,
    "/page": whole(b"\n<!DOCTYPE html>\n<html>\nPlease sign in\n</html>\n"),
    "/binary": whole(bytes(range(256))),
    "/empty": OK + b"Content-Length: 0\r\n\r\n",
    "/silent": b"",
}


@pytest.fixture(scope="module")
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(ANSWERS[self.path])

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, server):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CROSSWORD_CP_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "*")
    local = named.Published("a list", f"{server}/list", f"{server}/licence")
    monkeypatch.setitem(named.PUBLISHED, "nexus", local)


def words(*arguments, code=0, stdin=None):
    done = CliRunner().invoke(
        build(("words",)), ["words", *arguments], stdin, catch_exceptions=False
    )
    assert done.exit_code == code, done.output
    return done.stdout


def kept():
    return {path.name: path.read_bytes() for path in Path("data/words").glob("*")}


def scores(*lists):
    found = read_words(*lists)
    return {word: found.score(word) for word in found}


def test_a_published_list_is_downloaded_only_when_asked():
    for use in (lambda: read_words("nexus"), lambda: words("ban", "nexus", "CAT")):
        with pytest.raises(InputError, match="crossword-cp words get nexus"):
            use()
    assert words("get", "nexus").startswith("The licence[2J says so\n\nsaved 2 words")
    assert scores("nexus") == scores("Nexus") == {"CAT": 50, "DOG": 60}
    assert set(kept()) == {"nexus.dict", "nexus.licence.txt"}
    assert json.loads(words("list", "--json").splitlines()[-1])["words"] == 2
    Path("nexus").write_text("EMU\n")
    assert scores("nexus") == {"EMU": 50}
    words("remove", "nexus")
    assert kept() == {} and Path("nexus").exists()


@pytest.mark.parametrize("path", ["/list", "/packed", "/moved"])
def test_any_list_can_be_downloaded(server, path):
    words("get", "other", server + path)
    assert kept() == {"other.dict": LIST}


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/missing", "answered 404"),
        ("/cut", "cut off at 14 of 5,000 bytes"),
        ("/cut-chunk", "cut off"),
        ("/cut-packed", "damaged"),
        ("/cut-unmeasured", "cut off"),
        ("/huge", "limit of 1 MB"),
        ("/endless", "limit of 1 MB"),
        ("/page", "web page"),
        ("/binary", "not (a )?text"),
        ("/empty", "no usable word"),
        ("/silent", "download failed"),
    ],
)
def test_a_bad_download_leaves_the_old_list(server, monkeypatch, path, cause):
    monkeypatch.setattr("crossword_cp.formats.words.store.MAX_LIST_BYTES", 1 << 20)
    words("get", "nexus")
    before = kept()
    with pytest.raises(InputError, match=cause):
        words("get", "nexus", server + path, "--replace")
    assert kept() == before


def test_a_server_that_refuses():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="download failed"):
            words("get", "other", f"http://127.0.0.1:{unheard.getsockname()[1]}/list")
    assert kept() == {}


def test_a_file_is_copied_as_unicode_and_replaced_only_on_request():
    Path("russian.txt").write_bytes("кот;60\n".encode("cp1251"))
    words("get", "ru", "russian.txt", "--charset", "cp1251")
    assert scores("ru") == {"КОТ": 60}
    with pytest.raises(InputError, match="--replace"):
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
        ("set mine CAT", "as in ASAP=60"),
        ("merge list.txt -o out.xlsx", "WORD;SCORE text"),
        ("merge list.txt --keep last", "--keep is one of"),
        ("export list.txt --min-score 99 -o out.dict", "no word is left"),
        ("export list.txt --min-score 60 -o list.txt", "would lose"),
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
