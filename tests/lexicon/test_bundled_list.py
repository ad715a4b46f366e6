"""The bundled word list as shipped, read without the package's own loader."""

import codecs
import gzip
import hashlib
import re
from pathlib import Path

import pytest

LIST = Path(__file__).resolve().parents[2] / "crossword_cp" / "data" / "english.dict.gz"

# In ROT13, so that neither this file nor a test report displays the words.
BLOCKED = {
    "words": """
    SHPX FUVG PHAG GJNG AVTTRE XVXR FCVP ENCR ANMV PBBA PUVAX TBBX JBC QNTB SNTTBG QLXR GENAAL
    ERGNEQ
    """,
    "inflections": """
    SHPXRQ FUVGGVAT PHAGF AVTTREF XVXRF FCVPF QNTBRF QNEXVRF SNTTBGF OVGPUVRFG PENCCVRE TLCCRQ
    WRJRQ ERGNEQRQ
    """,
    "compounds": """
    ZBGURESHPXRE OHYYFUVG NFFUBYR QVPXURNQ PBPXFHPXRE JUBERUBHFR FZNEGNFF AVTTREURNQ FDHNJEBBG
    """,
    "phrases": """
    SHPXBSS FBABSNOVGPU CVRPRBSNFF GNXRNPENC JUVGRGENFU HAPYRGBZ UNYSOERRQ XNSSVEPBEA WREXVATBSS
    """,
}
BLOCKED_ROOTS = """
    SHPX PHAG OVGPU JUBER SNTTBG NFFUBYR
"""


@pytest.fixture(scope="module")
def lines() -> list[str]:
    return gzip.decompress(LIST.read_bytes()).decode("ascii").splitlines()


@pytest.fixture(scope="module")
def scores(lines: list[str]) -> dict[str, int]:
    pairs = (line.replace(" ", "").split(";") for line in lines)
    return {entry: int(score) for entry, score in pairs}


def test_every_line_is_an_entry_and_a_score(lines: list[str]) -> None:
    pattern = re.compile("[A-Z]+( [A-Z]+)*;[2-9][05]")
    assert [line for line in lines if not pattern.fullmatch(line)] == []


def test_entries_are_sorted_and_distinct(lines: list[str], scores: dict[str, int]) -> None:
    assert len(scores) == len(lines)
    assert list(scores) == sorted(scores)


def test_size(scores: dict[str, int]) -> None:
    assert 250_000 < len(scores) <= 317_923  # The first edition, which loads quickly enough.
    assert {len(entry) for entry in scores} == set(range(1, 26))


def test_gzip_header_holds_no_name_or_time() -> None:
    assert LIST.read_bytes()[3:8] == bytes(5)


@pytest.mark.parametrize(
    ("least", "most", "entries"),
    [
        (80, 90, "HOUSE WATER PUZZLE ISEE LOL SNL TSA USA DNA ASAP OREO"),
        (50, 90, "PARIS ERIE ECLAIR OCLOCK ICECREAM TAKEOFF APP AXE ETUI OX"),
        (50, 50, "THE AND WHICH"),
        (45, 45, "COLOUR CENTRE ORGANISE"),
        (20, 45, "ANOA GEED ZOEAE SADNESSES"),
    ],
    ids=["familiar", "acceptable", "function words", "British", "obscure or contrived"],
)
def test_score_bands(scores: dict[str, int], least: int, most: int, entries: str) -> None:
    assert [entry for entry in entries.split() if not least <= scores[entry] <= most] == []


@pytest.mark.parametrize(("least", "entries"), [(50, 90_000), (65, 30_000), (80, 10_000)])
def test_a_minimum_score_leaves_enough(scores: dict[str, int], least: int, entries: int) -> None:
    assert sum(score >= least for score in scores.values()) > entries


def test_phrases_keep_their_spacing(lines: list[str]) -> None:
    written = {line.partition(";")[0] for line in lines}
    assert {"ICE CREAM", "I SEE", "CARPET", "NOTABLE", "ATONE"} <= written


def test_the_first_edition_is_frozen() -> None:
    digest = hashlib.sha256(LIST.with_name("english-1.dict.gz").read_bytes()).hexdigest()
    assert digest == "850e06e5424cdde90ce8f59a11ff11264265e9b256efdcce08d706e305701a00"


@pytest.mark.parametrize("entry", ["ABRAHAMS", "OHIOS", "GENUSFELIS", "FELISCATUS"])
def test_possessives_and_latin_names_are_absent(scores: dict[str, int], entry: str) -> None:
    assert entry not in scores


def test_only_real_words_have_one_letter(scores: dict[str, int]) -> None:
    assert {entry for entry in scores if len(entry) == 1} == {"A", "I", "O"}


@pytest.mark.parametrize("kind", BLOCKED)
def test_offensive_entries_are_absent(scores: dict[str, int], kind: str) -> None:
    found = [word for word in BLOCKED[kind].split() if codecs.decode(word, "rot13") in scores]
    assert found == []


@pytest.mark.parametrize("entry", ["ZBEBA", "TLCFVRF"])
def test_unwelcome_words_have_the_lowest_score(scores: dict[str, int], entry: str) -> None:
    assert scores[codecs.decode(entry, "rot13")] == min(scores.values())


def test_no_entry_contains_an_unmistakable_root(scores: dict[str, int]) -> None:
    entries = codecs.encode(" ".join(scores), "rot13")
    found = [root for root in BLOCKED_ROOTS.split() if root in entries]
    assert found == []


@pytest.mark.parametrize(
    "entry",
    """
    CLASSIC COCKTAIL RACCOON SPICE SPICES ASSESS PEACOCK DICKENS SHIITAKE SWANKY SQUAWK SNIGGER
    JAPAN TITLE SCRAP CRAPS SPADE TACO TOOL SALTWATER WRISTWATCH MONTENEGRO HONKYTONK MICKEYMOUSE
    """.split(),  # noqa: SIM905
)
def test_innocent_look_alikes_are_present(scores: dict[str, int], entry: str) -> None:
    assert entry in scores
