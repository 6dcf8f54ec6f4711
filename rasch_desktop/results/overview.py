"""What the analysis shows, in plain sentences."""

import numpy as np

from rasch_desktop.data.responses import ITEMS, PERSONS
from rasch_desktop.estimation.fit import Status
from rasch_desktop.models.graded import Graded
from rasch_desktop.results import wording
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.distractors import distractor_paragraphs
from rasch_desktop.results.fairness.change import change_paragraph
from rasch_desktop.results.fairness.dif import dif_paragraph
from rasch_desktop.results.prose import Paragraph, prose
from rasch_desktop.results.table import Table
from rasch_desktop.results.validity import evidence, verdicts
from rasch_desktop.results.wording import item_names
from rasch_desktop.words import counted, listed

NOTABLE_FLOOR = 0.15
"""The customary share for a floor or ceiling effect (McHorney & Tarlov 1995)."""


def overview(analysis: Analysis) -> Table:
    paragraphs = [
        Paragraph("Analysis", _analysed(analysis), "methods"),
        Paragraph("Reversed items", reversed_items(analysis), "items"),
        *distractor_paragraphs(analysis),
        Paragraph("Reliability", _reliability(analysis), "reliability"),
        Paragraph("Targeting", _targeting(analysis), "item_map"),
        Paragraph("Floor and ceiling", _extremes(analysis), "persons"),
        Paragraph("Slopes", _slopes(analysis), "items"),
        Paragraph("Item fit", _item_fit(analysis) if evidence.no_rasch_fit(analysis) else "", "items"),
        *verdicts.assumptions(analysis),
        Paragraph("Answer options", _categories(analysis), "categories"),
        dif_paragraph(analysis),
        change_paragraph(analysis),
        Paragraph("Anchors", anchors(analysis), "items"),
        Paragraph("Set aside", " ".join(analysis.fit.notices), "items"),
        verdicts.basis_of_all(analysis),
    ]
    return prose("overview", "Overview", paragraphs)


def _analysed(analysis: Analysis) -> str:
    responses, layout = analysis.fit.responses, analysis.fit.spec.layout
    return (
        f"{wording.size(responses.persons, layout)} and {counted(len(responses.items), 'item')}, with "
        f"{counted(len(responses.score), 'answer')}. {wording.fitted(analysis.fit)}."
    )


def reversed_items(analysis: Analysis) -> str:
    if not len(items := analysis.probably_reversed):
        return ""
    if analysis.fit.spec.model in ("2pl", "gpcm", "grm", "nrm"):
        return (
            f"The answers to {item_names(analysis.fit, items)} run against those to the other items. A negative "
            "slope allows for that in the measures, but not in the raw scores."
        )
    return (
        f"The answers to {item_names(analysis.fit, items)} run against those to the other items. Read the "
        "wording. If it is reversed, reverse the scoring before reading on: until then all measures are distorted. "
        "If it is not, the item measures something else, and reversing it will not help."
    )


def _reliability(analysis: Analysis) -> str:
    persons, items = analysis.reliability(PERSONS), analysis.reliability(ITEMS)
    if persons.reliability >= 0.895:
        use = "That is high enough to compare individuals."
    elif persons.reliability >= 0.695:
        use = "That is enough to compare groups; decisions about individuals usually ask for 0.90."
    else:
        use = "That is below the 0.70 usually asked for comparing groups; more or better-aimed items would help."
    text = (
        f"Person reliability is {persons.reliability:.2f} and separation {persons.separation:.2f}, "
        f"{wording.reliability_basis(analysis.fit)}, so the items tell about {max(persons.strata, 1):.1f} "
        f"levels (strata) of persons apart. {use}"
    )
    if items.count > 1 and analysis.fit.rasch:
        known = (
            "well established" if items.reliability >= 0.895 else "uncertain; more persons would settle it"
        )
        text += f" Item reliability is {items.reliability:.2f}: the order of the items is {known}."
    return text


def _targeting(analysis: Analysis) -> str:
    fit = analysis.fit
    measures = fit.persons.measure[~np.isnan(fit.persons.measure)]
    # A nearly flat item lies far out, and says little about the aim of the test.
    weights = np.abs(fit.model.slopes[fit.model.calibrated])
    gap = measures.mean() - np.average(fit.items.measure[fit.model.calibrated], weights=weights)
    if abs(gap) < 0.5:
        aim = "the items are well aimed at this sample"
    else:
        degree = "somewhat " if abs(gap) < 1 else ""
        aim = f"the items are {degree}{'easy' if gap > 0 else 'hard'} to pass or endorse for this sample"
    steps = fit.model.thresholds if isinstance(fit.model, Graded) else fit.model.steps
    below, above = (measures < np.nanmin(steps)).mean(), (measures > np.nanmax(steps)).mean()
    point = "threshold" if fit.responses.categories > 2 else "item"
    outside = [
        f"{f'{share:.0%}' if share > 0.005 else 'few'} who lie {side} {point}"
        for share, side in ((below, "below the lowest"), (above, "above the highest"))
        if share
    ]
    return (
        f"The average person is {fit.scale.distance(abs(gap)):.2f} {fit.scale.units} {'above' if gap > 0 else 'below'} "
        f"the average item, so {aim}."
        + f" Measures are least precise for the {' and the '.join(outside)}."
        * bool(outside)
    )


def _extremes(analysis: Analysis) -> str:
    persons = analysis.fit.persons
    scored = (~np.isnan(persons.measure)).sum()
    floor, ceiling = (int((persons.status == status).sum()) for status in (Status.MINIMUM, Status.MAXIMUM))
    if not floor + ceiling:
        return "Nobody has the lowest or the highest possible score."
    text = (
        f"Lowest possible score: {counted(floor, 'person')} ({floor / scored:.1%}). Highest possible score: "
        f"{counted(ceiling, 'person')} ({ceiling / scored:.1%}). The items cannot tell how far out these persons are."
    )
    for number, effect, remedy in ((floor, "floor", "easier"), (ceiling, "ceiling", "harder")):
        if number / scored > NOTABLE_FLOOR:
            text += f" Over {NOTABLE_FLOOR:.0%} counts as a {effect} effect; {remedy} items would help."
    return text


def _slopes(analysis: Analysis) -> str:
    fit = analysis.fit
    if fit.rasch:
        return ""
    items = np.flatnonzero(fit.model.calibrated)
    slopes = fit.model.slopes[items]
    flat, steep = items[[slopes.argmin()]], items[[slopes.argmax()]]
    text = (
        f"Slopes run from {slopes.min():.2f} ({item_names(analysis.fit, flat)}) to {slopes.max():.2f} "
        f"({item_names(analysis.fit, steep)}). Steeper items count for more, so equal raw scores can give "
        "different measures."
        if np.ptp(slopes) > 0
        else f"All items share a slope of {slopes[0]:.2f}."
    )
    if (slopes < 0).any():
        text += f" Higher answers go with lower measures in {item_names(analysis.fit, items[slopes < 0])}."
    return text


def _item_fit(analysis: Analysis) -> str:
    statistics, labels = analysis.fit_statistics[ITEMS], analysis.fit.responses.items.labels
    order = np.argsort(-np.nan_to_num(statistics.infit))[: min(3, max(1, (statistics.count > 0).sum() // 2))]
    worst = [
        f"{wording.name(labels[i])} (infit {statistics.infit[i]:.2f}, outfit {statistics.outfit[i]:.2f})"
        for i in order
    ]
    return (
        f"Infit runs from {np.nanmin(statistics.infit):.2f} to {np.nanmax(statistics.infit):.2f} and outfit from "
        f"{np.nanmin(statistics.outfit):.2f} to {np.nanmax(statistics.outfit):.2f}, where about 1 is expected. "
        f"Fitting least well by infit: {listed(worst)}. Some item always comes last, so this alone does not show "
        "that an item misfits."
    )


def _categories(analysis: Analysis) -> str:
    if analysis.fit.responses.categories <= 2:
        return ""
    if verdict := verdicts.threshold_order(analysis):
        return verdict
    points = "crossings of adjacent curves" if isinstance(analysis.fit.model, Graded) else "thresholds"
    if not len(items := np.flatnonzero(analysis.disordered.any(1))):
        return f"The {points} of every item are in order."
    return (
        f"The {points} are out of order in {counted(len(items), 'item')}: {item_names(analysis.fit, items)}. There, an "
        "answer option is never the likeliest one, because it is rarely chosen or hard to tell from its neighbours."
    )


def anchors(analysis: Analysis) -> str:
    fit, sentences = analysis.fit, []
    for facet, estimates in ((fit.responses.facets[f], fit.facets[f]) for f in fit.responses.measured):
        if (settings := fit.spec.facets.get(facet.name)) and settings.dummy:
            continue
        if anchored := int((~np.isnan(estimates.displacement)).sum()):
            worst = int(np.nanargmax(np.abs(estimates.displacement)))
            sentences.append(
                f"{counted(anchored, f'{facet.name} measure')} anchored; the largest displacement is "
                f"{fit.scale.distance(estimates.displacement[worst]):+.2f} {fit.scale.units}, "
                f"for {wording.name(facet.labels[worst])}."
            )
    return " ".join(sentences)
