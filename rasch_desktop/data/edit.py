"""What the grid does to a dataset. Edits return a new dataset that shares the untouched columns."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from rasch_desktop.arrays import Bools, Ints
from rasch_desktop.data.codes import number
from rasch_desktop.data.columns import narrow
from rasch_desktop.data.dataset import Column, Dataset
from rasch_desktop.data.layout import Layout
from rasch_desktop.errors import Refusal

T = TypeVar("T")
_SORTING_BYTES = 2**27


def with_cells(dataset: Dataset, cells: Iterable[tuple[int, int, str]]) -> Dataset:
    """Set each (row, column, text)."""
    edits: dict[int, dict[int, str]] = defaultdict(dict)
    for row, position, text in cells:
        edits[position][row] = text.strip()
    columns = list(dataset.columns)
    for position, texts in edits.items():
        column = columns[position]
        places = {text: place for place, text in enumerate(column.texts)}
        index = column.index.astype(np.int32)
        index[list(texts)] = [places.setdefault(text, len(places)) for text in texts.values()]
        columns[position] = _compact(replace(column, texts=tuple(places), index=index))
    return replace(dataset, columns=tuple(columns))


def with_column_name(dataset: Dataset, position: int, name: str) -> Dataset:
    name, columns = name.strip(), list(dataset.columns)
    if not name:
        raise Refusal("A column needs a name.")
    if name != columns[position].name and name in dataset.by_name:
        raise Refusal(f"There is already a column named {name}.")
    columns[position] = replace(columns[position], name=name)
    return replace(dataset, columns=tuple(columns))


def renamed(by_name: Mapping[str, T], old: str, new: str) -> dict[str, T]:
    return {new if name == old else name: value for name, value in by_name.items()}


def layout_renamed(layout: Layout, old: str, new: str) -> Layout:
    """The layout that goes with `with_column_name`."""
    return replace(
        layout,
        roles=renamed(layout.roles, old, new),
        codings=renamed(layout.codings, old, new),
        item_missing=renamed(layout.item_missing, old, new),
        keys=renamed(layout.keys, old, new),
        labels=renamed(layout.labels, old, new),
        reversed_items=tuple(new if name == old else name for name in layout.reversed_items),
    )


def sort_order(column: Column, descending: bool = False) -> Ints:
    """Rows by number, then by text; empty cells come last either way, and ties keep their order."""
    # In NumPy, since Python's own sort would hold up the window for seconds over a million names.
    found = (None if text[:1].isalpha() else number(text) for text in column.texts)
    values = np.fromiter((np.inf if value is None else value for value in found), float)
    longest = max((len(text.encode()) for text in column.texts), default=0)
    width = min(longest, _SORTING_BYTES // max(len(values), 1)) + 1
    words = np.fromiter((text.strip().casefold().encode() for text in column.texts), f"S{width}")
    ranks = np.where(
        np.isfinite(values),
        np.unique(values, return_inverse=True)[1],
        np.unique(words, return_inverse=True)[1] + len(values),
    )
    ranks = np.where(words == b"", 2 * len(values), 2 * len(values) - 1 - ranks if descending else ranks)
    return np.argsort(narrow(ranks, 2 * len(values) + 1)[column.index], kind="stable")


def matches(column: Column, text: str) -> Bools:
    """The rows whose cell contains the text, in any letter case."""
    wanted = text.strip().casefold()
    return np.array([bool(wanted) and wanted in cell.casefold() for cell in column.texts], bool)[column.index]


def find(
    dataset: Dataset,
    text: str,
    after: tuple[int, int] = (0, -1),
    order: Ints | None = None,
    backwards: bool = False,
) -> tuple[int, int] | None:
    """The next matching (row, column) in reading order, wrapping round. Rows count as shown under `order`."""
    width = len(dataset.columns)
    start, size, direction = after[0] * width + after[1], len(dataset) * width, -1 if backwards else 1
    nearest = size
    for position, column in enumerate(dataset.columns):
        found = matches(column, text)
        cells = np.flatnonzero(found if order is None else found[order]) * width + position
        nearest = int((((cells - start) * direction - 1) % size).min(initial=nearest))
    return None if nearest == size else divmod((start + direction * (nearest + 1)) % size, width)


def _compact(column: Column) -> Column:
    used, index = np.unique(column.index, return_inverse=True)
    return replace(
        column, texts=tuple(column.texts[k] for k in used.tolist()), index=narrow(index, len(used))
    )
