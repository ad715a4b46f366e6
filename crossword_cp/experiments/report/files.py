"""Write results as CSV, as LaTeX tables, and as one HTML page that needs no other file."""

import csv
import io
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from html import escape
from importlib.util import find_spec
from pathlib import Path

from crossword_cp.errors import note
from crossword_cp.experiments.report.agreement import faults
from crossword_cp.experiments.report.breakdowns import by_instance, by_size, effort, model_sizes
from crossword_cp.experiments.report.ranking import across_groups, comparable, paired, standings
from crossword_cp.experiments.report.tables import Rows, latex_table, printable, render
from crossword_cp.experiments.results import Result, grouped
from crossword_cp.formats.atomic import write_whole
from crossword_cp.formats.files import MEGABYTE
from crossword_cp.formats.overwriting import require_replaceable

_GOALS = {
    "first": "find one solution",
    "all": "list every solution",
    "count": "count solutions",
    "best": "find the best fill",
}
_TABLES = {
    "Standings": standings,
    "Paired tests": paired,
    "Median size and effort of the runs that gave an answer": effort,
    "Median time by size": by_size,
    "Models of the largest instance that every encoding settled": model_sizes,
    "Median result by instance": by_instance,
}
# How each file of a report begins, in this release and in every earlier one.
_OPENINGS = {
    ".csv": rb"\xef\xbb\xbfgroup,instance,fingerprint,",
    ".tex": rb"\\begin\{table\}\n\\centering\\small\n\\caption\{[^\n]*: standings; goal: ",
    ".html": rb"<!DOCTYPE html>\n.*<p>Times are CPU seconds\. ",
    ".svg": rb"<\?xml .*>(mean score|(median )?CPU seconds)",
}
_PLOTS = ("cactus", "scatter", "scaling", "score")
_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r", "\n")
_STYLE = """
body { font: 15px/1.4 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; margin: 1rem 0; display: block; overflow-x: auto }
th, td { padding: 0.2rem 0.7rem; border-bottom: 1px solid #ddd; text-align: left }
img { width: 34rem; max-width: 100% }
.fault { color: #a00; font-weight: bold }
"""
LEGEND = (
    "Times are CPU seconds. Solved counts the runs that gave an answer, impossible included. "
    "PAR-2 is the mean time, with twice the cap for any other run. "
    "Over seeds is the range of the PAR-2 of each seed. "
    "Intervals come from a bootstrap over the instances. "
    "Times faster is the geometric mean of the ratios of PAR-2 on each instance, and p comes from "
    "a two-sided permutation test of their logarithms; Holm corrects it for the number of pairs. "
    "A * marks runs that preprocessing settled, with no model built."
)


def require_reports_replaceable(
    folder: Path, groups: Iterable[str], inputs: Sequence[str], force: bool
) -> None:
    """Raise if a report on these groups would replace any file but one of an earlier report."""
    every_group = [*groups, "all fill groups", "all best-fill groups", "all layout groups"]
    plots = [_plot_name(group, kind) for group in every_group for kind in _PLOTS]
    for path in (folder / name for name in ["results.csv", "tables.tex", "report.html", *plots]):
        require_replaceable(path, inputs=inputs, force=force or _is_report(path))


def _is_report(path: Path) -> bool:
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            return re.match(_OPENINGS[path.suffix], file.read(MEGABYTE), re.DOTALL) is not None
    return False


def _plot_name(group: str, kind: str) -> str:
    return re.sub(r"[^\w-]+", "-", group)[:60] + f"-{kind}.svg"


def standings_as_text(results: Sequence[Result]) -> str:
    sections = []
    for runs in rankings(results):
        heading = printable(f"{runs[0].group}: {describe_group(runs)}")
        sections.append(f"{heading}\n{render(standings(runs), 'plain')}")
    return "\n\n".join(sections)


def write_reports(title: str, results: Sequence[Result], folder: Path) -> None:
    """Write `results.csv`, `tables.tex`, `report.html`, and each plot as an SVG file as well."""
    write_whole(folder / "results.csv", as_csv(results).encode("utf-8-sig", "backslashreplace"))
    sections = [(runs, dict(tables_of(runs))) for runs in rankings(results)]
    latex = [
        latex_table(f"{runs[0].group}: {caption.lower()}; goal: {describe_group(runs)}.", table)
        for runs, tables in sections
        for caption, table in tables.items()
    ]
    write_whole(folder / "tables.tex", "\n".join(latex).encode(errors="backslashreplace"))
    page = "\n".join(_page(title, results, sections, folder))
    write_whole(folder / "report.html", page.encode(errors="backslashreplace"))


def describe_group(results: Sequence[Result]) -> str:
    goals = " or ".join(_GOALS.get(goal, goal) for goal in grouped(results, "goal"))
    seconds = " or ".join(f"{each:g}" for each in grouped(results, "timeout"))
    memory = " or ".join(f"{each:,}" for each in grouped(results, "memory"))
    return f"{goals} within {seconds} CPU seconds and {memory} MB"


def describe_environments(results: Sequence[Result]) -> list[str]:
    lines = (", ".join(f"{k} {v}" for k, v in each.environment.items()) for each in results)
    sources = (f"{each.encoding}: {each.source}" for each in results if each.source)
    return list(dict.fromkeys([*lines, *sources]))


def rankings(results: Sequence[Result]) -> list[list[Result]]:
    return [*comparable(results), *across_groups(results)]


def as_csv(results: Sequence[Result]) -> str:
    rows = [asdict(result) for result in results]
    rows = [row | row.pop("environment") for row in rows]
    columns = list(dict.fromkeys(name for row in rows for name in row))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_as_text, columns))
    writer.writerows([_as_text(row.get(name)) for name in columns] for row in rows)
    return text.getvalue()


def _as_text(value: object) -> object:
    """Quote a name such as `=cmd()`, which a spreadsheet would run as a formula."""
    is_formula = isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_SIGNS)
    return f"'{value}" if is_formula else value


def tables_of(runs: Sequence[Result]) -> Iterator[tuple[str, Rows]]:
    for caption, make in _TABLES.items():
        if len(table := make(runs)) > 1:
            yield caption, table


def _page(
    title: str,
    results: Sequence[Result],
    sections: list[tuple[list[Result], dict[str, Rows]]],
    folder: Path,
) -> Iterator[str]:
    yield '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n<h1>{escape(title)}</h1>"
    yield from (f'<p class="fault">{escape(fault)}</p>' for fault in faults(results))
    yield f"<p>{LEGEND}</p>"
    can_plot = find_spec("matplotlib") is not None
    if not can_plot:
        note("the report has no plots; for those, pip install 'crossword-cp[plots]'")
    for runs, tables in sections:
        yield f"<h2>{escape(runs[0].group)}</h2>\n<p>Goal: {escape(describe_group(runs))}.</p>"
        for caption, table in tables.items():
            yield f"<h3>{caption}</h3>\n{render(table, 'html')}"
            if can_plot and caption == "Standings":
                yield from _images(runs, folder)
    yield "<h2>Versions and hardware</h2>"
    yield from (f"<p>{escape(line)}</p>" for line in describe_environments(results))
    yield "</html>\n"


def _images(results: Sequence[Result], folder: Path) -> Iterator[str]:
    from crossword_cp.experiments.report.plots import plots

    for kind, image in plots(results).items():
        write_whole(folder / _plot_name(results[0].group, kind), image)
        yield f'<img alt="{kind} plot" src="data:image/svg+xml;base64,{b64encode(image).decode()}">'
