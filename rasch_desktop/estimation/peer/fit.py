"""From responses to a fit of the peer-assessment model."""

import time
from dataclasses import replace

import numpy as np

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.data.responses import ITEMS, Responses
from rasch_desktop.data.subsets import with_observations
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.anchors import resolve
from rasch_desktop.estimation.connectivity import require_connected
from rasch_desktop.estimation.fit import Estimates, Fit, SlopeErrors, Status
from rasch_desktop.estimation.peer.likelihood import Ratings
from rasch_desktop.estimation.peer.search import Solution, search
from rasch_desktop.estimation.rows import Rows
from rasch_desktop.estimation.sample import Sample
from rasch_desktop.models.assessors import Assessors
from rasch_desktop.models.graded import Graded
from rasch_desktop.models.population import Population
from rasch_desktop.models.scale import SD_UNITS
from rasch_desktop.models.spec import Spec
from rasch_desktop.progress import Progress
from rasch_desktop.words import listed


def fit_peer_model(responses: Responses, spec: Spec, progress: Progress) -> Fit:
    began = time.perf_counter()
    # Ratings that are all alike say nothing of the learners, and would bend the assessors' thresholds.
    alike = ((responses.category_counts > 0).sum(1) == 1) & (responses.category_counts.sum(1) > 1)
    varied = with_observations(responses, np.flatnonzero(~alike[responses.items.element]))
    columns = (*(facet.element for facet in varied.facets), varied.score)
    present, numbered = zip(*(np.unique(column, return_inverse=True) for column in columns), strict=True)
    if min(len(present[0]), len(present[2]), len(present[3])) < 2:
        raise Refusal(
            "The peer assessment model needs two or more learners, assessors and different ratings."
        )
    _require_connected(varied, spec, present[:3])
    found = search(Ratings(*numbered), progress)
    at, covariances, steps = found.at, found.covariances, present[3][1:].astype(int) - 1
    errors = np.sqrt(covariances.assignments.diagonal()[: at.assignments.size]).reshape(-1, 2)

    def spread(facet: int, values: Floats, fill: float = np.nan) -> Floats:
        """Over all the facet's elements and, for a table, all steps."""
        full = np.full((len(responses.facets[facet]), *[responses.categories - 1] * (values.ndim - 1)), fill)
        full[np.ix_(present[facet], steps) if values.ndim > 1 else present[facet]] = values
        return full

    def estimates(facet: int, measure: Floats, se: Floats) -> Estimates:
        measure = spread(facet, measure)
        status = np.full(len(measure), Status.NO_ANSWERS, np.uint8)
        status[responses.facets[facet].element] = Status.NOT_ESTIMABLE
        status[present[facet]] = Status.ESTIMATED
        return Estimates(measure, spread(facet, se), status, measure * np.nan, measure)

    slopes, (common, common_se) = np.exp(at.assignments[:, 0]), _typical(found)
    intercepts = np.pad(
        spread(ITEMS, -slopes[:, None] * common, -np.inf), ((0, 0), (1, 0)), constant_values=-np.inf
    )
    intercepts[:, present[3][0]] = 0
    model = Graded(intercepts, spread(ITEMS, slopes, 1.0))
    own_se = np.sqrt(np.einsum("rak,rab,rbk->rk", at.jacobian, covariances.assessors, at.jacobian))
    nothing = np.full(model.thresholds.shape, np.nan)
    left_out = listed([responses.items.labels[item] for item in np.flatnonzero(alike).tolist()])
    return Fit(
        spec=spec,
        responses=responses,
        facets=(
            estimates(0, found.ability, np.sqrt(covariances.learners)),
            estimates(1, at.assignments[:, 1], errors[:, 1]),
            estimates(2, at.assessors[:, 0], np.sqrt(covariances.assessors[:, 0, 0])),
        ),
        model=model,
        residual_model=model,
        threshold_se=spread(ITEMS, common_se),
        andrich_se=nothing,
        threshold_displacement=nothing,
        rating_scale=np.zeros(len(model), int),
        scale=replace(spec.scaling.given, natural=SD_UNITS),
        person_estimator="eap",
        person_shrinkage=1.0,
        loglik=float(found.loglik),
        free_parameters=len(at.x) - 1,
        converged=True,
        iterations=found.iterations,
        notices=(f"The ratings are all alike, so not estimable: {left_out}.",) if alike.any() else (),
        population=Population(),
        nodes=found.nodes,
        slope_errors=SlopeErrors(spread(ITEMS, slopes * errors[:, 0]), nothing, intercepts + np.nan),
        assessors=Assessors(
            spread(2, at.thresholds(at.assessors)), spread(2, own_se), float(found.spread[0])
        ),
        seconds=time.perf_counter() - began,
    )


def _typical(found: Solution) -> tuple[Floats, Floats]:
    """Each assignment's thresholds, and their errors, for an assessor of strictness 0 with the common gaps."""
    at, covariance = found.at, found.covariances.assignments
    gaps = np.exp(at.assessors[:, 1:].mean(0))[:, None] * at.ratings.from_gaps
    difficulty, log_gaps = np.arange(1, at.assignments.size, 2), slice(at.assignments.size + 1, None)
    variance = covariance[difficulty, difficulty][:, None] + 2 * covariance[difficulty, log_gaps] @ gaps
    variance += (gaps * (covariance[log_gaps, log_gaps] @ gaps)).sum(0)
    return at.assignments[:, 1:] + gaps.sum(0), np.sqrt(np.maximum(variance, 0))


def _require_connected(responses: Responses, spec: Spec, present: tuple[Ints, ...]) -> None:
    """The priors would put unlinked groups on one scale by assumption alone."""
    rows, scale, counts = Rows.of(responses), np.zeros(len(responses.items), int), responses.category_counts
    kept = {f: np.isin(np.arange(len(facet)), present[f]) for f, facet in enumerate(responses.facets)}
    possible, fixed = counts.sum(0, keepdims=True) > 0, resolve(responses, spec, scale)
    require_connected(
        Sample(rows, np.arange(len(rows)), kept, rows.raw, counts * 1.0, scale, possible, fixed)
    )
