import random
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rasch_desktop as rd
from rasch_desktop import api
from rasch_desktop.cli import main
from rasch_desktop.errors import Refusal
from rasch_desktop.models.exclusions import excluding
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.catalogue import outputs, result

RNG = np.random.default_rng(4)
SCORES = np.clip(np.round(RNG.normal(1, 0.8, (80, 1)) + RNG.normal(0, 0.8, (80, 6))), 0, 2).astype(int)
SCORES[0], SCORES[1] = 0, 2


def lines(scores=SCORES, codes="012"):
    return [f"{''.join(codes[x] for x in row)} {'MF'[n % 2]}{n + 1:03}" for n, row in enumerate(scores)]


@pytest.fixture
def control(tmp_path):
    def write(*keywords, data=None, items=6, labels=()):
        head = [f"NI={items}", "ITEM1=1", f"NAME1={items + 2}", "CODES=012"]
        path = tmp_path / "control.txt"
        body = [*head, *keywords, "&END", *labels, "END NAMES", *(lines() if data is None else data)]
        path.write_text("\n".join(body), "utf-8")
        return path

    return write


def scored(path):
    responses = api.prepare(rd.read(path))[0]
    found = np.full((len(responses.persons), len(responses.items)), -1)
    found[responses.persons.element, responses.items.element] = responses.score
    return found


def same(one, other, table, columns=("measure", "se"), rows=slice(None), others=slice(None)):
    found, expected = (rd.table(fit, table)[list(columns)].to_numpy(float) for fit in (one, other))
    assert_allclose(found[rows], expected[others], atol=2e-4)


def test_loose_syntax(tmp_path):
    (tmp_path / "Part One.dat").write_text("\r\n".join(["; a remark", *lines()[:30], ""]) + "\r\n\x1a")
    (tmp_path / "two.dat").write_text("\n".join(lines()[30:]))
    (tmp_path / "more.txt").write_text("xw = 1\nnamlen=4")
    (tmp_path / "loose.con").write_text(
        "; remark\n &inst\n title='It is+\n + long'\n ni = 2*3, ; six\nItem1\t=\t1\nNAME1=10-2\ncod=0+\n+12\n"
        'spfile=more.txt\nTFILE=*\n17.1\n*;\nda="C:\\old\\PART ONE.DAT+two.dat"\nifile=C:\\x\\i.txt\nlconv=.1\n'
        "@SEX=$S1W1\n@KIND=1W1\nDPF=@KIND\nDIF=$S2E3\nMODELS=R\nCUTLO=0\n&end\nfirst ; remark\n%second\nfirst"
    )
    dataset = rd.read(tmp_path / "loose.con")
    assert_array_equal(scored(tmp_path / "loose.con"), SCORES)
    assert list(dataset.by_name)[:7] == [
        "Person",
        "Sex",
        "Label $S2E3",
        "first [1]",
        "%second",
        "first [3]",
        "I0004",
    ]
    notes = " ".join(dataset.notes)
    assert all(text in notes for text in ("It is long", "JMLE", "TFILE=, IFILE=", "short of it): LCONV="))
    fit = rd.fit(dataset)
    assert (fit.spec.model, fit.spec.method, fit.person_estimator) == ("rsm", "jmle", "ml")
    assert fit.responses.groups["Sex"].texts == ("M", "F")


@pytest.mark.parametrize(
    ("keywords", "codes", "expected"),
    [
        (["NEWSCORE=210"], "012", 2 - SCORES),
        (["NEWSCORE=011", "RESCORE=110"], "012", np.where(np.arange(6) < 2, SCORES > 0, SCORES)),
        (["NEWSCORE=210", "RESCORE=*", "6 1", "*"], "012", np.where(np.arange(6) == 5, 2 - SCORES, SCORES)),
        (
            ["IREFER=AABBBC", "IVALUEA=210", "ivalueb=0*1"],
            "012",
            np.hstack([2 - SCORES[:, :2], np.array([0, -1, 1])[SCORES[:, 2:5]], SCORES[:, 5:]]),
        ),
        (["CODES=12"], "012", SCORES - 1),
        (["CODES=12", "MISSCORE=0"], "x12", SCORES),
        (["CODES=135"], "135", 2 * SCORES),
        (["CODES=135", "STKEEP=No"], "135", SCORES),
        (["CODES=abc", "KEY1=abcabc"], "abc", np.arange(6) % 3 == SCORES),
        (["CODES=ab", "KEY1=aaaaaa"], "abc", np.array([1, 0, -1])[SCORES]),
        (["CODES=ab", "KEY1=aaaaaa", "MISSING=0"], "abc", SCORES == 0),
        (["CODES=aAb", "KEY1=aaaaaa"], "aAb", SCORES == 0),
        (["CODES=abc", "KEY1=bbbbbb", "KEY2=cccccc"], "abc", SCORES),
        (
            ["CODES=abc", "KEY1=bbbbbb", "KEY2=c*****", "KEYSCR=11"],
            "abc",
            (SCORES == 1) | (SCORES * (np.arange(6) == 0) == 2),
        ),
        (["KEY1=22", "RESCORE=110000", "ISGROUPS=0"], "012", np.where(np.arange(6) < 2, SCORES == 2, SCORES)),
        (["XWIDE=2", 'CODES=" 91011"', "NAME1=14"], [" 9", "10", "11"], SCORES),
    ],
)
def test_scoring(control, keywords, codes, expected):
    assert_array_equal(scored(control(*keywords, data=lines(codes=codes))), expected)


def test_raw_scores_are_the_codes(control):
    fit = rd.fit(control("CODES=123", data=lines(codes="123")))
    assert_array_equal(rd.table(fit, "persons").score, SCORES.sum(1) + 6)


@pytest.mark.parametrize("label", ["José ", "José"])
def test_accents_counted_as_characters_or_bytes(control, label):
    data = [(label if n % 3 else "Anne ") + line[:6] for n, line in enumerate(lines())]
    path = control("ITEM1=6", "NAME1=1", data=data)
    assert_array_equal(scored(path), SCORES)
    assert rd.read(path).columns[0].text(1) == "José [2]"


@pytest.mark.parametrize(
    ("value", "model", "scales"),
    [
        ("0", "pcm", [0, 1, 2, 3, 4, 5]),
        ("AA0BB0", "grouped", [0, 0, 1, 2, 2, 3]),
        ("*\n1-4 X\n5-6 Y\n*", "grouped", [0, 0, 0, 0, 1, 1]),
    ],
)
def test_groups(control, value, model, scales):
    fit = rd.fit(control(f"GROUPS={value}"))
    assert (fit.spec.model, fit.rating_scale.tolist()) == (model, scales)


def test_deleting_is_like_leaving_out(control):
    expected = rd.fit(control(data=lines(SCORES[10:, [0, 1, 3, 5]]), items=4))
    for keywords in (
        ["IDELETE=3,5", "PDELETE=+11-9999"],
        ["IDFILE=*\n3-5 why\n+4\n*", "PDFILE=*\n1-10\n*", "IAFILE=*\n3 9\n*"],
    ):
        fit = rd.fit(control(*keywords))
        same(fit, expected, "items")
        same(fit, expected, "persons", rows=slice(10, None))


FIT = ("measure", "se", "infit", "infit_z", "outfit", "outfit_z", "count", "score", "point_measure")


@pytest.mark.parametrize("groups", ["ISGROUPS=", "ISGROUPS=0", "UPMEAN=5"])
def test_weights_are_replications(control, groups):
    weighted = rd.fit(control(groups, "IWEIGHT=*\n2 3\n*", "PWEIGHT=*\n1-20 2\n*"))
    copies = np.vstack([SCORES, SCORES[:20]])[:, [0, 1, 2, 3, 4, 5, 1, 1]]
    replicated = rd.fit(control(groups, data=lines(copies), items=8))
    same(weighted, replicated, "items", FIT, others=slice(6))
    same(weighted, replicated, "persons", FIT, others=slice(80))
    same(weighted, replicated, "thresholds", ("threshold", "se"), others=slice(12))


def test_zero_weights_are_measured_without_influence(control):
    weighted = rd.fit(control("IWEIGHT=*\n6 0\n*", "PWEIGHT=*\n71-80 0\n*"))
    without = rd.fit(control("IDELETE=6", "PDELETE=71-80"))
    same(weighted, without, "items", FIT, rows=slice(5))
    same(weighted, without, "persons", FIT, slice(70), slice(70))
    persons, steps = rd.table(without, "persons"), rd.table(without, "categories").andrich
    held = f"SAFILE=*\n1 {steps[1]}\n2 {steps[2]}\n*"
    items = "".join(f"{n} {value}\n" for n, value in enumerate(rd.table(without, "items").measure, 1))
    same(weighted, rd.fit(control("IDELETE=6", held, f"IAFILE=*\n{items}*")), "persons", FIT)
    regular = np.flatnonzero(without.persons.regular)
    anchors = "".join(f"{n + 1} {persons.measure[n]}\n" for n in regular)
    kept = "PDELETE=" + ",".join(f"+{n + 1}" for n in regular)
    same(weighted, rd.fit(control(held, kept, f"PAFILE=*\n{anchors}*")), "items", FIT[:6])
    analysis = Analysis(weighted)
    assert all(result(analysis, output.id).title for output in outputs(analysis))


@pytest.mark.parametrize("weight", [0, 0.5, 3])
def test_weighted_items_keep_the_ends_at_0_and_100(control, weight):
    data = lines(np.vstack([SCORES, [0] * 6, [2] * 6]))
    fit = rd.fit(control(f"IWEIGHT=*\n2 {weight}\n*", data=data), scaling=rd.Scaling("0-100"))
    assert rd.table(fit, "persons").measure[-2:].tolist() == pytest.approx([0, 100], abs=1e-4)


def test_weights_from_the_label(control):
    data = [f"{line} {1 + n % 2}" for n, line in enumerate(lines())]
    fit = rd.fit(control("PWEIGHT=$S6W1", data=data))
    assert fit.responses.persons.weights[:3].tolist() == [1, 2, 1]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ("CUTLO=-2", "line 5: CUTLO=-2 is not supported"),
        ("FORMAT=(6A1)", "line 5: FORMAT"),
        ("MODELS=RRSRRR", "line 5: MODELS"),
        ("PSELECT=M", "line 5: PSELECT"),
        ("SLOPE=2", "line 5: SLOPE= is not a keyword"),
        ("NAME=3", "line 5: NAME= could stand for"),
        ("NI=6, XWIDE=2", "line 5: each keyword"),
        ("STBIAS=Y\nIAFILE=*\n1 0\n*", "line 5: STBIAS= is not supported together"),
        ("SAFILE=*\n1 -1\n*", "line 6: .*Partly anchored"),
        ("SAFILE=*\n2 1\n*", "line 6: .*Partly anchored"),
        ("IAFILE=*\n7 1\n*", "line 6: there is no entry 7"),
        ("IAFILE=*\n1 1,5\n*", "line 6: .*decimal point"),
        ("IAFILE=absent.txt", "line 5: .*not found"),
        ("IWEIGHT=*\n1 -1\n*", "line 5: IWEIGHT"),
        ("NEWSCORE=01", "line 5: NEWSCORE= has 2 values"),
        ("CODES=ABC", "line 5: CODES= has no numbers"),
        ("KEY1=12", "line 5: KEY1= gives item 3 no right answer"),
        ("ISGROUPS=AB", "line 5: ISGROUPS= has 2 entries"),
        ("USCALE=-1", "line 5: USCALE"),
        ("DATA=control.txt", "line 5: DATA= names a file, but data also follow"),
        ("NI=2000000000", "line 5: NI= must be a whole number"),
        ("NI=20000", "line 5: NI= and ITEM1="),
        ("XWIDE=2000000000", "line 5: XWIDE"),
        ("ITEM1=1e300*1e300", "line 5: .*should be a number"),
        ("PDELETE=1-2000000000", "line 5: there is no entry"),
        ("SPFILE=control.txt", "line 5: control.txt includes itself"),
    ],
)
def test_refused_with_the_line_and_little_memory(control, keywords, message):
    rd.read(control())  # So that imports are not counted.
    path = control(keywords)
    tracemalloc.start()
    try:
        with pytest.raises(Refusal, match=f"control.txt, {message}"):
            rd.read(path)
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_named_paths_are_never_written(control, tmp_path, capsys):
    (tmp_path / "items.csv").write_text("\n".join(lines()))
    path = control("DATA=items.csv", "IFILE=named.xlsx", "PFILE=w-pfile.txt", data=[])
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    report = ["--out", str(tmp_path / "report"), "--only", "items"]
    for options in (
        *(["--out", str(tmp_path / name)] for name in ("items.csv", "named.xlsx", "control.txt", ".")),
        *([*report, "--winsteps", str(tmp_path / name)] for name in ("control.txt", "w.txt")),
    ):
        assert main(["analyze", str(path), *options])
        assert "another name" in capsys.readouterr().err
    assert not main(["analyze", str(path), *report])
    assert {each: each.read_bytes() for each in tmp_path.iterdir() if each.is_file()} == before


@pytest.mark.parametrize("seed", range(4))
def test_damaged_files_are_read_or_refused(control, seed):
    rng = random.Random(seed)
    sound = [
        "ISGROUPS=AA00BB", "IAFILE=*\n1 .5\n*", "PAFILE=*\n3-4 1\n*", "SAITEM=Y\nSAFILE=*\n1 0 0\n1 1 -1\n1 2 1\n*",
        "IDELETE=2", "PDFILE=*\n5-9\n*", "IWEIGHT=*\n3 2\n4 0\n*", "PWEIGHT=$S4W1", "USCALE=2", "UPMEAN=1", "STKEEP=N",
        "NEWSCORE=021", "RESCORE=101010", "KEY1=012012", "KEY2=120120\nKEYSCR=12", "IREFER=ABABAB\nIVALUEA=210",
        "CLFILE=*\n0 no\n1+1 some\n2%2 all\n*", "@G=$S1W1\nDIF=@G+2-3", "MISSCORE=0", "XWIDE=1", "EXTRSC=.5",
    ]  # fmt: skip
    noise = [*"*;=+-\"'&@$%0129 ,.\n\t\x1a\0é²٣", "99999999999", "&END", "END NAMES", "1e999", ""]
    outcomes = set()
    for _ in range(150):
        path = control(*rng.sample(sound, rng.randint(0, 5)), data=lines()[:25])
        text = path.read_text("utf-8")
        for _ in range(rng.randint(0, 3)):
            at = rng.randrange(text.find("END NAMES") + 30)
            text = text[:at] + rng.choice(noise) + text[at + rng.randint(0, 2) :]
        path.write_text(text, "utf-8")
        try:
            outcomes.add(rd.fit(path).converged)
        except Refusal:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_weights_stay_with_their_items_through_revisions(control):
    path = control("IWEIGHT=*\n3 2\n*")
    fit = rd.fit(path, revisions=[rd.Revision.drop("I0001")])
    assert fit.responses.items.weights.tolist() == [1, 2, 1, 1, 1]
    with pytest.raises(Refusal, match="different weights"):
        rd.fit(path, revisions=[rd.Revision.subtest("I0002", "I0003")])
    excluded = excluding(fit.spec, fit.responses, [12])
    assert len(rd.fit(path, excluded).responses.weight) == 80 * 5 - 1


def test_thresholds_of_winsteps_for_an_unobserved_category(control):
    data = lines(codes="013")
    free = rd.fit(control("CODES=0123", data=data))
    first = rd.table(free, "categories").andrich[1]
    held = rd.fit(control("CODES=0123", f"SAFILE=*\n0 0\n1 {first}\n2 39.5\n3 {-39.5 - first}\n*", data=data))
    same(held, free, "persons")


def test_category_labels(control):
    path = control("NEWSCORE=011", "CLFILE=*\n0 No\n1 Some\n2 All\n*", "CFILE=*\n2%0 Never\n*")
    labels = rd.fit(path).spec.layout.labels
    assert (labels["I0001"], labels["I0002"]["0"]) == ({"0": "No", "1": "Some / All"}, "Never")
