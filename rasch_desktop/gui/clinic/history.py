"""An assessment's earlier states, and withdrawing one."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from rasch_desktop.gui.clinic.desk import Desk
from rasch_desktop.gui.clinic.dialog import Dialog, field, fields
from rasch_desktop.gui.prose_pane import ProsePane
from rasch_desktop.gui.widgets import label
from rasch_desktop.records.entries import Assessment
from rasch_desktop.results.clinic.common import day, result
from rasch_desktop.results.table import Field, Table, texts


def history_table(revisions: Sequence[Assessment]) -> Table:
    """Newest first, each with what it changed."""
    paragraphs: list[tuple[str, str]] = []
    for before, now in reversed(list(zip([None, *revisions], revisions, strict=False))):
        assert now.saved
        act = "First saved" if before is None else "Withdrawn" if now.withdrawn else "Corrected"
        lines = [
            f"Reason: {now.reason}" if now.reason else "",
            f"Visit of {day(now.visit.date)}: {result(now.visit)}. Saved with Rasch Desktop {now.program}.",
        ]
        was, state = _state(before) if before else {}, _state(now)
        lines += [
            f"{name}: {old} → {state.get(name, 'empty')}"
            for name, old in was.items()
            if state.get(name) != old
        ]
        paragraphs += [(f"{act} on {day(now.saved)} at {now.saved:%H:%M:%S}", line) for line in lines if line]
    topics, sentences = (texts(column) for column in zip(*paragraphs, strict=True))
    return Table(
        "history", "History", (Field("topic", "", "", topics), Field("text", "", "", sentences)), prose=True
    )


def _state(assessment: Assessment) -> dict[str, str]:
    visit = assessment.visit
    state = {"Date": day(visit.date), "Assessor": assessment.assessor, "Notes": assessment.notes}
    for item in visit.instrument.items:
        state[f"Answer to {item.name}"] = visit.answers.get(item.id, "")
    return {name: text or "empty" for name, text in state.items()}


class HistoryDialog(Dialog):
    def __init__(self, revisions: Sequence[Assessment], parent: QWidget) -> None:
        super().__init__(parent, "History of the assessment", "Close")
        self.prose = ProsePane()
        self.prose.show_prose(history_table(revisions), {})
        self.prose.document().setDocumentMargin(12)
        self.lay_out(self.prose)
        self.cancel.hide()
        self.resize(620, 460)


class WithdrawDialog(Dialog):
    def __init__(self, desk: Desk, assessment: Assessment, parent: QWidget) -> None:
        super().__init__(parent, "Withdraw this assessment?", "Withdraw")
        self._desk, self._assessment, self.reason = desk, assessment, field(hint="Such as: the wrong patient")
        text = (
            f"The assessment of {day(assessment.visit.date)} will stay in the history, but count in no chart, "
            "report or export. Correcting it brings it back."
        )
        self.lay_out(label(text), fields({"Reason": self.reason}))

    def submit(self) -> None:
        desk, assessment, reason = self._desk, self._assessment, self.reason.text()
        self.attempt(
            lambda _: desk.records.withdraw_assessment(assessment.id, reason),
            lambda _: desk.changed.emit(assessment.patient),
        )
