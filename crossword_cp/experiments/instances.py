"""Turn a suite's groups into problems, by reading files or by generating grids."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import MISSING, dataclass, fields, is_dataclass, replace
from functools import cache, cached_property
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from crossword_cp.errors import InputError, located
from crossword_cp.experiments.records import Record, files_in, records_of
from crossword_cp.experiments.settings import Group
from crossword_cp.experiments.suite_grids import suite_grids
from crossword_cp.fill.problem import FillProblem
from crossword_cp.formats.puzzles.grid_text import parse_grid
from crossword_cp.formats.puzzles.read import read_diagramless, read_puzzle
from crossword_cp.formats.words.read import read_words
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.words import WordList, assemble, parts, tables_by_length

_HASHED_SINCE_VERSION_1 = (
    "grid words allow_repeats height width symmetry numbering across down lengths answers"
)

_Named = TypeVar("_Named", "Instance", Record)


@dataclass(frozen=True)
class Instance:
    """It holds its whole problem, so a machine that has none of the files can run it."""

    name: str
    problem: FillProblem | LayoutProblem
    expected: int | str | None = None
    """`solved`, `impossible`, or the number of solutions."""

    @property
    def cells(self) -> int:
        shape = self.problem.grid if isinstance(self.problem, FillProblem) else self.problem
        return shape.height * shape.width

    @property
    def list_size(self) -> int | None:
        return len(self.problem.words) if isinstance(self.problem, FillProblem) else None

    @cached_property
    def fingerprint(self) -> str:
        """Stored results are matched by this, so what goes into it must not change."""
        problem, digest = self.problem, blake2b(digest_size=8)
        if isinstance(problem, FillProblem):
            digest.update(f"{problem.grid} {problem.allow_repeats}".encode())
            for _, word_table in sorted(parts(problem.words)[1].items()):
                digest.update(word_table.text.encode() + word_table.scores.tobytes())
        else:
            digest.update(f"{problem.height} {problem.width} {problem.symmetry}".encode())
            if clues := problem.numbering:
                hints = sorted(clues.lengths.items()), sorted(clues.answers.items())
                digest.update(f"{clues.across} {clues.down} {hints}".encode())
        for part in (problem, getattr(problem, "numbering", None)):
            for each in fields(part) if part else ():
                value = getattr(part, each.name)
                is_set = bool(value) if each.default in (MISSING, ()) else value != each.default
                if is_set and each.name not in _HASHED_SINCE_VERSION_1.split():
                    digest.update(f"{each.name} {_in_fixed_order(value)}".encode())
        return digest.hexdigest()


def _in_fixed_order(value: Any) -> object:
    if isinstance(value, WordList):
        return [(word, value.score(word)) for word in value]
    if isinstance(value, Mapping) or is_dataclass(value):
        named = value if isinstance(value, Mapping) else vars(value)
        return [(name, _in_fixed_order(named[name])) for name in sorted(named)]
    return sorted(value) if isinstance(value, Set) else value


def instances_of(group: Group) -> list[Instance]:
    read = cache(_word_list)

    def made(own: Group) -> list[Instance]:
        found = _fills(own, read) if own.problem == "fill" else _layouts(own)
        return [replace(each, expected=own.expect) for each in found]

    def named(record: Record) -> list[Instance]:
        own = record.group
        try:
            if own.problem == "layout" and not (own.files or own.grid):
                problem = _layout(own, own.sizes[0], record.numbering)
                return [Instance(record.name, problem, own.expect)]
            sizes = [f"/{size}" for size in own.list_sizes if own.problem == "fill"] or [""]
            pairs = zip(made(own), sizes, strict=True)
            return [replace(each, name=record.name + size) for each, size in pairs]
        except InputError as error:
            is_located = str(error).startswith(record.source)
            raise error if is_located else located(record.source, record.line, str(error)) from None

    if group.instances:
        return [
            each for record in _sample(records_of(group), group.sample) for each in named(record)
        ]
    given = [Instance(name, problem, group.expect) for name, problem in group.given.items()]
    return _sample(given or made(group), group.sample)


def _sample(every: list[_Named], size: int | None) -> list[_Named]:
    """By a hash of the names, so that it is the same each time and lies inside a larger one."""
    names = sorted(
        (each.name for each in every), key=lambda name: blake2b(ascii(name).encode()).digest()
    )
    chosen = set(names[:size])
    return [each for each in every if each.name in chosen]


def is_clue_list(path: str) -> bool:
    with suppress(InputError):
        return read_diagramless(path)[1] is None
    return False


def _fills(group: Group, read: Callable[..., WordList]) -> Iterator[Instance]:
    grids = {}
    reading: dict[str, Any] = {
        key: getattr(group, key) for key in ("keep_accents", "language", "charset")
    }
    for name, path in _named_files(group).items():
        puzzle = read_puzzle(path, **reading)
        grids[name] = puzzle.grid if EMPTY in str(puzzle.grid) else puzzle.cleared_grid()
    grids |= _made_grids(group)
    words = read(group.words, group.bundled, group.min_score, **reading)
    for size in group.list_sizes or [None]:
        if size and size > len(words):
            raise InputError(f"list_sizes has {size:,}, but the list has {len(words):,} words")
        kept = _best_words(words, size) if size else words
        for name, grid in grids.items():
            problem = FillProblem(grid, kept, allow_repeats=group.allow_repeats)
            yield Instance(f"{name}/{size}" if size else name, problem)


def _layout(group: Group, size: tuple[int, int], numbering: Numbering | None) -> LayoutProblem:
    known = numbering if group.numbered else None
    return LayoutProblem(
        *size, known, symmetry=group.symmetry, style=group.style, start=group.start
    )


def _layouts(group: Group) -> Iterator[Instance]:
    def instance(name: str, size: tuple[int, int], numbering: Numbering | None) -> Instance:
        return Instance(name, _layout(group, size, numbering))

    for name, path in _named_files(group).items():
        numbering, stored = read_diagramless(path, group.charset, group.language)
        if not (sizes := (stored,) if stored else group.sizes):
            raise located(path, None, "a clue list needs a size: --size, or sizes in a suite")
        for size in sizes:
            yield instance(name + f"/{size[0]}x{size[1]}" * (len(sizes) > 1), size, numbering)
    if group.numbered or group.files or group.grid:
        for name, grid in _made_grids(group).items():
            yield instance(name, (grid.height, grid.width), Numbering.of(grid))
    else:
        yield from (instance(f"{size[0]}x{size[1]}", size, None) for size in group.sizes)


def _named_files(group: Group) -> dict[str, str]:
    files = list(dict.fromkeys(each for path in group.files for each in files_in(path)))
    short = {Path(path).name: path for path in files}
    return short if len(short) == len(files) else {path: path for path in files}


def _made_grids(group: Group) -> dict[str, Grid]:
    if group.grid:
        return {
            "grid": parse_grid(group.grid, keep_accents=group.keep_accents, language=group.language)
        }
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
    return assemble(
        alphabet, {n: word_table.at_least(min_score) for n, word_table in word_tables.items()}
    )


def _best_words(words: WordList, size: int) -> WordList:
    """Ties go by a checksum, so each list lies inside the next and favours no initial letter."""
    scored = [
        (-score, crc32(word.encode()), word)
        for word_table in parts(words)[1].values()
        for word, score in zip(word_table, word_table.scores, strict=True)
    ]
    return assemble(*tables_by_length({word: -score for score, _, word in sorted(scored)[:size]}))
