"""The customary tests of DIF, each as a table."""

from itertools import combinations

import numpy as np

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.data.responses import ITEMS
from rasch_desktop.diagnostics.class_intervals import class_bounds
from rasch_desktop.diagnostics.fairness import samples
from rasch_desktop.diagnostics.fairness.anova import Effect, anova
from rasch_desktop.diagnostics.fairness.contrasts import LARGE, MODERATE, category_counts, mantel
from rasch_desktop.diagnostics.fairness.groups import Grouping
from rasch_desktop.diagnostics.fairness.matched import Matched, slices
from rasch_desktop.diagnostics.inference import holm
from rasch_desktop.diagnostics.joining import joined
from rasch_desktop.errors import Refusal
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.fairness import shared
from rasch_desktop.results.fairness.dif import no_dif, sizes
from rasch_desktop.results.table import FLAG, Field, Table, p_field, texts
from rasch_desktop.words import counted, listed

ALL_PAIRS_TO = 6
HOLM = "Corrected by Holm's method for the tests in this table."


def _pairs(analysis: Analysis, grouping: Grouping) -> tuple[Ints, Ints, Ints, tuple[Field, ...], list[str]]:
    """The pairs of groups compared; then, for a table of items × pairs, its items, first fields and notes."""
    pairs = list(combinations(range(len(grouping)), 2))
    notes = [f"Groups: {sizes(analysis, grouping)}. Extreme scores are left out."]
    if len(grouping) > ALL_PAIRS_TO:
        largest = int(np.bincount(grouping.member + 1)[1:].argmax())
        pairs = [(group, largest) for group in range(len(grouping)) if group != largest]
        notes.append("With so many groups, each is compared with the largest only.")
    (first, second), length = np.array(pairs).T, len(analysis.fit.model)
    items, labels = np.repeat(np.arange(length), len(pairs)), texts(grouping.labels)
    fields = (
        shared.item_field(analysis, items),
        Field("first", "Group A", "The first group.", np.tile(labels[first], length)),
        Field("second", "Group B", "The second group.", np.tile(labels[second], length)),
    )
    return first, second, items, fields, [*notes, *grouping.notes, *shared.repeats_note(analysis)]


def contrasts(analysis: Analysis, subject: int) -> Table:
    fit, scale = analysis.fit, analysis.fit.scale
    grouping, shifts = shared.groupings(analysis)[subject], shared.findings(analysis)[subject].shifts
    assert shifts
    first, second, items, fields, notes = _pairs(analysis, grouping)
    contrast, se, t, df, p = (values.ravel() for values in shifts.welch(first, second))
    measure = scale.measure(fit.items.measure[:, None] + shifts.shift)
    labels = texts(grouping.labels)
    lack = np.where(shifts.count > 0, "all answers at one end for " + labels, "no answers from " + labels)
    lack[~np.isnan(shifts.shift)] = ""
    remark = texts(
        "; ".join(filter(None, pair)) for pair in zip(lack[:, first].flat, lack[:, second].flat, strict=True)
    )
    remark[~fit.model.calibrated[items]] = "not calibrated"
    corrected = holm(p)
    flagged = (corrected < 0.05) & (np.abs(contrast) >= MODERATE)
    fields += (
        Field("first_measure", "Measure A", "The item's measure in group A.", measure[:, first].ravel()),
        Field("second_measure", "Measure B", "The item's measure in group B.", measure[:, second].ravel()),
        Field(
            "contrast",
            "Contrast",
            "A less B: positive is harder for A.",
            scale.distance(contrast),
            2,
            flagged,
        ),
        Field("se", "Joint SE", "The root of the two squared standard errors' sum.", scale.distance(se)),
        Field("t", "t", "Welch's t: the contrast over its error.", t),
        Field("df", "df", "Welch-Satterthwaite degrees of freedom.", df, 0),
        p_field("p", "p", "Two-sided, for this test alone.", p),
        p_field("p_corrected", "p, corrected", HOLM, corrected),
        Field("remark", "Remark", "Why there is no contrast.", remark),
    )
    method = (
        f"{FLAG} Corrected p below 0.05 and a contrast of {MODERATE} logits or more. Each item is estimated anew in "
        f"each group, with the persons and thresholds held fixed, as in Winsteps; in {scale.units}."
    )
    return Table(
        "dif_contrasts", f"DIF contrasts by {grouping.name}", fields, (method, *notes), {ITEMS: items}
    )


def mantel_haenszel(analysis: Analysis, subject: int) -> Table:
    fit, grouping = analysis.fit, shared.groupings(analysis)[subject]
    first, second, items, fields, notes = _pairs(analysis, grouping)
    level, parts = slices(fit), []
    for answers in shared.answers(analysis):
        counts = category_counts(Matched.of(answers, grouping, level), fit.responses.categories)
        parts.append([mantel(counts[a], counts[b]) for a, b in zip(first, second, strict=True)])
    tests = [joined(each) for each in zip(*parts, strict=True)]

    def column(name: str) -> Floats:
        return np.column_stack([getattr(test, name) for test in tests]).ravel()

    corrected, ets = holm(column("p")), column("ets_class").astype(int)
    fields += (
        Field(
            "chi_square",
            "Chi-square",
            "On one degree of freedom, with no continuity correction.",
            column("chi_square"),
        ),
        p_field("p", "p", "For this test alone.", column("p")),
        p_field("p_corrected", "p, corrected", HOLM, corrected),
        Field("log_odds", "Log odds ratio", "In logits; positive is harder for A.", column("log_odds")),
        Field("se", "SE", "The standard error of the log odds ratio.", column("se")),
        Field(
            "ets",
            "ETS class",
            f"A: under {MODERATE} or not significant. C: {LARGE} or more and significantly over {MODERATE}. "
            "B: between.",
            texts(["A, negligible", "B, moderate", "C, large", ""])[ets],
            flagged=(ets > 0) & (corrected < 0.05),
        ),
    )
    method = f"{FLAG} Class B or C with corrected p below 0.05. Matched in {level.max() + 1} slices of the measure."
    if fit.responses.categories > 2:
        method += (
            " Items with more than two categories take Mantel's test and Liu and Agresti's cumulative odds ratio, "
            "which runs larger than the contrast."
        )
    title = f"Mantel-Haenszel tests by {grouping.name}"
    return Table("dif_mantel", title, fields, (method, *notes), {ITEMS: items})


@shared.once
def by_class(analysis: Analysis, subject: int) -> tuple[Floats, list[Effect]]:
    """The count, total measure and total score in items × class intervals × groups; and the analysis of variance."""
    persons, grouping = analysis.fit.persons, shared.groupings(analysis)[subject]
    level = np.searchsorted(class_bounds(persons.ml[persons.regular]), persons.ml)
    totals, effects = [], []
    for answers in shared.answers(analysis):
        matched = Matched.of(answers, grouping, level)
        totals.append(
            [matched.total(values) for values in (None, matched.answers.theta, matched.answers.score)]
        )
        effects.append(anova(matched))
    return np.concatenate(totals, 1), [joined(each) for each in zip(*effects, strict=True)]


def analysis_of_variance(analysis: Analysis, subject: int) -> Table:
    grouping, (totals, effects) = shared.groupings(analysis)[subject], by_class(analysis, subject)
    items = np.arange(len(analysis.fit.model))
    corrected = holm(np.array([effect.p for effect in effects]))
    fields = [shared.item_field(analysis, items)]
    kinds = (
        ("uniform", "Uniform F", "The group's effect, after that of the class interval."),
        ("non_uniform", "Non-uniform F", "The interaction of group and class interval."),
    )
    for (name, heading, meaning), effect, p in zip(kinds, effects, corrected, strict=True):
        fields += [
            Field(f"{name}_f", heading, meaning, effect.f, flagged=p < 0.05),
            Field(f"{name}_df", "df", "The effect's degrees of freedom.", effect.df, 0),
            p_field(f"{name}_p", "p", "For this test alone.", effect.p),
            p_field(f"{name}_p_corrected", "p, corrected", HOLM, p),
            Field(
                f"{name}_eta_squared",
                "η²",
                "Partial eta squared: 0.01 is small, 0.06 medium.",
                effect.eta_squared,
                3,
            ),
        ]
    fields.append(
        Field("error_df", "Error df", "The degrees of freedom within cells.", effects[0].error_df, 0)
    )
    notes = (
        f"{FLAG} Corrected p below 0.05. RUMM-style analysis of variance of the standardised residuals, by group and "
        f"{counted(totals.shape[2], 'class interval')}. One very surprising answer can sway it, so the verdict "
        f"does not rest on it. Groups: {sizes(analysis, grouping)}.",
        *grouping.notes,
        *shared.repeats_note(analysis),
    )
    return Table(
        "dif_anova", f"Analysis of variance by {grouping.name}", tuple(fields), notes, {ITEMS: items}
    )


def andersen_splits(analysis: Analysis) -> list[Grouping]:
    return [
        *([] if no_dif(analysis) else shared.groupings(analysis)),
        samples.by_measure(analysis.fit, False),
    ]


def andersen(analysis: Analysis, subject: int) -> Table:
    fit, grouping = analysis.fit, andersen_splits(analysis)[subject]
    notes, values = [], [np.nan] * 5
    try:
        test = samples.andersen(fit, grouping)
    except Refusal as refusal:
        notes.append(f"The test cannot be made, because a group cannot be calibrated on its own. {refusal}")
    else:
        values = [test.persons, test.items.sum(), test.chi_square, test.df, test.p]
        differ = (
            "differ between the groups by more" if test.p < 0.05 else "differ between the groups by no more"
        )
        notes.append(f"Taken together, the item parameters {differ} than chance would give.")
        if len(out := np.flatnonzero(fit.model.calibrated & ~test.items)):
            names = listed([fit.responses.items.labels[item] for item in out.tolist()])
            notes.append(f"Left out, because some group gave no answers or all the same: {names}.")
    persons, items, chi_square, df, p = np.array(values, float)[:, None]
    fields = (
        Field("split", "Groups", "How the persons are divided.", texts([listed(grouping.labels)])),
        Field("persons", "Persons", "Those without an extreme score on the items covered.", persons, 0),
        Field("items", "Items", "The items that the test covers.", items, 0),
        Field(
            "chi_square",
            "Chi-square",
            "Twice the gain in log-likelihood from separate calibrations.",
            chi_square,
            3,
        ),
        Field("df", "df", "The parameters gained.", df, 0),
        p_field("p", "p", "For all the items together.", p),
    )
    notes.append(
        "The items are calibrated by conditional maximum likelihood, without anchors, in each group and in all."
    )
    notes += [*sampling_note(analysis, grouping), *grouping.notes, *shared.repeats_note(analysis)]
    return Table("andersen", f"Andersen's test: {grouping.name}", fields, tuple(notes))


def sampling_note(analysis: Analysis, grouping: Grouping) -> tuple[str, ...]:
    largest = np.bincount(grouping.member[analysis.fit.persons.regular] + 1, minlength=2)[1:].max()
    note = f"A group of over {samples.MOST_PERSONS:,} persons is represented by that many, drawn at random."
    return (note,) * bool(largest > samples.MOST_PERSONS)
