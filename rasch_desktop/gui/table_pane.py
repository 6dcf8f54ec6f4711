"""Any `Table` on screen. Only the visible cells are ever formatted."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QMimeData, Qt, Signal
from PySide6.QtGui import QAction, QColor, QKeyEvent, QKeySequence, QPaintEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView, QWidget

from rasch_desktop.arrays import Ints
from rasch_desktop.data import edit
from rasch_desktop.data.columns import column_of
from rasch_desktop.export.clipboard import table_html, table_text
from rasch_desktop.gui import theme
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.widgets import Footnotes, column, detach_header_selection, styled, tooltip
from rasch_desktop.results.table import FLAG, Field, Table

# Looking an enum up costs more than the rest of data().
_DISPLAY, _ALIGNMENT = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.TextAlignmentRole.value
_BACKGROUND, _FOREGROUND = Qt.ItemDataRole.BackgroundRole.value, Qt.ItemDataRole.ForegroundRole.value
_TOOLTIP = Qt.ItemDataRole.ToolTipRole.value
_ROLES = {_DISPLAY, _ALIGNMENT, _BACKGROUND, _FOREGROUND, _TOOLTIP}
_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
_ACROSS = Qt.Orientation.Horizontal
_WIDEST = 560
_MOST_HTML_ROWS = 2000
"""Beyond this a table is bound for a spreadsheet, not a document, and plain text pastes much faster."""


def sort_order(field: Field, descending: bool) -> Ints:
    """Stable, with empty cells last either way. Texts sort as they do in the data."""
    if not field.numeric:
        return edit.sort_order(column_of(field.name, field.values), descending)
    key = field.values.astype(float)
    return np.argsort(-key if descending else key, kind="stable")


class TableModel(QAbstractTableModel):
    def __init__(self, table: Table, parent: QWidget) -> None:
        super().__init__(parent)
        self.table = table
        self.order: Ints = np.arange(len(table))
        """The table's row at each position on screen."""
        self.picked = np.zeros(len(table), bool)
        """By row of the table. Qt's own selection is too slow for thousands of scattered rows."""
        self._alignments = [_RIGHT if field.numeric else _LEFT for field in table.fields]

    def rowCount(self, parent: Any = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Any = None) -> int:
        return len(self._alignments)

    def data(self, index: Any, role: int = _DISPLAY) -> Any:
        if role not in _ROLES:
            return None
        if role == _ALIGNMENT:
            return self._alignments[index.column()]
        field, row = self.table.fields[index.column()], self.order[index.row()]
        flagged = field.flagged is not None and field.flagged[row]
        if role == _DISPLAY:
            return field.display(row)
        if role == _TOOLTIP:
            return None if field.numeric else tooltip(field.text(row))
        if role == _FOREGROUND:
            return QColor(theme.colours().warning) if flagged else None
        if self.picked[row]:
            return QColor(theme.colours().selection)
        return QColor(theme.colours().warning_surface) if flagged else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation is not _ACROSS:
            return None
        if role == _DISPLAY:
            return self.table.fields[section].heading
        if role == _TOOLTIP:
            return tooltip(self.table.fields[section].help)
        return self._alignments[section] if role == _ALIGNMENT else None


class _View(QTableView):
    copy_pressed = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_pressed.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        # Entering from Python takes the interpreter lock once, not from a busy worker for every cell.
        super().paintEvent(event)


class TablePane(QWidget):
    picked = Signal(int, object)
    """The position of a facet, and the elements that the selected rows are about."""
    rows_picked = Signal()
    announced = Signal(str)

    model: TableModel

    def __init__(self) -> None:
        super().__init__()
        self.view, self.notes = styled(_View(), "results"), Footnotes()
        self.setLayout(column(self.view, self.notes))
        self.setFocusProxy(self.view)
        self._sorting, self._copying = Jobs(self), Jobs(self)
        self._picking = self._own_pick = False
        self.copy_rows = QAction("Copy Selected Rows", self)
        self.copy_rows.triggered.connect(lambda: self._copy(bool(self.model.picked.any())))
        self.copy_all = QAction("Copy Whole Table", self)
        self.copy_all.triggered.connect(lambda: self._copy(False))

        view, header = self.view, self.view.horizontalHeader()
        view.addActions([self.copy_rows, self.copy_all])
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        view.copy_pressed.connect(self.copy_rows.trigger)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        view.setAlternatingRowColors(True)
        view.setShowGrid(False)
        view.setWordWrap(False)
        view.setTabKeyNavigation(False)
        view.verticalHeader().hide()
        view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort)
        sort = QAction("Sort by This Column", self, shortcut=QKeySequence("Alt+Down"))
        sort.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        sort.triggered.connect(self._sort_by_current_column)
        view.addAction(sort)

    def show_table(self, table: Table) -> None:
        view, header = self.view, self.view.horizontalHeader()
        if old := view.model():
            for part in (old, view.selectionModel(), header.selectionModel()):
                part.deleteLater()
        self.model = TableModel(table, self)
        view.setModel(self.model)
        detach_header_selection(view)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        view.selectionModel().selectionChanged.connect(self._announce_selection)
        view.setAccessibleName(table.title)
        view.scrollToTop()
        for position, field in enumerate(table.fields):
            header.resizeSection(position, self._width(field))
        self.notes.show_notes(table.notes)

    def set_selection(self, selection: dict[int, Ints]) -> None:
        """Mark the rows about any of these elements, by position of the facet."""
        if self._picking:
            return
        model, self._own_pick = self.model, False
        model.picked[:] = False
        for facet, elements in model.table.links.items():
            if facet in selection:
                model.picked |= np.isin(elements, selection[facet])
        self.view.selectionModel().reset()
        positions = np.flatnonzero(self.model.picked[self.model.order])
        if len(positions):
            first = self.model.index(int(positions[0]), 0)
            self.view.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.view.scrollTo(first, QTableView.ScrollHint.PositionAtCenter)
        self.view.viewport().update()

    def _announce_selection(self) -> None:
        model = self.model
        model.picked[:] = False
        for span in self.view.selectionModel().selection():  # type: ignore[attr-defined]
            model.picked[model.order[span.top() : span.bottom() + 1]] = True
        self.view.viewport().update()
        self._picking = True
        for facet, elements in model.table.links.items():
            chosen = elements[model.picked]
            self.picked.emit(facet, np.flatnonzero(np.bincount(chosen[chosen >= 0])))
        self._picking = False
        self._own_pick = True
        self.rows_picked.emit()

    def chosen_rows(self) -> Ints:
        """The table's rows that the user selected here."""
        return np.flatnonzero(self.model.picked & self._own_pick)

    def _sort_by_current_column(self) -> None:
        header, position = self.view.horizontalHeader(), max(self.view.currentIndex().column(), 0)
        rising = Qt.SortOrder.AscendingOrder
        again = header.sortIndicatorSection() == position and header.sortIndicatorOrder() == rising
        header.setSortIndicator(position, Qt.SortOrder.DescendingOrder if again else rising)

    def _sort(self, position: int, direction: Qt.SortOrder) -> None:
        model, descending = self.model, direction == Qt.SortOrder.DescendingOrder

        def show(order: Ints) -> None:
            if model is self.model:
                model.order = order
                current = self.view.currentIndex().siblingAtRow(0)
                self.view.selectionModel().reset()
                self.view.selectionModel().setCurrentIndex(
                    current, QItemSelectionModel.SelectionFlag.NoUpdate
                )
                self.view.viewport().update()

        if position < 0:
            self._sorting.cancel()
            show(np.arange(len(model.table)))
        else:
            self._sorting.start(lambda _: sort_order(model.table.fields[position], descending), show)

    def _copy(self, only_picked: bool) -> None:
        table, order = self.model.table, self.model.order
        rows = order[self.model.picked[order]] if only_picked else order
        self._copying.start(
            lambda _: (
                table_text(table, rows),
                table_html(table, rows) if len(rows) <= _MOST_HTML_ROWS else "",
            ),
            self._put_on_clipboard,
        )

    def _put_on_clipboard(self, forms: tuple[str, str]) -> None:
        text, html = forms
        content = QMimeData()
        content.setText(text)
        if html:
            content.setHtml(html)
        QApplication.clipboard().setMimeData(content)
        self.announced.emit("Copied to the clipboard")

    def _width(self, field: Field) -> int:
        """From a sample of rows and the extremes: measuring every cell would take seconds."""
        rows = list(range(0, len(field.values), max(len(field.values) // 300, 1)))
        if field.numeric and rows:
            known = np.nan_to_num(field.values)
            rows = [int(known.argmin()), int(known.argmax())]
        flag = f"{FLAG} " if field.flagged is not None else ""
        longest = sorted({flag + field.text(row).replace("-", "−") for row in rows}, key=len)[-5:]
        advance = self.fontMetrics().horizontalAdvance
        return min(max([advance(field.heading) + 34, *(advance(text) + 24 for text in longest)]), _WIDEST)
