import copy

import brute_force
import pytest

from crossword_cp import InputError, NoSolutionError, crossword
from crossword_cp.fill.encodings.bitset import search as bitset

PADDING = 0x7E


def array_of(rows):
    puzzle = [bytearray([PADDING] * 32) for _ in range(32)]
    for row, text in zip(puzzle, rows, strict=False):
        row[: len(text)] = text.encode().replace(b".", b"\0").replace(b"#", b"\xff")
    return puzzle


@pytest.mark.parametrize("kind", [str, str.encode, lambda word: bytearray(word.encode() + b"\0")])
def test_solves_in_place_and_reuses_words(kind):
    puzzle = array_of(["..."] * 3)
    rows = list(puzzle)
    crossword(puzzle, [kind(word) for word in ("bIt", "Ice", "ten")], 3)
    assert puzzle == array_of(["bIt", "Ice", "ten"])
    assert all(before is after for before, after in zip(rows, puzzle, strict=True))


def test_any_byte_may_be_a_letter():
    puzzle = array_of(["...", "###", "###"])
    others = [bytes([byte] * 5) for byte in range(1, 255)]
    crossword(puzzle, [b"#.\n", *others], 3)
    assert puzzle[0][:4] == b"#.\n~"


def test_no_solution_leaves_the_array_alone():
    puzzle = array_of(["c..", ".#.", "..."])
    before = copy.deepcopy(puzzle)
    with pytest.raises(NoSolutionError, match=r"1-Across \(c\.\.\)"):
        crossword(puzzle, [b"CAT"], 3)
    assert puzzle == before


def test_running_out_of_memory_leaves_the_array_alone(monkeypatch):
    monkeypatch.setattr(bitset, "solutions", lambda *_: bytearray(2**60))
    puzzle = array_of(["..."] * 3)
    with pytest.raises(MemoryError):
        crossword(puzzle, ["AAA"], 3)
    assert puzzle == array_of(["..."] * 3)


@pytest.mark.parametrize(
    ("puzzle", "words", "size"),
    [
        (array_of([]), ["A"], 33),
        (array_of([]), ["A"], 0),
        ([bytes(32)] * 32, ["A"], 3),
        ([bytearray(32)] * 32, ["A"], 3),
        (array_of([]), ["мой"], 3),
    ],
)
def test_bad_arguments(puzzle, words, size):
    with pytest.raises(InputError):
        crossword(puzzle, words, size)


def test_challenge_sized_puzzles(shared):
    paths = sorted((shared / "bench/grids/clueless").glob("*.txt"))
    assert paths
    for path in paths:
        rows, words = path.read_text().split(), path.with_suffix(".words").read_bytes().split()
        puzzle = array_of(rows)
        crossword(puzzle, words, len(rows))
        entries = {bytes(puzzle[r][c] for r, c in run) for run in brute_force.slots(rows)}
        assert entries <= set(words)
