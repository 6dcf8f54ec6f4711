from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QScrollArea

from rasch_desktop.bundled import RESOURCES
from rasch_desktop.data.layout import Role
from rasch_desktop.gui import jobs
from rasch_desktop.gui.wizard.wizard import ANCHORS, ANSWERS, DATA, FACETS, MODEL, OPTIONS, AnalysisWizard
from rasch_desktop.models.choices import MODELS, Choice
from rasch_desktop.models.revisions.revision import Revision
from rasch_desktop.models.spec import Anchors, Scaling

LEFT, CONTROL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier
WORDS = ["Grim", "<b>Fair</b>", "R&D grade"]


def answers(top=2, items=4, persons=60):
    rng = np.random.default_rng(3)
    scores = rng.normal(size=(persons, 1)) + rng.normal(size=(persons, items)) + top / 2
    return np.clip(scores.round(), 0, top).astype(int).astype(str).astype(object)


def table(cells, separator=","):
    rows = [["id", *(f"q{i + 1}" for i in range(cells.shape[1]))]]
    rows += [[f"p{n}", *row] for n, row in enumerate(cells)]
    return "".join(separator.join(row) + "\n" for row in rows)


class User:
    def __init__(self, qtbot, folder):
        self.qtbot, self.folder = qtbot, folder

    def file(self, text, name="data.csv", encoding="utf-8"):
        (self.folder / name).write_text(text, encoding=encoding)
        return self.folder / name

    def open(self, source, spec=None):
        self.wizard = AnalysisWizard(source, spec)
        self.qtbot.addWidget(self.wizard)
        self.wizard.show()
        self.wait()
        return self.wizard

    def wait(self):
        self.qtbot.waitUntil(lambda: not jobs.working())

    def go(self, step):
        self.wizard.steps.setCurrentIndex(step)
        self.wait()

    def click(self, button):
        assert button.isVisible() and button.isEnabled()
        button.click()
        self.wait()

    def choose(self, box, value):
        box.setCurrentIndex(box.findData(value))
        box.activated.emit(box.currentIndex())
        self.wait()

    def pick_code(self, code):
        editor = self.wizard.answers.editor
        editor.table.selectRow([entry.code for entry in editor.entries].index(code))
        return editor

    def paste(self, view, row, column, text):
        view.clearSelection()
        view.setCurrentIndex(view.model().index(row, column))
        QApplication.clipboard().setText(text)
        self.qtbot.keyClick(view, Qt.Key.Key_V, CONTROL)
        self.wait()

    def finish(self):
        self.click(self.wizard.finish)
        assert self.wizard.result() == AnalysisWizard.DialogCode.Accepted
        return self.wizard


@pytest.fixture
def user(qtbot, tmp_path):
    return User(qtbot, tmp_path)


def test_a_tidy_file_needs_only_finish(user):
    cells = answers()
    user.open(user.file(table(cells)))
    done = user.finish()
    assert done.responses.score.tolist() == cells.astype(int).ravel().tolist()
    assert done.spec.layout.roles["id"] == Role.PERSON
    assert done.spec.method == "cml"


def test_every_page_fits_a_small_screen(user):
    wizard = user.open(user.file(table(answers())))
    wizard.draft.wish(model="grouped")
    for step in range(wizard.steps.count()):
        user.go(step)
        assert wizard.minimumSizeHint().width() <= 1200 and wizard.minimumSizeHint().height() <= 680


def test_a_stray_code_must_be_decided_and_the_decision_can_be_changed(user):
    cells = answers()
    cells[4, 1] = "33"
    wizard = user.open(table(cells, "\t"))
    wizard.accept()
    assert not wizard.finish.isEnabled() and wizard.isVisible()
    user.click(wizard.next)
    assert "“33” in column q2, row 6" in wizard.answers.cards[0].question.text
    user.click(wizard.answers.cards[0].choices[-1])
    assert "33" in wizard.draft.responses.codes[1]
    user.click(wizard.answers.cards[0].choices[0])
    done = user.finish()
    assert done.responses.codes[1] == ("0", "1", "2")
    assert len(done.responses.score) == cells.size - 1


def test_a_slip_is_corrected_and_the_correction_can_be_taken_back(user):
    scores = answers().astype(int)
    cells = np.array(["Never", "Sometimes", "Always"], object)[scores]
    cells[4, 1], scores[4, 1] = "Somtimes", 1
    wizard = user.open(table(cells))
    user.go(ANSWERS)
    for choice, text in ((1, "Sometimes"), (0, "Somtimes"), (1, "Sometimes")):
        user.click(wizard.answers.cards[0].choices[choice])
        assert wizard.draft.reading.dataset.by_name["q2"].text(4) == text
    user.click(wizard.answers.cards[1].choices[0])
    done = user.finish()
    assert done.responses.score.tolist() == scores.ravel().tolist()
    assert done.dataset.by_name["q2"].text(4) == "Sometimes"
    assert done.responses.notes.count("“Somtimes” was corrected to “Sometimes” in q2.") == 1


def test_answering_does_not_scroll_the_questions_away(user, qtbot):
    cells = answers(items=8)
    cells[4] = list("tuvwxz@&")
    wizard = user.open(table(cells))
    user.go(ANSWERS)
    wizard.activateWindow()
    qtbot.waitUntil(wizard.isActiveWindow)
    bar = wizard.answers.findChild(QScrollArea).verticalScrollBar()
    for at in range(8):
        wizard.answers.focus_question()
        qtbot.wait(10)
        choice, before = wizard.answers.cards[at].choices[0], bar.value()
        assert not choice.visibleRegion().isEmpty()
        user.click(choice)
        qtbot.wait(10)
        assert bar.value() == before
    assert bar.value() > 0


def test_a_background_question_must_be_confirmed(user):
    cells = np.array(["Never", "Sometimes", "Always"], object)[answers(items=6).astype(int)]
    cells[:, 0] = ["Yes", "No"] * 30
    wizard = user.open(table(cells).replace("q1", "Do you work nights?"))
    user.go(ANSWERS)
    user.click(wizard.answers.cards[1].choices[0])
    assert not wizard.finish.isEnabled()
    user.click(wizard.answers.cards[0].choices[0])
    assert list(user.finish().responses.groups) == ["Do you work nights?"]


def test_the_peer_model_is_in_sight_and_is_not_described_as_a_rasch_model(user):
    wizard = user.open(RESOURCES / "examples" / "simulated-course.csv")
    user.go(MODEL)
    buttons = wizard.model.models.buttons
    user.qtbot.waitUntil(lambda: buttons["rater-grm"].y() < buttons["rasch"].y())
    user.go(FACETS)
    assert not any(box.isVisible() for box in wizard.facets.boxes.values())


def test_familiar_words_are_still_confirmed(user):
    wizard = user.open(table(np.array(["Never", "Sometimes", "Always"])[answers().astype(int)]))
    assert not wizard.finish.isEnabled()
    user.click(wizard.next)
    user.click(wizard.answers.cards[0].choices[0])
    assert user.finish().responses.codes[0] == ("Never", "Sometimes", "Always")


def test_words_can_be_put_in_any_order_and_stay_text(user):
    scores = answers().astype(int)
    wizard = user.open(table(np.array(WORDS)[scores]))
    user.go(ANSWERS)
    with_markup = [label for label in wizard.findChildren(QLabel) if "<b>" in label.text()]
    assert {label.textFormat() for label in with_markup} == {Qt.TextFormat.PlainText}
    wanted = [WORDS[1], WORDS[2], WORDS[0]]
    for word in reversed(wanted):
        while user.pick_code(word).up.isEnabled():
            user.click(wizard.answers.editor.up)
    assert user.finish().responses.score.tolist() == np.array([2, 0, 1])[scores].ravel().tolist()


def test_enter_and_space_answer_the_questions_and_finish(user, qtbot):
    cells = np.array(["Never", "Sometimes", "Always"], object)[answers().astype(int)]
    cells[:3, :] = "7"
    wizard = user.open(table(cells))
    wizard.steps.setFocus()
    for card in range(2):
        qtbot.keyClick(wizard.focusWidget(), Qt.Key.Key_Return)
        assert wizard.steps.currentIndex() == ANSWERS
        assert wizard.focusWidget() is wizard.answers.cards[card].choices[0]
        qtbot.keyClick(wizard.focusWidget(), Qt.Key.Key_Space)
        user.wait()
    qtbot.keyClick(wizard.focusWidget(), Qt.Key.Key_Return)
    assert wizard.responses.codes[0] == ("Never", "Sometimes", "Always")


def test_making_a_word_missing_does_not_confirm_the_order_of_the_rest(user):
    wizard = user.open(table(np.array(WORDS)[answers().astype(int)]))
    user.go(ANSWERS)
    user.click(user.pick_code("Grim").to_missing)
    assert "Grim" in wizard.draft.spec.layout.missing
    assert not wizard.finish.isEnabled()


def test_codes_move_to_and_from_missing_and_items_are_reversed(user):
    cells = answers()
    cells[:5, :] = "9"
    wizard = user.open(table(cells))
    user.go(ANSWERS)
    counts = {entry.code: entry.count for entry in wizard.answers.editor.entries}
    assert counts == {code: (cells == code).sum() for code in "0129"}
    user.click(user.pick_code("9").to_answer)
    assert len(wizard.draft.responses.score) == cells.size
    user.click(user.pick_code("9").to_missing)
    wizard.answers.items.item(2).setCheckState(Qt.CheckState.Checked)
    user.wait()
    done = user.finish()
    assert len(done.responses.score) == cells.size - 20
    assert done.responses.codes[1:3] == (("0", "1", "2"), ("2", "1", "0"))


def test_an_answer_that_nobody_chose_can_be_added_and_undone(user):
    wizard = user.open(table(answers()))
    user.go(ANSWERS)
    wizard.answers.editor.new_code.setText("3")
    user.click(wizard.answers.editor.add)
    assert set(wizard.draft.responses.codes) == {("0", "1", "2", "3")}
    user.click(wizard.answers.undo)
    assert set(wizard.draft.responses.codes) == {("0", "1", "2")}


def test_reading_can_be_corrected(user):
    text = "Study\n" + table(answers(), ";").replace("q", "вопрос")
    wizard = user.open(user.file(text, encoding="cp1251"))
    page = wizard.preview
    assert (page.delimiter.currentData(), page.header_row.value()) == (";", 2)
    user.choose(page.encoding, "utf-8")
    assert "Choose another encoding" in wizard.problem.text() and not wizard.finish.isEnabled()
    user.choose(page.encoding, "cp1251")
    page.header_row.setValue(3)
    user.wait()
    assert wizard.draft.reading.dataset.columns[0].name == "p0"
    page.header_row.setValue(2)
    user.wait()
    assert user.finish().dataset.columns[1].name == "вопрос1"


def test_the_sheet_can_be_chosen(user, tmp_path):
    book = openpyxl.Workbook()
    for sheet, items in ((book.active, 5), (book.create_sheet("Later"), 3)):
        for line in table(answers(items=items)).splitlines():
            sheet.append(line.split(","))
    book.save(tmp_path / "book.xlsx")
    page = user.open(tmp_path / "book.xlsx").preview
    assert not page.encoding.isVisible()
    user.choose(page.sheet, "Later")
    assert len(user.finish().responses.items) == 3


def test_a_file_that_cannot_be_read_says_why_on_every_page(user):
    wizard = user.open(user.file(""))
    for step in range(wizard.steps.count()):
        user.go(step)
        assert "data.csv" in wizard.problem.text() and wizard.problem.isVisible()
        assert not wizard.finish.isEnabled()


def test_several_columns_take_a_role_at_once(user):
    page = user.open(table(answers(items=5))).preview
    page.view.select_spans([(range(60), range(1, 3))])
    next(action for action in page.roles.menu().actions() if action.text().startswith("Ignore")).trigger()
    user.wait()
    user.go(ANSWERS)
    assert user.wizard.answers.items.count() == 3
    assert list(user.finish().responses.items.labels) == ["q3", "q4", "q5"]


def test_long_form_is_found_and_can_be_switched(user):
    cells = answers()
    lines = [f"p{n},q{i + 1},{cell}\n" for (n, i), cell in np.ndenumerate(cells)]
    page = user.open("person,item,response\n" + "".join(lines)).preview
    assert page.long.isChecked()
    user.click(page.wide)
    assert user.wizard.draft.spec.layout.columns(Role.ITEM) == ["response"]
    user.click(page.long)
    assert user.finish().responses.score.tolist() == cells.astype(int).ravel().tolist()


def test_the_model_follows_the_answer_until_the_user_chooses(user):
    page = user.open(table(answers(top=4, persons=40))).model
    user.go(MODEL)
    assert page.shared.isChecked() and page.models.buttons["rsm"].isChecked()
    assert not page.models.buttons["rasch"].isEnabled()
    assert "needs two answer options" in page.models.reasons["rasch"].text()
    user.click(page.differing)
    assert page.models.buttons["pcm"].isChecked()
    user.click(page.methods.buttons["jmle"])
    assert user.wizard.draft.spec.method == "jmle"
    user.click(page.follow)
    assert user.finish().spec.method == "cml"


def test_a_new_model_appears_by_itself(user, monkeypatch):
    monkeypatch.setitem(MODELS, "new", Choice("new", "New model", "Something else."))
    page = user.open(table(answers())).model
    user.go(MODEL)
    user.click(page.models.buttons["new"])
    assert user.finish().spec.model == "new"


def test_items_are_grouped(user):
    page = user.open(table(answers())).model
    user.go(MODEL)
    user.click(page.models.buttons["grouped"])
    page.groups.selectAll()
    page.groups.item(0, 1).setText("legs")
    user.wait()
    page.groups.clearSelection()
    page.groups.item(3, 1).setText("arms")
    user.wait()
    assert user.finish().spec.item_groups == {"q1": "legs", "q2": "legs", "q3": "legs", "q4": "arms"}


def test_finish_waits_for_the_last_change(user):
    page = user.open(table(answers())).options
    user.go(OPTIONS)
    user.choose(page.units, "custom")
    page.mean.setValue(50)
    page.unit.setValue(10)
    assert user.wizard.draft.jobs.busy
    assert user.finish().spec.scaling == Scaling("custom", 50, 10)


def test_anchors_are_pasted_loaded_and_checked(user, dialogs):
    wizard = user.open(table(answers()))
    page = wizard.anchors
    user.go(ANCHORS)
    user.paste(page.items, 0, 0, "Item\tMeasure\nq3\t-1,5\nq1\t0.25\n")
    user.paste(page.items, 0, 1, "1\nhigh\n")
    assert "“high” for q2 is not a number" in dialogs.messages[0]
    user.paste(page.items, 1, 2, "-1")
    assert "Anchor all of its thresholds, or none" in wizard.problem.text() and not wizard.finish.isEnabled()
    user.qtbot.keyClick(page.items, Qt.Key.Key_Delete)
    dialogs.files.append(user.file("item,step,threshold\nq4,1,1\nq4,2,3\n", "thresholds.csv"))
    user.click(page.load)
    user.paste(page.persons, 2, 1, "0.5")
    done = user.finish()
    assert done.spec.anchors == Anchors({"q1": 0.25, "q3": -1.5, "q4": 2}, {"q4": (-1, 1)}, {"p2": 0.5})
    assert done.spec.method == "jmle"


def test_reopening_shows_and_keeps_the_settings(user):
    user.open(table(answers()))
    first = user.finish()
    spec = replace(
        first.spec,
        layout=replace(first.spec.layout, reversed_items=("q2",)),
        model="grouped",
        method="jmle",
        item_groups={"q1": "a"},
        anchors=Anchors({"q1": 50.123456789}),
        scaling=Scaling("custom", 50, 100 / 16.99),
        person_estimator="wle",
    )
    wizard = user.open(first.dataset, spec)
    assert wizard.model.models.buttons["grouped"].isChecked()
    for step in (DATA, ANSWERS, ANCHORS, OPTIONS):
        user.go(step)
    assert wizard.answers.items.item(1).checkState() == Qt.CheckState.Checked
    wizard.options.adjustment.setValue(0.5)
    done = user.finish()
    assert done.dataset is first.dataset and done.spec == replace(spec, extreme_adjustment=0.5)


def test_anchors_follow_a_change_of_units_unless_they_were_just_entered(user):
    def own_units(wizard):
        user.go(OPTIONS)
        user.choose(wizard.options.units, "custom")
        wizard.options.mean.setValue(50)
        wizard.options.unit.setValue(10)
        user.go(ANCHORS)
        assert "0 logits is 50, and a logit is 10 points" in wizard.anchors.units.text()
        return user.finish()

    wizard = user.open(table(answers()))
    user.go(ANCHORS)
    user.paste(wizard.anchors.items, 0, 1, "65")
    typed = own_units(wizard)
    assert typed.spec.anchors.items == {"q1": 65}
    in_logits = replace(typed.spec, anchors=Anchors({"q1": 1.5}), scaling=Scaling())
    assert own_units(user.open(typed.dataset, in_logits)).spec.anchors.items == {"q1": 65}


def test_item_groups_list_the_items_as_revised(user):
    first = user.open(user.file(table(answers(items=5))))
    user.finish()
    spec = replace(first.spec, model="grouped", revisions=(Revision.drop("q2"),))
    groups = user.open(first.dataset, spec).model.groups
    assert [groups.item(row, 0).text() for row in range(groups.rowCount())] == ["q1", "q3", "q4", "q5"]
