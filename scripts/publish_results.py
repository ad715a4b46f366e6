"""Run the lab's suites, and write their tables and plots into encodings/README.md.

The README says what it shows. Between `<!-- results fill/small-list: standings cactus -->` and
`<!-- end -->` go that group's tables and plots, made from encodings/results/fill.jsonl.
"""

import argparse
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from crossword_cp.experiments.report.breakdowns import by_instance, by_size, model_sizes
from crossword_cp.experiments.report.files import describe_environments, describe_group
from crossword_cp.experiments.report.plots import plots
from crossword_cp.experiments.report.ranking import Table, figure, par2, ranked, standings
from crossword_cp.experiments.results import Result, grouped, read_results

ROOT = Path(__file__).resolve().parent.parent
SUITES = ("fill", "threshold", "layout", "choices")
BLOCK = re.compile(r"(<!-- results (\S+?)(?:: ([\w -]+))? -->\n).*?(?=<!-- end -->)", re.DOTALL)
TABLES: dict[str, Callable[[Sequence[Result]], Table]] = {
    "standings": standings,
    "by-size": by_size,
    "by-instance": by_instance,
    "models": model_sizes,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure, and rewrite encodings/README.md.")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)}")
    parser.add_argument("--resume", action="store_true", help="go on with an interrupted run")
    parser.add_argument("--redraw", action="store_true", help="run nothing; use stored results")
    options = parser.parse_args()
    if unknown := set(options.suites).difference(SUITES):
        parser.error(f"no suite is named {min(unknown)}; choose from {', '.join(SUITES)}")
    for suite in () if options.redraw else options.suites or SUITES:
        measure(suite, options.resume)
    publish(ROOT / "encodings")


def measure(suite: str, resume: bool) -> None:
    out, kept = ROOT / "build" / "results" / suite, ROOT / "encodings" / "results"
    source = ROOT / "encodings" / "suites" / f"{suite}.toml"
    command = [sys.executable, "-m", "crossword_cp", "compare", str(source), "--out", str(out)]
    if status := subprocess.run(command + ["--fresh"] * (not resume)).returncode:
        sys.exit(status)
    kept.mkdir(exist_ok=True)
    shutil.copy(out / "results.jsonl", kept / f"{suite}.jsonl")


def publish(lab: Path) -> None:
    paths = {suite: lab / "results" / f"{suite}.jsonl" for suite in SUITES}
    stored = {suite: read_results(path) for suite, path in paths.items() if path.exists()}
    for old in lab.glob("results/*.svg"):
        old.unlink()

    def parts(name: str, shown: list[str]) -> Iterator[str]:
        suite, _, group = name.partition("/")
        if name == "machine":
            yield from describe_environments([run for each in stored.values() for run in each])
        elif name == "auto":
            yield markdown(auto_margins(stored))
        elif runs := grouped(stored.get(suite, []), "group").get(group):
            yield from group_parts(runs, shown, lab / "results")

    def block(found: re.Match[str]) -> str:
        text = "\n\n".join(filter(None, parts(found[2], (found[3] or "").split())))
        return found[1] + (f"\n{text}\n\n" if text else "")

    readme = lab / "README.md"
    readme.write_text(BLOCK.sub(block, readme.read_text("utf-8")), "utf-8")


def group_parts(runs: list[Result], shown: list[str], folder: Path) -> Iterator[str]:
    group = runs[0].group
    images = plots(runs) if set(shown).difference(TABLES) else {}
    yield f"`{group}`: {describe_group(runs)}."
    for kind in shown:
        if kind in TABLES:
            yield markdown(TABLES[kind](runs))
        else:
            (folder / f"{group}-{kind}.svg").write_bytes(images[kind])
            yield f"![{group}: {kind} plot]({folder.name}/{group}-{kind}.svg)"


def auto_margins(stored: dict[str, list[Result]]) -> Table:
    """A suite's best is made of each group's best, so no single encoding does better than it."""
    table = [["suite", "best in each group", "its PAR-2", "PAR-2 of auto", "ratio"]]
    for suite, results in stored.items():
        winners: list[Result] = []
        for runs in grouped(results, "group").values():
            winners += next(own for name, own in ranked(runs).items() if name != "auto")
        best, auto = par2(winners), par2(grouped(results, "encoding")["auto"])
        names = ", ".join(grouped(winners, "encoding"))
        table.append([suite, names, figure(best), figure(auto), f"{auto / best:.2f}"])
    return table


def markdown(table: Table) -> str:
    if not table[1:]:
        return ""
    rule = ["---", *["---:"] * (len(table[0]) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [table[0], rule, *table[1:]])


if __name__ == "__main__":
    main()
