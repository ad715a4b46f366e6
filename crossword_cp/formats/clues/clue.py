"""A clue as it was found in a list, and the notation that every kind of list shares."""

import re

from crossword_cp.puzzle import enumeration

# A length may come with a remark, as in (4, two words) or (6 letters). But (2 words) is no length.
_REMARK = r"(?i:[,;]\s*(?:\w{1,5}[- ]?(?:words?|wds?)|hyph\w*|abbr\w*)\.?\s*|letters\s*)?"
ENUMERATION = enumeration.ENUMERATION.removesuffix(r"\)") + _REMARK + r"\)"
LINKS = r"(?i:\s*(?:[,/&+]|and\b)\s*[1-9]\d{0,2}(?!\d)(?:[- ]?(?:across|down|ac|dn)\b|[ad]\b)?)+"

Line = tuple[int, str]


class Clue:
    """A numbered clue. It is `punctuated` if its number is written as `1.` or `1)`, not `1`."""

    def __init__(
        self, line: int, number: int, text: str, punctuated: bool = True, links: str | None = None
    ) -> None:
        self.line, self.number, self.text, self.punctuated = line, number, text, punctuated
        # The further entries in a label such as `1, 6 down`, each with its direction if stated.
        self.links = [
            (int(number), way.upper())
            for number, way in re.findall(r"(?i)(\d+)(?:[- ]?(?!and)([ad]))?", links or "")
        ]

    def parts(self) -> tuple[str, str, str]:
        """Give its wording with any enumeration, the enumeration alone, and its answer."""
        text, tilde, answer = self.text.rpartition(" ~ ")
        text, answer = (text, answer) if tilde else (answer, "")
        found = re.search(ENUMERATION + r'[\s",;.]*$', text)
        return text.strip(), found[1] if found else "", answer.strip()


Lists = dict[str, list[Clue]]
