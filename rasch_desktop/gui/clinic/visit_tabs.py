"""What a visit shows: its map, what it means, and how it stands to the other visits."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QTabWidget, QWidget

from rasch_desktop.gui.clinic.dialog import Dialog
from rasch_desktop.gui.clinic.panes import Pane, narrower, sheet
from rasch_desktop.gui.controls import choice_box
from rasch_desktop.gui.widgets import button, label, row
from rasch_desktop.results.clinic.common import day
from rasch_desktop.results.clinic.item_map import ANSWER, GOAL, item_map
from rasch_desktop.results.clinic.progress import progress
from rasch_desktop.results.clinic.tables import change_table, goals_table, summary_table
from rasch_desktop.results.figure import Figure, Points
from rasch_desktop.scoring.change import changes
from rasch_desktop.scoring.visit import Visit

_SYMBOLS = {"triangle": "▲", "square": "□"}


def _for_screen(figure: Figure) -> Figure:
    """The legend scrolls out of sight, so the notes repeat it."""
    named = [(mark.style, mark.name) for mark in figure.legend if isinstance(mark, Points)]
    key = [f"{_SYMBOLS.get(style.symbol, '○' if style.hollow else '●')} {name}." for style, name in named]
    return replace(narrower(figure, 0.85), notes=(*key, *figure.notes))


class VisitTabs(QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        self._visit: Visit | None = None
        self._earlier: Sequence[Visit] = ()
        self._later: Sequence[Visit] = ()
        self._born: datetime.date | None = None
        self.map, self.summary, self.goals, self.progress, self.changes = (Pane() for _ in range(5))
        self.order = choice_box(
            "Order of the items", {"difficulty": "By difficulty", "form": "In form order"}
        )
        self.compare = choice_box("Earlier visit on the map", {})
        self.compare.setFixedWidth(160)
        self.compare.view().setMinimumWidth(300)
        self._map_controls = QWidget()
        self._map_controls.setLayout(row(self.order, self.compare, button("En&large", self._enlarge, "link")))
        self._map_controls.setContentsMargins(0, 0, 0, 3)
        self.setCornerWidget(self._map_controls)
        self.currentChanged.connect(lambda tab: self._map_controls.setVisible(tab == 0))
        self.over = choice_box("Time axis", {"date": "Over date", "age": "Over age"})
        self.change = label()
        above = row(self.change, self.over)
        above.setStretch(0, 1)
        self._progress_page = sheet(above, self.progress)
        self._changes_page = sheet(self.changes)
        self.addTab(sheet(self.map), "Item &Map")
        self.addTab(sheet(self.summary), "In &Words")
        self.addTab(sheet(self.goals), "&Goals")
        self.addTab(self._progress_page, "Pr&ogress")
        self.addTab(self._changes_page, "&Changes")
        for box in (self.order, self.compare):
            box.activated.connect(lambda: self._draw_map(0))
        self.over.activated.connect(lambda: self._draw_progress(0))

    def show_progress(self) -> None:
        if self._earlier:
            self.setCurrentWidget(self._progress_page)

    def set_context(
        self, visit: Visit, earlier: Sequence[Visit], later: Sequence[Visit], born: datetime.date | None
    ) -> None:
        """Show a visit among the patient's others, which are in date order."""
        self._earlier, self._later, self._born = earlier, later, born
        self.compare.clear()
        self.compare.addItem("This visit alone")
        model = self.compare.model()
        assert isinstance(model, QStandardItemModel)
        for other in reversed(earlier):
            same = other.instrument.key == visit.instrument.key
            reason = "" if same else " (another instrument or version)"
            self.compare.addItem(f"With {day(other.date)}{reason}")
            model.item(self.compare.count() - 1).setEnabled(same)
        self.compare.setVisible(bool(earlier))
        self.over.setVisible(born is not None)
        for page in (self._progress_page, self._changes_page):
            self.setTabVisible(self.indexOf(page), bool(earlier or later))
        self.show_visit(visit)

    def show_visit(self, visit: Visit, pause: int = 0) -> None:
        """The same visit with other answers. `pause` is in milliseconds."""
        self._visit, earlier, visits = visit, self._earlier, [*self._earlier, visit, *self._later]
        self._draw_map(pause)
        self.summary.present(lambda: summary_table(visit, earlier), pause)
        nothing = "There are no goals to suggest. They need a score, and a step beyond it."
        self.goals.present(lambda: goals_table(visit) or nothing, pause)
        self._draw_progress(pause)
        self.changes.present(lambda: change_table(visits) or "There are no two visits to compare.", pause)

    def clear(self) -> None:
        self._visit, self._earlier, self._later, self._born = None, (), (), None
        self.compare.clear()
        self.change.clear()
        for pane in (self.map, self.summary, self.goals, self.progress, self.changes):
            pane.say("")

    def _draw_map(self, pause: int, pane: Pane | None = None) -> None:
        if visit := self._visit:
            pane, back, order = pane or self.map, self.compare.currentIndex(), self.order.currentData()
            other = self._earlier[-back] if back > 0 else None
            # By difficulty, the goals lie where the patient's answers turn from high to low.
            pane.centred_on = (GOAL, ANSWER) if order == "difficulty" else ()
            pane.present(lambda: _for_screen(item_map(visit, other, order)), pause)

    def _enlarge(self) -> None:
        dialog, pane = Dialog(self, "Item map", "Close"), Pane()
        dialog.lay_out(sheet(pane))
        dialog.cancel.hide()
        dialog.resize(self.window().size())
        self._draw_map(0, pane)
        dialog.open()

    def _draw_progress(self, pause: int) -> None:
        if visit := self._visit:
            visits = [
                v for v in (*self._earlier, visit, *self._later) if v.instrument.id == visit.instrument.id
            ]
            born = self._born if self.over.currentData() == "age" else None
            self.progress.present(lambda: progress(visits, born), pause)
            found = filter(None, changes(self._earlier, visit))
            self.change.setText("\n".join(f"Since {day(each.earlier.date)}: {each.text}" for each in found))
