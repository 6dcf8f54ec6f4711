"""Each revision gives what the same edit to the data file gives."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import rasch_desktop as rd
from rasch_desktop import Anchors, Refusal, Revision, Scaling, Spec, api
from rasch_desktop.estimation.linking import obstacles
from rasch_desktop.formats.project import Project, load_project, save_project
from rasch_desktop.models.assemble import assemble
from rasch_desktop.models.exclusions import excluding
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.models.revisions.edits import column_renamed, dropping_persons, revise, taking_back

ITEMS = list("ABCDEFGH")


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(3)
    model = PartialCredit.from_thresholds(np.linspace(-0.6, 0.6, 8)[:, None] + [-1, 0, 1])
    theta = np.repeat(rng.normal(0, 1.2, (300, 1)), 8, 1)
    table = pd.DataFrame(model.draw(theta, np.arange(8), rng), columns=ITEMS, dtype="Int8")
    table = table.mask(rng.random(table.shape) < 0.04)
    table.insert(0, "sex", rng.choice(["f", "m", ""], 300, p=[0.48, 0.48, 0.04]))
    table.insert(0, "id", [f"P{n}" for n in range(300)])
    return table


def fitted(table, *revisions, **options):
    items = [name for name in table if name not in ("id", "sex", "rater")]
    return rd.fit(
        table, id="id", items=items, groups="sex", revisions=revisions, **{"model": "pcm"} | options
    )


def assert_same(revised, edited):
    for table in ("items", "persons"):
        one, other = (rd.table(fit, table)[["measure", "se", "infit", "outfit"]] for fit in (revised, edited))
        np.testing.assert_allclose(one, other, atol=1e-6)
    assert revised.loglik == pytest.approx(edited.loglik)


def recoded(table, items, codes):
    return table.assign(**{item: table[item].map(codes).astype("Int8") for item in items})


def summed(table, first, *others):
    return table.assign(**{first: table[[first, *others]].sum(axis=1, skipna=False)}).drop(
        columns=list(others)
    )


def split(table, item):
    table, at = table.copy(), table.columns.get_loc(item)
    answers = table.pop(item)
    for step, sex in enumerate(table.sex[table.sex != ""].unique()):
        table.insert(at + step, f"{item} ({sex})", answers.where(table.sex == sex))
    return table


MIDDLE = {0: 0, 1: 1, 2: 1, 3: 2}
CASES = {
    "drop": ([Revision.drop("B", "G")], lambda t: t.drop(columns=["B", "G"])),
    "drop persons": (
        [Revision.drop_persons("P3", "P9")],
        lambda t: t.assign(**{item: t[item].mask(t.id.isin(["P3", "P9"])) for item in ITEMS}),
    ),
    "merge some": ([Revision.merge([1, 2], "A", "D")], lambda t: recoded(t, "AD", MIDDLE)),
    "merge all": ([Revision.merge([1, 2])], lambda t: recoded(t, ITEMS, MIDDLE)),
    "merge twice": (
        [Revision.merge([1, 2], "A"), Revision.merge([2, 3], "A")],
        lambda t: recoded(t, "A", {0: 0, 1: 1, 2: 1, 3: 1}),
    ),
    "subtest": ([Revision.subtest("F", "C")], lambda t: summed(t, "C", "F")),
    "split": ([Revision.split("sex", "D")], lambda t: split(t, "D")),
    "merge then split": (
        [Revision.merge([1, 2], "D"), Revision.split("sex", "D")],
        lambda t: split(recoded(t, "D", MIDDLE), "D"),
    ),
    "merge then subtest": (
        [Revision.merge([1, 2]), Revision.subtest("A", "B")],
        lambda t: summed(recoded(t, ITEMS, MIDDLE), "A", "B"),
    ),
    "subtest then merge all": (
        [Revision.subtest("A", "B"), Revision.merge([1, 2])],
        lambda t: recoded(summed(t, "A", "B"), "CDEFGH", MIDDLE),
    ),
    "subtest then drop": (
        [Revision.subtest("A", "B", name="AB"), Revision.drop("AB")],
        lambda t: t.drop(columns=["A", "B"]),
    ),
    "split then drop": (
        [Revision.split("sex", "D"), Revision.drop("D (f)")],
        lambda t: split(t, "D").drop(columns="D (f)"),
    ),
}


@pytest.mark.parametrize("method", ["cml", "jmle"])
@pytest.mark.parametrize("case", CASES)
def test_a_revision_is_the_same_edit_to_the_file(data, case, method):
    revisions, edit = CASES[case]
    assert_same(fitted(data, *revisions, method=method), fitted(edit(data), method=method))


def test_reversing_after_a_merge_keeps_the_same_answers_together(data):
    backwards = data.assign(A=3 - data.A)
    merged = fitted(backwards, Revision.merge([0, 1], "A"))
    assert_same(
        rd.fit(backwards, merged.spec, reverse="A"), fitted(recoded(data, "A", {0: 0, 1: 1, 2: 2, 3: 2}))
    )


@pytest.mark.parametrize("case", ["drop", "merge some", "subtest", "split"])
def test_with_raters(data, case):
    rated = pd.concat([data.assign(rater="X"), data.assign(rater="Y", A=data.B, C=data.D, D=data.C)])[::-1]
    revisions, edit = CASES[case]
    rated = rated.reset_index(drop=True)
    assert_same(fitted(rated, *revisions, facets="rater"), fitted(edit(rated), facets="rater"))


def test_in_a_long_table(data):
    revisions = Revision.subtest("A", "B"), Revision.split("sex", "D"), Revision.drop("H")
    long = data.melt(["id", "sex"], var_name="item", value_name="answer")
    found = rd.fit(long, id="id", groups="sex", long=("item", "answer"), model="pcm", revisions=revisions)
    assert_same(found, fitted(data, *revisions))


def test_they_show_in_the_notes_and_the_person_table(data):
    fit = fitted(data, Revision.subtest("A", "B"), Revision.split("sex", "D"), Revision.drop_persons("P3"))
    subtest, by_sex, dropped = fit.responses.notes[-3:]
    assert f"missing for {(data.A.isna() != data.B.isna()).sum()} persons" in subtest
    assert f"leaves out {data.D[data.sex == ''].count()} answers" in by_sex
    assert dropped.startswith("Dropped person P3.")
    persons = rd.table(fit, "persons")
    assert len(persons) == 300 and persons.status[3] == "dropped" and np.isnan(persons.measure[3])


def test_one_of_two_namesakes_is_dropped(data):
    fit = fitted(data.assign(id=["same"] * 2 + list(data.id[2:])))
    _, responses = revise(fit.spec, fit.responses, dropping_persons(fit.responses, [1]))
    assert (np.diff(responses.starts)[:3] > 0).tolist() == [True, False, True]


def test_they_survive_json_and_a_project(data, tmp_path):
    fit = fitted(
        data,
        Revision.merge([1, 2]),
        Revision.split("sex", "D", groups={"F": "f", "M": "m"}),
        Revision.drop_persons("P1"),
    )
    fit = rd.reduce(rd.fit(data, fit.spec, reverse="G"), ties=[("A", "B")], protect="C").fit
    assert fit.spec.revisions[-1].rule and Spec.from_json(fit.spec.to_json()) == fit.spec
    save_project(Project(rd.read(data), fit.spec, fit), tmp_path / "study.rasch")
    project = load_project(tmp_path / "study.rasch")
    assert project.spec == fit.spec
    assert_same(rd.fit(project.dataset, project.spec), fit)


def test_any_one_can_be_taken_back(data):
    revisions = [Revision.merge([1, 2], "D"), Revision.split("sex", "D"), Revision.drop("A")]
    spec = fitted(data, *revisions).spec
    for number in range(3):
        expected = fitted(data, *revisions[:number], *revisions[number + 1 :]).spec
        assert taking_back(rd.read(data), spec, number) == expected
    spec = fitted(data, Revision.subtest("A", "B"), Revision.drop("A + B")).spec
    with pytest.raises(Refusal, match=r"rests on this one: dropped A \+ B"):
        taking_back(rd.read(data), spec, 0)


def test_a_rating_scale_is_shared_only_by_items_that_are_still_alike(data):
    assert fitted(data, Revision.merge([1, 2]), model="rsm").spec.model == "rsm"
    revisions = Revision.merge([1, 2], "A", "B"), Revision.merge([0, 1], "C"), Revision.split("sex", "D")
    fit = fitted(data, *revisions, Revision.subtest("E", "F"), model="rsm")
    assert fit.spec.model == "grouped" and fit.rating_scale.tolist() == [0, 0, 1, 2, 2, 3, 2, 2]
    assert taking_back(rd.read(data), fitted(data, revisions[0], model="rsm").spec, 0).model == "rsm"


def test_exclusions_hold_through_later_revisions(data):
    fit = fitted(data)
    spec = excluding(fit.spec, fit.responses, [0])
    found = rd.fit(data, spec, revisions=[Revision.merge([0, 1]), Revision.subtest("A", "B")])
    edited = data.assign(A=data.A.mask(data.index == 0))
    assert_same(found, fitted(edited, Revision.merge([0, 1]), Revision.subtest("A", "B")))
    again = assemble(rd.read(data), excluding(found.spec, found.responses, [0]))
    assert len(again.score) == len(found.responses.score) - 1


def test_they_follow_a_renamed_column(data):
    spec = fitted(data, Revision.split("sex", "D"), Revision.drop("D (f)")).spec
    first, second = column_renamed(column_renamed(spec, "D", "Z"), "sex", "gender").revisions
    assert (first, second) == (Revision.split("gender", "Z"), Revision.drop("Z (f)"))


@pytest.mark.parametrize(
    ("revision", "message"),
    [
        (Revision.drop("Z"), "no item called Z"),
        (Revision.drop(), "at least one item"),
        (Revision.drop(*ITEMS[1:]), "fewer than two items"),
        (Revision.drop_persons("nobody"), "no person called nobody"),
        (Revision.merge([0, 2], "A"), "not neighbours"),
        (Revision.merge([3, 4], "A"), "A has no answer 4"),
        (Revision.merge([3, 4]), "No item has the answers"),
        (Revision.merge([0, 1, 2, 3]), "single answer"),
        (Revision.merge([1]), "two or more answers"),
        (Revision.subtest("A"), "two or more items"),
        (Revision.subtest("A", "A"), "named twice"),
        (Revision.subtest("A", "B", name="C"), "Two items would be called C"),
        (Revision.split("age", "A"), "not a grouping column"),
        (Revision.split("sex", *ITEMS), "must stay whole"),
        (Revision.split("sex", "A", groups={"1": "f", "2": "x"}), "Nobody is in the group 2"),
        (Revision.split("sex", "A", groups={"1": "f", "2": "fm"}), "more than one group"),
    ],
)
def test_what_cannot_be_done_is_refused(data, revision, message):
    with pytest.raises(Refusal, match=message):
        fitted(data, revision)


def test_one_that_no_longer_applies_is_named_and_can_be_taken_back(data):
    spec = fitted(data, Revision.drop("A"), Revision.merge([1, 2], "B")).spec
    layout = replace(
        spec.layout, roles={name: role for name, role in spec.layout.roles.items() if name != "B"}
    )
    spec, dataset = replace(spec, layout=layout), rd.read(data)
    with pytest.raises(Refusal, match=r"Revision 2 \(merged answers 1 and 2 in B\) no longer applies"):
        assemble(dataset, spec)
    assert len(assemble(dataset, taking_back(dataset, spec, 1)).items) == 6
    with pytest.raises(Refusal, match="Model statements"):
        fitted(data, Revision.drop("A"), statements="?,?,R", model="facets")


@pytest.mark.parametrize("model", ["pcm", "rsm"])
@pytest.mark.parametrize("scaling", [Scaling(), Scaling("0-100")])
def test_anchoring_keeps_the_earlier_scale(data, model, scaling):
    earlier = fitted(data, model=model, scaling=scaling)
    ablest = data[earlier.persons.measure > 0]
    later = fitted(ablest, model="rsm", anchor_to=earlier)
    expected = rd.table(earlier, "persons").measure[ablest.index]
    np.testing.assert_allclose(rd.table(later, "persons").measure, expected, atol=1e-5)


def test_units_that_are_asked_for_survive_anchoring(data):
    earlier = fitted(data)
    later = fitted(data, anchor_to=earlier, scaling=Scaling("custom", 50, 10))
    expected = 50 + 10 * rd.table(earlier, "persons").measure
    np.testing.assert_allclose(rd.table(later, "persons").measure, expected, atol=1e-4)


def test_only_items_scored_alike_are_anchored(data):
    earlier, later = fitted(data, Revision.drop("A"), Revision.merge([1, 2], "B")), fitted(data, reverse="C")
    reasons = obstacles(later.spec, later.responses, earlier)
    assert [item for item in ITEMS if reasons[item]] == ["A", "B", "C"]
    assert list(fitted(data, reverse="C", anchor_to=earlier).spec.anchors.items) == list("DEFGH")


def test_a_changed_item_loses_its_anchor_and_the_others_keep_theirs(data):
    anchors = Anchors({"A": 1.0, "B": 2.0}, {"A": (-1.0, 0.0, 1.0)})
    fit = fitted(data, Revision.drop("A"), model="rsm", anchors=anchors)
    np.testing.assert_allclose(fit.model.thresholds[0], [1, 2, 3])
    assert fitted(data, Revision.merge([1, 2], "A"), anchors=anchors).spec.anchors == Anchors({"B": 2.0})
    with pytest.raises(Refusal, match="every anchored item"):
        fitted(data, Revision.drop("A", "B"), anchors=anchors)


@pytest.mark.parametrize("options", [{}, {"method": "jmle"}, {"model": "gpcm", "method": "mml"}])
def test_an_instrument_scores_the_original_answers_as_the_analysis_did(data, options):
    data = data.assign(C=3 - data.C)
    revisions = Revision.merge([1, 2], "A"), Revision.merge([0, 1], "B", "C"), Revision.drop("H")
    fit = fitted(data, *revisions, reverse="C", scaling=Scaling("custom", 50, 10), **options)
    instrument = rd.publish(fit, "Revised")
    assert [item.codes for item in instrument.items[1:3]] == [tuple("0123"), tuple("3210")]
    scores, measures = rd.score(instrument, data, "id").score, rd.table(fit, "persons").measure
    regular = fit.persons.regular
    np.testing.assert_allclose(scores[regular], measures[regular], atol=1e-4)


@pytest.mark.parametrize("revision", [Revision.subtest("A", "B"), Revision.split("sex", "A")])
def test_what_an_instrument_cannot_score_is_refused(data, revision):
    with pytest.raises(Refusal, match="back under Analysis"):
        api.publish(fitted(data, revision), "Revised")


@pytest.mark.parametrize("model", ["pcm", "gpcm"])
def test_after_a_split_0_and_100_can_still_be_reached(data, model):
    ends = pd.DataFrame([[f"{sex}{x}", sex, *[x] * 8] for sex in "fm" for x in (0, 3)], columns=data.columns)
    revision = Revision.split("sex", "A", "H")
    fit = fitted(pd.concat([data, ends], ignore_index=True), revision, model=model, scaling=Scaling("0-100"))
    measures = rd.table(fit, "persons").measure[-4:]
    assert (measures.min(), measures.max()) == pytest.approx((0, 100), abs=1e-4)
