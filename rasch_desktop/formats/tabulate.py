"""Finding the table among a file's cells: its header, its rows, and what surrounds them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rasch_desktop.arrays import Bools, Ints
from rasch_desktop.data.codes import means_no_answer, number
from rasch_desktop.data.columns import narrow
from rasch_desktop.data.dataset import Column, Dataset
from rasch_desktop.data.headings import Kind, kind_of
from rasch_desktop.errors import Refusal
from rasch_desktop.formats.cells import STAGE, Cells
from rasch_desktop.formats.surveys import is_import_ids, is_qualtrics_header
from rasch_desktop.progress import Progress
from rasch_desktop.words import counted, listed

NO_HEADER = 0
_HEAD = 60
_SUMMARY = re.compile(
    r"((grand|item|column) )?(totals?|sum|mean|average|median|sd|count|min|max|summe|gesamt):?", re.IGNORECASE
)


@dataclass(frozen=True)
class Found:
    dataset: Dataset
    header_row: int
    empty_lines: tuple[int, ...] = ()
    """The empty rows that were skipped between the header and the last row."""


def tabulate(name: str, cells: Cells, header_row: int | None, progress: Progress) -> Found:
    filled = np.zeros(len(cells.lines), np.int32)
    for places in cells.grid:
        progress(STAGE, None)
        filled += places != 0
    rows: Ints = np.flatnonzero(filled)
    notes = []
    if header_row is None:
        header, top = _find_header(cells, rows[:_HEAD], filled)
    elif header_row == NO_HEADER:
        header, top = None, 0
    elif len(found := rows[cells.lines[rows] == header_row]):
        header, top = int(found[0]), int(found[0]) + 1
    else:
        raise Refusal(f"Row {header_row} of {name} is empty, so it cannot name the columns.")
    if len(above := rows[rows < (top if header is None else header)]):
        notes.append(f"Left out above the table: {_rows(cells, above)}.")
    rows = rows[rows >= top]
    if header is None:
        notes.append("No row names the columns, so they are numbered.")
    elif (again := _copies(cells, header, rows)).any():
        notes.append(f"The header is repeated in {_rows(cells, rows[again])}, which is left out.")
        rows = rows[~again]
    labels = []
    if header is not None and (more := _further_headers(cells, rows)):
        notes.append(f"Left out as a second header, of labels or units: {_rows(cells, rows[:more])}.")
        labels = [] if is_import_ids(cells.row(rows[0])) else cells.row(rows[0])
        top, rows = rows[more - 1] + 1, rows[more:]
    if below := _footer(cells, rows, filled):
        notes.append(f"Left out below the table, as totals or remarks: {_rows(cells, rows[-below:])}.")
        rows = rows[:-below]
    if not len(rows):
        raise Refusal(f"{name} has no rows of data below its first row.")
    headings = _headings(name, cells, header, rows, notes)
    columns = named_columns(cells, headings, rows, notes, progress, labels)
    if _anonymous(columns) and len(spanned := _with_empty_rows(cells, rows, filled)) > len(rows):
        rows, columns = spanned, named_columns(cells, headings, spanned, [], progress, labels)
    empty = np.setdiff1d(top + np.flatnonzero(filled[top : rows[-1]] == 0), rows, assume_unique=True)
    return Found(
        Dataset(name, columns, cells.lines[rows], tuple(notes)),
        NO_HEADER if header is None else int(cells.lines[header]),
        tuple(cells.lines[empty].tolist()),
    )


def _rows(cells: Cells, rows: Ints) -> str:
    return f"{'row' if len(rows) == 1 else 'rows'} {listed([str(line) for line in cells.lines[rows]])}"


def _find_header(cells: Cells, head: Ints, filled: Ints) -> tuple[int | None, int]:
    """The header's row, if any, and the first row after it and any title."""
    for place, row in enumerate(head[:5].tolist()):
        if is_qualtrics_header(cells.row(row)):
            # Its older layout has V1, V2 … above the names of its own columns.
            row = int(head[place - 1]) if place and "V1" in cells.row(head[place - 1]) else row
            return row, row + 1
    at = int((2 * filled[head] > filled[head].max()).argmax())
    # A wordy title, or a row of section names, gives way to a fuller header below it.
    for later in range(at + 1, min(at + 8, len(head) - 1)):
        if filled[head[later]] > filled[head[at]] and _names_columns(
            cells, head[later], head[later + 1 :], 0.1
        ):
            at = later
    if _names_columns(cells, head[at], head[at + 1 :], 0.5):
        return int(head[at]), int(head[at]) + 1
    # A header with few names, or else sparse rows of data, may come before the first full row.
    for row in head[:at][::-1]:
        if filled[row] > 1 and _names_columns(cells, row, head[at:], 0):
            return int(row), int(row) + 1
    return None, int(
        next(row for row in head if row == head[at] or filled[row] > 1 or " " not in "".join(cells.row(row)))
    )


def _names_columns(cells: Cells, row: int, below: Ints, tolerance: float) -> bool:
    """Names are neither numbers nor found again among the data; or else they count the items off."""
    body = set(np.unique(cells.grid[:, below[~_copies(cells, row, below)]]).tolist())
    places = [place for place in cells.grid[:, row].tolist() if place]
    values = [number(cells.texts[place]) for place in places]
    words = [
        cells.texts[p] for p, value in zip(places, values, strict=True) if value is None and p not in body
    ]
    if len(places) - len(words) <= tolerance * len(places):
        return True
    if tolerance < 0.5:
        return False
    if any(kind_of(word) is Kind.PERSON and not re.search(r"\d", word) for word in words):
        return True
    numbers = [value for value in values if value is not None]
    unseen = len(set(places[1:]) - body)
    return len(numbers) > 2 and all(a < b for a, b in pairwise(numbers)) and (unseen > 1 or len(numbers) > 5)


def _further_headers(cells: Cells, rows: Ints) -> int:
    first = [cells.row(row) for row in rows[:2]]
    ids = [place + 1 for place, row in enumerate(first) if is_import_ids(row)]
    return max(ids, default=int(any(map(is_qualtrics_header, first[:1])) or _describes_columns(cells, rows)))


def _describes_columns(cells: Cells, rows: Ints) -> bool:
    """The first row has only words that no other row has, and has them above columns of numbers."""
    if len(rows) < 4:
        return False
    above_numbers, named = 0, bool(cells.grid[0, rows[0]])
    for first, *below in cells.grid[:, rows[:_HEAD]].tolist():
        if first:
            text = cells.texts[first]
            if (
                first in below
                or number(text) is not None
                or (means_no_answer(text) and (named or text != "-"))
            ):
                return False
            above_numbers += any(below) and all(
                number(cells.texts[place]) is not None for place in below if place
            )
    return above_numbers >= (2 if named else 1)


def _copies(cells: Cells, row: int, rows: Ints) -> Bools:
    column = int((cells.grid[:, row] != 0).argmax())
    same = cells.grid[column, rows] == cells.grid[column, row]
    same[same] = (cells.grid[:, rows[same]] == cells.grid[:, [row]]).all(axis=0)
    # A header of numbers could be matched by a real person's answers.
    return same & any(text and number(text) is None for text in cells.row(row))


def _footer(cells: Cells, rows: Ints, filled: Ints) -> int:
    """How many of the last rows are column totals, or remarks set off from the table."""
    length = 0
    for back in range(1, min(len(rows), 10)):
        row = rows[-back]
        column = int((cells.grid[:, row] != 0).argmax())
        first = cells.texts[cells.grid[column, row]]
        if np.count_nonzero(cells.grid[column] == cells.grid[column, row]) > 1:
            break
        # Max is also a name.
        if _SUMMARY.fullmatch(first) and (first.casefold() not in ("max", "min") or length):
            length = back
        elif filled[row] > 1 and not _SUMMARY.fullmatch(first):
            break
        elif filled[row] == 1 and (
            first.count(" ") > 3
            or ": " in first
            or first[0] in "#*`"
            or (" " in first and row - rows[-back - 1] > 1)
        ):
            length = back
    return length


def _headings(name: str, cells: Cells, header: int | None, rows: Ints, notes: list[str]) -> list[str]:
    """A heading for every column of the grid, once it is sure that the rows line up under them."""
    lengths = cells.lengths[rows]
    headings = [""] * len(cells.grid) if header is None else cells.row(header)
    width = int(np.bincount(lengths).argmax() if header is None else cells.lengths[header])
    if (
        header is not None
        and (lengths == width + 1).all()
        and len(np.unique(cells.grid[0, rows])) == len(rows)
        and cells.grid[width, rows].any()
        and kind_of(headings[0]) is not Kind.PERSON
    ):
        notes.append("The header is one name short, as R writes it, so the first column holds the row names.")
        headings, width = ["", *headings[:-1]], width + 1
    if len(over := rows[cells.grid[width:, rows].any(axis=0)]):
        raise Refusal(
            f"Row {cells.lines[over[0]]} of {name} has {cells.lengths[over[0]]} cells, but the table has "
            f"{counted(width, 'column')}. Look there for an extra separator or unquoted text."
        )
    named = max((place + 1 for place, heading in enumerate(headings) if heading), default=width)
    short = rows[lengths < named]
    if cells.ends_abruptly and short.tolist() == [len(cells.lines) - 1] and not name.startswith("Pasted"):
        raise Refusal(
            f"{name} seems cut short: its last row, {cells.lines[-1]}, has {lengths[-1]} of {named} cells. "
            "Export it again, or complete or remove that row."
        )
    if len(short):
        notes.append(f"Cells are lacking in {_rows(cells, short)}; the last columns there count as empty.")
    return headings


def named_columns(
    cells: Cells,
    headings: list[str],
    rows: Ints,
    notes: list[str],
    progress: Progress,
    labels: Sequence[str] = (),
) -> tuple[Column, ...]:
    columns: dict[str, Column] = {}
    taken, repeated = set(headings), []
    copies: dict[str, int] = {}
    renumbered = np.zeros(len(cells.texts), np.int32)
    for position, heading in enumerate(headings):
        progress(STAGE, None)
        places = cells.grid[position].take(rows)
        ordered = np.sort(places)
        used = ordered[np.append(True, ordered[1:] != ordered[:-1])]
        if not heading and not used.any():
            continue
        name = stem = " ".join(heading.split()) or f"Column {len(columns) + 1}"
        while name in columns or (name != stem and name in taken):
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem} ({copies[stem]})"
        if name != stem:
            repeated.append(name)
        renumbered[used] = np.arange(len(used))
        texts = tuple(map(cells.texts.__getitem__, used.tolist()))
        label = " ".join(labels[position].split()) if labels else ""
        columns[name] = Column(name, texts, narrow(renumbered.take(places), len(used)), label)
    if repeated:
        notes.append(f"Repeated column names are numbered to tell them apart: {listed(repeated)}.")
    return tuple(columns.values())


def _anonymous(columns: tuple[Column, ...]) -> bool:
    """No column could name the persons, so they are known by position and an empty row may be one."""
    most = min(12, len(columns[0].index) // 2)
    return all(
        len(column.texts) <= most and kind_of(column.name) not in (Kind.PERSON, Kind.ITEM_NAME)
        for column in columns
    )


def _with_empty_rows(cells: Cells, rows: Ints, filled: Ints) -> Ints:
    inner = np.arange(rows[0], rows[-1])
    return np.union1d(rows, inner[(filled[inner] == 0) & (cells.lengths[inner] > 1)])
