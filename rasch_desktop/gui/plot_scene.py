"""Draws a figure on a scrolling page, with pyqtgraph."""

from weakref import WeakKeyDictionary

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

from rasch_desktop.arrays import Ints
from rasch_desktop.gui.plot_marks import extents, graphic, highlight, pen
from rasch_desktop.results.figure import Figure, Link, Mark
from rasch_desktop.results.frame import Frame, Limits, Stroke
from rasch_desktop.results.lettering import SHIFT, Text
from rasch_desktop.results.page import MARGIN, Area, Page, arrange, shapes
from rasch_desktop.results.styles import GRID, MUTED, Style

ON, OFF = Qt.ScrollBarPolicy.ScrollBarAlwaysOn, Qt.ScrollBarPolicy.ScrollBarAlwaysOff


class PlotScene(QGraphicsView):
    """Marks are pyqtgraph items. Axes and lettering are painted as plain text, for the part on show only."""

    def __init__(self) -> None:
        super().__init__()
        self.setScene(QGraphicsScene(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.figure: Figure | None = None
        self.page = Page(0, 0, ())
        self.zoomed: dict[tuple[int, str], Limits] = {}
        """By panel and axis."""
        self.selection: dict[int, Ints] = {}
        self._entries: WeakKeyDictionary[Link, tuple[Ints, Ints]] = WeakKeyDictionary()
        """The selection last looked up in each link, and what was found: slow with a million persons."""
        self._roots: list = []
        self._highlights: list = []

    @property
    def dark(self) -> bool:
        return self.palette().base().color().lightness() < 128

    def frames(self) -> list[Frame]:
        window = Area(*self.mapToScene(0, 0).toTuple(), *self.viewport().size().toTuple())
        return [
            Frame(
                placed,
                self.zoomed.get((n, "x"), placed.panel.x.limits),
                self.zoomed.get((n, "y"), placed.panel.y.limits),
                window,
            )
            for n, placed in enumerate(self.page.placed)
        ]

    def redraw(self) -> None:
        if self.figure is None:
            return
        width, height = self.size().toTuple()
        bar = self.verticalScrollBar().sizeHint().width()
        # Scroll bars are decided here: left to Qt, they and the page's size would chase each other.
        tall = arrange(self.figure, (width, height)).height > height + MARGIN
        self.page = arrange(self.figure, (width - bar * tall, height))
        wide = self.page.width > width - bar * tall
        if wide:
            self.page = arrange(self.figure, (width - bar * tall, height - bar))
        room = height - bar * wide
        tall = self.page.height > room + MARGIN  # Nobody needs to scroll to an empty margin.
        self.setVerticalScrollBarPolicy(ON if tall else OFF)
        self.setHorizontalScrollBarPolicy(ON if wide else OFF)
        self.setSceneRect(0, 0, self.page.width, self.page.height if tall else min(self.page.height, room))
        self._discard(self._roots)
        for frame in self.frames():
            self._roots.append(self._add(shapes(frame.placed.panel), frame))
        self.redraw_selection()

    def selected(self) -> list[tuple[Frame, Mark, Ints]]:
        found = [
            (frame, mark, self._selected_in(mark.link))
            for frame in self.frames()
            for mark in frame.placed.panel.marks
            if mark.link and mark.link.facet in self.selection
        ]
        return [(frame, mark, entries) for frame, mark, entries in found if len(entries)]

    def _selected_in(self, link: Link) -> Ints:
        elements = self.selection[link.facet]
        if link not in self._entries or self._entries[link][0] is not elements:
            self._entries[link] = elements, link.entries(elements)
        return self._entries[link][1]

    def redraw_selection(self) -> None:
        self._discard(self._highlights)
        for frame, mark, entries in self.selected():
            self._highlights.append(self._add([highlight(mark, entries, frame)], frame))
        self.viewport().update()

    def reveal(self, facet: int) -> None:
        """Scroll to the facet's selection, unless some of it is on show."""
        places = []
        for frame, mark, entries in self.selected():
            if mark.link and mark.link.facet == facet:
                x, _, top, bottom = (side[entries] for side in extents(mark, frame))
                y, window = (top + bottom) / 2, frame.window
                if np.any(
                    (y > window.top) & (y < min(window.bottom, frame.seen.bottom)) & (x < window.right)
                ):
                    return
                places.append(QPointF(x[0], y[0]))
        if places:
            self.ensureVisible(QRectF(places[-1], places[-1]), 100, self.height() // 2)

    def _add(self, marks: list, frame: Frame) -> pg.ViewBox:
        """A view box maps the marks' units to the panel's area, and clips them to it."""
        box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        box.invertX(frame.x[0] > frame.x[1])
        box.invertY(frame.y[0] > frame.y[1])
        box.setGeometry(QRectF(*frame.placed.area))
        box.setRange(xRange=frame.x, yRange=frame.y, padding=0)
        for mark in marks:
            box.addItem(graphic(mark, frame, self.dark, self.devicePixelRatio()), ignoreBounds=True)
        box.updateMatrix()
        self.scene().addItem(box)
        return box

    def _discard(self, boxes: list) -> None:
        while boxes:
            box = boxes.pop()
            self.scene().removeItem(box)
            box.deleteLater()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.size() != self.property("drawn size"):
            self.setProperty("drawn size", self.size())
            self.redraw()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self.redraw()

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:  # type: ignore[override]
        painter.fillRect(rect, self.palette().base())
        for frame in self._frames_on_show():
            self._stroke(painter, frame.grid(), GRID)

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:  # type: ignore[override]
        for frame in self._frames_on_show():
            area, floor = frame.placed.area, frame.seen.bottom
            if floor < area.bottom:  # the x axis floats over the rest of a tall panel
                cover = QRectF(area.left - 1, floor, area.width + 2, area.bottom - floor + 1)
                painter.fillRect(cover, self.palette().base())
            self._stroke(painter, frame.spines(), MUTED)
            for text in frame.texts():
                self._write(painter, text)

    def _frames_on_show(self) -> list[Frame]:
        return [
            frame
            for frame in self.frames()
            if frame.window.top - 100 < frame.placed.area.bottom
            and frame.placed.area.top < frame.window.bottom + 100
        ]

    def _stroke(self, painter: QPainter, strokes: list[Stroke], style: Style) -> None:
        painter.setPen(pen(style, self.dark, self.devicePixelRatio()))
        painter.drawLines([QLineF(*stroke) for stroke in strokes])

    def _write(self, painter: QPainter, text: Text) -> None:
        font = QFont(self.font())
        font.setPixelSize(text.size)
        font.setBold(text.bold)
        width = QFontMetricsF(font).horizontalAdvance(text.text)
        painter.save()
        painter.setFont(font)
        painter.setPen(QColor(text.colour[self.dark]))
        painter.translate(text.x, text.y)
        painter.rotate(-90 * text.turned)
        painter.drawText(QPointF(-width * SHIFT[text.align], 0.35 * text.size), text.text)
        painter.restore()
