import csv
import random
from contextlib import suppress
from itertools import product

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

import rasch_desktop
from rasch_desktop import Refusal, Spec
from rasch_desktop.cli import main
from rasch_desktop.formats import delimited
from rasch_desktop.formats.project import Project, load_project, save_project
from rasch_desktop.models.assemble import assemble
from rasch_desktop.models.exclusions import excluding

X = np.random.default_rng(4).binomial(3, 0.5, (6, 2, 4))
CELLS = list(product(range(6), range(2)))
LABELS = "Labels=\n1,Essays\n1-6=Essay\n*\n2,Raters\n1=Ann Lee,,1\n2=R2,,2\n*\n3,Criteria\n1-4\n*\n"
HEAD = "Title=Essays\nFacets=3\nModels=?,?,?,R3\n" + LABELS


def lines(form, separator=","):
    return "".join(
        form.format(n=n + 1, r=r + 1, x=separator.join(map(str, X[n, r]))) + "\n" for n, r in CELLS
    )


PLAIN = HEAD + "Data=\n" + lines("{n},{r},1-4,{x}")


@pytest.fixture
def write(tmp_path):
    def write(text, name="spec.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def rows(path):
    dataset = rasch_desktop.read(path)
    return [tuple(column.text(row) for column in dataset.columns) for row in range(len(dataset))]


EXPECTED = [
    (f"Essay {n + 1}", ("Ann Lee", "R2")[r], str(i + 1), str(X[n, r, i])) for n, r in CELLS for i in range(4)
]
VARIANTS = {
    "plain": PLAIN,
    "windows": "\ufeff; note\r\n" + PLAIN.replace("\n", " ; note\r\n\xa0\r\n") + "\x1a",
    "old mac": PLAIN.replace("\n", "\r"),
    "short keywords": PLAIN.replace("Title", "T")
    .replace("Facets", "FAC ")
    .replace("Models=", "mo = \n")
    .replace("R3\n", "R3\n*\n"),
    "tabs": PLAIN.replace(",", "\t"),
    "blanks": HEAD + "Data=\n" + lines("{n} {r}  1_4a {x}", " "),
    "spreadsheet commas": HEAD + "Data=,,\n" + lines("{n},{r},1-4,{x},,") + ",,,\n*\n",
    "dvalues": HEAD + "Dvalues=3,1-4\nData=\n" + lines("{n},{r},{x}"),
    "dvalues list": HEAD + "Dvalues=\n3,1-4\n*\nData=\n" + lines("{n},{r},{x}"),
    "read past": HEAD + "Entered=1,0,2,3\nData=\n" + lines("{n},junk,{r},1-4,{x}"),
    "labels": HEAD
    + "Delements=2L\nData=\n"
    + lines("{n},<{r}>,1-4,{x}").replace("<1>", "ann lee").replace("<2>", '"R2"'),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_ways_of_writing_the_same_file(write, variant):
    assert rows(write(VARIANTS[variant])) == EXPECTED


def test_files_are_found_by_a_windows_path_in_any_case_and_never_written(write, tmp_path):
    data = lines("{n},{r},1-4,{x}").splitlines()
    write("essay,rater,criteria,ratings\n" + "\n".join(data[:5]), "first part.dat", "utf-16")
    book = openpyxl.Workbook()
    for line in ["; comment", *data[5:]]:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.save(tmp_path / "rest.xlsx")
    write(LABELS, "labels.txt")
    spec = write(
        HEAD.replace(LABELS, "%LABELS.TXT\n")
        + 'Scorefile=scores.txt\nData="C:\\Work\\FIRST PART.DAT" + rest.xlsx'
    )
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert rows(spec) == EXPECTED
    assert "Score file=" in " ".join(rasch_desktop.read(spec).notes)
    assert main(["analyze", str(spec), "--out", str(tmp_path / "rest.xlsx")]) == 2
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_positions_derived_from_other_elements(write):
    text = (
        "Facets=4\nModel=?,?,?,?,R\nDvalues=\n1,$Line\n3,2,$Group\n4,2,2,1\n*\nLabels=\n1,A\n1-9\n*\n"
        "2,B\n1=xF,,2\n2=xM,,1\n*\n3,C\n1=one\n2=two\n*\n4,D\n1=Male\n2=Female\n*\nData=\n1,3\nR2.5,2,4"
    )
    assert rows(write(text)) == [
        ("1", "xF", "two", "Female", "3", "1"),
        ("2", "xM", "one", "Male", "4", "2.5"),
    ]


def test_dropped_observations_are_counted_with_their_reasons(write):
    text = PLAIN.replace("Facets=3", "Facets=3\nMissing=9") + "1,1,1-4,,9,x,7\n7,1,1,2\nR0,1,1,1,1\n"
    notes = rasch_desktop.fit(write(text)).responses.notes[1:]
    reasons = (
        "blank",
        "missing code",
        "not a whole number",
        "labels of Essays",
        "above the top",
        "weight is 0",
    )
    assert [
        reason in note and note.startswith("1 observation")
        for reason, note in zip(reasons, notes, strict=True)
    ] == [True] * 6


def test_keywords_reach_the_settings(write):
    more = "Inter-rater=2,1\nFair score=Zero\nSE=Real\nBias=Difficulty\nUnexpected=2\nXtreme=0.25\n"
    more += "Negative=3\nCenter=1,3Z\nGlabel=\n2,1,Teacher\n*\n"
    spec = Spec.from_json(rasch_desktop.read(write(PLAIN.replace("Models", more + "Models"))).settings)
    assert tuple(vars(spec.raters).values()) == ("Raters", ("Essays",), (), "zero", True, "difficulty", 2)
    assert [(f.positive, f.centred, f.centre_with_extremes) for f in spec.facets.values()] == [
        (True, True, False),
        (True, False, False),
        (False, True, True),
    ]
    assert (spec.extreme_adjustment, spec.facets["Raters"].groups) == (
        0.25,
        {"Ann Lee": "Teacher", "R2": "2"},
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1-6=", "1-2000000000=", "line 6: the range .* 2,000,000,000 elements"),
        ("1,1,1-4", "1,1,1-2000000000", "line 16: the range"),
        ("Models", "Hello=1\n123=4\nModels", "line 4: .*not a Facets keyword"),
        ("Models", "WHexact=No\nModels", "line 3: WHexact=No is not supported"),
        ("Models", "Positive=4\nModels", "line 3: .*number of a facet"),
        ("Models", "%spec.txt\nModels", "line 3: spec.txt includes itself"),
        ("Models", "Data=absent.txt\nModels", "line 3: .*not found"),
        ("?,?,?,R3", "?,?,Q", "line 3: .*3 terms"),
        ("1-4\n*", "1-4", "line 14: .*Is a \\* missing"),
        ("1,1,1-4", "1,1,1-3", "line 16: there are more values"),
        ("1,1,1-4", "1,1-2,1-4", "line 16: only one facet"),
        ("1,1,1-4", "1,Ann,1-4", "line 16: .*Delements"),
    ],
)
def test_a_fault_names_its_line_and_cause(write, old, new, message):
    with pytest.raises(Refusal, match=f"spec.txt, {message}"):
        rasch_desktop.read(write(PLAIN.replace(old, new, 1)))


def test_a_damaged_file_is_read_or_refused(write):
    rng, read = random.Random(0), 0
    pieces = [
        *',=;*"\n\t%#?-0R²',
        "",
        "1-2000000000",
        "9" * 30,
        "1e999",
        "nan",
        "\nData=",
        "\nDvalues=3,",
        "$Group",
        "$Line",
    ]
    pieces += [
        "\nEntered=1,1,0\n",
        "\nRating=R3,R\n1=,1,A\n*\n",
        "\nUmean=",
        "\nFacets=",
        "\nLabels=\n",
        ",A",
        ",G",
        ",,,,2",
    ]
    for _ in range(600):
        text = rng.choice(list(VARIANTS.values()))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(8, 200)
            text = text[:at] + rng.choice(pieces) + text[at + rng.choice([0, 0, 1, 5]) :]
        with suppress(Refusal):
            if (dataset := rasch_desktop.read(write(text))).settings:
                read += bool(assemble(dataset, Spec.from_json(dataset.settings)))
    assert read > 50


def same_measures(first, second):
    for ours, theirs in zip(first.responses.measured, second.responses.measured, strict=True):
        for part in ("measure", "se"):
            if part == "measure" or first.responses.statements:
                assert_allclose(
                    getattr(second.facets[theirs], part), getattr(first.facets[ours], part), atol=1e-5
                )
    assert second.loglik == pytest.approx(first.loglik)
    assert second.free_parameters == 0
    assert second.scale == first.scale


@pytest.mark.parametrize(
    "models", ["?,?,?,R3", "?,#,?,R3,2", "?,?,1,D2\n?,?,2,B3\n?,?,?,R\nUmean=50,10\nPositive=2"]
)
def test_an_anchor_file_reproduces_the_analysis(write, tmp_path, models):
    source = write(
        PLAIN.replace("?,?,?,R3", models).replace("1-6=", "1-7=") + "7,1,1-4,0,0,0,0\n9,1,1,1\nR2,1,1,1,1"
    )
    first = rasch_desktop.fit(source)
    first = rasch_desktop.fit(source, excluding(first.spec, first.responses, [5]))
    rasch_desktop.write_anchor_file(first, source, tmp_path / "anchors.txt")
    second = rasch_desktop.fit(tmp_path / "anchors.txt")
    same_measures(first, second)
    assert second.spec.facets["Raters"].groups == first.spec.facets["Raters"].groups


@pytest.mark.parametrize("model", ["rsm", "pcm"])
def test_an_anchor_file_from_a_table_with_an_unused_category(write, tmp_path, model):
    scores = np.where(X == 3, 5, X + 1)
    source = write(
        "id,rater,a,b,c,d\n"
        + "".join(f'"p,{n}",r{r},{",".join(map(str, scores[n, r]))}\n' for n, r in CELLS),
        "t.csv",
    )
    first = rasch_desktop.fit(source, id="id", facets="rater", model=model, method="jmle")
    rasch_desktop.write_anchor_file(first, source, tmp_path / "anchors.txt")
    same_measures(first, rasch_desktop.fit(tmp_path / "anchors.txt"))


def test_the_command_line(write, tmp_path, capsys):
    files = ["--score-file", str(tmp_path / "scores.csv"), "--anchor-file", str(tmp_path / "anchors.txt")]
    assert (
        main(["analyze", str(write(PLAIN)), "--out", str(tmp_path / "out"), "--only", "summary", *files]) == 0
    )
    assert "estimated by JMLE" in "".join(capsys.readouterr())
    scores = list(csv.DictReader((tmp_path / "scores.csv").read_text().splitlines()))
    assert [row["facet"] for row in scores] == ["Essays"] * 6 + ["Raters"] * 2 + ["Criteria"] * 4
    again = rasch_desktop.fit(tmp_path / "anchors.txt")
    assert_allclose([float(row["measure"]) for row in scores[:6]], again.persons.measure, atol=1e-8)


def test_a_project_keeps_the_statements(write, tmp_path):
    dataset = rasch_desktop.read(write(PLAIN.replace("?,?,?,R3", "?,#,?,S,2\nRating=S,R3\n0=low\n*")))
    fit = rasch_desktop.fit(dataset)
    save_project(Project(dataset, fit.spec, fit), tmp_path / "p.rasch")
    loaded = load_project(tmp_path / "p.rasch")
    assert (loaded.spec, loaded.fit.responses.category_labels) == (fit.spec, fit.responses.category_labels)


@pytest.mark.parametrize("variant", VARIANTS)
def test_runs_of_plain_lines_read_as_they_do_singly(write, monkeypatch, variant):
    path = write(VARIANTS[variant])
    numbers = rasch_desktop.read(path).lines.tolist()
    monkeypatch.setattr(delimited, "_PIECE", 25)
    assert rows(path) == EXPECTED
    assert rasch_desktop.read(path).lines.tolist() == numbers


@pytest.mark.parametrize("separator", [",", " , ", "\t", "   "])
def test_a_data_file_of_numbers_alone_keeps_its_line_numbers(write, monkeypatch, separator):
    monkeypatch.setattr(delimited, "_PIECE", 40)
    data, spec = lines(" {n},{r},1-4,{x} ").replace(",", separator), write(HEAD + "Data=data.txt")
    write(data, "data.txt")
    assert rows(spec) == EXPECTED
    write(data + "1,1\n" + data, "data.txt")
    with pytest.raises(Refusal, match=r"data\.txt, line 13: a data line needs 3 elements"):
        rasch_desktop.read(spec)
