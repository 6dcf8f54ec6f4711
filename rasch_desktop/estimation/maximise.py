"""The optimiser that every estimator shares: limited-memory BFGS around the estimator's own Newton step."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np

from rasch_desktop.arrays import Floats
from rasch_desktop.progress import Progress

MEMORY = 12
MOST_ITERATIONS = 2_000
LONGEST_STEP = 3.0
# Both are twice the log-likelihood still to gain, so their square roots are distances in standard errors.
NEARLY, CONVERGED = 1e-4, 1e-11


class Point(Protocol):
    @property
    def loglik(self) -> float: ...
    @property
    def gradient(self) -> Floats: ...
    def newton(self, gradient: Floats) -> Floats:
        """An approximation to the inverse information, times `gradient`."""


P = TypeVar("P", bound=Point)


@dataclass
class NoMaximum(Exception):
    drift: Floats
    """How each parameter was still moving."""


def maximise(
    evaluate: Callable[[Floats], P], x: Floats, progress: Progress, enough: float = CONVERGED
) -> tuple[Floats, P, int]:
    """The maximum, the evaluation there and the number of iterations (Nocedal & Wright 2006, algorithm 7.4).

    A likelihood with no finite maximum flattens out just as a true maximum does. The difference is that the
    parameters keep moving by whole logits while it does.
    """
    point = evaluate(x)
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=MEMORY)
    nearly: Floats | None = None
    for iteration in range(MOST_ITERATIONS):
        direction = _direction(point, history)
        gain = float(direction @ point.gradient)
        if nearly is None and gain < NEARLY:
            nearly = x
        if nearly is not None and np.ptp(np.append(x - nearly, 0)) > 2:
            raise NoMaximum(x - nearly)
        if gain < enough:
            return x, point, iteration
        progress("Estimating", float(np.clip(np.log(gain / 1e5) / np.log(CONVERGED / 1e5), 0, 1)))
        step = direction * min(1.0, LONGEST_STEP / np.abs(direction).max())
        while not _rises(point, trial := evaluate(x + step), step):
            step = step / 3
            if np.abs(step).max() < 1e-13:
                raise NoMaximum(direction)
        change = point.gradient - trial.gradient
        if (curvature := float(step @ change)) > 0:
            history.append((step, change, curvature))
        x, point = x + step, trial
    raise NoMaximum(direction)


def _rises(point: Point, trial: Point, step: Floats) -> bool:
    """A sum of millions of terms can round by more than the last steps gain. The slopes then settle the matter."""
    fall, size = point.loglik - trial.loglik, abs(point.loglik) + 10
    return fall <= 1e-12 * size or (
        fall <= 1e-9 * size and float((point.gradient + trial.gradient) @ step) >= 0
    )


def _direction(point: Point, history: deque[tuple[Floats, Floats, float]]) -> Floats:
    residual = point.gradient.copy()
    weights = []
    for step, change, curvature in reversed(history):
        weights.append(step @ residual / curvature)
        residual -= weights[-1] * change
    direction = point.newton(residual)
    for (step, change, curvature), weight in zip(history, reversed(weights), strict=True):
        direction += (weight - change @ direction / curvature) * step
    return direction


def damping(gradient: Floats) -> Floats:
    """Added to the information, this keeps a Newton step within two logits, and vanishes at the maximum."""
    return np.abs(gradient) / 2 + 1e-9
