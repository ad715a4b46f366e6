"""A fill's search as cubes: parts that jobs share out, and that a checkpoint keeps."""

import math
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from hashlib import sha256
from weakref import WeakKeyDictionary

from crossword_cp.errors import note
from crossword_cp.fill.abilities import PausingSearch, Splits
from crossword_cp.fill.choices import choices_of, count_of, is_evidently_impossible
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.side_rules import SideRules
from crossword_cp.fill.tables import SlotTables
from crossword_cp.lexicon.matching import each_row
from crossword_cp.parallel.checkpoint import problem_in
from crossword_cp.parallel.cubes import PARTS, Budget, Cube, Outcome, Path, SearchSpace
from crossword_cp.puzzle.words import earlier
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.run import Run


class NarrowedFills(SearchSpace):
    """A fill's search space, for any encoding. A path's step holds a slot to a range of rows."""

    def __init__(
        self, problem: FillProblem, tables: SlotTables, encoding: Encoding, side_rules: SideRules
    ) -> None:
        self.encoding, self.tables, self._side_rules = encoding, tables, side_rules
        self._rules = problem.grid.cells, sorted(problem.required), problem.pangram
        self._max_shared = problem.max_shared
        self._allowed_roots = sorted(problem.allowed_roots) if problem.no_shared_roots else None
        self._excused = sorted(problem.excused)
        self._lexicon_edition = problem.lexicon_edition

    def identity(self) -> Iterator[object]:
        tables = self.tables
        yield (
            "fill",
            self.resumes,
            tables.alphabet,
            tables.all_different,
            self._rules,
            self._max_shared,
        )
        if self._allowed_roots is not None:
            yield "no shared roots", self._allowed_roots
            if self._lexicon_edition > 1:
                yield "edition of the roots", self._lexicon_edition
            if self._excused:
                yield "excused", self._excused
        word_tables = {slot.word_table for slot in tables.slots}
        digests = {
            word_table: sha256(word_table.text.encode()).hexdigest() for word_table in word_tables
        }
        for slot in tables.slots:
            yield slot.cells, digests[slot.word_table], hex(slot.allowed)

    def solutions(self, path: Path, run: Run) -> Generator[tuple[int, ...]]:
        with closing(choices_of(self._within(path), self.encoding, self._side_rules, run)) as found:
            yield from map(tuple, found)

    def count(self, path: Path, run: Run) -> int:
        return count_of(self._within(path), self.encoding, self._side_rules, run)

    def divide(self, path: Path) -> list[Path]:
        """Share out the words of the slot that has the fewest, among those that have enough."""
        slots = self._within(path).slots
        sizes = {
            at: size for at, slot in enumerate(slots) if (size := slot.allowed.bit_count()) > 1
        }
        if not sizes:
            return [path]
        slot = min(sizes, key=lambda at: (sizes[at] < PARTS, abs(sizes[at] - PARTS)))
        rows = list(each_row(slots[slot].allowed))
        starts = sorted({rows[len(rows) * part // PARTS] for part in range(PARTS)})
        others = tuple(step for step in path if step[0] != slot)
        stops = [*starts[1:], rows[-1] + 1]
        return [(*others, (slot, *span)) for span in zip(starts, stops, strict=True)]

    def _within(self, path: Path) -> SlotTables:
        return self.tables.narrowed({at: (1 << stop) - (1 << start) for at, start, stop in path})


class _Pause(Exception):
    pass


# Kept apart from the spaces, which are pickled.
_idle_engines: WeakKeyDictionary[SearchSpace, list[PausingSearch]] = WeakKeyDictionary()


class PausedFills(NarrowedFills):
    """The search space for an encoding that `Splits`, whose search writes and follows the paths."""

    resumes = True
    proving = False

    def roots(self, counting: bool) -> list[Cube]:
        if is_evidently_impossible(self.tables):
            return []
        if not counting:
            return [Cube((), 1.0)]
        parts = self.encoding.load(Splits).counted_parts(self.tables)
        weights = sum(weight for _, weight in parts)
        return [Cube(path, weight / weights, weight) for path, weight in parts]

    def work(self, path: Path, budget: Budget, run: Run) -> Outcome:
        found: list[tuple[int, ...]] = []

        def tick() -> None:
            run.tick()
            has_enough = len(found) >= (budget.solutions or math.inf)
            # Before its first decision a search would hand back the very cube that it was given.
            if has_enough or (run.seconds >= deadline and engine.decisions > decisions_before):
                raise _Pause

        with self._engine() as engine:
            engine.follow(path)
            deadline, decisions_before = run.seconds + budget.seconds, engine.decisions
            with suppress(_Pause):
                if budget.solutions is None:
                    engine.count_the_rest(tick)
                while not engine.exhausted and engine.next_solution(tick):
                    found.append(tuple(engine.rows()))
            total = engine.solutions if budget.solutions is None else 0
            parts = [] if engine.exhausted else engine.unfinished()
            return Outcome(total, found, parts, steps=engine.steps() if self.proving else b"")

    @contextmanager
    def _engine(self) -> Iterator[PausingSearch]:
        idle = _idle_engines.setdefault(self, [])
        try:
            engine = idle.pop()
        except IndexError:
            engine = self.encoding.load(Splits).pausing_search(self.tables, self.proving)
        yield engine
        idle.append(engine)


class ProvedFills(PausedFills):
    """The search space whose cubes record their steps. It has no short cut that a proof lacks."""

    proving = True

    def roots(self, counting: bool) -> list[Cube]:
        return [Cube((), 1.0)]


def as_checkpointed(
    problem: FillProblem, path: str, fingerprint: Callable[[FillProblem], str]
) -> FillProblem:
    """The problem itself, unless the checkpoint is of it with a first edition.

    The bundled list has had two editions, and so have the screen and the roots.
    """
    stored = problem_in(path)
    if stored is None or stored == fingerprint(problem):
        return problem
    for begun, editions in _with_first_editions(problem):
        if stored == fingerprint(begun):
            note(f"{path} was begun with {editions}, and goes on with it")
            return begun
    return problem


def _with_first_editions(problem: FillProblem) -> Iterator[tuple[FillProblem, str]]:
    """The problem as earlier releases would pose it, with words for what differs."""
    rules = {
        name: rule if rule.words is None else replace(rule, words=earlier(rule.words))
        for name, rule in problem.rules.items()
    }
    if problem.screen or problem.no_shared_roots:
        problem = replace(problem, lexicon_edition=1)
        yield problem, "the first edition of the screen and the roots"
    first_list = replace(problem, words=earlier(problem.words), rules=rules)
    yield first_list, "the bundled list's first edition (bundled-1)"
