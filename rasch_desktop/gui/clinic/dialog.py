"""What the clinic's dialogs share."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from rasch_desktop.gui.activity import ProgressRow
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.widgets import Part, ask, button, column, heading, label, row, styled
from rasch_desktop.progress import Progress

T = TypeVar("T")


class Notice(QWidget):
    """A tinted message that takes no room while it is empty."""

    def __init__(self, role: str = "error") -> None:
        super().__init__()
        self._label = label(role=role)
        self.setLayout(column(self._label))
        self.hide()

    def text(self) -> str:
        return self._label.text()

    def say(self, text: str = "") -> None:
        self._label.setText(text)
        self.setVisible(bool(text))


def field(text: str = "", hint: str = "", secret: bool = False) -> QLineEdit:
    made = QLineEdit(text, placeholderText=hint)
    if secret:
        made.setEchoMode(QLineEdit.EchoMode.Password)
    return made


def fields(named: Mapping[str, QWidget]) -> QFormLayout:
    form = QFormLayout()
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    form.setSpacing(8)
    for name, widget in named.items():
        widget.setAccessibleName(name)
        form.addRow(name, widget)
    return form


def confirmed(parent: QWidget, question: str, text: str, act: str) -> bool:
    """For what cannot be undone: Enter and Escape both cancel."""
    return ask(parent, question, text, ("Cancel", act), escape=0) == act


class Dialog(QDialog):
    """Stays open, with what was typed, until its work has succeeded. Show it with `open`.

    The system keeps window titles, so `title` must never name a patient.
    """

    stoppable = False
    """Whether cancelling undoes work that has begun."""

    def __init__(self, parent: QWidget, title: str, action: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(520)
        self.jobs, self.problem = Jobs(self), Notice()
        self.confirm, self.cancel = button(action, self.submit), button("Cancel", self.reject)
        styled(self.confirm, "primary").setDefault(True)
        self.jobs.busy_changed.connect(self._wait)

    def lay_out(self, *parts: Part) -> None:
        progress = ProgressRow(self.jobs, "Working", cancellable=False)
        buttons = row(progress, None, self.confirm, self.cancel)
        self.setLayout(
            column(heading(self.windowTitle()), *parts, self.problem, buttons, margin=20, spacing=12)
        )

    def open(self) -> None:
        super().open()
        # Qt would start on the default button.
        (self.cancel if self.cancel.isVisible() else self.confirm).setFocus()
        self.focusNextChild()
        if isinstance(first := self.focusWidget(), QLineEdit):
            first.selectAll()  # Typing replaces a suggested name.

    def submit(self) -> None:
        self.accept()

    def attempt(self, work: Callable[[Progress], T], then: Callable[[T], object]) -> None:
        def succeeded(outcome: T) -> None:
            self.accept()
            then(outcome)

        self.problem.say()
        self.jobs.start(work, succeeded, self.problem.say)

    def reject(self) -> None:
        # Other work would go on regardless, and the user would believe it cancelled.
        if self.stoppable or not self.jobs.busy:
            self.jobs.cancel()
            super().reject()

    def _wait(self, busy: bool) -> None:
        self.confirm.setDisabled(busy)
        self.cancel.setDisabled(busy and not self.stoppable)
