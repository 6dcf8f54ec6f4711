"""Person measures, given the items."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse, special

from rasch_desktop.arrays import Bools, Floats, Ints
from rasch_desktop.data.responses import PERSONS
from rasch_desktop.estimation.cells import Cells
from rasch_desktop.estimation.fit import Estimates, Status
from rasch_desktop.estimation.pattern_measures import PatternMeasures, end_pulls
from rasch_desktop.estimation.patterns import Patterns
from rasch_desktop.estimation.quadrature import posterior_moments
from rasch_desktop.estimation.roots import solve_apart
from rasch_desktop.estimation.rows import Rows
from rasch_desktop.estimation.sample import ROUNDING
from rasch_desktop.models.families import Family
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.models.population import Population
from rasch_desktop.models.spec import PersonEstimator
from rasch_desktop.progress import Progress, silent


@dataclass(frozen=True)
class Scorer:
    model: Family
    estimator: PersonEstimator
    adjustment: float
    """Score points by which maximum likelihood moves an extreme score inwards."""
    population: Population = field(default_factory=Population)
    """The prior of EAP and MAP."""

    def measure(self, rows: Rows, offset: Floats | None = None, progress: Progress = silent) -> Estimates:
        """Every person's measure on the calibrated items.

        `offset` is what further facets add to each row's location; a row where it is NaN is left out.
        """
        if isinstance(self.model, PartialCredit):
            scored, merged, found = self._by_raw_score(rows, offset, progress)
        else:
            patterns = Patterns.of(rows.responses, self.model)
            scored, merged, found = (
                patterns.persons,
                patterns.pattern,
                self._by_pattern(patterns.chosen, progress),
            )
        persons = len(rows.responses.persons)

        def spread(values: Floats) -> Floats:
            everyone = np.full(persons, np.nan)
            everyone[scored] = values[merged]
            return everyone

        status = np.where(np.diff(rows.responses.starts) > 0, Status.NOT_ESTIMABLE, Status.NO_ANSWERS)
        status[scored] = found.status[merged]
        nothing = np.full(persons, np.nan)
        return Estimates(
            spread(found.measure), spread(found.se), status.astype(np.uint8), nothing, spread(found.ml)
        )

    def ends(self, items: Floats) -> Floats:
        """The measures of the lowest and of the highest possible answers to calibrated items with these weights."""
        model = self.model
        if isinstance(model, PartialCredit):
            return self.measure_totals(np.array([model.lowest @ items, model.highest @ items]), items).measure
        chosen = (model.scores == end_pulls(model).argmin(2)[..., None]) * items[:, None]
        return self._by_pattern(sparse.csr_array(chosen.reshape(2, -1)), silent).measure

    def _by_pattern(self, chosen: sparse.csr_array, progress: Progress) -> Estimates:
        measures = PatternMeasures(self.model, chosen, progress)
        return measures.estimates(self.estimator, self.adjustment, self.population)

    def _by_raw_score(
        self, rows: Rows, offset: Floats | None, progress: Progress
    ) -> tuple[Ints, Ints, Estimates]:
        """The persons who can be measured, the place of each among the estimates, and those."""
        items = self.model.calibrated
        raw, person = rows.raw_on(items), rows.design[PERSONS].indices
        usable = np.flatnonzero((rows.total(items) > 0) & (True if offset is None else ~np.isnan(offset)))
        standing, merged = rows.merge(usable, raw)
        shift: Floats
        if rows.order is None:
            scored, unit, shift = person[usable], np.arange(len(standing)), np.zeros(len(standing))
        else:
            scored, unit = np.unique(person[usable], return_inverse=True)
            shift = np.zeros(len(usable)) if offset is None else offset[usable]
            merged = np.arange(len(scored))
        cells = Cells(rows.answered(standing, items))
        return scored, merged, self._solve(cells, raw[standing], unit, shift, progress)

    def measure_totals(self, raw: Ints | Floats, items: Bools | Floats) -> Estimates:
        """Rasch models only: the measure of each raw score on these items."""
        answered = sparse.csr_array(items[None].astype(float))
        cells = Cells(answered[np.zeros(len(raw), int)])
        return self._solve(cells, raw, np.arange(len(raw)), np.zeros(len(raw)), silent)

    def _solve(
        self, cells: Cells, raw: Ints | Floats, unit: Ints, offset: Floats, progress: Progress
    ) -> Estimates:
        """One measure for each unit, which is a set of rows.

        Maximum likelihood solves raw − E = 0; Warm (1989) adds J/2I, where I and J are the second and third
        cumulants of the raw score. Either way the standard error is 1/√I. MAP adds the prior to both.
        """
        model, population = self.model, self.population
        assert isinstance(model, PartialCredit)

        def by_unit(values: Floats | Ints) -> Floats:
            return np.bincount(unit, values).astype(float)

        def cumulants(theta: Floats, units: Ints, order: int) -> list[Floats]:
            progress("Measuring persons", None)
            few = 2 * len(units) < len(theta)
            rows = np.flatnonzero(np.isin(unit, units, kind="table")) if few else slice(None)
            some = Cells(cells.answered[rows]) if few else cells
            found = some.cumulants(model, theta[unit[rows]] + offset[rows], order)
            return [np.bincount(unit[rows], values)[units].astype(float) for values in found]

        def likelihood(theta: Floats, units: Ints) -> tuple[Floats, Floats]:
            mean, information = cumulants(theta, units, 2)
            return adjusted[units] - mean, information

        def weighted(theta: Floats, units: Ints) -> tuple[Floats, Floats]:
            mean, information, third, fourth = cumulants(theta, units, 4)
            information = np.maximum(information, 1e-12)
            skew = third / information
            value = score[units] - mean + skew / 2
            # Midway between far-apart items lies a root with one on each side. Rounding must not pick a side.
            return value * (np.abs(value) > 1e-9), information - (fourth / information - skew**2) / 2

        def posterior(theta: Floats, units: Ints) -> tuple[Floats, Floats]:
            mean, information = cumulants(theta, units, 2)
            return score[units] - mean - (theta[units] - population.mean) * precision, information + precision

        precision = population.sd**-2 * (self.estimator == "map")
        low, high = by_unit(cells.answered @ model.lowest), by_unit(cells.answered @ model.highest)
        score = np.clip(by_unit(raw), low, high)
        score = np.select([score < low + ROUNDING, score > high - ROUNDING], [low, high], score)
        # With weights below 1, a score that is not extreme can lie closer to the end than the adjustment.
        adjustment = self.adjustment * cells.answered.data.min(initial=1)
        adjusted = np.clip(score, low + adjustment, high - adjustment)
        ml = solve_apart(likelihood, _start(model, cells, unit, offset, (adjusted - low) / (high - adjusted)))
        if self.estimator == "eap":
            measure, se = _expected(model, population, cells, score, unit, offset, progress)
        else:
            measure = ml if self.estimator == "ml" else solve_apart(posterior if precision else weighted, ml)
            se = np.maximum(cumulants(measure, np.arange(len(ml)), 2)[1] + precision, 1e-12) ** -0.5
        status = np.select([score == low, score == high], [Status.MINIMUM, Status.MAXIMUM], Status.ESTIMATED)
        return Estimates(measure, se, status, np.full(len(ml), np.nan), ml)


def _start(model: PartialCredit, cells: Cells, unit: Ints, offset: Floats, odds: Floats) -> Floats:
    """The measure at which the whole test's score has these odds, moved by the difficulty of the items met."""
    items, steps = np.arange(len(model)), model.highest - model.lowest
    difficulty = model.intercepts[items, model.lowest] - model.intercepts[items, model.highest]
    length, centre = cells.answered @ steps, difficulty.sum() / steps.sum()
    met = np.bincount(unit, cells.answered @ difficulty - offset * length) / np.bincount(unit, length)
    theta = np.linspace(-8, 8, 33)
    share = (model.moments(centre + theta[:, None], items)[0] - model.lowest).sum(1) / steps.sum()
    return met + np.interp(np.log(odds), special.logit(share.clip(1e-12, 1 - 1e-12)), theta)


def _expected(
    model: PartialCredit,
    population: Population,
    cells: Cells,
    raw: Floats,
    unit: Ints,
    offset: Floats,
    progress: Progress,
) -> tuple[Floats, Floats]:
    """EAP measures and posterior SDs, from a table of each item at each offset that it meets."""
    design, item, shift = cells.matrix, np.arange(len(model)), np.zeros(len(model))
    if offset.any() or len(unit) > len(raw):
        offsets, which = np.unique(offset, return_inverse=True)
        answered = cells.answered.tocoo()
        terms, term = np.unique(which[answered.row] * len(model) + answered.col, return_inverse=True)
        design = sparse.csr_array((answered.data, (unit[answered.row], term)), (len(raw), len(terms)))
        item, shift = terms % len(model), offsets[terms // len(model)]

    def table(theta: Floats) -> Floats:
        return -model.normalised(theta + shift[:, None], item[:, None])[1]

    return posterior_moments(design, table, raw, population, progress)
