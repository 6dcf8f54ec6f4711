"""Keeping the program from growing as analyses come and go."""

import ctypes
import gc
import sys

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from rasch_desktop.gui import jobs

_TIDY_AFTER_MILLISECONDS = 1000
_M_ARENA_MAX = -8
"""From glibc's malloc.h."""


def share_one_heap() -> None:
    """Call before any thread starts. glibc gives each a heap of its own, whose free end it will not trim."""
    _ask_glibc("mallopt", _M_ARENA_MAX, 1)


def collect_garbage_here(parent: QObject) -> None:
    """Collect cycles on the GUI thread only: a widget freed on a worker crashes Qt."""

    def collect() -> None:
        young, middle, old = (n > most for n, most in zip(gc.get_count(), gc.get_threshold(), strict=True))
        if young:
            # A full pass walks everything that a job has built, which would stall the window.
            gc.collect(2 if old and not jobs.working() else int(middle))

    gc.disable()
    timer = QTimer(parent, interval=50)
    timer.timeout.connect(collect)
    timer.start()
    tidy = QTimer(parent, singleShot=True, interval=_TIDY_AFTER_MILLISECONDS)
    tidy.timeout.connect(release)
    jobs.when_idle(tidy.start)


def release() -> None:
    """glibc keeps what has been freed until it is asked to hand it back."""
    if not jobs.working():
        gc.collect()
        # After a breath, since each of the two can take 50 ms.
        QTimer.singleShot(20, lambda: _ask_glibc("malloc_trim", 0))


def forget_styles(window: QWidget) -> None:
    """Qt's style sheet keeps a kilobyte for every viewport and drop-down list, even once they are deleted."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    app.style().unpolish(app)
    # A change of theme reaches only the widgets that the style sheet remembers, and those inside them.
    app.style().polish(window)


def _ask_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
