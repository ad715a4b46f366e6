"""What counts as a letter, and how typed text becomes the letters of an entry."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from crossword_cp.errors import InputError, Parameter


class _Alphabet(NamedTuple):
    """How a language's crosswords depart from upper case without accents."""

    kept: str = ""
    """Accented capitals that are letters of their own."""
    folded: Mapping[str, str] = {}
    """Capitals that are written as something other than their base letter."""
    capitals: Mapping[str, str] = {}
    digraphs: Mapping[str, str] = {}
    """Pairs that share a cell. Each becomes one character, so a letter is always a cell."""


_NORDIC = _Alphabet("ÆØÅ", {"Ä": "Æ", "Ö": "Ø"})
_SWEDISH = _Alphabet("ÅÄÖ", {"Æ": "Ä", "Ø": "Ö"})
LANGUAGES = {
    **dict.fromkeys(["el", "en", "fr", "it", "pt", "ro", "uk"], _Alphabet()),
    **dict.fromkeys(["da", "nb", "nn", "no"], _NORDIC),
    "de": _Alphabet(folded={"Ä": "AE", "Ö": "OE", "Ü": "UE"}),
    "es": _Alphabet("Ñ"),
    "et": _Alphabet("ÕÄÖÜŠŽ"),
    "fi": _SWEDISH,
    "he": _Alphabet(folded=dict(zip("ךםןףץ", "כמנפצ", strict=True))),
    "hr": _Alphabet("ČĆĐŠŽǄǇǊ", digraphs={"DŽ": "Ǆ", "LJ": "Ǉ", "NJ": "Ǌ"}),
    "is": _Alphabet("ÁÐÉÍÓÚÝÞÆÖ"),
    "nl": _Alphabet("Ĳ", digraphs={"IJ": "Ĳ"}),
    "pl": _Alphabet("ĄĆĘŁŃÓŚŹŻ"),
    "ru": _Alphabet(folded={"Ё": "Е"}),
    "sl": _Alphabet("ČŠŽ"),
    "sv": _SWEDISH,
    "tr": _Alphabet("ÇĞİÖŞÜ", {"Î": "İ"}, capitals={"i": "İ"}),
}
_DIGRAPHS = str.maketrans(
    {one: pair for alphabet in LANGUAGES.values() for pair, one in alphabet.digraphs.items()}
)
# Latin letters that Unicode does not decompose into a base letter and an accent.
_UNDECOMPOSED = str.maketrans(
    {"Æ": "AE", "Œ": "OE", "Ø": "O", "Ł": "L", "Đ": "D", "Ð": "D", "Þ": "TH", "Ħ": "H", "ẞ": "SS"}
)
# Unicode calls these apostrophes and the Arabic tatweel letters; no crossword gives them a cell.
_NOT_LETTERS = "ʹʻʼʾʿˈـ"
_OPTIONAL_MARKS = ("VARIATION SELECTOR", "HEBREW", "ARABIC")


def is_letter(character: str) -> bool:
    """Letters of any alphabet, digits, and the vowel signs that some scripts write as marks."""
    category = unicodedata.category(character)
    return (category[0] in "LM" or category == "Nd") and character not in _NOT_LETTERS


def is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


class Spelling(NamedTuple):
    """A way of turning text into entries. With `spaced`, a space is left between words."""

    keep_accents: bool = False
    language: str | None = None
    spaced: bool = False

    def __call__(self, text: str) -> str:
        """Spell `text` as one entry."""
        return self.lines(text).replace("\n", "")

    def lines(self, text: str) -> str:
        """Each line of `text` as an entry: upper case, without spaces or punctuation."""
        digraphs = alphabet_of(self.language).digraphs
        # The halves of a digraph are in one word, so the spaces go last.
        table = _table(self._replace(spaced=self.spaced or bool(digraphs)))
        text = unicodedata.normalize("NFC", text).translate(table)
        for pair, one in digraphs.items():
            text = text.replace(pair, one)
        return text.replace(" ", "") if digraphs and not self.spaced else text

    def pattern(self, text: str) -> str:
        """A pattern or regular expression with its letters spelt, and its syntax as it is."""

        def spelt(found: re.Match[str]) -> str:
            if found["choice"]:
                return re.sub(r"(?<!\\)[^\W_]", lambda letter: self(letter[0]), found[0])
            return self(found[0]) if found["word"] else found[0]

        pieces = r"\\.|\(\?(?:P[<=]\w+|[a-z]+)|(?P<choice>\[.+?\])|(?P<word>[^\W_]+)"
        return re.sub(pieces, spelt, unicodedata.normalize("NFC", text))


PLAIN = Spelling()


def spell(text: str, keep_accents: bool = False, language: str | None = None) -> str:
    """Spell `text` as one entry."""
    return Spelling(keep_accents, language)(text)


def written_out(letters: str) -> str:
    """Write each digraph as the two letters that a solver would type."""
    return letters.translate(_DIGRAPHS)


@cache
def alphabet_of(language: str | None) -> _Alphabet:
    """The crossword alphabet of a language. A region, as in `es-MX`, makes no difference."""
    code = "en" if language is None else re.split("[-_]", language.strip().lower())[0]
    if code not in LANGUAGES:
        known = ", ".join(sorted(LANGUAGES))
        raise InputError(
            Parameter("language"),
            f" is one of {known}, not {language!r}; for another, try ",
            Parameter("keep_accents"),
        )
    return LANGUAGES[code]


class _Table(dict[int, str]):
    """A `str.translate` table that learns each character when it first meets it."""

    def __init__(self, spelling: Spelling) -> None:
        super().__init__({ord("\n"): "\n"})
        self._spelling = spelling

    def __missing__(self, code: int) -> str:
        self[code] = _letters(chr(code), self._spelling)
        return self[code]


_table = cache(_Table)


def _letters(character: str, spelling: Spelling) -> str:
    if not is_letter(character):
        is_break = character in "\t_/" or unicodedata.category(character) in ("Zs", "Pd")
        return " " if is_break and spelling.spaced else ""
    plain = unicodedata.normalize("NFKD", character)
    script = unicodedata.name(plain[0], "")
    if is_mark(character) and any(name in script for name in _OPTIONAL_MARKS):
        return ""
    if script.startswith("GREEK"):
        return "".join(filter(str.isalpha, plain)).upper()
    alphabet = alphabet_of(spelling.language)
    capital = unicodedata.normalize("NFC", alphabet.capitals.get(character) or character.upper())
    if spelling.keep_accents or capital in alphabet.kept:
        return "ẞ" if character == "ß" else capital
    if capital in alphabet.folded:
        return alphabet.folded[capital]
    if "\u0300" <= character <= "\u036f":
        return ""
    if not script.startswith("LATIN"):
        return capital
    return "".join(filter(str.isalpha, plain)).upper().translate(_UNDECOMPOSED)
