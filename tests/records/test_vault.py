import datetime
import os
import shutil
import stat
from contextlib import closing
from dataclasses import astuple, replace
from pathlib import Path

import pytest

from rasch_desktop.errors import Refusal
from rasch_desktop.files import replacing
from rasch_desktop.records import database, schema
from rasch_desktop.records.database import Damaged, WrongPassphrase
from rasch_desktop.records.entries import Draft, Patient
from rasch_desktop.records.store import Records
from rasch_desktop.scoring.score import Kind
from tests.records.cases import GMFM, PASSPHRASE, ZOE, everything_in, visit_at

SAMPLE = Path(__file__).with_name("format-1.raschdb")


def filled(records):
    patient = records.add_patient(ZOE)
    records.add_assessment(patient.id, visit_at(50))
    records.save_draft(Draft(patient.id, datetime.date(2024, 6, 1), GMFM, {"2": "1"}, notes="Quillfeather"))
    return records.caseload()


def readable(folder):
    return [name for name, data in everything_in(folder).items() if b"Quillfeather" in data]


@pytest.mark.parametrize(
    "passphrase", ['it\'s "quoted"; -- \\ %s?', "  пароль 密码 🔑 ", "nul\0in the middle", f"x'{'ab' * 32}'"]
)
def test_any_passphrase_works_and_all_of_it_counts(tmp_path, passphrase):
    records = Records(tmp_path / "odd #?% földer")
    records.create(passphrase)
    before = filled(records)
    records.backup(tmp_path / "back #?%20 up")
    records.lock()
    with pytest.raises(WrongPassphrase):
        records.unlock(passphrase[:-1])
    records.restore(tmp_path / "back #?%20 up", passphrase)
    assert records.caseload() == before
    assert readable(records.folder) == []
    records.lock()


@pytest.mark.parametrize("passphrase", ["", "short"])
def test_an_empty_passphrase_does_not_decline_encryption(tmp_path, passphrase):
    records = Records(tmp_path / "records")
    with pytest.raises(Refusal, match="at least 8"):
        records.create(passphrase)
    assert not records.exists


def test_locking_forgets_the_passphrase(encrypted):
    before = filled(encrypted)
    encrypted.lock()
    assert encrypted.encrypted
    assert PASSPHRASE not in vars(encrypted).values()
    files = everything_in(encrypted.folder)
    for wrong in None, "", "Correct horse battery":
        with pytest.raises(WrongPassphrase, match="does not open"):
            encrypted.unlock(wrong)
    with pytest.raises(Refusal, match="locked"):
        encrypted.search()
    with pytest.raises(Refusal, match="already holds"):
        encrypted.create(None)
    assert everything_in(encrypted.folder) == files
    encrypted.unlock(PASSPHRASE)
    assert encrypted.caseload() == before


def test_encrypting_later_and_changing_the_passphrase_reach_the_safety_copies(plain, tmp_path):
    before = filled(plain)
    plain.backup(tmp_path / "backup")
    kept = plain.restore(tmp_path / "backup")
    assert not plain.encrypted
    assert len(readable(plain.folder)) == 2
    assert plain.change_passphrase(None, PASSPHRASE) == []
    assert readable(plain.folder) == []
    with pytest.raises(WrongPassphrase):
        plain.change_passphrase("a guess at it", "caf\u00e9 au lait")
    plain.change_passphrase(PASSPHRASE, "caf\u00e9 au lait")
    plain.lock()
    with pytest.raises(WrongPassphrase):
        plain.unlock(PASSPHRASE)
    plain.restore(kept, "cafe\u0301 au lait")
    assert plain.caseload() == before


@pytest.mark.skipif(os.name != "posix", reason="permission bits are POSIX's")
def test_files_journals_and_backups_are_the_owners_alone(encrypted, tmp_path):
    backup = tmp_path / "backup"
    backup.touch(0o666)
    encrypted.backup(backup)
    encrypted.restore(backup)
    with encrypted._writing() as connection:
        connection.execute("INSERT INTO instrument VALUES (9, 'a', 'b')")
        modes = [stat.S_IMODE(path.stat().st_mode) for path in (backup, *encrypted.folder.iterdir())]
    assert modes == [0o600] * 5
    assert stat.S_IMODE(encrypted.folder.stat().st_mode) == 0o700


def test_restoring_keeps_what_it_replaces(encrypted, tmp_path):
    before = filled(encrypted)
    encrypted.backup(tmp_path / "backup")
    assert database.is_encrypted(tmp_path / "backup")
    encrypted.add_patient(Patient("later"))
    after = encrypted.caseload()
    kept = encrypted.restore(tmp_path / "backup")
    assert encrypted.caseload() == before
    assert len(encrypted.drafts()) == 1
    encrypted.restore(kept)
    assert encrypted.caseload() == after


def test_restoring_a_plain_backup_does_not_undo_encryption(plain, encrypted, tmp_path):
    before = filled(plain)
    plain.backup(tmp_path / "backup")
    encrypted.restore(tmp_path / "backup")
    assert encrypted.caseload() == before
    encrypted.lock()
    with pytest.raises(WrongPassphrase, match="Give a passphrase"):
        encrypted.restore(tmp_path / "backup")
    assert readable(encrypted.folder) == []


def test_restoring_an_encrypted_backup_leaves_no_plain_copy(plain, encrypted, tmp_path):
    filled(plain)
    encrypted.backup(tmp_path / "backup")
    assert plain.restore(tmp_path / "backup", PASSPHRASE).exists()
    assert readable(plain.folder) == []


def test_a_bad_backup_is_refused_before_anything_is_replaced(plain, encrypted, tmp_path):
    before = filled(plain)
    files = everything_in(plain.folder)
    encrypted.backup(tmp_path / "other")
    (tmp_path / "cut").write_bytes(plain.path.read_bytes()[:-4096])
    (tmp_path / "empty").touch()
    causes = {"other": "does not open", "cut": "damaged", "empty": "does not hold", "absent": "No such file"}
    for name, cause in causes.items():
        with pytest.raises(Refusal, match=f"{cause}") as caught:
            plain.restore(tmp_path / name)
        assert str(tmp_path / name) in str(caught.value)
    with pytest.raises(Refusal, match="file in use"):
        plain.restore(plain.path)
    with pytest.raises(Refusal, match="own folder"):
        plain.backup(plain.path)
    assert everything_in(plain.folder) == files
    assert plain.caseload() == before


@pytest.mark.parametrize("kind", ["plain", "encrypted"])
@pytest.mark.parametrize("harm", ["page", "cut", "emptied"])
def test_a_damaged_file_is_left_alone_and_can_be_restored_over(request, tmp_path, kind, harm):
    records = request.getfixturevalue(kind)
    passphrase = PASSPHRASE if records.encrypted else None
    before = filled(records)
    records.backup(tmp_path / "backup")
    records.lock()
    data = records.path.read_bytes()
    data = {"page": data[:8192] + b"\xa5" * 4096 + data[12288:], "cut": data[:20480], "emptied": b""}[harm]
    records.path.write_bytes(data)
    with pytest.raises(Damaged, match="left as it is"):
        records.unlock(passphrase)
    assert records.locked
    assert records.restore(tmp_path / "backup", passphrase).read_bytes() == data
    assert records.caseload() == before


def test_a_crashed_saves_journal_is_not_played_into_a_restored_file(plain, tmp_path):
    plain.backup(tmp_path / "empty")
    before = filled(plain)
    with plain._writing() as connection:
        connection.execute("PRAGMA cache_size = 1")
        connection.execute("UPDATE patient SET notes = zeroblob(300000)")
        crashed = Records(shutil.copytree(plain.folder, tmp_path / "crashed"))
    kept = crashed.restore(tmp_path / "empty")
    assert crashed.caseload() == []
    crashed.restore(kept)
    assert crashed.caseload() == before
    crashed.lock()


def test_a_copy_that_a_crash_cut_short_is_cleared_away(plain):
    filled(plain)
    plain.lock()
    unfinished = replacing(plain.path)
    shutil.copyfile(plain.path, unfinished.__enter__())
    assert len(readable(plain.folder)) == 2
    plain.unlock()
    assert readable(plain.folder) == [plain.path.name]


@pytest.fixture
def sample(tmp_path):
    """Saved in format 1, and never to be saved again."""
    records = Records(tmp_path)
    shutil.copyfile(SAMPLE, records.path)
    yield records
    records.lock()


def test_the_first_format_still_opens(sample):
    sample.unlock(PASSPHRASE)
    [(other, others), (patient, [bound, scored])] = sample.caseload()
    assert (other, patient) == (Patient(name="Simulated Other", id=2), replace(ZOE, id=1))
    [(replaced, earlier)] = sample.earlier_details(patient.id)
    assert earlier == Patient("RN-7041", "Zoe Quill", datetime.date(2017, 9, 3), "New referral", 1)
    assert {one.visit.score.kind for one in (*others, bound, scored)} == set(Kind) - {Kind.INVALID}
    assert (bound.visit.score.value, bound.visit.score.upper) == (None, pytest.approx(10.571264))
    assert astuple(scored.visit.score)[1:] == pytest.approx(
        (52.085707, 1.226028, 49.682737, 54.488677, 66, 0)
    )
    assert (scored.visit.instrument.key, len(scored.visit.answers)) == (GMFM.key, 66)
    assert (str(scored.visit.date), scored.program, scored.saved.date()) == (
        "2024-05-06",
        "0.1.0",
        replaced.date(),
    )
    assert [(one.assessor, one.notes, one.reason, one.corrected) for one in sample.history(scored.id)] == [
        ("AB", "Tired", "", False),
        ("CD", "Rested", "Misread", True),
    ]
    withdrawn = sample.assessments(patient.id, withdrawn=True)[-1]
    assert (withdrawn.withdrawn, withdrawn.reason) == (True, "Wrong child")
    assert [one.visit.instrument.model for one in others] == ["pcm", "pcm", "pcm", "gpcm"]
    [draft] = sample.drafts()
    begun = {"2": "3", "6": "not tested"}
    assert draft == Draft(
        1, datetime.date(2024, 5, 7), draft.instrument, begun, "EF", "So far", scored.id, "Wrong day"
    )
    assert sample.search("zoe 2017-03") == [patient]


def test_new_records_have_the_tables_of_the_first_format_once_migrated(sample, plain):
    """So a released step of the schema cannot be edited unnoticed."""
    sample.unlock(PASSPHRASE)
    tables = []
    for records in sample, plain:
        with closing(database.verified(records.path, PASSPHRASE)) as connection:
            tables.append(set(connection.execute("SELECT name, sql FROM sqlite_schema")))
    assert tables[0] == tables[1]


def test_a_migration_is_backed_up_first_and_older_programs_refuse_the_result(sample, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(schema, "STEPS", [*schema.STEPS, "UPDATE patient SET notes = 'migrated'"])
        sample.unlock(PASSPHRASE)
        sample.unlock(PASSPHRASE)
        assert sample.search()[0].notes == "migrated"
    [copy] = sample.safety_copies()
    with closing(database.verified(copy, PASSPHRASE)) as old:
        assert database.format_of(old) == 1
    files = everything_in(sample.folder)
    with pytest.raises(Refusal, match="newer Rasch Desktop"):
        sample.unlock(PASSPHRASE)
    assert everything_in(sample.folder) == files
    sample.restore(copy, PASSPHRASE)
    assert sample.search("zoe")[0].notes == ZOE.notes


def test_a_migration_that_fails_half_way_changes_nothing(sample, monkeypatch):
    monkeypatch.setattr(schema, "STEPS", [*schema.STEPS, "DELETE FROM patient; DROP TABLE absent"])
    with pytest.raises(database.sql.Error):
        sample.unlock(PASSPHRASE)
    assert sample.locked
    assert sample.path.read_bytes() == SAMPLE.read_bytes()
