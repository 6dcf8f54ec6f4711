"""The findings on DIF: in sentences, by item, and what they do to the persons' measures."""

from dataclasses import replace

import numpy as np

from rasch_desktop.arrays import Ints
from rasch_desktop.data.responses import ITEMS
from rasch_desktop.diagnostics.fairness.contrasts import LARGE, MODERATE
from rasch_desktop.diagnostics.fairness.dif import Findings
from rasch_desktop.diagnostics.fairness.groups import Grouping
from rasch_desktop.diagnostics.validity.halves import measures_on
from rasch_desktop.estimation.fit import Estimates
from rasch_desktop.results import wording
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.fairness import shared
from rasch_desktop.results.prose import Paragraph
from rasch_desktop.results.table import FLAG, HOLDS, Field, Table, p_field, texts
from rasch_desktop.words import counted, listed

LARGE_SAMPLE, SMALL_GROUP = 2000, 100


def no_dif(analysis: Analysis) -> str | None:
    responses = analysis.fit.responses
    if responses.statements:
        return "With model statements, groups are compared as interactions between facets."
    if responses.weight is not None:
        return "Its tests need every answer to count once, and these have weights."
    if not shared.groupings(analysis):
        return "No grouping column has two groups of five or more persons. Mark one, such as sex or age, as a group."
    return None


def dif_paragraph(analysis: Analysis) -> Paragraph:
    """For the Overview; its text is empty where there are no groups to compare."""
    if no_dif(analysis):
        return Paragraph("Fairness (DIF)", "")
    labels, sentences, clear = analysis.fit.responses.items.labels, [], []
    for grouping, found in zip(shared.groupings(analysis), shared.findings(analysis), strict=True):
        named = [
            f"{wording.name(labels[item])} ({_finding(analysis, grouping, found, item)})"
            for item in found.items
        ]
        if named:
            sentences.append(
                f"By {grouping.name}, {counted(len(named), 'item works', 'items work')} differently"
            )
            sentences[-1] += f" for persons of the same measure: {listed(named, 4)}."
        else:
            clear.append(grouping)
    if sentences:
        sentences.insert(0, FLAG)
        sentences.append(
            "Split or drop the clearest first and look again, since DIF in one item shows faintly in the others."
        )
    if clear:
        sentences.append(
            f"{HOLDS} " * (not sentences)
            + f"No item shows DIF that matters by {' or '.join(grouping.name for grouping in clear)}."
        )
    if small := [g.name for g in clear if np.bincount(g.member + 1)[1:].min() < SMALL_GROUP]:
        sentences.append(
            f"With under {SMALL_GROUP} persons in a group ({listed(small)}), only large DIF would show."
        )
    if analysis.fit.persons.regular.sum() > LARGE_SAMPLE:
        sentences.append(f"In a sample this large the verdict rests on size: {MODERATE} logits or more.")
    return Paragraph("Fairness (DIF)", " ".join(sentences), "dif")


def _finding(analysis: Analysis, grouping: Grouping, found: Findings, item: int) -> str:
    kind = int(found.flagged[:, item].argmax())
    if not found.flagged[kind, item]:
        return "significant, but too small to matter" if found.significant[:, item].any() else ""
    size, group = found.size[kind, item], grouping.labels[found.group[kind, item]]
    if kind:
        flatter = size * analysis.fit.model.slopes[item] > 0
        return f"non-uniform: a {'flatter' if flatter else 'steeper'} curve for “{group}”"
    return f"{abs(size):.2f} logits {'harder' if size > 0 else 'easier'} for “{group}”"


def dif(analysis: Analysis, subject: int) -> Table:
    grouping, found = shared.groupings(analysis)[subject], shared.findings(analysis)[subject]
    items = np.append(found.items, np.flatnonzero(~found.flagged.any(0)))
    size, p, flagged = found.size[:, items], found.p[:, items], found.flagged[:, items]
    finding = texts(_finding(analysis, grouping, found, item) for item in items.tolist())
    finding[np.isnan(p).all(0)] = "not tested: too little overlap between the groups"
    group = np.where(np.isnan(p), "", texts(grouping.labels)[found.group[:, items]])
    corrected = "Corrected for all the tests of every item and grouping column together."
    fields = (
        shared.item_field(analysis, items),
        Field("finding", "Finding", "In plain words.", finding, flagged=flagged[0] | flagged[1]),
        Field("group", "Group", "The group that differs most clearly from the rest.", group[0]),
        Field(
            "size",
            "Uniform DIF",
            "Logits by which the item is harder for that group than for the rest, at every measure.",
            size[0],
            flagged=flagged[0],
        ),
        p_field("p", "p, corrected", corrected, p[0]),
        Field(
            "non_uniform_group",
            "Non-uniform group",
            "The group whose curve differs most clearly in slope.",
            group[1],
        ),
        Field(
            "non_uniform_size",
            "Non-uniform DIF",
            "Logits by which the item grows harder for that group, for each SD of the measures that it tells apart.",
            size[1],
            flagged=flagged[1],
        ),
        p_field("non_uniform_p", "Its p, corrected", corrected, p[1]),
    )
    reading = f"{counted(len(found.items), 'item shows', 'items show')} DIF, listed first."
    notes = (
        reading if len(found.items) else f"No item shows DIF that matters by {grouping.name}.",
        f"{FLAG} Corrected p below 0.05 and a size of {MODERATE} logits or more, which ETS calls moderate "
        f"({LARGE} is large). Groups: {sizes(analysis, grouping)}.",
        "Mantel's test on the residuals, among persons of the same measure, with Holm's correction. It allows for "
        "skewness, and for repeated answers by the same person. Extreme scores are left out.",
        *grouping.notes,
    )
    return Table("dif", f"DIF findings by {grouping.name}", fields, notes, {ITEMS: items})


def sizes(analysis: Analysis, grouping: Grouping) -> str:
    count = np.bincount(grouping.member[analysis.fit.persons.regular] + 1)[1:]
    return listed([f"{label} ({n:,})" for label, n in zip(grouping.labels, count, strict=True)], 8)


def impact(analysis: Analysis, subject: int) -> Table:
    fit, scale = analysis.fit, analysis.fit.scale
    grouping, flagged = shared.groupings(analysis)[subject], shared.findings(analysis)[subject].items
    whole = _measures(analysis, ())
    before, after = whole.measure, _measures(analysis, tuple(sorted(flagged.tolist()))).measure
    members: list[Ints] = [
        np.flatnonzero((grouping.member == group) & ~np.isnan(after)) for group in range(len(grouping))
    ]
    moved = after - before
    count, first, second, largest, beyond = np.array(
        [
            (
                len(m),
                before[m].mean(),
                after[m].mean(),
                abs(moved[m]).max(),
                (abs(moved[m]) > whole.se[m]).mean(),
            )
            if len(m)
            else (0, np.nan, np.nan, np.nan, np.nan)
            for m in members
        ]
    ).T
    fields = (
        Field("group", "Group", f"By {grouping.name}.", texts(grouping.labels)),
        Field("count", "Persons", "Those with a measure both ways.", count.astype(int), 0),
        Field("mean", "Mean, all items", "The group's mean measure.", scale.measure(first)),
        Field(
            "mean_without", "Mean, without DIF items", "The same from the other items.", scale.measure(second)
        ),
        Field("change", "Change", "The second mean less the first.", scale.distance(second - first), 3),
        Field(
            "largest", "Largest for a person", "The furthest that one measure moves.", scale.distance(largest)
        ),
        Field(
            "beyond_se", "% beyond SE", "Persons who move by more than their standard error.", 100 * beyond, 1
        ),
    )
    if not len(flagged):
        reading = (
            f"No item shows DIF by {grouping.name}, so none is left out and the measures stay as they are."
        )
    elif not count.all():
        reading = "Without the items that show DIF, some groups cannot be measured."
    else:
        gap = np.ptp(second - first)
        reading = (
            f"Leaving out {wording.item_names(fit, flagged)} changes the differences "
            f"between the groups' means by at most {scale.distance(gap):.2f} {scale.units}, which is "
            f"{gap / np.nanstd(before):.2f} of the persons' SD. DIF in opposite directions cancels."
        )
    notes = reading, f"Warm's estimates in {scale.units}, with the items held at their present values."
    return Table("dif_impact", f"Effect of DIF by {grouping.name} on persons", fields, notes)


@shared.once
def _measures(analysis: Analysis, without: tuple[int, ...]) -> Estimates:
    fit = analysis.fit
    if (
        not without
        and fit.person_estimator == "wle"
        and not (fit.spec.bias_correction or fit.spec.anchors.persons)
    ):
        return fit.persons
    items = fit.model.calibrated & ~np.isin(np.arange(len(fit.model)), without)
    if not items.any():
        return replace(fit.persons, measure=fit.persons.measure * np.nan)
    return measures_on(fit, shared.rows(analysis), items)
