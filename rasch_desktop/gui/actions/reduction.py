"""Guided reduction: try rules, compare the scales that they arrive at, and adopt one."""

from PySide6.QtWidgets import QWidget

from rasch_desktop.diagnostics.reduction import Reduction, reduce_items
from rasch_desktop.errors import Refusal
from rasch_desktop.gui.actions.dialogs import ChangeDialog
from rasch_desktop.gui.actions.rule_form import RuleForm
from rasch_desktop.gui.activity import FileWrites, ProgressRow
from rasch_desktop.gui.clinic.dialog import fields
from rasch_desktop.gui.controls import choice_box
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.output_view import OutputView
from rasch_desktop.gui.session import Session
from rasch_desktop.gui.widgets import button, column, row
from rasch_desktop.models.revisions.revision import Rule
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.reduction import candidates_table, steps_table
from rasch_desktop.words import counted

_INTRODUCTION = (
    "The worst underfitting item is removed and the model refitted, until few enough items misfit. "
    "Overfitting items stay.\n\nEach limit gives a candidate scale. Compare them here, then adopt one; "
    "the History keeps them all."
)


class ReductionDialog(ChangeDialog):
    def __init__(self, session: Session, parent: QWidget, writes: FileWrites) -> None:
        assert session.analysis
        super().__init__(parent, "Guided reduction", "Adopt")
        self._session, self._start = session, session.analysis.fit
        self.reductions: list[Reduction] = []
        self._waiting: list[Rule] = []
        self.reducing, self.form = Jobs(self), RuleForm(self._start.responses.items.labels)
        self.view, self.shown = OutputView(writes), choice_box("Table", {})
        self.candidate = choice_box("Scale to adopt", {})
        self.candidate.setPlaceholderText("Choose one")
        self.run_button = button("Find Candidates", self._run, "primary")
        self.progress = ProgressRow(self.reducing, "Trying")
        self.view.controls.addWidget(self.shown)
        self.view.explain("Candidate scales", _INTRODUCTION)
        self.form.setFixedWidth(350)
        body = row(
            column(self.form, self.run_button),
            column(self.view, self.progress, fields({"Scale to adopt": self.candidate})),
            spacing=16,
        )
        body.setStretch(1, 1)
        self.lay_out(body)
        self.cancel.setText("Close")
        self.resize(1240, 660)
        self.reducing.busy_changed.connect(self._refresh)
        self.candidate.currentIndexChanged.connect(self._refresh)
        self.shown.currentIndexChanged.connect(self._show_table)
        self.view.table.rows_picked.connect(self._follow_row)
        self.finished.connect(self.reducing.cancel)
        self._refresh()

    def _run(self) -> None:
        self.problem.say()
        try:
            rules = self.form.rules()
        except Refusal as refusal:
            self.problem.say(str(refusal))
            return
        self.form.limits.setFocus()  # The button is about to be disabled, and would pass the focus to Close.
        self._waiting = [rule for rule in rules if rule not in [each.rule for each in self.reductions]]
        self._next()

    def _next(self) -> None:
        if self._waiting:
            start, rule = self._start, self._waiting.pop(0)
            self.reducing.start(
                lambda progress: reduce_items(start, rule, progress), self._add, self.problem.say
            )

    def _add(self, reduction: Reduction) -> None:
        self.reductions.append(reduction)
        if reduction.removed:
            self._session.add_beside(Analysis(reduction.fit), (self._session.dataset, reduction.fit.spec))
        number = len(self.reductions)
        self.candidate.addItem(
            f"{number}: {reduction.rule.aim}, {counted(reduction.steps[-1].items, 'item')}"
        )
        self.shown.addItems(["Comparison"] * (number == 1) + [f"Steps to scale {number}"])
        self.candidate.setCurrentIndex(0 if number == 1 and not self._waiting else -1)
        self._show_table()
        self._next()
        self._refresh()

    def _follow_row(self) -> None:
        """The comparison begins with the scale of all the items."""
        if not self.shown.currentIndex() and len(rows := self.view.table.chosen_rows()) == 1:
            self.candidate.setCurrentIndex(int(rows[0]) - 1)

    def _show_table(self) -> None:
        start, reductions, number = self._start, list(self.reductions), self.shown.currentIndex()
        if number:
            table = steps_table(reductions[number - 1])
            self.view.build(table.title, lambda _: table)
        else:
            self.view.build("Candidate scales", lambda _: candidates_table(start, reductions))

    def _refresh(self) -> None:
        self.run_button.setDisabled(self.reducing.busy)
        self.shown.setVisible(bool(self.reductions))
        self.candidate.setEnabled(bool(self.reductions))
        self.confirm.setEnabled(self.candidate.currentIndex() >= 0)
        (self.confirm if self.confirm.isEnabled() else self.run_button).setDefault(True)

    def submit(self) -> None:
        spec = self.reductions[self.candidate.currentIndex()].fit.spec
        self.decide(lambda: spec)
