"""DIF between two groups: the contrast of the item's measures, and the Mantel-Haenszel statistics."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from rasch_desktop.arrays import Floats, Ints, ratio
from rasch_desktop.diagnostics.fairness.matched import Matched
from rasch_desktop.diagnostics.inference import t_p, welch_df
from rasch_desktop.estimation.elements import Shifts
from rasch_desktop.estimation.fit import Status
from rasch_desktop.models.partial_credit import PartialCredit

MODERATE, LARGE = 0.43, 0.64
"""The ETS limits of 1 and 1.5 delta units, in logits."""
POOLED_WITHIN = 0.02
"""Answers this close in logits are taken at their mean measure, which moves an estimate by under 0.0001."""


@dataclass(frozen=True, eq=False)
class GroupShifts:
    """Items × groups: how much harder each item is for each group, with all else held fixed."""

    shift: Floats
    """NaN where the group gave no answers, or only the lowest or only the highest."""
    se: Floats
    count: Ints

    def welch(self, first: Ints, second: Ints) -> tuple[Floats, Floats, Floats, Floats, Floats]:
        """Items × pairs: the contrast, its error, t, Welch-Satterthwaite degrees of freedom and p."""
        both = np.array([first, second])
        variance = self.se[:, both] ** 2
        contrast, se = self.shift[:, first] - self.shift[:, second], np.sqrt(variance.sum(1))
        t, df = contrast / se, welch_df(variance, self.count[:, both])
        return contrast, se, t, df, t_p(t, df)

    def against_rest(self) -> Floats:
        """Each group's shift less the precision-weighted mean of the others'."""
        weight = np.nan_to_num(self.se**-2)
        weighted, others = weight * np.nan_to_num(self.shift), 1 - np.eye(weight.shape[1])
        return self.shift - ratio(weighted @ others, weight @ others)


def group_shifts(matched: Matched, model: PartialCredit) -> GroupShifts:
    answers, (items, _, groups) = matched.answers, matched.shape
    found = np.full((2, items * groups), np.nan)
    count = matched.total().sum(1).astype(int)
    if not count.any():
        return GroupShifts(found[0].reshape(items, groups), found[1].reshape(items, groups), count)
    owner, step = (
        answers.item * groups + matched.group,
        np.floor(answers.theta / POOLED_WITHIN).astype(np.intp),
    )
    steps = int(np.ptp(step)) + 1
    key = owner * steps + step - step.min()
    pools = np.flatnonzero(size := np.bincount(key))
    theta, score = (
        np.bincount(key, values)[pools] / size[pools] for values in (answers.theta, answers.score)
    )
    sets, member = np.unique(pools // steps, return_inverse=True)
    weight, sign = size[pools].astype(float), np.ones(len(pools), int)
    # The adjustment only has to tell extreme scores, whose shifts are not reported, from the rest.
    item = answers.items.start + sets[member] // groups
    shifts = Shifts(model, theta, item, score, weight, sign, member, 0.5 / weight.max())
    easier, se, status = shifts.estimate()
    found[:, sets] = np.where(status == Status.ESTIMATED, [-easier, se], np.nan)
    return GroupShifts(found[0].reshape(items, groups), found[1].reshape(items, groups), count)


@dataclass(frozen=True, eq=False)
class Mantel:
    """For each item."""

    chi_square: Floats
    log_odds: Floats
    """Positive where the item is harder for the first group."""
    se: Floats

    @property
    def p(self) -> Floats:
        return special.chdtrc(1, self.chi_square)

    @property
    def ets_class(self) -> Ints:
        """0 to 2 for A to C (Zieky 1993); −1 where there is no odds ratio."""
        size = np.abs(self.log_odds)
        large = (size >= LARGE) & (size - MODERATE > 1.645 * self.se)
        return np.select([np.isnan(size), (size < MODERATE) | (self.p >= 0.05), large], [-1, 0, 2], 1)


def category_counts(matched: Matched, categories: int) -> Floats:
    """Groups × items × slices × categories."""
    cell = matched.cell * categories + matched.answers.score
    counts = np.bincount(cell, minlength=np.prod(matched.shape) * categories)
    return np.moveaxis(counts.reshape(*matched.shape, categories), 2, 0).astype(float)


def mantel(first: Floats, second: Floats) -> Mantel:
    """From two groups' items × slices × categories counts.

    Mantel's (1963) chi-square, which for two categories is Mantel and Haenszel's without continuity correction,
    and Liu and Agresti's (1996) cumulative odds ratio, which for two is theirs.
    """
    k, both = np.arange(first.shape[2]), first + second
    n1, n2 = first.sum(2), second.sum(2)
    n = np.maximum(n1 + n2, 1)
    gap = (first @ k - n1 * (both @ k) / n).sum(1)
    variance = (n1 * n2 * (n * (both @ k**2) - (both @ k) ** 2) / (n**2 * np.maximum(n - 1, 1))).sum(1)
    low1, low2 = first.cumsum(2)[..., :-1], second.cumsum(2)[..., :-1]
    high1, high2 = n1[..., None] - low1, n2[..., None] - low2
    r, s = ((a * b).sum(2) / n for a, b in ((low1, high2), (high1, low2)))
    odds = ratio(r.sum(1), s.sum(1) * (r.sum(1) > 0))
    # The variance of r − ψs sums over pairs of cuts: each once with itself, and twice with every lower one.
    psi, (up_to1, up_to2) = odds[:, None, None], (2 * low.cumsum(2) - low for low in (low1, low2))
    pairs = psi * high1 * up_to2 * (high2 + psi * low2) + up_to1 * high2 * (low1 + psi * high1)
    se = ratio(np.sqrt((pairs.sum(2) / n**2).sum(1)), r.sum(1))
    return Mantel(ratio(gap**2, variance), np.log(odds), se)
