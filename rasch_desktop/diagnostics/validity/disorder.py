"""Whether thresholds are out of order by more than sampling error."""

import numpy as np
from scipy import special

from rasch_desktop.arrays import Bools, Floats
from rasch_desktop.data.responses import ITEMS
from rasch_desktop.diagnostics.validity.conditioning import Conditioning
from rasch_desktop.estimation.structure import contrast_errors


def disorder_z(given: Conditioning) -> Floats:
    """Items × inner categories: by how many standard errors the threshold above lies below the one beneath.

    From the CML estimates and their covariance. Infinite for anchored thresholds, NaN beside an unused category.
    """
    model, structure = given.model, given.structure
    information = given.likelihood.information(model)
    # The persons are conditioned out, so anchoring them sets no origin here.
    covariance = structure.covariance(information, centred=not given.sample.fixed.anchored(ITEMS).any())
    cell = np.arange(model.intercepts.size).reshape(model.intercepts.shape)
    below, middle, above = (
        structure.design[part.ravel()] for part in (cell[:, :-2], cell[:, 1:-1], cell[:, 2:])
    )
    se = contrast_errors(below - 2 * middle + above, covariance).reshape(len(model), -1)
    with np.errstate(divide="ignore", invalid="ignore"):
        return -np.diff(model.thresholds) / se


def clearly_disordered(given: Conditioning, risk: float) -> Bools:
    """For each item. One-sided, with Bonferroni's correction over the distinct pairs of thresholds."""
    z, scale = disorder_z(given), given.sample.rating_scale
    tested = np.zeros((scale.max() + 1, z.shape[1]), bool)
    np.logical_or.at(tested, scale, np.isfinite(z))
    return (z > -special.ndtri(risk / max(tested.sum(), 1))).any(1)
