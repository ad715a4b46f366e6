"""Read a Qxw deck, in which each line names the cells of one slot.

Qxw calls a slot a word, and a cell an entry. Directives start with a dot, and those that choose
dictionaries last until the end of their block, which `{` and `}` enclose.
"""

import re
from dataclasses import dataclass, field

from crossword_cp.errors import InputError, located, note
from crossword_cp.formats.files import Source, decode, read_bytes, source_name, tidy, unpack
from crossword_cp.puzzle.letters import Spelling

_SHORT_FORMS = {
    "AF": "ANSWERFILTER",
    "AL": "ALPHABET",
    "DI": "DICTIONARY",
    "EM": "ENTRYMETHOD",
    "FF": "FILEFILTER",
    "MA": "MESSAGEALLOCATE",
    "MC": "MESSAGECONSTRAINTS",
    "ME": "MESSAGE",
    "PI": "PLUGIN",
    "RA": "RANDOM",
    "TD": "TREATMENTDISABLE",
    "TE": "TREATMENTENABLE",
    "TR": "TREATMENT",
    "TW": "TREATEDANSWERMUSTBEAWORD",
    "UD": "USEDICTIONARY",
    "UN": "UNIQUE",
}
_CLASSES = {"@": "AEIOU", "#": "B-DF-HJ-NP-TV-Z"}
_CONSTRAINT = re.compile(r"\[\^?(?:[^\W_](?:-[^\W_])?|[@#])+\]|[^\W_]|[.?@#]")
_MAX_PLACES = 50_000


@dataclass
class Deck:
    """What a deck says."""

    slots: list[list[str]] = field(default_factory=list)
    uses: list[str] = field(default_factory=list)
    """For each slot, the digits of the dictionaries that it takes its words from."""
    dictionaries: dict[str, str] = field(default_factory=dict)
    """The file that each digit stands for."""
    letters: dict[str, str] = field(default_factory=dict)
    choices: dict[str, list[str]] = field(default_factory=dict)
    """The sets of letters, such as `[AEIOU]`, that each of these cells must keep to."""
    is_unique: bool = True


def read_qxd(path: Source, spelling: Spelling, charset: str | None) -> Deck:
    name = source_name(path)
    text = tidy(decode(unpack(read_bytes(path), name), name, charset=charset))
    if len(text.split()) > _MAX_PLACES:
        raise located(name, None, f"past the limit of {_MAX_PLACES:,} names in a deck")
    reader = _Reader(name, spelling)
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        try:
            reader.read(line)
        except InputError as error:
            raise located(name, number, str(error)) from None
    return reader.finished()


class _Reader:
    def __init__(self, name: str, spelling: Spelling) -> None:
        self._name, self._spelling, self._deck = name, spelling, Deck()
        # The dictionaries in use in the deck, and then in each block that is open.
        self._uses = ["1"]

    def read(self, line: str) -> None:
        # A comment may follow a brace, but not a slot's cells.
        line = re.sub(r"^([{}])\s+#.*", r"\1", line)
        if line.startswith("."):
            self._directive(line)
        elif line == "{":
            self._uses.append(self._uses[-1])
        elif line == "}":
            if len(self._uses) == 1:
                raise InputError("this } closes no block")
            self._uses.pop()
        elif line and not line.startswith("#"):
            self._slot(line.split())

    def finished(self) -> Deck:
        deck = self._deck
        if len(self._uses) > 1:
            raise located(self._name, None, "a block that opens with { is never closed")
        if not deck.slots:
            raise located(self._name, None, "the deck has no slots")
        if unnamed := set("".join(deck.uses)) - {"1", *deck.dictionaries}:
            raise located(self._name, None, f"no .DICTIONARY names dictionary {min(unnamed)}")
        for cell, letter in deck.letters.items():
            for choice in deck.choices.pop(cell, []):
                if not re.fullmatch(choice, letter):
                    raise located(self._name, None, f"cell {cell} is both {letter} and {choice}")
        return deck

    def _directive(self, line: str) -> None:
        word, *rest = line.split(maxsplit=1)
        keyword, value = word[1:].upper(), "".join(rest)

        def argument(form: str, example: str) -> re.Match[str]:
            if found := re.fullmatch(rf"{form}(?:\s+#.*)?", value):
                return found
            raise InputError(f"{word} is written as in {word} {example}")

        match keyword := _SHORT_FORMS.get(keyword, keyword):
            case "DICTIONARY":
                found = argument(r"([1-9])\s+(.+)", "1 words.txt")
                self._deck.dictionaries[found[1]] = found[2]
            case "USEDICTIONARY":
                self._uses[-1] = "".join(sorted(set(argument("([1-9]+)", "12")[1])))
            case "UNIQUE":
                if self._deck.slots or len(self._uses) > 1:
                    raise InputError(f"{word} must come before the slots, and outside any block")
                self._deck.is_unique = argument("([01])", "1")[1] == "1"
            case "RANDOM":
                if argument("([0-2])", "0")[1] != "0":
                    note(f"{self._name}: .RANDOM is ignored; another seed gives another fill")
            case _ if keyword in _SHORT_FORMS.values():
                raise InputError(f"Qxw's .{keyword} directive is not supported")
            case _:
                raise InputError(f"{word[:30]} is not a directive of a deck")

    def _slot(self, tokens: list[str]) -> None:
        cells: list[str] = []
        for token in tokens:
            if token.startswith("="):
                self._constrain(cells, token[1:])
            elif re.fullmatch(r"[\w$]+", token):
                cells.append(token)
            else:
                cause = "names have only letters, digits, _ and $, and a space comes before ="
                raise InputError(f"{token[:30]!r} is not understood; {cause}")
        self._deck.slots.append(cells)
        self._deck.uses.append(self._uses[-1])

    def _constrain(self, cells: list[str], text: str) -> None:
        """Apply a pattern to the cells that come just before it, one for each of its parts."""
        parts = _CONSTRAINT.findall(self._spelling.pattern(text))
        if "-" in _CONSTRAINT.sub("", text):
            raise InputError(
                f"Qxw's - for a cell that holds no letter is not supported: ={text[:30]}"
            )
        if not parts or _CONSTRAINT.sub("", text):
            raise InputError(f"={text[:30]} is not a pattern of letters, . ? @ # and sets as [A-E]")
        if len(parts) > len(cells):
            raise InputError(f"={text[:30]} is longer than the list of cells before it")
        for cell, part in zip(cells[-len(parts) :], parts, strict=True):
            wanted = _letter_or_set(part)
            if len(wanted) > 1:
                self._deck.choices.setdefault(cell, []).append(wanted)
            elif wanted and self._deck.letters.setdefault(cell, wanted) != wanted:
                raise InputError(f"cell {cell} is both {self._deck.letters[cell]} and {wanted}")


def _letter_or_set(part: str) -> str:
    """Give one part of a pattern as a letter, a set for a regular expression, or "" for any."""
    if part in (".", "?"):
        return ""
    # Qxw takes the ends of a range in either order.
    members = re.sub(r"(\w)-(\w)", lambda ends: "-".join(sorted(ends.groups())), part.strip("[]"))
    members = "".join(_CLASSES.get(each, each) for each in members)
    return members if len(members) == 1 else f"[{members}]"
