"""The caseload as a workbook: where each patient stands, every assessment, and every answer."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rasch_desktop.errors import Refusal
from rasch_desktop.export.workbook import write_workbook
from rasch_desktop.progress import Progress, silent
from rasch_desktop.records.entries import Assessment, Patient
from rasch_desktop.results.clinic.common import months_old
from rasch_desktop.results.table import Field, Table, texts
from rasch_desktop.scoring import wording
from rasch_desktop.scoring.change import Change, changes
from rasch_desktop.scoring.instrument import BLANK, NOT_TESTED, SKIPPED, Instrument
from rasch_desktop.scoring.score import Kind, Score
from rasch_desktop.scoring.visit import Visit

Cases = Sequence[tuple[Patient, Sequence[Assessment]]]
OLDEST = 90
"""Few people are older, so a greater age would point to someone."""

_METHOD = (
    "Scores are as issued. Where every answer on part of the items was the lowest or the highest there is no score, "
    "only a one-sided 95% bound. Scores on different instruments or versions cannot be compared."
)
_NAMELESS = (
    "Names, record numbers, dates, notes and assessors are left out. Pseudonyms are drawn at random for each export, "
    f"and no key to them is kept. Ages of {OLDEST} and over are given as {OLDEST}."
)


@dataclass(frozen=True, repr=False)
class _Row:
    patient: Patient
    pseudonym: str
    assessment: Assessment
    visit: Visit
    score: Score
    number: int
    days: int
    from_previous: Change | None
    from_first: Change | None


def write_caseload(path: Path, cases: Cases, identify: bool, progress: Progress = silent) -> None:
    """`cases` is `Records.caseload()`. Unless `identify`, nothing in the file says who anyone is."""
    if not identify:
        cases = [case for case in cases if case[1]]
        random.SystemRandom().shuffle(cases)
    if not cases:
        raise Refusal("There is nothing to export: the records hold no assessments.")
    rows = list(_rows(cases, progress))
    notes = (_METHOD,) if identify else (_METHOD, _NAMELESS)
    by_key: dict[tuple[str, tuple[str, ...]], list[_Row]] = {}
    for row in rows:
        instrument = row.visit.instrument
        by_key.setdefault((instrument.key, tuple(instrument.index)), []).append(row)
    latest = list({(row.pseudonym, row.visit.instrument.id): row for row in rows}.values())
    tables = [
        Table("latest", "Latest results", (*_who(latest, identify), *_results(latest, identify)), notes),
        Table("assessments", "All assessments", (*_who(rows, identify), *_results(rows, identify)), notes),
        *(_answers(n, part, identify) for n, part in enumerate(by_key.values(), 1)),
        _instruments([part[-1].visit.instrument for part in by_key.values()]),
    ]
    if identify:
        tables.insert(0, _patients(cases))
    write_workbook(path, tables, "Caseload", progress)


def _rows(cases: Cases, progress: Progress) -> Iterator[_Row]:
    for n, (patient, assessments) in enumerate(cases):
        progress("Gathering the caseload", n / len(cases))
        pseudonym = f"P{n + 1:0{len(str(len(cases)))}}"
        visits = [assessment.visit for assessment in assessments]
        for place, (assessment, visit) in enumerate(zip(assessments, visits, strict=True)):
            previous, first = changes(visits[:place], visit)
            days = (visit.date - visits[0].date).days
            yield _Row(
                patient,
                pseudonym,
                assessment,
                visit,
                visit.score,
                place + 1,
                days,
                previous,
                first or previous,
            )


def _text(heading: str, help: str, rows: Sequence[Any], cell: Callable[[Any], object]) -> Field:
    return Field(heading, heading, help, texts(str(cell(row) or "") for row in rows))


def _number(
    heading: str, help: str, rows: Sequence[Any], cell: Callable[[Any], Any], decimals: int = 0
) -> Field:
    return Field(heading, heading, help, np.array([cell(row) for row in rows], float), decimals)


def _patients(cases: Cases) -> Table:
    fields = (
        _text("Record number", "The clinic's number for the patient.", cases, lambda case: case[0].number),
        _text("Name", "The patient's name.", cases, lambda case: case[0].name),
        _text("Date of birth", "Year, month and day.", cases, lambda case: case[0].born),
        _number("Assessments", "Leaving out any that were withdrawn.", cases, lambda case: len(case[1])),
        _text("Notes", "On the patient.", cases, lambda case: case[0].notes),
    )
    return Table("patients", "Patients", fields)


def _who(rows: Sequence[_Row], identify: bool) -> Iterator[Field]:
    if identify:
        yield _text(
            "Record number", "The clinic's number for the patient.", rows, lambda row: row.patient.number
        )
        yield _text("Name", "The patient's name.", rows, lambda row: row.patient.name)
        yield _text("Date", "Of the assessment: year, month and day.", rows, lambda row: row.visit.date)
    else:
        yield _text(
            "Patient", "A pseudonym, the same on every sheet of this file.", rows, lambda row: row.pseudonym
        )
    yield _number("Visit", "Counts the patient's assessments in date order.", rows, lambda row: row.number)


def _age(row: _Row, identify: bool) -> int | None:
    if not row.patient.born:
        return None
    years = months_old(row.patient.born, row.visit.date) // 12
    return years if identify else min(years, OLDEST)


def _bound(row: _Row) -> str:
    bounded = row.score.kind in (Kind.AT_MOST, Kind.AT_LEAST)
    return wording.headline(row.visit.instrument, row.score) if bounded else ""


def _results(rows: Sequence[_Row], identify: bool) -> Iterator[Field]:
    decimals = max((row.visit.instrument.decimals for row in rows), default=1)

    def of_score(heading: str, help: str, name: str) -> Field:
        # A bound is kept in `lower` or `upper`, but must not pass for the end of an interval.
        return _number(
            heading,
            help,
            rows,
            lambda row: None if row.score.value is None else getattr(row.score, name),
            decimals,
        )

    def of_change(which: str) -> Iterator[Field]:
        found = [getattr(row, f"from_{which}") for row in rows]
        help = f"This score less that of the {which} visit on the same instrument."
        yield _number(
            f"Change from {which}", help, found, lambda change: change and change.difference, decimals
        )
        help = "Higher or lower only where the change exceeds measurement error, at 95% confidence."
        yield _text(f"Against {which}", help, found, lambda change: change and change.verdict)

    yield _number("Days since first visit", "0 at the first.", rows, lambda row: row.days)
    yield _number("Age", "In completed years, on the day.", rows, lambda row: _age(row, identify))
    yield _text("Instrument", "With its version.", rows, lambda row: row.visit.instrument.title)
    yield of_score("Score", "Empty where there is only a bound, or too few items were tested.", "value")
    yield of_score("SE", "The score's standard error.", "se")
    yield of_score("Lower 95%", "The lower end of the score's 95% interval.", "lower")
    yield of_score("Upper 95%", "The upper end of the score's 95% interval.", "upper")
    yield _text("Bound", "A one-sided 95% bound, where there is no score.", rows, _bound)
    yield _number(
        "Items answered", "Of those that count towards the score.", rows, lambda row: row.score.answered
    )
    yield from of_change("previous")
    yield from of_change("first")
    help = "What to know about a result that is not an ordinary score."
    yield _text("Caution", help, rows, lambda row: wording.note(row.visit.instrument, row.score))
    yield _text(
        "Calibration",
        "Scores can be compared only where this is the same.",
        rows,
        lambda row: row.visit.instrument.key,
    )
    if identify:
        yield _text("Assessor", "Who made the assessment.", rows, lambda row: row.assessment.assessor)
        yield _text("Notes", "On the assessment.", rows, lambda row: row.assessment.notes)


def _answers(number: int, rows: Sequence[_Row], identify: bool) -> Table:
    instrument = rows[-1].visit.instrument
    fields = list(_who(rows, identify))
    # A form at a time, since going through thousands of forms for each item is slow.
    ids = list(instrument.index)
    forms = np.array([list(map(row.visit.answers.get, ids)) for row in rows], object)
    mark = NOT_TESTED if any("nt" in item.positions for item in instrument.items) else "NT"
    for item, given in zip(instrument.items, forms.T.tolist(), strict=True):
        cells: dict[str | None, str | int] = {None: ""}
        for answer in set(given) - {None}:
            place = instrument.position(item, answer)
            code = item.codes[place] if place >= 0 else {BLANK: "", SKIPPED: mark}.get(place, answer)
            cells[answer] = int(code) if code.isdecimal() and code == str(int(code)) else code
        fields.append(Field(item.id, item.name, item.wording, texts(map(cells.get, given)), 0))
    note = f"{instrument.title}. {mark}: marked not tested. Empty: not entered."
    return Table(f"answers_{number}", f"Answers, {instrument.name}", tuple(fields), (note,))


def _instruments(used: Sequence[Instrument]) -> Table:
    about = [
        " ".join(filter(None, (one.population, one.notes, one.citation, f"Calibration: {one.key}")))
        for one in used
    ]
    fields = (
        Field("topic", "Instrument", "", texts(one.title for one in used)),
        Field("text", "About", "", texts(about)),
    )
    return Table("instruments", "Instruments", fields, prose=True)
