"""The open records: the list of patients beside the chosen one's chart."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from rasch_desktop.gui.clinic.chart import Chart
from rasch_desktop.gui.clinic.desk import Desk
from rasch_desktop.gui.clinic.finder import Finder, name_of
from rasch_desktop.gui.clinic.panes import placard
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.widgets import button, column, empty, framed, label, menu_text, row
from rasch_desktop.records.entries import Assessment, Draft, Patient
from rasch_desktop.words import counted

_MOST_UNFINISHED = 4


class Patients(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._listing, self._wanted = desk, Jobs(self), 0
        self.finder, self.chart, self.empty, self._shown = (
            Finder(desk),
            Chart(desk),
            placard(),
            QStackedWidget(),
        )
        self.finder.setFixedWidth(230)
        self._links, self._how_many = row(), label(wrap=False)
        self.unfinished = framed("note", row(self._how_many, self._links, None, margin=6))
        self.unfinished.hide()
        self._shown.addWidget(self.empty)
        self._shown.addWidget(self.chart)
        self.setLayout(
            column(self.unfinished, row(self.finder, self._shown, margin=12, spacing=12), spacing=0)
        )
        self.setFocusProxy(self.finder)
        self.finder.moved.connect(self._show_patient)
        self.finder.activated.connect(self.chart.assess)
        self.chart.erased.connect(lambda: self.refresh(0))
        desk.changed.connect(self.refresh)
        desk.opened.connect(lambda: self.refresh(0))
        desk.closing.connect(self._clear)

    def refresh(self, wanted: int) -> None:
        if self._desk.is_open:
            self.finder.search(wanted)
            self.list_unfinished()

    def show_saved(self, assessment: Assessment) -> None:
        self._wanted = assessment.id
        self.refresh(assessment.patient)

    def list_unfinished(self) -> None:
        records = self._desk.records

        def read(_: object) -> list[tuple[Patient, Draft]]:
            begun = [draft for draft in records.drafts() if draft.answers or draft.notes]
            return [(records.patient(draft.patient), draft) for draft in begun if draft.patient]

        self._listing.start(read, self._show_unfinished, self._desk.announce)

    def _show_unfinished(self, forms: list[tuple[Patient, Draft]]) -> None:
        empty(self._links)
        some = f" (the latest {_MOST_UNFINISHED} of {len(forms)})" * (len(forms) > _MOST_UNFINISHED)
        self._how_many.setText(f"Unfinished forms{some}:")
        for patient, draft in forms[:_MOST_UNFINISHED]:
            name = self.fontMetrics().elidedText(name_of(patient), Qt.TextElideMode.ElideRight, 160)
            text = f"{menu_text(name)} ({counted(len(draft.answers), 'item')})"
            self._links.addWidget(button(text, partial(self.chart.form_wanted.emit, patient, None), "link"))
        self.unfinished.setVisible(bool(forms))

    def _show_patient(self) -> None:
        patient, wanted, self._wanted = self.finder.patient, self._wanted, 0
        self.chart.show_patient(patient, wanted)
        self._shown.setCurrentWidget(self.chart if patient else self.empty)
        first = "There are no patients yet. Press Add Patient, or import a spreadsheet under Batch Scoring."
        self.empty.setText("No patient matches the search." if self.finder.box.text() else first)

    def _clear(self) -> None:
        self._listing.cancel()
        self._show_unfinished([])
        self.finder.clear()
        self.chart.show_patient(None)
        self._shown.setCurrentWidget(self.empty)
        self.empty.clear()
