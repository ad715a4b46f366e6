"""The record of one run, and the file that such records are appended to."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import Any, Literal, NamedTuple

from crossword_cp.errors import InputError, located
from crossword_cp.experiments.report.tables import printable
from crossword_cp.experiments.validation import validated
from crossword_cp.formats.files import MEGABYTE, read_bytes
from crossword_cp.puzzle.grid import Grid

VERSION = 2
_MAX_BYTES = 1024 * MEGABYTE
_DIGEST_BYTES = 16


class Key(NamedTuple):
    """Runs with the same key are the same experiment."""

    group: str
    instance: str
    fingerprint: str
    goal: str
    encoding: str
    seed: int
    timeout: float
    memory: int
    repeat: int


@dataclass(frozen=True, kw_only=True)
class Result:
    """The outcome of one run of one encoding on one instance.

    Times are CPU seconds. A figure that the encoding does not report is None.
    """

    group: str
    instance: str
    fingerprint: str
    goal: str
    encoding: str
    seed: int
    timeout: float
    memory: int
    cells: int
    list_size: int | None = None
    status: Literal["solved", "impossible", "timeout", "out-of-memory", "error"]
    count: int = 0
    digest: str | None = None
    """A hash of the set of solutions, once all are listed."""
    used: str | None = None
    """The encoding that ran, with its choice on every axis."""
    seconds: float
    encode_seconds: float | None = None
    solve_seconds: float | None = None
    startup_seconds: float | None = None
    peak_megabytes: float | None = None
    variables: int | None = None
    clauses: int | None = None
    tuples: int | None = None
    conflicts: int | None = None
    error: str | None = None
    repeat: int = 0
    expected: int | str | None = None
    source: str | None = None
    """An outside command, or a hash of a plug-in."""
    nodes: int | None = None
    preprocessed: bool = False
    """Whether the instance was settled before any model was built."""
    score: float | None = None
    bound: float | None = None
    trace: list[list[float]] = field(default_factory=list)
    """The time and the score of each better fill."""
    environment: dict[str, str] = field(default_factory=dict)

    @property
    def key(self) -> Key:
        return Key(*(getattr(self, name) for name in Key._fields))

    @property
    def is_settled(self) -> bool:
        return self.status in ("solved", "impossible")

    def __str__(self) -> str:
        name = f"{self.group}, {self.instance}, {self.encoding}, seed {self.seed}"
        score = "" if self.score is None else f", score {self.score:g}"
        return printable(f"{name}: {self.status}{score}, {self.seconds:.2f} s")


def read_results(path: Path) -> list[Result]:
    """Read the last record of each experiment. A last line that was cut short is left out."""
    lines = read_bytes(path, _MAX_BYTES).split(b"\n")
    results = {}
    for number, line in enumerate(lines, 1):
        if not line.strip() or (number == len(lines) and _is_cut_short(line)):
            continue
        try:
            result = _result(json.loads(line))
        except InputError as error:
            raise located(str(path), number, str(error)) from None
        except (ValueError, TypeError, RecursionError):
            raise located(str(path), number, "this is not a result from compare") from None
        results[result.key] = result
    return list(results.values())


def append_result(path: Path, result: Result) -> None:
    """Add a line, first mending a last line that an interruption left unfinished."""
    with path.open("a+b") as file:
        file.seek(max(file.tell() - 1, 0))
        if file.read() not in (b"", b"\n"):
            file.seek(0)
            last = file.readlines()[-1]
            if _is_cut_short(last):
                file.truncate(file.tell() - len(last))
            else:
                file.write(b"\n")
        file.write(json.dumps({"version": VERSION, **asdict(result)}).encode() + b"\n")


def digest_of(solutions: Iterable[Grid]) -> str:
    """Hash a set of solutions, in a way that does not depend on their order."""
    hashes = (blake2b(str(grid).encode(), digest_size=_DIGEST_BYTES).digest() for grid in solutions)
    return f"{sum(map(int.from_bytes, hashes)) % 256**_DIGEST_BYTES:x}"


def grouped(results: Iterable[Result], *names: str) -> dict[Any, list[Result]]:
    """Group results by one field, or by a tuple of several, in the order of first appearance."""
    groups: dict[Any, list[Result]] = {}
    for result in results:
        values = tuple(getattr(result, name) for name in names)
        groups.setdefault(values if len(names) > 1 else values[0], []).append(result)
    return groups


def _is_cut_short(line: bytes) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return b'{"version"'.startswith(line[:10])
    return False


def _result(record: Any) -> Result:
    if not isinstance(record, dict) or type(record.get("version")) is not int:
        raise ValueError
    if record["version"] > VERSION:
        raise InputError(f"this has version {record['version']}; upgrade crossword-cp to read it")
    result = validated(Result, record)
    if not (result.timeout > 0 and result.seconds >= 0):
        raise InputError("timeout must be above 0, and seconds at least 0")
    if any(len(point) != 2 for point in result.trace):
        raise InputError("trace: expected pairs of a time and a score")
    return result
