"""Setting the columns of fixed-width text."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QScrollArea, QSpinBox, QWidget

from rasch_desktop.errors import Refusal
from rasch_desktop.formats.fields import Field, parse_fields, toggled, written
from rasch_desktop.formats.fixed_width import sample
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.widgets import button, column, heading, label, row
from rasch_desktop.gui.wizard.ruler import Ruler

_LINES = 30


class ColumnPicker(QDialog):
    """Once accepted, `places` holds the columns as `ReadOptions.fixed_width` takes them."""

    def __init__(self, source: Path | str, encoding: str | None, places: str | None, parent: QWidget) -> None:
        super().__init__(parent)
        self.ruler, self._area = Ruler(), QScrollArea(widgetResizable=True)
        self._area.setWidget(self.ruler)
        self._area.setFocusProxy(self.ruler)
        self.name, self.places = QLineEdit(placeholderText="Name (optional)"), QLineEdit()
        self.name.setAccessibleName("Name of the column")
        self.places.setAccessibleName("All the columns")
        self.run = QCheckBox("A &run of items")
        self.each = QSpinBox(minimum=1, maximum=9, prefix="Characters for each: ")
        self.each.setAccessibleName("Characters for each item")
        self._where, self.problem = label("", "subheading", wrap=False), label("", "error")
        self._where.setMinimumWidth(170)
        self.use = button("&Use These Columns", self.accept, "primary")
        hint = (
            "Click between two characters to set or remove a break, or move with the arrow keys and press Space. "
            "Click on a column to name it or to make it a run of items."
        )
        body = column(
            heading("Where do the columns begin?"),
            label(hint, "muted"),
            self._area,
            row(self._where, self.name, self.run, self.each, None, spacing=14),
            row(label("All the columns", wrap=False), self.places),
            self.problem,
            row(None, self.use, button("Cancel", self.reject)),
            margin=16,
            spacing=10,
        )
        body.setStretch(2, 1)
        self.setLayout(body)
        self.setWindowTitle("Fixed-width columns")
        self.resize(880, 560)
        self.ruler.setFocus()

        self.ruler.toggled.connect(lambda at: self._set(toggled(self.ruler.fields, at, self.ruler.length)))
        self.ruler.moved.connect(self._show_field)
        self.name.textEdited.connect(self._edit_field)
        self.run.clicked.connect(self._edit_field)
        self.each.valueChanged.connect(self._edit_field)
        self.places.textChanged.connect(self._check)
        self._say("")
        self.use.setEnabled(False)
        self.jobs = Jobs(self)
        self.finished.connect(self.jobs.cancel)
        self.jobs.start(
            lambda _: sample(source, encoding), lambda found: self._begin(*found, places), self._say
        )

    def _begin(self, lines: list[str], guess: list[Field], places: str | None) -> None:
        self.ruler.show_lines(lines[:_LINES])
        self.places.setText(places or written(guess))

    def _set(self, fields: list[Field]) -> None:
        self.places.setText(written(fields))

    def _check(self) -> None:
        try:
            self.ruler.fields = parse_fields(self.places.text())
            self._say("")
        except Refusal as refusal:
            self._say(str(refusal))
        self.ruler.update()
        self._show_field()

    def _say(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.use.setEnabled(not problem)

    @property
    def _field(self) -> Field | None:
        return next((f for f in self.ruler.fields if f.start <= self.ruler.position < f.stop), None)

    def _show_field(self) -> None:
        field = self._field
        self._area.ensureVisible(round(self.ruler.x_of(self.ruler.position)), 0, 40, 0)
        self._where.setText(f"Characters {field.start + 1} to {field.stop}" if field else "Not read")
        if not self.name.hasFocus():
            self.name.setText(field.name if field else "")
        self.name.setEnabled(field is not None)
        self.run.setEnabled(field is not None)
        if not self.problem.text():
            self.run.setChecked(bool(field and field.each))
            self.each.blockSignals(True)
            self.each.setValue(field.each if field and field.each else 1)
            self.each.blockSignals(False)
        self.each.setEnabled(self.run.isChecked())

    def _edit_field(self) -> None:
        if field := self._field:
            name, each = self.name.text().replace(",", " ").strip(), self.each.value() * self.run.isChecked()
            self._set([replace(f, name=name, each=each) if f is field else f for f in self.ruler.fields])
