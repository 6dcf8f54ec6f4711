"""The marginal likelihood and its gradient (Bock & Aitkin 1981)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import SuperLU, splu

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.estimation.marginal.problem import Problem
from rasch_desktop.estimation.maximise import damping
from rasch_desktop.estimation.quadrature import Grid, normalise
from rasch_desktop.models.divide_by_total import Nominal
from rasch_desktop.progress import Progress

NOTHING = 1e-11
"""A node with less of a posterior than this is past its edge."""
MARGIN = 0.08
"""The share of their span by which posteriors are expected to move in one step of the search."""
NEAR = 0.05
"""Parameters that all differ by less than this have much the same information."""


Factored = tuple[Floats, SuperLU]
"""Parameters, and the factors of the complete information there."""


@dataclass(frozen=True, eq=False)
class Likelihood:
    """At one set of parameters, on one grid."""

    problem: Problem
    grid: Grid
    parameters: Floats
    progress: Progress
    nearby: Factored | None = None
    """From an earlier point of the search."""

    @cached_property
    def terms(self) -> Nominal:
        return self.problem.terms(self.parameters)

    @cached_property
    def _tables(self) -> tuple[Floats, Floats]:
        return self.terms.normalised(self.grid.nodes, np.arange(len(self.terms))[:, None])

    @cached_property
    def chances(self) -> Floats:
        """Terms × categories × nodes."""
        return self._tables[0].transpose(0, 2, 1)

    def posteriors(self) -> Iterator[tuple[Ints, Floats | sparse.csr_array, slice, Floats, Floats]]:
        """For each block: units, terms, the nodes that count, the posteriors there, and the log-likelihoods.

        A posterior is log-concave, so where it has fallen to nothing on both sides the other nodes add nothing.
        """
        z, table = self.grid.nodes, -self._tables[1].T
        weighted_score = self.problem.statistic @ self.parameters
        linear = np.column_stack([z, self.grid.log_weights])
        for number, block in enumerate(self.problem.blocks, 1):
            if not number % 64:
                self.progress("Estimating", None)
            asked, (first, stop) = block.asked.astype(float, copy=False), np.searchsorted(z, block.span)
            while True:
                nodes = slice(first, stop)
                joint = linear[nodes] @ np.vander(weighted_score[block.units], 2).T
                joint += table[nodes] @ asked.T
                marginal = normalise(joint)
                low, high = first + np.flatnonzero(~(joint.max(1) < NOTHING))[[0, -1]]
                first, stop = first if low > first else 0, stop if high < stop - 1 else len(z)
                if nodes == slice(first, stop):
                    break
            margin = MARGIN * (z[high] - z[low]) + 1.5 * self.grid.spacing
            block.span = z[low] - margin, z[high] + margin
            yield block.units, asked, nodes, joint, marginal

    @cached_property
    def _sums(self) -> tuple[float, Floats, Floats]:
        size = self.problem.size
        loglik, exposure, means = 0.0, np.zeros(self._tables[1].shape), np.empty(len(size))
        for units, asked, nodes, posterior, marginal in self.posteriors():
            posterior *= size[units]
            loglik += float(size[units] @ marginal)
            exposure[:, nodes] += asked.T @ posterior.T
            means[units] = self.grid.nodes[nodes] @ posterior
        return loglik, exposure, means

    @property
    def exposure(self) -> Floats:
        """Terms × nodes: the expected number of answers."""
        return self._sums[1]

    @cached_property
    def _gaps(self) -> Floats:
        return self.problem.gaps @ self.parameters

    @cached_property
    def loglik(self) -> float:
        if (self._gaps <= 0).any():
            return -np.inf
        problem, possible = self.problem, self.terms.possible
        constant = problem.counts[possible] @ self.terms.intercepts[possible]
        return float(self._sums[0] + constant + problem.gap_counts @ np.log(-np.expm1(-self._gaps)))

    @cached_property
    def expected(self) -> Floats:
        """Terms × categories × 3: the expected counts, and their sums of z and z²."""
        powers = np.vander(self.grid.nodes, 3, increasing=True)
        return (self.chances * self.exposure[:, None]) @ powers

    @cached_property
    def gradient(self) -> Floats:
        problem = self.problem
        by_cell = np.hstack([problem.counts - self.expected[..., 0], -self.expected[..., 1]])
        gradient = problem.transposed @ by_cell.ravel() + self._sums[2] @ problem.statistic
        return gradient + (problem.gap_counts / np.expm1(self._gaps)) @ problem.gaps

    @cached_property
    def covariances(self) -> list[Floats]:
        """Terms × categories × categories: the covariance of the counts at known z, times 1, z and z²."""
        identity, weighted = np.eye(self.chances.shape[1]), self.chances * self.exposure[:, None]
        return [
            self.expected[..., power, None] * identity - (weighted * self.grid.nodes**power) @ self._tables[0]
            for power in range(3)
        ]

    @cached_property
    def complete_information(self) -> sparse.csr_array:
        """What the information would be if every z were known."""
        problem, (plain, once, twice) = self.problem, self.covariances
        index, cells = np.arange(len(plain) + 1), problem.design.shape[0]
        blocks = sparse.bsr_array(
            (np.block([[plain, once], [once, twice]]), index[:-1], index), (cells, cells)
        )
        information = problem.transposed @ blocks.tocsr() @ problem.design
        if len(self._gaps):
            curvature = problem.gap_counts / (2 * np.sinh(self._gaps / 2)) ** 2
            information += problem.gaps.T @ (problem.gaps * curvature[:, None])
        return information

    @cached_property
    def factored(self) -> Factored:
        if self.nearby and np.abs(self.nearby[0] - self.parameters).max() < NEAR:
            return self.nearby
        held = self.problem.held
        system = self.complete_information + sparse.diags_array(damping(self.gradient))
        if held.shape[0]:
            system = sparse.block_array([[system, held.T], [held, None]])
        return self.parameters, splu(system.tocsc())

    def newton(self, gradient: Floats) -> Floats:
        """The step of EM with parameter expansion (Liu, Rubin & Wu 1998), among those that keep the held sums.

        Plain EM creeps along two directions, which shift and stretch all the persons at once. Their information
        is about that of a normal sample's mean and SD.
        """
        problem = self.problem
        step = self.factored[1].solve(np.append(gradient, np.zeros(problem.held.shape[0])))[: len(gradient)]
        shift, stretch = problem.shift @ self.parameters, problem.is_slope * self.parameters
        return step + (shift * (shift @ gradient) + stretch * (stretch @ gradient) / 2) / problem.size.sum()

    def most_information(self) -> float:
        """About z, for any one person at any node."""
        scoring = self.terms.scoring[:, None]
        mean = scoring @ self.chances
        return float((self.problem.longest @ (scoring**2 @ self.chances - mean**2)[:, 0]).max())
