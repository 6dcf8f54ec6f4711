import json
from pathlib import Path

import msgspec
import numpy as np
import pytest

from rasch_desktop.errors import Refusal
from rasch_desktop.formats.instrument_file import load_instrument, save_instrument
from rasch_desktop.scoring.instrument import NOT_TESTED, Instrument, Item
from rasch_desktop.scoring.score import score
from tests.scoring.forms import GMFM

SAMPLE = Path(__file__).parent / "samples" / "instrument-format-1.json"
KEYS = {
    "instrument-format-1.json": "simulated-reach/1.0/bd0ab28dd1111b49",
    "instrument-format-1-pcm.json": "simulated-pcm/1/ad1b882e5c0543c7",
    "instrument-format-1-gpcm.json": "simulated-gpcm/1/8950f34b63a10109",
    "instrument-format-1-grm.json": "simulated-grm/1/c888dd31eda92ee5",
    "instrument-format-1-nrm.json": "simulated-nrm/1/b5cd0babf52700df",
}


def test_format_1_still_reads_and_scores():
    # One of two items, placed evenly about 50.
    assert score(load_instrument(SAMPLE), {"cup": "no", "shelf": "3"}).value == pytest.approx(50)


def test_keys_never_change():
    """Records compare scores by them."""
    assert GMFM.key == "gmfm66/1/339c44419d89bb1d"
    assert {name: load_instrument(SAMPLE.with_name(name)).key for name in KEYS} == KEYS


def test_the_samples_use_every_field():
    """A new field needs a new format number, and a sample of its own."""
    files = [json.loads(SAMPLE.with_name(name).read_text()) for name in KEYS]
    assert set().union(*files) == {"format", *Instrument.__struct_fields__}
    assert set().union(*(item for file in files for item in file["items"])) == set(Item.__struct_fields__)
    allowed = {field.name: field.type for field in msgspec.inspect.type_info(Instrument).fields}
    for name in ("model", "estimator"):
        assert {file[name] for file in files} == set(allowed[name].values)


@pytest.mark.parametrize("model", ["pcm", "gpcm", "grm", "nrm"])
def test_format_1_means_what_the_manual_says(model):
    """By brute force from the file's numbers."""
    path = SAMPLE.with_name(f"instrument-format-1-{model}.json")
    file, answers = json.loads(path.read_text()), {"1": "1", "2": "3", "3": "2"}
    levels = np.linspace(-20, 120, 14001)
    weight, information = np.ones(len(levels)), 0
    for item in file["items"]:
        points = item.get("scores", range(len(item["codes"])))
        scores = np.unique(points)
        steps = np.array(item.get("slopes", 1)) * (levels[:, None] - item["thresholds"]) / file["unit"]
        if model == "grm":
            chances = -np.diff(1 / (1 + np.exp(-steps)), prepend=1, append=0)
        else:
            odds = np.exp(np.pad((steps * np.diff(scores)).cumsum(1), ((0, 0), (1, 0))))
            chances = odds / odds.sum(1, keepdims=True)
        weight *= chances[:, list(scores).index(points[item["codes"].index(answers[item["id"]])])]
        information += chances @ scores**2 - (chances @ scores) ** 2
    if "prior" in file:
        weight *= np.exp(-0.5 * ((levels - file["prior"][0]) / file["prior"][1]) ** 2)
    if file["estimator"] == "wle":
        weight *= np.sqrt(information)
    level = np.average(levels, weights=weight) if file["estimator"] == "eap" else levels[weight.argmax()]
    expected = file["origin"] + file.get("shrinkage", 1) * (level - file["origin"])
    assert score(load_instrument(path), answers).value == pytest.approx(expected, abs=0.01)


def test_not_tested_is_never_taken_for_an_answer_coded_nt():
    """As in Not true, Somewhat true, Certainly true."""
    items = tuple(Item(id, ("NT", "ST", "CT"), (40, 60)) for id in "abc")
    instrument = GMFM.edited(items=items, sections=(), percentages="", least_items=1)
    assert score(instrument, {"a": "ST", "b": "NT", "c": NOT_TESTED}).answered == 2


def test_round_trip(tmp_path):
    worded = GMFM.with_wording({"2": 'Händer "<b>" 中'})
    save_instrument(worded, tmp_path / "ours.json")
    assert load_instrument(tmp_path / "ours.json") == worded
    assert load_instrument("GMFM-66") is GMFM


def test_wording_and_form_order_keep_the_key_and_calibration_does_not():
    def with_item(**changes):
        return GMFM.edited(items=tuple(i.edited(**changes) if i.id == "2" else i for i in GMFM.items))

    same = [with_item(wording="Ours", labels=tuple("abcd")), GMFM.edited(items=GMFM.items[::-1], origin=50)]
    assert {instrument.key for instrument in same} == {GMFM.key}
    changes = {"version": "2", "unit": 5.9, "estimator": "wle", "extreme_adjustment": 0.3, "shrinkage": 0.9}
    others = [GMFM.edited(**{name: value}) for name, value in changes.items()]
    others += [
        with_item(thresholds=(20.19, 26.07, 22.32)),
        with_item(codes=tuple("3210")),
        with_item(thresholds=()),
    ]
    assert len({instrument.key for instrument in [GMFM, *others]}) == 9


@pytest.mark.parametrize(
    ("top", "item", "words"),
    [
        ({"format": 2}, {}, "newer version"),
        ({"format": 2, "later": 1}, {}, "newer version"),
        ({"format": 0}, {}, "not an instrument file"),
        ({}, {"codes": ["Not tested", "yes"]}, "means no answer"),
        ({"format": None}, {}, "not an instrument file"),
        ({"least_item": 1}, {}, "unknown field `least_item`"),
        ({"least_items": 3}, {}, "from 1 to 2"),
        ({"estimator": "eap"}, {}, "need a prior"),
        ({"unit": 0}, {}, "above 0"),
        ({"unit": 0.1}, {}, "Check the value and the units"),
        ({"model": "other"}, {}, "model"),
        ({"limits": [9, 1]}, {}, "limits"),
        ({"name": " "}, {}, "needs its name"),
        ({}, {"thresholds": [1, 2]}, "cup has 2 thresholds, but its answers need 1"),
        ({}, {"thresholds": ["1"]}, r"items\[0\].thresholds\[0\]"),
        ({}, {"id": "Shelf"}, "more than one item"),
        ({}, {"codes": ["1", "1.0"]}, "more than one answer code"),
        ({}, {"codes": []}, "answer codes"),
        ({}, {"scores": [1, 0]}, "never fall"),
        ({}, {"labels": ["one"]}, "one label for each"),
        ({}, {"section": "Z"}, "section “Z”"),
        ({}, {"slopes": [1.2]}, "slope"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, top, item, words):
    fields = json.loads(SAMPLE.read_text()) | top
    fields["items"][0] |= item
    (tmp_path / "bad.json").write_text(json.dumps(fields))
    with pytest.raises(Refusal, match=f"bad.json cannot be used.*{words}"):
        load_instrument(tmp_path / "bad.json")


@pytest.mark.parametrize("content", [b"", b"[]", b"PK\x03\x04\xff", SAMPLE.read_bytes()[:200]])
def test_another_kind_of_file_is_refused(tmp_path, content):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(Refusal, match="cannot be used"):
        load_instrument(tmp_path / "bad.json")
