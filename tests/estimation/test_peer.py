import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, logsumexp
from scipy.stats import norm

import rasch_desktop as rd
from rasch_desktop.estimation.peer.information import Information
from rasch_desktop.estimation.peer.likelihood import Parameters, Posterior, Ratings
from rasch_desktop.formats.project import Project, load_project, save_project
from rasch_desktop.models.assessors import consistency, strictness
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.catalogue import outputs, result
from scripts.make_course import course


def fitted(table):
    return rd.fit(table, model="rater-grm")


def by_name(fit, table, truth, values):
    found = rd.table(fit, table)
    return found, values[pd.Index(truth["names"]).get_indexer(found.iloc[:, 0])]


def test_indices_agree_with_the_papers_table_2():
    """Ueno (2010): consistency, strictness, then the four thresholds."""
    printed = np.array(
        [
            [0.91, -0.90, -4.02, -3.52, 1.89, 2.05],
            [0.71, -1.55, -7.47, 1.39, -1.39, 1.24],
            [0.96, 0.39, -8.47, -5.52, 6.06, 9.56],
            [0.99, 3.58, 2.29, 3.18, 3.98, 4.87],
            [0.94, -3.87, -8.29, -3.94, -2.12, -1.22],
        ]
    )
    assert_allclose(strictness(printed[:, 2:]), printed[:, 1], atol=0.025)
    assert_allclose(consistency(printed[:, 2:]), printed[:, 0], atol=0.02)


def test_the_likelihood_is_the_integral_over_ability():
    table, _ = course(np.random.default_rng(1), 20, 4, 2)
    fit = fitted(table)
    learner, assignment, assessor = (facet.element for facet in fit.responses.facets)
    theta = np.linspace(-7, 7, 701)
    cuts = fit.items.measure[assignment, None] + fit.assessors.thresholds[assessor]
    above = expit(fit.model.slopes[assignment, None, None] * (theta - cuts[:, :, None]))
    above = np.pad(above, ((0, 0), (1, 1), (0, 0)), constant_values=((0, 0), (1, 0), (0, 0)))
    logs = np.log(-np.diff(above, axis=1)[np.arange(len(cuts)), fit.responses.score])
    joint = np.array([logs[learner == n].sum(0) for n in range(20)]) + norm.logpdf(theta) + np.log(0.02)
    assert fit.loglik == pytest.approx(logsumexp(joint, 1).sum(), abs=1e-3)
    assert_allclose(
        fit.persons.measure, np.exp(joint - logsumexp(joint, 1, keepdims=True)) @ theta, atol=1e-4
    )


def test_the_gradient_is_that_of_the_objective():
    rng = np.random.default_rng(2)
    ratings = Ratings(np.arange(60) // 10, np.arange(60) % 3, np.arange(60) % 4, rng.permutation(60) % 4)
    at, spread = Parameters(ratings, rng.normal(0, 0.3, 18)), np.array([0.5, 0.3, 0.3])
    mode, sd = at.modes(np.zeros(6))
    information = Information(at, mode, spread)
    posterior = Posterior(ratings, mode, sd, spread, information.sharpness(), information.solve)
    slopes = [(posterior(at.x + h).loglik - posterior(at.x - h).loglik) / 2e-5 for h in np.eye(18) * 1e-5]
    assert_allclose(posterior(at.x).gradient, slopes, atol=1e-6)


def test_abilities_beat_raw_means_and_intervals_cover():
    ability, thresholds = [], []
    for seed in range(12):
        table, truth = course(np.random.default_rng(seed))
        fit = fitted(table)
        learners, true = by_name(fit, "persons", truth, truth["ability"])
        assert np.corrcoef(learners.measure, true)[0, 1] > np.corrcoef(learners["mean"], true)[0, 1]
        ability += list(abs(learners.measure - true) < 1.96 * learners.se)
        assessors, true = by_name(fit, "facet_assessor", truth, truth["thresholds"])
        found, se = (assessors.filter(regex=rf"threshold_\d{end}$").to_numpy() for end in ("", "_se"))
        thresholds += list(np.ravel(abs(found - true) < 1.96 * se))
    assert 0.93 < np.mean(ability) < 0.97
    assert 0.93 < np.mean(thresholds) < 0.97


def test_sparse_and_one_note_assessors_stay_finite_and_every_output_builds(tmp_path):
    table, _ = course(np.random.default_rng(3), 30, 5)
    table.loc[table.assessor == "L01", "rating"] = 2
    table = table.drop(table.index[table.assessor == "L02"][3:])
    table.loc[table.rating == -1, "rating"] = -2
    dataset = rd.read(table)
    fit = rd.fit(dataset)
    assert (fit.spec.model, fit.spec.method) == ("rater-grm", "mml")
    assessors = rd.table(fit, "facet_assessor").set_index("element")
    assert np.isfinite(assessors.filter(like="threshold")).all(axis=None)
    assert assessors.measure.idxmin() == "L01"
    assert assessors.se["L02"] > assessors.se.median()
    save_project(Project(dataset, fit.spec, fit), tmp_path / "course.rasch")
    analysis = Analysis(load_project(tmp_path / "course.rasch").fit)
    assert [result(analysis, output.id).id for output in outputs(analysis)] == [
        o.id for o in outputs(analysis)
    ]


def test_predictions_of_withheld_ratings_are_calibrated():
    pairs = []
    for seed in range(6):
        table, _ = course(np.random.default_rng(seed))
        withheld = table[table.assessor == "Instructor"].iloc[::2]
        predicted = rd.table(fitted(table.drop(withheld.index)), "predictions", "Instructor")
        pairs.append(
            withheld.merge(predicted, left_on=["learner", "assignment"], right_on=["person", "item"])
        )
        assert len(pairs[-1]) == len(withheld)
    both = pd.concat(pairs)
    assert_allclose(np.polyfit(both.expected, both.rating, 1), [1, 0], atol=0.15)


def test_the_early_check_matches_plain_correlations():
    table, _ = course(np.random.default_rng(5))
    early = table[table.assignment.str[5:].astype(int) <= 6]
    check = rd.table(fitted(table.sample(frac=1, random_state=0)), "early_check")
    means = [part.groupby("learner").rating.mean() for part in (early, table)]
    abilities = [rd.table(fitted(part), "persons").set_index("person").measure for part in (early, table)]
    assert check.early_mean[4] == pytest.approx(means[0].corr(means[1]))
    assert check.early_model[5] == pytest.approx(abilities[0].corr(abilities[1]), abs=1e-4)


def test_teams_that_rate_only_themselves_are_refused():
    table, _ = course(np.random.default_rng(6), 12, 3)
    other = table.assign(learner="B" + table.learner, assessor="B" + table.assessor)
    with pytest.raises(rd.Refusal, match="2 subsets"):
        fitted(pd.concat([table, other]))


@pytest.mark.parametrize("rating", [0, 2])
def test_an_assignment_rated_all_alike_changes_nothing(rating):
    table, _ = course(np.random.default_rng(4), 30, 5, 2)
    alike = table.assignment == "Week 2"
    clean, fit = fitted(table[~alike]), fitted(table.assign(rating=table.rating.mask(alike, rating)))
    items = rd.table(fit, "items").set_index("item")
    assert items.status["Week 2"] == "not estimable"
    assert_allclose(items.slope.dropna(), clean.model.slopes, atol=1e-3)
    expected = rd.table(clean, "persons").set_index("person").measure
    assert_allclose(rd.table(fit, "persons").set_index("person").measure[expected.index], expected, atol=1e-3)
    analysis = Analysis(fit)
    shown = {output.id: result(analysis, output.id) for output in outputs(analysis)}
    assert "Week 2" in shown["overview"].fields[1].values[-1]


def test_the_moves_in_rank_do_not_depend_on_the_order_of_the_rows():
    table, _ = course(np.random.default_rng(5), 60, 2, 2)
    one, other = (rd.table(fitted(rows), "overview").iloc[1, 1] for rows in (table, table[::-1]))
    assert "places" in one
    assert one == other
