"""Placing names so that none overlaps another. Places and sizes are in pixels."""

from typing import NamedTuple

import numpy as np

from rasch_desktop.arrays import Floats
from rasch_desktop.results.frame import Limits
from rasch_desktop.results.lettering import CLEARANCE, LINE, text_height, text_width, wrapped

ROOM = 730
SHORTEST = 375
"""The height that a laptop's window shows without scrolling."""
GAP, INDENT, LEADER = 7, 14, 70
MOST_SHIFT = 0.1
"""In logits: how far a name may stand from its measure, unless that is less than a line."""
PITCH = 13
"""The least distance between the centres of two labels, one above the other."""


class Places(NamedTuple):
    """Of a map's symbols and their labels, and the size of panel that they need."""

    x: Floats
    logits: Floats
    label_x: Floats
    label_logits: Floats
    names: list[str]
    width: float
    height: float


def place_names(logits: Floats, names: list[str], limits: Limits, room: float = ROOM) -> Places:
    """The most exact of three layouts that the names allow.

    A few names stand side by side at their exact measures. Many short ones are set in lines. Many long ones
    form a single column, apart from their symbols.
    """
    names = [" ".join(name.split()) for name in names]
    widths = np.array([text_width(name) for name in names]) + CLEARANCE + GAP
    low, reach = limits[0], limits[1] - limits[0]
    fraction = (logits - low) / reach
    if (x := packed(fraction * SHORTEST, widths, room - INDENT)) is not None:
        x += INDENT
        return Places(x, logits, x, logits, names, (x + widths).max(initial=0), SHORTEST)
    if (columns := int((room - INDENT) / widths.max())) >= 3:
        lines = max(SHORTEST // LINE, -(-len(names) // columns))
        while True:
            line, column = in_lines(fraction * lines, columns, lines)
            at = low + (line + 0.5) * reach / lines
            if abs(at - logits).max() <= max(MOST_SHIFT, reach / lines):
                x = INDENT + column * widths.max()
                return Places(x, at, x, at, names, (x + widths).max(), lines * LINE)
            lines += lines // 20
    leader = min(LEADER, INDENT + room / 7)
    names = [wrapped(name, room - leader - CLEARANCE) for name in names]
    heights = np.array([text_height(name) for name in names], float)
    heights += 2 if heights.max() == LINE else 6
    height = max(SHORTEST, heights.sum() * 1.03)
    at = low + spread(fraction * height, heights, height) / height * reach
    x, width = np.zeros(len(names)), leader + CLEARANCE + max(map(text_width, names))
    return Places(x + INDENT, logits, x + leader, at, names, width, height)


def in_lines(y: Floats, columns: int, lines: int) -> tuple[Floats, Floats]:
    """Each label's line, near `y` (in lines), and its column. They read from the highest to the lowest."""
    line = np.floor(spread(y, np.full(len(y), 1 / columns), lines) + 1e-7)
    order = np.lexsort((-y, line))
    column = np.empty(len(y))
    column[order] = np.arange(len(y)) - np.searchsorted(line[order], line[order])
    return line, column


def packed(y: Floats, widths: Floats, room: float) -> Floats | None:
    """The leftmost free place for each label at its own height, or None if they need more than `room`."""
    if not len(y):
        return y
    # In whole columns: ragged widths leave gaps that nothing fits, and each label drifts further right.
    column = widths.max() if widths.max() < 1.5 * np.median(widths) else np.median(widths) / 2
    widths = np.ceil(widths / column) * column
    x = np.zeros(len(y))
    beside: list[tuple[float, float, float]] = []
    for n in np.argsort(-y, kind="stable"):
        beside = sorted(label for label in beside if label[2] - y[n] < PITCH)
        start = 0.0
        for left, right, _ in beside:
            if start + widths[n] <= left + 1e-6:
                break
            start = max(start, right)
        if start + widths[n] > room:
            return None
        x[n] = start
        beside.append((start, start + widths[n], y[n]))
    return x


def spread(y: Floats, heights: Floats, room: float) -> Floats:
    """Centres for one column of labels within 0 to `room`, in the order of `y` and as near to it as can be.

    Less the heights below each, the centres must not decrease: an isotonic regression, solved here by
    pooling adjacent violators.
    """
    order = np.argsort(y, kind="stable")
    below = heights[order].cumsum() - heights[order] / 2
    pools: list[tuple[float, int]] = []
    for total in y[order] - below:
        count = 1
        while pools and pools[-1][0] / pools[-1][1] > total / count:
            earlier = pools.pop()
            total, count = total + earlier[0], count + earlier[1]
        pools.append((total, count))
    slack = np.repeat([total / count for total, count in pools], [count for _, count in pools])
    centres = np.empty(len(y))
    centres[order] = below + np.clip(slack, 0, room - heights.sum())
    return centres


def beside_points(x: Floats, y: Floats, names: dict[int, str], room: float) -> dict[int, str]:
    """Which of the named points, taken in turn, have clear space for their name, and how it is aligned."""
    labels, placed = np.empty((0, 4)), {}
    for n, name in names.items():
        width, near = text_width(name), np.flatnonzero(np.abs(y - y[n]) < LINE)
        taken = np.vstack((labels, np.column_stack((x[near] - 3, x[near] + 3, y[near] - 3, y[near] + 3))))
        for align, left in (("left", x[n] + CLEARANCE), ("right", x[n] - CLEARANCE - width)):
            box = left, left + width, y[n] - LINE / 2 + 1, y[n] + LINE / 2 - 1
            hit = (
                (taken[:, 0] < box[1])
                & (taken[:, 1] > box[0])
                & (taken[:, 2] < box[3])
                & (taken[:, 3] > box[2])
            )
            if left >= 0 and left + width <= room and not hit.any():
                labels = np.vstack((labels, box))
                placed[n] = align
                break
    return placed
