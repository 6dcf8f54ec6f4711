import numpy as np
import pytest

import rasch_desktop as rd
from rasch_desktop.errors import Refusal
from rasch_desktop.formats.instrument_table import from_table, read_wording
from rasch_desktop.scoring.score import score
from tests.scoring.forms import GMFM, typical


@pytest.mark.parametrize(
    "text",
    [
        "walk\t-1\t0\t2.5\nrun\t0.5\t1.5",
        "Table 3. Thresholds\n\nItem\tStep 1\tStep 2\tStep 3\tInfit\nwalk\t−1\t0\t2.5\t1.1\nrun\t0.5\t1.5\t–\t0.9",
        "Item,1,2,3\nwalk,-1,0,2.5\nrun,0.5,1.5,",
        "Item;Location;SE;Tau 1;Tau 2;Tau 3\nwalk;0,5;0,1;-1,5;-0,5;2\nrun;1;0,1;-0,5;0,5;",
        "item,measure,b1,b2,b3\nwalk,0.5,-1,0,2.5\nrun,1,0.5,1.5,",
        "Item Step 1 Step 2 Step 3\nwalk –1.00 0 2.50\nrun  0.5  1.5\n",
        "walk -1,00 0,00 2,50\nrun 0,50 1,50",
        "item,step,threshold\nwalk,1,-1\nwalk,2,0\nwalk,3,2.5\nrun,1,0.5\nrun,2,1.5",
    ],
)
def test_layouts_of_one_table(text):
    found = from_table(text, "Gait", first_code=1)
    assert {item.id: item.thresholds for item in found.items} == {"walk": (-1, 0, 2.5), "run": (0.5, 1.5)}
    assert found.items[1].codes == ("1", "2", "3")


def test_locations_alone_or_with_shared_thresholds():
    text = "Item\tWording\tMeasure\n1\tSits\t-1\n2\tStands up\t1"
    assert [(i.wording, i.thresholds) for i in from_table(text, "A").items] == [
        ("Sits", (-1,)),
        ("Stands up", (1,)),
    ]
    assert from_table(text, "A", shared=(-0.5, 0.5)).items[1].thresholds == (0.5, 1.5)
    assert from_table("Climbs 4 stairs 1.0 -0.5 0.7\nItem 2 0 -1 1", "A", relative=True).items[
        0
    ].thresholds == (0.5, 1.7)


def test_the_gmfm_table_in_its_own_units_scores_like_the_gmfm(reference):
    typed = from_table(reference / "gmfm66" / "steps.csv", "Typed", unit=100 / 16.99, estimator="ml")
    assert score(typed, typical(55)).value == pytest.approx(score(GMFM, typical(55)).value)
    with pytest.raises(Refusal, match="units"):
        from_table(reference / "gmfm66" / "steps.csv", "Typed")


def test_the_reports_own_thresholds(small_fit, tmp_path):
    rd.write_report(small_fit, tmp_path, only="thresholds")
    np.testing.assert_allclose(
        from_table(tmp_path / "thresholds.csv", "A").family.intercepts, small_fit.model.intercepts
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("just words", "row for each item|No thresholds"),
        ("a\t1\t\t3\nb\t1\t2\t3", "a lacks threshold 2"),
        ("a\t1\t2\nb\t1\t2*", "“2\\*” for item b is not a number"),
        ("a\t1\t2\na\t1\t2", "more than one item"),
        ("a\t-1\t1\nb\t-2\t2\nc\t-.5\t.5", "Add a Location column"),
        ("Item\tLocation\tT1\tT2\na\t2\t0\t1\nb\t1\t0\t3", "neither zero nor"),
        ("Item\ta\tb1\tb2\nx\t1.3\t0\t1", "slopes"),
        ("item,step,threshold\nwalk,1,-1\nwalk,3,0", "lacks a threshold for step 2"),
    ],
)
def test_a_doubtful_table_is_refused(text, words):
    with pytest.raises(Refusal, match=words):
        from_table(text, "A")


@pytest.mark.parametrize("model", ["gpcm", "grm"])
def test_a_table_with_slopes(model):
    instrument = from_table("Item\ta\tb1\tb2\nx\t1.3\t0\t1\ny\t0.6\t-1", "A", model=model)
    chances = instrument.family.probabilities(np.array([0.4]), 0)[0]
    odds = chances[2] / (chances[1] if model == "gpcm" else 1 - chances[2])
    assert np.log(odds) == pytest.approx(1.3 * (0.4 - 1))
    assert instrument.items[1].slopes == (0.6,)
    for text, words in (("Item\tb1\nx\t0\ny\t1", "needs 1 slope"), ("Item\ta1\td1\nx\t1\t0", "intercepts")):
        with pytest.raises(Refusal, match=words):
            from_table(text, "A", model=model)


def test_a_clinics_wording():
    worded = read_wording(GMFM, "Item\tText\nItem 2\tOur words, for 3 s\n88\t=last")
    assert (worded.items[1].title, worded.items[87].wording, worded.key) == (
        "2. Our words, for 3 s",
        "=last",
        GMFM.key,
    )
    with pytest.raises(Refusal, match="“89” does not name"):
        read_wording(GMFM, "2\tOne\n89\tTwo")


def test_thresholds_are_taken_in_the_order_of_their_headings():
    assert from_table("item,step2,step1\nWalk,0.3,-1.25\nRun,1.75,0.5", "x").items[0].thresholds == (
        -1.25,
        0.3,
    )
    with pytest.raises(Refusal, match="first column must name the items"):
        from_table("step1,step2\n-1.25,0.3\n0.5,1.75", "x")
