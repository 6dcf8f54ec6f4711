"""Covariances and correlations of columns with gaps, each over the rows that have both values."""

from collections.abc import Iterator

import numpy as np

from rasch_desktop.arrays import Floats, Ints, ratio
from rasch_desktop.data.responses import Responses

BLOCK_CELLS = 60_000
FEWEST_ROWS = 500
"""With many items, a product of fewer rows would cost more to add up than to compute."""


class PairSums:
    """Entry [i, j] is over the rows that have both columns."""

    def __init__(self, columns: int) -> None:
        self.count, self._sums, self._squares, self._products = np.zeros((4, columns, columns))

    def add(self, known: Floats, values: Floats) -> None:
        """Both are rows × columns, and 0 in the gaps; `known` is 1 elsewhere."""
        self.count += known.T @ known
        self._sums += values.T @ known
        self._squares += (values * values).T @ known
        self._products += values.T @ values

    def covariance(self) -> Floats:
        return ratio(self._products - ratio(self._sums * self._sums.T, self.count), self.count - 1)

    def correlation(self, fewest: int) -> Floats:
        """NaN for a pair with fewer rows than `fewest`, or without spread."""
        spread = self.count * self._squares - self._sums**2
        spread *= (spread > 1e-12 * self.count * self._squares) & (self.count >= fewest)
        return ratio(self.count * self._products - self._sums * self._sums.T, np.sqrt(spread * spread.T))


def person_blocks(responses: Responses) -> Iterator[slice]:
    """Runs of observations that part no person's answers."""
    height = max(BLOCK_CELLS // len(responses.items), FEWEST_ROWS)
    bounds = np.unique(np.append(responses.starts[::height], len(responses.score))).tolist()
    return map(slice, bounds[:-1], bounds[1:])


def as_tables(
    responses: Responses, observations: Ints | slice, *values: Floats | Ints, dtype: type = float
) -> Floats:
    """For neighbouring persons: persons × items of 1 where answered, then the same of each of `values`."""
    person, items = responses.persons.element[observations], len(responses.items)
    cell = (person - person[0]).astype(np.intp) * items + responses.items.element[observations]
    tables: Floats = np.zeros((1 + len(values), (int(person[-1] - person[0]) + 1) * items), dtype)
    for table, source in zip(tables, (1, *values), strict=True):
        table[cell] = source
    return tables.reshape(len(tables), -1, items)
