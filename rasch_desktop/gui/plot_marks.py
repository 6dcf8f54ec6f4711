"""A figure's marks as pyqtgraph items, and finding the mark under the pointer."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.results.figure import Boxes, Labels, Line, Mark, Points
from rasch_desktop.results.frame import Frame
from rasch_desktop.results.lettering import SHIFT, text_height, text_width
from rasch_desktop.results.styles import SELECTED, Style

SYMBOLS = {"circle": "o", "square": "s", "triangle": "t1", "diamond": "d", "wedge": "t"}
MOST_POINTS = 8000
REACH = 9
"""How near, in pixels, the pointer must come to a point or line."""


def colour(style: Style, dark: bool) -> QColor:
    found = QColor(style.colour[dark])
    found.setAlphaF(style.opacity)
    return found


def pen(style: Style, dark: bool, density: float) -> QPen:
    """A pen that zooming does not widen counts in the screen's own pixels, `density` of them to one of ours."""
    found = pg.mkPen(colour(style, dark), width=style.width * density, dash=style.dash or None)
    found.setCapStyle(Qt.PenCapStyle.FlatCap)
    return found


def graphic(mark: Line | Points | Boxes, frame: Frame, dark: bool, density: float) -> pg.GraphicsObject:
    style = mark.style
    if isinstance(mark, Line):
        line = pg.PlotCurveItem(
            mark.x, mark.y, pen=pen(style, dark, density), connect="finite", antialias=True
        )
        line.setSegmentedLineMode("off")
        return line
    width = 2 if style.colour == SELECTED.colour else 1 if isinstance(mark, Boxes) else 1.4
    edge = pen(replace(style, width=width, dash=()), dark, density) if style.hollow else pg.mkPen(None)
    fill = pg.mkBrush(None if style.hollow else colour(style, dark))
    if isinstance(mark, Boxes):
        return pg.BarGraphItem(x0=mark.x0, x1=mark.x1, y0=mark.y0, y1=mark.y1, pen=edge, brush=fill)
    shown = thinned(frame.across(mark.x), frame.down(mark.y), frame)
    size = style.size * (1.4 if style.symbol == "diamond" else 1)  # as tall as in files
    return pg.ScatterPlotItem(
        mark.x[shown],
        mark.y[shown],
        symbol=SYMBOLS[style.symbol],
        size=size,
        pen=edge,
        brush=fill,
        antialias=True,
    )


def thinned(x: Floats, y: Floats, frame: Frame) -> Ints:
    """Of very many points, one for each small patch of screen. Outliers stay; zooming shows the rest."""
    area = frame.placed.area
    kept = np.flatnonzero((x >= area.left) & (x <= area.right) & (y >= area.top) & (y <= area.bottom))
    patch = 2
    while len(kept) > MOST_POINTS:
        cell = (x[kept] / patch).astype(int) * int(area.bottom / patch + 1) + (y[kept] / patch).astype(int)
        owner = np.full(cell.max() + 1, -1)
        owner[cell] = kept
        kept = owner[owner >= 0]
        patch *= 2
    return kept


def extents(mark: Mark, frame: Frame) -> tuple[Floats, Floats, Floats, Floats]:
    """Each entry's left, right, top and bottom, in pixels."""
    if isinstance(mark, Boxes):
        left, right = np.sort([frame.across(mark.x0), frame.across(mark.x1)], axis=0)
        top, bottom = np.sort([frame.down(mark.y0), frame.down(mark.y1)], axis=0)
        return left, right, top, bottom
    if isinstance(mark, Labels):
        x, y = frame.anchors(mark)
        width, height = (
            np.array([(text_width(text), text_height(text)) for text in mark.texts]).reshape(-1, 2).T
        )
        left = x - width * SHIFT[mark.align]
        return left, left + width, y - height / 2, y + height / 2
    assert isinstance(mark, Line | Points)
    x, y = frame.across(mark.x), frame.down(mark.y)
    return x, x, y, y


def nearest(frame: Frame, x: float, y: float) -> tuple[Mark, int] | None:
    """The topmost mark within reach that has something to say, and its nearest entry."""
    best, found = float(REACH), None
    for mark in reversed(frame.placed.panel.marks):
        if mark.hover or mark.link:
            left, right, top, bottom = extents(mark, frame)
            distance = np.hypot(np.clip(x, left, right) - x, np.clip(y, top, bottom) - y)
            # Points win over the lines and boxes that they sit on.
            distance += (
                0 if isinstance(mark, Points) else REACH / 3 if isinstance(mark, Line) else REACH * 0.7
            )
            if (distance < best).any():
                entry = int(np.nanargmin(distance))
                best, found = distance[entry], (mark, entry)
    return found


def highlight(mark: Mark, entries: Ints, frame: Frame) -> Points | Boxes:
    """What to draw over a mark's selected entries."""
    outline = replace(SELECTED, hollow=True, size=mark.style.size + 7)
    if isinstance(mark, Points | Line):
        return Points(mark.x[entries], mark.y[entries], style=outline)
    if isinstance(mark, Boxes):
        return Boxes(mark.x0[entries], mark.x1[entries], mark.y0[entries], mark.y1[entries], style=outline)
    left, right, top, bottom = (side[entries] for side in extents(mark, frame))
    (x0, y0), (x1, y1) = frame.data(left - 2, top), frame.data(right + 2, bottom)
    return Boxes(x0, x1, y0, y1, style=replace(SELECTED, opacity=0.22))
