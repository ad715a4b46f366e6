"""One named problem of a suite, and the fingerprint by which its stored results are found."""

from collections.abc import Mapping, Set
from dataclasses import MISSING, dataclass, fields, is_dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any

from crossword_cp.fill.problem import FillProblem
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.words import WordList, parts

_HASHED_SINCE_VERSION_1 = (
    "grid words allow_repeats height width symmetry numbering across down lengths answers"
)


@dataclass(frozen=True)
class Instance:
    """A problem with a name. It refers to no file, so any machine of a cluster can run it."""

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
        """Hash the problem. Stored results are matched by this, so it must never change."""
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
            for name, value in options_set(part).items() if part else ():
                if name not in _HASHED_SINCE_VERSION_1.split():
                    digest.update(f"{name} {_in_fixed_order(value)}".encode())
        return digest.hexdigest()


def options_set(owner: Any) -> dict[str, Any]:
    """Return the fields of a problem or a numbering that are neither at their defaults nor off."""
    found = {}
    for each in fields(owner):
        # A field whose default depends on the style names the value that is usual.
        value, default = getattr(owner, each.name), each.metadata.get("usual", each.default)
        is_set = bool(value) if default in (MISSING, ()) else value != default
        if is_set and value is not False:
            found[each.name] = value
    return found


def _in_fixed_order(value: Any) -> object:
    if isinstance(value, WordList):
        return [(word, value.score(word)) for word in value]
    if isinstance(value, Mapping) or is_dataclass(value):
        named = value if isinstance(value, Mapping) else vars(value)
        return [(name, _in_fixed_order(named[name])) for name in sorted(named)]
    return sorted(value) if isinstance(value, Set) else value
