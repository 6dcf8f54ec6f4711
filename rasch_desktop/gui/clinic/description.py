"""What a new instrument's maker says about it."""

from typing import Any

from PySide6.QtWidgets import QSpinBox, QWidget

from rasch_desktop.gui.clinic.dialog import field, fields
from rasch_desktop.gui.controls import choice_box
from rasch_desktop.gui.widgets import tooltip


class Description(QWidget):
    def __init__(self, name: str = "") -> None:
        super().__init__()
        self.name, self.version = field(name), field("1")
        self.population = field(hint="Such as: children with cerebral palsy")
        self.citation = field(hint="The paper or study that the calibration comes from")
        self.least = QSpinBox(minimum=1, maximum=9999)
        self.least.setToolTip(tooltip("A form with fewer answers than this gets no score."))
        self.better = choice_box("", {True: "Better, as with ability", False: "Worse, as with pain"})
        self.better.setToolTip(tooltip("Goals are suggested on the better side of a patient's score."))
        self.form = fields(
            {
                "Name": self.name,
                "Version": self.version,
                "Intended for": self.population,
                "Citation": self.citation,
                "Least number of items": self.least,
                "A higher score is": self.better,
            }
        )
        self.form.setContentsMargins(0, 0, 0, 0)
        self.setLayout(self.form)

    def values(self) -> dict[str, Any]:
        """By the names of the instrument's fields."""
        boxes = {
            "name": self.name,
            "version": self.version,
            "population": self.population,
            "citation": self.citation,
        }
        rules = {"least_items": self.least.value(), "higher_is_better": self.better.currentData()}
        return {name: box.text().strip() for name, box in boxes.items()} | rules
