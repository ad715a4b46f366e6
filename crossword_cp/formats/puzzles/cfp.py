"""Read CrossFire's .cfp, which is XML."""

from xml.etree.ElementTree import Element

from crossword_cp.errors import InputError
from crossword_cp.formats.files import split_lines
from crossword_cp.formats.puzzles.builder import PuzzleBuilder
from crossword_cp.formats.puzzles.placing import Clue, direction_named
from crossword_cp.formats.puzzles.xml_tree import text_of, whole_number
from crossword_cp.puzzle.grid import BLOCK, require_size


def read(root: Element, builder: PuzzleBuilder) -> None:
    builder.title, builder.author, builder.copyright, *builder.notes = (
        text_of(root.find(tag)) for tag in ("title", "author", "copyright", "notes")
    )
    rows = [row for row in map(str.strip, split_lines(text_of(root.find("grid")))) if row]
    width = max(map(len, rows), default=0)
    require_size(len(rows), width)
    meanings = {".": BLOCK}
    for rebus in root.iter("rebus"):
        meanings[rebus.get("input", "")] = rebus.get("letters", "")
    builder.rows = [[meanings.get(letter, letter) for letter in row] for row in rows]
    places = text_of(root.find("circles")).split(",")
    if len(places) > width * len(rows) + 1:
        raise InputError("it has more circles than cells")
    builder.circles = {divmod(whole_number(at, "a circle"), width) for at in places if at.strip()}
    for word in root.iter("word"):
        way = direction_named(word.get("dir", ""))
        builder.add_clue(Clue(way, word.get("num", ""), text_of(word)))
