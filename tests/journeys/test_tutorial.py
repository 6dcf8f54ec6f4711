"""docs/tutorial.md, step by step, with the figures that it quotes."""

from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

import rasch_desktop as rd
from rasch_desktop.data.responses import PERSONS
from rasch_desktop.results.catalogue import result
from rasch_desktop.results.validity import evidence
from tests.gui.actions.researcher import Researcher
from tests.gui.clinic.therapist import Therapist

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"


def separation(researcher):
    return round(researcher.session.current_analysis.reliability(PERSONS).separation, 2)


def reduce(researcher):
    researcher.user.view("items")
    researcher.click("Guided Reduction…")
    dialog = researcher.dialog
    assert len(dialog.form.ties.ticked) == 21
    researcher.click("Find Candidates")
    dialog.form.limits.setText("2")
    dialog.form.share.setValue(0)
    researcher.click("Find Candidates")
    compared = dialog.view.shown
    assert compared["items"].tolist() == [88, 69, 71, 66]
    assert compared["separation"].round(2).tolist() == [9.91, 9.58, 9.66, 9.43]
    assert compared["srm"].round(2).tolist() == [0.83, 0.81, 0.81, 0.81]
    dialog.candidate.setCurrentIndex(2)
    researcher.click("Adopt")


def resolve_dependence(researcher):
    pairs = researcher.user.view("q3")
    assert set(pairs["second"][:2]) == {"Climb a slide", "Stamp on a spot, right"}
    researcher.pick("q3", "second", "Climb a slide")
    researcher.click("Combine into a Subtest")
    assert "Go up a ramp + Climb a slide" in researcher.items and separation(researcher) == 9.36
    researcher.undo()
    researcher.pick("q3", "second", "Climb a slide")
    researcher.click("Drop Climb a slide")
    researcher.user.menu("Drop Items…")
    researcher.tick("Stamp on a spot, left", "Stamp on a spot, right")
    researcher.click("Drop")


def resolve_dif(researcher):
    session = researcher.session
    by_age = result(session.current_analysis, "dif", "age")
    assert by_age["item"][by_age["finding"] != ""].tolist() == ["Open a gate"]
    researcher.pick("dif", "item", "Skip with a rope")
    found = researcher.results.shown
    assert set(found["item"][found["finding"] != ""]) == {"Skip with a rope", "Dribble round cones"}
    researcher.click("Split by sex")
    measure = dict(zip(researcher.items, researcher.fit.items.measure, strict=True))
    assert measure["Skip with a rope (boy)"] - measure["Skip with a rope (girl)"] == pytest.approx(
        1, abs=0.05
    )
    researcher.user.menu("Revisions…")
    researcher.click("Take Back")
    researcher.user.menu("Drop Items…")
    researcher.tick("Skip with a rope", "Dribble round cones", "Open a gate")
    researcher.click("Drop")


def merge(researcher):
    researcher.pick("thresholds", "item", "Wriggle to a toy")
    researcher.click("Merge Answers…")
    researcher.dialog.joins[1].click()
    researcher.user.wait()
    assert "out of order in 0 items" in researcher.dialog.figure.notes[1]
    researcher.click("Merge")


def rescale(user):
    def choose():
        units = QApplication.activeModalWidget().options.units
        units.setCurrentText("0 to 100")

    def start():
        QTimer.singleShot(0, choose)
        user.click("Settings…")

    user.analyse(start)


def test_from_88_raw_items_to_a_scored_patient(user, dialogs, tmp_path, monkeypatch):
    # Otherwise each step would wait for its simulation.
    monkeypatch.setattr(evidence, "QUICK_ANSWERS", 0)
    user.analyse(lambda: user.click("Motor study"))
    researcher = Researcher(user)
    dataset = researcher.session.dataset
    for step, items in ((reduce, 66), (resolve_dependence, 63), (resolve_dif, 60), (merge, 60)):
        step(researcher)
        assert len(researcher.items) == items
    rescale(user)
    fit = researcher.fit
    assert fit.spec.scaling.kind == "0-100" and len(fit.spec.revisions) == 5

    researcher.click("Simulate Limits")
    verdicts = [text for text in user.view("overview")["text"] if text.startswith(("✓", "⚑"))]
    assert [text[0] for text in verdicts] == list("⚑✓✓✓✓") and "(overfit)" in verdicts[0]
    methods = " ".join(user.view("paper")["text"])
    for part in (
        "537 persons",
        "60 items",
        "removed 22 items",
        "1 and 2 in Wriggle to a toy",
        "200 datasets",
    ):
        assert part in methods
    dialogs.files.append(tmp_path / "motor.rasch")
    user.menu("Save Project")

    user.menu("Publish as Instrument…")
    researcher.dialog.description.name.setText("Motor-60")
    researcher.click("Publish")
    assert "ready to use" in dialogs.messages[-1]
    user.menu("Close Project")

    therapist = Therapist(user)
    therapist.click("Score Without Saving")
    therapist.press("Alt+N")
    therapist.press("Down")
    instrument = therapist.form.visit.instrument
    assert instrument.name == "Motor-60" and len(instrument.items) == 60
    therapist.form.setFocus()
    answers = "".join(dataset.by_name[item.id].text(1) for item in instrument.items)
    assert answers in TUTORIAL.read_text("utf-8").replace(" ", "")
    therapist.type(answers)
    score = therapist.form.visit.score
    assert np.round([score.value, score.lower, score.upper], 1).tolist() == [34.4, 31.5, 37.3]
    measures = fit.scale.measure(fit.persons.measure)
    assert score.value == pytest.approx(measures[1], abs=1e-6)
    regular = fit.persons.regular
    assert np.allclose(rd.score(instrument, dataset, "child").score[regular], measures[regular])
    dialogs.answers[:] = ["Discard"]
    assert therapist.page.release()
