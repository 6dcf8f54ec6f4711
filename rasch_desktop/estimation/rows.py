"""Responses reduced to what the Rasch model needs: for each row, which items it has and its raw score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from rasch_desktop.arrays import Bools, Floats, Ints
from rasch_desktop.data.responses import ITEMS, PERSONS, Responses

PIECE = 100_000


@dataclass(frozen=True, eq=False)
class Rows:
    """A row is a person or, with more facets, a person together with one element of each further facet."""

    responses: Responses
    order: Ints | None
    """The observations sorted by row; None for plain responses, which come that way."""
    starts: Ints
    design: dict[int, sparse.csr_array]
    """By position of the facet, items apart: rows × elements, holding the sign of each measure."""
    raw: Ints | Floats
    pattern: Ints
    """Each row's index into `patterns`."""
    patterns: sparse.csr_array
    """The distinct sets of answered items, as weights."""

    @classmethod
    def of(cls, responses: Responses) -> "Rows":
        if not responses.plain:
            return cls._of_facets(responses)
        item, starts = responses.items.element, responses.starts
        lengths, items = np.diff(starts), len(responses.items)
        pattern = lengths // items
        first = np.array([lengths.argmin(), lengths.argmax()])
        if (lengths % items).any():
            first, pattern = distinct_sets(item, starts, items)
        columns = item[_ranges(starts, first)]
        pointers = np.append(0, lengths[first].cumsum())
        patterns = sparse.csr_array((np.ones(len(columns)), columns, pointers), (len(first), items))
        design = {PERSONS: sparse.eye_array(len(lengths), format="csr")}
        return cls(
            responses, None, starts, design, _row_sums(responses.score, starts, np.int32), pattern, patterns
        )

    @classmethod
    def _of_facets(cls, responses: Responses) -> "Rows":
        terms = {f: responses.terms(f, slice(None)) for f in range(len(responses.facets)) if f != ITEMS}
        keys = [(element + np.intp(1)) * sign for places in terms.values() for element, sign in places]
        order = np.lexsort(keys[::-1])
        changes = np.any([np.diff(key[order]) != 0 for key in keys], axis=0)
        starts = np.concatenate([[0], np.flatnonzero(changes) + 1, [len(order)]])
        first, row = order[starts[:-1]], np.arange(len(starts) - 1)
        design = {}
        for f, places in terms.items():
            element, sign = (
                np.concatenate([values[first] for values in part]) for part in zip(*places, strict=True)
            )
            shape = len(row), len(responses.facets[f])
            design[f] = sparse.csr_array((sign.astype(float), (np.tile(row, len(places)), element)), shape)
            design[f].eliminate_zeros()
        weight = responses.weights(order)
        patterns = sparse.csr_array(
            (weight, responses.items.element[order], starts), (len(row), len(responses.items))
        )
        raw = _row_sums(responses.score[order] * weight, starts, float)
        return cls(responses, order, starts, design, raw, row, patterns)

    def __len__(self) -> int:
        return len(self.raw)

    @property
    def firsts(self) -> Ints:
        """Each row's first observation."""
        return self.starts[:-1] if self.order is None else self.order[self.starts[:-1]]

    def observations(self, rows: Ints) -> Ints:
        found = _ranges(self.starts, rows)
        return found if self.order is None else self.order[found]

    def total(self, by_item: Floats | Ints | Bools) -> Floats:
        """Each row's sum of a value that belongs to the item."""
        return (self.patterns @ by_item.astype(float))[self.pattern]

    def offset(self, measures: Mapping[int, Floats] | Sequence[Floats]) -> Floats | None:
        """What the facets beyond persons and items add to each row's location; None if there are none."""
        further = [design @ measures[f] for f, design in self.design.items() if f != PERSONS]
        return np.sum(further, axis=0) if further else None

    def raw_on(self, items: Bools) -> Ints | Floats:
        """Each row's raw score on some of the items."""
        if items.all():
            return self.raw
        score = self.responses.score * items[self.responses.items.element]
        if self.order is None:
            return _row_sums(score, self.starts, np.int32)
        return _row_sums(score[self.order] * self.responses.weights(self.order), self.starts, float)

    def merge(self, rows: Ints, raw: Ints | Floats, apart: Bools | None = None) -> tuple[Ints, Ints]:
        """One of `rows` to stand for each set with the same items and raw score, and the set of each row.

        Rows marked `apart` stand alone, as all do unless the responses are plain.
        """
        if self.order is not None:
            return rows, np.arange(len(rows))
        key = self.pattern[rows] * (int(raw.max()) + 1) + raw[rows]
        if apart is not None:
            key = np.where(apart[rows], -1 - rows, key)
        if len(key) and key.min() >= 0 and key.max() < len(key):
            merged = (np.bincount(key).astype(bool).cumsum() - 1)[key]  # As below, without the sorting.
        else:
            merged = np.unique(key, return_inverse=True)[1]
        standing = np.empty(merged.max(initial=-1) + 1, np.intp)
        standing[merged] = rows
        return standing, merged

    def answered(self, rows: Ints, items: Bools) -> sparse.csr_array:
        """Rows × all items, counting the answers to `items` alone."""
        counts = self.patterns[self.pattern[rows]]
        counts.data *= items[counts.indices]
        counts.eliminate_zeros()
        return counts


def distinct_sets(members: Ints, starts: Ints, choices: int) -> tuple[Ints, Ints]:
    """Of the sets `members[starts[n]:starts[n + 1]]`: one of each kind, and the kind of each."""
    # Sums of random 64-bit numbers tell sets apart, bar one chance in 10⁷ among a million rows.
    tags = np.random.default_rng(0).integers(0, 2**64, choices, dtype=np.uint64)
    hashes, kind = np.unique(_row_sums(members, starts, np.uint64, tags), return_inverse=True)
    first = np.empty(len(hashes), np.intp)
    first[kind] = np.arange(len(kind))
    return first, kind


def _ranges(starts: Ints, rows: Ints) -> Ints:
    lengths = starts[rows + 1] - starts[rows]
    return np.arange(lengths.sum()) + np.repeat(starts[rows] - lengths.cumsum() + lengths, lengths)


def _row_sums(
    values: Ints | Floats, starts: Ints, dtype: type, worth: NDArray[Any] | None = None
) -> NDArray[Any]:
    """Of the values or, with `worth`, of its entries at them. In pieces, since NumPy would widen them all at once."""
    sums: NDArray[Any] = np.zeros(len(starts) - 1, dtype)
    height = max(PIECE * len(sums) // max(len(values), 1), 1)
    for first in range(0, len(sums), height):
        bounds = starts[first : first + height + 1]
        piece, filled = values[bounds[0] : bounds[-1]], np.flatnonzero(np.diff(bounds))
        piece = piece if worth is None else worth.take(cast(Ints, piece))
        sums[first + filled] = np.add.reduceat(piece, bounds[filled] - bounds[0], dtype=dtype)
    return sums
