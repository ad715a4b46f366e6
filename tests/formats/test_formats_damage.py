"""Damaged and hostile files: the only error that may come out is an `InputError`."""

import gzip
import json
import random

import pytest
from test_formats_files import IPUZ, JPZ, MINI, SAMPLES, zipped

from crossword_cp import Grid, InputError, read_words
from crossword_cp.formats.puzzles.output import render
from crossword_cp.formats.puzzles.read import read_diagramless, read_puzzle
from crossword_cp.puzzle.document import Puzzle

pytestmark = pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")

SEEDS = {name: text.encode() for name, text in SAMPLES.items()} | {
    "puz": render(MINI, "puz", "a"),
    "new xd": render(MINI, "xd", "a"),
    "zip": zipped(JPZ),
    "grid": b"Title\n\nC A [CH] #\n. .| . .~\n",
    "csv": b"C,A,,#\n,,,\n#,,,\n",
    "clues": b"Across\n1. Pet (3)\n4. Route\n66 ~ ARE\n5. C\nDown\n1 2 3\n",
    "table": b'Number,Direction,Clue\n1,Across,"a, b"\n1,Down,c\n',
    "words": b'Word,Score\n"cat",60,"a\nb"\nhot dog;4,5\n',
}
PIECES = [b"", b"0", b"99", b"-1", b"\n", b" ", b'"', b"#", b".", b"[", b"<", b"\xff", "²".encode()]
ODD_VALUES = [None, True, -1, 1e999, "", "#", "\ud800", [], [[]], {}, {"cell": []}, [1, 2, 3]]


def outcomes(path):
    """How many readers accept the file. What is accepted must be fit to write, too."""
    accepted = 0
    for reader in (read_puzzle, read_diagramless, read_words):
        try:
            found = reader(path)
        except InputError as error:
            assert str(error).startswith(str(path))
            continue
        accepted += 1
        if reader is read_puzzle:
            assert all(render(found, kind, "a") for kind in ("ipuz", "svg", "text"))
            assert found.grid.paths or render(found, "xd", "a")
    return accepted


@pytest.mark.parametrize("name", SEEDS)
def test_random_damage(tmp_path, name):
    rng, results = random.Random(name), set()
    for _ in range(150):
        data = bytearray(SEEDS[name])
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.choice([0, 1, 1, 5, 500])] = rng.choice([*PIECES, rng.randbytes(1)])
        (tmp_path / "a").write_bytes(data)
        results.add(outcomes(tmp_path / "a"))
    assert len(results) > 1


def test_any_json_value_in_any_place(tmp_path):
    def damaged(value):
        yield from ODD_VALUES
        if isinstance(value, dict):
            yield from (value | {key: new} for key in value for new in damaged(value[key]))
        elif isinstance(value, list):
            for at, old in enumerate(value):
                yield from ([*value[:at], new, *value[at + 1 :]] for new in damaged(old))

    results = set()
    for document in damaged(json.loads(IPUZ[5:-1])):
        (tmp_path / "a").write_text(json.dumps(document))
        results.add(outcomes(tmp_path / "a"))
    assert len(results) > 1


HOSTILE = {
    "zip bomb": (lambda: zipped(bytes(33 << 20)), "limit of 32 MB"),
    "gzip bomb": (lambda: gzip.compress(bytes(33 << 20), 1), "limit of 32 MB"),
    "two in a zip": (lambda: zipped(JPZ, JPZ), "holds 2 files"),
    "entities": (lambda: '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "declares entities"),
    "outside entity": (lambda: '<!DOCTYPE a [<!ENTITY b SYSTEM "b">]><a/>', "declares entities"),
    "deep XML": (lambda: "<a>" * 10_000, "levels deep"),
    "deep JSON": (lambda: '{"a":' + "[" * 500_000, "nested too deeply"),
    "wide JSON": (lambda: '{"a":[' + "[]," * 1_000_001, "lists and objects"),
    "huge .ipuz": (lambda: '{"dimensions": {"width": 99999999, "height": 9}}', "64 cells a side"),
    "huge .jpz": (lambda: JPZ.replace('width="3"', 'width="99999999"'), "64 cells a side"),
    "huge word": (lambda: JPZ.replace('x="2-3"', 'x="2-99999999"'), "64 cells a side"),
    "huge line": (lambda: "A" * 2_000_000, "past the limit"),
    "many lines": (lambda: "## Grid\n" + "AB\n" * 200_000, "100,000 lines"),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_files_are_refused_with_the_cause(tmp_path, name):
    make, message = HOSTILE[name]
    data = make()
    (tmp_path / "a").write_bytes(data.encode() if isinstance(data, str) else data)
    for reader in (read_puzzle, read_diagramless):
        with pytest.raises(InputError, match=message):
            reader(tmp_path / "a")


@pytest.mark.parametrize("text", [f"[{'Æ' * 40}].", IPUZ.replace("CH", "Æ" * 40)])
def test_the_limit_on_a_rebus_counts_its_letters_as_they_are_spelt(tmp_path, text):
    (tmp_path / "a").write_bytes(text.encode())
    with pytest.raises(InputError, match="limit of 64 letters"):
        read_puzzle(tmp_path / "a")


@pytest.mark.parametrize("kind", ["text", "xd", "ipuz", "puz"])
def test_punctuation_in_a_rebus_is_not_taken_for_syntax(tmp_path, kind):
    puzzle = Puzzle(Grid([["N,", ".", "A|B"], ["~", "B=C", "D"]]))
    (tmp_path / "a").write_bytes(render(puzzle, kind, "a"))
    assert read_puzzle(tmp_path / "a") == puzzle
