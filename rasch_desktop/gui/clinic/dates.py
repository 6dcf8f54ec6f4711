"""Dates as people write them. One that can be read two ways is never guessed."""

import datetime
import re
from contextlib import suppress
from typing import Literal

from rasch_desktop.errors import Refusal
from rasch_desktop.results.clinic.common import MONTHS, day

Order = Literal["day first", "month first"]
HINT = "Such as 2024-03-25 or 25 Mar 2024"

_TIME = re.compile(r"[ T]+\d\d?:\d\d.*$")
_EARLIEST_YEAR = 1880


def readings(text: str) -> dict[Order, datetime.date]:
    """The date that the text means under each order. The year needs all four digits."""
    plain = _TIME.sub("", text.strip()).lower()
    for number, month in enumerate(MONTHS, 1):
        for pattern in (r"(\d\d?)\W*(?:{})\W*(\d{{4}})", r"(?:{})\W*(\d\d?)\W+(\d{{4}})"):
            if found := re.fullmatch(pattern.format(f"{month}|{month[:3]}".lower()), plain):
                plain = f"{found[2]}-{number}-{found[1]}"
    parts: dict[Order, tuple[str, ...]] = {}
    if found := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", plain):
        parts = {"day first": found.groups(), "month first": found.groups()}
    elif found := re.fullmatch(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})", plain):
        parts = {"day first": found.group(3, 2, 1), "month first": found.group(3, 1, 2)}
    dates = {}
    for order, numbers in parts.items():
        with suppress(ValueError):
            dates[order] = datetime.date(*map(int, numbers))
    return {order: date for order, date in dates.items() if date.year >= _EARLIEST_YEAR}


def needs_order(text: str) -> bool:
    return len(set(readings(text).values())) > 1


def read_date(text: str, order: Order | None = None) -> datetime.date:
    dates = sorted({date for its, date in readings(text).items() if order in (its, None)})
    if not dates:
        raise Refusal(f"“{text.strip()}” is not a date. Write it like 2024-03-25 or 25 Mar 2024.")
    if len(dates) > 1:
        either = " or ".join(map(day, dates))
        raise Refusal(f"“{text.strip()}” could be {either}. Write it in one of those ways.")
    return dates[0]
