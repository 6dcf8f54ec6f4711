import numpy as np
import pytest

from rasch_desktop.data.layout import Coding, Layout
from rasch_desktop.errors import Refusal
from rasch_desktop.models.spec import Spec

FREQUENCY = ["Never", "Rarely", "Sometimes", "Often", "Always"]


def recoded(survey, codes):
    return {name: cells if name == "id" else [codes[k] for k in cells] for name, cells in survey.items()}


def cycle(codes, rows=60):
    return [codes[n % len(codes)] for n in range(rows)]


@pytest.mark.parametrize(
    "codes",
    [
        "1,2,3,4,5",
        "-2,-1,0,1,2",
        "0,25,50,75,100",
        "0,0.5,1,1.5,2",
        "0,33,67,100,133",
        "6,7,8,9,10",
        "2,4,6,8,10",
        "Never,Rarely,Sometimes,Often,Always",
        "None,Mild,Moderate,Severe,Extreme",
        "Strongly disagree,Disagree,Neutral,Agree,Strongly agree",
        "1 - Zebra,2 - Yak,3 - Cat,4 - Bee,5 - Ant",
        "1 - Not at all,2,3,4,5 - Very much",
    ],
)
def test_any_codes_give_the_same_scores_and_are_shown(run, survey, codes):
    codes = tuple(codes.split(","))
    result = run(recoded(survey, codes))
    assert np.array_equal(result.scores, run(survey).scores)
    assert set(result.codes.values()) == {codes}
    assert result.refusal is None
    assert " < ".join(codes) in result.responses.notes[0]
    assert result.responses.notes[0] in result.proposal.notes


def test_an_answer_is_shown_as_most_wrote_it(run, survey):
    words = recoded(survey, FREQUENCY)
    words["q1"] = [cell.lower() for cell in words["q1"]]
    assert set(run(words).codes.values()) == {tuple(FREQUENCY)}


def test_spelling_does_not_matter(run, survey):
    clean = run(survey).scores
    numbers = survey | {"q2": [f"{k}.0" for k in survey["q2"]], "q3": [f"{k},00" for k in survey["q3"]]}
    assert np.array_equal(run(numbers).scores, clean)
    words = recoded(survey, FREQUENCY)
    words["q4"] = [f" {word.upper()}\xa0" for word in words["q4"]]
    assert np.array_equal(run(words).scores, clean)


@pytest.mark.parametrize("code", ["", "NA", "n/a", "NT", ".", "9", "99", "-9", "999", "99.0", "Don't know"])
@pytest.mark.parametrize("words", [False, True])
def test_missing_codes(run, survey, code, words):
    expected = run(survey).scores
    expected[:20, 1] = expected[7, 3] = -1
    survey = recoded(survey, FREQUENCY) if words else survey
    survey["q2"][:20] = [code] * 20
    survey["q4"][7] = code
    result = run(survey)
    assert np.array_equal(result.scores, expected)
    assert result.refusal is None
    assert code.removesuffix(".0") in result.responses.notes[1]


def test_99_between_round_codes_is_missing(run, survey):
    survey = recoded(survey, [0, 25, 50, 75, 100])
    survey["q1"][:9] = [99] * 9
    result = run(survey)
    assert (result.layout.missing, result.refusal, len(result.codes["q1"])) == (("99",), None, 5)


def test_nine_on_a_scale_to_seven_is_asked_about(run):
    columns = {f"q{i}": cycle(range(8)) for i in range(4)}
    columns["q2"][3] = 9
    result = run(columns)
    assert "column q2, row 5" in result.refusal
    assert "--missing 9" in result.refusal
    missing, real = result.proposal.questions[0].answers
    for start in (Layout(), result.layout):
        assert run(columns, missing.apply(start)).scores[3, 2] == -1
        assert run(columns, real.apply(start)).scores[3, 2] == 9
        assert run(columns, real.apply(start)).refusal is None
    assert run(columns, Layout(missing=("9",))).refusal is None


def test_nine_is_missing_in_short_items_and_real_in_a_long_one(run, survey):
    survey["q1"][0] = 9
    result = run(survey | {"q7": cycle(range(11))})
    assert result.scores[0, 0] == -1
    assert result.scores[:, 6].tolist() == cycle(range(11))
    assert Spec.from_json(Spec(result.layout).to_json()).layout == result.layout


@pytest.mark.parametrize("stray", ["33", "7", "2.5", "-1", "88", "x", "3?", "1,2"])
def test_a_stray_is_named_and_never_a_category(run, survey, stray):
    survey["q3"][10] = stray
    result = run(survey)
    assert "column q3, row 12" in result.refusal
    assert result.codes["q3"] == ("0", "1", "2", "3", "4")


def test_a_confirmed_stray_is_one_more_category(run, survey):
    survey["q3"][10] = 33
    assert run(survey, Layout(kept=("33",))).codes["q3"] == ("0", "1", "2", "3", "4", "33")


def test_a_lone_two_among_right_and_wrong_is_a_stray(run):
    columns = {f"q{i}": cycle([0, 1], 100) for i in range(10)}
    columns["q4"][0] = 2
    assert "column q4, row 2" in run(columns).refusal


def test_a_misspelt_word_is_named(run, survey):
    survey = recoded(survey, FREQUENCY)
    survey["q5"][0] = "Somtimes"
    result = run(survey)
    assert "“Somtimes” in column q5, row 2" in result.refusal
    assert result.codes["q5"] == tuple(FREQUENCY)


def test_unknown_words_need_an_order(run, survey):
    words = ("Tiny", "Small", "Middling", "Big", "Huge")
    result = run(recoded(survey, words))
    assert "--order" in result.refusal
    assert len(result.proposal.questions[0].items) == 6
    ordered = run(recoded(survey, words), orders=[words])
    assert ordered.refusal is None
    assert np.array_equal(ordered.scores, run(survey).scores)


def test_known_words_are_confirmed_and_can_be_turned_round(run, survey):
    (question,) = run(recoded(survey, FREQUENCY)).proposal.questions
    turned = run(recoded(survey, FREQUENCY), question.answers[1].apply(Layout()))
    assert np.array_equal(turned.scores, 4 - run(survey).scores)
    assert not turned.proposal.questions


@pytest.mark.parametrize("used", [(1, 2, 3, 4), (0, 1, 3, 4), (0, 1, 2), (0, 2, 4), (0, 1, 4), (0, 1), (3,)])
@pytest.mark.parametrize("codes", [range(5), range(1, 6)])
def test_an_item_that_skips_codes_keeps_its_place(run, survey, used, codes):
    result = run(recoded(survey | {"q2": cycle(used)}, codes))
    assert result.scores[:, 1].tolist() == cycle(used)
    assert result.refusal is None


@pytest.mark.parametrize("codes", [FREQUENCY, [0, 25, 50, 75, 100], [0, 0.5, 1, 1.5, 2]])
@pytest.mark.parametrize("used", [(0, 1, 3, 4), (2, 3), (4,)])
def test_skipped_words_and_spaced_codes_keep_their_place(run, survey, codes, used):
    assert run(recoded(survey | {"q2": cycle(used)}, codes)).scores[:, 1].tolist() == cycle(used)


def test_a_code_that_nobody_uses_keeps_its_gap(run, survey):
    assert run(recoded(survey, [0, 1, 1, 3, 4])).codes["q1"] == ("0", "1", "2", "3", "4")


@pytest.mark.parametrize(
    "scales",
    [
        ["0,50,100", "0,20,40,60,80,100", "0,25,50,75,100", "0,100"],
        ["0,1", "0,25,50,75,100"],
        ["0,1", "0,0.5,1,1.5,2"],
        ["No,Yes", "Never,Rarely,Sometimes,Often,Always", "None,Mild,Severe", "False,True"],
        ["Never,Sometimes,Always", "Never,Rarely,Sometimes,Often,Always", "0,1,2"],
    ],
)
def test_mixed_scales_have_no_phantom_gaps(run, scales):
    expected = {f"q{k}_{i}": tuple(scale.split(",")) for k, scale in enumerate(scales) for i in range(2)}
    result = run({name: cycle(codes) for name, codes in expected.items()})
    assert (result.codes, result.refusal) == (expected, None)


def test_empty_and_constant_items_stay(run, survey):
    result = run(survey | {"q2": [""] * 60, "q3": [2] * 60, "q4": [99] * 60})
    assert result.scores[0, 1:4].tolist() == [-1, 2, -1]
    assert result.refusal is None


def test_reversal(run, survey):
    result = run(recoded(survey, range(1, 6)), Layout(reversed_items=("q2",)))
    assert result.scores[:, 1].tolist() == [4 - k for k in survey["q2"]]
    assert result.codes["q2"] == ("5", "4", "3", "2", "1")
    assert "reverse" in result.responses.notes[-1]


def test_a_given_coding_stands_and_new_codes_are_asked_about(run, survey):
    result = run(survey, Layout(codings={"q1": Coding(("3", "2", "1", "0"))}))
    assert result.codes["q1"] == ("3", "2", "1", "0")
    assert "“4” in column q1" in result.refusal
    assert (result.scores[:, 1] == 4).sum() == 12


def test_too_many_categories(run, survey):
    with pytest.raises(Refusal, match="q1 has 256 categories"):
        run(survey, Layout(codings={"q1": Coding(tuple(map(str, range(256))))}))


@pytest.mark.parametrize("seed", range(60))
def test_clean_data_of_any_shape_pass_unchanged(run, seed):
    rng = np.random.default_rng(seed)
    persons, items, top = rng.choice([20, 50, 300]), rng.choice([5, 12, 40]), rng.choice([1, 2, 3, 4, 6, 10])
    logit = rng.normal(size=(persons, 1)) + rng.normal(size=items)
    scores = rng.binomial(top, 1 / (1 + np.exp(-logit)))
    scores[rng.random(scores.shape) < rng.choice([0, 0.3])] = -1
    low = rng.choice([0, 1])
    names = [f"q{i}" if seed % 2 else "x" + "".join(rng.choice(list("bcdfg"), 9)) for i in range(items)]
    columns = {name: ["" if k < 0 else k + low for k in scores[:, i]] for i, name in enumerate(names)}
    result = run({"id": range(1, persons + 1), **columns})
    assert result.refusal is None
    assert np.array_equal(result.scores, np.where(scores < 0, -1, scores - scores[scores >= 0].min()))


def test_chance_gaps_in_tiny_data_are_not_asked_about(run):
    columns = {"q1": [0, 1, 5, 6, 0, 1], "q2": [0, 2, 3, 6, 2, 2], "q3": [2, 3, 6, 3, 3, 2]}
    result = run(columns)
    assert result.refusal is None and set(result.codes.values()) == {tuple("0123456")}
    assert "“33”" in run(columns | {"q3": [2, 3, 33, 3, 3, 2]}).refusal


def test_short_items_are_reversed_within_their_own_scale(run, survey):
    result = run(survey | {"q7": cycle(range(11))}, Layout(reversed_items=("q1",)))
    assert result.scores[:, 0].tolist() == [4 - k for k in survey["q1"]]


def test_a_rare_minus_one_among_right_and_wrong_is_asked_about(run):
    assert "“-1”" in run({f"q{i}": cycle([0, 1] * 9 + [-1]) for i in range(4)}).refusal
    assert run({f"q{i}": cycle([0, 1, -1]) for i in range(4)}).codes["q0"] == ("-1", "0", "1")


def test_an_item_of_only_nines_is_real_on_a_scale_to_ten(run):
    result = run({f"q{i}": cycle(range(11)) for i in range(4)} | {"q4": [9] * 60})
    assert set(result.scores[:, 4]) == {9}


@pytest.mark.parametrize(
    ("scale", "strays"),
    [
        (range(1, 6), [7]),
        (range(1, 6), [7, 8, 9]),
        (range(1, 5), [6]),
        (range(5), [-1, -2]),
        (range(5), [2.5, 3.27]),
    ],
)
def test_strays_in_every_item_are_still_not_categories(run, scale, strays):
    result = run({f"q{i}": cycle(scale, 200) + strays * 2 for i in range(6)})
    assert set(result.codes.values()) == {tuple(map(str, scale))}
    assert "does not fit" in result.refusal


@pytest.mark.parametrize(
    "answers", [[0, 1, 1, 1, 1, 3], [1, 1, 1.5, 2, 2, 2, 2.5, 3, 3], [-2, -1, 0, 1, 2, 3]]
)
def test_uneven_use_of_a_real_scale_is_not_asked_about(run, answers):
    result = run({f"q{i}": cycle(answers, 180) for i in range(6)})
    assert not result.proposal.questions and (result.scores >= 0).all()


def test_initials_of_yes_and_no(run):
    result = run({f"q{i}": cycle(["No", "Yes", "n", "Y"]) for i in range(4)})
    offered = [each.correction for question in result.proposal.questions for each in question.answers]
    assert [(each.typed, each.meant) for each in offered if each] == [("Y", "Yes"), ("n", "No")]
    assert result.refusal and result.codes["q0"] == ("No", "Yes")


def test_confirming_an_order_raises_no_new_question(run, survey):
    survey = recoded(survey, FREQUENCY)
    survey["q1"][0] = 99
    (question,) = run(survey).proposal.questions
    result = run(survey, question.answers[0].apply(Layout()))
    assert not result.proposal.questions and result.scores[0, 0] == -1


@pytest.mark.parametrize(
    ("typed", "meant"), [("33", "3"), ("2?", "2"), ("2.5", None), ("88", None), ("x", None)]
)
def test_a_correction_is_offered_for_a_likely_slip(run, survey, typed, meant):
    survey["q3"][10] = typed
    (question,) = run(survey).proposal.questions
    assert [each.correction.meant for each in question.answers if each.correction] == [meant] * bool(meant)


def test_long_names_do_not_run_into_the_question(run, survey):
    items = {
        f"In the past seven days, how often have you felt {n} in the morning?": survey["q1"] for n in "abcd"
    }
    (question,) = run(recoded(items, FREQUENCY)).proposal.questions
    assert question.text.endswith("“In the past seven days, … felt a in the morning?” and 3 other items?")


def test_an_easy_item_among_items_of_0_to_10_keeps_its_8_and_9(run):
    rng = np.random.default_rng(0)
    columns = {f"q{i}": rng.permutation(np.arange(150) % 11) for i in range(1, 5)}
    easy = np.repeat([4, 8, 9, 10], [1, 6, 14, 129])
    result = run(columns | {"q5": easy})
    assert result.refusal is None and result.scores[:, 4].tolist() == easy.tolist()
