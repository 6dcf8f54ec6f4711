"""Marginal estimation against brute force, and where it must refuse."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import brentq, minimize_scalar
from scipy.special import expit, logsumexp, softmax
from scipy.stats import norm

from rasch_desktop.data.responses import Facet, Responses
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.estimate import estimate
from rasch_desktop.estimation.marginal import information, likelihood, problem
from rasch_desktop.estimation.persons import Scorer
from rasch_desktop.estimation.rows import Rows
from rasch_desktop.models.divide_by_total import Nominal
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.models.population import Population
from rasch_desktop.models.recommend import recommend
from rasch_desktop.models.simulate import simulate
from rasch_desktop.models.spec import Anchors, FacetSettings, Spec
from tests.estimation.every_model import coded, matrix, sample, truth

Z = np.linspace(-8, 8, 161)
LOG_WEIGHTS = norm.logpdf(Z) + np.log(0.1)


def mml(responses, model, **settings):
    return estimate(responses, Spec(model=model, method="mml", **settings))


def chances(graded, slopes, thresholds, theta):
    """θ × categories, from the textbook's formulas."""
    logits = slopes * (theta[:, None] - thresholds)
    if graded:
        return -np.diff(np.pad(expit(logits), ((0, 0), (1, 1)), constant_values=((0, 0), (1, 0))))
    return softmax(np.pad(logits.cumsum(1), ((0, 0), (1, 0))), axis=1)


def marginal(tables, scores):
    logs = sum(
        np.log(np.c_[table, np.ones(len(table))])[:, given]
        for table, given in zip(tables, scores.T, strict=True)
    )
    return logsumexp(logs + LOG_WEIGHTS[:, None], axis=0).sum()


def gradient_and_errors(loglik, x, h=1e-3):
    steps, centre = np.eye(len(x)) * h, loglik(x)
    up, down = (np.array([loglik(x + sign * step) for step in steps]) for sign in (1, -1))
    hessian = np.diag(up + down - 2 * centre)
    for i, j in zip(*np.triu_indices(len(x), 1), strict=True):
        both = loglik(x + steps[i] + steps[j]) + loglik(x - steps[i] - steps[j])
        hessian[i, j] = hessian[j, i] = (both - up[i] - down[i] - up[j] - down[j] + 2 * centre) / 2
    return (up - down) / (2 * h), np.sqrt(np.linalg.inv(-hessian / h**2).diagonal())


@pytest.mark.parametrize("name", ["2pl", "gpcm", "grm", "grm-common", "nrm"])
def test_slope_models_reach_the_maximum_with_its_errors(name):
    responses = sample(name, 300, 4, 0.1, items=4)[0]
    fit, scores = mml(responses, name), matrix(responses)
    model, errors = fit.model, fit.slope_errors
    item = np.nonzero(model.has_step)[0]
    slopes, slope_se, owner = model.slopes, errors.slopes, item
    if name == "nrm":
        slopes, slope_se = model.discriminations[model.has_step], errors.discriminations[model.has_step]
        owner = np.arange(len(item))
    elif name == "grm-common":
        slopes, slope_se, owner = slopes[:1], slope_se[:1], item * 0

    def loglik(x):
        b, a = x[: len(item)], x[len(item) :][owner]
        return marginal(
            [chances(name.startswith("grm"), a[item == i], b[item == i], Z) for i in range(4)], scores
        )

    x = np.append(model.thresholds[model.has_step], slopes)
    gradient, se = gradient_and_errors(loglik, x)
    assert fit.loglik == pytest.approx(loglik(x), abs=1e-3)
    assert np.abs(gradient).max() < 2e-3
    np.testing.assert_allclose(np.append(fit.threshold_se[model.has_step], slope_se), se, rtol=2e-3)
    assert fit.free_parameters == len(x)


def rated(persons, raters, seed=0):
    rng = np.random.default_rng(seed)
    model, severity = (
        PartialCredit.from_thresholds(np.add([[-0.5], [0], [0.5]], [-1, 1])),
        np.linspace(-0.8, 0.8, raters),
    )
    person, item = np.repeat(np.arange(persons), 6), np.tile([0, 1, 2], 2 * persons)
    rater = np.repeat(rng.random((persons, raters)).argsort(1)[:, :2].ravel(), 3)
    score = model.draw(rng.normal(0.3, 1.2, persons)[person] - severity[rater], item, rng)
    facets = [
        Facet(name, [f"{name}{n}" for n in range(element.max() + 1)], element)
        for name, element in (("person", person), ("item", item), ("rater", rater))
    ]
    return Responses(tuple(facets), score, (("0", "1", "2"),) * 3)


@pytest.mark.parametrize("raters", [3, 26])
def test_many_facets_reach_the_maximum_with_its_errors(raters):
    responses = rated(130, raters)
    fit = mml(responses, "rsm")
    cell = (responses.facets[2].element * 3 + responses.items.element) * 3 + responses.score

    def loglik(x):
        tau, mean, sd = x[:3]
        item, rater = (np.append(part, -part.sum()) for part in (x[3:5], x[5:]))
        theta = (mean + sd * Z[::2] - (rater[:, None] + item).reshape(-1, 1)).ravel()
        logs = np.log(chances(False, 1, np.array([-tau, tau]), theta)).reshape(3 * raters, -1, 3)
        by_person = logs.transpose(0, 2, 1).reshape(9 * raters, -1)[cell].reshape(130, 6, -1).sum(1)
        return logsumexp(by_person + LOG_WEIGHTS[::2] + np.log(2), axis=1).sum()

    population, measures = fit.population, [facet.measure for facet in fit.facets[1:]]
    x = np.r_[
        fit.model.relative_thresholds[0, 1], population.mean, population.sd, measures[0][:2], measures[1][:-1]
    ]
    ours = np.r_[
        fit.andrich_se[0, 1], population.mean_se, population.sd_se, fit.items.se[:2], fit.facets[2].se[:-1]
    ]
    gradient, se = gradient_and_errors(loglik, x)
    assert [part.sum() for part in measures] == pytest.approx([0, 0], abs=1e-9)
    assert fit.loglik == pytest.approx(loglik(x), abs=1e-3)
    assert np.abs(gradient).max() < 2e-3
    np.testing.assert_allclose(ours, se, rtol=1e-3)
    # At the maximum the posteriors add up to the population.
    assert fit.persons.measure.mean() == pytest.approx(population.mean, abs=1e-4)
    assert fit.persons.measure.var() + (fit.persons.se**2).mean() == pytest.approx(population.sd**2, abs=1e-4)


def test_anchors_move_the_origin_and_show_displacement():
    responses = rated(300, 4)
    free = mml(responses, "rsm")
    raters = {"rater": FacetSettings(anchors={"rater0": free.facets[2].measure[0] + 2})}
    moved = mml(responses, "rsm", anchors=Anchors({"item0": free.items.measure[0] + 1}), facets=raters)
    assert moved.loglik == pytest.approx(free.loglik, abs=1e-4)
    np.testing.assert_allclose(moved.persons.measure, free.persons.measure + 3, atol=1e-4)
    wrong = dict(zip(responses.items.labels, np.add(free.items.measure, [0, 0, 0.6]), strict=True))
    displacement = mml(responses, "rsm", anchors=Anchors(wrong)).items.displacement
    assert displacement == pytest.approx([0.2, 0.2, -0.4], abs=0.05)


def test_the_grid_follows_a_long_test_with_widely_spread_persons():
    rng = np.random.default_rng(0)
    true = PartialCredit.from_thresholds(np.linspace(-5, 5, 60)[:, None] + [-0.3, 0, 0.3])
    responses = simulate(true, rng.normal(0, 3.5, 300), rng)
    fit, z = mml(responses, "pcm"), np.linspace(-9, 9, 1801)
    theta = fit.population.mean + fit.population.sd * z
    logs = sum(fit.model.log_probabilities(theta, i)[:, given] for i, given in enumerate(matrix(responses).T))
    assert fit.loglik == pytest.approx(
        logsumexp(logs.T + norm.logpdf(z) + np.log(0.01), axis=1).sum(), abs=0.02
    )


@pytest.mark.parametrize("name", ["pcm", "grm", "nrm"])
def test_the_short_expansion_for_large_data_gives_the_same_errors(name, monkeypatch):
    responses = sample(name, 1_500, 5, 0.1, items=12)[0]
    exact = mml(responses, name)
    monkeypatch.setattr(information, "SMALL", 0)
    np.testing.assert_allclose(mml(responses, name).threshold_se, exact.threshold_se, rtol=2e-3)


@pytest.mark.parametrize("name", ["pcm", "grm", "nrm"])
@pytest.mark.parametrize("missing", [0.1, 0.93])
def test_blocks_that_skip_nodes_lose_nothing(name, missing, monkeypatch):
    responses = sample(name, 900 if missing < 0.5 else 4_000, 5, missing, items=30)[0]
    monkeypatch.setattr(information, "SMALL", np.inf)
    monkeypatch.setattr(problem, "BLOCK", 100)
    narrow = mml(responses, name)
    monkeypatch.setattr(problem, "BLOCK", 10_000)
    monkeypatch.setattr(likelihood, "NOTHING", 0)
    whole = mml(responses, name)
    assert narrow.loglik == pytest.approx(whole.loglik, abs=1e-6)
    np.testing.assert_allclose(narrow.model.intercepts, whole.model.intercepts, atol=1e-6)
    np.testing.assert_allclose(narrow.threshold_se, whole.threshold_se, rtol=1e-5)


@pytest.mark.parametrize(("dense", "small"), [(0, 0), (1, 0), (1, np.inf)])
def test_thinly_answered_items_get_the_same_errors_by_every_route(dense, small, monkeypatch):
    responses = sample("gpcm", 4_000, 5, 0.93, items=60)[0]
    monkeypatch.setattr(information, "SMALL", np.inf)
    with monkeypatch.context() as as_tables:
        as_tables.setattr(problem, "fastest", lambda matrix: matrix.toarray())
        exact = mml(responses, "gpcm")
    monkeypatch.setattr(information, "SMALL", small)
    monkeypatch.setattr(information, "DENSE", dense)
    np.testing.assert_allclose(mml(responses, "gpcm").threshold_se, exact.threshold_se, rtol=2e-3)


def test_the_nominal_model_with_equal_discriminations_is_the_partial_credit_model():
    responses = sample("pcm", 20_000, 6)[0]
    credit, nominal = mml(responses, "pcm"), mml(responses, "nrm")
    equal = Nominal(credit.model.intercepts, credit.model.scoring.copy())
    np.testing.assert_allclose(equal.thresholds, credit.model.thresholds)
    for estimator in ("eap", "map", "wle", "ml"):
        a, b = (
            Scorer(m, estimator, 0.3, credit.population).measure(Rows.of(responses))
            for m in (equal, credit.model)
        )
        np.testing.assert_allclose([a.measure, a.se], [b.measure, b.se], atol=2e-4)
    np.testing.assert_allclose(nominal.model.discriminations[equal.has_step], 1, atol=0.15)
    assert 0 < 2 * (nominal.loglik - credit.loglik) < 2 * (nominal.free_parameters - credit.free_parameters)


@pytest.mark.parametrize("name", ["pcm", "gpcm", "grm", "nrm"])
def test_person_estimators_solve_their_equations(name):
    model, responses, prior = truth(name), sample(name, 6, 8, 0.2)[0], Population(0.4, 1.3)
    found = {e: Scorer(model, e, 0.3, prior).measure(Rows.of(responses)) for e in ("ml", "map", "eap", "wle")}
    for n, given in enumerate(matrix(responses)):
        item, theta = np.flatnonzero(given >= 0), np.linspace(-10, 10, 2001)

        def loglik(t, item=item, given=given):
            return np.log(model.probabilities(t, item)[np.arange(len(item)), given[item]]).sum()

        def warm(t, item=item, loglik=loglik, h=1e-4):
            low, p, high = (model.probabilities(t + d, item)[model.possible[item]] for d in (-h, 0, h))
            first, second = (high - low) / (2 * h), (high - 2 * p + low) / h**2
            return (loglik(t + h) - loglik(t - h)) / (2 * h) + (first * second / p).sum() / (
                2 * (first**2 / p).sum()
            )

        logs = sum(np.log(model.probabilities(theta, i)[:, given[i]]) for i in item)
        posterior = softmax(logs + norm.logpdf(theta, 0.4, 1.3))
        assert found["eap"].measure[n] == pytest.approx(mean := posterior @ theta, abs=1e-5)
        assert found["eap"].se[n] ** 2 == pytest.approx(posterior @ (theta - mean) ** 2, abs=1e-5)
        mode = minimize_scalar(lambda t, f=loglik: -f(t) - norm.logpdf(t, 0.4, 1.3)).x
        assert found["map"].measure[n] == pytest.approx(mode, abs=1e-5)
        assert found["wle"].measure[n] == pytest.approx(brentq(warm, -6, 6), abs=1e-4)
        if found["ml"].regular[n]:
            assert found["ml"].measure[n] == pytest.approx(
                minimize_scalar(lambda t, f=loglik: -f(t)).x, abs=1e-5
            )


def test_graded_curves_cross_where_the_model_says_or_never():
    model = type(truth("grm")).from_thresholds([[-1, 0, 0.1, 2], [1, -1]], np.array([1.3, -0.7]))
    assert model.crossings[0, 1:3].tolist() == [np.inf, -np.inf]
    for item, step in np.argwhere(np.isfinite(model.crossings)):
        p = model.probabilities(model.crossings[item, step], item)
        assert p[step] == pytest.approx(p[step + 1])


@pytest.mark.parametrize("name", ["2pl", "gpcm", "grm", "nrm"])
def test_a_repeated_item_is_explained(name):
    scores = matrix(sample(name, 300, 9)[0])
    with pytest.raises(Refusal, match="without limit for item1 and item11"):
        mml(Responses.from_matrix(np.c_[scores, scores[:, 0]]), name)


def test_too_few_items_are_explained():
    with pytest.raises(Refusal, match="not identified: it has 4 parameters"):
        mml(sample("2pl", 300, 0, items=2)[0], "2pl")


def test_opposed_items_leave_the_rasch_model_no_spread():
    scores = matrix(sample("rasch", 400, 0)[0])
    scores[:, ::2] = 1 - scores[:, ::2]
    with pytest.raises(Refusal, match="SD is estimated as 0"):
        mml(Responses.from_matrix(scores), "rasch")
    slopes = mml(Responses.from_matrix(scores), "2pl").model.slopes
    assert (slopes[::2] * slopes[1::2] < -0.3).all()


@pytest.mark.parametrize("name", ["rasch", "pcm", "2pl", "gpcm", "grm", "grm-common", "nrm"])
def test_tiny_samples_give_finite_estimates_or_a_reason(name):
    for seed in range(12):
        try:
            fit = mml(sample(name, 8 + 4 * seed, seed, 0.1, items=3 + seed % 4)[0], name)
        except Refusal:
            continue
        assert np.isfinite(fit.items.se[fit.model.calibrated]).all()
        assert np.abs(fit.model.slopes).max() < 12


def test_a_chosen_slope_model_takes_mml():
    responses = coded(sample("2pl", 50, 0)[0], truth("2pl"))
    assert recommend(responses, Spec(), model="2pl").method == "mml"
    with pytest.raises(Refusal, match="only by marginal"):
        estimate(responses, replace(Spec(), model="2pl"))
