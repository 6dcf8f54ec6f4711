"""A sentence across the top of the workspace, with what can be done about it."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QFrame, QWidget

from rasch_desktop.gui.widgets import button, empty, label, menu_text, row, styled


class Banner(QFrame):
    def __init__(self, role: str, follows: QWidget) -> None:
        super().__init__()
        self._follows = follows
        self.text, self._buttons = label(), row()
        line = row(self.text, self._buttons)
        line.setStretch(0, 1)
        line.setContentsMargins(16, 6, 16, 6)
        styled(self, role).setLayout(line)
        self.hide()

    def offer(self, text: str, actions: Sequence[tuple[str, Callable[[], object]]]) -> None:
        self.text.setText(text)
        empty(self._buttons)
        before = self._follows
        for name, action in actions:
            self._buttons.addWidget(offered := button(menu_text(name), action))
            QWidget.setTabOrder(before, offered)  # A new widget would otherwise come last.
            before = offered
        self.show()
