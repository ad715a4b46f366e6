"""Instances with settings of their own: the lines of a table, or the files of a folder."""

import csv
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from crossword_cp.errors import InputError, located, note
from crossword_cp.experiments.suite import Group, settings_from, with_paths_from
from crossword_cp.formats.clues.text import parse_numbers
from crossword_cp.formats.files import MEGABYTE, decode, read_bytes
from crossword_cp.puzzle.numbering import Numbering

_AS_IN_A_GROUP = ("symmetry", "style", "start", "min_score", "allow_repeats", "expect")
_OF_ITS_OWN = ("name", "id", "file", "grid", "words", "size", "rows", "cols", "across", "down")
FIELDS = (*_OF_ITS_OWN, *_AS_IN_A_GROUP)
_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")

_Fields = dict[str, Any]


class Record(NamedTuple):
    """One line of a table of instances, or one file of a folder of them."""

    name: str
    group: Group
    """The group as it would be with this instance alone."""
    numbering: Numbering | None
    source: str
    line: int | None


def records_of(group: Group) -> list[Record]:
    assert group.instances
    path = Path(group.instances)
    folder = path if path.is_dir() else path.parent
    records: dict[str, Record] = {}
    unused: set[str] = set()
    for source, line, given in _in_folder(path) if path.is_dir() else rows_in(path, group.charset):
        try:
            if not _is_selected(given, group.where):
                continue
            own = given | {key: _filled_in(each, given) for key, each in group.fields.items()}
            own = {key: value for key, value in own.items() if value not in (None, "")}
            name = str(own.get("name", own.get("id", own.get("file", f"line {line}"))))
            if name in records:
                name += f" (line {line})" if line else f" ({Path(source).name})"
            alone = _group_of_one(group, own, folder)
            records[name] = Record(name, alone, _clues(own, group.language), source, line)
            unused.update(given)
        except InputError as error:
            raise located(source, line, error.message) from None
    if not records:
        cause = "it has no instances that match where" if group.where else "it has no instances"
        raise located(str(path), None, cause)
    if not group.fields and (unused := unused.difference(FIELDS, map(str.lower, group.where))):
        note(f"{path}: not used: {', '.join(sorted(unused))}; a suite's fields can rename them")
    return list(records.values())


def _is_selected(given: _Fields, where: Mapping[str, tuple[Any, ...]]) -> bool:
    return all(str(_field(given, key)) in map(str, values) for key, values in where.items())


def files_in(path: str) -> list[str]:
    """List the files directly in a folder, hidden ones aside. A file stands for itself."""
    if not Path(path).is_dir():
        return [path]
    if not (files := [str(each) for each in sorted(Path(path).glob("[!.]*")) if each.is_file()]):
        raise located(path, None, "this folder has no files")
    return files


def rows_in(path: Path, charset: str | None = None) -> Iterator[tuple[str, int | None, _Fields]]:
    """Read JSON Lines, or CSV under a header. Yield each row after its file and its line."""
    source = str(path)
    lines = decode(read_bytes(path, 512 * MEGABYTE), source, charset=charset).split("\n")
    if path.suffix.lower() not in (".csv", ".tsv"):
        for number, text in enumerate(lines, 1):
            if text.strip():
                yield source, number, _object(text, source, number)
        return
    first = next((line for line in lines if line.strip()), "")
    delimiter = max(",;\t", key=first.count)
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [
            (reader.line_num, [x.strip() for x in row]) for row in reader if "".join(row).strip()
        ]
    except csv.Error as error:
        raise located(source, reader.line_num, f"this is not valid CSV: {error}") from None
    for line, row in rows[1:]:
        header = [name.lower() for name in rows[0][1]]
        if any(row[len(header) :]):
            raise located(source, line, f"it has more values than the header on line {rows[0][0]}")
        cells = zip(header, row + [""] * len(header), strict=False)
        yield source, line, {name: text for name, text in cells if name}


def _in_folder(folder: Path) -> Iterator[tuple[str, int | None, _Fields]]:
    """Read a folder, where `NAME.words` is the list for `NAME.txt` and `NAME.json` the rest."""
    paths = list(map(Path, files_in(str(folder))))
    for path in (each for each in paths if each.suffix not in (".words", ".json")):
        words, others = path.with_suffix(".words"), path.with_suffix(".json")
        given = {"name": path.stem, "file": path.name}
        if words.is_file():
            given["words"] = words.name
        if others.is_file():
            given |= _object(decode(read_bytes(others), str(others)), str(others), None)
        yield str(path), None, given


def _object(text: str, source: str, line: int | None) -> _Fields:
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(text), dict):
            return {key.strip().lower(): value for key, value in found.items()}
    raise located(source, line, 'expected one JSON object, as in {"name": "a", "file": "a.txt"}')


def _field(given: _Fields, key: str) -> Any:
    if key.lower() not in given:
        raise InputError(f"it has no field {key!r}, only {', '.join(given)}")
    return given[key.lower()]


def _filled_in(template: Any, given: _Fields) -> Any:
    """Replace each `{column}` in one of a group's `fields` with the row's value."""
    if not isinstance(template, str):
        return template
    if whole := _PLACEHOLDER.fullmatch(template):
        return _field(given, whole[1])
    return _PLACEHOLDER.sub(lambda found: str(_field(given, found[1])), template)


def _group_of_one(group: Group, own: _Fields, folder: Path) -> Group:
    for key in set(group.fields).difference(FIELDS):
        raise InputError(f"fields has {key!r}, but an instance takes {', '.join(FIELDS)}")
    given = {key: _typed(own[key]) for key in _AS_IN_A_GROUP if key in own}
    if ("rows" in own) != ("cols" in own):
        raise InputError("rows and cols go together; one of them is missing")
    if "size" in own:
        given["sizes"] = [_typed(own["size"])]
    elif "rows" in own:
        given["sizes"] = [f"{_typed(own['rows'])}x{_typed(own['cols'])}"]
    if "file" in own:
        given["files"] = [own["file"]]
    elif grid := own.get("grid"):
        given["grid"] = "\n".join(map(str, grid)) if isinstance(grid, list) else grid
    if "words" in own:
        given["words"] = own["words"] if isinstance(own["words"], list) else [own["words"]]
    alone = replace(group, instances=None, **with_paths_from(folder, settings_from(given)))
    if not (alone.files or alone.grid or (alone.problem == "layout" and alone.sizes)):
        wanted = "a file or a grid" if group.problem == "fill" else "a file, a grid or a size"
        raise InputError(f"an instance needs {wanted}, and this has only {', '.join(own)}")
    return alone


def _typed(value: Any) -> Any:
    """Read a number or a truth value from CSV text. Pandas may have written 1 as 1.0."""
    with suppress(ValueError, RecursionError):
        value = json.loads(value.lower()) if isinstance(value, str) else value
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _clues(own: Mapping[str, Any], language: str | None) -> Numbering | None:
    lists = [own[way] for way in ("across", "down") if way in own]
    if len(lists) == 1:
        raise InputError("across and down go together; one of them is missing")
    if lists and ("file" in own or "grid" in own):
        raise InputError("give either across and down, or a file or a grid to take them from")
    texts = [" ".join(map(str, each)) if isinstance(each, list) else str(each) for each in lists]
    return parse_numbers(texts[0], texts[1], language) if texts else None
