"""Fit residuals and the item-trait chi-square, in the style of RUMM."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from rasch_desktop.arrays import Bools, Floats, Ints, ratio
from rasch_desktop.data.responses import ITEMS, PERSONS
from rasch_desktop.diagnostics.class_intervals import class_bounds
from rasch_desktop.diagnostics.residuals import add_by, add_by_element, residuals
from rasch_desktop.diagnostics.validity.halves import measures_on
from rasch_desktop.estimation.fit import Estimates, Fit, Status
from rasch_desktop.estimation.rows import Rows


@dataclass(frozen=True, eq=False)
class RummFit:
    """NaN for extreme elements."""

    fit_residual: tuple[Floats, Floats]
    degrees: tuple[Floats, Floats]
    """Each for the persons, then the items."""
    count: Ints
    """Items × class intervals, as are the mean scores `observed` and `expected`, and `z`."""
    observed: Floats
    expected: Floats
    z: Floats
    psi: tuple[float, float]
    """The person separation index, with and without extreme scores."""

    @property
    def chi_square_degrees(self) -> Ints:
        return np.maximum((self.count > 0).sum(1) - 1, 0)

    @property
    def chi_square(self) -> Floats:
        return np.where(self.chi_square_degrees > 0, np.nansum(self.z**2, 1), np.nan)

    @property
    def p(self) -> Floats:
        return special.chdtrc(self.chi_square_degrees, self.chi_square)

    @property
    def total(self) -> tuple[float, int, float]:
        """The chi-square over all items, its degrees of freedom and p."""
        value, degrees = float(np.nansum(self.chi_square)), int(self.chi_square_degrees.sum())
        return value, degrees, float(special.chdtrc(degrees, value)) if degrees else np.nan


def rumm_fit(fit: Fit) -> RummFit:
    """The fit residual is f (ln Y − ln f)/√W, with Y = Σz², f its degrees of freedom and W its variance.

    Each class interval adds (Σx − ΣE)²/ΣV to an item's chi-square.
    """
    responses, bounds = fit.responses, class_bounds(fit.persons.ml[fit.persons.regular])
    sums = [np.zeros((3, len(facet))) for facet in responses.facets]
    by_class = np.zeros((4, len(fit.model) * (len(bounds) + 1)))
    for piece in residuals(fit):
        terms = [None, piece.standardised**2, piece.fourth_moment / piece.variance**2 - 1]
        for facet, total in enumerate(sums):
            add_by_element(total, responses, facet, piece.observations, terms)
        cell = piece.item * (len(bounds) + 1) + np.searchsorted(bounds, piece.theta)
        add_by(by_class, cell, [None, piece.score, piece.expected, piece.variance])
    cells = sums[ITEMS][0].sum()
    share = 1 - ((fit.persons.status == Status.ESTIMATED).sum() + _item_parameters(fit)) / cells

    def fit_residual(count: Floats, squares: Floats, variance: Floats) -> Floats:
        # A lone answer is met exactly, and the log would then show only how the measure was rounded.
        degrees = np.where((count * share > 0) & (squares > 1e-9), count * share, np.nan)
        return ratio(degrees * np.log(squares / degrees), np.sqrt(np.maximum(variance, 0)))

    persons, items = (np.where(sums[f][0] * share > 0, sums[f][0] * share, np.nan) for f in (PERSONS, ITEMS))
    count, score, expected, variance = by_class.reshape(4, len(fit.model), -1)
    used, warm = count.any(0), measures_on(fit, Rows.of(responses), fit.model.calibrated)
    return RummFit(
        (fit_residual(*sums[PERSONS]), fit_residual(*sums[ITEMS])),
        (persons, items),
        count[:, used].astype(int),
        ratio(score, count)[:, used],
        ratio(expected, count)[:, used],
        ratio(score - expected, np.sqrt(variance))[:, used],
        (_psi(warm, ~np.isnan(warm.measure)), _psi(warm, warm.regular)),
    )


def _psi(persons: Estimates, chosen: Bools) -> float:
    """(Variance of the measures − mean SE²)/variance."""
    variance = persons.measure[chosen].var(ddof=1) if chosen.sum() > 1 else 0.0
    return float(1 - (persons.se[chosen] ** 2).mean() / variance) if variance > 1e-12 else np.nan


def _item_parameters(fit: Fit) -> int:
    """Only JMLE counts the persons among its parameters, and only MML their distribution."""
    if fit.spec.method == "jmle":
        return fit.free_parameters - int((fit.persons.status == Status.ESTIMATED).sum())
    return fit.free_parameters - 2 * (fit.population is not None)
