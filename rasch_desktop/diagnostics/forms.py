"""Split items, group by group and as one again."""

from dataclasses import replace

import numpy as np

from rasch_desktop.arrays import Bools, Ints
from rasch_desktop.data.responses import Responses
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.models.revisions.form import sources
from rasch_desktop.models.revisions.splits import item_sets


def forms(fit: Fit) -> dict[str, Bools]:
    """The calibrated items of each group, the largest group first. Without a split, one form with no name."""
    return item_sets(fit.spec, fit.responses, fit.model.calibrated)


def rejoined(fit: Fit) -> tuple[Responses, Ints]:
    """With the parts of each split item as one item again; and for each item, its first part."""
    responses, origins = fit.responses, sources(fit.spec, fit.responses)
    place = {origin: n for n, origin in enumerate(dict.fromkeys(origins))}
    whole = np.array([place[origin] for origin in origins], np.int32)
    _, first, parts = np.unique(whole, return_index=True, return_counts=True)
    if len(place) == len(origins):
        return responses, first
    labels = [
        " + ".join(origins[i]) if n > 1 else responses.items.labels[i]
        for i, n in zip(first, parts, strict=True)
    ]
    codes = tuple(
        max((responses.codes[i] for i in np.flatnonzero(whole == n)), key=len) for n in range(len(place))
    )
    items = replace(responses.items, labels=labels, element=whole[responses.items.element])
    return replace(responses, facets=(responses.persons, items), codes=codes), first
