import numpy as np
import pytest

from rasch_desktop.diagnostics.raters.ratings import all_residuals
from rasch_desktop.estimation.estimate import estimate
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.models.simulate import simulate
from rasch_desktop.models.spec import Spec


def test_residuals_of_a_large_sample_are_those_of_each_answer():
    """Here they are looked up by measure."""
    rng, model = np.random.default_rng(0), PartialCredit.from_thresholds([[-1, 0], [0, 1], [0.5], [-1, 1]])
    fit = estimate(simulate(model, rng.normal(0, 1.5, 10_000), rng, missing=0.1), Spec())
    found, person, item = all_residuals(fit), fit.responses.persons.element, fit.responses.items.element
    kept = fit.persons.regular[person]
    mean, variance, _, fourth = fit.model.moments(fit.persons.ml[person][kept], item[kept], 4)
    assert found.observations.tolist() == np.flatnonzero(kept).tolist()
    assert np.allclose([found.expected, found.variance, found.fourth_moment], [mean, variance, fourth])
    assert found.raw.sum() == pytest.approx(0, abs=0.01)
