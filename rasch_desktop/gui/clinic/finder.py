"""Finding, adding and editing patients."""

import datetime
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QAbstractListModel, QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QListView, QWidget

from rasch_desktop.errors import Refusal
from rasch_desktop.gui.clinic.dates import HINT, read_date
from rasch_desktop.gui.clinic.desk import Desk
from rasch_desktop.gui.clinic.dialog import Dialog, Notice, field, fields
from rasch_desktop.gui.clinic.lists import two_line_list
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.widgets import button, column, label, row
from rasch_desktop.records.entries import Patient
from rasch_desktop.results.clinic.common import day
from rasch_desktop.words import counted

_MOST_EARLIER = 5
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def name_of(patient: Patient) -> str:
    return patient.name or patient.number


def details_of(patient: Patient) -> str:
    born = f"born {day(patient.born)}" if patient.born else ""
    return "  ·  ".join(filter(None, (patient.name and patient.number, born)))


class _Found(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.patients: list[Patient] = []

    def fill(self, patients: list[Patient]) -> None:
        self.beginResetModel()
        self.patients = patients
        self.endResetModel()

    def rowCount(self, parent: Any = None) -> int:
        return len(self.patients)

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        patient = self.patients[index.row()]
        return f"{name_of(patient)}\n{details_of(patient)}"


class Finder(QWidget):
    """A search box whose arrow keys move in the list beneath it."""

    moved = Signal()
    activated = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._searching, self.found = desk, Jobs(self), _Found(self)
        self.box, self.count = field(hint="Search by name or number"), label(role="muted")
        self.box.setAccessibleName("Search the patients")
        self.list = two_line_list(QListView(), "Patients")
        self.list.setModel(self.found)
        self.add_button = button("A&dd Patient…", self.add)
        self.setLayout(column(self.box, self.list, row(self.add_button, None, self.count)))
        self.count.setWordWrap(False)
        self.setFocusProxy(self.box)
        self.box.installEventFilter(self)
        self.box.textEdited.connect(lambda: self.search())
        self.list.activated.connect(self.activated)
        self.list.selectionModel().currentChanged.connect(self.moved)

    @property
    def patient(self) -> Patient | None:
        index = self.list.currentIndex()
        return self.found.patients[index.row()] if index.isValid() else None

    def search(self, wanted: int = 0) -> None:
        """Choose the patient with the id `wanted`, or else the first."""
        text = self.box.text()

        def show(patients: list[Patient]) -> None:
            place = next((place for place, patient in enumerate(patients) if patient.id == wanted), None)
            if wanted and place is None and text:
                self.box.setText("")
                self.search(wanted)
                return
            self.found.fill(patients)
            self.count.setText(f"{len(patients):,} found" if text else counted(len(patients), "patient"))
            self.list.setCurrentIndex(self.found.index(place or 0)) if patients else self.moved.emit()

        self._searching.start(lambda _: self._desk.records.search(text), show)

    def clear(self) -> None:
        self._searching.cancel()
        self.box.setText("")
        self.count.clear()
        self.found.fill([])

    def add(self) -> None:
        PatientDialog(self._desk, Patient(), self).open()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in _LIST_KEYS:
                return QApplication.sendEvent(self.list, event)
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                # While a search runs, the list still shows somebody else.
                if self.patient and not self._searching.busy:
                    self.activated.emit()
                return True
        return False


class PatientDialog(Dialog):
    def __init__(self, desk: Desk, patient: Patient, parent: QWidget) -> None:
        super().__init__(parent, "Edit the patient's details" if patient.id else "Add a patient", "Save")
        self._desk, self._patient = desk, patient
        self.name, self.number = field(patient.name), field(patient.number, "A name or a number is enough")
        self.born = field(day(patient.born) if patient.born else "", HINT)
        self.notes = field(patient.notes)
        named = {
            "Name": self.name,
            "Record number": self.number,
            "Date of birth": self.born,
            "Notes": self.notes,
        }
        self.earlier, self._reading = Notice("note"), Jobs(self)
        self.lay_out(fields(named), self.earlier)
        if patient.id:
            self._reading.start(lambda _: desk.records.earlier_details(patient.id), self._show_earlier)

    def _show_earlier(self, states: list[tuple[datetime.datetime, Patient]]) -> None:
        lines = (
            "  ·  ".join(
                filter(None, (f"Until {day(when)}: {name_of(was)}", details_of(was), was.notes[:200]))
            )
            for when, was in states[::-1][:_MOST_EARLIER]
        )
        self.earlier.say("\n".join(lines))
        self.adjustSize()

    def submit(self) -> None:
        try:
            born = read_date(self.born.text()) if self.born.text().strip() else None
        except Refusal as refusal:
            self.problem.say(str(refusal))
            self.born.setFocus()
            return
        patient = replace(
            self._patient,
            name=self.name.text(),
            number=self.number.text(),
            born=born,
            notes=self.notes.text(),
        )
        save = self._desk.records.update_patient if patient.id else self._desk.records.add_patient
        self.attempt(lambda _: save(patient), lambda saved: self._desk.changed.emit(saved.id))


class ChooseDialog(Dialog):
    def __init__(self, desk: Desk, chosen: Callable[[Patient], None], parent: QWidget) -> None:
        super().__init__(parent, "Whose assessment is this?", "Save to This Patient")
        self.finder, self._chosen = Finder(desk), chosen
        self.lay_out(self.finder)
        self.resize(520, 480)
        self.finder.activated.connect(self.submit)
        desk.changed.connect(self.finder.search)
        self.finder.search()

    def submit(self) -> None:
        if not self.isVisible():
            return  # Enter in the list both activates the row and presses the default button.
        if patient := self.finder.patient:
            self.accept()
            self._chosen(patient)
        else:
            self.problem.say("Choose a patient, or add one.")
