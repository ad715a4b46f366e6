"""Parse clue numbers, with any lengths and answers, from a list as it was typed or pasted."""

import re

from crossword_cp.errors import InputError, located, note
from crossword_cp.formats.clues.clue import (
    BETWEEN,
    ENUMERATION,
    LINKS,
    LISTED,
    Clue,
    Line,
    Lists,
    listed,
    stray,
)
from crossword_cp.formats.clues.columns import in_one_column
from crossword_cp.formats.files import naming, tidy
from crossword_cp.puzzle.grid import DIRECTION_NAMES, MAX_SIDE
from crossword_cp.puzzle.letters import spell
from crossword_cp.puzzle.numbering import Numbering

_HEADING = re.compile(
    r"""[\s"*#=_<\[-]*(across|down|[ad](?=\s*[:=,;\t]|\s*$|\s+\d[\d\s,]*$))\b(?:[ ]clues)?
    [\s"*#=_>\]:.,;-]*(.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_INNER_HEADING = (
    r"(?<=\S)\s+(?=(?:ACROSS|DOWN)\b(?::?\s+1\b|\s*$)|(?<!\d )(?:Across|Down):?\s+1[.)]?\s)"
)
_REST = rf"\b(?P<links>{LINKS}(?=[\s.):]))?[.):]?(?P<text>.*)"
_DIRECTION_FIRST = r"\s*(?P<way>[AD])(?P<number>\d{1,4})" + _REST
_DIRECTION_SECOND = r'(?i)[\s"]*(?P<number>\d{1,4})(?P<way>[ad]|[-\s,;"]*(?:across|down))' + _REST
_MAX_LINES = 20_000
_MAX_TEXT = 1_000_000


def parse_clues(
    text: str, *, name: str = "the clue list", language: str | None = None
) -> Numbering:
    """Read an Across and a Down list: bare numbers, or whole clues under headings."""
    lists = _lists(text, name)
    with naming(name):
        return _numbering(lists, name, language)


def parse_clue_texts(text: str, name: str) -> dict[str, str]:
    """The wording of each clue that has any, without its answer, under names such as `1A`."""
    lists = _lists(text, name)
    texts = {f"{clue.number}{way}": clue.parts()[0] for way in lists for clue in lists[way]}
    return {
        slot: x for slot, x in texts.items() if not re.fullmatch(rf"(?:{ENUMERATION}|\(\))?", x)
    }


def parse_numbers(across: str, down: str, language: str | None = None) -> Numbering:
    """Read two lists such as `1,4,5`, `1(3) 4(6)` or `1=CAT 4 5`."""
    lists = {}
    for way, text in (("A", across), ("D", down)):
        heading = _HEADING.fullmatch(text)
        text = heading[2] if heading else text
        if rest := stray(text):
            option = f"--{DIRECTION_NAMES[way].lower()}"
            raise InputError(f"{option}: {rest.split()[0][:20]!r} is not a clue number")
        lists[way] = listed([(0, text)])
    return _numbering(lists, "", language)


def _lists(text: str, name: str) -> Lists:
    if len(text) > _MAX_TEXT:
        raise located(name, None, f"past the limit of {_MAX_TEXT:,} characters for a clue list")
    lines = [(n, line) for n, line in enumerate(tidy(text).split("\n"), 1) if line.strip(BETWEEN)]
    if len(lines) > _MAX_LINES:
        raise located(name, None, f"past the limit of {_MAX_LINES:,} lines for a clue list")
    # The patterns would try every way of dividing a long run of spaces.
    lines = [(n, re.sub(r"\s{20,}", " ", line)) for n, line in in_one_column(lines, name)]
    lists = _table(lines, name) or _labelled(lines) or _under_headings(lines, name)
    if any(clue.links for clues in lists.values() for clue in clues):
        from crossword_cp.formats.clues.links import add_continuations

        add_continuations(lists)
    return lists


def _numbering(lists: Lists, name: str, language: str | None) -> Numbering:
    from crossword_cp.formats.clues.links import shared_enumerations

    shared = shared_enumerations(lists)
    lengths, ranges, answers, unused = {}, {}, {}, []
    for way, clue in [(each, clue) for each in lists for clue in lists[each]]:
        slot, (_, enumeration, answer) = f"{clue.number}{way}", clue.parts()
        sizes = list(map(int, re.findall(r"\d+", enumeration)))
        if clue in shared and (sizes or clue.links):
            unused += [slot] * bool(sizes or answer)
            continue
        if answer and language:
            answers[slot] = re.sub(r"[^\W_]+", lambda word: spell(word[0], False, language), answer)
        elif answer:
            answers[slot] = answer
        if re.search(r"\.\.|to", enumeration):
            ranges[slot] = sizes[0], sizes[1]
        elif 0 < sum(sizes) <= MAX_SIDE:
            lengths[slot] = sum(sizes)
    if unused:
        note(f"{name}: a linked clue does not give its own entry's length: {', '.join(unused)}")
    across, down = ([clue.number for clue in lists.get(way, [])] for way in "AD")
    return Numbering(across, down, lengths=lengths, answers=answers, length_ranges=ranges)


def _table(lines: list[Line], name: str) -> Lists | None:
    if not any(re.search("(?i)dir|orientation", line) for _, line in lines[:10]):
        return None
    from crossword_cp.formats.clues.table import table_rows

    lists: Lists = {}
    for way, clue in sorted(table_rows(lines, name), key=lambda row: row[1].number):
        lists.setdefault(way, []).append(clue)
    return lists or None


def _labelled(lines: list[Line]) -> Lists | None:
    """Clues that each name their direction, as in `A1. clue ~ ANSWER` or `1-Across: clue`."""
    plain = sum(bool(re.match(r'[\s"*]*\d{1,4}(?:[\s.):,;"]|$)', line)) for _, line in lines)
    for pattern in map(re.compile, (_DIRECTION_FIRST, _DIRECTION_SECOND)):
        lists: Lists = {"A": [], "D": []}
        for number, line in lines:
            if (found := pattern.fullmatch(line)) and not re.match(r"\s*\^", found["text"]):
                clue = Clue(number, int(found["number"]), found["text"], links=found["links"])
                lists["D" if "d" in found["way"].lower() else "A"].append(clue)
        firsts = [clues[0].number for clues in lists.values() if clues]
        if len(firsts) == 2 and 1 in firsts and 2 * sum(map(len, lists.values())) > plain:
            return lists
    return None


def _under_headings(lines: list[Line], name: str) -> Lists:
    sections = _sections(lines)
    if len(sections) < 2:
        sections = _sections([(n, x) for n, line in lines for x in re.split(_INNER_HEADING, line)])
    if len(sections) < 2:
        cause = "expected a list headed Across and one headed Down, or two lines of numbers"
        raise located(name, None, cause)
    lists, pasted = {}, {}
    for way, section in sections.items():
        if not any(stray(line) for _, line in section):
            lists[way] = listed(section)
            continue
        for number, line in section if len(section) < 3 else ():
            if len(re.findall(LISTED, line)) > 2 and 0 < len(stray(line)) < 4:
                raise located(name, number, f"{stray(line)!r} is not a clue number")
        pasted[way] = section
    if pasted:
        from crossword_cp.formats.clues.pasted import read_pasted

        read_pasted(pasted, lists, name)
    return lists


def _sections(lines: list[Line]) -> dict[str, list[Line]]:
    """A wrapped clue may end in "down" too, so a heading that clue 1 follows is preferred."""
    starts: dict[str, tuple[bool, int, str]] = {}
    for at, (_, line) in enumerate(lines):
        heading = _HEADING.fullmatch(line)
        if heading and (not heading[2] or heading[2][0].isdigit()):
            following = heading[2] or (lines[at + 1][1] if at + 1 < len(lines) else "")
            start = (not re.match(r"\W*1\b", following), at, heading[2])
            way = heading[1][0].upper()
            starts[way] = min(starts.get(way, start), start)
    if not starts:
        numeric = [line for line in lines if not stray(line[1])]
        return {"A": numeric[:1], "D": numeric[1:]} if len(numeric) == 2 else {}
    sections = {}
    for way, (_, at, rest) in starts.items():
        end = min((other for _, other, _ in starts.values() if other > at), default=len(lines))
        sections[way] = [(lines[at][0], rest)] * bool(rest) + lines[at + 1 : end]
    return sections
