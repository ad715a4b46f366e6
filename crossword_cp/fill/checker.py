"""Check a fill against the rules. It finds entries itself and shares nothing with the encodings."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, combinations
from operator import itemgetter

from crossword_cp.fill.problem import FillProblem, SlotRule, min_score_for, pattern_test
from crossword_cp.lexicon.roots import Roots
from crossword_cp.lexicon.screen import is_offensive
from crossword_cp.puzzle.grid import BLOCK, EITHER, EMPTY, Cell, Grid
from crossword_cp.puzzle.words import parts


class FillChecker:
    """Prepared once for a grid, since a listing may check millions of its fills."""

    def __init__(self, problem: FillProblem) -> None:
        self._problem = problem
        given = problem.grid
        entries = list(_entries(given))
        self._labels = [label for _, label, _ in entries]
        names = [name for name, _, _ in entries]
        self._rules = [problem.rules.get(name) for name in names]
        places = [run for _, _, run in entries]
        self._given = self._texts(given)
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

    def _texts(self, grid: Grid) -> list[str]:
        """List each cell's text, row by row, and then the second value of each two-letter cell."""
        texts = list(chain.from_iterable(grid.cells))
        for (r, c), pair in self._problem.grid.pairs.items():
            texts[r * grid.width + c], _, second = grid[r, c].partition(pair.mark)
            texts.append(second or EMPTY)
        return texts

    def _describe(self, at: int) -> str:
        grid = self._problem.grid
        if (past := at - grid.height * grid.width) >= 0:
            return f"the second half of {grid.describe(list(grid.pairs)[past])}"
        return grid.describe(divmod(at, grid.width))

    def _is_typed_and_wild(self, name: str, run: list[int]) -> bool:
        """Such a slot has nothing to fill, but must still match a word."""
        is_chosen = self._problem.slots is None or name in self._problem.slots
        return is_chosen and {self._given[at] == EMPTY for at in run} == {True, False}

    def _familiarity_test(self, places: list[list[int]]) -> Callable[[Grid], bool]:
        """A quick test that passes only right fills, and most of those whose words have passed."""
        problem, typed = self._problem, "".join(self._problem.grid.rows)
        has_side_rules = problem.required or problem.pangram or problem.max_shared or self._roots
        is_plain = len(typed) == len(self._given) and not problem.rules and problem.slots is None
        is_plain = is_plain and not problem.grid.is_variety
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
        cells = self._texts(fill)
        words = ["".join(read(cells)) for read in self._readers]
        return [
            *self._cell_faults(cells),
            *self._word_faults(words),
            *self._repeats(words),
            *self._side_faults(words),
            *self._shared_roots(words),
        ]

    def _cell_faults(self, cells: list[str]) -> Iterator[str]:
        grid = self._problem.grid
        for at in self._kept:
            if cells[at] != self._given[at]:
                yield f"{self._describe(at)} has {cells[at]}, not {self._given[at]}"
        if unfilled := [at for at in self._to_fill if cells[at] in (EMPTY, BLOCK)]:
            first = self._describe(min(unfilled))
            others = f", nor have {len(unfilled) - 1} more cells" if len(unfilled) > 1 else ""
            yield f"{first} has no letter{others}"
        for second, (r, c) in enumerate(grid.pairs, grid.height * grid.width):
            first_at = r * grid.width + c
            if cells[first_at] == cells[second] and {first_at, second} & self._to_fill:
                yield f"{grid.describe((r, c))} needs two different letters"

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
        floor = min_score_for(problem, len(word), rule)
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


def _entries(grid: Grid) -> Iterator[tuple[str, str, list[int]]]:
    """Yield each entry's slot name, its label, and where its letters lie in the grid's texts."""
    firsts = {(r, c): r * grid.width + c for r, c in grid.white_cells()}
    seconds = {cell: at for at, cell in enumerate(grid.pairs, grid.height * grid.width)}
    either = {cell: at for cell, at in seconds.items() if grid.pairs[cell].mark == EITHER}
    down = firsts | {cell: at for cell, at in seconds.items() if cell not in either}
    numbers = grid.numbers
    slots = [(numbers[cells[0]], way, cells) for way, cells in _runs(grid)]
    slots += [(number, "Path", list(cells)) for number, cells in enumerate(grid.paths, 1)]
    used = set()
    for number, way, cells in slots:
        name, label = f"{number}{way[0]}", f"{number}-{way}"
        run = [(down if way == "Down" else firsts)[cell] for cell in cells]
        used.update(run)
        yield name, label, run
        if either and not either.keys().isdisjoint(cells):
            other = [either.get(cell, at) for cell, at in zip(cells, run, strict=True)]
            used.update(other)
            yield name, f"{label}'s second reading", other
    for cell, at in [*firsts.items(), *seconds.items()]:
        if at not in used:
            yield "", f"the cell at {grid.describe(cell)}", [at]


def _runs(grid: Grid) -> Iterator[tuple[str, list[Cell]]]:
    white = set() if grid.names else set(grid.white_cells())
    across = {(r, c): (r, c + 1) for r, c in white - grid.bars_right if (r, c + 1) in white}
    down = {(r, c): (r + 1, c) for r, c in white - grid.bars_below if (r + 1, c) in white}
    for direction, following in (("Across", across), ("Down", down)):
        for start in sorted(following.keys() - following.values()):
            cells = [start]
            while cells[-1] in following:
                cells.append(following[cells[-1]])
            if tuple(cells) not in grid.replaced:
                yield direction, cells
