"""The form: one visit's answers, scored as they are typed."""

import datetime
from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from rasch_desktop.errors import Refusal
from rasch_desktop.gui.clinic.answer_sheet import AnswerSheet
from rasch_desktop.gui.clinic.dates import HINT, read_date
from rasch_desktop.gui.clinic.dialog import Notice, confirmed, field
from rasch_desktop.gui.clinic.finder import details_of, name_of
from rasch_desktop.gui.clinic.score_card import ScoreCard
from rasch_desktop.gui.clinic.visit_tabs import VisitTabs
from rasch_desktop.gui.controls import choice_box
from rasch_desktop.gui.widgets import column, label, row
from rasch_desktop.records.assessments import check_date
from rasch_desktop.records.entries import Assessment, Draft, Patient
from rasch_desktop.results.clinic.common import day
from rasch_desktop.scoring.instrument import Instrument
from rasch_desktop.scoring.score import score
from rasch_desktop.scoring.visit import Visit

_MAP_PAUSE = 250
"""Milliseconds without a key before the map is drawn again."""


class Form(QWidget):
    edited = Signal()

    visit: Visit

    def __init__(self, *buttons: QWidget) -> None:
        super().__init__()
        self.patient: Patient | None = None
        self.others: Sequence[Assessment] = ()
        """The patient's assessments, but for the one being corrected."""
        self.corrects: int | None = None
        self._library: Sequence[Instrument] = ()
        self._offered: list[Instrument] = []
        self.who, self.about = label(role="heading", wrap=False), label(role="muted", wrap=False)
        self.who.setMaximumWidth(480)
        self.about.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.instrument = choice_box("Instrument", {})
        self.instrument.setFixedWidth(250)
        self.date, self.assessor, self.notes = field(hint=HINT), field(), field()
        self.date.setFixedWidth(120)
        self.assessor.setFixedWidth(150)
        self.reason = field(hint="Why is it being corrected?")
        self.reason.setAccessibleName("Reason for the correction")
        self.problem, self.sheet, self.card, self.tabs = Notice(), AnswerSheet(), ScoreCard(), VisitTabs()
        self.sheet.setMinimumWidth(430)
        self.items = self.sheet.items

        top = row(self.who, 6, self.about, *buttons)
        top.setStretch(2, 1)
        details = row()
        named = {
            "I&nstrument": self.instrument,
            "&Date": self.date,
            "Assesso&r": self.assessor,
            "No&tes": self.notes,
        }
        for name, control in named.items():
            title = label(name, wrap=False)
            title.setBuddy(control)
            control.setAccessibleName(name.replace("&", ""))
            details.addLayout(row(title, control, 6), int(control is self.notes))
        details.addWidget(self.reason, 1)
        body = row(self.sheet, column(self.card, self.tabs, spacing=2), spacing=14)
        body.setStretch(0, 31)
        body.setStretch(1, 69)
        self.setLayout(column(top, details, self.problem, body, margin=12))
        self.setFocusProxy(self.items)

        self.items.answered.connect(self._rescore)
        self.instrument.activated.connect(self._change_instrument)
        self.date.editingFinished.connect(self._change_date)
        for box in (self.date, self.assessor, self.notes, self.reason):
            box.returnPressed.connect(self.items.setFocus, Qt.ConnectionType.QueuedConnection)
        for box in (self.assessor, self.notes, self.reason):
            box.textEdited.connect(self.edited)

    @property
    def draft(self) -> Draft:
        visit, patient = self.visit, self.patient.id if self.patient else None
        texts = self.assessor.text(), self.notes.text()
        return Draft(
            patient, visit.date, visit.instrument, visit.answers, *texts, self.corrects, self.reason.text()
        )

    def fill(
        self, draft: Draft, patient: Patient | None = None, assessments: Sequence[Assessment] = ()
    ) -> None:
        self.corrects = draft.corrects
        self.date.setText(day(draft.date))
        self.assessor.setText(draft.assessor)
        self.notes.setText(draft.notes)
        self.reason.setText(draft.reason)
        self.reason.setVisible(self.corrects is not None)
        self.instrument.setEnabled(self.corrects is None)
        self.problem.say()
        self._lay_out(draft.date, draft.instrument, dict(draft.answers))
        self.show_patient(patient, assessments)

    def show_patient(self, patient: Patient | None, assessments: Sequence[Assessment]) -> None:
        self.patient, self.others = patient, [each for each in assessments if each.id != self.corrects]
        if patient:
            task = "correcting a saved assessment" if self.corrects else "new assessment"
            self.who.setText(name_of(patient))
            self.about.setText("  ·  ".join(filter(None, (details_of(patient), task))))
        else:
            self.who.setText("Scoring without saving")
            self.about.setText("Nothing on this form is written to the computer.")
        self.offer(self._library)

    def offer(self, library: Sequence[Instrument]) -> None:
        """The patient's earlier instruments stay on offer, so that their visits can still be compared."""
        self._library, visit = library, self.visit
        used = [visit.instrument, *(each.visit.instrument for each in self.others)]
        offered = {each.key: each for each in library}
        for each in used:
            offered.setdefault(each.key, each)
        self._offered = list(offered.values())
        self.instrument.clear()
        self.instrument.addItems([each.title for each in self._offered])
        self.instrument.setCurrentIndex(list(offered).index(visit.instrument.key))
        latest = offered[visit.instrument.key]
        if (
            latest != visit.instrument
            and self.corrects is None
            and latest.index.keys() >= visit.answers.keys()
        ):
            self._lay_out(visit.date, latest, dict(visit.answers))
        self._show_context()

    def checked_date(self) -> datetime.date:
        date = read_date(self.date.text())
        check_date(self.patient or Patient(), date)
        return date

    def ready(self) -> bool:
        """Whether the form can be saved or reported. If not, it says why."""
        self.items.finish_typing()
        self._change_date()
        if self.problem.text():
            self.date.setFocus()
        elif not self.visit.answers:
            self.problem.say("No item has been scored yet.")
        return not self.problem.text()

    def _lay_out(self, date: datetime.date, instrument: Instrument, answers: dict[str, str]) -> None:
        self.sheet.show_form(instrument, answers)
        self._score(date, instrument)

    def _score(self, date: datetime.date, instrument: Instrument) -> None:
        answers = dict(self.items.answers)
        self.visit = Visit(date, instrument, answers, score(instrument, answers))
        self.card.show_visit(self.visit)
        self.sheet.advise(self.visit)

    def _rescore(self) -> None:
        self._score(self.visit.date, self.visit.instrument)
        self.tabs.show_visit(self.visit, _MAP_PAUSE)
        with suppress(Refusal):
            self.checked_date()
            self.problem.say()
        self.edited.emit()

    def _show_context(self) -> None:
        def before(other: Assessment) -> bool:
            return (other.visit.date, other.id) < (self.visit.date, self.corrects or float("inf"))

        earlier = [other.visit for other in self.others if before(other)]
        later = [other.visit for other in self.others if not before(other)]
        self.tabs.set_context(self.visit, earlier, later, self.patient.born if self.patient else None)

    def _change_date(self) -> None:
        try:
            date = self.checked_date()
        except Refusal as refusal:
            self.problem.say(str(refusal))
            return
        self.problem.say()
        self.date.setText(day(date))
        if date != self.visit.date:
            self._score(date, self.visit.instrument)
            self._show_context()
            self.edited.emit()

    def _change_instrument(self, place: int) -> None:
        chosen, warning = self._offered[place], "The answers entered so far will be cleared."
        self.items.setFocus()  # Or the answers typed next would be lost on the box.
        if chosen.key == self.visit.instrument.key:
            return
        if not self.visit.answers or confirmed(self, "Change the instrument?", warning, "Change"):
            self._lay_out(self.visit.date, chosen, {})
            self.edited.emit()
        self.offer(self._library)
