import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest

from rasch_desktop.gui.clinic.item_list import ItemList
from rasch_desktop.gui.clinic.item_rows import chips
from rasch_desktop.scoring.instrument import Item
from rasch_desktop.scoring.publish import new_instrument


@pytest.fixture
def form(qtbot):
    def make(codes):
        items = [Item(id, tuple(codes), tuple(n / 10 for n in range(len(codes) - 1))) for id in "abcd"]
        view = ItemList()
        qtbot.addWidget(view)
        view.resize(480, 300)
        view.show_form(new_instrument("Simulated", items), {})
        view.show()
        return view

    return make


def press(view, text):
    for character in text:
        keys = {
            "\n": Qt.Key.Key_Return,
            "\b": Qt.Key.Key_Backspace,
            "v": Qt.Key.Key_Down,
            "x": Qt.Key.Key_Delete,
        }
        QTest.keyClick(view, keys.get(character, character))


TO_TEN = [str(n) for n in range(11)]


@pytest.mark.parametrize(
    ("codes", "typed", "answers"),
    [
        ("0123", "30n", {"a": "3", "b": "0", "c": "not tested"}),
        ("0123", "3\b1", {"a": "1"}),
        ("0123", "3v2", {"a": "3", "c": "2"}),
        ("0123", "32\bx", {"a": "3"}),
        ("0123", "9q1", {"a": "1"}),
        ("0123", "0123\b0", {"a": "0", "b": "1", "c": "0", "d": "3"}),
        ("3210", "30", {"a": "3", "b": "0"}),
        (["never", "sometimes", "often"], "20n", {"a": "often", "b": "never", "c": "not tested"}),
        (["-2", "-1", "0", "+1", "+2"], "-221-1", {"a": "-2", "b": "+2", "c": "+1", "d": "-1"}),
        (TO_TEN, "101\n70", {"a": "10", "b": "1", "c": "7", "d": "0"}),
        (TO_TEN, "1v0", {"a": "1", "b": "0"}),
        (TO_TEN, "1\b5", {"a": "5"}),
        (["0", "0.5", "1"], "0,51", {"a": "0.5", "b": "1"}),
    ],
)
def test_keys_give_answers(form, codes, typed, answers):
    view = form(codes)
    press(view, typed)
    assert view.answers == answers


def test_a_held_key_scores_one_item(form):
    view = form("0123")
    for repeated in (False, True, True):
        view.keyPressEvent(
            QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_2, Qt.KeyboardModifier.NoModifier, "2", repeated)
        )
    assert view.answers == {"a": "2"}


def test_a_click_gives_the_answer_under_the_pointer(form):
    view = form(["never", "sometimes", "often"])
    item = view.rows.items[2]
    for code, _, box in chips(item, None, view.visualRect(view.rows.place(item)), view.fontMetrics()):
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=box.center())
        assert view.answers == {"c": code}
