"""The patient records. Whatever a method has saved is on disk by the time it returns."""

import datetime
from collections.abc import Sequence
from pathlib import Path

from rasch_desktop.errors import Refusal
from rasch_desktop.progress import Progress, silent
from rasch_desktop.records import patients
from rasch_desktop.records.assessments import CURRENT, LATEST, Assessments, check_date
from rasch_desktop.records.entries import Assessment, Draft, Patient
from rasch_desktop.records.importing import BatchRow, Imported, import_batch
from rasch_desktop.records.vault import Vault, rewrite
from rasch_desktop.scoring.visit import Visit


class Records(Vault):
    """Patients and assessments are named by their ids."""

    def search(self, text: str = "") -> list[Patient]:
        """Those with every word somewhere in their name, record number or date of birth; by name."""
        with self._reading() as connection:
            return patients.search(connection, text)

    def patient(self, id: int) -> Patient:
        with self._reading() as connection:
            return patients.get(connection, id)

    def add_patient(self, patient: Patient) -> Patient:
        with self._writing() as connection:
            return patients.add(connection, patient)

    def update_patient(self, patient: Patient) -> Patient:
        with self._writing() as connection:
            for first in self.assessments(patient.id)[:1]:
                if patient.born and first.visit.date < patient.born:
                    raise Refusal("The date of birth is after the patient's first assessment.")
            return patients.update(connection, patient)

    def earlier_details(self, patient: int) -> list[tuple[datetime.datetime, Patient]]:
        """Each with the time at which it was replaced, oldest first."""
        with self._reading() as connection:
            return patients.earlier_details(connection, patient)

    def delete_patient(self, id: int) -> list[Path]:
        """Erase all that is held on them, in the safety copies too. Returns the copies that could not be opened."""
        with self._reading() as connection:
            patients.get(connection, id)
            token = connection.execute("SELECT token FROM patient WHERE id = ?", (id,)).fetchone()[0]

            def erase(path: Path) -> None:
                rewrite(path, self._passphrase, self._passphrase, lambda copy: patients.erase(copy, token))

            self._close()
            # The copies first: if this is cut short, the patient is still listed and can be deleted again.
            unopened = self._in_safety_copies(erase)
            erase(self.path)
            return unopened

    def assessments(self, patient: int, withdrawn: bool = False) -> list[Assessment]:
        """As last corrected, by date. Withdrawn ones are included only on request."""
        with self._reading() as connection:
            return Assessments(connection).select(
                f"patient = ? AND {LATEST if withdrawn else CURRENT}", patient
            )

    def add_assessment(
        self, patient: int, visit: Visit, assessor: str = "", notes: str = "", drafted: bool = True
    ) -> Assessment:
        """If it was `drafted`, the patient's draft goes in the same transaction."""
        with self._writing() as connection:
            table = Assessments(connection)
            if drafted:
                table.discard_draft(patient)
            return table.get(table.add(patients.get(connection, patient), visit, assessor, notes))

    def correct_assessment(
        self, id: int, visit: Visit, assessor: str = "", notes: str = "", reason: str = ""
    ) -> Assessment:
        """Reinstates it, if it was withdrawn. Its draft goes in the same transaction."""
        with self._writing() as connection:
            table = Assessments(connection)
            check_date(patients.get(connection, table.get(id).patient), visit.date)
            connection.execute("DELETE FROM draft WHERE corrects = ?", (id,))
            table.revise(id, visit, assessor, notes, reason)
            return table.get(id)

    def withdraw_assessment(self, id: int, reason: str = "") -> None:
        """For one entered in error. It stays in the history, but counts nowhere."""
        with self._writing() as connection:
            table = Assessments(connection)
            last = table.get(id)
            table.revise(id, last.visit, last.assessor, last.notes, reason, withdrawn=True)

    def history(self, assessment: int) -> list[Assessment]:
        """Every revision, oldest first."""
        with self._reading() as connection:
            return Assessments(connection).select("assessment.id = ?", assessment, order="revision.id")

    def save_draft(self, draft: Draft) -> None:
        with self._writing() as connection:
            patients.get(connection, draft.patient or 0)
            Assessments(connection).save_draft(draft)

    def drafts(self) -> list[Draft]:
        """Newest first."""
        with self._reading() as connection:
            return Assessments(connection).drafts()

    def discard_draft(self, patient: int) -> None:
        with self._writing() as connection:
            Assessments(connection).discard_draft(patient)

    def import_batch(self, rows: Sequence[BatchRow], progress: Progress = silent) -> Imported:
        """In one transaction: cancelled or failed, it imports nothing."""
        with self._writing() as connection:
            return import_batch(Assessments(connection), rows, progress)

    def caseload(self) -> list[tuple[Patient, list[Assessment]]]:
        """Every patient by name, with their assessments by date."""
        with self._reading() as connection:
            cases: dict[int, tuple[Patient, list[Assessment]]] = {one.id: (one, []) for one in self.search()}
            for assessment in Assessments(connection).select(CURRENT):
                cases[assessment.patient][1].append(assessment)
            return list(cases.values())
