"""Choosing what to look at: an output, and for some outputs a subject."""

from collections.abc import Sequence
from functools import cache

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem, QWidget

from rasch_desktop.gui.theme import ICONS
from rasch_desktop.gui.widgets import button, row, styled, tooltip
from rasch_desktop.results.output import Output, Subjects

ABSENT = "Not in this analysis"
_ID, _SECTION = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_ARROW = 12
_FOLDING_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


@cache
def _icon(name: str) -> QIcon:
    """Qt caches a picture for each icon object, long after the object has gone."""
    return QIcon(str(ICONS / f"{name}.svg"))


class Navigator(QListWidget):
    """The outputs under their sections' headings, which fold. A section opens when one of its outputs is chosen."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        styled(self, "navigator")
        self.ensurePolished()  # Or rows that are listed before it is shown lack the style sheet's padding.
        self.setAccessibleName("Results")
        self.setAccessibleDescription("On a heading, Enter opens or folds its section.")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(self.fontMetrics().averageCharWidth() * 30 + 58)
        self.setIconSize(QSize(_ARROW, _ARROW))
        self._entries: dict[str, QListWidgetItem] = {}
        self._open = {"Overview"}
        """Kept from one analysis to the next."""
        self.currentItemChanged.connect(self._announce)

    def show_outputs(self, outputs: Sequence[Output], reasons: dict[str, str]) -> None:
        """`reasons` says, by id, why the analysis lacks some of them; those come last."""
        self.setCurrentRow(-1)
        self.clear()
        self._entries = {}
        bold, slanted = self.font(), self.font()
        bold.setBold(True)
        slanted.setItalic(True)
        sections: dict[str, list[Output]] = {}
        for output in sorted(outputs, key=lambda output: output.id in reasons):
            sections.setdefault(ABSENT if output.id in reasons else output.section, []).append(output)
        for section, members in sections.items():
            title = QListWidgetItem(section, self)
            title.setData(_SECTION, section)
            title.setFont(slanted if section == ABSENT else bold)
            title.setToolTip(tooltip(", ".join(output.title for output in members)))
            for output in members:
                entry = self._entries[output.id] = QListWidgetItem(_icon("blank"), output.title, self)
                entry.setData(_ID, output.id)
                entry.setData(_SECTION, section)
                entry.setToolTip(tooltip(reasons.get(output.id, output.title)))
                if section == ABSENT:
                    entry.setFont(slanted)
        self._fold()

    def choose(self, output_id: str) -> None:
        entry = self._entries[output_id]
        self._open.add(entry.data(_SECTION))
        self._fold()
        self.setCurrentItem(entry)

    def _announce(self, entry: QListWidgetItem | None) -> None:
        if entry and entry.data(_ID):
            self.chosen.emit(entry.data(_ID))

    def _fold(self) -> None:
        for entry in map(self.item, range(self.count())):
            shown = entry.data(_SECTION) in self._open
            if entry.data(_ID):
                entry.setHidden(not shown)
            else:
                entry.setIcon(_icon("down" if shown else "right"))

    def _toggle(self, title: QListWidgetItem) -> None:
        self._open ^= {section := title.data(_SECTION)}
        self._fold()
        if section in self._open:
            self.scrollToItem([each for each in self._entries.values() if each.data(_SECTION) == section][-1])
            self.scrollToItem(title)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A heading leaves the output on show chosen."""
        entry = self.itemAt(event.position().toPoint())
        if entry and not entry.data(_ID):
            self._toggle(entry)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """No choosing by dragging: the rows move under the pointer as a section opens."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entry, key = self.currentItem(), event.key()
        if not entry or key not in _FOLDING_KEYS:
            super().keyPressEvent(event)
            return
        section = entry.data(_SECTION)
        if not entry.data(_ID):
            if key != (Qt.Key.Key_Right if section in self._open else Qt.Key.Key_Left):
                self._toggle(entry)
        elif key == Qt.Key.Key_Left:
            self.setCurrentRow(next(n for n in range(self.count()) if self.item(n).data(_SECTION) == section))


class SubjectChooser(QWidget):
    chosen = Signal()
    """By the user, as opposed to following the selection."""

    def __init__(self) -> None:
        super().__init__()
        self.subjects: Subjects | None = None
        self._skipped = 0
        """1 if the list starts with all subjects together."""
        self.box = QComboBox(maxVisibleItems=20, minimumContentsLength=18)
        self.box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.box.activated.connect(lambda: self.chosen.emit())
        self.previous, self.next = button("‹", lambda: self._step(-1)), button("›", lambda: self._step(1))
        self.previous.setShortcut(QKeySequence(QKeySequence.StandardKey.Back))
        self.next.setShortcut(QKeySequence(QKeySequence.StandardKey.Forward))
        self.setLayout(row(self.previous, self.box, self.next, spacing=4))

    def show_subjects(self, subjects: Subjects | None, wanted: str | None = None) -> None:
        """Start at the one called `wanted`, if there is one."""
        self.subjects = subjects
        self.setVisible(subjects is not None)
        if subjects is None:
            return
        self._skipped = int(bool(subjects.together))
        names = [*[subjects.together] * self._skipped, *subjects.names]
        self.box.clear()
        self.box.addItems(names)
        self.box.setAccessibleName(subjects.noun.capitalize())
        for step, way in ((self.previous, "Previous"), (self.next, "Next")):
            step.setAccessibleName(name := f"{way} {subjects.noun}")
            step.setToolTip(f"{name} ({step.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
        self.subject = subjects.default or 0
        if wanted in names:
            self.box.setCurrentIndex(names.index(wanted))

    @property
    def subject(self) -> int | None:
        """None for all of them, or if there are none."""
        subject = self.box.currentIndex() - self._skipped
        return subject if self.subjects and subject >= 0 else None

    @subject.setter
    def subject(self, subject: int) -> None:
        self.box.setCurrentIndex(subject + self._skipped)

    def _step(self, by: int) -> None:
        start = min(-by, 0) if self.subject is None else self.subject
        self.subject = (start + by) % (self.box.count() - self._skipped)
        self.chosen.emit()
