import numpy as np
import pytest

from rasch_desktop.data.layout import Layout, Role
from rasch_desktop.errors import Refusal

ITEMS = [f"q{i}" for i in range(1, 7)]
NAMED = ["Walk", "Dress", "Climb", "Wash", "Eat", "Lift"]
ROWS = np.arange(60)


@pytest.fixture(params=[ITEMS, NAMED])
def items(request, survey):
    return {name: survey[source] for name, source in zip(request.param, ITEMS, strict=True)}


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("age", 20 + ROWS % 47, Role.GROUP),
        ("Age (years)", 2 + ROWS % 3, Role.GROUP),
        ("wiek", 20 + ROWS % 47, Role.GROUP),
        ("Department", 1 + ROWS % 4, Role.GROUP),
        ("Level of education", 1 + ROWS % 4, Role.GROUP),
        ("filter_$", ROWS % 2, Role.IGNORE),
        ("Any other comments?", ["", "", "tired"] * 20, Role.IGNORE),
        ("sex", ROWS % 2, Role.GROUP),
        ("Gender", 1 + ROWS % 2, Role.GROUP),
        ("Sex (1=M, 2=F)", 1 + ROWS % 2, Role.GROUP),
        ("female", ROWS % 2, Role.GROUP),
        ("smoker", np.where(ROWS % 2, "Yes", "No"), Role.GROUP),
        ("colour", np.where(ROWS % 2, "red", "blue"), Role.GROUP),
        ("wave", 1 + ROWS % 3, Role.GROUP),
        ("site", 1 + ROWS % 3, Role.GROUP),
        ("school_id", 1 + ROWS % 4, Role.GROUP),
        ("seen", [f"2024-03-{1 + n % 9:02}" for n in ROWS], Role.IGNORE),
        ("date", 45000 + ROWS % 5, Role.IGNORE),
        ("Total", ROWS % 24, Role.IGNORE),
        ("q_total", ROWS % 9, Role.IGNORE),
        ("mean", ROWS % 24 / 6, Role.IGNORE),
        ("comments", [""] * 59 + ["tired"], Role.IGNORE),
    ],
)
@pytest.mark.parametrize("first", [True, False])
def test_background_columns_are_not_items(run, items, name, cells, role, first):
    ids = {"id": ROWS + 1}
    result = run(ids | {name: cells} | items if first else ids | items | {name: cells})
    assert result.roles == {"id": Role.PERSON, name: role} | dict.fromkeys(items, Role.ITEM)
    assert result.refusal is None
    assert any(name in note for note in result.proposal.notes)


def test_sex_among_right_and_wrong_items(run, items):
    binary = {name: np.array(cells) % 2 for name, cells in items.items()}
    assert run({"sex": ROWS % 2} | binary).roles["sex"] is Role.GROUP


def test_a_sum_is_known_by_its_content(run, items):
    first, second, *_ = map(np.array, items.values())
    result = run(items | {"mobility": first + second, "q7": np.sum(list(items.values()), axis=0)})
    assert result.roles["mobility"] is result.roles["q7"] is Role.IGNORE


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("pain", ROWS % 11),
        ("falls", ROWS % 2),
        ("sex_life", ROWS % 5),
        ("age_worry", ROWS % 5),
        ("time_outdoors", ROWS % 5),
        ("typo", ["3o", *ROWS[1:] % 5]),
        ("=1+1", ROWS % 5),
        ("<b>R&D 疼痛", ROWS % 5),
    ],
)
def test_real_items_are_kept(run, items, name, cells):
    assert run({"id": ROWS + 1} | items | {name: cells}).responses.items.labels == [*items, name]


def test_an_item_with_a_background_name(run, survey):
    columns = dict(
        zip(["id", "Walk", "Education", "Sex", "Time", "Eat", "Grade"], survey.values(), strict=True)
    )
    result = run(columns)
    assert result.responses.items.labels == ["Walk", "Education", "Sex", "Time", "Eat"]
    assert "Column Grade" in result.refusal
    assert run(columns, Layout(roles={"Grade": Role.ITEM})).refusal is None


@pytest.mark.parametrize("name", ["ID", "Patient No.", "koehenkilö"])
def test_ids_keep_leading_zeros(run, items, name):
    ids = [f"{n:03}" for n in ROWS]
    assert run({name: ids} | items).responses.persons.labels == ids


def test_an_id_is_preferred_to_row_numbers(run, items):
    assert run({"Column 1": ROWS + 1, "no": ROWS + 1, "id": ROWS + 500} | items).roles["id"] is Role.PERSON


def test_without_an_id_persons_are_numbered(run, items):
    result = run(items)
    assert result.responses.persons.labels == [str(n + 1) for n in ROWS]
    assert result.responses.items.labels == list(items)


def test_a_tiny_table(run):
    result = run({"id": [1, 2, 3], "a": [0, 1, 2], "b": [2, 1, 1], "c": [0, 3, 1]})
    assert result.scores.tolist() == [[0, 2, 0], [1, 1, 3], [2, 1, 1]]


def test_given_roles_stand(run, survey):
    result = run(survey | {"age": ROWS % 5}, Layout(roles={"q1": Role.GROUP, "age": Role.ITEM}))
    assert result.responses.items.labels == [*ITEMS[1:], "age"]
    with pytest.raises(Refusal, match="no column named nobody"):
        run(survey, Layout(roles={"nobody": Role.PERSON}))


def test_no_items(run):
    with pytest.raises(Refusal, match="No column"):
        run({"id": ROWS, "age": ROWS + 20})


def test_background_questions_numbered_like_the_items(run, survey):
    result = run(survey | {"q1": 18 + ROWS, "q2": ["Male", "Female"] * 30})
    assert (result.roles["q1"], result.roles["q2"]) == (Role.IGNORE, Role.GROUP)


def test_one_score_for_each_person_and_rater(run):
    result = run({"examinee": ROWS // 3, "judge": ROWS % 3, "score": ROWS % 4})
    assert list(result.roles.values()) == [Role.PERSON, Role.FACET, Role.ITEM]


def test_age_is_never_an_item(run, survey):
    result = run(
        dict(zip(["id", "Walk", "Dress", "Age", "Wash", "Eat", "Lift"], survey.values(), strict=True))
    )
    assert result.roles["Age"] is Role.GROUP


def test_groups_are_tidied(run, survey):
    background = {"sex": ["Male", "F", "m", "Female"] * 15, "age": [999, *ROWS[1:-1] + 20, 99]}
    groups = run(survey | background).responses.groups
    assert [groups["sex"].text(row) for row in range(4)] == ["Male", "Female"] * 2
    assert (groups["age"].text(0), groups["age"].text(59)) == ("", "99")


@pytest.mark.parametrize("copy", ["{}r", "{}_rev", "r_{}"])
def test_a_reversed_copy_does_not_count_twice(run, items, copy):
    original = list(items)[2]
    copy = copy.format(original)
    columns = items | {copy: 4 - np.array(items[original])}
    result = run(columns)
    assert "count twice" in result.refusal
    for answer, used in zip(
        result.proposal.questions[0].answers, ([original], [copy], [original, copy]), strict=True
    ):
        answered = run(columns, answer.apply(Layout()))
        assert [name for name in answered.responses.items.labels if name in (original, copy)] == used
        assert answered.refusal is None
    assert "count twice" not in (run(items | {copy: ROWS % 5}).refusal or "")


def test_a_shorter_scale_beside_the_items_is_asked_about(run, items):
    result = run(items | {"siblings": ROWS % 3})
    (question,) = result.proposal.questions
    assert question.must_ask and "siblings" in question.text
    assert bool(result.refusal) == (list(items) == ITEMS)
    assert any(note.startswith("Check: column siblings") for note in result.proposal.notes)


def test_an_item_that_thins_out_or_is_constant_is_not_asked_about(run, survey):
    items = dict(zip(NAMED, list(survey.values())[1:], strict=True))
    result = run({"Sit": [2] * 60} | items | {"Run": [0, 0, 0, 0, 0, 1, 1, 1, 2, 3] * 6})
    assert not result.proposal.questions and len(result.responses.items) == 8


def test_consent_and_background_among_worded_items(run, survey):
    words = np.array(["Never", "Rarely", "Sometimes", "Often", "Always"])
    items = {name: words[survey[source]] for name, source in zip(NAMED, ITEMS, strict=True)}
    result = run({"I agree to take part": ["Yes"] * 60, "Do you drive?": ["Yes", "No"] * 30} | items)
    assert result.responses.items.labels == NAMED and list(result.responses.groups) == ["Do you drive?"]


def test_ids_in_other_letter_case_join_unless_they_clash(run):
    rated = {
        "id": ["p1", "P1", "p2", "p2"],
        "rater": ["a", "b", "a", "b"],
        "q1": [0, 1, 1, 0],
        "q2": [1, 1, 0, 0],
    }
    assert run(rated).responses.persons.labels == ["p1", "p2"]
    assert run(rated | {"rater": ["a", "a", "a", "b"]}).responses.persons.labels == ["p1", "P1", "p2"]


@pytest.mark.parametrize("blanks", [0, 0.05])
@pytest.mark.parametrize("parts", [([0, 1, 2], [3, 4, 5]), ([0, 2, 4], [1, 3, 5]), ([0, 5], [1, 2, 3, 4])])
@pytest.mark.parametrize(
    "combine",
    [
        lambda answers: np.nansum(answers, axis=1),
        lambda answers: answers.sum(axis=1),
        lambda answers: 4 - answers[:, 0] + answers[:, 1:].sum(axis=1),
        lambda answers: np.ma.masked_invalid(answers).mean(axis=1).filled(np.nan).round(1),
    ],
)
def test_subscores_named_like_items_are_left_out(run, survey, blanks, parts, combine):
    answers = np.array([survey[name] for name in ITEMS], float).T
    answers[np.random.default_rng(0).random(answers.shape) < blanks] = np.nan
    subscores = {f"part{n}": combine(answers[:, part]) for n, part in enumerate(parts, 1)}
    columns = dict(zip(ITEMS, answers.T, strict=True)) | subscores
    result = run(columns)
    assert result.layout.columns(Role.ITEM) == ITEMS and result.refusal is None
    assert "Left out as a total score: part1 and part2." in result.proposal.notes
    assert run(columns, Layout(roles={"part1": Role.ITEM})).roles["part1"] is Role.ITEM


def test_subscores_of_answers_in_words_are_left_out(run, survey):
    words = np.array(["Never", "Rarely", "Sometimes", "Often", "Always"])
    subscores = {f"part{n}": np.add(survey[f"q{n}"], survey[f"q{n + 3}"]) + 2 for n in (1, 2)}
    assert run({name: words[survey[name]] for name in ITEMS} | subscores).layout.columns(Role.ITEM) == ITEMS


def test_a_last_item_with_an_answer_of_its_own_is_asked_about(run, survey):
    words = np.array(["Never", "Sometimes", "Often", "Always", "Never"])
    columns = {name: words[survey[source]] for name, source in zip(NAMED, ITEMS, strict=True)}
    result = run(columns | {"Drive": np.where(ROWS % 5 < 2, "No car", words[survey["q1"][::-1]])})
    assert result.roles["Drive"] is Role.ITEM and "No car" in result.refusal
