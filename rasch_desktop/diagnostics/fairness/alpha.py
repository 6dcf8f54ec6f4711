"""Cronbach's (1951) alpha."""

from dataclasses import dataclass

import numpy as np

from rasch_desktop.arrays import Floats, Ints, ratio
from rasch_desktop.data.responses import Responses
from rasch_desktop.diagnostics.pair_sums import PairSums, as_tables, person_blocks
from rasch_desktop.estimation.threads import one_thread


@dataclass(frozen=True, eq=False)
class Alpha:
    items: Ints
    """Those whose answers vary."""
    value: float
    without_item: Floats
    item_rest: Floats
    """Each item's correlation with the sum of the others."""


def alpha(responses: Responses) -> Alpha:
    """Each covariance comes from the persons who answered both items; where none did, it is the mean of the rest."""
    items = np.flatnonzero((responses.category_counts > 0).sum(1) > 1)
    covariance, k = _covariance(responses)[np.ix_(items, items)], len(items)
    variance, unknown = covariance.diagonal(), np.isnan(covariance)
    known = ~unknown & ~np.eye(k, dtype=bool)
    covariance = np.where(unknown, ratio(covariance[known].sum(), known.sum()), covariance)
    total, with_rest = covariance.sum(), covariance.sum(1) - variance
    rest = total - 2 * with_rest - variance
    value = ratio(np.array(k), np.array(k - 1)) * (1 - ratio(variance.sum(), total))
    without = ratio(np.array(k - 1), np.array(k - 2)) * (1 - ratio(variance.sum() - variance, rest))
    return Alpha(items, float(value), without, ratio(with_rest, np.sqrt(variance * np.maximum(rest, 0))))


def _covariance(responses: Responses) -> Floats:
    pairs = PairSums(len(responses.items))
    with one_thread():
        for block in person_blocks(responses):
            pairs.add(*as_tables(responses, block, responses.score[block]))
    return pairs.covariance()
