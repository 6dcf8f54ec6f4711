from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt

from rasch_desktop.gui.navigator import ABSENT, Navigator

OUTPUTS = [
    SimpleNamespace(id=name, title=name, section=section)
    for name, section in (("a", "Overview"), ("b", "Items"), ("c", "Items"), ("d", "Persons"), ("e", "Items"))
]


@pytest.fixture
def navigator(qtbot):
    qtbot.addWidget(made := Navigator())
    made.show_outputs(OUTPUTS, {"e": "Why not."})
    made.show()
    made.choose("a")
    made.heard = []
    made.chosen.connect(made.heard.append)
    return made


def visible(navigator):
    return [entry.text() for entry in map(navigator.item, range(navigator.count())) if not entry.isHidden()]


def test_choosing_an_output_opens_its_section_for_later_analyses_too(navigator):
    assert visible(navigator) == ["Overview", "a", "Items", "Persons", ABSENT]
    navigator.choose("c")
    navigator.show_outputs(OUTPUTS, {"e": "Why not."})
    assert visible(navigator) == ["Overview", "a", "Items", "b", "c", "Persons", ABSENT]
    assert navigator.heard == ["c"]


def test_a_click_on_a_heading_folds_and_chooses_nothing(navigator, qtbot):
    for shown in (True, False):
        place = navigator.visualItemRect(navigator.item(2)).center()
        qtbot.mouseClick(navigator.viewport(), Qt.MouseButton.LeftButton, pos=place)
        assert ("b" in visible(navigator)) == shown
    assert navigator.currentItem().text() == "a" and not navigator.heard


def test_the_keyboard_reaches_a_folded_output(navigator, qtbot):
    for key in ("Down", "Right", "Down", "Left", "Left", "Down", "Return", "Down"):
        qtbot.keyClick(navigator, getattr(Qt.Key, f"Key_{key}"))
    assert navigator.heard == ["b", "d"]
    assert "b" not in visible(navigator)


def test_a_reopened_project_has_rows_of_full_height(workspace):
    navigator = workspace.results.navigator
    first, second = (navigator.visualItemRect(navigator.item(n)) for n in (0, 1))
    assert second.top() - first.top() == navigator.sizeHintForRow(0) > navigator.fontMetrics().height() + 6
