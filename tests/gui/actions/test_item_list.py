from PySide6.QtCore import Qt

from rasch_desktop.gui.actions.item_list import ItemList


def test_typing_a_name_ticks_nothing_until_it_is_chosen(qtbot):
    items = ItemList("Items", ["Push a car, left", "Push a car, right", "Sit"])
    qtbot.addWidget(items)
    items.show()
    items.list.setFocus()
    for name, key, ticked in (
        ("push a car, r", Qt.Key.Key_Down, ["Push a car, right"]),
        ("sit", Qt.Key.Key_Return, ["Push a car, right", "Sit"]),
    ):
        for letter in name:
            qtbot.keyClick(items.focusWidget(), letter)
        assert items.ticked == ticked[:-1] and items.list.isRowHidden(0)
        qtbot.keyClick(items.focusWidget(), key)
        qtbot.keyClick(items.focusWidget(), Qt.Key.Key_Space)
        assert items.ticked == ticked
