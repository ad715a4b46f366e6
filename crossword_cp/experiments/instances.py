"""Turn a suite's groups into problems, by reading files or by generating grids."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from zlib import crc32

from crossword_cp.errors import InputError, located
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


@dataclass(frozen=True)
class Instance:
    """It holds its whole problem, so a machine that has none of the files can run it."""

    name: str
    problem: FillProblem | LayoutProblem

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
        return digest.hexdigest()


def instances_of(group: Group) -> list[Instance]:
    return list(_fills(group) if group.problem == "fill" else _layouts(group))


def files_in(paths: Sequence[str]) -> list[str]:
    """A folder stands for the files directly in it, hidden ones aside."""
    files: list[str] = []
    for path in map(Path, paths):
        inside = sorted(path.glob("[!.]*")) if path.is_dir() else None
        found = [path] if inside is None else [each for each in inside if each.is_file()]
        if not found:
            raise located(str(path), None, "this folder has no files")
        files += map(str, found)
    return list(dict.fromkeys(files))


def is_clue_list(path: str) -> bool:
    with suppress(InputError):
        return read_diagramless(path)[1] is None
    return False


def _fills(group: Group) -> Iterator[Instance]:
    grids = {}
    for name, path in _named_files(group).items():
        puzzle = read_puzzle(path, keep_accents=group.keep_accents)
        grids[name] = puzzle.grid if EMPTY in str(puzzle.grid) else puzzle.cleared_grid()
    grids |= _made_grids(group)
    words = _word_list(group)
    for size in group.list_sizes or [None]:
        if size and size > len(words):
            raise InputError(f"list_sizes has {size:,}, but the list has {len(words):,} words")
        kept = _best_words(words, size) if size else words
        for name, grid in grids.items():
            problem = FillProblem(grid, kept, allow_repeats=group.allow_repeats)
            yield Instance(f"{name}/{size}" if size else name, problem)


def _layouts(group: Group) -> Iterator[Instance]:
    def instance(name: str, size: tuple[int, int], numbering: Numbering | None) -> Instance:
        known = numbering if group.numbered else None
        return Instance(name, LayoutProblem(*size, known, symmetry=group.symmetry))

    for name, path in _named_files(group).items():
        numbering, stored = read_diagramless(path)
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
    files = files_in(group.files)
    short = {Path(path).name: path for path in files}
    return short if len(short) == len(files) else {path: path for path in files}


def _made_grids(group: Group) -> dict[str, Grid]:
    if group.grid:
        return {"grid": parse_grid(group.grid, keep_accents=group.keep_accents)}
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


def _word_list(group: Group) -> WordList:
    paths = [
        group.bundled if path == "bundled" and not Path(path).is_file() else path
        for path in group.words
    ]
    words = read_words(*paths or [group.bundled], keep_accents=group.keep_accents)
    if (min_score := group.min_score) is None:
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
