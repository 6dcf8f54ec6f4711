"""The settings of a guided reduction."""

import re
from collections.abc import Sequence

from PySide6.QtWidgets import QTabWidget, QWidget

from rasch_desktop.diagnostics.reduction import suggested_pairs
from rasch_desktop.errors import Refusal
from rasch_desktop.gui.actions.item_list import ItemList
from rasch_desktop.gui.clinic.dialog import field, fields
from rasch_desktop.gui.controls import DecimalBox, choice_box
from rasch_desktop.gui.widgets import button, column, row, tooltip
from rasch_desktop.models.revisions.revision import STATISTICS, Rule
from rasch_desktop.words import capital


class RuleForm(QWidget):
    def __init__(self, items: Sequence[str]) -> None:
        super().__init__()
        self.statistic = choice_box("Statistic", {key: capital(name) for key, name in STATISTICS.items()})
        self.limits = field()
        self.limits.setToolTip(
            tooltip("An item misfits above the limit. Each limit gives one candidate scale.")
        )
        self.share = DecimalBox(value=Rule.share * 100, maximum=50, decimals=1, suffix="% misfit")
        self.protected, self.ties = ItemList("Never remove", items), ItemList("Stay or go together")
        self._pairs: dict[str, tuple[str, ...]] = {}
        self.sides = [
            choice_box(name, {item: item for item in items}) for name in ("One item", "Its partner")
        ]
        for side in self.sides:
            side.setSizeAdjustPolicy(side.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            side.setPlaceholderText(side.accessibleName())
            side.setCurrentIndex(-1)
        adding = row(*self.sides, button("Tie", self._tie))
        adding.setStretch(0, 1)
        adding.setStretch(1, 1)
        self.tabs = QTabWidget()
        for title, layout in (
            ("Tied pairs", column(self.ties, adding, margin=8)),
            ("Protected items", column(self.protected, margin=8)),
        ):
            page = QWidget()
            page.setLayout(layout)
            self.tabs.addTab(page, title)
        form = fields(
            {"Statistic": self.statistic, "Limits to try": self.limits, "Stop when under": self.share}
        )
        self.setLayout(column(form, self.tabs, spacing=12))
        self.statistic.currentIndexChanged.connect(self._suggest_limits)
        self._suggest_limits()
        self._add(suggested_pairs(items))

    def rules(self) -> list[Rule]:
        typed = self.limits.text()
        if "." not in typed and not self.statistic.currentData().endswith("_z"):
            # Nobody means mean squares of 1 and 5.
            typed = re.sub(r"(\d),(\d)", r"\1.\2", typed)
        try:
            limits = [float(text) for text in re.findall(r"[^\s;,]+", typed)]
        except ValueError:
            limits = []
        if not limits:
            raise Refusal("Give one or more limits as numbers, such as 2, 3.")
        pairs = tuple(self._pairs[name] for name in self.ties.ticked)
        rest = self.share.value() / 100, tuple(self.protected.ticked), pairs
        return [Rule(self.statistic.currentData(), limit, *rest) for limit in dict.fromkeys(limits)]

    def _suggest_limits(self) -> None:
        self.limits.setText("2, 3" if self.statistic.currentData().endswith("_z") else "1.3, 1.5")

    def _tie(self) -> None:
        pair = tuple(side.currentText() for side in self.sides)
        if all(pair) and pair[0] != pair[1]:
            self._add([pair])
            self.ties.list.scrollToBottom()

    def _add(self, pairs: Sequence[tuple[str, ...]]) -> None:
        new = {" ↔ ".join(pair): pair for pair in pairs}
        self._pairs |= new
        self.ties.show_items(list(self._pairs), {*self.ties.ticked, *new})
