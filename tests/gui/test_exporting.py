import csv

import openpyxl
import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from rasch_desktop.gui import theme
from rasch_desktop.gui.exporting.figure_dialog import AllFiguresDialog, FigureDialog
from rasch_desktop.gui.exporting.report_dialog import ReportDialog


@pytest.fixture
def fill_in(monkeypatch, qtbot):
    """What the user does in the next dialog of a kind, before pressing Enter."""

    def expect(kind, steps):
        def run(dialog):
            dialog.show()
            steps(dialog)
            qtbot.keyClick(dialog, Qt.Key.Key_Return)
            return dialog.result() == QDialog.DialogCode.Accepted

        monkeypatch.setattr(kind, "exec", run)

    return expect


def test_an_unticked_box_shows_in_the_dark(user, workspace, fill_in):
    def look(dialog):
        line = next(iter(dialog.lines.values()))
        line.setCheckState(0, Qt.CheckState.Unchecked)
        box = dialog.tree.viewport().grab(dialog.tree.visualItemRect(line)).toImage()
        seen.update(box.pixelColor(x, box.height() // 2).name() for x in range(18))
        dialog.export.setEnabled(False)

    seen = set()
    fill_in(ReportDialog, look)
    theme.apply("dark")
    try:
        user.click("Export Report…")
    finally:
        theme.apply("light")
    assert theme.DARK.muted in seen


def test_the_report_has_what_is_ticked_in_the_form_chosen(user, workspace, dialogs, fill_in, tmp_path):
    def two_only(dialog):
        user.click("None", dialog)
        assert not dialog.export.isEnabled()
        for output, line in dialog.lines.items():
            if output.id in ("items", "information"):
                line.setCheckState(0, Qt.CheckState.Checked)

    fill_in(ReportDialog, two_only)
    dialogs.files += [tmp_path / "r.xlsx", tmp_path / "r.pdf"]
    user.menu("Export Report…")
    titles = ["Information and SE", "Item measures and fit"]
    assert openpyxl.load_workbook(tmp_path / "r.xlsx").sheetnames == ["Contents", *titles, "Chart data"]
    fill_in(ReportDialog, lambda dialog: (two_only(dialog), dialog.pdf.click()))
    user.menu("Export Report…")
    assert [marks[0].title for marks in PdfReader(tmp_path / "r.pdf").outline[2::2]] == titles


def test_a_grid_is_previewed_and_saved_at_its_size(user, workspace, dialogs, fill_in, qtbot, tmp_path):
    def steps(dialog):
        dialog.format.kind.setCurrentText("PDF document")
        dialog.format.wide.setValue(120)
        dialog.format.high.setValue(70)
        dialog.x_label.setText("<b>Ability")
        for n in range(8):
            dialog.subjects.item(n).setCheckState(
                Qt.CheckState.Checked if n in (1, 4) else Qt.CheckState.Unchecked
            )
        qtbot.waitUntil(lambda: dialog.size_shown.text() == "120.0 × 70.0 mm", timeout=30_000)
        assert dialog.picture.pixmap().width() / dialog.picture.pixmap().height() == pytest.approx(
            12 / 7, 0.01
        )

    user.view("expected_scores")
    fill_in(FigureDialog, steps)
    dialogs.files.append(tmp_path / "f.pdf")
    user.click("Save As…")
    user.wait()
    (page,) = PdfReader(tmp_path / "f.pdf").pages
    assert float(page.mediabox.width) == pytest.approx(120 / 25.4 * 72)
    assert [f"Q{n}" in page.extract_text() for n in (1, 2, 5)] == [False, True, True]
    assert "<b>Ability" in page.extract_text()


def test_all_figures_go_to_a_folder(user, workspace, dialogs, fill_in, tmp_path):
    fill_in(
        AllFiguresDialog, lambda dialog: (dialog.format.wide.setValue(254), dialog.format.dpi.setValue(50))
    )
    dialogs.files.append(tmp_path / "figures")
    user.menu("Export All Figures…")
    with Image.open(tmp_path / "figures" / "item_map.png") as image:
        assert image.width == 500


def test_the_data_get_measures_but_never_in_their_own_file(user, workspace, dialogs, questionnaire, tmp_path):
    before = questionnaire.read_bytes()
    dialogs.files += [questionnaire, tmp_path / "out.csv"]
    user.menu("Export Data with Measures…")
    assert "overwrite the data" in dialogs.messages[-1] and questionnaire.read_bytes() == before
    user.menu("Export Data with Measures…")
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [float(row["rasch_measure"]) for row in rows] == user.view("persons")["measure"].tolist()
