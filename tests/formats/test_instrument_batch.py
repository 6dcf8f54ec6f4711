import csv

import openpyxl
import pytest

from rasch_desktop.cli import main
from rasch_desktop.errors import Refusal
from rasch_desktop.formats.instrument_batch import score_file
from rasch_desktop.scoring.score import score
from tests.scoring.forms import GMFM, IDS, typical

LOW, HIGH = typical(40), typical(60)


@pytest.fixture
def write(tmp_path):
    def write(headings, forms):
        """`headings` maps each heading to its key in the forms."""
        with (tmp_path / "answers.csv").open("w", newline="") as file:
            csv.writer(file).writerows(
                [headings, *([f.get(k, "") for k in headings.values()] for f in forms)]
            )
        return tmp_path / "answers.csv"

    return write


@pytest.fixture
def mixed(write):
    forms = [LOW, {}, HIGH | {"6": "4", "7": "x"}, dict.fromkeys(IDS[:20], "0"), HIGH | {"2": "NT", "6": "9"}]
    ids = ["007", "empty", "bad", "=bound", "007"]
    headings = {"age": "age", "Child": "id", "visit 2": "age"} | {f"gmfm_{id:0>2}": id for id in IDS[::-1]}
    return write(headings, [form | {"id": id, "age": "3"} for id, form in zip(ids, forms, strict=True)])


def test_the_command_gives_a_row_for_each_row(mixed, tmp_path, capsys):
    assert main(["score", "gmfm66", str(mixed), "--out", str(tmp_path / "scores.csv")]) == 0
    low, empty, bad, bound, skipped = csv.DictReader(
        (tmp_path / "scores.csv").read_text("utf-8").splitlines()
    )
    assert list(low) == ["person", "score", "se", "lower", "upper", "answered", "note"]
    assert (low["person"], float(low["score"]), low["note"]) == (
        "007",
        pytest.approx(score(GMFM, LOW).value),
        "",
    )
    assert (empty["score"], empty["answered"], skipped["answered"]) == ("", "0", "64")
    assert [bad[name] for name in ("score", "se", "lower", "upper")] == [""] * 4
    assert "Row 4, column gmfm_06: “4”" in bad["note"]
    assert "column gmfm_07: “x”" in bad["note"]
    assert (bound["score"], bound["se"], bound["lower"]) == ("", "", "")
    assert f"at most {float(bound['upper']):.1f}" in bound["note"]
    closing = capsys.readouterr().out.splitlines()[-1]
    assert "Scored 2 of 5 rows" in closing
    assert "1 row was not scored because of 2 bad cells" in closing


def test_names_and_dates_follow_the_scores_and_other_details_stay_behind(write, tmp_path):
    details = {
        "ID": "007",
        "Name": "Zoë",
        "Visit date": "01/02/2024",
        "Person": "x",
        "Email": "z@b",
        "Update": "no",
    }
    path = write({name: name for name in (*details, *IDS)}, [LOW | details, HIGH | details | {"Name": "Al"}])
    assert main(["score", "gmfm66", str(path), "--out", str(tmp_path / "scores.csv")]) == 0
    first, second = csv.DictReader((tmp_path / "scores.csv").read_text("utf-8-sig").splitlines())
    assert list(first.items())[7:] == [
        ("Name", "Zoë"),
        ("Visit date", "01/02/2024"),
        ("Person (as read)", "x"),
    ]
    assert (second["person"], second["Name"]) == ("007", "Al")


def test_a_workbook_keeps_text_as_text(mixed, tmp_path):
    assert main(["score", "gmfm66", str(mixed), "--out", str(tmp_path / "s.xlsx"), "--id", "child"]) == 0
    cells = {c.value: c for row in openpyxl.load_workbook(tmp_path / "s.xlsx").worksheets[-1] for c in row}
    assert cells["=bound"].data_type == cells["007"].data_type == "s"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["gmfm66", "--out", "answers.csv"], "overwrite"),
        (["gmfm66", "--out", "scores.doc"], ".csv or .xlsx"),
        (["gmfm66", "--out", "s.csv", "--id", "nobody"], "no column named nobody"),
        (["gmfm67", "--out", "s.csv"], "Built in: gmfm66"),
    ],
)
def test_refusals_write_nothing(mixed, monkeypatch, capsys, arguments, words):
    monkeypatch.chdir(mixed.parent)
    before = mixed.read_bytes()
    assert main(["score", arguments[0], "answers.csv", *arguments[1:]]) == 2
    assert words in capsys.readouterr().err
    assert (list(mixed.parent.iterdir()), mixed.read_bytes()) == ([mixed], before)


def test_a_batch_carries_what_the_records_need(mixed):
    batch = score_file(GMFM, mixed)
    assert batch.answers(4) == HIGH | {"2": "not tested", "6": "not tested"}
    assert [column.name for column in batch.other_columns] == ["age", "visit 2"]


@pytest.mark.parametrize("ids", [IDS, IDS[::-1], IDS[1::2] + IDS[::2]])
@pytest.mark.parametrize("before", [{}, {"": "id"}, {"Kind": "id"}])
def test_a_header_of_numbers_in_any_order(write, ids, before):
    batch = score_file(GMFM, write(before | {id: id for id in ids}, [LOW | {"id": "a"}, HIGH | {"id": "b"}]))
    assert batch.scores.value == pytest.approx([score(GMFM, LOW).value, score(GMFM, HIGH).value])
    assert batch.persons == (["a", "b"] if before else ["row 2", "row 3"])


def test_empty_rows_are_kept_without_an_id_column(write):
    batch = score_file(GMFM, write({f"Item {id}": id for id in IDS}, [{}, LOW, {}, HIGH]))
    assert batch.scores.answered.tolist() == [0, 66, 0, 66]


def test_columns_are_never_matched_by_position(write, tmp_path):
    with pytest.raises(Refusal, match="never by position"):
        score_file(GMFM, write({f"V{n}": id for n, id in enumerate(IDS, 1)}, [LOW, HIGH]))
    (tmp_path / "bare.csv").write_text("\n".join(",".join(form.values()) for form in (LOW, HIGH, LOW)))
    with pytest.raises(Refusal, match=r"No row of bare\.csv names the items"):
        score_file(GMFM, tmp_path / "bare.csv")


def test_percentages_need_all_88_items(write, tmp_path):
    every = {str(n): str(n) for n in range(1, 89)}
    path = write({"id": "id"} | every, [dict.fromkeys(every, "2") | {"id": "a"}, LOW | {"id": "b"}])
    main(["score", "gmfm66", str(path), "--out", str(tmp_path / "s.csv")])
    whole, part = csv.DictReader((tmp_path / "s.csv").read_text("utf-8").splitlines())
    assert (float(whole["percent_total"]), part["percent_total"]) == (pytest.approx(200 / 3), "")
