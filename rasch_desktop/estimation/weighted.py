"""Winsteps' conventions for weighted items and persons.

An element's weight says how much it counts for the others. Its own measure and error rest on their weights alone.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rasch_desktop.arrays import Bools, Floats
from rasch_desktop.data.responses import ITEMS, PERSONS, Responses
from rasch_desktop.data.subsets import with_observations
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.elements import Shifts, borrowed_thresholds
from rasch_desktop.estimation.facets import widest_of_forms
from rasch_desktop.estimation.fit import Estimates, Fit, Status
from rasch_desktop.estimation.jmle import threshold_errors
from rasch_desktop.estimation.persons import Scorer
from rasch_desktop.estimation.rows import Rows
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.models.spec import Spec
from rasch_desktop.words import listed


def estimate_weighted(responses: Responses, spec: Spec, estimate: Callable[[Responses], Fit]) -> Fit:
    """`estimate` takes the weights of observations as replications."""
    by_person, by_item = responses.persons.weights, responses.items.weights
    assert by_person is not None and by_item is not None
    for facet, weights, anchors in (
        (responses.persons, by_person, spec.anchors.persons),
        (responses.items, by_item, spec.anchors.items),
    ):
        if idle := [
            facet.labels[at] for at in np.flatnonzero(weights == 0).tolist() if facet.labels[at] in anchors
        ]:
            raise Refusal(
                f"An anchor with a weight of 0 holds nothing. Remove one or the other for {listed(idle)}."
            )
    fit = estimate(_seen_by(responses, None))
    scorer = Scorer(fit.residual_model, fit.person_estimator, spec.extreme_adjustment)
    measured = scorer.measure(Rows.of(_seen_by(responses, PERSONS)))
    persons = _replaced(_own(fit.persons, by_person), fit.persons.status != Status.ANCHORED, measured)
    fit = _with_items(replace(fit, responses=responses, facets=(persons, _own(fit.items, by_item))), by_item)
    if spec.scaling.kind == "0-100":
        return replace(fit, scale=fit.scale.spanning(*widest_of_forms(responses, spec, scorer)))
    if spec.anchors.items or spec.anchors.persons:
        return fit
    centre, weights = (fit.persons, by_person) if spec.scaling.centre == "persons" else (fit.items, by_item)
    mean = np.average(centre.measure[centre.regular], weights=weights[centre.regular])
    origin = spec.scaling.given.origin - fit.scale.unit * float(mean)
    return replace(fit, scale=replace(fit.scale, origin=origin))


def _seen_by(responses: Responses, facet: int | None) -> Responses:
    """With the weights that bear on the facet's own measures, and without the observations that have none."""
    weight = responses.weights(slice(None), facet)
    facets = tuple(replace(each, weights=None) for each in responses.facets)
    return with_observations(replace(responses, facets=facets, weight=weight), np.flatnonzero(weight))


def _own(estimates: Estimates, weights: Floats) -> Estimates:
    return replace(estimates, se=estimates.se * np.sqrt(weights))


def _replaced(old: Estimates, chosen: Bools, new: Estimates) -> Estimates:
    return Estimates(
        **{name: np.where(chosen, getattr(new, name), values) for name, values in vars(old).items()}
    )


def _with_items(fit: Fit, weights: Floats) -> Fit:
    """Measures the items of weight 0 and the extreme ones, on the thresholds of their rating scale."""
    model, items, scale = fit.residual_model, fit.items, fit.rating_scale
    lender, borrowed = borrowed_thresholds(model, scale, items.ml)
    fits = (lender >= 0) & ~((fit.responses.category_counts > 0) & ~borrowed.possible).any(1)
    chosen = fits & ((weights == 0) | np.isin(items.status, (Status.MINIMUM, Status.MAXIMUM)))
    items.status[(weights == 0) & fit.responses.category_counts.any(1)] = Status.NOT_ESTIMABLE
    notices = fit.notices
    if alone := [fit.responses.items.labels[i] for i in np.flatnonzero((weights == 0) & ~fits).tolist()]:
        notices += (
            f"With a weight of 0, and categories that no other item shares, not measured: {listed(alone)}.",
        )
    intercepts = model.intercepts.copy()
    if chosen.any():
        seen = _seen_by(fit.responses, ITEMS)
        measures = fit.residual_measures
        adjustment = fit.spec.extreme_adjustment / max(seen.weights(slice(None)).min(), 1)
        found, shifts = Shifts.of_elements(seen, borrowed, measures, ITEMS, chosen, adjustment)
        shift, items.se[found], items.status[found] = shifts.estimate()
        items.measure[found] = items.ml[found] = -shift
        added = chosen & items.regular
        intercepts[added] = borrowed.moved(np.nan_to_num(items.ml)).intercepts[added]
        fit.andrich_se[added] = fit.andrich_se[lender[added]]
    # The thresholds of an item's own scale, like its measure, do not gain from its weight.
    own = np.bincount(scale, model.calibrated)[scale] == 1
    andrich_se = fit.andrich_se * np.sqrt(np.where(own & (weights > 0), weights, 1))[:, None]
    model = PartialCredit(intercepts)

    return replace(
        fit,
        model=model,
        residual_model=model,
        andrich_se=andrich_se,
        threshold_se=threshold_errors(model, own, items.se, andrich_se),
        notices=notices,
    )
