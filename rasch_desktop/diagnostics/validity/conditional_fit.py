"""Infit and outfit given each person's raw score (Müller 2020).

No person measure enters them, so they are free of the bias of the customary mean squares.
"""

from dataclasses import dataclass

import numpy as np

from rasch_desktop.arrays import Floats, Ints, ratio
from rasch_desktop.diagnostics.residuals import CACHE_PIECE
from rasch_desktop.diagnostics.validity.conditioning import Conditioning
from rasch_desktop.models.partial_credit import PartialCredit

CERTAIN = 1e-9
"""An answer with less variance than this follows from the raw score, and says nothing about fit."""


@dataclass(frozen=True, eq=False)
class ConditionalFit:
    """For each item; NaN where it was set aside."""

    count: Ints
    infit: Floats
    infit_se: Floats
    outfit: Floats
    outfit_se: Floats


def conditional_fit(given: Conditioning, model: PartialCredit, score: Ints) -> ConditionalFit:
    """Infit = Σ(x − E)² / ΣV and outfit = mean of (x − E)²/V, with E and V given the raw score.

    `score` goes with `given.observations`. The standard errors take the item parameters as known.
    """
    chances, k, cells = given.chances(model), model.scores, given.cells.nnz
    squares = np.subtract.outer(k, k @ chances) ** 2
    variance = (chances * squares).sum(0)
    spread = np.maximum((chances * squares**2).sum(0) - variance**2, 0)
    answers, piece = np.zeros(squares.size, np.intp), max(squares.size, CACHE_PIECE)
    for start in range(0, len(score), piece):
        part = slice(start, start + piece)
        answers += np.bincount(score[part].astype(np.intp) * cells + given.cell[part], minlength=squares.size)
    answers = answers.reshape(squares.shape) * (variance > CERTAIN)
    size, square = answers.sum(0), (answers * squares).sum(0)
    variance = np.maximum(variance, CERTAIN)
    terms = size, square, size * variance, size * spread, square / variance, size * spread / variance**2
    count, raw, weight, raw_spread, standardised, standardised_spread = (
        np.bincount(given.cells.indices, term, len(model)) for term in terms
    )
    return ConditionalFit(
        count.astype(int),
        ratio(raw, weight),
        ratio(np.sqrt(raw_spread), weight),
        ratio(standardised, count),
        ratio(np.sqrt(standardised_spread), count),
    )
