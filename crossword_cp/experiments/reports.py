"""Write results as CSV and as one HTML page that needs no other file."""

import csv
import io
import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from html import escape
from importlib.util import find_spec
from pathlib import Path

from crossword_cp.errors import note
from crossword_cp.experiments.breakdowns import by_instance, by_size, model_sizes
from crossword_cp.experiments.ranking import Table, faults, standings
from crossword_cp.experiments.results import Result, grouped
from crossword_cp.formats.atomic import AtomicFile

_GOALS = {"first": "find one solution", "all": "list every solution", "count": "count solutions"}
_BREAKDOWNS = {
    "Median time by size": by_size,
    "Models of the largest instance that every encoding settled": model_sizes,
    "Median time by instance": by_instance,
}
_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r", "\n")
_STYLE = """
body { font: 15px/1.4 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; margin: 1rem 0; display: block; overflow-x: auto }
th, td { padding: 0.2rem 0.7rem; border-bottom: 1px solid #ddd; text-align: right }
th:first-child, td:first-child { text-align: left }
img { width: 34rem; max-width: 100% }
.fault { color: #a00; font-weight: bold }
"""
_LEGEND = (
    "Times are CPU seconds. Solved counts the runs that gave an answer, impossible included. "
    "PAR-2 is the mean time, with twice the cap for any other run. "
    "Over seeds is the range of the PAR-2 of each seed."
)


def write_reports(title: str, results: Sequence[Result], folder: Path) -> None:
    """`results.csv`, `report.html`, and each plot as an SVG file as well."""
    _write(folder / "results.csv", as_csv(results).encode("utf-8-sig", "backslashreplace"))
    page = "\n".join(_page(title, results, folder))
    _write(folder / "report.html", page.encode(errors="backslashreplace"))


def describe_group(results: Sequence[Result]) -> str:
    first = results[0]
    goal = _GOALS.get(first.goal, first.goal)
    return f"{goal} within {first.timeout:g} CPU seconds and {first.memory:,} MB"


def describe_environments(results: Sequence[Result]) -> list[str]:
    lines = (", ".join(f"{k} {v}" for k, v in each.environment.items()) for each in results)
    return list(dict.fromkeys(lines))


def comparable(results: Sequence[Result]) -> list[list[Result]]:
    """The sets of runs that may be ranked together. A stored file can hold a group twice."""
    return list(grouped(results, "group", "goal", "timeout", "memory").values())


def as_csv(results: Sequence[Result]) -> str:
    rows = [asdict(result) for result in results]
    rows = [row | row.pop("environment") for row in rows]
    columns = list(dict.fromkeys(name for row in rows for name in row))
    text = io.StringIO()
    lines: list[Sequence[object]] = [
        columns,
        *([row.get(name) for name in columns] for row in rows),
    ]
    csv.writer(text).writerows(map(_inert, line) for line in lines)
    return text.getvalue()


def _inert(value: object) -> object:
    """A spreadsheet would run a name such as `=cmd()` as a formula."""
    is_formula = isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_SIGNS)
    return f"'{value}" if is_formula else value


def _page(title: str, results: Sequence[Result], folder: Path) -> Iterator[str]:
    yield '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n<h1>{escape(title)}</h1>"
    yield from (f'<p class="fault">{escape(fault)}</p>' for fault in faults(results))
    yield f"<p>{_LEGEND}</p>"
    can_plot = find_spec("matplotlib") is not None
    if not can_plot:
        note("the report has no plots; for those, pip install 'crossword-cp[plots]'")
    for runs in comparable(results):
        yield f"<h2>{escape(runs[0].group)}</h2>\n<p>Goal: {escape(describe_group(runs))}.</p>"
        yield _table(standings(runs))
        if can_plot:
            yield from _images(runs, folder)
        for caption, breakdown in _BREAKDOWNS.items():
            if (table := breakdown(runs))[1:]:
                yield f"<h3>{caption}</h3>\n{_table(table)}"
    yield "<h2>Versions and hardware</h2>"
    yield from (f"<p>{escape(line)}</p>" for line in describe_environments(results))
    yield "</html>\n"


def _images(results: Sequence[Result], folder: Path) -> Iterator[str]:
    from crossword_cp.experiments.plots import plots

    stem = re.sub(r"[^\w-]+", "-", results[0].group)[:60]
    for kind, image in plots(results).items():
        _write(folder / f"{stem}-{kind}.svg", image)
        yield f'<img alt="{kind} plot" src="data:image/svg+xml;base64,{b64encode(image).decode()}">'


def _table(table: Table) -> str:
    def row(cells: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return "\n".join(
        ["<table>", row(table[0], "th"), *(row(r, "td") for r in table[1:]), "</table>"]
    )


def _write(path: Path, data: bytes) -> None:
    file = AtomicFile(path)
    file.write(data)
    file.commit()
