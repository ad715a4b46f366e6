import fnmatch
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from crossword_cp import FillProblem, Grid, InputError, SlotRule, WordList, check, count, solve
from crossword_cp.lexicon.search import search_words

WORDS = WordList(
    {"cat": 50, "act": 60, "cot": 40, "cats": 50, "scatter": 50, "epic atlas": 55, "r2d2": 50}
    | {"año": 50, "top cat": 50, "taco": 0}
)


def found(query, kind="pattern", words=WORDS, **limits):
    return " ".join(word for word, _ in search_words(words, query, kind, **limits))


@pytest.mark.parametrize(
    ("kind", "query", "expected"),
    [
        ("pattern", "c.t", "CAT COT"),
        ("pattern", " C ? T * ", "CATS CAT COT"),
        ("pattern", "*cat*", "EPICATLAS SCATTER TOPCAT CATS CAT"),
        ("pattern", "@##", "ACT"),
        ("pattern", "c[^a]t", "COT"),
        ("pattern", "c[m-p]t", "COT"),
        ("pattern", "an\u0303o", "ANO"),
        ("pattern", "cat", "CAT"),
        ("regex", r"\d", "R2D2"),
        ("regex", r"^\D{3}$", "ACT ANO CAT COT"),
        ("regex", r"(?P<twice>[a-z])(?P=twice)", "SCATTER"),
        ("regex", "^añ|ats$", "CATS ANO"),
        ("anagram", "t a c", "ACT CAT"),
        ("anagram", "cat?", "CATS"),
        ("anagram", "tt*", "SCATTER TOPCAT"),
        ("hidden", "cat", "EPICATLAS SCATTER"),
        ("spanning", "cat", "EPICATLAS"),
    ],
)
def test_each_kind_of_search(kind, query, expected):
    assert found(query, kind) == expected


@pytest.mark.parametrize(
    ("language", "listed", "pattern", "regex", "entry"),
    [("tr", ["kır", "kir"], "kı*", "^kı", "KIR"), ("nl", ["ijst", "ink"], "IJ*", "^ij", "ĲST")],
)
def test_searches_and_slot_patterns_keep_to_the_alphabet(language, listed, pattern, regex, entry):
    words = WordList(listed, language=language)
    assert found(pattern, words=words) == found(regex, "regex", words) == entry
    for text in (pattern, regex):
        problem = FillProblem(Grid(["..."]), words, rules={"1A": SlotRule(pattern=text)})
        assert list(map(str, solve(problem))) == [entry]


def test_limits_and_alphabets():
    assert found("c*", min_score=50, lengths=range(3, 4)) == "CAT"
    assert found("añ.", words=WordList(["año", "ano"], language="es")) == "AÑO"
    dutch = WordList(["ijs", "eis"], language="nl")
    assert found("ij.", words=dutch) == found("^ij", "regex", dutch) == "ĲS"


@pytest.mark.parametrize(
    ("kind", "query", "cause"),
    [
        ("pattern", "^C.T$", "regular expression"),
        ("pattern", "C[AT", "has no meaning"),
        ("pattern", "", "nothing to search for"),
        ("pattern", "C[,]T", "no letter"),
        ("regex", "(", "not a regular expression"),
        ("regex", "(A{9999}){9999}", "too many counted repeats"),
        ("regex", "", "nothing to search for"),
        ("anagram", "??", "at least one letter"),
        ("hidden", "C.T", "has no meaning"),
        ("rhyme", "CAT", "unknown kind"),
    ],
)
def test_a_query_is_never_quietly_changed(kind, query, cause):
    with pytest.raises(InputError, match=cause):
        found(query, kind)


def test_patterns_and_anagrams_agree_with_brute_force():
    rng = random.Random(1)
    listed = {"".join(rng.choices("ABC", k=rng.randint(1, 7))) for _ in range(300)}
    words = WordList(listed)
    for _ in range(200):
        query = "A" + "".join(rng.choices("ABC?*", k=rng.randint(0, 5)))
        query = "".join(rng.sample(query, len(query)))
        assert set(found(query, words=words).split()) == set(fnmatch.filter(listed, query))
        needed = Counter(filter(str.isalpha, query))
        shape = "?" * len(query.replace("*", "")) + "*" * query.count("*")
        expected = {word for word in fnmatch.filter(listed, shape) if needed <= Counter(word)}
        assert set(found(query, "anagram", words).split()) == expected


def test_many_stars_do_not_backtrack():
    assert found("*A" * 30 + "*B", words=WordList(["A" * 64])) == ""


RUNAWAY = "^(A|AA)+$"


def with_pattern(words, length):
    return FillProblem(Grid(["." * length]), words, rules={"1A": SlotRule(pattern=RUNAWAY)})


@pytest.mark.parametrize(
    "job",
    [
        lambda words: search_words(words, RUNAWAY, "regex"),
        lambda words: count(with_pattern(words, 61)),
        lambda words: check(with_pattern(words, 61), Grid(list(words))),
    ],
    ids=["search", "fill", "check"],
)
def test_an_expression_that_is_stuck_on_a_word_is_an_error_in_any_thread(job, monkeypatch):
    monkeypatch.setattr("crossword_cp.lexicon.expressions._SECONDS_FOR_A_WORD", 0.02)
    with ThreadPoolExecutor(1) as pool, pytest.raises(InputError, match=r"takes too long on A+B"):
        pool.submit(job, WordList(["A" * 60 + "B"])).result()


def test_an_expression_that_is_slow_on_every_word_keeps_to_the_time_out():
    words = WordList(f"{'A' * 20}{number:05}" for number in range(20_000))
    with pytest.raises(InputError, match=r"not finished after 0\.1 seconds"):
        search_words(words, RUNAWAY, "regex", timeout=0.1)
    summary = count(with_pattern(words, 25), timeout=0.1)
    assert (summary.status, summary.complete) == ("timeout", False)
