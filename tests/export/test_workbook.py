import io
import tempfile
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from openpyxl import load_workbook
from PIL import Image
from python_calamine import CalamineWorkbook

from rasch_desktop.errors import Refusal
from rasch_desktop.export import workbook
from rasch_desktop.export.workbook import write_workbook
from rasch_desktop.progress import Cancelled
from rasch_desktop.results.figure import Axis, Figure, Line, Panel
from rasch_desktop.results.table import FLAG, Field, Table, texts


def column(values, title="Items", **more):
    return Table(title.lower(), title, (Field("x", "Heading", "What it is.", values, **more),), ("A note.",))


def written(folder, *results):
    write_workbook(folder / "report.xlsx", results, "Report")
    return load_workbook(folder / "report.xlsx")


def body(sheet, rows):
    return [sheet.cell(4 + row, 1) for row in range(rows)]


def test_stable_names_give_way_to_words(tmp_path):
    sheet = written(tmp_path, column(texts(["pcm", 2.5]), shown={"pcm": "Partial credit model"}))["Items"]
    assert [cell.value for cell in body(sheet, 2)] == ["Partial credit model", 2.5]


def test_numbers_keep_every_digit(tmp_path):
    values = np.random.default_rng(1).normal(size=25_000) * 10.0 ** np.resize([-12, 0, 9], 25_000)
    cells = body(written(tmp_path, column(values, decimals=3))["Items"], len(values))
    assert [cell.value for cell in cells] == values.tolist()
    assert {cell.number_format for cell in cells} == {"0.000_ _W"}


def test_mixed_and_absent_values(tmp_path):
    values = texts(["pcm", np.int64(7), np.float64(0.25), np.nan, -np.inf, ""])
    cells = body(written(tmp_path, column(values))["Items"], 6)
    assert [cell.value for cell in cells] == ["pcm", 7, 0.25, None, "−∞", None]
    assert [cell.number_format for cell in cells[:3]] == ["@", "0_ _W", "0.00_ _W"]


def test_a_flagged_number_has_symbol_and_colour_and_is_still_a_number(tmp_path):
    table = column(np.array([1.0, 1.9]), flagged=np.array([False, True]))
    plain, flagged = body(written(tmp_path, table)["Items"], 2)
    assert (flagged.value, flagged.number_format, flagged.fill.patternType) == (
        1.9,
        f'0.00" {FLAG}"',
        "solid",
    )
    assert plain.fill.patternType is None
    assert '"' not in plain.number_format


def test_a_sheet_is_set_up_for_reading_and_printing(tmp_path):
    sheet = written(tmp_path, column(texts(["a fairly long item label", "b"])))["Items"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref, sheet.print_title_rows) == ("B4", "A3:A5", "$3:$3")
    assert sheet.column_dimensions["A"].width > len("a fairly long item label")
    below = [cell.value for cell in sheet["A"][5:] if cell.value]
    assert below == ["Notes", "A note.", "Columns", "Heading: What it is."]


@pytest.mark.parametrize(
    "text", ["=1+1", "#N/A", "007", "<b>R&D</b>", " a\r\nb ", "_x0041_", "痛み 😀", '<row r="5"']
)
def test_text_stays_text_wherever_it_stands(tmp_path, text):
    table = Table("t", text, (Field("x", text, "", texts([text])),), (text,))
    book = written(tmp_path, table)
    assert {cell.data_type for sheet in book for row in sheet for cell in row if cell.value} == {"s"}
    rows = (
        CalamineWorkbook.from_path(tmp_path / "report.xlsx")
        .get_sheet_by_index(1, load_merged_cells=False)
        .to_python()
    )
    assert [rows[row][0] for row in (0, 2, 3, 6)] == [text] * 4


def test_unwritable_text_is_shown_as_nearly_as_excel_allows(tmp_path):
    cells = body(written(tmp_path, column(texts(["a\x00b\x1b", "\ud800", "😀" * 40_000])))["Items"], 3)
    assert [cell.value for cell in cells] == ["a␀b␛", "\ufffd", "😀" * 16_383 + "…"]


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.lists(st.text(st.characters(), max_size=40), min_size=1, max_size=3))
def test_any_text_gives_a_well_formed_workbook(tmp_path_factory, labels):
    folder = tmp_path_factory.mktemp("any")
    tables = [Table("t", text, (Field("x", text, text, texts(labels)),), (text,)) for text in labels]
    assert len(written(folder, *tables).sheetnames) == len(labels) + 1
    with ZipFile(folder / "report.xlsx") as archive:
        for name in archive.namelist():
            etree.fromstring(archive.read(name))


def test_sheet_names_are_safe_and_unique_and_the_contents_link_to_them(tmp_path):
    titles = ["a/b: [c]?", "x" * 40, "X" * 41, "Contents", "History", "'Rater's'", "***"]
    book = written(tmp_path, *(column(np.arange(2), title) for title in titles))
    names = ["a b c", "x" * 30 + "…", "X" * 26 + "… (2)", "Contents (2)", "History (2)", "Rater's", "Sheet"]
    assert book.sheetnames == ["Contents", *names]
    links = body(book["Contents"], len(titles))
    assert [cell.value for cell in links] == titles
    assert [cell.hyperlink.location for cell in links] == [
        "'" + name.replace("'", "''") + "'!A1" for name in names
    ]


def test_prose_wraps_and_links_only_to_evidence_in_the_workbook(tmp_path):
    columns = {"topic": ["Fit", "Other"], "text": ["word " * 100, "Short."], "evidence": ["items", "absent"]}
    fields = tuple(Field(name, name, "", texts(values)) for name, values in columns.items())
    sheet = written(tmp_path, Table("overview", "Overview", fields, prose=True), column(np.arange(2)))[
        "Overview"
    ]
    assert sheet["B3"].alignment.wrap_text
    assert sheet.row_dimensions[3].height > 3 * sheet.row_dimensions[4].height
    assert sheet["C3"].hyperlink.location == "'Items'!A1"
    assert sheet["C4"].hyperlink is None


def test_a_long_table_continues_on_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "ROWS_PER_SHEET", 4)
    book = written(tmp_path, column(np.arange(9)))
    parts = zip(book.worksheets[1:], (4, 4, 1), strict=True)
    assert [cell.value for sheet, rows in parts for cell in body(sheet, rows)] == list(range(9))
    assert book["Items (2)"]["A1"].value == "Items (continued from row 5)"


def test_long_text_wraps_in_a_taller_row(tmp_path):
    sheet = written(tmp_path, column(texts(["short", "word " * 30])))["Items"]
    assert sheet["A5"].alignment.wrap_text
    assert sheet.row_dimensions[5].height == 3 * sheet.row_dimensions[4].height


def test_an_empty_table_says_so(tmp_path):
    assert written(tmp_path, column(np.zeros(0)))["Items"]["A4"].value == "This table has no rows."


def test_a_map_is_a_picture_at_its_natural_size(tmp_path):
    panel = Panel(Axis("x", (0, 1)), Axis("y", (0, 1), ()), (Line(np.arange(2.0), np.arange(2.0)),))
    sheet = written(tmp_path, Figure("line", "A line", (panel,), ("It rises.",)))["A line"]
    assert panel.width < sheet._images[0].anchor.ext.width / 9525 < 1.3 * panel.width
    with ZipFile(tmp_path / "report.xlsx") as archive:
        assert Image.open(io.BytesIO(archive.read("xl/media/image1.png"))).width > panel.width


@pytest.mark.parametrize("stop_at", [0, 1, 3])
def test_cancelling_leaves_the_old_report_and_nothing_else(tmp_path, monkeypatch, stop_at):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    path, calls = tmp_path / "report.xlsx", []
    path.write_text("old")

    def progress(stage, share):
        if len(calls) == stop_at:
            raise Cancelled
        calls.append(share)

    with pytest.raises(Cancelled):
        write_workbook(path, [column(np.arange(50_000))], "Report", progress)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(Refusal, match="could not be saved"):
        written(tmp_path / "absent", column(np.arange(2)))


def test_the_contents_are_grouped_by_section(tmp_path):
    tables = [Table(name, name, column(np.arange(2)).fields) for name in "ABCD"]
    write_workbook(
        tmp_path / "r.xlsx", tables, "Report", sections={"A": "Items", "B": "Items", "C": "Persons"}
    )
    cells = load_workbook(tmp_path / "r.xlsx")["Contents"]["A"][3:]
    assert [cell.value for cell in cells] == ["Items", "A", "B", "Persons", "C", "Further results", "D"]
    assert [cell.value for cell in cells if cell.hyperlink] == list("ABCD")
