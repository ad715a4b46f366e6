"""Read the two XML formats: Crossword Compiler's .jpz and CrossFire's .cfp."""

from html.entities import html5
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from crossword_cp.errors import InputError
from crossword_cp.formats.files import split_lines
from crossword_cp.formats.markup import TAG_SYNONYMS
from crossword_cp.formats.puzzles.builder import NO_CLUE, Clue, PuzzleBuilder, direction_named
from crossword_cp.puzzle.grid import BLOCK, EMPTY, MAX_SIDE, Cell, describe_cell, require_size

_BARS = {"top-bar": "T", "right-bar": "R", "bottom-bar": "B", "left-bar": "L"}
_VARIETIES = {"acrostic": "an acrostic", "word-search": "a word search", "sudoku": "a sudoku"}
_MAX_WORD_CELLS = 16 * MAX_SIDE**2
_MAX_DEPTH = 64
_MAX_ELEMENTS = 200_000


def read(text: str, builder: PuzzleBuilder) -> None:
    root = _parse_xml(text)
    if root.tag == "crossfire":
        _read_cfp(root, builder)
    else:
        _read_jpz(root, builder)


def _read_jpz(root: Element, builder: PuzzleBuilder) -> None:
    grid = root.find(".//grid")
    if grid is None:
        raise InputError("this is XML, but not a .jpz or .cfp puzzle: it has no grid")
    for kind, name in _VARIETIES.items():
        if root.find(f".//{kind}") is not None:
            raise InputError(f"this is {name}, whose entries are not straight runs Across and Down")

    def credit(tag: str) -> str:
        found = _text_of(root.find(f".//metadata/{tag}")).strip()
        return found or _text_of(root.find(f"applet-settings/{tag}"))

    builder.title, builder.author, builder.copyright = map(
        credit, ("title", "creator", "copyright")
    )
    builder.notes = [credit("description"), _text_of(root.find(".//instructions"))]
    builder.notes += [f"{t.title()}: {credit(t)}" for t in ("editor", "publisher") if credit(t)]
    _read_cells(grid, builder)
    words = _words(root)
    # An arrowword keeps its clues in cells.
    for clues in [*root.iterfind(".//clues"), *grid.iterfind("cell[clue]")]:
        way = direction_named("".join(t for e in clues.findall("title") for t in e.itertext()))
        for clue in clues.findall("clue"):
            # One clue to a word, so that a file cannot have a long word checked many times.
            cells = [] if clue.get("is-link") else words.pop(clue.get("word", ""), [])
            found = Clue(way, clue.get("number", ""), _text_of(clue), cells)
            builder.add_clue(found, clue.get("format", ""))
            if clue.get("hint-url") or clue.get("citation"):
                builder.unkept.add("hints and explanations")
    for label, cells in words.items():
        builder.add_clue(Clue(NO_CLUE, label, "", cells))


def _read_cells(grid: Element, builder: PuzzleBuilder) -> None:
    height, width = (_whole_number(grid.get(k), f"the grid's {k}") for k in ("height", "width"))
    require_size(height, width)
    builder.rows = [[BLOCK] * width for _ in range(height)]
    builder.voids = {(r, c) for r in range(height) for c in range(width)}
    if grid.find("cell") is None:
        raise InputError("the grid has no cells")
    for element in grid.findall("cell"):
        r, c = (_whole_number(element.get(axis), f"a cell's {axis}") - 1 for axis in "yx")
        cell = (r, c)
        if not (0 <= r < height and 0 <= c < width):
            raise InputError(f"{describe_cell(cell)} is outside the {height}x{width} grid")
        kind, letters = element.get("type"), element.get("solution", "")
        if kind == "void":
            continue
        builder.voids.discard(cell)
        if kind != "block" and (kind != "clue" or letters):
            builder.rows[r][c] = letters or EMPTY
        if number := element.get("number"):
            builder.labels[cell] = number
        if element.get("background-shape"):
            builder.circles.add(cell)
        if (colour := element.get("background-color")) and kind != "block":
            builder.shade(cell, colour)
        builder.bars.update((cell, s) for name, s in _BARS.items() if element.get(name) == "true")
        if kind == "clue" or element.get("hint") == "true":
            builder.revealed.add(cell)
        if element.get("top-right-number") or any(child.tag != "clue" for child in element):
            builder.unkept.add("corner marks and pictures in cells")


def _words(root: Element) -> dict[str, list[Cell]]:
    words: dict[str, list[Cell]] = {}
    total = 0
    for word in root.iterfind(".//word"):
        cells = words[word.get("id", "")] = []
        for part in [word, *word.findall("cells")]:
            if "x" in part.attrib:
                run = [(r, c) for r in _span(part.get("y")) for c in _span(part.get("x"))]
                cells += run
                total += len(run)
                if total > _MAX_WORD_CELLS:
                    raise InputError(f"past the limit of {_MAX_WORD_CELLS:,} cells in all words")
    return words


def _span(text: str | None) -> range:
    """The places, counted from 0, in `3` or `3-7`."""
    start, _, end = (text or "").partition("-")
    first, last = (_whole_number(each, "a word's x or y") for each in (start, end or start))
    if max(first, last) > MAX_SIDE:
        raise InputError(f"a word is past the limit of {MAX_SIDE} cells a side")
    step = 1 if last >= first else -1
    return range(first - 1, last - 1 + step, step)


def _read_cfp(root: Element, builder: PuzzleBuilder) -> None:
    builder.title, builder.author, builder.copyright, *builder.notes = (
        _text_of(root.find(tag)) for tag in ("title", "author", "copyright", "notes")
    )
    rows = [row for row in map(str.strip, split_lines(_text_of(root.find("grid")))) if row]
    width = max(map(len, rows), default=0)
    require_size(len(rows), width)
    meanings = {".": BLOCK}
    for rebus in root.iter("rebus"):
        meanings[rebus.get("input", "")] = rebus.get("letters", "")
    builder.rows = [[meanings.get(letter, letter) for letter in row] for row in rows]
    places = _text_of(root.find("circles")).split(",")
    if len(places) > width * len(rows) + 1:
        raise InputError("it has more circles than cells")
    builder.circles = {divmod(_whole_number(at, "a circle"), width) for at in places if at.strip()}
    for word in root.iter("word"):
        way = direction_named(word.get("dir", ""))
        builder.add_clue(Clue(way, word.get("num", ""), _text_of(word)))


def _parse_xml(text: str) -> Element:
    """Parse untrusted XML within limits, fetching nothing. Tags lose their case and namespace."""
    builder = TreeBuilder()
    depth = count = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, count
        depth, count = depth + 1, count + 1
        if depth > _MAX_DEPTH or count > _MAX_ELEMENTS:
            raise InputError(
                f"past the limit of {_MAX_ELEMENTS:,} XML elements, {_MAX_DEPTH} levels deep"
            )
        builder.start(tag.rpartition(":")[2].lower(), attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag.rpartition(":")[2].lower())

    def refuse(*_: object) -> None:
        raise InputError("the XML declares entities or defaults, which no puzzle needs")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    # Real files use HTML's names, such as &nbsp;, without declaring them.
    parser.UseForeignDTD(True)
    parser.SkippedEntityHandler = lambda name, _: builder.data(html5.get(f"{name};", f"&{name};"))
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise InputError(f"the XML is damaged: {error}") from None
    return builder.close()


def _text_of(element: Element | None) -> str:
    """All the text in an element, with its tags for emphasis and no others."""
    if element is None:
        return ""
    parts = [element.text or ""]
    for child in element:
        inner, tag = _text_of(child), TAG_SYNONYMS.get(child.tag)
        parts += [f"<{tag}>{inner}</{tag}>" if tag else inner, "\n" * (child.tag in ("br", "p"))]
        parts.append(child.tail or "")
    return "".join(parts)


def _whole_number(text: str | None, what: str) -> int:
    digits = (text or "").strip()
    if not (digits.isdecimal() and len(digits) < 10):
        raise InputError(f"{what} must be a whole number, not {digits[:20]!r}")
    return int(digits)
