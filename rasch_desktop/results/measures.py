"""Tables of measures: items, persons, further facets, and raw score to measure."""

import numpy as np

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.data.layout import Role
from rasch_desktop.data.responses import ITEMS, PERSONS
from rasch_desktop.diagnostics.code_values import RawScores
from rasch_desktop.diagnostics.fairness.groups import natural_order
from rasch_desktop.diagnostics.forms import forms
from rasch_desktop.diagnostics.joining import joined
from rasch_desktop.diagnostics.residuals import add_by_element, pieces
from rasch_desktop.estimation.fit import Estimates, Fit, SlopeErrors, Status
from rasch_desktop.estimation.persons import Scorer
from rasch_desktop.models.divide_by_total import Nominal
from rasch_desktop.models.graded import Graded
from rasch_desktop.models.normal import Z_95
from rasch_desktop.models.population import Population
from rasch_desktop.models.revisions.apply import dropped_persons
from rasch_desktop.results import wording
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.table import FLAG, Field, Table, texts
from rasch_desktop.words import capital

STATUS = texts(
    ["", "anchored", "lowest possible score", "highest possible score", "not estimable", "no answers"]
)


def items(analysis: Analysis) -> Table:
    fit = analysis.fit
    backwards = np.isin(np.arange(len(fit.model)), analysis.probably_reversed)
    remarks = [
        (fit.model.slopes < 0, "negative slope"),
        (backwards, "worded in reverse?"),
        (
            analysis.disordered.any(1),
            f"disordered {'crossings' if isinstance(fit.model, Graded) else 'thresholds'}",
        ),
    ]
    status = STATUS[fit.items.status]
    for marked, remark in remarks:
        status[marked] = [", ".join(filter(None, (text, remark))) for text in status[marked]]
    notes = [wording.item_method(fit), wording.fit_method(fit)]
    if fit.rasch and fit.responses.plain:
        notes.append(
            "Fixed limits for mean squares mislead, so none are flagged here: see Conditional item fit."
        )
    if backwards.any() or (fit.model.slopes < 0).any():
        notes.append(
            f"{FLAG} The answers run against those to the other items: the item may be worded in reverse."
        )
    meaning = "A higher measure means that the item is harder, or less readily endorsed."
    fields = element_fields(analysis, ITEMS, "item", meaning, status, backwards)
    if fit.slope_errors:
        after = [field.name for field in fields].index("se") + 1
        fields = (*fields[:after], *_slope_fields(fit, fit.slope_errors), *fields[after:])
        notes.append(
            "The slope is the mean of the item's threshold discriminations, and the measure is where its lowest and "
            "highest answers are equally likely."
            if isinstance(fit.model, Nominal)
            else "The measure is the mean of the item's thresholds. Slopes have no factor of 1.7."
        )
    return Table("items", "Item measures and fit", fields, tuple(notes), {ITEMS: np.arange(len(status))})


def _slope_fields(fit: Fit, errors: SlopeErrors) -> tuple[Field, Field]:
    slopes = np.where(fit.model.calibrated, fit.model.slopes, np.nan)
    return (
        Field("slope", "Slope", wording.SLOPE, slopes, flagged=slopes < 0),
        Field("slope_se", "Slope SE", "The slope's standard error.", errors.slopes),
    )


def persons(analysis: Analysis) -> Table:
    fit = analysis.fit
    status = STATUS[fit.persons.status]
    status[(fit.persons.status == Status.NOT_ESTIMABLE) & ~np.isnan(fit.persons.ml)] = "not used to calibrate"
    status[dropped_persons(fit.responses.persons, fit.spec.revisions)] = "dropped"
    single = np.flatnonzero(np.diff(fit.responses.starts) == 1)
    status[single] = [", ".join(filter(None, (text, "one answer"))) for text in status[single]]
    fields = element_fields(
        analysis, PERSONS, "person", "A higher measure means more of what the items measure.", status
    )
    taken = {field.name for field in fields}
    groups = tuple(
        Field(
            f"group_{name}" if name in taken else name,
            name,
            "A grouping column.",
            texts(column.texts)[column.index],
        )
        for name, column in fit.responses.groups.items()
    )
    notes = wording.person_method(fit), wording.fit_method(fit), _totals_note(fit)
    return Table(
        "persons", "Person measures and fit", fields + groups, notes, {PERSONS: np.arange(len(status))}
    )


def occasion_fields(fit: Fit, persons: Ints | slice) -> list[Field]:
    """What tells apart the rows of a person who was measured more than once."""
    return [
        Field(f"occasion_{name}", name, "The occasion.", texts(column.texts)[column.index[persons]])
        for name, column in fit.responses.groups.items()
        if name in fit.spec.layout.columns(Role.TIME)
    ]


def facet(analysis: Analysis, position: int, table_id: str) -> Table:
    fit = analysis.fit
    meaning = "A higher measure means lower scores: a more severe rater, a harder task."
    fields = element_fields(analysis, position, "element", meaning, STATUS[fit.facets[position].status])
    title = f"{fit.responses.facets[position].name}: measures and fit"
    notes = wording.item_method(fit), wording.FIT_METHOD
    return Table(table_id, title, fields, notes, {position: np.arange(len(fields[0].values))})


def no_scores(analysis: Analysis) -> str | None:
    if analysis.fit.spec.weights.items:
        return (
            "With weighted items the measure depends on which items were passed, not on the raw score alone."
        )
    if analysis.fit.rasch:
        return None
    return (
        "In a model with slopes the measure depends on which answers were given, not on the raw score alone."
    )


def scores(analysis: Analysis) -> Table:
    fit, values = analysis.fit, RawScores.of(analysis.fit.responses)
    model, sets = (
        fit.residual_model,
        dict(sorted(forms(fit).items(), key=lambda form: natural_order(form[0]))),
    )
    scorer = Scorer(model, fit.person_estimator, fit.spec.extreme_adjustment, fit.population or Population())
    parts = []
    for items in sets.values():
        raw = np.arange(model.lowest[items].sum(), model.highest[items].sum() + 1)
        parts.append((values.origin[items].sum() + values.spacing * raw, scorer.measure_totals(raw, items)))
    total, found = np.concatenate([total for total, _ in parts]), joined([found for _, found in parts])
    measure, se = _measure_fields(
        fit, found, "The measure of anyone with this raw score.", fit.person_shrinkage
    )
    group = np.repeat(texts(sets), [len(total) for total, _ in parts])
    fields = (
        *[Field("group", "Group", "Each group has its own part of a split item.", group)] * any(sets),
        Field("score", "Raw score", "The total over all estimable items.", total, values.decimals),
        measure,
        se,
        Field(
            "lower", "95% lower", "The measure less 1.96 standard errors.", measure.values - Z_95 * se.values
        ),
        Field(
            "upper", "95% upper", "The measure plus 1.96 standard errors.", measure.values + Z_95 * se.values
        ),
        Field(
            "status",
            "Note",
            "Extreme scores show only that the measure is low or high.",
            STATUS[found.status],
        ),
    )
    which = "the group's" if any(sets) else f"{model.calibrated.sum():,}"
    applies = f"Holds only for a person who answered all {which} estimable items."
    options = np.array([len(codes) for codes in fit.responses.codes])
    if (model.calibrated & (model.highest - model.lowest < options - 1)).any():
        applies += " An end category that has no threshold must be counted as its neighbour."
    return Table(
        "scores", "Raw score to measure", fields, (applies, wording.person_method(fit), _totals_note(fit))
    )


def _totals_note(fit: Fit) -> str:
    left_out = "" if fit.model.calibrated.all() else " Items that are not estimable are left out of them."
    return RawScores.of(fit.responses).note + left_out


def _measure_fields(fit: Fit, estimates: Estimates, meaning: str, factor: float = 1.0) -> tuple[Field, Field]:
    scale = fit.scale
    return (
        Field(
            "measure", "Measure", f"In {scale.units}. {meaning}", scale.measure(estimates.measure * factor)
        ),
        Field("se", "SE", "The standard error: how uncertain the measure is.", scale.distance(estimates.se)),
    )


def _totals(fit: Fit, position: int, values: RawScores) -> Floats:
    """Each element's number of answers, and its raw score."""
    responses = fit.responses
    if position == ITEMS and responses.items.weights is None:
        counts = responses.category_counts
        answers = counts.sum(1)
        return np.array([answers, answers * values.origin + values.spacing * (counts @ fit.model.scores)])
    sums = np.zeros((2, len(responses.facets[position])))
    for piece in pieces(fit):
        item = responses.items.element[piece]
        counted = fit.model.calibrated[item] | (position == ITEMS)
        worth = values.value(item, responses.score[piece]) * counted
        add_by_element(sums, responses, position, piece, [counted, worth])
    return sums


def element_fields(
    analysis: Analysis,
    position: int,
    name: str,
    meaning: str,
    status: np.ndarray,
    backwards: np.ndarray | None = None,
) -> tuple[Field, ...]:
    fit, values = analysis.fit, RawScores.of(analysis.fit.responses)
    estimates, statistics = fit.facets[position], analysis.fit_statistics[position]
    facet = fit.responses.facets[position]
    answers, total = _totals(fit, position, values)
    weighted = bool((answers % 1).any())
    correlation = analysis.point_measure[position]
    fields = [
        Field(name, capital(facet.name), "As named in the data.", texts(facet.labels)),
        Field("count", "Answers", "The number of answers.", answers if weighted else answers.astype(int), 1),
        Field("score", "Raw score", values.note, np.where(answers > 0, total, np.nan), values.decimals),
        *_measure_fields(fit, estimates, meaning),
        Field("infit", "Infit", wording.INFIT, statistics.infit),
        Field("infit_z", "Infit z", wording.STANDARDISED, statistics.infit_z, 1),
        Field("outfit", "Outfit", wording.OUTFIT, statistics.outfit),
        Field("outfit_z", "Outfit z", wording.STANDARDISED, statistics.outfit_z, 1),
        Field("point_measure", "Correlation", wording.POINT_MEASURE, correlation, flagged=backwards),
    ]
    if (estimates.status == Status.ANCHORED).any():
        displacement = fit.scale.distance(estimates.displacement)
        fields.append(Field("displacement", "Displacement", wording.DISPLACEMENT, displacement))
    return (*fields, Field("status", "Note", "Anything special about this row.", status))
