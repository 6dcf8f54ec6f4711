"""Do different samples give the same thresholds?"""

from dataclasses import replace

import numpy as np

from rasch_desktop.arrays import Ints
from rasch_desktop.data.responses import ITEMS
from rasch_desktop.diagnostics.fairness import samples
from rasch_desktop.diagnostics.fairness.groups import Grouping
from rasch_desktop.diagnostics.inference import icc, icc_interval
from rasch_desktop.errors import Refusal
from rasch_desktop.models.normal import Z_95
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.fairness import shared
from rasch_desktop.results.fairness.dif_tests import sampling_note
from rasch_desktop.results.fairness.marks import SIDE, identity_band, only_a_message
from rasch_desktop.results.figure import Figure, Link, Panel
from rasch_desktop.results.lettering import shortened
from rasch_desktop.results.plots.common import measure_axis, number, span
from rasch_desktop.results.plots.scatter import point_layers, point_names
from rasch_desktop.results.styles import FLAGGED, PERSON
from rasch_desktop.results.table import FLAG, Field, Table
from rasch_desktop.words import counted

METHOD = (
    "Each part is calibrated on its own by conditional maximum likelihood, and moved to the whole sample's origin. "
    "The ICC is one-way, over the thresholds that both parts can estimate."
)


@shared.once
def splits(analysis: Analysis) -> list[Grouping]:
    ability = samples.by_measure(analysis.fit, overlapping=True)
    overlap = (
        "The groups are cut at the median after adding random noise to the measures, so that they overlap."
    )
    found = [samples.random_halves(shared.individuals(analysis)), replace(ability, notes=(overlap,))]
    if stacked := shared.stacked(analysis):
        for later, label in enumerate(stacked.labels[1:], 1):
            member = np.select([stacked.occasion == 0, stacked.occasion == later], [0, 1], -1)
            found.append(Grouping(f"{stacked.labels[0]} and {label}", [stacked.labels[0], label], member))
    return found


@shared.once
def _calibrations(analysis: Analysis, subject: int) -> samples.Calibrations | str:
    """Or why there are none."""
    try:
        return samples.calibrations(analysis.fit, splits(analysis)[subject])
    except Refusal as refusal:
        return f"The two parts cannot be calibrated separately. {refusal}"


def _notes(analysis: Analysis, split: Grouping, found: samples.Calibrations) -> tuple[str, ...]:
    value, count = float(icc(*found.thresholds)), len(found.item)
    low, high = icc_interval(value, count)
    outside = int((np.abs(found.z) > Z_95).sum())
    agreement = "closely" if value >= 0.95 else "fairly well" if value >= 0.8 else "poorly"
    reading = (
        f"The thresholds agree {agreement}: ICC {value:.3f} (95% interval {low:.3f} to {high:.3f}), from "
        f"{found.persons[0]:,} and {found.persons[1]:,} persons. Of {counted(count, 'threshold')}, {outside:,} "
        f"({outside / count:.0%}) differ by more than 1.96 times their joint error, where chance alone gives about 5%."
    )
    return reading, METHOD, *split.notes, *sampling_note(analysis, split)


def _step(analysis: Analysis, found: samples.Calibrations) -> Ints:
    return found.step + 1 - analysis.fit.model.lowest[found.item]


def table(analysis: Analysis, subject: int) -> Table:
    split, found, scale = splits(analysis)[subject], _calibrations(analysis, subject), analysis.fit.scale
    notes: tuple[str, ...]
    if isinstance(found, str):
        notes, none = (found,), np.empty(0, int)
        found = samples.Calibrations(none, none, np.empty((2, 0)), np.empty((2, 0)), [0, 0])
    else:
        notes = (*_notes(analysis, split, found), f"{FLAG} Beyond ±1.96. In {scale.units}.")
    fields = [
        shared.item_field(analysis, found.item),
        Field("step", "Step", "Counted from the item's lowest category in use.", _step(analysis, found), 0),
    ]
    for name, label, values, se in zip(
        ("first", "second"), split.labels, found.thresholds, found.se, strict=True
    ):
        fields += [
            Field(
                name,
                f"Threshold, {label}",
                "The Andrich threshold with the item's location.",
                scale.measure(values),
            ),
            Field(f"{name}_se", "SE", "Its standard error.", scale.distance(se)),
        ]
    fields += [
        Field(
            "difference",
            "Difference",
            "The first less the second.",
            scale.distance(np.subtract(*found.thresholds)),
        ),
        Field("z", "z", "The difference over its joint error.", found.z, flagged=np.abs(found.z) > Z_95),
    ]
    return Table("sample_free", f"Thresholds: {split.name}", tuple(fields), notes, {ITEMS: found.item})


def figure(analysis: Analysis, subject: int) -> Figure:
    split, found, scale = splits(analysis)[subject], _calibrations(analysis, subject), analysis.fit.scale
    title, labels = f"Sample-free plot: {split.name}", analysis.fit.responses.items.labels
    if isinstance(found, str):
        return only_a_message("sample_free_plot", title, found)
    x, y = scale.measure(found.thresholds)
    across, up = (
        measure_axis(scale, span(found.thresholds), f"Threshold, {shortened(name)}") for name in split.labels
    )
    outside = np.abs(found.z) > Z_95

    def about(n: int) -> str:
        return f"{labels[found.item[n]]}, step {_step(analysis, found)[n]}\n{number(x[n])} and {number(y[n])}"

    marks = identity_band(x, y, scale.distance(found.joint_se), across.limits)
    kinds = (~outside, "Within its error", replace(PERSON, size=6)), (outside, "Beyond its error", FLAGGED)
    marks += point_layers(x, y, kinds, about, Link(ITEMS, found.item))
    furthest = [n for n in np.argsort(-np.abs(found.z))[:8].tolist() if outside[n]]
    marks += point_names(
        x, y, {n: shortened(labels[found.item[n]]) for n in furthest}, across, up, SIDE * 1.4, SIDE
    )
    notes = (
        *_notes(analysis, split, found),
        "The band follows the typical error; each point is judged by its own.",
    )
    return Figure(
        "sample_free_plot", title, (Panel(across, up, tuple(marks), "", SIDE * 1.4, SIDE),), notes, rigid=True
    )
