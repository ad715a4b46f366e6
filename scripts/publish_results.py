"""Run the lab's suites, and write a page of tables and plots for each into encodings/results/."""

import argparse
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from crossword_cp.experiments.report.files import (
    LEGEND,
    describe_environments,
    describe_group,
    rankings,
    tables_of,
)
from crossword_cp.experiments.report.tables import render
from crossword_cp.experiments.results import Result, read_results
from crossword_cp.experiments.suite import read_suite

ROOT = Path(__file__).resolve().parent.parent
SUITES = ("classic", "published", "fill", "threshold", "layout", "choices")
PLOTS = {
    ("classic", "all fill groups"): ["cactus"],
    ("published", "all layout groups"): ["cactus", "scatter"],
    ("fill", "large-list"): ["cactus"],
    ("fill", "growing-list"): ["scaling"],
    ("threshold", "shrinking-15x15"): ["scaling"],
    ("layout", "half-turn"): ["scaling"],
    ("choices", "implied-counts"): ["scatter"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure, and rewrite encodings/results/.")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)}")
    parser.add_argument("--resume", action="store_true", help="go on with an interrupted run")
    parser.add_argument("--redraw", action="store_true", help="run nothing; use stored results")
    options = parser.parse_args()
    if unknown := set(options.suites).difference(SUITES):
        parser.error(f"no suite is named {min(unknown)}; choose from {', '.join(SUITES)}")
    suites, kept = options.suites or SUITES, ROOT / "encodings" / "results"
    # Nothing is kept until all have run, or the later ones would record a changed checkout.
    measured = {} if options.redraw else {each: measure(each, options.resume) for each in suites}
    for suite in suites:
        if suite in measured:
            shutil.copy(measured[suite], kept / f"{suite}.jsonl")
        results = read_results(kept / f"{suite}.jsonl")
        (kept / f"{suite}.md").write_text(page(suite, results), "utf-8")
        draw(suite, results, kept)


def measure(suite: str, resume: bool) -> Path:
    out = ROOT / "build" / "results" / suite
    source = ROOT / "encodings" / "suites" / f"{suite}.toml"
    command = [sys.executable, "-m", "crossword_cp", "compare", str(source), "--out", str(out)]
    command += ["--allow-commands"] if resume else ["--allow-commands", "--fresh"]
    if status := subprocess.run(command).returncode:
        sys.exit(status)
    return out / "results.jsonl"


def page(suite: str, results: Sequence[Result]) -> str:
    parts = [
        f"# {read_suite(str(ROOT / 'encodings' / 'suites' / f'{suite}.toml')).title}",
        f"This page is generated: `make results ARGS={suite}` runs "
        f"[the suite](../suites/{suite}.toml), and stores [every run]({suite}.jsonl). "
        "[The findings](../README.md) say what it shows.",
        LEGEND.replace("*", r"\*"),
    ]
    for runs in rankings(results):
        parts += [f"## {runs[0].group}", f"Goal: {describe_group(runs)}."]
        parts += (f"![{kind} plot]({name})" for kind, name in images(suite, runs))
        parts += (f"{caption}:\n\n{render(table, 'pipe')}" for caption, table in tables_of(runs))
    parts += ["## Versions and hardware", *(f"`{line}`" for line in describe_environments(results))]
    return "\n\n".join(parts) + "\n"


def images(suite: str, runs: Sequence[Result]) -> Iterator[tuple[str, str]]:
    group = runs[0].group
    for kind in PLOTS.get((suite, group), ()):
        yield kind, f"{suite if group.startswith('all ') else group}-{kind}.svg"


def draw(suite: str, results: Sequence[Result], folder: Path) -> None:
    from crossword_cp.experiments.report.plots import plots

    for runs in rankings(results):
        for kind, name in images(suite, runs):
            (folder / name).write_bytes(plots(runs)[kind])


if __name__ == "__main__":
    main()
