"""One open piece of work: its data, its results, and the way from one to the other."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QWidget

from rasch_desktop.data.responses import Responses
from rasch_desktop.estimation.estimate import estimate
from rasch_desktop.gui.actions.reviser import begin
from rasch_desktop.gui.activity import FileWrites, ProgressRow
from rasch_desktop.gui.banner import Banner
from rasch_desktop.gui.exporting import commands
from rasch_desktop.gui.file_dialogs import choose_save
from rasch_desktop.gui.grid.page import GridPage
from rasch_desktop.gui.history_page import HistoryPage
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.results_page import ResultsPage
from rasch_desktop.gui.session import Session
from rasch_desktop.gui.simulation import SimulationRow
from rasch_desktop.gui.synopsis import synopsis
from rasch_desktop.gui.widgets import ShrinkingLabel, button, column, framed, label, row, scrolling_layout
from rasch_desktop.gui.wizard.wizard import AnalysisWizard
from rasch_desktop.models.assemble import assemble
from rasch_desktop.progress import Progress
from rasch_desktop.results import wording
from rasch_desktop.results.actions import sources_of
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.scoring.publish import publishable

DATA, RESULTS, HISTORY = 0, 1, 2
"""The tabs."""
_MOST_REVERSE_BUTTONS = 3


class Workspace(QWidget):
    def __init__(self, session: Session, writes: FileWrites, parent: QWidget) -> None:
        # Containers are placed before they are filled: each change of parent styles all that is inside anew.
        super().__init__(parent)
        self.session, self._writes = session, writes
        session.setParent(self)
        self.estimating, self._checking = Jobs(self), Jobs(self)
        self._refusal = ""
        self._refused = session.inputs
        self._reversed: list[str] = []
        self._synopsis = ""

        self.grid, self.results = GridPage(session), ResultsPage(session, writes)
        self.history = HistoryPage(session, writes)
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Data, results or history")
        self.tabs.addTab("Data")
        self.tabs.addTab("Results")
        self.tabs.addTab("History")
        self._about = ShrinkingLabel("muted")
        self.progress = ProgressRow(self.estimating, "Estimating")
        self.simulation = SimulationRow(session)
        self.simulation.finished.connect(self.results.show_limits)
        self.simulation.jobs.busy_changed.connect(self._about.setHidden)  # There is no room for both.
        self.settings_button = button("Settings…", self.change_settings)
        self.publish_button = button("Publish as Instrument…", self.publish)
        self.export_button = button("Export Report…", self.export_report, "primary")
        bar = row(
            self.tabs,
            12,
            self._about,
            None,
            self.simulation,
            self.progress,
            self.settings_button,
            self.publish_button,
            self.export_button,
        )
        bar.setContentsMargins(8, 0, 16, 0)
        self.stale_banner, self.reverse_banner = (
            Banner(role, self.export_button) for role in ("warning", "note")
        )
        self._pages = QStackedWidget(self)
        self.no_results = self._make_no_results()
        for page in (self.grid, self.results, self.history, self.no_results):
            self._pages.addWidget(page)
        top = framed("bar", bar)
        # For a moment it may hold two progress rows, which would push the window off a small screen for good.
        top.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(column(top, self.stale_banner, self.reverse_banner, self._pages, spacing=0))

        self._about.setHidden(self.simulation.jobs.busy)
        self.tabs.currentChanged.connect(self._refresh)
        self.results.rerun_wanted.connect(self.run)
        self.results.dialog_wanted.connect(self.revise)
        self.history.returned.connect(self._show_returned)
        self.estimating.busy_changed.connect(self._refresh)
        self.estimating.busy_changed.connect(self._make_way)
        session.data_changed.connect(self._refresh)
        session.data_changed.connect(self._recall)
        session.analysis_changed.connect(self._take_analysis)
        self.tabs.setCurrentIndex(RESULTS if session.analysis else DATA)
        self._take_analysis()

    def _make_no_results(self) -> QWidget:
        self.verdict, self.reason = label(role="heading"), label()
        self.reason.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._run_button = button("Run the Analysis", self.run, "primary")
        self._ways_out = QWidget()
        self._ways_out.setLayout(
            row(
                self._run_button,
                button("Change the Settings…", self.change_settings),
                button("Look at the Data", lambda: self.tabs.setCurrentIndex(DATA)),
                None,
            )
        )
        card = framed("card", column(self.verdict, self.reason, self._ways_out, margin=28, spacing=16))
        card.setFixedWidth(700)
        return scrolling_layout(column(None, row(None, card, None), None, None, margin=16))

    def run(self, responses: Responses | None = None) -> None:
        """Estimate from the present data and settings; `responses` are those data, if already coded."""
        inputs = dataset, spec = self.session.inputs

        def work(progress: Progress) -> Analysis:
            return Analysis(estimate(responses or assemble(dataset, spec, progress), spec, progress))

        def refused(message: str) -> None:
            self._refusal, self._refused = message, inputs
            self._refresh()

        self._refusal = ""
        self.estimating.start(work, lambda analysis: self.session.set_analysis(analysis, inputs), refused)
        self.go_to(RESULTS)

    def _make_way(self, estimating: bool) -> None:
        """The limits of results that are about to be replaced would only slow their successors."""
        if estimating:
            self.simulation.jobs.cancel()
        self.simulation.setVisible(not estimating)

    def _recall(self) -> None:
        """Undo or Redo may lead to an analysis of the history, whose results then return by themselves."""
        session = self.session
        inputs, history = session.inputs, session.history
        number = history.reaching(*inputs).current
        if number < len(history.steps):
            self.estimating.cancel()
            if session.stale:
                recall = partial(session.replay.analysis, history, number)
                self.estimating.start(recall, lambda analysis: session.set_analysis(analysis, inputs))

    def revise(self, action: str) -> None:
        begin(action, self, self._writes)

    def go_to(self, tab: int) -> None:
        self.tabs.setCurrentIndex(tab)
        (self.grid, self.results.navigator, self.history.tree)[tab].setFocus()

    def _show_returned(self) -> None:
        self.estimating.cancel()
        self.go_to(RESULTS)

    def find_text(self) -> None:
        self.go_to(DATA)
        self.grid.find_text()

    def change_settings(self) -> None:
        wizard = AnalysisWizard(self.session.dataset, self.session.spec, self)
        if wizard.exec():
            self.session.change("Change Settings", wizard.dataset, wizard.spec)
            self.run(wizard.responses)
        wizard.deleteLater()

    def export_report(self) -> None:
        commands.export_report(self.session, self._writes, self)

    def export_data(self) -> None:
        commands.export_data(self.session, self._writes, self)

    def export_figures(self) -> None:
        commands.export_figures(self.session, self._writes, self)

    @property
    def publishable(self) -> bool:
        return self.session.analysis is not None and publishable(self.session.analysis.fit)

    def publish(self) -> None:
        from rasch_desktop.gui.clinic.publish import publish_analysis

        if analysis := self.session.current_analysis:
            publish_analysis(analysis, self.session.name, self)

    def export_score_file(self) -> None:
        from rasch_desktop.export.score_file import write_score_file

        analysis, name = self.session.current_analysis, f"{self.session.name} scores"
        if analysis and (path := choose_save(self, "Export Score File", name, {"CSV file": ".csv"})):
            self._writes.write(path, partial(write_score_file, analysis, path), cancellable=True)

    def export_anchor_file(self) -> None:
        from rasch_desktop.export.anchor_file import write_anchor_file

        analysis, name = self.session.current_analysis, f"{self.session.name} anchors"
        if analysis and (
            path := choose_save(self, "Export Anchor File", name, {"Facets specification": ".txt"})
        ):
            self._writes.write(
                path, partial(write_anchor_file, analysis.fit, self.session.dataset, path), cancellable=True
            )

    def export_winsteps_files(self) -> None:
        from rasch_desktop.export.winsteps_files import write_winsteps_files

        analysis, name = self.session.current_analysis, f"{self.session.name} results"
        if analysis and (
            path := choose_save(self, "Export Winsteps Files", name, {"Winsteps files": ".txt"})
        ):
            work = partial(write_winsteps_files, analysis, path, self.session.dataset.drawn_on)
            self._writes.write(path, work, cancellable=True)

    def _take_analysis(self) -> None:
        self._reversed = []
        if analysis := self.session.analysis:
            self._synopsis = synopsis(analysis.fit.responses, analysis.fit.spec)
            names = analysis.fit.responses.items.labels
            self._checking.start(lambda _: [names[i] for i in analysis.probably_reversed], self._suggest)
        self._refresh()

    def _suggest(self, items: list[str]) -> None:
        self._reversed = items
        self._refresh()

    def _reverse(self, *items: str) -> None:
        assert self.session.analysis
        self.session.toggle_reversed(*sources_of(self.session.analysis.fit, items))
        self.run()

    def _refresh(self) -> None:
        session, busy = self.session, self.estimating.busy
        refusal = self._refusal if self._refusal and self._refused == session.inputs else ""
        results = self.results if session.analysis and not refusal else self.no_results
        self._pages.setCurrentWidget((self.grid, results, self.history)[self.tabs.currentIndex()])
        self.publish_button.setVisible(self.publishable)
        for control in (self.publish_button, self.export_button):
            control.setEnabled(session.current_analysis is not None)
        self._about.setText("" if refusal else self._synopsis)

        if busy:
            self.verdict.setText("Estimating…")
        else:
            self.verdict.setText("The analysis could not be done" if refusal else "No results yet")
        self.reason.setText(refusal or "The results will appear here.")
        self._ways_out.setVisible(not busy)
        self._run_button.setVisible(not refusal)

        if session.stale and not refusal:
            self.stale_banner.offer(
                "⚠ The results are out of date: the data or settings have changed since. "
                "They cannot be copied or exported until the analysis is run again.",
                [("Run Again", self.run)],
            )
            self.stale_banner.setEnabled(not busy)
        else:
            self.stale_banner.hide()
        if self._reversed and not session.stale:
            self._offer_reversal(self._reversed)
        else:
            self.reverse_banner.hide()

    def _offer_reversal(self, items: list[str]) -> None:
        elided = self.fontMetrics().elidedText
        actions: list[tuple[str, Callable[[], object]]] = []
        if len(items) <= _MOST_REVERSE_BUTTONS:
            for item in items:
                name = elided(item, Qt.TextElideMode.ElideRight, 130)
                alone = len(items) == 1 and name != item  # The sentence beside it has the whole name.
                actions.append((f"Reverse {'It' if alone else name}", partial(self._reverse, item)))
        if len(items) > 1:
            actions.append((f"Reverse All {len(items)}", partial(self._reverse, *items)))
        self.reverse_banner.offer(
            f"Answers to {wording.names(items)} run against the other items. Is the wording reversed?",
            [*actions, ("Dismiss", lambda: self._suggest([]))],
        )
