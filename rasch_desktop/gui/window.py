"""The main window: it opens and closes work, and leaves the rest to its parts."""

import time
from collections.abc import Callable, Iterator
from datetime import datetime
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from rasch_desktop.bundled import RESOURCES
from rasch_desktop.formats.project import SUFFIX, Project, load_project
from rasch_desktop.gui import memory, recent
from rasch_desktop.gui.activity import FileWrites, ProgressRow
from rasch_desktop.gui.document import Document
from rasch_desktop.gui.file_dialogs import choose_open
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.menus import Menus
from rasch_desktop.gui.recovery import Slot, abandoned
from rasch_desktop.gui.session import Session
from rasch_desktop.gui.settings import settings
from rasch_desktop.gui.start_page import StartPage
from rasch_desktop.gui.widgets import ask, tell
from rasch_desktop.progress import Progress

if TYPE_CHECKING:
    from rasch_desktop.gui.clinic.page import ClinicPage
    from rasch_desktop.gui.workspace import Workspace

# What an analysis needs takes longer to import than the window takes to appear, so a worker imports it.
WIZARD, WORKSPACE = "rasch_desktop.gui.wizard.wizard", "rasch_desktop.gui.workspace"
CLINIC = "rasch_desktop.gui.clinic.page"
_ON_THE_GUI_THREAD = ("pyqtgraph", "PySide6.QtPrintSupport")
"""PySide makes each class on first use, and crashes if the window meets one that a worker has half made.
Importing pyqtgraph makes them all."""


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        for module in _ON_THE_GUI_THREAD:
            import_module(module)
        self._work: tuple[Workspace, Document] | None = None
        self.clinic: ClinicPage | None = None
        self._clinic_in_making: tuple[ClinicPage, Iterator[QWidget]] | None = None
        self._closing = False
        self.opening, self.writes = Jobs(self), FileWrites()
        self.start_page, self.pages = StartPage(), QStackedWidget()
        self.pages.addWidget(self.start_page)
        self.setCentralWidget(self.pages)
        self.statusBar().addPermanentWidget(ProgressRow(self.opening, "Opening"))
        self.statusBar().addPermanentWidget(self.writes)
        self.statusBar().setMinimumHeight(self.fontMetrics().height() + 14)
        self.menus = Menus(self)
        self.setAcceptDrops(True)
        self.resize(1280, 800)

        self.start_page.browse_requested.connect(self.browse)
        self.start_page.paste_requested.connect(self.paste)
        self.start_page.clinic_requested.connect(self.show_clinic)
        self.start_page.file_chosen.connect(self.open)
        self.writes.announced.connect(lambda message: self.statusBar().showMessage(message, 15_000))
        self.writes.finished.connect(self._resume_closing)
        self.opening.busy_changed.connect(self._refresh)
        self.pages.currentChanged.connect(self._refresh)
        self._refresh()
        self.start_page.setFocus()

    @property
    def working(self) -> bool:
        """Whether the workspace is showing, and not about to be replaced."""
        return (
            self._work is not None and self.pages.currentWidget() is self.workspace and not self.opening.busy
        )

    @property
    def workspace(self) -> "Workspace":
        assert self._work
        return self._work[0]

    @property
    def document(self) -> Document:
        assert self._work
        return self._work[1]

    def browse(self) -> None:
        from rasch_desktop.formats import instrument_file, read

        if path := choose_open(
            self,
            "Open",
            {
                "Data and projects": [*read.SUFFIXES, *read.CONTROL_SUFFIXES, SUFFIX],
                "Instruments": [instrument_file.SUFFIX],
            },
        ):
            self.open(path)

    def open(self, path: Path) -> None:
        """Data, a project or an instrument. The present work stays until the new has really opened."""
        from rasch_desktop.formats import instrument_file

        if path.suffix.lower() == SUFFIX:
            self._settle(lambda: self._load(path))
        elif path.suffix.lower() == instrument_file.SUFFIX:
            self.show_clinic(path)
        else:
            self._settle(lambda: self._import(path))

    def paste(self) -> None:
        if (text := QApplication.clipboard().text()).strip():
            self._settle(lambda: self._import(text))
        else:
            advice = "In your spreadsheet, select the table with its headings and copy it. Then paste here."
            tell(self, "There is nothing to paste", advice)

    def show_clinic(self, path: Path | None = None) -> None:
        """An open analysis stays open behind it."""

        def show(module: ModuleType) -> None:
            if self.clinic is None:
                if self._clinic_in_making is None:
                    page = module.ClinicPage(self.writes, self.pages)
                    page.hide()
                    self._clinic_in_making = page, page.build()
                page, parts = self._clinic_in_making
                if next(parts, None):
                    self.show_clinic(path)
                    return
                self.clinic = page
                self.clinic.home_requested.connect(self.show_home)
                self.pages.addWidget(self.clinic)
            self.pages.setCurrentWidget(self.clinic)
            self.clinic.setFocus()
            if path:
                self.clinic.open_file(path)

        def load(_: Progress) -> ModuleType:
            time.sleep(0.003)  # Or the next part would be built before the window has had its turn.
            return import_module(CLINIC)

        self.opening.start(load, show)

    def show_home(self) -> None:
        self.pages.setCurrentWidget(self.workspace if self._work else self.start_page)

    def close_project(self) -> None:
        self._settle(self._drop_work)

    def offer_recovery(self) -> bool:
        """Whether the user took up work left by a crash."""
        for slot in abandoned():
            when = datetime.fromtimestamp(slot.file.stat().st_mtime)
            answer = ask(
                self,
                "Recover unsaved work?",
                f"Rasch Desktop stopped unexpectedly. It kept your work as of {when:%H:%M on %d %B %Y}.",
                ("Recover", "Discard", "Ask Next Time"),
            )
            if answer == "Recover":
                self._load(slot.file, slot)
                return True
            slot.discard() if answer == "Discard" else slot.release()
        return False

    def keep_work(self) -> None:
        """Bring the recovery copy up to date now."""
        if self._work:
            self.document.autosave()
        if self.clinic:
            self.clinic.keep_work()

    def _settle(self, then: Callable[[], None]) -> None:
        self.document.settle(then) if self._work else then()

    def _import(self, source: Path | str) -> None:
        def ask_about_data(module: ModuleType) -> None:
            wizard = module.AnalysisWizard(source, None, self)
            if wizard.exec():
                if isinstance(source, Path) and not source.is_relative_to(RESOURCES):
                    recent.remember(source)
                self._adopt(Session(wizard.dataset, wizard.spec))
                self.workspace.run(wizard.responses)
            wizard.deleteLater()

        self.opening.start(lambda _: import_module(WIZARD), ask_about_data)

    def _load(self, path: Path, slot: Slot | None = None) -> None:
        def read(_: Progress) -> Project:
            import_module(WORKSPACE)
            return load_project(path)

        def show(project: Project) -> None:
            from rasch_desktop.results.analysis import Analysis

            if not slot:
                recent.remember(path)
            analysis = Analysis(project.fit) if project.fit else None
            session = Session(project.dataset, project.spec, analysis, project.history)
            self._adopt(session, None if slot else path, slot)

        self.opening.start(read, show)

    def _adopt(self, session: Session, path: Path | None = None, slot: Slot | None = None) -> None:
        from rasch_desktop.gui.workspace import Workspace

        self._drop_work()
        workspace = Workspace(session, self.writes, self.pages)
        document = Document(session, path, slot, self.writes, self)
        self._work = workspace, document
        self.menus.undo_group.addStack(session.undo_stack)
        document.changed.connect(self._refresh)
        workspace.estimating.busy_changed.connect(self._refresh)
        self.pages.setCurrentIndex(self.pages.addWidget(workspace))

    def _drop_work(self) -> None:
        if self._work:
            (workspace, document), self._work = self._work, None
            workspace.estimating.cancel()
            self.menus.undo_group.removeStack(workspace.session.undo_stack)
            document.close()
            self.pages.setCurrentWidget(self.start_page)
            self.pages.removeWidget(workspace)
            workspace.deleteLater()
            memory.forget_styles(self)

    def _refresh(self) -> None:
        showing = self._work is not None and self.pages.currentWidget() is self.workspace
        self.setWindowTitle(f"{self.document.name}[*] – Rasch Desktop" if showing else "Rasch Desktop")
        self.setWindowModified(showing and self.document.modified)
        if self._work:
            self.workspace.setEnabled(not self.opening.busy)
            self.workspace.session.undo_stack.setActive(self.working)
        self.menus.refresh()

    def _resume_closing(self, succeeded: bool) -> None:
        closing, self._closing = self._closing, False
        if closing and succeeded:
            self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        if self.writes.busy:
            self._closing = True
            self.statusBar().showMessage("The window will close when the saving is done.")
        elif self._work and self.document.modified:
            self._settle(self._drop_work_and_close)
        elif self.clinic is None or self.clinic.release():
            self._drop_work()
            self.opening.cancel()
            settings().setValue("geometry", self.saveGeometry())
            event.accept()

    def _drop_work_and_close(self) -> None:
        self._drop_work()
        QTimer.singleShot(0, self, self.close)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste) and self.pages.currentWidget() is self.start_page:
            self.paste()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        links = event.mimeData().urls()
        event.setAccepted(len(links) == 1 and links[0].isLocalFile())

    def dropEvent(self, event: QDropEvent) -> None:
        path = Path(event.mimeData().urls()[0].toLocalFile())
        # A copy, so that the file manager keeps the file; and later, so that it is not held up by a prompt.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        for_clinic = self.pages.currentWidget() is self.clinic and path.suffix.lower() != SUFFIX
        QTimer.singleShot(0, self, lambda: (self.show_clinic if for_clinic else self.open)(path))
