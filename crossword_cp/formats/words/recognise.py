"""Tell a word list from a puzzle, for a file that may be either."""

import re

from crossword_cp.errors import InputError
from crossword_cp.formats.files import Source, decode, read_bytes, source_name, unpack
from crossword_cp.formats.words.read import MAX_LIST_BYTES

_LIST_EXTENSIONS = (".dict", ".dic", ".dict.gz")
_CHARACTERS_TO_JUDGE_BY = 1 << 16
# A word or a phrase, with two letters together and no sign of a block or a gap; then any fields.
_LIST_LINE = re.compile(r"""(?=[^;,\t]*[^\W_]{2})(?:[^\W_]|["'’&!/ -])+[.?]?(?:[;,\t].*)?""")
_SCORE = re.compile(r'[;,\t] ?"?\d')


def is_word_list(path: Source) -> bool:
    """Say whether nearly every line is a word, or many have scores. A word square is a grid."""
    name = source_name(path)
    if name.lower().endswith(_LIST_EXTENSIONS):
        return True
    data = read_bytes(path, MAX_LIST_BYTES)
    try:
        # The whole file is decoded, since a cut in its bytes could fall inside a character.
        text = decode(unpack(data, name, MAX_LIST_BYTES), name, lambda _: None)
    except InputError:
        return False
    opening = text[:_CHARACTERS_TO_JUDGE_BY].splitlines()
    lines = [line.strip() for line in opening if line.strip() and line[:2] != "# "]
    if all(line.isalpha() and len(line) == len(lines) for line in lines):
        return False
    words = [line for line in lines if _LIST_LINE.fullmatch(line[:80])]
    scored = [line for line in words if _SCORE.search(line)]
    return len(words) >= 0.9 * len(lines) or len(scored) >= 0.4 * len(lines)
