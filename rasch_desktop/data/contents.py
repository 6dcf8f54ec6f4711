"""What a column's cells say of it, seen beside the other columns."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rasch_desktop.arrays import Floats
from rasch_desktop.data.answers import ItemCells, missing_keys
from rasch_desktop.data.codes import UNIT, key, number
from rasch_desktop.data.coding import STAGE
from rasch_desktop.data.dataset import Column, Dataset
from rasch_desktop.data.declared import no_answers
from rasch_desktop.data.headings import SEXES, Kind, kind_of, series_of
from rasch_desktop.data.layout import Layout
from rasch_desktop.data.limits import MAX_CATEGORIES
from rasch_desktop.data.number_scales import find_run
from rasch_desktop.data.tally import ENOUGH, Tally, tally, widespread
from rasch_desktop.data.word_families import Orders
from rasch_desktop.data.word_scales import given_order, known_order, known_part
from rasch_desktop.progress import Progress

MOST_LEVELS = 30
"""More distinct values than this make neither groups nor answers in words."""

_DATE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{2,4}|\d\d?:\d\d|\d\d?[- ][^\W\d]{3,9}[- ,]+\d{2,4}|[^\W\d]{3,9} \d\d?, \d{4}"
)
_SAMPLE_ROWS = 200


@dataclass(eq=False)
class Content:
    column: Column
    position: int
    kind: Kind | None
    found: Tally | None
    """None if there are far too many distinct texts for an item."""
    values: frozenset[int] = frozenset()
    """A numeric column's codes, without strays and missing codes."""
    in_series: bool = False
    """Its name is one of a numbered set, such as Q1, Q2, Q3."""
    fits: bool = False
    """Its answers lie within those that most columns have."""

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def distinct(self) -> int:
        return len(self.column.texts) - ("" in self.column.texts)

    @property
    def empty(self) -> bool:
        return self.found is not None and not self.values and not self.words

    @property
    def words(self) -> dict[str, int]:
        return self.found.words if self.found and not self.found.numeric else {}

    @cached_property
    def dates(self) -> bool:
        sample = list(filter(None, self.column.texts[:20]))
        return 2 * sum(bool(_DATE.match(text)) for text in sample) > len(sample)


def _kind(column: Column) -> Kind | None:
    """Labels are wordier than names, so for a column that could be an item only a label of sex counts."""
    if column.role:
        return Kind.BACKGROUND
    sexes = len(SEXES.intersection(map(key, column.value_labels.values()))) > 1
    return Kind.SEX if sexes or kind_of(column.label) is Kind.SEX else kind_of(column.name)


class Contents:
    def __init__(self, dataset: Dataset, given: Layout, orders: Orders, progress: Progress) -> None:
        self.dataset, self.orders, self.all = dataset, orders, []
        kept = frozenset(map(key, given.kept))
        for position, column in enumerate(dataset.columns):
            progress(STAGE, None)
            few = len(column.texts) <= MAX_CATEGORIES + 20
            cells = ItemCells(column.name, column, slice(None))
            missing = missing_keys(given, column.name).union(map(key, no_answers(column)))
            found = tally(cells, missing, kept) if few else None
            self.all.append(Content(column, position, _kind(column), found))
        numeric = [(c, c.found) for c in self.all if c.found and c.found.numeric]
        common = widespread([found for content, found in numeric if content.kind is None])
        for content, found in numeric:
            progress(STAGE, None)
            content.values = frozenset(find_run(found.numbers, common).core)
        plain = [content for content in self.all if content.kind is None]
        counts = Counter(value for content in plain for value in content.values)
        scaled = sum(bool(content.values) for content in plain)
        self.usual = frozenset(value for value, count in counts.items() if count >= max(2, scaled / 3))
        self.word_users = Counter(word for c in plain if c.distinct <= MOST_LEVELS for word in c.words)
        series = Counter(series_of(content.name) for content in self.all)
        low, high = min(self.usual, default=1), max(self.usual, default=0)
        for content in self.all:
            stem = series_of(content.name)
            content.in_series = stem is not None and stem != "column" and series[stem] >= 2
            if content.values:
                content.fits = low <= min(content.values) and max(content.values) <= high
            else:
                content.fits = (
                    self._share(content, {w for w in content.words if self.word_users[w] > 1}) > 0.8
                )
            if not content.kind and not content.fits:
                content.kind = kind_of(content.column.label)
        self.numbered = sum(content.in_series for content in plain) >= max(3, 0.6 * len(plain))
        """The items follow a numbering, so a column outside it is suspect."""

    @cached_property
    def _main(self) -> list[Content]:
        """The columns that are plainly the questionnaire: those numbered, or the half or more that answer alike."""
        plain = [c for c in self.all if not c.kind and (c.values or c.words) and c.distinct <= MOST_LEVELS]
        if self.numbered:
            return [content for content in plain if content.in_series]
        half, users = max(len(plain) // 2 + 1, 4), Counter(content.values for content in plain)
        alike = [c for c in plain if (users[c.values] >= half if c.values else self.shares_words(c, half))]
        # Where the answers vary among the items themselves, varying says nothing.
        return (
            alike if alike and len(alike) > 0.9 * (plain.index(alike[-1]) - plain.index(alike[0]) + 1) else []
        )

    @cached_property
    def _main_words(self) -> set[str]:
        return {word for content in self._main for word in content.words}

    def stands_apart(self, content: Content) -> bool:
        """Is it before or after the questionnaire, with other answers, as background questions are?"""
        main, found = self._main, content.found
        if not main or content.in_series or main[0].position <= content.position <= main[-1].position:
            return False
        if not content.values or not found:
            same_scale = self._main_words and known_order(self._main_words.union(content.words))
            return not same_scale and self._share(content, self._main_words.intersection(content.words)) < 0.8
        constant = content.fits and len(content.values) == 1
        if constant or found.total < ENOUGH or any(content.values == other.values for other in main):
            return False
        # A hard or an easy item thins out where it leaves the usual codes; another scale does not.
        low, high = min(self.usual, default=0), max(self.usual, default=0)
        ends = {min(content.values), max(content.values)} - {low, high}
        telling = ends | {value for value in content.values if not low <= value <= high}
        return sum(found.numbers[value] for value in telling) > max(found.total / 5, 10)

    def on_word_scale(self, content: Content) -> bool:
        known = known_part(content.words)
        return bool(content.words) and (
            (self._share(content, known) >= 0.7 and (len(known) > 1 or content.fits))
            or bool(given_order(content.words, self.orders))
        )

    def shares_words(self, content: Content, columns: int) -> bool:
        return (
            self._share(content, {word for word in content.words if self.word_users[word] >= columns}) > 0.8
        )

    def is_sum(self, content: Content) -> bool:
        """Does it add up a stretch of two or more of the other columns, in every sampled row?"""
        sums, target = self._running_sums, self._fingerprint(content)
        ends = np.minimum(np.searchsorted(sums, sums + target), len(sums) - 1)
        return bool(((sums[ends] == sums + target) & (ends - np.arange(len(sums)) > 1)).any()) and len(
            self.dataset
        ) > (7 if content.in_series else 3)

    @cached_property
    def _running_sums(self) -> Floats:
        return np.cumsum(
            [0.0, *(self._fingerprint(c) for c in self.all if c.values and c.fits and not c.kind)]
        )

    @cached_property
    def _weights(self) -> Floats:
        return (
            np.random.default_rng(0).integers(1, 1 << 20, min(_SAMPLE_ROWS, len(self.dataset))).astype(float)
        )

    def _fingerprint(self, content: Content) -> float:
        """A weighted sum of the first rows: if columns add up, so do their fingerprints."""
        values = [number(text) for text in content.column.texts]
        counted = [
            value / UNIT if value is not None and (value in content.values or not content.fits) else 0.0
            for value in values
        ]
        return float(np.array(counted)[content.column.index[:_SAMPLE_ROWS]] @ self._weights)

    @staticmethod
    def _share(content: Content, words: set[str]) -> float:
        return sum(content.words[word] for word in words) / max(sum(content.words.values()), 1)
