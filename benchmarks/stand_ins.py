"""The world outside the program, for the random user: all of it lies in the working folder."""

import datetime
import random
import re
import shutil
from pathlib import Path
from unittest.mock import Mock

from PySide6 import QtPrintSupport
from PySide6.QtCore import QStandardPaths
from PySide6.QtGui import QDesktopServices, QPdfWriter
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget
from random_user import PASSPHRASE

from rasch_desktop.examples import EXAMPLES
from rasch_desktop.gui import file_dialogs, settings, widgets


class Question(QDialog):
    """A real dialog, so that background work ends behind it as it would behind the system's."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setLayout(widgets.row(widgets.button("OK", self.accept), widgets.button("Cancel", self.reject)))


def stand_in(rng: random.Random) -> None:
    """Call before the clinic is imported."""
    home = Path.cwd()
    (files := home / "files").mkdir()

    def choose_file(parent: QWidget, title: str, folder: str, filters: str) -> Mock:
        question, kind = Question(parent), rng.choice(filters.removesuffix(";;All files (*)").split(";;"))

        def chosen() -> list[str]:
            if dialog.setAcceptMode.called:
                return [str(files / f"saved {rng.randrange(3)}")]
            there = sorted(path for path in files.iterdir() if path.is_file())
            apt = [path for path in there if path.suffix in re.findall(r"\*(\.\w+)", kind)]
            return [str(rng.choice(apt if apt and rng.random() < 0.9 else there) if kind else files)]

        dialog = Mock(exec=question.exec, deleteLater=question.deleteLater, selectedFiles=chosen)
        dialog.selectedNameFilter.return_value = kind
        return dialog

    class Printer(QPdfWriter):
        PrinterMode = QtPrintSupport.QPrinter.PrinterMode
        setDocName = setFullPage = Mock()
        outputFileName = Mock(side_effect=lambda: rng.choice(("", "", str(files / "printed to file.pdf"))))

        def __init__(self, mode: object) -> None:
            super().__init__(str(home / "printed.pdf"))

    class PrintDialog(Question):
        PrintDialogOption, setOption = QtPrintSupport.QPrintDialog.PrintDialogOption, Mock()

        def __init__(self, printer: Printer, parent: QWidget) -> None:
            super().__init__(parent)

    QStandardPaths.writableLocation = lambda kind: str(home / kind.name)
    QDesktopServices.openUrl = Mock()
    QtPrintSupport.QPrinter, QtPrintSupport.QPrintDialog = Printer, PrintDialog
    file_dialogs.QFileDialog = Mock(wraps=QFileDialog, side_effect=choose_file)


def furnish(rng: random.Random) -> None:
    """Files to open and, usually, records that already hold some patients."""
    from rasch_desktop.formats.instrument_file import SUFFIX, bundled_instruments, save_instrument
    from rasch_desktop.records.entries import Patient
    from rasch_desktop.records.store import Records
    from rasch_desktop.scoring.score import score
    from rasch_desktop.scoring.visit import Visit

    files, instrument = Path("files"), bundled_instruments()[0]
    for example in EXAMPLES:
        shutil.copy(example.path, files)
    save_instrument(instrument, files / f"instrument{SUFFIX}")
    items = [item.id for item in instrument.items]
    visits = [
        (f"R{number % 4}", datetime.date(2024, number + 1, 5), rng.choices("0123", k=len(items)))
        for number in range(10)
    ]
    lines = [["id", "date", *items], *([record, str(date), *codes] for record, date, codes in visits)]
    for name in ("assessments.csv", "assessments.txt"):
        (files / name).write_text("\n".join(",".join(line) for line in lines))
    if rng.random() < 0.8:
        records = Records(settings.data_folder() / "records")
        records.create(PASSPHRASE)
        patients = {f"R{n}": records.add_patient(Patient(f"R{n}", f"Simulated {n}")) for n in range(5)}
        for record, date, codes in visits[:7]:
            answers = dict(zip(items, codes, strict=True))
            records.add_assessment(
                patients[record].id, Visit(date, instrument, answers, score(instrument, answers))
            )
        records.lock()
