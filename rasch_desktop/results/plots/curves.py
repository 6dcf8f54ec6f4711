"""What the model expects at each measure."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from rasch_desktop.arrays import Floats
from rasch_desktop.diagnostics.forms import forms
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.models.normal import Z_95
from rasch_desktop.models.scale import Scale
from rasch_desktop.results import wording
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.figure import Axis, Figure, Labels, Line, Mark, Panel, Points, Rule
from rasch_desktop.results.frame import Limits
from rasch_desktop.results.lettering import text_width, wrapped
from rasch_desktop.results.plots.common import (
    calibrated,
    in_sight,
    left_out,
    measure_axis,
    number,
    person_bars,
    span,
)
from rasch_desktop.results.styles import BLUE, FLAGGED, GREEN, GRID, INK, ITEM, Style, series
from rasch_desktop.words import capital, counted

SAMPLES = 241
MOST_PANELS, COLUMNS, MOST_IN_KEY = 72, 4, 7
SMALL_WIDTH, SMALL_HEIGHT = 200, 120


def category_curves(analysis: Analysis, item: int | None) -> Figure:
    """Of one item; or, given None, of each rating scale."""
    fit = analysis.fit
    notes = [
        "Each curve is the chance of one answer. "
        f"Neighbouring answers are equally likely at their {wording.threshold_name(fit)}."
    ]
    if item is not None:
        return of_item(
            "category_curves", "Category curves", fit, item, lambda: category_panel(analysis, [item]), notes
        )
    items = calibrated(fit)
    scales = [items[fit.rating_scale[items] == n].tolist() for n in dict.fromkeys(fit.rating_scale[items])]
    key = list(dict.fromkeys(name for each in scales[:MOST_PANELS] for name in _answers(fit, each)[1]))
    key = key if len(scales) > 1 and len(key) <= MOST_IN_KEY else []
    panels = [category_panel(analysis, members, len(scales) > 1, key) for members in scales[:MOST_PANELS]]
    if len(scales) < len(items):
        notes.append("Items that share a rating scale have the same curves, each about its own location.")
    if len(scales) > 1 and not key:
        notes.append("Curves are labelled with their answers where there is room.")
    return small_multiples("category_curves", "Category curves", panels, len(scales), notes)


def _around(fit: Fit, item: int, points: Floats, margin: float) -> Limits:
    """Limits for an item's curves. With slopes, the persons' range is always shown, so that slopes can be compared."""
    marked = np.append(fit.model.thurstone_thresholds[item], points)
    if fit.rasch:
        return span(marked, margin=margin)
    return span(in_sight(fit, marked[np.isfinite(marked)]), np.array([-3.0, 3.0]), margin=1)


def _answers(fit: Fit, members: Sequence[int]) -> tuple[Sequence[str], list[str]]:
    """The code of each score, and the same with its label."""
    responses, codes = fit.responses, fit.responses.codes[members[0]]
    if any(responses.codes[other] != codes for other in members):
        codes = tuple(f"score {k}" for k in range(responses.categories))
    labels = [fit.spec.layout.labels.get(responses.items.labels[other], {}) for other in members]
    shared = labels[0] if all(own == labels[0] for own in labels) else {}
    return codes, [f"{code} {shared.get(code, '')}".strip() for code in codes]


def category_panel(
    analysis: Analysis, members: Sequence[int], small: bool = False, key: Sequence[str] = ()
) -> Panel:
    """Of one item, or about the location of several that share their thresholds.

    `key` lists the answers of all the panels, so that each has one style throughout.
    """
    fit, item = analysis.fit, members[0]
    model, scale, (codes, meanings) = fit.model, fit.scale, _answers(fit, members)
    limits = _around(fit, item, model.crossings[item], margin=3)
    name, title = "Measure", fit.responses.items.labels[item]
    if len(members) > 1:
        scale = Scale(-scale.distance(float(fit.items.measure[item])), scale.unit)
        name, title = (
            "Person measure minus item measure",
            f"{title} and {counted(len(members) - 1, 'other item')}",
        )
    styles = [series(key.index(meaning) if key else k) for k, meaning in enumerate(meanings)]
    theta = np.linspace(*limits, SAMPLES)
    x, chance = scale.measure(theta), model.probabilities(theta, item)

    def curve(k: int) -> Line:
        return Line(
            x,
            chance[:, k],
            style=replace(styles[k], width=1.5 if small else 2.2),
            name="" if small and not key else meanings[k],
            hover=lambda n: f"Answer {meanings[k]}\nChance {chance[n, k]:.0%} at {number(x[n])}",
        )

    scores = np.flatnonzero(model.possible[item]).tolist()
    marks: list[Mark] = [curve(k) for k in scores]
    # Each curve is named above its peak, or near the edge if it has none.
    width, inset = SMALL_WIDTH if small else 560, SAMPLES // 12
    # Words would lie across a small panel's curves, and the key has them.
    free = np.inf if key and max(map(len, codes)) > 3 else 0.0
    for k in sorted(scores, key=lambda k: chance[:, k].argmax()):
        peak = int(np.clip(chance[:, k].argmax(), inset, SAMPLES - 1 - inset))
        half = text_width(codes[k]) / 2
        centre = float(np.clip(width * peak / SAMPLES, half, width - half))
        if centre - half >= free:
            free = centre + half + 2
            at = np.array([np.interp(centre, (0, width), x[[0, -1]])])
            height = chance[[peak], k] + (0.08 if small else 0.035)
            marks.append(Labels(at, height, [codes[k]], "center", style=styles[k]))

    def crossings(chosen: np.ndarray, legend: str, style: Style) -> Points:
        step = np.flatnonzero(chosen)
        at = model.crossings[item, step]
        return Points(
            scale.measure(at),
            model.probabilities(at, item)[np.arange(len(step)), step],
            style=replace(style, size=style.size - 2 * small),
            name=legend,
            hover=lambda n: (
                f"{legend}\n{codes[step[n]]} to {codes[step[n] + 1]}: {number(scale.measure(at[n]))}"
            ),
        )

    disordered, point = analysis.disordered[item], wording.threshold_name(fit)
    crossed = (model.crossings[item] > limits[0]) & (model.crossings[item] < limits[1])
    kinds = (
        (crossed & ~disordered, capital(point), INK),
        (crossed & disordered, f"Disordered {point.split()[-1]}", FLAGGED),
    )
    marks += [crossings(*kind) for kind in kinds if kind[0].any()]
    y = Axis("Probability", (0, 1.16 if small else 1.07))
    return Panel(measure_axis(scale, limits, name), y, tuple(marks), title)


def expected_scores(analysis: Analysis, item: int | None) -> Figure:
    """Of one item; or, given None, of each."""
    notes = [
        "Persons are sorted into classes of similar measure. Where the item fits, each class's mean "
        "answer lies near the curve. Bars reach 1.96 standard errors either side (95%)."
    ]
    fit = analysis.fit
    if item is not None:
        return of_item(
            "expected_scores", "Expected scores", fit, item, lambda: expected_panel(analysis, item), notes
        )
    items = calibrated(fit)
    panels = [expected_panel(analysis, i, small=True) for i in items[:MOST_PANELS]]
    return small_multiples("expected_scores", "Expected scores", panels, len(items), notes)


def expected_panel(analysis: Analysis, item: int, small: bool = False) -> Panel:
    fit, classes = analysis.fit, analysis.class_means
    model, codes = fit.model, fit.responses.codes[item]
    filled = classes.count[item] > 0
    measure, observed, se, count = (
        values[item, filled] for values in (classes.measure, classes.observed, classes.se, classes.count)
    )
    limits = span(np.array(_around(fit, item, np.empty(0), margin=2)), measure)
    theta = np.linspace(*limits, SAMPLES)
    x, expected = fit.scale.measure(theta), model.moments(theta, item, 1)[0]
    low, high = int(model.lowest[item]), int(model.highest[item])
    curve = Line(
        x,
        expected,
        style=Style(BLUE, width=1.5 if small else 2.2),
        name="Expected by the model",
        hover=lambda n: f"Expected score {number(expected[n])} at {number(x[n])}",
    )
    means = Points(
        fit.scale.measure(measure),
        observed,
        y_interval=(np.maximum(observed - Z_95 * se, low), np.minimum(observed + Z_95 * se, high)),
        style=replace(ITEM, size=5 if small else 8),
        name="Observed class mean",
        hover=lambda n: (
            f"{counted(int(count[n]), 'answer')}, measure {number(fit.scale.measure(measure[n]))}\n"
            f"Mean score {number(observed[n])}"
        ),
    )
    scores = range(low, high + 1, 1 + (high - low) // (7 if small else 14))
    # Means are of scores counted from 0, so the axis gives both where the user's codes differ.
    recoded = any(codes[k] != str(k) for k in scores)
    ticks: tuple[tuple[float, str], ...]
    ticks = tuple((k, f"{codes[k]} ({k})" if recoded else codes[k]) for k in scores)
    if high - low == 1:
        ticks += tuple((low + part, f"{low + part:g}") for part in ((0.5,) if small else (0.25, 0.5, 0.75)))
    pad = (high - low) * 0.05
    y = Axis("Answer (score)" if recoded else "Score", (low - pad, high + pad), ticks)
    marks = (*(Rule("y", at, style=GRID) for at, _ in ticks), curve, means)
    return Panel(measure_axis(fit.scale, limits), y, marks, fit.responses.items.labels[item])


def of_item(id: str, title: str, fit: Fit, item: int, build: Callable[[], Panel], notes: list[str]) -> Figure:
    if item in calibrated(fit):
        panel = build()
    else:
        blank, middle = Axis("", (-1, 1), ()), np.zeros(1)
        message = Labels(
            middle, middle, ["This item could not be calibrated, so it has no curves."], "center"
        )
        panel, notes = Panel(blank, blank, (message,), fit.responses.items.labels[item]), []
    return Figure(id, title, (replace(panel, title=wrapped(panel.title, 540)),), tuple(notes))


def small_multiples(id: str, title: str, panels: list[Panel], total: int, notes: list[str]) -> Figure:
    if total == 1:
        return Figure(id, title, (replace(panels[0], title=wrapped(panels[0].title, 540)),), tuple(notes))
    columns = min(total, COLUMNS) if total not in (5, 6, 9) else 3
    width = SMALL_WIDTH * COLUMNS / columns
    small = tuple(
        replace(
            panel,
            x=panel.x
            if n + columns >= len(panels) or panel.x.label != panels[-1].x.label
            else replace(panel.x, label=""),
            y=panel.y if n % columns == 0 else replace(panel.y, label=""),
            title=wrapped(panel.title, width * 0.9),
            width=width,
            height=SMALL_HEIGHT * COLUMNS / columns,
        )
        for n, panel in enumerate(panels)
    )
    if total > len(panels):
        notes = [
            *notes,
            f"These are the first {len(panels)} of {total:,}. The window shows any item's curves.",
        ]
    return Figure(id, title, small, tuple(notes), columns, rigid=True)


def information(analysis: Analysis) -> Figure:
    fit = analysis.fit
    (group, form), persons = next(iter(forms(fit).items())), fit.persons.measure
    items = calibrated(fit)[form[calibrated(fit)]]
    limits = span(in_sight(fit, fit.model.thurstone_thresholds[items]), persons)
    theta = np.linspace(*limits, SAMPLES)
    se = abs(fit.scale.distance(fit.model.information(theta[:, None], items).sum(1) ** -0.5))
    x, axis = fit.scale.measure(theta), measure_axis(fit.scale, limits)

    def about(n: int) -> str:
        return f"At {number(x[n])}\nInformation {se[n] ** -2:.4g}, standard error {number(se[n])}"

    def panel(y: Floats, top: float, title: str, label: str, style: Style) -> Panel:
        return Panel(
            axis, Axis(label, (0, top * 1.08)), (Line(x, y, style=style, hover=about),), title, 720, 150
        )

    bars, most = person_bars(fit, limits, 720, upright=True)
    # Far from the items the error grows without limit, and would flatten the part that matters.
    highest_se = min(se.max(), 8 * se.min())
    panels = (
        panel(se**-2, se.min() ** -2, "Test information", "1 / SE²", Style(GREEN)),
        panel(se, highest_se, "Standard error of a measure", f"SE ({fit.scale.units})", ITEM),
        Panel(axis, Axis("Number", (0, most), whole=True), tuple(bars), "Persons", 720, 100),
    )
    whose = f" of the largest group ({group})" * bool(group)
    raters = " That is one rater's worth, with further facets at 0; four such ratings halve the error."
    notes = (
        f"For a person{whose} who answers all {counted(len(items), 'item')} once. "
        f"Precision is best at {number(x[se.argmin()])}, with a standard error of {number(se.min())}."
        + raters
        * (len(fit.facets) > 2),
        *left_out(len(persons), int(np.isfinite(persons).sum()), "person"),
    )
    return Figure("information", "Information and SE", panels, notes, shared="x")
