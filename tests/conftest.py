import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
COMMAND = [sys.executable, "-m", "crossword_cp"]


@pytest.fixture(autouse=True, scope="session")
def private_folders(tmp_path_factory):
    os.environ["CROSSWORD_CP_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["CROSSWORD_CP_DATA"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("the published puzzles in ../shared are not here")
    return SHARED


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def summary(self):
        return self.records[-1]

    @property
    def grids(self):
        return sorted("/".join(record["grid"]) for record in self.records[:-1] if "grid" in record)


@pytest.fixture
def cli(tmp_path):
    """Run the real command in an empty folder; keyword arguments are files to write there first."""

    def run(*arguments, stdin="", env=None, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)],
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | (env or {}),
            timeout=120,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return Outcome(done.returncode, done.stdout, done.stderr)

    return run
