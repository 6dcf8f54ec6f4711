"""Every element's measure and status, once the calibration is done."""

from dataclasses import replace

import numpy as np

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.data.responses import ITEMS, Responses
from rasch_desktop.estimation.calibration import Calibration
from rasch_desktop.estimation.elements import Shifts, borrowed_thresholds
from rasch_desktop.estimation.fit import Estimates, Status
from rasch_desktop.estimation.persons import Scorer
from rasch_desktop.estimation.rows import Rows
from rasch_desktop.estimation.sample import Sample
from rasch_desktop.models.revisions.splits import item_sets
from rasch_desktop.models.spec import Spec
from rasch_desktop.progress import Progress


def measure_facets(
    sample: Sample, calibration: Calibration, scorer: Scorer, spec: Spec, progress: Progress
) -> list[Estimates]:
    rows, responses, fixed = sample.rows, sample.rows.responses, sample.fixed
    facets = []
    for f in range(len(responses.facets)):
        if f in calibration.measures:
            unkept = np.where(_observed(responses, f), Status.NOT_ESTIMABLE, Status.NO_ANSWERS)
            status = np.where(sample.kept[f], Status.ESTIMATED, unkept).astype(np.uint8)
            measure, nothing = calibration.measures[f], np.full(len(status), np.nan)
            estimates = Estimates(measure.copy(), calibration.se[f], status, nothing, measure.copy())
        elif sample.forced_rows.size:
            estimates = _with_forced(sample, scorer, progress)
        else:
            estimates = scorer.measure(rows, rows.offset(calibration.measures), progress)
        anchored = fixed.anchored(f) & sample.kept[f]
        estimates.measure[anchored] = estimates.ml[anchored] = fixed.measures[f][anchored]
        estimates.status[anchored] = Status.ANCHORED
        facets.append(estimates)

    measures = [np.where(estimates.regular, estimates.ml, np.nan) for estimates in facets]
    for f in responses.measured:
        estimates = facets[f]
        if (anchored := estimates.status == Status.ANCHORED).any():
            elements, shifts = Shifts.of_elements(
                responses, scorer.model, measures, f, anchored, scorer.adjustment
            )
            estimates.se[elements] = shifts.moments(0.0)[1] ** -0.5
            own = calibration.displacement.get(f)
            moved = shifts.displacement(responses.direction(f)) if own is None else own[elements]
            estimates.displacement[elements] = moved
        if f in calibration.measures and (spec.method == "jmle" or f > ITEMS):
            _extrapolate(sample, scorer, measures, f, estimates)
        # An anchor stands even where these data have nothing to say about it.
        idle = fixed.anchored(f) & ~sample.kept[f]
        estimates.measure[idle] = fixed.measures[f][idle]
    return facets


def widest_measures(responses: Responses, spec: Spec, calibration: Calibration, scorer: Scorer) -> Floats:
    """The lowest and the highest measure that a person could have, with the raters and tasks that they met."""
    if len(responses.facets) == 2:
        return widest_of_forms(responses, spec, scorer)
    ends = (
        _rescored(responses, end[responses.items.element])
        for end in (scorer.model.lowest, scorer.model.highest)
    )
    low, high = (scorer.measure(rows, rows.offset(calibration.measures)).measure for rows in ends)
    return np.array([np.nanmin(low), np.nanmax(high)])


def widest_of_forms(responses: Responses, spec: Spec, scorer: Scorer) -> Floats:
    """The same for persons and items alone, over the sets of items that one person can meet."""
    weights = 1.0 if responses.items.weights is None else responses.items.weights
    ends = [
        scorer.ends(items * weights) for items in item_sets(spec, responses, scorer.model.calibrated).values()
    ]
    return np.array([np.min(ends), np.max(ends)])


def _rescored(responses: Responses, score: Ints) -> Rows:
    return Rows.of(replace(responses, score=score.astype(responses.score.dtype)))


def _with_forced(sample: Sample, scorer: Scorer, progress: Progress) -> Estimates:
    """An answer without a threshold counts as its neighbour. Who gave it has a measure, but no residuals."""
    responses, model = sample.rows.responses, scorer.model
    item = responses.items.element
    score = np.clip(responses.score, model.lowest[item], model.highest[item])
    persons = scorer.measure(_rescored(responses, score), progress=progress)
    persons.status[sample.forced_rows] = Status.NOT_ESTIMABLE
    return persons


def _observed(responses: Responses, facet: int) -> np.ndarray:
    if facet == ITEMS:
        return responses.category_counts.sum(1) > 0
    observed = np.zeros(len(responses.facets[facet]), bool)
    for element, sign in responses.terms(facet, slice(None)):
        observed[element[sign != 0]] = True
    return observed


def _extrapolate(
    sample: Sample, scorer: Scorer, measures: list[Floats], facet: int, estimates: Estimates
) -> None:
    """Give the facet's elements with extreme scores the measure of an adjusted score, as Winsteps does."""
    chosen, model, responses = estimates.status == Status.NOT_ESTIMABLE, scorer.model, sample.rows.responses
    if not chosen.any():
        return
    if facet == ITEMS:
        lender, model = borrowed_thresholds(model, sample.rating_scale, measures[ITEMS])
        chosen &= lender >= 0
    elements, shifts = Shifts.of_elements(responses, model, measures, facet, chosen, scorer.adjustment)
    shift, se, status = shifts.estimate()
    extreme = status != Status.ESTIMATED
    elements = elements[extreme]
    estimates.measure[elements] = estimates.ml[elements] = responses.direction(facet) * shift[extreme]
    estimates.se[elements], estimates.status[elements] = se[extreme], status[extreme]
