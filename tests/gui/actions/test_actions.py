import numpy as np
import pytest
from PySide6.QtCore import Qt

import rasch_desktop as rd
from rasch_desktop.data.responses import ITEMS
from rasch_desktop.results.validity import evidence
from tests.gui.actions.researcher import Researcher


@pytest.fixture
def researcher(monkeypatch, request):
    monkeypatch.setattr(evidence, "QUICK_ANSWERS", 0)  # The limits are simulated only on request.
    request.getfixturevalue("workspace")
    return Researcher(request.getfixturevalue("user"))


def test_dropping_from_the_tables_refits_shows_in_the_grid_and_is_undone(researcher):
    first, dataset = researcher.fit, researcher.session.dataset
    researcher.pick("items", "item", "Q3")
    researcher.click("Drop Q3")
    assert "Q3" not in researcher.results.shown["item"]
    researcher.pick("persons", "person", "P1")
    researcher.click("Drop P1")
    assert researcher.results.shown["status"][1] == "dropped"
    assert [researcher.session.history.change(n) for n in (1, 2)] == ["Dropped Q3", "Dropped person P1"]

    cells = researcher.workspace.grid.view.cells
    tips = [cells.data(cells.index(*at), Qt.ItemDataRole.ToolTipRole) for at in ((0, 3), (1, 1), (0, 1))]
    assert "Q3 is dropped" in tips[0] and "person is dropped" in tips[1] and "scores" in tips[2]
    assert researcher.session.dataset is dataset

    researcher.undo()
    researcher.undo()
    assert researcher.fit is first


def test_merging_previews_the_very_result(researcher):
    researcher.pick("thresholds", "item", "Q2")
    researcher.click("Merge Answers…")
    dialog = researcher.dialog
    assert dialog.items.ticked == ["Q2"] and len(dialog.figure.panels) == 1 and not dialog.confirm.isEnabled()
    for box in dialog.joins:
        box.click()
    researcher.user.wait()
    assert "single answer" in dialog.problem.text()
    dialog.joins[0].click()
    researcher.user.wait()
    preview = dialog.figure.panels[1].marks[0].y
    researcher.click("Merge")
    assert researcher.fit.responses.codes[:2] == (("0", "1", "2"), ("0", "1/2"))
    researcher.user.view("category_curves")
    researcher.results.chooser.subject = 1
    researcher.results.chooser.chosen.emit()
    researcher.user.wait()
    assert np.allclose(researcher.results.shown.panels[0].marks[0].y, preview)


def test_revisions_outlast_the_wizard_and_are_taken_back_singly(researcher, dialogs):
    user = researcher.user
    user.menu("Combine into a Subtest…")
    researcher.tick("Q1")
    researcher.click("Combine")
    assert "two or more items" in researcher.dialog.problem.text()
    researcher.tick("Q1", "Q2")
    researcher.click("Combine")
    for entry, act, item in (("Drop Items…", "Drop", "Q8"), ("Reverse Items…", "Reverse", "Q3")):
        user.menu(entry)
        researcher.tick(item)
        researcher.click(act)
    spec = researcher.fit.spec
    user.analyse(lambda: user.click("Settings…"))
    assert researcher.fit.spec == spec and spec.layout.reversed_items == ("Q3",)

    researcher.session.select(ITEMS, np.array([0]))
    assert list(researcher.workspace.grid.view.selected_columns()) == [1, 2]
    user.menu("Split by Group…")
    assert "needs groups" in dialogs.messages[-1]

    user.menu("Revisions…")
    researcher.dialog.list.setCurrentRow(0)
    researcher.click("Take Back")
    assert researcher.items == [f"Q{n}" for n in range(1, 8)]


def test_anchoring_to_a_step_and_to_another_project(researcher, dialogs, project):
    first = researcher.fit.model.thresholds
    researcher.pick("items", "item", "Q1")
    researcher.click("Drop Q1")
    assert not np.allclose(researcher.fit.model.thresholds, first[1:], atol=0.05)
    researcher.user.menu("Anchor to an Earlier Analysis…")
    researcher.dialog.source.setCurrentIndex(0)
    researcher.user.wait()
    researcher.click("Anchor")
    assert np.allclose(researcher.fit.model.thresholds, first[1:])

    researcher.user.menu("Anchor to an Earlier Analysis…")
    dialogs.files += [project.with_name("answers.csv"), project]
    researcher.click("Another Project…")
    assert "not a Rasch Desktop project" in researcher.dialog.problem.text()
    researcher.click("Another Project…")
    researcher.tick("Q4", "Q5")
    researcher.click("Anchor")
    assert list(researcher.fit.spec.anchors.items) == ["Q4", "Q5"]


def test_a_reduction_can_be_cancelled_tied_protected_and_adopted(researcher):
    start = researcher.fit
    researcher.user.view("items")
    researcher.click("Guided Reduction…")
    dialog, form = researcher.dialog, researcher.dialog.form
    form.limits.setText("two")
    researcher.click("Find Candidates")
    assert "as numbers" in dialog.problem.text()
    form.limits.setText("3")
    dialog.run_button.click()
    dialog.progress.cancel.click()
    researcher.user.wait()
    assert not dialog.reductions and not dialog.confirm.isEnabled()

    for side, item in zip(form.sides, ("Q3", "Q4"), strict=True):
        side.setCurrentText(item)
    researcher.click("Tie")
    researcher.click("Find Candidates")
    assert dialog.confirm.isEnabled() and dialog.shown.isVisible()
    assert dialog.focusWidget() is form.limits
    form.tabs.setCurrentIndex(1)
    researcher.tick("Q4", among=form.protected)
    researcher.click("Find Candidates")
    assert dialog.view.shown["items"].tolist() == [8, 6, 8] and "protected" in dialog.view.shown.notes[0]
    assert not dialog.confirm.isEnabled()
    dialog.view.table.view.selectRow(1)
    researcher.click("Adopt")
    assert researcher.fit.spec == rd.reduce(start, ties=[("Q3", "Q4")]).fit.spec
    assert len(researcher.session.history.steps) == 2
