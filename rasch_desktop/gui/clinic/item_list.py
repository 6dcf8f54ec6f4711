"""The items of a form, answered from the keyboard or with the pointer."""

from collections.abc import Mapping

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QListView

from rasch_desktop.data.limits import MAX_ITEMS
from rasch_desktop.gui.clinic.item_rows import ItemPainter, ItemRows, chips
from rasch_desktop.gui.clinic.keys import answer_keys, begun
from rasch_desktop.scoring.instrument import NOT_TESTED, Instrument, Item
from rasch_desktop.words import listed

Key = Qt.Key
KEYS_HELP = "N: not tested  ·  S: suggested item  ·  Backspace: back  ·  Delete: clear"
FORM_ORDER, COUNTING_ONLY, SUGGESTED_ORDER = "Form order", "Score items only", "Suggested order"
# The second of each is on the number pad, so that one hand is enough.
_NOT_TESTED_KEYS, _SUGGESTION_KEYS = ("n", "/"), ("s", "*")
_STEPS: dict[int, int] = {
    **{Key.Key_Up: -1, Key.Key_Left: -1, Key.Key_PageUp: -10, Key.Key_Home: -MAX_ITEMS},
    **{Key.Key_Down: 1, Key.Key_Right: 1, Key.Key_PageDown: 10, Key.Key_End: MAX_ITEMS},
}
_COMMANDS = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)


class ItemList(QListView):
    answered = Signal()
    hinted = Signal(str)
    """What the last key did not do, or nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.rows = ItemRows(self)
        self.order = FORM_ORDER
        self._typed = ""
        self._skipping: tuple[str, ...] = ()
        """The instrument's own codes for not tested, such as 9."""
        self._trail: list[Item] = []
        """The items in the order answered, for going back."""
        self.setModel(self.rows)
        self.setItemDelegate(ItemPainter(self))
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("Items")
        self.setAccessibleDescription(f"Type an answer to score the item and move on. {KEYS_HELP}")

    def show_form(self, instrument: Instrument, answers: Mapping[str, str]) -> None:
        self._typed, self._trail, self._skipping = "", [], instrument.not_tested
        self.rows.fill(instrument, answers)
        self.go_to(next((item for item in instrument.items if item.id not in answers), instrument.items[0]))
        self.set_order(self.order)

    def set_order(self, order: str) -> None:
        """Which item comes after an answer."""
        self.order = order
        if self.item and (item := self._first_from(self.rows.items.index(self.item))):
            self.go_to(item)

    @property
    def answers(self) -> dict[str, str]:
        return self.rows.answers

    @property
    def item(self) -> Item | None:
        return self.rows.item(self.currentIndex())

    def go_to(self, item: Item) -> None:
        index = self.rows.place(item)
        self.setCurrentIndex(index)
        # Keeps the section's heading, and what comes next, in view.
        for near in (index.row() - 1, min(index.row() + 3, self.rows.rowCount() - 1), index.row()):
            self.scrollTo(self.rows.index(near))

    def go_to_suggestion(self) -> None:
        if self.rows.suggested:
            self.go_to(self.rows.suggested)
        self.setFocus()

    def mark_rest_not_tested(self) -> None:
        self.finish_typing()
        for item in self.rows.items:
            self.answers.setdefault(item.id, NOT_TESTED)
        self.viewport().update()
        self.answered.emit()

    def finish_typing(self) -> None:
        """Close a number that could have gone on. Its first digits already count, if they are an answer."""
        self._typed = ""
        self.hinted.emit("")

    def _answer(self, item: Item, code: str | None) -> None:
        self.rows.set_answer(item, code)
        self.answered.emit()

    def _first_from(self, place: int) -> Item | None:
        if self.order == SUGGESTED_ORDER and self.rows.suggested:
            return self.rows.suggested
        later = self.rows.items[place:]
        return next((item for item in later if item.calibrated or self.order != COUNTING_ONLY), None)

    def _move_on(self, item: Item) -> None:
        self.finish_typing()
        self._trail.append(item)
        if following := self._first_from(self.rows.items.index(item) + 1):
            self.go_to(following)
        else:
            self._trail.pop()
            self.hinted.emit("That was the last item.")

    def _skip(self, item: Item) -> None:
        self._answer(item, NOT_TESTED)
        self._move_on(item)

    def _type(self, item: Item, character: str) -> None:
        keys, typed = answer_keys(item.codes), self._typed + character
        if not (possible := begun(keys, typed)):
            if typed in self._skipping:
                self._skip(item)
            else:
                # With her eyes on a paper form, she would go on typing one item out of step.
                QApplication.beep()
                self.hinted.emit(f"{typed} is not an answer to {item.name}. Type {listed(keys, 11)}, or N.")
            return
        if typed in keys:
            self._answer(item, item.codes[keys.index(typed)])
        if possible == [typed]:
            self._move_on(item)
        else:
            self._typed = typed
            self.hinted.emit(
                f"{typed}… Type the next digit" + (", or press Enter." if typed in keys else ".")
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item, key, text = self.item, event.key(), event.text().lower().replace(",", ".")
        if item is None or event.modifiers() & _COMMANDS:
            event.ignore()
        elif key in (Key.Key_Return, Key.Key_Enter, Key.Key_Space):
            self._move_on(item)
        elif key == Key.Key_Backspace:
            self._go_back(item)
        elif key == Key.Key_Delete:
            self.finish_typing()
            self._answer(item, None)
        elif key in _STEPS:
            self._trail.clear()
            self.go_to(self.rows.beside(item, _STEPS[key]))
        elif not text or not text.isprintable():
            super().keyPressEvent(event)
        elif event.isAutoRepeat():
            return  # A key held a moment too long must not score the next items too.
        elif text in _NOT_TESTED_KEYS:
            self._skip(item)
        elif text in _SUGGESTION_KEYS:
            self.go_to_suggestion()
        else:
            self._type(item, text)

    def _go_back(self, item: Item) -> None:
        if self._typed:
            self.finish_typing()
            self._answer(item, None)
        else:
            self.go_to(self._trail.pop() if self._trail else self.rows.beside(item, -1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._trail.clear()
        index = self.indexAt(point := event.position().toPoint())
        if (item := self.rows.item(index)) and event.button() == Qt.MouseButton.LeftButton:
            given = self.answers.get(item.id)
            for code, _, box in chips(item, given, self.visualRect(index), self.fontMetrics()):
                if box.contains(point):
                    self.finish_typing()
                    self._answer(item, code)

    def currentChanged(self, current: QModelIndex, previous: QModelIndex) -> None:  # type: ignore[override]
        super().currentChanged(current, previous)
        self.finish_typing()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.finish_typing()
