"""Each slot's words as a path through a decision diagram: a trie with equal endings merged."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from crossword_cp.fill.encodings.letters import (
    Letters,
    allowed_words,
    columns_of,
    fills_of,
    one_letter_per_cell,
)
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.puzzle.words import WordTable
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.sat import TRUE, Formula

Node = tuple[tuple[str, int], ...]
"""A node's arcs: each has a letter, and leads to the node with that index in the next layer."""

Columns = list[dict[str, int]]


def solutions(tables: SlotTables, run: Run) -> Iterator[Choice]:
    return fills_of(*encode(tables), tables, run)


def encode(tables: SlotTables) -> tuple[Formula, Letters]:
    """letters[cell][x] is true if the cell holds x; a node or an arc, if the word runs over it."""
    formula = Formula()
    words = [allowed_words(slot) for slot in tables.slots]
    letters = one_letter_per_cell(formula, tables, words)
    columns = [columns_of(slot, letters) for slot in tables.slots]
    diagrams: dict[tuple[WordTable, int], list[list[Node]]] = {}
    for slot, table, literals in zip(tables.slots, words, columns, strict=True):
        if (key := (slot.word_table, slot.allowed)) not in diagrams:
            diagrams[key] = diagram(table.values(), len(slot.cells))
        require_path(formula, diagrams[key], literals, slot.label)
    for group in tables.all_different:
        for one, other in combinations(group, 2):
            if tables.slots[one].allowed & tables.slots[other].allowed:
                require_a_difference(formula, columns[one], columns[other])
    return formula, letters


def diagram(words: Iterable[str], length: int) -> list[list[Node]]:
    """Build the layers, from the last. Beginnings that have the same endings share a node."""
    node_after = dict.fromkeys(sorted(words), 0)
    layers = []
    for _ in range(length):
        arcs = defaultdict(list)
        for beginning, node in node_after.items():
            arcs[beginning[:-1]].append((beginning[-1], node))
        nodes: dict[Node, int] = {}
        node_after = {text: nodes.setdefault(tuple(out), len(nodes)) for text, out in arcs.items()}
        layers.append(list(nodes))
    return layers[::-1]


def require_path(formula: Formula, layers: list[list[Node]], columns: Columns, label: str) -> None:
    """An arc implies its ends and its letter; each of those implies one of its arcs."""
    nodes = [[TRUE], *([formula.variable() for _ in layer] for layer in layers[1:]), [TRUE]]
    formula.label(
        (variable, f"{label} is at node {node} after {column} letters")
        for column, variables in enumerate(nodes)
        for node, variable in enumerate(variables)
    )
    for layer, literals, here, there in zip(layers, columns, nodes, nodes[1:], strict=False):
        arriving: list[list[int]] = [[] for _ in there]
        spelling: dict[str, list[int]] = {letter: [] for letter in literals}
        for source, node in zip(here, layer, strict=False):
            leaving = [formula.variable() for _ in node]
            for arc, (letter, target) in zip(leaving, node, strict=True):
                implied = (source, there[target], literals[letter])
                formula.clauses += [[-arc, literal] for literal in implied if literal != TRUE]
                arriving[target].append(arc)
                spelling[letter].append(arc)
            formula.add(-source, *leaving)
        for target, arcs in zip(there, arriving, strict=True):
            formula.add(-target, *arcs)
        for letter, arcs in spelling.items():
            formula.add(-literals[letter], *arcs)


def require_a_difference(formula: Formula, one: Columns, other: Columns) -> None:
    """A diagram has no variable for a whole word, so two slots must differ in some column."""
    differs = [formula.variable() for _ in one]
    formula.add(*differs)
    for variable, mine, theirs in zip(differs, one, other, strict=True):
        formula.clauses += [[-variable, -mine[x], -theirs[x]] for x in mine if x in theirs]
