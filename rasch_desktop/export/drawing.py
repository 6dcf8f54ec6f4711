"""Marks and letters as matplotlib's artists. They go straight on the page, since making Axes is slow."""

import logging
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from io import BytesIO
from typing import Any
from weakref import WeakKeyDictionary

import matplotlib.text
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.font_manager import FontProperties, fontManager, get_font
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, BboxTransform, Transform, TransformedBbox

from rasch_desktop.results.figure import Boxes, Line, Points
from rasch_desktop.results.frame import Frame, Stroke
from rasch_desktop.results.lettering import SHIFT, Text
from rasch_desktop.results.page import Area, Page, shapes
from rasch_desktop.results.styles import GRID, MUTED, Style

PIXELS_PER_INCH = 96
POINT = 72 / PIXELS_PER_INCH
MARKERS = {"circle": "o", "square": "s", "triangle": "^", "diamond": "d", "wedge": "v"}
FONTS = ("Arial", "Liberation Sans", "DejaVu Sans")
MOST_VECTOR_POINTS = 5000
# XML forbids control characters, and fonts have no lone surrogates.
_UNPRINTABLE = dict.fromkeys([*range(32), *range(0xD800, 0xE000)], " ")
_IN_PDF: WeakKeyDictionary[object, dict[Hashable, bytes]] = WeakKeyDictionary()
# It would tell users of each fallback font that has no bold face.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


def panels(page: Page, pixels: Transform, scale: float) -> Iterator[Artist | Text]:
    """Transforms move things but leave the sizes of lines and symbols alone, so those are scaled here."""

    def scaled(style: Style) -> Style:
        return replace(style, size=style.size * scale, width=style.width * scale)

    for placed in page.placed:
        panel, area = placed.panel, placed.area
        frame = Frame(placed, panel.x.limits, panel.y.limits, Area(0, 0, page.width, page.height))
        box = Bbox([[area.left, area.bottom], [area.right, area.top]])
        data = BboxTransform(Bbox(np.transpose([frame.x, frame.y])), box) + pixels
        clip = TransformedBbox(box, pixels)
        yield strokes(frame.grid(), scaled(GRID), pixels)
        for mark in shapes(panel):
            artist = shape(replace(mark, style=scaled(mark.style)), data)
            artist.set_clip_box(clip)
            yield artist
        yield strokes(frame.spines(), scaled(MUTED), pixels)
        yield from frame.texts()


def strokes(lines: list[Stroke], style: Style, pixels: Transform) -> Artist:
    return LineCollection(
        list(np.reshape(lines, (-1, 2, 2))),
        colors=style.colour.light,
        alpha=style.opacity,
        linewidths=style.width * POINT,
        transform=pixels,
    )


def shape(mark: Line | Points | Boxes, data: Transform) -> Artist:
    style = mark.style
    colour = style.colour.light
    if isinstance(mark, Boxes):
        corners = np.array([[mark.x0, mark.x1, mark.x1, mark.x0], [mark.y0, mark.y0, mark.y1, mark.y1]]).T
        fill, edge = ("none", colour) if style.hollow else (colour, "none")
        return PolyCollection(
            list(corners),
            facecolor=fill,
            edgecolor=edge,
            linewidth=POINT,
            alpha=style.opacity,
            transform=data,
        )
    line = Line2D(mark.x, mark.y, color=colour, alpha=style.opacity, transform=data, solid_capstyle="butt")
    if isinstance(mark, Line):
        line.set(linewidth=style.width * POINT, linestyle=(0, style.dash) if style.dash else "-")
    else:
        line.set(
            linestyle="none",
            marker=MARKERS[style.symbol],
            markersize=style.size * POINT,
            markerfacecolor="none" if style.hollow else colour,
            markeredgewidth=1.4 * POINT * style.hollow,
            rasterized=len(mark.x) > MOST_VECTOR_POINTS,
        )
    return line


class Lettering(Artist):
    """Many texts at once: an artist for each would take most of the time of a page of numbers."""

    def __init__(
        self, texts: Sequence[Text], pixels: Transform, scale: float, tick: Callable[[], None]
    ) -> None:
        super().__init__()
        self._texts, self._pixels, self._scale, self._tick = texts, pixels, scale, tick

    def draw(self, renderer: RendererBase) -> None:
        context, matrix = renderer.new_gc(), Affine2D(self._pixels.get_affine().get_matrix())
        # An SVG's reader may have other fonts, so there each text must say how it is aligned.
        anchored = (kind := self.figure.canvas.get_default_filetype()) == "svg"
        height = renderer.get_canvas_width_height()[1]
        for text in self._texts:
            self._tick()
            letters = text.text.translate(_UNPRINTABLE)
            font = _font(families(letters), text.size * self._scale * POINT, text.bold)
            # On the baseline, so that labels line up whatever their letters.
            drop = 0.35 * text.size
            back = 0 if anchored or text.align == "left" else SHIFT[text.align] * _ems(letters, text.bold)
            back *= text.size
            start = (text.x + drop, text.y + back) if text.turned else (text.x - back, text.y + drop)
            x, y = matrix.transform(start).tolist()
            if anchored:
                place = {"ha": text.align, "rotation": 90 * text.turned, "rotation_mode": "anchor"}
                label = matplotlib.text.Text(x, y, letters, color=text.colour.light, fontproperties=font)
                label.set(figure=self.figure, **place)
                label.draw(renderer)
                continue
            # A large picture is drawn in bands, and most texts lie in another.
            reach = 2 * font.get_size_in_points() * self.figure.dpi / 72
            if not letters or not (text.turned or -reach < y < height + reach):
                continue
            context.set_foreground(text.colour.light)
            draw = partial(_draw_in_pdf, renderer) if kind == "pdf" else renderer.draw_text
            draw(context, x, height - y if renderer.flipy() else y, letters, font, 90 * text.turned)
        context.restore()


def _draw_in_pdf(renderer: Any, context: GraphicsContextBase, x: float, y: float, *text: Hashable) -> None:
    """Shaping takes most of a report's time and most texts recur, so what matplotlib writes for one is kept."""
    file, known = renderer.file, _IN_PDF.setdefault(renderer.file, {})
    renderer.check_gc(context, context.get_rgb())  # The colour stays out of what is kept.
    if text not in known:
        page, file.currentstream = file.currentstream, BytesIO()
        try:
            renderer.draw_text(context, 0, 0, *text)
            known[text] = file.currentstream.getvalue()
        finally:
            file.currentstream = page
    file.write(b"q 1 0 0 1 %.4f %.4f cm\n%bQ\n" % (x, y, known[text]))


@lru_cache(256)
def _font(names: tuple[str, ...], points: float, bold: bool) -> FontProperties:
    return FontProperties(family=list(names), size=points, weight="bold" if bold else "normal")


@lru_cache(4096)
def _ems(text: str, bold: bool) -> float:
    """Other scripts join their letters, so they are measured whole."""
    return sum(advance(letter, bold) for letter in text) if text.isascii() else advance(text, bold)


@lru_cache(4096)
def advance(text: str, bold: bool) -> float:
    """In ems, in the font that will be used. The estimates that lay out figures would leave lines ragged."""
    text = text.translate(_UNPRINTABLE)
    return text_to_path.get_text_width_height_descent(text, _font(families(text), 100, bold), False)[0] / 100


@lru_cache(4096)
def families(text: str) -> tuple[str, ...]:
    """matplotlib falls back only on fonts that it is given by name."""
    return tuple(dict.fromkeys(map(family, "a" + text)))


@cache
def family(letter: str) -> str:
    plain = [font for font in fontManager.ttflist if font.weight == 400 and font.style == "normal"]
    files = {font.name: font.fname for font in plain if "Last Resort" not in font.name}
    for name in [*(name for name in FONTS if name in files), *sorted(files)]:
        if get_font(files[name]).get_char_index(ord(letter)):
            return name
    return FONTS[-1]
