"""The maximum of a marginal likelihood, on a grid that follows the estimates."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from rasch_desktop.arrays import Floats
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.marginal.information import observed_information
from rasch_desktop.estimation.marginal.likelihood import Factored, Likelihood
from rasch_desktop.estimation.marginal.problem import Problem
from rasch_desktop.estimation.maximise import NoMaximum, maximise
from rasch_desktop.estimation.quadrature import Grid
from rasch_desktop.progress import Progress

STABLE = 0.01
"""The most by which the log-likelihood may move when the grid is refined."""
CLOSE = 1e-8
"""The square of the distance from the maximum, in standard errors, that counts as there."""
STEEPEST = 25.0
"""Logits per SD of the persons. A curve this steep is a step."""
MOST_NODES = 4_000
UNIDENTIFIED = 1e5
"""A variance this large means that the likelihood is flat."""


@dataclass
class Runaway(Exception):
    terms: Floats
    """The steepest discrimination of each term."""


@dataclass
class Flat(Exception):
    direction: Floats
    """A change of the parameters that leaves the likelihood as it is."""


class _Outgrown(Exception):
    """The grid has become too coarse for the estimates."""


class _Climb:
    def __init__(self, problem: Problem, progress: Progress) -> None:
        self.problem, self.progress, self.iterations = problem, progress, 0
        self.best, self.grid = problem.start, Grid.resolving(0)
        self.factored: Factored | None = None
        # Starting values understate the slopes, and so the information.
        self.grid = Grid.resolving(1.2 * self.at(self.best).most_information())
        self.height = -np.inf

    def at(self, parameters: Floats, grid: Grid | None = None) -> Likelihood:
        return Likelihood(self.problem, grid or self.grid, parameters, self.progress, self.factored)

    def __call__(self, parameters: Floats) -> Likelihood:
        point = self.at(parameters)
        if point.loglik > self.height:
            self.best, self.height = parameters, point.loglik
            self.iterations += 1
            if (steepest := steepness(point)).max() > STEEPEST:
                raise Runaway(steepest)
            needed = Grid.resolving(point.most_information(), self.grid.reach)
            if needed.spacing < 0.92 * self.grid.spacing:
                self.move_to(needed)
                raise _Outgrown
            self.factored = point.factored
        return point

    def move_to(self, grid: Grid) -> None:
        if len(grid.nodes) > MOST_NODES:
            raise Refusal(
                "Each person is measured so precisely, against the spread of the persons, that marginal estimation "
                f"would need over {MOST_NODES:,} quadrature nodes. Use CML or JMLE."
            )
        self.grid, self.height = grid, -np.inf


def steepness(point: Likelihood) -> Floats:
    return np.nan_to_num(np.abs(point.terms.discriminations)).max(1)


def optimum(problem: Problem, progress: Progress) -> tuple[Likelihood, int]:
    """The maximum, and the iterations that it took. Raises `Runaway` or `NoMaximum` if there is none."""
    climb = _Climb(problem, progress)
    while True:
        try:
            parameters, point, _ = maximise(climb, climb.best, progress, CLOSE)
        except _Outgrown:
            continue
        except NoMaximum:
            if (steepest := steepness(climb.at(climb.best))).max() > STEEPEST / 3:
                raise Runaway(steepest) from None
            raise
        finer = climb.grid.refined()
        if abs(climb.at(parameters, finer).loglik - point.loglik) < STABLE:
            return point, climb.iterations
        climb.move_to(finer)


def covariance(point: Likelihood) -> Floats:
    """The inverse of the observed information, given the held sums. Raises `Flat` if there is none."""
    held = point.problem.held.toarray()
    information = observed_information(point) + held.T @ held
    factor, failed = linalg.lapack.dpotrf(information)
    inverse = information if failed else linalg.cho_solve((factor, False), np.eye(len(factor)))
    if failed or inverse.diagonal().max() > UNIDENTIFIED:
        raise Flat(linalg.eigh(information, subset_by_index=(0, 0))[1][:, 0])
    along = inverse @ held.T
    return inverse - along @ np.linalg.solve(held @ along, along.T)
