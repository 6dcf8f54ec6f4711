"""Tables as UTF-8 CSV at full precision, for other programs to read."""

import csv
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rasch_desktop.export.delimited import inert
from rasch_desktop.files import replacing
from rasch_desktop.progress import Progress, silent
from rasch_desktop.results.table import Table

_ROWS_AT_ONCE = 1000


def write_csv(table: Table, path: Path, progress: Progress = silent) -> None:
    with (
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(inert(field.name) for field in table.fields)
        for start in range(0, len(table), _ROWS_AT_ONCE):
            progress(f"Writing {table.title}", start / len(table))
            columns = (_cells(field.values[start : start + _ROWS_AT_ONCE]) for field in table.fields)
            writer.writerows(zip(*columns, strict=True))
        progress("Saving", 1)


def _cells(values: NDArray[Any]) -> list[Any]:
    cells = np.where(values == values, values.astype(object), "").tolist()  # NaN alone differs from itself.
    # Answers repeat, and few texts look like formulas.
    texts = (cell for cell in set(cells) if isinstance(cell, str)) if values.dtype.kind in "OU" else ()
    changed = {text: safe for text in texts if (safe := inert(text)) is not text}
    return [changed.get(cell, cell) for cell in cells] if changed else cells
