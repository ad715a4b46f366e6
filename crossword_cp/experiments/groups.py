"""Turn a suite's group into instances, by reading files or by generating grids."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from crossword_cp.errors import InputError, Parameter, located
from crossword_cp.experiments.instances import Instance
from crossword_cp.experiments.records import Record, files_in, records_of
from crossword_cp.experiments.suite import Group
from crossword_cp.experiments.suite_grids import suite_grids
from crossword_cp.fill.problem import FillProblem
from crossword_cp.formats.puzzles.grid_text import parse_grid
from crossword_cp.formats.puzzles.read import read_diagramless, read_puzzle
from crossword_cp.formats.words.read import read_words
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.words import WordList, assemble, parts, tables_by_length

_Named = TypeVar("_Named", Instance, Record)
_ReadList = Callable[..., WordList]


def instances_of(group: Group) -> list[Instance]:
    read_list = cache(_word_list)
    if group.instances:
        records = _sample(records_of(group), group.sample)
        return [each for record in records for each in _from_record(record, read_list)]
    if group.given:
        instances = [Instance(name, problem, group.expect) for name, problem in group.given.items()]
    else:
        instances = _from_settings(group, read_list)
    return _sample(instances, group.sample)


def _from_settings(group: Group, read_list: _ReadList) -> list[Instance]:
    return list(_fills(group, read_list) if group.problem == "fill" else _layouts(group))


def _from_record(record: Record, read_list: _ReadList) -> list[Instance]:
    group = record.group
    try:
        if group.problem == "layout" and not (group.files or group.grid):
            return [_layout(record.name, group, group.sizes[0], record.numbering)]
        names = [record.name]
        if group.problem == "fill" and group.list_sizes:
            names = [f"{record.name}/{size}" for size in group.list_sizes]
        instances = _from_settings(group, read_list)
        return [replace(each, name=name) for each, name in zip(instances, names, strict=True)]
    except InputError as error:
        if str(error).startswith(record.source):
            raise
        raise located(record.source, record.line, error.message) from None


def _sample(every: list[_Named], size: int | None) -> list[_Named]:
    """Choose by a hash of the names, so that a sample never varies and lies inside a larger one."""
    shuffled = sorted(every, key=lambda each: blake2b(ascii(each.name).encode()).digest())
    chosen = {each.name for each in shuffled[:size]}
    return [each for each in every if each.name in chosen]


def _fills(group: Group, read_list: _ReadList) -> Iterator[Instance]:
    grids = {}
    reading: dict[str, Any] = {
        key: getattr(group, key) for key in ("keep_accents", "language", "charset")
    }
    for name, path in _named_files(group).items():
        puzzle = read_puzzle(path, **reading)
        grids[name] = puzzle.grid if EMPTY in str(puzzle.grid) else puzzle.cleared_grid()
    grids |= _typed_or_generated_grids(group)
    words = read_list(group.words, group.bundled, group.min_score, **reading)
    for size in group.list_sizes or [None]:
        if size and size > len(words):
            raise InputError(f"list_sizes has {size:,}, but the list has {len(words):,} words")
        kept = _best_words(words, size) if size else words
        for name, grid in grids.items():
            problem = FillProblem(grid, kept, allow_repeats=group.allow_repeats)
            yield Instance(f"{name}/{size}" if size else name, problem, group.expect)


def _layout(name: str, group: Group, size: tuple[int, int], clues: Numbering | None) -> Instance:
    rules: dict[str, Any] = {"symmetry": group.symmetry, "style": group.style, "start": group.start}
    problem = LayoutProblem(*size, clues if group.numbered else None, **rules)
    return Instance(name, problem, group.expect)


def _layouts(group: Group) -> Iterator[Instance]:
    for name, path in _named_files(group).items():
        numbering, stored = read_diagramless(path, group.charset, group.language)
        if not (sizes := (stored,) if stored else group.sizes):
            raise located(path, None, "a clue list needs a size: give ", Parameter("sizes"))
        for size in sizes:
            label = f"{name}/{size[0]}x{size[1]}" if len(sizes) > 1 else name
            yield _layout(label, group, size, numbering)
    if group.numbered or group.files or group.grid:
        for name, grid in _typed_or_generated_grids(group).items():
            yield _layout(name, group, (grid.height, grid.width), Numbering.of(grid))
    else:
        yield from (_layout(f"{size[0]}x{size[1]}", group, size, None) for size in group.sizes)


def _named_files(group: Group) -> dict[str, str]:
    """Name each file without its folder, unless two would then have the same name."""
    files = list(dict.fromkeys(each for path in group.files for each in files_in(path)))
    short = {Path(path).name: path for path in files}
    return short if len(short) == len(files) else {path: path for path in files}


def _typed_or_generated_grids(group: Group) -> dict[str, Grid]:
    if group.grid:
        typed = parse_grid(group.grid, keep_accents=group.keep_accents, language=group.language)
        return {"grid": typed}
    return {
        f"{height}x{width}-{number}": grid
        for height, width in (() if group.files else group.sizes)
        for number, grid in enumerate(_generated(height, width, group.symmetry, group.grids), 1)
    }


@cache
def _generated(height: int, width: int, symmetry: str, how_many: int) -> list[Grid]:
    grids = list(islice(suite_grids(height, width, symmetry), how_many))
    if len(grids) < how_many:
        found = f"found {len(grids)} of size {height}x{width}"
        raise InputError(f"grids is {how_many}, but the generator {found}")
    return grids


def _word_list(
    names: Sequence[str], bundled: str, min_score: float | None, **reading: Any
) -> WordList:
    paths = [bundled if each == "bundled" and not Path(each).is_file() else each for each in names]
    words = read_words(*paths or [bundled], **reading)
    if min_score is None:
        return words
    alphabet, word_tables = parts(words)
    return assemble(alphabet, {n: table.at_least(min_score) for n, table in word_tables.items()})


def _best_words(words: WordList, size: int) -> WordList:
    """Keep the highest scores. A checksum breaks ties, so that no initial letter is favoured."""
    scored = [
        (-score, crc32(word.encode()), word)
        for word_table in parts(words)[1].values()
        for word, score in zip(word_table, word_table.scores, strict=True)
    ]
    return assemble(*tables_by_length({word: -score for score, _, word in sorted(scored)[:size]}))
