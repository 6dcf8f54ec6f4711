"""The Batch Scoring tab."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QSpinBox, QTabWidget, QWidget

from rasch_desktop.api import write_scores
from rasch_desktop.formats.instrument_batch import score_file
from rasch_desktop.formats.read import ENCODINGS, SUFFIXES, Reading, ReadOptions, read_table
from rasch_desktop.gui.activity import ProgressRow
from rasch_desktop.gui.clinic.batch_import import ImportDialog
from rasch_desktop.gui.clinic.desk import Desk
from rasch_desktop.gui.clinic.dialog import Notice
from rasch_desktop.gui.clinic.panes import Pane, sheet
from rasch_desktop.gui.controls import choice_box, titled
from rasch_desktop.gui.file_dialogs import choose_open, choose_save
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.widgets import button, column, row
from rasch_desktop.results.clinic.batch import batch_table
from rasch_desktop.results.table import Field, Table, texts
from rasch_desktop.scoring.batch import Batch
from rasch_desktop.scoring.instrument import Instrument

_INVITATION = (
    "Open a spreadsheet or text file with one assessment in each row, or drop it on this window.\n"
    "Columns are matched to items by their headings, such as 2, Item 2 or gmfm_02."
)
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt")


def matches_table(batch: Batch) -> Table:
    """Each of the file's columns with what it was taken for, then the items that have none."""
    items = batch.instrument.items
    roles = {column: items[place].title for place, column in batch.item_columns.items()}
    roles |= dict.fromkeys(batch.copied_columns, "Copied beside the scores")
    if batch.id_column:
        roles[batch.id_column] = "The person's ID"
    lines = [
        (each.name, roles.get(each, "Not used"), ", ".join(map(each.text, range(min(len(batch.dataset), 5)))))
        for each in batch.dataset.columns
    ]
    lines += [
        ("(none)", items[n].title, "") for n in batch.instrument.calibrated if n not in batch.item_columns
    ]
    headings = {
        "Column": "Its heading in the file.",
        "Taken for": "Columns are matched by name or number, never by position.",
        "First cells": "As read from the file.",
    }
    columns = zip(headings.items(), zip(*lines, strict=True), strict=True)
    fields = tuple(Field(name, name, meaning, texts(cells)) for (name, meaning), cells in columns)
    return Table("matches", "Matched columns", fields, tuple(batch.decisions))


class BatchPage(QWidget):
    wanted = Signal()
    unlock_wanted = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._scoring, self._listing = desk, Jobs(self), Jobs(self)
        self._instruments: Sequence[Instrument] = ()
        self._path: Path | None = None
        self._options, self._awaiting_unlock = ReadOptions(), False
        self.batch: Batch | None = None
        self.instrument, self.sheet, self.ids = (
            choice_box(name, {}) for name in ("Instrument", "Sheet", "ID column")
        )
        self.encoding = choice_box("Encoding", {None: "Automatic", **ENCODINGS})
        self.header_row = QSpinBox(maximum=9999)
        self.header_row.setSpecialValueText("Automatic")
        self.header_row.setKeyboardTracking(False)
        self.header_row.setAccessibleName("Header row")
        self.instrument.setFixedWidth(250)
        self._settings = {box: _titled(box) for box in (self.ids, self.sheet, self.header_row, self.encoding)}
        self.open_button = button("&Open a File…", self._browse, "primary")
        self.save_button = button("&Save the Scores…", self._save)
        self.import_button = button("&Import into the Records…", self._import)
        self.message, self.problem, self.scores, self.matches = Notice("note"), Notice(), Pane(), Pane()
        self.tabs = QTabWidget()
        self.tabs.addTab(sheet(self.scores), "S&cores")
        self.tabs.addTab(sheet(self.matches), "&Matched Columns")
        busy = ProgressRow(self._scoring, "Scoring")
        top = row(
            _titled(self.instrument), self.open_button, busy, None, self.save_button, self.import_button
        )
        options = row(*self._settings.values(), None, spacing=18)
        self.setLayout(column(top, options, self.problem, self.message, self.tabs, margin=12))
        self.setFocusProxy(self.open_button)

        self.instrument.activated.connect(lambda: self._score())
        self.ids.activated.connect(lambda: self._score(self.ids.currentData()))
        self.sheet.activated.connect(lambda: self._reread(sheet=self.sheet.currentText()))
        self.encoding.activated.connect(lambda: self._reread(encoding=self.encoding.currentData()))
        self.header_row.valueChanged.connect(lambda line: self._reread(header_row=line or None))
        desk.closing.connect(self._clear)
        desk.opened.connect(self._resume)
        self._clear()

    def offer(self, instruments: Sequence[Instrument]) -> None:
        keys, before = [each.key for each in instruments], self.instrument.currentData()
        self._instruments = instruments
        self.instrument.clear()
        for each in instruments:
            self.instrument.addItem(each.title, each.key)
        self.instrument.setCurrentIndex(keys.index(before) if before in keys else 0)
        if before not in keys:
            self._score()

    def open_file(self, path: Path) -> None:
        self._clear()
        self._path = path
        self._settings[self.header_row].show()
        if path.suffix.lower() in _TEXT_SUFFIXES:
            self._settings[self.encoding].show()
        else:
            # Scoring says what is wrong with the file, if anything is.
            self._listing.start(
                lambda progress: read_table(path, None, progress), self._list_sheets, lambda _: None
            )
        self._score()

    def _list_sheets(self, reading: Reading) -> None:
        self.sheet.addItems(reading.sheets)
        self.sheet.setCurrentText(reading.options.sheet or "")
        self._settings[self.sheet].setVisible(len(reading.sheets) > 1)

    def _browse(self) -> None:
        if path := choose_open(self, "Open Assessments to Score", {"Tables": SUFFIXES}, private=True):
            self.open_file(path)

    def _clear(self) -> None:
        self._listing.cancel()
        self._path = None
        self.header_row.setValue(0)
        self.encoding.setCurrentIndex(0)
        self.sheet.clear()
        self._options = ReadOptions()
        for setting in self._settings.values():
            setting.hide()
        self._withdraw(_INVITATION)

    def _withdraw(self, words: str) -> None:
        self._scoring.cancel()
        self.batch, self._awaiting_unlock = None, False
        for notice in (self.message, self.problem):
            notice.say()
        for pane in (self.scores, self.matches):
            pane.say(words)
        for control in (self.save_button, self.import_button):
            control.setEnabled(False)

    def _reread(self, **changes: Any) -> None:
        self._options = replace(self._options, **changes)
        self._score()

    def _score(self, ids: str | None = None) -> None:
        if (path := self._path) and self._instruments:
            instrument, options = self._instruments[self.instrument.currentIndex()], self._options
            self._withdraw("")
            self._scoring.start(
                lambda progress: score_file(instrument, path, ids, options, progress),
                self._show,
                self.problem.say,
            )

    def _show(self, batch: Batch) -> None:
        self.batch = batch
        matched = f"{len(batch.item_columns)} of its {len(batch.dataset.columns)} columns matched items."
        self.message.say(f"{batch.dataset.name}: {matched} {batch.message}")
        self.scores.present(lambda: batch_table(batch))
        self.matches.present(lambda: matches_table(batch))
        self.ids.clear()
        self.ids.addItem(
            *((batch.id_column.name,) * 2 if batch.id_column else ("None: use row numbers", None))
        )
        for other in batch.other_columns:
            self.ids.addItem(other.name, other.name)
        self._settings[self.ids].show()
        for control in (self.save_button, self.import_button):
            control.setEnabled(True)

    def _save(self) -> None:
        batch, kinds = self.batch, {"Excel workbook": ".xlsx", "CSV file": ".csv"}
        if not (batch and (path := choose_save(self, "Save the Scores", "Scores", kinds, private=True))):
            return
        if self._path and path.resolve() == self._path.resolve():
            self.problem.say(
                "That is the file of answers, which would be lost. Save the scores under another name."
            )
        else:
            self.problem.say()
            self._desk.writes.write(
                path, lambda progress: write_scores(batch, path, progress), cancellable=True
            )

    def _import(self) -> None:
        self._awaiting_unlock = not self._desk.is_open
        if self._awaiting_unlock:
            self.unlock_wanted.emit()
        elif self.batch:
            ImportDialog(self._desk, self.batch, self).open()

    def _resume(self) -> None:
        if self._awaiting_unlock:
            self.wanted.emit()
            self._import()


def _titled(control: QWidget) -> QWidget:
    if isinstance(control, QComboBox):
        control.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        control.setMaximumWidth(250)
    return titled(control)
