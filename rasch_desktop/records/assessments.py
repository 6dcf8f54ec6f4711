"""Assessments and drafts in the database, with the instruments that they were made on."""

import datetime
import hashlib
from functools import lru_cache
from typing import Any

import msgspec

from rasch_desktop import version
from rasch_desktop.errors import Refusal
from rasch_desktop.records.database import Connection
from rasch_desktop.records.entries import Assessment, Draft, Patient
from rasch_desktop.records.patients import now
from rasch_desktop.scoring.instrument import Instrument
from rasch_desktop.scoring.score import Answers, Score
from rasch_desktop.scoring.visit import Visit

LATEST = "revision.id = (SELECT max(id) FROM revision WHERE assessment = assessment.id)"
CURRENT = f"{LATEST} AND NOT withdrawn"

_answers = msgspec.json.Decoder(dict[str, str]).decode
_score = msgspec.json.Decoder(Score).decode
_parsed = lru_cache(32)(Instrument.from_json)


class Assessments:
    """For the length of one transaction, during which it reads or writes each instrument once."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._loaded: dict[int, Instrument] = {}
        self._stored: dict[int, tuple[int, Instrument]] = {}

    def add(self, patient: Patient, visit: Visit, assessor: str, notes: str) -> int:
        check_date(patient, visit.date)
        id = self.connection.execute("INSERT INTO assessment (patient) VALUES (?)", (patient.id,)).lastrowid
        self.revise(id, visit, assessor, notes)
        return id

    def revise(
        self, id: int, visit: Visit, assessor: str, notes: str, reason: str = "", withdrawn: bool = False
    ) -> None:
        form = self._form(visit.date, visit.instrument, visit.answers)
        self.connection.execute(
            "INSERT INTO revision (assessment, saved, program, reason, withdrawn, date, instrument, answers, score, "
            "assessor, notes) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (id, now(), version.__version__, reason, withdrawn, *form, _json(visit.score), assessor, notes),
        )

    def get(self, id: int) -> Assessment:
        if not (found := self.select(f"assessment.id = ? AND {LATEST}", id)):
            raise Refusal("That assessment is no longer in the records.")
        return found[0]

    def select(self, where: str, *values: object, order: str = "date, assessment.id") -> list[Assessment]:
        rows = self.connection.execute(
            "SELECT assessment.id, patient, assessor, notes, saved, reason, withdrawn, "
            "revision.id > (SELECT min(id) FROM revision WHERE assessment = assessment.id), "
            "program, score, date, instrument, answers "
            f"FROM assessment JOIN revision ON assessment = assessment.id WHERE {where} ORDER BY {order}",
            values,
        )
        return [
            Assessment(
                Visit(*self._read_form(*form), _score(score)),
                assessor,
                notes,
                id,
                patient,
                datetime.datetime.fromisoformat(saved),
                reason,
                bool(withdrawn),
                bool(corrected),
                program,
            )
            for id, patient, assessor, notes, saved, reason, withdrawn, corrected, program, score, *form in rows
        ]

    def save_draft(self, draft: Draft) -> None:
        form = self._form(draft.date, draft.instrument, draft.answers)
        self.connection.execute(
            "REPLACE INTO draft (patient, date, instrument, answers, assessor, notes, corrects, reason) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (draft.patient, *form, draft.assessor, draft.notes, draft.corrects, draft.reason),
        )

    def discard_draft(self, patient: int) -> None:
        self.connection.execute("DELETE FROM draft WHERE patient = ?", (patient,))

    def drafts(self) -> list[Draft]:
        rows = self.connection.execute(
            "SELECT patient, assessor, notes, corrects, reason, date, instrument, answers FROM draft ORDER BY id DESC"
        )
        return [
            Draft(patient, *self._read_form(*form), assessor, notes, corrects, reason)
            for patient, assessor, notes, corrects, reason, *form in rows
        ]

    def instrument(self, number: int) -> Instrument:
        if number not in self._loaded:
            found = self.connection.execute("SELECT definition FROM instrument WHERE id = ?", (number,))
            self._loaded[number] = _parsed(found.fetchone()[0])
        return self._loaded[number]

    def _form(self, date: datetime.date, instrument: Instrument, answers: Answers) -> tuple[str, int, str]:
        return (
            date.isoformat(),
            self._number(instrument),
            _json({id: str(code) for id, code in answers.items()}),
        )

    def _read_form(
        self, date: str, instrument: int, answers: str
    ) -> tuple[datetime.date, Instrument, Answers]:
        return datetime.date.fromisoformat(date), self.instrument(instrument), _answers(answers)

    def _number(self, instrument: Instrument) -> int:
        """Looked up by identity, since hashing all the items for every row of a batch is slow."""
        if id(instrument) not in self._stored:
            definition = instrument.to_json()
            digest = hashlib.sha256(definition.encode()).digest()
            self.connection.execute(
                "INSERT OR IGNORE INTO instrument (digest, definition) VALUES (?, ?)", (digest, definition)
            )
            found = self.connection.execute("SELECT id FROM instrument WHERE digest = ?", (digest,))
            self._stored[id(instrument)] = found.fetchone()[0], instrument
        return self._stored[id(instrument)][0]


def check_date(patient: Patient, date: datetime.date) -> None:
    if date > datetime.date.today():
        raise Refusal("The date of the assessment is in the future.")
    if patient.born and date < patient.born:
        raise Refusal("The date of the assessment is before the patient's date of birth.")


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
