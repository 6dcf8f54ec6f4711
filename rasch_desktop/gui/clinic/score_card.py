"""A score at a glance."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from rasch_desktop.gui.widgets import column, label, row, styled
from rasch_desktop.scoring import wording
from rasch_desktop.scoring.advice import person_fit, unexpected
from rasch_desktop.scoring.percentages import percentages
from rasch_desktop.scoring.score import Kind
from rasch_desktop.scoring.visit import Visit
from rasch_desktop.words import listed


class ScoreCard(QFrame):
    """Its size is fixed, so that a new score moves nothing else on the page."""

    def __init__(self) -> None:
        super().__init__()
        styled(self, "card")
        self.name, self.headline = label(role="muted", wrap=False), label(role="title", wrap=False)
        self.precision, self.remark = label(role="subheading", wrap=False), label()
        self.remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.headline.setAccessibleDescription("Score")
        details = column(self.precision, self.remark, spacing=3)
        details.setStretch(1, 1)
        inside = row(column(self.name, self.headline, None, spacing=0), details, margin=12, spacing=24)
        inside.setStretch(1, 1)
        self.setLayout(inside)
        self.headline.setMinimumWidth(self.fontMetrics().horizontalAdvance("0") * 21)
        self.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 34)

    def show_visit(self, visit: Visit) -> None:
        instrument, score = visit.instrument, visit.score
        self.name.setText(self.fontMetrics().elidedText(instrument.name, Qt.TextElideMode.ElideRight, 200))
        self.headline.setText(wording.headline(instrument, score))
        parts = [f"{score.answered} of {len(instrument.calibrated)} items"]
        if score.value is not None:
            error = wording.number(instrument, score.se)
            parts[:0] = f"95% interval {wording.interval(instrument, score)}", f"standard error {error}"
        self.precision.setText("   ·   ".join(parts))
        fit = person_fit(instrument, visit.answers, score)
        unusual = "The answers are unusual for this score: see In Words."
        remarks = [wording.note(instrument, score), unusual if fit.fits is False else fit.text]
        # A slip of the finger is best caught before the form is saved.
        if odd := [surprise.item.name for surprise in unexpected(instrument, visit.answers, score)]:
            remarks.append(f"⚑ Worth checking: {listed(odd, 3)}.")
        if shares := percentages(instrument, visit.answers):
            each = ", ".join(f"{part.section.id} {part.percent:.1f}%" for part in shares.sections)
            remarks.append(f"{instrument.percentages}: total {shares.total:.1f}% ({each}).")
        if score.kind == Kind.TOO_FEW and instrument.population:
            remarks.append(f"Intended for: {instrument.population}")
        self.remark.setText("\n".join(filter(None, remarks)))
