"""Answers in the user's own numbers."""

from dataclasses import dataclass

import numpy as np

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.data.responses import Responses


def _numbers(responses: Responses) -> dict[tuple[str, ...], Floats] | None:
    """Each set of codes in rising order. None unless all are numbers, scored in their own order or its reverse."""
    try:
        found = {codes: np.array(codes or ["0"], float) for codes in set(responses.codes)}
    except ValueError:
        return None
    if any(len(set(np.sign(np.diff(values)))) > 1 for values in found.values()):
        return None
    return {codes: np.sort(values) for codes, values in found.items()}


def code_values(responses: Responses) -> Floats:
    """Items × scores: the rating in the user's own numbers, or else the score itself."""
    width = responses.categories
    if (numbers := _numbers(responses)) is None:
        return np.tile(np.arange(width, dtype=float), (len(responses.items), 1))
    padded = {codes: np.pad(values, (0, width - len(values)), "edge") for codes, values in numbers.items()}
    return np.array([padded[codes] for codes in responses.codes])


def averaging_note(responses: Responses) -> str:
    """Empty where `code_values` are the codes."""
    return "" if _numbers(responses) else "Averages count the answers as 0, 1, 2 and so on, from the lowest."


@dataclass(frozen=True, eq=False)
class RawScores:
    """Score k on an item adds `origin[item] + spacing · k`; just k where codes are words or unevenly spaced.

    Sums of uneven codes would not go one to one with the measures.
    """

    origin: Floats
    spacing: float
    note: str

    @classmethod
    def of(cls, responses: Responses) -> "RawScores":
        numbers = _numbers(responses) or {}
        gaps = [gap for values in numbers.values() for gap in np.diff(values)]
        if not gaps or not np.allclose(gaps, gaps[0]):
            return cls(
                np.zeros(len(responses.items)), 1.0, "Raw scores count each item's lowest answer as 0."
            )
        origin = np.array([numbers[codes][0] for codes in responses.codes])
        return cls(origin, float(gaps[0]), "Raw scores add up the codes as entered, after any reversal.")

    @property
    def decimals(self) -> int:
        return 0 if self.spacing % 1 == 0 and not (self.origin % 1).any() else 2

    def value(self, item: Ints, score: Floats | Ints) -> Floats:
        return self.origin[item] + self.spacing * score
