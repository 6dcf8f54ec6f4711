import datetime

import numpy as np
import pytest

from rasch_desktop.export.figures import figure_png
from rasch_desktop.results.clinic import tables
from rasch_desktop.results.clinic.common import age
from rasch_desktop.results.clinic.item_map import item_map
from rasch_desktop.results.clinic.progress import progress
from rasch_desktop.results.figure import Labels, Points, Rule
from rasch_desktop.results.lettering import SIZE
from rasch_desktop.results.page import arrange
from rasch_desktop.scoring.instrument import Item
from rasch_desktop.scoring.publish import new_instrument
from tests.scoring.forms import GMFM, IDS, typical, visit, with_total

BORN = datetime.date(2021, 3, 31)
BOUND = visit(dict.fromkeys(IDS[20:35], "0"), -400)
WORDS = new_instrument(
    "R&D <b>",
    [
        Item("=1+1", ("never", "often", "always"), (-1.0, 1.0)),
        Item("gap", ("1", "2", "3", "4"), (0.0, 0.5), (0, 1, 1, 3), wording="A long sentence, " * 20),
        Item("one", ("no", "yes"), (2.0,)),
    ],
    shrinkage=0.9,
)


def named(figure):
    return {mark.name: mark for mark in figure.legend}


def test_the_map_circles_each_answer_in_its_own_row():
    answers = typical(55) | {"21": "0", "53": "NT"}
    now = visit(answers)
    figure = item_map(now, order="form")
    (panel,), marks = figure.panels, named(figure)
    ids = [name.split(": Item ")[1] for _, name in panel.y.ticks]
    assert ids == IDS[::-1]
    numerals = next(mark for mark in panel.marks if isinstance(mark, Labels))
    at = dict(zip(zip(numerals.x, numerals.y, strict=True), numerals.texts, strict=True))
    circles = marks["Answer given"]
    circled = {ids[int(y)]: at[x, y] for x, y in zip(circles.x, circles.y, strict=True)}
    assert circled | {"53": "NT"} == answers
    assert [ids[int(y)] for y in marks["Unexpected answer"].y] == ["21"]
    assert (marks["Candidate goal"].x > now.score.value).all()
    assert [mark.at for mark in panel.marks if isinstance(mark, Rule)] == [now.score.value]


def test_two_visits_share_a_map_only_on_one_calibration():
    before, now = visit(typical(45), -200), visit(typical(55))
    differing = sum(before.answers[id] != now.answers[id] for id in IDS)
    assert len(named(item_map(now, before))["Earlier answer, if different"].x) == differing
    apart = item_map(now, visit(typical(45), -200, GMFM.edited(version="0")))
    assert named(apart).keys() == named(item_map(now)).keys()
    assert "not compared" in apart.notes[0]


def test_66_items_with_long_wording_fit_a4_at_seven_points():
    worded = GMFM.with_wording(dict.fromkeys(IDS, "Words that run on and on " * 6))
    page = arrange(item_map(visit(typical(55), 0, worded), visit(typical(45), -200, worded)))
    title_and_notes, points_a_mm = 100, 72 / 25.4
    assert SIZE * min(180 / page.width, 267 / (page.height + title_and_notes)) * points_a_mm >= 7


def test_progress_keeps_bounds_and_versions_apart():
    visits = [visit(typical(55)), BOUND, visit({}, -300), visit(typical(57), 90, GMFM.edited(version="2"))]
    figure = progress(visits, BORN)
    scores, bounds = (mark for mark in figure.panels[0].marks if isinstance(mark, Points))
    assert (scores.x, scores.y) == (pytest.approx([3.77], abs=0.01), [visits[0].score.value])
    assert np.ravel(scores.y_interval).tolist() == [visits[0].score.lower, visits[0].score.upper]
    assert (bounds.y, bounds.name) == ([BOUND.score.upper], "At most (a bound, not a score)")
    assert [panel.title for panel in figure.panels] == ["GMFM-66 (version 1)", "GMFM-66 (version 2)"]
    assert "1 visit with too few items" in figure.notes[-1]


@pytest.mark.parametrize("days", [0, 20, 70, 100, 400, 9000])
def test_any_span_of_dates_has_a_few_ticks(days):
    assert 2 <= len(progress([visit(typical(50)), visit(typical(50), days)]).panels[0].x.ticks) <= 8


def test_tables_of_visits_and_change():
    visits = [BOUND, visit(with_total(60), -100), visit(with_total(100))]
    assert tables.visits_table(visits[::-1], BORN)["score"].tolist() == ["at most 36.9", "42.0", "50.1"]
    found = tables.change_table(visits)
    assert found["from"].tolist() == ["3 Dec 2023", "28 Sep 2024", "3 Dec 2023"]
    assert found["change"].tolist() == ["", "+8.1", ""]
    assert found["interval"][1:].tolist() == ["+4.9 to +11.3", "+10.9 or more"]
    assert [age(BORN, datetime.date(2022, 3, day)) for day in (30, 31)] == ["0 y 11 m", "1 y 0 m"]


@pytest.mark.parametrize(
    "now",
    [
        visit({}),
        BOUND,
        visit(with_total(0)),
        visit({str(n): "3" for n in range(1, 89)}),
        visit({"=1+1": "often", "gap": "3"}, 0, WORDS),
        visit({"one": "yes"}, 0, WORDS),
    ],
)
def test_awkward_visits_go_through_every_output(now):
    for figure in (item_map(now), progress([now])):
        assert figure_png(figure).startswith(b"\x89PNG")
    single = (tables.summary_table, tables.goals_table, tables.sections_table)
    built = [build(now) for build in single] + [tables.visits_table([now]), tables.change_table([now])]
    for table in filter(None, built):
        shown = " ".join(field.text(row) for field in table.fields for row in range(len(table)))
        assert "nan" not in shown
        assert "None" not in shown


def test_a_circle_holds_the_answer_given_even_if_it_is_merged():
    (panel,) = item_map(visit({"=1+1": "often", "gap": "3"}, 0, WORDS), order="form").panels
    numerals = next(mark for mark in panel.marks if isinstance(mark, Labels))
    assert {text for text, y in zip(numerals.texts, numerals.y, strict=True) if y == 1} == {"1", "3", "4"}
