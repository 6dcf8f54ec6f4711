"""Bias terms: one for each cell of a two-way classification, with the main estimates held fixed.

A positive term means ratings above expectation, whichever way the facets point.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr

from rasch_desktop.arrays import Bools, Floats, Ints, ratio
from rasch_desktop.diagnostics.inference import t_p, welch_df
from rasch_desktop.diagnostics.raters.averages import ChiSquare
from rasch_desktop.diagnostics.raters.ratings import rasch, subset, taking_part, whole_runs
from rasch_desktop.diagnostics.residuals import Residuals
from rasch_desktop.estimation.elements import Shifts
from rasch_desktop.estimation.fit import Fit, Status
from rasch_desktop.models.partial_credit import PartialCredit

EXTREME_ADJUSTMENT = 0.5
ALPHA = 0.005
"""For each of the five tests that a rater undergoes, so that under 5% of sound raters fail any."""
NOTABLE = 0.5
"""Logits."""


@dataclass(frozen=True, eq=False)
class Bias:
    """One entry for each cell that has ratings, ordered by `first` and then `second`."""

    first: Ints
    second: Ints
    count: Floats
    observed: Floats
    expected: Floats
    size: Floats
    se: Floats
    extreme: Bools
    infit: Floats
    outfit: Floats
    """What misfit is left once the term is allowed for."""
    z: Floats
    """A deviate that is standard normal without bias, unlike `t`."""
    corrected: ChiSquare

    @property
    def t(self) -> Floats:
        return self.size / self.se

    @cached_property
    def p(self) -> Floats:
        """From `z`, with Bonferroni's correction for the number of cells that share the first element."""
        return np.minimum(2 * ndtr(-np.abs(self.z)) * np.bincount(self.first)[self.first], 1)

    @cached_property
    def flagged(self) -> Bools:
        return (self.p < ALPHA) & (np.abs(self.size) >= NOTABLE)

    @property
    def customary(self) -> ChiSquare:
        """Facets' test that all terms are zero."""
        return ChiSquare(float(self.t @ self.t), len(self.size))


def bias(fit: Fit, ratings: Residuals, first: Ints, second: Ints, facets: tuple[int, int]) -> Bias:
    """`first` and `second` classify the ratings, by elements of these `facets` or groups of them; −1 leaves one out.

    The main estimates make the residuals of every row and column sum to zero, so a cell's sum has variance
    W(1 − W/W_row)(1 − W/W_column), not W (Haberman's adjusted residual). `z` is the signed root of the
    cell's likelihood ratio with that correction, deflated where the row is noisy anyway.
    """
    keep = (first >= 0) & (second >= 0)
    ratings, columns, model = subset(ratings, keep), int(second.max()) + 1, rasch(fit.residual_model)
    cells, member = np.unique(first[keep].astype(np.int64) * columns + second[keep], return_inverse=True)
    row, column = np.divmod(cells, columns)
    found = np.hstack(
        [_cells(model, subset(ratings, run), member[run] - member[run[0]]) for run in whole_runs(member)]
    )
    size, se, regular, count, observed, expected, information, left, spread, standardised, gain = found
    residual, extreme = observed - expected, regular == 0
    left, spread = left * regular, spread * regular
    noise = ratio(np.bincount(row, left), np.bincount(row, spread * (1 - 1 / np.maximum(count, 1))))

    margins = [
        _fitted_margins(fit, ratings, facet, by, member)
        for facet, by in zip(facets, (row, column), strict=True)
    ]
    shares = np.array([information / np.bincount(by, information)[by] for by in (row, column, *margins)])
    free = np.prod(1 - shares[:2], axis=0) + (shares[:2] - shares[2:]).sum(0)
    carried = _main_effects(residual, information, margins)
    root = np.sign(residual) * np.sqrt(2 * np.maximum(gain, 0)) - carried / np.sqrt(information)
    z = ratio(root, np.sqrt(free * (free > 1e-9) * np.fmax(noise, 1)[row]))
    df = max(len(cells) - sum(int(np.count_nonzero(np.bincount(by))) for by in margins) + 1, 0)
    corrected = ChiSquare(float(((residual - carried) ** 2 / information).sum()), df)
    infit, outfit = ratio(left, spread), ratio(standardised, count * regular)
    return Bias(row, column, count, observed, expected, size, se, extreme, infit, outfit, z, corrected)


def _fitted_margins(fit: Fit, ratings: Residuals, facet: int, margin: Ints, member: Ints) -> Ints:
    """For each cell, the set of cells whose residuals sum to zero. Those of anchored elements do so only together."""
    held = fit.facets[facet].status == Status.ANCHORED
    if not held.any():
        return margin
    anchored = held[taking_part(fit.responses, facet, ratings.observations)]
    information, fixed, residual = (
        np.bincount(margin[member], values * ratings.weight)
        for values in (ratings.variance, ratings.variance * anchored, ratings.raw)
    )
    # A dummy facet that only sorts the persons, as sex does, is fitted along with them.
    pooled = (2 * fixed > information) & (residual**2 > 1e-8 * information)
    return np.where(pooled[margin], len(pooled), margin)


def _main_effects(residual: Floats, information: Floats, margins: list[Ints]) -> Floats:
    """The part of each cell's residual that belongs to its row and column. JMLE leaves none, but MML does."""
    carried = np.zeros(len(residual))
    for _ in range(20):
        before = carried
        for by in margins:
            shift = np.bincount(by, residual - carried)[by] / np.bincount(by, information)[by]
            carried = carried + shift * information
        if ((carried - before) ** 2 / information).max() < 1e-6:
            break
    return carried


def _cells(model: PartialCredit, ratings: Residuals, member: Ints) -> Floats:
    """Each cell's term, its error and whether it is estimable; its sums before and after; the likelihood gained."""
    theta, item, ones = ratings.theta, ratings.item, np.ones(len(member), np.int8)
    shifts = Shifts(model, theta, item, ratings.score, ratings.weight, ones, member, EXTREME_ADJUSTMENT)
    size, se, status = shifts.estimate()
    moved = theta + size[member]
    mean, variance = model.moments(moved, item)
    square = (ratings.score - mean) ** 2
    before: tuple[Floats | Ints, ...] = ones, ratings.score, ratings.expected, ratings.variance
    after = square, variance, square / np.maximum(variance, 1e-30)
    cost = shifts.total(model.normalised(moved, item)[1] - model.normalised(theta, item)[1])
    sums = [*map(shifts.total, before), *map(shifts.total, after)]
    return np.array([size, se, status == Status.ESTIMATED, *sums, size * shifts.observed - cost])


@dataclass(frozen=True, eq=False)
class Contrasts:
    """Pairs of cells that share their first element, with Welch's t, as in Facets' Table 14."""

    one: Ints
    other: Ints
    size: Floats
    se: Floats
    df: Floats

    @property
    def t(self) -> Floats:
        return self.size / self.se

    @property
    def p(self) -> Floats:
        return t_p(self.t, self.df)


def contrasts(terms: Bias, most: int) -> tuple[Contrasts, int]:
    """Of as many first elements as `most` pairs allow, those with the largest deviate first; and the full count."""
    cells = np.bincount(terms.first)
    pairs, worst = cells * (cells - 1) // 2, np.zeros(len(cells))
    np.fmax.at(worst, terms.first, np.abs(terms.z))
    order = np.argsort(-worst, kind="stable")
    order = order[(pairs[order] > 0) & (pairs[order] <= most)]
    starts = cells.cumsum() - cells
    found = [
        starts[e] + np.array(np.triu_indices(cells[e], 1))
        for e in np.sort(order[pairs[order].cumsum() <= most])
    ]
    both = np.hstack([np.empty((2, 0), int), *found])
    variance = terms.se[both] ** 2
    df = welch_df(variance, terms.count[both])
    size = terms.size[both[0]] - terms.size[both[1]]
    return Contrasts(both[0], both[1], size, np.sqrt(variance.sum(0)), df), int(pairs.sum())
