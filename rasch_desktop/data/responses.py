"""Scored observations."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from rasch_desktop.arrays import Bools, Floats, Ints
from rasch_desktop.data.dataset import Column

PERSONS, ITEMS = 0, 1
"""Positions in `Responses.facets`."""


@dataclass(frozen=True, eq=False)
class Facet:
    name: str
    labels: Sequence[str]
    """One for each element, in input order, whether or not it has observations."""
    element: Ints
    """For each observation, an index into `labels`."""
    direction: int = -1
    """+1 where a higher measure raises the scores, −1 where it lowers them. See `Responses.direction`."""
    signs: Ints | None = None
    """For each observation, +1, −1 against `direction`, or 0 where the facet plays no part. None is all +1."""
    again: tuple["Facet", ...] = ()
    """The facet's further places in each observation, as in a paired comparison."""
    numbers: Ints | None = None
    """The number by which model statements know each element."""
    weights: Floats | None = None
    """Each element's own weight, where `Responses.weight` is the product of these."""

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def places(self) -> tuple["Facet", ...]:
        return (self, *self.again)

    def taken(self, observations: Ints | Bools) -> "Facet":
        return replace(
            self,
            element=self.element[observations],
            signs=None if self.signs is None else self.signs[observations],
            again=tuple(place.taken(observations) for place in self.again),
        )


@dataclass(frozen=True, eq=False)
class Responses:
    """One entry per observation, sorted by person. A missing answer has no entry.

    With two facets, a person has at most one observation of an item, and items ascend within a person.
    """

    facets: tuple[Facet, ...]
    """Persons, then items, then any others such as raters."""
    score: Ints
    """uint8, counted from 0."""
    codes: tuple[tuple[str, ...], ...]
    """For each item, the user's code of each score. A reversed item's codes run backwards."""
    groups: dict[str, Column] = field(default_factory=dict)
    """Grouping columns, with one row for each person."""
    row_person: Ints | None = None
    """The person in each row of the dataset, which links the grid to the results."""
    notes: tuple[str, ...] = ()
    """Every decision about the coding, in sentences."""
    weight: Floats | None = None
    """For each observation, how many times it counts. None is once."""
    statements: bool = False
    """Built from model statements. The "items" are then the rating scales that the statements call for, held
    at measure 0, and every facet of the user's but the first follows them."""
    fixed_thresholds: tuple[tuple[float, ...], ...] = ()
    """For each such scale, any thresholds that its kind dictates (binomial trials, counts)."""
    category_labels: tuple[tuple[str, ...], ...] = ()
    """For each such scale, the name of each code, or the empty text."""
    choices: dict[str, Column] = field(default_factory=dict)
    """For each multiple-choice item, by name, the option that each person chose."""

    @property
    def persons(self) -> Facet:
        return self.facets[PERSONS]

    @property
    def items(self) -> Facet:
        return self.facets[ITEMS]

    @property
    def plain(self) -> bool:
        """Persons × items with no weights, so that a person is just a set of items and a raw score."""
        return len(self.facets) == 2 and self.weight is None and not self.statements

    @property
    def measured(self) -> list[int]:
        """The positions of the facets that are the user's own."""
        return [f for f in range(len(self.facets)) if f != ITEMS or not self.statements]

    def direction(self, facet: int) -> int:
        """Persons raise the scores and all else lowers them, unless model statements say otherwise."""
        return 1 if facet == PERSONS and not self.statements else self.facets[facet].direction

    def terms(self, facet: int, observations: Ints | slice) -> list[tuple[Ints, Ints]]:
        """For each of the facet's places: the observations' elements, and the signs of their measures."""
        found: list[tuple[Ints, Ints]] = []
        for place in self.facets[facet].places:
            element = place.element[observations]
            signs = np.ones(len(element), np.int8) if place.signs is None else place.signs[observations]
            found.append((element, signs * np.int8(self.direction(facet))))
        return found

    def weights(self, observations: Ints | slice, about: int | None = None) -> Floats:
        """For statistics `about` a person or an item, its own weight does not count."""
        if about in (PERSONS, ITEMS):
            other = self.items if about == PERSONS else self.persons
            if other.weights is not None:
                return other.weights[other.element[observations]]
        return np.ones(len(self.score[observations])) if self.weight is None else self.weight[observations]

    @cached_property
    def categories(self) -> int:
        """The most categories that any item has."""
        return max(map(len, self.codes))

    @cached_property
    def starts(self) -> Ints:
        """Person n's observations are `starts[n]:starts[n + 1]`."""
        person = self.persons.element
        inner = np.searchsorted(person, np.arange(len(self.persons), dtype=person.dtype))
        return np.append(inner, len(person))

    @cached_property
    def category_counts(self) -> Ints:
        """Observations by item and score."""
        return self.count_categories(slice(None))

    def count_categories(self, observations: Ints | Bools | slice) -> Ints:
        item, score = self.items.element[observations], self.score[observations]
        counts = np.zeros(len(self.items) * self.categories, np.intp)
        # In pieces that fit the cache: bincount would otherwise widen the whole array first.
        piece = max(1 << 16, len(counts))
        for start in range(0, len(score), piece):
            cell = (
                item[start : start + piece].astype(np.int32) * self.categories + score[start : start + piece]
            )
            counts += np.bincount(cell, minlength=len(counts))
        return counts.reshape(-1, self.categories)

    @classmethod
    def from_matrix(
        cls, scores: Ints | Floats, items: Sequence[str] | None = None, persons: Sequence[str] | None = None
    ) -> "Responses":
        """From a persons × items array of scores counted from 0; NaN or a negative number is missing."""
        answered = scores >= 0
        person, item = np.nonzero(answered)
        score = scores[answered].astype(np.uint8)
        codes = tuple(str(k) for k in range(max(int(score.max(initial=0)), 1) + 1))
        items = items or [f"item{i + 1}" for i in range(scores.shape[1])]
        persons = persons or [str(n + 1) for n in range(len(scores))]
        facets = (
            Facet("person", persons, person.astype(np.int32)),
            Facet("item", items, item.astype(np.int32)),
        )
        return cls(facets, score, (codes,) * len(items))
