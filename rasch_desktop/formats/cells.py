"""Rows of text gathered into one array, before anything is known of their meaning."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rasch_desktop.arrays import Ints
from rasch_desktop.data.columns import narrow
from rasch_desktop.data.limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ITEMS, MAX_RESPONSES
from rasch_desktop.errors import Refusal
from rasch_desktop.files import not_opened
from rasch_desktop.progress import Progress

STAGE = "Reading the file"
_BLOCK_CELLS = 1 << 16


class Block(NamedTuple):
    """Rows laid end to end: a list for each would keep the garbage collector busy."""

    cells: list[str]
    lengths: list[int]
    lines: list[int]
    """Each row's number in the file."""


@dataclass(frozen=True, eq=False)
class Cells:
    texts: list[str]
    """Distinct and trimmed. The first is the empty text."""
    grid: Ints
    """Columns × rows of places in `texts`."""
    lines: Ints
    lengths: Ints
    """How many cells each row had in the file, empty ones included."""
    ends_abruptly: bool = False
    """Text only: the last line has no line end."""

    def row(self, row: int) -> list[str]:
        return [self.texts[place] for place in self.grid[:, row].tolist()]


def read_bytes(path: Path) -> bytes:
    try:
        if (size := path.stat().st_size) > MAX_BYTES:
            raise Refusal(
                f"{path.name} is {size / MAX_BYTES:.1f} GB; the largest file that can be read is 1 GB."
            )
        with path.open("rb") as file:
            # Room is set aside for all that is asked for, and a pipe has no size.
            return file.read(size if path.is_file() else MAX_BYTES)
    except OSError as error:
        raise not_opened(path, error) from error


def cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell:z.0f}" if cell.is_integer() and abs(cell) < 1e18 else f"{cell:.15g}"
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(getattr(cell, "value", cell))


def check_size(name: str, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise Refusal(
            f"{name} has {columns:,} columns; the most that can be analysed is {MAX_ITEMS:,} items."
        )
    # A long table spends three cells on a response; a wide one spends one, and a few columns on other things.
    if rows * columns > MAX_CELLS or (rows - 1) * (columns - 10) > MAX_RESPONSES:
        raise Refusal(
            f"{name} has {rows:,} rows of {columns:,} columns; the most that can be analysed is "
            f"{MAX_RESPONSES:,} responses."
        )


def blocks(rows: Iterable[tuple[Sequence[str], int]]) -> Iterator[Block]:
    """Numbered rows in batches small enough for other threads to get their turn."""
    cells, lengths, lines = block = Block([], [], [])
    for row, line in rows:
        cells += row
        lengths.append(len(row))
        lines.append(line)
        if len(cells) + len(lines) >= _BLOCK_CELLS:
            yield block
            cells, lengths, lines = block = Block([], [], [])
    if lines:
        yield block


def gather(name: str, batches: Iterable[Block], progress: Progress) -> Cells:
    places = _Places()
    parts, lines, lengths, height, width = [], [], [], 0, 0
    for block in batches:
        length = np.array(block.lengths, np.int32)
        height, width = height + len(length), max(width, int(length.max()))
        check_size(name, height, width)
        flat = np.fromiter(map(places.__getitem__, block.cells), np.int32, len(block.cells))
        parts.append(narrow(flat, len(places.texts)))
        lines.append(np.array(block.lines, np.int32))
        lengths.append(length)
    if len(places.texts) == 1:
        raise Refusal(f"{name} is empty.")
    grid, top = np.zeros((width, height), np.result_type(*{part.dtype for part in parts})), 0
    for length in lengths:
        progress(STAGE, None)
        grid[:, top : top + len(length)].T[np.arange(width) < length[:, None]] = parts.pop(0)
        top += len(length)
    return Cells(places.texts, grid, np.concatenate(lines), np.concatenate(lengths))


class _Places(dict[str, int]):
    """Numbers each text when first looked up, so that Python runs only once for each distinct text."""

    def __init__(self) -> None:
        super().__init__({"": 0})
        self.texts = [""]

    def __missing__(self, text: str) -> int:
        if (trimmed := text.strip()) != text:
            place = self[trimmed]
        else:
            place = len(self.texts)
            self.texts.append(text)
        self[text] = place
        return place
