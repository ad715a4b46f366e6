"""A proof holds for the problem that it was made for, and never says anything false."""

import random
from dataclasses import replace
from itertools import cycle

import dratify
import pytest
from parallel_problems import split_finely
from random_problems import all_fills, fill_problem

import crossword_cp as cw
from crossword_cp import FillProblem, Grid, InputError, WordList
from crossword_cp.experiments.export.exported import Exported
from crossword_cp.experiments.exporting import certify
from crossword_cp.fill.encodings.bitset import parameters
from crossword_cp.parallel import split
from crossword_cp.solvers.run import Run

pytestmark = pytest.mark.skipif(not cw.is_compiled(), reason="proofs need the compiled search")

FILES = {"grid": "..\n..\n", "words": "AB\nCD\nAC\nBD\n", "fewer": "AB\nCD\nAC\n"}
SQUARE = FillProblem(Grid(["..", ".."]), WordList(FILES["words"].split()))
# The corners of this grid hardly bear on each other, so its searches jump back.
CORNERS = ["....###", "....###", "....###", ".......", "###....", "###....", "###...."]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "proof"


def tight_problem(seed, rows=("....",) * 4, short=105, long=0):
    """About half of these have a fill, and it takes a search to tell."""
    rng = random.Random(seed)
    words = ["".join(rng.choices("ABCDEFGHIJ", k=length)) for length in [4] * short + [7] * long]
    return FillProblem(Grid(rows), WordList(words))


def proved_fills(problem, proof):
    return cw.check_proof(problem, cw.InMemory("proof", proof)).fills


def test_proofs_of_small_problems_agree_with_brute_force(path):
    for seed in range(80):
        problem = fill_problem(seed)
        expected = all_fills(problem)
        if seed % 2:
            assert cw.count(problem, proof=path).count == len(expected)
        else:
            assert sorted(x.cells for x in cw.solve(problem, proof=path)) == sorted(expected)
        assert cw.check_proof(problem, path).fills == len(expected), problem


def test_wild_cells_bars_and_floors_mean_the_same_to_the_checker(path):
    for seed in range(80):
        problem, rng = fill_problem(seed), random.Random(seed)
        marks = {
            name: [cell for cell in problem.grid.white_cells() if rng.random() < share]
            for name, share in {"wild": 0.25, "bars_right": 0.1, "bars_below": 0.1}.items()
        }
        problem = replace(
            problem, grid=Grid(problem.grid.cells, **marks), min_score_by_length={2: 30}
        )
        expected = cw.count(problem).count
        assert cw.count(problem, proof=path).count == expected
        assert cw.check_proof(problem, path).fills == expected, problem


@pytest.mark.parametrize(
    "shape", [{}, {"rows": CORNERS, "short": 125, "long": 2000}], ids=["square", "corners"]
)
@pytest.mark.parametrize("endgame_cells", [0, 12])
def test_a_proof_holds_through_restarts_backjumps_and_endgames(path, shape, endgame_cells):
    counts = []
    for seed in range(16):
        problem = tight_problem(seed, **shape)
        counts.append(cw.count(problem).count)
        # Restarts settle these at once, unless they have no head start.
        encoding = f"bitset+first_restart=3+endgame_cells={endgame_cells}"
        if endgame_cells:
            encoding += "+head_start_of_restarts=0+restart_share=0"
        cw.count(problem, proof=path, encoding=encoding, seed=seed)
        assert cw.check_proof(problem, path).fills == counts[-1]
    assert 0 in counts and any(counts)


def test_the_proofs_of_cubes_join_into_one(path, monkeypatch):
    split_finely(monkeypatch)
    monkeypatch.setattr(split.Split, "have_overtaken", lambda *_: True)
    joins, join = [], split.Tally.proof
    monkeypatch.setattr(split.Tally, "proof", lambda tally: joins.append(tally) or join(tally))
    problems = [tight_problem(seed, short=125) for seed in range(3)]
    problems += [tight_problem(seed, CORNERS, 125, 2000) for seed in range(3)]
    for problem, cells in zip([*problems, *map(fill_problem, range(12))], cycle([0, 7, 36])):
        tuning = replace(parameters.DEFAULTS, endgame_cells=cells)
        monkeypatch.setattr(parameters, "DEFAULTS", tuning)
        expected = cw.count(problem).count
        assert cw.count(problem, proof=path, jobs=2).count == expected
        assert cw.check_proof(problem, path).fills == expected
        path.unlink()
        assert len(list(cw.solve(problem, proof=path, jobs=2))) == expected
        assert cw.check_proof(problem, path).fills == expected
    assert sum(tally.issued > 5 for tally in joins) >= 6


def damaged(proof, rng):
    start = proof.index(b"}\n") + 2
    at, other = sorted(rng.randrange(start, len(proof)) for _ in range(2))
    return rng.choice(
        [
            proof[:at],
            proof[:at] + proof[other + 1 :],
            proof[:at] + b"\0" + proof[other + 1 :],
            proof[:other] + proof[at:],
            proof[:at] + bytes([rng.randrange(8)]) + proof[at + 1 :],
            proof[:at] + rng.randbytes(3) + proof[at:],
            proof[:start] + b"\0" * rng.randrange(3),
            proof[:start] + b"\2\0\0" * 99 + b"\0" * 100,
        ]
    )


def test_no_proof_of_impossibility_holds_for_a_list_that_has_a_fill(path):
    tried = 0
    for seed in range(12):
        problem, rng = tight_problem(seed), random.Random(seed)
        if cw.count(problem, proof=path).count:
            continue
        proof = path.read_bytes()
        rows = ["".join(rng.choices("ABCDEF", k=4)) for _ in range(4)]
        planted = [*rows, *map("".join, zip(*rows, strict=True))]
        fillable = replace(problem, words=WordList([*problem.words, *planted]))
        assert cw.count(fillable).count and proved_fills(problem, proof) == 0
        for each in [proof, *(damaged(proof, rng) for _ in range(40))]:
            assert proved_fills(fillable, each) is None
            tried += 1
    assert tried > 100


def test_no_fill_can_be_hidden_or_added(path):
    problem, rng = tight_problem(1, short=150), random.Random(0)
    fills = cw.count(problem, proof=path).count
    proof = path.read_bytes()
    assert fills > 1 and proved_fills(problem, proof) == fills
    for claim in (0, fills - 1, fills + 1):
        false = proof.replace(b'"fills": %d' % fills, b'"fills": %d' % claim)
        for each in [false, *(damaged(false, rng) for _ in range(60))]:
            assert proved_fills(problem, each) is None


def test_a_proof_that_rests_on_no_repeats_fails_where_they_are_allowed(path):
    problem = replace(SQUARE, words=WordList(["AB", "BA"]))
    assert cw.first(problem, proof=path).summary.status == "impossible"
    assert cw.check_proof(problem, path).valid
    assert not cw.check_proof(replace(problem, allow_repeats=True), path).valid


def test_version_one_is_read_and_a_later_one_is_refused():
    stored = b'crossword-cp 0.1.0: a fill proof\n{"version": 1, "fills": 2, "letters": "ABCD"}\n'
    stored += bytes([3, 0, 1, 1, 1])
    assert proved_fills(SQUARE, stored) == 2
    with pytest.raises(InputError, match="version 2; upgrade"):
        proved_fills(SQUARE, stored.replace(b'"version": 1', b'"version": 2'))
    with pytest.raises(InputError, match="not a proof"):
        proved_fills(SQUARE, b"1 2 0\n")


def test_a_search_that_is_not_complete_leaves_no_file(path):
    def interrupt(_):
        raise KeyboardInterrupt

    assert cw.count(SQUARE, proof=path, timeout=0).status == "timeout"
    assert cw.first(SQUARE, proof=path).grid
    assert len(list(cw.solve(SQUARE, limit=2, proof=path))) == 2
    with cw.solve(SQUARE, proof=path) as search:
        next(search)
    with pytest.raises(cw.Interrupted):
        cw.count(SQUARE, proof=path, on_progress=interrupt)
    assert list(path.parent.iterdir()) == []


@pytest.mark.parametrize(
    "rule", [{"pangram": True}, {"required": ["AB"]}, {"slots": ["1A"]}, {"banned": ["AB"]}]
)
def test_a_rule_that_the_checker_lacks_is_refused_by_name(path, rule):
    for call in (cw.count, cw.check_proof):
        with pytest.raises(InputError, match=f"cannot cover .?{next(iter(rule))}"):
            call(replace(SQUARE, **rule), proof=path)


def test_what_cannot_record_a_proof_is_refused_by_name(path):
    for name, value in {"checkpoint": path.with_name("work"), "encoding": "mdd"}.items():
        with pytest.raises(InputError, match=name):
            cw.count(SQUARE, proof=path, **{name: value})
    with_a_path = replace(SQUARE, grid=SQUARE.grid.with_path([(0, 0), (1, 1)]))
    for call in (cw.count, cw.check_proof):
        with pytest.raises(InputError, match="paths"):
            call(with_a_path, proof=path)
    many = WordList([chr(0x4E00 + code) * 2 for code in range(65)], keep_accents=True)
    with pytest.raises(InputError, match="more than 64 different letters"):
        cw.count(replace(SQUARE, words=many), proof=path)


def test_the_commands_write_and_check_a_proof(cli, tmp_path):
    done = cli("fill", "grid", "--words", "fewer", "--proof", "why", **FILES)
    assert done.code == 1 and "the proof is in why" in done.err
    done = cli("check", "grid", "--words", "fewer", "--proof", "why")
    assert (done.code, done.out) == (0, "the proof holds: the grid has no fill\n")
    assert cli("check", "grid", "--words", "words", "--proof", "why").code == 1
    assert cli("fill", "grid", "--words", "words", "--count", "--proof", "why").out == "2\n"
    assert (
        cli("check", "grid", "--words", "words", "--proof", "why", "--json").summary["fills"] == 2
    )
    assert cli("fill", "grid", "--words", "words", "--all", "--proof", "fewer").code == 2
    assert (tmp_path / "fewer").read_text() == FILES["fewer"]


def test_the_same_search_convinces_a_drat_checker(monkeypatch):
    monkeypatch.delattr("crossword_cp.solvers.sat.loaded")
    for problem in [*map(fill_problem, range(40)), tight_problem(0), tight_problem(1, short=85)]:
        ((fills, formula, drat),) = certify(Exported(problem, "cnf"), 500, Run())
        assert len(fills) == cw.count(problem).count
        assert dratify.check_proof(dratify.parse_dimacs(formula.decode()), drat.decode()).ok
