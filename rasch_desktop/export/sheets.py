"""The layout of each kind of sheet in the workbook."""

import io
import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import count

import numpy as np
import PIL.Image
from openpyxl.cell import Cell
from openpyxl.chart import ScatterChart
from openpyxl.drawing.image import Image
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.xml.functions import fromstring

from rasch_desktop.export.cells import (
    HEADING,
    LINK,
    NOTE,
    PARAGRAPH,
    SUBHEADING,
    TITLE,
    Look,
    put,
    row_height,
    wrapped_lines,
)
from rasch_desktop.export.charts import ChartData, chart_xml
from rasch_desktop.export.table_rows import WIDEST, TableRows, alignment
from rasch_desktop.results.figure import Figure
from rasch_desktop.results.lettering import text_height, text_width
from rasch_desktop.results.page import Area, room_below, room_left
from rasch_desktop.results.prose import headings
from rasch_desktop.results.table import Field, Table

TOP = 3
"""The row of the headings, under the title and the link to the contents."""
_PAGE_WIDTH = 95  # characters across an upright page
_SHEET_DPI = 96
_TALLEST_ROW = 545  # pixels
_SPAN = 4
"""Columns under a chart. LibreOffice does not shrink a single column to fit the page."""


def begin(sheet: Worksheet, title: str, contents: Worksheet | None) -> None:
    put(sheet["A1"], title, TITLE)
    sheet.row_dimensions[1].height = 28
    if contents is not None:
        _link(sheet["A2"], "Contents", contents)
    sheet.row_dimensions[2].height = 22
    sheet.sheet_view.showGridLines = False
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    sheet.page_setup.fitToHeight = 0
    sheet.page_margins = PageMargins(left=0.6, right=0.6, top=0.6, bottom=0.8, footer=0.4)
    sheet.oddFooter.left.text, sheet.oddFooter.right.text = "&A", "Page &P of &N"


def contents_sheet(sheet: Worksheet, byline: str, entries: list[tuple[str, str, str, Worksheet]]) -> None:
    """`entries` holds each sheet's section (if any), its title and what kind of thing it shows."""
    _set_widths(sheet, [70, 26])
    put(sheet["A2"], byline, NOTE)
    for column, heading in enumerate(("Contents", ""), 1):
        put(sheet.cell(TOP, column), heading, HEADING)
    sheet.row_dimensions[TOP].height = 21
    row, above = TOP, ""
    for section, title, kind, target in entries:
        row += 1
        if section != above:
            put(sheet.cell(row, 1), section, replace(SUBHEADING, vertical="bottom"))
            _set_height(sheet, row, 1, padding=12)
            row, above = row + 1, section
        _link(sheet.cell(row, 1), title, target, replace(LINK, ruled=True, wrap=True, vertical="center"))
        put(sheet.cell(row, 2), kind, replace(PARAGRAPH, colour=NOTE.colour))
        _set_height(sheet, row, wrapped_lines(title, 70))


def prose_sheet(sheet: Worksheet, table: Table, targets: dict[str, Worksheet]) -> None:
    """`targets` holds the sheets that evidence may point to, by output id."""
    has_evidence = any(field.name == "evidence" for field in table.fields)
    evidence = [targets.get(name) for name in table["evidence"]] if has_evidence else [None] * len(table)
    # LibreOffice never wraps a link.
    longest_link = max((len(target.title) for target in evidence if target), default=0)
    widths: list[float] = [22, 68, longest_link + 3] if longest_link else [22, 80]
    _set_widths(sheet, widths)
    sheet.page_setup.orientation = "portrait"
    for row, (topic, text, target) in enumerate(
        zip(headings(table), table["text"], evidence, strict=True), TOP
    ):
        put(sheet.cell(row, 1), topic, replace(PARAGRAPH, bold=True, colour=SUBHEADING.colour))
        put(sheet.cell(row, 2), text, PARAGRAPH)
        if target is not None:
            look = replace(LINK, ruled=True, vertical="center", indent=1)
            _link(sheet.cell(row, 3), target.title, target, look)
        elif longest_link:
            PARAGRAPH.apply(sheet.cell(row, 3))
        _set_height(
            sheet, row, max(wrapped_lines(topic, widths[0] - 3), wrapped_lines(text, widths[1])), padding=12
        )
    _paragraphs(sheet, TOP + len(table) + 1, table.notes, widths)


def table_sheet(sheet: Worksheet, table: Table, rows: range) -> TableRows:
    """Everything around the table's `rows`, which are written when the workbook is saved."""
    widths = [_width(field) for field in table.fields]
    _set_widths(sheet, widths)
    for column, field in enumerate(table.fields, 1):
        # The filter's button covers the right of a heading.
        side = alignment(field)
        indent = 2 if side == "right" else int(column > 1)
        put(sheet.cell(TOP, column), field.heading, replace(HEADING, align=side, indent=indent))
    headings = (
        wrapped_lines(field.heading, width - 3) for field, width in zip(table.fields, widths, strict=True)
    )
    _set_height(sheet, TOP, max(headings))
    sheet.freeze_panes = f"{'B' if widths[0] <= 40 else 'A'}{TOP + 1}"
    sheet.auto_filter.ref = f"A{TOP}:{get_column_letter(len(widths))}{TOP + len(rows)}"
    sheet.print_title_rows = f"{TOP}:{TOP}"

    row = TOP + len(rows) + 1
    put(sheet.cell(row, 1), "" if rows else "This table has no rows.", Look())
    if len(rows) > 25:
        _link(sheet["B2"], "Notes", sheet, row=row + 1)
    explanations = [f"{field.heading}: {field.help}" for field in table.fields if field.help]
    for heading, paragraphs in (("Notes", table.notes), ("Columns", explanations)):
        if paragraphs:
            put(sheet.cell(row + 1, 1), heading, SUBHEADING)
            row = _paragraphs(sheet, row + 2, paragraphs, widths)
    return TableRows(sheet, table.fields, rows, TOP + 1)


def figure_sheet(sheet: Worksheet, png: bytes) -> None:
    picture = Image(io.BytesIO(png))
    shrink = _SHEET_DPI / PIL.Image.open(io.BytesIO(png)).info["dpi"][0]
    picture.width, picture.height = picture.width * shrink, picture.height * shrink
    # Printing fits whole cells to the page, so these cover the picture.
    columns, rows = math.ceil(picture.width / 64), math.ceil(picture.height / 20)
    _set_widths(sheet, [64 / 7] * columns)
    sheet.print_area = f"A1:{get_column_letter(columns)}{TOP + rows}"
    sheet.add_image(picture, f"A{TOP}")
    sheet.page_setup.orientation = "landscape" if picture.width > 1.2 * picture.height else "portrait"
    # A long figure would be unreadable on one page.
    sheet.page_setup.fitToHeight = math.ceil(picture.height / picture.width / 2)


def chart_sheet(sheet: Worksheet, figure: Figure, data: ChartData) -> None:
    """A row of the sheet for each row of panels, so that no page break cuts a chart."""
    columns = figure.columns
    rows = [figure.panels[start : start + columns] for start in range(0, len(figure.panels), columns)]
    lefts = [max(room_left(row[n]) for row in rows if n < len(row)) + 10 for n in range(columns)]
    widths = [left + panel.width + 14 for left, panel in zip(lefts, rows[0], strict=False)]
    explained: set[str] = set()
    for number, row in enumerate(rows):
        # A legend stands where a name is first met.
        keys = []
        for n, panel in enumerate(row):
            names = {mark.name for mark in panel.marks if mark.name}
            lines = math.ceil(sum(text_width(name) + 45 for name in names) / widths[n])
            keys.append(18 * lines + 6 if names - explained else 0)
            explained |= names
        above = max(keys) + max(text_height(panel.title) for panel in row) + 16
        below = max(map(room_below, row)) + 12
        height = min(above + max(panel.height for panel in row) + below, _TALLEST_ROW)
        sheet.row_dimensions[TOP + number].height = height * 0.75
        for n, panel in enumerate(row):
            plot = Area(
                lefts[n] / widths[n],
                above / height,
                1 - (lefts[n] + 14) / widths[n],
                1 - (above + below) / height,
            )
            legend = Area(0, (above - keys[n] - 2) / height, 1, keys[n] / height) if keys[n] else None
            chart = _Chart(chart_xml(figure.title, panel, plot, legend, data))
            corners = (AnchorMarker(col=_SPAN * (n + step), row=TOP - 1 + number + step) for step in (0, 1))
            sheet.add_chart(chart, TwoCellAnchor("oneCell", *corners))
    characters = [width / 7 / _SPAN for width in widths for _ in range(_SPAN)]
    _set_widths(sheet, characters)
    sheet.page_setup.orientation = "landscape" if len(rows) == 1 else "portrait"
    end = _paragraphs(sheet, TOP + len(rows), figure.notes, characters, len(characters))
    sheet.print_area = f"A1:{get_column_letter(len(characters))}{end}"


class _Chart(ScatterChart):
    def __init__(self, xml: str) -> None:
        self._xml = xml

    def _write(self) -> object:
        return fromstring(self._xml)


def _link(cell: Cell, text: str, target: Worksheet, look: Look = LINK, row: int = 1) -> None:
    put(cell, text, look)
    cell.hyperlink = Hyperlink(cell.coordinate, location=f"{quote_sheetname(target.title)}!A{row}")


def _paragraphs(sheet: Worksheet, row: int, texts: Iterable[str], widths: list[float], span: int = 0) -> int:
    """Wrap each text across the columns that make a readable line. Returns the next free row."""
    span = span or int(np.searchsorted(np.cumsum(widths), _PAGE_WIDTH)) + 1
    widths = widths[:span]
    while sum(widths) < 70:
        widths.append(sheet.column_dimensions[get_column_letter(len(widths) + 1)].width)
    for text in texts:
        put(sheet.cell(row, 1), text, NOTE)
        if len(widths) > 1:
            sheet.merge_cells(start_row=row, end_row=row, start_column=1, end_column=len(widths))
        _set_height(sheet, row, wrapped_lines(text, sum(widths) * 1.1), padding=1)
        row += 1
    return row


def _width(field: Field) -> float:
    """In characters: enough for the longest cell, and for the heading on two lines."""
    if field.numeric:
        finite = np.flatnonzero(np.isfinite(field.values))
        ends = (np.argmin, np.argmax) if finite.size else ()
        longest = max((len(field.text(finite[end(field.values[finite])])) for end in ends), default=0)
    else:
        rows = dict(zip(field.values.tolist(), count())).values()  # One for each value.
        longest = max((len(field.text(row)) for row in rows), default=0)
    heading = max([len(field.heading) / 2, *map(len, field.heading.split())])
    return min(max(longest * 1.1 + 5, heading + 5, 9), WIDEST)


def _set_widths(sheet: Worksheet, widths: list[float]) -> None:
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.page_setup.orientation = "landscape" if sum(widths) > _PAGE_WIDTH * 1.2 else "portrait"


def _set_height(sheet: Worksheet, row: int, lines: int, padding: int = 6) -> None:
    """Excel does not fit the height of merged cells, and never pads."""
    sheet.row_dimensions[row].height = row_height(lines, padding)
