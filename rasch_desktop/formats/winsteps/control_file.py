"""A Winsteps control file as a dataset with its settings."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path, PureWindowsPath

import numpy as np

from rasch_desktop.arrays import Bools, Ints
from rasch_desktop.data.columns import column_of, narrow
from rasch_desktop.data.dataset import Column, Dataset
from rasch_desktop.data.keys import RIGHT_OR_WRONG
from rasch_desktop.data.layout import Coding, Layout, Role
from rasch_desktop.data.quoting import quoted
from rasch_desktop.formats.control import Files
from rasch_desktop.formats.winsteps.entries import deleted, selected, values, weights
from rasch_desktop.formats.winsteps.keywords import LAYOUT, STOPPING, VARIANTS
from rasch_desktop.formats.winsteps.records import Records, Shape, read_records
from rasch_desktop.formats.winsteps.scales import RatingScale, category_labels, rating_scales
from rasch_desktop.formats.winsteps.scoring import MISSING, Scoring, read_scoring
from rasch_desktop.formats.winsteps.script import Script, read_script
from rasch_desktop.models.revisions.revision import Revision
from rasch_desktop.models.spec import Anchors, Scaling, Spec, Weights
from rasch_desktop.progress import Progress
from rasch_desktop.words import counted, listed

PERSON, WEIGHT = "Person", "Person weight"
_HEAD = 200_000
_TELLING = re.compile(r"(?:^|\r)[ \t\ufeff\xa0]*+(?:&(?:INST|END)\b|(?:NI|ITEM1)[ \t\xa0]*+=)", re.I | re.M)
_MOST_FIELDS, _MOST_GROUPS = 50, 300


def is_control_file(text: str) -> bool:
    return len(_TELLING.findall(text, 0, _HEAD)) > 1 or bool(
        _TELLING.search(text, 0, _HEAD) and re.match(r"\ufeff?\s*+(;|&INST|\w++\s*+=)", text, re.I)
    )


def read_control_file(path: Path, text: str, encoding: str | None, progress: Progress) -> Dataset:
    """A row for each person."""
    script = read_script(path, text, Files(path, encoding, progress))
    shape, spec = Shape.of(script), _settings(script)
    no_item = deleted(script, "IDFILE", "IDELETE", shape.items)
    scorings = read_scoring(script, shape, no_item.tolist())
    records = read_records(script, shape)
    no_person = deleted(script, "PDFILE", "PDELETE", len(records.lines))

    labels = [line.text for line in script.lists.get("ILFILE", ())] or script.labels
    labels = (labels + [""] * shape.items)[: shape.items]
    groups, persons = _groups(script, records), _distinct(records.labels, "{}")
    items = _distinct(labels, "I{:04}", [PERSON, WEIGHT, *(group.name for group in groups)])
    answers = [_column(*each) for each in zip(items, scorings, records.places, strict=True)]
    observed = [
        set() if gone else _scores(scoring, places[~no_person])
        for scoring, places, gone in zip(scorings, records.places, no_item, strict=True)
    ]
    if not any(observed):
        raise script.refusal(
            "ITEM1", f"points to no response that is among the codes {quoted(''.join(shape.codes))}."
        )
    scales = rating_scales(script, shape, observed, spec.scaling.unit)

    columns = [Column(PERSON, tuple(persons), narrow(np.arange(len(persons)), len(persons))), *groups]
    roles = {PERSON: Role.PERSON} | {
        group.name: Role.GROUP if len(group.texts) <= _MOST_GROUPS else Role.IGNORE for group in groups
    }
    by_person = weights(script, "PWEIGHT", records.labels, records.texts)
    if weighted := bool((by_person != 1).any()):
        columns.append(column_of(WEIGHT, (f"{weight:.12g}" for weight in by_person.tolist())))
        roles[WEIGHT] = Role.IGNORE
    by_item = zip(items, weights(script, "IWEIGHT", labels, labels).tolist(), strict=True)
    named = zip(items, category_labels(script, shape, scorings, scales), strict=True)
    layout = replace(
        _layout(answers, scorings, scales),
        roles=roles | dict.fromkeys(items, Role.ITEM),
        labels={item: own for item, own in named if own},
    )
    spec = replace(
        _modelled(spec, scales, items),
        layout=layout,
        anchors=Anchors(
            _anchors(script, "IAFILE", items, no_item),
            {
                items[i]: scale.thresholds
                for scale in scales
                if scale.thresholds
                for i in scale.items
                if not no_item[i]
            },
            _anchors(script, "PAFILE", persons, no_person),
        ),
        weights=Weights({item: weight for item, weight in by_item if weight != 1}, WEIGHT * weighted),
        revisions=(
            *[Revision.drop(*compress(items, no_item))] * bool(no_item.any()),
            *[Revision.drop_persons(*compress(persons, no_person))] * bool(no_person.any()),
        ),
    )
    notes = _notes(script, shape, records, scorings)
    outputs = [PureWindowsPath(script.text(name)) for name in script.values if name.endswith("FILE")]
    mentioned = tuple(
        dict.fromkeys(each.name for each in (*script.files.opened, *outputs) if each.name != "*")
    )
    return Dataset(
        path.name, (*columns, *answers), records.lines, notes, _checked(script, spec).to_json(), mentioned
    )


def _settings(script: Script) -> Spec:
    if "UIMEAN" in script and "UPMEAN" in script:
        raise script.refusal("UPMEAN", "and UIMEAN= both set the origin. Keep one of them.")
    mean, unit = script.number("UPMEAN", script.number("UIMEAN", 0)), script.number("USCALE", 1)
    if not 1e-6 <= unit <= 1e6:
        raise script.refusal(
            "USCALE", "must lie between 0.000001 and 1,000,000; a reversed scale is not supported."
        )
    if not 0 < (adjustment := script.number("EXTRSCORE", 0.3)) <= 0.5:
        raise script.refusal("EXTRSCORE", "must be above 0 and at most 0.5.")
    kind = Scaling() if (mean, unit) == (0, 1) else Scaling("custom", mean, unit)
    return Spec(
        method="jmle",
        scaling=replace(kind, centre="persons" if "UPMEAN" in script else "items"),
        extreme_adjustment=adjustment,
        bias_correction=script.yes("STBIAS", False),
    )


def _checked(script: Script, spec: Spec) -> Spec:
    anchors = spec.anchors
    if spec.bias_correction and (anchors != Anchors() or spec.weights != Weights()):
        raise script.refusal("STBIAS", "is not supported together with anchors or weights. Put ; before it.")
    # Anchors set the origin themselves.
    anchored = anchors.items or anchors.persons
    return replace(spec, scaling=replace(spec.scaling, centre="items")) if anchored else spec


def _distinct(labels: Sequence[str], blank: str, taken: Sequence[str] = ()) -> list[str]:
    """Winsteps tells entries apart by number, so a repeated label gets its number added."""
    names = [label.strip() or blank.format(entry) for entry, label in enumerate(labels, 1)]
    while len(counts := Counter([*names, *set(taken)])) < len(names) + len(set(taken)):
        names = [f"{name} [{entry}]" if counts[name] > 1 else name for entry, name in enumerate(names, 1)]
    return names


def _groups(script: Script, records: Records) -> list[Column]:
    """The named fields, unless they are used on item labels alone, and whatever else DIF= picks."""
    of_persons = {name: script.text(name).upper() for name in ("DIF", "PSUBTOTAL") if name in script}
    of_items = {
        script.text(name).upper() for name in ("DPF", "ISUBTOTAL", "IWEIGHT", "ISORT", "IMAP", "PWEIGHT")
    }
    of_items -= set(of_persons.values())
    fields = {
        name[1:].capitalize(): name for name in script.values if name[0] == "@" and name not in of_items
    }
    for text in of_persons.values():
        if text not in fields.values():
            fields[f"Label {text}"] = text
    return [
        column_of(f"{name} (label)" if name == PERSON else name, cells)
        for name, text in list(fields.items())[:_MOST_FIELDS]
        if (cells := selected(script, text, records.labels, records.texts)) and any(cells)
    ]


def _column(name: str, scoring: Scoring, places: Ints) -> Column:
    used = np.bincount(places, minlength=len(scoring.cells)) > 0
    shown = column_of(name, compress(scoring.cells, used))
    return replace(shown, index=shown.index[used.cumsum() - 1][places])


def _scores(scoring: Scoring, places: Ints) -> set[int]:
    return set(compress(scoring.scores, np.bincount(places))) - {MISSING}


def _layout(answers: list[Column], scorings: list[Scoring], scales: list[RatingScale]) -> Layout:
    layout = Layout()
    for scale in scales:
        coding = Coding(tuple(map(str, scale.categories)))
        for item in scale.items:
            name, right = answers[item].name, scorings[item].right
            if right:
                layout.keys[name] = right
                # It may share the scale of items with more categories.
                layout.codings[name] = coding if coding.codes[:2] == RIGHT_OR_WRONG.codes else RIGHT_OR_WRONG
                continue
            layout.codings[name] = coding
            # Scores that only deleted persons or items have are no part of the scale.
            if unused := tuple(text for text in answers[item].texts if text and text not in coding.codes):
                layout.item_missing[name] = unused
    return layout


def _modelled(spec: Spec, scales: list[RatingScale], items: list[str]) -> Spec:
    if max(len(scale.categories) for scale in scales) <= 2:
        return replace(spec, model="rasch")
    if len(scales) in (1, len(items)):
        return replace(spec, model="rsm" if len(scales) == 1 else "pcm")
    return replace(spec, model="grouped", item_groups={items[i]: s.name for s in scales for i in s.items})


def _anchors(script: Script, name: str, labels: list[str], gone: Bools) -> dict[str, float]:
    found = values(script, name, len(labels), np.nan)
    return {labels[entry]: float(found[entry]) for entry in np.flatnonzero(~np.isnan(found) & ~gone)}


def _notes(script: Script, shape: Shape, records: Records, scorings: list[Scoring]) -> tuple[str, ...]:
    title = f" ({quoted(script.text('TITLE'))})" if "TITLE" in script else ""
    notes = [
        f"This is a Winsteps control file{title}. It is estimated by JMLE, with the defaults of Winsteps."
    ]
    if records.strays:
        kinds = listed(
            [quoted(code) if code.strip() else "blank" for code, _ in records.strays.most_common()]
        )
        other = scorings[0].scores[-1]
        notes.append(
            f"{counted(records.strays.total(), 'response is', 'responses are')} not among CODES= ({kinds}), and "
            f"{'taken as missing' if other == MISSING else f'scored {other}, as MISSCORE= says'}."
        )
    if any(re.match("NEWSCORE|IVALUE|KEY", name) for name in script.values) and not all(
        s.right for s in scorings
    ):
        notes.append("The table shows the responses as the control file rescores them.")
    if script.labels and len(script.labels) != shape.items:
        notes.append(
            f"There are {counted(len(script.labels), 'item label')} for NI={shape.items}; check their order."
        )
    if "DIF" in script and selected(script, script.text("DIF"), [], []) is None:
        notes.append(
            f"DIF={script.text('DIF')[:40]} names no columns of the person label, so it makes no group."
        )
    for names, reason in (
        (LAYOUT, "they only shape the reports and files of Winsteps"),
        (STOPPING, "the estimates always run to convergence (Winsteps may stop a little short of it)"),
        (VARIANTS, "they only choose which statistics Winsteps prints; each table here says which it gives"),
    ):
        if ignored := [f"{name}=" for name in script.values if name in names]:
            notes.append(f"Ignored, as {reason}: {listed(ignored, len(ignored))}.")
    return tuple(notes)
