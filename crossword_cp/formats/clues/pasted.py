"""Find the clues in text that was pasted from a page, where lines wrap and run together."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import inf

from crossword_cp.errors import note
from crossword_cp.formats.clues.clue import ENUMERATION, LINKS, Clue, Line, Lists

_NUMBER_FIRST = re.compile(
    rf'[\s"*]*(\d{{1,4}})(?:({LINKS})(?=[\s.):])|(?![.:]\d))(?:([.):]|"?[,;\t])|\s|$)\s*(.*)'
)
_AFTER_ENUMERATION = re.compile(rf"{ENUMERATION}\s*(?=\d)")
_REFERENCE = (
    r"(?:\b(?i:see|with|and|or|of|no\.|number)|[,&#]|\b(?:Act|Apollo|Area|Big|Catch|Channel|Chapter"
    r"|Cloud|Club|Formula|Level|Part|Psalm|Route|Super|Title|Top))\s*$"
)
_DIRECTION = r"(?:Across|Down|ACROSS|DOWN)\b"
# A last line that would leave this many numbers out starts with no clue number.
_WIDEST_GAP = 8
_LONGEST_PARAGRAPH = 16_000


def read_pasted(sections: dict[str, list[Line]], lists: Lists, name: str) -> None:
    """Add the clues of `sections` to `lists`, which may already have the other direction."""
    pieces = {way: _pieces(section) for way, section in sections.items()}
    starts = {way: _candidates(pieces[way]) for way in pieces}
    doubtful: set[Clue] = set()
    for way, found in starts.items():
        lists[way] = _rising(found)
        if _is_punctuated(lists[way]):
            doubtful |= {c for c in lists[way] if not c.punctuated and c is not found[0]}
    # Numbers inside a line count towards the gap before a last clue.
    inside = {int(n) for s in pieces.values() for _, x in s for n in re.findall(r" (\d{1,4})\W", x)}
    _drop_unneeded(lists, list(pieces), doubtful, inside)
    for way in pieces:
        lists[way] = _with_wrapped_lines(lists, way, pieces[way], starts[way], name)
    _part_clues(lists, list(pieces), name)


def _pieces(section: list[Line]) -> list[Line]:
    """The lines; or, if most clues start inside one, the stretches that start with a number."""
    lines = _split_after_enumerations(section)
    stretches = []
    for number, line in lines:
        cuts = [
            len(line) - rest
            for each, rest in _inside(Clue(number, 0, line))
            if not _is_cross_reference(line[:-rest], each)
        ]
        stretches += [(number, line[a:b].strip()) for a, b in pairwise([0, *cuts, len(line)])]
    by_line, by_stretch = (len(_rising(_candidates(each))) for each in (lines, stretches))
    return stretches if by_stretch > max(1.5 * by_line, by_line + 1) else lines


def _split_after_enumerations(section: list[Line]) -> list[Line]:
    pieces = []
    for number, line in section:
        start = 0
        for found in _AFTER_ENUMERATION.finditer(line):
            if _NUMBER_FIRST.match(line[found.end() : found.end() + 50]):
                pieces.append((number, line[start : found.end()].rstrip()))
                start = found.end()
        pieces.append((number, line[start:]))
    return pieces


def _candidates(section: list[Line]) -> list[Clue | None]:
    """For each line, the clue that it would start."""
    is_csv = 2 * sum(bool(re.match(r'"?\d+"?,\D\D', line)) for _, line in section) > len(section)

    def start(number: int, line: str) -> Clue | None:
        found = _NUMBER_FIRST.fullmatch(re.sub(r"^(\d+),", r"\1;", line) if is_csv else line)
        if not found or (re.match(r"\s*\d+,\d\d\d\b", line) and not (found[2] or is_csv)):
            return None
        if not found[3] and re.fullmatch(rf"{_DIRECTION}\W*(?:{ENUMERATION})?", found[4]):
            return None
        return Clue(number, int(found[1]), found[4], bool(found[2] or found[3]), found[2])

    return [start(*line) for line in section]


def _is_punctuated(clues: list[Clue]) -> bool:
    marks = [clue.punctuated for clue in clues if not clue.links]
    return bool(marks) and 4 * sum(marks) >= 3 * len(marks)


def _rising(candidates: Iterable[Clue | None]) -> list[Clue]:
    """The longest rising selection; between equals, the one with more `1.` than bare `1`."""
    # `ends` and `best` are a staircase: a selection that ends on a higher number is no worse.
    ends: list[int] = []
    best: list[tuple[int, int, Clue]] = []
    before: dict[Clue, Clue | None] = {}
    for clue in filter(None, candidates):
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


def _drop_unneeded(lists: Lists, pasted: list[str], doubtful: set[Clue], inside: set[int]) -> None:
    """Drop lines that only happen to start with a rising number."""
    sure = {clue.number for clues in lists.values() for clue in clues if clue not in doubtful}
    for clues in lists.values():
        clues[:] = [c for c in clues if c not in doubtful or c.number not in sure]
    for clues in map(lists.__getitem__, pasted):
        others = sorted(inside.union(c.number for x in lists.values() if x is not clues for c in x))
        while len(clues) > 1:
            at = bisect_left(others, clues[-1].number + 1)
            gap = clues[-1].number - max(clues[-2].number, others[at - 1] if at else 0)
            if gap <= (1 if clues[-1] in doubtful else _WIDEST_GAP):
                break
            clues.pop()


def _with_wrapped_lines(
    lists: Lists, way: str, section: list[Line], starts: list[Clue | None], name: str
) -> list[Clue]:
    """A line that starts no clue continues the last, unless it is a clue with a mistyped number."""
    chosen, numbers = set(lists[way]), [clue.number for clue in lists[way]]
    known, is_punctuated = _numbers(lists), _is_punctuated(lists[way])

    def is_mistyped(start: Clue, last: int) -> bool:
        if start.punctuated != is_punctuated or start.number >= 1000:
            return False
        if not last:
            return numbers[0] != 1
        at = bisect_left(numbers, last + 1)
        between = range(last + 1, numbers[at] if at < len(numbers) else max(known))
        return start.text[:1].isupper() and (is_punctuated or not known.issuperset(between))

    clues: list[Clue] = []
    for (number, line), start in zip(section, starts, strict=True):
        last = clues[-1].number if clues else 0
        if start and (start in chosen or is_mistyped(start, last)):
            clues.append(start)
        elif clues:
            clues[-1].text += " " + line.strip()
            if start:
                said = f"{start.number} is read as part of clue {last}, not as a clue number"
                note(f"{name}, line {number}: {said}")
        elif start:
            note(f"{name}, line {number}: {line.strip()[:40]!r} is left out, as it is no clue")
    return clues


def _numbers(lists: Lists) -> set[int]:
    return {clue.number for clues in lists.values() for clue in clues}


def _part_clues(lists: Lists, ways: list[str], name: str) -> None:
    """Split clues that have run together, where a number inside one fits before the next."""
    known = _numbers(lists)
    inner: dict[Clue, list[Clue]] = {}
    rests: dict[Clue, int] = {}
    for clues in map(lists.__getitem__, ways):
        is_punctuated = _is_punctuated(clues)
        # Where clues end in an enumeration, those that ran together are already apart.
        is_enumerated = 2 * sum(bool(clue.parts()[1]) for clue in clues) > len(clues) > 2
        for clue, end in zip(clues, [*(c.number for c in clues[1:]), inf], strict=False):
            fitting = {
                each: rest
                for each, rest in _inside(clue)
                if clue.number < each.number < end
                and each.text
                and (each.punctuated == is_punctuated or each.links)
                and (
                    (each.number not in known and each.number < max(known))
                    or not (is_enumerated or _is_cross_reference(clue.text[:-rest], each))
                )
            }
            inner[clue] = _rising(fitting)
            rests |= fitting
    # A number that would end the puzzle must leave no gap.
    offered = known.union(each.number for found in inner.values() for each in found)
    last = max(known, default=0)
    while last + 1 in offered:
        last += 1
    bare = []
    for way in ways:
        parted = []
        for clue in lists[way]:
            found = [each for each in inner[clue] if each.number <= last]
            for before, after in zip([clue, *found], found, strict=False):
                before.text = before.text[: len(before.text) - rests[after]].rstrip()
            parted += [clue, *found]
            bare += [f"{each.number}{way}" for each in found if not each.punctuated]
        lists[way] = parted
    if bare:
        shown = ", ".join(bare[:8]) + ", ..." * (len(bare) > 8)
        note(f"{name}: read as clues that start in the middle of a line: {shown}")


def _inside(clue: Clue) -> Iterator[tuple[Clue, int]]:
    """Each clue that could start inside this one, and how much of the text it would take."""
    # Each takes a copy of the rest of the text.
    if len(clue.text) > _LONGEST_PARAGRAPH:
        return
    for at in (found.start() for found in re.finditer(r"(?<=\s)\d", clue.text)):
        if found := _NUMBER_FIRST.fullmatch(clue.text, at):
            each = Clue(clue.line, int(found[1]), found[4], bool(found[3]), found[2])
            yield each, len(clue.text) - at


def _is_cross_reference(before: str, clue: Clue) -> bool:
    """Whether the number belongs to the sentence around it, as in "See 5" or "Apollo 13"."""
    if clue.punctuated:
        return bool(re.search(r"(?i)\bsee\s*$", before[-20:]))
    is_needed = re.search(_REFERENCE, before[-20:]) or re.match(_DIRECTION, clue.text)
    return bool(is_needed) or clue.text[:1].islower()
