"""Write whichever samples of the project format are lacking: python -m tests.formats.project_samples

All data are simulated. A sample that has been released is never written again.
"""

import tempfile
from dataclasses import replace
from functools import partial
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd

from rasch_desktop import api
from rasch_desktop.data.dataset import Column, Dataset
from rasch_desktop.data.layout import Coding, Layout, Role
from rasch_desktop.estimation.estimate import estimate
from rasch_desktop.formats.project import FORMAT, SUFFIX, Project, save_project
from rasch_desktop.models.assemble import assemble
from rasch_desktop.models.partial_credit import PartialCredit
from rasch_desktop.models.revisions.revision import STATISTICS, Revision, Rule
from rasch_desktop.models.spec import (
    Anchors,
    Exclusion,
    FacetSettings,
    GroupAnchor,
    RaterOptions,
    Scaling,
    Spec,
)
from rasch_desktop.results.history import History

SAMPLES = Path(__file__).parent / "samples"
ITEMS = ("walk", "=climb", "läuft", "rest")
CODES = ("never", "sometimes", "often")


def draw(persons, items, categories=3):
    rng = np.random.default_rng(1)
    steps = np.linspace(-0.6, 0.6, items)[:, None] + np.linspace(-0.7, 0.7, categories - 1) * (categories > 2)
    truth = PartialCredit.from_thresholds(steps)
    return truth.draw(rng.normal(0, 1.3, (persons, 1)), np.arange(items), rng).astype(int)


def table(persons, items, categories=3):
    frame = pd.DataFrame(draw(persons, items, categories), columns=[f"q{i + 1}" for i in range(items)])
    return frame.assign(id=[f"p{n}" for n in range(persons)])


def fitted(dataset, **options):
    fit = api.fit(dataset, **options)
    return Project(dataset, fit.spec, fit)


def from_files(**texts):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in texts.items():
            Path(folder, f"{name}.txt").write_text(text)
        return api.read(Path(folder, "main.txt"))


def sample_project():
    """80 persons, with a group, labels, missing codes, a reversed item, an anchor and a history."""
    answers = draw(80, 4)
    answers[:, 3] = 2 - answers[:, 3]
    answers[np.random.default_rng(2).random(answers.shape) < 0.05] = 3
    columns = (
        Column("id", tuple(f"{n:03}" for n in range(80)), np.arange(80), role=Role.PERSON),
        Column("ward", ("n", "s"), np.arange(80) % 2, "Ward of admission", value_labels={"n": "North"}),
        *(
            Column(name, (*CODES, "n/a"), answers[:, i].copy(), missing=("n/a",))
            for i, name in enumerate(ITEMS)
        ),
    )
    dataset = Dataset("Simulated sample", columns, np.arange(80) + 2, ("These data are simulated.",))
    unedited = replace(dataset, columns=(*columns[:-1], replace(columns[-1], index=answers[::-1, 3].copy())))
    layout = Layout(
        {"id": Role.PERSON, "ward": Role.GROUP, **dict.fromkeys(ITEMS, Role.ITEM)},
        dict.fromkeys(ITEMS, Coding(CODES)),
        missing=("n/a",),
        reversed_items=("rest",),
        item_missing={"walk": ("unable",)},
        kept=("often",),
        labels={"walk": {"never": "Not once"}},
    )
    spec = Spec(layout, "pcm", "cml", anchors=Anchors({"walk": 45.0}), scaling=Scaling("custom", 50.0, 10.0))
    history = History().reaching(unedited, Spec(layout, "rsm")).reaching(dataset, spec)
    return Project(dataset, spec, estimate(assemble(dataset, spec), spec), history.noted(0, "A first look."))


def multiple_choice():
    """With elements of every status but anchored."""
    right = draw(60, 6, 2)
    right[0], right[1] = 0, 1
    rows = [f"p{n},{','.join('A' if r else 'BC'[n % 2] for r in row)}" for n, row in enumerate(right)]
    dataset = from_files(main="\n".join(["id,a,b,c,d,e,f", "KEY,A,A,A,A,A,A", *rows, "late,A,B,,,,\n"]))
    options = {"bias_correction": True, "extreme_adjustment": 0.5, "scaling": Scaling("0-100")}
    return fitted(dataset, model="rasch", method="jmle", blanks_wrong=True, **options)


def unmeasured():
    frame = table(60, 5).astype(object).assign(q6=None)
    frame.iloc[0, :5] = None
    scaling, items = Scaling(centre="persons"), [f"q{i + 1}" for i in range(6)]
    frame.loc[1, "q6"], frame.loc[2, "q6"] = 1, 1
    return fitted(
        api.read(frame), items=items, model="pcm", method="cml", person_estimator="ml", scaling=scaling
    )


def revised():
    frame = table(120, 10, 4).assign(
        id=np.arange(120) // 2, visit=["before", "after"] * 60, sex=["f", "f", "m", "m"] * 30
    )
    rule = Rule("outfit", 1.5, 0.1, ("q5",), (("q6", "q7"),))
    revisions = (
        Revision("drop", ("q1",), rule=rule),
        Revision.drop_persons(3),
        Revision.merge([1, 2], "q2"),
        Revision.subtest("q3", "q4", name="stairs"),
        Revision.split("sex", "q5", groups={"girls": ["f"], "boys": ["m"]}),
    )
    project = fitted(api.read(frame), model="pcm", method="cml", person_estimator="wle", revisions=revisions)
    history = History()
    for statistic in STATISTICS:
        earlier = replace(revisions[0], rule=Rule(statistic))
        history = history.reaching(project.dataset, replace(project.spec, revisions=(earlier,)))
    return replace(project, history=history.reaching(project.dataset, project.spec))


def winsteps():
    control = (
        "NI=5\nITEM1=1\nNAME1=7\nCODES=012\nDATA=data.txt\nIWEIGHT=*\n2 2\n*\nPWEIGHT=*\n1-9 0.5\n*\n"
        "PAFILE=*\n4 0.25\n*\nSAFILE=*\n0 0\n1 -0.8\n2 0.8\n*\n&END\n"
    )
    rows = "".join(f"{''.join(map(str, row))} P{n}\n" for n, row in enumerate(draw(50, 5)))
    return fitted(from_files(main=control, data=rows))


def raters(method):
    frame = table(120, 4).assign(id=[f"p{n // 3}" for n in range(120)], rater=list("ABCD") * 30)
    if method == "mml":
        return fitted(api.read(frame), facets="rater", model="rsm", method=method)
    frame["room"] = ["east", "east", "west"] * 40
    facets = {
        "rater": FacetSettings(
            centred=False,
            anchors={"A": 0.1},
            group_anchors=(GroupAnchor(("B", "C"), 0.2, True),),
            groups={"A": "senior", "B": "junior"},
        ),
        "room": FacetSettings(dummy=True),
    }
    return fitted(
        api.read(frame),
        spec=Spec(
            model="rsm",
            method=method,
            facets=facets,
            raters=RaterOptions("rater", ("id",), (("rater", "room"),), "zero", True, "difficulty", 2.0),
            excluded=(Exclusion({"id": ("p1",)}, "1"), Exclusion({"id": ("p2",)}, namesake=1)),
        ),
        facets=["rater", "room"],
    )


def statements():
    """Paired comparisons on a named scale, and binomial trials."""
    head = (
        "Facets=2\nEntered=1,1,2\nPositive=1\nCenter=1Z\nModels=\n?,-?,1,Margin\n?,-?,2,B2\n*\n"
        "Rating scale=Margin,R2,Specific\n0=lost,0,A\n1=drew,-0.5,A\n2=won,0.5,A,2+3\n*\n"
        "Labels=\n1,Players\n1-6\n*\n2,Games,D\n1=chess\n2=darts\n*\nData=\n"
    )
    rng, pairs = np.random.default_rng(1), permutations(range(1, 7), 2)
    lines = (f"{'R2,' * (a == 1)}{a},{b},{game},{rng.integers(3)}\n" for a, b in pairs for game in (1, 2))
    return fitted(from_files(main=head + "".join(lines)))


def peers():
    rows = [
        (f"L{n}", f"Week {week + 1}", f"L{(n + step + week) % 20}", ratings[2 * week + step - 1])
        for n, ratings in enumerate(draw(20, 8, 4))
        for week in range(4)
        for step in (1, 2)
    ]
    frame = pd.DataFrame(rows, columns=["learner", "assignment", "assessor", "rating"])
    roles = {"id": "learner", "facets": "assessor", "long": ("assignment", "rating")}
    return fitted(api.read(frame), model="rater-grm", method="mml", **roles)


def plain(model, method, categories=3, **options):
    return fitted(api.read(table(150, 5, categories)), model=model, method=method, **options)


MAKERS = {
    "pcm": sample_project,
    "no-fit": lambda: replace(sample_project(), fit=None),
    "multiple-choice": multiple_choice,
    "unmeasured": unmeasured,
    "revised": revised,
    "winsteps": winsteps,
    "raters-jmle": partial(raters, "jmle"),
    "raters-mml": partial(raters, "mml"),
    "statements": statements,
    "peers": peers,
    "pairwise": partial(plain, "pcm", "pairwise", 4, components=2),
    "grouped": partial(plain, "grouped", "mml", item_groups={"q1": "a", "q2": "a"}, person_estimator="map"),
    "2pl": partial(plain, "2pl", "mml", 2, person_estimator="eap"),
    **{model: partial(plain, model, "mml") for model in ("gpcm", "grm", "grm-common", "nrm")},
}

if __name__ == "__main__":
    (folder := SAMPLES / f"format-{FORMAT}").mkdir(exist_ok=True)
    for name, make in MAKERS.items():
        if not (path := folder / f"{name}{SUFFIX}").exists():
            save_project(make(), path)
