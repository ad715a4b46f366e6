"""Parse clue numbers, with any lengths and answers, from a list as it was typed or pasted."""

import re
from bisect import insort

from crossword_cp.errors import InputError, located, note
from crossword_cp.formats.clues.clue import ENUMERATION, LINKS, Clue, Line, Lists
from crossword_cp.formats.clues.columns import in_one_column, read_table
from crossword_cp.formats.clues.pasted import read_pasted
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
_LISTED = rf"(\d{{1,9}})\.?(?:\s*{ENUMERATION})?(?:\s*=\s*([\w?.*…]+))?"
_BETWEEN = ' \t,;[]"'
_FOOTER = re.compile(
    r"""\s*(?:(?:\w+['’]s\ )?(?:solutions?|answers?)\b.{0,40}\b(?:page\ \w?\d|p\.\ ?\d|tomorrow)
    |(?:©|copyright)[\s©]*\d{4}|page\ \d+(?:\ of\ \d+)?\s*$|https?://)""",
    re.IGNORECASE | re.VERBOSE,
)
_MAX_LINES = 20_000
_MAX_TEXT = 1_000_000
_SEE = r"\W*see (?:clue )?(\d{1,4})[- ]?(?:(a|ac|across|d|dn|down)\b)?[\W\d]*"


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
        if rest := _stray(text):
            option = f"--{DIRECTION_NAMES[way].lower()}"
            raise InputError(f"{option}: {rest.split()[0][:20]!r} is not a clue number")
        lists[way] = _listed([(0, text)])
    return _numbering(lists, "", language)


def _lists(text: str, name: str) -> Lists:
    if len(text) > _MAX_TEXT:
        raise located(name, None, f"past the limit of {_MAX_TEXT:,} characters for a clue list")
    lines = [(n, line) for n, line in enumerate(tidy(text).split("\n"), 1) if line.strip(_BETWEEN)]
    if len(lines) > _MAX_LINES:
        raise located(name, None, f"past the limit of {_MAX_LINES:,} lines for a clue list")
    # The patterns would try every way of dividing a long run of spaces.
    lines = [(n, re.sub(r"\s{20,}", " ", line)) for n, line in in_one_column(lines, name)]
    lists = read_table(lines, name) or _labelled(lines) or _under_headings(lines, name)
    _add_continuations(lists)
    return lists


def _numbering(lists: Lists, name: str, language: str | None) -> Numbering:
    shared = _shared_enumerations(lists)
    lengths, ranges, answers, unused = {}, {}, {}, []
    for way, clue in [(each, clue) for each in lists for clue in lists[each]]:
        slot, (_, enumeration, answer) = f"{clue.number}{way}", clue.parts()
        sizes = list(map(int, re.findall(r"\d+", enumeration)))
        if clue in shared and (sizes or clue.links):
            if sizes or answer:
                unused.append(slot)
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
    for way, lines_under in sections.items():
        section = _without_footers(lines_under, name)
        if not any(_stray(line) for _, line in section):
            lists[way] = _listed(section)
            continue
        for number, line in section if len(section) < 3 else ():
            if len(re.findall(_LISTED, line)) > 2 and 0 < len(_stray(line)) < 4:
                raise located(name, number, f"{_stray(line)!r} is not a clue number")
        pasted[way] = section
    read_pasted(pasted, lists, name)
    return lists


def _without_footers(section: list[Line], name: str) -> list[Line]:
    """Leave out the lines that belong to the page, and would be read as the end of a clue.

    They are known by their wording or, after the last clue, by being set apart from it.
    """
    numbered = [at for at, (_, line) in enumerate(section) if re.search(r"^\W*\d", line)]
    end = len(section)
    for at in range(numbered[-1] + 1 if numbered else end, end):
        (before, clue), (number, line) = section[at - 1], section[at]
        is_apart = number > before + 1 and not line.strip()[0].islower()
        has_ended = re.search(rf"{ENUMERATION}\s*$", clue) and not re.match(r"\s*[~(]", line)
        # A number may stand above its wording, and a line may hold clues that ran together.
        is_bare = re.fullmatch(r"\W*\d+\W*", clue)
        if (is_apart or has_ended) and not is_bare and not re.search(r"\s\d+[.)]?\s+[A-Z]", line):
            end = at
            break
    kept = []
    for at, (number, line) in enumerate(section):
        if at < end and not _FOOTER.match(line):
            kept.append((number, line))
        else:
            note(f"{name}, line {number}: {line.strip()[:40]!r} is left out, as it is no clue")
    return kept


def _sections(lines: list[Line]) -> dict[str, list[Line]]:
    """Split at the headings. One that clue 1 follows wins, as a wrapped clue may end in "down"."""
    starts: dict[str, tuple[bool, int, str]] = {}
    for at, (_, line) in enumerate(lines):
        heading = _HEADING.fullmatch(line)
        if heading and (not heading[2] or heading[2][0].isdigit()):
            following = heading[2] or (lines[at + 1][1] if at + 1 < len(lines) else "")
            start = (not re.match(r"\W*1\b", following), at, heading[2])
            way = heading[1][0].upper()
            starts[way] = min(starts.get(way, start), start)
    if not starts:
        numeric = [line for line in lines if not _stray(line[1])]
        return {"A": numeric[:1], "D": numeric[1:]} if len(numeric) == 2 else {}
    sections = {}
    for way, (_, at, rest) in starts.items():
        end = min((other for _, other, _ in starts.values() if other > at), default=len(lines))
        sections[way] = [(lines[at][0], rest)] * bool(rest) + lines[at + 1 : end]
    return sections


def _stray(text: str) -> str:
    """What is left of a line without its numbers, lengths and separators."""
    return re.sub(_LISTED, " ", text).strip(_BETWEEN)


def _listed(lines: list[Line]) -> list[Clue]:
    """Read bare numbers, each perhaps with a length or an answer, as clues with no wording."""
    return [
        Clue(line, int(number), f"({length}) ~ {answer}")
        for line, text in lines
        for number, length, answer in re.findall(_LISTED, text)
    ]


def _add_continuations(lists: Lists) -> None:
    """Add the clue `6 See 1` for the 6 of `1, 6`, since some papers leave it out."""
    numbered = {way: {clue.number: clue for clue in lists.get(way, [])} for way in "AD"}
    last = max((number for way in "AD" for number in numbered[way]), default=0)
    for way, first in [(way, clue) for way, clues in lists.items() for clue in clues]:
        for number, stated in first.links:
            other = numbered["D" if way == "A" else "A"].get(number)
            if number in numbered[stated or way] or number > last + len(first.links):
                continue
            if stated or other is None or not _pointer(other):
                clue = Clue(first.line, number, f"See {first.number} {DIRECTION_NAMES[way]}")
                insort(lists.setdefault(stated or way, []), clue, key=lambda each: each.number)
                numbered[stated or way][number] = clue


def _shared_enumerations(lists: Lists) -> set[Clue]:
    """The clues whose enumeration, and any answer, may be that of several entries."""
    numbered = {(way, clue.number): clue for way, clues in lists.items() for clue in clues}
    shared = {clue for clue in numbered.values() if clue.links}
    for clue in numbered.values():
        if not (found := _pointer(clue)):
            continue
        own = clue.parts()[1]
        ways = found[2][0].upper() if found[2] else "AD"
        firsts = [first for each in ways if (first := numbered.get((each, int(found[1]))))]
        if labelled := [f for f in firsts if clue.number in (number for number, _ in f.links)]:
            firsts = labelled
        for first in firsts:
            if own == first.parts()[1] and not own.isdigit():
                shared |= {first, clue}
            elif not own:
                shared.add(first)
    return shared


def _pointer(clue: Clue) -> re.Match[str] | None:
    return re.fullmatch(_SEE, clue.parts()[0][:100], re.IGNORECASE)
