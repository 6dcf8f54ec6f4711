"""Figures of DIF."""

from dataclasses import replace

import numpy as np

from rasch_desktop.data.responses import ITEMS
from rasch_desktop.diagnostics.fairness.contrasts import LARGE, MODERATE
from rasch_desktop.diagnostics.fairness.groups import FEWEST_MEMBERS
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.fairness import shared
from rasch_desktop.results.fairness.dif_tests import by_class
from rasch_desktop.results.fairness.marks import only_a_message
from rasch_desktop.results.figure import Axis, Figure, Line, Link, Mark, Panel, Points, Rule
from rasch_desktop.results.lettering import shortened, wrapped
from rasch_desktop.results.plots.common import measure_axis, number, span
from rasch_desktop.results.plots.curves import expected_panel, small_multiples
from rasch_desktop.results.plots.scatter import point_layers, point_names
from rasch_desktop.results.styles import FLAGGED, GREY, MUTED, PERSON, REFERENCE, Style, series
from rasch_desktop.words import counted

WIDTH, HEIGHT = 760, 360
CLEAREST, MOST_PANELS = 6, 6
CURVES = (
    f"Each point is the mean answer of a group's members in one class of similar measure (at least {FEWEST_MEMBERS} "
    "answers). Lines that run apart show uniform DIF; lines that cross, non-uniform DIF."
)


def sizes(analysis: Analysis, subject: int) -> Figure:
    fit, grouping, found = (
        analysis.fit,
        shared.groupings(analysis)[subject],
        shared.findings(analysis)[subject],
    )
    labels, title = fit.responses.items.labels, f"Size of DIF by {grouping.name}"
    shown = np.flatnonzero(np.isfinite(found.size[0] + fit.items.measure))
    x, y, flagged = fit.scale.measure(fit.items.measure[shown]), found.size[0, shown], found.flagged[0, shown]
    group = [grouping.labels[g] for g in found.group[0, shown]]
    across = measure_axis(fit.scale, span(fit.items.measure[shown]), "Item measure")
    reach = max(np.abs(y).max(initial=0), LARGE) * 1.12
    whom = f"“{shortened(grouping.labels[0])}”" if len(grouping) == 2 else "the group that differs most"
    up = Axis(f"Harder for {whom} (logits)", (-reach, reach))

    def about(n: int) -> str:
        return f"{labels[shown[n]]}\n{number(y[n])} logits for {group[n]}"

    marks: list[Mark] = [
        Rule("y", 0, style=MUTED),
        *(Rule("y", at, style=REFERENCE) for at in (-MODERATE, MODERATE)),
    ]
    kinds = (~flagged, "No uniform DIF shown", PERSON), (flagged, "Uniform DIF", FLAGGED)
    marks += point_layers(x, y, kinds, about, Link(ITEMS, shown))
    names = {
        n: shortened(labels[shown[n]]) + f" ({shortened(group[n], 12)})" * (len(grouping) > 2)
        for n in np.flatnonzero(flagged)[np.argsort(-np.abs(y[flagged]))][:20].tolist()
    }
    marks += point_names(x, y, names, across, up, WIDTH, HEIGHT)
    note = (
        f"The dashed lines are at ±{MODERATE} logits. An item beyond them is marked only if its test is significant "
        "too: very easy and very hard items often lie far out by chance."
    )
    return Figure(
        "dif_sizes", title, (Panel(across, up, tuple(marks), "", WIDTH, HEIGHT),), (note,), rigid=True
    )


def clearest_curves(analysis: Analysis, subject: int) -> Figure:
    grouping, found = shared.groupings(analysis)[subject], shared.findings(analysis)[subject]
    tested = np.flatnonzero(~np.isnan(found.p[0]))
    tested = tested[np.lexsort((-np.abs(found.size[0, tested]), np.fmin(*found.p[:, tested])))]
    items = list(dict.fromkeys([*found.items.tolist(), *tested.tolist()]))[
        : min(max(len(found.items), CLEAREST), 24)
    ]
    title = f"Curves by {grouping.name}"
    if not items:
        return only_a_message(
            "dif_curves", title, "The groups overlap too little for any item to be compared."
        )
    panels = [_panel(analysis, subject, item, "") for item in items]
    panels = [
        replace(panel, title=f"{panel.title} (DIF)") if item in found.items else panel
        for item, panel in zip(items, panels, strict=True)
    ]
    notes = [f"The {counted(len(items), 'item')} with most sign of DIF, the clearest first. {CURVES}"]
    return small_multiples("dif_curves", title, panels, len(panels), notes)


def item_curves(analysis: Analysis, item: int) -> Figure:
    fit, groupings = analysis.fit, shared.groupings(analysis)[:MOST_PANELS]
    title = f"Curves by group: {fit.responses.items.labels[item]}"
    if not fit.model.calibrated[item]:
        return only_a_message("dif_item_curves", title, "This item could not be calibrated.")
    columns, first, panels = min(len(groupings), 2), 0, []
    for subject, grouping in enumerate(groupings):
        panel = _panel(analysis, subject, item, f"{grouping.name}: " * (columns > 1), first)
        panels.append(
            replace(panel, title=wrapped(f"By {grouping.name}", 340), width=760 / columns, height=320)
        )
        first += len(grouping)
    return Figure("dif_item_curves", title, tuple(panels), (CURVES,), columns)


def _panel(analysis: Analysis, subject: int, item: int, prefix: str, first_series: int = 0) -> Panel:
    scale, grouping = analysis.fit.scale, shared.groupings(analysis)[subject]
    count, theta, score = by_class(analysis, subject)[0][:, item]
    panel = expected_panel(analysis, item, small=True)
    marks = [
        replace(mark, style=Style(GREY, width=3, opacity=0.45)) if isinstance(mark, Line) else mark
        for mark in panel.marks
        if not isinstance(mark, Points)
    ]

    def of_group(group: int) -> list[Mark]:
        filled = count[:, group] >= FEWEST_MEMBERS
        n, name = count[filled, group], prefix + grouping.labels[group]
        x, y = scale.measure(theta[filled, group] / n), score[filled, group] / n
        style = replace(series(first_series + group), width=1.4, size=6)

        def about(k: int) -> str:
            return (
                f"{name}\n{counted(int(n[k]), 'answer')}, measure {number(x[k])}\nMean score {number(y[k])}"
            )

        return [Line(x, y, style=style), Points(x, y, style=style, name=name, hover=about)]

    marks += [mark for group in range(len(grouping)) for mark in of_group(group)]
    dots = span(
        np.mean(panel.x.limits, keepdims=True),
        *(mark.x for mark in marks if isinstance(mark, Points)),
        margin=scale.distance(0.3),
    )
    limits = span(np.array([*panel.x.limits, *dots]), margin=0)
    return replace(panel, x=replace(panel.x, limits=limits), marks=tuple(marks))
