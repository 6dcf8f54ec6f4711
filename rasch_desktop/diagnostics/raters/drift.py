"""Raters and criteria as they are now, where anchors hold them at what they were."""

from dataclasses import replace

from rasch_desktop.diagnostics.raters.ratings import Parts
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.estimate import estimate
from rasch_desktop.estimation.fit import Fit, Status
from rasch_desktop.models.spec import Anchors


def anchored(fit: Fit) -> set[int]:
    """The facets with anchored elements, apart from those rated and from dummy facets."""
    responses, person = fit.responses, Parts.of(fit.responses, fit.spec).person
    dummies = {name for name, settings in fit.spec.facets.items() if settings.dummy}
    return {
        f
        for f in responses.measured
        if f != person
        and responses.facets[f].name not in dummies
        and (fit.facets[f].status == Status.ANCHORED).any()
    }


def released(fit: Fit) -> Fit | None:
    """The same ratings fitted without anchors, in the same units. None if only the anchors hold them together."""
    rated = fit.responses.facets[Parts.of(fit.responses, fit.spec).person].name
    facets = {
        name: replace(settings, anchors={}, group_anchors=(), centred=name != rated)
        for name, settings in fit.spec.facets.items()
    }
    try:
        free = estimate(fit.responses, replace(fit.spec, anchors=Anchors(), facets=facets))
    except Refusal:
        return None
    return replace(free, scale=fit.scale)
