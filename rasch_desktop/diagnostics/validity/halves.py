"""Person measures from some of the items."""

import numpy as np

from rasch_desktop.arrays import Bools
from rasch_desktop.estimation.fit import Estimates, Fit
from rasch_desktop.estimation.persons import Scorer
from rasch_desktop.estimation.rows import Rows
from rasch_desktop.models.item_model import ItemModel
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.models.spec import PersonEstimator


def measures_on(fit: Fit, rows: Rows, items: Bools, estimator: PersonEstimator = "wle") -> Estimates:
    """In logits, with the chosen items held at the fit's Rasch calibration. NaN for whoever answered none."""
    return Scorer(only(fit.residual_model, items), estimator, fit.spec.extreme_adjustment).measure(rows)


def only(model: ItemModel, items: Bools) -> PartialCredit:
    """A Rasch model in which the other items have one possible category, and so count as not calibrated."""
    return PartialCredit(np.where(items[:, None], model.intercepts, np.where(model.scores == 0, 0, -np.inf)))
