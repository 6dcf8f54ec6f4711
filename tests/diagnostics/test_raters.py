"""The statistics of raters against brute force and simulation."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import brentq
from scipy.stats import ttest_ind_from_stats

import rasch_desktop as rd
from benchmarks.rater_effects import DESIGNS, PLANTED, rates, simulated
from rasch_desktop.diagnostics.raters.agreement import agreement
from rasch_desktop.diagnostics.raters.averages import fair_averages
from rasch_desktop.diagnostics.raters.bias import contrasts
from rasch_desktop.diagnostics.raters.ratings import alike_in
from rasch_desktop.diagnostics.raters.sameness import sameness
from rasch_desktop.estimation.estimate import estimate
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.models.spec import FacetSettings
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.raters import shared


@pytest.fixture(scope="module")
def analysis():
    """Partial credit, with a tenth of the ratings missing."""
    rng = np.random.default_rng(4)
    fit = simulated((30, 4, 3, 3), "bias", rng).fit
    keep = rng.random(len(fit.responses.score)) > 0.1
    facets = tuple(facet.taken(keep) for facet in fit.responses.facets)
    responses = replace(fit.responses, facets=facets, score=fit.responses.score[keep])
    return Analysis(estimate(responses, replace(fit.spec, model="pcm")))


def chances(fit, at, shift=0.0):
    person, item, rater = (facet.element[at] for facet in fit.responses.facets)
    theta = fit.persons.ml[person] - fit.facets[2].ml[rater] + shift
    weights = np.exp(np.append(0, np.cumsum(theta - fit.model.thresholds[item])))
    return weights / weights.sum()


def test_a_bias_term_makes_the_expected_total_the_observed_one(analysis):
    fit, terms = analysis.fit, shared.bias_by_criterion(analysis)
    _, item, rater = (facet.element for facet in fit.responses.facets)
    used, k = analysis.shared(shared.ratings).observations, np.arange(5)
    for n, (r, i) in enumerate(zip(terms.first, terms.second, strict=True)):
        cell = used[(rater[used] == r) & (item[used] == i)]
        total = fit.responses.score[cell].sum()
        size = brentq(lambda b, c=cell, t=total: sum(chances(fit, at, b) @ k for at in c) - t, -9, 9)
        p = np.array([chances(fit, at, size) for at in cell])
        assert (terms.size[n], terms.se[n]) == pytest.approx(
            (size, (p @ k**2 - (p @ k) ** 2).sum() ** -0.5), abs=1e-5
        )
    assert terms.size[1] < -0.5, "the planted severity is a negative bias"


@pytest.mark.parametrize("held", [1, 4])
def test_anchored_raters_leave_their_bias_terms_more_freedom(analysis, held):
    """A single anchor only sets the origin. With all held, just the criteria's totals are fitted."""
    fit, free = analysis.fit, shared.bias_by_criterion(analysis)
    raters = fit.responses.facets[2]
    anchors = dict(zip(raters.labels[:held], fit.facets[2].measure + np.arange(4) / 100, strict=False))
    spec = replace(fit.spec, facets={raters.name: FacetSettings(anchors=anchors)})
    terms = shared.bias_by_criterion(Analysis(estimate(fit.responses, spec)))
    assert (free.corrected.df, terms.corrected.df) == (6, 6 if held == 1 else 9)
    large = np.abs(free.z) > 1
    assert_allclose(terms.z[large], free.z[large] * (1 if held == 1 else (2 / 3) ** 0.5), rtol=0.1)


def test_marginal_estimates_do_not_pass_for_bias():
    rng, persons = np.random.default_rng(1), 4000
    person, rater = np.repeat(np.arange(persons), 2), np.argsort(rng.random((persons, 4)))[:, :2].ravel()
    theta = rng.normal(0, 1.3, persons)[person] - np.linspace(-1, 1, 4)[rater]
    model = PartialCredit.from_thresholds(np.add.outer([-1.0, 0, 1], [-1, 0, 1]))
    data = pd.DataFrame(model.draw(theta[:, None], np.arange(3), rng), columns=["a", "b", "c"])
    fit = rd.fit(data.assign(id=person, rater=rater), id="id", facets="rater", model="rsm", method="mml")
    terms = shared.bias_by_criterion(Analysis(fit))
    assert terms.corrected.p > 0.01 and terms.p.min() > 0.005


def test_contrasts_are_welch_tests(analysis):
    terms = shared.bias_by_criterion(analysis)
    found, total = contrasts(terms, 100)
    sides = (
        (terms.size[c], terms.se[c] * terms.count[c] ** 0.5, terms.count[c]) for c in (found.one, found.other)
    )
    assert_allclose([found.t, found.p], ttest_ind_from_stats(*next(sides), *next(sides), equal_var=False))
    assert total == len(found.t) == 12 and len(contrasts(terms, 7)[0].t) == 6


def test_agreement_counts_every_pair(analysis):
    fit, expected = analysis.fit, np.zeros((3, 4))
    (person, item, rater), score = (facet.element for facet in fit.responses.facets), fit.responses.score
    for a, b in combinations(range(len(score)), 2):
        if (person[a], item[a]) == (person[b], item[b]):
            expected[:, rater[[a, b]]] += np.c_[[1, score[a] == score[b], chances(fit, a) @ chances(fit, b)]]
    found = agreement(fit, 2)
    assert_allclose([found.opportunities, found.exact, found.expected], expected)


def test_the_halo_test_conditions_on_the_total(analysis):
    fit, ratings = analysis.fit, analysis.shared(shared.ratings)
    sitting = alike_in(fit.responses, (0, 2), ratings.observations)
    found = sameness(fit.model, ratings, sitting)
    assert len(found.first) == sitting.max() + 1
    for n, first in enumerate(found.first):
        own = ratings.observations[sitting == sitting[first]]
        given, p = fit.responses.score[own], np.array([chances(fit, at) for at in own])
        ways = np.array([way for way in product(range(5), repeat=len(own)) if sum(way) == given.sum()])
        weight, squares = p[np.arange(len(own)), ways].prod(1), ways.var(1) * len(own)
        mean = np.average(squares, weights=weight)
        wanted = given.var() * len(own), mean, np.average((squares - mean) ** 2, weights=weight)
        assert (found.squares[n], found.expected[n], found.variance[n]) == pytest.approx(wanted, abs=1e-6)


def test_a_fair_average_depends_on_the_measure_alone(analysis):
    fit = analysis.fit
    used, steps = fit.responses.category_counts.sum(1), fit.model.thresholds - fit.items.measure[:, None]
    weights = np.exp(
        np.pad(np.cumsum(fit.persons.measure[:, None, None] - steps, 2), ((0, 0), (0, 0), (1, 0)))
    )
    assert_allclose(fair_averages(fit, 0), (weights @ np.arange(5) / weights.sum(2)) @ used / used.sum())


def test_fair_averages_undo_the_luck_of_the_draw():
    analysis = simulated((1500, 12, 2, 6), "none, severity SD 0.6", np.random.default_rng(0))
    fair, measure = fair_averages(analysis.fit, 0), analysis.fit.persons.measure
    assert (np.diff(fair[np.argsort(measure)]) >= 0).all() and len(np.unique(measure)) > 801
    steps = analysis.fit.model.thresholds[0] - analysis.fit.items.measure[0]
    weights = np.exp(np.pad(np.cumsum(measure[:, None] - steps, 1), ((0, 0), (1, 0))))
    assert_allclose(fair, weights @ np.arange(5) / weights.sum(1), atol=1e-4)


@pytest.mark.parametrize("planted", PLANTED)
def test_planted_effects_are_found_and_sound_raters_are_spared(planted):
    power, alarms = rates(DESIGNS["sparse"], planted, 40)
    assert alarms <= 0.05
    assert not PLANTED[planted] or power >= (0.5 if planted == "halo" else 0.85)
