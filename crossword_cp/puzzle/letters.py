"""What counts as a letter, and how typed text becomes the letters of an entry."""

import unicodedata

# Latin letters that Unicode does not decompose into a base letter and an accent.
_UNDECOMPOSED = str.maketrans(
    {"Æ": "AE", "Œ": "OE", "Ø": "O", "Ł": "L", "Đ": "D", "Ð": "D", "Þ": "TH", "Ħ": "H", "ẞ": "SS"}
)
# Unicode calls these apostrophes and the Arabic tatweel letters; no crossword gives them a cell.
_NOT_LETTERS = "ʹʻʼʾʿˈـ"


def is_letter(character: str) -> bool:
    """Letters of any alphabet, digits, and the vowel signs that some scripts write as marks."""
    category = unicodedata.category(character)
    return (category[0] in "LM" or category == "Nd") and character not in _NOT_LETTERS


def _spell(character: str, keep_accents: bool) -> str:
    if not is_letter(character) or "VARIATION SELECTOR" in unicodedata.name(character, ""):
        return ""
    if keep_accents:
        capital = "ẞ" if character == "ß" else character.upper()
        return unicodedata.normalize("NFC", capital)
    if "\u0300" <= character <= "\u036f":
        return ""
    plain = unicodedata.normalize("NFKD", character)
    if not unicodedata.name(plain[0], "").startswith("LATIN"):
        return unicodedata.normalize("NFC", character.upper())
    return "".join(filter(str.isalpha, plain)).upper().translate(_UNDECOMPOSED)


class _Spellings(dict[int, str]):
    """A `str.translate` table that learns each character when it first meets it."""

    def __init__(self, keep_accents: bool) -> None:
        super().__init__({ord("\n"): "\n"})
        self._keep_accents = keep_accents

    def __missing__(self, code: int) -> str:
        self[code] = _spell(chr(code), self._keep_accents)
        return self[code]


_SPELLINGS = {keep: _Spellings(keep) for keep in (False, True)}


def spell_lines(text: str, keep_accents: bool = False) -> str:
    """Each line of `text` as an entry: upper case, without spaces or punctuation."""
    return unicodedata.normalize("NFC", text).translate(_SPELLINGS[keep_accents])


def spell(text: str, keep_accents: bool = False) -> str:
    """`text` as one entry."""
    return spell_lines(text, keep_accents).replace("\n", "")
