"""From a file to its results: each untidy file gives those of the clean one, or a message that names the cause."""

import errno
import os
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from rasch_desktop import api
from rasch_desktop.cli import main

ITEMS = [f"q{i}" for i in range(1, 7)]


def simulated(persons, items, top, seed=0):
    rng = np.random.default_rng(seed)
    logit = rng.normal(size=(persons, 1)) + np.linspace(-0.7, 0.7, items)
    scores = rng.binomial(top, 1 / (1 + np.exp(-logit)))
    frame = pd.DataFrame(scores, columns=[f"q{i + 1}" for i in range(items)])
    frame.insert(0, "id", [f"{n:04}" for n in range(persons)])
    return frame


@pytest.fixture
def clean():
    return simulated(120, 6, 4).astype(object)


@pytest.fixture
def save(tmp_path):
    def save(frame, before="", encoding="utf-8", **options):
        (tmp_path / "data.csv").write_bytes((before + frame.to_csv(index=False, **options)).encode(encoding))
        return tmp_path / "data.csv"

    return save


def assert_alike(data, clean, **options):
    one, other = api.fit(data, model="pcm", **options), api.fit(clean, model="pcm")
    for id, name in (("persons", "measure"), ("items", "measure"), ("thresholds", "threshold")):
        np.testing.assert_allclose(api.table(one, id)[name], api.table(other, id)[name], atol=1e-9)
    return one


def recoded(frame, codes):
    return frame.assign(**{item: [codes[k] for k in frame[item]] for item in ITEMS})


def remarks(fit, id):
    return [" ".join(map(str, row)) for row in api.table(fit, id).to_numpy()]


@pytest.mark.parametrize(
    "how",
    [
        {"sep": ";", "decimal": ",", "encoding": "cp1252"},
        {"sep": "\t", "encoding": "utf-16", "lineterminator": "\r\n"},
        {"encoding": "utf-8-sig", "lineterminator": "\r"},
        {"sep": ";", "before": "sep=;\n"},
        {"before": "Mobility, spring 2024\n\n"},
    ],
)
def test_ways_of_saving(clean, save, how):
    data = clean.astype(dict.fromkeys(ITEMS, float)).assign(id=clean.id + " Müller")
    assert assert_alike(save(data, **how), clean).responses.persons.labels[1] == "0001 Müller"


@pytest.mark.parametrize(
    ("computer", "encoding", "name"),
    [
        ("UTF-8", "cp1252", "Größe der Stufen überwinden"),
        ("cp1252", "cp1252", "Niño"),
        ("cp1250", "cp1250", "Wiśniewski"),
        ("cp1251", "cp1251", "Иванова"),
        ("cp1251", "utf-8", "Иванова"),
        ("cp1253", "cp1253", "Γιώργος"),
        ("cp1254", "cp1254", "Doğan"),
        ("cp932", "cp932", "山田さとう"),
        ("cp936", "gb18030", "张伟"),
        ("cp949", "cp949", "김민수"),
    ],
)
def test_the_code_page_of_the_computer(clean, save, monkeypatch, computer, encoding, name):
    monkeypatch.setattr("locale.getencoding", lambda: computer)
    assert api.read(save(clean.rename(columns={"q1": name}), encoding=encoding)).columns[1].name == name


def test_an_untidy_workbook(clean, tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "About this study"
    sheet = book.create_sheet("Data")
    for row in ([None, "Mobility"], [], [None, " ID ", None, *(f" {item.upper()}" for item in ITEMS)]):
        sheet.append(row)
    for n, (_, *answers) in enumerate(clean.to_numpy().tolist()):
        sheet.append([None, n, None, *answers])
        sheet.cell(sheet.max_row, 2).number_format = "0000"
        if n == 50:
            sheet.append([])
    book.save(tmp_path / "data.xlsx")
    assert list(assert_alike(tmp_path / "data.xlsx", clean).responses.persons.labels) == list(clean.id)


@pytest.mark.parametrize(
    "codes",
    ["1 2 3 4 5", "-2 -1 0 1 2", "0 25 50 75 100", "1 1.5 2 2.5 3", "None Mild Moderate Severe Extreme"],
)
def test_codes(clean, save, codes):
    fit = assert_alike(save(recoded(clean, codes.split())), clean)
    assert api.table(fit, "categories").code.tolist()[:5] == codes.split()


def test_words_in_any_case_and_unknown_words(clean, save):
    data = recoded(clean, words := ["Grim", "Dull", "Able", "Fine", "Best"])
    data.loc[::2, "q2"] = " " + data.q2.str.upper()
    with pytest.raises(api.Refusal, match="--order"):
        api.fit(save(data))
    assert_alike(save(data), clean, orders=[words])


@pytest.mark.parametrize("code", ["NA", "NT", ".", 9, 99, -9, 999])
def test_missing_codes(clean, save, code):
    data = clean.copy()
    data.loc[:9, "q2"], clean.loc[:9, "q2"] = code, None
    assert any(f"“{code}”" in note for note in assert_alike(save(data), clean).responses.notes)


def test_declared_missing_values(clean, tmp_path):
    data = clean.astype(dict.fromkeys(ITEMS, float))
    data.loc[:9, "q2"], clean.loc[:9, "q2"] = 5, None
    pyreadstat.write_sav(data, tmp_path / "data.sav", missing_ranges={"q2": [5]})
    assert_alike(tmp_path / "data.sav", clean)


@pytest.mark.parametrize(("top", "stray"), [(7, 9), (4, 33), (4, "two")])
def test_a_doubtful_cell_is_named(save, tmp_path, capsys, top, stray):
    data = simulated(120, 6, top).astype(object)
    data.loc[10, "q3"] = stray
    assert main(["analyze", str(save(data)), "--out", str(tmp_path / "out")]) == 2
    message = capsys.readouterr().err
    assert "column q3, row 12" in message and f"--missing {stray}" in message


@pytest.mark.parametrize(
    "names",
    [
        "id age sex date total",
        "Probandennummer Alter Geschlecht Testdatum Gesamtwert",
        "N°_patient Âge Genre Date_de_visite Somme",
        "Número_de_paciente Edad Género Fecha Suma",
        "Codice_paziente Età Sesso Data Totale",
        "Participante Idade Sexo Data_de_nascimento Soma",
        "Deelnemer Leeftijd Geslacht Geboortedatum Totaal",
        "Löpnummer Ålder Kön Datum Totalpoäng",
    ],
)
def test_background_columns_are_not_items(clean, save, names):
    id, age, sex, date, total = names.split()
    n = np.arange(len(clean))
    background = {age: 6 + n % 5, sex: n % 2 + 1, id: clean.id, date: 20240301 + n % 9, total: n % 11}
    items = clean[ITEMS].set_axis(["walk", "run", "hop", "skip", "climb", "swim"], axis=1)
    fit = assert_alike(save(pd.concat([pd.DataFrame(background), items], axis=1)), clean)
    assert fit.responses.persons.labels[7] == "0007" and list(fit.responses.groups) == [age, sex]


def test_repeated_ids_and_headers(clean, save):
    path = save(clean.assign(id=["a", *clean.id[1:-1], "a"]).rename(columns={"q2": "q1"}))
    assert_alike(path, clean)
    decisions = " ".join(api.prepare(api.read(path))[2])
    assert "q1 (2)" in decisions and "a in rows 2 and 121" in decisions


def test_long_form_with_and_without_raters(clean, save):
    assert_alike(save(clean.melt("id", var_name="item", value_name="response")), clean)
    rated = pd.concat([clean.assign(rater="A"), simulated(120, 6, 4, 1).assign(rater="B")])
    long = rated.melt(["id", "rater"], var_name="item", value_name="response")
    assert assert_alike(save(long), rated).responses.facets[2].name == "rater"


def test_empty_single_and_extreme_persons_are_marked(clean, save):
    clean.loc[0, ITEMS], clean.loc[1, ITEMS[1:]], clean.loc[2, ITEMS] = None, None, 4
    rows = remarks(api.fit(save(clean)), "persons")
    assert len(rows) == 120 and "no answers" in rows[0] and "one answer" in rows[1] and "highest" in rows[2]


def test_empty_and_constant_items_are_marked(clean, save):
    fit = api.fit(save(clean.assign(q7=None, q8=2)), model="pcm")
    expected = api.table(api.fit(clean, model="pcm"), "items").measure
    np.testing.assert_allclose(api.table(fit, "items").measure[:6], expected, atol=1e-9)
    assert "no answers" in remarks(fit, "items")[6] and "not estimable" in remarks(fit, "items")[7]


@pytest.mark.parametrize(
    ("unused", "first", "last"),
    [({0: 1}, "1 | 2", "3 | 4"), ({2: 1}, "0 | 1", "3 | 4"), ({4: 3}, "0 | 1", "2 | 3")],
)
def test_unused_categories(clean, save, unused, first, last):
    data = clean.assign(q1=clean.q1.replace(unused), q6=(clean.q6 > 1).astype(int))
    table = api.table(api.fit(save(data), model="pcm"), "thresholds")
    assert table.between[table["item"] == "q1"].iloc[[0, -1]].tolist() == [first, last]
    assert (table["item"] == "q6").sum() == 1 and table.threshold.abs().max() < 6


def test_a_reversed_item(clean, save):
    path = save(clean.assign(q3=4 - clean.q3))
    assert ["reverse" in row for row in remarks(api.fit(path), "items")] == [item == "q3" for item in ITEMS]
    assert_alike(path, clean, reverse="q3")


def test_a_sparse_bank_takes_little_memory(save):
    long = simulated(1500, 600, 1).melt("id", var_name="item", value_name="response")
    rank = np.random.default_rng(1).random((600, 1500)).argsort(0)
    path = save(long[rank.ravel() < 60])
    tracemalloc.start()
    try:
        fit, peak = api.fit(path), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(fit.responses.score) == 90_000 and peak < 300e6
    order = [int(item[1:]) for item in fit.responses.items.labels]
    assert np.corrcoef(fit.items.measure, order)[0, 1] < -0.85


def test_1300_items_answered_by_everyone(save):
    fit = api.fit(save(simulated(150, 1300, 1)))
    assert np.isfinite(fit.items.se).all() and np.corrcoef(fit.items.measure, np.arange(1300))[0, 1] < -0.85


def test_groups_that_share_nothing(clean, save):
    clean.loc[:59, ITEMS[:3]], clean.loc[60:, ITEMS[3:]] = None, None
    with pytest.raises(api.Refusal, match=r"(?is)q1.*q4.*anchor|q4.*q1.*anchor"):
        api.fit(save(clean))


def test_an_item_that_is_constant_in_one_group(clean, save):
    data = clean.assign(sex=["F", "M"] * 60)
    data.loc[::2, "q1"] = 0
    table = api.table(api.fit(save(data)), "dif_contrasts")
    assert table.remark[0] == "all answers at one end for F"
    assert table.contrast.isna().tolist() == [item == "q1" for item in ITEMS]


def test_labels_stay_text(clean, save, tmp_path):
    names = ["=1+1", "<b>", "R&D", "score <5 and >2", "Ходьба", "歩く"]
    fit = api.fit(save(clean.set_axis(["id", *names], axis=1)))
    api.write_report(fit, tmp_path / "report.xlsx", only="items")
    cells = [
        cell for sheet in openpyxl.load_workbook(tmp_path / "report.xlsx") for row in sheet for cell in row
    ]
    assert {cell.value for cell in cells if cell.data_type == "s"} >= set(names)
    api.save_figure(fit, "item_map", tmp_path / "map.svg")
    assert "R&amp;D" in (tmp_path / "map.svg").read_text("utf-8")


@pytest.mark.parametrize(
    "content", [b"", b"id,q1,q2\na,1,0\nb,1", b"%PDF-1.7", b"PK\x03\x04cut", b"$FL2@(#) cut"]
)
def test_a_bad_file_leaves_the_report_alone(tmp_path, capsys, content):
    (tmp_path / "data.csv").write_bytes(content)
    (report := tmp_path / "report.xlsx").write_bytes(b"earlier")
    assert main(["analyze", str(tmp_path / "data.csv"), "--out", str(report)]) == 2
    assert "data.csv" in capsys.readouterr().err and report.read_bytes() == b"earlier"


@pytest.mark.parametrize(
    ("owner", "step", "code"), [(os, "replace", errno.EACCES), (zipfile.ZipFile, "writestr", errno.ENOSPC)]
)
def test_a_locked_report_and_a_full_disk(clean, tmp_path, monkeypatch, owner, step, code):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    (report := tmp_path / "report.xlsx").write_bytes(b"earlier")
    monkeypatch.setattr(owner, step, fail)
    with pytest.raises(api.Refusal, match=r"report\.xlsx"):
        api.write_report(api.fit(clean), report, only="items")
    assert report.read_bytes() == b"earlier" and list(tmp_path.iterdir()) == [report]
