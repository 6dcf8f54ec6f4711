"""Small shared pieces. Qt takes text that looks like HTML for HTML; these keep users' text as text."""

import html
from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QItemSelectionModel, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QTableView,
    QWidget,
)
from shiboken6 import isValid

W = TypeVar("W", bound=QWidget)
Part = QWidget | QLayout | int | None
"""In a row or column, a number is a gap in pixels and None is a stretch."""


def styled(widget: W, role: str) -> W:
    """Give a widget one of the style sheet's roles."""
    widget.setProperty("role", role)
    return widget


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    """Plain text. Roles: title, heading, subheading, muted, and the tinted boxes note, warning and error."""
    made = styled(QLabel(), role)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    return made


class ShrinkingLabel(QLabel):
    """One line of plain text. Short of room, it loses its middle rather than be cut off or widen the window."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        styled(self, role)

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(QSize(60, self.maximumHeight()))

    def shown_text(self) -> str:
        return self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width() + 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), self.shown_text())


def heading(text: str = "") -> QLabel:
    return label(text, "heading")


class _Button(QPushButton):
    """Enter presses the button that has the focus. Qt would do nothing, or press a dialog's default button."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.click()


def button(text: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    """Roles: primary, link. Pass users' text through `menu_text`."""
    made = styled(_Button(text), role)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: clicked())
    if role == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    return made


def tooltip(text: str) -> str:
    """Plain text as a tooltip that wraps."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def menu_text(text: str) -> str:
    """Plain text for a menu, button or tab, where a single & marks a shortcut."""
    return text.replace("&", "&&")


def row(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margin, spacing)


def _box(direction: QBoxLayout.Direction, parts: Sequence[Part], margin: int, spacing: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def empty(layout: QLayout) -> None:
    while (entry := layout.takeAt(0)) and (widget := entry.widget()):
        widget.hide()
        widget.deleteLater()


def framed(role: str, layout: QLayout) -> QFrame:
    """Roles: card, bar, sheet, note, warning."""
    frame = styled(QFrame(), role)
    frame.setLayout(layout)
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(content)
    return area


def scrolling_layout(content: QLayout) -> QScrollArea:
    """Tab goes straight to the controls inside."""
    inner = QWidget()
    inner.setLayout(content)
    area = scrolling(inner)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


class Footnotes(QScrollArea):
    """Notes under a table. They scroll rather than crowd it out."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.label = label(role="muted")
        self.label.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setWidget(self.label)
        self.label.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        self.setAccessibleName("Footnotes")

    def show_notes(self, notes: Sequence[str]) -> None:
        self.label.setText("\n".join(notes))
        self.setVisible(bool(notes))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(
            min(max(self.label.heightForWidth(self.width()), 0), 7 * self.fontMetrics().height())
        )


def detach_header_selection(view: QTableView) -> None:
    """Call after `setModel`. Headers that follow the selection take 3 s over Select All at 100,000 rows."""
    for header in (view.horizontalHeader(), view.verticalHeader()):
        header.setSelectionModel(QItemSelectionModel(view.model(), header))


def tell(parent: QWidget | None, title: str, text: str, details: str = "") -> None:
    ask(parent, title, text, ("OK",), details)


def ask(
    parent: QWidget | None, title: str, text: str, answers: Sequence[str], details: str = "", escape: int = -1
) -> str:
    """The chosen answer. The first is the default; `escape` is the place of the one that Escape gives."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Rasch Desktop", title, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(text)
    box.setDetailedText(details)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.ActionRole) for answer in answers]
    box.setDefaultButton(styled(buttons[0], "primary"))
    box.style().polish(buttons[0])
    box.setEscapeButton(buttons[escape])
    box.exec()
    if not isValid(box):  # Its parent closed meanwhile.
        return answers[escape]
    chosen = box.clickedButton()
    box.deleteLater()
    return answers[buttons.index(chosen)] if chosen in buttons else answers[escape]
