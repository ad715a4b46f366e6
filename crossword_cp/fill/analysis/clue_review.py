"""Clues that are missing, are repeated, or give an answer away."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from crossword_cp.fill.analysis.remark import Remark, about_slots
from crossword_cp.lexicon.roots import FUNCTION_WORDS, Roots
from crossword_cp.puzzle.enumeration import is_blank
from crossword_cp.puzzle.grid import Slot
from crossword_cp.puzzle.letters import spell

# A clue that only points to another, which the parts of a linked entry all have.
_POINTER = re.compile(r"see \d+\W*(across|down|a|d)?\W*|-+", re.IGNORECASE)
_SHORTEST_NOTICED_ELSEWHERE = 4


def clue_remarks(
    clues: Mapping[str, str], whole: Mapping[Slot, str], roots: Roots
) -> Iterator[Remark]:
    written = {slot: " ".join(clues.get(slot.name, "").split()) for slot in whole}
    blank = {slot: whole[slot] for slot, clue in written.items() if is_blank(clue)}
    yield from about_slots("blank clue", "blank clues", blank)
    written = {
        slot: clue
        for slot, clue in written.items()
        if slot not in blank and not _POINTER.fullmatch(clue)
    }
    users = defaultdict(list)
    for slot, clue in written.items():
        users[clue.casefold()].append(slot)
    for slots in users.values():
        if slots[1:]:
            text = f"{' and '.join(map(str, slots))} have the same clue: {written[slots[0]]}"
            yield Remark.on("repeated clue", text, slots)
    answers = {spell(entry): slot for slot, entry in whole.items()}
    for slot, clue in written.items():
        words = [word for text in re.split(r"[\s/–—-]+|['’]s\b", clue) if (word := spell(text))]
        phrases = {"".join(words[a:b]) for b in range(len(words) + 1) for a in range(b)}
        content = [word for word in words if len(word) > 1 and word not in FUNCTION_WORDS]
        answer = whole[slot]
        if spell(answer) in phrases:
            yield Remark.on(
                "answer in clue", f"the clue for {slot} has its answer, {answer}", [slot]
            )
        elif akin := [word for word in content if roots(word) & roots(answer)]:
            text = f"the clue for {slot}, {answer}, has the related word {akin[0]}"
            yield Remark.on("answer in clue", text, [slot])
        for entry in sorted(phrases.intersection(answers) - FUNCTION_WORDS - {spell(answer)}):
            if len(entry) >= _SHORTEST_NOTICED_ELSEWHERE:
                text = f"the clue for {slot} has the answer to {answers[entry]}, {entry}"
                yield Remark.on("answer in clue", text, [slot, answers[entry]])
