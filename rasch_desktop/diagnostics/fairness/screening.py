"""The test behind the verdict on DIF: each group against the rest, among persons of the same measure.

It is Mantel's (1963) test on the residuals. Centring them within slices of the measure removes what a short
test or a misfitting item adds to every group alike; using residuals removes the trend within a slice. Either
would otherwise pass for DIF where the groups differ in ability.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from rasch_desktop.arrays import Floats, Ints, ratio
from rasch_desktop.diagnostics.fairness.matched import Matched

LEAST_VARIANCE = 1e-3
"""Below this the answers hardly vary where the groups overlap, and there is nothing to test."""


@dataclass(frozen=True, eq=False)
class Screening:
    """Uniform, then non-uniform DIF × items × groups. NaN where there is no test."""

    size: Floats
    """Logits by which the item is harder for the group than for the rest, in one step (as Peto's odds ratio).
    Non-uniform: how much that grows for each SD of the measure."""
    p: Floats


def screen(matched: Matched, individual: Ints) -> Screening:
    """`individual` numbers the persons, alike for rows of the same one."""
    answers, count = matched.answers, matched.total()
    everyone = count.sum(2, keepdims=True)
    share, place = count / np.maximum(everyone, 1), matched.cell // matched.shape[2]

    def by_slice(values: Floats) -> Floats:
        return np.asarray(np.bincount(place, values, everyone.size), float).reshape(everyone.shape)

    residual = answers.score - answers.expected
    residual -= (by_slice(residual) / np.maximum(everyone, 1)).ravel()[place]
    square = residual * residual
    # The exact cumulants of a group's sum when its members are drawn at random from the slice.
    first = matched.total(residual)
    second = count * (1 - share) * by_slice(square) / np.maximum(everyone - 1, 1)
    third = count * (1 - share) * (1 - 2 * share) * by_slice(square * residual)
    third *= everyone / np.maximum((everyone - 1) * (everyone - 2), 1)
    information = share * (1 - share) * by_slice(answers.variance)
    level = _standardised(by_slice(answers.theta) / np.maximum(everyone, 1), information)

    sizes, chances = [], []
    for weight in (np.ones(level.shape), level):
        total, variance = (weight * first).sum(1), (weight**2 * second).sum(1)
        variance = np.where(variance > LEAST_VARIANCE, variance, np.nan)
        inflation = _design_effect(matched, individual, residual, share, weight)
        z, skewness = total / np.sqrt(variance * inflation), (weight**3 * third).sum(1) / variance**1.5
        sizes.append(-total / variance)
        chances.append(2 * special.ndtr(-_unskewed(z, skewness)))
    return Screening(np.array(sizes), np.array(chances))


def _standardised(level: Floats, weight: Floats) -> Floats:
    """Orthogonal to a constant shift, so that uniform DIF does not show up as non-uniform."""
    weight = np.nan_to_num(ratio(weight, weight.sum(1, keepdims=True)))
    level = level - (weight * level).sum(1, keepdims=True)
    return np.nan_to_num(ratio(level, np.sqrt((weight * level**2).sum(1, keepdims=True)) - 1e-9))


def _design_effect(
    matched: Matched, individual: Ints, residual: Floats, share: Floats, weight: Floats
) -> Floats | float:
    """How far one individual's repeated answers to an item, being alike, enlarge the variance."""
    answers, (items, _, groups) = matched.answers, matched.shape
    individuals = int(individual.max()) + 1
    pair = answers.item * individuals + individual[answers.person]
    if (pair[1:] > pair[:-1]).all():
        return 1.0
    # Sorting is slow, and needed only where most individuals meet few of the items.
    if pair.max() < 2 * len(pair):
        distinct = np.arange(pair.max() + 1)
    else:
        distinct, pair = np.unique(pair, return_inverse=True)
    # Of two groups, each has the other's sums with the sign changed.
    item, effect = distinct // individuals, np.empty((items, groups if groups > 2 else 1))
    for group in range(effect.shape[1]):
        by_cell = weight[..., group, None] * ((np.arange(groups) == group) - share[..., group, None])
        part = by_cell.ravel()[matched.cell]
        part *= residual
        together = np.bincount(item, np.bincount(pair, part) ** 2, items)
        part *= part
        effect[:, group] = ratio(together, np.bincount(answers.item, part, items))
    return np.fmax(effect, 1)


def _unskewed(z: Floats, skewness: Floats) -> Floats:
    """|z| on the normal scale. On the long side of a skewed sum, by Wilson and Hilferty's cube root.

    Without it, a few rare answers in a small group would look far more surprising than they are.
    """
    skew, size = np.maximum(skewness * np.sign(z), 1e-6), np.abs(z)
    return np.minimum(size, 6 / skew * (np.cbrt(1 + skew * size / 2) - 1) + skew / 6)
