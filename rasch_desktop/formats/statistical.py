"""SPSS, Stata and SAS files, with their labels and declared missing values."""

import io
import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from rasch_desktop.arrays import Ints
from rasch_desktop.data.codes import key
from rasch_desktop.data.columns import narrow
from rasch_desktop.data.dataset import Column, Dataset
from rasch_desktop.errors import Refusal
from rasch_desktop.formats.cells import STAGE, cell_text, check_size, read_bytes
from rasch_desktop.progress import Progress
from rasch_desktop.words import listed

STATISTICAL_SUFFIXES = (".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt")
CATALOGUE_SUFFIX = ".sas7bcat"

_SIGNATURES = {
    "sav": rb"\$FL[23]@\(#\)",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
    "por": rb".{0,200}ASCII SPSS PORT FILE",
}
_PROGRAMS = {"sav": "SPSS", "por": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xport": "SAS"}
_PIECE_CELLS = 1 << 20
_ZERO_PADDED = re.compile(r"[NZ](\d\d?)\.?0?|%0(\d\d?)\.0f")


def statistical_kind(data: bytes) -> str | None:
    return next((kind for kind, mark in _SIGNATURES.items() if re.match(mark, data, re.DOTALL)), None)


def find_catalogue(path: Path) -> Path | None:
    """SAS keeps value labels in a second file, named after the data or else `formats`."""
    beside = (path.with_suffix(CATALOGUE_SUFFIX), path.with_name(f"formats{CATALOGUE_SUFFIX}"))
    return next(filter(Path.is_file, beside), None)


def read_statistical(
    name: str, data: bytes, encoding: str | None, catalogue: Path | None, progress: Progress
) -> Dataset:
    import pyreadstat

    kind = statistical_kind(data) or ""
    if kind == "xport" and len(data) % 80:
        # The format has no count of rows, but it does fill its last record.
        raise Refusal(f"{name} is damaged or cut short. Export it again.")
    options: dict[str, Any] = {"output_format": "dict"}
    if kind != "por":
        options["encoding"] = encoding
    if kind not in ("por", "xport"):
        options["user_missing"] = True

    def read(**more: Any) -> Any:
        return getattr(pyreadstat, f"read_{kind}")(io.BytesIO(data), **options, **more)

    try:
        found, meta = _variables(name, read, kind in ("por", "xport"), progress)
        formats = meta.value_labels
        if catalogue:
            formats = pyreadstat.read_sas7bcat(io.BytesIO(read_bytes(catalogue)), encoding, "dict")[
                1
            ].value_labels
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        what = f"{name} with {catalogue.name}" if catalogue else name
        raise Refusal(
            f"{what} could not be read as {_PROGRAMS[kind]} data ({error}). It may be damaged or cut "
            "short, or need another encoding."
        ) from error
    columns = tuple(_column(variable, *cells, meta, formats) for variable, cells in found.items())
    notes = [f"Read as {_PROGRAMS[kind]} data.", *_declarations(columns)]
    if catalogue:
        notes.append(f"Value labels are from {catalogue.name}.")
    if kind in ("por", "xport"):
        notes.append("Codes declared missing in this kind of file are read as empty cells.")
    lines = np.arange(1, len(columns[0].index) + 1, dtype=np.int32)
    return Dataset(name, columns, lines, tuple(notes), drawn_on=(catalogue.name,) if catalogue else ())


def _variables(
    name: str, read: Callable[..., Any], slow_to_skip: bool, progress: Progress
) -> tuple[dict[str, tuple[list[Any], Ints]], Any]:
    """Each variable's distinct values and an index into them. In pieces, as the library gives lists."""
    progress(STAGE, None)
    meta = read(metadataonly=True)[1]
    width, rows, done = len(meta.column_names), meta.number_rows or 0, 0
    check_size(name, rows, width)
    places: dict[str, dict[Any, int]] = {v: defaultdict(count().__next__) for v in meta.column_names}
    parts: dict[str, list[Ints]] = defaultdict(list)
    while width:
        progress(STAGE, min(done / rows, 1) if rows else None)
        # The library passes over all earlier rows for each piece, so the pieces grow.
        limit = max(_PIECE_CELLS // width, done if slow_to_skip else done // 8, 1)
        piece = read(row_offset=done, row_limit=limit)[0]
        height = len(piece[meta.column_names[0]])
        for variable, values in piece.items() if height else ():
            index = np.fromiter(map(places[variable].__getitem__, values), np.int32, height)
            parts[variable].append(narrow(index, len(places[variable])))
        done += height
        check_size(name, done, width)
        if height < limit or done == rows:
            break
    if not done:
        raise Refusal(f"{name} has no rows of data.")
    return {v: (list(places[v]), np.concatenate(parts.pop(v))) for v in meta.column_names}, meta


def _column(name: str, values: list[Any], index: Ints, meta: Any, formats: dict[str, Any]) -> Column:
    numeric = meta.readstat_variable_types[name] != "string"
    written = meta.original_variable_types.get(name) or ""
    padded = _ZERO_PADDED.fullmatch(written)
    text = partial(_text, numeric=numeric, digits=int(padded[1] or padded[2]) if padded else 0)
    ranges = meta.missing_ranges.get(name, ())
    missing = [
        text(value)
        for value in values
        if (numeric and isinstance(value, str))
        or any(
            isinstance(value, str if isinstance(span["lo"], str) else int | float)
            and span["lo"] <= value <= span["hi"]
            for span in ranges
        )
    ]
    labels = formats.get(meta.variable_to_label.get(name) or written.rstrip("0123456789."), {})
    # Trimming can make two values one text.
    places: dict[str, int] = {}
    merged = np.array([places.setdefault(text(value), len(places)) for value in values])
    return Column(
        name,
        tuple(places),
        narrow(merged, len(places))[index],
        label=" ".join((meta.column_names_to_labels.get(name) or "").split()),
        value_labels={key(text(value)): label.strip() for value, label in labels.items() if label.strip()},
        missing=tuple(sorted(filter(None, missing))),
    )


def _text(value: Any, numeric: bool, digits: int) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        # A letter among numbers is one of Stata's or SAS's special missing values, which they write as .a
        return f".{value}" if numeric else value.strip()
    text = cell_text(value)
    if isinstance(value, float) and value % 1 and float(np.float32(min(abs(value), 1e30))) == abs(value):
        # Stata keeps 0.1 in single precision, which would read 0.100000001490116.
        text = str(np.float32(value)) if len(text) > 12 else text
    return text.zfill(digits) if text.isdecimal() else text


def _declarations(columns: tuple[Column, ...]) -> list[str]:
    declaring = defaultdict(list)
    for column in columns:
        for code in column.missing:
            declaring[code].append(column.name)
    sharing = defaultdict(list)
    for code, names in declaring.items():
        sharing[tuple(names)].append(code)
    return [
        f"The file declares {listed(codes, 8)} missing in {listed(names)}."
        for names, codes in list(sharing.items())[:10]
    ]
