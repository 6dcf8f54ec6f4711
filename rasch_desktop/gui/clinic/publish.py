"""Publishing an analysis as an instrument."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.gui.clinic import library
from rasch_desktop.gui.clinic.description import Description
from rasch_desktop.gui.clinic.dialog import Dialog
from rasch_desktop.gui.controls import DecimalBox, choice_box
from rasch_desktop.gui.widgets import Part, column, label, row, scrolling_layout, tell
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.scoring.instrument import Instrument
from rasch_desktop.scoring.publish import Gap, Remedy, gaps, publish


def publish_analysis(analysis: Analysis, name: str, parent: QWidget) -> None:
    try:
        PublishDialog(analysis.fit, name, parent).open()
    except Refusal as refusal:
        tell(parent, "This analysis cannot be published", str(refusal))


class _GapRow(QWidget):
    def __init__(self, gap: Gap) -> None:
        super().__init__()
        self.gap = gap
        self.choice = choice_box(gap.text, {place: remedy.label for place, remedy in enumerate(gap.remedies)})
        if gap.needs_choice:
            self.choice.setPlaceholderText("Choose how it is to count")
            self.choice.setCurrentIndex(-1)
        self.threshold = DecimalBox(minimum=-1e6, maximum=1e6, decimals=2)
        self.threshold.setAccessibleName("Threshold")
        self.setLayout(column(label(gap.text), row(self.choice, self.threshold, None), spacing=4))
        self.choice.currentIndexChanged.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        value = self.gap.remedies[max(self.choice.currentIndex(), 0)].threshold
        self.threshold.setVisible(value is not None)
        self.threshold.setValue(value or 0)

    @property
    def remedy(self) -> Remedy:
        remedy = self.gap.remedies[self.choice.currentIndex()]
        return remedy if remedy.threshold is None else replace(remedy, threshold=self.threshold.value())


class PublishDialog(Dialog):
    def __init__(self, fit: Fit, name: str, parent: QWidget) -> None:
        found = gaps(fit)
        super().__init__(parent, "Publish as instrument", "Publish")
        self._fit, self._parent, self.description = fit, parent, Description(name)
        self.gaps = [_GapRow(gap) for gap in found]
        items = int(fit.model.calibrated.sum())
        self.description.least.setMaximum(items)
        self.description.least.setValue((items + 1) // 2)
        text = (
            "The instrument scores new people one at a time, on the scale of this analysis. "
            "It holds the calibration, and none of your sample's data."
        )
        parts: list[Part] = [label(text), self.description]
        if self.gaps:
            area = scrolling_layout(column(*self.gaps, None, spacing=12))
            area.setFixedHeight(min(85 * len(self.gaps), 220))
            parts += [label("Answers that have no threshold", "subheading"), area]
        self.setMinimumWidth(640)
        self.lay_out(*parts)

    def submit(self) -> None:
        values = self.description.values()
        remedies = {each.gap: each.remedy for each in self.gaps if each.choice.currentIndex() >= 0}
        self.attempt(
            lambda _: library.add_made(publish(self._fit, remedies=remedies, **values)), self._published
        )

    def _published(self, instrument: Instrument) -> None:
        text = "Go to View ▸ Clinic and choose it on the Form tab. To share it, export it from the Instruments tab."
        tell(self._parent, f"{instrument.title} is ready to use", text)
