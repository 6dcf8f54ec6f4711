"""The Excel workbook: contents, then a sheet for each table and figure."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any, Protocol
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from rasch_desktop import version
from rasch_desktop.export import sheets
from rasch_desktop.export.cells import content
from rasch_desktop.export.charts import DATA_SHEET, ChartData, chartable
from rasch_desktop.export.figures import figure_png
from rasch_desktop.export.table_rows import TableRows
from rasch_desktop.files import replacing
from rasch_desktop.progress import Progress, silent
from rasch_desktop.results.clinic.common import day
from rasch_desktop.results.figure import Figure
from rasch_desktop.results.table import Table, texts
from rasch_desktop.words import counted

ROWS_PER_SHEET = 1_040_000
"""Excel holds 1,048,576, and the headings and notes need some."""
_LONGEST_NAME = 31


class Body(Protocol):
    """Rows that are written straight into a sheet, from row `top` down."""

    sheet: Worksheet
    rows: range
    top: int

    def pieces(self) -> Iterator[tuple[int, bytes]]: ...


def write_workbook(
    path: Path,
    results: Iterable[Table | Figure],
    title: str,
    progress: Progress = silent,
    sections: Mapping[str, str] | None = None,
) -> None:
    """`sections` gives each result's section, by its id."""
    # Entered first, so that a folder which cannot be written is reported before the slow part.
    with replacing(path) as scratch:
        book, bodies = _lay_out(list(results), title, progress, sections or {})
        save(book, bodies, scratch, progress)


def _lay_out(
    results: list[Table | Figure], title: str, progress: Progress, sections: Mapping[str, str]
) -> tuple[Workbook, list[TableRows]]:
    """The workbook without the rows of its tables, and those rows."""
    book = Workbook()
    program = f"Rasch Desktop {version.__version__}"
    book.properties.title, book.properties.creator = content(title), program
    contents = book.active
    contents.title = "Contents"
    points, data = book.create_sheet(DATA_SHEET), ChartData(sheets.TOP + 1)  # First, to be sure of its name.
    parts = [(output, rows, new_sheet(book, output.title)) for output in results for rows in _parts(output)]
    targets = {output.id: sheet for output, rows, sheet in parts if rows.start == 0}
    bodies, entries, further = [], [], "Further results" * bool(sections)
    for done, (output, rows, sheet) in enumerate(parts):
        progress(f"Laying out {output.title}", done / len(parts))
        heading = output.title + (f" (continued from row {rows.start + 1:,})" if rows.start else "")
        sheets.begin(sheet, heading, contents)
        if isinstance(output, Figure):
            if chartable(output) and data.rows < ROWS_PER_SHEET / 2:
                sheets.chart_sheet(sheet, output, data)
                kind = counted(len(output.panels), "chart")
            else:
                sheets.figure_sheet(sheet, figure_png(replace(output, title=""), progress))
                kind = "Picture"
        elif output.prose:
            sheets.prose_sheet(sheet, output, targets)
            kind = "Text"
        else:
            bodies.append(sheets.table_sheet(sheet, _in_words(output), rows))
            kind = f"Table of {counted(len(rows), 'row')}"
        entries.append((sections.get(output.id, further), heading, kind, sheet))
    if data.rows:
        book.move_sheet(points, len(parts))
        sheets.begin(points, DATA_SHEET, contents)
        bodies.append(sheets.table_sheet(points, data.table(), range(data.rows)))
        points.print_area = f"A1:E{sheets.TOP + min(data.rows, 25)}"  # Nobody wants hundreds of pages of it.
        entries.append((further, DATA_SHEET, f"Table of {counted(data.rows, 'row')}", points))
    else:
        book.remove(points)
    sheets.begin(contents, title, None)
    sheets.contents_sheet(contents, f"{program}, {day(date.today())}", entries)
    return book, bodies


def _in_words(table: Table) -> Table:
    """A workbook is for people; CSV files keep the stable names."""
    fields = tuple(
        replace(field, values=texts(field.shown.get(v, v) for v in field.values)) if field.shown else field
        for field in table.fields
    )
    return replace(table, fields=fields)


def _parts(output: Table | Figure) -> list[range]:
    """The rows on each of an output's sheets."""
    rows = range(len(output) if isinstance(output, Table) and not output.prose else 0)
    return [rows[start : start + ROWS_PER_SHEET] for start in rows[::ROWS_PER_SHEET]] or [rows]


def new_sheet(book: Workbook, title: str) -> Worksheet:
    """Named as nearly after `title` as Excel allows."""
    # Characters beyond 16 bits go too: Excel counts them twice.
    name = " ".join(re.sub(r"[\[\]:*?/\\\x00-\x1f\ud800-\udfff\ufffe-\U0010ffff]", " ", title).split())
    taken = {"history", *(existing.casefold() for existing in book.sheetnames)}  # Excel reserves History.
    endings = (f" ({number})" if number > 1 else "" for number in count(1))
    names = (_shortened(name, _LONGEST_NAME - len(ending)) + ending for ending in endings)
    return book.create_sheet(next(name for name in names if name.casefold() not in taken))


def _shortened(name: str, length: int) -> str:
    return (name if len(name) <= length else name[: length - 1].rstrip() + "…").strip("' ") or "Sheet"


class _Frame(ZipFile):
    """The workbook without its rows, kept in memory."""

    def __init__(self, buffer: io.BytesIO, progress: Progress) -> None:
        super().__init__(buffer, "w")
        self._progress = progress

    def open(self, *arguments: Any, **options: Any) -> Any:
        self._progress("Putting the sheets together", None)
        return super().open(*arguments, **options)


def save(book: Workbook, bodies: Sequence[Body], path: Path, progress: Progress) -> None:
    """Save the book, streaming each body's rows into the gap left for them."""
    frame = io.BytesIO()
    with _Frame(frame, progress) as parts:
        ExcelWriter(book, parts).write_data()
    by_member = {body.sheet.path.lstrip("/"): body for body in bodies}
    done, total = 0, sum(len(body.rows) for body in bodies)
    with ZipFile(frame) as source, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name in source.namelist():
            data = source.read(name)
            with archive.open(name, "w") as member:
                if body := by_member.get(name):
                    after = b'<row r="%d"' % (body.top + len(body.rows))
                    if after not in data:
                        # The sheet's stated size ends above the rows; without one, readers find it out.
                        data, after = re.sub(rb"<dimension [^>]*>", b"", data, count=1), b"</sheetData>"
                    gap = data.index(after)
                    member.write(data[:gap])
                    for rows, xml in body.pieces():
                        member.write(xml)
                        done += rows
                        progress(f"Writing {body.sheet.title}", done / total)
                    data = data[gap:]
                member.write(data)
    progress("Saving", 1)
