"""Parse clue numbers, with any lengths and answers, from a list as it was typed or pasted."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from crossword_cp.errors import InputError, located, note
from crossword_cp.formats.files import tidy
from crossword_cp.puzzle.grid import DIRECTION_NAMES, MAX_SIDE
from crossword_cp.puzzle.numbering import Numbering

_LENGTH = r"\(\s*(\d{1,2}(?:\s*[-,/ ]\s*\d{1,2})*)\s*\)"
_LISTED = re.compile(rf"(\d{{1,9}})\.?(?:\s*{_LENGTH})?(?:\s*=\s*(\w+))?")
_BETWEEN = ' \t,;[]"'
_HEADING = re.compile(
    r"""[\s"*#=_<\[-]*(across|down|[ad](?=\s*[:=,;\t]|\s*$|\s+\d[\d\s,]*$))\b(?:[ ]clues)?
    [\s"*#=_>\]:.,;-]*(.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER_FIRST = re.compile(r'[\s"*]*(\d{1,4})(?:([.):]|"?[,;\t])(?!\d)|\s|$)\s*(.*)')
_DIRECTION_FIRST = re.compile(r"\s*(?P<way>[AD])(?P<number>\d{1,4})\b[.):]?(?P<text>.*)")
_DIRECTION_SECOND = re.compile(
    r"[\s\"]*(?P<number>\d{1,4})(?P<way>[ad]|[-\s,;\"]*(?:across|down))\b[.):]?(?P<text>.*)",
    re.IGNORECASE,
)
_MAX_LINES = 20_000
_MAX_TEXT = 1_000_000
# In a pasted list, a last line that would leave this many numbers out starts with no clue number.
_WIDEST_GAP = 8

_Line = tuple[int, str]


@dataclass(eq=False)
class _Clue:
    line: int
    number: int
    text: str
    punctuated: bool = True


def parse_clues(text: str, *, name: str = "the clue list") -> Numbering:
    """Read an Across and a Down list: bare numbers, or whole clues under headings."""
    lists = _lists(text, name)
    try:
        return _numbering(lists)
    except InputError as error:
        raise located(name, None, str(error)) from None


def parse_clue_texts(text: str, name: str) -> dict[str, str]:
    """The wording of each clue that has any, without its answer, under names such as `1A`."""
    texts = {
        f"{clue.number}{way}": clue.text.rsplit(" ~ ", 1)[0].strip()
        for way, clues in _lists(text, name).items()
        for clue in clues
    }
    return {
        slot: text
        for slot, text in texts.items()
        if not re.fullmatch(rf"(?:{_LENGTH}|\(\))?", text)
    }


def parse_numbers(across: str, down: str) -> Numbering:
    """Read two lists such as `1,4,5`, `1(3) 4(6)` or `1=CAT 4 5`."""
    lists = {}
    for way, text in (("A", across), ("D", down)):
        heading = _HEADING.fullmatch(text)
        text = heading[2] if heading else text
        if stray := _stray(text):
            option = f"--{DIRECTION_NAMES[way].lower()}"
            raise InputError(f"{option}: {stray.split()[0][:20]!r} is not a clue number")
        lists[way] = _listed([(0, text)])
    return _numbering(lists)


def _lists(text: str, name: str) -> dict[str, list[_Clue]]:
    if len(text) > _MAX_TEXT:
        raise located(name, None, f"past the limit of {_MAX_TEXT:,} characters for a clue list")
    # The patterns would try every way of dividing a long run of spaces.
    text = re.sub(r"[^\S\n]{20,}", " ", tidy(text))
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip(_BETWEEN)]
    if len(lines) > _MAX_LINES:
        raise located(name, None, f"past the limit of {_MAX_LINES:,} lines for a clue list")
    return _table(lines, name) or _labelled(lines) or _under_headings(lines, name)


def _numbering(lists: dict[str, list[_Clue]]) -> Numbering:
    lengths, answers = {}, {}
    for way, clues in lists.items():
        for clue in clues:
            text, tilde, answer = clue.text.rpartition(" ~ ")
            if tilde and answer.strip():
                answers[f"{clue.number}{way}"] = answer
            if found := re.search(_LENGTH + r'[\s",;]*$', text if tilde else clue.text):
                length = sum(map(int, re.findall(r"\d+", found[1])))
                if 0 < length <= MAX_SIDE:
                    lengths[f"{clue.number}{way}"] = length
    across, down = ([clue.number for clue in lists.get(way, [])] for way in "AD")
    return Numbering(across, down, lengths=lengths, answers=answers)


def _table(lines: list[_Line], name: str) -> dict[str, list[_Clue]] | None:
    from crossword_cp.formats.clues.table import table_rows

    lists: dict[str, list[_Clue]] = {}
    for line, way, number, text in sorted(table_rows(lines, name), key=lambda row: row[2]):
        lists.setdefault(way, []).append(_Clue(line, number, text))
    return lists or None


def _labelled(lines: list[_Line]) -> dict[str, list[_Clue]] | None:
    """Clues that each name their direction, as in `A1. clue ~ ANSWER` or `1-Across: clue`."""
    for pattern in (_DIRECTION_FIRST, _DIRECTION_SECOND):
        lists: dict[str, list[_Clue]] = {"A": [], "D": []}
        for number, line in lines:
            if (found := pattern.fullmatch(line)) and not re.match(r"\s*\^", found["text"]):
                way = "D" if "d" in found["way"].lower() else "A"
                lists[way].append(_Clue(number, int(found["number"]), found["text"]))
        plain = sum(bool(_NUMBER_FIRST.fullmatch(line)) for _, line in lines)
        labelled = len(lists["A"]) + len(lists["D"])
        if all(clues and clues[0].number == 1 for clues in lists.values()) and 2 * labelled > plain:
            return lists
    return None


def _under_headings(lines: list[_Line], name: str) -> dict[str, list[_Clue]]:
    sections = _sections(lines)
    if len(sections) < 2:
        cause = "expected a list headed Across and one headed Down, or two lines of numbers"
        raise located(name, None, cause)
    lists, pasted, doubtful = {}, [], []
    for way, section in sections.items():
        if not any(_stray(line) for _, line in section):
            lists[way] = _listed(section)
            continue
        for number, line in section:
            if len(_LISTED.findall(line)) > 2 and len(section) < 3 and len(_stray(line)) < 4:
                raise located(name, number, f"{_stray(line)!r} is not a clue number")
        lists[way] = _rising(_candidates(section))
        pasted.append(way)
        punctuated = sum(clue.punctuated for clue in lists[way])
        if 4 * punctuated >= 3 * len(lists[way]):
            doubtful += [
                clue for clue in lists[way] if not clue.punctuated and clue.line > section[0][0]
            ]
    _drop_unneeded(lists, pasted, set(doubtful))
    for way in pasted:
        _join_wrapped_lines(lists[way], sections[way], name)
    return lists


def _sections(lines: list[_Line]) -> dict[str, list[_Line]]:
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
        numeric = [line for line in lines if not _stray(line[1])]
        return {"A": numeric[:1], "D": numeric[1:]} if len(numeric) == 2 else {}
    sections = {}
    for way, (_, at, rest) in starts.items():
        end = min((other for _, other, _ in starts.values() if other > at), default=len(lines))
        sections[way] = [(lines[at][0], rest)] * bool(rest) + lines[at + 1 : end]
    return sections


def _stray(text: str) -> str:
    """What is left of a line without its numbers, lengths and separators."""
    return _LISTED.sub(" ", text).strip(_BETWEEN)


def _listed(lines: list[_Line]) -> list[_Clue]:
    return [
        _Clue(line, int(number), f"({length}) ~ {answer}")
        for line, text in lines
        for number, length, answer in _LISTED.findall(text)
    ]


def _candidates(section: list[_Line]) -> list[_Clue]:
    if len(section) == 1:
        number, paragraph = section[0]
        section = [(number, part) for part in re.split(r"\s(?=\d+[.)]\s)", paragraph)]
    return [
        _Clue(number, int(found[1]), found[3], punctuated=bool(found[2]))
        for number, line in section
        if (found := _NUMBER_FIRST.fullmatch(line))
    ]


def _rising(candidates: list[_Clue]) -> list[_Clue]:
    """The longest rising selection; between equals, the one with more `1.` than bare `1`."""
    # `ends` and `best` are a staircase: a selection that ends on a higher number is no worse.
    ends: list[int] = []
    best: list[tuple[int, int, _Clue]] = []
    before: dict[_Clue, _Clue | None] = {}
    for clue in candidates:
        at = bisect_left(ends, clue.number)
        size, punctuated, before[clue] = best[at - 1] if at else (0, 0, None)
        merit, stop = (size + 1, punctuated + clue.punctuated), at
        if ends[at : at + 1] == [clue.number] and best[at][:2] >= merit:
            continue
        while stop < len(best) and best[stop][:2] < merit:
            stop += 1
        ends[at:stop], best[at:stop] = [clue.number], [(*merit, clue)]
    chosen, last = [], max(best, key=lambda each: each[:2])[2] if best else None
    while last:
        chosen.append(last)
        last = before[last]
    return chosen[::-1]


def _drop_unneeded(lists: dict[str, list[_Clue]], pasted: list[str], doubtful: set[_Clue]) -> None:
    """Drop lines that only happen to start with a rising number."""
    sure = {clue.number for clues in lists.values() for clue in clues if clue not in doubtful}
    for clues in lists.values():
        clues[:] = [c for c in clues if c not in doubtful or c.number not in sure]
    for clues in map(lists.__getitem__, pasted):
        others = sorted(c.number for each in lists.values() if each is not clues for c in each)
        while len(clues) > 1:
            at = bisect_left(others, clues[-1].number + 1)
            gap = clues[-1].number - max(clues[-2].number, others[at - 1] if at else 0)
            if gap <= (1 if clues[-1] in doubtful else _WIDEST_GAP):
                break
            clues.pop()


def _join_wrapped_lines(clues: list[_Clue], section: list[_Line], name: str) -> None:
    starting, current = {clue.line: clue for clue in clues}, None
    for number, line in section:
        if number in starting:
            current = starting[number]
        elif current:
            current.text += " " + line.strip()
            if found := _NUMBER_FIRST.fullmatch(line):
                note(
                    f"{name}, line {number}: {found[1]} is read as part of clue {current.number}, "
                    "not as a clue number"
                )
