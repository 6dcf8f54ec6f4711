"""DIF by two-way analysis of variance of the standardised residuals, RUMM-style."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from rasch_desktop.arrays import Floats, Ints, ratio
from rasch_desktop.diagnostics.fairness.matched import Matched


@dataclass(frozen=True, eq=False)
class Effect:
    """For each item."""

    f: Floats
    df: Ints
    error_df: Ints

    @property
    def p(self) -> Floats:
        return special.fdtrc(self.df, self.error_df, self.f)

    @property
    def eta_squared(self) -> Floats:
        """Partial."""
        return self.f * self.df / (self.f * self.df + self.error_df)


def anova(matched: Matched) -> tuple[Effect, Effect]:
    """The group after the class interval (uniform DIF), then their interaction (non-uniform)."""
    answers = matched.answers
    z = (answers.score - answers.expected) / np.sqrt(answers.variance)
    count, total = matched.total(), matched.total(z)
    in_class, class_total = np.maximum(count.sum(2), 1), total.sum(2)
    by_cell, by_class = (total**2 / np.maximum(count, 1)).sum((1, 2)), (class_total**2 / in_class).sum(1)
    # The normal equations of the groups' effects, with the classes absorbed.
    share = count / in_class[..., None]
    normal = count.sum(1)[..., None] * np.eye(matched.shape[2]) - share.transpose(0, 2, 1) @ count
    adjusted = total.sum(1) - (share * class_total[..., None]).sum(1)
    values, vectors = np.linalg.eigh(normal)
    along = np.einsum("ig,igv->iv", adjusted, vectors)
    by_group = (along**2 / np.where(values > 1e-7, values, np.inf)).sum(1)
    group_df, cells, classes = (values > 1e-7).sum(1), (count > 0).sum((1, 2)), count.any(2).sum(1)
    error_df = count.sum((1, 2)).astype(int) - cells
    error = ratio(np.bincount(answers.item, z * z, len(answers.items)) - by_cell, error_df)
    error[error < 1e-12] = np.nan

    def effect(squares: Floats, df: Ints) -> Effect:
        return Effect(ratio(np.maximum(squares, 0), df) / error, df, error_df)

    return effect(by_group, group_df), effect(by_cell - by_class - by_group, cells - classes - group_df)
