from itertools import combinations

import numpy as np
import pytest
from scipy.special import logsumexp

from rasch_desktop.data.responses import Responses
from rasch_desktop.estimation import pairwise
from rasch_desktop.estimation.estimate import estimate
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.models.simulate import simulate
from rasch_desktop.models.spec import Spec
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.catalogue import result
from tests.estimation.every_model import matrix, sample


def test_the_maximum_and_the_sandwich_agree_with_brute_force():
    responses = sample("pcm", 200, 0, 0.1, items=4)[0]
    fit, scores = estimate(responses, Spec(method="pairwise")), matrix(responses)
    steps = fit.model.has_step
    weights = (steps / steps.sum(1, keepdims=True))[steps]
    # Centring settles the last threshold.
    centred = np.vstack([np.eye(len(weights) - 1), -weights[:-1] / weights[-1]])

    def by_person(x):
        sums = np.full((4, 12), -np.inf)
        sums[:, 0], sums[:, 1:4][steps] = 0, -centred @ x
        sums, logs = sums.cumsum(1), np.zeros(len(scores))
        for i, j in combinations(range(4), 2):
            both = (scores[:, [i, j]] >= 0).all(1)
            a, b = scores[both, i], scores[both, j]
            ways = sums[i, :4] + sums[j, (a + b)[:, None] - np.arange(4)]
            logs[both] += sums[i, a] + sums[j, b] - logsumexp(ways, axis=1)
        return logs

    x = fit.model.thresholds[steps][:-1]
    nudges = np.eye(len(x)) * 1e-4

    def gradients(x):
        return np.array([by_person(x + h) - by_person(x - h) for h in nudges]) / 2e-4

    g = gradients(x)
    bread = np.linalg.inv([(gradients(x + h) - gradients(x - h)).sum(1) / 2e-4 for h in nudges])
    assert np.abs(g.sum(1)).max() < 1e-3
    sandwich = centred @ bread @ g @ g.T @ bread @ centred.T
    np.testing.assert_allclose(fit.threshold_se[steps], np.sqrt(sandwich.diagonal()), rtol=1e-3)


@pytest.fixture(scope="module")
def five_categories():
    rng = np.random.default_rng(0)
    model = PartialCredit.from_thresholds(np.linspace(-1, 1, 6)[:, None] + [-1.5, -0.5, 0.5, 1.5])
    return simulate(model, rng.normal(0, 1.5, 2_000), rng)


def test_blocks_of_persons_add_up_to_the_whole(five_categories, monkeypatch):
    fits = []
    for cells in (0, 10**9):
        monkeypatch.setattr(pairwise, "BLOCK_CELLS", cells)
        fits.append(estimate(five_categories, Spec(method="pairwise")))
    np.testing.assert_array_equal(*(fit.model.thresholds for fit in fits))
    np.testing.assert_allclose(*(fit.threshold_se for fit in fits), rtol=1e-5)


def test_four_components_are_free_thresholds_up_to_five_categories(five_categories):
    free, four = (estimate(five_categories, Spec(method="pairwise", components=c)) for c in (0, 4))
    np.testing.assert_allclose(four.model.thresholds, free.model.thresholds, atol=1e-5)
    np.testing.assert_allclose(four.threshold_se, free.threshold_se, atol=1e-5)
    table = result(Analysis(four), "components")
    np.testing.assert_allclose(table["location"], four.items.measure, atol=1e-9)
    np.testing.assert_allclose(table["spread"], 0.5, atol=0.07)


def test_components_reach_across_an_unused_category(five_categories):
    scores = matrix(five_categories)
    scores[scores[:, 0] == 1, 0] = -1
    fit = estimate(Responses.from_matrix(scores), Spec(method="pairwise", components=2))
    assert np.isfinite(fit.threshold_se).all()
    np.testing.assert_allclose(np.diff(fit.model.thresholds, 2), 0, atol=1e-9)
