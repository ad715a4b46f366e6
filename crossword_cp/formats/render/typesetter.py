"""Turn a puzzle's text and grid into ReportLab's flowables, in a font that is embedded."""

import os
import struct
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont, registerFontFamily, stringWidth
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.platypus import Flowable, Paragraph

from crossword_cp.errors import Message, Parameter, located
from crossword_cp.formats.markup import escape, printable
from crossword_cp.formats.render import figure
from crossword_cp.puzzle.document import Puzzle, listed

_ROUND = 1  # PDF's code for a round cap or join
_FONTS = os.path.join(os.path.dirname(__file__), "fonts")
_FACES = ("", "-Bold", "-Oblique", "-BoldOblique")
_TAGS = {"s": "strike", "sub": 'sub rise="15%" size="70%"', "sup": 'sup rise="35%" size="70%"'}


@cache
def _family(path: str | None) -> list[TTFont]:
    """The regular, bold, italic and bold italic faces. The user's one font stands for all four."""
    paths = (
        [path] if path else [os.path.join(_FONTS, f"DejaVuSansCondensed{x}.ttf") for x in _FACES]
    )
    try:
        faces = [TTFont(f"face-{os.fsencode(each).hex()}", each) for each in paths]
    except (TTFError, OSError, struct.error, KeyError, IndexError) as error:
        raise located(paths[0], None, f"cannot be used as a TrueType font: {error}") from None
    for face in faces:
        registerFont(face)
    faces *= len(_FACES) // len(faces)
    registerFontFamily(faces[0].fontName, *(face.fontName for face in faces))
    return faces


class Typesetter:
    """Sets the text of one document, and remembers what it could not print."""

    def __init__(self, font: str | None = None) -> None:
        self._faces = _family(font and os.path.abspath(font))
        self.regular: str = self._faces[0].fontName
        self.bold: str = self._faces[1].fontName
        self._stand_in = "\ufffd" if self._has("\ufffd", self._faces[0]) else "?"
        self._missing: dict[str, None] = {}
        self._is_misordered = False

    def paragraph(
        self, text: str, size: float, bullet: str | None = None, **style: Any
    ) -> Paragraph:
        """`text` may have emphasis and line breaks; `style` is that of a `ParagraphStyle`."""
        markup = ""
        for run, tags in figure.emphasised(printable(text).strip()):
            self._is_misordered |= _needs_shaping(run)
            piece = "".join(map(self._markup, self.plain(run)))
            for tag in (_TAGS.get(tag, tag) for tag in reversed(tags)):
                piece = f"<{tag}>{piece}</{tag.split()[0]}>"
            markup += piece
        usual: dict[str, Any] = {"fontName": self.regular, "fontSize": size, "leading": 1.2 * size}
        usual |= {"bulletFontName": self.bold, "bulletFontSize": size, "bulletAnchor": "end"}
        # An empty paragraph would have no height, and lose its bullet.
        return Paragraph(markup or "&nbsp;", ParagraphStyle("", **usual | style), bullet)

    def plain(self, text: str) -> str:
        """Put a stand-in in place of each character that the font lacks."""
        lacking = [x for x in text if not (x.isspace() or self._has(x, self._faces[0]))]
        self._missing |= dict.fromkeys(lacking)
        return text.translate(dict.fromkeys(map(ord, lacking), self._stand_in))

    def width(self, text: str, size: float) -> float:
        return stringWidth(text, self.regular, size)

    def report(self, warn: Callable[[str], None]) -> None:
        if self._missing:
            missing = listed([f"{each} (U+{ord(each):04X})" for each in self._missing])
            lack = f"the font lacks {missing}, so {self._stand_in} is printed; "
            warn(Message(lack, Parameter("font"), " takes another font"))
        if self._is_misordered:
            warn("right-to-left and Indic text comes out in the wrong order; .svg prints it right")

    def _markup(self, character: str) -> str:
        if character.isspace():
            return "<br/>" if character == "\n" else " "
        if all(self._has(character, face) for face in self._faces):
            return escape(character)
        return f'<font name="{self.regular}">{character}</font>'

    @staticmethod
    def _has(character: str, face: TTFont) -> bool:
        return ord(character) in face.face.charToGlyph


def _needs_shaping(text: str) -> bool:
    """Whether the text needs more than ReportLab's setting of characters from left to right."""
    leftward = [unicodedata.bidirectional(each) in ("R", "AL") for each in text]
    return any(map(all, pairwise(leftward))) or "Mc" in map(unicodedata.category, text)


class GridPicture(Flowable):
    """The grid, with cells `side` points wide."""

    def __init__(self, puzzle: Puzzle, side: float, unsolved: bool, setter: Typesetter) -> None:
        super().__init__()
        self.width, self.height = side * puzzle.grid.width, side * puzzle.grid.height
        self.hAlign = "CENTER"
        self._scale = side / figure.CELL
        self._shapes = figure.shapes(puzzle, unsolved)
        self._setter = setter

    def draw(self) -> None:
        canvas = self.canv
        canvas.translate(0, self.height)
        canvas.scale(self._scale, self._scale)
        canvas.setLineCap(2)
        for shape in self._shapes:
            canvas.setStrokeColor(figure.BLACK)
            canvas.setLineWidth(0.8)
            match shape:
                case figure.Box(x, y, width, height, colour, outlined):
                    canvas.setFillColor(colour)
                    canvas.rect(x, -y, width, -height, stroke=outlined, fill=True)
                case figure.Ring(x, y, radius):
                    canvas.setStrokeColor(figure.RING_COLOUR)
                    canvas.circle(x, -y, radius)
                case figure.Label(x, y, text, size, colour, centred):
                    text = self._setter.plain(text)
                    excess = max(1, self._setter.width(text, size) / (figure.CELL - 4))
                    canvas.setFillColor(colour)
                    canvas.setFont(self._setter.regular, size / excess)
                    (canvas.drawCentredString if centred else canvas.drawString)(x, -y, text)
                case figure.Bar(x, y, across, down):
                    canvas.setLineWidth(figure.BAR_WIDTH)
                    canvas.line(x, -y, x + across, -y - down)
                case figure.Trace(points):
                    canvas.saveState()
                    canvas.setStrokeColor(figure.TRACE_COLOUR, figure.TRACE_OPACITY)
                    canvas.setLineWidth(figure.TRACE_WIDTH)
                    canvas.setLineCap(_ROUND)
                    canvas.setLineJoin(_ROUND)
                    trace = canvas.beginPath()
                    trace.moveTo(points[0][0], -points[0][1])
                    for x, y in points:
                        trace.lineTo(x, -y)
                    canvas.drawPath(trace)
                    canvas.restoreState()
