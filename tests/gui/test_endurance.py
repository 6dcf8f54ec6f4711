"""Faults that only odd sequences of actions bring out."""

import weakref

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QStyledItemDelegate
from shiboken6 import delete

from rasch_desktop.formats.instrument_file import bundled_instruments
from rasch_desktop.gui import memory, theme
from rasch_desktop.gui.clinic.desk import Desk
from rasch_desktop.gui.clinic.wording import WordingDialog
from rasch_desktop.gui.grid.coding_editor import CodingEditor, Entry
from rasch_desktop.gui.wizard.wizard import AnalysisWizard


def test_the_edit_menu_and_its_keys_work_while_the_menu_bar_has_the_focus(user, workspace, qtbot):
    window = user.window
    with qtbot.waitActive(window):
        window.activateWindow()
    window.menuBar().setFocus()
    with qtbot.captureExceptions() as caught:
        QTest.keyClick(window.windowHandle(), Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
        user.menu("Copy")
    assert not caught

    workspace.go_to(0)
    user.menu("Select All")
    user.menu("Copy")
    assert "P199" in QApplication.clipboard().text()


def test_enter_hands_in_an_items_wording_once_and_moves_down(qtbot, qtlog, dialogs):
    dialog = WordingDialog(bundled_instruments()[0], print, None)
    with qtbot.waitActive(dialog):
        dialog.open()
    dialog.grid.setFocus()
    for key in ("a", Qt.Key.Key_Return, Qt.Key.Key_Return, "c", Qt.Key.Key_Return):
        QTest.keyClick(dialog.windowHandle(), key)
    assert [dialog.grid.item(row, 0).text() for row in range(3)] == ["a", "", "c"]
    dialogs.answers.append("Discard")
    dialog.reject()
    assert not [record for record in qtlog.records if "commitData" in record.message]


def test_no_part_of_a_closed_wizard_stays_in_memory(user, questionnaire):
    wizard = AnalysisWizard(questionnaire, None, user.window)
    user.wait()
    parts = [weakref.ref(part) for part in (wizard, wizard.draft, wizard.anchors.items.anchors)]
    delete(wizard)
    del wizard
    user.wait()
    memory.release()
    assert [part() for part in parts] == [None] * 3


def test_listing_many_answers_measures_each_cell_only_a_few_times(qtbot):
    class Counting(QStyledItemDelegate):
        measured = 0

        def sizeHint(self, option, index):
            self.measured += 1
            return super().sizeHint(option, index)

    editor = CodingEditor()
    qtbot.addWidget(editor)
    editor.table.setItemDelegate(cells := Counting(editor))
    editor.show()
    editor.entries = [Entry(str(score), score, 1) for score in range(40)]
    editor._fill()
    editor.down.click()
    assert editor.table.item(0, 0).text() == "1"
    assert 0 < cells.measured < 10 * 40


def test_a_change_of_theme_reaches_hidden_pages_after_work_is_closed(user, workspace):
    user.window.show_clinic()
    user.wait()
    note = next(each for each in user.window.clinic.findChildren(QLabel) if each.property("role") == "muted")
    user.window.close_project()
    try:
        theme.apply("dark")
        assert note.palette().windowText().color().name() == theme.DARK.muted
    finally:
        theme.apply("light")


def test_the_clinic_can_be_asked_for_again_after_its_opening_was_cancelled(user):
    window = user.window
    window.show_clinic()
    while not window.findChild(Desk):
        QApplication.processEvents()
    window.opening.cancel()
    user.wait()
    assert window.clinic is None and window.start_page.isVisible()
    window.show_clinic()
    user.wait()
    assert window.clinic.gate.isVisible() and len(window.findChildren(Desk)) == 1
