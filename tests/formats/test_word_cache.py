import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from crossword_cp import InputWarning, read_words
from crossword_cp.formats.words import text as word_text
from crossword_cp.puzzle.words import spacings


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CROSSWORD_CP_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def big(tmp_path):
    path = tmp_path / "big.dict"
    path.write_text("CAT;61\n" + "".join(f"W{index};50\n" for index in range(20_000)))
    return path


def test_a_second_reading_parses_nothing_and_repeats_the_notes(cache, big, monkeypatch):
    big.write_text(big.read_text() + "DOG;x\n")
    for _ in range(2):
        with pytest.warns(InputWarning, match="line 20002"):
            assert read_words(big).score("CAT") == 61
        monkeypatch.delattr(word_text, "parse_words", raising=False)


def test_a_word_with_two_scores_is_noted_from_the_cache_too(cache, big, monkeypatch):
    big.write_text(big.read_text() + "CAT;20\n")
    for _ in range(2):
        with pytest.warns(InputWarning, match=r"CAT \(61, not 20\)"):
            assert read_words(big).score("CAT") == 61
        monkeypatch.delattr(word_text, "parse_words", raising=False)


def test_a_change_is_seen_even_with_the_same_size_and_time(cache, big):
    read_words(big)
    before = big.stat()
    big.write_text(big.read_text().replace("CAT;61", "CAT;62"))
    os.utime(big, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert read_words(big).score("CAT") == 62


@pytest.mark.parametrize(
    "damage", [lambda d: b"", lambda d: d[: len(d) // 2], lambda d: d.replace(b"CAT", b"COT")]
)
def test_a_damaged_file_is_replaced(cache, big, damage):
    read_words(big)
    (file,) = cache.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert read_words(big).score("CAT") == 61
    assert b"CAT" in file.read_bytes()


def test_a_folder_that_cannot_be_made_is_no_obstacle(cache, big):
    cache.write_text("a file in the way")
    assert read_words(big).score("CAT") == 61


def test_readers_at_once_leave_one_whole_file(cache, big):
    with ThreadPoolExecutor(4) as pool:
        assert {len(words) for words in pool.map(read_words, [big] * 8)} == {20_001}
    assert len(list(cache.iterdir())) == 1


def test_phrases_come_with_the_one_parse_and_from_the_cache(cache, big, monkeypatch):
    big.write_text("ice cream;60\nHOTDOG;50\n" + big.read_text() + "hot dog;50\nx-ray;50\n")
    for _ in range(2):
        words = read_words(big)
        monkeypatch.delattr(word_text, "parse_words", raising=False)
        assert spacings(words) == {"ICECREAM": ("ICE", "CREAM"), "XRAY": ("X", "RAY")}


def test_a_cached_note_still_names_its_parameter(cache, big):
    big.write_bytes(big.read_bytes() + "café;50\n".encode("cp1252"))
    for _ in range(2):
        with pytest.warns(InputWarning, match="Windows-1252") as caught:
            read_words(big)
        assert caught[0].message.message.parts[-1].name == "charset"
