"""The navigator, and beside it the chosen output with its subjects and actions."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from rasch_desktop.errors import Refusal
from rasch_desktop.gui.activity import FileWrites
from rasch_desktop.gui.exporting.figure_dialog import Family
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.navigator import Navigator, SubjectChooser
from rasch_desktop.gui.output_view import OutputView
from rasch_desktop.gui.session import Session
from rasch_desktop.gui.widgets import button, menu_text, row, tell
from rasch_desktop.results.catalogue import entries, result
from rasch_desktop.results.figure import Figure
from rasch_desktop.results.output import Action, Output, Request, Selection
from rasch_desktop.results.table import Table
from rasch_desktop.results.validity.outputs import WITH_LIMITS

_NOTHING = np.empty(0, int)


class ResultsPage(QWidget):
    rerun_wanted = Signal()
    """An action has changed the settings."""
    dialog_wanted = Signal(str)

    def __init__(self, session: Session, writes: FileWrites) -> None:
        super().__init__()
        self._session, self._asking = session, Jobs(self)
        self._outputs: dict[str, Output] = {}
        self._reasons: dict[str, str] = {}
        self._output_id = ""
        self._subject_names: dict[str, str] = {}
        """By noun, the subject last shown, so that it carries over to other outputs and to a new analysis."""
        self._buttons: list[QPushButton] = []

        self.navigator, self.chooser, self.view = Navigator(), SubjectChooser(), OutputView(writes)
        self.view.controls.addWidget(self.chooser)
        self.setLayout(row(self.navigator, self.view, spacing=0))

        self.navigator.chosen.connect(self._open)
        self.chooser.chosen.connect(self._choose_subject)
        self.view.prose.followed.connect(self.navigator.choose)
        self.view.table.picked.connect(session.select)
        self.view.table.rows_picked.connect(self._ask_for_actions)
        self.view.plot.picked.connect(session.select)
        self.view.changed.connect(self._show_selection)
        session.analysis_changed.connect(self._list_outputs)
        session.selection_changed.connect(self._follow_selection)
        session.data_changed.connect(self._mark_stale)
        self._list_outputs()

    @property
    def shown(self) -> Table | Figure | None:
        return self.view.shown

    @property
    def output_id(self) -> str:
        return self._output_id

    def show_limits(self) -> None:
        """The simulation has ended, which may change the output on show."""
        if self._output_id in WITH_LIMITS and self._output_id not in self._reasons:
            self._build()

    def _list_outputs(self) -> None:
        analysis = self._session.analysis
        if analysis is None:
            return
        self.view.explain("", "")
        self._mark_stale()
        self._outputs = {output.id: output for output in entries(analysis)}
        self._reasons = {
            key: why for key, output in self._outputs.items() if (why := output.objection(analysis))
        }
        present = {key: output.title for key, output in self._outputs.items() if key not in self._reasons}
        self.view.link_titles = present
        self.navigator.show_outputs(list(self._outputs.values()), self._reasons)
        # A teacher comes for the learners' marks, and everyone else for the map.
        first = ("persons",) if analysis.fit.assessors else ("ruler", "item_map")
        self.navigator.choose(next(key for key in (self._output_id, *first, *present) if key in present))

    def _open(self, output_id: str) -> None:
        analysis, output = self._session.analysis, self._outputs[output_id]
        assert analysis is not None
        self._output_id = output_id
        if self.chooser.subjects:
            self._subject_names[self.chooser.subjects.noun] = self.chooser.box.currentText()
        if reason := self._reasons.get(output_id):
            self.chooser.show_subjects(None)
            self.view.explain(output.title, f"Not in this analysis.\n\n{reason}")
            return
        subjects = analysis.shared(output.subjects) if output.subjects else None
        self.chooser.show_subjects(subjects, self._subject_names.get(subjects.noun) if subjects else None)
        self._follow_subject()
        self._build()

    def _build(self) -> None:
        analysis, output, subject = (
            self._session.analysis,
            self._outputs[self._output_id],
            self.chooser.subject,
        )
        assert analysis is not None
        subjects = self.chooser.subjects
        build = partial(result, analysis, output.id)
        self.view.family = Family(subjects.noun, subjects.names, build, subject) if subjects else None
        self.view.build(output.title, lambda _: build(subject))

    def _choose_subject(self) -> None:
        self._build()
        subjects, subject = self.chooser.subjects, self.chooser.subject
        if subjects and subjects.facet is not None and subject is not None:
            self._session.select(subjects.facet, np.array([subject]))

    def _follow_subject(self) -> bool:
        """Whether the chooser moved."""
        subjects, subject = self.chooser.subjects, self.chooser.subject
        if subjects is None or subjects.facet is None or subject is None:
            return False
        elements = self._session.selection.get(subjects.facet, _NOTHING)
        if not len(elements) or subject in elements or elements[0] >= len(subjects.names):
            return False
        self.chooser.subject = int(elements[0])
        return True

    def _follow_selection(self) -> None:
        if self._follow_subject():
            self._build()
        else:
            self._show_selection()

    def _show_selection(self) -> None:
        if isinstance(self.shown, Table):
            self.view.table.set_selection(self._session.selection)
        elif self.shown and self._session.analysis:
            for facet in range(len(self._session.analysis.fit.facets)):
                self.view.plot.set_selection(facet, self._session.selection.get(facet, _NOTHING))
        self._ask_for_actions()

    def _mark_stale(self) -> None:
        self.view.set_stale(self._session.stale)
        self._ask_for_actions()

    def _ask_for_actions(self) -> None:
        analysis = self._session.current_analysis
        if analysis is None or self.shown is None:
            self._asking.cancel()
            self._offer(())
            return
        # Only rows picked in this table: those lit up by a selection elsewhere were never chosen.
        rows = self.view.table.chosen_rows() if isinstance(self.shown, Table) else _NOTHING
        subject = self.chooser.box.currentText() if self.chooser.subjects else ""
        output, selection = self._outputs[self._output_id], Selection(rows, self._session.selection, subject)
        if ask := output.actions:
            for old in self._buttons:
                old.setEnabled(False)
            self._asking.start(lambda _: ask(analysis, selection), self._offer)

    def _offer(self, actions: Sequence[Action | Request]) -> None:
        for old in self._buttons:
            old.hide()
            old.deleteLater()
        self._buttons = [button(menu_text(action.label), partial(self._act, action)) for action in actions]
        for position, new in enumerate(self._buttons):
            self.view.controls.insertWidget(position, new)

    def _act(self, action: Action | Request) -> None:
        if isinstance(action, Request):
            self.dialog_wanted.emit(action.dialog)
            return
        try:
            self._session.change(action.label, spec=action.change())
        except Refusal as refusal:
            tell(self, "That cannot be done", str(refusal))
        else:
            self.rerun_wanted.emit()
