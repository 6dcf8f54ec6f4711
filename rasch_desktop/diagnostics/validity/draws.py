"""Answers drawn from a Rasch model, with each person's items and raw score kept."""

import numpy as np

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.models.item_model import ItemModel

ROUND_CELLS = 120_000
FEWEST_TRIES, MOST_TRIES, MOST_ROUNDS = 3, 48, 300


class Draws:
    """Each person's answers are drawn at some θ until they sum to the raw score. That is exact at any θ."""

    def __init__(self, model: ItemModel, theta: Floats, lengths: Ints, item: Ints, score: Ints) -> None:
        """`theta` and `lengths` go with the persons; `item` and `score` with their observations, in order."""
        self._filled = np.arange(lengths.max()) < lengths[:, None]
        self._observed = np.zeros(self._filled.shape, np.uint8)
        self._observed[self._filled] = score
        self._raw = self._observed.sum(1, dtype=np.int32)
        # Not np.repeat, which holds the interpreter lock and so stalls the window.
        thetas = np.broadcast_to(theta[:, None], self._filled.shape)[self._filled]
        below = model.probabilities(thetas, item).T.cumsum(0)
        self._below = np.ones((len(below) - 1, *self._filled.shape), np.float32)
        self._below[:, self._filled] = below[:-1] / below[-1]

    def __call__(self, rng: np.random.Generator) -> Ints:
        # Whoever is never drawn keeps the observed answers, which under the model are such a draw themselves.
        scores = self._observed.copy()
        persons, width = self._filled.shape
        height = max(ROUND_CELLS // (width * FEWEST_TRIES), 1)
        for first in range(0, persons, height):
            waiting = np.arange(first, min(first + height, persons))
            for _ in range(MOST_ROUNDS):
                tries = min(max(ROUND_CELLS // (len(waiting) * width), FEWEST_TRIES), MOST_TRIES)
                uniform = rng.random((tries, len(waiting), width), np.float32)
                drawn = np.zeros(uniform.shape, np.uint8)
                for below in self._below[:, waiting]:
                    drawn += uniform >= below
                hit = drawn.sum(2, dtype=np.int32) == self._raw[waiting]
                done = hit.any(0)
                scores[waiting[done]] = drawn[hit.argmax(0)[done], done]
                if not len(waiting := waiting[~done]):
                    break
        return scores[self._filled]
