"""A sheet that builds one table or figure in the background, shows it, and copies or saves it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFrame, QStackedWidget

from rasch_desktop.export.csv_tables import write_csv
from rasch_desktop.export.figures import figure_png
from rasch_desktop.gui.activity import FileWrites
from rasch_desktop.gui.exporting.commands import export_figure
from rasch_desktop.gui.exporting.figure_dialog import Family
from rasch_desktop.gui.file_dialogs import choose_save
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.plot_pane import PlotPane
from rasch_desktop.gui.prose_pane import ProsePane
from rasch_desktop.gui.table_pane import TablePane
from rasch_desktop.gui.widgets import ShrinkingLabel, button, column, label, row, styled
from rasch_desktop.progress import Progress
from rasch_desktop.results.figure import Figure
from rasch_desktop.results.table import Table


class OutputView(QFrame):
    changed = Signal()
    """`shown` is something else."""

    def __init__(self, writes: FileWrites) -> None:
        super().__init__()
        self._writes = writes
        self._building, self._copying = Jobs(self), Jobs(self)
        self._title, self._stale = "", False
        self.shown: Table | Figure | None = None
        self.link_titles: dict[str, str] = {}
        """By id, the outputs that prose may link to."""
        self.family: Family | None = None
        """The figures that may join the one on show in a grid."""

        self.title = ShrinkingLabel("heading")
        self.controls = row()
        """Room for further controls in the top row."""
        self.copy_button, self.save_button = button("Copy", self._copy), button("Save As…", self._save)
        self.table, self.prose, self.plot = TablePane(), ProsePane(), PlotPane()
        self.message = label(role="muted")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.panes = QStackedWidget()
        for pane in (self.message, self.table, self.prose, self.plot):
            self.panes.addWidget(pane)
        top = row(self.title, None, self.controls, 8, self.copy_button, self.save_button)
        styled(self, "sheet").setLayout(column(top, self.panes, margin=16, spacing=10))

        # Most outputs arrive at once; a notice that came and went would only flicker.
        self._slow = QTimer(self, singleShot=True, interval=150)
        self._slow.timeout.connect(lambda: self._say("Working it out…"))
        self.table.announced.connect(writes.announced)
        self._refresh()

    def build(self, title: str, work: Callable[[Progress], Table | Figure]) -> None:
        self._clear(title)
        self._slow.start()
        self._building.start(work, self._show, self._say)

    def explain(self, title: str, message: str) -> None:
        """Show a message in place of an output."""
        self._building.cancel()
        self._clear(title)
        self._say(message)

    def set_stale(self, stale: bool) -> None:
        """What is out of date says so, and cannot leave the window."""
        self._stale = stale
        self._refresh()

    def _clear(self, title: str) -> None:
        self._title, self.shown = title, None
        self._refresh()
        self.changed.emit()

    def _say(self, message: str) -> None:
        self._slow.stop()
        self.message.setText(message)
        self.panes.setCurrentWidget(self.message)

    def _show(self, content: Table | Figure) -> None:
        self._slow.stop()
        self.shown = content
        if isinstance(content, Figure):
            self.panes.setCurrentWidget(self.plot)
            self.plot.show_figure(content)
        else:
            # Prose too, because the table pane does the copying.
            self.table.show_table(content)
            if content.prose:
                self.prose.show_prose(content, self.link_titles)
            self.panes.setCurrentWidget(self.prose if content.prose else self.table)
        self._refresh()
        self.changed.emit()

    def _refresh(self) -> None:
        for control in (self.copy_button, self.save_button, self.table.copy_rows, self.table.copy_all):
            control.setEnabled(self.shown is not None and not self._stale)
        self.prose.allow_copying(not self._stale)
        self.title.setText(self._title + " (out of date)" * self._stale)

    def _copy(self) -> None:
        content = self.shown
        if isinstance(content, Figure):
            self._copying.start(
                lambda progress: QImage.fromData(figure_png(content, progress)), self._put_on_clipboard
            )
        else:
            self.table.copy_all.trigger()

    def _put_on_clipboard(self, image: QImage) -> None:
        QApplication.clipboard().setImage(image)
        self._writes.announced.emit("Copied the figure to the clipboard")

    def _save(self) -> None:
        content = self.shown
        if isinstance(content, Figure):
            export_figure(content, self.family, self._writes, self)
        elif content is not None and (
            path := choose_save(self, "Save Table", content.title, {"CSV file": ".csv"})
        ):
            self._writes.write(path, partial(write_csv, content, path), cancellable=True)
