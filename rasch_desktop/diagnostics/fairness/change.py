"""Change between two occasions, from stacked data."""

from dataclasses import dataclass

import numpy as np

from rasch_desktop.arrays import Floats, Ints, ratio
from rasch_desktop.diagnostics.fairness.occasions import Occasions
from rasch_desktop.diagnostics.inference import t_margin, t_p
from rasch_desktop.estimation.fit import Estimates
from rasch_desktop.models.normal import Z_95

FEWEST_PAIRS = 3


@dataclass(frozen=True, eq=False)
class Change:
    """Of the persons with a measure at both occasions, in logits."""

    occasions: tuple[str, str]
    rows: Ints
    """Earlier and later × persons."""
    measures: Floats
    se: Floats

    @property
    def count(self) -> int:
        return self.rows.shape[1]

    @property
    def differences(self) -> Floats:
        return self.measures[1] - self.measures[0]

    @property
    def mean(self) -> float:
        return float(self.differences.mean())

    @property
    def sd(self) -> float:
        return float(self.differences.std(ddof=1))

    @property
    def lower(self) -> float:
        return self.mean - self._margin

    @property
    def upper(self) -> float:
        return self.mean + self._margin

    @property
    def _margin(self) -> float:
        return float(t_margin(np.array(self.sd / self.count**0.5), self.count - 1))

    @property
    def effect_size(self) -> float:
        """The mean change over the SD at the earlier occasion (Kazis and others 1989)."""
        return float(ratio(np.array(self.mean), self.measures[0].std(ddof=1)))

    @property
    def response_mean(self) -> float:
        """The standardised response mean: the mean change over its own SD."""
        return float(ratio(np.array(self.mean), np.array(self.sd)))

    @property
    def p(self) -> float:
        """Of the paired t-test."""
        return float(t_p(np.array(self.response_mean * self.count**0.5), self.count - 1))

    @property
    def joint_se(self) -> Floats:
        return np.hypot(*self.se)

    @property
    def reliable(self) -> Ints:
        """+1 or −1 for a rise or fall of more than 1.96 times its own error; otherwise 0."""
        return np.sign(self.differences).astype(int) * (np.abs(self.differences) > Z_95 * self.joint_se)


def changes(persons: Estimates, stacked: Occasions) -> list[Change]:
    """From the first occasion to each later one, then between the other neighbours."""
    later = range(1, len(stacked.labels))
    found = (
        _between(persons, stacked, *pair)
        for pair in [*((0, n) for n in later), *((n - 1, n) for n in later[1:])]
    )
    return [change for change in found if change]


def responsiveness(persons: Estimates, stacked: Occasions) -> Change | None:
    """From the first occasion to the last that is not much thinner than the others; None without repeats."""
    found = [
        change for later in range(1, len(stacked.labels)) if (change := _between(persons, stacked, 0, later))
    ]
    most = max((change.count for change in found), default=0)
    return next((change for change in reversed(found) if 2 * change.count >= most), None)


def _between(persons: Estimates, stacked: Occasions, earlier: int, later: int) -> Change | None:
    rows = np.array(stacked.pairs(earlier, later))
    rows = rows[:, np.isfinite(persons.measure[rows]).all(0)]
    if rows.shape[1] < FEWEST_PAIRS:
        return None
    names = stacked.labels[earlier], stacked.labels[later]
    return Change(names, rows, persons.measure[rows], persons.se[rows])
