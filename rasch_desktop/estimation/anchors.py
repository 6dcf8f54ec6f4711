"""Anchors matched to the data by name and converted to logits."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from rasch_desktop.arrays import Bools, Floats, Ints
from rasch_desktop.data.responses import ITEMS, PERSONS, Facet, Responses
from rasch_desktop.errors import Refusal
from rasch_desktop.models.exclusions import by_label
from rasch_desktop.models.scale import Scale
from rasch_desktop.models.spec import FacetSettings, Spec
from rasch_desktop.words import listed

FARTHEST = 30.0
"""Logits. An anchor beyond this was surely given in other units."""


@dataclass(frozen=True, eq=False)
class HeldMean:
    """A centred facet, or a group anchor."""

    facet: int
    elements: Ints
    value: float
    with_extremes: bool


@dataclass(frozen=True, eq=False)
class Fixed:
    measures: tuple[Floats, ...]
    """For each facet, each element's anchor, or NaN."""
    steps: Floats
    """Rating scales × categories: the sum of the anchored thresholds up to each category, or NaN."""

    means: tuple[HeldMean, ...]

    def anchored(self, facet: int) -> Bools:
        return ~np.isnan(self.measures[facet])

    @property
    def anchored_scales(self) -> Bools:
        return np.any(~np.isnan(self.steps), axis=1)

    @property
    def sets_origin(self) -> bool:
        """Whether the items' mean is left to follow from the anchors."""
        persons_held = any(held.facet == PERSONS for held in self.means)
        return bool(persons_held or self.anchored(PERSONS).any() or self.anchored(ITEMS).any())


def held_sums(fixed: Fixed, free: Mapping[int, Ints]) -> tuple[sparse.csr_array, Floats]:
    """For parameters that list the `free` elements facet by facet: which enter each held mean, and its value."""
    first = dict(zip(free, np.cumsum([0, *map(len, free.values())]), strict=False))
    found = [
        (first[held.facet] + np.flatnonzero(np.isin(free[held.facet], held.elements)), held)
        for held in fixed.means
    ]
    members = [columns for columns, _ in found if len(columns)]
    columns, pointers = np.concatenate([np.empty(0, int), *members]), np.cumsum([0, *map(len, members)])
    sums = sparse.csr_array(
        (np.ones(len(columns)), columns, pointers), (len(members), sum(map(len, free.values())))
    )
    return sums, np.array([held.value for columns, held in found if len(columns)])


def with_means_held(x: Floats, sums: sparse.csr_array, held_at: Floats) -> Floats:
    """Starting values, with each set of `held_sums` moved to its mean."""
    return x + (held_at - sums @ x / sums.sum(1)) @ sums


def resolve(responses: Responses, spec: Spec, rating_scale: Ints) -> Fixed:
    scale = spec.scaling.given
    measures, means = _facets(responses, spec, scale)
    steps = np.full((rating_scale.max() + 1, responses.categories), np.nan)
    for item, thresholds in enumerate(responses.fixed_thresholds):
        if thresholds:
            steps[rating_scale[item], : len(thresholds) + 1] = np.cumsum([0.0, *thresholds])
    names = list(spec.anchors.thresholds)
    for name, item in zip(names, _positions(responses.items, names), strict=True):
        sums = _steps(responses, item, spec.anchors.thresholds[name], scale)
        shared = steps[rating_scale[item]]
        if np.isfinite(shared).any() and not np.allclose(shared, sums, atol=1e-6, equal_nan=True):
            raise Refusal(
                f"The threshold anchors of {name} differ from those of another item on the same rating scale. "
                "Use the partial credit model, or give the shared thresholds once."
            )
        shared[:] = sums
    unanchored = np.isnan(steps) & np.isfinite(steps).any(1, keepdims=True)
    for item, score in np.argwhere(unanchored[rating_scale] & (responses.category_counts > 0))[:1]:
        raise Refusal(
            f"{responses.items.labels[item]} has answers coded {responses.codes[item][score]}, which its "
            "threshold anchors do not reach. Anchor all of its thresholds, or none."
        )
    return Fixed(measures, steps, means)


def _facets(
    responses: Responses, spec: Spec, scale: Scale
) -> tuple[tuple[Floats, ...], tuple[HeldMean, ...]]:
    names = {responses.facets[f].name for f in responses.measured if f != ITEMS}
    if unknown := [name for name in spec.facets if name not in names]:
        raise Refusal(f"There are settings for {listed(unknown)}, which is not a facet of this analysis.")
    given = {PERSONS: spec.anchors.persons, ITEMS: spec.anchors.items}
    measures: list[Floats] = []
    means = []
    for f, facet in enumerate(responses.facets):
        settings = FacetSettings() if f == ITEMS else spec.facets.get(facet.name, FacetSettings())
        if settings.dummy or f not in responses.measured:
            measures.append(np.zeros(len(facet)))
            continue
        measures.append(_measures(facet, given.get(f, {}) | settings.anchors, scale))
        taken = ~np.isnan(measures[f])
        for group in settings.group_anchors:
            elements = np.array(_positions(facet, list(group.elements)), int)
            if taken[elements].any():
                name = facet.labels[elements[taken[elements]][0]]
                raise Refusal(
                    f"{facet.name} {name} is in a group anchor and is also anchored in another way."
                )
            taken[elements] = True
            value = _plausible(f"a group of {facet.name}", group.mean, scale.logits(group.mean))
            means.append(HeldMean(f, elements, value, group.with_extremes))
        # Where persons and items are both anchored, the next facet must be free to take up the difference.
        floats = f == 2 and not responses.statements and not any(np.isnan(m).all() for m in measures[:2])
        centred = f > ITEMS and not floats if settings.centred is None else settings.centred
        if centred and not taken.any():
            means.append(HeldMean(f, np.arange(len(facet)), 0.0, settings.centre_with_extremes))
    return tuple(measures), tuple(means)


def _positions(facet: Facet, names: list[str]) -> list[int]:
    if not names:
        return []
    places = by_label(facet)
    if unknown := [name for name in names if name not in places]:
        raise Refusal(
            f"The data have no {facet.name} called {listed(unknown)}. Correct or remove the anchor."
        )
    if repeated := [name for name in names if len(places[name]) > 1]:
        raise Refusal(f"More than one {facet.name} is called {listed(repeated)}, so the anchor is ambiguous.")
    return [places[name][0] for name in names]


def _measures(facet: Facet, anchors: dict[str, float], scale: Scale) -> Floats:
    measures = np.full(len(facet), np.nan)
    for (name, value), position in zip(anchors.items(), _positions(facet, list(anchors)), strict=True):
        measures[position] = _plausible(name, value, scale.logits(value))
    return measures


def _steps(responses: Responses, item: int, thresholds: tuple[float | None, ...], scale: Scale) -> Floats:
    name, options = responses.items.labels[item], len(responses.codes[item])
    if len(thresholds) >= options:
        raise Refusal(
            f"{name} has {len(thresholds)} threshold anchors but only {options} codes. "
            "Add the codes that nobody used to its coding, so that each threshold has its place."
        )
    values = [_plausible(name, value, value / scale.unit) for value in thresholds if value is not None]
    lowest = len(thresholds) - len(values)
    if not values or None in thresholds[lowest:]:
        raise Refusal(f"A threshold anchor of {name} is missing. Anchor all of its thresholds, or none.")
    sums = np.full(responses.categories, np.nan)
    sums[lowest : len(thresholds) + 1] = np.cumsum([0.0, *values])
    return sums


def _plausible(name: str, value: float, logits: float) -> float:
    if not abs(logits) <= FARTHEST:
        raise Refusal(
            f"The anchor {value:g} of {name} is over {FARTHEST:g} logits from zero. "
            "If the anchors are on another scale, give that scale's mean and unit."
        )
    return logits
