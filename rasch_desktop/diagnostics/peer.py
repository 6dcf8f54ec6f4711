"""Predicted ratings, and how well the first assignments foretell a course."""

import numpy as np

from rasch_desktop.arrays import Bools, Floats, Ints
from rasch_desktop.data.subsets import subset
from rasch_desktop.diagnostics.pair_sums import PairSums
from rasch_desktop.estimation.estimate import estimate
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.models.assessors import ASSESSORS
from rasch_desktop.models.graded import Graded


def chances(fit: Fit, theta: Floats, assignment: Ints, assessor: int | None = None) -> Floats:
    """Of each rating, from one assessor or from a typical one: of mean strictness, with the common gaps."""
    assert fit.assessors and isinstance(fit.model, Graded)
    strictness = fit.facets[ASSESSORS].measure
    if assessor is None:
        return fit.model.probabilities(theta - np.nanmean(strictness), assignment)
    every = np.arange(len(fit.model))
    model = fit.assessors.model(fit.model, every, np.full(len(every), assessor))
    return model.probabilities(theta - strictness[assessor], assignment)


def predicted(fit: Fit, learner: Ints, assignment: Ints, assessor: int | None = None) -> Floats:
    """The chances of each rating, averaged over what is not known of the learner's ability."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(7)
    ability, se = fit.persons.measure[learner], fit.persons.se[learner]
    parts = [
        w * chances(fit, ability + z * se, assignment, assessor) for z, w in zip(nodes, weights, strict=True)
    ]
    return np.sum(parts, axis=0) / weights.sum()


def early_abilities(fit: Fit, early: Bools) -> Floats:
    """From the early assignments alone, with the assessors calibrated anew on those."""
    return estimate(subset(fit.responses, items=early), fit.spec).persons.measure


def correlations(columns: list[Floats]) -> Floats:
    """Each pair on the learners who have both values; NaN with fewer than three or no spread."""
    values, pairs = np.column_stack(columns), PairSums(len(columns))
    pairs.add(np.isfinite(values) * 1.0, np.nan_to_num(values))
    return pairs.correlation(3)
