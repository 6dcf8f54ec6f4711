"""What the window shows when nothing is open."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QLabel, QPushButton, QSizePolicy, QWidget

from rasch_desktop.examples import EXAMPLES
from rasch_desktop.gui import recent
from rasch_desktop.gui.theme import ICONS
from rasch_desktop.gui.widgets import (
    button,
    column,
    empty,
    framed,
    heading,
    label,
    menu_text,
    row,
    scrolling_layout,
    tooltip,
)

_WIDTH = 980


class StartPage(QWidget):
    browse_requested = Signal()
    paste_requested = Signal()
    clinic_requested = Signal()
    file_chosen = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.open_button = button("Open a File…", self.browse_requested.emit, "primary")
        self.paste_button = button("Paste from a Spreadsheet", self.paste_requested.emit)
        self.setFocusProxy(self.open_button)
        self._doors = row(spacing=20)
        self._add_door(
            "analyse",
            "Analyse data",
            "From a table of answers to an item map, fit statistics and an Excel report. "
            "Open or drop a spreadsheet, a text, SPSS, Winsteps or Facets file, or a saved project.",
            [self.open_button, self.paste_button],
        )
        self._add_door(
            "patient",
            "Score a patient",
            "Enter one patient’s item scores to get a measure, its uncertainty and what comes next, "
            "and follow their progress from visit to visit.",
            [button("Open the Clinic", self.clinic_requested.emit, "primary")],
        )
        self._recent = column(spacing=0)
        examples = column(spacing=0)
        for example in EXAMPLES:
            description = label(example.description, "muted")
            description.setContentsMargins(7, 0, 0, 8)
            examples.addWidget(self._link(example.title, example.path))
            examples.addWidget(description)
        lists = row(_listing("Recent files", self._recent), _listing("Examples (simulated data)", examples))
        lists.setSpacing(20)

        name = column(
            label("Rasch Desktop", "title"),
            label("Rasch and item response analysis. Your data stay on this computer.", "muted"),
            spacing=2,
        )
        content = QWidget(maximumWidth=_WIDTH)
        content.setLayout(column(row(_icon("app", 64), name, spacing=16), 4, self._doors, lists, spacing=20))
        centred = row(None, content, None)
        centred.setStretch(1, 100)
        self.setLayout(column(scrolling_layout(column(None, centred, None, None, margin=24))))

    def _add_door(self, icon: str, title: str, text: str, buttons: Sequence[QPushButton]) -> None:
        inside = column(
            row(_icon(icon, 36), heading(title), spacing=12),
            label(text),
            None,
            row(*buttons, None),
            margin=22,
            spacing=10,
        )
        self._doors.addWidget(framed("card", inside), 1)

    def showEvent(self, event: QShowEvent) -> None:
        self.list_recent_files()
        super().showEvent(event)

    def list_recent_files(self) -> None:
        empty(self._recent)
        for path in recent.files():
            link = self._link(path.name, path)
            link.setToolTip(tooltip(str(path)))
            self._recent.addWidget(link)
        if not self._recent.count():
            nothing = label("Files that you open or save will be listed here.", "muted")
            nothing.setContentsMargins(7, 3, 0, 0)
            self._recent.addWidget(nothing)

    def _link(self, text: str, path: Path) -> QPushButton:
        short = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, _WIDTH // 3)
        return button(menu_text(short), partial(self.file_chosen.emit, path), "link")


def _icon(name: str, size: int) -> QLabel:
    picture = QLabel()
    picture.setPixmap(QIcon(str(ICONS / f"{name}.svg")).pixmap(size))
    picture.setFixedSize(size, size)
    return picture


def _listing(title: str, entries: QBoxLayout) -> QWidget:
    name = label(title, "subheading")
    name.setContentsMargins(7, 0, 0, 0)
    listing = QWidget()
    listing.setLayout(column(name, entries, None))
    listing.setContentsMargins(16, 0, 16, 0)
    listing.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return listing
