"""How large the statistics become in data that fit: a conditional parametric bootstrap.

A replicate keeps each person's items and raw score. Drawing from the estimated measures instead would spread the
persons too far, by the measures' own error.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from rasch_desktop.arrays import Floats
from rasch_desktop.diagnostics.validity.conditional_fit import ConditionalFit, conditional_fit
from rasch_desktop.diagnostics.validity.conditioning import Conditioning
from rasch_desktop.diagnostics.validity.correlations import correlations
from rasch_desktop.diagnostics.validity.draws import Draws
from rasch_desktop.diagnostics.validity.limits import Limits, joint_limits, upper_limit
from rasch_desktop.diagnostics.validity.smith import smith_test
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.estimation.persons import Scorer
from rasch_desktop.estimation.rows import Rows
from rasch_desktop.estimation.threads import one_thread
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.progress import Progress, silent

REPLICATES = 200
SEED = 1
RISK = 0.04
"""Of a false alarm, for each verdict. One that rests on two statistics gives each of them half."""


@dataclass(frozen=True, eq=False)
class Simulation:
    replicates: int
    infit: Limits
    outfit: Limits
    eigenvalues: Limits
    """Each contrast on its own; `lower` is 0."""
    smith_mean: float
    smith_limit: float
    q3: Limits
    """Of the adjusted Q3; only `upper` is a limit."""


def replicates(
    fit: Fit, given: Conditioning, rng: np.random.Generator
) -> Iterator[tuple[Fit, Rows, ConditionalFit]]:
    """Without end. Of each refit, only the responses, `residual_model` and the persons' `ml` are new."""
    responses, kept, start = fit.responses, given.observations, given.model
    theta = np.nan_to_num(fit.persons.ml[given.sample.kept_rows])
    draw = Draws(start, theta, given.lengths, responses.items.element[kept], responses.score[kept])
    while True:
        score = responses.score.copy()
        score[kept] = drawn = draw(rng)
        other = replace(responses, score=score)
        refitted = given.refit(other.count_categories(kept).astype(float))
        # Under another method, its own estimates move as CML's do.
        moved = np.subtract(
            refitted.intercepts, start.intercepts, out=np.zeros(start.intercepts.shape), where=start.possible
        )
        model, rows = (
            PartialCredit(fit.residual_model.intercepts + moved),
            replace(given.rows, responses=other),
        )
        ml = Scorer(model, "ml", fit.spec.extreme_adjustment).measure(rows).ml
        facets = replace(fit.persons, ml=ml), fit.items
        refit = replace(fit, responses=other, residual_model=model, facets=facets)
        yield refit, rows, conditional_fit(given, refitted, drawn)


def simulate(
    fit: Fit, given: Conditioning, progress: Progress = silent, count: int = REPLICATES, seed: int = SEED
) -> Simulation:
    items = int(fit.model.calibrated.sum())
    infit, outfit, eigenvalues, smith = [], [], [], []
    # Half precision is ample for a limit, and 1,000 items have half a million pairs.
    q3 = np.empty((count, items * (items - 1) // 2), np.float16)
    source = replicates(fit, given, np.random.default_rng(seed))
    with one_thread():
        for number in range(count):
            progress(f"Simulating dataset {number + 1} of {count}", number / count)
            refit, rows, squares = next(source)
            found = correlations(refit)
            infit.append(squares.infit)
            outfit.append(squares.outfit)
            eigenvalues.append(found.eigenvalues)
            smith.append(smith_test(refit, rows, found).share)
            q3[number] = np.nan_to_num(found.adjusted_q3)
    contrasts = np.array(eigenvalues).T
    return Simulation(
        count,
        _mean_square_limits(np.array(infit)),
        _mean_square_limits(np.array(outfit)),
        Limits(
            np.zeros(len(contrasts)),
            contrasts.mean(1),
            np.array([upper_limit(c, RISK / 2) for c in contrasts]),
        ),
        float(np.nan_to_num(smith).mean()),
        upper_limit(np.array(smith), RISK / 2),
        joint_limits(q3, RISK, np.maximum(found.in_common, 1) ** -0.5, two_sided=False),
    )


def _mean_square_limits(simulated: Floats) -> Limits:
    """Found for x/(1 + x), which treats ½ and 2 alike and keeps one wild outfit from widening every limit.

    The upper limit is infinite for an item whose mean square can take any size by chance.
    """
    found = joint_limits(simulated / (1 + simulated), RISK / 2, 1e-3, two_sided=True)
    shares = np.clip([found.lower, found.centre, found.upper], 0, 1)
    with np.errstate(divide="ignore"):
        return Limits(*(shares / (1 - shares)))
