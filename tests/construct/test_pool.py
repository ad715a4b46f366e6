"""Choosing a theme from a pool."""

from random import Random

import pytest

import crossword_cp as cw
from crossword_cp.construct.theme.sets import sets_that_pair, with_pool
from crossword_cp.construct.trials import rank

pytestmark = pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")
DOGS = ["TOP DOG", "BOXER SHORTS", "LAB PARTNER", "PUG NOSE", "HUSKY VOICE", "SETTER UPPER"]
TYPED = ["Hot (dog) stand", "POL[ICE] CAR", "ICECREAM (3,5)", "YO-YO"]


def themes(pool, pick, **design):
    sets = sets_that_pair(*with_pool(cw.Design(**design), pool), pick, Random(0))
    return [list(each.theme) for each in sets.designs], sets.is_complete


def test_every_set_that_pairs_is_found_and_no_other():
    found, is_complete = themes(DOGS, 3)
    assert is_complete and sorted(map(sorted, found)) == [
        ["BOXERSHORTS", "HUSKYVOICE", "LABPARTNER"],
        ["BOXERSHORTS", "PUGNOSE", "SETTERUPPER"],
        ["HUSKYVOICE", "LABPARTNER", "PUGNOSE"],
        ["HUSKYVOICE", "LABPARTNER", "SETTERUPPER"],
    ]
    assert all(len(first) == len(last) for first, _, last in found)


def test_the_given_theme_stays_last():
    found, _ = themes([*DOGS, "dog tags"], 3, theme=["DOG TAGS"])
    assert len(found) == 2 and all(each[::3] == ["PUGNOSE", "DOGTAGS"] for each in found)
    with pytest.raises(cw.InputError, match=r"DOGGYBAGS, which must stay last.*6, 7, 10, 10"):
        themes(DOGS, 2, theme=["DOGGY BAGS"])
    assert len(themes(DOGS, 2, theme=["DOGGY BAGS"], any_order=True)[0]) == 2


def test_a_large_pool_is_sampled():
    pool = [letter * length for letter in "ABCDEFGHIJ" for length in range(7, 16)]
    found, is_complete = themes(pool, 6)
    assert not is_complete and len({frozenset(each) for each in found}) == len(found) > 20
    assert all(list(map(len, each)) == list(map(len, each[::-1])) for each in found)


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(TYPED),
        "\ufeff# Ideas\r\n" + "".join(f" {entry} \r\n\r\n" for entry in TYPED),
        "Entry,Clue\n" + "".join(f'"{entry}",A clue\n' for entry in TYPED),
        "".join(f"{entry};50\n" for entry in TYPED),
        "".join(f"{number}) {entry}\n" for number, entry in enumerate(TYPED, 1)),
    ],
)
def test_a_pool_is_read_as_it_was_typed(tmp_path, text):
    (tmp_path / "pool").write_bytes(text.encode())
    assert cw.read_pool(tmp_path / "pool") == TYPED


def test_the_best_sets_come_first():
    pool = ["WINTERS", "SUMMERS", "JAZZIER"]
    search = cw.generate(cw.Design(7, 7), cw.read_words(), pool=pool, pick=1, limit=2)
    first, second = list(search)
    assert rank(search.designed[0]) <= rank(search.designed[1])
    [one], [other] = (designed.theme for designed in search.designed)
    assert one in first.rows and other in second.rows and one != other


def test_the_command_names_the_entries_and_keeps_their_circles(cli, tmp_path):
    arguments = "--size", 7, "--pool", "p", "--pick", 1, "--json", "-o", "p.ipuz"
    done = cli("generate", *arguments, p="hot (dog)s\nFAR TOO LONG\n")
    assert done.summary["themes"] == [["HOTDOGS"]]
    assert "grid 1 uses HOTDOGS" in done.err and "so not FARTOOLONG" in done.err
    assert len(cw.read_puzzle(tmp_path / "p.ipuz").circles) == 3


def test_impossible_is_said_only_if_no_set_has_a_grid():
    words = cw.WordList(["ORE", "WED", "COW", "ARE", "TED"])
    design = cw.Design(3, 3)
    answer = cw.generate(design, words, pool=["DOG", "CAT"], pick=1, limit=1).last()
    assert answer.grid.rows == ("CAT", "ORE", "WED")
    summary = cw.generate(design, words, pool=["DOG", "PIG"], pick=1).last().summary
    assert summary.status == cw.Status.IMPOSSIBLE
    summary = cw.generate(design, words, pool=["CAT"], pick=1, timeout=0).last().summary
    assert summary.status == cw.Status.TIMEOUT


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"pick": 2}, "needs a pool"),
        ({"pool": DOGS, "pick": 7}, "6 usable entries"),
        ({"pool": DOGS, "best": True}, "choose the set first"),
    ],
)
def test_what_cannot_be_done_is_refused(keywords, cause):
    with pytest.raises(cw.InputError, match=cause):
        cw.generate(cw.Design(), **keywords)
