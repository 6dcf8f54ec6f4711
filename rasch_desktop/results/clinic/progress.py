"""A patient's scores over time."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rasch_desktop.arrays import Floats
from rasch_desktop.errors import Refusal
from rasch_desktop.results.clinic.common import DAYS_A_YEAR, age, day, month, result
from rasch_desktop.results.figure import Axis, Figure, Labels, Line, Mark, Panel, Points
from rasch_desktop.results.lettering import text_width
from rasch_desktop.results.plots.common import span
from rasch_desktop.results.styles import AMBER, BLUE, Style
from rasch_desktop.scoring.score import Kind
from rasch_desktop.scoring.visit import Visit
from rasch_desktop.scoring.wording import headline
from rasch_desktop.words import counted

WIDTH, HEIGHT = 700, 280
MOST_TICKS = 7
SCORE = Style(BLUE, size=9)


def progress(visits: Sequence[Visit], born: datetime.date | None = None) -> Figure:
    """Over age if `born` is given, otherwise over date. Each version of an instrument has a panel of its own."""
    if not visits:
        raise Refusal("There is no assessment to show yet.")
    visits = sorted(visits, key=lambda visit: visit.date)
    days = np.array([visit.date.toordinal() for visit in visits], float)
    first, last = span(days, margin=max(10, np.ptp(days) / 9))
    if born:
        when = (days - born.toordinal()) / DAYS_A_YEAR
        x = Axis(
            "Age (years)", ((first - born.toordinal()) / DAYS_A_YEAR, (last - born.toordinal()) / DAYS_A_YEAR)
        )
    else:
        when, x = days, Axis("Date", (first, last), _date_ticks(first, last))
    keys = np.array([visit.instrument.key for visit in visits])
    versions = [np.flatnonzero(keys == key) for key in dict.fromkeys(keys)]
    panels = [_panel([visits[n] for n in own], when[own], x, born) for own in versions]
    notes = ["Each bar is a 95% interval: the range in which the patient's true level most likely lies."]
    if len(panels) > 1:
        panels = [
            replace(panel, title=visits[own[0]].instrument.title, height=HEIGHT * 0.6)
            for panel, own in zip(panels, versions, strict=True)
        ]
        notes.append("The panels differ in instrument or calibration, so their scores cannot be compared.")
    if unscored := sum(visit.score.kind == Kind.TOO_FEW for visit in visits):
        notes.append(f"Not shown: {counted(unscored, 'visit')} with too few items for a score.")
    return Figure("progress", "Progress", tuple(panels), tuple(notes), shared="x")


def _panel(visits: list[Visit], when: Floats, x: Axis, born: datetime.date | None) -> Panel:
    instrument = visits[-1].instrument
    value, lower, upper = np.array([(v.score.value, v.score.lower, v.score.upper) for v in visits], float).T
    known = np.concatenate([lower, upper])
    if np.isnan(known).all():
        known = instrument.reported(
            instrument.family.thresholds if instrument.model == "pcm" else instrument.landmarks
        )
    # At least three logits, or noise would fill the panel and look like change.
    low, high = span(known, margin=0)
    low, high = span(known, margin=max((high - low) / 8, (3 * instrument.unit - (high - low)) / 2))
    kinds = np.array([visit.score.kind for visit in visits])
    level = np.select([kinds == Kind.AT_MOST, kinds == Kind.AT_LEAST], [upper, lower], value)

    def points(chosen: np.ndarray, style: Style, name: str) -> list[Mark]:
        def about(n: int) -> str:
            visit = visits[np.flatnonzero(chosen)[n]]
            return f"{day(visit.date)}{f', age {age(born, visit.date)}' if born else ''}\n{result(visit)}"

        bars = np.nan_to_num(lower[chosen], nan=low), np.nan_to_num(upper[chosen], nan=high)
        mark = Points(when[chosen], level[chosen], y_interval=bars, style=style, name=name, hover=about)
        return [mark] if chosen.any() else []

    scored, shown = ~np.isnan(value), ~np.isnan(level)
    marks: list[Mark] = [Line(when[shown], value[shown], style=replace(SCORE, opacity=0.45))]
    marks += points(scored, SCORE, "Score with 95% interval")
    marks += points(
        kinds == Kind.AT_MOST, Style(AMBER, symbol="wedge", size=11), "At most (a bound, not a score)"
    )
    marks += points(
        kinds == Kind.AT_LEAST, Style(AMBER, symbol="triangle", size=11), "At least (a bound, not a score)"
    )
    # From the latest back, label those that have room before the next visit.
    across = (when - x.limits[0]) / (x.limits[1] - x.limits[0]) * WIDTH
    room = np.diff(across[shown], append=np.inf)
    texts = {n: headline(instrument, visits[n].score) for n in np.flatnonzero(shown)}
    fits = [n for n, gap in zip(texts, room, strict=True) if gap > text_width(texts[n]) + 14]
    # Clear of the line that leaves for the next visit.
    rising = np.append(np.diff(value[shown]) > 0, False)[np.searchsorted(list(texts), fits)]
    nudge = np.where(rising, -9, 9) * (high - low) / HEIGHT
    marks.append(Labels(when[fits], level[fits] + nudge, [texts[n] for n in fits]))
    return Panel(x, Axis(f"{instrument.name} score", (low, high)), tuple(marks), "", WIDTH, HEIGHT)


def _date_ticks(first: float, last: float) -> tuple[tuple[float, str], ...]:
    """Weeks, or the first days of round months."""
    start, end = (datetime.date.fromordinal(int(np.clip(n, 1, 3_652_059))) for n in (first, last))
    if last - first < 95:
        days = range(start.toordinal() + 3, end.toordinal(), 7 if last - first < 48 else 14)
        return tuple((n, day(datetime.date.fromordinal(n))) for n in days)
    months = range(12 * start.year + start.month, 12 * end.year + end.month)
    step = next(s for s in (1, 2, 3, 6, 12, 24, 60, 120, 600, 24000) if len(months) <= MOST_TICKS * s)
    dates = [datetime.date(n // 12, n % 12 + 1, 1) for n in months if n % step == 0]
    return tuple((date.toordinal(), month(date) if step < 12 else str(date.year)) for date in dates)
