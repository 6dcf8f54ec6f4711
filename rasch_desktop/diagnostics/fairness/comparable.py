"""The person measures on which groups and occasions are compared."""

from rasch_desktop.estimation.fit import Estimates, Fit
from rasch_desktop.estimation.persons import Scorer
from rasch_desktop.estimation.rows import Rows


def remeasured(fit: Fit) -> bool:
    """The peer assessment model has posterior measures only."""
    return fit.shrunken and not fit.assessors


def compared_measures(fit: Fit) -> Estimates:
    """Posterior measures are drawn towards one mean, which shrinks every difference. Warm's stand in for them."""
    if not remeasured(fit):
        return fit.persons
    rows = Rows.of(fit.responses)
    return Scorer(fit.model, "wle", fit.spec.extreme_adjustment).measure(
        rows, rows.offset(fit.residual_measures)
    )
