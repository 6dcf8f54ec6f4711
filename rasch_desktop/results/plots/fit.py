"""Fit against measure."""

from dataclasses import replace

import numpy as np

from rasch_desktop.arrays import Floats
from rasch_desktop.data.responses import ITEMS, PERSONS
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.figure import Axis, Figure, Link, Mark, Panel, Points, Rule
from rasch_desktop.results.lettering import shortened
from rasch_desktop.results.plots.common import left_out, measure_axis, number, span
from rasch_desktop.results.plots.scatter import point_names
from rasch_desktop.results.styles import ITEM, PERSON, REFERENCE, Style

WIDTH, HEIGHT = 420, 370
MOST_NAMES = 15
NOTE = (
    "A mean square of 1 is what the model expects. Above it, answers are less predictable than expected; "
    "below it, more so. Infit stresses answers near the measure, and outfit surprises far from it."
)


def item_fit(analysis: Analysis) -> Figure:
    return fit_figure(analysis, ITEMS, "item", ITEM, MOST_NAMES)


def person_fit(analysis: Analysis) -> Figure:
    count = len(analysis.fit.responses.persons)
    style = replace(PERSON, size=6, opacity=0.55) if count < 2000 else replace(PERSON, size=4, opacity=0.5)
    return fit_figure(analysis, PERSONS, "person", style, 6)


def fit_figure(analysis: Analysis, facet: int, noun: str, style: Style, most_names: int) -> Figure:
    fit, statistics = analysis.fit, analysis.fit_statistics[facet]
    labels, logits = fit.responses.facets[facet].labels, fit.facets[facet].measure
    shown = np.flatnonzero(np.isfinite(logits + statistics.infit + statistics.outfit))
    x, infit, outfit = fit.scale.measure(logits[shown]), statistics.infit[shown], statistics.outfit[shown]
    across = measure_axis(fit.scale, span(logits[shown]), f"{noun.capitalize()} measure")
    low, high = span(infit, outfit, np.array([0.7, 1.3]), margin=0)
    up = Axis("Mean square", (max(0, low - 0.05 * (high - low)), high + 0.05 * (high - low)))

    def about(n: int) -> str:
        squares = f"Infit {number(infit[n])}, outfit {number(outfit[n])}"
        return f"{labels[shown[n]]}\nMeasure {number(x[n])}\n{squares}"

    def panel(y: Floats, title: str) -> Panel:
        marks: list[Mark] = [
            Rule("y", 1, style=REFERENCE),
            Points(x, y, style=style, hover=about, link=Link(facet, shown)),
        ]
        # Only the furthest are sorted: there may be a million persons.
        gap, place = -abs(y - 1), min(most_names, len(y)) - 1
        far = np.flatnonzero(gap <= np.partition(gap, place)[place]) if len(y) else shown
        furthest = far[np.argsort(gap[far], kind="stable")[:most_names]]
        names = {n: shortened(labels[shown[n]]) for n in furthest.tolist()}
        marks += point_names(x, y, names, across, up, WIDTH, HEIGHT)
        return Panel(across, up, tuple(marks), title, WIDTH, HEIGHT)

    notes = (
        NOTE,
        f"The {noun}s furthest from 1 are named where there is room.",
        *left_out(
            len(labels), len(shown), noun, "with an extreme score or no measure, for which fit is undefined"
        ),
    )
    panels = panel(infit, "Infit"), panel(outfit, "Outfit")
    return Figure(
        f"{noun}_fit", f"{noun.capitalize()} measure against fit", panels, notes, 2, "y", rigid=True
    )
