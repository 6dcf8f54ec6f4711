"""Making an instrument from a published table of thresholds."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QPlainTextEdit, QSpinBox, QWidget

from rasch_desktop.formats.anchors import anchor_value
from rasch_desktop.formats.instrument_table import as_text, from_table
from rasch_desktop.formats.read import SUFFIXES
from rasch_desktop.gui.clinic import library
from rasch_desktop.gui.clinic.description import Description
from rasch_desktop.gui.clinic.dialog import Dialog, confirmed, field
from rasch_desktop.gui.clinic.panes import Pane, blank_map, sheet
from rasch_desktop.gui.controls import DecimalBox, choice_box
from rasch_desktop.gui.file_dialogs import choose_open
from rasch_desktop.gui.widgets import button, column, row, tooltip
from rasch_desktop.results.figure import Figure
from rasch_desktop.scoring.instrument import Instrument

_EXAMPLE = """Paste the table here, or type it with commas, one item a line:

item, wording, step 1, step 2
1, Stands up, -1.20, 0.35
2, Climbs stairs, 0.10, 1.85"""
_KINDS = ("Tell from the table", "Include the item's location", "Relative to a location column")
_MODELS = {"pcm": "Rasch", "gpcm": "2PL or generalized partial credit", "grm": "Graded response"}
_PREVIEW_PAUSE = 400


def _checking_map(instrument: Instrument) -> Figure:
    figure = blank_map(instrument)
    return replace(
        figure, notes=(*figure.notes, "The zones' edges need not fall on the thresholds themselves.")
    )


class EditorDialog(Dialog):
    def __init__(self, added: Callable[[Instrument], None], parent: QWidget) -> None:
        super().__init__(parent, "New instrument from a table of thresholds", "Add to the Library")
        self._added, self.description = added, Description()
        self.unit = DecimalBox(minimum=0.0001, maximum=1e6, decimals=4, value=1)
        self.unit.setToolTip(
            tooltip("1 if the table is in logits. Otherwise the paper says how it was rescaled.")
        )
        self.first_code = QSpinBox(minimum=-99, maximum=99)
        self.model = choice_box("Model", dict(enumerate(_MODELS.values())))
        self.model.setToolTip(
            tooltip("Other than Rasch, the table needs a Slope column, with no factor of 1.7.")
        )
        self.kind = choice_box("Thresholds", dict(enumerate(_KINDS)))
        self.shared = field(hint="For a rating scale, such as -1.2; 0.1; 1.1")
        self.shared.setToolTip(tooltip("Only if the table gives each item a location and no thresholds."))
        self.labels = field(hint="Lowest first: Unable; With help; Alone")
        self.labels.setToolTip(tooltip("Optional. They go to every item that has this many answers."))
        controls = {
            "Model": self.model,
            "Scale units per logit": self.unit,
            "Lowest answer": self.first_code,
            "Answer labels": self.labels,
            "Thresholds": self.kind,
            "Shared thresholds": self.shared,
        }
        for name, control in controls.items():
            control.setAccessibleName(name)
            self.description.form.addRow(name, control)
        self.table = QPlainTextEdit(placeholderText=_EXAMPLE, tabChangesFocus=True)
        self.table.setAccessibleName("Table of thresholds")
        self.table.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.table.setFixedHeight(8 * self.fontMetrics().lineSpacing())
        self.preview, left = Pane(), QWidget()
        left.setLayout(
            column(self.description, row(button("&Read the Table from a File…", self._read), None), None)
        )
        left.setFixedWidth(480)
        self.lay_out(row(left, column(self.table, sheet(self.preview)), spacing=16))
        self.resize(1180, 660)
        for signal in (
            self.table.textChanged,
            self.unit.valueChanged,
            self.first_code.valueChanged,
            self.kind.activated,
            self.model.activated,
            self.shared.textChanged,
            self.labels.textChanged,
        ):
            signal.connect(self._preview)
        self._preview()

    def _read(self) -> None:
        if path := choose_open(self, "Read the Thresholds", {"Tables of thresholds": SUFFIXES}):
            self.problem.say()
            self.jobs.start(lambda _: as_text(path), self.table.setPlainText, self.problem.say)

    def _maker(self) -> Callable[..., Instrument]:
        relative = (None, False, True)[self.kind.currentIndex()]
        model = list(_MODELS)[self.model.currentIndex()]
        text, unit, first = self.table.toPlainText(), self.unit.value(), self.first_code.value()
        words = re.findall(r"[^\s;]*[^\s;,]", self.shared.text())
        labels = [label.strip() for label in self.labels.text().split(";") if label.strip()]

        def make(**described: Any) -> Instrument:
            shared = [anchor_value(word, "among the shared thresholds") for word in words]
            return from_table(
                text,
                unit=unit,
                first_code=first,
                relative=relative,
                shared=shared,
                labels=labels,
                model=model,
                **described,
            )

        return make

    def _preview(self) -> None:
        if self.table.toPlainText().strip():
            make = self._maker()
            self.preview.present(lambda: _checking_map(make(name="Preview")), _PREVIEW_PAUSE)
        else:
            self.preview.say("The item map will appear here, to check against the paper's.")

    def submit(self) -> None:
        make, values = self._maker(), self.description.values()
        self.attempt(lambda _: library.add_made(make(**values)), self._added)

    def reject(self) -> None:
        typed = self.table.toPlainText().strip()
        if not typed or confirmed(self, "Discard this table?", "It is not in the library yet.", "Discard"):
            super().reject()
