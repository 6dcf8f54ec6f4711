"""The answers of some items from lowest to highest, with counts, and the means to change them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from rasch_desktop.data.answers import item_cells, missing_keys
from rasch_desktop.data.codes import key
from rasch_desktop.data.dataset import Dataset
from rasch_desktop.data.keys import keyed_scores
from rasch_desktop.data.layout import Layout
from rasch_desktop.data.limits import MAX_CATEGORIES
from rasch_desktop.gui.controls import compact
from rasch_desktop.gui.grid import layout_edits as edits
from rasch_desktop.gui.grid.cells import MISSING, STRAY, SYMBOLS
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.widgets import button, column, row, tooltip
from rasch_desktop.progress import Progress


@dataclass(frozen=True)
class Entry:
    code: str
    score: int
    """Before any reversal; or `MISSING` or `STRAY`."""
    count: int
    label: str = ""


def tally(dataset: Dataset, layout: Layout, items: Sequence[str], progress: Progress) -> list[Entry]:
    """The codes that these items share, then what else is in their cells."""
    codes = layout.codings[items[0]].codes if items[0] in layout.codings else ()
    scores, wanted = {key(code): score for score, code in enumerate(codes)}, set(items)
    counts: Counter[tuple[int, str]] = Counter()
    spelling: dict[str, str] = {}
    labels: dict[str, dict[str, None]] = defaultdict(dict)
    for item in item_cells(dataset, layout):
        if item.name in wanted:
            progress("Counting the answers", None)
            missing = missing_keys(layout, item.name)
            marked = keyed_scores(layout, item.name, item.column.texts) if item.name in layout.keys else {}
            for code, label in (item.column.value_labels | layout.labels.get(item.name, {})).items():
                labels[key(code)][label] = None
            for _, text, count in item.counts():
                plain = key(text)
                spelling.setdefault(plain, text)
                if plain in marked:
                    counts[marked[plain], str(marked[plain])] += count
                else:
                    counts[MISSING if plain in missing else scores.get(plain, STRAY), plain] += count
    answers = [Entry(code, score, counts[score, key(code)]) for score, code in enumerate(codes)]
    others = [Entry(spelling[plain], score, n) for (score, plain), n in counts.most_common() if score < 0]
    entries = answers + sorted(others[:MAX_CATEGORIES], key=lambda entry: entry.score)
    return [replace(entry, label=" / ".join(labels[key(entry.code)])) for entry in entries]


class CodingEditor(QWidget):
    edited = Signal(str, object)
    """The change in words, and its `Edit`."""

    def __init__(self) -> None:
        super().__init__()
        self.jobs = Jobs(self)
        self.entries: list[Entry] = []
        self._layout, self._items, self._picked = Layout(), list[str](), ""
        self.table = table = QTableWidget(0, 3)
        compact(table, "Answers from lowest to highest")
        table.setHorizontalHeaderLabels(["Answer", "Score", "Count"])
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        table.setShowGrid(False)
        table.verticalHeader().hide()
        header = table.horizontalHeader()
        # Not ResizeToContents, which measures every cell again as each one is set.
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.model().setHeaderData(
            0, header.orientation(), Qt.AlignmentFlag.AlignVCenter, Qt.ItemDataRole.TextAlignmentRole
        )
        table.itemSelectionChanged.connect(self._enable)
        self.up = button("Move Up", lambda: self._move(-1))
        self.down = button("Move Down", lambda: self._move(1))
        self.to_missing = button("Make It Missing", self._make_missing)
        self.to_answer = button("Make It an Answer", self._make_answer)
        self.new_code = QLineEdit(placeholderText="An answer nobody chose")
        self.new_code.setAccessibleName("An answer that nobody chose")
        self.new_code.textChanged.connect(self._enable)
        self.new_code.returnPressed.connect(self._add)
        self.add = button("Add", self._add)
        buttons = (
            row(self.up, self.down),
            row(self.to_missing, self.to_answer),
            row(self.new_code, self.add),
        )
        self.setLayout(column(table, *buttons, spacing=6))
        self._enable()

    def show_items(self, dataset: Dataset, layout: Layout, items: list[str]) -> None:
        """The items share one coding."""

        def show(entries: list[Entry]) -> None:
            if items != self._items:
                self._picked = ""
            self._layout, self._items, self.entries = layout, items, entries
            # Right and wrong follow from the key, which is changed in the settings.
            self.setEnabled(layout.keys.keys().isdisjoint(items))
            self._fill()

        if items:
            self.jobs.start(
                lambda progress: tally(dataset, layout, items, progress), show, lambda _: show([])
            )
        else:
            self.jobs.cancel()
            show([])

    @property
    def _codes(self) -> tuple[str, ...]:
        return tuple(entry.code for entry in self.entries if entry.score >= 0)

    @property
    def _entry(self) -> Entry | None:
        rows = self.table.selectionModel().selectedRows()
        return self.entries[rows[0].row()] if rows else None

    def _fill(self) -> None:
        top, picked = len(self._codes) - 1, self._picked
        backwards = set(self._items) <= set(self._layout.reversed_items)
        self.table.clearSelection()
        self.table.setRowCount(len(self.entries))
        for at, entry in enumerate(self.entries):
            score = {MISSING: f"{SYMBOLS[MISSING]} missing", STRAY: f"{SYMBOLS[STRAY]} unknown"}.get(
                entry.score, str(top - entry.score if backwards else entry.score)
            )
            answer = f"{entry.code}   {entry.label}".strip()
            for position, text in enumerate((answer or "(empty)", score, f"{entry.count:,}")):
                cell = QTableWidgetItem(text)
                cell.setToolTip(tooltip(answer))
                if position:
                    cell.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                self.table.setItem(at, position, cell)
            if at == 0 or (picked and key(entry.code) == key(picked)):
                self.table.selectRow(at)
        for position in (1, 2):
            self.table.resizeColumnToContents(position)
        self._enable()

    def _enable(self) -> None:
        entry = self._entry
        # An empty cell is always missing.
        score = entry.score if entry and entry.code else None
        self._picked = entry.code if entry else self._picked
        self.up.setEnabled(score is not None and score > 0)
        self.down.setEnabled(score is not None and 0 <= score < len(self._codes) - 1)
        self.to_missing.setEnabled(score not in (None, MISSING))
        self.to_answer.setEnabled(score in (MISSING, STRAY))
        self.add.setEnabled(bool(self._items and key(self.new_code.text())))

    def _move(self, by: int) -> None:
        if entry := self._entry:
            codes = list(self._codes)
            codes.insert(entry.score + by, codes.pop(entry.score))
            # Shown at once, so that a quick second click moves it on from here.
            before = {each.code: each for each in self.entries[: len(codes)]}
            self.jobs.cancel()
            self.entries[: len(codes)] = [
                replace(before[code], score=score) for score, code in enumerate(codes)
            ]
            self._fill()
            self.edited.emit("Reorder Answers", edits.set_codes(self._items, codes))

    def _make_missing(self) -> None:
        if entry := self._entry:
            self.edited.emit(
                f"Make {entry.code} Missing", edits.make_missing(self._layout, self._items, entry.code)
            )

    def _make_answer(self) -> None:
        if entry := self._entry:
            self.edited.emit(
                f"Make {entry.code} an Answer", edits.make_answer(self._layout, self._items, entry.code)
            )

    def _add(self) -> None:
        code = self.new_code.text().strip()
        if self.add.isEnabled() and key(code) not in map(key, self._codes):
            listed = edits.set_codes(self._items, self._codes)
            answer = edits.make_answer(self._layout, self._items, code)
            self.edited.emit(f"Add Answer {code}", lambda layout: answer(listed(layout)))
        self.new_code.clear()
