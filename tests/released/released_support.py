"""What the tests of release 0.1.0 share: tiny problems, and a real server."""

import json
import subprocess
from contextlib import contextmanager

from conftest import COMMAND, ROOT

FROZEN = ROOT / "tests" / "frozen" / "released"

RING = "CA.\n.#.\n...\n"
SCORES = {"CAT": 60, "COW": 50, "TEN": 50, "WIN": 70, "TAN": 40}
WORDS = "".join(f"{word};{score}\n" for word, score in SCORES.items())
BEST, OTHER = "CAT/O#E/WIN", "CAT/O#A/WIN"
# With these, the highest total and the highest worst entry belong to different fills.
UNEVEN = {"CAT": 60, "COW": 60, "WIN": 60, "TEN": 60, "WET": 99, "TOT": 30}
UNEVEN_BEST = "CAT/O#O/WET"

ACROSS, DOWN = (1, 4, 6, 7, 8), (1, 2, 3, 4, 5)
CLUES = "Across: 1 4 6 7 8\nDown: 1 2 3 4 5\n"
CORNERS, STAIRS = "#...#/...../...../...../#...#", "##.../...../...../...../...##"
CERTAIN = ["#?..?", ".....", ".....", ".....", "?..?#"]
ODDS = [[1, 0.5, 0, 0, 0.5], [0] * 5, [0] * 5, [0] * 5, [0.5, 0, 0, 0.5, 1]]
ANSWERS = ["PUT", "FINAL", "ALIKE", "NOTED", "TEN", "PILOT", "UNITE", "TAKEN", "FAN", "LED"]
MINIS = ["#FAN#/PILOT/UNITE/TAKEN/#LED#", "#PUT#/FINAL/ALIKE/NOTED/#TEN#"]


def frozen_json(name):
    return json.loads((FROZEN / name).read_text(encoding="utf-8"))


def lines(flat):
    return flat.replace("/", "\n") + "\n"


def holds(record, **released):
    """A later release may add fields, so only the released ones are compared."""
    found = {name: record[name] for name in released}
    assert found == released, f"{found} is not {released}"


@contextmanager
def serving(folder, *options):
    command = [*COMMAND, "serve", "--port", "0", "--no-browser", *options]
    with open(folder / "server.log", "w") as log:
        process = subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=log, text=True
        )
    try:
        url = process.stdout.readline().strip()
        assert url.startswith("http://127.0.0.1:"), (folder / "server.log").read_text()
        yield url
    finally:
        process.terminate()
        process.communicate(timeout=30)
    assert "Traceback" not in (said := (folder / "server.log").read_text()), said
