"""Sums of a model's expectations over the answered cells of a rows × items table."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from rasch_desktop.arrays import Floats
from rasch_desktop.models.partial_credit import PartialCredit

CACHE_CELLS = 24_000


def fastest(matrix: sparse.csr_array) -> Floats | sparse.csr_array:
    """The matrix in the form that multiplies fastest."""
    return matrix.toarray() if matrix.nnz * 12 > matrix.shape[0] * matrix.shape[1] else matrix


@dataclass(frozen=True, eq=False)
class Expectations:
    log_normaliser: float
    row_mean: Floats
    row_variance: Floats
    counts: Floats
    """Items × categories."""
    covariance: Floats
    """Of the counts, within each item: items × categories × categories."""


@dataclass(frozen=True, eq=False)
class Cells:
    """P(k) is T[row, k] · E[item, k] over its sum, so sums over a table are matrix products.

    Where the table is mostly empty, or those factors would leave the range of a float, each answered cell is
    computed on its own instead.
    """

    answered: sparse.csr_array

    @cached_property
    def matrix(self) -> Floats | sparse.csr_array:
        return fastest(self.answered)

    def _factorises(self, model: PartialCredit, theta: Floats) -> bool:
        return isinstance(self.matrix, np.ndarray) and model.scores[-1] * np.abs(theta).max(initial=0) < 300

    def _blocks(self, model: PartialCredit, theta: Floats) -> Iterator[tuple[slice, Floats, Floats]]:
        """Slices of rows that fit the cache, with their factors T and E."""
        by_item = np.exp(model.intercepts - model.intercepts.max(1, keepdims=True))
        by_row = np.exp(np.multiply.outer(model.scores, theta) - model.scores[-1] * np.maximum(theta, 0)).T
        height = max(8, CACHE_CELLS // len(model))
        for start in range(0, len(theta), height):
            rows = slice(start, start + height)
            yield rows, by_row[rows], by_item

    def _lists(self) -> Iterator[tuple[slice, sparse.coo_array]]:
        height = max(1, 8 * CACHE_CELLS * self.answered.shape[0] // max(self.answered.nnz, 1))
        for start in range(0, self.answered.shape[0], height):
            yield slice(start, start + height), self.answered[start : start + height].tocoo()

    def cumulants(self, model: PartialCredit, theta: Floats, order: int) -> Floats:
        """The first `order` (2 or 4) cumulants of each row's raw score, as order × rows."""
        sums = np.empty((order, len(theta)))
        if self._factorises(model, theta):
            powers = np.vander(model.scores, order + 1, increasing=True).T[:, :, None]
            for rows, by_row, by_item in self._blocks(model, theta):
                raw = by_row @ (by_item.T * powers)
                m = raw[1:]
                m /= raw[0]
                square = np.multiply(m[0], m[0], out=raw[0])
                m[1] -= square
                if order == 4:
                    # From moments about 0 to cumulants, in place.
                    m[2] -= m[0] * (3 * m[1] + square)
                    m[3] -= 4 * m[0] * m[2] + 3 * m[1] * m[1] + square * (6 * m[1] + square)
                sums[:, rows] = np.vecdot(m, self.matrix[rows])
            return sums
        for rows, cells in self._lists():
            moments = model.moments(theta[rows][cells.row], cells.col, order)
            if order == 4:
                moments[3] -= 3 * moments[1] ** 2
            sums[:, rows] = [np.bincount(cells.row, cells.data * term, cells.shape[0]) for term in moments]
        return sums

    def expectations(self, model: PartialCredit, theta: Floats, size: Floats) -> Expectations:
        """With each row counted `size` times in the sums over rows."""
        sums = self._factorised if self._factorises(model, theta) else self._listed
        log_normaliser, mean, variance, counts, products = sums(model, theta, size)
        covariance = counts[:, :, None] * np.eye(len(model.scores)) - products
        return Expectations(log_normaliser, mean, np.maximum(variance, 0), counts, covariance)

    def _factorised(
        self, model: PartialCredit, theta: Floats, size: Floats
    ) -> tuple[float, Floats, Floats, Floats, Floats]:
        k = model.scores
        mean, variance = np.empty(len(theta)), np.empty(len(theta))
        counts, pairs = np.zeros(model.intercepts.shape), np.zeros((len(model), 2 * len(k) - 1))
        shifts = k[-1] * np.maximum(theta, 0) * self.lengths + self.matrix @ model.intercepts.max(1)
        log_normaliser = size @ shifts
        for rows, by_row, by_item in self._blocks(model, theta):
            answered, weighted = self.matrix[rows], by_row * size[rows, None]
            inverse = 1 / (by_row @ by_item.T)
            log_normaliser -= size[rows] @ np.einsum("ri,ri->r", answered, np.log(inverse))
            once = answered * inverse
            twice = once * inverse
            row_counts = (once @ by_item) * by_row
            unscaled = (by_row * k) @ by_item.T
            mean[rows] = row_counts @ k
            variance[rows] = row_counts @ k**2 - np.einsum("ri,ri->r", twice * unscaled, unscaled)
            counts += once.T @ weighted
            # T[k] · T[l] depends on k + l alone.
            pairs += twice.T @ np.hstack([weighted * by_row[:, :1], weighted[:, 1:] * by_row[:, -1:]])
        index = np.arange(len(k))
        products = pairs[:, index[:, None] + index] * by_item[:, :, None] * by_item[:, None, :]
        return log_normaliser, mean, variance, counts * by_item, products

    def _listed(
        self, model: PartialCredit, theta: Floats, size: Floats
    ) -> tuple[float, Floats, Floats, Floats, Floats]:
        k = model.scores
        log_normaliser, mean, variance = 0.0, np.empty(len(theta)), np.empty(len(theta))
        products = np.zeros((len(model), len(k), len(k)))
        for rows, cells in self._lists():
            p, log_sum = model.normalised(theta[rows][cells.row], cells.col)
            weight, expected = cells.data * size[rows][cells.row], p @ k
            log_normaliser += weight @ log_sum
            mean[rows] = np.bincount(cells.row, cells.data * expected, cells.shape[0])
            variance[rows] = np.bincount(cells.row, cells.data * (p @ k**2 - expected**2), cells.shape[0])
            to_items = sparse.csc_array(
                (weight, cells.col, np.arange(cells.nnz + 1)), (len(model), cells.nnz)
            )
            for category in range(len(k)):
                products[:, category] += to_items @ (p * p[:, category, None])
        return log_normaliser, mean, variance, products.sum(2), products

    @cached_property
    def lengths(self) -> Floats:
        return self.answered.sum(1)
