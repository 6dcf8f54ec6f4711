"""Assessors' response curves, and abilities against raw means."""

from dataclasses import replace

import numpy as np

from rasch_desktop.data.responses import PERSONS
from rasch_desktop.diagnostics.raters.averages import observed_averages
from rasch_desktop.errors import Refusal
from rasch_desktop.models.assessors import ASSESSORS
from rasch_desktop.models.graded import Graded
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.figure import Axis, Figure, Line, Link, Panel, Points
from rasch_desktop.results.plots.common import measure_axis, number, span
from rasch_desktop.results.plots.curves import SAMPLES
from rasch_desktop.results.styles import PERSON, series
from rasch_desktop.results.table import Table

WORDS = {"person": "learner", "item": "assignment", "rater": "assessor", "answer": "rating"}


def in_course_words(text: str) -> str:
    for general, own in WORDS.items():
        text = text.replace(general, own).replace(general.title(), own.title())
    return text


def reworded(figure: Figure | Table) -> Figure:
    """A general figure in a course's words. The user's own names, in labels and read-outs, stay."""
    assert isinstance(figure, Figure)
    panels = tuple(
        replace(
            panel,
            title=in_course_words(panel.title),
            x=replace(panel.x, label=in_course_words(panel.x.label)),
            marks=tuple(replace(mark, name=in_course_words(mark.name)) for mark in panel.marks),
        )
        for panel in figure.panels
    )
    notes, narrowed = tuple(map(in_course_words, figure.notes)), figure.narrowed
    figure = replace(figure, title=in_course_words(figure.title), panels=panels, notes=notes)
    return replace(figure, narrowed=lambda width: reworded(narrowed(width))) if narrowed else figure


def assessor_curves(analysis: Analysis, assessor: int) -> Figure:
    fit = analysis.fit
    assert fit.assessors
    name, own = fit.responses.facets[ASSESSORS].labels[assessor], fit.assessors.thresholds
    if not fit.facets[ASSESSORS].regular[assessor]:
        raise Refusal(f"{name} gave no ratings.")
    limits = span(own, margin=2.5)
    theta = np.linspace(*limits, SAMPLES)
    x = fit.scale.measure(theta)
    chance = Graded.from_thresholds([own[assessor][np.isfinite(own[assessor])]], np.ones(1)).probabilities(
        theta, 0
    )
    codes = [fit.responses.codes[0][k] for k in np.flatnonzero(fit.responses.category_counts.sum(0))]

    def curve(k: int) -> Line:
        return Line(
            x,
            chance[:, k],
            style=series(k),
            name=codes[k],
            hover=lambda n: f"Rating {codes[k]}\nChance {chance[n, k]:.0%} at {number(x[n])}",
        )

    panel = Panel(
        measure_axis(fit.scale, limits, "Ability"),
        Axis("Probability", (0, 1.03)),
        tuple(map(curve, range(len(codes)))),
        name,
    )
    note = "For an assignment with slope 1 and difficulty 0. A stricter assessor's curves lie further right."
    return Figure("assessor_curves", "Assessor's response curves", (panel,), (note,))


def ability_against_mean(analysis: Analysis) -> Figure:
    fit = analysis.fit
    learners = np.flatnonzero(fit.persons.regular)
    x, ability = observed_averages(fit.responses, PERSONS)[learners], fit.persons.measure[learners]
    y = fit.scale.measure(ability)
    points = Points(
        x,
        y,
        style=PERSON,
        link=Link(PERSONS, learners),
        hover=lambda n: (
            f"{fit.responses.persons.labels[learners[n]]}\nRaw mean {number(x[n])}, ability {number(y[n])}"
        ),
    )
    panel = Panel(
        Axis("Raw mean rating", span(x, margin=0.15)),
        measure_axis(fit.scale, span(ability), "Ability"),
        (points,),
    )
    note = "A learner above the others with the same raw mean had stricter assessors or harder assignments."
    return Figure("ability_against_mean", "Ability against raw mean", (panel,), (note,))
