"""Person measures and the units of the scale."""

from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from rasch_desktop.gui.controls import DecimalBox, choice_box, show_choice
from rasch_desktop.gui.widgets import column, heading, label, row
from rasch_desktop.gui.wizard.draft import Draft
from rasch_desktop.models.spec import Scaling

ESTIMATORS = {
    None: "The method's usual estimate",
    "wle": "Warm's weighted estimate",
    "ml": "Maximum likelihood",
    "eap": "Posterior mean (MML)",
    "map": "Posterior mode (MML)",
}
COMPONENTS = {0: "All thresholds free", 2: "Location and spread", 3: "Also skewness", 4: "Also kurtosis"}
UNITS = {"logits": "Logits", "0-100": "0 to 100", "custom": "A mean and unit of my own"}
CENTRES = {"items": "The mean of the items", "persons": "The mean of the persons"}


class OptionsPage(QWidget):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self.estimator = choice_box("Person estimate", ESTIMATORS)
        self.adjustment = _number("Extreme-score adjustment", 0.01, 0.5, 0.05)
        self.bias_correction = QCheckBox(
            "Correct the spread of JMLE estimates by (L − 1)/L, for a test of L items"
        )
        self.components = choice_box("Threshold components", COMPONENTS)
        self.units, self.centre = choice_box("Units", UNITS), choice_box("Centre", CENTRES)
        self.mean = _number("Value at the centre", -1e6, 1e6, 1)
        self.unit = _number("Points per logit", 0.001, 1e6, 1)
        self._showing = False

        form = QFormLayout()
        form.setHorizontalSpacing(16)
        form.setVerticalSpacing(10)
        form.addRow(label("Estimates", "subheading"))
        _add(form, self.estimator, "Usually Warm's, which has less bias; maximum likelihood under JMLE.")
        _add(form, self.adjustment, "A lowest or highest score is moved inwards by this, to have a measure.")
        form.addRow("Bias correction", self.bias_correction)
        _add(form, self.components, "Pairwise only: describes thresholds by a few numbers, as RUMM does.")
        form.addRow(label())
        form.addRow(label("Scale", "subheading"))
        _add(form, self.units, "0 to 100 runs from the lowest possible score to the highest.")
        _add(form, self.centre, "Anchors, where there are any, fix the origin instead.")
        _add(form, self.mean, "")
        _add(form, self.unit, "")
        intro = label("The settings shown suit most analyses.", "muted")
        self.setLayout(column(heading("Options"), intro, 6, form, None))

        for box in (self.estimator, self.components, self.units, self.centre):
            box.currentIndexChanged.connect(self._store)
        for number in (self.adjustment, self.mean, self.unit):
            number.valueChanged.connect(self._store)
        self.bias_correction.toggled.connect(self._store)
        self.refresh()

    def refresh(self) -> None:
        spec, self._showing = self._draft.spec, True
        show_choice(self.estimator, spec.person_estimator)
        show_choice(self.components, spec.components)
        show_choice(self.units, spec.scaling.kind)
        show_choice(self.centre, spec.scaling.centre)
        _show(self.adjustment, spec.extreme_adjustment)
        _show(self.mean, spec.scaling.mean)
        _show(self.unit, spec.scaling.unit)
        self.bias_correction.setChecked(spec.bias_correction)
        self._showing = False
        self.components.setEnabled(spec.method == "pairwise" or bool(spec.components))
        self.bias_correction.setEnabled(spec.method == "jmle" or spec.bias_correction)
        self.centre.setEnabled(spec.scaling.kind != "0-100" or spec.scaling.centre != "items")
        for number in (self.mean, self.unit):
            number.setEnabled(spec.scaling.kind == "custom")

    def _store(self) -> None:
        if self._showing:
            return
        self._draft.rescale(
            person_estimator=self.estimator.currentData(),
            extreme_adjustment=_value(self.adjustment),
            components=self.components.currentData(),
            bias_correction=self.bias_correction.isChecked(),
            scaling=Scaling(
                self.units.currentData(), _value(self.mean), _value(self.unit), self.centre.currentData()
            ),
        )


class _Number(DecimalBox):
    def textFromValue(self, value: float) -> str:
        """0.3, not 0.3000."""
        locale = self.locale()
        return super().textFromValue(value).rstrip(locale.zeroDigit()).removesuffix(locale.decimalPoint())


def _number(name: str, least: float, most: float, step: float) -> DecimalBox:
    box = _Number(decimals=4, minimum=least, maximum=most, singleStep=step)
    box.setAccessibleName(name)
    box.setMinimumHeight(28)
    box.setProperty("exact", box.value())
    return box


def _show(box: DecimalBox, value: float) -> None:
    if value != _value(box):
        box.setRange(min(box.minimum(), value), max(box.maximum(), value))
        box.setProperty("exact", value)
        box.setValue(value)


def _value(box: DecimalBox) -> float:
    """The box rounds what it shows; a value that was not touched keeps all its digits."""
    exact = box.property("exact")
    return exact if round(exact, box.decimals()) == box.value() else box.value()


def _add(form: QFormLayout, field: QWidget, explanation: str) -> None:
    field.setFixedWidth(240)
    line = row(field, label(explanation, "muted"), spacing=14)
    line.setStretch(1, 1)
    form.addRow(field.accessibleName(), line)
