"""Grouping columns, made ready for comparison."""

import re
from dataclasses import dataclass

import numpy as np

from rasch_desktop.arrays import Bools, Ints
from rasch_desktop.data.codes import key, number, written
from rasch_desktop.data.dataset import Column
from rasch_desktop.data.layout import Role
from rasch_desktop.diagnostics.fairness.occasions import Occasions
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.words import counted

MOST_CODES, BANDS = 10, 3
"""A column with more distinct numbers than this is a quantity, such as age, and is cut into bands."""
FEWEST_MEMBERS, MOST_GROUPS = 5, 30


@dataclass(frozen=True, eq=False)
class Grouping:
    name: str
    labels: list[str]
    member: Ints
    """For each person, an index into `labels`, or −1 if left out."""
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.labels)


def groupings(fit: Fit, stacked: Occasions | None) -> list[Grouping]:
    """Each grouping column that has two or more groups large enough to compare; then the occasions."""
    times = fit.spec.layout.columns(Role.TIME)
    found = [of_column(column) for name, column in fit.responses.groups.items() if name not in times]
    if stacked:
        found.append(Grouping(stacked.name, stacked.labels, stacked.occasion))
    trimmed = (_large_enough(grouping, fit.persons.regular) for grouping in found)
    return [grouping for grouping in trimmed if len(grouping) > 1]


def of_column(column: Column) -> Grouping:
    """With its groups in order, and a quantity cut into bands."""
    values = [number(text) for text in column.texts]
    numeric = np.array([value is not None for value in values])
    words = [place for place, text in enumerate(column.texts) if text and not numeric[place]]
    numbers = np.array([value or 0 for value in values], float)
    group, notes = np.full(len(values), -1), []
    if numeric.sum() > max(MOST_CODES, len(words)):
        present = numbers[column.index][numeric[column.index]]
        cuts = np.unique(np.quantile(present, np.arange(1, BANDS) / BANDS, method="lower"))
        group[numeric] = np.unique(np.searchsorted(cuts, numbers[numeric]), return_inverse=True)[1]
        labels = [_band(numbers[group == band]) for band in range(group.max() + 1)]
        notes.append(
            f"Column {column.name} holds numbers, which are cut into {len(labels)} bands of about equal size."
        )
    else:
        codes = np.flatnonzero(numeric)[np.argsort(numbers[numeric])]
        group[codes], labels = np.arange(len(codes)), [column.texts[place] for place in codes]
    words.sort(key=lambda place: natural_order(column.texts[place]))
    group[words] = len(labels) + np.arange(len(words))
    labels += [column.texts[place] for place in words]
    return Grouping(column.name, labels, group[column.index], tuple(notes))


def natural_order(name: str) -> str:
    """A sorting key by which L2 comes before L10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), key(name))


def _band(numbers: np.ndarray) -> str:
    ends = (written(int(end)) for end in (numbers.min(), numbers.max()))
    return " to ".join(dict.fromkeys(ends))


def _large_enough(grouping: Grouping, regular: Bools) -> Grouping:
    member = grouping.member
    count = np.bincount(member[regular & (member >= 0)], minlength=len(grouping))
    largest = np.argsort(-count, kind="stable")[:MOST_GROUPS]
    kept = np.sort(largest[count[largest] >= FEWEST_MEMBERS])
    place = np.full(len(grouping) + 1, -1)
    place[kept] = np.arange(len(kept))
    notes = list(grouping.notes)
    if blank := int((member < 0).sum()):
        notes.append(f"Left out: {counted(blank, 'person')} with no value for {grouping.name}.")
    if few := int(((place[member] < 0) & (member >= 0)).sum()):
        notes.append(
            f"Left out: {counted(few, 'person')} in groups of fewer than {FEWEST_MEMBERS} (extreme scores apart)"
            f"{f', or not among the {MOST_GROUPS} largest' * (len(kept) == MOST_GROUPS)}."
        )
    return Grouping(grouping.name, [grouping.labels[n] for n in kept], place[member], tuple(notes))
