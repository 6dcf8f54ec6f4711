"""Test-free measurement: do different items give the same measures?"""

from dataclasses import replace

import numpy as np

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.data.responses import PERSONS
from rasch_desktop.diagnostics.fairness import item_subsets
from rasch_desktop.diagnostics.inference import icc, icc_interval
from rasch_desktop.diagnostics.validity.halves import measures_on
from rasch_desktop.models.normal import Z_95
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.fairness import shared
from rasch_desktop.results.fairness.marks import SIDE, crowd, identity_band, only_a_message, some
from rasch_desktop.results.figure import Axis, Figure, Labels, Line, Link, Mark, Panel, Points, Rule
from rasch_desktop.results.plots.common import measure_axis, number, span
from rasch_desktop.results.styles import BLUE, FLAGGED, REFERENCE, Style
from rasch_desktop.results.table import Field, Table, texts
from rasch_desktop.words import counted

TARGETS = (0.95, 0.9, 0.8, 0.98, 0.99)
TOO_FEW = "Fewer than three persons answered items in both halves."
HALVES = (
    "The items are put in order of difficulty and dealt to the two halves in turn. Measures are Warm's estimates, "
    "with the items held at their present values; the ICC is one-way."
)
SUBSETS = (
    f"For each number of items, {item_subsets.REPLICATES} random sets each measure {item_subsets.PERSONS_EACH} "
    "persons simulated from the fitted model, spread as this sample is. The ICC (one-way) is between their true and "
    "maximum-likelihood measures. Well-chosen items do better than random ones; misfitting items do worse."
)


@shared.once
def _halves(analysis: Analysis) -> tuple[Ints, Floats, Floats]:
    """The persons measured by both halves; their measures and errors, as halves × persons."""
    fit = analysis.fit
    found = [measures_on(fit, shared.rows(analysis), items) for items in item_subsets.alternate_halves(fit)]
    measures, se = np.array([half.measure for half in found]), np.array([half.se for half in found])
    persons = np.flatnonzero(np.isfinite(measures).all(0))
    return persons, measures[:, persons], se[:, persons]


def _agreement(measures: Floats, se: Floats) -> tuple[float, float, float, float, str]:
    if measures.shape[1] < 3:
        return np.nan, np.nan, np.nan, np.nan, TOO_FEW
    value, beyond = (
        float(icc(*measures)),
        float((abs(measures[0] - measures[1]) > Z_95 * np.hypot(*se)).mean()),
    )
    low, high = icc_interval(value, measures.shape[1])
    reading = (
        f"The two halves agree with an ICC of {value:.3f} (95% interval {low:.3f} to {high:.3f}). For {beyond:.1%} of "
        "the persons they differ by more than 1.96 times the joint error, where chance alone gives about 5% or fewer."
    )
    return value, low, high, beyond, reading


def halves_table(analysis: Analysis) -> Table:
    (persons, measures, se), scale = _halves(analysis), analysis.fit.scale
    value, low, high, beyond, reading = _agreement(measures, se)
    gap = scale.distance(measures[0] - measures[1]) if len(persons) > 2 else np.full(2, np.nan)
    columns = (
        ("persons", "Persons", "Those who answered items in both halves.", len(persons), 0),
        ("icc", "ICC", "The agreement of the two measures.", value, 3),
        ("lower", "95% lower", "The lower end of the ICC's interval.", low, 3),
        ("upper", "95% upper", "The upper end of the ICC's interval.", high, 3),
        ("difference", "Mean difference", f"First half less second, in {scale.units}.", gap.mean(), 2),
        ("sd", "SD of differences", f"In {scale.units}.", gap.std(ddof=1), 2),
        (
            "beyond",
            "% beyond error",
            "Persons whose measures differ by over 1.96 joint errors.",
            100 * beyond,
            1,
        ),
    )
    fields = tuple(
        Field(name, heading, about, np.array([found]), places)
        for name, heading, about, found, places in columns
    )
    return Table("test_free", "Halves of the items", fields, (reading, HALVES))


def halves_figure(analysis: Analysis) -> Figure:
    (persons, measures, se), scale = _halves(analysis), analysis.fit.scale
    title, labels = (
        "Test-free plot",
        analysis.fit.responses.persons.labels,
    )
    if len(persons) < 3:
        return only_a_message("test_free_plot", title, TOO_FEW)
    shown, thinned = some(len(persons))
    x, y = scale.measure(measures[:, shown])
    across, up = (
        measure_axis(scale, span(measures), f"Measure from the {name} half") for name in ("first", "second")
    )
    points = Points(
        x,
        y,
        style=crowd(len(shown)),
        name="Persons",
        hover=lambda n: f"{labels[persons[shown[n]]]}\n{number(x[n])} and {number(y[n])}",
        link=Link(PERSONS, persons[shown]),
    )
    marks = (points, *identity_band(x, y, scale.distance(np.hypot(*se[:, shown])), across.limits))
    notes = _agreement(measures, se)[-1], HALVES, *thinned
    return Figure("test_free_plot", title, (Panel(across, up, marks, "", SIDE * 1.4, SIDE),), notes)


@shared.once
def _curve(analysis: Analysis) -> item_subsets.LengthCurve:
    return item_subsets.length_curve(analysis.fit)


def _least(curve: item_subsets.LengthCurve, target: float) -> str:
    if least := curve.least(target):
        return f"On average it takes {counted(least, 'item')}, chosen at random, to reach an ICC of {target:.2f}."
    best = curve.icc[:, -1].mean()
    return f"Even all {curve.length[-1]:,} items fall short of an ICC of {target:.2f}: they give {best:.3f}."


def length_table(analysis: Analysis) -> Table:
    curve = _curve(analysis)
    low, high = np.quantile(curve.icc, [0.025, 0.975], axis=0)
    reached = {curve.least(target): f"{target:.2f}" for target in sorted(TARGETS)}
    fields = (
        Field("items", "Items", "How many items are drawn.", curve.length, 0),
        Field("icc", "Mean ICC", "The agreement of estimated with true measures.", curve.icc.mean(0), 3),
        Field("lower", "2.5%", "One random set in forty does worse.", low, 3),
        Field("upper", "97.5%", "One random set in forty does better.", high, 3),
        Field(
            "reaches",
            "First to reach",
            "The ICC that this many items are the fewest to reach.",
            texts(reached.get(n, "") for n in curve.length.tolist()),
        ),
    )
    return Table("test_length", "ICC by number of items", fields, (_least(curve, TARGETS[0]), SUBSETS))


def length_figure(analysis: Analysis, subject: int) -> Figure:
    curve, target = _curve(analysis), TARGETS[subject]
    x, mean, ends = (
        curve.length.astype(float),
        curve.icc.mean(0),
        np.quantile(curve.icc, [0.025, 0.975], axis=0),
    )
    style = Style(BLUE)
    marks: list[Mark] = [
        Rule("y", target, style=REFERENCE),
        *(
            Line(x, end, style=replace(style, width=1, opacity=0.5), name="Middle 95% of the sets")
            for end in ends
        ),
        Line(
            x,
            mean,
            style=style,
            name="Mean",
            hover=lambda n: f"{counted(int(x[n]), 'item')}\nICC {mean[n]:.3f}",
        ),
    ]
    bottom = min(max(float(np.nan_to_num(mean[0])) - 0.05, 0), 0.75)
    if least := curve.least(target):
        at = x == least
        marks.append(Points(x[at], mean[at], style=replace(FLAGGED, size=11)))
        marks.append(
            Labels(
                x[at],
                mean[at] - (1 - bottom) * 0.08,
                [counted(least, "item")],
                "left" if least < x[-1] / 2 else "right",
            )
        )
    across, up = (
        Axis("Number of items", (0, x[-1] * 1.02), whole=True),
        Axis("ICC with the true measure", (bottom, 1.005)),
    )
    notes = _least(curve, target), SUBSETS
    return Figure("test_length_plot", "Items needed", (Panel(across, up, tuple(marks)),), notes)
