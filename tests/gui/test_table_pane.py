import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

from rasch_desktop.data.responses import ITEMS
from rasch_desktop.gui.jobs import working
from rasch_desktop.gui.table_pane import TablePane, sort_order
from rasch_desktop.results.table import FLAG, Field, Table, texts

TABLE = Table(
    "items",
    "Items",
    (
        Field("item", "Item", "The <b>name</b>", texts(["b", "A", "c"])),
        Field("measure", "Measure", "", np.array([2.0, np.nan, -1.0]), flagged=np.array([1, 0, 0], bool)),
    ),
    notes=("A <i>note</i>.",),
    links={ITEMS: np.array([5, 6, 7])},
)


@pytest.fixture
def pane(qtbot):
    pane = TablePane()
    qtbot.addWidget(pane)
    pane.show_table(TABLE)
    pane.show()
    return pane


def shown(pane, column):
    return [pane.model.index(row, column).data() for row in range(pane.model.rowCount())]


def sort_down(qtbot, pane):
    pane.view.horizontalHeader().setSortIndicator(1, Qt.SortOrder.DescendingOrder)
    qtbot.waitUntil(lambda: not working())


def test_flags_help_and_notes_are_shown_as_text(pane):
    assert shown(pane, 1) == [f"{FLAG} 2.00", "", "−1.00"]
    assert pane.model.index(0, 1).data(Qt.ItemDataRole.BackgroundRole) is not None
    assert "&lt;b&gt;name" in pane.model.headerData(0, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
    assert pane.notes.label.textFormat() == Qt.TextFormat.PlainText


@pytest.mark.parametrize(
    ("values", "rising", "falling"),
    [
        (np.array([2.0, np.nan, -1.0, 2.0]), [2, 0, 3, 1], [0, 3, 2, 1]),
        (np.array([2, 0, 1], np.uint8), [1, 2, 0], [0, 2, 1]),
        (texts(["10", "", "9"]), [2, 0, 1], [0, 2, 1]),
        (texts(["b", "", "A", "C"]), [2, 0, 3, 1], [3, 0, 2, 1]),
        (texts(["10", "x", "9", "-1.5"]), [3, 2, 0, 1], [1, 0, 2, 3]),
        (texts([]), [], []),
    ],
)
def test_sorting_is_stable_with_empty_cells_last(values, rising, falling):
    field = Field("x", "X", "", values)
    assert [sort_order(field, descending).tolist() for descending in (False, True)] == [rising, falling]


def test_a_picked_row_names_its_element_after_sorting(qtbot, pane):
    sort_down(qtbot, pane)
    assert shown(pane, 0) == ["b", "c", "A"]
    with qtbot.waitSignal(pane.picked) as picked:
        pane.view.selectRow(1)
    assert (picked.args[0], picked.args[1].tolist()) == (ITEMS, [7])


def test_copying_takes_the_selection_or_else_everything_in_the_order_shown(qtbot, qapp, pane):
    def copied():
        with qtbot.waitSignal(pane.announced):
            qtbot.keySequence(pane.view, QKeySequence.StandardKey.Copy)
        lines = qapp.clipboard().text().splitlines()
        qapp.clipboard().clear()
        return [line.split("\t")[0] for line in lines]

    sort_down(qtbot, pane)
    assert copied() == ["Item", "b", "c", "A"]
    pane.set_selection({ITEMS: np.array([6, 7])})
    assert copied() == ["Item", "c", "A"]
