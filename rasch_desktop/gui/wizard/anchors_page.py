"""Measures and thresholds held at known values."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QTabWidget, QWidget

from rasch_desktop.errors import Refusal
from rasch_desktop.formats.anchors import anchor_value, read_anchors
from rasch_desktop.formats.read import SUFFIXES
from rasch_desktop.gui.controls import SheetView, compact, pasted_rows, selected_spans
from rasch_desktop.gui.file_dialogs import choose_open
from rasch_desktop.gui.grid.cells import DISPLAY, EDIT, ROOT, Index
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.widgets import button, column, detach_header_selection, heading, label, row, tell
from rasch_desktop.gui.wizard.draft import Draft
from rasch_desktop.models.spec import Anchors
from rasch_desktop.words import counted, listed

NAME, MEASURE, FIRST_THRESHOLD = 0, 1, 2


class AnchorModel(QAbstractTableModel):
    """A row for each name, with its measure and then its thresholds."""

    edited = Signal()

    def __init__(self, kind: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.kind = kind
        self.values: dict[str, dict[int, float]] = {}
        """By name and column."""
        self.names: Sequence[str] = ()
        self.steps: dict[str, int] = {}
        self._known = self._most_steps = 0

    def show(self, names: Sequence[str], steps: dict[str, int]) -> None:
        """Anchors whose names are not in the data follow the rest, so that they can be seen and cleared."""
        self.beginResetModel()
        strangers = self.values.keys() - names if self.values else ()
        self.names = [*names, *sorted(strangers)] if strangers else names
        self.steps, self._known = steps, len(names)
        held = (max(cells, default=MEASURE) - MEASURE for cells in self.values.values())
        self._most_steps = max([0, *steps.values(), *held])
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.names)

    def columnCount(self, parent: Index = ROOT) -> int:
        return FIRST_THRESHOLD + self._most_steps

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role != DISPLAY or orientation != Qt.Orientation.Horizontal:
            return None
        return {NAME: self.kind, MEASURE: "Measure"}.get(section, f"Threshold {section - MEASURE}")

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self._takes(index.row(), index.column()) else flags

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole and index.column() != NAME:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role not in (DISPLAY, EDIT):
            return None
        name = self.names[index.row()]
        if index.column() == NAME:
            return name if index.row() < self._known else f"{name} (not in the data)"
        value = self.values.get(name, {}).get(index.column())
        if value is None:
            return "" if self._takes(index.row(), index.column()) else "–"
        return f"{value:.3f}" if role == DISPLAY else repr(value)

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        self.write({(index.row(), index.column()): value.strip()})
        return True

    def write(self, texts: dict[tuple[int, int], str]) -> None:
        """All the cells, or none and a message."""
        try:
            numbers = {cell: self._number(*cell, text) for cell, text in texts.items()}
        except Refusal as refusal:
            tell(None, "The anchors were not changed", str(refusal))
            return
        for (at, position), number in numbers.items():
            cells = self.values.setdefault(self.names[at], {})
            if number is None:
                cells.pop(position, None)
            else:
                cells[position] = number
        self.values = {name: cells for name, cells in self.values.items() if cells}
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))
        self.edited.emit()

    def paste(self, rows: list[list[str]], top: int, left: int) -> None:
        """Pasted on the names, rows are matched by their first cell; anywhere else, by position."""
        places: Sequence[int] = range(top, top + len(rows))
        if left == NAME:
            by_name = {name: at for at, name in enumerate(self.names)}
            rows = rows[1:] if rows[0][0].casefold() == self.kind.casefold() else rows
            if unknown := [cells[0] for cells in rows if cells[0] not in by_name]:
                tell(None, "The anchors were not changed", f"The data have no {listed(unknown)}.")
                return
            places, rows, left = [by_name[cells[0]] for cells in rows], [c[1:] for c in rows], MEASURE
        lines = zip(places, rows, strict=True)
        self.write({(at, left + n): text for at, cells in lines for n, text in enumerate(cells)})

    def _takes(self, at: int, position: int) -> bool:
        return MEASURE <= position <= MEASURE + self.steps.get(self.names[at], 0)

    def _number(self, at: int, position: int, text: str) -> float | None:
        if at >= len(self.names) or (text and not self._takes(at, position)):
            raise Refusal("There are more values than places for them.")
        return anchor_value(text, f"for {self.names[at]}") if text else None


class AnchorView(SheetView):
    def __init__(self, kind: str) -> None:
        super().__init__()
        self.anchors = AnchorModel(kind, self)
        self.setModel(self.anchors)
        compact(self, f"{kind} anchors")
        detach_header_selection(self)
        self.verticalHeader().hide()
        self.horizontalHeader().setDefaultSectionSize(110)
        self.anchors.modelReset.connect(lambda: self.setColumnWidth(NAME, 240))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            if rows := pasted_rows(QApplication.clipboard().text()):
                at = self.currentIndex()
                self.anchors.paste(rows, max(at.row(), 0), max(at.column(), 0))
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            spans = selected_spans(self)
            self.anchors.write({cell: "" for rows, columns in spans for cell in product(rows, columns)})
        else:
            super().keyPressEvent(event)


class AnchorsPage(QWidget):
    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self.jobs = draft, Jobs(self)
        self._shown: object = None
        self.items, self.persons = AnchorView("Item"), AnchorView("Person")
        tabs = QTabWidget()
        for view, title in ((self.items, "Items and thresholds"), (self.persons, "Persons")):
            tabs.addTab(view, title)
            view.anchors.edited.connect(self._store)
        self.load = button("Load from a File…", self._choose)
        self.clear = button("Clear All", lambda: self._take(Anchors()))
        self.summary, self.units = label(wrap=False), label("", "note")
        intro = label(
            "Anchors hold measures at known values, so that the results lie on an earlier scale. Most "
            "analyses need none. Type or paste values, or load the items, thresholds or persons table of an "
            "earlier analysis. Thresholds typed here are relative to the item's measure.",
            "muted",
        )
        self.setLayout(
            column(
                heading("Anchors"), intro, self.units, tabs, row(self.load, self.clear, None, self.summary)
            )
        )
        self._fill(draft.spec.anchors)

    def refresh(self) -> None:
        responses = self._draft.table
        if self._draft.spec.anchors != self._stored:
            self._fill(self._draft.spec.anchors)
        if responses is not None and responses is not self._shown:
            self._shown = responses
            labels = responses.items.labels
            steps = {item: len(codes) - 1 for item, codes in zip(labels, responses.codes, strict=True)}
            self.items.anchors.show(labels, steps)
            self.persons.anchors.show(responses.persons.labels, {})
        self.setEnabled(responses is not None)
        anchors, scaling = self._draft.spec.anchors, self._draft.spec.scaling
        self.units.setText(
            f"Values are in the units set under Options: 0 logits is {scaling.mean:g}, "
            f"and a logit is {scaling.unit:g} points."
            if scaling.kind == "custom"
            else "Values are in logits. For others, first choose a mean and unit of your own under Options."
        )
        kinds = {
            "item": len(anchors.items),
            "threshold set": len(anchors.thresholds),
            "person": len(anchors.persons),
        }
        held = [counted(size, kind) for kind, size in kinds.items() if size]
        self.summary.setText(f"Anchored: {listed(held)}" if held else "Nothing is anchored")

    def _choose(self) -> None:
        if path := choose_open(self, "Load anchors", {"Tables": SUFFIXES}):
            spec = self._draft.spec
            self.jobs.start(lambda progress: read_anchors(path, spec, progress), self._take)

    def _take(self, anchors: Anchors) -> None:
        self._fill(anchors)
        self._draft.replace_anchors(anchors)

    def _fill(self, anchors: Anchors) -> None:
        self._stored, self._shown = anchors, None
        items = {name: {MEASURE: measure} for name, measure in anchors.items.items()}
        for name, thresholds in anchors.thresholds.items():
            cells = enumerate(thresholds, FIRST_THRESHOLD)
            items.setdefault(name, {}).update({at: value for at, value in cells if value is not None})
        self.items.anchors.values = items
        self.persons.anchors.values = {name: {MEASURE: value} for name, value in anchors.persons.items()}

    def _store(self) -> None:
        items = self.items.anchors.values
        thresholds = {
            name: tuple(map(cells.get, range(FIRST_THRESHOLD, max(cells) + 1)))
            for name, cells in items.items()
        }
        self._stored = anchors = Anchors(
            {name: cells[MEASURE] for name, cells in items.items() if MEASURE in cells},
            {name: values for name, values in thresholds.items() if values},
            {name: cells[MEASURE] for name, cells in self.persons.anchors.values.items()},
        )
        self._draft.change(anchors=anchors)
