"""The marginal posterior of logit P(X ≥ k) = a_j (θ − b_j − ε_rk), with θ ~ N(0, 1).

An assessor's thresholds are held as their mean and the logarithms of their gaps, which keeps them in order.
Both are normally distributed over assessors, which draws those with few ratings towards the common thresholds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.estimation.roots import solve

LOG_SLOPE_SD, DIFFICULTY_SD, COMMON_SD = 1.0, 3.0, 3.0
"""Wide priors that matter only where an assignment or a category has next to no ratings."""
FAR = 1e4
"""Where the cuts beyond the lowest and the highest score are put."""


@dataclass(frozen=True, eq=False)
class Ratings:
    """Sorted by learner. Every learner, assignment, assessor and score from 0 up occurs."""

    learner: Ints
    assignment: Ints
    assessor: Ints
    score: Ints

    @cached_property
    def steps(self) -> int:
        return int(self.score.max())

    @cached_property
    def sums(self) -> list[sparse.csr_array]:
        """Matrices that add up the ratings of each learner, assignment and assessor."""
        every = np.arange(len(self.score))
        indices = self.learner, self.assignment, self.assessor
        return [sparse.csr_array((np.ones(len(every)), (index, every))) for index in indices]

    @cached_property
    def from_gaps(self) -> Floats:
        """Thresholds about their mean, as gaps @ this."""
        above = np.triu(np.ones((self.steps, self.steps)), 1)[:-1]
        return above - above.mean(1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Parameters:
    ratings: Ratings
    x: Floats

    @cached_property
    def assignments(self) -> Floats:
        """Rows of log slope and difficulty."""
        return self.x[: 2 * self.ratings.sums[1].shape[0]].reshape(-1, 2)

    @cached_property
    def assessors(self) -> Floats:
        """Rows of strictness and log gaps."""
        return self.x[self.assignments.size :].reshape(-1, self.ratings.steps)

    def thresholds(self, assessors: Floats) -> Floats:
        return assessors[:, :1] + np.exp(assessors[:, 1:]) @ self.ratings.from_gaps

    @cached_property
    def jacobian(self) -> Floats:
        """Assessors × their parameters × their thresholds."""
        gaps = np.exp(self.assessors[:, 1:, None]) * self.ratings.from_gaps
        return np.concatenate([np.ones((len(gaps), 1, self.ratings.steps)), gaps], axis=1)

    @cached_property
    def slope(self) -> Floats:
        """For each rating."""
        return np.exp(self.assignments[:, 0])[self.ratings.assignment]

    @cached_property
    def bounds(self) -> Floats:
        """The cuts below and above each rating's score; the ends are so far out that they weigh nothing."""
        ratings, own = self.ratings, self.thresholds(self.assessors)
        place = ratings.assessor * (ratings.steps + 2) + ratings.score + np.arange(2)[:, None]
        bounds = np.pad(own, ((0, 0), (1, 1)), constant_values=(-FAR, FAR)).take(place)
        return bounds + self.assignments[:, 1].take(ratings.assignment)

    def sides(self, theta: Floats) -> tuple[Floats, Floats]:
        """P(X ≥ x) and P(X ≤ x) at `theta`, which is ratings × nodes. Their product is P(x), up to a constant."""
        rise = np.exp(np.clip(self.slope[:, None] * theta, -200, 200))
        below, above = np.exp(np.clip(self.slope * self.bounds, -200, 200))[:, :, None]
        return rise / (rise + below), above / (above + rise)

    def modes(self, theta: Floats) -> tuple[Floats, Floats]:
        """Each learner's posterior mode and the SD of the normal curve that matches it there."""
        by_learner = self.ratings.sums[0]

        def shortfall(theta: Floats) -> tuple[Floats, Floats]:
            up, down = (side[:, 0] for side in self.sides(theta[self.ratings.learner, None]))
            curvature = self.slope**2 * (up * (1 - up) + down * (1 - down))
            return by_learner @ (self.slope * (down - up)) - theta, by_learner @ curvature + 1

        theta = solve(shortfall, theta)
        return theta, shortfall(theta)[1] ** -0.5


@dataclass(frozen=True, eq=False)
class Point:
    marginal: float
    """The log-likelihood without the priors."""
    loglik: float
    gradient: Floats
    posterior: Floats
    """Learners × nodes."""
    newton: Callable[[Floats], Floats]


class Posterior:
    """With each learner integrated on Gauss-Hermite nodes laid over their own posterior."""

    def __init__(
        self,
        ratings: Ratings,
        mode: Floats,
        sd: Floats,
        spread: Floats,
        sharpness: Floats,
        newton: Callable[[Floats], Floats],
    ) -> None:
        # The more ratings, the closer to normal a posterior is, and the fewer nodes it needs.
        z, weights = np.polynomial.hermite_e.hermegauss(5 if len(ratings.score) > 30 * len(mode) else 11)
        self.ratings, self.spread, self.sharpness, self.newton = ratings, spread, sharpness, newton
        self.nodes = mode[:, None] + sd[:, None] * z
        self.log_weights = np.log(weights * sd[:, None] / np.sqrt(2 * np.pi)) + (z**2 - self.nodes**2) / 2
        self.theta = self.nodes[ratings.learner]

    def __call__(self, x: Floats) -> Point:
        ratings, at = self.ratings, Parameters(self.ratings, x)
        by_learner, by_assignment, _ = ratings.sums
        up, down = at.sides(self.theta)
        width = np.clip(at.slope * (at.bounds[1] - at.bounds[0]), 1e-12, 200)
        logs = by_learner @ np.log(up * down) + self.log_weights
        peak = logs.max(1, keepdims=True)
        posterior = np.exp(logs - peak)
        total = posterior.sum(1, keepdims=True)
        posterior /= total
        marginal = (peak + np.log(total)).sum() + np.log(-np.expm1(-width)).sum()

        weight, narrow = posterior[ratings.learner], 1 / np.expm1(width)
        # Derivatives for the logits of the lower and the upper cut.
        lower = 1 - np.einsum("oq,oq->o", weight, up) + narrow
        upper = np.einsum("oq,oq->o", weight, down) - 1 - narrow
        along = np.einsum("oq,oq,oq->o", weight, down - up, self.theta)
        by_slope = at.slope * (along - lower * at.bounds[0] - upper * at.bounds[1])
        assignments = by_assignment @ np.column_stack([by_slope, -at.slope * (lower + upper)])
        cell, cells = (
            ratings.assessor * (ratings.steps + 2) + ratings.score,
            len(at.assessors) * (ratings.steps + 2),
        )
        by_cut = np.bincount(cell, -at.slope * lower, cells) + np.bincount(cell + 1, -at.slope * upper, cells)
        assessors = (at.jacobian @ by_cut.reshape(-1, ratings.steps + 2, 1)[:, 1:-1])[:, :, 0]

        common = at.assessors.mean(0)
        pull = (at.assessors - common) / self.spread**2 + common / (COMMON_SD**2 * len(assessors))
        prior = np.append(at.assignments / [LOG_SLOPE_SD**2, DIFFICULTY_SD**2], pull)
        laplace = self.sharpness * np.exp(at.assignments[:, 0])
        assignments[:, 0] -= laplace
        penalty = prior @ x / 2 + laplace.sum()
        return Point(
            marginal, marginal - penalty, np.append(assignments, assessors) - prior, posterior, self.newton
        )
