"""Nothing that was typed on a form goes astray."""

import datetime
from dataclasses import replace

from rasch_desktop.gui.clinic import library
from rasch_desktop.records.entries import Draft
from rasch_desktop.results.clinic.common import day
from tests.gui.clinic.therapist import CHILD, GMFM, PASSPHRASE, simulated_answers, simulated_visit

ANSWERS = "".join(simulated_answers(50).values())


def test_the_assessor_is_carried_to_the_next_form_until_the_records_lock(clinic):
    clinic.admit()
    clinic.press("Ctrl+N")
    clinic.form.assessor.setText("AB")
    clinic.type(ANSWERS)
    clinic.press("Ctrl+S")
    clinic.press("Ctrl+N")
    assert clinic.form.assessor.text() == "AB"
    clinic.press("Ctrl+L")
    assert not clinic.form.assessor.text()


def test_a_correction_keeps_its_reason_while_unfinished(clinic, qtbot):
    clinic.admit(visits=[simulated_visit("2024-01-10", 50)])
    clinic.click("Correct…")
    clinic.type("n")
    clinic.form.reason.setFocus()
    clinic.type("Slip")
    qtbot.waitUntil(lambda: [draft.reason for draft in clinic.records.drafts()] == ["Slip"])
    clinic.press("Ctrl+L")
    clinic.unlock()
    assert clinic.form.reason.text() == "Slip"


def test_a_correction_to_a_visit_that_a_restored_backup_lacks_becomes_a_new_visit(clinic, tmp_path):
    patient, visit = clinic.admit(), simulated_visit("2024-01-10", 50)
    clinic.records.backup(tmp_path / "copy")
    clinic.sitting.begin(patient, clinic.records.add_assessment(patient.id, visit))
    clinic.type("0")
    clinic.press("Ctrl+L")
    clinic.records.restore(tmp_path / "copy", PASSPHRASE)
    clinic.desk.admit()
    clinic.wait()
    clinic.press("Ctrl+S")
    assert [each.visit.answers for each in clinic.records.assessments(patient.id)] == [
        visit.answers | {"1": "0"}
    ]


def test_saving_a_loose_form_to_a_patient_leaves_their_unfinished_one(clinic):
    patient = clinic.admit()
    clinic.records.save_draft(draft := Draft(patient.id, datetime.date(2024, 1, 10), GMFM, {"2": "3"}))
    clinic.press("Ctrl+2")
    clinic.type(ANSWERS)
    clinic.press("Ctrl+S")
    clinic.click("Save to This Patient")
    assert (len(clinic.records.assessments(patient.id)), clinic.records.drafts()) == (1, [draft])


def test_unfinished_forms_that_have_no_room_are_counted(clinic):
    for number in "123456":
        patient = clinic.records.add_patient(replace(CHILD, number=number))
        clinic.records.save_draft(Draft(patient.id, datetime.date(2024, 1, 10), GMFM, {"2": "3"}))
    clinic.admit()
    assert "the latest 4 of 6" in clinic.screen()


def test_answers_can_be_typed_straight_after_choosing_an_instrument(therapist):
    library.add(GMFM.edited(version="2").with_wording(dict.fromkeys(GMFM.index, "Long words " * 20 + "left")))
    therapist.page.library.refresh()
    therapist.click("Score Without Saving")
    therapist.form.instrument.setFocus()
    therapist.press("Down")
    therapist.type("32")
    assert (therapist.form.visit.instrument.version, therapist.form.visit.answers) == (
        "2",
        {"1": "3", "2": "2"},
    )
    suggestion = therapist.form.sheet.suggestion
    assert suggestion.text().endswith("left")
    assert suggestion.sizeHint().width() <= suggestion.width()


def test_an_empty_form_left_overnight_takes_the_new_date(therapist):
    yesterday = datetime.date.today() - datetime.timedelta(1)
    therapist.form.fill(Draft(None, yesterday, GMFM, {}))
    therapist.sitting._blanked = yesterday
    therapist.click("Score Without Saving")
    assert therapist.form.date.text() == day(datetime.date.today())


def test_a_likely_slip_is_named_beside_the_score(therapist):
    therapist.click("Score Without Saving")
    therapist.type("".join((simulated_answers(60) | {"21": "0"}).values()))
    assert "Worth checking: Item 21" in therapist.form.card.remark.text()


def test_a_patients_earlier_details_are_shown_when_editing(clinic):
    patient = clinic.admit()
    clinic.records.update_patient(replace(patient, name="Renamed"))
    clinic.desk.changed.emit(patient.id)
    clinic.wait()
    clinic.click("Edit…")
    assert CHILD.name in clinic.dialog.earlier.text()
