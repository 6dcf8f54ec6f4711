"""Every many-facet output, on ordinary and awkward designs."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import rasch_desktop
from rasch_desktop.bundled import RESOURCES
from rasch_desktop.errors import Refusal
from rasch_desktop.estimation.connectivity import Disconnected
from rasch_desktop.models.spec import Anchors, FacetSettings, RaterOptions, Spec
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.catalogue import entries, for_report, outputs, result
from rasch_desktop.results.figure import Figure
from rasch_desktop.results.page import arrange
from rasch_desktop.results.raters.plan import judging_plan

ESSAYS = pd.read_csv(RESOURCES / "examples" / "simulated-essays.csv")
SMALL = ESSAYS.iloc[:120, :7]
CRITERIA = list(SMALL.columns[3:])


def changed(rows, values):
    table = SMALL.copy()
    table.loc[rows, CRITERIA] = values
    return table


def fitted(table, **options):
    return Analysis(rasch_desktop.fit(table, id="id", facets="rater", **{"method": "jmle"} | options))


DESIGNS = {
    "partial credit": lambda: fitted(SMALL, model="pcm"),
    "marginal": lambda: fitted(SMALL, model="rsm", method="mml"),
    "right or wrong": lambda: fitted(changed(slice(None), (SMALL[CRITERIA] > 3).astype(int))),
    "an extreme rater": lambda: fitted(changed(SMALL.rater == "Teacher A", 6)),
    "an extreme person": lambda: fitted(changed(SMALL.id == "E001", 1)),
    "a rater without ratings": lambda: fitted(changed(SMALL.rater == "Teacher A", np.nan)),
    "one rater": lambda: fitted(ESSAYS[ESSAYS.rater == "Peer"]),
    "two raters": lambda: fitted(SMALL[SMALL.rater.isin(["Self", "Peer"])]),
    "one criterion": lambda: fitted(ESSAYS.iloc[:, :4], items="Ideas"),
    "a scale for each rater": lambda: fitted(SMALL, statements=["?,?,#,R"]),
    "weights and a dropped facet": lambda: fitted(SMALL, statements=["?,1,?,R,2", "?,?,,R"]),
    "trials": lambda: fitted(SMALL, statements=["?,?B,?B,B6"]),
    "counts": lambda: fitted(SMALL, statements=["?,?,?,P"]),
}


def build_all(analysis):
    ids = [output.id for output in entries(analysis)]
    assert len(set(ids)) == len(ids)
    for output in outputs(analysis):
        for content in for_report(analysis, output, every_subject=True):
            if isinstance(content, Figure):
                assert arrange(content).width > 0
                assert all(np.isfinite(panel.x.limits + panel.y.limits).all() for panel in content.panels)
            else:
                assert {len(field.values) for field in content.fields} == {len(content)}
            words = [*content.notes, *(content["text"] if getattr(content, "prose", False) else ())]
            assert "nan" not in " ".join(words).replace("%", " ").replace(",", " ").split(), content.id


@pytest.mark.parametrize("design", DESIGNS)
def test_every_output_builds(design):
    build_all(DESIGNS[design]())


def test_paired_comparisons_have_a_ruler_and_a_plan_but_no_rater_effects(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "league.txt"
    games = [f"{a},{b},{rng.integers(2)}" for a in range(1, 6) for b in range(1, 6) if a != b] * 2
    head = "Facets=1\nEntered=1,1\nNoncenter=0\nModel=?,-?,D\n*\nLabels=\n1,Teams\n1-5\n*\nData=\n"
    path.write_text(head + "\n".join(games))
    analysis = Analysis(rasch_desktop.fit(path))
    build_all(analysis)
    teams = result(analysis, "facet_teams")
    np.testing.assert_allclose(teams["fair_average"], 1 / (1 + np.exp(-teams["measure"])), atol=1e-6)
    assert np.corrcoef(teams["observed_average"], teams["measure"])[0, 1] > 0.99
    for absent in ("items", "rater_effects"):
        with pytest.raises(Refusal, match=rf"has no “{absent}”\. [A-Z]"):
            result(analysis, absent)


def test_the_example_shows_what_was_planted():
    analysis = Analysis(rasch_desktop.fit(RESOURCES / "examples" / "simulated-essays.csv"))
    table = result(analysis, "rater_effects")
    found = {name: text for name, text in zip(table["element"], table["findings"], strict=True) if text}
    assert list(found) == ["Self", "Teacher B", "Teacher D", "Teacher F"]
    assert [text.split(",")[0] for text in found.values()] == [
        "lenient",
        "halo",
        "central tendency",
        "severe",
    ]
    assert "Self rates Grammar high" in " ".join(result(analysis, "overview")["text"])
    assert "higher on Grammar" in " ".join(result(analysis, "rater_feedback", "Self").notes)


def test_posterior_person_measures_have_the_same_reliability_everywhere():
    analysis = DESIGNS["marginal"]()
    table = result(analysis, "facets")
    assert table["reliability"][0] == pytest.approx(analysis.reliability(0).reliability)
    assert np.isnan(table["fixed_chi_square"][0]) and table["fixed_chi_square"][2] > 0


def test_both_routes_give_the_same_rater_results():
    standard, stated = fitted(SMALL, model="rsm"), fitted(SMALL, statements=["?,?,?,R"])
    for table, columns in {
        "facet_rater": ("observed_average", "fair_average", "measure"),
        "rater_effects": ("noise", "variety", "slope_p"),
        "bias": ("observed", "expected", "size", "p"),
        "agreement": ("exact", "expected"),
    }.items():
        for column in columns:
            np.testing.assert_allclose(
                result(standard, table)[column], result(stated, table)[column], atol=1e-3
            )


def test_the_settings_of_a_facets_file_are_followed():
    plain = fitted(SMALL, model="rsm")
    groups = {"rater": FacetSettings(groups={"Self": "student", "Peer": "student", "Teacher A": "teacher"})}
    options = RaterOptions(fair_score="zero", real_se=True, bias_sign="difficulty")
    other = Analysis(replace(plain.fit, spec=replace(plain.fit.spec, raters=options, facets=groups)))
    before, after = (result(analysis, "facet_rater") for analysis in (plain, other))
    np.testing.assert_allclose(after["se"], before["se"] * np.sqrt(np.maximum(before["infit"], 1)))
    assert not np.allclose(after["fair_average"], before["fair_average"])
    np.testing.assert_allclose(result(other, "bias")["t"], -result(plain, "bias")["t"])
    summary = result(other, "group_separation")
    assert summary["mean"][list(summary["group"]).index("Rater group: student")] == pytest.approx(
        before["measure"][:2].mean()
    )
    assert result(other, "bias", "Rater group × Item")["count"][0] == 60


def test_a_report_takes_the_pairs_that_were_asked_for_and_all_when_named(tmp_path):
    fit = fitted(SMALL, statements=["?B,?,?B,R"]).fit
    rasch_desktop.write_report(fit, tmp_path / "all")
    assert list(pd.read_csv(tmp_path / "all" / "bias.csv")["second"][:2]) == ["E001", "E002"]
    rasch_desktop.write_report(fit, tmp_path / "named", only="bias")
    assert {"bias.csv", "bias_rater_by_item.csv"} < {path.name for path in (tmp_path / "named").iterdir()}
    with pytest.raises(Refusal, match=r"no pair called x\. Choose from: Rater × Item"):
        rasch_desktop.table(fit, "bias", "x")


def test_the_plan_of_a_refused_design_shows_its_subsets():
    early = SMALL.id < "E016"
    with pytest.raises(Disconnected) as refusal:
        fitted(
            SMALL[(early & SMALL.rater.isin(["Self", "Peer"])) | (~early & SMALL.rater.str.startswith("T"))]
        )
    figure = judging_plan(refusal.value.responses, refusal.value.subsets)
    assert [(mark.name, len(mark.x0)) for mark in figure.legend] == [("Subset 1", 30), ("Subset 2", 30)]
    assert "anchor" in figure.notes[-1]


@pytest.mark.parametrize("model", ["rsm", "facets"])
def test_a_rater_who_drifts_from_an_anchor_is_judged_as_they_rate_now(model):
    options = {"model": model} | ({"statements": ["?,?,?,R"]} if model == "facets" else {})
    free = fitted(ESSAYS, **options)
    labels, measures = free.fit.responses.facets[-1].labels, free.fit.facets[-1].measure
    anchors = dict(zip(labels, measures.tolist(), strict=True))
    anchors[labels[measures.argmax()]] -= 0.8
    anchors[labels[measures.argmin()]] += 0.8
    held = fitted(ESSAYS, spec=Spec(facets={"rater": FacetSettings(anchors=anchors)}), **options)
    wanted, found = (result(analysis, "rater_effects") for analysis in (free, held))
    assert found["findings"].tolist() == wanted["findings"].tolist()
    assert found["severity"] == pytest.approx(wanted["severity"], abs=1e-4)
    assert "without the anchors" in found.notes[-1]
    assert "includes its drift" in result(held, "bias").notes[-1]
    assert result(held, "facet_rater")["measure"].tolist() == pytest.approx(list(anchors.values()))


def test_a_drifting_criterion_is_no_bias_of_the_raters():
    free = fitted(ESSAYS, model="rsm")
    anchors = dict(zip(free.fit.responses.items.labels, free.fit.items.measure.tolist(), strict=True))
    anchors["Ideas"] += 1
    held = fitted(ESSAYS, model="rsm", anchors=Anchors(items=anchors))
    found, wanted = (result(analysis, "rater_effects")["biased"] for analysis in (held, free))
    assert found.tolist() == wanted.tolist()


def test_raters_that_only_anchors_link_are_judged_as_anchored():
    apart = SMALL.assign(rater=SMALL.rater + np.where(SMALL.id < "E016", " 1", " 2"))
    held = fitted(
        apart, model="rsm", spec=Spec(facets={"rater": FacetSettings(anchors={"Self 1": -1, "Self 2": -1})})
    )
    assert "needs its anchors" in result(held, "rater_effects").notes[-1]


def test_a_tiny_p_is_not_shown_as_zero():
    table = result(
        fitted(SMALL, model="rsm", anchors=Anchors(items={CRITERIA[0]: 4, CRITERIA[1]: -4})), "model_fit"
    )
    assert next(field for field in table.fields if field.name == "p").text(-1) == "<0.0001"


def test_feedback_names_ratings_that_are_words():
    words = SMALL.assign(
        **{
            c: np.array(["never", "sometimes", "always"])[(SMALL[c].fillna(3).astype(int) - 1) // 2]
            for c in CRITERIA
        }
    )
    page = result(fitted(words), "rater_feedback")
    assert [name for _, name in page.panels[0].x.ticks] == ["never (0)", "sometimes (1)", "always (2)"]
    assert "as 0, 1, 2" in page.notes[0]


def test_ages_are_banded_for_bias_too():
    analysis = fitted(SMALL.assign(age=SMALL.id.str[1:].astype(int) + 20), groups="age")
    assert len(set(result(analysis, "bias", "Rater × Age")["second"])) == 3
