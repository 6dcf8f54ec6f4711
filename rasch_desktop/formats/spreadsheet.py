"""Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from rasch_desktop.errors import Refusal
from rasch_desktop.formats.cells import STAGE, Cells, blocks, cell_text, check_size, gather
from rasch_desktop.formats.extent import check_archive
from rasch_desktop.formats.zero_padding import padded_cells
from rasch_desktop.progress import Progress
from rasch_desktop.words import listed

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""A zip archive (xlsx, ods) and a compound file (xls)."""


def read_spreadsheet(
    name: str, data: bytes, sheet: str | None, progress: Progress
) -> tuple[Cells, str, tuple[str, ...]]:
    """The cells of one sheet, its name, and the names of all."""
    import python_calamine as calamine

    progress(STAGE, None)
    try:
        zipped = data.startswith(SIGNATURES[0])
        oversized = check_archive(name, data, progress) if zipped else {}
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        found = [entry for entry in book.sheets_metadata if entry.typ == calamine.SheetTypeEnum.WorkSheet]
        sheets = tuple(entry.name for entry in found)
        if sheet is not None and sheet not in sheets:
            raise Refusal(f"{name} has no sheet named {sheet}. Its sheets are {listed(sheets, 12)}.")
        visible = [entry.name for entry in found if entry.visible == calamine.SheetVisibleEnum.Visible]
        loaded = []
        for title in [sheet] if sheet is not None else visible or sheets:
            progress(STAGE, None)
            if title in oversized:
                raise oversized[title]
            loaded.append(book.get_sheet_by_name(title, load_merged_cells=False))
        largest = max((entry.height * entry.width for entry in loaded), default=0)
        if not largest:
            raise Refusal(f"Sheet {sheet} of {name} is empty." if sheet else f"{name} is empty.")
        # Cover sheets and code books often come first, and are small beside the data.
        chosen = next(entry for entry in loaded if 2 * entry.height * entry.width > largest)
        check_size(name, chosen.height, chosen.width)
        padded = padded_cells(data, chosen.name, sheets.index(chosen.name), progress) if zipped else {}
    except calamine.PasswordError as error:
        raise Refusal(
            f"{name} is protected by a password. Save a copy without one, and open that."
        ) from error
    except (
        calamine.CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        SyntaxError,
        KeyError,
        EOFError,
        RuntimeError,
    ) as error:
        raise Refusal(
            f"{name} is damaged, cut short or not a spreadsheet. Save or export it again."
        ) from error
    return gather(name, blocks(_rows(chosen, padded, progress)), progress), chosen.name, sheets


def _rows(
    sheet: "CalamineSheet", padded: dict[int, list[tuple[int, int]]], progress: Progress
) -> Iterator[tuple[list[str], int]]:
    # Typed, or TRUE would be taken for the 1 that it equals.
    text = lru_cache(maxsize=1 << 12, typed=True)(cell_text)
    rows: Iterable[Sequence[Any]] = sheet.iter_rows(preserve_errors=True)
    for line, row in enumerate(rows, 1):
        if line % 64 == 1:
            progress(STAGE, line / (sheet.total_height + 1))
        try:
            texts = list(map(text, row))
        except TypeError:  # An error such as #DIV/0! cannot be hashed.
            texts = list(map(cell_text, row))
        for column, digits in padded.get(line, ()):
            # The rows begin at the first column in use.
            place = column - (sheet.start or (0, 0))[1]
            if 0 <= place < len(row) and not isinstance(row[place], str) and texts[place].isdecimal():
                texts[place] = texts[place].zfill(digits)
        yield texts, line
