"""Many one-dimensional equations, solved at once by Newton's method kept inside a bracket."""

from collections.abc import Callable

import numpy as np

from rasch_desktop.arrays import Floats, Ints


def solve_apart(shortfall: Callable[[Floats, Ints], tuple[Floats, Floats]], start: Floats) -> Floats:
    """Where each falling function crosses zero. Most settle in a few steps, long before the extreme ones.

    `shortfall` gets all the points and the places of those not yet settled. For the latter it gives the values
    and minus their slopes.
    """
    roots, pending = start.astype(float), np.arange(len(start))
    low, high, last = np.full((3, len(start)), [[-np.inf], [np.inf], [np.inf]])
    for turn in range(300):
        x, (value, slope), reach = roots[pending], shortfall(roots, pending), 1.5 * 1.2**turn
        low, high = np.where(value >= 0, x, low), np.where(value <= 0, x, high)
        step = np.clip(value / np.maximum(slope, 1e-12), -reach, reach)
        size = np.abs(step)
        astray = (x + step < low) | (x + step > high) | (size > 0.7 * last)
        bisect = np.flatnonzero(astray & (size > 1e-7) & np.isfinite(low) & np.isfinite(high))
        step[bisect] = (low[bisect] + high[bisect]) / 2 - x[bisect]
        roots[pending], size = x + step, np.abs(step)
        # If the steps go on shrinking as they have, the next one is size² / last.
        going = (size > 1e-6) & (astray | (turn == 0) | (size**2 > 1e-7 * last))
        pending, low, high, last = pending[going], low[going], high[going], size[going]
        if not len(pending):
            return roots
    raise ArithmeticError("A bracketed equation found no root.")


def solve(shortfall: Callable[[Floats], tuple[Floats, Floats]], start: Floats) -> Floats:
    """The same, for equations that are evaluated all together."""

    def some(x: Floats, pending: Ints) -> tuple[Floats, Floats]:
        value, slope = shortfall(x)
        return value[pending], slope[pending]

    return solve_apart(some, start)
