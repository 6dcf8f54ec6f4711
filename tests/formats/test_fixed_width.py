import numpy as np
import pytest

from rasch_desktop import api
from rasch_desktop.cli import main
from rasch_desktop.formats.fields import parse_fields, toggled, written

ANSWERS = np.random.default_rng(0).choice(list("0123 "), (40, 8), p=[0.24] * 4 + [0.04])
RUNS = list(map("".join, ANSWERS))


def cells(dataset, first):
    return [[column.text(row) or " " for column in dataset.columns[first:]] for row in range(len(dataset))]


@pytest.fixture
def write(tmp_path):
    def write(lines, end="\n", encoding="utf-8"):
        (tmp_path / "a.dat").write_bytes(end.join([*lines, ""]).encode(encoding))
        return tmp_path / "a.dat"

    return write


@pytest.mark.parametrize("above", [[], ["ID  S Answers"], ["Mobility study, spring", ""]])
@pytest.mark.parametrize(("end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-16")])
def test_a_run_of_items_is_found(write, above, end, encoding):
    lines = [f"{n:03} {'MF'[n % 2]} {run}".rstrip() for n, run in enumerate(RUNS)]
    dataset = api.read(write([*above, *lines], end, encoding))
    assert cells(dataset, 2) == ANSWERS.tolist() and dataset.columns[0].text(7) == "007"
    assert len(api.prepare(dataset)[0].items) == 8


def test_blanks_in_aligned_columns_do_not_shift_the_answers(write):
    lines = [f"p{n:<5}" + "".join(f"{cell:>4}" for cell in row) for n, row in enumerate(ANSWERS)]
    dataset = api.read(write(["id    " + "".join(f"  q{i}" for i in range(8)), *lines]))
    assert cells(dataset, 1) == ANSWERS.tolist() and list(dataset.by_name)[:3] == ["id", "q0", "q1"]


def test_a_long_name_in_the_first_row_is_no_header(write):
    names = ["Bartholomew", *(f"Al{'aeiou'[n % 5]}" for n in range(39))]
    dataset = api.read(write(f"{name:<14}{run}" for name, run in zip(names, RUNS, strict=True)))
    assert cells(dataset, 1) == ANSWERS.tolist()


def test_scoring_needs_the_runs_named(write):
    answers = np.random.default_rng(0).integers(0, 4, (9, 88))
    path = write(["ID  Answers", *(f"{n:03} {''.join(map(str, row))}" for n, row in enumerate(answers))])
    with pytest.raises(api.Refusal, match="never matched by position"):
        api.score("gmfm66", path)
    assert api.score("gmfm66", api.read(path, fixed_width="1-3,item:5-92/1")).score.notna().sum() == 9


def test_long_numbers_are_not_runs(write):
    lines = [f"{10110000 + n} 2021010{n % 3 + 1} {n % 2} {n % 3} {n // 2 % 2}" for n in range(40)]
    assert list(api.read(write(["id date a b c", *lines])).by_name) == ["id", "date", "a", "b", "c"]


def test_digits_that_touch_the_answers_need_the_columns(write, tmp_path):
    path = write(f"{n * 7 + 100}{run}" for n, run in enumerate(RUNS))
    with pytest.raises(api.Refusal, match="--fixed-width"):
        api.read(path)
    assert cells(api.read(path, fixed_width="id:1-3, q:4-11/1"), 1) == ANSWERS.tolist()
    options = ["--fixed-width", "id:1-3,q:4-11/1", "--only", "items", "--out", str(tmp_path / "out")]
    assert not main(["analyze", str(path), *options])
    assert "q8," in (tmp_path / "out" / "items.csv").read_text("utf-8")


def test_items_of_two_characters(write):
    dataset = api.read(write(["a 110", "b10 2"]), fixed_width="id:1,q:2-5/2")
    assert cells(dataset, 0) == [["a", "1", "10"], ["b", "10", "2"]]


@pytest.mark.parametrize(
    ("places", "words"),
    [
        ("0-3", "counted from 1"),
        ("1-4,3-6", "overlap"),
        ("1-5/2", "divided"),
        ("1,50", "reaches"),
        ("1-99999/1", "more"),
    ],
)
def test_bad_places(write, places, words):
    with pytest.raises(api.Refusal, match=words):
        api.read(write(RUNS), fixed_width=places)


def test_breaks_are_set_and_removed():
    fields = parse_fields("id:1-4,5-10/1")
    assert written(toggled(fields, 2, 10)) == "id:1-2,3-4,5-10/1"
    assert written(toggled(fields, 7, 10)) == "id:1-4,5-7/1,8-10/1"
    assert toggled(toggled(fields, 7, 10), 7, 10) == fields


@pytest.mark.parametrize(
    "codes", [["-2", "-1", "0", "1", "2"], ["1", "2", "3"], ["0", "1", "NA"], ["No", "Yes"]]
)
def test_single_spaces_between_cells_of_unequal_width_are_separators(write, codes):
    rows = np.random.default_rng(0).choice(codes, (30, 6)).tolist()
    dataset = api.read(write(["id a b c d e f", *(" ".join([str(n), *row]) for n, row in enumerate(rows))]))
    assert cells(dataset, 1) == rows


def test_equally_many_blanks_in_every_row_do_not_shift_the_answers(write):
    rows = [[" " if item == n % 6 else str((n + item) % 4) for item in range(6)] for n in range(30)]
    lines = [f"p{n:<5}" + "".join(f"{cell:>4}" for cell in row) for n, row in enumerate(rows)]
    assert cells(api.read(write(["id    " + "".join(f"  q{i}" for i in range(6)), *lines])), 1) == rows


def test_a_mark_between_the_id_and_the_answers_is_no_item(write):
    dataset = api.read(write(f"P{n:03}*{run}" for n, run in enumerate(RUNS)))
    assert api.prepare(dataset)[0].items.labels == [f"Item {n}" for n in range(1, 9)]
