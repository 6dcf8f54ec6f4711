"""Showing work in progress."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.widgets import ShrinkingLabel, button, row, tell
from rasch_desktop.progress import Progress

_STEPS = 1000


class ProgressRow(QWidget):
    """The stage, a bar and Cancel; visible while `jobs` is busy."""

    def __init__(self, jobs: Jobs, title: str, cancellable: bool = True) -> None:
        super().__init__()
        self._title, self._stage, self._bar = title, ShrinkingLabel(), QProgressBar()
        self._bar.setFixedWidth(160)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self._bar.setAccessibleName(title)
        self.cancel = button("Cancel", jobs.cancel, "link")
        self.setLayout(row(self._stage, self._bar, self.cancel))
        self.cancel.setVisible(cancellable)
        self.hide()
        jobs.progressed.connect(self._advance)
        jobs.busy_changed.connect(self._reset)

    def _reset(self, busy: bool) -> None:
        self._advance("", None)
        self.setVisible(busy)

    def _advance(self, stage: str, share: float | None) -> None:
        self._stage.setText(f"{self._title}: {stage}" if stage else f"{self._title}…")
        self._bar.setMaximum(0 if share is None else _STEPS)
        self._bar.setValue(round((share or 0) * _STEPS))


class FileWrites(QWidget):
    """Every file that the user has asked for, each with its own progress, so that none cancels another."""

    finished = Signal(bool)
    """A write ended; False if it failed."""
    announced = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._row = row(spacing=16)
        self.setLayout(self._row)
        self._waiting: dict[Path, list[Callable[[], None]]] = {}

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def write(
        self,
        path: Path,
        work: Callable[[Progress], None],
        done: Callable[[], None] | None = None,
        cancellable: bool = False,
    ) -> None:
        """Writes to one path take turns, so that the last one asked for is what stays."""
        jobs = Jobs(self)
        shown = ProgressRow(jobs, f"Saving {path.name}", cancellable)
        self._row.addWidget(shown)

        def end(message: str) -> None:
            shown.deleteLater()
            jobs.deleteLater()
            queue = self._waiting[path]
            queue.pop(0)
            if queue:
                queue[0]()
            else:
                del self._waiting[path]
            self.announced.emit(message)

        def saved(_: None) -> None:
            end(f"Saved {path}")
            if done:
                done()
            self.finished.emit(True)

        def failed(message: str) -> None:
            end("")
            self.finished.emit(False)
            tell(self.window(), f"{path.name} was not saved", message)

        def cancelled() -> None:
            end(f"Cancelled saving {path.name}")
            self.finished.emit(True)

        shown.cancel.clicked.connect(cancelled)
        queue = self._waiting.setdefault(path, [])
        queue.append(lambda: jobs.start(work, saved, failed))
        if len(queue) == 1:
            queue[0]()
