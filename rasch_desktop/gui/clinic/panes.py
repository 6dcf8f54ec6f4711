"""Figures and tables that are built in the background, and only while they are on show."""

import datetime
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from statistics import median

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QStackedWidget, QWidget

from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.plot_pane import PlotPane
from rasch_desktop.gui.prose_pane import ProsePane
from rasch_desktop.gui.table_pane import TablePane
from rasch_desktop.gui.widgets import Part, column, framed, label
from rasch_desktop.results.clinic.item_map import item_map
from rasch_desktop.results.figure import Figure, Points
from rasch_desktop.results.styles import Style
from rasch_desktop.results.table import Table
from rasch_desktop.scoring.instrument import Instrument
from rasch_desktop.scoring.score import score
from rasch_desktop.scoring.visit import Visit

Content = Figure | Table | str


class Pane(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shown: Content = ""
        self.centred_on: tuple[Style, ...] = ()
        """A tall figure is scrolled to its marks of the first of these styles that it has."""
        self._build: Callable[[], Content] | None = None
        self._jobs, self.pause = Jobs(self), QTimer(self, singleShot=True)
        self.pause.timeout.connect(self._start)
        self.message, self.plot, self.table, self.prose = placard(), PlotPane(), TablePane(), ProsePane()
        for part in (self.message, self.plot, self.table, self.prose):
            self.addWidget(part)

    def present(self, build: Callable[[], Content], after_milliseconds: int = 0) -> None:
        """`build` runs on a worker. With a pause, what is on show stays until then, and keeps its place."""
        self._jobs.cancel()
        self._build = build
        if not (after_milliseconds and self.isVisible()):
            self._show("")
        if self.isVisible():
            self.pause.start(after_milliseconds)

    def say(self, message: str) -> None:
        self._jobs.cancel()
        self._build = None
        self._show(message)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._start()

    def _start(self) -> None:
        build, self._build = self._build, None
        if build:
            self._jobs.start(lambda _: build(), self._show, self._show)

    def _show(self, content: Content) -> None:
        again, self.shown = isinstance(self.shown, Figure), content
        if isinstance(content, Figure):
            bar = self.plot.view.verticalScrollBar()
            place = bar.value() if again else 0
            self.setCurrentWidget(self.plot)
            self.plot.show_figure(content)
            bar.setValue(place)
            self._centre()
        elif isinstance(content, str):
            self.message.setText(content)
            self.setCurrentWidget(self.message)
        elif content.prose:
            self.prose.show_prose(content, {})
            self.setCurrentWidget(self.prose)
        else:
            self.table.show_table(content)
            self.setCurrentWidget(self.table)

    def _centre(self) -> None:
        view = self.plot.view
        for style, frame in product(self.centred_on, view.frames()):
            for mark in frame.placed.panel.marks:
                if isinstance(mark, Points) and mark.style == style and len(mark.y):
                    middle = median(frame.down(mark.y).tolist())
                    view.verticalScrollBar().setValue(round(middle - view.viewport().height() * 0.45))
                    return


def sheet(*parts: Part) -> QWidget:
    """The page of a tab."""
    return framed("sheet", column(*parts, margin=8, spacing=6))


def narrower(figure: Figure, share: float) -> Figure:
    """It still fills a wide pane, but a narrow one need not scroll sideways."""
    return replace(figure, panels=tuple(replace(panel, width=panel.width * share) for panel in figure.panels))


def blank_map(instrument: Instrument) -> Figure:
    """The item map with nobody on it."""
    figure = item_map(Visit(datetime.date.today(), instrument, {}, score(instrument, {})))
    return replace(
        narrower(figure, 0.5),
        notes=("Each row is an item, shaded by the answer that is typical at each score.",),
    )


def placard(text: str = "") -> QLabel:
    """Words in the place of something that is not there."""
    made = label(text, "muted")
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made
