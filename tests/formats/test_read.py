import datetime
import zipfile
from pathlib import Path

import openpyxl
import pytest

from rasch_desktop.errors import Refusal
from rasch_desktop.formats.read import NO_HEADER, ReadOptions, read_pasted, read_table
from rasch_desktop.progress import Cancelled

TABLE = [
    ["id", "Größe", "Müdigkeit", "score <5 and >2"],
    ["007", "0", "None", "1"],
    ["Zoë", "1", "Mild", ""],
    ["=1+1", "2", "NA", "0"],
    ["R&D", "1", "None", "2"],
]


def text_of(rows, delimiter=",", end="\n"):
    return "".join(delimiter.join(row) + end for row in rows)


def rows_of(reading):
    columns = reading.dataset.columns
    return [
        [c.name for c in columns],
        *([c.text(row) for c in columns] for row in range(len(reading.dataset))),
    ]


@pytest.fixture
def read(tmp_path):
    def read(content, name="data.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, ReadOptions(**options))

    return read


def write_xlsx(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, cells in sheets.items():
        sheet = book.create_sheet(title)
        for (row, column), value in cells.items():
            cell = sheet.cell(row, column, value)
            if isinstance(value, str):
                cell.data_type = "s"
    book.save(path)
    return path


def placed(rows, top=1, left=1):
    return {
        (top + r, left + c): cell for r, row in enumerate(rows) for c, cell in enumerate(row) if cell != ""
    }


def write_ods(path, rows):
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="S">'
            f"{rows}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path


def ods_row(cells, rows=1, columns=1):
    cell = '<table:table-cell table:number-columns-repeated="{}" {}/>'
    value = 'office:value-type="string" office:string-value="{}"'
    inner = "".join(cell.format(columns, value.format(text) if text else "") for text in cells)
    return f'<table:table-row table:number-rows-repeated="{rows}">{inner}</table:table-row>'


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_dialects_read_alike(read, delimiter, encoding, end):
    reading = read(text_of(TABLE, delimiter, end).encode(encoding))
    assert rows_of(reading) == TABLE
    assert reading.dataset.lines.tolist() == [2, 3, 4, 5]


def test_resolved_options_read_the_same_again(read):
    content = ("Title\n" + text_of(TABLE, ";")).encode("utf-8-sig")
    assert rows_of(read(content, **vars(read(content).options))) == TABLE


def test_decimal_commas_and_a_declared_separator(read):
    rows = [["id", "a", "b"], ["1", "0,5", "1,0"], ["2", "1,5", "0,0"], ["3", "2,0", "0,5"]]
    assert rows_of(read(text_of(rows, ";"))) == rows
    assert rows_of(read("sep=;\r\n" + text_of(rows, ";"))) == rows


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_the_file(read, encoding):
    content = ("id,a\n" + "p,1\n" * 80_000 + "Zoë Müller,0\n").encode(encoding)
    assert read(content).dataset.columns[0].text(-1) == "Zoë Müller"


@pytest.mark.parametrize(
    "title", ["Fatigue study, spring\n\n", "Fatigue study,,,\nExported,today,,\n,,,\n", "\n\n"]
)
def test_titles_blanks_and_totals_are_left_out(read, title):
    body = [["", *(f" {cell} " for cell in row), ""] for row in TABLE]
    reading = read(title + text_of([*body[:3], [""] * 6, *body[3:], ["", "Total", "4", "", "3", ""]]))
    assert rows_of(reading) == TABLE
    assert reading.options.header_row == title.count("\n") + 1
    assert "below the table" in reading.dataset.notes[-1]


def test_an_empty_row_is_a_person_where_nothing_else_names_them(read):
    assert len(read("a,b\n" + "0,1\n1,0\n" * 3 + ",\n1,1\n,\n").dataset) == 8


@pytest.mark.parametrize("first", ["p1,0,1,2", "p1,,,", "p1,,1,", "1,0,1,2", "p1,Never,Often,Never"])
def test_no_header(read, first):
    reading = read(f"{first}\np2,1,1,0\np3,Never,Often,2\np4,2,0,1\n")
    assert reading.options.header_row == NO_HEADER
    assert rows_of(reading)[:2] == [[f"Column {k}" for k in (1, 2, 3, 4)], first.split(",")]


def test_items_named_by_number(read):
    assert rows_of(read("id,1,2,3\np1,1,2,3\np2,3,2,1\n"))[0] == ["id", "1", "2", "3"]


def test_repeated_headers(read):
    reading = read("id,a,a,a (2)\n1,0,1,2\nid,a,a,a (2)\n2,1,1,0\n")
    assert rows_of(reading) == [["id", "a", "a (3)", "a (2)"], ["1", "0", "1", "2"], ["2", "1", "1", "0"]]
    assert len(reading.dataset.notes) == 2


def test_row_names_as_r_writes_them(read):
    assert rows_of(read('"a" "b"\n"1" 0 1\n"2" 1 1\n'))[:2] == [["Column 1", "a", "b"], ["1", "0", "1"]]


def test_ragged_rows(read):
    with pytest.raises(Refusal, match=r"Row 3 .* has 4 cells"):
        read("id,a,b\np1,0,1\nLee, Jo,1,1\np3,1,0\n")
    reading = read("id,a,b\np1,0\np2,1,1\n")
    assert rows_of(reading)[1] == ["p1", "0", ""]
    assert "row 2" in reading.dataset.notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b" \n,,\n", "is empty"),
        (b"id,a,b\n", "no rows of data"),
        (b"id,a,b\np1,0,1\np2,1", "cut short"),
        (b'id,a,b\np1,0,1\n"p2,1,0\np3,1,1\n', "Row 3 .* quotation mark"),
        (b"%PDF-1.7\n1 0 obj\n", "not a table"),
        (b"<html><table></table></html>", "not a table"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "not a table"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1 cut short", "damaged"),
        (b"a," * 30_000 + b"\n", "20,000 items"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files(read, content, message):
    with pytest.raises(Refusal, match=message):
        read(content)


def test_absent_and_huge_files(tmp_path):
    with pytest.raises(Refusal, match="could not be opened"):
        read_table(tmp_path / "data.csv")
    with (tmp_path / "data.csv").open("wb") as file:
        file.truncate(2**30 + 1)
    with pytest.raises(Refusal, match="1 GB"):
        read_table(tmp_path / "data.csv")


def test_paste():
    assert rows_of(read_pasted(text_of(TABLE, "\t", "\r\n").rstrip())) == TABLE


def test_cancelling():
    def cancel(stage, share):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_pasted(text_of(TABLE), None, cancel)


def test_workbook_sheets(tmp_path):
    path = write_xlsx(
        tmp_path / "data.xlsx", About=placed([["Read me"], ["First"]]), Data=placed(TABLE, 4, 2)
    )
    reading = read_table(path)
    assert rows_of(reading) == TABLE
    assert (reading.sheets, reading.options) == (("About", "Data"), ReadOptions("Data", header_row=4))
    assert reading.dataset.lines.tolist() == [5, 6, 7, 8]
    assert rows_of(read_table(path, ReadOptions("About"))) == [["Read me"], ["First"]]
    with pytest.raises(Refusal, match="no sheet named Other"):
        read_table(path, ReadOptions("Other"))


def test_workbook_values_read_as_they_are_shown(tmp_path):
    rows = [list("abcde"), [1, True, 0.1 + 0.2, datetime.datetime(2024, 3, 1), 123456789012345]]
    reading = read_table(write_xlsx(tmp_path / "data.xlsx", S=placed(rows)), ReadOptions(header_row=1))
    assert rows_of(reading)[1] == ["1", "TRUE", "0.3", "2024-03-01", "123456789012345"]


def test_opendocument(tmp_path):
    rows = [["id", "a", "b"], ["007", "0", "1"], ["008", "1", ""]]
    padding = ods_row([""], 1_048_000, 16_384)
    assert (
        rows_of(read_table(write_ods(tmp_path / "data.ods", "".join(map(ods_row, rows)) + padding))) == rows
    )


def test_a_huge_range_is_refused_before_it_is_laid_out(tmp_path):
    xlsx = write_xlsx(tmp_path / "data.xlsx", S=placed(TABLE) | {(1_048_576, 16_384): 1})
    ods = write_ods(tmp_path / "data.ods", ods_row(["1"], 1_048_576, 16_384))
    for path in (xlsx, ods):
        with pytest.raises(Refusal, match="row 1,048,576 and column 16,384"):
            read_table(path)


def test_the_unpacked_size_is_limited(tmp_path):
    with zipfile.ZipFile(tmp_path / "data.xlsx", "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "x")
        archive.filelist[0].file_size = 2**30 + 1
    with pytest.raises(Refusal, match="unpacks to"):
        read_table(tmp_path / "data.xlsx")


@pytest.mark.parametrize("labels", [",Walks,Runs", ",-,-", "Number,Walks,Runs"])
def test_a_second_header_of_labels_is_left_out(read, labels):
    reading = read(f"id,a,b\n{labels}\n1,0,1\n2,1,1\n3,1,0\n")
    assert reading.dataset.lines.tolist() == [3, 4, 5]
    assert "row 2" in reading.dataset.notes[0]


def test_a_formula_error_stays_visible(tmp_path):
    book = openpyxl.Workbook()
    for row in (["a", "b"], [1, "#DIV/0!"], [0, 1]):
        book.active.append(row)
    book.save(tmp_path / "data.xlsx")
    assert rows_of(read_table(tmp_path / "data.xlsx"))[1] == ["1", "#DIV/0!"]


def test_excel_97():
    assert rows_of(read_table(Path(__file__).with_name("table.xls"))) == TABLE


def test_a_chosen_encoding(read):
    content = "имя,a,b\nАнна,0,1\nИван,1,1\n".encode("cp1251")
    assert len(read(content).dataset) == 2
    assert rows_of(read(content, encoding="cp1251"))[1][0] == "Анна"


@pytest.mark.parametrize("piece", [500, 1 << 19])
def test_zeros_that_an_open_document_only_shows_are_kept(tmp_path, monkeypatch, piece):
    def shown(text, columns=1):
        value = (
            f'table:number-columns-repeated="{columns}" office:value-type="float" office:value="{int(text)}"'
        )
        return f"<table:table-cell {value}><text:p>{text}</text:p></table:table-cell>"

    def row(*cells, times=1):
        gap = '<table:table-cell table:number-columns-repeated="2"/>'
        return (
            f'<table:table-row table:number-rows-repeated="{times}">{gap}{"".join(cells)}</table:table-row>'
        )

    monkeypatch.setattr("rasch_desktop.formats.extent._PIECE", piece)
    cover = row(shown("00001"), times=2) + '</table:table><table:table table:name="Data">'
    body = row(shown("007"), shown("1", 2), shown("02")) + row(
        shown("8"), shown("03", 2), shown("4"), times=2
    )
    path = write_ods(tmp_path / "data.ods", cover + ods_row(["", "", "id", "a", "b", "c"]) + body)
    assert rows_of(read_table(path))[1:] == [["007", "1", "1", "02"], *[["8", "03", "03", "4"]] * 2]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_long_header_of_quoted_questions(read, delimiter):
    header = [f"In the last week, how hard was task {n}, if at all?" for n in range(24)]
    rows = [["Smith, Ann Marie", *(str(n * item % 5) for item in range(24))] for n in range(8)]
    for first in ("id", "Patient No.", "Name of the patient"):
        table = [[first, *header], *rows]
        assert rows_of(read(text_of([[f'"{cell}"' for cell in row] for row in table], delimiter))) == table
