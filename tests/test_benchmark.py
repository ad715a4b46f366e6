"""The benchmark believes no answer that it has not checked. No time is asserted here."""

import csv
import os
import subprocess
import sys

import pytest
from conftest import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the benchmark needs a Unix")


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (r"printf 'cat\no#e\nwin\n'", "filled"),
        (r"printf 'cat\na#e\nten\n'", "wrong"),
        ("echo 'Error: Unfillable grid' >&2; exit 1", "wrong"),
        ("exit 101", "failed"),
    ],
)
def test_a_peers_answer_is_checked(tmp_path, answer, status):
    (tmp_path / "ring.txt").write_text("C..\n.#.\n...\n")
    (tmp_path / "words").write_text("CAT\nCOW\nTEN\nWIN\n")
    (tmp_path / "ingrid_core").write_text(f"#!/bin/sh\n{answer}\n")
    (tmp_path / "ingrid_core").chmod(0o755)
    options = ". --words words --only fill --csv out.csv --peers ingrid_core"
    subprocess.run(
        [sys.executable, ROOT / "benchmarks/fill.py", *options.split()],
        cwd=tmp_path,
        env=os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"},
        check=True,
    )
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert {r["program"]: r["status"] for r in rows} == {"crossword-cp": "filled", "Ingrid": status}
