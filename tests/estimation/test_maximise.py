from types import SimpleNamespace

import numpy as np

from rasch_desktop.estimation.maximise import maximise
from rasch_desktop.progress import silent


def test_rounding_in_a_huge_likelihood_does_not_stop_the_search():
    rng = np.random.default_rng(0)
    curvature, best = rng.uniform(1, 50, 200), rng.normal(size=200)

    def evaluate(x):
        loglik = -1e7 - curvature @ (x - best) ** 2 / 2 + rng.normal(0, 1e-4)
        return SimpleNamespace(loglik=loglik, gradient=curvature * (best - x), newton=lambda g: g / 50)

    found, _, iterations = maximise(evaluate, np.zeros(200), silent)
    np.testing.assert_allclose(found, best, atol=1e-4)
    assert iterations < 80
