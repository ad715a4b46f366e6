"""Recognise files that are given as word lists and are something else.

Nearly any text can be spelt as words, so without this an error page would be a list of one word.
Only the opening of a file is judged. A named list is judged when it is saved and never again, so
that a change to these rules cannot shut a user out of one.
"""

import re

from crossword_cp.errors import InputError, located
from crossword_cp.formats.files import PICTURE_OPENING, PUZ_MAGIC
from crossword_cp.formats.words.columns import Columns, cells, sample
from crossword_cp.lexicon.named import is_kept

_OPENING = 4096
_SHORT_MESSAGE = 10  # lines
_LONGEST_SAYING = 55  # characters
_HOW_TO_SAVE = "save its words as text, with WORD or WORD;SCORE on each line"

# The patterns that betray each kind of file. The first kind that fits is named.
_BINARY_KINDS = {
    "a puzzle": PUZ_MAGIC,
    "a picture": PICTURE_OPENING,
    "a document": rb"\A(%PDF-|%!PS|\{\\rtf)",
    "a zip archive, a spreadsheet or a document": rb"\A(PK\x03\x04|\xd0\xcf\x11\xe0)",
}
_TEXT_KINDS = {
    "a puzzle": (
        r"ipuz\.org/(v\d|crossword)|\Aipuz\(|<(crossword|rectangular-puzzle|CROSSFIRE|Puzzles)\b"
        r"|\A<ACROSS PUZZLE|\A#QXW|^\s*exolve-begin|^[AD]\d+\. .* ~ "
        r"|\A\.(ALPHABET|DICTIONARY|RANDOM|UNIQUE) "
    ),
    "a puzzle's clues": r"(?i)^across(:? *\n+ *\d+[.)]? +\S|:? +\d+[, ]+\d+[, ]+\d)",
    "a picture": r"<svg[\s>]|\AP[1-6]\s+(#.*\s+)?\d+ \d+\s|\A/\* XPM",
    "a web page": r"(?i)\A(<[?!][^<]*)*<(!doctype html|(html|head|body|meta|title|h1|div|p)[\s>])",
    "XML": r"\A<[?!]|\A<([\w:-]+)(\s[^<>]*)?>\s*<|\A<([\w:-]+)(\s[^<>]*)?>.*</\3>\s*(<|\Z)",
    "JSON": r'\A(\{\s*("[^"\n]*"\s*:|\})|\[\s*([\[{\]]|"[^"\n]*"\s*[,\]]))',
    "a Git LFS pointer": r"\Aversion https://git-lfs",
    "a letter": r"\A(.*\n){0,12}(Dear|Hi|Hello) [^\n;]{1,40}[,:] *\n+(\S+ ){4}",
}
_ADVICE = {
    "a web page": "use the address of the raw file",
    "a Git LFS pointer": "fetch the file that it points to",
    "a zip archive, a spreadsheet or a document": _HOW_TO_SAVE,
    "a document": _HOW_TO_SAVE,
    "XML": _HOW_TO_SAVE,
    "JSON": _HOW_TO_SAVE,
}
_SERVER_ERROR = (
    r"HTTP/\d|(?i:(http )?(error:? ?)?[45]\d\d[:. -]+(bad|forbidden|gateway|internal|not|page not"
    r"|service|too many|unauthori[sz]ed)\b|error( code)?:? [45]\d\d\b|error code: \d)"
    r"|(Not Found|Bad (Request|Gateway)|Internal Server Error|Service Unavailable"
    r"|Too Many Requests|Access Denied)\.?\Z"
)


def refuse_binary_kinds(data: bytes, name: str) -> None:
    """Raise an error that names the kind of file, if its bytes show that it is no word list."""
    for kind, signature in _BINARY_KINDS.items():
        if re.search(signature, data[:_OPENING], re.DOTALL):
            _refuse(name, kind)


def refuse_text_kinds(text: str, name: str) -> None:
    """Raise an error that names the kind of file, if its text shows that it is no word list."""
    if is_kept(name):
        return
    opening = text[:_OPENING].strip()
    # A list's comments may speak of anything.
    uncommented = re.sub(r"(?m)^# .*\n", "", opening)
    for kind, signature in _TEXT_KINDS.items():
        if re.search(signature, uncommented, re.MULTILINE):
            _refuse(name, kind)
    if _is_grid(uncommented):
        _refuse(name, "a grid")
    is_short = opening.count("\n") < _SHORT_MESSAGE
    if is_short and not re.search(r"(?m);\d+$", opening) and re.match(_SERVER_ERROR, opening):
        _refuse(name, "a server's error message")


def refuse_prose(text: str, name: str, columns: Columns) -> None:
    """Raise an error if most of what would be read as words is sentences."""
    if is_kept(name) or columns.separator not in ("", ","):
        return
    lines = sample(text)
    if columns.separator:
        # Commas may be a sentence's own. If they divide fields, the shortest field is the word.
        lines = [line for line in lines if min(map(_word_count, cells(line, ","))) > 3]
    prose = [line for line in lines if len(line) > _LONGEST_SAYING and _word_count(line) > 8]
    if 2 * len("".join(prose)) > len("".join(sample(text))):
        advice = "if its lines are entries, give each a score, as in WORD;50"
        raise InputError(f"this is a letter or other prose, not a word list; {advice}")


def _refuse(name: str, kind: str) -> None:
    advice = f"; {_ADVICE[kind]}" if kind in _ADVICE else ""
    raise located(name, None, f"this is {kind}, not a word list{advice}")


def _is_grid(opening: str) -> bool:
    """A grid has rows of one width, with blocks or empty cells. Letters alone may be words."""
    opening = re.sub(r"\A\d+ \d+\n", "", opening)  # its size
    opening = re.sub(r"\[\w+\]", "?", opening)  # a rebus
    rows = re.sub("[ |~]", "", opening).split()  # spacing and bars
    if len(rows) < 3 or len(set(map(len, rows))) > 1:
        return False
    if not all(re.fullmatch(r"(?:[^\W\d]|[.#?*█■])+", row) for row in rows):
        return False
    # A line that starts with # may be a comment, and one with dots an abbreviation.
    marked = [row for row in rows if re.search(r"^[.?]|\*\*|\.\.|[█■]|.#", row)]
    return 3 * len(marked) >= len(rows)


def _word_count(text: str) -> int:
    return len(text.split())
