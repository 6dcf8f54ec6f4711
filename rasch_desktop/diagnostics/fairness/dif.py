"""The verdict on DIF, over all items and grouping columns together."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rasch_desktop.arrays import Bools, Floats, Ints
from rasch_desktop.diagnostics.fairness.contrasts import MODERATE, GroupShifts, group_shifts
from rasch_desktop.diagnostics.fairness.groups import Grouping
from rasch_desktop.diagnostics.fairness.matched import Answers, Matched, slices
from rasch_desktop.diagnostics.fairness.screening import Screening, screen
from rasch_desktop.diagnostics.inference import holm
from rasch_desktop.diagnostics.joining import joined
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.models.partial_credit import PartialCredit

LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class Findings:
    """For one grouping column. Arrays are uniform, then non-uniform DIF × items."""

    group: Ints
    """The group that stands out most."""
    size: Floats
    p: Floats
    """Corrected for every test of the analysis."""
    shifts: GroupShifts | None
    """Rasch models only."""

    @property
    def significant(self) -> Bools:
        return self.p < LEVEL

    @property
    def flagged(self) -> Bools:
        """In a large sample any trifle is significant, and the size alone decides."""
        return self.significant & (np.abs(self.size) >= MODERATE)

    @property
    def items(self) -> Ints:
        """Those flagged, the clearest first."""
        found = np.flatnonzero(self.flagged.any(0))
        return found[np.argsort(np.where(self.flagged, self.p, 1).min(0)[found], kind="stable")]


def findings(
    fit: Fit, by_item: Iterable[Answers], groupings: list[Grouping], individual: Ints
) -> list[Findings]:
    level, model, parts = slices(fit), fit.residual_model, []
    tests: list[tuple[list[Screening], list[GroupShifts]]] = [([], []) for _ in groupings]
    for answers in by_item:
        for grouping, (screened, shifted) in zip(groupings, tests, strict=True):
            matched = Matched.of(answers, grouping, level)
            screened.append(screen(matched, individual))
            if isinstance(model, PartialCredit):
                shifted.append(group_shifts(matched, model))
    for grouping, (screened, shifted) in zip(groupings, tests, strict=True):
        screening, shifts = joined(screened, 1), joined(shifted) if shifted else None
        size, p = screening.size, screening.p
        if shifts:
            contrast = shifts.against_rest()
            size[0] = np.where(np.isnan(contrast + size[0]), size[0], contrast)
        if len(grouping) == 2:
            # The two groups' tests are one and the same.
            p[..., 1] = np.nan
        parts.append((size, p, shifts))
    ends = np.cumsum([len(grouping) for grouping in groupings])
    corrected = np.split(holm(np.concatenate([p for _, p, _ in parts], axis=2)), ends[:-1], axis=2)
    found = []
    for (size, raw, shifts), p in zip(parts, corrected, strict=True):
        flagged = (p < LEVEL) & (np.abs(size) >= MODERATE)
        group = (np.nan_to_num(raw, nan=2) + 2 * ~flagged).argmin(2)[..., None]
        size, p = (np.take_along_axis(values, group, 2)[..., 0] for values in (size, p))
        found.append(Findings(group[..., 0], size, p, shifts))
    return found
