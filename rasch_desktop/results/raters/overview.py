"""What a many-facet analysis shows, in plain sentences."""

import numpy as np

from rasch_desktop.estimation.fit import Status
from rasch_desktop.results import overview as general
from rasch_desktop.results import wording
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.fairness.dif import dif_paragraph
from rasch_desktop.results.prose import Paragraph, prose
from rasch_desktop.results.raters import quality, shared
from rasch_desktop.results.raters.effects import overall_agreement
from rasch_desktop.results.raters.facets import averages, spread
from rasch_desktop.results.table import Table
from rasch_desktop.results.wording import p_text
from rasch_desktop.words import capital, counted, listed

EFFECTS = {
    "severe": "Unusually severe",
    "lenient": "Unusually lenient",
    "inconsistent": "Inconsistent",
    "halo": "Halo (ratings too alike across criteria)",
    "central tendency": "Keeping to the middle of the scale",
    "restricted range": "Keeping to one part of the scale",
}
DRIFT = "Measures, bias terms and fair scores keep the anchors, so fair scores do not correct for a rater's drift."


def table_id(analysis: Analysis, facet: int) -> str:
    responses = analysis.fit.responses
    if facet < 2 and not responses.statements:
        return ("persons", "items")[facet]
    return f"facet_{responses.facets[facet].name.lower()}"


def no_raters(analysis: Analysis) -> str | None:
    fit, roles = analysis.fit, shared.parts(analysis)
    if roles.rater is None:
        return "No facet holds raters. In a Facets file, name one with Inter-rater."
    if any(fit.responses.facets[f].again for f in fit.responses.measured):
        return "A facet enters each observation twice, as in paired comparisons, so these are not ratings."
    if fit.facets[roles.rater].regular.sum() < 2:
        return "Fewer than two raters have ratings that can be compared."
    return None


def overview(analysis: Analysis) -> Table:
    fit, roles = analysis.fit, shared.parts(analysis)
    facets = [fit.responses.facets[f] for f in fit.responses.measured]
    sizes = listed([f"{facet.name} ({len(facet):,})" for facet in facets], 12)
    analysed = f"{counted(len(fit.responses.score), 'rating')}, by {sizes}. {wording.fitted(fit)}."
    paragraphs = [
        Paragraph("Analysis", analysed, "ruler"),
        Paragraph("Reversed items", general.reversed_items(analysis), "items"),
        Paragraph("Fair scores", _fair_scores(analysis, roles.person), table_id(analysis, roles.person)),
    ]
    others = sorted(set(fit.responses.measured) - {roles.person}, key=lambda f: (f != roles.rater, f))
    now, basis = shared.now(analysis)
    paragraphs += [Paragraph("Differences", _differences(now, f), table_id(analysis, f)) for f in others]
    if not no_raters(analysis):
        paragraphs += [
            *_effects(now),
            Paragraph("Bias", _bias(now), "bias_map"),
            Paragraph("Agreement", overall_agreement(now), "agreement"),
        ]
    paragraphs += [
        Paragraph("Rating scale", _scales(analysis), "guidelines"),
        dif_paragraph(analysis),
        Paragraph("Unexpected ratings", _unexpected(analysis), "unexpected"),
        Paragraph("Anchors", general.anchors(analysis) + f" {basis} {DRIFT}" * bool(basis)),
        Paragraph("Set aside", " ".join(fit.notices), "methods"),
    ]
    return prose("overview", "Overview", paragraphs)


def _fair_scores(analysis: Analysis, person: int) -> str:
    (observed, fair), measures = analysis.shared(averages, person), spread(analysis, person)[0]
    facet, status, gap = (
        analysis.fit.responses.facets[person],
        analysis.fit.facets[person].status,
        np.abs(fair - observed),
    )
    if measures.count < 2 or np.isnan(gap).all():
        return ""
    most = int(np.nanargmax(gap))
    text = (
        f"{capital(facet.name)}: the measures have reliability {measures.reliability:.2f}, so about "
        f"{max(measures.strata, 1):.1f} levels can be told apart. Fair averages put every other facet at a typical "
        f"level; they differ from the plain averages by {np.nanmean(gap):.2f} points on average, and most for "
        f"{facet.labels[most]} ({observed[most]:.2f} becomes {fair[most]:.2f})."
    )
    if extreme := int(np.isin(status, (Status.MINIMUM, Status.MAXIMUM)).sum()):
        text += f" {counted(extreme, 'measure is', 'measures are')} extrapolated from an extreme score."
    return text


def _differences(analysis: Analysis, f: int) -> str:
    fit, (measures, fixed, _) = analysis.fit, spread(analysis, f)
    facet, estimates = fit.responses.facets[f], fit.facets[f]
    if not fixed.df or not measures.sd:
        return ""
    if fixed.p >= 0.05:
        return f"{capital(facet.name)}: the measures differ no more than chance allows ({p_text(fixed.p)})."
    lowering = np.where(estimates.regular, -fit.responses.direction(f) * estimates.measure, np.nan)
    low, high, fair = (
        int(np.nanargmax(lowering)),
        int(np.nanargmin(lowering)),
        analysis.shared(averages, f)[1],
    )
    words = (
        ("most severe", "most lenient")
        if f == shared.parts(analysis).rater
        else ("rated lowest", "rated highest")
    )
    return (
        f"{capital(facet.name)}: the measures differ ({p_text(fixed.p)}), over "
        f"{fit.scale.distance(lowering[low] - lowering[high]):.2f} {fit.scale.units}. {facet.labels[low]} is "
        f"{words[0]} (fair average {fair[low]:.2f}) and {facet.labels[high]} {words[1]} ({fair[high]:.2f})."
    )


def _effects(analysis: Analysis) -> list[Paragraph]:
    found, labels = analysis.shared(shared.effects), shared.raters(analysis)[1].labels
    sentences = [
        f"{words}: {shared.named(labels, found.flags[name])}."
        for name, words in EFFECTS.items()
        if found.flags[name].any()
    ]
    if not sentences:
        sentences = ["No rater stands out as severe, lenient, inconsistent, narrow in range or under a halo."]
    else:
        sentences.append("Fair scores correct for severity and leniency, but for no other effect.")
    if len(labels) >= 20 and found.flagged.any():
        sentences.append(
            f"In all, {found.flagged.mean():.1%} of the raters have a flag; chance alone gives up to 5%."
        )
    paragraphs = [Paragraph("Rater effects", " ".join(sentences), "rater_effects")]
    if found.impressions.p < 0.01 and found.correlation >= 0.05:
        text = (
            f"A rater's general impression of a performance carries across its ratings (residual correlation "
            f"{found.correlation:.2f}), so the standard errors are somewhat too small."
        )
        paragraphs.append(Paragraph("Rater effects", text, "rater_panel"))
    return paragraphs


def _bias(analysis: Analysis) -> str:
    terms, criterion = shared.bias_by_criterion(analysis), shared.parts(analysis).criterion
    if not terms or criterion is None:
        return ""
    raters, criteria = shared.raters(analysis)[1], analysis.fit.responses.facets[criterion]
    if not len(cells := np.flatnonzero(terms.flagged)):
        return f"No rater is clearly more severe or lenient than usual on any element of {criteria.name}."
    named = [
        f"{raters.labels[terms.first[n]]} rates {criteria.labels[terms.second[n]]} "
        + ("high" if terms.size[n] > 0 else "low")
        for n in cells[np.argsort(-np.abs(terms.z[cells]))[:3]]
    ]
    return (
        f"There is a clear bias in {len(cells):,} of {len(terms.size):,} pairs of {raters.name} and {criteria.name}. "
        f"The clearest: {listed(named)}."
    )


def _scales(analysis: Analysis) -> str:
    table = analysis.shared(quality.guidelines)
    failed = (table["met"] == "no") & (table["guideline"] != quality.DESIRABLE)
    if not failed.any():
        return "The categories meet Linacre's essential guidelines."
    scales = len(set(table["scale"]))
    where = f" in {len(set(table['scale'][failed])):,} of {scales:,} scales" * (scales > 1)
    unmet = dict.fromkeys(text.lower() for text in table["guideline"][failed])
    return f"Guidelines not met{where}: {'; '.join(unmet)}."


def _unexpected(analysis: Analysis) -> str:
    found = analysis.shared(quality.surprises)
    return (
        f"{found.beyond_two / found.examined:.1%} of the standardised residuals lie beyond ±2 and "
        f"{found.beyond_three / found.examined:.1%} beyond ±3. Up to about 5% and 1% is satisfactory."
    )
