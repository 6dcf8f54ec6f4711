"""How often two raters give the same rating under the same conditions."""

from dataclasses import dataclass

import numpy as np

from rasch_desktop.arrays import Floats, Ints
from rasch_desktop.diagnostics.code_values import code_values
from rasch_desktop.diagnostics.raters.ratings import alike_in, sums_by, taking_part, whole_runs
from rasch_desktop.estimation.elements import locations
from rasch_desktop.estimation.fit import Fit


@dataclass(frozen=True, eq=False)
class Agreement:
    """For each rater: pairs of one of theirs with another rater's rating. Every pair counts for both raters."""

    opportunities: Floats
    exact: Floats
    expected: Floats
    """Σ over pairs and categories of P₁(k)·P₂(k): the agreement of raters who judge independently."""


def matched_on(fit: Fit, rater: int) -> list[int]:
    """The facets in which two ratings must be alike. A dummy facet, such as the type of rater, need not be."""
    names = {f: fit.responses.facets[f].name for f in fit.responses.measured if f != rater}
    dummies = [name for name, settings in fit.spec.facets.items() if settings.dummy]
    given = [f for f, name in names.items() if name in fit.spec.raters.match_on]
    return given or [f for f, name in names.items() if name not in dummies]


def agreement(fit: Fit, rater: int) -> Agreement:
    responses, model = fit.responses, fit.residual_model
    theta = locations(responses, [estimates.ml for estimates in fit.facets], slice(None))
    who = taking_part(responses, rater, slice(None))
    used = np.flatnonzero(np.isfinite(theta) & model.calibrated[responses.items.element] & (who >= 0))
    who, case = who[used], alike_in(responses, matched_on(fit, rater), used)

    # By the rating as written, because sets of thresholds may number their categories differently.
    values, raters = code_values(responses), len(responses.facets[rater])
    distinct = np.unique(values[model.possible])
    same = (values[:, :, None] == distinct) & model.possible[:, :, None]

    def agreements(run: Ints) -> Floats:
        at, whose = used[run], who[run]
        cases = case[run] - case[run[0]]
        own = np.unique(cases * raters + whose, return_inverse=True)[1]

        def paired(values: Floats) -> Floats:
            return values * (np.bincount(cases, values)[cases] - np.bincount(own, values)[own])

        item = responses.items.element[at]
        given, chances = values[item, responses.score[at]], model.probabilities(theta[at], item)
        exact, expected = np.zeros((2, len(run)))
        for value, score, has in zip(distinct, same.argmax(1).T, same.any(1).T, strict=True):
            exact += paired((given == value).astype(float))
            expected += paired(chances[np.arange(len(run)), score[item]] * has[item])
        return np.array(
            [sums_by(whose, part, raters) for part in (paired(np.ones(len(run))), exact, expected)]
        )

    return Agreement(*sum(map(agreements, whole_runs(case)), np.zeros((3, raters))))
