"""Times the patient records among 10,000 simulated patients and the patient report, and kills a process in mid-save.

python benchmarks/records.py [--kills 200]
"""

import argparse
import datetime
import itertools
import multiprocessing
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from rasch_desktop.formats.instrument_file import load_instrument
from rasch_desktop.records.entries import Assessment, Draft, Patient
from rasch_desktop.records.importing import BatchRow
from rasch_desktop.records.store import Records
from rasch_desktop.scoring.score import score
from rasch_desktop.scoring.visit import Visit

PASSPHRASE = "a simulated clinic"
PATIENTS, VISITS = 10_000, 3
SEARCH_TARGET = 0.1
GMFM = load_instrument("gmfm66")


def visit(seed: int) -> Visit:
    rng = random.Random(seed)
    answers = {item.id: rng.choice(item.codes) for item in GMFM.items}
    return Visit(
        datetime.date(2024, 1, 1) + datetime.timedelta(seed % 300), GMFM, answers, score(GMFM, answers)
    )


def save_until_killed(folder: Path, first: int, confirm: Connection) -> None:
    records, visits = Records(folder), [visit(seed) for seed in range(5)]
    records.unlock(PASSPHRASE)
    for n in itertools.count(first):
        records.save_draft(Draft(1, visits[n % 5].date, GMFM, visits[n % 5].answers, notes=str(n)))
        confirm.send(("draft", n))
        records.add_assessment(1, visits[n % 5], notes=str(n))
        confirm.send(("assessment", n))


def kill_while_saving(folder: Path, kills: int) -> Counter[str]:
    """Until `kills` of them have left a journal, which shows that a transaction was under way."""
    records, visits, rng = Records(folder), [visit(seed) for seed in range(5)], random.Random(1)
    records.create(PASSPHRASE)
    records.add_patient(Patient("1"))
    records.lock()
    context = multiprocessing.get_context("spawn")
    tally: Counter[str] = Counter()
    confirmed: set[int] = set()
    stored: dict[int, Visit] = {}
    while tally["kills in mid-save"] < kills:
        heard, confirm = context.Pipe(duplex=False)
        child = context.Process(target=save_until_killed, args=(folder, max(stored, default=0) + 1, confirm))
        child.start()
        confirm.close()
        messages = [heard.recv(), heard.recv()]
        time.sleep(rng.uniform(0, 0.02))
        child.kill()
        child.join()
        with heard, suppress(EOFError):
            while True:
                messages.append(heard.recv())
        tally["kills"] += 1
        tally["kills in mid-save"] += any(folder.glob("*-journal"))
        confirmed |= {n for kind, n in messages if kind == "assessment"}

        records.unlock(PASSPHRASE)  # Checks every page, and refuses a damaged file.
        stored = {int(one.notes): one.visit for one in records.assessments(1)}
        drafts = {int(draft.notes) for draft in records.drafts()}
        records.lock()
        tally["assessments lost"] += len(confirmed - stored.keys())
        tally["drafts lost"] += messages[-1][1] not in drafts | stored.keys()
        tally["partial saves"] += len(drafts & stored.keys()) + sum(
            one != visits[n % 5] for n, one in stored.items()
        )
    tally["confirmed"] = len(confirmed)
    return tally


def timed(name: str, work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    print(f"{name:<44}{1000 * statistics.median(times):9,.1f} ms")
    return statistics.median(times)


def time_records(folder: Path) -> float:
    """Returns the slowest search."""
    from rasch_desktop.export.caseload import write_caseload  # Not in every process that is to be killed.

    rng, visits = random.Random(2), [visit(seed) for seed in range(50)]
    syllables = ["an", "bé", "chi", "do", "el", "fø", "ga", "ha", "in", "jo", "ka", "lü", "ma", "no"]

    def name() -> str:
        return "".join(rng.choices(syllables, k=3)).title()

    people = [Patient(f"R{n:06}", f"{name()} {name()}", datetime.date(2015, 1, 1)) for n in range(PATIENTS)]
    rows = [BatchRow(0, patient, one) for patient in people for one in rng.sample(visits, VISITS)]
    records = Records(folder / "records")
    records.create(PASSPHRASE)
    timed(f"Import {len(rows):,} assessments", lambda: records.import_batch(rows))
    timed(f"Unlock and check {records.path.stat().st_size / 1e6:.0f} MB", lambda: records.unlock(PASSPHRASE))
    first = timed("First search, for everyone", records.search)
    slowest = max(
        timed(f"Search “{text}” ({len(records.search(text)):,} found)", partial(records.search, text), 7)
        for text in ("", "a", "belu", "ma CHI", "r00999", "nobody")
    )
    timed("Open a patient", lambda: records.assessments(77), 7)
    timed("Save a draft", lambda: records.save_draft(Draft(77, visits[0].date, GMFM, visits[0].answers)), 7)
    timed("Save an assessment", lambda: records.add_assessment(77, visits[0]), 7)
    timed("Back up", lambda: records.backup(folder / "backup"))
    timed("Delete a patient", lambda: records.delete_patient(77))
    timed("Export the caseload", lambda: write_caseload(folder / "caseload.xlsx", records.caseload(), True))
    records.lock()
    return max(first, slowest)


def time_report(folder: Path) -> None:
    from rasch_desktop.export.patient_report import report_images, save_patient_report

    patient, path = Patient("1", "Simulated", datetime.date(2015, 1, 1)), folder / "report.pdf"
    for count in 3, 30:
        seen = [Assessment(visit(9 * n), id=n + 1) for n in range(count)]
        save = partial(save_patient_report, path, patient, seen)
        if not path.exists():
            timed("First report, which loads the fonts", save)
        timed(f"Report on {count} visits, as a PDF", save, 3)
        timed(f"Report on {count} visits, for a printer", partial(report_images, patient, seen), 3)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    kills = parser.parse_args().kills
    with tempfile.TemporaryDirectory() as folder:
        slowest = time_records(Path(folder))
        time_report(Path(folder))
        tally = kill_while_saving(Path(folder, "killed"), kills)
    for name, count in tally.items():
        print(f"{name.capitalize():<44}{count:9,}")
    harm = tally["assessments lost"] + tally["drafts lost"] + tally["partial saves"]
    return int(harm > 0 or slowest > SEARCH_TARGET)


if __name__ == "__main__":
    sys.exit(main())
