import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import rasch_desktop as rd
from rasch_desktop.errors import Refusal
from rasch_desktop.models.spec import Weights

RNG = np.random.default_rng(2)
SCORES = np.clip(np.round(RNG.normal(2.5, 0.9, (120, 1)) + RNG.normal(0, 0.9, (120, 6))), 1, 4).astype(int)
SCORES[0], SCORES[1] = 1, 4


def table(scores=SCORES):
    frame = pd.DataFrame(scores, columns=[f"Q{i}" for i in range(1, 7)]).astype(object)
    return frame.mask(np.random.default_rng(0).random(frame.shape) < 0.05)


def holding(path, *kinds):
    text = path.read_text().replace("STBIAS", ";")
    for kind in kinds:
        text = text.replace(f"; {kind} =", f"{kind} =")
    (again := path.with_name("again.txt")).write_text(text)
    return rd.fit(again)


def measures(fit, name):
    return rd.table(fit, name)["threshold" if name == "thresholds" else "measure"].to_numpy()


CASES = {
    "rating scale": (SCORES, {"model": "rsm"}),
    "partial credit, scaled": (SCORES, {"model": "pcm", "scaling": rd.Scaling("custom", 50, 10, "persons")}),
    "0-100": (SCORES, {"model": "rsm", "scaling": rd.Scaling("0-100")}),
    "grouped": (SCORES, {"model": "grouped", "item_groups": {"Q1": "a", "Q2": "a", "Q3": "b"}}),
    "dichotomous": (SCORES // 3, {}),
    "codes with gaps": (5 * SCORES, {"model": "rsm"}),
    "unobserved category": (np.where((np.arange(6) == 2) & (SCORES == 2), 3, SCORES), {"model": "pcm"}),
    "extreme item": (np.where(np.arange(6) == 2, 4, SCORES), {"model": "rsm"}),
    "revised": (
        SCORES,
        {"model": "pcm", "revisions": [rd.Revision.drop("Q2"), rd.Revision.subtest("Q4", "Q5")]},
    ),
    "anchored": (SCORES, {"model": "rsm", "anchors": rd.Anchors({"Q1": 1.0}, {"Q1": (-1.0, 0.0, 1.0)})}),
    "weighted": (SCORES, {"model": "rsm", "weights": Weights({"Q1": 2.5})}),
    "weighted, 0-100": (
        SCORES,
        {"model": "rsm", "weights": Weights({"Q1": 2.5}), "scaling": rd.Scaling("0-100")},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_control_and_anchor_files_give_the_same_measures(case, tmp_path):
    scores, options = CASES[case]
    fit, path = rd.fit(table(scores), method="jmle", **options), tmp_path / "study.txt"
    rd.write_winsteps_files(fit, path)
    for kinds in ((), ("IAFILE", "SAFILE"), ("PAFILE",)):
        again = holding(path, *kinds)
        order = [list(again.responses.items.labels).index(name) for name in fit.responses.items.labels]
        assert_allclose(measures(again, "items")[order], measures(fit, "items"), atol=1e-3)
        assert_allclose(measures(again, "persons"), measures(fit, "persons"), atol=1e-3)


@pytest.mark.parametrize(
    "options", [{"method": "cml"}, {"method": "mml"}, {"method": "jmle", "bias_correction": True}]
)
def test_anchors_hold_the_estimates_of_other_methods(options, tmp_path):
    fit = rd.fit(table(), model="pcm", **options)
    rd.write_winsteps_files(fit, tmp_path / "study.txt")
    again = holding(tmp_path / "study.txt", "IAFILE", "SAFILE", "PAFILE")
    for name, rows in (("items", ...), ("thresholds", ...), ("persons", fit.persons.regular)):
        assert_allclose(measures(again, name)[rows], measures(fit, name)[rows], atol=1e-5)


def test_measure_files_serve_as_anchor_files(tmp_path):
    fit, path = rd.fit(table(), model="pcm", method="jmle"), tmp_path / "study.txt"
    rd.write_winsteps_files(fit, path)
    path.write_text(path.read_text().replace("-iafile", "-ifile").replace("-safile", "-sfile"))
    assert_allclose(
        measures(holding(path, "IAFILE", "SAFILE"), "persons"), measures(fit, "persons"), atol=1e-3
    )


def test_nothing_is_replaced_and_slopes_are_refused(small_fit, tmp_path):
    (tmp_path / "study-iafile.txt").write_text("1 0.5")
    with pytest.raises(Refusal, match=r"study-iafile\.txt is in use"):
        rd.write_winsteps_files(small_fit, tmp_path / "study.txt")
    with pytest.raises(Refusal, match="no slopes"):
        rd.write_winsteps_files(rd.fit(table(), model="gpcm"), tmp_path / "slopes.txt")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["1 0.5"]


def test_an_anchor_file_leaves_out_dropped_persons_and_refuses_other_revisions(tmp_path):
    data, path = table().assign(id=[f"P{n}" for n in range(120)]), tmp_path / "anchors.txt"
    options = {"id": "id", "model": "rsm", "method": "jmle"}
    fit = rd.fit(data, revisions=[rd.Revision.drop_persons("P5", "P6")], **options)
    rd.write_anchor_file(fit, data, path)
    assert rd.fit(path).loglik == pytest.approx(fit.loglik)
    with pytest.raises(Refusal, match="has merged answers 1 and 2"):
        rd.write_anchor_file(rd.fit(data, revisions=[rd.Revision.merge([1, 2])], **options), data, path)
