"""A figure set for a journal, with a preview."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QDialog,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from rasch_desktop.export.figures import FigureFormat, preview
from rasch_desktop.export.restyling import axis_labels, in_grid
from rasch_desktop.gui.exporting.format_form import FormatForm
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.widgets import button, column, framed, heading, label, row
from rasch_desktop.progress import Progress
from rasch_desktop.results.figure import Figure

_ON = Qt.CheckState.Checked
_MOST_LISTED = 2000


@dataclass(frozen=True)
class Family:
    """The same figure for each of several subjects."""

    noun: str
    names: Sequence[str]
    build: Callable[[int], Any]
    shown: int | None


class FigureDialog(QDialog):
    def __init__(self, figure: Figure, family: Family | None, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Save Figure")
        self._figure, self._family, self._drawing = figure, family, Jobs(self)
        self._labels = axis_labels(figure)
        self.format = FormatForm()
        self.title, self.x_label, self.y_label = map(QLineEdit, (figure.title, *self._labels))
        for name, edit in (("&Title", self.title), ("&X axis", self.x_label), ("&Y axis", self.y_label)):
            self.format.rows.addRow(name, edit)
            edit.setPlaceholderText("None")
            edit.setCursorPosition(0)
            edit.textChanged.connect(self._redraw_soon)
        self.format.setFixedWidth(320)

        self.picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.picture.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.picture.setAccessibleName("Preview")
        self.size_shown, self.remark = label("Drawing…", "muted"), label(role="warning")
        self.remark.hide()
        self.save = button("Save…", self.accept, "primary")
        self.save.setDefault(True)
        shown = column(framed("card", column(self.picture, margin=8)), self.remark)
        shown.setStretch(0, 1)
        body = row(column(heading("Save the figure"), self.format, None), shown, spacing=16)
        body.setStretch(1, 1)
        self.subjects, self.columns = QListWidget(), QSpinBox(maximum=8)
        if family:
            body.addLayout(self._grid_controls(family))
        ends = row(self.size_shown, self.save, button("Cancel", self.reject))
        ends.setStretch(0, 1)
        self.setLayout(column(body, ends, margin=20, spacing=12))
        self.resize(1200 if family else 1000, 620)

        self._pause = QTimer(self, singleShot=True, interval=120)
        self._pause.timeout.connect(self._redraw)
        self.format.changed.connect(self._redraw_soon)
        self.finished.connect(self._pause.stop)
        self.finished.connect(self._drawing.cancel)

    def _grid_controls(self, family: Family) -> QBoxLayout:
        self.subjects.setFixedWidth(200)
        self.subjects.setUniformItemSizes(True)
        self.subjects.setAccessibleName("Panels of the grid")
        for n, name in enumerate(family.names[:_MOST_LISTED]):
            line = QListWidgetItem(name, self.subjects)
            line.setCheckState(_ON if n == family.shown else Qt.CheckState.Unchecked)
        self.subjects.setCurrentRow(family.shown or 0)
        self.subjects.itemChanged.connect(self._redraw_soon)
        self.columns.setSpecialValueText("Automatic")
        self.columns.valueChanged.connect(self._redraw_soon)
        self.columns.setAccessibleName("Columns of the grid")
        hint = label(f"Tick each {family.noun} that is to have a panel.", "muted")
        hint.setFixedWidth(200)
        return column(
            label("Several in one grid", "subheading"),
            hint,
            self.subjects,
            row(label("Columns"), self.columns),
        )

    @property
    def form(self) -> FigureFormat:
        typed = (self.x_label.text(), self.y_label.text())
        x, y = (None if new == old else new for new, old in zip(typed, self._labels, strict=True))
        return replace(self.format.form, title=self.title.text(), x_label=x, y_label=y)

    @property
    def figure(self) -> Callable[[], Figure]:
        """Makes the figure as now chosen. It may be slow, and touches no widget."""
        ticked = [n for n in range(self.subjects.count()) if self.subjects.item(n).checkState() == _ON]
        figure, family, columns = self._figure, self._family, self.columns.value() or None
        if not (family and ticked):
            return lambda: figure
        return lambda: in_grid([family.build(n) for n in ticked], columns)

    def accept(self) -> None:
        self.format.remember()
        super().accept()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._redraw_soon()

    def _redraw_soon(self) -> None:
        self._pause.start()

    def _redraw(self) -> None:
        figure, form, room = self.figure, self.form, self.picture.size() * self.devicePixelRatioF()

        def work(progress: Progress) -> tuple[QImage, tuple[float, float], str]:
            png, size, remark = preview(figure(), form, (room.width(), room.height()), progress)
            return QImage.fromData(png), size, remark

        self._drawing.start(work, self._show, self._refuse)

    def _show(self, drawn: tuple[QImage, tuple[float, float], str]) -> None:
        image, (width, height), remark = drawn
        image.setDevicePixelRatio(self.devicePixelRatioF())
        self.picture.setPixmap(QPixmap.fromImage(image))
        dots = self.format.dpi.value() / 25.4
        pixels = f", {round(width * dots):,} × {round(height * dots):,} pixels"
        self.size_shown.setText(
            f"{width:.1f} × {height:.1f} mm" + pixels * (self.format.suffix in (".png", ".tif"))
        )
        self._say(remark)
        self.save.setEnabled(True)

    def _refuse(self, message: str) -> None:
        self.picture.clear()
        self._say(message)
        self.save.setEnabled(False)

    def _say(self, remark: str) -> None:
        self.remark.setText(remark)
        # The picture's room changes with it.
        if self.remark.isHidden() == bool(remark):
            self.remark.setVisible(bool(remark))
            self._redraw_soon()


class AllFiguresDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export All Figures")
        self.format, self.titles = FormatForm(), QCheckBox("&Title over the figure")
        self.titles.setChecked(True)
        self.format.rows.addRow(self.titles)
        go = button("Choose a Folder…", self.accept, "primary")
        go.setDefault(True)
        about = label(
            "Each figure becomes a file in one folder. Files of the same names are replaced.", "muted"
        )
        ends = row(None, go, button("Cancel", self.reject))
        self.setLayout(column(heading("Export all figures"), about, self.format, 4, ends, margin=20))

    @property
    def form(self) -> FigureFormat:
        return replace(self.format.form, title=None if self.titles.isChecked() else "")

    def accept(self) -> None:
        self.format.remember()
        super().accept()
