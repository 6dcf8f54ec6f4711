"""Group summaries and Cronbach's alpha."""

from dataclasses import replace

import numpy as np

from rasch_desktop.arrays import Floats
from rasch_desktop.data.responses import ITEMS, PERSONS
from rasch_desktop.diagnostics.fairness.alpha import alpha
from rasch_desktop.diagnostics.forms import rejoined
from rasch_desktop.diagnostics.inference import t_margin, welch_anova
from rasch_desktop.estimation.fit import Status
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.fairness import shared
from rasch_desktop.results.fairness.marks import crowd, some
from rasch_desktop.results.figure import Axis, Figure, Link, Panel, Points
from rasch_desktop.results.lettering import shortened
from rasch_desktop.results.plots.common import measure_axis, number, span
from rasch_desktop.results.styles import FLAGGED
from rasch_desktop.results.table import FLAG, Field, Table, texts
from rasch_desktop.results.wording import p_text


@shared.once
def groups(analysis: Analysis, subject: int) -> Table:
    fit, grouping = analysis.fit, shared.groupings(analysis)[subject]
    persons, scale = shared.compared_persons(analysis), fit.scale
    members = [(grouping.member == group) & np.isfinite(persons.measure) for group in range(len(grouping))]
    # A person's occasions are not independent, so each person counts once in a group, at their mean.
    owners = [np.unique(shared.individuals(analysis)[chosen], return_inverse=True)[1] for chosen in members]
    measures = [
        scale.measure(np.bincount(owner, persons.measure[chosen]) / np.bincount(owner))
        for owner, chosen in zip(owners, members, strict=True)
    ]
    count = np.array([len(values) for values in measures])
    mean, sd, median = np.array(
        [(m.mean(), m.std(ddof=1) if len(m) > 1 else np.nan, np.median(m)) for m in measures]
    ).T
    margin = t_margin(sd / np.sqrt(count), count - 1)

    def share(status: Status) -> Floats:
        return np.array([100 * (persons.status[chosen] == status).mean() for chosen in members])

    fields = (
        Field("group", "Group", f"By {grouping.name}.", texts(grouping.labels)),
        Field("count", "Persons", "Those with a measure.", count, 0),
        Field("mean", "Mean", "The mean measure.", mean),
        Field("lower", "95% lower", "The lower end of the mean's interval.", mean - margin),
        Field("upper", "95% upper", "The upper end of the mean's interval.", mean + margin),
        Field("sd", "SD", "The standard deviation of the measures, with divisor n − 1.", sd),
        Field("median", "Median", "The middle measure.", median),
        Field("floor", "% at floor", "Persons with the lowest possible score.", share(Status.MINIMUM), 1),
        Field(
            "ceiling", "% at ceiling", "Persons with the highest possible score.", share(Status.MAXIMUM), 1
        ),
    )
    notes = [f"In {scale.units}; extreme scores are included.", *grouping.notes, *shared.compared_on(fit)]
    if count.sum() < np.sum(members):
        notes.append(
            "A person measured more than once counts once, at their mean; floor and ceiling count occasions."
        )
    stacked = shared.stacked(analysis)
    if stacked and stacked.name == grouping.name:
        notes.insert(0, "The occasions share their persons, so see Change over time for a test.")
    elif (sd > 1e-9).all():
        f, df, error_df, p = welch_anova(count, mean, sd**2)
        pooled = np.sqrt(np.average(sd**2, weights=count - 1))
        notes.insert(
            0,
            f"The means {'differ' if p < 0.05 else 'do not clearly differ'}: Welch's F({df}, {error_df:.1f}) = "
            f"{f:.2f}, {p_text(p)}. The highest and lowest are {np.ptp(mean) / pooled:.2f} pooled SDs apart.",
        )
    return Table("groups", f"Group summaries by {grouping.name}", fields, tuple(notes))


def groups_figure(analysis: Analysis, subject: int) -> Figure:
    fit, grouping, table = analysis.fit, shared.groupings(analysis)[subject], groups(analysis, subject)
    measure = shared.compared_persons(analysis).measure
    persons = np.flatnonzero((grouping.member >= 0) & np.isfinite(measure))
    shown, thinned = some(len(persons))
    persons, labels, rows = (
        persons[shown],
        fit.responses.persons.labels,
        np.arange(len(grouping), dtype=float),
    )
    x = fit.scale.measure(measure[persons])
    dots = Points(
        x,
        grouping.member[persons] + np.random.default_rng(0).uniform(-0.3, 0.12, len(persons)),
        style=replace(crowd(len(persons)), opacity=0.35),
        name="Person measures",
        hover=lambda n: f"{labels[persons[n]]}\nMeasure {number(x[n])}",
        link=Link(PERSONS, persons),
    )
    means = Points(
        table["mean"],
        rows + 0.28,
        x_interval=(table["lower"], table["upper"]),
        style=FLAGGED,
        name="Mean with 95% interval",
        hover=lambda n: f"{grouping.labels[n]}\nMean {number(table['mean'][n])}",
    )
    ticks = tuple((float(n), shortened(label)) for n, label in enumerate(grouping.labels))
    up = Axis(shortened(grouping.name), (len(grouping) - 0.45, -0.5), ticks)
    height = min(90 * len(grouping), max(360, 26 * len(grouping)))
    panel = Panel(measure_axis(fit.scale, span(measure)), up, (dots, means), height=height)
    return Figure("groups_plot", f"Measures by {grouping.name}", (panel,), (*table.notes, *thinned))


def cronbach(analysis: Analysis) -> Table:
    responses, first_part = rejoined(analysis.fit)
    found, length = alpha(responses), np.diff(responses.starts)
    names = texts(["All items", *(f"Without {responses.items.labels[item]}" for item in found.items)])
    values = np.append(found.value, found.without_item)
    fields = (
        Field("items", "Items", "Which items are summed.", names),
        Field(
            "alpha", "Alpha", "Cronbach's alpha of their raw total.", values, 3, values > found.value + 0.005
        ),
        Field(
            "item_rest",
            "Item-rest correlation",
            "Of the item left out, with the sum of the others.",
            np.append(np.nan, found.item_rest),
        ),
    )
    notes = [
        "Alpha is the reliability of the raw total, extreme scores included. It rises with the number of items, and "
        f"does not show that they measure one thing. {FLAG} marks an item without which it is over 0.005 higher."
    ]
    if (
        missing := 1 - length.sum() / (np.count_nonzero(length) * responses.category_counts.any(1).sum())
    ) > 0:
        notes.append(
            f"{missing:.1%} of the answers are missing. Nothing is filled in: each covariance comes from the persons "
            "who answered both items (or is the mean of the others, if none did). This assumes that answers are "
            "missing by chance."
        )
    return Table(
        "alpha", "Cronbach's alpha", fields, tuple(notes), {ITEMS: np.append(-1, first_part[found.items])}
    )
