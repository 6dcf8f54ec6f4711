"""Calibrating the items anew in parts of the sample: Andersen's test, and the agreement of the thresholds."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from rasch_desktop.arrays import Bools, Floats, Ints
from rasch_desktop.data.responses import Responses
from rasch_desktop.data.subsets import subset
from rasch_desktop.diagnostics.fairness.groups import Grouping
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation import cml
from rasch_desktop.estimation.anchors import resolve
from rasch_desktop.estimation.calibration import Calibration
from rasch_desktop.estimation.connectivity import require_connected
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.estimation.rows import Rows
from rasch_desktop.estimation.sample import Sample, informative
from rasch_desktop.estimation.threads import one_thread
from rasch_desktop.models.spec import Anchors, Spec
from rasch_desktop.progress import silent

MOST_PERSONS = 1000
"""In each part. More would be slow, and would make any trifle significant."""
SEED = 66


def random_halves(individual: Ints) -> Grouping:
    """All of one individual's rows go to the same half."""
    half = np.random.default_rng(SEED).permutation(individual.max() + 1) % 2
    return Grouping("Random halves", ["first half", "second half"], half[individual])


def by_measure(fit: Fit, overlapping: bool) -> Grouping:
    """Cut at the median. Noise as wide as the sample, added first, makes groups that overlap."""
    measure, regular = fit.persons.ml, fit.persons.regular
    if overlapping:
        measure = measure + np.random.default_rng(SEED).normal(0, measure[regular].std(), len(measure))
    member = np.where(regular, measure > np.median(measure[regular]) + 1e-9, -1)
    name = "Ability groups" if overlapping else "Measure, cut at the median"
    return Grouping(name, ["lower measures", "higher measures"], member)


def parts(fit: Fit, grouping: Grouping) -> list[Bools]:
    """The persons of each group, or a random `MOST_PERSONS` of them."""
    rng, found = np.random.default_rng(SEED), []
    for group in range(len(grouping)):
        members = np.flatnonzero((grouping.member == group) & fit.persons.regular)
        chosen = np.zeros(len(grouping.member), bool)
        chosen[rng.permutation(members)[:MOST_PERSONS]] = True
        found.append(chosen)
    return found


def _sample(fit: Fit, responses: Responses) -> Sample:
    """With the fit's rating scales, and no anchors."""
    free = resolve(responses, Spec(), fit.rating_scale)
    return informative(Rows.of(responses), fit.rating_scale, free, least_answers=2)


def _calibrate(sample: Sample) -> Calibration:
    """By CML, whatever the analysis used: it assumes nothing about how a part's measures are distributed."""
    require_connected(sample)
    with one_thread():
        return cml.calibrate(sample, silent)


@dataclass(frozen=True, eq=False)
class Andersen:
    chi_square: float
    df: int
    persons: int
    items: Bools
    """Those that the test covers."""

    @property
    def p(self) -> float:
        return float(special.chdtrc(self.df, self.chi_square))


def andersen(fit: Fit, grouping: Grouping) -> Andersen:
    """Andersen's (1973) likelihood ratio. Raises `Refusal` where a group cannot be calibrated.

    A category that one group never used gets probability zero there, which is its maximum-likelihood estimate,
    and keeps its degree of freedom. An item that some group did not answer, or answered all alike, is left out
    of every group, which may in turn leave other items so.
    """
    chosen = parts(fit, grouping)
    everyone, items = np.any(chosen, axis=0), fit.model.calibrated
    pooled = subset(fit.responses, everyone)
    while True:
        if items.sum() < 2:
            raise Refusal("Fewer than two items have varying answers in every group.")
        groups = [_sample(fit, subset(pooled, persons, items)) for persons in chosen]
        if ((shared := np.all([group.items for group in groups], axis=0)) == items).all():
            break
        items = shared
    whole = _sample(fit, subset(pooled, items=items))
    done = fit.spec.method == "cml" and fit.spec.anchors == Anchors()
    same = done and (items == fit.model.calibrated).all() and (everyone == fit.persons.regular).all()
    together: Fit | Calibration = fit if same else _calibrate(whole)
    gain = sum(_calibrate(group).loglik for group in groups) - together.loglik
    return Andersen(
        max(2 * gain, 0), (len(groups) - 1) * together.free_parameters, len(whole.kept_rows), items
    )


@dataclass(frozen=True, eq=False)
class Calibrations:
    """The thresholds that two parts both estimate, with each part's first."""

    item: Ints
    step: Ints
    thresholds: Floats
    se: Floats
    persons: list[int]

    @property
    def joint_se(self) -> Floats:
        return np.hypot(*self.se)

    @property
    def z(self) -> Floats:
        return (self.thresholds[0] - self.thresholds[1]) / self.joint_se


def calibrations(fit: Fit, grouping: Grouping) -> Calibrations:
    """Of two groups, each moved so that its precision-weighted mean threshold is the whole sample's."""
    samples = [_sample(fit, subset(fit.responses, persons)) for persons in parts(fit, grouping)]
    fits = [_calibrate(sample) for sample in samples]
    thresholds = np.array([part.model.thresholds for part in fits])
    se = np.array([part.threshold_se for part in fits])
    item, step = np.nonzero(np.isfinite((thresholds + se).sum(0) + fit.model.thresholds))
    if len(item) < 3:
        raise Refusal("Fewer than three thresholds can be estimated in both parts.")
    thresholds, se = thresholds[:, item, step], se[:, item, step]
    origin = np.average(thresholds - fit.model.thresholds[item, step], axis=1, weights=1 / (se**2).sum(0))
    persons = [len(sample.kept_rows) for sample in samples]
    return Calibrations(item, step, thresholds - origin[:, None], se, persons)
