"""A table of results, as every pane and exporter sees it."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rasch_desktop.arrays import Bools, Floats, Ints

FLAG, HOLDS = "⚑", "✓"


@dataclass(frozen=True, eq=False)
class Field:
    """One column. Numbers are a float or integer array with NaN for no value; text is an object array."""

    name: str
    """The stable name in CSV files and data frames."""
    heading: str
    help: str
    values: NDArray[Any]
    decimals: int = 2
    flagged: Bools | None = None
    """Cells to draw attention to, with `FLAG` as well as colour. A footnote says why."""
    shown: dict[str, str] = field(default_factory=dict)
    """Words to show in place of stable names, which files keep."""
    least: float | None = None
    """A value below this is shown as less than it. Files keep the value."""

    @property
    def numeric(self) -> bool:
        return self.values.dtype != object

    def text(self, row: int) -> str:
        """The cell in characters that a spreadsheet reads. An object array may mix numbers with text."""
        value = self.values.item(row)
        if isinstance(value, str):
            return self.shown.get(value, value)
        if isinstance(value, int | np.integer):
            return str(value)
        if self.least is not None and value < self.least:
            return f"<{self.least:.{self.decimals}f}"
        return "" if math.isnan(value) else f"{value:z.{self.decimals}f}"

    def display(self, row: int) -> str:
        """The cell for the eye: with its flag, and a true minus sign as in the figures."""
        text = self.text(row) if isinstance(self.values[row], str) else self.text(row).replace("-", "−")
        return f"{FLAG} {text}" if self.flagged is not None and self.flagged[row] else text


def p_field(name: str, heading: str, meaning: str, p: Floats, flagged: Bools | None = None) -> Field:
    return Field(name, heading, meaning, p, 4, flagged, least=0.0001)


def df_and_p(rows: int, row: int, df: int, p: float, meaning: str) -> tuple[Field, Field]:
    """The degrees of freedom and p of the one test in a list of statistics."""
    degrees, chance = np.full((2, rows), np.nan)
    degrees[row], chance[row] = df, p
    return Field("df", "df", "The test's degrees of freedom.", degrees, 0), p_field("p", "p", meaning, chance)


@dataclass(frozen=True, eq=False)
class Table:
    id: str
    title: str
    fields: tuple[Field, ...]
    notes: tuple[str, ...] = ()
    links: dict[int, Ints] = field(default_factory=dict)
    """For linked selection: by position of the facet, the element that each row is about (−1 for none)."""
    prose: bool = False
    """Rows are paragraphs: fields `topic`, `text` and, optionally, `evidence` (the id of an output, or empty)."""

    def __len__(self) -> int:
        return len(self.fields[0].values)

    def __getitem__(self, name: str) -> NDArray[Any]:
        return {column.name: column.values for column in self.fields}[name]

    def taken(self, rows: Ints) -> "Table":
        fields = tuple(
            replace(
                each, values=each.values[rows], flagged=None if each.flagged is None else each.flagged[rows]
            )
            for each in self.fields
        )
        return replace(self, fields=fields, links={facet: at[rows] for facet, at in self.links.items()})


def texts(values: Any) -> NDArray[Any]:
    """A text column's values."""
    return np.fromiter(values, dtype=object)
