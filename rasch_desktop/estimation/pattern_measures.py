"""Person measures from whole patterns of answers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.estimation.fit import Estimates, Status
from rasch_desktop.estimation.quadrature import posterior_moments
from rasch_desktop.estimation.roots import solve_apart
from rasch_desktop.models.item_model import ItemModel
from rasch_desktop.models.population import Population
from rasch_desktop.models.spec import PersonEstimator
from rasch_desktop.progress import Progress

Summands = Callable[[Floats, Floats, Floats], list[Floats]]
"""From a model's derivatives to the values, for each category, that a pattern adds up."""

PIECE = 30_000
STRIDE = 0.02
"""Logits of the steepest item between the points of a table. Interpolation then errs by under 0.0001."""


def end_pulls(model: ItemModel) -> Floats:
    """2 × items × categories: how hard each answer pulls a measure back from −∞, and from +∞."""
    first = model.derivatives(np.array([[-1e9], [1e9]]), np.arange(len(model)))[1]
    return np.where(model.possible, np.abs(first), np.inf)


@dataclass(frozen=True, eq=False)
class PatternMeasures:
    model: ItemModel
    chosen: sparse.csr_array
    """Patterns × (items × categories); none is empty."""
    progress: Progress

    def estimates(self, estimator: PersonEstimator, adjustment: float, population: Population) -> Estimates:
        measure, se = np.full((2, self.chosen.shape[0]), population.mean)
        if estimator == "eap":
            measure, se = posterior_moments(self.chosen, self._log_chances, se * 0, population, self.progress)
        status, nudge = self._extremes(adjustment)
        precision = population.sd**-2 * (estimator == "map")

        def likelihood(theta: Floats, some: Ints) -> tuple[Floats, Floats]:
            score, slope = self._sums(_newton, theta, some)
            return score + nudge[some], slope

        def posterior(theta: Floats, some: Ints) -> tuple[Floats, Floats]:
            score, slope = self._sums(_newton, theta, some)
            return score - (theta[some] - population.mean) * precision, slope + precision

        def weighted(theta: Floats, some: Ints) -> tuple[Floats, Floats]:
            score, slope, i, j = self._sums(_warm, theta, some)
            return score + j / np.maximum(2 * i, 1e-300), slope

        ml = solve_apart(likelihood, measure)
        if estimator == "map":
            measure = solve_apart(posterior, measure)
        elif estimator == "wle":
            measure = solve_apart(weighted, ml)
        elif estimator == "ml":
            measure = ml
        if estimator != "eap":
            se = np.maximum(self._sums(_warm, measure, np.arange(len(ml)))[2] + precision, 1e-12) ** -0.5
        return Estimates(measure, se, status, np.full(len(ml), np.nan), ml)

    def _extremes(self, adjustment: float) -> tuple[Ints, Floats]:
        """A pattern that no answer pulls back has no finite maximum, so it gets part of its items' least pull."""
        chosen, pulls = self.chosen, end_pulls(self.model)
        status, nudge = np.full(chosen.shape[0], Status.ESTIMATED), np.zeros(chosen.shape[0])
        for pull, end, sign in zip(pulls, (Status.MINIMUM, Status.MAXIMUM), (1, -1), strict=True):
            if (extreme := np.flatnonzero(chosen @ pull.ravel() < 1e-9)).size:
                answers = chosen[extreme]
                least = np.where(pull < 1e-9, np.inf, pull).min(1)[answers.indices // pull.shape[1]]
                status[extreme] = end
                nudge[extreme] = sign * adjustment * np.minimum.reduceat(least, answers.indptr[:-1])
        return status, nudge

    def _log_chances(self, theta: Floats) -> Floats:
        table = self.model.log_probabilities(theta[:, None], np.arange(len(self.model)))
        return np.where(self.model.possible, table, 0).reshape(len(theta), -1).T

    @cached_property
    def _stride(self) -> float:
        return STRIDE / np.abs(self.model.slopes).max()

    def _sums(self, summands: Summands, theta: Floats, some: Ints) -> Floats:
        """Summands × `some` patterns. Where patterns outnumber the measures in a fine table, they are read from it."""
        self.progress("Measuring persons", None)
        theta, chosen = theta[some], self.chosen if len(some) == len(theta) else self.chosen[some]
        model, lengths, cells = self.model, np.diff(chosen.indptr), chosen.shape[1]
        lower, share = np.divmod(theta / self._stride, 1)
        points = np.union1d(lower, lower + 1)
        if len(points) * len(model) * 4 < chosen.nnz:
            table = np.stack(
                summands(*model.derivatives(points[:, None] * self._stride, np.arange(len(model)))), -1
            )
            table = np.concatenate([table[:-1], np.diff(table, axis=0)], -1)
            place = np.repeat(np.searchsorted(points, lower) * cells, lengths) + chosen.indices
            reader = sparse.csr_array((chosen.data, place, chosen.indptr), (len(theta), len(table) * cells))
            value, rise = np.split((reader @ table.reshape(reader.shape[1], -1)).T, 2)
            return value + rise * share
        (item, score), at = np.divmod(chosen.indices, len(model.scores)), np.repeat(theta, lengths)
        values = []
        for piece in (slice(start, start + PIECE) for start in range(0, len(at), PIECE)):
            found = np.array(summands(*model.derivatives(at[piece], item[piece])))
            values.append(found[:, np.arange(found.shape[1]), score[piece]])
        return np.add.reduceat(np.hstack(values), chosen.indptr[:-1], axis=1)


def _newton(chance: Floats, first: Floats, second: Floats) -> list[Floats]:
    return [first, -second]


def _warm(chance: Floats, first: Floats, second: Floats) -> list[Floats]:
    """Also the item's information I, and Warm's J = Σ P′P″/P."""
    of_item = (chance * first**2, chance * first * (second + first**2))
    return [first, -second, *(np.broadcast_to(each.sum(-1, keepdims=True), first.shape) for each in of_item)]
