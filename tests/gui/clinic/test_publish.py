import numpy as np

from rasch_desktop import api
from rasch_desktop.bundled import RESOURCES
from rasch_desktop.gui.clinic import library
from rasch_desktop.gui.clinic.publish import PublishDialog
from rasch_desktop.results.analysis import Analysis


def test_an_answer_without_a_threshold_needs_a_remedy(user, tmp_path):
    rng = np.random.default_rng(2)
    scores = np.digitize(rng.normal(0, 1.5, (200, 1)) + rng.logistic(size=(200, 5)), [-1, 1])
    scores[scores[:, 0] == 1, 0] = 2
    path = tmp_path / "simulated.csv"
    np.savetxt(path, scores, "%d", ",", header="Q1,Q2,Q3,Q4,Q5", comments="")
    dialog = PublishDialog(api.fit(api.read(path), model="pcm"), "Simulated", user.window)
    dialog.open()
    assert dialog.focusWidget().selectedText() == "Simulated"
    user.click("Publish", dialog)
    user.wait()
    assert "choose a remedy" in dialog.problem.text()
    (gap,) = dialog.gaps
    gap.choice.setCurrentIndex(2)
    gap.threshold.setValue(0.25)
    dialog.description.least.setValue(3)
    user.click("Publish", dialog)
    user.wait()
    published = library.read_library()[0][-1]
    assert (published.least_items, round(published.items[0].thresholds[0], 9)) == (3, 0.25)


def test_ratings_by_raters_are_not_offered_for_publishing(user, workspace):
    assert workspace.publish_button.isVisible()
    fit = api.fit(api.read(RESOURCES / "examples" / "simulated-essays.csv"))
    workspace.session.set_analysis(Analysis(fit), workspace.session.inputs)
    user.wait()
    assert not workspace.publish_button.isVisible()


def test_a_scale_can_be_published_as_higher_is_worse_and_again_without_losing_its_wording(user, workspace):
    def published(citation):
        dialog = PublishDialog(workspace.session.analysis.fit, "Simulated pain", user.window)
        dialog.open()
        dialog.description.better.setCurrentText("Worse, as with pain")
        dialog.description.citation.setText(citation)
        user.click("Publish", dialog)
        user.wait()
        return library.read_library()[0][-1]

    first = published("Draft")
    assert first.higher_is_better is False
    library.add(first.with_wording({first.items[0].id: "Our own words"}))
    again = published("Final")
    assert (again.citation, again.items[0].wording) == ("Final", "Our own words")
