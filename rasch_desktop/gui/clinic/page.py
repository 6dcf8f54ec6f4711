"""The clinic in the main window."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QFocusEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QMenu,
    QPushButton,
    QStackedWidget,
    QTabWidget,
    QToolTip,
    QWidget,
)

from rasch_desktop.formats.instrument_file import SUFFIX, bundled_instruments
from rasch_desktop.gui.activity import FileWrites
from rasch_desktop.gui.clinic.batch import BatchPage
from rasch_desktop.gui.clinic.desk import IDLE_MINUTES, Desk
from rasch_desktop.gui.clinic.gate import Gate
from rasch_desktop.gui.clinic.library_page import LibraryPage
from rasch_desktop.gui.clinic.patients import Patients
from rasch_desktop.gui.clinic.sitting import Sitting
from rasch_desktop.gui.clinic.upkeep import CaseloadDialog, PassphraseDialog, back_up, restore
from rasch_desktop.gui.widgets import button, column, row
from rasch_desktop.records.entries import Assessment


class ClinicPage(QWidget):
    home_requested = Signal()

    def __init__(self, writes: FileWrites, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.desk = Desk(writes, self)
        self.desk.closing.connect(self._close_dialogs)

    def build(self) -> Iterator[QWidget]:
        """Exhaust this before any other use. It yields after each part, so that the window can answer meanwhile."""
        desk = self.desk
        # Containers are placed before they are filled: each change of parent styles all that is inside anew.
        self._records, self.tabs = QStackedWidget(), QTabWidget(self)
        self.gate, self.patients = Gate(desk), Patients(desk)
        yield self.patients
        self.sitting = Sitting(desk, bundled_instruments()[0])
        yield self.sitting
        self.batch, self.library = BatchPage(desk), LibraryPage(desk.writes)
        yield self.batch
        self._arrange()
        self._connect()
        yield self

    def _arrange(self) -> None:
        desk = self.desk
        pages = {
            "Patients": self._records,
            "Form": self.sitting,
            "Batch Scoring": self.batch,
            "Instruments": self.library,
        }
        for number, (title, page) in enumerate(pages.items(), 1):
            self.tabs.addTab(page, title)
            self.tabs.setTabToolTip(number - 1, _native(f"Ctrl+{number}"))
            _shortcut(self, f"Ctrl+{number}", partial(self.go_to, page))
        self._records.addWidget(self.gate)
        self._records.addWidget(self.patients)
        self.lock_button, self.records_button = button("Lock", desk.lock), QPushButton("Records")
        self.lock_button.setToolTip(_native("Ctrl+L"))
        self.records_button.setMenu(self._records_menu())
        home = button("‹ Home", self.home_requested.emit, "link")
        self.tabs.setCornerWidget(_corner(home, lift=6), Qt.Corner.TopLeftCorner)
        self.tabs.setCornerWidget(_corner(self.records_button, self.lock_button))
        self.setLayout(column(self.tabs))
        _shortcut(self, "Ctrl+L", desk.lock)
        _shortcut(self, "Ctrl+F", lambda: self.go_to(self._records))
        self.sitting.save_button.setToolTip(_native("Ctrl+S"))
        _shortcut(self.sitting, "Ctrl+S", self.sitting.save)
        self.patients.chart.new_button.setToolTip(_native("Ctrl+N"))
        _shortcut(self.patients.chart, "Ctrl+N", self.patients.chart.assess)

    def _connect(self) -> None:
        desk = self.desk
        self.gate.unsaved_requested.connect(lambda: self.go_to(self.sitting))
        self.patients.chart.form_wanted.connect(self.sitting.begin)
        self.patients.chart.erased.connect(self.sitting.forget)
        self.sitting.wanted.connect(lambda: self.go_to(self.sitting))
        self.sitting.saved.connect(self._show_saved)
        for asker in (self.sitting, self.batch):
            asker.unlock_wanted.connect(self._ask_to_unlock)
        self.batch.wanted.connect(lambda: self.go_to(self.batch))
        self.library.listed.connect(self.sitting.offer)
        self.library.listed.connect(self.batch.offer)
        self.tabs.currentChanged.connect(self._turned)
        desk.opened.connect(self._show_state)
        desk.closed.connect(self._show_state)
        desk.closed.connect(lambda: self.go_to(self._records))
        self._show_state()

    def go_to(self, page: QWidget) -> None:
        self.tabs.setCurrentWidget(page)
        if not self.isVisible():
            return  # The records can lock while an analysis is on show.
        if page is not self._records:
            page.setFocus()
        elif self.desk.is_open:
            self.patients.setFocus()
            self.patients.finder.box.selectAll()
        else:
            self.gate.take_focus()

    def open_file(self, path: Path) -> None:
        """An instrument, or else assessments to score."""
        if path.suffix.lower() == SUFFIX:
            self.go_to(self.library)
            self.library.add_file(path)
        else:
            self.go_to(self.batch)
            self.batch.open_file(path)

    def keep_work(self) -> None:
        self.sitting.keep_work()

    def release(self) -> bool:
        """Settle the form and lock the records. False if the user would rather stay."""
        if settled := self.sitting.settle():
            self.desk.lock()
        return settled

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.go_to(self.tabs.currentWidget())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self.library.refresh()  # An analysis may have been published meanwhile.

    def _turned(self) -> None:
        if self.tabs.currentWidget() is self._records and self.desk.is_open:
            self.sitting.keep_work()
            self.patients.list_unfinished()

    def _show_state(self) -> None:
        self._records.setCurrentWidget(self.patients if self.desk.is_open else self.gate)
        for control in (self.records_button, self.lock_button):
            control.setEnabled(self.desk.is_open)
        if self.tabs.currentWidget() is self._records:
            self.go_to(self._records)

    def _ask_to_unlock(self) -> None:
        self.go_to(self._records)
        self.desk.announce("Open the records to carry on. What you entered is waiting.")

    def _show_saved(self, assessment: Assessment) -> None:
        self.patients.show_saved(assessment)
        self.go_to(self._records)

    def _records_menu(self) -> QMenu:
        menu, desk = QMenu(self), self.desk
        menu.addAction("&Export the Caseload to Excel…", lambda: CaseloadDialog(desk, self).open())
        menu.addSeparator()
        menu.addAction("&Back Up…", lambda: back_up(desk, self))
        menu.addAction("&Restore a Backup…", lambda: restore(desk, self) if self.sitting.settle() else None)
        menu.addSeparator()
        menu.addAction("Change the &Passphrase…", lambda: PassphraseDialog(desk, self).open())
        idle, group = menu.addMenu("&Lock When Idle For"), QActionGroup(menu)
        for minutes in IDLE_MINUTES:
            action = group.addAction(
                idle.addAction(f"{minutes} minutes", partial(desk.set_idle_minutes, minutes))
            )
            action.setCheckable(True)
            action.setChecked(minutes == desk.idle_minutes)
        return menu

    def _close_dialogs(self) -> None:
        """As if cancelled. Those about instruments hold no patient, and may hold an hour's typing."""
        QToolTip.hideText()
        for window in QApplication.topLevelWidgets():
            ours = _within(window, self) or self.isVisible()
            if window.isVisible() and ours and not _within(window, self.library):
                if isinstance(window, QDialog):
                    window.done(QDialog.DialogCode.Rejected)
                elif window.windowType() == Qt.WindowType.Popup:
                    window.close()


def _shortcut(owner: QWidget, keys: str, act: Callable[[], object]) -> None:
    """It works while `owner` is on show."""
    action = QAction(owner, shortcut=QKeySequence(keys))
    action.triggered.connect(lambda: act())
    owner.addAction(action)


def _within(part: QObject | None, whole: QWidget) -> bool:
    """Unlike `isAncestorOf`, this goes on past a dialog."""
    return part is not None and (part is whole or _within(part.parent(), whole))


def _corner(*controls: QWidget, lift: int = 3) -> QWidget:
    """`lift` brings the controls' text level with that of the tabs."""
    corner = QWidget()
    corner.setLayout(row(*controls))
    corner.setContentsMargins(8, 0, 12, lift)
    return corner


def _native(keys: str) -> str:
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
