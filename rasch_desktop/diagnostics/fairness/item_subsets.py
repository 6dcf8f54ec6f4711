"""Measuring persons with some of the items."""

from dataclasses import dataclass

import numpy as np

from rasch_desktop.arrays import Bools, Floats, Ints
from rasch_desktop.diagnostics.forms import forms
from rasch_desktop.diagnostics.inference import icc
from rasch_desktop.diagnostics.reliability import Reliability
from rasch_desktop.estimation.fit import Fit

REPLICATES, PERSONS_EACH, POOL, SEED = 100, 100, 1000, 13
EVERY_LENGTH_TO = 100


def alternate_halves(fit: Fit) -> tuple[Bools, Bools]:
    """The items in order of difficulty, dealt to each half in turn."""
    items = np.flatnonzero(fit.model.calibrated)
    half = np.full(len(fit.model), -1)
    # Items with equal scores tie, and rounding error must not decide their halves.
    half[items[np.argsort(fit.items.measure[items].round(4), kind="stable")]] = np.arange(len(items)) % 2
    return half == 0, half == 1


@dataclass(frozen=True, eq=False)
class LengthCurve:
    length: Ints
    icc: Floats
    """Replicates × lengths."""

    def least(self, target: float) -> int | None:
        """The fewest items whose mean ICC reaches the target."""
        reached = self.length[self.icc.mean(0) >= target]
        return int(reached[0]) if len(reached) else None


def length_curve(fit: Fit) -> LengthCurve:
    """How well random sets of items recover the true measures of simulated persons (Avery and others 2003).

    The true measures are the sample's own, rescaled to the true SD. After a split, the items are the largest group's.
    """
    rng, model = np.random.default_rng(SEED), fit.residual_model
    items, persons = np.flatnonzero(next(iter(forms(fit).values()))), fit.persons
    spread = Reliability.of(np.where(persons.regular, persons.measure, np.nan), persons.se, fit.shrunken)
    theta = rng.choice(persons.measure[np.isfinite(persons.measure)], POOL)
    theta = spread.mean + (theta - spread.mean) * spread.true_sd / max(spread.sd, 1e-9)
    scores = model.draw(theta, items[:, None], rng) - model.lowest[items, None]
    grid = np.linspace(np.nanmin(model.steps) - 8, np.nanmax(model.steps) + 8, 300)
    expected = model.moments(grid, items[:, None], 1)[0] - model.lowest[items, None]
    longer = np.geomspace(min(EVERY_LENGTH_TO, len(items)), len(items), 30).round().astype(int)
    lengths = np.union1d(np.arange(1, longer[0]), longer)
    most, adjustment = (model.highest - model.lowest)[items], fit.spec.extreme_adjustment
    found = np.empty((REPLICATES, len(lengths)))
    for replicate in found:
        order, sample = rng.permutation(len(items)), rng.choice(POOL, PERSONS_EACH, replace=False)
        raw, curves, top = (
            values[order].cumsum(0)[lengths - 1] for values in (scores[:, sample], expected, most)
        )
        # Each length has its own table of raw score to measure; offsets join them into one rising curve.
        offset = (top + 1).cumsum()[:, None] - top[:, None]
        raw = np.clip(raw, adjustment, top[:, None] - adjustment)
        measures = np.interp(raw + offset, (curves + offset).ravel(), np.tile(grid, len(lengths)))
        replicate[:] = icc(measures, theta[sample])
    return LengthCurve(lengths, found)
