"""From responses and a specification to a fit."""

import time
from dataclasses import replace

import numpy as np

from rasch_desktop.arrays import Floats
from rasch_desktop.data.responses import ITEMS, PERSONS, Responses
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation import cml, jmle, pairwise
from rasch_desktop.estimation.anchors import resolve
from rasch_desktop.estimation.calibration import Calibration
from rasch_desktop.estimation.connectivity import require_connected
from rasch_desktop.estimation.facets import measure_facets, widest_measures
from rasch_desktop.estimation.fit import Estimates, Fit
from rasch_desktop.estimation.marginal import rasch, slopes
from rasch_desktop.estimation.marginal.booklets import require_one_population
from rasch_desktop.estimation.notices import notices
from rasch_desktop.estimation.peer.fit import fit_peer_model
from rasch_desktop.estimation.persons import Scorer
from rasch_desktop.estimation.rows import Rows
from rasch_desktop.estimation.sample import Sample, informative
from rasch_desktop.estimation.threads import one_thread
from rasch_desktop.estimation.weighted import estimate_weighted
from rasch_desktop.models.assessors import PEER_MODEL
from rasch_desktop.models.choices import CONDITIONAL, objection, person_estimator
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.models.population import Population
from rasch_desktop.models.rating_scales import SLOPE_MODELS, rating_scales
from rasch_desktop.models.scale import SD_UNITS, Scale
from rasch_desktop.models.spec import Spec
from rasch_desktop.progress import Progress, silent


def estimate(responses: Responses, spec: Spec, progress: Progress = silent) -> Fit:
    """Raises `Refusal` where the estimates would not be finite, unique and on one scale."""
    with one_thread():
        if responses.items.weights is not None:
            return estimate_weighted(responses, spec, lambda counted: _estimate(counted, spec, progress))
        return _estimate(responses, spec, progress)


def _estimate(responses: Responses, spec: Spec, progress: Progress) -> Fit:
    began = time.perf_counter()
    if not len(responses.score):
        raise Refusal("The item columns hold no answers.")
    if reason := objection(responses, spec):
        raise Refusal(reason)
    if spec.model == PEER_MODEL:
        return fit_peer_model(responses, spec, progress)
    progress("Checking the data", None)
    rating_scale = rating_scales(responses, spec)
    fixed = resolve(responses, spec, rating_scale)
    # Given the raw score, a single answer is certain and so says nothing about the item.
    least_answers = 2 if spec.method in CONDITIONAL else 1
    forced = spec.method in CONDITIONAL and not spec.components
    sample = informative(Rows.of(responses), rating_scale, fixed, least_answers, spec.method == "mml", forced)
    if spec.components:
        sample = pairwise.filled(sample)
    require_connected(sample)
    calibration, scorer, facets = _measure(sample, spec, progress)
    assumed = require_one_population(sample, calibration, progress) if spec.method == "mml" else ()
    item_shrinkage, person_shrinkage = _bias_correction(sample) if spec.bias_correction else (1.0, 1.0)
    for f, factor in ((PERSONS, person_shrinkage), (ITEMS, item_shrinkage)):
        facets[f] = replace(facets[f], measure=facets[f].measure * factor)
    model = calibration.model
    if isinstance(model, PartialCredit):
        model = model.moved(np.nan_to_num(calibration.measures[ITEMS]) * (item_shrinkage - 1))
    return Fit(
        spec=spec,
        responses=responses,
        facets=tuple(facets),
        model=model,
        residual_model=calibration.model,
        threshold_se=calibration.threshold_se,
        andrich_se=calibration.andrich_se,
        threshold_displacement=_threshold_displacement(sample, calibration),
        rating_scale=rating_scale,
        scale=_scale(responses, spec, calibration, scorer, person_shrinkage, facets[PERSONS]),
        person_estimator=scorer.estimator,
        person_shrinkage=person_shrinkage,
        loglik=float(calibration.loglik),
        free_parameters=calibration.free_parameters,
        converged=True,
        iterations=calibration.iterations,
        notices=notices(sample, facets) + assumed,
        population=calibration.population,
        nodes=calibration.nodes,
        slope_errors=calibration.slope_errors,
        seconds=time.perf_counter() - began,
    )


def _calibrate(sample: Sample, spec: Spec, progress: Progress) -> Calibration:
    if spec.model in SLOPE_MODELS:
        return slopes.calibrate(sample, spec.model, progress)
    if spec.method == "pairwise":
        return pairwise.calibrate(sample, progress, spec.components)
    return {"cml": cml, "jmle": jmle, "mml": rasch}[spec.method].calibrate(sample, progress)


def _measure(sample: Sample, spec: Spec, progress: Progress) -> tuple[Calibration, Scorer, list[Estimates]]:
    """Extreme elements get their measures last, so a held mean that counts them takes a few rounds."""
    wanted = sample.fixed.means
    for _ in range(100):
        calibration = _calibrate(sample, spec, progress)
        scorer = Scorer(
            calibration.model,
            person_estimator(spec),
            spec.extreme_adjustment,
            calibration.population or Population(),
        )
        facets = measure_facets(sample, calibration, scorer, spec, progress)
        misses = [
            held.value - np.nanmean(facets[held.facet].measure[held.elements])
            if held.with_extremes and sample.kept[held.facet][held.elements].any()
            else 0.0
            for held in wanted
        ]
        if np.abs(misses).max(initial=0) < 1e-5:
            return calibration, scorer, facets
        means = (
            replace(held, value=held.value + miss)
            for held, miss in zip(sample.fixed.means, misses, strict=True)
        )
        sample = replace(sample, fixed=replace(sample.fixed, means=tuple(means)))
    raise Refusal(
        "A group's mean cannot be held with its extreme elements counted. Leave them out of the mean."
    )


def _bias_correction(sample: Sample) -> tuple[float, float]:
    """The factors k/(k + 1) for items and persons, where k = (m − 1)(L − 1) for L answers in m categories.

    With mixed items m is the smallest, which reproduces Winsteps; with missing data L is the mean.
    As in Winsteps, thresholds keep their distance from their item.
    """
    low, high = sample.ends
    answers = sample.counts.sum()
    steps = (high - low)[sample.items].min()
    k = steps * (answers / np.array([len(sample.kept_rows), sample.items.sum()]) - 1)
    if k.min() <= 0:
        raise Refusal("The bias correction needs more than one answer for each person and each item.")
    return float(k[0] / (k[0] + 1)), float(k[1] / (k[1] + 1))


def _threshold_displacement(sample: Sample, calibration: Calibration) -> Floats:
    """For anchored thresholds, how far the observed log-odds of two adjacent categories are from those expected."""
    observed, expected = np.zeros((2, *sample.possible.shape))
    np.add.at(observed, sample.rating_scale, sample.counts)
    np.add.at(expected, sample.rating_scale, calibration.expected_counts)
    known = (observed > 0) & (expected > 0) & sample.fixed.anchored_scales[:, None]
    ratio = np.divide(observed, expected, out=np.full(observed.shape, np.nan), where=known)
    return -np.diff(np.log(ratio))[sample.rating_scale] + calibration.model.thresholds * 0


def _scale(
    responses: Responses,
    spec: Spec,
    calibration: Calibration,
    scorer: Scorer,
    shrinkage: float,
    persons: Estimates,
) -> Scale:
    scale = (
        replace(spec.scaling.given, natural=SD_UNITS) if spec.model in SLOPE_MODELS else spec.scaling.given
    )
    if spec.scaling.kind == "0-100":
        return scale.spanning(*widest_measures(responses, spec, calibration, scorer) * shrinkage)
    if spec.scaling.centre == "persons":
        mean = persons.measure[persons.regular].mean() if spec.method != "mml" else scorer.population.mean
        return replace(scale, origin=scale.origin - scale.unit * float(mean))
    return scale
