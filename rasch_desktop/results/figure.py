"""A figure, as every pane and exporter sees it: a few kinds of mark, in panels.

Positions are in data units, sizes in pixels of 1/96 inch. All text is plain, and may hold line breaks.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.results.styles import INK, Style

Align = Literal["left", "center", "right"]


@dataclass(frozen=True, eq=False)
class Link:
    """Which elements of a facet a mark's entries stand for."""

    facet: int
    element: Ints
    entry: Ints | None = None
    """For each of `element`, the entry that shows it, where one entry (a bar) holds many. None: one each."""

    def elements(self, entry: int) -> Ints:
        return self.element[[entry] if self.entry is None else self.entry == entry]

    def entries(self, elements: Ints) -> Ints:
        found = np.flatnonzero(np.isin(self.element, elements))
        return found if self.entry is None else np.flatnonzero(np.bincount(self.entry[found]))


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    style: Style = INK
    name: str = ""
    """Its entry in the legend, if any. Marks that share a name share the entry."""
    hover: Callable[[int], str] | None = None
    """The read-out for an entry; a function, so that 100,000 sentences are not written in advance."""
    link: Link | None = None


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """NaN breaks the line."""

    x: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class Points(Mark):
    x: Floats
    y: Floats
    x_interval: tuple[Floats, Floats] | None = None
    y_interval: tuple[Floats, Floats] | None = None
    """Error bars: their lower and upper ends."""


@dataclass(frozen=True, eq=False)
class Boxes(Mark):
    """Filled rectangles: bars, zones, bands and the cells of a heat map."""

    x0: Floats
    x1: Floats
    y0: Floats
    y1: Floats


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A line right across the panel, where the axis `on` reads `at`."""

    on: Literal["x", "y"]
    at: float


@dataclass(frozen=True, eq=False)
class Labels(Mark):
    """Texts centred on `y`. One aligned left or right stands clear of a symbol at the same place."""

    x: Floats
    y: Floats
    texts: Sequence[str]
    align: Align = "left"


@dataclass(frozen=True)
class Axis:
    label: str
    limits: tuple[float, float]
    """Left and right, or bottom and top; they may descend."""
    ticks: tuple[tuple[float, str], ...] | None = None
    """Named positions. None: round numbers. Empty: the direction only lays things out, and does not zoom."""
    whole: bool = False
    """Round numbers are whole numbers, as for counts."""


@dataclass(frozen=True, eq=False)
class Panel:
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    """Later marks lie on top."""
    title: str = ""
    width: float = 640
    height: float = 380
    """The plotting area's natural size."""


@dataclass(frozen=True, eq=False)
class Figure:
    id: str
    title: str
    panels: tuple[Panel, ...]
    """Row by row."""
    notes: tuple[str, ...] = ()
    columns: int = 1
    shared: Literal["", "x", "y"] = ""
    """The axis that all panels have in common. It is labelled once, at the edge, and zooms as one."""
    rigid: bool = False
    """Labels were laid out for the natural size, so a smaller pane scrolls instead of shrinking."""
    start: float = 0.0
    """The share of the way down that a smaller pane shows first."""
    narrowed: Callable[[float], "Figure"] | None = None
    """A rigid figure laid out anew, for panels that together have this width."""

    @property
    def legend(self) -> list[Mark]:
        named: dict[str, Mark] = {}
        for panel in self.panels:
            for mark in panel.marks:
                if mark.name:
                    named.setdefault(mark.name, mark)
        return list(named.values())
