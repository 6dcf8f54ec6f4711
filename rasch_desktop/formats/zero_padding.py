"""Numbers that a format such as 0000 shows with leading zeros, which the sheet reader does not report."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from xml.etree import ElementTree

from rasch_desktop.formats.extent import column_number, ods_stretches, ods_width, pieces, xlsx_parts
from rasch_desktop.progress import Progress

_STYLES = "xl/styles.xml"
_SHOWN_PADDED = re.compile(rb"><text:p>(0\d{1,19})</text:p></table:table-cell>")
_Cell = tuple[int, int, int]
"""Its row, its column counted from 0, and how many digits it shows."""


def padded_cells(
    data: bytes, sheet: str, number: int, progress: Progress
) -> dict[int, list[tuple[int, int]]]:
    """By row, the column and digits of each such cell in the sheet of that name and number."""
    padded = defaultdict(list)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        is_ods = "content.xml" in archive.namelist()
        cells = _in_ods(archive, number, progress) if is_ods else _in_xlsx(archive, sheet, progress)
        for row, column, digits in cells:
            padded[row].append((column, digits))
    return padded


def _in_ods(archive: zipfile.ZipFile, sheet: int, progress: Progress) -> Iterator[_Cell]:
    """Each cell also holds its text as shown."""
    if not any(map(_SHOWN_PADDED.search, pieces(archive, "content.xml", progress))):
        return
    for each in ods_stretches(pieces(archive, "content.xml", progress)):
        done, column = 0, each.left
        for found in _SHOWN_PADDED.finditer(each.xml) if each.sheet == sheet else ():
            start = each.xml.rfind(b"<", 0, found.start())
            first = column + ods_width(each.xml[done:start])
            done, column = found.end(), first + ods_width(each.xml[start : found.end()])
            yield from product(each.rows, range(first, column), [len(found[1])])


def _in_xlsx(archive: zipfile.ZipFile, sheet: str, progress: Progress) -> Iterator[_Cell]:
    if _STYLES not in archive.namelist() or not (digits := _digits_by_style(archive.read(_STYLES))):
        return
    styled = re.compile(rb"""[<:]c(?=[^>]*\ss="(%b)")\s[^>]*?\br="([A-Z]+)(\d+)""" % b"|".join(digits))
    for piece in pieces(archive, xlsx_parts(archive)[sheet], progress):
        for style, letters, row in styled.findall(piece):
            yield int(row), column_number(letters) - 1, digits[style]


def _digits_by_style(styles: bytes) -> dict[bytes, int]:
    root = ElementTree.fromstring(styles)
    digits = {
        entry.get("numFmtId"): len(code)
        for entry in root.iterfind("{*}numFmts/{*}numFmt")
        if re.fullmatch(r"[0#]{2,20}", code := entry.get("formatCode", "").lstrip("#"))
    }
    formats = (entry.get("numFmtId") for entry in root.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % style: digits[id] for style, id in enumerate(formats) if id in digits}
