from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rasch_desktop.data.responses import Responses
from rasch_desktop.diagnostics import inference
from rasch_desktop.diagnostics.fairness.alpha import alpha
from rasch_desktop.diagnostics.fairness.anova import anova
from rasch_desktop.diagnostics.fairness.contrasts import group_shifts, mantel
from rasch_desktop.diagnostics.fairness.groups import Grouping
from rasch_desktop.diagnostics.fairness.item_subsets import alternate_halves, length_curve
from rasch_desktop.diagnostics.fairness.matched import Answers, ByItem, Matched
from rasch_desktop.diagnostics.fairness.occasions import time_order
from rasch_desktop.diagnostics.fairness.screening import screen
from rasch_desktop.estimation.persons import Scorer
from rasch_desktop.estimation.rows import Rows
from rasch_desktop.models.simulate import simulate

THREE = np.random.default_rng(0).normal(size=(30, 3)) * [1, 2, 1] + np.arange(30)[:, None] / 10 + [0, 0.5, 0]


@pytest.fixture(scope="module")
def matched(small_fit):
    member = np.random.default_rng(2).integers(-1, 3, 150)
    level = np.digitize(small_fit.persons.ml, [-1, 0, 1])
    return Matched.of(next(iter(ByItem(small_fit))), Grouping("", ["a", "b", "c"], member), level)


def test_tied_items_are_dealt_to_the_halves_in_their_own_order(small_fit):
    tied = replace(small_fit.items, measure=np.arange(8) * -1e-9)
    first, _ = alternate_halves(replace(small_fit, facets=(small_fit.persons, tied)))
    assert first.tolist() == [True, False] * 4


def test_holm_skips_what_was_not_tested():
    found = inference.holm(np.array([0.04, np.nan, 0.01, 0.03, 0.6]))
    assert found == pytest.approx([0.09, np.nan, 0.04, 0.09, 0.6], nan_ok=True)


def test_icc_and_repeated_measures_agree_with_r():
    """psych::ICC, and anova(lm(x ~ 1), X = ~1, test = "Spherical")."""
    value = float(inference.icc(THREE[:, 0], THREE[:, 1]))
    assert (value, *inference.icc_interval(value, 30)) == pytest.approx([0.3593769, 0.0093468288, 0.63234031])
    f, _, _, p = inference.repeated_measures(THREE)
    assert (f, p) == pytest.approx([2.08477, 0.14229008])


def test_welch_anova_agrees_with_scipy():
    groups = THREE[:12, 0], THREE[:, 1], THREE[5:, 2]
    summaries = np.array([(len(g), g.mean(), g.var(ddof=1)) for g in groups]).T
    f, _, _, p = inference.welch_anova(*summaries)
    assert (f, p) == pytest.approx(tuple(stats.f_oneway(*groups, equal_var=False)))


def test_anova_agrees_with_nested_regressions(matched):
    answers, (uniform, non_uniform) = matched.answers, anova(matched)
    for item in range(8):
        own = answers.item == item
        z = ((answers.score - answers.expected) / np.sqrt(answers.variance))[own]
        cell = matched.cell[own] % 12
        classes, groups, cells = np.eye(4)[cell // 3], np.eye(3)[cell % 3], np.eye(12)[cell]
        designs = classes, np.hstack([classes, groups]), cells
        left = [((z - x @ np.linalg.lstsq(x, z)[0]) ** 2).sum() for x in designs]
        rank = [np.linalg.matrix_rank(x) for x in designs]
        f = -np.diff(left) / np.diff(rank) / (left[2] / (len(z) - rank[2]))
        assert [uniform.f[item], non_uniform.f[item]] == pytest.approx(f)
        assert [uniform.p[item], non_uniform.p[item]] == pytest.approx(
            stats.f.sf(f, np.diff(rank), len(z) - rank[2])
        )


def test_a_shift_makes_the_groups_expected_score_its_observed_one(small_fit, matched):
    answers, found = matched.answers, group_shifts(matched, small_fit.model)
    for item, group in np.ndindex(8, 3):
        own = (answers.item == item) & (matched.group == group)
        mean, variance = small_fit.model.moments(answers.theta[own] - found.shift[item, group], item)
        assert (mean.sum() - answers.score[own].sum()) / variance.sum() == pytest.approx(0, abs=1e-4)
        assert found.se[item, group] == pytest.approx(variance.sum() ** -0.5, rel=1e-4)
    _, _, t, _, p = found.welch(np.array([0]), np.array([2]))
    shift, sd, count = found.shift.T, (found.se * np.sqrt(found.count)).T, found.count.T
    wanted = stats.ttest_ind_from_stats(shift[0], sd[0], count[0], shift[2], sd[2], count[2], equal_var=False)
    assert pytest.approx(np.array(wanted)) == np.hstack([t, p]).T


def test_mantel_haenszel_agrees_with_r():
    """mantelhaen.test(..., correct = FALSE)."""
    first, second = np.array([[[[12, 3], [8, 7], [2, 9]]], [[[9, 6], [4, 12], [1, 15]]]], float)
    found = mantel(first, second)
    assert np.hstack([found.chi_square, found.log_odds]) == pytest.approx([4.764833, 1.129067])
    assert found.ets_class.tolist() == [1]


@pytest.mark.parametrize("categories", [2, 4])
def test_mantels_statistics_have_their_sampling_distribution(categories):
    rng = np.random.default_rng(0)

    def counts(persons, shift):
        odds = np.exp((np.linspace(-2, 2, 40)[:, None] - shift) * np.arange(categories))
        return rng.multinomial(persons, odds / odds.sum(1, keepdims=True), (2000, 40)).astype(float)

    assert (mantel(counts(4, 0), counts(8, 0)).p < 0.05).mean() == pytest.approx(0.05, abs=0.012)
    found = mantel(counts(4, 0.5), counts(8, 0))
    assert found.se.mean() == pytest.approx(found.log_odds.std(), rel=0.05)


def test_screening_follows_the_exact_permutation_distribution():
    """Skewed residuals in a small group, where the normal curve gives a third of the true chance."""
    values, person = np.random.default_rng(1).exponential(size=30) ** 1.5, np.arange(30)
    sums = np.array([values[list(chosen)].sum() for chosen in combinations(range(30), 4)])
    chosen = list(combinations(range(30), 4))[np.argsort(sums)[-len(sums) // 100]]
    answers = Answers(range(1), person, person * 0, values, np.zeros(30), np.zeros(30), np.ones(30))
    grouping = Grouping("", ["a", "b"], np.isin(person, chosen).astype(int))
    found = screen(Matched.of(answers, grouping, person * 0), person)
    assert 0.01 <= found.p[0, 0, 1] / 2 < 0.02
    assert found.size[0, 0, 1] == pytest.approx(-(values[list(chosen)].sum() - sums.mean()) / sums.var())


def test_alpha_with_missing_answers_agrees_with_pandas():
    rng = np.random.default_rng(0)
    scores = (rng.normal(size=(60, 1)) + rng.normal(size=(60, 5)) + 2).round().clip(0, 4)
    table = pd.DataFrame(scores).mask(rng.random(scores.shape) < 0.1)

    def plain(frame):
        covariance, k = frame.cov().to_numpy(), frame.shape[1]
        return k / (k - 1) * (1 - np.trace(covariance) / covariance.sum())

    found = alpha(Responses.from_matrix(table.to_numpy()))
    assert found.value == pytest.approx(plain(table))
    assert found.without_item == pytest.approx([plain(table.drop(columns=item)) for item in table])
    rest = [np.corrcoef(column, scores.sum(1) - column)[0, 1] for column in scores.T]
    assert alpha(Responses.from_matrix(scores)).item_rest == pytest.approx(rest)


def test_the_length_curve_ends_where_scoring_the_whole_test_does(small_fit):
    curve, rng, persons = length_curve(small_fit), np.random.default_rng(5), small_fit.persons
    measures, errors = persons.measure[persons.regular], persons.se[persons.regular]
    shrink = np.sqrt(1 - (errors**2).mean() / measures.var())
    theta = measures.mean() + (rng.choice(persons.measure, 20_000) - measures.mean()) * shrink
    scored = Scorer(small_fit.model, "ml", 0.3).measure(Rows.of(simulate(small_fit.model, theta, rng)))
    assert curve.icc[:, -1].mean() == pytest.approx(inference.icc(theta, scored.measure), abs=0.015)
    assert (np.diff(curve.icc.mean(0)) > 0).all()
    assert curve.least(curve.icc[:, 4].mean() - 1e-9) == 5
    assert curve.least(0.99) is None


@pytest.mark.parametrize(
    "names",
    [
        "1|2|10",
        "T1|T2|T10",
        "pre|post",
        "Pre-test|Post-test|Follow-up",
        "before|after",
        "test|retest",
        "baseline|2 weeks|3 months|12 months|2 years",
        "week 6|month 3",
        "screening|baseline|visit 2|visit 11|final",
        "admission|discharge|follow-up 1|follow-up 2",
        "baseline|first follow-up|second follow-up",
        "2 weeks before|1 week before|baseline|6 weeks",
        "1st|2nd|3rd",
        "2023-12-01|2024-02-01|2024-10-01",
    ],
)
def test_occasions_are_put_in_order_of_time(names):
    backwards = names.split("|")[::-1]
    assert "|".join(backwards[n] for n in time_order(backwards)) == names


@pytest.mark.parametrize(
    "names", ["spring|autumn", "discharge|6 months", "01/02/2024|03/01/2024", "T2|6 months"]
)
def test_an_order_is_not_guessed(names):
    assert time_order(names.split("|")) is None
