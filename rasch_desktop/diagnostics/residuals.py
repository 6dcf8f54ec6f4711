"""Observed against expected scores, from the ML measures of elements that are not extreme."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rasch_desktop.arrays import Bools, Floats, Ints
from rasch_desktop.data.responses import PERSONS, Responses
from rasch_desktop.estimation.elements import locations
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.models.assessors import ASSESSORS
from rasch_desktop.models.graded import Graded

CACHE_PIECE = 30_000
LARGEST_TABLE = 500_000


@dataclass(frozen=True, eq=False)
class Residuals:
    """For some of the observations."""

    observations: Ints
    item: Ints
    score: Ints
    weight: Floats

    theta: Floats
    expected: Floats
    variance: Floats
    fourth_moment: Floats

    @cached_property
    def raw(self) -> Floats:
        return self.score - self.expected

    @cached_property
    def standardised(self) -> Floats:
        return self.raw / np.sqrt(self.variance)


def pieces(fit: Fit) -> Iterator[slice]:
    """The observations in runs that fit the cache, so that memory does not grow with the data."""
    size = max(CACHE_PIECE, fit.model.intercepts.size // 4)
    return (slice(start, start + size) for start in range(0, len(fit.responses.score), size))


def residuals(fit: Fit) -> Iterator[Residuals]:
    """Of all the observations that have them, a piece at a time."""
    return (found for found in map(Expectations(fit).residuals, pieces(fit)) if len(found.score))


class Expectations:
    """What the model expects of each observation."""

    def __init__(self, fit: Fit) -> None:
        self._fit, self._measures = fit, fit.residual_measures
        self._table: list[Floats] = []
        if fit.responses.plain and len(fit.responses.score) > CACHE_PIECE:
            # Persons with the same items and raw score share a measure, and in a large sample most do.
            distinct, self._row = np.unique(self._measures[PERSONS], return_inverse=True)
            if len(distinct) * len(fit.model) <= min(len(fit.responses.score) // 4, LARGEST_TABLE):
                moments = fit.residual_model.moments(distinct[:, None], np.arange(len(fit.model)), 4)
                self._table = [moment.ravel() for moment in moments]

    def residuals(self, chosen: slice | Ints) -> Residuals:
        """Of those chosen observations that have them."""
        fit, responses = self._fit, self._fit.responses
        at = np.arange(*chosen.indices(len(responses.score))) if isinstance(chosen, slice) else chosen
        theta, item = locations(responses, self._measures, chosen), responses.items.element[chosen]
        if not (usable := ~np.isnan(theta) & fit.model.calibrated[item]).all():
            at, theta, item = at[usable], theta[usable], item[usable]
            chosen = at
        item = item.astype(np.intp)
        if self._table:
            cell = self._row[responses.persons.element[chosen]] * len(fit.model) + item
            mean, variance, fourth = (self._table[n].take(cell) for n in (0, 1, 3))
        else:
            model, row = fit.residual_model, item
            if fit.assessors and isinstance(model, Graded):
                assessor = responses.facets[ASSESSORS].element[chosen]
                model, row = fit.assessors.model(model, item, assessor), np.arange(len(item))
            mean, variance, _, fourth = model.moments(theta, row, 4)
        score, weight = responses.score[chosen], responses.weights(chosen)
        return Residuals(at, item, score, weight, theta, mean, np.maximum(variance, 1e-30), fourth)


def add_by(sums: Floats, index: Ints, terms: Sequence[Floats | Ints | Bools | None]) -> None:
    """Add each of `terms` (None counts) to its row of `sums`, at `index`."""
    if not len(index):
        return
    if (index[1:] >= index[:-1]).all():
        # Persons come in runs, which are summed several times faster as such.
        starts = np.append(0, np.flatnonzero(index[1:] != index[:-1]) + 1)
        lengths, at = np.diff(starts, append=len(index)), index[starts]
        for row, term in zip(sums, terms, strict=True):
            row[at] += lengths if term is None else np.add.reduceat(term, starts, dtype=float)
        return
    # A piece may touch few elements, so only their stretch is worked on.
    first = int(index.min())
    index = index.astype(np.intp) - first
    for row, term in zip(sums, terms, strict=True):
        added = np.bincount(index, term)
        row[first : first + len(added)] += added


def add_by_element(
    sums: Floats,
    responses: Responses,
    facet: int,
    observations: Ints | slice,
    terms: Sequence[Floats | Ints | Bools | None],
) -> None:
    """`add_by` for each element that plays a part in each observation, with the observations' weights."""
    if responses.plain:
        return add_by(sums, responses.facets[facet].element[observations], terms)
    for element, sign in responses.terms(facet, observations):
        weight = responses.weights(observations, facet) * (sign != 0)
        add_by(sums, element, [weight if term is None else weight * term for term in terms])
    return None
