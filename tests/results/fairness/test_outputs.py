import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rasch_desktop import api
from rasch_desktop.errors import Refusal
from rasch_desktop.examples import EXAMPLES
from rasch_desktop.export.figures import figure_png
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.models.spec import Anchors
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.catalogue import for_report, result
from rasch_desktop.results.fairness import shared
from rasch_desktop.results.fairness.change import compare_versions
from rasch_desktop.results.fairness.dif import dif_paragraph
from rasch_desktop.results.fairness.outputs import fairness_outputs
from rasch_desktop.results.figure import Figure

STUDY = next(example.path for example in EXAMPLES if example.title == "Motor study")
ITEMS = [f"q{n}" for n in range(10)]


def answers(seed, n=300, steps=(-0.7, 0.7), shift=0.0, slope=1.0, gap=0.0):
    """Group b is `gap` logits abler, and finds q5 `shift` logits harder."""
    rng, b = np.random.default_rng(seed), np.arange(n) % 2 == 1
    model = PartialCredit.from_thresholds(np.linspace(-1.5, 1.5, 10)[:, None] + steps)
    theta = np.repeat(rng.normal(gap * (b - 0.5), 1.3)[:, None], 10, axis=1)
    theta[b, 5] = theta[b, 5] * slope - shift
    table = pd.DataFrame(model.draw(theta, np.arange(10), rng), columns=ITEMS, dtype="Int8")
    return table.assign(id=[f"p{row}" for row in range(n)], group=np.where(b, "b", "a"))


def analysed(table, **options):
    return Analysis(api.fit(table, **{"id": "id", "items": ITEMS, "model": "pcm"} | options))


def flagged(analysis):
    labels = analysis.fit.responses.items.labels
    found = zip(shared.groupings(analysis), shared.findings(analysis), strict=True)
    return {grouping.name: {labels[item] for item in each.items} for grouping, each in found}


def noisiest(study):
    return [
        study.fit.responses.items.labels[item] for item in np.argsort(study.fit_statistics[1].infit)[-22:]
    ]


@pytest.fixture(scope="module")
def study():
    return Analysis(api.fit(STUDY, groups=["age"]))


def test_a_child_seen_twice_is_one_person_with_two_assessments(study):
    overview = result(study, "overview")["text"]
    assert overview[0].startswith("537 persons (1,074 assessments) and 88 items")
    assert result(study, "rumm_persons")["occasion_visit"][:2].tolist() == ["baseline", "12 months"]
    unexpected = result(study, "unexpected")
    visits = result(study, "persons")["visit"][unexpected.links[0]]
    assert unexpected["occasion_visit"].tolist() == visits.tolist()


def test_andersens_test_of_verbal_aggression(reference):
    folder = reference / "verbal_aggression"
    found = api.table(api.fit(folder / "data.csv", model="pcm"), "andersen", "gender").iloc[0]
    wanted = pd.read_csv(folder / "andersen.csv").iloc[0]
    assert found["chi_square"] == pytest.approx(wanted["chi_square"], abs=0.001)
    assert found["df"] == wanted["df"]


def test_andersens_ratio_is_that_of_separate_analyses():
    table = answers(1)
    table.loc[table.group == "b", "q9"] = table.q9.clip(upper=1)
    table.loc[table.group == "a", "q0"] = None
    found = result(analysed(table), "andersen", "group")
    a, b, both = (
        analysed(part.drop(columns="q0"), items=ITEMS[1:]).fit.loglik
        for part in (table[table.group == "a"], table[table.group == "b"], table)
    )
    assert (found["chi_square"][0], found["df"][0]) == pytest.approx((2 * (a + b - both), 17))
    assert "all the same: q0" in " ".join(found.notes)


def test_the_study_has_what_was_planted(study):
    assert (len(study.fit.responses.items), len(study.fit.responses.persons)) == (88, 2 * 537)
    assert flagged(study) == {
        "sex": {"Skip with a rope", "Dribble round cones"},
        "age": {"Open a gate"},
        "visit": set(),
    }
    assert "“Skip with a rope” (0.84 logits harder for “boy”)" in " ".join(result(study, "overview")["text"])
    planted = runpy.run_path(str(Path(__file__).parents[3] / "scripts" / "make_motor_study.py"))
    assert {name.split(",")[0] for name in noisiest(study)} == set(planted["entries"](planted["NOISY"]))


def test_a_child_counts_once_in_a_group_summary(study):
    children = (
        pd.read_csv(STUDY)
        .assign(measure=study.fit.persons.measure)
        .groupby(["sex", "child"])["measure"]
        .mean()
    )
    found = result(study, "groups", "sex")
    assert found["count"].sum() == 537
    assert (
        f"p = {stats.ttest_ind(children['boy'], children['girl'], equal_var=False).pvalue:.3f}"
        in found.notes[0]
    )


def test_groups_that_differ_in_ability_raise_few_false_alarms():
    alarms = [flagged(analysed(answers(seed, 600, (0,), gap=1.5)))["group"] for seed in range(60)]
    assert sum(map(bool, alarms)) <= 5


def test_uniform_dif_is_found_by_every_test_and_moves_the_groups_mean():
    analysis = analysed(answers(3, 800, shift=1))
    assert flagged(analysis) == {"group": {"q5"}}
    assert result(analysis, "dif_contrasts")["p_corrected"][5] < 0.001
    assert result(analysis, "dif_mantel")["ets"][5] == "C, large"
    assert result(analysis, "dif_anova")["uniform_p_corrected"][5] < 0.001
    assert result(analysis, "andersen")["p"][0] < 0.001
    assert np.diff(result(analysis, "dif_impact")["change"])[0] == pytest.approx(0.13, abs=0.05)


def test_the_contrast_recovers_what_was_planted():
    """Less the tenth that the persons' measures absorb, the item being one of ten."""
    tables = [result(analysed(answers(seed, 800, shift=1)), "dif_contrasts") for seed in range(20)]
    contrasts = np.array([table["contrast"][5] for table in tables])
    assert contrasts.mean() == pytest.approx(-0.9, abs=0.08)
    assert contrasts.std() == pytest.approx(tables[0]["se"][5], rel=0.35)


def test_non_uniform_dif_is_named():
    assert (
        "q5 (non-uniform: a steeper curve for “a”)"
        in dif_paragraph(analysed(answers(3, 1000, slope=0.3))).text
    )


def test_in_a_large_sample_a_trifle_is_no_finding():
    analysis = analysed(answers(0, 12_000, shift=0.2))
    assert result(analysis, "dif")["finding"][5] == "significant, but too small to matter"
    assert "No item shows DIF that matters" in dif_paragraph(analysis).text


def test_copies_of_the_same_answers_add_no_evidence():
    table = answers(4, shift=0.4)
    thrice = pd.concat([table.assign(visit=visit) for visit in ("pre", "post", "follow-up")])
    once, stacked = (shared.findings(analysed(data))[0].p[0] for data in (table, thrice))
    assert once[5] < stacked[5] < 5 * once[5] < 1


def test_an_item_constant_in_one_group_is_marked_and_the_rest_reported():
    table = answers(5)
    table.loc[table.group == "b", "q2"] = 0
    analysis = analysed(table)
    found = result(analysis, "dif_contrasts")
    assert found["remark"][2] == "all answers at one end for b"
    assert np.isnan(found["contrast"]).tolist() == [item == 2 for item in range(10)]
    assert "q2" in flagged(analysis)["group"]


def test_numbers_are_banded_and_blanks_and_tiny_groups_left_out():
    table = answers(6).assign(age=np.arange(300) % 30 + 20, site=["10", "9", "", "9"] * 74 + ["3"] * 4)
    analysis = analysed(table, groups=["age", "site"])
    assert result(analysis, "groups", "age")["group"].tolist() == ["20 to 29", "30 to 39", "40 to 49"]
    found = result(analysis, "groups", "site")
    assert (found["group"].tolist(), found["count"].tolist()) == (["9", "10"], [148, 74])
    nine, ten = (analysis.fit.persons.measure[table.site == site] for site in ("9", "10"))
    assert found["mean"] == pytest.approx([nine.mean(), ten.mean()])
    assert (found["lower"][1], found["upper"][1]) == pytest.approx(
        stats.ttest_1samp(ten, 0).confidence_interval()
    )
    assert "74 persons with no value" in " ".join(found.notes)


def test_thresholds_of_fitting_data_agree_within_their_errors():
    analyses = [analysed(answers(seed, 500)) for seed in range(12)]
    for split in ("Random halves", "Ability groups"):
        z = np.concatenate([result(analysis, "sample_free", split)["z"] for analysis in analyses])
        assert z.std() == pytest.approx(1, abs=0.12)


def test_change_is_paired_by_id_whatever_the_order_of_the_rows():
    table = pd.concat([answers(7).assign(visit="post").iloc[::-1], answers(8).assign(visit="pre").iloc[20:]])
    table = pd.concat([table, table.iloc[[0]]], ignore_index=True)
    analysis = analysed(table)
    table = table.assign(measure=analysis.fit.persons.measure, se=analysis.fit.persons.se)
    wide = table[table.id != "p299"].pivot(index="id", columns="visit", values=["measure", "se"]).dropna()
    pre, post = wide["measure"]["pre"], wide["measure"]["post"]
    found, test, gain = result(analysis, "change"), stats.ttest_rel(post, pre), post - pre
    assert (found["from"][0], found["count"][0]) == ("pre", 279)
    assert [
        found[name][0] for name in ("change", "lower", "upper", "p", "effect_size", "srm")
    ] == pytest.approx(
        [
            gain.mean(),
            *test.confidence_interval(),
            test.pvalue,
            gain.mean() / pre.std(),
            gain.mean() / gain.std(),
        ]
    )
    assert found["rose"][0] == pytest.approx(
        100 * (gain > 1.96 * (wide["se"] ** 2).sum(axis=1) ** 0.5).mean()
    )


def test_versions_are_compared_on_the_same_persons(study):
    short = api.fit(STUDY, ignore=noisiest(study))
    found = compare_versions({"All": study.fit, "Fitting": short})
    assert found["items"].tolist() == [88, 66]
    assert found["change"][1] == pytest.approx(0.35, abs=0.04)
    t = stats.ttest_rel(*(fit.persons.measure[1::2] - fit.persons.measure[::2] for fit in (study.fit, short)))
    assert f"F(1.0, 536.0) = {t.statistic**2:.2f}" in found.notes[1]


def test_the_scalogram_of_a_small_sample_shows_each_answer():
    table = answers(9, 40)
    marks = result(analysed(table), "scalogram").panels[0].marks
    assert [len(mark.x0) for mark in marks] == np.bincount(table[ITEMS].to_numpy(int).ravel()).tolist()


def test_without_groups_or_occasions_the_reason_is_given(small_fit):
    analysis = Analysis(small_fit)
    assert dif_paragraph(analysis).text == ""
    for output, reason in (("dif", "No grouping column"), ("change", "marked as the occasion")):
        with pytest.raises(Refusal, match=reason):
            result(analysis, output)


def awkward(name):
    table = answers(10, 120)
    stacked = pd.concat([table.assign(visit="pre"), answers(11, 120).assign(visit="post")])
    if name == "tiny":
        return analysed(answers(12, 14, (0,)))
    if name == "two items":
        return analysed(table.drop(columns=ITEMS[2:]), items=ITEMS[:2])
    if name == "constant and empty items":
        return analysed(stacked.assign(q1=1, q2=None))
    if name == "groups apart":
        return analysed(table.assign(group=np.where(table[ITEMS].sum(axis=1) > 10, "high", "low")))
    if name == "many groups":
        return analysed(table.assign(group=[f"<b>{n % 12}" for n in range(120)]))
    if name == "no change":
        return analysed(pd.concat([table.assign(visit="pre"), table.assign(visit="post")]))
    if name == "raters":
        return analysed(
            stacked.rename(columns={"visit": "rater"}), facets=["rater"], model="rsm", method="jmle"
        )
    model, method = name.split()
    return analysed(stacked, model=model, method=method)


@pytest.mark.parametrize(
    "name",
    [
        *(
            "tiny",
            "two items",
            "constant and empty items",
            "groups apart",
            "many groups",
            "no change",
            "raters",
        ),
        *("rsm jmle", "pcm mml", "pcm pairwise", "grm mml", "nrm mml"),
    ],
)
def test_every_output_copes(name):
    analysis = awkward(name)
    offered = [output for output in fairness_outputs(analysis) if not output.objection(analysis)]
    assert {"dif", "groups", "scalogram"} <= {output.id for output in offered}
    for output in offered:
        for found in for_report(analysis, output, output.id != "dif_item_curves"):
            assert " nan" not in " ".join(found.notes)
            if not isinstance(found, Figure):
                assert {len(field.values) for field in found.fields} == {len(found)}
            elif name == "groups apart" and found.id == output.id:
                assert figure_png(found).startswith(b"\x89PNG")
            else:
                assert np.isfinite([panel.x.limits + panel.y.limits for panel in found.panels]).all()


def test_dif_is_the_same_however_many_items_are_taken_at_once(monkeypatch):
    table = pd.concat([answers(3, shift=1).assign(visit="pre"), answers(4, shift=1).assign(visit="post")])
    table = table.assign(q2=None, q4=1, group=np.resize(["a", "b", "c", "b", ""], 600))

    def numbers():
        tables = (result(analysed(table), id) for id in ("dif", "dif_contrasts", "dif_mantel", "dif_anova"))
        return np.concatenate([field.values for found in tables for field in found.fields if field.numeric])

    whole = numbers()
    monkeypatch.setattr("rasch_desktop.diagnostics.fairness.matched.BLOCK", 1)
    assert numbers() == pytest.approx(whole, nan_ok=True)


def test_anchors_of_persons_do_not_pass_for_the_effect_of_dif():
    table, anchors = answers(3, 800, shift=1), {"p0": 8.0, "p1": -8.0}
    found = result(
        analysed(table, method="jmle", person_estimator="wle", anchors=Anchors(persons=anchors)), "dif_impact"
    )
    assert 0 < found["largest"].max() < 2


def test_change_in_logits_is_not_tested_against_change_in_sd_units():
    table = pd.concat([answers(7).assign(visit="pre"), answers(8).assign(visit="post")])
    notes = " ".join(
        compare_versions({m: analysed(table, model=m, method="mml").fit for m in ("pcm", "grm")}).notes
    )
    assert "compare effect sizes" in notes and "The mean change" not in notes


@pytest.mark.parametrize("model", ["pcm", "gpcm", "grm"])
def test_under_mml_differences_are_not_shrunken(model):
    table = answers(4, n=4_000, steps=(0.0,), gap=1.0)
    table = table.assign(visit=np.where(table.group == "a", 1, 2), id=np.arange(4_000) // 2)
    analysis = analysed(table, model=model, method="mml", groups="group")
    truth = 1.0 if model == "pcm" else 1 / np.hypot(1.3, 0.5)
    posterior = np.diff(analysis.fit.persons.measure.reshape(-1, 2)).mean()
    assert posterior < 0.8 * truth
    assert np.diff(result(analysis, "groups", "group")["mean"])[0] == pytest.approx(truth, abs=0.1)
    assert result(analysis, "change")["change"][0] == pytest.approx(truth, abs=0.1)


def test_with_raters_under_mml_the_groups_differ_as_under_warms_estimates():
    table = answers(5, n=600, gap=1.0)
    halves = [
        table[["id", "group", *items]].set_axis(["id", "group", *ITEMS[:5]], axis=1).assign(rater=rater)
        for rater, items in (("x", ITEMS[:5]), ("y", ITEMS[5:]))
    ]
    options = {"items": ITEMS[:5], "facets": "rater", "groups": "group", "model": "rsm", "method": "mml"}
    usual, warm = (
        result(analysed(pd.concat(halves), person_estimator=each, **options), "group_separation")["mean"]
        for each in (None, "wle")
    )
    np.testing.assert_allclose(usual, warm)
    assert np.diff(usual)[0] == pytest.approx(1, abs=0.25)
