"""Joint maximum likelihood, for any number of facets (Wright & Masters 1982; Linacre 1989)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from rasch_desktop.arrays import Bools, Floats
from rasch_desktop.data.responses import ITEMS, PERSONS
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.anchors import held_sums, with_means_held
from rasch_desktop.estimation.calibration import Calibration
from rasch_desktop.estimation.cells import Cells, Expectations
from rasch_desktop.estimation.maximise import NoMaximum, damping, maximise
from rasch_desktop.estimation.sample import Sample
from rasch_desktop.estimation.structure import Structure
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.progress import Progress
from rasch_desktop.words import listed


@dataclass(frozen=True, eq=False)
class _Point:
    structure: Structure
    held: sparse.csr_array
    expected: Expectations
    row_information: Floats
    loglik: float
    gradient: Floats

    def newton(self, gradient: Floats) -> Floats:
        split = len(self.structure)
        items = self.structure.newton(self.expected.covariance, self.gradient[:split], gradient[:split])
        variance = 1 / (self.row_information + damping(self.gradient[split:]))
        step = gradient[split:] * variance
        if self.held.shape[0]:
            # The best step among those that leave every held mean where it is.
            step -= variance * ((self.held @ step) / (self.held @ variance) @ self.held)
        return np.append(items, step)


class _Likelihood:
    """The parameters are the structure's, then the free persons, then the elements of each further facet."""

    def __init__(self, sample: Sample, structure: Structure) -> None:
        rows, fixed = sample.rows, sample.fixed
        apart = fixed.anchored(PERSONS) | any(held.facet == PERSONS for held in fixed.means)
        standing, merged = rows.merge(sample.kept_rows, sample.raw, apart)
        self.structure = structure
        self.cells = Cells(rows.answered(standing, sample.items))
        self.size = np.bincount(merged).astype(float)
        self.raw = sample.raw[standing]
        designs = {f: design[standing] for f, design in rows.design.items()}
        self.offset = sum(design @ np.nan_to_num(fixed.measures[f]) for f, design in designs.items())
        self.elements = {
            f: np.flatnonzero((np.bincount(design.indices, None, design.shape[1]) > 0) & ~fixed.anchored(f))
            for f, design in designs.items()
        }
        self.design = sparse.hstack([designs[f][:, free] for f, free in self.elements.items()], "csr")
        self.sums = self.design.T.tocsr()
        self.squares = self.sums.power(2)
        self.held, self.held_at = held_sums(fixed, self.elements)

    def start(self) -> Floats:
        sample = self.structure.sample
        low, high = (self.cells.answered @ end for end in sample.ends)
        up, down = self.sums > 0, self.sums < 0
        above, below = self.raw - low, high - self.raw
        odds = np.log((up @ above + down @ below + 0.3) / (up @ below + down @ above + 0.3))
        x = odds + np.nanmean(self.structure.measures(self.structure.start))
        x[len(self.elements[PERSONS]) :] = 0
        return np.append(self.structure.start, with_means_held(x, self.held, self.held_at))

    def __call__(self, x: Floats) -> _Point:
        structure = self.structure
        model = structure.model(x[: len(structure)])
        theta = self.offset + self.design @ x[len(structure) :]
        expected = self.cells.expectations(model, theta, self.size)
        loglik = (self.size * self.raw) @ theta + structure.loglik(model) - expected.log_normaliser
        by_row = self.sums @ (self.size * (self.raw - expected.row_mean))
        gradient = np.append(structure.gradient(expected.counts), by_row)
        information = self.squares @ (self.size * expected.row_variance)
        return _Point(structure, self.held, expected, information, loglik, gradient)

    def by_facet(self, values: Floats) -> dict[int, Floats]:
        """Values of the free elements, spread over all elements of their facets."""
        cuts = np.cumsum([len(elements) for elements in self.elements.values()])[:-1]
        spread = {f: np.full(len(self.structure.sample.kept[f]), np.nan) for f in self.elements}
        for (f, elements), part in zip(self.elements.items(), np.split(values, cuts), strict=True):
            spread[f][elements] = part
        return spread

    def no_maximum(self, drift: Floats) -> Refusal:
        responses, split = self.structure.sample.rows.responses, len(self.structure)
        if responses.plain or np.ptp(np.append(drift[:split], 0)) > 1:
            return self.structure.no_maximum(drift[:split])
        names = []
        for f, moved in reversed(self.by_facet(drift[split:]).items()):
            away = np.abs(moved - np.nanmedian(moved)) if len(self.elements[f]) else moved
            names += [
                f"{responses.facets[f].name} {responses.facets[f].labels[e]}"
                for e in np.flatnonzero(away > 0.5).tolist()
            ]
        return Refusal(
            f"The estimates do not converge: those of {listed(names) or 'some elements'} have no finite value. "
            "Their scores are always above, or always below, those of the elements they meet. Add ratings that "
            "link them to the rest, anchor them, or leave them out."
        )


def threshold_errors(model: PartialCredit, own_scale: Bools, item_se: Floats, andrich_se: Floats) -> Floats:
    """An item's own thresholds are estimated where they lie. Shared ones also carry the error of its measure."""
    apart = own_scale & (model.highest - model.lowest > 1)
    return np.hypot(andrich_se, np.where(apart, 0, item_se)[:, None])


def calibrate(sample: Sample, progress: Progress) -> Calibration:
    structure, fixed = Structure.of(sample), sample.fixed
    likelihood = _Likelihood(sample, structure)
    try:
        x, point, iterations = maximise(likelihood, likelihood.start(), progress)
    except NoMaximum as failure:
        raise likelihood.no_maximum(failure.drift) from None

    parameters = x[: len(structure)]
    measures, se = likelihood.by_facet(x[len(structure) :]), likelihood.by_facet(point.row_information**-0.5)
    for f in measures:
        measures[f] = np.where(fixed.anchored(f) & sample.kept[f], fixed.measures[f], measures[f])
    if not sample.rows.responses.statements:
        # These persons are measured afterwards, by the estimator that the user chose.
        del measures[PERSONS], se[PERSONS]
    if centred := not fixed.sets_origin:
        parameters = structure.centred(parameters)
    model = structure.model(parameters)
    measures[ITEMS] = structure.measures(parameters)

    # Winsteps' errors: each parameter's own information, with all others held fixed.
    covariance, k, scale = point.expected.covariance, model.scores, sample.rating_scale
    se[ITEMS] = np.where(sample.items, k @ covariance @ k, np.nan) ** -0.5
    above = k >= k[1:, None]
    step_information = np.zeros((scale.max() + 1, len(k) - 1))
    np.add.at(step_information, scale, ((above @ covariance) * above).sum(2))
    andrich_se = np.where(np.isnan(model.thresholds), np.nan, step_information[scale]) ** -0.5
    andrich_se[model.highest - model.lowest == 1] *= 0
    threshold_se = threshold_errors(
        model, np.bincount(scale, sample.items)[scale] == 1, se[ITEMS], andrich_se
    )

    free = sum((kept & ~fixed.anchored(f)).sum() for f, kept in sample.kept.items() if f != ITEMS)
    free += len(structure) - centred - len(likelihood.held_at)
    return Calibration(
        model,
        measures,
        se,
        threshold_se,
        andrich_se,
        point.expected.counts,
        point.loglik,
        int(free),
        iterations,
    )
