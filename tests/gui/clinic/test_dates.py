import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasch_desktop.errors import Refusal
from rasch_desktop.gui.clinic.dates import needs_order, read_date
from rasch_desktop.results.clinic.common import day


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-25",
        "2024/3/25",
        "25 Mar 2024",
        "25-MAR-2024",
        "March 25, 2024",
        "25/03/2024",
        "3/25/2024",
        "25.3.2024",
        "2024-03-25 14:30:00",
        "2024-03-25T00:00",
    ],
)
def test_a_date_with_one_reading_is_read(text):
    assert read_date(text) == datetime.date(2024, 3, 25)


@pytest.mark.parametrize("text", ["", "soon", "1/2/24", "31/02/2024", "45321", "2024-13-01", "25 Mar 0024"])
def test_anything_else_is_refused(text):
    with pytest.raises(Refusal, match="not a date"):
        read_date(text)


def test_two_readings_need_an_order():
    with pytest.raises(Refusal, match="2 Jan 2024 or 1 Feb 2024"):
        read_date("01/02/2024")
    assert not needs_order("02/02/2024")
    with pytest.raises(Refusal):
        read_date("25/03/2024", "month first")


@given(st.dates(datetime.date(1900, 1, 1), datetime.date(2100, 1, 1)))
def test_every_date_is_read_back(date):
    assert read_date(day(date)) == read_date(date.isoformat(), "month first") == date
    assert read_date(f"{date:%d/%m/%Y}", "day first") == read_date(f"{date:%m/%d/%Y}", "month first") == date


def test_a_date_is_read_back_on_a_computer_in_another_language():
    class German(datetime.date):
        def strftime(self, form):
            return super().strftime(form).replace("Dec", "Dez")

    assert f"{German(2026, 12, 3):%b}" == "Dez"
    assert read_date(day(German(2026, 12, 3))) == datetime.date(2026, 12, 3)
