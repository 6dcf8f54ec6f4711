"""Answers sorted by item, group and level of measure, which is how every test of DIF compares like with like."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy import sparse

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.data.responses import Responses
from rasch_desktop.data.subsets import with_observations
from rasch_desktop.diagnostics.fairness.groups import Grouping
from rasch_desktop.diagnostics.residuals import CACHE_PIECE, Expectations
from rasch_desktop.estimation.fit import Fit

SLICE_SIZE, MOST_SLICES = 12, 200
BLOCK = 100_000
"""About how many answers are worked on at once, unless one item has more."""


@dataclass(frozen=True, eq=False)
class Answers:
    """The observations of neighbouring items that enter fit statistics, sorted by item and then by person."""

    items: range
    person: Ints
    item: Ints
    """A place in `items`."""
    score: Ints
    theta: Floats
    expected: Floats
    variance: Floats

    def within(self, grouping: Grouping) -> "Answers":
        """Without the persons who are in no group."""
        if (kept := grouping.member[self.person] >= 0).all():
            return self
        return replace(self, **{name: value[kept] for name, value in vars(self).items() if name != "items"})


class ByItem:
    """Every test of DIF is of one item, so they are taken a few at a time, and memory stays small."""

    def __init__(self, fit: Fit) -> None:
        responses = fit.responses
        self._starts = np.append(0, responses.category_counts.sum(1).cumsum())
        # Copied once into this order, since picking out an item's answers is slow in a large sample.
        self._fit = replace(fit, responses=with_observations(responses, _item_order(responses)))

    def __iter__(self) -> Iterator[Answers]:
        expectations, starts, person = (
            Expectations(self._fit),
            self._starts,
            self._fit.responses.persons.element,
        )
        firsts = np.unique(starts[:-1] // BLOCK, return_index=True)[1].tolist()
        for first, end in pairwise([*firsts, len(starts) - 1]):
            bounds = np.linspace(
                starts[first], starts[end], (starts[end] - starts[first]) // CACHE_PIECE + 2, dtype=int
            )
            parts = [
                (
                    person[r.observations].astype(np.intp),
                    r.item - first,
                    r.score,
                    r.theta,
                    r.expected,
                    r.variance,
                )
                for r in (expectations.residuals(slice(*piece)) for piece in pairwise(bounds))
            ]
            yield Answers(range(first, end), *map(np.concatenate, zip(*parts, strict=True)))


def _item_order(responses: Responses) -> Ints:
    """A stable sort, in half the memory of NumPy's."""
    numbers, starts = np.arange(len(responses.score), dtype=np.int32), responses.starts.astype(np.int32)
    shape = len(responses.persons), len(responses.items)
    return sparse.csr_array((numbers, responses.items.element, starts), shape).tocsc().data


@dataclass(frozen=True, eq=False)
class Matched:
    answers: Answers
    group: Ints
    cell: Ints
    """For each answer, its place in a flattened array of `shape`."""
    shape: tuple[int, int, int]
    """Items × levels × groups."""

    @classmethod
    def of(cls, answers: Answers, grouping: Grouping, level: Ints) -> "Matched":
        """`level` is that of each person."""
        answers, levels = answers.within(grouping), int(level.max()) + 1
        group = grouping.member[answers.person]
        cell = (answers.item * levels + level[answers.person]) * len(grouping) + group
        return cls(answers, group, cell, (len(answers.items), levels, len(grouping)))

    def total(self, values: Floats | Ints | None = None) -> Floats:
        """None counts."""
        return np.bincount(self.cell, values, np.prod(self.shape)).reshape(self.shape).astype(float)


def slices(fit: Fit) -> Ints:
    """Each person's thin slice of the measure: about a dozen persons or more, with ties kept together."""
    measures = fit.persons.ml[fit.persons.regular]
    count = int(np.clip(len(measures) // SLICE_SIZE, 2, MOST_SLICES))
    bounds = np.unique(np.quantile(measures, np.arange(1, count) / count, method="lower")) + 1e-9
    return np.searchsorted(bounds, fit.persons.ml)
