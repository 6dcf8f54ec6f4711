import datetime
from dataclasses import replace

from PySide6.QtPrintSupport import QPrintDialog, QPrinter

from rasch_desktop.errors import Refusal
from rasch_desktop.gui.clinic import library
from rasch_desktop.gui.clinic.page import ClinicPage
from rasch_desktop.scoring.advice import next_item
from rasch_desktop.scoring.score import score
from tests.gui.clinic.therapist import CHILD, GMFM, simulated_answers, simulated_visit


def test_scoring_without_saving_writes_nothing_and_can_be_saved_afterwards(therapist, user_folders, dialogs):
    card, answers = therapist.form.card, simulated_answers(50)
    therapist.click("Score Without Saving")
    therapist.type("90")
    assert therapist.form.visit.answers == {"1": "not tested", "2": "0"}
    assert card.headline.text() == "No score"
    assert "12 more items" in card.remark.text()
    therapist.type("0" * 30)
    assert card.headline.text().startswith("at most")
    assert "standard error" not in card.precision.text()
    therapist.press("Home")
    therapist.type("".join(answers.values()))
    expected = score(GMFM, answers)
    assert card.headline.text() == f"{expected.value:.1f}"
    assert f"{expected.lower:.1f} to {expected.upper:.1f}" in card.precision.text()
    assert "GMFM-88" in card.remark.text()
    therapist.wait()
    assert not [path for path in user_folders.rglob("*") if path.is_file()]
    assert not therapist.window.close()
    assert "not saved" in dialogs.messages[-1]

    therapist.press("Ctrl+S")
    therapist.start_records()
    therapist.click("Add Patient…")
    therapist.type("Simulated Child\n")
    therapist.wait()
    therapist.click("Save to This Patient")
    ((_, (saved,)),) = therapist.records.caseload()
    assert (saved.visit.answers, saved.visit.score) == (answers, expected)


def test_suggestions_are_one_key_away_and_can_be_followed(therapist):
    form = therapist.form
    therapist.click("Score Without Saving")
    therapist.type("s")
    first = form.items.item
    assert first == next_item(GMFM, {}, score(GMFM, {}))
    form.sheet.order.setCurrentText("Suggested order")
    therapist.type("3")
    assert form.items.item == next_item(GMFM, {first.id: "3"}, form.visit.score)
    therapist.type("\b")
    assert form.items.item == first


def test_the_date_is_checked(clinic):
    patient = clinic.admit()
    clinic.press("Ctrl+N")
    clinic.type("1")
    tomorrow = datetime.date.today() + datetime.timedelta(1)
    for text, reason in {"2019-03-03": "birth", str(tomorrow): "future", "01/02/2024": "could be"}.items():
        clinic.form.date.setText(text)
        clinic.press("Ctrl+S")
        assert reason in clinic.form.problem.text()
    assert not clinic.records.assessments(patient.id)


def test_a_form_is_kept_as_it_is_typed_and_can_be_taken_up_again(clinic, qtbot, dialogs):
    patient, other = clinic.admit(), clinic.admit(replace(CHILD, number="R-18", name="Another"))
    clinic.sitting.begin(patient)
    clinic.type("32n")
    typed = {"1": "3", "2": "2", "3": "not tested"}
    qtbot.waitUntil(lambda: [draft.answers for draft in clinic.records.drafts()] == [typed])
    clinic.sitting.begin(other)
    assert clinic.form.patient == patient
    dialogs.answers.append("Keep for Later")
    clinic.sitting.begin(other)
    assert (clinic.form.patient, clinic.form.visit.answers) == (other, {})
    clinic.press("Ctrl+1")
    clinic.click("Simulated Child (3 items)")
    assert (clinic.form.patient, clinic.form.visit.answers, clinic.form.items.item.id) == (
        patient,
        typed,
        "4",
    )
    dialogs.answers.append("Discard")
    clinic.click("Close Form")
    assert not clinic.records.drafts()


def test_a_failed_save_says_why_and_loses_nothing(clinic, monkeypatch):
    def full(*_):
        raise Refusal("The disk is full.")

    patient, answers = clinic.admit(), simulated_answers(40)
    clinic.press("Ctrl+N")
    with monkeypatch.context() as disk:
        disk.setattr(clinic.records, "add_assessment", full)
        disk.setattr(clinic.records, "save_draft", full)
        clinic.type("".join(answers.values()))
        clinic.press("Ctrl+S")
        assert "The disk is full." in clinic.form.problem.text()
        clinic.press("Ctrl+L")
    clinic.unlock()
    clinic.press("Ctrl+S")
    assert [each.visit.answers for each in clinic.records.assessments(patient.id)] == [answers]
    assert not clinic.records.drafts()


def test_a_correction_keeps_its_history(clinic):
    visit = simulated_visit("2024-01-10", 50)
    patient = clinic.admit(visits=[visit])
    clinic.click("Correct…")
    assert not clinic.sitting.unsaved
    clinic.type("n")
    clinic.form.reason.setText("<b>Slip</b>")
    clinic.press("Ctrl+S")
    (saved,) = clinic.records.assessments(patient.id)
    assert saved.visit.answers == visit.answers | {"1": "not tested"}
    clinic.click("History…")
    history = clinic.dialog.prose.toPlainText()
    assert "Item 1: 2 → not tested" in history
    assert "<b>Slip</b>" in history
    clinic.click("Close")
    clinic.click("Withdraw…")
    clinic.click("Withdraw")
    assert not clinic.records.assessments(patient.id)
    assert "Withdrawn" in clinic.screen()
    assert not clinic.chart.report.isEnabled()


def test_versions_are_visibly_not_compared(clinic):
    second = GMFM.edited(version="2")
    clinic.admit(visits=[simulated_visit("2024-01-10", 40), simulated_visit("2024-07-10", 60, second)])
    tabs = clinic.chart.tabs
    assert "2 versions" in clinic.chart.versions.text()
    assert "not compared" in tabs.change.text()
    assert not tabs.compare.model().item(1).isEnabled()


def test_the_report_is_printed_to_a_file_as_text_and_to_a_printer_as_pictures(clinic, monkeypatch, tmp_path):
    def to_file(dialog):
        dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        return 1

    monkeypatch.setattr(QPrintDialog, "exec", to_file)
    clinic.admit(visits=[simulated_visit("2024-01-10", 40)])
    clinic.press("Ctrl+P")
    assert b"/FontFile2" in (tmp_path / "printed.pdf").read_bytes()
    # With no printer here, Qt's own file stands in for one.
    monkeypatch.setattr(QPrinter, "outputFileName", lambda _: "")
    clinic.press("Ctrl+P")
    assert b"/Subtype /Image" in (tmp_path / "printed.pdf").read_bytes()
    assert "sent to the printer" in clinic.window.statusBar().currentMessage()


def test_the_next_day_starts_on_the_instrument_last_saved(clinic, qtbot):
    own = GMFM.edited(version="2")
    library.add(own)
    clinic.admit(visits=[simulated_visit("2024-01-10", 40, own)])
    clinic.press("Ctrl+N")
    clinic.type("".join(simulated_answers(45).values()))
    clinic.press("Ctrl+S")
    *_, page = ClinicPage(clinic.window.writes).build()
    qtbot.addWidget(page)
    page.show()
    qtbot.waitUntil(lambda: page.sitting.form.visit.instrument == own)
    page.hide()


def test_the_form_can_pass_over_items_that_are_not_in_the_score(therapist):
    therapist.click("Score Without Saving")
    therapist.form.sheet.order.setCurrentText("Score items only")
    therapist.type("3210")
    assert therapist.form.visit.answers == {"2": "3", "6": "2", "7": "1", "10": "0"}
