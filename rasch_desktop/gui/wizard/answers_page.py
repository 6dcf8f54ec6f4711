"""The open questions, each set of answer codes, and the reversed items."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QFrame,
    QListWidget,
    QListWidgetItem,
    QRadioButton,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from rasch_desktop.data.layout import Coding
from rasch_desktop.data.propose import Answer, Question
from rasch_desktop.gui.grid.coding_editor import CodingEditor
from rasch_desktop.gui.grid.layout_edits import item_names, set_reversed
from rasch_desktop.gui.widgets import button, column, heading, label, row, scrolling_layout, styled, tooltip
from rasch_desktop.gui.wizard.draft import Draft
from rasch_desktop.gui.wizard.key_editor import KeyEditor
from rasch_desktop.words import counted

_MOST_QUESTIONS = 20
"""The rest follow as these are answered."""
ORDER, KEY = range(2)
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


def _topic(question: Question) -> tuple[str, ...]:
    """Long names are cut short in the text, so two questions may read alike."""
    return (question.text, *question.items[:1], *question.answers[0].change.roles)


class QuestionCard(QFrame):
    def __init__(
        self,
        question: Question,
        chosen: Answer | None,
        draft: Draft,
        arrange: Callable[[Sequence[str]], None],
    ) -> None:
        super().__init__()
        styled(self, "card")
        self.question = question
        self.choices: list[QRadioButton] = []
        box = column(label(question.text, "note" if chosen else "warning"), margin=10, spacing=6)
        for answer in question.answers:
            radio, text = QRadioButton(), label(answer.label)
            radio.setAccessibleName(answer.label)
            radio.setChecked(answer == chosen)
            radio.clicked.connect(lambda _=False, answer=answer: draft.answer(question, answer))
            # A radio button cannot wrap its text, and an order of words can be long.
            text.mouseReleaseEvent = lambda _, radio=radio: radio.click()  # type: ignore[method-assign, misc]
            line = row(radio, text, spacing=0)
            line.setStretch(1, 1)
            box.addLayout(line)
            self.choices.append(radio)
        if question.items:
            self.arrange = button("Put them in another order", lambda: arrange(question.items), "link")
            box.addLayout(row(self.arrange, None))
        self.setLayout(box)


class AnswersPage(QWidget):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self._proposal: object = None
        self._sets: list[list[str]] = []
        self._listed: list[str] = []
        self.cards: list[QuestionCard] = []
        self._all_clear = label("Nothing in these answers needs your decision.", "note")
        self._card_box = column(self._all_clear, None)
        self.sets = QListWidget()
        self.sets.setAccessibleName("Sets of answers")
        self.sets.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sets.currentRowChanged.connect(self._show_set)
        self.editor = CodingEditor()
        self.editor.edited.connect(lambda _, edit: draft.edit(edit))
        self.items = QListWidget()
        self.items.setWordWrap(True)
        self.items.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.items.setAccessibleName("Items scored in reverse")
        self.items.itemChanged.connect(self._reverse)
        self.undo = button("Undo the last change", draft.undo, "link")
        hint = label("Tick those worded the other way round from the rest.", "muted")
        ordered = row(
            column(label("Answers, lowest first", "subheading"), self.sets, self.editor),
            column(label("Reversed items", "subheading"), hint, self.items),
            spacing=20,
        )
        self.key = KeyEditor(draft)
        self.kinds, kinds, order = QTabBar(expanding=False, drawBase=False), QStackedWidget(), QWidget()
        self.kinds.setAccessibleName("Kind of answers")
        order.setLayout(ordered)
        for page, name in ((order, "Answers in order"), (self.key, "Multiple-choice key")):
            kinds.addWidget(page)
            self.kinds.addTab(name)
        self.kinds.currentChanged.connect(kinds.setCurrentIndex)
        self.kinds.currentChanged.connect(self._show_key)
        self._wants_key = False
        self._questions = scrolling_layout(self._card_box)
        questions = column(label("Questions", "subheading"), self._questions)
        parts = row(questions, column(self.kinds, kinds), spacing=20)
        for box, shares in ((parts, (5, 7)), (ordered, (4, 3))):
            for position, share in enumerate(shares):
                box.setStretch(position, share)
        title = heading("How are the answers scored?")
        title.setWordWrap(False)
        self.setLayout(column(row(title, None, self.undo), parts))

    def refresh(self) -> None:
        draft = self._draft
        self.undo.setEnabled(draft.can_undo)
        if draft.proposal is self._proposal:
            return
        self._proposal = draft.proposal
        self._show_questions()
        keys = draft.spec.layout.keys
        wanted = bool(keys) or any(question.lettered for question in draft.open_questions)
        if wanted and not self._wants_key:
            self.kinds.setCurrentIndex(KEY)
        self._wants_key = wanted
        self._show_key()
        sets: dict[Coding, list[str]] = defaultdict(list)
        for item in item_names(draft.spec.layout) if draft.proposal else ():
            if item not in keys:
                sets[draft.spec.layout.codings[item]].append(item)
        self._sets = list(sets.values())
        self.sets.blockSignals(True)
        self.sets.clear()
        for coding, items in sets.items():
            entry = QListWidgetItem(f"{counted(len(items), 'item')}: {', '.join(coding.codes)}", self.sets)
            entry.setToolTip(tooltip(entry.text()))
        asked = [item for question in draft.open_questions for item in question.items]
        self.sets.setCurrentRow(self._set_of(self._listed or asked))
        self.sets.blockSignals(False)
        self.sets.setVisible(len(sets) > 1)
        self.sets.setFixedHeight(min(len(sets), 5) * self.sets.sizeHintForRow(0) + 6 if sets else 0)
        self._show_set()

    def focus_question(self) -> None:
        """The first that waits for an answer."""
        for card in self.cards:
            if not any(choice.isChecked() for choice in card.choices):
                card.choices[0].setFocus(Qt.FocusReason.TabFocusReason)
                QTimer.singleShot(0, card, partial(self._questions.ensureWidgetVisible, card, 0, 0))
                return

    def _show_key(self) -> None:
        if self.kinds.currentIndex() == KEY:
            self.key.refresh()

    def _set_of(self, items: Sequence[str]) -> int:
        return next((at for at, members in enumerate(self._sets) if items and items[0] in members), 0)

    def _arrange(self, items: Sequence[str]) -> None:
        self.kinds.setCurrentIndex(ORDER)
        self.sets.setCurrentRow(self._set_of(items))
        self.editor.table.setFocus()

    def _show_questions(self) -> None:
        draft = self._draft
        asked = draft.proposal.questions[:_MOST_QUESTIONS] if draft.proposal else ()
        # A question that need not hold up the analysis shows the answer that is assumed.
        shown = {_topic(q): (q, None if q.must_ask else q.answers[0]) for q in asked}
        shown = {_topic(q): (q, answer) for q, answer in draft.answered} | shown
        places = {_topic(card.question): at for at, card in enumerate(self.cards)}
        focused = next(
            (_topic(card.question) for card in self.cards if card.isAncestorOf(self.focusWidget())), None
        )
        if focused:
            # Hiding the card would pass the focus down the list, which would scroll away under the pointer.
            self._questions.setFocus()
        for card in self.cards:
            card.hide()
            card.deleteLater()
        topics = sorted(shown, key=lambda topic: places.get(topic, len(places)))
        self.cards = [QuestionCard(*shown[topic], draft, self._arrange) for topic in topics]
        before: QWidget = self.undo
        for at, card in enumerate(self.cards):
            self._card_box.insertWidget(at, card)
            card.show()
            # A new widget would otherwise come last, after Finish.
            for control in card.findChildren(QAbstractButton):
                QWidget.setTabOrder(before, control)
                before = control
            if _topic(card.question) == focused:
                max(card.choices, key=QRadioButton.isChecked).setFocus()
        self._all_clear.setVisible(bool(draft.proposal) and not self.cards)

    def _show_set(self) -> None:
        draft, at = self._draft, self.sets.currentRow()
        items = self._sets[at] if self._sets else []
        if draft.reading:
            self.editor.show_items(draft.reading.dataset, draft.spec.layout, items)
        self.items.blockSignals(True)
        if items != self._listed:
            self._listed = items
            self.items.clear()
            self.items.addItems(items)
        backwards = set(draft.spec.layout.reversed_items)
        for place, item in enumerate(items):
            self.items.item(place).setCheckState(_CHECKED if item in backwards else _UNCHECKED)
        self.items.blockSignals(False)

    def _reverse(self, entry: QListWidgetItem) -> None:
        self._draft.edit(set_reversed([entry.text()], entry.checkState() == _CHECKED))
