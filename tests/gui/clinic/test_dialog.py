import pytest
from PySide6.QtCore import QLocale

from rasch_desktop.gui.clinic.dialog import DecimalBox


@pytest.mark.parametrize("language", ["en_GB", "de_DE", "fr_FR"])
@pytest.mark.parametrize("typed", ["-5.886", "-5,886"])
def test_either_decimal_mark_gives_the_same_number(qtbot, language, typed):
    qtbot.addWidget(box := DecimalBox(minimum=-1e6, maximum=1e6, decimals=4))
    box.setLocale(QLocale(language))
    box.selectAll()
    qtbot.keyClicks(box, typed)
    box.interpretText()
    assert box.value() == -5.886
