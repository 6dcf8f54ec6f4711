"""Measuring single elements with everything else held fixed: extreme scores and displacement."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rasch_desktop.arrays import Bools, Floats, Ints
from rasch_desktop.data.responses import ITEMS, PERSONS, Responses
from rasch_desktop.estimation.fit import Status
from rasch_desktop.estimation.roots import solve
from rasch_desktop.models.item_model import ItemModel
from rasch_desktop.models.partial_credit import PartialCredit


def locations(responses: Responses, measures: Sequence[Floats], observations: Ints | slice) -> Floats:
    """The θ at which the model gives each observation: the signed sum of all its measures but the item's."""
    if responses.plain:
        return measures[PERSONS][responses.persons.element[observations]]
    theta = np.zeros(len(responses.score[observations]))
    for facet, measure in enumerate(measures):
        for element, sign in responses.terms(facet, observations) if facet != ITEMS else ():
            theta += np.where(sign, measure[element] * sign, 0)
    return theta


def logit_step(low: Floats, high: Floats, observed: Floats, expected: Floats, variance: Floats) -> Floats:
    """A Newton step for a difficulty, on the log-odds of its score, where the curve is nearly straight."""
    observed = np.clip(observed, low + 0.3, high - 0.3)
    gap = np.log((expected - low) / (high - expected)) - np.log((observed - low) / (high - observed))
    return gap / np.maximum(variance * (1 / (expected - low) + 1 / (high - expected)), 1e-12)


def borrowed_thresholds(model: ItemModel, rating_scale: Ints, measures: Floats) -> tuple[Ints, PartialCredit]:
    """For each item, a calibrated one on its rating scale, or −1; and that one's thresholds about a measure of 0."""
    lender = np.full(rating_scale.max() + 1, -1)
    lender[rating_scale[model.calibrated]] = np.flatnonzero(model.calibrated)
    lender = lender[rating_scale]
    return lender, PartialCredit(model.intercepts[lender]).moved(-np.nan_to_num(measures[lender]))


@dataclass(frozen=True, eq=False)
class Shifts:
    """Observations in sets, each of which may move by a shift of its own. A positive shift raises its scores."""

    model: ItemModel
    theta: Floats
    item: Ints
    score: Ints | Floats
    weight: Floats
    sign: Ints
    """−1 for an observation that counts against its set, as the opponent's score does in a paired comparison."""
    member: Ints
    """The set of each observation, counted from 0 without gaps."""
    adjustment: float

    @classmethod
    def of_elements(
        cls,
        responses: Responses,
        model: ItemModel,
        measures: Sequence[Floats],
        facet: int,
        chosen: Bools,
        adjustment: float,
    ) -> tuple[Ints, "Shifts"]:
        """The chosen elements that meet measured elements in all other places, and those observations.

        A chosen element that has no measure starts from 0.
        """
        unplaced = chosen & np.isnan(measures[facet])
        at_zero = [
            np.where(unplaced, 0, measure) if f == facet else measure for f, measure in enumerate(measures)
        ]
        places = responses.terms(facet, slice(None))
        unknowns = sum(unplaced[element] & (sign != 0) for element, sign in places)
        parts = []
        for element, sign in places:
            found = np.flatnonzero(chosen[element] & (sign != 0) & (unknowns <= 1))
            parts.append((found, element[found], sign[found] * responses.direction(facet)))
        found, element, sign = map(np.concatenate, zip(*parts, strict=True))
        theta, item = locations(responses, at_zero, found), responses.items.element[found]
        usable = ~np.isnan(theta + at_zero[ITEMS][item]) & model.calibrated[item]
        elements, member = np.unique(element[usable], return_inverse=True)
        score, weight = responses.score[found[usable]], responses.weights(found[usable])
        return elements, cls(
            model, theta[usable], item[usable], score, weight, sign[usable], member, adjustment
        )

    def total(self, values: Floats | Ints) -> Floats:
        """Each set's weighted sum."""
        return np.bincount(self.member, values * self.weight).astype(float)

    def totals(self) -> tuple[Floats, Floats, Floats]:
        """Each set's lowest possible, observed and highest possible score; an extreme one is moved inwards."""
        ends = self.sign * self.model.lowest[self.item], self.sign * self.model.highest[self.item]
        low, high = self.total(np.minimum(*ends)), self.total(np.maximum(*ends))
        least = np.full(len(low), np.inf)
        np.minimum.at(least, self.member, self.adjustment * self.weight)
        return low, np.clip(self.observed, low + least, high - least), high

    @property
    def observed(self) -> Floats:
        return self.total(self.sign * self.score.astype(float))

    def moments(self, shift: Floats | float) -> list[Floats]:
        """Each set's expected score and its variance."""
        theta = self.theta + self.sign * (shift[self.member] if isinstance(shift, np.ndarray) else shift)
        mean, variance = self.model.moments(theta, self.item)
        return [self.total(self.sign * mean), self.total(variance)]

    def estimate(self) -> tuple[Floats, Floats, Ints]:
        """The shift at which the expected score is the observed one, its error, and whether the score is extreme."""
        low, observed, _ = self.totals()

        def shortfall(shift: Floats) -> tuple[Floats, Floats]:
            mean, variance = self.moments(shift)
            return observed - mean, variance

        shift = solve(shortfall, np.zeros(len(low)))
        extreme = [self.observed < observed, self.observed > observed]
        status = np.select(extreme, [Status.MINIMUM, Status.MAXIMUM], Status.ESTIMATED)
        return shift, self.moments(shift)[1] ** -0.5, status

    def displacement(self, direction: int) -> Floats:
        """Winsteps' displacement: a secant step, one logit long, on the log-odds of the score."""
        low, observed, high = self.totals()

        def odds(score: Floats) -> Floats:
            return np.log(np.maximum(score - low, 1e-300) / np.maximum(high - score, 1e-300))

        here = odds(self.moments(0.0)[0])
        return (odds(observed) - here) / (odds(self.moments(float(direction))[0]) - here)
