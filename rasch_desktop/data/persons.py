"""Whose answers each row holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rasch_desktop.arrays import Ints
from rasch_desktop.data.answers import columns_in, is_long
from rasch_desktop.data.codes import MISSING_CODES, UNIT, key, means_no_answer, number
from rasch_desktop.data.columns import combinations, levels, text_counts
from rasch_desktop.data.dataset import Column, Dataset
from rasch_desktop.data.declared import in_words
from rasch_desktop.data.headings import SEXES
from rasch_desktop.data.layout import Layout, Role
from rasch_desktop.data.quoting import named, quoted
from rasch_desktop.errors import Refusal
from rasch_desktop.words import counted, listed


@dataclass(frozen=True, eq=False)
class Persons:
    labels: Sequence[str]
    of_row: Ints
    groups: dict[str, Column]
    notes: list[str]


def find_persons(dataset: Dataset, layout: Layout) -> Persons:
    """Every row is a person, except in a long table or with raters, where the ID joins a person's rows."""
    ids, times = columns_in(dataset, layout, Role.PERSON), columns_in(dataset, layout, Role.TIME)
    notes: list[str] = []
    if is_long(layout) or layout.columns(Role.FACET):
        if not ids:
            raise Refusal(
                "A person's answers are spread over several rows, so one column must be the person ID."
            )
        for column in ids:
            require_filled(dataset, column, "person")
        of_row, first = _joined(dataset, layout, ids, [levels(c, key).index for c in times], notes)
    else:
        of_row = first = np.arange(len(dataset), dtype=np.int32)
        if len(ids) == 1 and not times:
            notes += _repeats(dataset, ids[0])
    if times:
        notes.append(f"A person is measured separately at each {listed([column.name for column in times])}.")
    groups = {
        column.name: _per_person(dataset, in_words(column), of_row, first, notes)
        for column in columns_in(dataset, layout, Role.GROUP, Role.TIME)
    }
    return Persons(_labels(dataset, ids, first), of_row, groups, notes)


def _joined(
    dataset: Dataset, layout: Layout, ids: list[Column], occasions: list[Ints], notes: list[str]
) -> tuple[Ints, Ints]:
    """P01 and p01 are one person, unless that would give the person some answer twice."""
    exact = [column.index for column in ids]
    if any(len(set(map(str.casefold, column.texts))) < len(column.texts) for column in ids):
        alike = [levels(column).index for column in ids]
        others = occasions + [
            levels(c).index for c in columns_in(dataset, layout, Role.FACET, Role.ITEM_NAME)
        ]
        if len(combinations(alike + others)[1]) == len(combinations(exact + others)[1]):
            notes.append("IDs that differ only in capital letters are taken for the same person.")
            return combinations(alike + occasions)
    return combinations(exact + occasions)


def require_filled(dataset: Dataset, column: Column, what: str) -> None:
    if "" in column.texts and (empty := column.index == column.texts.index("")).any():
        raise Refusal(
            f"Column {column.name}, row {dataset.lines[empty.argmax()]} is empty, "
            f"but every row must name its {what}."
        )


def _labels(dataset: Dataset, ids: list[Column], first: Ints) -> list[str]:
    if not ids:
        return [str(n + 1) for n in range(len(first))]
    parts = [np.array(column.texts, object)[column.index[first]].tolist() for column in ids]
    labels = (
        parts[0] if len(parts) == 1 else [" ".join(filter(None, part)) for part in zip(*parts, strict=True)]
    )
    return [label or f"row {dataset.lines[first[n]]}" for n, label in enumerate(labels)]


def _repeats(dataset: Dataset, column: Column) -> list[str]:
    repeated = [place for place in np.flatnonzero(text_counts(column) > 1).tolist() if column.texts[place]]
    if not repeated:
        return []
    rows = listed([str(line) for line in dataset.lines[column.index == repeated[0]]])
    return [
        f"{counted(len(repeated), 'ID is', 'IDs are')} repeated in column {named(column.name)}, such as "
        f"{column.texts[repeated[0]]} in rows {rows}. Each row is kept as a separate person."
    ]


def _no_value(column: Column) -> dict[str, str]:
    """999 among ages, or -9 among sites, would otherwise be a group or fall in the outermost band."""
    values = {text: value for text in column.texts if (value := number(text)) is not None}
    others = [value for value in values.values() if value not in MISSING_CODES]
    if not others or min(others) < 0:
        return {}
    far = max(3 * max(others), 9 * UNIT)
    return {text: "" for text, value in values.items() if value in MISSING_CODES and not 0 < value <= far}


def _initials(column: Column) -> dict[str, str]:
    """M beside Male, and F beside Female."""
    words = {key(text): text for text in reversed(column.texts) if len(text) > 1 and key(text) in SEXES}
    found = {}
    for letter in column.texts if words else ():
        in_full = [text for word, text in words.items() if word[0] == key(letter)]
        if len(in_full) == 1:
            found[letter] = in_full[0]
    return found


def _per_person(dataset: Dataset, column: Column, of_row: Ints, first: Ints, notes: list[str]) -> Column:
    """A person's group is the first that any of their rows gives."""
    read_as = _no_value(column) | _initials(column)
    if read_as:
        changes = [f"{quoted(text)} as {quoted(to) if to else 'no value'}" for text, to in read_as.items()]
        notes.append(f"Column {named(column.name)} is read with {listed(changes)}.")
    texts = tuple("" if means_no_answer(text) else read_as.get(text, text) for text in column.texts)
    column = levels(replace(column, texts=texts), key)
    index = column.index[first]
    if len(first) < len(of_row):
        filled = np.flatnonzero(np.array([bool(text) for text in column.texts])[column.index])
        persons, earliest = np.unique(of_row[filled], return_index=True)
        index[persons] = column.index[filled[earliest]]
        if len(differing := filled[index[of_row[filled]] != column.index[filled]]):
            notes.append(
                f"Column {named(column.name)} differs between one person's rows, first in row "
                f"{dataset.lines[differing[0]]}. Each person's first value is used."
            )
    return replace(column, index=index)
