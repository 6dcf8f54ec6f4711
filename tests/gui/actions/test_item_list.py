from PySide6.QtCore import Qt

from rasch_desktop.gui.actions.item_list import ItemList


def test_typing_finds_an_item_and_space_ticks_it(qtbot):
    items = ItemList("Items", ["Walk a mile", "Climb a slide", "Sit"])
    qtbot.addWidget(items)
    items.show()
    qtbot.keyClicks(items.list, "slidx")
    qtbot.keyClick(items.list, Qt.Key.Key_Backspace)
    qtbot.keyClick(items.list, Qt.Key.Key_Space)
    assert items.ticked == ["Climb a slide"] and items.list.isRowHidden(0)
