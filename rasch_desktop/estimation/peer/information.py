"""The joint information on learners, assignments and assessors, and the errors that follow from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg, sparse
from scipy.special import expit

from rasch_desktop.arrays import Floats
from rasch_desktop.estimation.peer.likelihood import COMMON_SD, DIFFICULTY_SD, LOG_SLOPE_SD, Parameters

ASSESSORS_AT_ONCE = 256


def _block_diagonal(blocks: Floats) -> sparse.csr_array:
    index = np.arange(len(blocks) + 1)
    return sparse.bsr_array((blocks, index[:-1], index), (len(blocks) * blocks.shape[1],) * 2).tocsr()


@dataclass(frozen=True, eq=False)
class Covariances:
    """After moving the mean difficulty into the assessors' strictness."""

    learners: Floats
    """Variances."""
    assignments: Floats
    """Of log slope and difficulty, assignment by assignment, then of the common strictness and log gaps."""
    assessors: Floats
    """Assessors × parameters × parameters."""


@dataclass(frozen=True, eq=False)
class Information:
    at: Parameters
    theta: Floats
    spread: Floats
    """The SD over assessors of each of their parameters."""

    @cached_property
    def _distances(self) -> Floats:
        """Thresholds × ratings: how far each lies above the learner, the assignment's difficulty included."""
        at, ratings = self.at, self.at.ratings
        shift = at.assignments[:, 1].take(ratings.assignment) - self.theta[ratings.learner]
        return at.thresholds(at.assessors).T.take(ratings.assessor, axis=1) + shift

    @cached_property
    def _ratings(self) -> Floats:
        """Thresholds × thresholds × ratings: Fisher's information. Only neighbours share a category."""
        slope, k = self.at.slope, np.arange(self.at.ratings.steps)
        below = expit(slope * self._distances)
        density = slope * below * (1 - below)
        inverse = 1 / np.maximum(np.diff(below, axis=0, prepend=0, append=1), 1e-12)
        information = np.zeros((len(k), *below.shape))
        information[k, k] = density**2 * (inverse[:-1] + inverse[1:])
        information[k[1:], k[:-1]] = information[k[:-1], k[1:]] = -density[1:] * density[:-1] * inverse[1:-1]
        return information

    @cached_property
    def assessor_covariance(self) -> Floats:
        """With all else held fixed."""
        jacobian, steps = self.at.jacobian, self.at.ratings.steps
        summed = [
            np.bincount(self.at.ratings.assessor, entry) for entry in self._ratings.reshape(steps**2, -1)
        ]
        own = jacobian @ np.transpose(summed).reshape(-1, steps, steps) @ jacobian.transpose(0, 2, 1)
        return np.linalg.inv(own + np.diag(self.spread**-2.0))

    def sharpness(self) -> Floats:
        """For each assignment, c such that Laplace's term ½ log |information on strictness| grows as c · slope.

        Steeper slopes pin down each assessor's strictness more sharply. Without this term, which integrates
        strictness out, the mode would have slopes that are too steep and thresholds that are too close.
        """
        ratings, information = self.at.ratings, self._ratings.sum((0, 1))
        # Each assessor counts as far as the data determine their strictness, shared out over their ratings.
        determined = 1 - self.assessor_covariance[:, 0, 0] / self.spread[0] ** 2
        share = information * (determined / (ratings.sums[2] @ information))[ratings.assessor]
        return ratings.sums[1] @ (share / self.at.slope)

    @cached_property
    def _eliminated(self) -> tuple[Floats, sparse.csr_array]:
        """The factored information on learners, assignments and common thresholds; how assessors respond to them.

        Given these, assessors are independent, so they can be eliminated one by one.
        """
        at, ratings, steps = self.at, self.at.ratings, self.at.ratings.steps
        learners, (assessors, _) = len(self.theta), at.assessors.shape
        size, first = learners + at.assignments.size + steps, learners + 2 * ratings.assignment
        shared = np.column_stack([ratings.learner, first, first + 1])
        own = ratings.assessor[:, None] * steps + np.arange(steps)

        def assembled(values: Floats, rows: np.ndarray, columns: np.ndarray, height: int) -> sparse.csr_array:
            at_rows, at_columns = np.broadcast_arrays(rows[:, :, None], columns[:, None, :])
            return sparse.csr_array((values.ravel(), (at_rows.ravel(), at_columns.ravel())), (height, size))

        # θ, the log slope and the difficulty act as these moves of the thresholds do.
        moves = np.array(np.broadcast_arrays(-1.0, self._distances, 1.0))
        with_own, precision = np.einsum("klo,alo->kao", self._ratings, moves), self.spread**-2.0
        links = _block_diagonal(at.jacobian) @ assembled(
            with_own.transpose(2, 0, 1), own, shared, assessors * steps
        )
        links -= sparse.kron(
            np.ones((assessors, 1)),
            sparse.diags_array([precision], offsets=[size - steps], shape=(steps, size)),
        )
        priors = np.tile([LOG_SLOPE_SD**-2, DIFFICULTY_SD**-2], len(at.assignments))
        reduced = assembled(np.einsum("ako,kbo->oab", moves, with_own), shared, shared, size).toarray()
        reduced[np.diag_indices(size)] += np.concatenate(
            [np.ones(learners), priors, assessors * precision + COMMON_SD**-2]
        )
        response = _block_diagonal(self.assessor_covariance) @ links
        reduced -= (links.T @ response).toarray()
        return linalg.cholesky(reduced.T, overwrite_a=True, check_finite=False), response

    def solve(self, gradient: Floats) -> Floats:
        """A Newton step for the assignments and assessors, with the learners free to follow."""
        (factor, response), split = self._eliminated, self.at.assignments.size
        assignments = slice(len(self.theta), len(self.theta) + split)
        reduced = -gradient[split:] @ response
        reduced[assignments] += gradient[:split]
        step = linalg.solve_triangular(factor, reduced, trans="T", check_finite=False)
        step = linalg.solve_triangular(factor, step, check_finite=False)
        own = self.assessor_covariance @ gradient[split:].reshape(-1, self.at.ratings.steps, 1)
        return np.append(step[assignments], own.ravel() - response @ step)

    def covariances(self) -> Covariances:
        at, (factor, response) = self.at, self._eliminated
        covariance = linalg.lapack.dpotri(factor)[0].T
        covariance += np.tril(covariance, -1).T
        learners, size, (assessors, steps) = len(self.theta), len(covariance), at.assessors.shape
        mean = np.zeros(size)
        mean[learners + 1 : size - steps : 2] = 1 / len(at.assignments)
        strictness = np.tile(np.arange(steps) == 0, assessors)[:, None]
        response = (sparse.csr_array(strictness) @ sparse.csr_array(mean[None]) - response).tocsr()
        blocks = self.assessor_covariance.copy()
        for start in range(0, assessors, ASSESSORS_AT_ONCE):
            part = response[start * steps : (start + ASSESSORS_AT_ONCE) * steps]
            left, right = (m.reshape(-1, steps, size) for m in (part @ covariance, part.toarray()))
            blocks[start : start + len(left)] += left @ right.transpose(0, 2, 1)
        way = (np.arange(size) == size - steps) * 1.0 - (mean > 0)
        centring = np.eye(size - learners) + np.outer(way[learners:], mean[learners:])
        return Covariances(
            covariance.diagonal()[:learners].copy(),
            centring @ covariance[learners:, learners:] @ centring.T,
            blocks,
        )
