"""Items to tick."""

from collections.abc import Collection, Mapping, Sequence

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from rasch_desktop.gui.widgets import button, column, label, row

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_TYPING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier
_TO_THE_LIST = (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter)


class ItemList(QWidget):
    changed = Signal()

    def __init__(self, title: str, items: Sequence[str] = (), ticked: Collection[str] = ()) -> None:
        super().__init__()
        self.list, self._filter = QListWidget(), QLineEdit(placeholderText="Find", clearButtonEnabled=True)
        self.list.setAccessibleName(title)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._filter.setAccessibleName(f"Find among: {title}")
        self._count = label(role="muted", wrap=False)
        self.all_button = button("All", lambda: self._tick_shown(_ON), "link")
        none = button("None", lambda: self._tick_shown(_OFF), "link")
        top = row(label(title, "subheading", wrap=False), self._count, None, self.all_button, none)
        self.setLayout(column(top, self._filter, self.list, spacing=4))
        self._filter.textChanged.connect(self._narrow)
        self.list.itemChanged.connect(self._announce)
        self.list.installEventFilter(self)
        self._filter.installEventFilter(self)
        self.show_items(items, ticked)

    def show_items(
        self, items: Sequence[str], ticked: Collection[str], barred: Mapping[str, str] | None = None
    ) -> None:
        """`barred` gives the reason why an item cannot be ticked."""
        self._items = list(items)
        with QSignalBlocker(self.list):
            self.list.clear()
            for item in items:
                reason = (barred or {}).get(item)
                entry = QListWidgetItem(f"{item} — {reason}" if reason else item, self.list)
                entry.setCheckState(_ON if item in ticked and not reason else _OFF)
                if reason:
                    entry.setFlags(Qt.ItemFlag.NoItemFlags)
        self._narrow(self._filter.text())
        self._announce()

    @property
    def ticked(self) -> list[str]:
        return [item for at, item in enumerate(self._items) if self.list.item(at).checkState() == _ON]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Typing in the list goes on in the Find box, so that a space within a name ticks nothing."""
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        if watched is self._filter:
            if event.key() not in _TO_THE_LIST:
                return False
            rows = range(self.list.count())
            self.list.setCurrentRow(next((at for at in rows if not self.list.isRowHidden(at)), -1))
            self.list.setFocus()
        elif event.text().isalnum() and event.modifiers() & ~_TYPING == Qt.KeyboardModifier.NoModifier:
            self._filter.setText(event.text())
            self._filter.setFocus()
        else:
            return False
        return True

    def showEvent(self, event: object) -> None:
        if ticked := self.ticked:
            self.list.scrollToItem(
                self.list.item(self._items.index(ticked[0])), QListWidget.ScrollHint.PositionAtCenter
            )

    def _narrow(self, text: str) -> None:
        for at, item in enumerate(self._items):
            self.list.setRowHidden(at, text.casefold() not in item.casefold())

    def _tick_shown(self, state: Qt.CheckState) -> None:
        with QSignalBlocker(self.list):
            for entry in map(self.list.item, range(self.list.count())):
                if not entry.isHidden() and entry.flags() & Qt.ItemFlag.ItemIsEnabled:
                    entry.setCheckState(state)
        self._announce()

    def _announce(self) -> None:
        self._count.setText(f"{len(self.ticked):,} of {len(self._items):,}")
        self.changed.emit()
