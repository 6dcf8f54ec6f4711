import pytest
from PySide6.QtCore import QLocale

from rasch_desktop.gui.actions.rule_form import RuleForm
from rasch_desktop.gui.controls import DecimalBox, show_choice


@pytest.mark.parametrize("language", ["en_GB", "de_DE", "fr_FR"])
@pytest.mark.parametrize("typed", ["-5.886", "-5,886"])
def test_either_decimal_mark_gives_the_same_number(qtbot, language, typed):
    qtbot.addWidget(box := DecimalBox(minimum=-1e6, maximum=1e6, decimals=4))
    box.setLocale(QLocale(language))
    box.selectAll()
    qtbot.keyClicks(box, typed)
    box.interpretText()
    assert box.value() == -5.886


@pytest.mark.parametrize("typed", ["1.3, 1.5", "1.3,1.5", "1,3; 1,5", "1,3, 1,5"])
def test_limits_of_mean_squares_take_either_mark(qtbot, typed):
    qtbot.addWidget(form := RuleForm(["A", "B"]))
    show_choice(form.statistic, "infit")
    form.limits.setText(typed)
    assert [rule.limit for rule in form.rules()] == [1.3, 1.5]
