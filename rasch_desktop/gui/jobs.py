"""Work done off the GUI thread, with progress and cancelling."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from rasch_desktop.errors import Refusal
from rasch_desktop.gui.widgets import tell
from rasch_desktop.progress import Cancelled, Progress

T = TypeVar("T")
_REPORT_SECONDS = 0.05

_running: dict["_Job", threading.Thread] = {}
"""Holding a job until its thread ends means that widgets in its callbacks are released on the GUI thread."""


@dataclass(eq=False)
class _Job:
    owner: "Jobs"
    work: Callable[[Progress], Any]
    done: Callable[[Any], None]
    failed: Callable[[str], None] | None
    cancelled: bool = False
    essential: bool = False
    outcome: Any = None
    error: Exception | None = None
    reported: float = 0.0

    def run(self, earlier: list[threading.Thread]) -> None:
        for thread in earlier:
            thread.join()
        try:
            if self.essential or not self.cancelled:
                self.outcome = self.work(self.progress)
        except Exception as error:
            self.error = error
        finally:
            _post().ended.emit(self)

    def progress(self, stage: str, share: float | None) -> None:
        if self.cancelled or not isValid(self.owner):
            raise Cancelled
        if (now := time.monotonic()) - self.reported > _REPORT_SECONDS:
            self.reported = now
            _post().progressed.emit(self, stage, share)


class _Post(QObject):
    """Carries news to the GUI thread. It outlives every `Jobs`, which may be deleted while its work runs."""

    progressed = Signal(object, str, object)
    ended = Signal(object)
    idle = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.progressed.connect(self._report, Qt.ConnectionType.QueuedConnection)
        self.ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _report(self, job: _Job, stage: str, share: float | None) -> None:
        if not job.cancelled and isValid(job.owner):
            job.owner.progressed.emit(stage, share)

    def _deliver(self, job: _Job) -> None:
        _running.pop(job).join()
        if not _running:
            self.idle.emit()
        if not job.cancelled and isValid(job.owner):
            job.owner._finish(job)


_post = cache(_Post)


class Jobs(QObject):
    """One line of work: a new job cancels the one before, whose result is dropped.

    Work that must not cancel other work gets a `Jobs` of its own.
    """

    progressed = Signal(str, object)
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._job: _Job | None = None
        _post()

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        failed: Callable[[str], None] | None = None,
    ) -> None:
        """`work` runs on a thread; `done` or `failed` runs on the GUI thread.

        Without `failed`, a refusal is shown in a message box.
        """
        job = _Job(self, work, done, failed)
        self._launch(job)
        self._replace(job)

    def finish_with(self, tidy: Callable[[], None]) -> None:
        """Cancel, and run `tidy` on a thread once the work has stopped, even if the program is closing."""
        self.cancel()
        self._launch(_Job(self, lambda _: tidy(), lambda _: None, None, cancelled=True, essential=True))

    def _launch(self, job: _Job) -> None:
        earlier = [thread for other, thread in _running.items() if other.owner is self]
        _running[job] = threading.Thread(target=job.run, args=(earlier,), name="job")
        _running[job].start()

    def cancel(self) -> None:
        self._replace(None)

    def _replace(self, job: _Job | None) -> None:
        was_busy = self.busy
        if self._job:
            self._job.cancelled = True
        self._job = job
        if self.busy != was_busy:
            self.busy_changed.emit(self.busy)

    def _finish(self, job: _Job) -> None:
        self._replace(None)
        if job.error is None:
            job.done(job.outcome)
        elif isinstance(job.error, Refusal):
            if job.failed:
                job.failed(str(job.error))
            else:
                tell(QApplication.activeWindow(), "That could not be done", str(job.error))
        else:
            if job.failed:
                job.failed(f"An unexpected error stopped this: {job.error!r}")
            raise job.error


def working() -> bool:
    """Whether any job, even a cancelled one, has yet to end."""
    return bool(_running)


def when_idle(then: Callable[[], object]) -> None:
    """Call `then` whenever the last job ends."""
    _post().idle.connect(then)


def shut_down() -> None:
    """Cancel every job and wait for its thread."""
    for job in _running:
        job.cancelled = True
    for thread in _running.values():
        thread.join()
