"""`impossible` and `complete` are held to brute force, over every placement of the theme."""

import random
from itertools import product

import brute_force
import pytest
from random_problems import all_layouts

from crossword_cp import Design, InputError, WordList, generate

pytestmark = pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")
SYMMETRIES = ["rotational", "rotational", "left-right", "up-down", "diagonal-top-left", "none"]


def random_design(rng):
    """A small design that `generate` accepts. With two letters, crossings often clash."""
    while True:
        symmetry = rng.choice(SYMMETRIES)
        side = 4 if symmetry == "none" else 5
        lengths = [rng.randint(3, side) for _ in range(rng.randint(2, 3))]
        theme = list(dict.fromkeys("".join(rng.choices("AB", k=length)) for length in lengths))
        pins = {rng.choice(theme): (rng.randrange(side), None)} if rng.random() < 0.4 else {}
        down = [word for word in theme if rng.random() < 0.35]
        options = {"theme": theme, "down": down, "pins": pins, "any_order": rng.random() < 0.2}
        try:
            generate(design := Design(side, side, symmetry=symmetry, **options))
            return design
        except InputError:
            continue


def themed_patterns(design, any_order):
    """Every legal layout, with the theme's letters in it in every way that the design allows."""
    for rows in all_layouts(design.rules()):
        slots = [tuple(slot) for slot in brute_force.slots(rows)]
        places = [
            [
                slot
                for slot in slots
                if len(slot) == len(word)
                and (slot[0][1] == slot[1][1]) == (word in design.down)
                and design.pins.get(word, (slot[0][0],))[0] == slot[0][0]
            ]
            for word in design.theme
        ]
        for chosen in product(*places):
            across = [slot for slot in chosen if slot[0][0] == slot[1][0]]
            typed = {x for both in zip(chosen, design.theme) for x in zip(*both)}  # noqa: B905
            letters = dict(typed)
            is_in_order = any_order or design.any_order or design.pins or across == sorted(across)
            if is_in_order and len(letters) == len(typed) and len(set(chosen)) == len(chosen):
                yield tuple(
                    "".join(letters.get((r, c), text) for c, text in enumerate(row))
                    for r, row in enumerate(rows)
                )


def fills(pattern, design, words):
    """The fills in which every entry but the theme's is listed, and none is repeated."""
    for fill in brute_force.fills(pattern, words, False):
        entries = ["".join(fill[r][c] for r, c in slot) for slot in brute_force.slots(pattern)]
        if len(set(entries)) == len(entries) and set(entries) <= {*words, *design.theme}:
            yield fill


def test_a_design_is_impossible_only_if_no_placement_has_a_pattern():
    outcomes = set()
    for seed in range(40):
        design = random_design(random.Random(seed))
        search = generate(design, limit=1)
        found = {grid.rows for grid in search}
        assert found <= set(themed_patterns(design, any_order=True)), design
        assert found or not any(themed_patterns(design, any_order=False)), design
        assert search.summary.status == ("solved" if found else "impossible")
        remarks = [remark for designed in search.designed for remark in designed.remarks]
        outcomes.add("moved" if "symmetric places" in str(remarks) else search.summary.status)
    assert outcomes == {"solved", "moved", "impossible"}


def test_a_design_is_impossible_only_if_no_placement_has_a_fill():
    outcomes = set()
    for seed in range(14):
        rng = random.Random(seed)
        design = random_design(rng)
        words = sorted({"".join(rng.choices("AB", k=rng.randint(3, 5))) for _ in range(4 * seed)})
        search = generate(design, WordList(words), limit=1, no_shared_roots=False, screen=False)
        found = list(search)
        patterns = themed_patterns(design, any_order=bool(found))
        assert bool(found) == any(any(fills(each, design, words)) for each in patterns), design
        outcomes.add(search.summary.status)
    assert outcomes == {"solved", "impossible"}


@pytest.mark.parametrize(("theme", "is_complete"), [(["AAAA"], True), (["AAAA", "BBBB"], False)])
def test_a_listing_is_complete_only_if_it_has_every_placement(theme, is_complete):
    design = Design(5, 4, theme=theme, symmetry="up-down")
    search = generate(design)
    found = {grid.rows for grid in search}
    assert found and (found == set(themed_patterns(design, False))) == is_complete
    assert search.summary.complete == is_complete
