"""Observed and fair averages, and the tests of a facet's spread, as in Facets' Table 7."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from rasch_desktop.arrays import Floats, ratio
from rasch_desktop.data.responses import ITEMS, Responses
from rasch_desktop.diagnostics.code_values import code_values
from rasch_desktop.diagnostics.raters.ratings import Parts, rasch, taking_part
from rasch_desktop.diagnostics.residuals import add_by
from rasch_desktop.estimation.fit import Fit

GRID = 801
"""More distinct measures than this are read off a curve."""


class ChiSquare(NamedTuple):
    value: float
    df: int

    @property
    def p(self) -> float:
        return float(chdtrc(self.df, self.value)) if self.df > 0 else np.nan


def observed_averages(responses: Responses, facet: int) -> Floats:
    sums = np.zeros((2, len(responses.facets[facet])))
    values, item = code_values(responses), responses.items.element
    worth, places = values[item, responses.score], responses.terms(facet, slice(None))
    for element, sign in places:
        # In a paired comparison, one side's win is the other's loss.
        against = (sign != responses.direction(facet)) & (len(places) > 1)
        own = np.where(against, values[item, 0] + values[item, -1] - worth, worth)
        weight = responses.weights(slice(None)) * (sign != 0)
        add_by(sums, element, [weight, weight * own])
    return ratio(sums[1], sums[0])


def fair_averages(fit: Fit, facet: int) -> Floats:
    """The expected rating with every other facet at the mean of its elements that are not extreme, or at zero.

    An element with thresholds of its own keeps them. Otherwise the rating is averaged over all sets of
    thresholds, as often as each was used, so that equal measures have equal fair averages.
    """
    responses, values = fit.responses, code_values(fit.responses)
    usual_sign = np.sign(responses.terms(facet, slice(None))[0][1].sum()) or responses.direction(facet)
    logits = usual_sign * fit.facets[facet].measure
    for f in responses.measured if fit.spec.raters.fair_score == "mean" else ():
        if len(measures := fit.facets[f].measure[fit.facets[f].regular]):
            # Every place but the element's own holds an average element, with the place's usual sign.
            others = responses.terms(f, slice(None))[f == facet :]
            logits = logits + measures.mean() * sum(np.sign(sign.sum()) for _, sign in others)
    model = rasch(fit.model).moved(-np.nan_to_num(fit.items.measure))
    known = np.isfinite(logits)
    fair = np.full(len(logits), np.nan)
    if not known.any():
        return fair

    own, element = np.full(len(logits), -1), taking_part(responses, facet, slice(None))
    element, item = element[element >= 0], responses.items.element[element >= 0]
    own[element] = item
    if facet == ITEMS or (facet != Parts.of(responses, fit.spec).person and (own[element] == item).all()):
        known &= (own >= 0) & model.calibrated[own]
        fair[known] = (model.probabilities(logits[known], own[known]) * values[own[known]]).sum(1)
        return fair

    points = np.unique(logits[known])
    if len(points) > GRID:
        points = np.linspace(points[0], points[-1], GRID)
    used = responses.category_counts.sum(1) * model.calibrated
    curve = sum(used[i] * model.probabilities(points, int(i)) @ values[i] for i in np.flatnonzero(used))
    return np.interp(logits, points, curve / used.sum()) + 0 * logits


def _spread(measure: Floats, weight: Floats) -> float:
    return float(weight @ (measure - np.average(measure, weights=weight)) ** 2)


def chi_squares(measure: Floats, se: Floats) -> tuple[ChiSquare, ChiSquare]:
    """Fixed: are all the measures the same? Random: could they be a sample from a normal distribution?"""
    known = np.isfinite(measure) & (se > 0)
    measure, se, none = measure[known], se[known], ChiSquare(np.nan, 0)
    if len(measure) < 2:
        return none, none
    fixed = ChiSquare(_spread(measure, se**-2), len(se) - 1)
    random = ChiSquare(_spread(measure, 1 / (measure.var(ddof=1) + se**2)), len(se) - 2)
    return fixed, random if random.df else none
