"""Each command, with its flags and JSON fields, used as a script would use it."""

import csv
import itertools
import json
import signal
import subprocess

import pytest
from conftest import COMMAND
from pysat.formula import CNF
from pysat.solvers import Solver
from tiny_puzzles import (
    ACROSS,
    ANSWERS,
    BEST,
    CERTAIN,
    CLUES,
    CORNERS,
    DOWN,
    MINIS,
    ODDS,
    OTHER,
    RING,
    STAIRS,
    UNEVEN,
    UNEVEN_BEST,
    WORDS,
    holds,
    lines,
)

import crossword_cp as cw

NUMBERS = "--across 1,4,6,7,8 --down 1,2,3,4,5"
SEARCHING = "--timeout 60 --seed 3"
FILES = {
    "ring": RING,
    "words": WORDS,
    "uneven": "".join(f"{word};{score}\n" for word, score in UNEVEN.items()),
    "clues": CLUES,
    "corners": lines(CORNERS),
    "answers": "\n".join(ANSWERS),
    "filled": lines(BEST),
    # Each of these is of use only with --keep-accents, --dot-is-block or --allow-repeats.
    "dotted": "ÉTÉ\nT.T\nÉTÉ\n",
    "accented": "été;50\nete;10\n",
    "open": "...\n.#.\n...\n",
    "same": "ÉÉÉ;50\nAAA;10\n",
}
ACCENTED = "dotted -w accented --keep-accents --dot-is-block --allow-repeats"


@pytest.fixture
def run(cli):
    def run(line, code=0, env=None, stdin="", **files):
        done = cli(*line.split(), env=env, stdin=stdin, **FILES | files)
        assert done.code == code, done.err
        return done

    return run


def test_one_fill(run):
    done = run(f"fill - --words words --min-score 50 --jobs 1 {SEARCHING} --json", stdin=RING)
    assert done.grids == [BEST] and 0 <= done.summary["seconds"] < 60
    holds(done.summary, status="solved", count=1, mean_score=57.5)
    weakest = [(each["slot"], each["word"], each["score"]) for each in done.summary["weakest"]]
    assert weakest == [("1D", "COW", 50), ("2D", "TEN", 50), ("1A", "CAT", 60)]


def test_many_fills(run, tmp_path):
    done = run("fill ring -w words --all --encoding mdd --checkpoint kept --json")
    assert done.grids == [OTHER, BEST] and (tmp_path / "kept").stat().st_size
    holds(done.summary, status="solved", count=2, complete=True, encoding="mdd")
    assert run("fill ring -w words --count --cluster local --jobs 1").out == "2\n"
    run("fill ring -w words --limit 2 --diverse --output fills")
    assert sorted((tmp_path / "fills").read_text().strip().split("\n\n")) == [
        lines(fill).strip() for fill in (OTHER, BEST)
    ]
    run("fill ring -w first -w words -o fill.ipuz", first="TEN;0")
    assert cw.read_grid(tmp_path / "fill.ipuz").rows == tuple(OTHER.split("/"))


def test_the_best_fill(run):
    done = run("fill ring -w uneven --best --json")
    assert done.grids == [UNEVEN_BEST]
    holds(done.summary, score=249, bound=249, optimal=True)
    done = run("fill ring -w uneven --raise-worst --json")
    assert done.grids == [BEST]
    holds(done.summary, score=240, optimal=True)


# Each rule but --pangram rules out one word for 2D, and leaves TEN.
MANY = "CAT\nCOW\nWIN\nTEN;60\nTAN;60\nTON;60\nTIN;60\nTUN;60\nTYN;60\nTWN;5\n"
RULES = "--ban TAN --ban 2D=TON --pattern 2D=?[!U]* --slot-min-score 2D=55 --max-shared 1"
RULES += " --slot-words 2D=fewer"
FEWER = MANY.replace("TYN;60\n", "")


def test_the_rules_of_a_fill(run):
    assert run(f"fill ring -w many {RULES} --all --json", many=MANY, fewer=FEWER).grids == [BEST]
    assert run("fill ring -w words --require TON --all --json").grids == ["CAT/O#O/WIN"]
    assert run("fill ring -w words --pangram --all --json").grids == [BEST]
    assert run(f"fill {ACCENTED} --min-score 50 --clear --all --json").grids == ["ÉTÉ/T#T/ÉTÉ"]
    assert run("fill filled -w words --clear --slots 2D --all --json").grids == [OTHER, BEST]
    done = run("fill two -w words --region 1A --json", two="CA.#WI.\n")
    assert done.grids == ["CAT#WI."]


def test_candidates(run):
    done = run(f"candidates ring 2D -w words --all --encoding support {SEARCHING} --json")
    holds(done.records[0], word="TEN", score=50, proved=True)
    holds(done.records[1], word="TAN", score=40, proved=True)
    holds(done.summary, status="solved", count=2, complete=True, encoding="support")

    def words(line, **files):
        return [each["word"] for each in run(f"candidates {line} --json", **files).records[:-1]]

    assert words("filled 2D --words words --clear --slots 2D --limit 1") == ["TEN"]
    assert words(f"ring 2D -w many {RULES} --region 1A", many=MANY, fewer=FEWER) == ["TEN"]
    assert words("ring 2D -w words --pangram --require COW") == ["TEN"]
    assert words(f"{ACCENTED} 1A --clear --min-score 50") == ["ÉTÉ"]


def test_explain(run):
    line = f"explain ring --words words --min-score 55 --encoding bitset --jobs 1 {SEARCHING}"
    found = run(f"{line} --json", code=1).summary
    holds(found, status="impossible", count=0, complete=True, encoding="bitset")
    holds(found, minimal=True, remedies=["--min-score 50"], trouble=[])
    assert isinstance(found["reason"], str) and found["reason"]
    assert found["conflict"] and all(isinstance(part, str) for part in found["conflict"])
    assert found["cells"] and all(RING.split()[r][c] != "#" for r, c in found["cells"])
    run(f"explain ring -w many {RULES} --require TUN --region 1A", 1, many=MANY, fewer=FEWER)
    run("explain ring -w words --pangram --ban TEN", code=1)
    holds(run(f"explain {ACCENTED} --clear --slots 1A --json").summary, status="solved")


def test_the_statuses_that_settle_nothing(run):
    done = run("fill ring -w words --timeout 0.000001 --json", code=3)
    holds(done.summary, status="timeout", complete=False)
    done = run("layout --size 15 --count --jobs 1 --json", 3, env={"CROSSWORD_CP_MEMORY": "1"})
    holds(done.summary, status="out-of-memory", complete=False)
    assert done.summary["reason"]
    done = run("fill missing --json", code=2)
    assert done.out == "" and "missing" in done.err


def test_an_interrupted_search_still_prints_its_summary(tmp_path):
    (tmp_path / "grid").write_text("......\n" * 6)
    (tmp_path / "words").write_text("\n".join(map("".join, itertools.product("ABCD", repeat=6))))
    with subprocess.Popen(
        [*COMMAND, "fill", "grid", "-w", "words", "--all", "--jobs", "1", "--json"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        # A shell's background job, as a test run may be, passes on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            last = process.communicate(timeout=60)[0].splitlines()[-1]
        finally:
            process.kill()
    assert process.returncode == 130
    holds(json.loads(last), status="interrupted", complete=False)


def test_layouts(run, tmp_path):
    done = run(f"layout --size 5 {NUMBERS} --start 2 --jobs 1 {SEARCHING} --json")
    assert done.grids == [CORNERS] and done.summary["unique"] is True
    done = run("layout clues --size 5x5 --all --encoding sat --checkpoint kept --json")
    assert done.grids == [STAIRS, CORNERS] and (tmp_path / "kept").stat().st_size
    holds(done.summary, count=2, complete=True, encoding="sat")
    assert len(set(run("layout clues --size 5 --symmetry none --limit 3 --json").grids)) == 3
    assert run("layout clues --size 5 --sample 2 --json").grids == [STAIRS, CORNERS]
    assert run("layout --size 3x5 --allow-blank-edges --count").out == "2\n"
    assert run("layout --size 4 --min-length 2 --count --cluster local --jobs 1").out == "10\n"
    run("layout clues --size 5 --length 3D=4 --output layout.puz")
    assert cw.read_grid(tmp_path / "layout.puz").rows == tuple(STAIRS.split("/"))


def test_what_is_known_of_a_layout(run):
    assert run("layout clues --size 5 --at 1=1,3 --all --json").grids == [STAIRS]
    assert run("layout clues --size 5 --drawn top --all --json", top="?.???\n").grids == [CORNERS]
    done = run("layout clues --size 5 --answer 1A=PUT --words answers --all --json")
    assert done.grids == [MINIS[1]]
    done = run("layout --size 3 -w same --allow-repeats --keep-accents --min-score 50 --all --json")
    assert done.grids == ["ÉÉÉ/ÉÉÉ/ÉÉÉ"]
    found = run("layout clues --size 5 --start 1 --json", code=1).summary
    holds(found, status="impossible", conflict=["square 1 is in column 1"], minimal=True)
    holds(found, remedies=["--start 2", "--start 3"], trouble=[])


def test_views_of_all_layouts(run, tmp_path):
    done = run("layout clues --size 5 --summary -o certain --json")
    holds(done.summary, count=2, certain=CERTAIN, odds=ODDS)
    assert (tmp_path / "certain").read_text().split() == CERTAIN
    hint = run("layout clues --size 5 --hint --json").summary["hint"]
    holds(hint, kind="row", subject="2", value=".....")
    assert "row 2" in hint["text"]
    assert run("layout clues --size 5 --drawn corners --hint --json").summary["hint"] is None
    done = run("layout clues --size 5 --steps --json")
    assert done.grids[0] in (CORNERS, STAIRS) and done.records[0]["choices"] == [[0, 1]]
    found = run("layout --intended corners --json").summary
    (hint,) = found["hints"]
    holds(hint, kind="start", subject="1", value="2")
    assert found["unique"] is False and "column 2" in hint["text"]


def test_counts_by_symmetry_and_size(run):
    cases = run("layout clues --size 5 --symmetry any --json").summary["counts"]
    counts = {case["symmetry"]: case["count"] for case in cases}
    holds(counts, rotational=2, super=1, none=16, **{"left-right": 2, "up-down": 2})
    holds(counts, **{"diagonal-top-left": 2, "diagonal-top-right": 4})
    holds(counts, **{"dual-rotational": 1, "three-way": 1})
    cases = run("layout --size 3-5 --count --json").summary["counts"]
    for case, size, count in zip(cases, ("3x3", "4x4", "5x5"), (1, 3, 12), strict=True):
        holds(case, size=size, symmetry="rotational", count=count, complete=True)


def test_generate(run):
    shape = "--size 7 --symmetry left-right --entries 14-22 --blocks 4-10 --theme example"
    done = run(f"generate {shape} --limit 2 {SEARCHING} --json")
    assert len(set(done.grids)) == 2
    holds(done.summary, status="solved", count=2)
    for rows in done.grids:
        grid = cw.Grid(rows.split("/"))
        assert cw.check(cw.LayoutProblem(7, 7, symmetry="left-right"), grid) == []
        assert 14 <= len(grid.slots) <= 22 and 4 <= rows.count("#") <= 10 and "EXAMPLE" in rows


def test_generate_from_a_template(run, tmp_path):
    generate = "generate --template corners --blocks 4"
    run(f"{generate} --fill --words answers --min-score 50 --output made")
    assert "/".join((tmp_path / "made").read_text().split()) in MINIS
    accented = "\n".join(ANSWERS).replace("E", "É")
    line = f"{generate} --fillable -w accented --keep-accents --theme ALIKÉ --json"
    assert run(line, accented=accented).grids == ["#...#/...../ALIKÉ/...../#...#"]
    numbers = {"size": "5x5", "across": list(ACROSS), "down": list(DOWN)}
    done = run(f"{generate} --numbers --json")
    holds(done.records[0], **numbers)
    holds(done.summary, status="solved")
    (record,) = run("generate --numbers-of corners --json").records
    holds(record, **numbers)


def test_generate_a_clueless_crossword(run, tmp_path):
    line = "generate --template corners --blocks 4 -w answers --clueless hidden -o empty"
    run(f"{line} --decoys 1 --near-decoys")
    assert (tmp_path / "empty").read_text() == lines(CORNERS)
    hidden = set((tmp_path / "hidden").read_text().split())
    assert hidden >= set(ANSWERS) and len(hidden) <= 2 * len(ANSWERS)
    for decoy in hidden.difference(ANSWERS):
        alike = [answer for answer in ANSWERS if len(answer) == len(decoy)]
        assert any(sum(map(str.__ne__, decoy, answer)) == 1 for answer in alike)


def test_check(run):
    (found,) = run("check mini --words answers --clues clues --json", mini=lines(MINIS[0])).records
    holds(found, valid=True, checked=["layout", "fill"], faults=[], warnings=[])
    holds(found, entries=10, blocks=4)
    found = run("check filled -w words --min-score 55 --json", code=1).summary
    holds(found, valid=False, checked=["fill"], entries=4, blocks=1)
    assert "COW" in " ".join(found["faults"]) and "unchecked" in " ".join(found["warnings"])
    run("check filled -w answers --given filled")
    run(f"check {ACCENTED} --min-score 50")
    run(f"check corners --size 5 {NUMBERS} --symmetry super --start 2")
    run("check corners --start 3", code=1)
    run("check small --allow-blank-edges --min-length 2", small="#..\n#..\n")


def test_convert(run, tmp_path):
    run("convert dotted out.ipuz --dot-is-block --diagramless")
    puzzle = cw.read_puzzle(tmp_path / "out.ipuz", keep_accents=True)
    assert puzzle.diagramless and puzzle.grid.rows == ("ÉTÉ", "T#T", "ÉTÉ")
    run("convert out.ipuz --output plain --to puz --no-diagramless")
    assert b"ACROSS&DOWN" in (tmp_path / "plain").read_bytes()
    assert not cw.read_puzzle(tmp_path / "plain").diagramless
    assert ">W<" in run("convert filled --to svg").out
    run("convert filled -o print.svg --unsolved")
    drawing = (tmp_path / "print.svg").read_text(encoding="utf-8")
    assert "<svg" in drawing and ">W<" not in drawing


def test_export_and_decode(run, tmp_path):
    problem = f"export layout --size 5 {NUMBERS} --start 3 --encoding counter"
    run(f"{problem} --output model.cnf")
    with Solver(bootstrap_with=CNF(from_file=str(tmp_path / "model.cnf")).clauses) as solver:
        assert solver.solve()
        answer = f"s SATISFIABLE\nv {' '.join(map(str, solver.get_model()))} 0\n"
    assert run(f"{problem} --decode answer", answer=answer).out == lines(STAIRS)
    assert "constraints {" in run("export fill ring --words words --encoding table").out


def test_export_with_a_proof(run, tmp_path):
    proving = "-o rest.cnf --proof rest.drat --limit 5 --timeout 60"
    rules = "-w accented --keep-accents --allow-repeats --min-score 50"
    assert run(f"export fill open {rules} {proving}").out.split() == ["ÉTÉ", "T#T", "ÉTÉ"]
    with Solver(bootstrap_with=CNF(from_file=str(tmp_path / "rest.cnf")).clauses) as solver:
        assert not solver.solve() and (tmp_path / "rest.drat").exists()
    rules = "--size 2x3 --symmetry up-down --min-length 2 --allow-blank-edges"
    found = run(f"export layout {rules} {proving}").out.strip().split("\n\n")
    assert sorted(found) == ["#..\n#..", "..#\n..#", "...\n..."]


def results_in(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


def test_compare_fills(run, tmp_path):
    rules = "--words accented --keep-accents --allow-repeats --min-score 50"
    runs = "--encoding mdd --solver glucose4 --seeds 2 --timeout 30 --memory 2000 --all"
    run(f"compare open {rules} {runs} --out lab")
    results = results_in(tmp_path / "lab")
    for seed, result in zip((0, 1), results, strict=True):
        holds(result, version=2, group="fill", instance="open", goal="all", seed=seed)
        holds(result, encoding="mdd+glucose4", timeout=30, memory=2000, cells=9, list_size=1)
        holds(result, status="solved", count=1, error=None, digest=results[0]["digest"])
    assert "<table" in (tmp_path / "lab" / "report.html").read_text(encoding="utf-8")
    with open(tmp_path / "lab" / "results.csv", encoding="utf-8-sig", newline="") as file:
        assert [row["count"] for row in csv.DictReader(file)] == ["1", "1"]


def test_compare_layouts(run, tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab" / "results.jsonl").write_text("not a result\n")
    problem = "clues --problem layout --size 5 --symmetry none --count --encoding frontier"
    run(f"compare {problem} -o lab --fresh --force --cluster local --jobs 1")
    (result,) = results_in(tmp_path / "lab")
    holds(result, group="layout", goal="count", encoding="frontier", status="solved", count=16)
