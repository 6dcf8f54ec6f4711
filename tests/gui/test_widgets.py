from unittest.mock import Mock

from PySide6.QtCore import QDir, Qt
from PySide6.QtWidgets import QDialog, QMainWindow, QMessageBox
from shiboken6 import delete

from rasch_desktop.gui import file_dialogs
from rasch_desktop.gui.activity import ProgressRow
from rasch_desktop.gui.jobs import Jobs
from rasch_desktop.gui.widgets import ShrinkingLabel, ask, button, row


def test_enter_presses_the_button_that_has_the_focus(qtbot):
    dialog, pressed = QDialog(), []
    qtbot.addWidget(dialog)
    keep, erase = (button(name, lambda name=name: pressed.append(name)) for name in ("Keep", "Erase"))
    dialog.setLayout(row(keep, erase))
    erase.setDefault(True)
    dialog.show()
    qtbot.keyClick(keep, Qt.Key.Key_Return)
    assert pressed == ["Keep"]


def test_long_progress_text_neither_widens_the_window_nor_loses_its_end(qtbot):
    window = QMainWindow()
    qtbot.addWidget(window)
    jobs = Jobs(window)
    window.statusBar().addPermanentWidget(shown := ProgressRow(jobs, f"Saving {'long ' * 40}name.xlsx"))
    window.resize(700, 300)
    window.show()
    jobs.busy_changed.emit(True)
    jobs.progressed.emit("Writing Items", 0.5)
    qtbot.wait(20)
    text = shown.findChild(ShrinkingLabel).shown_text()
    assert window.width() == 700
    assert text.startswith("Saving long") and text.endswith("name.xlsx: Writing Items") and "…" in text


def test_a_file_dialog_starts_in_a_folder_that_exists(qapp):
    file_dialogs.choose_open(None, "Open", {})
    assert file_dialogs.QFileDialog.call_args.args[2] == QDir.homePath()


def test_a_question_counts_as_cancelled_if_the_dialog_behind_it_has_gone(qapp, monkeypatch):
    monkeypatch.setattr(QMessageBox, "exec", lambda box: delete(box.parent()))
    behind = QDialog()
    assert ask(behind, "Replace it?", "", ("Replace", "Cancel")) == "Cancel"

    behind = QDialog()
    chooser = Mock(exec=lambda: delete(behind), deleteLater=QDialog(behind).deleteLater)
    monkeypatch.setattr(file_dialogs, "QFileDialog", Mock(return_value=chooser))
    assert file_dialogs.choose_open(behind, "Open", {}) is None
