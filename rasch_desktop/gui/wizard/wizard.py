"""From a file to the settings of an analysis."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSpinBox,
    QDialog,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from rasch_desktop.data.dataset import Dataset
from rasch_desktop.data.responses import Responses
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.synopsis import synopsis
from rasch_desktop.gui.widgets import button, column, label, row, styled
from rasch_desktop.gui.wizard.anchors_page import AnchorsPage
from rasch_desktop.gui.wizard.answers_page import AnswersPage
from rasch_desktop.gui.wizard.draft import Draft, Source, Stage
from rasch_desktop.gui.wizard.excluded_page import ExcludedPage
from rasch_desktop.gui.wizard.facets_page import FacetsPage
from rasch_desktop.gui.wizard.model_page import ModelPage
from rasch_desktop.gui.wizard.options_page import OptionsPage
from rasch_desktop.gui.wizard.plan_page import PlanPage
from rasch_desktop.gui.wizard.preview_page import PreviewPage
from rasch_desktop.gui.wizard.statements_page import StatementsPage
from rasch_desktop.models.spec import BY_STATEMENTS, Anchors, Spec
from rasch_desktop.models.statements.routes import EXPRESSIBLE
from rasch_desktop.words import counted

STEPS = (
    "1  Data",
    "2  Answers",
    "3  Model",
    "Facets",
    "Statements",
    "⚠ Judging plan",
    "Options",
    "Anchors",
    "Excluded",
)
DATA, ANSWERS, MODEL, FACETS, STATEMENTS, PLAN, OPTIONS, ANCHORS, EXCLUDED = range(len(STEPS))
_PAGES = ("preview", "answers", "model", "facets", "statements", "plan", "options", "anchors", "excluded")
_LARGEST = QSize(1260, 800)
Page = TypeVar("Page", bound=QWidget)


def _on_first_use(kind: Callable[[Draft], Page]) -> cached_property[Page]:
    """Most pages are never seen, and making them all would hold up the wizard's opening."""

    def make(wizard: "AnalysisWizard") -> Page:
        wizard._stack.addWidget(page := kind(wizard.draft))
        if isinstance(page, AnchorsPage):
            page.jobs.busy_changed.connect(wizard._await_anchors)
        return page

    return cached_property(make)


class AnalysisWizard(QDialog):
    """Once accepted, `dataset`, `spec` and `responses` hold the outcome."""

    dataset: Dataset
    spec: Spec
    responses: Responses

    preview = _on_first_use(PreviewPage)
    answers = _on_first_use(AnswersPage)
    model = _on_first_use(ModelPage)
    facets = _on_first_use(FacetsPage)
    statements = _on_first_use(StatementsPage)
    plan = _on_first_use(PlanPage)
    options = _on_first_use(OptionsPage)
    anchors = _on_first_use(AnchorsPage)
    excluded = _on_first_use(ExcludedPage)

    def __init__(self, source: Source, spec: Spec | None = None, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.draft = draft = Draft(source, spec, self)
        self._finishing = self._loading = False
        self.steps, self._stack = QTabBar(expanding=False, drawBase=False), QStackedWidget(self)
        self.steps.setAccessibleName("Steps")
        for title in STEPS:
            self.steps.addTab(title)
        self.steps.setCurrentIndex(DATA if spec is None else FACETS if draft.specified else MODEL)
        self._show_page()  # Now, so that it comes first in the order of the Tab key.
        self.problem = label("", "error")
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.status = label("", "muted")
        self.status.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._progress = QProgressBar(textVisible=False)
        self._progress.setFixedWidth(140)
        self.back = button("&Back", lambda: self.steps.setCurrentIndex(self._beside(-1)))
        self.next = button("&Next", lambda: self.steps.setCurrentIndex(self._beside(1)))
        self.finish = button("&Finish", self.accept, "primary")
        footer = row(
            self._progress, self.status, button("Cancel", self.reject), 12, self.back, self.next, self.finish
        )
        self.show_plan = button(
            "Show the Subsets and Remedies", lambda: self.steps.setCurrentIndex(PLAN), "primary"
        )
        trouble = row(self.problem, self.show_plan)
        trouble.setStretch(0, 1)
        box = column(self.steps, self._stack, trouble, footer, margin=16, spacing=12)
        box.setContentsMargins(18, 2, 18, 14)
        box.setStretch(1, 1)
        self.setLayout(box)
        self.setWindowTitle("Set up the analysis")
        self.resize(self.screen().availableSize().boundedTo(_LARGEST) * 0.9)

        self.steps.currentChanged.connect(self._refresh)
        self.steps.currentChanged.connect(self._lead_to_question)
        draft.changed.connect(self._refresh)
        draft.jobs.progressed.connect(self._show_progress)
        self._refresh()

    def accept(self) -> None:
        """A click on Finish while a change is being checked takes effect once it has been."""
        draft = self.draft
        self.finish.setFocus()  # Completes a value that is still being typed.
        self._finishing = draft.jobs.busy
        if draft.stage == Stage.DONE and self.finish.isEnabled():
            assert draft.reading and draft.responses
            self.dataset, self.spec, self.responses = draft.reading.dataset, draft.spec, draft.responses
            super().accept()

    def done(self, result: int) -> None:
        self._finishing = False
        for jobs in self.findChildren(Jobs):
            jobs.cancel()
        super().done(result)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # Enter in a field completes that field, not the wizard.
            focused = self.focusWidget()
            if isinstance(focused, QPushButton):
                focused.click()
            elif not isinstance(focused, QLineEdit | QAbstractSpinBox | QAbstractItemView):
                self._go_on()
        elif event.matches(QKeySequence.StandardKey.Undo):
            self.draft.undo()
        else:
            super().keyPressEvent(event)

    def _go_on(self) -> None:
        if self.draft.open_questions and self.steps.isTabVisible(ANSWERS):
            self.steps.setCurrentIndex(ANSWERS)
            self.answers.focus_question()
        else:
            (self.finish if self.finish.isEnabled() else self.next).click()

    def _lead_to_question(self, step: int) -> None:
        if step == ANSWERS and not self.steps.hasFocus():
            self.answers.focus_question()

    def _await_anchors(self, loading: bool) -> None:
        self._loading = loading
        self._refresh()

    def _refresh(self) -> None:
        self._show_steps()
        draft, step = self.draft, self.steps.currentIndex()
        busy, questions = draft.jobs.busy, len(draft.open_questions)
        self._show_page()
        self.steps.setTabText(ANSWERS, STEPS[ANSWERS] + f"  ⚠ {questions}" * bool(questions))
        self.problem.setText(draft.problem)
        self.problem.setVisible(bool(draft.problem) and step != PLAN)
        self._progress.setRange(0, 0)
        self._progress.setVisible(busy and draft.stage < Stage.REVIEW)
        self.back.setEnabled(step > DATA)
        self.next.setEnabled(self._beside(1) != step)
        self.show_plan.setVisible(draft.split is not None and step != PLAN)
        self.finish.setEnabled(bool(draft.proposal) and not (questions or draft.problem or self._loading))
        self._emphasise(self.next, bool(questions) and step == DATA)
        if not busy:
            self.status.setText(self._summary(questions))
            if self._finishing:
                self.accept()

    def _show_page(self) -> None:
        page = getattr(self, _PAGES[self.steps.currentIndex()])
        page.refresh()
        self._stack.setCurrentWidget(page)

    def _show_steps(self) -> None:
        draft, spec, current = self.draft, self.draft.spec, self.steps.currentIndex()
        facets = draft.specified or draft.facets is not None
        shown = {
            ANSWERS: not draft.specified,
            MODEL: not draft.specified,
            FACETS: facets,
            STATEMENTS: facets and spec.model in EXPRESSIBLE,
            PLAN: draft.split is not None,
            ANCHORS: spec.model != BY_STATEMENTS or spec.anchors != Anchors(),
            EXCLUDED: bool(spec.excluded),
        }
        self.steps.blockSignals(True)
        self.steps.setTabText(DATA, "Data" if draft.specified else STEPS[DATA])  # No steps 2 and 3 follow.
        for step, visible in shown.items():
            self.steps.setTabVisible(step, visible or (step == current != PLAN))
        self.steps.setCurrentIndex(FACETS if current == PLAN and not shown[PLAN] else current)
        self.steps.blockSignals(False)
        self.steps.updateGeometry()

    def _beside(self, direction: int) -> int:
        current = self.steps.currentIndex()
        further = range(current + direction, len(STEPS) if direction > 0 else -1, direction)
        return next(filter(self.steps.isTabVisible, further), current)

    def _summary(self, questions: int) -> str:
        responses, spec = self.draft.responses, self.draft.spec
        if questions:
            return f"{counted(questions, 'question')} to answer in step 2 before you can finish."
        if responses is None or self.draft.problem:
            return ""
        return synopsis(responses, spec)

    def _show_progress(self, stage: str, share: float | None) -> None:
        self.status.setText(f"{stage}…")
        self._progress.setRange(0, 0 if share is None else 100)
        self._progress.setValue(round(100 * (share or 0)))

    def _emphasise(self, widget: QWidget, primary: bool) -> None:
        styled(widget, "primary" if primary else "")
        widget.style().polish(widget)
