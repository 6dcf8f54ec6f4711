from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import connected_components

from rasch_desktop.data.responses import Responses
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.cells import Cells
from rasch_desktop.estimation.estimate import estimate
from rasch_desktop.estimation.fit import Status
from rasch_desktop.estimation.persons import Scorer
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.models.spec import Anchors, Scaling, Spec
from rasch_desktop.progress import Cancelled
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.catalogue import outputs, result

both_methods = pytest.mark.parametrize("method", ["cml", "jmle"])


def answers(persons=300, items=8, steps=(-1, 0, 1), seed=1):
    rng = np.random.default_rng(seed)
    model = PartialCredit.from_thresholds(np.linspace(-1, 1, items)[:, None] + steps)
    return model.draw(rng.normal(0, 1.2, (persons, 1)), np.arange(items), rng).astype(int)


def fitted(scores, **settings):
    return estimate(Responses.from_matrix(scores), Spec(**settings))


def test_an_anchored_item_may_have_fewer_options_than_the_others():
    responses = Responses.from_matrix(np.minimum(answers(), [1, 2, 3, 3, 3, 3, 3, 3]))
    responses = replace(responses, codes=(("0", "1"), ("0", "1", "2"), *responses.codes[2:]))
    fit = estimate(responses, Spec(anchors=Anchors(dict.fromkeys(responses.items.labels[:2], -1.0))))
    assert_allclose(fit.items.measure[:2], -1)
    assert not fit.notices


@both_methods
def test_extreme_and_empty_rows_and_idle_items_change_nothing_else(method):
    scores = answers()
    padded = np.pad(scores, ((0, 3), (0, 2)), constant_values=-1)
    padded[-3, :8], padded[-2, :8], padded[:-1, 8] = 0, 3, 2
    clean, fit = fitted(scores, method=method), fitted(padded, method=method)
    assert_allclose(fit.model.thresholds[:8], clean.model.thresholds, atol=1e-5)
    assert_allclose(fit.persons.measure[:-3], clean.persons.measure, atol=1e-5)
    assert list(fit.persons.status[-3:]) == [Status.MINIMUM, Status.MAXIMUM, Status.NO_ANSWERS]
    assert list(fit.items.status[8:]) == [Status.NOT_ESTIMABLE, Status.NO_ANSWERS]
    assert "item9" in " ".join(fit.notices)


@both_methods
def test_unused_categories_give_no_phantom_thresholds(method):
    scores = answers()
    scores[:, 0] = np.maximum(scores[:, 0], 1)
    scores[scores[:, 1] == 1, 1] = 2
    scores[:, 2] = np.minimum(scores[:, 2], 2)
    fit = fitted(scores, method=method)
    assert np.isnan(fit.model.thresholds[:3]).tolist() == [[1, 0, 0], [1, 1, 0], [0, 0, 1]]
    assert fit.items.measure[1] == pytest.approx(-fit.model.intercepts[1, 3] / 3)
    table = result(Analysis(fit), "thresholds")
    assert list(table["between"][:7]) == ["1 | 2", "2 | 3", "0 | 1", "1 | 2", "2 | 3", "0 | 1", "1 | 2"]
    assert table["note"][3].startswith("combined step 0 | 2")
    scores[:, 0] -= 1
    assert_allclose(fitted(scores, method=method).persons.measure, fit.persons.measure, atol=1e-5)


@both_methods
def test_subsets_are_named_unless_anchors_link_them(method):
    scores = answers()
    scores[:150, :4] = scores[150:, 4:] = -1
    with pytest.raises(Refusal, match=r"(?s)2 subsets.*item5, item6.*item1, item2"):
        fitted(scores, method=method)
    linked = fitted(scores, method=method, anchors=Anchors({"item1": -1, "item8": 1}))
    assert np.isfinite(linked.items.measure).all()


@both_methods
def test_estimates_are_refused_exactly_where_none_exist(method):
    """Fischer (1981): they exist if and only if every item can be reached from every other by "passed, failed"."""
    outcomes = set()
    for seed in range(150):
        rng = np.random.default_rng(seed)
        scores = (rng.logistic(0, 1, (7, 5)) < rng.normal(0, 2, (7, 1)) - rng.normal(0, 2, 5)).astype(int)
        core = scores
        for _ in range(7):
            core = core[core.any(1) & ~core.all(1)]
            core = core[:, core.any(0) & ~core.all(0)]
        exists = core.size > 0 and connected_components(core.T @ (1 - core), connection="strong")[0] == 1
        try:
            found = np.nanmax(np.abs(fitted(scores, method=method).items.measure)) < 10
        except Refusal:
            found = False
        assert found == exists, seed
        outcomes.add((exists, core.size > 0))
    assert len(outcomes) == 3


@both_methods
def test_anchoring_at_the_estimates_moves_nothing(method):
    scores = answers()
    free = fitted(scores, method=method)
    relative = free.model.thresholds - free.items.measure[:, None]
    anchors = Anchors({"item2": free.items.measure[1] + 5}, {"item3": tuple(relative[2])})
    fit = fitted(scores, method=method, anchors=anchors)
    assert_allclose(fit.model.thresholds, free.model.thresholds + 5, atol=1e-5)
    assert_allclose([fit.items.displacement[1], *fit.threshold_displacement[2]], 0, atol=1e-5)


@both_methods
def test_displacement_recovers_a_wrong_anchor(method):
    scores = answers(persons=1000, items=30, steps=[0])
    free = fitted(scores, method=method)
    values = dict(zip(free.responses.items.labels, free.items.measure, strict=True))
    values["item4"] -= 0.6
    fit = fitted(scores, method=method, anchors=Anchors(values))
    assert fit.items.displacement[3] == pytest.approx(0.6, abs=0.04)


def test_anchored_persons_set_the_origin():
    scores = answers()
    free = fitted(scores, method="jmle")
    anchors = Anchors(
        persons={str(n + 1): free.persons.measure[n] - 2 for n in np.flatnonzero(free.persons.regular)[:9]}
    )
    fit = fitted(scores, method="jmle", anchors=anchors)
    assert_allclose(fit.items.measure, free.items.measure - 2, atol=1e-5)
    assert_allclose(fit.persons.displacement[fit.persons.status == Status.ANCHORED], np.zeros(9), atol=1e-5)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"anchors": Anchors({"nope": 0})}, "no item called nope"),
        ({"anchors": Anchors({"item1": 55})}, "another scale"),
        ({"anchors": Anchors(thresholds={"item1": (0, 0)})}, "do not reach"),
        ({"anchors": Anchors(thresholds={"item1": (0, 0, 0, 0)})}, "only 4 codes"),
        ({"anchors": Anchors(persons={"1": 0})}, "Use JMLE"),
        ({"model": "rasch"}, "two answer options"),
        ({"bias_correction": True}, "JMLE only"),
        ({"scaling": Scaling("custom", 50, 0)}, "units per logit"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(Refusal, match=message):
        fitted(answers(), **settings)


@both_methods
def test_0_to_100_runs_from_the_lowest_score_to_the_highest(method):
    table = result(Analysis(fitted(answers(), method=method, scaling=Scaling("0-100"))), "scores")
    assert_allclose(table["measure"][[0, -1]], [0, 100], atol=1e-9)


@both_methods
def test_groups_lie_between_the_rating_scale_and_partial_credit_models(method):
    scores = answers()
    for model, group in (("rsm", lambda i: "A"), ("pcm", str)):
        groups = {f"item{i}": group(i) for i in range(1, 9)}
        grouped = fitted(scores, method=method, model="grouped", item_groups=groups)
        assert grouped.loglik == pytest.approx(fitted(scores, method=method, model=model).loglik)


@both_methods
def test_sparse_and_dense_arithmetic_agree(method, monkeypatch):
    scores = answers()
    scores[np.random.default_rng(2).random(scores.shape) < 0.3] = -1
    dense = fitted(scores, method=method)
    monkeypatch.setattr(Cells, "matrix", property(lambda cells: cells.answered))
    listed = fitted(scores, method=method)
    for name in ("measure", "se"):
        assert_allclose(getattr(listed.persons, name), getattr(dense.persons, name), atol=1e-6)
    assert_allclose(listed.threshold_se, dense.threshold_se, atol=1e-6)


@both_methods
@pytest.mark.parametrize(("items", "answered"), [(600, 60), (1300, 1300)])
def test_long_tests_are_recovered(method, items, answered):
    scores = answers(persons=800 if answered < items else 150, items=items, steps=[0])
    scores[np.random.default_rng(3).random(scores.shape).argsort(1) >= answered] = -1
    fit = fitted(scores, method=method)
    z = (fit.items.measure - np.linspace(-1, 1, items)) / fit.items.se
    assert z.std() == pytest.approx(1, abs=0.1)


def test_progress_can_cancel(small_fit):
    def cancel(stage, share):
        if stage == "Estimating":
            raise Cancelled

    with pytest.raises(Cancelled):
        estimate(small_fit.responses, Spec(), cancel)


@pytest.mark.parametrize("seed", range(60))
def test_any_small_table_gives_every_output_or_a_refusal(seed):
    rng = np.random.default_rng(seed)
    shape, top = (rng.integers(1, 30), rng.integers(1, 7)), rng.integers(1, 5)
    scores = np.where(rng.random(shape) < rng.choice([0, 0.4]), -1, rng.integers(0, top + 1, shape))
    spec = Spec(model=rng.choice(["rsm", "pcm", "grouped"]), method=rng.choice(["cml", "jmle"]))
    try:
        fit = estimate(
            Responses.from_matrix(scores), replace(spec, person_estimator=rng.choice(["ml", "wle"]))
        )
    except Refusal as refusal:
        assert len(str(refusal)) > 20
        return
    assert np.nanmax(np.abs(fit.persons.measure)) < 15
    analysis = Analysis(fit)
    for output in outputs(analysis):
        built = result(analysis, output.id)
        assert built.id == output.id
        if output.kind == "table":
            assert not any(
                "nan" in field.text(row).split() for field in built.fields for row in range(len(built))
            )


def test_warms_estimate_lies_midway_between_two_items_far_apart():
    for easy, hard in np.random.default_rng(0).uniform([-4, 1], [-2, 4], (50, 2)):
        scorer = Scorer(PartialCredit.from_thresholds([[easy], [hard]]), "wle", 0.3)
        found = scorer.measure_totals(np.arange(3), scorer.model.calibrated)
        assert found.measure[1] == pytest.approx((easy + hard) / 2)
