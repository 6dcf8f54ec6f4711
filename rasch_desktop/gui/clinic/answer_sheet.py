"""The items of a form, with the help that goes beneath them."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from rasch_desktop.gui import theme
from rasch_desktop.gui.clinic.item_list import COUNTING_ONLY, FORM_ORDER, KEYS_HELP, SUGGESTED_ORDER, ItemList
from rasch_desktop.gui.clinic.keys import answer_keys
from rasch_desktop.gui.controls import choice_box
from rasch_desktop.gui.widgets import button, column, label, menu_text, row, scrolling, tooltip
from rasch_desktop.scoring.advice import next_item
from rasch_desktop.scoring.instrument import Instrument
from rasch_desktop.scoring.visit import Visit


class AnswerSheet(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.items, self.guide = ItemList(), label()
        self.suggestion = button("", self.items.go_to_suggestion, "link")
        self.suggestion.setToolTip(tooltip("The item that would tell you most about this patient. Press S."))
        self.suggestion.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        orders = FORM_ORDER, COUNTING_ONLY, SUGGESTED_ORDER
        self.order = choice_box("Order of the items", {order: order for order in orders})
        self.order.setToolTip(
            tooltip(
                "After each answer, go to the next item, the next that is in the score, or the suggested one."
            )
        )
        self.rest = button("Rest not tested", self.items.mark_rest_not_tested, "link")
        self.rest.setToolTip(tooltip("Mark every item that has no answer yet as not tested."))
        self.guide.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._area = area = scrolling(self.guide)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        advice, beneath = row(self.suggestion, self.order, spacing=2), row(area, self.rest, spacing=2)
        advice.setStretch(0, 1)
        beneath.setAlignment(self.rest, Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(advice, self.items, beneath, label(KEYS_HELP, "muted"), spacing=6))
        self.setFocusProxy(self.items)
        self.order.currentTextChanged.connect(self.items.set_order)
        self.order.activated.connect(lambda: self.items.setFocus())
        self.items.hinted.connect(self._explain)

    def show_form(self, instrument: Instrument, answers: Mapping[str, str]) -> None:
        wordy = any(
            item.wording or item.labels or answer_keys(item.codes) != list(item.codes)
            for item in instrument.items
        )
        self._area.setFixedHeight((5 if wordy else 2) * self.fontMetrics().lineSpacing() + 4)
        self.items.show_form(instrument, answers)

    def advise(self, visit: Visit) -> None:
        item = next_item(visit.instrument, visit.answers, visit.score)
        self.items.rows.suggest(item)
        self.suggestion.setEnabled(item is not None)
        self.rest.setEnabled(len(visit.answers) < len(visit.instrument.items))
        self._name_suggestion()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._name_suggestion()

    def _name_suggestion(self) -> None:
        """A long title loses its middle, since its end may say left or right."""
        item, metrics, lead = self.items.rows.suggested, self.suggestion.fontMetrics(), "★ Test next: "
        room = self.suggestion.width() - metrics.horizontalAdvance(f"{lead}MM")
        title = (
            metrics.elidedText(" ".join(item.title.split()), Qt.TextElideMode.ElideMiddle, room)
            if item
            else ""
        )
        self.suggestion.setText(lead + menu_text(title) if item else "Nothing left to suggest")

    def _explain(self, hint: str) -> None:
        """The present item in full, and what each key means."""
        self.guide.setStyleSheet(f"color: {theme.colours().warning}" if hint else "")
        if not (item := self.items.item):
            self.guide.clear()
            return
        keys = answer_keys(item.codes)
        meanings = zip(keys, item.codes, item.labels or [""] * len(keys), strict=True)
        choices = [f"{key} = {text or code}" if text or key != code else key for key, code, text in meanings]
        self.guide.setText(f"{item.title}\n" + (hint or "Type " + "  ·  ".join(choices)))
