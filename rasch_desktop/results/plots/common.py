"""What the figures of an analysis share. Limits are in logits until they become an axis."""

import numpy as np

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.data.responses import PERSONS
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.models.scale import FARTHEST_SD, Scale
from rasch_desktop.results.figure import Axis, Boxes, Link, Mark
from rasch_desktop.results.frame import Limits
from rasch_desktop.results.styles import EXTREME, PERSON
from rasch_desktop.words import counted

FEWEST_BARS, THINNEST_BAR = 16, 13


def number(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def span(*values: Floats, margin: float = 0.4) -> Limits:
    """Limits that hold all the finite values."""
    joined = np.concatenate([np.ravel(part) for part in values])
    joined = joined[np.isfinite(joined)]
    return (float(joined.min() - margin), float(joined.max() + margin)) if len(joined) else (-1.0, 1.0)


def in_sight(fit: Fit, values: Floats) -> Floats:
    return values if fit.rasch else np.clip(values, -FARTHEST_SD, FARTHEST_SD)


def measure_axis(scale: Scale, limits: Limits, name: str = "Measure") -> Axis:
    return Axis(f"{name} ({scale.units})", (scale.measure(limits[0]), scale.measure(limits[1])))


def calibrated(fit: Fit) -> Ints:
    return np.flatnonzero(fit.model.calibrated & np.isfinite(fit.items.measure))


def left_out(total: int, shown: int, noun: str, reason: str = "without a measure") -> tuple[str, ...]:
    """A footnote, if any are missing."""
    return (f"Not shown: {counted(total - shown, noun)} {reason}.",) if total > shown else ()


def about_item(fit: Fit, item: int) -> str:
    measure, se = fit.scale.measure(fit.items.measure[item]), fit.scale.distance(fit.items.se[item])
    error = f", SE {number(se)}" if np.isfinite(se) else ""
    slope = "" if fit.rasch else f"\nSlope {number(fit.model.slopes[item])}"
    return f"{fit.responses.items.labels[item]}\nMeasure {number(measure)}{error}{slope}"


def person_bars(fit: Fit, limits: Limits, length: float, upright: bool) -> tuple[list[Mark], float]:
    """The persons' histogram, `length` pixels long, with extreme scores stacked last; and its axis' end."""
    persons = np.flatnonzero(np.isfinite(fit.persons.measure))
    measures = fit.persons.measure[persons]
    bars = min(2 * len(persons) ** 0.5, length / THINNEST_BAR)
    # With few items there are few distinct measures, and narrow bars would only show the gaps between them.
    # They are counted by sorting, since np.unique would hold up the window.
    distinct = np.count_nonzero(np.diff(np.sort(measures.round(6)))) + 1
    width = (limits[1] - limits[0]) / max(FEWEST_BARS, int(min(bars, distinct)))
    bar = ((measures - limits[0]) / width).astype(int)
    stacked = np.zeros(bar.max(initial=0) + 1)

    def layer(chosen: np.ndarray, name: str, extreme: bool) -> Mark:
        filled, entry, count = np.unique(bar[chosen], return_inverse=True, return_counts=True)
        base = stacked[filled]
        stacked[filled] += count
        start, end, near, far = (
            fit.scale.measure(limits[0] + width * (filled + f)) for f in (0, 1, 0.06, 0.94)
        )
        sides = (near, far, base, base + count) if upright else (base, base + count, near, far)
        return Boxes(
            *sides,
            style=EXTREME if extreme else PERSON,
            name=name,
            hover=lambda n: (
                f"{counted(count[n], 'person')}{' with an extreme score' * extreme}\n"
                f"Measures {number(start[n])} to {number(end[n])}"
            ),
            link=Link(PERSONS, persons[chosen], entry),
        )

    regular = fit.persons.regular[persons]
    layers = (
        (regular, "Persons", False),
        (~regular, "Extreme scores" if fit.shrunken else "Extreme scores (extrapolated)", True),
    )
    marks = [layer(*each) for each in layers if each[0].any()]
    return marks, max(float(stacked.max()), 1) * 1.08
