"""The patient records as the window holds them: open or locked."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from rasch_desktop.gui.activity import FileWrites
from rasch_desktop.gui.clinic.idle import IdleWatch
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.settings import data_folder, settings
from rasch_desktop.records.store import Records

IDLE_MINUTES = (2, 5, 10, 30)
_USUAL_IDLE_MINUTES = 10


class Desk(QObject):
    opened = Signal()
    closing = Signal()
    """Whatever identifies a patient must leave the screen. The records can still be written."""
    closed = Signal()
    changed = Signal(int)
    """The id of the patient concerned, or 0."""

    def __init__(self, writes: FileWrites, parent: QObject) -> None:
        super().__init__(parent)
        self.records, self.writes = Records(data_folder() / "records"), writes
        self.is_open = False
        self.access = Jobs(self)
        """Locking and unlocking, which must take turns."""
        self.watch = IdleWatch(self)
        self.watch.idle.connect(self.lock)

    @property
    def idle_minutes(self) -> int:
        chosen = str(settings().value("idle minutes"))
        return next((minutes for minutes in IDLE_MINUTES if str(minutes) == chosen), _USUAL_IDLE_MINUTES)

    def set_idle_minutes(self, minutes: int) -> None:
        settings().setValue("idle minutes", minutes)
        self.watch.start(60 * minutes)

    def unlock(self, work: Callable[[], object], failed: Callable[[str], None]) -> None:
        """`work` runs on a worker, and leaves the records unlocked."""
        self.access.start(lambda _: work(), lambda _: self.admit(), failed)

    def admit(self) -> None:
        """Call when the records have been unlocked, or replaced."""
        self.is_open = True
        self.watch.start(60 * self.idle_minutes)
        self.announce("")
        self.opened.emit()

    def lock(self) -> None:
        """The screen clears at once, though the file may have to wait for work in hand."""
        self.watch.stop()
        if self.is_open:
            self.closing.emit()
            self.is_open = False
            self.writes.announced.emit("")
            self.closed.emit()
        self.access.finish_with(self.records.lock)

    def announce(self, message: str) -> None:
        self.writes.announced.emit(message)
