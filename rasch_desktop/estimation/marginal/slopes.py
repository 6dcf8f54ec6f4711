"""The models with slopes, by marginal maximum likelihood with standard normal persons."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np
from scipy import sparse

from rasch_desktop.arrays import Bools, Floats, Ints
from rasch_desktop.data.responses import ITEMS
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.calibration import Calibration
from rasch_desktop.estimation.fit import SlopeErrors
from rasch_desktop.estimation.marginal.optimum import STEEPEST, Flat, Runaway, covariance, optimum, steepness
from rasch_desktop.estimation.marginal.problem import Problem, entries
from rasch_desktop.estimation.maximise import NoMaximum
from rasch_desktop.estimation.patterns import Patterns
from rasch_desktop.estimation.sample import Sample
from rasch_desktop.models.divide_by_total import GeneralizedPartialCredit, Nominal
from rasch_desktop.models.families import Family
from rasch_desktop.models.graded import Graded
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.models.population import Population
from rasch_desktop.progress import Progress
from rasch_desktop.words import counted, listed

SIMPLER = "add persons, or choose a model with fewer slopes, such as the partial credit model"


@dataclass(frozen=True, eq=False)
class _Layout:
    """The parameters are an intercept for each step, then the slopes: one in all, one an item or one a step."""

    name: str
    shape: PartialCredit
    """Only says which categories are possible."""

    @cached_property
    def steps(self) -> tuple[Ints, Ints]:
        """The item of each step, and the category that it leads into."""
        item, column = np.nonzero(self.shape.has_step)
        return item, column + 1

    @cached_property
    def slope(self) -> Ints:
        """For each step, the number of its slope."""
        item = self.steps[0]
        key = {"nrm": np.arange(len(item)), "grm-common": item * 0}.get(self.name, item)
        return np.unique(key, return_inverse=True)[1]

    @property
    def graded(self) -> bool:
        return self.name.startswith("grm")

    @cached_property
    def weight(self) -> Floats:
        """For each step, what its slope is multiplied by in the scoring."""
        item, category = self.steps
        plain = self.graded or self.name == "nrm"
        return np.ones(len(item)) if plain else (category - self.shape.lowest[item]).astype(float)

    def model(self, parameters: Floats) -> Family:
        intercepts, slopes = self.shape.intercepts.copy(), np.ones(len(self.shape))
        intercepts[self.steps], by_step = (
            parameters[: len(self.slope)],
            parameters[len(self.slope) + self.slope],
        )
        if self.name == "nrm":
            scoring = np.zeros(intercepts.shape)
            scoring[self.steps] = by_step
            return Nominal(intercepts, scoring)
        slopes[self.steps[0]] = by_step
        return (Graded if self.graded else GeneralizedPartialCredit)(intercepts, slopes)


def calibrate(sample: Sample, name: str, progress: Progress) -> Calibration:
    possible = (sample.counts > 0) & sample.items[:, None]
    possible[~sample.items, 0] = True
    layout = _Layout(name, PartialCredit(np.where(possible, 0.0, -np.inf)))
    labels, item = sample.rows.responses.items.labels, layout.steps[0]
    _require_enough_patterns(layout)
    patterns = Patterns.of(sample.rows.responses, layout.shape)
    problem = _problem(layout, patterns, sample.counts)

    def named(items: Ints) -> str:
        return listed([labels[i] for i in np.unique(items)])

    def runaway(steep: Bools) -> Refusal:
        return Refusal(
            f"The slope grows without limit for {named(item[steep] if layout.graded else np.flatnonzero(steep))}. "
            "That happens when an item nearly repeats another, or when it or a rare answer splits the sample "
            f"perfectly. Leave out such an item, merge rare categories, {SIMPLER}."
        )

    try:
        point, iterations = optimum(problem, progress)
        variances = covariance(point)
    except Runaway as failure:
        raise runaway(failure.terms > failure.terms.max() / 2) from None
    except (NoMaximum, Flat) as failure:
        away = np.abs(failure.drift if isinstance(failure, NoMaximum) else failure.direction)
        away = np.maximum(away[: len(item)], away[len(item) + layout.slope])
        raise Refusal(
            f"The model is not identified: the answers do not settle the parameters of "
            f"{named(item[away >= away.max() / 2])}. They have too few answers, or too little in common with the "
            f"other items. Leave them out, merge rare categories, {SIMPLER}."
        ) from None
    # A slope that is steep and within two errors of 0 has only stopped on a ridge.
    slopes, slope_se = point.parameters[len(item) :], np.sqrt(variances.diagonal()[len(item) :])
    vague = (slope_se > np.abs(slopes) / 2)[layout.slope]
    vague = vague if layout.graded else np.bincount(item, vague, len(possible)) > 0
    if (steep := vague & (steepness(point) > STEEPEST / 3)).any():
        raise runaway(steep)

    # The likelihood is the same for z and −z: take the direction in which most items rise.
    signs = layout.model(point.parameters).slopes[sample.items]
    flip = 1 - 2 * problem.is_slope * ((np.sign(signs).sum() or signs.sum()) < 0)
    parameters, variances = point.parameters * flip, variances * np.outer(flip, flip)
    model, errors = layout.model(parameters), _delta_method(layout, parameters, variances)
    nominal = isinstance(model, Nominal)
    return Calibration(
        model,
        {ITEMS: model.locations},
        {ITEMS: errors("locations")},
        errors("thresholds"),
        errors("relative_thresholds"),
        sample.counts,
        point.loglik,
        len(parameters),
        iterations,
        population=Population(),
        nodes=len(point.grid.nodes),
        slope_errors=SlopeErrors(
            *map(errors, ("slopes", "crossings", "intercepts", *("scoring", "discriminations") * nominal))
        ),
    )


def _require_enough_patterns(layout: _Layout) -> None:
    patterns = prod(layout.shape.possible.sum(1).tolist())
    if (parameters := len(layout.slope) + layout.slope.max() + 1) >= patterns:
        raise Refusal(
            f"The model is not identified: it has {parameters} parameters, but the answers to "
            f"{counted(int(layout.shape.calibrated.sum()), 'item')} can settle only {patterns - 1}. "
            "Add items, or choose a Rasch model."
        )


def _problem(layout: _Layout, patterns: Patterns, counts: Floats) -> Problem:
    """A graded answer k is a success at cut k and a failure at the next, so each cut is a term of its own."""
    (item, category), shape = layout.steps, layout.shape
    steps, categories = len(item), len(shape.scores)
    step, cell, slope = np.arange(steps), item * categories + category, steps + layout.slope
    count = slope.max() + 1
    gaps, inner = sparse.csr_array((0, count)), step[:0]
    offset: Floats
    if layout.graded:
        offset, place = np.zeros((steps, 2)), 2 * step + 1
        under = item * categories + shape.below[item, category - 1]
        meets = entries(np.append(cell, under), np.tile(step, 2), 1.0, (counts.size, steps))
        asked, term_counts = patterns.chosen @ meets, counts.ravel()[np.column_stack([under, cell])]
        inner = np.flatnonzero(item[1:] == item[:-1])
        identity = sparse.eye_array(count, format="csr")
        gaps = identity[inner] - identity[inner + 1]
    else:
        offset, place, asked, term_counts = shape.intercepts, cell, patterns.answered, counts
    return Problem(
        offset=offset,
        by_intercept=entries(place, step, 1.0, (offset.size, count)),
        by_scoring=entries(place, slope, layout.weight, (offset.size, count)),
        counts=term_counts,
        asked=asked,
        statistic=patterns.chosen @ entries(cell, slope, layout.weight, (counts.size, count)),
        size=patterns.size,
        held=sparse.csr_array((0, count)),
        gaps=gaps,
        gap_counts=counts.ravel()[cell[inner]],
        shift=entries(step, slope, layout.weight, (count, count)),
        start=_start(layout, patterns, counts),
    )


def _start(layout: _Layout, patterns: Patterns, counts: Floats) -> Floats:
    """From each item's correlation with the first principal component, which also finds reversed items."""
    (item, category), k, size = layout.steps, layout.shape.scores, patterns.size
    answers = np.maximum(counts.sum(1), 1)
    deviation = k - (counts @ k / answers)[:, None]
    sd = np.sqrt(np.maximum((counts * deviation**2).sum(1) / answers, 1e-6))
    standard, loading = deviation / sd[:, None], np.linspace(0.5, 1.5, len(sd))
    for _ in range(4):
        component = patterns.chosen @ (standard * loading[:, None]).ravel()
        component /= np.sqrt(np.average(component**2, weights=size)) + 1e-9
        loading = (((size * component) @ patterns.chosen).reshape(counts.shape) * standard).sum(1) / answers
    loading = np.copysign(np.clip(np.abs(loading), 0.1, 0.8), loading)
    slopes, height = 1.7 * loading / np.sqrt(1 - loading**2), category - layout.shape.lowest[item]
    if layout.graded:
        reached = counts[:, ::-1].cumsum(1)[:, ::-1][item, category]
        intercepts = np.log(reached / (answers[item] - reached)) / np.sqrt(1 - loading[item] ** 2)
        by_step = slopes[item]
    else:
        # As for normal distributions of z within the categories, which share a variance.
        slopes = loading / sd / (1 - loading**2)
        logs = np.log(counts + 0.5) - (deviation * slopes[:, None]) ** 2 * (1 - loading[:, None] ** 2) / 2
        intercepts = logs[item, category] - logs[item, layout.shape.lowest[item]]
        by_step = slopes[item] * height / layout.weight
    if layout.name == "grm-common":
        by_step = np.abs(by_step)
    return np.append(intercepts, np.bincount(layout.slope, by_step) / np.bincount(layout.slope))


def _delta_method(layout: _Layout, parameters: Floats, variances: Floats) -> Callable[[str], Floats]:
    """The standard errors of any array of the model, by name.

    An item's values depend on its own parameters alone, so one nudge serves a parameter of every item.
    """
    (item, category), shape = layout.steps, layout.shape
    own = np.full((2, len(shape.scores) - 1, len(shape)), -1)
    own[0, category - 1, item] = np.arange(len(item))
    own[1, category - 1 if layout.name == "nrm" else 0, item] = len(item) + layout.slope
    own = own[(own >= 0).any(2)]
    blocks = variances[own[:, None], own] * (own >= 0) * (own >= 0)[:, None]
    nudges = [1e-6 * np.isin(np.arange(len(parameters)), columns) for columns in own]
    models = [[layout.model(parameters + sign * nudge) for nudge in nudges] for sign in (1, -1)]

    def errors(name: str) -> Floats:
        up, down = (np.array([getattr(model, name) for model in side]) for side in models)
        with np.errstate(invalid="ignore"):
            slopes = (up - down) / 2e-6
            found = np.sqrt(np.einsum("ai...,abi,bi...->i...", slopes, blocks, slopes))
        found[~shape.calibrated] = np.nan
        return found

    return errors
