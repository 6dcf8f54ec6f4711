"""Items whose answers run against the others."""

import numpy as np
from scipy import sparse

from rasch_desktop.arrays import Ints, ratio
from rasch_desktop.data.responses import Responses

ENOUGH_ANSWERS = 2_000
"""For each item; more would not change the outcome."""


def probably_reversed(responses: Responses) -> Ints:
    """Items that correlate clearly negatively with the first principal component of the other items.

    The measures cannot show this: with half of the items reversed, they are noise.
    """
    counts, k = responses.category_counts, np.arange(responses.categories)
    answers = np.maximum(counts.sum(1), 1)
    mean = counts @ k / answers
    sd = np.sqrt(np.maximum(counts @ k**2 / answers - mean**2, 0))
    every = max(1, int(np.median(answers)) // ENOUGH_ANSWERS)
    chosen = np.flatnonzero((np.arange(len(responses.persons)) % every == 0)[responses.persons.element])
    person, item = responses.persons.element[chosen] // every, responses.items.element[chosen]
    z = np.nan_to_num(ratio(responses.score[chosen] - mean[item], sd[item]))
    table = sparse.csr_array((z, (person, item)), (len(responses.persons) // every + 1, len(counts)))

    loading = np.random.default_rng(0).uniform(0.5, 1.5, len(counts))
    for _ in range(30):
        loading = table.T @ (table @ loading)
        loading /= np.abs(loading).max() or 1
    loading *= np.sign(np.sign(loading).sum() or loading[0])
    cells = table.tocoo()
    rest = (table @ loading)[cells.row] - cells.data * loading[cells.col]
    n, xy, xx, yy = (
        np.bincount(cells.col, w, len(counts)) for w in (None, cells.data * rest, cells.data**2, rest**2)
    )
    correlation = ratio(xy, np.sqrt(xx * yy))
    return np.flatnonzero((correlation < -0.15) & (correlation * np.sqrt(n) < -2.5))
