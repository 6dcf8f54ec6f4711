"""Columns that are the sum or mean of some items. As items, they would count those answers twice."""

import math
from collections.abc import Iterator
from statistics import median_low

import numpy as np
from threadpoolctl import threadpool_limits

from rasch_desktop.arrays import Floats
from rasch_desktop.data.codes import SUSPECT_CODES, UNIT, key, number
from rasch_desktop.data.contents import Content
from rasch_desktop.data.layout import Layout
from rasch_desktop.data.word_scales import known_order, known_part

_MOST_ITEMS, _MOST_SUSPECTS = 300, 30
_ROUNDING = 0.101
"""How far apart the errors of two means can be, when they are written with one decimal."""
_LEAST_BITS = 25
"""A column with less information than this may match a sum by chance."""


def find_subscores(items: list[Content], given: Layout) -> list[str]:
    """Those whose role is still open."""
    if not 2 < len(items) <= _MOST_ITEMS:
        return []
    order = known_order(known_part({word for item in items for word in item.words})) or []
    scores = {item: found for item in items if (found := _scores(item, order))}
    if len(scores) < 3:
        return []
    # A sum reaches higher than most items do, and a mean has finer steps.
    reach = {item: (_steps(found), max(found.values())) for item, found in scores.items()}
    steps, top = map(median_low, zip(*reach.values(), strict=True))
    ranked = sorted(reach, key=reach.__getitem__)
    suspects = [
        item
        for item in ranked
        if item.values and item.name not in given.roles and (reach[item][0] > steps or reach[item][1] > top)
    ][-_MOST_SUSPECTS:]
    if not suspects:
        return []
    size = len(items[0].column.index)
    rows = np.linspace(0, size - 1, min(size, 200 + len(items)), dtype=int)
    sampled = {
        item: np.array([found.get(text, np.nan) for text in item.column.texts])[item.column.index[rows]]
        / UNIT
        for item, found in scores.items()
    }
    subscores, aside = [], set(suspects)
    # Threads that wait for a busy core make these small products ten times slower.
    with threadpool_limits(1, "blas"):
        for suspect in suspects:
            others = [values for item, values in sampled.items() if item not in aside]
            if len(others) > 1 and _is_derived(sampled[suspect], np.column_stack(others)):
                subscores.append(suspect.name)
            else:
                aside.remove(suspect)
    return subscores


def _scores(item: Content, order: list[str]) -> dict[str, int]:
    """The number that each text stands for."""
    if item.words:
        return {text: order.index(key(text)) * UNIT for text in item.column.texts if key(text) in order}
    return {
        text: value
        for text in (item.column.texts if item.values else ())
        if (value := number(text)) is not None and (value in item.values or value not in SUSPECT_CODES)
    }


def _steps(scores: dict[str, int]) -> int:
    low = min(scores.values())
    return (max(scores.values()) - low) // (math.gcd(*(value - low for value in scores.values())) or 1)


def _is_derived(target: Floats, others: Floats) -> bool:
    present = ~np.isnan(target)
    target, others = target[present], others[present]
    return _bits(target) >= _LEAST_BITS and any(
        _adds_up(target, others[:, signs != 0], signs[signs != 0]) for signs in _likely_parts(target, others)
    )


def _likely_parts(target: Floats, others: Floats) -> Iterator[Floats]:
    """Guesses at the sign with which each item enters, or 0."""
    blank = np.isnan(others)
    # A sum counts a blank as 0, whereas a mean counts it much as the mean itself.
    trials = [(np.where(blank, 0.0, others), target)]
    if blank.any():
        trials.append((np.where(blank, target[:, None], others), target))
        if (full := ~blank.any(axis=1)).any():
            trials.append((others[full], target[full]))
    for filled, aim in trials:
        filled -= filled.mean(axis=0)
        products, shared = filled.T @ filled, filled.T @ aim
        slopes = np.linalg.solve(products + 1e-6 * np.eye(len(shared)), shared)
        yield np.sign(slopes) * (np.abs(slopes) > np.abs(slopes).max() / 2)
        # With too few rows for a regression, the stretch of neighbours that correlates best may still do.
        running, corner = np.append(0, shared.cumsum()), np.pad(products.cumsum(0).cumsum(1), (1, 0))
        squares = corner.diagonal() + corner.diagonal()[:, None] - 2 * corner
        match = np.triu((running - running[:, None]) / np.sqrt(np.maximum(squares, 1e-6)), 2)
        start, stop = np.unravel_index(match.argmax(), match.shape)
        yield np.pad(np.ones(stop - start), (start, len(shared) - stop))


def _adds_up(target: Floats, parts: Floats, signs: Floats) -> bool:
    """In the rows that have every part, but for a few slips. Up to half of the parts may be reversed."""
    if len(signs) < 2 or signs.sum() < 0:
        return False
    sums = parts @ signs
    target, sums = target[~np.isnan(sums)], sums[~np.isnan(sums)]
    # An item entered twice is also the mean of its copies.
    if _bits(target) < _LEAST_BITS or not (np.ptp(parts, axis=1) > 0).any():
        return False
    slips = (len(target) - np.unique(target, return_counts=True)[1].max()) // 20
    return any(
        np.count_nonzero(np.abs(gap - np.median(gap)) > _ROUNDING) <= slips
        for gap in (target - sums, target - sums / len(signs))
    )


def _bits(values: Floats) -> float:
    counts = np.unique(values, return_counts=True)[1]
    # Two values are what any yes-or-no item has.
    return float(counts @ np.log2(len(values) / counts)) if len(counts) > 2 else 0.0
