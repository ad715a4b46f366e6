"""Stacks, cheaters, open themelesses, small grids and lattices with a message round the edge."""

import pytest
from random_problems import all_layouts

import crossword_cp as cw
from crossword_cp.fill.editing import count_cheaters

pytestmark = pytest.mark.filterwarnings("ignore::crossword_cp.InputWarning")


def has_stack(rows, depth, length):
    return any(
        all(row[left : left + length] == "." * length for row in rows[top : top + depth])
        for top in range(len(rows) - depth + 1)
        for left in range(len(rows[0]))
    )


def designed(design, words=None, seed=0):
    search = cw.generate(design, words, limit=1, seed=seed, jobs=1)
    search.last()
    return search.designed[0]


@pytest.mark.parametrize(
    ("stack", "cheaters", "symmetry"),
    [((3, 5), None, "rotational"), (None, 2, "rotational"), ((4, 4), 3, "left-right")],
)
def test_the_listing_has_just_the_patterns_that_keep_the_rules(stack, cheaters, symmetry):
    design = cw.Design(5, 5, symmetry=symmetry, stack=stack, cheaters=cheaters)
    legal = {tuple(rows) for rows in all_layouts(design.rules())}
    expected = {
        rows
        for rows in legal
        if (stack is None or has_stack(rows, *stack))
        and (cheaters is None or count_cheaters(cw.Grid(rows)) <= cheaters)
    }
    search = cw.generate(design)
    assert {grid.rows for grid in search} == expected and search.summary.complete
    assert {rows for rows in legal if design.allows(cw.Grid(rows))} == expected
    assert 0 < len(expected) < len(legal)


@pytest.mark.parametrize(
    ("rule", "cause"), [({"stack": (4, 5)}, "a stack of 4"), ({"cheaters": 1}, "at most 1 cheater")]
)
def test_a_proof_names_the_rule(rule, cause):
    summary = cw.generate(cw.Design(5, 5, blocks=(2, 9), **rule)).last().summary
    assert summary.status == cw.Status.IMPOSSIBLE and cause in summary.reason


def test_the_command_takes_a_stack_and_a_cap(cli):
    rows = cli("generate", "--stack", "3x15", "--cheaters", "0", "--jobs", "1").out.split()
    assert has_stack(rows, 3, 15) and count_cheaters(cw.Grid(rows)) == 0


def test_a_stack_leaves_room_for_the_theme():
    design = cw.Design(theme=["SNOWLEOPARD", "THUNDERBIRD"], stack=(3, 10), cheaters=2)
    grid = designed(design).grid
    assert design.allows(grid) and set(design.theme) <= set(map(grid.entry, grid.slots))


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"stack": (3, 16)}, "3 to 15 letters"),
        ({"stack": (1, 10)}, "2 to 15 entries"),
        ({"stack": (3, 10), "style": "british"}, "american"),
        ({"cheaters": -1}, "0 or more"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(keywords, cause):
    with pytest.raises(cw.InputError, match=cause):
        cw.Design(**keywords)


@pytest.mark.parametrize(("entries", "most_blocks"), [(70, 30), (56, 44)])
def test_a_themeless_has_as_few_blocks_as_a_published_one(entries, most_blocks):
    found = designed(cw.Design(entries=(entries, entries)))
    assert found.entries == entries and found.blocks <= most_blocks


def test_a_themeless_with_few_blocks_is_filled():
    found = designed(cw.Design(entries=(70, 70)), cw.read_words())
    assert found.blocks <= 30 and "." not in str(found.grid) and len(found.objections) <= 2


def test_seeds_give_a_7x7_various_patterns():
    found = [designed(cw.Design(7, 7), seed=seed) for seed in range(10)]
    assert len({each.pattern for each in found}) >= 4
    assert sum(each.threes <= 6 for each in found) >= 4


@pytest.mark.parametrize("between", ".#")
def test_a_message_round_a_lattice_lies_in_unchecked_cells(between):
    top, bottom = (between.join(["", *word, ""]) for word in ("SECRETS", "MESSAGE"))
    rows = [top]
    for left, right in zip("AROUNDT", "HEEDGES", strict=True):
        rows += [left + "." * 13 + right, between + "." * 13 + between]
    template = cw.Grid([*rows[:-1], bottom])
    found = designed(cw.Design(style="british", template=template))
    assert found.grid.rows[0] == "#S#E#C#R#E#T#S#" and found.blocks <= 81
    assert "".join(row[0] for row in found.grid.rows) == "#A#R#O#U#N#D#T#"
