import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import rasch_desktop as rd
from rasch_desktop.cli import main
from rasch_desktop.examples import EXAMPLES
from rasch_desktop.formats.project import Project, save_project
from rasch_desktop.models.spec import FacetSettings, GroupAnchor, NamedScale, Statements

POINTS = rd.Scaling("custom", 50, 10)


def anchored_questionnaire():
    data = rd.read(EXAMPLES[0].path)
    items = rd.fit(data).responses.items.labels
    steps = tuple(np.linspace(-1, 1, rd.fit(data).responses.categories - 1).tolist())
    anchors = rd.Anchors({items[0]: -1.5, items[1]: 0.5}, {items[0]: steps})
    return data, rd.fit(data, anchors=anchors)


def ratings(**settings):
    rng = np.random.default_rng(3)
    table = pd.DataFrame({"id": np.repeat(np.arange(60), 4), "rater": list("abcd") * 60})
    level = rng.normal(size=60)[table.id]
    for item in "xyz":
        table[item] = np.digitize(level + rng.logistic(size=240), [-1, 1])
    data = rd.read(table)
    return data, rd.fit(data, id="id", facets="rater", **settings)


def anchored_raters():
    data, fit = ratings()
    rater = FacetSettings(anchors={"a": 0.4}, group_anchors=(GroupAnchor(("b", "c"), -0.3),))
    return data, rd.fit(data, rd.Spec(fit.spec.layout, "rsm", "jmle", facets={"rater": rater}))


def anchored_named_scale():
    data, fit = ratings()
    statements = Statements(("?,?,?,Own",), {"Own": NamedScale("R2", anchors={0: 0, 1: -0.8, 2: 0.8})})
    return data, rd.fit(data, rd.Spec(fit.spec.layout, "facets", "jmle", statements=statements))


@pytest.mark.parametrize("make", [anchored_questionnaire, anchored_raters, anchored_named_scale])
def test_new_units_leave_anchored_measures_in_place(make):
    data, logits = make()
    points = rd.fit(data, logits.spec, scaling=POINTS)
    back = rd.fit(data, points.spec, scaling=rd.Scaling())
    assert (points.scale.origin, points.scale.unit) == (50, 10)
    for fit in (points, back):
        assert_allclose(fit.persons.measure, logits.persons.measure, atol=1e-6)
        assert_allclose(fit.model.thresholds, logits.model.thresholds, atol=1e-6)


def test_the_command_converts_a_projects_anchors(tmp_path):
    data, fit = anchored_questionnaire()
    save_project(Project(data, fit.spec, fit), tmp_path / "a.rasch")
    command = ["analyze", str(tmp_path / "a.rasch"), "--only", "persons", "--out", str(tmp_path)]
    assert main([*command, "--scale", "50,10"]) == 0
    assert_allclose(pd.read_csv(tmp_path / "persons.csv").measure, 50 + 10 * fit.persons.measure, atol=1e-5)


def test_centring_keeps_a_projects_units(tmp_path):
    data = rd.read(EXAMPLES[0].path)
    fit = rd.fit(data, scaling=POINTS)
    save_project(Project(data, fit.spec, fit), tmp_path / "a.rasch")
    command = ["analyze", str(tmp_path / "a.rasch"), "--only", "persons", "--out", str(tmp_path)]
    assert main([*command, "--centre", "persons"]) == 0
    assert pd.read_csv(tmp_path / "persons.csv").measure[fit.persons.regular].mean() == pytest.approx(50)
    assert main([*command, "--centre", "persons", "--scale", "0-100"]) == 2
