"""From a table of ratings, or a Facets file, to results."""

import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

import rasch_desktop
from rasch_desktop.gui.wizard import wizard as steps
from rasch_desktop.gui.wizard.elements import ANCHOR, GROUP_MEAN
from rasch_desktop.models.exclusions import excluding


def ratings(path, raters_of):
    """Simulated: 40 essays, rated from 1 to 4 on 4 criteria by some of 4 raters."""
    rng, lines = np.random.default_rng(2), ["id,rater,type,a,b,c,d"]
    for n, ability in enumerate(rng.normal(size=40)):
        for r in raters_of(n):
            scores = 1 + np.digitize(ability - r / 3 + rng.logistic(size=4), [-2, -0.5, 1])
            lines.append(f"e{n},r{r},{'peer' if r < 2 else 'teacher'},{','.join(map(str, scores))}")
    path.write_text("\n".join(lines))
    return path


@pytest.fixture
def in_wizard(user):
    """Call `start`, do `work` in the wizard that it brings up, and finish."""

    def in_wizard(start, work):
        outcome = []

        def go_on():
            if wizard := QApplication.activeModalWidget():
                timer.stop()
                try:
                    user.wait()
                    work(wizard)
                    assert wizard.finish.isEnabled(), wizard.problem.text()
                    outcome.append(None)
                    wizard.finish.click()
                except Exception as error:
                    outcome.append(error)
                    wizard.reject()

        timer = QTimer(interval=10)
        timer.timeout.connect(go_on)
        timer.start()
        start()
        user.qtbot.waitUntil(lambda: bool(outcome), timeout=60_000)
        user.wait()
        if outcome[0]:
            raise outcome[0]
        return user.window.workspace.session.analysis.fit

    return in_wizard


def choose(user, box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())
    user.wait()


def test_a_facet_model_by_point_and_click(user, in_wizard, tmp_path, dialogs):
    path = ratings(tmp_path / "ratings.csv", lambda n: (n % 4, (n + 1) % 4, (n + 2) % 4))

    def work(wizard):
        wizard.steps.setCurrentIndex(steps.FACETS)
        page, text = wizard.facets, wizard.statements
        choose(user, page.raters, "rater")
        choose(user, page.group_column, "type")
        page.interactions.item(2).setCheckState(Qt.CheckState.Checked)
        user.wait()
        page.elements.setData(page.elements.index(0, ANCHOR), "0,5")
        user.wait()
        for facet, model in (
            ("item", "pcm"),
            ("rater", "facets"),
            ("rater", "pcm"),
            ("item", "rsm"),
            ("rater", "facets"),
        ):
            page.boxes[facet, "Own thresholds"].click()
            user.wait()
            assert wizard.draft.spec.model == model
        user.click("Next", wizard)
        assert text.editor.toPlainText() == "?,?,#,R4K"
        user.qtbot.keyClicks(text.editor, "1-2,?,?,")
        user.wait()
        assert not wizard.finish.isEnabled()
        assert "3 terms" in text.meanings.item(0, 1).text()
        user.qtbot.keyClicks(text.editor, "M")
        user.qtbot.keyClick(text.editor, Qt.Key.Key_Return)
        user.wait()
        assert [text.meanings.item(line, 2).text() for line in (0, 1)] == ["24", "456"]
        assert text.meanings.item(0, 1).text().startswith("For person e0 and e1, any item and any rater")

    fit = in_wizard(lambda: user.window.open(path), work)
    assert fit.responses.items.labels == ["r0", "r1", "r2", "r3"]
    assert fit.facets[3].measure[0] == 0.5
    assert fit.spec.facets["rater"].groups == {"r0": "peer", "r1": "peer", "r2": "teacher", "r3": "teacher"}
    assert fit.spec.raters.interactions == (("item", "rater"),)

    dialogs.files.append(tmp_path / "anchors.txt")
    user.menu("Export Facets Anchor File…")
    dialogs.answers.append("Don’t Save")
    again = in_wizard(lambda: user.window.open(tmp_path / "anchors.txt"), lambda _: None)
    np.testing.assert_allclose(again.persons.measure, fit.persons.measure, atol=1e-6)
    dialogs.files.append(tmp_path / "scores.csv")
    user.menu("Export Facets Score File…")
    assert len(rasch_desktop.read(tmp_path / "scores.csv")) == 48


@pytest.mark.parametrize("remedy", ["Group-anchor rater", "Group-anchor person", "Make rater a dummy facet"])
def test_a_disconnected_design_is_mended_in_a_click(user, in_wizard, tmp_path, remedy):
    path = ratings(tmp_path / "ratings.csv", lambda n: (0, 1) if n < 20 else (2, 3))

    def work(wizard):
        assert not wizard.finish.isEnabled()
        user.click("Show the Subsets and Remedies", wizard)
        user.wait()
        assert wizard.plan.plot.isVisible()
        user.click(remedy, wizard)
        user.wait()
        assert wizard.steps.currentIndex() == steps.FACETS
        if remedy == "Group-anchor rater":
            assert wizard.facets.elements.index(0, GROUP_MEAN).data() == "0 (mean of 2 elements)"

    fit = in_wizard(lambda: user.window.open(path), work)
    assert fit.spec.model == "rsm"
    held = fit.facets[0 if "person" in remedy else 2]
    for half in np.split(np.where(held.regular, held.measure, np.nan), 2):
        assert np.nanmean(half) == pytest.approx(0, abs=1e-6)


def test_excluded_observations_are_listed_and_restored(user, in_wizard, workspace):
    session = workspace.session
    session.change("Exclude", spec=excluding(session.spec, session.analysis.fit.responses, [0, 9]))

    def work(wizard):
        wizard.steps.setCurrentIndex(steps.EXCLUDED)
        assert wizard.excluded.entries.item(1).text().startswith("person P1, item Q2, answer")
        wizard.excluded.entries.setCurrentRow(0)
        user.click("Restore the Selected", wizard)
        user.wait()

    assert np.diff(in_wizard(workspace.change_settings, work).responses.starts)[:2].tolist() == [8, 7]
