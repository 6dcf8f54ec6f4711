"""Scoring every row of a table."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rasch_desktop.arrays import Ints
from rasch_desktop.data.codes import key
from rasch_desktop.data.dataset import Column, Dataset
from rasch_desktop.data.declared import labelled_no_answer, no_answers
from rasch_desktop.data.headings import Kind as Heading
from rasch_desktop.data.headings import kind_of
from rasch_desktop.data.layout import Role
from rasch_desktop.errors import Refusal
from rasch_desktop.progress import Progress, silent
from rasch_desktop.scoring.instrument import BLANK, INVALID, NOT_TESTED, SKIPPED, Instrument
from rasch_desktop.scoring.matching import Matcher
from rasch_desktop.scoring.score import KINDS, Kind, Scores, not_an_answer, score_all
from rasch_desktop.scoring.wording import note
from rasch_desktop.words import counted, listed

MOST_NAMED = 5
"""Bad cells in one row's note."""


@dataclass(frozen=True, eq=False)
class Batch:
    """One entry for each row of the dataset."""

    instrument: Instrument
    dataset: Dataset
    id_column: Column | None
    item_columns: dict[int, Column]
    """By the item's place in the instrument."""
    positions: Ints
    scores: Scores

    @cached_property
    def persons(self) -> list[str]:
        """A row without an ID goes by its number in the file."""
        column, lines = self.id_column, self.dataset.lines.tolist()
        ids = np.array(column.texts, object)[column.index] if column else [""] * len(lines)
        return [id or f"row {line}" for id, line in zip(ids, lines, strict=True)]

    @cached_property
    def other_columns(self) -> tuple[Column, ...]:
        """Dates, names and whatever else is neither an item nor the ID."""
        used = {self.id_column, *self.item_columns.values()}
        return tuple(column for column in self.dataset.columns if column not in used)

    @cached_property
    def copied_columns(self) -> tuple[Column, ...]:
        """Those that tell one row of scores from another. Addresses, remarks and the like stay behind."""
        return tuple(column for column in self.other_columns if _says_who_or_when(column.name))

    def answers(self, row: int) -> dict[str, str]:
        """In the instrument's own codes, without empty and bad cells."""
        return {
            item.id: NOT_TESTED if position == SKIPPED else item.codes[position]
            for item, position in zip(self.instrument.items, self.positions[row].tolist(), strict=True)
            if position >= SKIPPED
        }

    def note(self, row: int) -> str:
        if KINDS[self.scores.kind[row]] != Kind.INVALID:
            return note(self.instrument, self.scores[row])
        bad = np.flatnonzero(self.positions[row] == INVALID).tolist()
        faults = [
            f"Row {self.dataset.lines[row]}, column {self.item_columns[place].name}: "
            f"{not_an_answer(self.instrument.items[place], self.item_columns[place].text(row))}."
            for place in bad[:MOST_NAMED]
        ]
        if rest := [self.item_columns[place].name for place in bad[MOST_NAMED:]]:
            faults.append(f"Also look at {listed(rest, 20)}.")
        return f"Not scored. {' '.join(faults)}"

    @property
    def decisions(self) -> list[str]:
        """How the table was read, in sentences."""
        instrument = self.instrument
        absent = [
            instrument.items[place].id for place in instrument.calibrated if place not in self.item_columns
        ]
        labelled = {
            f"{code} ({label})": None
            for column in self.item_columns.values()
            for code, label in labelled_no_answer(column).items()
        }
        copied = [column.name for column in self.copied_columns]
        unused = [column.name for column in self.other_columns if column.name not in copied]
        sentences = [
            *self.dataset.notes,
            f"By their labels, these codes count as not tested: {listed(list(labelled))}."
            if labelled
            else "",
            f"{counted(len(self.item_columns), 'column')} matched items of {instrument.title}.",
            f"Items with no column count as not tested: {listed(absent)}." if absent else "",
            f"Column {self.id_column.name} names the persons." if self.id_column else "",
            f"Copied beside the scores: {listed(copied, 12)}." if copied else "",
            f"Not used: {listed(unused, 12)}." if unused else "",
        ]
        return list(filter(None, sentences))

    @property
    def message(self) -> str:
        """The closing count."""
        count = dict(zip(KINDS, np.bincount(self.scores.kind, minlength=len(KINDS)).tolist(), strict=True))
        scored = count[Kind.SCORE] + count[Kind.FLOOR] + count[Kind.CEILING]
        sentences = [f"Scored {scored:,} of {counted(len(self.dataset), 'row')}."]
        if bounds := count[Kind.AT_MOST] + count[Kind.AT_LEAST]:
            sentences.append(f"{counted(bounds, 'row has', 'rows have')} only a bound.")
        if count[Kind.TOO_FEW]:
            sentences.append(f"{counted(count[Kind.TOO_FEW], 'row has', 'rows have')} too few items.")
        if count[Kind.INVALID]:
            row, place = np.nonzero(self.positions == INVALID)
            sentences.append(
                f"{counted(count[Kind.INVALID], 'row was', 'rows were')} not scored because of "
                f"{counted(len(row), 'bad cell')}, the first in row {self.dataset.lines[row[0]]}, column "
                f"{self.item_columns[place[0]].name}; see the notes."
            )
        return " ".join(sentences)


def score_batch(
    instrument: Instrument, dataset: Dataset, id_column: str | None = None, progress: Progress = silent
) -> Batch:
    ids = None if id_column is None else _named(dataset, id_column)
    matched = Matcher(instrument).columns(
        [column.name for column in dataset.columns if column is not ids and not column.role]
    )
    columns = {place: dataset.by_name[name] for place, name in matched.items()}
    if (found := sum(instrument.items[place].calibrated for place in columns)) < instrument.least_items:
        first = instrument.items[instrument.calibrated[0]]
        examples = " or ".join(dict.fromkeys((f"“{first.id}”", f"“{first.name}”")))
        raise Refusal(
            f"{dataset.name} has columns for {counted(found, 'item')} of {instrument.name}, and a score needs "
            f"{instrument.least_items}. Columns are matched by their headings, such as {examples}, never by "
            f"position. The headings here are {listed(list(dataset.by_name), 8)}."
        )
    positions = np.full((len(instrument.items), len(dataset)), BLANK, np.int16)
    for done, (place, column) in enumerate(columns.items()):
        progress("Reading the answers", done / len(columns))
        table = np.array(
            [instrument.position(instrument.items[place], text) for text in column.texts], np.int16
        )
        table[[column.texts.index(text) for text in no_answers(column) if text in column.texts]] = SKIPPED
        table.take(column.index, out=positions[place], mode="clip")
    positions = np.ascontiguousarray(positions.T)
    batch = Batch(instrument, dataset, ids, columns, positions, score_all(instrument, positions, progress))
    return batch if ids else replace(batch, id_column=_likely_ids(batch))


def _says_who_or_when(heading: str) -> bool:
    kind = kind_of(heading)
    dated = kind is Heading.BACKGROUND and re.search("dat[aeou]|fecha|timestamp", key(heading))
    return kind in (Heading.PERSON, Heading.TIME) or bool(dated)


def _named(dataset: Dataset, name: str) -> Column:
    alike = [column for column in dataset.columns if key(column.name) == key(name)]
    if name not in dataset.by_name and len(alike) != 1:
        raise Refusal(
            f"{dataset.name} has no column named {name}. Its columns are {listed(list(dataset.by_name))}."
        )
    return dataset.by_name.get(name) or alike[0]


def _likely_ids(batch: Batch) -> Column | None:
    """A column headed like an ID, or else the first column if its heading says nothing else of it."""
    if own := [column for column in batch.other_columns if column.role is Role.PERSON]:
        return own[0]
    others = [column for column in batch.other_columns if not column.role]
    named = [column for column in others if kind_of(column.name) is Heading.PERSON]
    first = [
        column for column in others if column is batch.dataset.columns[0] and kind_of(column.name) is None
    ]
    # Names repeat, so a number or code comes first.
    return next(iter(sorted(named, key=lambda column: "name" in key(column.name)) + first), None)
