import datetime
import traceback
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from rasch_desktop.errors import Refusal
from rasch_desktop.progress import Cancelled
from rasch_desktop.records.entries import Draft, Patient
from rasch_desktop.records.importing import BatchRow
from tests.records.cases import GMFM, PASSPHRASE, ZOE, all_lowest, everything_in, visit_at, visit_with

DAY = datetime.date(2024, 5, 6)
TOMORROW = datetime.date.today() + datetime.timedelta(1)


def test_answers_instrument_and_score_come_back_as_issued(encrypted):
    patient = encrypted.add_patient(ZOE)
    # Not what the answers would score today.
    issued = replace(visit_at(50), score=replace(visit_at(50).score, value=12.345678901234567))
    worded = visit_at(55, "2024-09-01", GMFM.with_wording({"2": "Our own words"}))
    bound = all_lowest(20, "2023-01-01")
    for visit in issued, worded, bound:
        encrypted.add_assessment(patient.id, visit, "AB", "tired")
    encrypted.lock()
    encrypted.unlock(PASSPHRASE)
    assert encrypted.patient(patient.id) == replace(ZOE, id=patient.id)
    assert [one.visit for one in encrypted.assessments(patient.id)] == [bound, issued, worded]


def test_an_instrument_is_stored_once(plain):
    patient = plain.add_patient(ZOE)
    for instrument in GMFM, GMFM.edited(), GMFM.edited(version="2"):
        plain.add_assessment(patient.id, visit_at(50, instrument=instrument))
    with plain._reading() as connection:
        assert connection.execute("SELECT count(*) FROM instrument").fetchone() == (2,)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("", "1 2 3 4 5"),
        ("ZOE", "1"),
        ("müller, zoe\u0308", "1"),
        ("soren obrien", "2"),
        ("O’Brien", "2"),
        ("%", "3"),
        ("_", "3"),
        ("小明", "4"),
        ("STRAUSS lukasz", "5"),
        ("2017-03", "1"),
        ("'; DROP TABLE patient; --", ""),
        ("zoe soren", ""),
        ("zoe\0", "1"),
    ],
)
def test_search(plain, text, numbers):
    plain.add_patient(Patient("1", "Zoë Müller", ZOE.born, "soren"))
    for number, name in enumerate(["Søren O'Brien", "100% a_b", "王小明", "Łukasz Strauß"], 2):
        plain.add_patient(Patient(str(number), name))
    assert sorted(patient.number for patient in plain.search(text)) == numbers.split()


def test_record_numbers_are_unique_where_given(plain):
    for patient in Patient("007"), Patient("7"), Patient(name="A"), Patient(name="A"), ZOE:
        last = plain.add_patient(patient)
    with pytest.raises(Refusal, match="already has that record number"):
        plain.add_patient(Patient(" rn-70413 "))
    with pytest.raises(Refusal, match="already has that record number"):
        plain.update_patient(replace(last, number="7"))
    assert len(plain.search()) == 5


def test_refusals_change_nothing_and_quote_no_patient(plain):
    patient = plain.add_patient(ZOE)
    plain.add_assessment(patient.id, visit_at(50))
    before = everything_in(plain.folder)
    broken = replace(patient, notes=f"{ZOE.name}\ud800")
    for cause, attempt in {
        "name or a record number": lambda: plain.add_patient(Patient(" ", " ")),
        "already has": lambda: plain.add_patient(ZOE),
        "birth is in the future": lambda: plain.add_patient(Patient("1", born=TOMORROW)),
        "after the patient's first": lambda: plain.update_patient(replace(patient, born=DAY.replace(day=7))),
        "before the patient's date of birth": lambda: plain.add_assessment(
            patient.id, visit_at(50, "2017-03-08")
        ),
        "assessment is in the future": lambda: plain.add_assessment(patient.id, visit_at(50, str(TOMORROW))),
        "patient is no longer": lambda: plain.add_assessment(99, visit_at(50)),
        "assessment is no longer": lambda: plain.withdraw_assessment(99),
        "broken character": lambda: plain.update_patient(broken),
    }.items():
        with pytest.raises(Refusal, match=cause) as caught:
            attempt()
        logged = "".join(traceback.format_exception(caught.value)) + repr(plain.caseload())
        assert not any(str(secret) in logged for secret in (ZOE.number, "Quillfeather", ZOE.born, ZOE.notes))
    assert everything_in(plain.folder) == before


def test_corrections_keep_their_history(plain):
    patient = plain.add_patient(ZOE)
    first = plain.add_assessment(patient.id, visit_at(50), "AB")
    corrected = plain.correct_assessment(first.id, visit_at(52), "AB", reason="Misread")
    assert plain.assessments(patient.id) == [corrected]
    assert (first.corrected, corrected.corrected, corrected.visit) == (False, True, visit_at(52))
    plain.withdraw_assessment(first.id, "Wrong child")
    assert plain.assessments(patient.id) == []
    assert plain.caseload() == [(patient, [])]
    *earlier, withdrawn = plain.history(first.id)
    assert earlier == [first, corrected]
    assert (withdrawn.withdrawn, withdrawn.reason) == (True, "Wrong child")
    assert plain.assessments(patient.id, withdrawn=True) == [withdrawn]

    renamed = plain.update_patient(replace(patient, name="Zoë Marsh"))
    plain.update_patient(renamed)
    assert [details for _, details in plain.earlier_details(patient.id)] == [patient]
    assert (plain.search("marsh"), plain.search("quill")) == ([renamed], [])


def test_a_draft_lasts_until_its_assessment_is_saved(plain):
    patient = plain.add_patient(ZOE)
    other = Draft(plain.add_patient(Patient("2")).id, DAY, GMFM, {"2": "not tested"})
    draft = Draft(patient.id, DAY, GMFM, {"2": "3", "6": "1"}, "AB", "so far")
    for one in other, other, replace(draft, answers={}), draft:
        plain.save_draft(one)
    with pytest.raises(Refusal):
        plain.add_assessment(patient.id, visit_at(50, str(TOMORROW)))
    plain.lock()
    plain.unlock()
    plain.add_assessment(patient.id, visit_at(40), drafted=False)
    assert plain.drafts() == [draft, other]
    saved = plain.add_assessment(patient.id, visit_at(50))
    plain.save_draft(replace(draft, corrects=saved.id))
    plain.correct_assessment(saved.id, visit_at(51))
    assert plain.drafts() == [other]
    plain.discard_draft(other.patient)
    assert plain.drafts() == []


def test_deleting_erases_every_byte_in_the_folder(plain, tmp_path):
    rng = np.random.default_rng(3)
    # Interleaved rows of many sizes make SQLite move them between pages.
    people = [
        plain.add_patient(Patient(f"<{n}>number", f"<{n}>name", None, f"<{n}>notes")) for n in range(12)
    ]
    for patient in [people[n] for n in rng.integers(0, 12, 60)]:
        mark = patient.number.removesuffix("number")
        saved = plain.add_assessment(
            patient.id, visit_at(50), f"{mark}assessor", mark * rng.integers(1, 2000)
        )
        plain.correct_assessment(saved.id, visit_at(51), reason=f"{mark}reason")
        plain.update_patient(replace(patient, name=f"{mark}renamed", notes=mark * rng.integers(1, 300)))
        plain.save_draft(Draft(patient.id, DAY, GMFM, {}, notes=f"{mark}draft" * rng.integers(1, 99)))
    plain.backup(tmp_path / "backup")
    kept = plain.restore(tmp_path / "backup")
    before = plain.caseload()
    for n in 3, 7:
        assert b"<%d>" % n in kept.read_bytes()
        assert plain.delete_patient(people[n].id) == []
        assert not any(b"<%d>" % n in data for data in everything_in(plain.folder).values())
    assert plain.caseload() == [case for case in before if case[0].id not in (people[3].id, people[7].id)]
    assert b"<4>draft" in kept.read_bytes()


def test_deleting_names_the_safety_copies_that_it_cannot_open(plain, tmp_path):
    patient = plain.add_patient(ZOE)
    plain.backup(tmp_path / "backup")
    kept = plain.restore(tmp_path / "backup")
    kept.write_bytes(kept.read_bytes()[:9000])
    assert plain.delete_patient(patient.id) == [kept]
    assert plain.search() == []


def test_threads_take_turns(plain):
    patient = plain.add_patient(ZOE)
    with ThreadPoolExecutor(4) as pool:
        saved = list(pool.map(lambda n: plain.add_assessment(patient.id, visit_at(50), str(n)), range(24)))
    assert plain.assessments(patient.id) == sorted(saved, key=lambda one: one.id)
    assert [one.assessor for one in saved] == [str(n) for n in range(24)]


def test_importing_twice_adds_nothing_and_undoes_no_correction(plain):
    zoe = plain.add_patient(ZOE)
    rows = [
        BatchRow(2, Patient("rn-70413", "Quillfeather, Zoe"), visit_at(40)),
        BatchRow(3, Patient("new"), visit_at(41), "AB"),
        BatchRow(4, Patient("new"), visit_at(41), "CD"),
        BatchRow(5, Patient("new"), visit_at(42, "2024-08-01")),
    ]
    first = plain.import_batch(rows)
    assert first.message == "Imported 4 assessments and 1 new patient."
    plain.correct_assessment(plain.assessments(zoe.id)[0].id, visit_at(45, "2024-06-05"))
    before = plain.caseload()
    again = plain.import_batch(rows)
    assert "4 rows left out (2, 3, 4 and 5). The assessment is already in the records." in again.message
    assert plain.caseload() == before


def test_import_leaves_out_doubtful_rows_and_says_why(plain):
    zoe = plain.add_patient(ZOE)
    plain.add_assessment(zoe.id, visit_with({"2": "1", "6": "NT"}))
    doubts = {
        "no record number": (Patient(name="A"), visit_at(40)),
        "another name": (Patient(ZOE.number, "Someone Else"), visit_at(40, "2024-01-01")),
        "another date of birth": (Patient(ZOE.number, born=DAY.replace(2018)), visit_at(40, "2024-01-01")),
        "before the patient's": (Patient(ZOE.number), visit_at(40, "2010-01-01")),
        "in the future": (Patient("new"), visit_at(40, str(TOMORROW))),
        "other answers": (Patient(ZOE.number), visit_at(40)),
        "already in": (Patient(ZOE.number), visit_with({"2": "1.0", "6": "", "7": "9"})),
    }
    before = plain.caseload()
    outcome = plain.import_batch([BatchRow(n, *row) for n, row in enumerate(doubts.values())])
    for n, (cause, (reason, rows)) in enumerate(zip(doubts, outcome.left_out.items(), strict=True)):
        assert cause in reason
        assert rows == [n]
    assert plain.caseload() == before


def test_a_cancelled_import_leaves_nothing(plain):
    def cancel(stage, share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        plain.import_batch([BatchRow(n, Patient(str(n)), visit_at(40)) for n in range(300)], cancel)
    assert plain.search() == []
