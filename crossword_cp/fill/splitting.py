"""Search under side rules, which the encodings do not know, such as required words.

When a fill breaks such a rule, the problem is split into cases that exclude it, and those are
searched depth first. Repairing that fill, or packing the required words, may find one sooner.
"""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress

from crossword_cp.fill.abilities import Task
from crossword_cp.fill.repair import ANY_EFFORT, NEARBY, Fault, Repair
from crossword_cp.fill.side_rules import SideRules
from crossword_cp.fill.tables import Choice, SlotTables, first_of
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.retries import Retries
from crossword_cp.solvers.run import OutOfEffort, Run

_FIRST_EFFORT, _EFFORT_OF_A_REPAIR = 0.15, 1.0
_FEWEST_WORDS_PACKED = 4
_EFFORT_BETWEEN_PACKINGS, _GROWTH = 0.03, 1.1


class Splitting:
    def __init__(self, side_rules: SideRules, encoding: Encoding, run: Run) -> None:
        self._rules, self._encoding, self._run = side_rules, encoding, run
        self._first_effort = _FIRST_EFFORT * encoding.slowness
        self._retries = Retries(self._search, run, self._first_effort)
        self._stack: list[tuple[Iterator[SlotTables], float]] = []
        self._short_cuts: set[tuple[int, ...]] = set()
        """Fills that were shown before their own case was reached."""
        self._has_shown = False
        self._packings: Iterator[Choice | None] | None = None

    def solutions(self, tables: SlotTables) -> Generator[Choice]:
        """Yield every fill that keeps the rules. A slow case is put off, and later given longer."""
        stack, retries, meter = self._stack, self._retries, self._run.meter
        yield from retries.turn(tables, ANY_EFFORT)
        packed_at, interval = meter.spent, _EFFORT_BETWEEN_PACKINGS
        while stack or retries:
            if self._packings and not self._has_shown and meter.spent > packed_at + interval:
                yield from self._short_cut(next(self._packings, None))
                packed_at, interval = meter.spent, interval * _GROWTH
            elif not stack:
                yield from retries.retry()
            elif (case := next(stack[-1][0], None)) is None:
                stack.pop()
            else:
                yield from retries.turn(case, stack[-1][1])

    def _search(self, case: SlotTables, trial: Run) -> Generator[Choice]:
        """Yield a case's fills, or split it if its first breaks a rule.

        Once a case has shown a fill it cannot be split, or that fill would come again.
        """
        rules, run = self._rules, self._run
        has_yielded, before = False, run.meter.spent
        with closing(self._encoding.solutions(case, trial)) as choices:
            for choice in choices:
                if rules.are_kept(case, choice):
                    has_yielded = self._has_shown = True
                    if tuple(choice) not in self._short_cuts:
                        yield choice
                elif not has_yielded:
                    break
            else:
                return
        effort = min(self._retries.effort, max(self._first_effort, 2 * (run.meter.spent - before)))
        self._stack.append((rules.cases(case, choice), effort))
        if self._packings is None and len(rules.words) >= _FEWEST_WORDS_PACKED:
            self._packings = self._packed(case, choice)
        if len(self._short_cuts) < (run.wanted or 0):
            yield from self._short_cut(self._repaired(case, choice))

    def _short_cut(self, choice: Choice | None) -> Iterator[Choice]:
        if choice is not None and tuple(choice) not in self._short_cuts:
            self._short_cuts.add(tuple(choice))
            self._has_shown = True
            yield choice

    def _repaired(self, tables: SlotTables, choice: Choice) -> Choice | None:
        """A nearby fill that keeps the rules, if this one only shares roots and that is easy."""
        rules, encoding = self._rules, self._encoding
        carriers = rules.carriers(tables, choice)
        if rules.roots is None or not all(carriers):
            return None
        held = tables.narrowed({slots[0]: 1 << choice[slots[0]] for slots in carriers})
        repair = Repair(
            held, choice, rules.roots.clashes, {}, encoding.solutions, encoding.slowness
        )
        run = self._side_run(_EFFORT_OF_A_REPAIR)
        with suppress(OutOfEffort):
            for reach in NEARBY:
                repair.mend(list(Fault), reach, run)
        return repair.choice if rules.are_kept(tables, repair.choice) else None

    def _packed(self, tables: SlotTables, start: Choice) -> Iterator[Choice | None]:
        """Try to place all the required words at once, and yield a fill or None each round.

        Cases place one word at a time, blindly, which is hopeless for dozens.
        """
        from crossword_cp.fill.optimise.packing import can_pack, packings

        rules, encoding = self._rules, self._encoding
        if not can_pack(encoding):
            return
        task = Task(tables, start, rules.lifted())
        for choice in packings(task, rules.words, encoding, self._run):
            places = {word: at for at, word in tables.whole_words(choice).items()}
            if not places.keys() >= set(rules.words):
                yield None
                continue
            # Packing cares little for the other entries' scores, and nothing for the other rules.
            held = tables.narrowed(
                {places[word]: 1 << choice[places[word]] for word in rules.words}
            )
            rest = Splitting(rules.lifted(only_words=True), encoding, self._side_run(_FIRST_EFFORT))
            found = first_of(rest.solutions(held))
            yield choice if found is None and rules.are_kept(tables, choice) else found

    def _side_run(self, effort: float) -> Run:
        return self._run.aside(effort=effort * self._encoding.slowness)
