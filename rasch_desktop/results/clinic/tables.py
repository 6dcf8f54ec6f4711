"""A patient's visits, in tables that need no statistics to read."""

import datetime
from collections.abc import Iterable, Sequence

import numpy as np

from rasch_desktop.results.clinic.common import age, day, item_title, result
from rasch_desktop.results.prose import Paragraph, prose
from rasch_desktop.results.table import Field, Table, texts
from rasch_desktop.scoring.advice import goals, person_fit, unexpected
from rasch_desktop.scoring.change import Change, changes
from rasch_desktop.scoring.percentages import percentages
from rasch_desktop.scoring.score import Kind
from rasch_desktop.scoring.visit import Visit
from rasch_desktop.scoring.wording import headline, interval, note, number

INTERVAL = "The range in which the patient's true level most likely lies."
SE = "Standard error: the typical size of the measurement error."
ROUNDING = "Changes are worked out before the scores are rounded."
MOST_NAMED = 3


def summary_table(visit: Visit, earlier_visits: Sequence[Visit] = ()) -> Table:
    """The findings of one visit, in paragraphs."""
    instrument, answers, score = visit.instrument, visit.answers, visit.score
    tested = f"{score.answered} of {len(instrument.calibrated)} items"
    error = f"; standard error {number(instrument, score.se)}" if score.se else ""
    stated = "" if score.value is None else f"{result(visit)}, from {tested}{error}."
    paragraphs = [Paragraph(f"{instrument.name} score", f"{stated} {note(instrument, score)}".strip())]
    paragraphs += [
        Paragraph(f"Since {day(found.earlier.date)}", found.text)
        for found in changes(_by_date(earlier_visits), visit)
        if found
    ]
    surprises = [surprise.text for surprise in unexpected(instrument, answers, score)]
    if len(surprises) > MOST_NAMED:
        surprises[MOST_NAMED:] = [f"The item map marks {len(surprises) - MOST_NAMED} more."]
    paragraphs += [
        Paragraph("Pattern of answers", person_fit(instrument, answers, score).text),
        Paragraph("Worth checking", " ".join(surprises)),
    ]
    if found_percentages := percentages(instrument, answers):
        paragraphs.append(Paragraph(f"{instrument.percentages} total", f"{found_percentages.total:.1f}%"))
    return prose("visit_summary", f"Assessment of {day(visit.date)}", paragraphs)


def visits_table(visits: Sequence[Visit], born: datetime.date | None = None) -> Table:
    """Oldest first."""
    visits = _by_date(visits)
    fields = [_text("date", "Date", "The day of the assessment.", (day(v.date) for v in visits))]
    if born:
        fields.append(_text("age", "Age", "In years and months.", (age(born, v.date) for v in visits)))
    notes = []
    if len({visit.instrument.key for visit in visits}) > 1:
        fields.append(_text("instrument", "Instrument", "And its version.", _versions(visits)))
        notes.append("Scores from different instruments, versions or calibrations cannot be compared.")
    fields += [
        _text("score", "Score", "As issued.", (headline(v.instrument, v.score) for v in visits)),
        _text("se", "SE", SE, (number(v.instrument, v.score.se) for v in visits)),
        _text("interval", "95% interval", INTERVAL, (interval(v.instrument, v.score) for v in visits)),
        Field(
            "answered", "Items", "Answers that count.", np.array([v.score.answered for v in visits], int), 0
        ),
    ]
    kinds = {visit.score.kind for visit in visits}
    if kinds & {Kind.AT_MOST, Kind.AT_LEAST}:
        notes.append(
            "“At most” and “at least” are 95% bounds, not scores: all answers were lowest, or all highest."
        )
    if kinds & {Kind.FLOOR, Kind.CEILING}:
        notes.append("At the lowest or highest possible score, the true level may lie beyond the scale.")
    if Kind.TOO_FEW in kinds:
        notes.append("No score: too few items were tested.")
    return Table("visits", "Assessments", tuple(fields), tuple(notes))


def change_table(visits: Sequence[Visit]) -> Table:
    """Each visit against the previous one, and the latest visit on each instrument against the first."""
    visits = _by_date(visits)
    latest = {visit.instrument.id: visit for visit in visits}
    found: list[Change] = []
    for n, visit in enumerate(visits):
        previous, first = changes(visits[:n], visit)
        found += filter(None, (previous, first if visit is latest[visit.instrument.id] else None))
    sizes = (number(c.later.instrument, c.difference, "+") for c in found)
    fields = [
        _text("from", "From", "The earlier assessment.", (day(c.earlier.date) for c in found)),
        _text("to", "To", "The later assessment.", (day(c.later.date) for c in found)),
        _text("change", "Change", "The later score less the earlier.", sizes),
        _text(
            "interval",
            "95% interval",
            "The range in which the true change most likely lies.",
            map(_range, found),
        ),
        _text(
            "verdict",
            "Finding",
            "Higher or lower: by more than measurement error.",
            (str(c.verdict) for c in found),
        ),
    ]
    if len(latest) > 1:
        fields.insert(
            0,
            _text("instrument", "Instrument", "What was measured.", (c.later.instrument.name for c in found)),
        )
    notes = [
        "“Higher” and “Lower” mean by more than measurement error: the interval leaves out zero. Whether a change "
        "matters to the patient is a clinical judgement.",
        ROUNDING,
        *dict.fromkeys(c.text for c in found if c.difference is None and not c.exceeds_error),
    ]
    return Table("change", "Change", tuple(fields), tuple(notes))


def goals_table(visit: Visit) -> Table:
    instrument = visit.instrument
    found = goals(instrument, visit.answers, visit.score)
    level = "The score at which half of all patients reach it."
    fields = (
        _text("item", "Item", "The task or question.", (item_title(instrument, goal.item) for goal in found)),
        _text("answer", "Now", "The answer at this visit.", (goal.answer or "not tested" for goal in found)),
        _text("target", "Goal", "The answer to aim for.", (goal.target for goal in found)),
        Field("level", "Typical at score", level, np.array([g.level for g in found]), instrument.decimals),
    )
    side = "above" if instrument.higher_is_better else "below"
    about = (
        f"The steps just {side} the present score, nearest first. Half of all patients with the score shown "
        "reach the goal. Choose those that matter to the patient."
    )
    if not found:
        about = (
            "Goals need a score."
            if visit.score.value is None
            else f"No step is left {side} the present score."
        )
    return Table("goals", "Candidate goals", fields, (about,))


def sections_table(visit: Visit) -> Table | None:
    """None where the visit has no percentages."""
    if not (found := percentages(visit.instrument, visit.answers)):
        return None
    parts = found.sections
    points = [f"{part.points} of {part.possible}" for part in parts]
    skipped = [part.not_tested for part in parts]
    percent = np.array([*(part.percent for part in parts), found.total])
    fields = (
        _text(
            "section", "Section", "A group of items.", [*(part.section.heading for part in parts), "Total"]
        ),
        _text("points", "Points", "The sum of the answers.", [*points, ""]),
        Field("not_tested", "Not tested", "Items counted as 0.", np.array([*skipped, sum(skipped)]), 0),
        Field("percent", "Per cent", "Of the possible points.", percent, 1),
    )
    about = (
        "Here an item that was not tested counts as 0. The total is the mean of the sections' percentages."
    )
    return Table("sections", f"{visit.instrument.percentages} percentages", fields, (about,))


def _text(name: str, heading: str, meaning: str, values: Iterable[str]) -> Field:
    return Field(name, heading, meaning, texts(values))


def _by_date(visits: Sequence[Visit]) -> list[Visit]:
    return sorted(visits, key=lambda visit: visit.date)


def _versions(visits: list[Visit]) -> list[str]:
    """Titles that also tell apart calibrations which share a version."""
    seen: dict[str, list[str]] = {}
    titles = []
    for instrument in (visit.instrument for visit in visits):
        keys = seen.setdefault(instrument.title, [])
        keys += [instrument.key] * (instrument.key not in keys)
        place = keys.index(instrument.key)
        titles.append(instrument.title + f", calibration {place + 1}" * bool(place))
    return titles


def _range(found: Change) -> str:
    lower, upper = (number(found.later.instrument, end, "+") for end in (found.lower, found.upper))
    if lower and upper:
        return f"{lower} to {upper}"
    return f"{lower} or more" if lower else f"{upper} or less" if upper else ""
