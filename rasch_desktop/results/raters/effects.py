"""Tables of rater effects, of the halo indicators, and of agreement."""

import numpy as np

from rasch_desktop.arrays import Bools, Floats, ratio
from rasch_desktop.diagnostics.raters.agreement import matched_on
from rasch_desktop.diagnostics.raters.bias import ALPHA, NOTABLE
from rasch_desktop.diagnostics.raters.effects import ALIKE, FLAT, NOISY, Effects, Index
from rasch_desktop.results import wording
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.raters import shared
from rasch_desktop.results.raters.facets import AVERAGE, averages, spread
from rasch_desktop.results.table import FLAG, Field, Table, p_field, texts
from rasch_desktop.results.wording import p_text
from rasch_desktop.words import capital, listed

SEVERITY = "How much more severe than the median rater; negative is more lenient."
NOISE = "Squared residuals against the typical rater's. 1 is typical; more means inconsistent."
VARIETY = (
    "The direct halo test: how much the ratings of one performance vary across the criteria, given their total, "
    "against the typical rater. 1 is typical; less means too alike."
)
SLOPE = (
    "How steeply the ratings rise from weak to strong persons, against the other raters of those persons. 1 is "
    "typical; less means a narrow range."
)
RULES = (
    f"{FLAG} p < {ALPHA}, and: severity at least {NOTABLE} logits and outlying among these raters; noise {NOISY} or "
    f"more; variety {ALIKE} or less (halo); slope {FLAT} or less, or as low as a low variety (central tendency in "
    "the middle of the scale, restricted range elsewhere). In simulation, 2% to 6% of sound raters get any flag."
)


def findings(effects: Effects) -> np.ndarray:
    found = np.full(len(effects.flagged), "", object)
    for name, flagged in effects.flags.items():
        found[flagged] = [f"{text}, {name}" if text else name for text in found[flagged]]
    return found


def _rater_names(analysis: Analysis) -> Field:
    facet = shared.raters(analysis)[1]
    return Field("element", capital(facet.name), "As named in the data.", texts(facet.labels))


def effects_table(analysis: Analysis) -> Table:
    (position, facet), found = shared.raters(analysis), analysis.shared(shared.effects)
    flags, statistics, scale = found.flags, analysis.fit_statistics[position], analysis.fit.scale
    narrow = flags["central tendency"] | flags["restricted range"]

    def index(
        name: str, meaning: str, of: Index, flagged: Bools, values: Floats | None = None
    ) -> tuple[Field, Field]:
        return (
            Field(name, capital(name), meaning, of.value if values is None else values, flagged=flagged),
            p_field(f"{name}_p", "p", f"The chance of a {name} as far out in a sound rater.", of.p),
        )

    fields = [
        _rater_names(analysis),
        Field(
            "findings", "Findings", "The effects that are flagged.", findings(found), flagged=found.flagged
        ),
        Field("count", "Ratings", "Without those of elements with extreme scores.", statistics.count, 0),
        *index(
            "severity",
            f"In {scale.units}. {SEVERITY}",
            found.severity,
            flags["severe"] | flags["lenient"],
            scale.distance(found.severity.value),
        ),
        *index("noise", NOISE, found.noise, flags["inconsistent"]),
        *index(
            "variety",
            VARIETY,
            found.variety,
            found.variety.significant & (found.variety.value <= ALIKE) & (flags["halo"] | narrow),
        ),
        *index("slope", SLOPE, found.slope, narrow),
    ]
    if terms := shared.bias_by_criterion(analysis):
        flagged, beyond = (
            np.bincount(terms.first[cells], None, len(facet))
            for cells in (terms.flagged, np.abs(terms.t) >= 2)
        )
        fields += [
            Field(
                "biased", "Biases", "Criteria on which the rater's bias is flagged.", flagged, 0, flagged > 0
            ),
            Field(
                "beyond_two",
                "t beyond 2",
                "Criteria whose bias passes the customary limit, as some do by chance.",
                beyond,
                0,
            ),
        ]
    fields += [
        Field("infit", "Infit", wording.INFIT, statistics.infit),
        Field("outfit", "Outfit", wording.OUTFIT, statistics.outfit),
        Field(
            "observed_average",
            "Average",
            AVERAGE,
            analysis.shared(averages, position)[0],
        ),
    ]
    notes = (
        "Severity is against the median rater. The others are 1 for a typical rater: high noise means inconsistent; "
        "low variety, ratings too alike across criteria; low slope, weak and strong work rated alike. A narrow range "
        "lowers the variety too, and is then not called halo. Each p belongs to the index on its left.",
        RULES,
        "An index is empty where the plan cannot show it: variety needs several criteria, and slope a second rater.",
    )
    return Table("rater_effects", "Rater effects", tuple(fields), notes, {position: np.arange(len(facet))})


def panel_table(analysis: Analysis) -> Table:
    """Myford and Wolfe's indicators for the raters as a group, and how many raters show each effect."""
    roles, found = shared.parts(analysis), analysis.shared(shared.effects)
    (position, facet), facets = shared.raters(analysis), analysis.fit.responses.facets
    rows: list[tuple[str, str, float | int, str]] = []

    def spread_of(effect: str, f: int, same: str, differ: str, low: str) -> None:
        measures, fixed, _ = spread(analysis, f)
        name = capital(facets[f].name)
        if fixed.df:
            verdict = differ if fixed.p < 0.05 else same
            rows.append(
                (effect, f"{name}: fixed χ²", fixed.value, f"df = {fixed.df:,}, {p_text(fixed.p)}. {verdict}")
            )
        if measures.count > 1:
            for figure in ("separation", "strata", "reliability"):
                rows.append((effect, f"{name}: {figure}", getattr(measures, figure), low))

    def count(effect: str, *names: str) -> None:
        for name in names:
            who = found.flags[name]
            rows.append((effect, f"Flagged: {name}", int(who.sum()), shared.named(facet.labels, who)))

    spread_of(
        "Severity",
        position,
        "No sign that the raters differ.",
        "The raters differ.",
        "Low if the raters are interchangeable.",
    )
    count("Severity", "severe", "lenient")
    count("Inconsistency", "inconsistent")
    spread_of(
        "Narrow range",
        roles.person,
        "The persons are not told apart.",
        "The persons are told apart.",
        "Low if all raters are central or erratic.",
    )
    count("Narrow range", "central tendency", "restricted range")
    if roles.criterion is not None:
        spread_of(
            "Halo",
            roles.criterion,
            "The criteria are not told apart: halo, or equal difficulty.",
            "The criteria are told apart.",
            "Low if all raters have a halo, or the criteria are equally hard.",
        )
        if found.impressions.df:
            test = f"{p_text(found.impressions.p)}. Above 0 if a general impression colours all criteria."
            rows.append(("Halo", "Residual correlation of criteria", found.correlation, test))
        statistics = analysis.fit_statistics[position]
        muted = int(((statistics.infit < 1) & (statistics.outfit > 1)).sum())
        rows.append(
            (
                "Halo",
                "Raters with infit < 1 and outfit > 1",
                muted,
                "A customary hint; it often arises by chance.",
            )
        )
        count("Halo", "halo")
    if terms := shared.bias_by_criterion(analysis):
        usual = terms.customary
        rows.append(
            (
                "Bias",
                "All terms zero: χ²",
                usual.value,
                f"df = {usual.df:,}, {p_text(usual.p)}. Raters by criteria.",
            )
        )
        rows.append(
            (
                "Bias",
                "Terms with t beyond ±2",
                int((np.abs(terms.t) >= 2).sum()),
                f"Of {usual.df:,}. A bias term alone does not show halo.",
            )
        )
        count("Bias", "biased")
    effect, indicator, value, reading = map(texts, zip(*rows, strict=True))
    fields = (
        Field("effect", "Effect", "What the indicator bears on.", effect),
        Field("indicator", "Indicator", "The statistic.", indicator),
        Field("value", "Value", "Its value.", value),
        Field("reading", "Reading", "How to read it.", reading),
    )
    note = "Group-level indicators after Myford and Wolfe (2004), as used by Farrokhi and Esfandiari (2011)."
    return Table("rater_panel", "Raters as a group", fields, (note,))


def overall_agreement(analysis: Analysis) -> str:
    found = analysis.shared(shared.agreements)
    if not (total := found.opportunities.sum()):
        return "No two raters rated the same thing, so agreement cannot be counted."
    return (
        f"In {total / 2:,.0f} pairs of ratings of the same thing, two raters agree exactly "
        f"{found.exact.sum() / total:.1%} of the time; independent raters with these measures would agree "
        f"{found.expected.sum() / total:.1%} of the time."
    )


def agreement_table(analysis: Analysis) -> Table:
    (position, facet), found = shared.raters(analysis), analysis.shared(shared.agreements)
    pairs, exact, expected = found.opportunities, found.exact, found.expected
    fields = (
        _rater_names(analysis),
        Field(
            "opportunities", "Pairs", "Pairs of one of this rater's ratings with another rater's.", pairs, 0
        ),
        Field("exact", "Exact", "Pairs in which the two ratings are the same.", exact, 0),
        Field("exact_percent", "Exact %", "Of the pairs.", 100 * ratio(exact, pairs), 1),
        Field(
            "expected",
            "Expected",
            "Agreements expected of independent raters with these measures.",
            expected,
            1,
        ),
        Field("expected_percent", "Exp. %", "Of the pairs.", 100 * ratio(expected, pairs), 1),
        Field(
            "kappa",
            "Rasch κ",
            "(Exact − expected)/(pairs − expected). Near 0 for independent raters.",
            ratio(exact - expected, pairs - expected),
        ),
    )
    names = listed([analysis.fit.responses.facets[f].name for f in matched_on(analysis.fit, position)])
    notes = (
        overall_agreement(analysis),
        f"Ratings are paired where they share their {names}; weights play no part. Far more agreement than expected "
        "means that raters are not independent, and standard errors are then too small.",
    )
    return Table("agreement", "Agreement", fields, notes, {position: np.arange(len(facet))})
