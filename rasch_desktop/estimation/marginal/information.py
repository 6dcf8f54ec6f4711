"""The observed information: the complete information less the posterior covariance of the scores (Louis 1982).

Summed over nodes, that covariance would cost persons × nodes × parameters². Instead each person's score function
is expanded in the polynomials that are orthonormal under that person's posterior. The covariance is the sum of
the outer products of the coefficients, and a few of them suffice, as the scores are smooth across a posterior.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse
from scipy.linalg.blas import get_blas_funcs

from rasch_desktop.arrays import Floats
from rasch_desktop.estimation.marginal.likelihood import Likelihood

Projection = Callable[[Floats], Floats | sparse.csr_array]
"""From weights of nodes × units to the weighted sums of the scores, as parameters × units."""

HIGHEST_DEGREE = 24
DENSE = 0.025
"""With this share of its entries filled, a matrix multiplies with itself faster as a table."""
SMALL = 2e8
"""Up to this many multiplications a degree, the expansion runs to the precision of a float."""


def observed_information(point: Likelihood) -> Floats:
    problem = point.problem
    complete = point.complete_information.toarray()
    parameters = len(complete)
    small = len(problem.size) * parameters**2 < SMALL
    precision, tolerance = (np.float64, 1e-10) if small else (np.float32, 2e-4)
    scores = _Scores(point, precision)
    negligible = tolerance * complete.diagonal().sum() / problem.size.sum()
    missing = np.zeros((parameters, parameters))
    for number, (units, asked, nodes, posterior, _) in enumerate(point.posteriors()):
        point.progress("Computing standard errors", number / len(problem.blocks))
        size, z = problem.size[units], point.grid.nodes[nodes]
        project = (
            scores.of_table(asked, nodes) if isinstance(asked, np.ndarray) else scores.of_lists(asked, nodes)
        )
        for degree, weights in enumerate(_polynomials(posterior, z), 1):
            weights *= np.sqrt(size)
            # The observed side of a slope's score is linear in z.
            observed = (problem.statistic[units].T * (z @ weights)).tocoo() if degree == 1 else None
            if _add_products(missing, project(weights), observed) < negligible * size.sum() and degree > 2:
                break
    return complete - np.triu(missing) - np.triu(missing, 1).T


def _polynomials(posterior: Floats, nodes: Floats) -> Iterator[Floats]:
    """The posteriors times their orthonormal polynomials of degree 1, 2, …, by Stieltjes' recurrence."""
    z = nodes[:, None]
    before, current, weighted, norm = 0.0, 1.0, posterior, 0.0
    for _ in range(min(HIGHEST_DEGREE, len(nodes) - 1)):
        following = (z - nodes @ (weighted * current)) * current - norm * before
        weighted = posterior * following
        norm = np.sqrt(np.einsum("qn,qn->n", weighted, following))
        before, current = current, following / norm
        weighted /= norm
        yield weighted.copy()


def _add_products(
    total: Floats, coefficients: Floats | sparse.csr_array, observed: sparse.coo_array | None
) -> float:
    """Add the outer products of parameters × units to the upper triangle of `total`. Returns their trace."""
    if not isinstance(coefficients, np.ndarray):
        coefficients = coefficients if observed is None else coefficients - observed
        products = (coefficients @ coefficients.T).tocoo()
        total[products.row, products.col] += products.data
        return float(products.trace())
    if observed is not None:
        coefficients[observed.row, observed.col] -= observed.data
    products = get_blas_funcs("syrk", (coefficients,))(1.0, coefficients.T, trans=1)
    total += products
    return float(products.trace())


class _Scores:
    """The expected side of each parameter's score at each node, for each pair of a term and a parameter."""

    def __init__(self, point: Likelihood, precision: type[np.floating]) -> None:
        design, chances = point.problem.design.tocoo(), point.chances
        self.parameters, self.precision = design.shape[1], precision
        key = design.row.astype(np.intp) // (2 * chances.shape[1]) * self.parameters + design.col
        pairs, pair = np.unique(key, return_inverse=True)
        self.term, self.parameter = np.divmod(pairs, self.parameters)
        by_cell = np.concatenate([chances, chances * point.grid.nodes], axis=1).reshape(design.shape[0], -1)
        self.table = sparse.csr_array((design.data, (pair, design.row)), (len(pairs), len(by_cell))) @ by_cell
        index = np.arange(len(pairs))
        self.of_term = sparse.csr_array((np.ones(len(pairs)), (self.term, index)), (len(chances), len(pairs)))
        ones = np.ones(len(pairs), precision)
        self.to_parameter = sparse.csr_array((ones, (self.parameter, index)), (self.parameters, len(pairs)))

    def of_table(self, asked: Floats, nodes: slice) -> Projection:
        table = self.table[:, nodes].astype(self.precision)
        mask = asked.T.astype(self.precision, order="C")[self.term]

        def project(weights: Floats) -> Floats:
            # Rounded, because the tails would be denormal in single precision, and so very slow.
            by_pair = table @ ((weights + 1e-3) - 1e-3).astype(self.precision)
            by_pair *= mask
            return self.to_parameter @ by_pair

        return project

    def of_lists(self, asked: sparse.csr_array, nodes: slice) -> Projection:
        met = (asked @ self.of_term).tocoo()
        place = met.row.astype(np.intp) * self.parameters + self.parameter[met.col]
        used = np.zeros(asked.shape[0] * self.parameters, bool)
        used[place] = True
        unit, parameter = np.divmod(np.flatnonzero(used), self.parameters)
        sums = sparse.coo_array((met.data, (used.cumsum()[place] - 1, met.col)), (len(unit), len(self.term)))
        curves = (sums @ self.table[:, nodes])[:, None]
        shape = len(unit), asked.shape[0] * curves.shape[2]
        by_curve = sparse.bsr_array((curves, unit, np.arange(len(unit) + 1)), shape)
        starts = np.searchsorted(unit, np.arange(asked.shape[0] + 1))

        def project(weights: Floats) -> Floats | sparse.csr_array:
            values = (by_curve @ weights.T.ravel()).astype(self.precision)
            found = sparse.csc_array((values, parameter, starts), (self.parameters, len(starts) - 1)).tocsr()
            return found.toarray("C") if found.nnz > DENSE * np.prod(found.shape) else found.astype(float)

        return project
