"""Change over time, and which version of a scale shows it best."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from rasch_desktop.arrays import Floats
from rasch_desktop.data.responses import PERSONS
from rasch_desktop.diagnostics.fairness.change import FEWEST_PAIRS, Change, changes, responsiveness
from rasch_desktop.diagnostics.inference import repeated_measures
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.results import wording
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.fairness import shared
from rasch_desktop.results.fairness.marks import SIDE, crowd, identity_band, some
from rasch_desktop.results.figure import Figure, Link, Panel, Points
from rasch_desktop.results.lettering import shortened
from rasch_desktop.results.plots.common import measure_axis, number, span
from rasch_desktop.results.prose import Paragraph
from rasch_desktop.results.styles import GREEN, GREY, VERMILION, Style
from rasch_desktop.results.table import Field, Table, p_field, texts
from rasch_desktop.results.wording import p_text
from rasch_desktop.words import counted

METHOD = (
    "The occasions are stacked, so all are measured on one calibration. Only persons measured at both count; "
    "extreme scores are included, though they hide any change beyond them."
)
MIXED_UNITS = (
    "Change is in logits under a Rasch model, and in SD units under one with slopes: compare effect sizes."
)


@shared.once
def found(analysis: Analysis) -> list[Change]:
    stacked = shared.stacked(analysis)
    return changes(shared.compared_persons(analysis), stacked) if stacked else []


@shared.once
def _main_change(analysis: Analysis) -> Change | None:
    stacked = shared.stacked(analysis)
    return responsiveness(shared.compared_persons(analysis), stacked) if stacked else None


def no_change(analysis: Analysis) -> str | None:
    if not shared.stacked(analysis):
        return "No column is marked as the occasion."
    if not found(analysis):
        return f"Fewer than {FEWEST_PAIRS} IDs have a measure at two occasions."
    return None


def change_paragraph(analysis: Analysis) -> Paragraph:
    """For the Overview; its text is empty without repeated assessments."""
    change = _main_change(analysis)
    return Paragraph("Change over time", _reading(analysis.fit, change) if change else "", "change")


def _reading(fit: Fit, change: Change) -> str:
    mean, low, high = (
        number(fit.scale.distance(value)) for value in (change.mean, change.lower, change.upper)
    )
    sizes = (
        f": effect size {number(change.effect_size)}, standardised response mean {number(change.response_mean)}"
        if np.isfinite(change.effect_size + change.response_mean)
        else ""
    )
    return (
        f"From “{change.occasions[0]}” to “{change.occasions[1]}”, the mean change of {change.count:,} persons "
        f"is {mean} {fit.scale.units} (95% interval {low} to {high}){sizes}. Beyond measurement error, "
        f"{(change.reliable > 0).mean():.0%} rose and {(change.reliable < 0).mean():.0%} fell; chance alone gives "
        f"{'under' if fit.assessors else 'about'} 2.5% each way."
    )


def _fields(found: Sequence[Change | None], unit: float, units: str) -> tuple[Field, ...]:
    def column(name: str) -> Floats:
        return np.array([getattr(change, name) if change else np.nan for change in found], float)

    def share(way: int) -> Floats:
        return np.array([100 * (change.reliable == way).mean() if change else np.nan for change in found])

    return (
        Field("count", "Persons", "Those measured at both occasions.", column("count"), 0),
        Field("change", "Mean change", f"Later less earlier, in {units}.", unit * column("mean"), 3),
        Field("lower", "95% lower", "The lower end of its interval.", unit * column("lower"), 3),
        Field("upper", "95% upper", "The upper end of its interval.", unit * column("upper"), 3),
        p_field("p", "p", "Of the paired t-test.", column("p")),
        Field(
            "effect_size",
            "Effect size",
            "The mean change over the SD at the earlier occasion.",
            column("effect_size"),
        ),
        Field(
            "srm",
            "Standardised response mean",
            "SRM: the mean change over its own SD.",
            column("response_mean"),
        ),
        Field(
            "rose", "% rose", "Persons who rose by over 1.96 times the error of their change.", share(1), 1
        ),
        Field(
            "fell", "% fell", "Persons who fell by over 1.96 times the error of their change.", share(-1), 1
        ),
    )


def table(analysis: Analysis) -> Table:
    fit, pairs, stacked = analysis.fit, found(analysis), shared.stacked(analysis)
    assert stacked
    earlier, later = fit.scale.measure(np.array([change.measures.mean(1) for change in pairs]).T)
    count, *others = _fields(pairs, fit.scale.unit, fit.scale.units)
    fields = (
        Field("from", "From", "The earlier occasion.", texts(change.occasions[0] for change in pairs)),
        Field("to", "To", "The later occasion.", texts(change.occasions[1] for change in pairs)),
        count,
        Field("earlier", "Earlier", "These persons' mean measure at the earlier occasion.", earlier),
        Field("later", "Later", "Their mean measure at the later occasion.", later),
        *others,
    )
    notes = (
        _reading(fit, _main_change(analysis) or pairs[0]),
        METHOD,
        *shared.compared_on(fit),
        *stacked.notes,
    )
    return Table("change", f"Change by {stacked.name}", fields, notes)


def figure(analysis: Analysis, subject: int) -> Figure:
    fit, change = analysis.fit, found(analysis)[subject]
    (shown, thinned), scale, labels = some(change.count), fit.scale, fit.responses.persons.labels
    (x, y), rows, way = (
        scale.measure(change.measures[:, shown]),
        change.rows[:, shown],
        change.reliable[shown],
    )
    across, up = (
        measure_axis(scale, span(change.measures), f"Measure at {shortened(name)}")
        for name in change.occasions
    )

    def points(chosen: np.ndarray, name: str, style: Style) -> Points:
        return Points(
            x[chosen],
            y[chosen],
            style=style,
            name=name,
            hover=lambda n: f"{labels[rows[0, chosen[n]]]}\n{number(x[chosen[n]])} to {number(y[chosen[n]])}",
            link=Link(PERSONS, rows[:, chosen].ravel(), np.tile(np.arange(len(chosen)), 2)),
        )

    style = crowd(len(shown))
    kinds = (
        (way == 0, "Within error", replace(style, colour=GREY)),
        (way > 0, "Rose", replace(style, colour=GREEN, symbol="triangle", opacity=0.8)),
        (way < 0, "Fell", replace(style, colour=VERMILION, symbol="wedge", opacity=0.8)),
    )
    marks = (
        *(points(np.flatnonzero(chosen), name, style) for chosen, name, style in kinds if chosen.any()),
        *identity_band(x, y, scale.distance(change.joint_se[shown]), across.limits),
    )
    panel = Panel(across, up, marks, "", SIDE * 1.4, SIDE)
    return Figure(
        "change_plot",
        "Each person's change",
        (panel,),
        (_reading(fit, change), METHOD, *shared.compared_on(fit), *thinned),
    )


def compare_versions(fits: Mapping[str, Fit]) -> Table:
    """Versions of a scale, fitted to the same rows of data: items, separation and, given occasions, responsiveness."""
    analyses = [Analysis(fit) for fit in fits.values()]
    persons = [analysis.reliability(PERSONS) for analysis in analyses]
    items = np.array([fit.model.calibrated.sum() for fit in fits.values()])
    fields: tuple[Field, ...] = (
        Field("version", "Version", "The version of the scale.", texts(fits)),
        Field("items", "Items", "The items that the measures rest on.", items, 0),
        Field(
            "separation",
            "Separation",
            "Person separation: true SD over error.",
            np.array([p.separation for p in persons]),
        ),
        Field(
            "reliability", "Reliability", "Person reliability.", np.array([p.reliability for p in persons]), 3
        ),
    )
    notes = [wording.EXTREMES_IN_RELIABILITY]
    each = list(map(_main_change, analyses))
    if any(each):
        units = list(dict.fromkeys(fit.scale.natural for fit in fits.values()))
        fields += _fields(each, 1, " or ".join(units))
        notes += _between_versions(list(fits.values()), each, len(units) == 1)
        notes.append(f"Change is in {units[0]}. {METHOD}" if len(units) == 1 else f"{MIXED_UNITS} {METHOD}")
        notes += dict.fromkeys(note for fit in fits.values() for note in shared.compared_on(fit))
    return Table("versions", "Versions of the scale", fields, tuple(notes))


def _between_versions(fits: list[Fit], each: list[Change | None], same_units: bool) -> list[str]:
    known = [change for change in each if change]
    if len(known) < max(len(each), 2) or len({change.occasions for change in known}) > 1:
        return []
    ids = [
        texts(fit.responses.persons.labels)[c.rows[0]].astype(str) for fit, c in zip(fits, known, strict=True)
    ]
    common = reduce(np.intersect1d, ids)
    if len(common) < FEWEST_PAIRS:
        return []
    places = [np.intersect1d(common, own, return_indices=True)[2] for own in ids]
    values = np.column_stack([change.differences[place] for change, place in zip(known, places, strict=True)])
    spread = np.array(
        [change.measures[0, place].std(ddof=1) for change, place in zip(known, places, strict=True)]
    )
    tests = [repeated_measures(values), repeated_measures(values / np.maximum(spread, 1e-9))]
    if np.isnan(tests).any():
        return ["Every version gives each person the same change."]
    logits, standard = (f"F({df:.1f}, {error_df:.1f}) = {f:.2f}, {p_text(p)}" for f, df, error_df, p in tests)
    if not same_units:
        return [f"With change in each version's own baseline SD, {standard} between the versions."]
    return [
        f"The mean change {'differs' if tests[0][-1] < 0.05 else 'does not clearly differ'} between the versions: "
        f"{logits} (repeated-measures analysis of variance of {counted(len(common), 'person')}, with Greenhouse and "
        f"Geisser's correction). Dropping noisy items stretches the logit itself; with change in each version's own "
        f"baseline SD, {standard}."
    ]
