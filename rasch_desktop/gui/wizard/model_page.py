"""The recommendation, and every model and method for those who know what they want."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QTableWidget, QTableWidgetItem, QWidget

from rasch_desktop.gui.controls import compact, selected_spans
from rasch_desktop.gui.widgets import button, column, heading, label, menu_text, row, scrolling_layout
from rasch_desktop.gui.wizard.draft import Draft
from rasch_desktop.models.choices import METHODS, MODELS, Choice


class ChoiceList(QWidget):
    def __init__(self, title: str, choices: dict[str, Choice], chosen: Callable[[str], None]) -> None:
        super().__init__()
        self._choices = choices
        self.buttons = {name: QRadioButton() for name in choices}
        self.reasons = {name: label("", "muted") for name in choices}
        self._box = box = column(label(title, "subheading"), 6, spacing=1)
        self._order = list(choices)
        for name, radio in self.buttons.items():
            radio.clicked.connect(lambda _=False, name=name: chosen(name))
            self.reasons[name].setContentsMargins(25, 0, 0, 8)
            box.addWidget(radio)
            box.addWidget(self.reasons[name])
        box.addStretch(1)
        self.setLayout(box)

    def show_state(self, current: str, recommended: str, objections: dict[str, str | None]) -> None:
        self._arrange(sorted(self._choices, key=lambda name: bool(objections[name])))
        for name, choice in self._choices.items():
            radio, reason = self.buttons[name], objections[name]
            radio.setText(menu_text(choice.title) + "  ★ recommended" * (name == recommended))
            radio.setEnabled(not reason)
            radio.setChecked(name == current)
            self.reasons[name].setText(f"Not available. {reason}" if reason else choice.description)
            radio.setAccessibleDescription(self.reasons[name].text())

    def _arrange(self, order: list[str]) -> None:
        """What cannot be chosen goes last, or it would push the chosen model out of sight."""
        if order != self._order:
            self._order = order
            for name in order:
                for widget in (self.buttons[name], self.reasons[name]):
                    self._box.removeWidget(widget)
                    self._box.insertWidget(self._box.count() - 1, widget)


class GroupTable(QTableWidget):
    """Each item's group. A name typed with several rows selected goes to all of them."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(0, 2)
        self._draft = draft
        self._shown: list[tuple[str, str]] = []
        compact(self, "Item groups")
        self.setHorizontalHeaderLabels(["Item", "Group"])
        self.setColumnWidth(0, 140)
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.itemChanged.connect(self._typed)

    def show_groups(self, groups: list[tuple[str, str]]) -> None:
        if groups == self._shown:
            return
        self._shown = groups
        self.blockSignals(True)
        self.setRowCount(len(groups))
        for at, (item, group) in enumerate(groups):
            name = QTableWidgetItem(item)
            name.setFlags(Qt.ItemFlag.ItemIsEnabled)
            self.setItem(at, 0, name)
            self.setItem(at, 1, QTableWidgetItem(group))
        self.blockSignals(False)

    def _typed(self, cell: QTableWidgetItem) -> None:
        rows = {cell.row(), *(at for rows, _ in selected_spans(self) for at in rows)}
        typed = {self._shown[at][0]: cell.text().strip() for at in rows}
        self._shown[cell.row()] = (self._shown[cell.row()][0], cell.text())
        groups = self._draft.spec.item_groups | typed
        self._draft.change(item_groups={item: group for item, group in groups.items() if group})


class ModelPage(QWidget):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self.shared, self.differing = QRadioButton("Yes"), QRadioButton("No, they differ")
        answers = QButtonGroup(self)
        for radio, value in ((self.shared, True), (self.differing, False)):
            answers.addButton(radio)
            radio.clicked.connect(lambda _=False, value=value: draft.wish(shared_options=value, model=None))
        self._question = QWidget()
        asking = label("Do all items share one set of answer options?", wrap=False)
        self._question.setLayout(row(asking, self.shared, self.differing, None, spacing=18))
        self.advice = label("", "note")
        self.follow = button("Use the Recommendation", lambda: draft.wish(model=None, method=None))
        self.models = ChoiceList("Model", MODELS, lambda name: draft.wish(model=name))
        self.methods = ChoiceList("Method", METHODS, lambda name: draft.wish(method=name))
        self.groups = GroupTable(draft)
        self._grouping = QWidget()
        self._grouping.setFixedWidth(350)
        hint = label("Select several rows and type one name to put them in one group.", "muted")
        self._grouping.setLayout(column(label("Item groups", "subheading"), self.groups, hint))

        advice = row(self.advice, self.follow)
        advice.setStretch(0, 1)
        choices = row(self.models, self.methods, spacing=24)
        for position in (0, 1):
            choices.setStretch(position, 1)
        self._body = QWidget()
        self._body.setLayout(
            column(
                self._question, advice, row(scrolling_layout(choices), self._grouping, spacing=20), spacing=14
            )
        )
        self._waiting = label("The model can be chosen once the answers have been read.", "muted")
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignTop)
        box = column(heading("Which model suits these data?"), self._waiting, self._body)
        box.setStretch(1, 1)
        box.setStretch(2, 1)
        self.setLayout(box)

    def refresh(self) -> None:
        spec, responses = self._draft.spec, self._draft.table
        review = self._draft.review.choices if self._draft.review else None
        self._body.setVisible(review is not None)
        self._waiting.setVisible(review is None)
        if review is None or responses is None or self._draft.jobs.busy:
            return
        advice = review.recommendation
        self._question.setVisible(responses.categories > 2)
        (self.shared if review.shared_options else self.differing).setChecked(True)
        self.advice.setText(
            f"★ Recommended: {MODELS[advice.model].title} · {METHODS[advice.method].title}\n{advice.reason}"
        )
        self.follow.setVisible((spec.model, spec.method) != (advice.model, advice.method))
        self.models.show_state(spec.model, advice.model, review.model_objections)
        self.methods.show_state(spec.method, advice.method, review.method_objections)
        self._grouping.setVisible(bool(review.groups))
        if review.groups:
            self.groups.show_groups(list(review.groups.items()))
