"""Person measures from some of the items."""

import numpy as np

from rasch_desktop.arrays import Bools
from rasch_desktop.estimation.fit import Estimates, Fit
from rasch_desktop.estimation.persons import Scorer
from rasch_desktop.estimation.rows import Rows
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.models.spec import PersonEstimator


def measures_on(fit: Fit, rows: Rows, items: Bools, estimator: PersonEstimator = "wle") -> Estimates:
    """In logits, with the chosen items held at the fit's Rasch calibration. NaN for whoever answered none."""
    model = fit.residual_model
    # An item with one possible category counts as not calibrated.
    intercepts = np.where(items[:, None], model.intercepts, np.where(model.scores == 0, 0, -np.inf))
    return Scorer(PartialCredit(intercepts), estimator, fit.spec.extreme_adjustment).measure(rows)
