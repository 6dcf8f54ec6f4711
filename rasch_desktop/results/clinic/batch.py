"""A scored batch as a table."""

import numpy as np

from rasch_desktop.results.clinic.tables import SE
from rasch_desktop.results.table import Field, Table, texts
from rasch_desktop.scoring.batch import Batch
from rasch_desktop.scoring.percentages import section_scores
from rasch_desktop.scoring.score import KINDS, Kind


def batch_table(batch: Batch) -> Table:
    instrument, scores, decimals = batch.instrument, batch.scores, batch.instrument.decimals
    notes = np.full(len(batch.dataset), "", object)
    remarkable = np.flatnonzero(scores.kind != KINDS.index(Kind.SCORE))
    notes[remarkable] = texts(map(batch.note, remarkable.tolist()))
    limit = "The {} end of the 95% interval. Without a score, a one-sided 95% bound: the level is {} this."
    fields = [
        Field("person", "Person", "From the ID column, or else the row in the file.", texts(batch.persons)),
        Field(
            "score",
            "Score",
            f"The {instrument.name} score. Empty where there is none.",
            scores.value,
            decimals,
        ),
        Field("se", "SE", SE, scores.se, decimals),
        Field("lower", "Lower", limit.format("lower", "at least"), scores.lower, decimals),
        Field("upper", "Upper", limit.format("upper", "at most"), scores.upper, decimals),
        Field("answered", "Answered", "Answers that count towards the score.", scores.answered, 0),
        Field("note", "Note", "Why a row has no ordinary score.", notes),
    ]
    own = {field.name for field in fields}
    for column in batch.copied_columns:
        name = column.name + " (as read)" * (column.name.casefold() in own)
        fields.append(
            Field(name, name, "Copied from the file of answers.", texts(column.texts)[column.index])
        )
    if instrument.percentages and len(batch.item_columns) == len(instrument.items):
        meaning = (
            "Per cent, with not tested as 0. Empty unless every item is answered or marked as not tested."
        )
        parts = [*(section.id for section in instrument.sections), "total"]
        fields += [
            Field(f"percent_{part}", f"{instrument.percentages} {part} (%)", meaning, values, 1)
            for part, values in zip(parts, section_scores(instrument, batch.positions)[1].T, strict=True)
        ]
    population = instrument.population and f"Intended for: {instrument.population}"
    about = (batch.message, *batch.decisions, population, instrument.notes, instrument.citation)
    return Table("scores", f"{instrument.name} scores", tuple(fields), tuple(filter(None, about)))
