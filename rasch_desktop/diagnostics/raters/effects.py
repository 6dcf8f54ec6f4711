"""Rater effects (Myford & Wolfe 2004), with tests that allow for persons being measured from the same ratings.

Each rater is compared with the typical rater rather than with the bare model, since a few aberrant raters
bend the thresholds for everyone. A flag needs both a small p and an effect large enough to matter.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammainc, ndtr

from rasch_desktop.arrays import Bools, Floats, Ints, ratio
from rasch_desktop.diagnostics.raters.averages import ChiSquare
from rasch_desktop.diagnostics.raters.bias import ALPHA, NOTABLE, Bias
from rasch_desktop.diagnostics.raters.ratings import Parts, alike_in, rasch, subset, sums_by, taking_part
from rasch_desktop.diagnostics.raters.sameness import sameness
from rasch_desktop.diagnostics.residuals import Residuals
from rasch_desktop.estimation.fit import Fit

NOISY, ALIKE, FLAT = 1.3, 0.75, 0.75
"""The least departures from 1 that are flagged."""
OUTLYING = 2.5
"""Robust SDs of the raters' measures; a little more is asked of a small panel, whose SD is less certain."""
MIDDLE = 0.125
"""How near the middle of the scale, as a share of its length, the mean rating lies in central tendency."""


@dataclass(frozen=True, eq=False)
class Index:
    """For each rater, a statistic and its p-value."""

    value: Floats
    p: Floats

    @property
    def significant(self) -> Bools:
        return self.p < ALPHA


@dataclass(frozen=True, eq=False)
class Effects:
    severity: Index
    """Logits more severe than the median rater."""
    noise: Index
    """Squared residuals over their expectation."""
    variety: Index
    """Variance across the criteria within a performance, over its expectation given the total."""
    slope: Index
    """How steeply the ratings rise with the person's measure, against the other raters of the same persons."""
    flags: dict[str, Bools]
    impressions: ChiSquare
    """Of the residual totals of each rater's ratings of each performance."""
    correlation: float
    """The correlation between criteria, within a rater and performance, that would explain that chi-square."""

    @property
    def flagged(self) -> Bools:
        return np.any(list(self.flags.values()), axis=0)


def rater_effects(fit: Fit, ratings: Residuals, parts: Parts, by_criterion: Bias | None) -> Effects:
    """Every rating counts once, whatever its weight."""
    assert parts.rater is not None
    responses, model, raters = fit.responses, fit.residual_model, len(fit.facets[parts.rater].measure)
    who, whom = (taking_part(responses, f, ratings.observations) for f in (parts.rater, parts.person))
    keep = (who >= 0) & (whom >= 0)
    ratings, who, whom = subset(ratings, keep), who[keep], whom[keep]
    sitting = alike_in(
        responses, [f for f in responses.measured if f != parts.criterion], ratings.observations
    )
    pairs = _Pairs.of(ratings, who, whom, raters)

    severity = _severity(fit, parts.rater, pairs)
    noise = _noise(ratings, who, whom, raters)
    runs = sameness(rasch(model), ratings, sitting)
    sums = (sums_by(who[runs.first], v, raters) for v in (runs.squares, runs.expected, runs.variance))
    variety = Index(*_against_typical(*sums))
    slope = _slope(responses.direction(parts.person) * fit.facets[parts.person].ml[pairs.person], pairs)

    # A narrow range shrinks the variety and the slope alike; halo shrinks only the variety.
    alike = variety.significant & (variety.value <= ALIKE)
    noisy = noise.significant & (noise.value >= NOISY) & ~alike
    flat = slope.significant & (slope.value <= FLAT) & ~noisy
    narrow = (alike | flat) & (slope.value < (1 + np.fmin(variety.value, 1)) / 2)
    low, high = model.lowest[ratings.item], model.highest[ratings.item]
    height = ratio(
        np.bincount(who, (ratings.score - low) / (high - low), raters), np.bincount(who, None, raters)
    )
    central = np.abs(height - 0.5) <= MIDDLE
    sizes = np.abs(severity.value[np.isfinite(severity.value)])
    limit = (OUTLYING + 4 / len(sizes)) * 1.4826 * np.median(sizes)
    apart = severity.significant & (np.abs(severity.value) >= max(NOTABLE, limit))
    biased = np.zeros(raters, bool)
    if by_criterion:
        biased[by_criterion.first[by_criterion.flagged]] = True
    flags = {
        "severe": apart & (severity.value > 0),
        "lenient": apart & (severity.value < 0),
        "inconsistent": noisy,
        "halo": alike & ~narrow,
        "central tendency": narrow & central,
        "restricted range": narrow & ~central,
        "biased": biased,
    }
    return Effects(severity, noise, variety, slope, flags, *_impressions(ratings, pairs))


@dataclass(frozen=True, eq=False)
class _Pairs:
    """Sums over each rater's ratings of each person."""

    raters: int
    rater: Ints
    person: Ints
    count: Ints
    residual: Floats
    information: Floats

    @classmethod
    def of(cls, ratings: Residuals, who: Ints, whom: Ints, raters: int) -> "_Pairs":
        keys, pair, count = np.unique(whom * raters + who, return_inverse=True, return_counts=True)
        sums = sums_by(pair, ratings.raw), sums_by(pair, ratings.variance)
        return cls(raters, keys % raters, keys // raters, count, *sums)

    @property
    def variance(self) -> Floats:
        """Of the residual, once the person's measure has been fitted."""
        share = self.information / np.bincount(self.person, self.information)[self.person]
        return self.information * (1 - share) * (share < 1 - 1e-9)

    def by_rater(self, values: Floats | Bools) -> Floats:
        return sums_by(self.rater, 1.0 * values, self.raters)


def _severity(fit: Fit, rater: int, pairs: _Pairs) -> Index:
    estimates = fit.facets[rater]
    severity = -fit.responses.direction(rater) * estimates.measure
    severity -= np.nanmedian(severity)
    information = pairs.by_rater(pairs.variance)
    se = np.where(estimates.regular, np.sqrt(ratio(np.ones(pairs.raters), information)), estimates.se)
    return Index(severity, 2 * ndtr(-np.abs(severity) / se))


def _noise(ratings: Residuals, who: Ints, whom: Ints, raters: int) -> Index:
    w = ratings.variance
    free = (1 - w / np.bincount(whom, w)[whom]) * (1 - w / np.bincount(who, w)[who])
    terms = ratings.raw**2, w * free, (ratings.fourth_moment - w**2) * free
    value, below = _against_typical(*(sums_by(who, term, raters) for term in terms))
    return Index(value, 1 - below)


def _against_typical(observed: Floats, expected: Floats, variance: Floats) -> tuple[Floats, Floats]:
    """Each sum of squares as a multiple of the typical rater's, and the chance of one as low (by a gamma).

    The typical ratio is pooled over the raters who do not stand out from it, starting at the median.
    """
    known = (variance > 1e-6) & (expected > 1e-6)
    value, shape = ratio(observed, expected * known), ratio(expected**2, variance * known)
    typical = float(np.median(value[known])) if known.any() else 1.0
    for _ in range(5):
        typical = typical or 1.0
        near = np.abs(gammainc(shape, shape * value / typical) - 0.5) < 0.495
        typical = observed[near].sum() / expected[near].sum() if near.any() else typical
    value /= typical or 1.0
    # Ratings are whole numbers, so a sum of squares moves in steps; the gamma is read half a step higher.
    return value, gammainc(shape, shape * (value + ratio(np.ones(len(value)), expected)))


def _slope(measure: Floats, pairs: _Pairs) -> Index:
    """The score test for a rater's own discrimination, with the persons' and the rater's measures fitted."""
    total, variance = pairs.by_rater, pairs.variance
    deviation = measure - np.nan_to_num(ratio(total(variance * measure), total(variance)))[pairs.rater]
    score, spread = total(pairs.residual * deviation), total(variance * deviation**2)
    spread *= spread > 1e-9
    own = 1 + ratio(score, total(pairs.information * deviation**2 * (variance > 0)))
    z = ratio(score, np.sqrt(spread))
    # Raters who simply disagree about persons must not be mistaken for flat ones.
    scatter = total(np.nan_to_num(ratio(pairs.residual**2, variance))) - z**2
    z /= np.sqrt(np.fmax(ratio(scatter, total(variance > 0) - 2), 1))
    return Index(ratio(own, own - ratio(score, spread)), ndtr(z))


def _impressions(ratings: Residuals, pairs: _Pairs) -> tuple[ChiSquare, float]:
    df = (
        len(pairs.rater)
        - sum(int(np.count_nonzero(np.bincount(by))) for by in (pairs.person, pairs.rater))
        + 1
    )
    between = float((pairs.residual**2 / pairs.information).sum())
    within, within_df = (ratings.standardised**2).sum() - between, len(ratings.score) - len(pairs.rater)
    if df <= 0 or within_df <= 0 or within <= 0:
        return ChiSquare(np.nan, 0), np.nan
    f = between / df / (within / within_df)
    return ChiSquare(f * df, df), float((f - 1) / (f - 1 + pairs.count.mean()))
