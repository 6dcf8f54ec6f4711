"""Items and persons along the measure."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.data.responses import ITEMS
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.models.scale import FARTHEST_SD
from rasch_desktop.results import wording
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.figure import Axis, Figure, Labels, Line, Link, Mark, Panel, Points, Rule
from rasch_desktop.results.page import segments
from rasch_desktop.results.plots.common import (
    about_item,
    calibrated,
    in_sight,
    left_out,
    measure_axis,
    number,
    person_bars,
    span,
)
from rasch_desktop.results.plots.labelling import place_names
from rasch_desktop.results.plots.zones import zones_panel
from rasch_desktop.results.styles import BLACK, FLAGGED, ITEM, MUTED, REFERENCE, Style, series
from rasch_desktop.words import capital

WIDTH = 860
UNCALIBRATED = "that could not be calibrated"


def item_map(analysis: Analysis, width: float = WIDTH) -> Figure:
    """The person-item map of Wright and Stone, by item location."""
    fit = analysis.fit
    items = calibrated(fit)
    names = [fit.responses.items.labels[i] for i in items]
    kinds = [(np.arange(len(items)), "Items", ITEM)]
    panels, notes = wright_map(
        fit, items, fit.items.measure[items], names, kinds, lambda n: about_item(fit, items[n]), width
    )
    note = "Persons and items share one scale. Higher up, persons score more and items are harder."
    figure = Figure("item_map", "Item map", panels, (note, *notes), 2, "y", rigid=True, start=0.5)
    return replace(figure, narrowed=partial(item_map, analysis))


def item_map_thresholds(analysis: Analysis, width: float = WIDTH) -> Figure:
    fit = analysis.fit
    items, thresholds = calibrated(fit), fit.model.thurstone_thresholds
    row, step = np.nonzero(np.isfinite(thresholds[items]) & fit.model.possible[items, 1:])
    item = items[row]
    logits = thresholds[item, step]
    labels, codes = fit.responses.items.labels, fit.responses.codes
    names = [f"{labels[i]}: {codes[i][k + 1]}" for i, k in zip(item, step, strict=True)]
    kinds = [(np.flatnonzero(step == k), f"Threshold {k + 1}", series(k + 1)) for k in np.unique(step)]

    def about(n: int) -> str:
        below, above = codes[item[n]][step[n] : step[n] + 2]
        return f"{labels[item[n]]}\nThreshold from {below} to {above}: {number(fit.scale.measure(logits[n]))}"

    note = (
        f"{capital(wording.median_name(fit))}s, named by item and answer. A person at that height "
        "has an even chance of giving that answer or one that scores higher."
    )
    panels, notes = wright_map(fit, item, logits, names, kinds, about, width)
    title = "Item map by threshold"
    figure = Figure("item_map_thresholds", title, panels, (note, *notes), 2, "y", rigid=True, start=0.5)
    return replace(figure, narrowed=partial(item_map_thresholds, analysis))


def threshold_map(analysis: Analysis) -> Figure:
    fit = analysis.fit
    model, responses = fit.model, fit.responses
    items = calibrated(fit)
    items = items[np.argsort(fit.items.measure[items], kind="stable")]
    limits = span(in_sight(fit, model.thurstone_thresholds[items]), margin=1)
    panel = zones_panel(model, fit.scale, responses.items.labels, responses.codes, items, limits)
    notes = [
        "Each zone shows the typical (median) answer at that measure; zones meet at the "
        f"{wording.median_name(fit)}s. The hardest item is at the top."
    ]
    row, step = np.nonzero(analysis.disordered[items])
    if len(row):
        item, name = items[row], wording.threshold_name(fit)
        at = fit.scale.measure(model.steps[item, step])
        flags = Points(
            fit.scale.measure(in_sight(fit, model.thurstone_thresholds[item, step])),
            row.astype(float),
            style=FLAGGED,
            name=f"Disordered {name}",
            hover=lambda n: (
                f"{responses.items.labels[item[n]]}\n{capital(name)} {step[n] + 1} is out of order"
                + (f", at {number(at[n])}" if np.isfinite(at[n]) else "")
            ),
            link=Link(ITEMS, item),
        )
        panel = replace(panel, marks=(*panel.marks, flags))
        notes.append(f"Where {name}s are disordered, some answer is never the most likely one.")
    notes += left_out(len(responses.items), len(items), "item", UNCALIBRATED)
    return Figure("threshold_map", "Threshold map", (panel,), tuple(notes), rigid=True)


def omissions(fit: Fit) -> tuple[str, ...]:
    persons = fit.persons.measure
    return (
        *left_out(len(fit.responses.items), len(calibrated(fit)), "item", UNCALIBRATED),
        *left_out(len(persons), int(np.isfinite(persons).sum()), "person"),
    )


def wright_map(
    fit: Fit,
    item: Ints,
    logits: Floats,
    names: list[str],
    kinds: Sequence[tuple[Ints, str, Style]],
    about: Callable[[int], str],
    room: float,
) -> tuple[tuple[Panel, Panel], tuple[str, ...]]:
    """The persons' histogram beside named symbols, and footnotes.

    `kinds` gives the entries, legend and style of each sort of symbol.
    """
    far, logits = (in_sight(fit, logits) != logits).any(), in_sight(fit, logits)
    limits = span(logits, fit.persons.measure)
    axis = measure_axis(fit.scale, limits)
    places = place_names(logits, names, limits, room - max(130 * room / WIDTH, 85))
    x, y = places.x, fit.scale.measure(places.logits)
    exact, label_y = fit.scale.measure(logits), fit.scale.measure(places.label_logits)
    marks: list[Mark] = []
    notes = omissions(fit)
    if far:
        notes += (
            f"Whatever lies over {FARTHEST_SD:g} SDs from the persons' mean is drawn at that distance.",
        )
    if np.any(places.label_x != x):
        elbows = segments(x, places.label_x - 6, places.label_x + 3), segments(y, label_y, label_y)
        marks.append(Line(*elbows, style=replace(MUTED, opacity=0.6)))
    if np.any(y != exact):
        marks.append(Line(segments(0 * x, 0 * x + 5), segments(exact, exact), style=replace(ITEM, width=1)))
        notes = (
            "Names stand on the nearest line with room; ticks mark the exact measures.",
            *notes,
        )
    marks.append(Labels(places.label_x, label_y, places.names, hover=about, link=Link(ITEMS, item)))

    def symbols(chosen: Ints, name: str, style: Style) -> Points:
        link = Link(ITEMS, item[chosen])
        return Points(
            x[chosen], y[chosen], style=style, name=name, hover=lambda n: about(chosen[n]), link=link
        )

    marks += [symbols(*kind) for kind in kinds]
    height = places.height
    bars, most = person_bars(fit, limits, height, upright=False)
    if len(regular := fit.persons.measure[fit.persons.regular]):
        mean, style = fit.scale.measure(float(regular.mean())), replace(REFERENCE, colour=BLACK, width=1.3)
        bars.append(Rule("y", mean, style=style, name="Mean without extremes"))
    width = max(places.width, 420 / WIDTH * room)
    counts = Axis("Number of persons", (most, 0), whole=True)
    persons = Panel(counts, axis, tuple(bars), "Persons", min(room - width, 300), height)
    return (persons, Panel(Axis("", (0, width), ()), axis, tuple(marks), "Items", width, height)), notes
