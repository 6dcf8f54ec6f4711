"""The linear map from logits to reported units."""

from dataclasses import dataclass, replace
from typing import TypeVar

from rasch_desktop.arrays import Floats

Values = TypeVar("Values", float, Floats)

SD_UNITS = "SD units"
"""Of a model with slopes, in which the persons have an SD of 1."""
FARTHEST_SD = 8.0
"""How far out pictures go in such a model. A nearly flat item's thresholds would squeeze all else."""


@dataclass(frozen=True)
class Scale:
    origin: float = 0.0
    unit: float = 1.0
    natural: str = "logits"
    """What the model's own units are called."""

    def measure(self, logits: Values) -> Values:
        return self.origin + self.unit * logits

    def distance(self, logits: Values) -> Values:
        """For standard errors and differences, which do not move with the origin."""
        return self.unit * logits

    def logits(self, measure: Values) -> Values:
        return (measure - self.origin) / self.unit

    def spanning(self, low: float, high: float) -> "Scale":
        """With these logits at 0 and 100."""
        return replace(self, origin=float(-100 * low / (high - low)), unit=float(100 / (high - low)))

    @property
    def units(self) -> str:
        return self.natural if self.unit == 1 else "scale points"
