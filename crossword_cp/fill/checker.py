"""Check a fill against the rules. It finds entries itself and shares nothing with the encodings."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, combinations
from operator import itemgetter

from crossword_cp.fill.problem import FillProblem, SlotRule, floor_of, pattern_test
from crossword_cp.lexicon.roots import Roots
from crossword_cp.lexicon.screen import is_offensive
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid, describe_cell
from crossword_cp.puzzle.words import parts


class FillChecker:
    """Prepared once for a grid, since a listing may check millions of its fills."""

    def __init__(self, problem: FillProblem) -> None:
        self._problem = problem
        given = problem.grid
        self._entries = list(_entries(given))
        numbers = given.numbers
        self._labels = [
            f"{numbers[cells[0]]}-{way}" if way else f"the cell at {describe_cell(cells[0])}"
            for way, cells in self._entries
        ]
        names = [f"{numbers[cells[0]]}{way[0]}" if way else "" for way, cells in self._entries]
        self._rules = [problem.rules.get(name) for name in names]
        places = [[r * given.width + c for r, c in cells] for _, cells in self._entries]
        self._given = list(chain.from_iterable(given.cells))
        self._to_fill = {
            at
            for name, run in zip(names, places, strict=True)
            if problem.slots is None or name in problem.slots
            for at in run
            if self._given[at] == EMPTY and divmod(at, given.width) not in given.wild
        }
        self._kept = [at for at in range(len(self._given)) if at not in self._to_fill]
        self._readers = [itemgetter(*run) for run in places]
        self._chosen = [
            index
            for index, (name, run) in enumerate(zip(names, places, strict=True))
            if self._to_fill.intersection(run) or self._is_typed_and_wild(name, run)
        ]
        self._typed = [
            "".join(self._given[at] for at in run)
            for run in places
            if all(self._given[at] != EMPTY for at in run)
        ]
        passed: defaultdict[str | None, set[str]] = defaultdict(set)
        self._passed = [passed[name if name in problem.rules else None] for name in names]
        self._roots = (
            Roots(problem.words, problem.allowed_roots, problem.lexicon_edition)
            if problem.no_shared_roots
            else None
        )
        self._is_familiar = self._familiarity_test(places)

    def _is_typed_and_wild(self, name: str, run: list[int]) -> bool:
        """Such a slot has nothing to fill, but must still match a word."""
        is_chosen = self._problem.slots is None or name in self._problem.slots
        return is_chosen and {self._given[at] == EMPTY for at in run} == {True, False}

    def _familiarity_test(self, places: list[list[int]]) -> Callable[[Grid], bool]:
        """A quick test that passes only right fills, and most of those whose words have passed."""
        problem, typed = self._problem, "".join(self._problem.grid.rows)
        has_side_rules = problem.required or problem.pangram or problem.max_shared or self._roots
        is_plain = len(typed) == len(self._given) and not problem.rules and problem.slots is None
        if has_side_rules or not is_plain or problem.grid.wild or len(self._chosen) < 2:
            return lambda _: False
        runs = [places[index] for index in self._chosen]
        steps = [run[1] - run[0] if run[1:] else 1 for run in runs]
        read = itemgetter(*(slice(r[0], r[-1] + 1, n) for r, n in zip(runs, steps, strict=True)))
        read_kept = itemgetter(slice(0), *self._kept)
        kept, size = read_kept(typed), (problem.grid.height, problem.grid.width, len(typed))
        passed, taken = self._passed[0], set(self._typed)

        def is_familiar(fill: Grid) -> bool:
            # A rebus or a bar would lengthen the text.
            text = "".join(rows := fill.rows)
            if (len(rows), len(fill.cells[0]), len(text)) != size or read_kept(text) != kept:
                return False
            words = set(read(text))
            return words <= passed and (
                problem.allow_repeats or (len(words) == len(runs) and taken.isdisjoint(words))
            )

        return is_familiar

    def faults(self, fill: Grid) -> list[str]:
        if self._is_familiar(fill):
            return []
        given = self._problem.grid
        if (fill.height, fill.width) != (given.height, given.width):
            return [f"the fill is {fill.height}x{fill.width}, not {given.height}x{given.width}"]
        if (fill.bars_right, fill.bars_below) != (given.bars_right, given.bars_below):
            return ["the fill's bars are not those of the grid"]
        cells = list(chain.from_iterable(fill.cells))
        words = ["".join(read(cells)) for read in self._readers]
        return [
            *self._cell_faults(cells),
            *self._word_faults(words),
            *self._repeats(words),
            *self._side_faults(words),
            *self._shared_roots(words),
        ]

    def _cell_faults(self, cells: list[str]) -> Iterator[str]:
        width = self._problem.grid.width
        for at in self._kept:
            if cells[at] != self._given[at]:
                yield f"{describe_cell(divmod(at, width))} has {cells[at]}, not {self._given[at]}"
        if unfilled := [at for at in self._to_fill if cells[at] in (EMPTY, BLOCK)]:
            first = describe_cell(divmod(min(unfilled), width))
            others = f", nor have {len(unfilled) - 1} more cells" if len(unfilled) > 1 else ""
            yield f"{first} has no letter{others}"

    def _word_faults(self, words: list[str]) -> Iterator[str]:
        fills_every_cell = self._problem.slots is None and not self._problem.grid.wild
        for index in self._chosen:
            word = words[index]
            if word in self._passed[index] or (EMPTY in word and fills_every_cell):
                continue
            rule = self._rules[index] or SlotRule()
            fault = self._dead_end(word, rule) if EMPTY in word else self.word_fault(word, rule)
            if fault:
                yield f"{self._labels[index]}, {word}, {fault}"
            else:
                self._passed[index].add(word)

    def word_fault(self, word: str, rule: SlotRule) -> str | None:
        """Say why a word may not stand in a slot with this rule, if it may not."""
        problem = self._problem
        if word in problem.banned or word in rule.banned:
            return "is banned"
        if not pattern_test(problem, rule)(word):
            return f"does not match {rule.pattern}"
        words = problem.words if rule.words is None else rule.words
        if (
            problem.screen
            and word not in (*problem.required, *problem.excused)
            and is_offensive(word, words, problem.lexicon_edition)
        ):
            return "is screened out as offensive"
        is_wanted = word in problem.required or word in (problem.preferred or ())
        if word in rule.extra or (is_wanted and rule.words is None):
            return None
        score = words.score(word)
        floor = floor_of(problem, len(word), rule)
        if score is None:
            return "is not in the word list"
        if floor is not None and score < floor:
            return f"scores {score:g}, under the minimum {floor:g}"
        return None

    def _dead_end(self, pattern: str, rule: SlotRule) -> str | None:
        word_table = parts(self._problem.words if rule.words is None else rule.words)[1].get(
            len(pattern)
        )
        unlisted = [*self._problem.required, *(self._problem.preferred or ()), *rule.extra]
        text = (word_table.text if word_table else "\n") + "\n".join([*unlisted, ""])
        fitting = re.finditer("\n({})(?=\n)".format(re.escape(pattern).replace("\\.", ".")), text)
        used = () if self._problem.allow_repeats else self._typed
        is_viable = any(hit[1] not in used and not self.word_fault(hit[1], rule) for hit in fitting)
        return None if is_viable else "is left with no word that fits"

    def _repeats(self, words: list[str]) -> Iterator[str]:
        if self._problem.allow_repeats or len(set(words)) == len(words):
            return
        uses = Counter(words)
        for word in dict.fromkeys(words[index] for index in self._chosen):
            if uses[word] > 1 and EMPTY not in word:
                labels = [self._labels[index] for index, used in enumerate(words) if used == word]
                yield f"{word} is repeated: {' and '.join(labels)}"

    def _side_faults(self, words: list[str]) -> Iterator[str]:
        problem = self._problem
        yield from (
            f"{word} is required, but is no entry" for word in problem.required if word not in words
        )
        if problem.pangram:
            used = "".join(words)
            if missing := [x for x in parts(problem.words)[0] if x.isalpha() and x not in used]:
                yield f"it is no pangram: it lacks {' '.join(missing)}"
        if most := problem.max_shared:
            whole = [(index, word) for index, word in enumerate(words) if EMPTY not in word]
            for index, word in whole:
                pieces = [word[at : at + most + 1] for at in range(len(word) - most)]
                for other, entry in whole if index in self._chosen else ():
                    is_new_pair = other > index or other not in self._chosen
                    if is_new_pair and (shared := [piece for piece in pieces if piece in entry]):
                        yield f"{self._labels[index]} and {self._labels[other]} share {shared[0]}"

    def _shared_roots(self, words: list[str]) -> Iterator[str]:
        if self._roots is None:
            return
        whole = [
            (at, word, self._roots(word)) for at, word in enumerate(words) if EMPTY not in word
        ]
        excused = {*self._problem.excused}
        for (one, word, roots), (other, entry, others) in combinations(whole, 2):
            is_shared = word != entry and not roots.isdisjoint(others)
            is_open = one in self._chosen or other in self._chosen
            if is_shared and is_open and not {word, entry} <= excused:
                pair = f"{self._labels[one]}, {word}, and {self._labels[other]}, {entry},"
                yield f"{pair} share the root {min(roots & others)}"


def _entries(grid: Grid) -> Iterator[tuple[str, list[Cell]]]:
    white = set(grid.white_cells())
    across = {(r, c): (r, c + 1) for r, c in white - grid.bars_right if (r, c + 1) in white}
    down = {(r, c): (r + 1, c) for r, c in white - grid.bars_below if (r + 1, c) in white}
    for direction, following in (("Across", across), ("Down", down)):
        for start in sorted(following.keys() - following.values()):
            cells = [start]
            while cells[-1] in following:
                cells.append(following[cells[-1]])
            white.difference_update(cells)
            yield direction, cells
    for cell in sorted(white):
        yield "", [cell]
