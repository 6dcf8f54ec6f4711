"""Tables of what the residuals have in common: contrasts, loadings, Smith's test and Q3."""

import numpy as np

from rasch_desktop.data.responses import ITEMS
from rasch_desktop.diagnostics.validity.correlations import FEWEST_IN_COMMON
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.table import Field, Table, texts
from rasch_desktop.results.validity import evidence, findings, verdicts
from rasch_desktop.results.validity.findings import Basis
from rasch_desktop.results.validity.fit_tables import element_fields, named_values
from rasch_desktop.words import counted

MOST_PAIRS = 500
COMPONENTS = (
    "Principal components (contrasts) of the correlations between the items' standardised residuals, without extreme "
    "scores. A missing residual counts as 0, as in Winsteps. An eigenvalue is a strength, counted in items."
)
LOADINGS = (
    "Compare the content of the items with the highest loadings on the first contrast with that of the items with "
    "the lowest. Which side is positive means nothing."
)
SMITH = (
    "Smith's test measures each person on the items that load positively on the first contrast and on the rest "
    "(Warm's estimates), and counts those whose two measures differ with |t| > 1.96. The customary limit of 5% is too "
    "strict, because the items were split to differ most; the simulation splits them anew in each dataset."
)
Q3 = (
    "Q3 is the correlation of two items' raw residuals, over the persons who answered both (at least "
    f"{FEWEST_IN_COMMON}) and have no extreme score. Adjusted Q3 is Q3 less its mean over all pairs."
)


def contrasts(analysis: Analysis) -> Table:
    found, basis = analysis.shared(evidence.residual_correlations), Basis.of(analysis)
    items, left = len(found.items), 1 - found.explained
    strength = np.array([items * found.explained / left, items, *found.eigenvalues])
    sources = ["Explained by the measures", "Unexplained, in all"]
    sources += [f"Contrast {n + 1}" for n in range(len(found.eigenvalues))]
    first = np.arange(len(strength)) == 2
    fields = [
        Field(
            "source",
            "Source of variance",
            "Contrasts are patterns within the unexplained part.",
            texts(sources),
        ),
        Field(
            "eigenvalue",
            "Eigenvalue",
            "Scaled so that the unexplained variance equals the number of items.",
            strength,
            flagged=first & findings.strong_contrast(analysis, basis),
        ),
        Field(
            "percent",
            "% of variance",
            "Of all the variance in the answers.",
            100 * strength * left / items,
            1,
        ),
    ]
    limits = np.full(len(strength), np.nan)
    if basis.simulation:
        mean = np.append(limits[:2], basis.simulation.eigenvalues.centre)
        fields.append(Field("simulated", "Simulated mean", "The mean eigenvalue in data that fit.", mean))
    limits[first] = findings.eigenvalue_limit(analysis, basis)
    fields.append(Field("limit", "Limit", "A first contrast above this suggests a second dimension.", limits))
    notes = verdicts.dimensionality(analysis, basis), COMPONENTS, verdicts.grounds(analysis, basis)
    return Table("contrasts", "Variance and contrasts", tuple(fields), notes)


def loadings(analysis: Analysis) -> Table:
    found = analysis.shared(evidence.residual_correlations)
    order = np.argsort(-found.loadings[:, 0], kind="stable")
    items = found.items[order]
    fields = [Field(f.name, f.heading, f.help, f.values[items]) for f in element_fields(analysis, ITEMS)]
    fields += [
        Field(
            f"contrast_{n}",
            f"Contrast {n}",
            "The correlation of the item's residuals with the contrast.",
            values,
        )
        for n, values in enumerate(found.loadings[order].T, 1)
    ]
    return Table("loadings", "Loadings", tuple(fields), (LOADINGS, COMPONENTS), {ITEMS: items})


def smith_test(analysis: Analysis) -> Table:
    found, basis = analysis.shared(evidence.smith), Basis.of(analysis)
    positive = analysis.shared(evidence.residual_correlations).loadings[:, 0] > 0
    lower, upper = found.interval
    rows: list[tuple[str, float]] = [
        ("Items on the positive side", int(positive.sum())),
        ("Items on the negative side", int((~positive).sum())),
        ("Persons measured on both", len(found.persons)),
        ("Persons whose measures differ", int(found.differs.sum())),
        ("Share whose measures differ", found.share),
        ("Exact 95% interval of the share: lower", lower),
        ("Exact 95% interval of the share: upper", upper),
    ]
    if basis.simulation:
        rows += [
            ("Mean share in simulated data", basis.simulation.smith_mean),
            ("Simulated limit of the share", basis.simulation.smith_limit),
        ]
    notes = verdicts.dimensionality(analysis, basis), SMITH, verdicts.grounds(analysis, basis)
    return named_values("smith_test", "Smith's t-test", rows, notes)


def q3(analysis: Analysis) -> Table:
    found, basis = analysis.shared(evidence.residual_correlations), Basis.of(analysis)
    adjusted, flagged = found.adjusted_q3, findings.dependent(analysis, basis)
    known = np.flatnonzero(~np.isnan(adjusted))
    shown = known[np.lexsort((-adjusted[known], ~flagged[known]))][: max(MOST_PAIRS, flagged.sum())]
    first, second = (found.items[side[shown]] for side in found.pairs)
    labels = texts(analysis.fit.responses.items.labels)
    fields = (
        Field("first", "Item", "One item of the pair.", labels[first]),
        Field("second", "With", "The other item.", labels[second]),
        Field("count", "Persons", "Those who answered both.", found.in_common[shown], 0),
        Field("q3", "Q3", "The correlation of the two items' residuals.", found.q3[shown]),
        Field(
            "adjusted_q3",
            "Adjusted Q3",
            "Q3 less its mean over all pairs.",
            adjusted[shown],
            2,
            flagged[shown],
        ),
        Field(
            "limit",
            "Limit",
            "An adjusted Q3 above this shows dependence.",
            findings.q3_limits(analysis, basis)[shown],
        ),
    )
    method = Q3
    if len(known):
        method += f" That mean is {found.mean_q3:z.3f}.".replace("-", "−")
    if len(shown) < len(known):
        method += f" Listed: the highest {len(shown):,} of {counted(len(known), 'pair')}."
    notes = verdicts.dependence(analysis, basis), method, verdicts.grounds(analysis, basis)
    return Table("q3", "Local dependence (Q3)", fields, notes, {ITEMS: first})
