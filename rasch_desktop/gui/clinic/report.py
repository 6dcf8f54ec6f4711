"""The patient report, saved or printed."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLocale, QRect, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QMenu, QPushButton

from rasch_desktop.gui.clinic.desk import Desk
from rasch_desktop.gui.file_dialogs import choose_save
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.widgets import tell
from rasch_desktop.progress import Progress
from rasch_desktop.records.entries import Assessment, Patient

Subject = tuple[Patient, Sequence[Assessment], Assessment]
"""A patient, all their assessments, and the one to report."""

_LETTER_LANDS = (QLocale.Country.UnitedStates, QLocale.Country.Canada, QLocale.Country.Mexico)


class ReportButton(QPushButton):
    """The report's module is imported on the worker, because matplotlib is slow to load."""

    def __init__(self, desk: Desk, subject: Callable[[], Subject | None]) -> None:
        super().__init__("Re&port")
        self._desk, self._subject, self._printing = desk, subject, Jobs(self)
        self._paper: Any = "Letter" if QLocale.system().territory() in _LETTER_LANDS else "A4"
        menu = QMenu(self)
        self.setMenu(menu)
        # A shortcut on a hidden button is idle, so each page can have its own.
        for text, keys, act in (
            ("Save as &PDF…", "Ctrl+Shift+P", self.save),
            ("P&rint…", "Ctrl+P", self.print),
        ):
            action = menu.addAction(text)
            action.setShortcut(keys)
            action.triggered.connect(act)
            self.addAction(action)

    def save(self) -> None:
        if not (subject := self._subject()):
            return
        # No name is suggested: the system lists recent files for all to see.
        name = f"Report {subject[2].visit.date}"
        if path := choose_save(self, "Save the Report", name, {"PDF document": ".pdf"}, private=True):
            self._write(path, subject)

    def _write(self, path: Path, subject: Subject) -> None:
        def write(_: Progress) -> None:
            from rasch_desktop.export.patient_report import save_patient_report

            save_patient_report(path, *subject, self._paper)

        self._desk.writes.write(path, write)

    def print(self) -> None:
        if not (subject := self._subject()):
            return
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName("Patient report")
        printer.setPageSize(QPageSize(getattr(QPageSize.PageSizeId, self._paper)))
        dialog = QPrintDialog(printer, self)
        dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
        accepted = dialog.exec()
        dialog.deleteLater()

        def draw(_: Progress) -> bool:
            from rasch_desktop.export.patient_report import report_images

            return _paint(printer, report_images(*subject, self._paper))

        if accepted and printer.outputFileName():
            # The same PDF as when saving: its text can be searched, and a failure leaves an older file whole.
            self._write(Path(printer.outputFileName()), subject)
        elif accepted:
            self._desk.announce("Printing the report…")
            self._printing.start(draw, self._printed)

    def _printed(self, succeeded: bool) -> None:
        self._desk.announce("The report was sent to the printer." if succeeded else "")
        if not succeeded:
            tell(self, "The report was not printed", "The printer did not take it. Try saving it as a PDF.")


def _paint(printer: QPrinter, pages: Sequence[bytes]) -> bool:
    printer.setFullPage(True)  # The pictures have their own margins.
    painter = QPainter()
    if not painter.begin(printer):
        return False
    for number, page in enumerate(pages):
        if number:
            printer.newPage()
        image, paper = QImage.fromData(page), painter.viewport()
        size = image.size().scaled(paper.size(), Qt.AspectRatioMode.KeepAspectRatio)
        painter.drawImage(QRect(paper.topLeft(), size), image)
    return painter.end()
