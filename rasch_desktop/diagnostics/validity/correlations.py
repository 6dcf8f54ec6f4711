"""What the items' residuals have in common: principal components, and Yen's Q3 for each pair."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from rasch_desktop.arrays import Floats, Ints, ratio
from rasch_desktop.diagnostics.pair_sums import PairSums, as_tables, person_blocks
from rasch_desktop.diagnostics.residuals import Expectations
from rasch_desktop.estimation.fit import Fit

CONTRASTS = 5
FEWEST_IN_COMMON = 10
"""A pair of items that fewer persons answered has no Q3."""


@dataclass(frozen=True, eq=False)
class Correlations:
    items: Ints
    """Those that have residuals. The other arrays follow this order."""
    eigenvalues: Floats
    """The largest, in descending order. All of them would sum to the number of items."""
    loadings: Floats
    """Items × contrasts."""
    explained: float
    """The share of the answers' variance that the measures explain."""
    q3: Floats
    """For each of `pairs`; NaN where too few persons answered both."""
    in_common: Ints

    @property
    def pairs(self) -> tuple[Ints, ...]:
        """Positions in `items`."""
        return np.triu_indices(len(self.items), 1)

    @property
    def mean_q3(self) -> float:
        known = self.q3[~np.isnan(self.q3)]
        return float(known.mean()) if len(known) else np.nan

    @property
    def adjusted_q3(self) -> Floats:
        """Less the mean, which estimating the measures makes negative (Christensen, Makransky & Horton 2017)."""
        return self.q3 - self.mean_q3


def correlations(fit: Fit) -> Correlations:
    """Components are of the standardised residuals, a missing one counting as 0, as in Winsteps.

    Q3 correlates the raw residuals (Yen 1984), over the persons who answered both items.
    """
    responses, items, expectations = fit.responses, np.flatnonzero(fit.model.calibrated), Expectations(fit)
    pairs, z_products, z_sums = PairSums(len(items)), np.zeros((len(items),) * 2), np.zeros(len(items))
    moments, persons = np.zeros(4), 0
    for piece in map(expectations.residuals, person_blocks(responses)):
        if not len(expected := piece.expected):
            continue
        moments += np.array([len(expected), expected.sum(), expected @ expected, piece.raw @ piece.raw])
        tables = as_tables(responses, piece.observations, piece.raw, piece.standardised, dtype=np.float32)
        answered, raw, z = tables.take(items, 2)
        pairs.add(answered, raw)
        persons += int(answered.any(1).sum())
        z_products += z.T @ z
        z_sums += z.sum(0, dtype=float)

    covariance = z_products - np.outer(z_sums, z_sums) / persons
    sd = np.sqrt(np.maximum(covariance.diagonal(), 0))
    correlation = np.nan_to_num(ratio(covariance, np.outer(sd, sd)))
    last = len(items) - 1
    eigenvalues, vectors = linalg.eigh(correlation, subset_by_index=(max(last - CONTRASTS + 1, 0), last))
    eigenvalues, vectors = np.maximum(eigenvalues[::-1], 0), vectors[:, ::-1]
    vectors *= np.sign(vectors[np.abs(vectors).argmax(0), np.arange(len(eigenvalues))])

    upper = np.triu_indices(len(items), 1)
    _, mean, square, unexplained = moments / moments[0]
    return Correlations(
        items,
        eigenvalues,
        vectors * np.sqrt(eigenvalues),
        (square - mean**2) / (square - mean**2 + unexplained),
        pairs.correlation(FEWEST_IN_COMMON)[upper],
        pairs.count[upper].astype(int),
    )
