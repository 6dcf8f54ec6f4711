"""Each item's cells, whichever form the table has."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rasch_desktop.arrays import Ints
from rasch_desktop.data.codes import key
from rasch_desktop.data.columns import levels
from rasch_desktop.data.dataset import Column, Dataset
from rasch_desktop.data.layout import Layout, Role
from rasch_desktop.data.limits import MAX_ITEMS
from rasch_desktop.data.quoting import named
from rasch_desktop.errors import Refusal
from rasch_desktop.words import listed


@dataclass(frozen=True, eq=False)
class ItemCells:
    name: str
    column: Column
    rows: Ints | slice
    """The item's rows of the column: all of them in a wide table."""

    @property
    def index(self) -> Ints:
        return self.column.index[self.rows]

    def counts(self) -> Iterator[tuple[int, str, int]]:
        """The place in the column's texts, the text and the count of everything that was entered."""
        counts = np.bincount(self.index)
        for place in np.flatnonzero(counts).tolist():
            yield place, self.column.texts[place], int(counts[place])

    def cell(self, dataset: Dataset, code: str) -> str:
        """Where the code is first found, for a message."""
        places = [place for place, text, _ in self.counts() if key(text) == key(code)]
        line = dataset.lines[self.rows][np.isin(self.index, places).argmax()]
        item = "" if isinstance(self.rows, slice) else f" (item {named(self.name)})"
        return f"column {named(self.column.name)}, row {line}{item}"


def columns_in(dataset: Dataset, layout: Layout, *roles: Role) -> list[Column]:
    return [column for column in dataset.columns if layout.roles.get(column.name) in roles]


def is_long(layout: Layout) -> bool:
    return bool(layout.columns(Role.ITEM_NAME, Role.RESPONSE))


def item_cells(dataset: Dataset, layout: Layout) -> list[ItemCells]:
    """The items in input order; none if the roles do not say where they are."""
    names, responses = columns_in(dataset, layout, Role.ITEM_NAME), columns_in(dataset, layout, Role.RESPONSE)
    if len(names) != 1 or len(responses) != 1:
        columns = columns_in(dataset, layout, Role.ITEM)
        _check_count(len(columns))
        return [ItemCells(column.name, column, slice(None)) for column in columns]
    items = levels(names[0])
    _check_count(len(items.texts))
    rows = np.split(np.argsort(items.index, kind="stable"), np.cumsum(np.bincount(items.index))[:-1])
    return [ItemCells(name, responses[0], own) for name, own in zip(items.texts, rows, strict=True) if name]


def missing_keys(layout: Layout, item: str) -> frozenset[str]:
    return frozenset(map(key, ("", *layout.missing, *layout.item_missing.get(item, ()))))


def check_names(dataset: Dataset, layout: Layout) -> None:
    if unknown := [name for name in layout.roles if name not in dataset.by_name]:
        raise Refusal(
            f"{dataset.name} has no column named {listed(unknown)}. "
            f"Its columns are {listed(list(dataset.by_name), 12)}."
        )


def _check_count(items: int) -> None:
    if items > MAX_ITEMS:
        raise Refusal(f"There are {items:,} items; the most that can be analysed is {MAX_ITEMS:,}.")
