"""Tables of item fit: conditional, and RUMM-style."""

from dataclasses import replace

import numpy as np

from rasch_desktop.arrays import Floats
from rasch_desktop.data.responses import ITEMS, PERSONS
from rasch_desktop.results import wording
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.measures import occasion_fields
from rasch_desktop.results.table import FLAG, Field, Table, df_and_p, p_field, texts
from rasch_desktop.results.validity import evidence, findings, verdicts
from rasch_desktop.results.validity.findings import Basis

CONDITIONAL = (
    "Conditional mean squares compare each answer with what its person's raw score leads one to expect, at the CML "
    "estimates. Unlike the Winsteps-style ones they need no person measure, so 1 is expected at any test length."
)
RUMM_STYLE = (
    "RUMM-style: from the maximum-likelihood measures, without extreme scores, and not checked against RUMM2030. "
    "The customary limits (±2.5; p below 0.05 after Bonferroni's correction) raise false alarms in short tests and "
    "large samples, so the verdicts do not rest on them."
)
FIT_RESIDUAL = (
    "The squared residuals on a log scale, as a normal deviate: above 0 is noise, below 0 too predictable."
)
STANDARD_ERROR = (
    "If the item fits and its thresholds are known. Estimating them leaves less spread, which the simulated limits "
    "allow for."
)
CUSTOMARY_RESIDUAL = 2.5


def element_fields(analysis: Analysis, facet: int) -> tuple[Field, Field]:
    """The name and the measure of each person or item."""
    fit, noun = analysis.fit, "item" if facet == ITEMS else "person"
    return (
        Field(noun, noun.capitalize(), "As named in the data.", texts(fit.responses.facets[facet].labels)),
        Field("measure", "Measure", f"In {fit.scale.units}.", fit.scale.measure(fit.facets[facet].measure)),
    )


def conditional_fit(analysis: Analysis) -> Table:
    found, basis = analysis.shared(evidence.conditional), Basis.of(analysis)
    misfit, nothing = findings.misfit(analysis, basis), np.full(len(analysis.fit.model), np.nan)
    fields = list(element_fields(analysis, ITEMS))
    for name, meaning in (("infit", wording.INFIT), ("outfit", wording.OUTFIT)):
        title = name.capitalize()
        values, se = (getattr(found, name + part, nothing) for part in ("", "_se"))
        fields += [
            Field(name, title, meaning, values, flagged=getattr(misfit, name)),
            Field(f"{name}_se", f"{title} SE", STANDARD_ERROR, se),
        ]
        if limits := getattr(basis.simulation, name, None):
            within = f"A simulated limit. In 98% of datasets that fit, every {name} lies within its limits."
            upper = np.where(np.isfinite(limits.upper), limits.upper, np.nan)
            fields += [
                Field(f"{name}_lower", f"{title} lower", within, limits.lower),
                Field(f"{name}_upper", f"{title} upper", within, upper),
            ]
    reading = texts(("overfit", "", "underfit")[int(sign) + 1] for sign in np.sign(misfit.severity))
    fields.append(Field("verdict", "Verdict", "Underfit harms measurement; overfit rarely does.", reading))
    grounds = verdicts.grounds(analysis, basis)
    if basis.simulation and np.isinf(basis.simulation.outfit.upper).any():
        grounds += " An outfit has no upper limit where one rare answer can give it any size."
    notes = verdicts.item_fit(analysis, basis), CONDITIONAL, grounds
    return Table(
        "conditional_fit", "Conditional item fit", tuple(fields), notes, {ITEMS: np.arange(len(nothing))}
    )


def _residual_fields(analysis: Analysis, facet: int) -> tuple[Field, ...]:
    found = analysis.shared(evidence.rumm)
    residual = found.fit_residual[facet]
    return (
        *element_fields(analysis, facet),
        Field(
            "fit_residual",
            "Fit residual",
            FIT_RESIDUAL,
            residual,
            flagged=np.abs(residual) > CUSTOMARY_RESIDUAL,
        ),
        Field(
            "fit_residual_df",
            "Residual df",
            "The fit residual's degrees of freedom.",
            found.degrees[facet],
            1,
        ),
    )


def rumm_items(analysis: Analysis) -> Table:
    found = analysis.shared(evidence.rumm)
    p = found.p
    adjusted = np.minimum(p * np.isfinite(p).sum(), 1)
    fields = (
        *_residual_fields(analysis, ITEMS),
        Field(
            "chi_square",
            "Chi-square",
            "Item-trait interaction: how far the class intervals' mean scores lie from those expected.",
            found.chi_square,
        ),
        Field("chi_square_df", "df", "The number of class intervals, less one.", found.chi_square_degrees, 0),
        p_field("p", "p", "The nominal chance of so large a chi-square, if the item fits.", p),
        p_field("p_adjusted", "Adjusted p", "p times the number of items.", adjusted, adjusted < 0.05),
    )
    notes = f"{FLAG} marks a value beyond the customary limit.", RUMM_STYLE
    return Table("rumm_items", "RUMM-style item fit", fields, notes, {ITEMS: np.arange(len(p))})


def rumm_persons(analysis: Analysis) -> Table:
    who, *found = _residual_fields(analysis, PERSONS)
    fields = who, *occasion_fields(analysis.fit, slice(None)), *found
    notes = f"{FLAG} marks a value beyond the customary limit, as some are by chance.", RUMM_STYLE
    return Table(
        "rumm_persons", "RUMM-style person fit", fields, notes, {PERSONS: np.arange(len(fields[0].values))}
    )


def class_intervals(analysis: Analysis) -> Table:
    found = analysis.shared(evidence.rumm)
    item, interval = cell = np.nonzero(found.count)
    fields = (
        Field("item", "Item", "As named in the data.", texts(analysis.fit.responses.items.labels)[item]),
        Field("interval", "Class interval", "Persons grouped by measure, from the lowest.", interval + 1, 0),
        Field("count", "Persons", "Those in the interval who answered the item.", found.count[cell], 0),
        Field("observed", "Observed", "Their mean score, counted from 0.", found.observed[cell]),
        Field("expected", "Expected", "The mean score that the model expects.", found.expected[cell]),
        Field("z", "z", "The difference in standard errors.", found.z[cell]),
        Field("chi_square", "Chi-square", "The interval's part of the item's total: z².", found.z[cell] ** 2),
    )
    notes = (
        "An item that discriminates poorly scores above expectation in the low intervals and below it in the high "
        "ones. Intervals hold about equal numbers, and persons with the same measure stay together.",
        RUMM_STYLE,
    )
    return Table("class_intervals", "Chi-square by class interval", fields, notes, {ITEMS: item})


def rumm_summary(analysis: Analysis) -> Table:
    found = analysis.shared(evidence.rumm)
    chi_square, degrees, p = found.total
    rows: list[tuple[str, float]] = []
    for facet, noun in ((ITEMS, "item"), (PERSONS, "person")):
        mean, sd = _mean_and_sd(found.fit_residual[facet])
        rows += [
            (f"Mean of the {noun} fit residuals", mean),
            (f"SD of the {noun} fit residuals", sd),
        ]
    rows += [
        ("Item-trait chi-square", chi_square),
        ("Class intervals", found.count.shape[1]),
        ("Person separation index (PSI) with extreme scores", found.psi[0]),
        ("PSI without extreme scores", found.psi[1]),
    ]
    notes = (
        "Ideally, fit residuals have a mean near 0 and an SD near 1. PSI is the share of the sample variance "
        "of Warm's estimates that is not error: 0.70 is usually asked for comparing groups, and 0.90 for individuals.",
        RUMM_STYLE,
    )
    table = named_values("rumm_summary", "RUMM-style summary", rows, notes)
    test = df_and_p(
        len(rows), 4, degrees, p, "The nominal chance of so large a chi-square, if the items fit."
    )
    return replace(table, fields=(*table.fields, *test))


def named_values(table_id: str, title: str, rows: list[tuple[str, float]], notes: tuple[str, ...]) -> Table:
    descriptions, values = map(texts, zip(*rows, strict=True))
    fields = (
        Field("statistic", "Statistic", "See the notes below the table.", descriptions),
        Field("value", "Value", "The statistic's value.", values, 3),
    )
    return Table(table_id, title, fields, notes)


def _mean_and_sd(values: Floats) -> tuple[float, float]:
    known = values[np.isfinite(values)]
    return (float(known.mean()), float(known.std(ddof=1))) if len(known) > 1 else (np.nan, np.nan)
