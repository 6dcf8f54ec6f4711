"""The life of a form: begun, kept as a draft, hidden by the lock, saved or thrown away."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from rasch_desktop.errors import Refusal
from rasch_desktop.gui.clinic.desk import Desk
from rasch_desktop.gui.clinic.dialog import confirmed
from rasch_desktop.gui.clinic.drafts import DraftKeeper
from rasch_desktop.gui.clinic.finder import ChooseDialog
from rasch_desktop.gui.clinic.form import Form
from rasch_desktop.gui.clinic.report import ReportButton, Subject
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.settings import settings
from rasch_desktop.gui.widgets import ask, button, column, tell
from rasch_desktop.records.entries import Assessment, Draft, Patient
from rasch_desktop.scoring.instrument import Instrument
from rasch_desktop.scoring.score import Kind
from rasch_desktop.scoring.wording import note


class Sitting(QWidget):
    wanted = Signal()
    """The form should come to the front."""
    saved = Signal(object)
    """The assessment."""
    unlock_wanted = Signal()

    def __init__(self, desk: Desk, instrument: Instrument) -> None:
        super().__init__()
        self._desk, self._records = desk, desk.records
        self._keeper, self.saving = DraftKeeper(desk.records, self), Jobs(self)
        self._parked: tuple[Patient, Draft] | None = None
        self._awaiting_unlock = False
        self._usual = settings().value("instrument")
        self._assessor = ""
        """Who made the last assessment that was saved since the records were unlocked."""
        self._original: Draft | None = None
        """What a correction started from."""
        self.save_button, self.close_button = button("", self.save, "primary"), button("", self._close)

        self.report = ReportButton(desk, self._subject)
        self.form = Form(self.close_button, self.report, self.save_button)
        self.setLayout(column(self.form))
        self.setFocusProxy(self.form)
        self._blank(instrument)

        self.form.edited.connect(self._keep)
        self._keeper.reported.connect(self._draft_failed)
        self.saving.busy_changed.connect(self.setDisabled)
        desk.closing.connect(self._park)
        desk.opened.connect(self._resume)
        desk.changed.connect(self._follow_patient)

    @property
    def unsaved(self) -> bool:
        draft = self.form.draft
        return draft != self._original if self._original else bool(draft.answers or draft.notes)

    def offer(self, library: Sequence[Instrument]) -> None:
        """The first form starts on the instrument that was last saved."""
        usual, self._usual = self._usual, None
        instrument = next((each for each in library if each.key == usual), None)
        if instrument and not (self.unsaved or self.form.patient):
            self._blank(instrument)
        self.form.offer(library)

    def begin(self, patient: Patient, correcting: Assessment | None = None) -> None:
        """A patient has one unfinished form at most, and it comes first."""
        if not (self.form.patient and self.form.patient.id == patient.id and self.unsaved):
            if not self.settle():
                return
            try:
                assessments = self._records.assessments(patient.id)
                begun = (draft for draft in self._records.drafts() if draft.answers or draft.notes)
                kept = next((draft for draft in begun if draft.patient == patient.id), None)
                self._fill(kept or self._fresh(patient, assessments, correcting), patient, assessments)
            except Refusal as refusal:
                tell(self, "The form could not be opened", str(refusal))
                return
        self._desk.announce("")  # “Saved” was said of another form.
        self.wanted.emit()
        if correcting and self.form.corrects != correcting.id:
            self.form.problem.say(
                "This patient has an unfinished form. Save or discard it, then correct the other."
            )

    def _fresh(
        self, patient: Patient, assessments: Sequence[Assessment], correcting: Assessment | None
    ) -> Draft:
        if correcting:
            return _as_draft(correcting)
        instrument = (assessments[-1] if assessments else self.form).visit.instrument
        return Draft(patient.id, datetime.date.today(), instrument, {}, self._assessor)

    def _fill(
        self, draft: Draft, patient: Patient | None = None, assessments: Sequence[Assessment] = ()
    ) -> None:
        self._keeper.stop()
        self._awaiting_unlock = False
        self._original = _as_draft(self._records.history(draft.corrects)[-1]) if draft.corrects else None
        self.form.fill(draft, patient, assessments)
        self.save_button.setText(
            "Save to a Patient…" if patient is None else "Save Correction" if draft.corrects else "Save"
        )
        self.close_button.setText("Close Form" if patient else "Clear Form")

    def _blank(self, instrument: Instrument | None = None) -> None:
        self._blanked = today = datetime.date.today()
        self._fill(Draft(None, today, instrument or self.form.visit.instrument, {}, self._assessor))

    def showEvent(self, event: QShowEvent) -> None:
        """An empty form left overnight must not give today's visit yesterday's date."""
        super().showEvent(event)
        if self._blanked != datetime.date.today() and not (self.form.patient or self.unsaved):
            self._blank()

    def _close(self) -> None:
        if self.settle():
            self.form.setFocus()

    def settle(self) -> bool:
        """Empty the form, asking first if that would lose anything. False if the user would rather stay."""
        patient = self.form.patient
        if self.saving.busy:
            return False
        answer = "Discard"
        if self.unsaved:
            self.wanted.emit()
            if patient:
                text = "You can keep it as an unfinished form and carry on later."
                answer = ask(
                    self, "The assessment is not saved", text, ("Keep for Later", "Discard", "Cancel")
                )
            elif not confirmed(self, "The assessment is not saved", "Its answers will be lost.", "Discard"):
                return False
        try:
            if answer == "Keep for Later":
                self._keeper.keep_soon(self.form.draft)
                self._keeper.keep_now()
            elif answer != "Discard":
                return False
            elif patient:
                self._keeper.stop()
                self._records.discard_draft(patient.id)
        except Refusal as refusal:
            if answer != "Discard":
                tell(self, "The form could not be kept", str(refusal))
                return False
            self._desk.announce(str(refusal))
        self._blank()
        if patient:
            self._desk.changed.emit(patient.id)
        return True

    def keep_work(self) -> bool:
        """Whether the draft is safely in the records."""
        try:
            self._keeper.keep_now()
        except Refusal as refusal:
            self._draft_failed(str(refusal))
            return False
        return True

    def _keep(self) -> None:
        if self.form.patient:
            self._keeper.keep_soon(self.form.draft)

    def _draft_failed(self, reason: str) -> None:
        if reason:
            self.form.problem.say(f"The unfinished form could not be kept safe. {reason}")

    def save(self) -> None:
        if not self.form.ready():
            return
        if self.form.patient:
            self._save_to(self.form.patient)
        elif self._desk.is_open:
            ChooseDialog(self._desk, self._save_to, self).open()
        else:
            self._awaiting_unlock = True
            self.unlock_wanted.emit()

    def _save_to(self, patient: Patient) -> None:
        form, records = self.form, self._records
        visit, corrects, texts = form.visit, form.corrects, (form.assessor.text(), form.notes.text())
        reason, drafted = form.reason.text(), form.patient is not None
        try:
            doubts = self._doubts(patient)
        except Refusal as refusal:
            form.problem.say(f"Not saved. {refusal}")
            return
        if doubts and ask(self, "Save this assessment?", "\n\n".join(doubts), ("Save", "Cancel")) != "Save":
            return

        def write(_: object) -> Assessment:
            if corrects:
                return records.correct_assessment(corrects, visit, *texts, reason)
            return records.add_assessment(patient.id, visit, *texts, drafted)

        def done(assessment: Assessment) -> None:
            self._parked = None
            settings().setValue("instrument", visit.instrument.key)
            if self._desk.is_open and not corrects:
                self._assessor = assessment.assessor
            self._blank()
            if self._desk.is_open:
                self._desk.announce("The assessment is saved.")
                self.saved.emit(assessment)

        def failed(message: str) -> None:
            form.problem.say(f"Not saved. {message}")
            form.setFocus()
            self._keep()

        self.keep_work()
        self._keeper.stop()
        self.saving.start(write, done, failed)

    def _doubts(self, patient: Patient) -> list[str]:
        visit, doubts = self.form.visit, []
        if visit.score.kind == Kind.TOO_FEW:
            doubts.append(f"It has no score. {note(visit.instrument, visit.score)}")
        others = (
            each.visit for each in self._records.assessments(patient.id) if each.id != self.form.corrects
        )
        if any((other.date, other.instrument.id) == (visit.date, visit.instrument.id) for other in others):
            doubts.append("This patient already has an assessment on that day. Both will be kept.")
        return doubts

    def _subject(self) -> Subject | None:
        if not self.form.ready():
            return None
        form = self.form
        shown = Assessment(form.visit, form.assessor.text(), form.notes.text())
        return (
            form.patient or Patient(),
            sorted([*form.others, shown], key=lambda each: each.visit.date),
            shown,
        )

    def _park(self) -> None:
        """The form is held here as well as in the records, in case they cannot take it."""
        self._assessor = ""
        if self.form.patient:
            self._parked = (self.form.patient, self.form.draft) if self.unsaved else None
            self.keep_work()
            self._blank()

    def _resume(self) -> None:
        parked, self._parked = self._parked, None
        if self._awaiting_unlock:
            self._awaiting_unlock = False
            self.wanted.emit()
            self.save()
        elif parked and not self.unsaved:
            patient, draft = parked
            try:
                # A backup may have been restored meanwhile, in which the ids are somebody else's or nobody's.
                if self._records.patient(patient.id) == patient:
                    if draft.corrects not in [
                        each.id for each in self._records.assessments(patient.id, True)
                    ]:
                        draft = replace(draft, corrects=None, reason="")
                    self._fill(draft, patient, self._records.assessments(patient.id))
                    self._keep()
                    self.wanted.emit()
            except Refusal as refusal:
                tell(self, "The unfinished form could not be brought back", str(refusal))

    def _follow_patient(self, id: int) -> None:
        if (patient := self.form.patient) and id in (0, patient.id):
            try:
                self.form.show_patient(
                    self._records.patient(patient.id), self._records.assessments(patient.id)
                )
            except Refusal as refusal:
                self.form.problem.say(str(refusal))

    def forget(self, id: int) -> None:
        """The patient has been erased."""
        if self.form.patient and self.form.patient.id == id:
            self._blank()


def _as_draft(saved: Assessment) -> Draft:
    visit = saved.visit
    return Draft(
        saved.patient, visit.date, visit.instrument, visit.answers, saved.assessor, saved.notes, saved.id
    )
