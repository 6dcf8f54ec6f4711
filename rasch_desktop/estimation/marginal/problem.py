"""The form into which every model is put for marginal estimation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.estimation.cells import fastest
from rasch_desktop.estimation.quadrature import BLOCK
from rasch_desktop.models.divide_by_total import Nominal

LONGEST_UNITS = 100


@dataclass(eq=False)
class Block:
    """As many units as fit the cache."""

    units: Ints
    asked: Ints | sparse.csr_array
    """A table of counts is kept in small integers: widening it in the cache beats fetching it wide."""
    span: tuple[float, float] = (-np.inf, np.inf)
    """Where their posteriors last lay. It is only a guess for the next time, and is checked then."""


@dataclass(frozen=True, eq=False)
class Problem:
    """A product of nominal *terms* in a standard normal z, with intercepts and scoring linear in the parameters.

    A term is an item, an item as one rater judges it, or one cut of a graded item. A *unit* stands for all
    persons with the same sufficient statistics. Cells are terms × categories, flattened.
    """

    offset: Floats
    """Terms × categories: the intercepts with every parameter at 0."""
    by_intercept: sparse.csr_array
    """Cells × parameters, as is `by_scoring`."""
    by_scoring: sparse.csr_array
    counts: Floats
    """Terms × categories."""
    asked: sparse.csr_array
    """Units × terms."""
    statistic: sparse.csr_array
    """Units × parameters: the rows of `by_scoring` summed over the unit's answers."""
    size: Floats
    held: sparse.csr_array
    """Sums of parameters that stay at their starting values."""
    gaps: sparse.csr_array
    """Graded items: the gap g between the cuts around each inner category, whose answers add log(1 − exp(−g))."""
    gap_counts: Floats
    shift: sparse.csr_array
    """`shift @ parameters` is their change when every z rises by 1."""
    start: Floats

    def terms(self, parameters: Floats) -> Nominal:
        shape = self.offset.shape
        intercepts = self.offset + (self.by_intercept @ parameters).reshape(shape)
        return Nominal(intercepts, (self.by_scoring @ parameters).reshape(shape))

    @cached_property
    def is_slope(self) -> Floats:
        return np.bincount(self.by_scoring.indices, minlength=self.by_scoring.shape[1]).clip(max=1) * 1.0

    @cached_property
    def design(self) -> sparse.csr_array:
        """Both designs, term by term: a term's intercepts, then its scoring."""
        cells = np.arange(self.offset.size).reshape(self.offset.shape)
        both = sparse.vstack([self.by_intercept, self.by_scoring], "csr")
        return both[np.hstack([cells, cells + cells.size]).ravel()]

    @cached_property
    def transposed(self) -> sparse.csr_array:
        return self.design.T.tocsr()

    @cached_property
    def blocks(self) -> list[Block]:
        """The units in order of one Newton step from z = 0, so that those of a block have their posteriors close."""
        terms, every = self.terms(self.start), np.arange(len(self.offset))
        mean = (terms.probabilities(0.0, every) * terms.scoring).sum(1)
        order = np.argsort(
            (self.statistic @ self.start - self.asked @ mean)
            / (self.asked @ terms.information(0.0, every) + 1)
        )
        runs = np.array_split(order, -(-len(order) // BLOCK))
        compact = np.min_scalar_type(int(self.asked.data.max()))
        blocks = ((units, fastest(self.asked[units])) for units in runs)
        return [
            Block(units, asked if sparse.issparse(asked) else asked.astype(compact))
            for units, asked in blocks
        ]

    @cached_property
    def longest(self) -> sparse.csr_array:
        """The rows of `asked` that are likely to have the narrowest posteriors."""
        return self.asked[np.argsort(self.asked.sum(1))[-LONGEST_UNITS:]]


def entries(
    rows: Ints, columns: Ints | int, values: Floats | Ints | float, shape: tuple[int, int]
) -> sparse.csr_array:
    rows, columns, values = np.broadcast_arrays(rows, columns, values)
    matrix = sparse.csr_array((values.astype(float), (rows, columns)), shape)
    matrix.eliminate_zeros()
    return matrix
