"""What estimation set aside, in sentences."""

import numpy as np

from rasch_desktop.arrays import Bools
from rasch_desktop.data.responses import ITEMS, PERSONS
from rasch_desktop.estimation.fit import Estimates, Status
from rasch_desktop.estimation.sample import Sample
from rasch_desktop.words import counted, listed

EXTREME = "The measure shown is an extrapolation, and plays no part in the other measures."
REASONS = {
    Status.NO_ANSWERS: "No answers, so not estimable: {}.",
    Status.NOT_ESTIMABLE: "The answers do not vary (persons at the ends of the scale aside), so not estimable: {}.",
    Status.MINIMUM: f"Only the lowest answer was given, so not estimable: {{}}. {EXTREME}",
    Status.MAXIMUM: f"Only the highest answer was given, so not estimable: {{}}. {EXTREME}",
}


def notices(sample: Sample, facets: list[Estimates]) -> tuple[str, ...]:
    responses = sample.rows.responses
    found = []
    for facet, estimates in zip(responses.facets[1:], facets[1:], strict=True):
        for status, reason in REASONS.items():
            if (elements := np.flatnonzero(estimates.status == status)).size:
                found.append(reason.format(listed([facet.labels[element] for element in elements.tolist()])))
    if unscored := int(np.isnan(facets[PERSONS].measure).sum()):
        found.append(
            f"No measure for {counted(unscored, 'person')} with no answer in the analysis to an estimable item."
        )

    def categories(which: Bools) -> str:
        cells = np.argwhere(which & sample.items[:, None])
        return listed([f"{responses.codes[item][k]} of {responses.items.labels[item]}" for item, k in cells])

    low, high = sample.ends
    k, absent = np.arange(responses.categories), ~sample.possible[sample.rating_scale]
    inner = (k > low[:, None]) & (k < high[:, None])
    if names := categories(absent & inner):
        found.append(
            f"Unused middle category: {names}. The scores stay as they are, and the two thresholds beside the "
            "category are reported as one combined step."
        )
    if names := categories(absent & ~inner & (responses.category_counts > 0)):
        found.append(
            f"End category used only by persons who cannot be calibrated, such as those with extreme scores: "
            f"{names}. It has no threshold, and counts as its neighbour in their measures and in who is at the "
            "floor or the ceiling."
        )
    loose = (
        sample.fixed.anchored(ITEMS)
        & (not responses.statements)
        & ~sample.fixed.anchored_scales[sample.rating_scale]
    )
    coded = k < np.array([[len(codes)] for codes in responses.codes])
    if names := categories(absent & ~inner & coded & loose[:, None]):
        found.append(
            f"An anchored item has an unused end category: {names}. The anchor is taken as the mean of the "
            "remaining thresholds; anchor the thresholds too if it was meant for all of them."
        )
    return tuple(found)
