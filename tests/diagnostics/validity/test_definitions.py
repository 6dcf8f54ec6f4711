"""Each statistic against enumeration or a plain implementation of its definition."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from rasch_desktop.data.responses import Responses
from rasch_desktop.diagnostics.validity.conditional_fit import conditional_fit
from rasch_desktop.diagnostics.validity.conditioning import Conditioning
from rasch_desktop.diagnostics.validity.correlations import correlations
from rasch_desktop.diagnostics.validity.disorder import disorder_z
from rasch_desktop.diagnostics.validity.draws import Draws
from rasch_desktop.diagnostics.validity.limits import joint_limits
from rasch_desktop.diagnostics.validity.rumm import rumm_fit
from rasch_desktop.diagnostics.validity.simulation import replicates
from rasch_desktop.diagnostics.validity.smith import smith_test
from rasch_desktop.estimation.estimate import estimate
from rasch_desktop.estimation.rows import Rows
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.models.simulate import simulate
from rasch_desktop.models.spec import Anchors, Spec


def matrix(responses):
    scores = np.full((len(responses.persons), len(responses.items)), np.nan)
    scores[responses.persons.element, responses.items.element] = responses.score
    return scores


def moments(fit):
    """Scores, expectations, variances and fourth moments of the persons who are not extreme; NaN if missing."""
    x, theta = matrix(fit.responses)[fit.persons.regular], fit.persons.ml[fit.persons.regular]
    k = np.arange(fit.responses.categories)
    p = np.exp(theta[:, None, None] * k + fit.model.intercepts)
    p /= p.sum(2, keepdims=True)
    e = p @ k
    return x, *(m + 0 * x for m in (e, *((p * (k - e[..., None]) ** n).sum(2) for n in (2, 4))))


def given_total(model, items, total):
    """Every pattern with this raw score, and its chance."""
    patterns = np.array([p for p in product(range(len(model.scores)), repeat=len(items)) if sum(p) == total])
    weights = np.exp(model.intercepts[items, patterns].sum(1))
    return patterns, weights / weights.sum()


@pytest.fixture(scope="module")
def tiny():
    rng = np.random.default_rng(3)
    model = PartialCredit.from_thresholds([[-1, 0.5], [0.4, -0.2], [0.0], [0.3, 1.0], [-0.8, 0.1]])
    return simulate(model, rng.normal(0, 1.3, 120), rng, missing=0.25)


@pytest.mark.parametrize("method", ["cml", "jmle", "mml", "pairwise"])
def test_conditional_fit_agrees_with_enumeration_under_every_method(tiny, method):
    model, sums = estimate(tiny, Spec()).model, np.zeros((4, 5))
    for row in matrix(tiny):
        items = np.flatnonzero(~np.isnan(row))
        if len(items) > 1:
            patterns, chance = given_total(model, items, row[items].sum())
            mean = chance @ patterns
            variance, square = chance @ (patterns - mean) ** 2, (row[items] - mean) ** 2
            if (variance > 1e-9).all():
                sums[:, items] += square, variance, square / variance, np.ones(len(items))
    given = Conditioning(estimate(tiny, Spec(method=method)))
    found = conditional_fit(given, given.model, tiny.score[given.observations])
    assert found.count.tolist() == sums[3].tolist()
    assert found.infit == pytest.approx(sums[0] / sums[1], abs=1e-5)
    assert found.outfit == pytest.approx(sums[2] / sums[3], abs=1e-5)


def test_conditional_errors_match_the_spread_of_draws(small_fit):
    given, rng = Conditioning(small_fit), np.random.default_rng(0)
    item, score = small_fit.responses.items.element, small_fit.responses.score
    theta = small_fit.persons.ml[given.sample.kept_rows]
    draw = Draws(given.model, theta, given.lengths, item[given.observations], score[given.observations])
    found = [conditional_fit(given, given.model, draw(rng)) for _ in range(300)]
    infit = np.array([each.infit for each in found])
    assert infit.mean(0) == pytest.approx(1, abs=0.025)
    assert infit.std(0) == pytest.approx(found[0].infit_se, rel=0.15)


def test_draws_follow_the_exact_conditional_distribution_at_any_measure():
    model, n = PartialCredit.from_thresholds([[-1, 0.5], [1.4, -0.2], [0.3, 1.0], [0, 0]]), 20_000
    items = np.array([0, 1, 3])
    draw = Draws(model, np.linspace(-1, 1.5, n), np.full(n, 3), np.tile(items, n), np.tile([2, 0, 1], n))
    drawn = draw(np.random.default_rng(0)).reshape(n, 3)
    patterns, chance = given_total(model, items, 3)
    counts = (drawn[:, None] == patterns).all(2).sum(0)
    assert counts.sum() == n
    assert stats.chisquare(counts, n * chance).pvalue > 0.01


@pytest.mark.parametrize(
    "spec", [Spec(), Spec(model="rsm"), Spec(anchors=Anchors(items={"item1": -1.0, "item8": 1.2}))]
)
def test_a_replicate_keeps_gaps_and_raw_scores_and_matches_a_full_refit(small_fit, spec):
    fit = estimate(small_fit.responses, spec)
    refit, _, _ = next(replicates(fit, Conditioning(fit), np.random.default_rng(0)))
    before, after = matrix(fit.responses), matrix(refit.responses)
    assert (np.isnan(before) == np.isnan(after)).all()
    assert (np.nansum(before, 1) == np.nansum(after, 1)).all()
    assert np.nanmean(np.abs(before - after)) > 0.3
    full = estimate(refit.responses, spec)
    gap = refit.residual_model.thresholds - full.model.thresholds
    shift = 0 if spec.anchors.items else gap.mean()
    assert np.abs((gap - shift) / full.threshold_se).max() < 0.15
    assert refit.persons.ml - shift == pytest.approx(full.persons.ml, abs=0.05)


def test_rumm_statistics_follow_their_definitions(small_fit):
    x, e, v, fourth = moments(small_fit)
    found, cells = rumm_fit(small_fit), np.isfinite(x).sum()
    for facet, axis in ((0, 1), (1, 0)):
        f = np.isfinite(x).sum(axis) * (cells - len(x) - (8 * 3 - 1)) / cells
        y, w = np.nansum((x - e) ** 2 / v, axis), np.nansum(fourth / v**2 - 1, axis)
        regular = small_fit.facets[facet].regular
        assert found.fit_residual[facet][regular] == pytest.approx(f * np.log(y / f) / np.sqrt(w))
        assert np.isnan(found.fit_residual[facet][~regular]).all()
    interval = pd.qcut(small_fit.persons.ml[small_fit.persons.regular], 3, labels=False)
    gaps, variances = (pd.DataFrame(values).groupby(interval).sum() for values in (x - e, v))
    chi_square = (gaps**2 / variances).sum().to_numpy()
    assert found.chi_square == pytest.approx(chi_square)
    assert found.p == pytest.approx(stats.chi2.sf(chi_square, 2))
    measure, se = small_fit.persons.measure, small_fit.persons.se
    for psi, chosen in zip(found.psi, (slice(None), small_fit.persons.regular), strict=True):
        assert psi == pytest.approx(1 - (se[chosen] ** 2).mean() / measure[chosen].var(ddof=1))


def test_a_lone_answer_has_no_fit_residual(small_fit):
    scores = np.nan_to_num(matrix(small_fit.responses), nan=-1).astype(int)
    scores[:16] = np.vstack([np.where(np.eye(8), k, -1) for k in (1, 2)])
    found = rumm_fit(estimate(Responses.from_matrix(scores), Spec()))
    assert np.isnan(found.fit_residual[0][:16]).all()


def test_anchored_persons_leave_the_test_of_order_as_it_is(small_fit):
    responses = small_fit.responses
    spec = Spec(method="jmle", anchors=Anchors(persons={responses.persons.labels[0]: 1.0}))
    anchored = disorder_z(Conditioning(estimate(responses, spec)))
    assert anchored == pytest.approx(disorder_z(Conditioning(small_fit)), abs=1e-4)


def test_components_and_q3_agree_with_numpy_and_pandas(small_fit, monkeypatch):
    monkeypatch.setattr("rasch_desktop.diagnostics.pair_sums.BLOCK_CELLS", 400)
    monkeypatch.setattr("rasch_desktop.diagnostics.pair_sums.FEWEST_ROWS", 1)
    x, e, v, _ = moments(small_fit)
    found = correlations(small_fit)
    values, vectors = np.linalg.eigh(np.corrcoef(np.nan_to_num((x - e) / np.sqrt(v)).T))
    assert found.eigenvalues == pytest.approx(values[::-1][:5], abs=1e-5)
    assert abs(found.loadings[:, 0] @ vectors[:, -1]) == pytest.approx(values[-1] ** 0.5, abs=1e-5)
    assert found.explained == pytest.approx(np.nanvar(e) / (np.nanvar(e) + np.nanmean((x - e) ** 2)))
    q3 = pd.DataFrame(x - e).corr().to_numpy()[found.pairs]
    assert found.adjusted_q3 == pytest.approx(q3 - q3.mean(), abs=1e-5)


def test_smiths_test_agrees_with_direct_maximisation(small_fit):
    contrasts, k = correlations(small_fit), np.arange(4)
    found = smith_test(small_fit, Rows.of(small_fit.responses), contrasts)

    def warm(row, side):
        items = np.flatnonzero(side & ~np.isnan(row))

        def parts(theta):
            p = np.exp(theta * k + small_fit.model.intercepts[items])
            p /= p.sum(1, keepdims=True)
            return np.log(p[range(len(items)), row[items].astype(int)]).sum(), (p @ k**2 - (p @ k) ** 2).sum()

        best = optimize.minimize_scalar(lambda t: -parts(t)[0] - np.log(parts(t)[1]) / 2, bounds=(-9, 9)).x
        return best, 1 / parts(best)[1]

    positive = contrasts.loadings[:, 0] > 0
    for row, t in zip(matrix(small_fit.responses)[found.persons[:25]], found.t, strict=False):
        (a, a_variance), (b, b_variance) = warm(row, positive), warm(row, ~positive)
        assert t == pytest.approx((a - b) / np.sqrt(a_variance + b_variance), abs=1e-3)
    exact = stats.binomtest(int(found.differs.sum()), len(found.persons)).proportion_ci()
    assert found.interval == pytest.approx(tuple(exact))


@pytest.mark.parametrize("two_sided", [True, False])
def test_joint_limits_hold_for_all_statistics_at_once(two_sided):
    rng, passed = np.random.default_rng(0), []
    for _ in range(60):
        values = rng.gamma(np.linspace(2, 30, 40), size=(399, 40))
        excess = joint_limits(values[:199], 0.05, 1e-9, two_sided).excess(values[199:])
        passed.append(((np.abs(excess) if two_sided else excess) > 1).any(1).mean())
    assert np.mean(passed) == pytest.approx(0.05, abs=0.008)


def test_disorder_is_judged_by_the_enumerated_conditional_information(tiny):
    fit, information = estimate(tiny, Spec()), np.zeros((15, 15))
    for row in matrix(tiny):
        if len(items := np.flatnonzero(~np.isnan(row))):
            patterns, chance = given_total(fit.model, items, row[items].sum())
            chosen = np.eye(15)[items * 3 + patterns].sum(1)
            information += np.cov(chosen.T, aweights=chance, ddof=0)
    contrasts = np.kron(np.eye(5), [1, -2, 1])
    variance = np.diag(contrasts @ np.linalg.pinv(information, 1e-9) @ contrasts.T)
    z = -np.diff(fit.model.thresholds).ravel() / np.sqrt(variance)
    assert disorder_z(Conditioning(fit)).ravel() == pytest.approx(z, rel=1e-5, nan_ok=True)


def test_two_items_never_seen_together_have_no_q3(small_fit):
    scores = matrix(small_fit.responses)
    scores[:75, 0] = scores[75:, 1] = np.nan
    found = correlations(estimate(Responses.from_matrix(scores), Spec()))
    assert np.isnan(found.q3).tolist() == [True] + [False] * 27
