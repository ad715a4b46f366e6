"""Time crossword-cp beside Qxw, Ingrid, Orca and xfill, each if it is installed.

Times are CPU seconds of the whole command, on one thread. Every fill is checked, and a claim that
a grid is impossible is wrong if another program fills it. The tables are printed as Markdown. The
exit status is 1 if crossword-cp fails or is wrong, or if the counts differ.

Example: python benchmarks/fill.py my/grids --words my.dict --min-score 50 --limit 10
"""

import argparse
import csv
import math
import re
import shlex
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields, replace
from pathlib import Path
from statistics import fmean, geometric_mean, median

import fillers
from timing import timed

import crossword_cp as cw

GENERATED = {"76 to 78 entries": (76, 78), "70 to 72 entries": (70, 72)}
BUNDLED_MIN_SCORE, BUNDLED_SQUARE_MIN_SCORE = 50, 60
SETTLED = ("filled", "impossible")
HEADINGS = (
    "Settled",
    "Median",
    "Ratio of medians",
    "Geometric mean ratio, where both settle",
    "Grids where it is faster",
    "Mean score",
)


@dataclass(frozen=True)
class Result:
    set: str
    grid: str
    program: str
    status: str
    """`filled`, `impossible`, `timeout`, `wrong` or `failed`."""
    seconds: float
    mean_score: float | None = None

    @property
    def settled_in(self) -> float:
        return self.seconds if self.status in SETTLED else math.inf


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("folders", nargs="*", type=Path, help="each a set of *.txt grids; default: generated grids")
    add("--words", metavar="FILE", help=f"default: the bundled list, from {BUNDLED_MIN_SCORE} up")
    add("--min-score", type=float, metavar="N")
    add("--limit", type=float, default=10, metavar="SECONDS", help="CPU time for a fill (10)")
    add(
        "--grids",
        type=int,
        metavar="N",
        help="at most N of each set; default: 10 generated, or all",
    )
    add("--peers", nargs="*", choices=fillers.PEERS, default=list(fillers.PEERS))
    add("--options", default="", help="more for crossword-cp, as --options='--encoding table'")
    add("--only", choices=("fill", "count"), help="run one of the two comparisons")
    add("--square", type=int, default=5, metavar="N", help="the side of the square to count (5)")
    add(
        "--square-words",
        metavar="FILE",
        help=f"default: the bundled list, from {BUNDLED_SQUARE_MIN_SCORE} up",
    )
    add("--square-limit", type=float, default=300, metavar="SECONDS", help="for a count (300)")
    add("--csv", type=Path, metavar="FILE", help="also write a row for each fill attempted")
    return parser.parse_args()


def usable_words(path: str | None, min_score: float | None) -> dict[str, float]:
    """Only A to Z, since that is all that every peer reads alike."""
    words = cw.read_words(*[path] if path else [])
    floor = -math.inf if min_score is None else min_score
    scores = {word: words.score(word) or 0 for word in words if re.fullmatch("[A-Z]+", word)}
    return {word: score for word, score in scores.items() if score >= floor}


def grid_sets(folders: Sequence[Path], most: int | None) -> dict[str, dict[str, cw.Grid]]:
    if not folders:
        designs = {name: cw.Design(15, 15, entries=span) for name, span in GENERATED.items()}
        return {
            name: {str(n): grid for n, grid in enumerate(cw.generate(design, limit=most or 10), 1)}
            for name, design in designs.items()
        }
    sets = {}
    for folder in folders:
        grids = {path.stem: cw.read_grid(path) for path in sorted(folder.glob("*.txt"))[:most]}
        if not grids:
            raise cw.InputError(f"{folder} has no .txt grids")
        for name, grid in grids.items():
            if not re.fullmatch(r"[A-Z#.\n]+", str(grid)):
                raise cw.InputError(f"{folder / name}: the peers take only #, . and A to Z")
        sets[folder.resolve().name] = grids
    return sets


def attempt(
    filler: fillers.Filler, problem: cw.FillProblem, folder: Path, limit: float
) -> tuple[str, float, float | None]:
    grid = problem.grid
    done = timed(filler.prepare(grid, folder), folder, limit)
    if done.seconds >= limit:
        return "timeout", done.seconds, None
    try:
        fill = filler.read(grid, done)
    except fillers.Unreadable:
        print(f"{filler.name} ended with {done.code}: {done.err[-300:]}", file=sys.stderr)
        return "failed", done.seconds, None
    if fill is None:
        return "impossible", done.seconds, None
    if faults := cw.check(problem, fill):
        print(f"{filler.name} gave a wrong fill: {faults[0]}", file=sys.stderr)
        return "wrong", done.seconds, None
    chosen = [fill.entry(slot) for slot in grid.slots if "." in grid.entry(slot)]
    scores = [problem.words.score(word) or 0 for word in chosen]
    return "filled", done.seconds, fmean(scores) if scores else None


def cross_checked(results: list[Result]) -> list[Result]:
    if all(result.status != "filled" for result in results):
        return results
    return [replace(r, status="wrong") if r.status == "impossible" else r for r in results]


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def ratio(theirs: float, ours: float, at_least: float) -> str:
    if ours == math.inf:
        return ""
    return f"over {at_least / ours:.1f}×" if theirs == math.inf else f"{theirs / ours:.1f}×"


def summary_row(runs: list[Result], ours: list[Result], limit: float) -> list[str]:
    middle, our_middle = (median(run.settled_in for run in each) for each in (runs, ours))
    pairs = [(run.settled_in, our.settled_in) for run, our in zip(runs, ours, strict=True)]
    ratios = [theirs / mine for theirs, mine in pairs if max(theirs, mine) < math.inf]
    scores = [run.mean_score for run in runs if run.mean_score is not None]
    settled = f"{sum(run.status in SETTLED for run in runs)} of {len(runs)}"
    for status in ("impossible", "wrong", "failed"):
        if times := sum(run.status == status for run in runs):
            settled += f", {times} {status}"
    against = [
        # With each time-out taken as the limit, the median is a lower bound.
        ratio(middle, our_middle, median(min(run.settled_in, limit) for run in runs)),
        f"{geometric_mean(ratios):.1f}× on {len(ratios)}" if ratios else "",
        str(sum(theirs < mine for theirs, mine in pairs)),
    ]
    return [
        runs[0].program,
        settled,
        f"{middle:.2f} s" if middle < math.inf else "unsettled",
        *(["", "", ""] if runs is ours else against),
        f"{fmean(scores):.1f}" if scores else "",
    ]


def compare_fills(given: argparse.Namespace, programs: list[fillers.Filler], folder: Path) -> bool:
    is_default = given.min_score is None and not given.words
    scores = usable_words(given.words, BUNDLED_MIN_SCORE if is_default else given.min_score)
    fillers.write_words(scores, folder)
    words, sets = cw.WordList(scores), grid_sets(given.folders, given.grids)
    first = next(grid for grids in sets.values() for grid in grids.values())
    status, seconds, _ = attempt(programs[0], cw.FillProblem(first, words), folder, given.limit)
    print(f"{len(words):,} words, and a limit of {given.limit:g} s. A ratio is a peer's time over")
    print("crossword-cp's, whose word cache is warm. On the first grid with an empty cache:")
    print(f"{status}, {seconds:.2f} s.\n")

    results: list[Result] = []
    for name, grids in sets.items():
        by_grid = []
        for label, grid in grids.items():
            problem = cw.FillProblem(grid, words)
            tried = [
                Result(name, label, each.name, *attempt(each, problem, folder, given.limit))
                for each in programs
            ]
            by_grid.append(tried := cross_checked(tried))
            told = ", ".join(f"{r.program} {r.status} {r.seconds:.2f} s" for r in tried)
            print(f"{name}, {label}: {told}", file=sys.stderr)
            results += tried
        columns = [list(column) for column in zip(*by_grid, strict=True)]
        rows = [summary_row(column, columns[0], given.limit) for column in columns]
        print_table([name, *HEADINGS], rows)
        if given.csv:
            with given.csv.open("w", newline="") as file:
                csv.writer(file).writerows(
                    [[f.name for f in fields(Result)], *map(astuple, results)]
                )
    return not any(
        r.status in ("wrong", "failed") for r in results if r.program == programs[0].name
    )


def compare_counts(given: argparse.Namespace, orca: str | None, folder: Path) -> bool:
    side, limit, options = given.square, given.square_limit, shlex.split(given.options)
    listed = usable_words(
        given.square_words, None if given.square_words else BUNDLED_SQUARE_MIN_SCORE
    )
    scores = {word: score for word, score in listed.items() if len(word) == side}
    fillers.write_words(scores, folder)
    modes = ("--count", "--all") if orca else ("--count",)
    ways = [
        (
            f"crossword-cp `{mode}`",
            fillers.crossword_cp([*options, mode]),
            fillers.crossword_cp_count,
        )
        for mode in modes
    ]
    if orca:
        ways.append(("Orca, which lists them", fillers.orca(orca, most=0), fillers.orca_count))
    rows, counts, times, has_failed = [], set(), [], False
    for name, filler, read in ways:
        done = timed(filler.prepare(cw.Grid(["." * side] * side), folder), folder, limit)
        count = read(done) if done.seconds < limit else None
        times.append(math.inf if count is None else done.seconds)
        if count is not None:
            counts.add(count)
            rows.append(
                [name, f"{count:,}", f"{done.seconds:.2f} s", ratio(times[-1], times[0], limit)]
            )
        elif done.seconds >= limit:
            rows.append([name, "", f"over {limit:g} s", ratio(math.inf, times[0], limit)])
        else:
            print(f"{name} ended with {done.code}: {done.err[-300:]}", file=sys.stderr)
            rows.append([name, "failed", "", ""])
            has_failed = True
    print_table([f"Open {side}×{side}, {len(scores):,} words", "Fills", "Time", "Ratio"], rows)
    return len(counts) < 2 and not has_failed


def main() -> int:
    given = parse_arguments()
    found = {name: path for name in given.peers if (path := fillers.installed(name))}
    if missing := [name for name in given.peers if name not in found]:
        print(f"not on the PATH, so left out: {', '.join(missing)}", file=sys.stderr)
    programs = [fillers.crossword_cp(shlex.split(given.options))]
    programs += [fillers.PEERS[name](path) for name, path in found.items()]
    is_right = True
    with tempfile.TemporaryDirectory() as folder:
        if given.only != "count":
            is_right &= compare_fills(given, programs, Path(folder))
        if given.only != "fill":
            is_right &= compare_counts(given, found.get("orca"), Path(folder))
    return 0 if is_right else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except cw.InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
