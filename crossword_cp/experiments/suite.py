"""The suite file: groups of instances, and what to run on each group."""

import re
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from crossword_cp.errors import InputError, located
from crossword_cp.experiments.settings import Group, list_from, path_from, settings_from
from crossword_cp.formats.files import decode, read_bytes
from crossword_cp.solvers.encoding import split_name

VERSION = 2
_ONLY_FOR = {
    "fill": {"words", "min_score", "list_sizes", "allow_repeats", "keep_accents"},
    "layout": {"numbered", "style", "start"},
}


@dataclass(frozen=True)
class Suite:
    title: str
    groups: tuple[Group, ...]


def read_suite(path: str) -> Suite:
    """Read and check a suite. Paths in it are relative to its folder."""
    text = decode(read_bytes(path), path)
    try:
        return _suite(tomllib.loads(text), Path(path))
    except tomllib.TOMLDecodeError as error:
        is_escape = re.search("Unescaped|hex value", str(error))
        advice = "; write a path with / or in 'single quotes'" if is_escape else ""
        raise located(path, None, f"this is not valid TOML: {error}{advice}") from None
    except (ValueError, RecursionError) as error:
        raise located(path, None, str(error)) from None


def _suite(table: dict[str, Any], path: Path) -> Suite:
    version = table.pop("version", None)
    if type(version) is not int or version < 1:
        found = "" if version is None else f"version is a whole number, not {version!r}; "
        raise InputError(f"{found}a suite begins with the line: version = {VERSION}")
    if version > VERSION:
        raise InputError(f"this suite has version {version}; upgrade crossword-cp to read it")
    title, listed = str(table.pop("title", "") or path.stem), table.pop("group", None)
    if not listed or not isinstance(listed, list) or not all(type(g) is dict for g in listed):
        raise InputError("a suite needs at least one [[group]]")
    shared = settings_from(table) | {"bundled": "bundled-1" if version == 1 else "bundled"}
    groups: dict[str, Group] = {}
    for number, own in enumerate(listed, 1):
        try:
            group = _group({"name": f"group-{number}", **shared}, settings_from(own), version)
            if group.name in groups:
                raise InputError(f"an earlier group is also named {group.name!r}")
            groups[group.name] = _with_paths_from(group, path.parent)
        except InputError as error:
            raise InputError(f"group {number}: {error}") from None
    return Suite(title, tuple(groups.values()))


def _group(shared: dict[str, Any], own: dict[str, Any], version: int) -> Group:
    if "problem" not in shared | own:
        raise InputError('problem = "fill" or problem = "layout" is missing')
    group = Group(**shared | own)
    for problem, keys in _ONLY_FOR.items():
        if problem != group.problem and (misplaced := sorted(keys.intersection(own))):
            raise InputError(f"{misplaced[0]} is only for a {problem}")
    if not (group.instances or group.files or group.grid or group.sizes):
        raise InputError("it has no instances; give instances, files, grid or sizes")
    if group.instances and (group.files or group.grid):
        raise InputError("instances names them all; put files or grid in another group")
    if not group.instances and (misplaced := sorted({"fields", "where"}.intersection(own))):
        raise InputError(f"{misplaced[0]} is only for instances")
    if "sizes" in own and (group.grid or (group.files and group.problem == "fill")):
        raise InputError("given grids have their own sizes; generate others in another group")
    # Version 1 lays out each clue list in every size, and stored suites may rely on that.
    has_clue_lists = group.problem == "layout" and (group.files or group.instances)
    if version > 1 and has_clue_lists and len(group.sizes) > 1:
        raise InputError("a clue list has one size; with instances, each has its own")
    return group


def _with_paths_from(group: Group, folder: Path) -> Group:
    def encoding(name: str) -> str:
        base, choices = split_name(name)
        return "+".join([path_from(folder, base), *choices]) if base.endswith(".py") else name

    return replace(
        group,
        folder=str(folder),
        instances=group.instances and path_from(folder, group.instances),
        files=tuple(path_from(folder, each) for each in group.files),
        words=tuple(list_from(folder, each) for each in group.words),
        encodings=tuple(map(encoding, group.encodings)),
        parameters={encoding(name): axes for name, axes in group.parameters.items()},
    )
