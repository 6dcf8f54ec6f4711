"""Paper pages: text, tables and figures laid down a column, as a PDF or as pictures for a printer.

Positions are in pixels of 1/96 inch from the top left. Lay out and render inside `typesetting()`.
"""

import re
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from typing import Any

import matplotlib.figure
import matplotlib.style
import numpy as np
import PIL.Image
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.transforms import Affine2D, Bbox, BboxTransformFrom, Transform

from rasch_desktop import version
from rasch_desktop.export import drawing
from rasch_desktop.export.tiff import as_tiff
from rasch_desktop.progress import Progress, silent
from rasch_desktop.results.figure import Figure
from rasch_desktop.results.lettering import Text
from rasch_desktop.results.page import Area, Page, arrange
from rasch_desktop.results.styles import BLACK, GREY, Colour
from rasch_desktop.results.table import Table

PAPERS = {"A4": (210 / 25.4 * 96, 297 / 25.4 * 96), "Letter": (8.5 * 96, 11 * 96)}
PROGRAM = f"Rasch Desktop {version.__version__}"
NAVY = Colour("#1f3a5f", "#1f3a5f")
RULE, TINT = "#c9d1da", "#eef3f8"
BODY, SMALL, LEADING = 12, 10, 1.35
GUTTER = 12
_BAND_PIXELS = 6_000_000
# Text stays text, which journals ask for, and is never read as mathematics.
_SETTINGS = {"svg.fonttype": "none", "pdf.fonttype": 42, "text.parse_math": False, "text.hinting": "none"}
# matplotlib's settings and fonts are shared between threads.
_LOCK = threading.Lock()


@contextmanager
def typesetting(progress: Progress = silent) -> Iterator[None]:
    while not _LOCK.acquire(timeout=0.05):
        progress("Waiting for another drawing", None)
    try:
        with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
            # The warning would put a letter of someone's name in a log.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            yield
    finally:
        _LOCK.release()


def width_of(text: str, size: int = BODY, bold: bool = False) -> float:
    return size * sum(drawing.advance(letter, bold) for letter in text)


def lines_of(text: str, width: float, size: int, bold: bool = False, most: int = 99) -> list[str]:
    """Broken at spaces, or inside a word that is too long. An ellipsis ends what is cut short."""
    lines: list[str] = []
    rest = " ".join(re.sub(r"[\x00-\x1f\ud800-\udfff]", " ", text).split())
    if rest and len(rest) < 40 and width_of(rest, size, bold) <= width:
        return [rest]
    while rest and len(lines) < most:
        ends = np.cumsum([width_of(letter, size, bold) for letter in rest[: int(width)]])
        fits = max(1, int(np.searchsorted(ends, width, "right")))
        if fits < len(rest) and (space := rest.rfind(" ", 0, fits + 1)) > 0:
            fits = space
        lines.append(rest[:fits])
        rest = rest[fits:].lstrip()
    if rest:
        lines[-1] = lines[-1][:-2] + "…"
    return lines


@dataclass
class Block:
    """Grows downwards as things are added."""

    width: float
    height: float = 0
    texts: list[Text] = field(default_factory=list)
    fills: list[tuple[Area, str]] = field(default_factory=list)
    parts: list[tuple[float, float, float, "Block | Page"]] = field(default_factory=list)
    """Left, top, scale, and what lies there."""

    def text(
        self, text: str, size: int = BODY, colour: Colour = BLACK, bold: bool = False, most: int = 99
    ) -> "Block":
        for line in lines_of(text, self.width, size, bold, most):
            self.texts.append(Text(0, self.height + size * LEADING / 2, line, "left", colour, size, bold))
            self.height += size * LEADING
        return self

    def note(self, text: str, most: int = 99) -> "Block":
        return self.text(text, SMALL, GREY, most=most)

    def gap(self, height: float) -> "Block":
        self.height += height
        return self

    def rule(self, colour: str = RULE, thickness: float = 0.7) -> "Block":
        self.fills.append((Area(0, self.height, self.width, thickness), colour))
        return self.gap(thickness)

    def heading(self, text: str) -> "Block":
        return self.text(text, 14, NAVY, bold=True, most=2).gap(2).rule().gap(5)

    def row(self, *blocks: "Block", gutter: float = GUTTER, left: float = 0) -> "Block":
        """Side by side."""
        for block in blocks:
            self.parts.append((left, self.height, 1, block))
            left += block.width + gutter
        return self.gap(max(block.height for block in blocks))

    def figure(self, figure: Figure, height: float) -> "Block":
        """Without its title and notes. A rigid figure is scaled to the room; any other is laid out anew."""
        page = arrange(figure) if figure.rigid else arrange(figure, (self.width, height))
        scale = min(self.width / page.width, height / page.height, 1)
        self.parts.append(((self.width - scale * page.width) / 2, self.height, scale, page))
        return self.gap(scale * page.height)

    def table(self, table: Table, rows: Sequence[int], size: int = 11) -> "Block":
        """Without its title and notes. The widest columns give way first."""
        cells = [[column.heading, *(column.display(row) for row in rows)] for column in table.fields]
        wanted = np.array([max(width_of(cell[:200], size, True) for cell in column) + 1 for column in cells])
        room = self.width - GUTTER * (len(cells) - 1)
        cap = max((room - np.sort(wanted)[:n].sum()) / (len(cells) - n) for n in range(len(cells)))
        widths = np.minimum(wanted, cap)
        widths += (room - widths.sum()) / len(cells)
        right = [column.numeric for column in table.fields]
        for n, line in enumerate(zip(*cells, strict=True)):
            self.cells(line, widths.tolist(), right, size, heading=not n)
        return self.gap(4)

    def cells(
        self,
        texts: Sequence[str],
        widths: Sequence[float],
        right: Sequence[bool],
        size: int,
        heading: bool = False,
        most: int = 2,
    ) -> "Block":
        """A row of a table, with a rule under it."""
        top, left = self.gap(1.5).height, 0.0
        for text, width, to_right in zip(texts, widths, right, strict=True):
            cell = Block(width, top).text(text, size, GREY if heading else BLACK, heading, most)
            x, align = (left + width, "right") if to_right else (left, "left")
            self.texts += [line._replace(x=x, align=align) for line in cell.texts]  # type: ignore[arg-type]
            self.height, left = max(self.height, cell.height), left + width + GUTTER
        return self.gap(1.5).rule(thickness=0.7 if heading else 0.4)

    def below(self, block: "Block") -> "Block":
        """As `row`, but merged into this block, which draws faster."""
        top = self.height
        self.texts += [text._replace(y=text.y + top) for text in block.texts]
        self.fills += [(area._replace(top=area.top + top), colour) for area, colour in block.fills]
        self.parts += [(left, down + top, scale, part) for left, down, scale, part in block.parts]
        return self.gap(block.height)


def as_pdf(pages: Sequence[Block], title: str, progress: Progress = silent, dpi: float = 300) -> bytes:
    from matplotlib.backends.backend_pdf import PdfPages  # Slow to load, and a workbook does without.

    pdf = PdfPages(buffer := BytesIO(), metadata={"Title": title, "Creator": PROGRAM})
    for done, page in enumerate(pages):
        tick = partial(progress, f"Drawing page {done + 1} of {len(pages)}", done / len(pages))
        pdf.savefig(_sheet(page, tick), dpi=dpi)
    pdf.close()  # Not if cancelled: it embeds the fonts, which takes a while.
    return buffer.getvalue()


def as_svg(page: Block, title: str, progress: Progress = silent, dpi: float = 300) -> bytes:
    buffer = BytesIO()
    sheet = _sheet(page, partial(progress, "Drawing", None))
    sheet.savefig(buffer, format="svg", dpi=dpi, metadata={"Title": title})
    return buffer.getvalue()


def as_picture(
    page: Block, dpi: float, kind: str = "png", progress: Progress = silent, mode: str = "RGB"
) -> bytes:
    """PNG or TIFF, to the nearest pixel. Without transparency, which journals refuse."""
    tick = partial(progress, "Drawing", None)
    per_pixel = dpi / drawing.PIXELS_PER_INCH
    width, height = round(page.width * per_pixel), round(page.height * per_pixel)
    # matplotlib lets no other thread run while it draws a mark, so a large picture is drawn in bands.
    band, view = min(height, max(_BAND_PIXELS // width, 1)), Bbox.unit()
    sheet = _sheet(page, tick, view)
    sheet.set_dpi(dpi)
    sheet.set_size_inches((width + 1e-6) / dpi, (band + 1e-6) / dpi)  # It rounds down.
    canvas, picture = FigureCanvasAgg(sheet), PIL.Image.new(mode, (width, height), None)
    for top in range(0, height, band):
        tick()
        view.set_points(np.array([[0, top + band], [width, top]]) / per_pixel)
        canvas.draw()
        picture.paste(PIL.Image.fromarray(np.asarray(canvas.buffer_rgba())).convert(mode), (0, top))
    del canvas.renderer  # Its pixels would stay until the garbage is next collected.
    if kind == "tiff":
        return as_tiff(picture, dpi, tick)
    picture.save(buffer := _Watched(tick), "png", dpi=(dpi, dpi), compress_level=1)
    return buffer.getvalue()


class _Watched(BytesIO):
    """Lets the compression of a large picture be cancelled."""

    def __init__(self, tick: Callable[[], None]) -> None:
        super().__init__()
        self._tick = tick

    def write(self, data: Any) -> int:
        self._tick()
        return super().write(data)


def _sheet(page: Block, tick: Callable[[], None], view: Bbox | None = None) -> matplotlib.figure.Figure:
    """`view` is the part of the page that fills the sheet."""
    sheet = matplotlib.figure.Figure(
        (page.width / drawing.PIXELS_PER_INCH, page.height / drawing.PIXELS_PER_INCH)
    )
    pixels = BboxTransformFrom(view or Bbox([[0, page.height], [page.width, 0]])) + sheet.transFigure
    for artist in _artists(page, pixels, 1, tick):
        tick()
        artist.set_zorder(1)
        sheet.add_artist(artist)
    return sheet


def _artists(
    part: Block | Page, pixels: Transform, scale: float, tick: Callable[[], None]
) -> Iterator[Artist]:
    texts: list[Text] = []
    if isinstance(part, Block):
        texts = part.texts
        if part.fills:
            corners = [
                [(a.left, a.top), (a.right, a.top), (a.right, a.bottom), (a.left, a.bottom)]
                for a, _ in part.fills
            ]
            colours = [colour for _, colour in part.fills]
            yield PolyCollection(corners, facecolor=colours, linewidth=0, transform=pixels)
        for left, top, factor, inner in part.parts:
            moved = Affine2D().scale(factor).translate(left, top) + pixels
            yield from _artists(inner, moved, scale * factor, tick)
    else:
        for piece in drawing.panels(part, pixels, scale):
            if isinstance(piece, Text):
                texts.append(piece)
            else:
                yield piece
    if texts:
        yield drawing.Lettering(texts, pixels, scale, tick)
