"""The report for a patient's chart: the findings on one page, the item map on a second."""

import datetime
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from rasch_desktop.errors import Refusal
from rasch_desktop.export.printing import (
    GUTTER,
    NAVY,
    PAPERS,
    PROGRAM,
    TINT,
    Block,
    as_pdf,
    as_picture,
    typesetting,
)
from rasch_desktop.files import replacing
from rasch_desktop.records.entries import Assessment, Patient
from rasch_desktop.results.clinic import tables
from rasch_desktop.results.clinic.common import age, day
from rasch_desktop.results.clinic.item_map import item_map
from rasch_desktop.results.clinic.progress import progress
from rasch_desktop.results.figure import Figure
from rasch_desktop.results.page import Area
from rasch_desktop.results.styles import GREY
from rasch_desktop.results.table import Table
from rasch_desktop.scoring import wording
from rasch_desktop.scoring.visit import Visit

MARGIN, FOOT = 52, 62
SPACE = 12
MOST_VISITS, MOST_MAP_ROWS = 5, 88


@dataclass(frozen=True, repr=False)
class _Case:
    patient: Patient
    assessment: Assessment
    earlier: list[Visit]
    """On the same instrument, in any version."""

    @classmethod
    def of(cls, patient: Patient, assessments: Sequence[Assessment], shown: Assessment | None) -> "_Case":
        if not (assessments or shown):
            raise Refusal("There is no assessment to report yet.")

        def order(one: Assessment) -> tuple[datetime.date, float]:
            return one.visit.date, one.id or math.inf

        shown = shown or max(assessments, key=order)
        if shown.withdrawn:
            raise Refusal("That assessment was withdrawn, so it cannot be reported.")
        earlier = [
            one.visit
            for one in sorted(assessments, key=order)
            if order(one) < order(shown)
            and not one.withdrawn
            and not (one.id and one.id == shown.id)
            and one.visit.instrument.id == shown.visit.instrument.id
        ]
        return cls(patient, shown, earlier)

    @property
    def visit(self) -> Visit:
        return self.assessment.visit

    @property
    def title(self) -> str:
        return f"{self.visit.instrument.name} assessment report"


def save_patient_report(
    path: Path,
    patient: Patient,
    assessments: Sequence[Assessment],
    shown: Assessment | None = None,
    paper: str = "A4",
) -> None:
    """A PDF about `shown`, which need not be saved, or else the latest assessment. Later ones are left out."""
    case = _Case.of(patient, assessments, shown)
    with replacing(path) as scratch, typesetting():
        scratch.write_bytes(as_pdf(_pages(case, paper), case.title))


def report_images(
    patient: Patient,
    assessments: Sequence[Assessment],
    shown: Assessment | None = None,
    paper: str = "A4",
    dpi: float = 300,
) -> list[bytes]:
    """The same pages as PNG pictures, margins included, for printing."""
    case = _Case.of(patient, assessments, shown)
    with typesetting():
        return [as_picture(page, dpi) for page in _pages(case, paper)]


def _pages(case: _Case, paper: str) -> list[Block]:
    paper_width, paper_height = PAPERS[paper]
    width, height = paper_width - 2 * MARGIN, paper_height - MARGIN - FOOT
    # A full page is set in smaller type rather than cut.
    scale = 1.0
    while (excess := (findings := _findings(case, width / scale)).height * scale / height) > 1:
        scale /= max(excess**0.7, 1.01)  # Less than in proportion, since smaller type also takes fewer lines.
    bodies = [(scale, findings)]
    bodies += [(1, _map_page(case, part, width, height)) for part in _map_parts(case.visit)]
    pages = []
    for number, (scale, body) in enumerate(bodies, 1):
        foot = _foot(case, width, f"Page {number} of {len(bodies)}")
        parts = [(MARGIN, MARGIN, scale, body), (MARGIN, paper_height - FOOT + 8, 1, foot)]
        pages.append(Block(paper_width, paper_height, parts=list(parts)))
    return pages


def _foot(case: _Case, width: float, page: str) -> Block:
    """Every page says whose it is, in case they are parted."""
    patient = case.patient
    who = (patient.number, f"born {day(patient.born)}" if patient.born else "", patient.name)
    left = Block(width - 260 - GUTTER).note(" · ".join(filter(None, who)), most=1)
    right = Block(260).note(f"Confidential · {day(case.visit.date)} · {page}")
    right.texts = [text._replace(x=right.width, align="right") for text in right.texts]
    return Block(width).rule().gap(4).row(left, right)


def _findings(case: _Case, width: float) -> Block:
    visit, instrument = case.visit, case.visit.instrument
    page = Block(width).text(case.title, 21, NAVY, bold=True, most=2).gap(3).rule(NAVY.light, 1.6).gap(8)
    page.row(_who(case, width)).gap(SPACE).row(_result(case, width)).gap(6)
    summary = tables.summary_table(visit, case.earlier)
    paragraphs = list(zip(summary["topic"], summary["text"], strict=True))[1:]
    for topic, text in [*paragraphs, ("Notes", case.assessment.notes)]:
        if text.strip():
            body = Block(width - 130 - GUTTER).text(text, most=6)
            page.gap(4).row(Block(130).text(topic, bold=True, most=2), body)
    if case.earlier:
        page.gap(SPACE).row(_progress(case, width))
    if shown := list(filter(None, (tables.goals_table(visit), tables.sections_table(visit)))):
        share = (width - 2 * GUTTER * (len(shown) - 1)) / len(shown)
        page.gap(SPACE).row(*(_titled(table, share) for table in shown), gutter=2 * GUTTER)
    page.gap(SPACE).heading("About the instrument")
    page.note(
        f"{instrument.title}. {instrument.population and 'For: '}{instrument.population} {instrument.notes}",
        8,
    )
    return page.note(instrument.citation, 4).note(
        f"Report made on {day(datetime.date.today())} with {PROGRAM}."
    )


def _who(case: _Case, width: float) -> Block:
    patient, assessment, date = case.patient, case.assessment, case.visit.date
    amended = assessment.saved.date() if assessment.corrected and assessment.saved else None

    def entry(label: str, value: str, share: float, size: int = 12) -> Block:
        """What is not known is left as a line to write on."""
        block = Block((width - 2 * GUTTER) * share).note(label)
        return block.text(value, size, bold=size > 12, most=4) if value else block.gap(15).rule()

    born = f"{day(patient.born)} (aged {age(patient.born, date)})" if patient.born else ""
    return (
        Block(width)
        .row(
            entry("Patient", patient.name, 0.7 + GUTTER / (width - 2 * GUTTER), 15),
            entry("Record number", patient.number, 0.3, 15),
        )
        .gap(5)
        .row(
            entry("Date of birth", born, 0.35),
            entry("Assessed", day(date) + (f" (corrected {day(amended)})" if amended else ""), 0.35),
            entry("Assessor", assessment.assessor, 0.3),
        )
    )


def _result(case: _Case, width: float) -> Block:
    instrument, score = case.visit.instrument, case.visit.score
    kind = "score" if score.value is not None else "result"
    left = Block(200).text(f"{instrument.name} {kind}", colour=GREY, most=3)
    left.text(wording.headline(instrument, score), 28, NAVY, bold=True)
    right = Block(width - left.width - 3 * GUTTER - 8)
    facts = [f"{score.answered} of {len(instrument.calibrated)} items tested"]
    if score.value is not None:
        right.text(f"95% interval {wording.interval(instrument, score)}", 14, bold=True).gap(2).text(
            tables.INTERVAL
        )
        facts.append(f"standard error {wording.number(instrument, score.se)}")
    if instrument.limits:
        facts.append("scale from {:g} to {:g}".format(*instrument.limits))
    right.text(wording.note(instrument, score)).text(" · ".join(facts), colour=GREY)
    box = Block(width).gap(10).row(left, right, left=GUTTER + 4).gap(10)
    box.fills += [(Area(0, 0, width, box.height), TINT), (Area(0, 0, 4, box.height), NAVY.light)]
    return box


def _progress(case: _Case, width: float) -> Block:
    visits = [*case.earlier, case.visit]
    chart, table = progress(visits), tables.visits_table(visits, case.patient.born)
    chart = replace(
        chart, panels=tuple(replace(panel, x=replace(panel.x, label="")) for panel in chart.panels)
    )
    block = Block(width).heading(chart.title).figure(chart, 110 + 100 * min(len(chart.panels), 3))
    block.table(table, range(len(table))[-MOST_VISITS:])
    cut = [f"The table gives the last {MOST_VISITS} of {len(table)} visits."] * (len(table) > MOST_VISITS)
    return block.note(" ".join([*chart.notes, *table.notes, tables.ROUNDING, *cut]))


def _titled(table: Table, width: float) -> Block:
    return Block(width).heading(table.title).table(table, range(len(table))).note(" ".join(table.notes))


def _map_parts(visit: Visit) -> Iterator[Figure]:
    """None without a result to place. A long instrument takes more pages, rather than type too small to read."""
    if visit.score.needed:
        return
    whole = item_map(visit)
    [panel], rows = whole.panels, len(visit.instrument.calibrated)
    if rows <= MOST_MAP_ROWS:
        yield whole
        return
    for part in reversed(np.array_split(np.arange(rows), math.ceil(rows / MOST_MAP_ROWS))):
        y = replace(panel.y, limits=(part[0] - 0.5, part[-1] + 0.5))
        yield replace(whole, panels=(replace(panel, y=y, height=panel.height * len(part) / rows),))


def _map_page(case: _Case, figure: Figure, width: float, height: float) -> Block:
    notes = Block(width).note(" ".join(figure.notes), most=12)
    page = Block(width).heading(figure.title)
    return page.figure(figure, height - page.height - notes.height).row(notes)
