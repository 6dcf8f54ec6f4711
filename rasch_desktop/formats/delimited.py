"""CSV, TSV and pasted text."""

import csv
import io
import locale
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from rasch_desktop.errors import Refusal
from rasch_desktop.formats.cells import STAGE, Cells, blocks, check_size, gather
from rasch_desktop.progress import Progress

DELIMITERS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Vertical bar", " ": "Space"}
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "mac-roman": "Western European (Mac)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
    "cp949": "Korean (Windows-949)",
}
"""What the user can choose from."""

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_SAMPLE = 4_000
_PIECE = 1 << 18


def decode(name: str, data: bytes, encoding: str | None) -> tuple[str, str]:
    import chardet

    # Excel saves text in the computer's own code page. With any second one on offer, chardet misreads Größe or Niño.
    own = locale.getencoding().replace("cp936", "gb18030")
    candidates = (*_UNICODE, own if own in ENCODINGS and own not in _UNICODE else "cp1252")
    encoding = (
        encoding
        or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=candidates, compat_names=False)[
            "encoding"
        ]
    )
    if encoding is None:
        raise _not_a_table(name)
    try:
        return data.decode(encoding), "utf-8" if encoding in ("ascii", "utf-8-sig") else encoding
    except (UnicodeError, LookupError) as error:
        raise Refusal(
            f"{name} cannot be read as {encoding} text ({error}). Choose another encoding."
        ) from error


def check_text(name: str, text: str) -> None:
    if "\0" in text or re.match(
        r"\ufeff?\s*(%PDF|<\?xml|<!doctype|<html|<table|\{\\rtf|\[?\s*\{\s*\")", text, re.IGNORECASE
    ):
        raise _not_a_table(name)


def read_delimited(name: str, text: str, delimiter: str | None, progress: Progress) -> tuple[Cells, str]:
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    if declared := re.match(r'"?sep=(.)"?[^\w\r\n]*?(?=[\r\n])', text, re.IGNORECASE):
        text, delimiter = text[declared.end() :], delimiter or declared[1]
    delimiter = delimiter or _delimiter(text)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise Refusal(f"{delimiter!r} cannot separate columns: give one character, such as a comma.")
    cells = gather(name, blocks(_rows(name, text, delimiter, progress)), progress)
    return replace(cells, ends_abruptly=not text.endswith(("\n", "\r"))), delimiter


def _not_a_table(name: str) -> Refusal:
    return Refusal(
        f"{name} is not a table of data. Open a text file, a spreadsheet, or an SPSS, Stata or SAS file."
    )


def _delimiter(text: str) -> str:
    import clevercsv

    lines = (_shortened(line, _SAMPLE // 4) for line in text[:_PIECE].splitlines()[:40])
    sample = _shortened("\n".join(lines), _SAMPLE)
    dialect = clevercsv.Detector().detect(sample, delimiters=list(DELIMITERS))
    return (dialect and dialect.delimiter) or ","  # A single column has none.


def _shortened(text: str, length: int) -> str:
    """Any quotation that the cut leaves open is closed."""
    return text[:length] + '"' * (len(text) > length and text.count('"', 0, length) % 2)


def text_lines(text: str, progress: Progress) -> Iterator[str]:
    return chain.from_iterable(text_pieces(text, progress))


def text_pieces(text: str, progress: Progress) -> Iterator[io.StringIO]:
    """Whole lines, however they end. In pieces, because StringIO holds four bytes for each character."""
    start = 0
    while start < len(text):
        progress(STAGE, start / len(text))
        stop = text.find("\n", start + _PIECE) + 1 or len(text)
        yield io.StringIO(text[start:stop], newline=None)
        start = stop


def _rows(name: str, text: str, delimiter: str, progress: Progress) -> Iterator[tuple[list[str], int]]:
    if len(text) > 100 * _PIECE and '"' not in text:
        # Without quotation marks the size can be counted, so a file past the limits is refused unread.
        height = max(text.count("\n"), 1)
        check_size(name, height, text.count(delimiter) // height + 1 if delimiter != " " else 1)
    lines = text_lines(text, progress)
    reader = csv.reader(
        map(str.strip, lines) if delimiter == " " else lines,
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for row in reader:
            yield row, line
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(
            f"Row {line} of {name} has a quotation mark that is misplaced or never closed. "
            "The file may be cut short; correct the row or export it again."
        ) from error
