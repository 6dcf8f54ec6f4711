"""The rows of a form, and how they are painted."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyledItemDelegate

from rasch_desktop.gui import theme
from rasch_desktop.gui.clinic.keys import answer_keys
from rasch_desktop.gui.clinic.lists import paint_selection, write_line
from rasch_desktop.gui.widgets import tooltip
from rasch_desktop.scoring.instrument import NOT_TESTED, Instrument, Item

_GAP, _MARGIN = 4, 10
_OPEN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


class ItemRows(QAbstractListModel):
    """A row is an item, or the heading of a section."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.entries: list[Item | str] = []
        self.items: tuple[Item, ...] = ()
        self.answers: dict[str, str] = {}
        self.suggested: Item | None = None
        self._rows: dict[str, int] = {}

    def fill(self, instrument: Instrument, answers: Mapping[str, str]) -> None:
        self.beginResetModel()
        headings = {section.id: section.heading for section in instrument.sections}
        self.entries, self._rows, self.items, self.suggested = [], {}, instrument.items, None
        self.answers, section = dict(answers), ""
        for item in instrument.items:
            if item.section != section and item.section in headings:
                self.entries.append(headings[item.section])
            section, self._rows[item.id] = item.section, len(self.entries)
            self.entries.append(item)
        self.endResetModel()

    def item(self, index: QModelIndex) -> Item | None:
        entry = self.entries[index.row()] if index.isValid() else None
        return entry if isinstance(entry, Item) else None

    def place(self, item: Item) -> QModelIndex:
        return self.index(self._rows[item.id])

    def beside(self, item: Item, step: int) -> Item:
        """The item so many places on, or back, stopping at either end."""
        return self.items[min(max(self.items.index(item) + step, 0), len(self.items) - 1)]

    def set_answer(self, item: Item, code: str | None) -> None:
        if code is None:
            self.answers.pop(item.id, None)
        else:
            self.answers[item.id] = code
        self._changed(item)

    def suggest(self, item: Item | None) -> None:
        before, self.suggested = self.suggested, item
        for each in filter(None, (before, item)):
            self._changed(each)

    def _changed(self, item: Item) -> None:
        self.dataChanged.emit(self.place(item), self.place(item))

    def rowCount(self, parent: Any = None) -> int:
        return len(self.entries)

    def flags(self, index: Any) -> Qt.ItemFlag:
        return _OPEN if self.item(index) else Qt.ItemFlag.NoItemFlags

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole and isinstance(entry, Item):
            return tooltip(entry.title)
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        if isinstance(entry, str):
            return entry
        return f"{entry.title}: {self.answers.get(entry.id, 'no answer yet')}"


def chips(item: Item, given: str | None, row: QRect, metrics: QFontMetrics) -> list[tuple[str, str, QRect]]:
    """The code, text and place of each answer's button, as fully written as there is room for."""
    keys = dict(zip(item.codes, answer_keys(item.codes), strict=True))
    worded = {code: key if code.removeprefix("+") == key else f"{key} {code}" for code, key in keys.items()}
    height = row.height() - 6
    chosen = {code: text for code, text in keys.items() if code == given}
    for texts, least in ((worded, height + 2), (keys, height + 2), (keys, 0), (chosen, height + 2)):
        texts = {**texts, NOT_TESTED: "NT"}
        widths = [max(metrics.horizontalAdvance(text) + 10, least) for text in texts.values()]
        if sum(widths) + _GAP * len(widths) <= 0.72 * row.width():
            break
    left, placed = row.right() - _MARGIN - sum(widths) - _GAP * len(widths), []
    for (code, text), width in zip(texts.items(), widths, strict=True):
        left += _GAP if code == NOT_TESTED else 0
        placed.append((code, text, QRect(left, row.top() + 3, width, height)))
        left += width + _GAP
    return placed


class ItemPainter(QStyledItemDelegate):
    def sizeHint(self, option: Any, index: Any) -> QSize:
        return QSize(0, option.fontMetrics.height() + 14)

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        rows, box, tones = index.model(), option.rect, theme.colours()
        entry, bold = rows.entries[index.row()], QFont(option.font)
        bold.setBold(True)
        painter.save()
        if isinstance(entry, str):
            painter.fillRect(box, QColor(tones.window))
            painter.setFont(bold)
            write_line(painter, box.adjusted(_MARGIN, 0, -_MARGIN, 0), entry, tones.text)
        else:
            paint_selection(painter, option)
            given = rows.answers.get(entry.id)
            placed = chips(entry, given, box, option.fontMetrics)
            words = QRect(box.left() + _MARGIN, box.top(), placed[0][2].left() - 2 * _MARGIN, box.height())
            self._title(painter, words, entry, entry is rows.suggested, tones)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for code, text, place in placed:
                fill = tones.surface if code != given else tones.muted if code == NOT_TESTED else tones.accent
                painter.setBrush(QColor(fill))
                painter.setPen(QColor(fill if code == given else tones.border))
                painter.drawRoundedRect(QRectF(place).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
                painter.setFont(bold if code == given else option.font)
                painter.setPen(QColor(tones.on_accent if code == given else tones.muted))
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
        painter.restore()

    def _title(
        self, painter: QPainter, box: QRect, item: Item, suggested: bool, tones: theme.Colours
    ) -> None:
        tag = "★ suggested" if suggested else "" if item.calibrated else "not in the score"
        if tag:
            width = painter.fontMetrics().horizontalAdvance(tag) + 2
            place = QRect(box.right() - width, box.top(), width, box.height())
            write_line(painter, place, tag, tones.accent if suggested else tones.muted)
            box = box.adjusted(0, 0, -width - _MARGIN, 0)
        write_line(painter, box, item.title, tones.text if item.calibrated else tones.muted)
