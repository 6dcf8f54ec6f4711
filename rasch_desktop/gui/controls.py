"""Choice boxes, number boxes and editable tables, for every page and dialog."""

import csv
import io
import re
from collections.abc import Mapping
from typing import Any

from PySide6.QtGui import QValidator
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QComboBox,
    QDoubleSpinBox,
    QTableView,
    QWidget,
)

from rasch_desktop.gui.widgets import label, row


class SheetView(QTableView):
    """Enter moves on to the cell below, as in a spreadsheet."""

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():
            self.setCurrentIndex(below)


def choice_box(name: str, choices: Mapping[Any, str]) -> QComboBox:
    """`choices` gives the text shown for each value; `name` is read out by screen readers."""
    box = QComboBox()
    box.setAccessibleName(name)
    for value, text in choices.items():
        box.addItem(text, value)
    return box


def show_choice(box: QComboBox, value: object) -> None:
    """Choose `value`, adding it if it is not on offer."""
    values = [box.itemData(position) for position in range(box.count())]
    if value not in values:
        values.append(value)
        box.addItem(str(value), value)
    box.setCurrentIndex(values.index(value))


def compact(view: QTableView, name: str) -> None:
    view.setAccessibleName(name)
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 10)
    view.horizontalHeader().setHighlightSections(False)


def pasted_rows(text: str) -> list[list[str]]:
    """Cells, as a spreadsheet copies them. An empty line is one empty cell."""
    lines = io.StringIO(text, newline="")
    return [[cell.strip() for cell in cells] or [""] for cells in csv.reader(lines, "excel-tab")]


def selected_spans(view: QTableView) -> list[tuple[range, range]]:
    """The selection as blocks of rows and columns. `selectedIndexes` would list millions of cells."""
    return [
        (range(span.top(), span.bottom() + 1), range(span.left(), span.right() + 1))
        for span in view.selectionModel().selection().toList()
    ]


def titled(field: QWidget) -> QWidget:
    """With its accessible name beside it."""
    pair = QWidget()
    pair.setLayout(row(label(field.accessibleName(), wrap=False), field))
    return pair


class DecimalBox(QDoubleSpinBox):
    """Takes a point or a comma as the decimal mark. Qt takes one of them for thousands, and so 0.25 for 25."""

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(re.sub("[.,]", self.locale().decimalPoint(), text), position)
