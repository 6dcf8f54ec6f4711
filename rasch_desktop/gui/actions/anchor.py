"""Anchoring to an earlier analysis, of this project or of another."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QWidget

from rasch_desktop.estimation.fit import Fit
from rasch_desktop.estimation.linking import anchored, obstacles
from rasch_desktop.formats.project import SUFFIX, load_fit
from rasch_desktop.gui.actions.dialogs import ItemsDialog
from rasch_desktop.gui.controls import choice_box
from rasch_desktop.gui.file_dialogs import choose_open
from rasch_desktop.gui.session import Session
from rasch_desktop.gui.widgets import button, label, row
from rasch_desktop.progress import Progress


class AnchorDialog(ItemsDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(session, parent, "Anchor to an earlier analysis", "Anchor")
        self._session = session
        self._earlier: Fit | None = None
        history = session.history
        steps = {
            n: f"{n + 1}: {history.change(n)}" for n in range(len(history.steps)) if n != history.current
        }
        self.source = choice_box("Earlier analysis", steps)
        self.source.setPlaceholderText(
            "Choose an analysis" if steps else "This project has no other analysis"
        )
        self.source.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.source.setCurrentIndex(-1)
        self.source.currentIndexChanged.connect(self._follow_source)
        choice = row(self.source, button("Another Project…", self._browse))
        choice.setStretch(0, 1)
        text = (
            "The ticked items keep the thresholds that they had there, so that the measures come out on the "
            "same scale and in the same units. They replace any anchors that items have now."
        )
        self.lay_out(label(text), choice, self.items)
        self.resize(620, 600)
        self.items.show_items(self.fit.responses.items.labels, ())
        self.items.setEnabled(False)

    def _browse(self) -> None:
        if path := choose_open(self, "Anchor to a Project", {"Projects": [SUFFIX]}):
            self.source.addItem(path.name, path)
            self.source.setCurrentIndex(self.source.count() - 1)

    def _follow_source(self) -> None:
        source, history, replay = self.source.currentData(), self._session.history, self._session.replay
        if isinstance(source, Path):
            self._load(lambda _: load_fit(source))
        else:
            self._load(lambda progress: replay.analysis(history, source, progress).fit)

    def _load(self, load: Callable[[Progress], Fit]) -> None:
        fit = self.fit

        def work(progress: Progress) -> tuple[Fit, dict[str, str]]:
            earlier = load(progress)
            return earlier, obstacles(fit.spec, fit.responses, earlier)

        self._earlier = None
        self.items.setEnabled(False)
        self.problem.say()
        self.jobs.start(work, self._loaded, self.problem.say)

    def _loaded(self, outcome: tuple[Fit, dict[str, str]]) -> None:
        self._earlier, reasons = outcome
        self.items.show_items(list(reasons), reasons, reasons)
        self.items.setEnabled(True)

    def submit(self) -> None:
        fit, earlier, items = self.fit, self._earlier, self.items.ticked
        if earlier is None:
            self.problem.say(self.problem.text() or "Choose the analysis to anchor to.")
        else:
            self.decide(lambda: anchored(fit.spec, fit.responses, earlier, items))
