"""How large a zipped workbook really is, found before the reader lays its sheets out in memory."""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple
from xml.etree import ElementTree

from rasch_desktop.data.limits import MAX_BYTES, MAX_RESPONSES
from rasch_desktop.errors import Refusal
from rasch_desktop.formats.cells import STAGE
from rasch_desktop.progress import Progress

_PIECE = 1 << 19
# The reader takes 32 bytes for every cell of the range, filled or not.
_ALWAYS_FITS = 10_000_000
_SPARSEST = 100

_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^>]*?\s)??r=["']([A-Z]+)(\d+)[^>]*(?<!/)>""")
_ODS_PART = re.compile(rb"<(table:table|/?table:table-row)(\s[^>]*|/)?>")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d+)""")


class Stretch(NamedTuple):
    """Some cells of a row in an OpenDocument file."""

    sheet: int
    rows: range
    """Counted from 1. A row may be written once for many that are alike."""
    left: int
    """The columns before it."""
    xml: bytes


def check_archive(name: str, data: bytes, progress: Progress) -> dict[str, Refusal]:
    """Refuse a workbook that is too large to open; give the objection to each sheet too large to read."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if (size := sum(entry.file_size for entry in archive.infolist())) > MAX_BYTES:
            raise Refusal(f"{name} unpacks to {size / MAX_BYTES:.1f} GB; the most that can be read is 1 GB.")
        if "content.xml" in archive.namelist():
            # All sheets of an OpenDocument file are laid out on opening it.
            for extent in _ods_extents(pieces(archive, "content.xml", progress)):
                if objection := _objection(f"A sheet of {name}", *extent):
                    raise objection
            return {}
        return {
            sheet: objection
            for sheet, part in xlsx_parts(archive).items()
            if (
                objection := _objection(
                    f"Sheet {sheet} of {name}", *_xlsx_extent(pieces(archive, part, progress))
                )
            )
        }


def _objection(sheet: str, rows: int, columns: int, filled: int) -> Refusal | None:
    if rows * columns <= min(max(_ALWAYS_FITS, _SPARSEST * filled), MAX_RESPONSES):
        return None
    return Refusal(
        f"{sheet} reaches row {rows:,} and column {columns:,}, which is too large to read. "
        "Delete any stray cells far from the data, or save the data as CSV."
    )


def pieces(archive: zipfile.ZipFile, part: str, progress: Progress) -> Iterator[bytes]:
    """The XML in pieces that end between tags, and if they can between rows."""
    with archive.open(part) as file:
        rest = b""
        while piece := file.read(_PIECE):
            progress(STAGE, None)
            whole, end, rest = (rest[-_PIECE:] + piece).rpartition(b"row>" if b"row>" in piece else b">")
            yield whole + end
        yield rest


def xlsx_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {
        link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/").removeprefix("xl/") for link in links
    }
    return {
        sheet.attrib["name"]: targets[value]
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for attribute, value in sheet.items()
        if attribute.endswith("}id") and value
    }


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**k for k, letter in enumerate(letters[::-1]))


def _xlsx_extent(xml: Iterator[bytes]) -> tuple[int, int, int]:
    """From the cells themselves: the declared range is often far too large, and may be too small."""
    rows = columns = filled = 0
    for piece in xml:
        if cells := _FILLED_CELL.findall(piece):
            filled += len(cells)
            rows = max(rows, *map(int, {row for _, row in cells}))
            for letters in {column for column, _ in cells}:
                columns = max(columns, column_number(letters))
    return rows, columns, filled


def ods_stretches(xml: Iterator[bytes]) -> Iterator[Stretch]:
    sheet, rows, left, within = -1, range(1, 1), 0, False
    for piece in xml:
        parts = [b"", b"", *_ODS_PART.split(piece)]
        for tag, attributes, cells in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            if tag == b"table:table":
                sheet, rows = sheet + 1, range(1, 1)
            elif tag == b"table:table-row":
                rows, left = range(rows.stop, rows.stop + 1 + _repeats(attributes or b"")), 0
            within = tag == b"table:table-row" if tag else within
            if within:
                yield Stretch(sheet, rows, left, cells)
        left += ods_width(parts[-1])


def ods_width(cells: bytes) -> int:
    return cells.count(b"<table:table-cell") + cells.count(b"<table:covered-table-cell") + _repeats(cells)


def _repeats(xml: bytes) -> int:
    counts = _ODS_REPEAT.findall(xml)
    return sum(map(int, counts)) - len(counts)


def _ods_extents(xml: Iterator[bytes]) -> Iterator[tuple[int, int, int]]:
    for _, stretches in groupby(ods_stretches(xml), attrgetter("sheet")):
        rows = columns = filled = 0
        for each in stretches:
            if (last := each.xml.rfind(b"value")) >= 0:
                width = each.left + ods_width(each.xml[: each.xml.find(b">", last)])
                rows, columns = each.rows.stop - 1, max(columns, width)
                filled += each.xml.count(b"office:value-type")
        yield rows, columns, filled
