"""The settings of a figure file. They are remembered, since one paper's figures should match."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QSpinBox, QWidget

from rasch_desktop.export.figures import DPI, MILLIMETRES, POINTS, FigureFormat
from rasch_desktop.gui.controls import DecimalBox
from rasch_desktop.gui.settings import settings
from rasch_desktop.gui.widgets import button, row

KINDS = {".png": "PNG image", ".tif": "TIFF image", ".svg": "SVG drawing", ".pdf": "PDF document"}
_COLUMNS = {"1 column": 85, "1½": 130, "2 columns": 174}
"""Common widths in journals, in mm."""


class FormatForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.kind = QComboBox()
        self.kind.addItems(list(KINDS.values()))
        self.kind.setCurrentText(str(settings().value("figure/kind", "")))
        self.wide, self.high = _size(), _size()
        self.dpi = QSpinBox(minimum=DPI[0], maximum=DPI[1], singleStep=50, suffix=" dpi")
        self.points = DecimalBox(
            minimum=POINTS[0], maximum=POINTS[1], singleStep=0.5, decimals=1, suffix=" pt"
        )
        self.greyscale, self.notes = (
            QCheckBox("&Greys, told apart by dash and symbol"),
            QCheckBox("&Notes under the figure"),
        )
        self._numbers = {"width": self.wide, "dpi": self.dpi, "points": self.points}
        self._ticks = {"greyscale": self.greyscale, "notes": self.notes}
        for (name, box), usual in zip(self._numbers.items(), (_COLUMNS["2 columns"], 300, 9), strict=True):
            box.setValue(type(box.value())(settings().value(f"figure/{name}", usual, float)))  # type: ignore[attr-defined]
        for name, tick in self._ticks.items():
            tick.setChecked(bool(settings().value(f"figure/{name}", name == "notes", bool)))
            tick.toggled.connect(self.changed)
        for spin in (self.wide, self.high, self.dpi, self.points):
            spin.setKeyboardTracking(False)
            spin.valueChanged.connect(self.changed)
        self.kind.currentIndexChanged.connect(self.changed)

        presets = (button(name, partial(self.wide.setValue, mm), "link") for name, mm in _COLUMNS.items())
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.addRow("&Format", self.kind)
        self.rows.addRow("&Width", self.wide)
        self.rows.addRow("", row(*presets, None, spacing=2))
        self.rows.addRow("&Height", self.high)
        self.rows.addRow("&Resolution", self.dpi)
        self.rows.addRow("Font si&ze", self.points)
        self.rows.addRow(self.greyscale)
        self.rows.addRow(self.notes)

    @property
    def suffix(self) -> str:
        return list(KINDS)[self.kind.currentIndex()]

    @property
    def form(self) -> FigureFormat:
        width, height = (
            box.value() if box.value() >= MILLIMETRES[0] else None for box in (self.wide, self.high)
        )
        return FigureFormat(
            width,
            height,
            self.dpi.value(),
            self.points.value(),
            self.greyscale.isChecked(),
            notes=self.notes.isChecked(),
        )

    def remember(self) -> None:
        saved = settings()
        saved.setValue("figure/kind", self.kind.currentText())
        for name, box in self._numbers.items():
            saved.setValue(f"figure/{name}", box.value())  # type: ignore[attr-defined]
        for name, tick in self._ticks.items():
            saved.setValue(f"figure/{name}", tick.isChecked())


def _size() -> DecimalBox:
    box = DecimalBox(
        minimum=MILLIMETRES[0] - 0.1, maximum=MILLIMETRES[1], decimals=1, singleStep=5, suffix=" mm"
    )
    box.setSpecialValueText("Automatic")
    return box
