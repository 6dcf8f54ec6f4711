"""Starting and ending the program's window."""

import gc
import signal
import sys
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication
from shiboken6 import delete

from rasch_desktop.gui import jobs, memory, theme
from rasch_desktop.gui.faults import ErrorReporter
from rasch_desktop.gui.settings import settings
from rasch_desktop.gui.window import WIZARD, WORKSPACE, MainWindow
from rasch_desktop.progress import Progress

_PRELOADED = (
    "rasch_desktop.formats.instrument_file",
    WIZARD,
    WORKSPACE,
    "pandas",
    "rasch_desktop.export.report",
)
"""In the order they will be needed."""
_PRELOAD_AFTER_MILLISECONDS = 100


def run(path: Path | None) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C in a terminal is not a fault to report.
    memory.share_one_heap()
    app = QApplication(sys.argv[:1])
    window = launch(app, path)
    status = app.exec()
    jobs.shut_down()
    delete(window)
    return status


def launch(app: QApplication, path: Path | None) -> MainWindow:
    """Show the window, ready for the event loop."""
    app.setApplicationName("Rasch Desktop")
    app.setDesktopFileName("rasch-desktop")
    app.setWindowIcon(QIcon(str(theme.ICONS / "app.svg")))
    theme.apply(theme.chosen())
    app.styleHints().colorSchemeChanged.connect(lambda: theme.apply(theme.chosen()))
    memory.collect_garbage_here(app)
    # Each time the window runs Python it waits this long for a busy worker; the default is 100 times more.
    sys.setswitchinterval(0.00005)

    window = MainWindow()
    sys.excepthook = ErrorReporter(window)
    if sys.platform == "darwin":  # The filter sees every event, which other systems need not pay for.
        app.installEventFilter(FileOpener(window))
    if isinstance(geometry := settings().value("geometry"), QByteArray):
        window.restoreGeometry(geometry)
    else:
        window.resize(window.size().boundedTo(window.screen().availableSize() * 0.94))
    window.show()

    def begin() -> None:
        # Frozen, the libraries' many objects are not walked by every later collection.
        jobs.Jobs(window).start(_preload, lambda _: gc.freeze())
        if not window.offer_recovery() and path:
            window.open(path)

    QTimer.singleShot(_PRELOAD_AFTER_MILLISECONDS, window, begin)
    return window


def _preload(progress: Progress) -> None:
    for module in _PRELOADED:
        progress(module, None)
        import_module(module)


class FileOpener(QObject):
    """macOS names a double-clicked file in an event, not on the command line."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.FileOpen or not isinstance(event, QFileOpenEvent):
            return False
        self._open(Path(event.file()))
        return True

    def _open(self, path: Path) -> None:
        """Not before a dialog, such as the offer of recovery, has been answered."""

        def attempt() -> None:
            if QApplication.activeModalWidget() or self._window.opening.busy:
                self._open(path)
            else:
                self._window.open(path)

        QTimer.singleShot(2 * _PRELOAD_AFTER_MILLISECONDS, self, attempt)
