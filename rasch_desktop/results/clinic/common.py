"""What the clinic's tables and figures share."""

import datetime

from rasch_desktop.scoring.instrument import Instrument, Item
from rasch_desktop.scoring.score import Kind
from rasch_desktop.scoring.visit import Visit
from rasch_desktop.scoring.wording import headline, interval

DAYS_A_YEAR = 365.25
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
"""Spelt out, since under Qt strftime and strptime follow the computer's language, and the window does not."""


def day(date: datetime.date) -> str:
    """With the month in words, which nobody can misread."""
    return f"{date.day} {month(date)}"


def month(date: datetime.date) -> str:
    return f"{MONTHS[date.month - 1][:3]} {date.year}"


def months_old(born: datetime.date, date: datetime.date) -> int:
    return 12 * (date.year - born.year) + date.month - born.month - (date.day < born.day)


def age(born: datetime.date, date: datetime.date) -> str:
    """In completed years and months."""
    months = months_old(born, date)
    return f"{months // 12} y {months % 12} m" if months >= 0 else ""


def item_title(instrument: Instrument, item: Item) -> str:
    """Without wording, the section is the only hint of what an item is about."""
    section = next((each.title for each in instrument.sections if each.id == item.section), "")
    return f"{section}: {item.name}" if section and not item.wording else item.title


def result(visit: Visit) -> str:
    """The score with its interval, or what stands in its place."""
    shown, between = headline(visit.instrument, visit.score), interval(visit.instrument, visit.score)
    if visit.score.kind == Kind.TOO_FEW:
        return "no score"
    return f"{shown} (95% interval {between})" if between else f"{shown} (a bound, not a score)"
