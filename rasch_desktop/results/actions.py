"""The revisions that are offered beside the evidence for them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from rasch_desktop.data.responses import ITEMS, PERSONS
from rasch_desktop.diagnostics.fairness.groups import Grouping, groupings
from rasch_desktop.diagnostics.fairness.occasions import occasions
from rasch_desktop.estimation.fit import Fit
from rasch_desktop.models.revisions.edits import dropping_persons, reversing, revise
from rasch_desktop.models.revisions.form import sources
from rasch_desktop.models.revisions.revision import Revision
from rasch_desktop.models.spec import Spec
from rasch_desktop.results.analysis import Analysis
from rasch_desktop.results.output import Action, Output, Request, Selection
from rasch_desktop.results.table import Table
from rasch_desktop.words import counted

LONGEST_NAME = 22
MOST_COMBINED = 12


def with_actions(output: Output) -> Output:
    if output.actions is None and output.section in _BY_SECTION:
        return replace(output, actions=partial(_actions, output))
    return output


def sources_of(fit: Fit, items: Sequence[str]) -> list[str]:
    """The items of the data behind these. Reversing a subtest, say, is reversing its parts."""
    known = dict(zip(fit.responses.items.labels, sources(fit.spec, fit.responses), strict=True))
    return list(dict.fromkeys(source for item in items for source in known[item]))


def splittable(fit: Fit) -> dict[str, Grouping]:
    """The groupings that come from a single column."""
    return {each.name: each for each in groupings(fit, occasions(fit)) if each.name in fit.responses.groups}


def splitting(fit: Fit, grouping: Grouping, items: Sequence[str]) -> Revision:
    """By the very groups that the DIF tables compare, such as bands of age."""
    column = fit.responses.groups[grouping.name]
    groups = {
        label: [
            column.texts[place] for place in sorted(set(column.index[grouping.member == number].tolist()))
        ]
        for number, label in enumerate(grouping.labels)
    }
    return Revision.split(grouping.name, *items, groups=groups)


def _actions(output: Output, analysis: Analysis, selection: Selection) -> list[Action | Request]:
    responses = analysis.fit.responses
    if responses.statements:
        return []
    items = [responses.items.labels[at] for at in selection.elements.get(ITEMS, ())]
    if len(selection.rows) and output.subjects is None:
        table = analysis.shared(output.build)
        if isinstance(table, Table) and {"first", "second"} <= {field.name for field in table.fields}:
            items = list(
                dict.fromkeys(table[side][row] for row in selection.rows for side in ("first", "second"))
            )
    return _BY_SECTION[output.section](analysis.fit, items, selection)


def _revising(label: str, fit: Fit, revision: Revision) -> Action:
    def change() -> Spec:
        return revise(fit.spec, fit.responses, revision)[0]

    return Action(label, change)


def _named(names: Sequence[str]) -> str:
    if len(names) > 1:
        return counted(len(names), "Item")
    return names[0] if len(names[0]) <= LONGEST_NAME else f"{names[0][: LONGEST_NAME - 1]}…"


def _drop(fit: Fit, items: list[str]) -> list[Action | Request]:
    return [_revising(f"Drop {_named(items)}", fit, Revision.drop(*items))] if items else []


def _for_targeting(fit: Fit, items: list[str], selection: Selection) -> list[Action | Request]:
    return _drop(fit, items)


def _for_items(fit: Fit, items: list[str], selection: Selection) -> list[Action | Request]:
    if not items:
        return [Request("Guided Reduction…", "reduce")]
    return [*_drop(fit, items), Action("Reverse", lambda: reversing(fit.spec, sources_of(fit, items)))]


def _for_categories(fit: Fit, items: list[str], selection: Selection) -> list[Action | Request]:
    return [Request("Merge Answers…", "merge")] if fit.responses.categories > 2 else []


def _for_persons(fit: Fit, items: list[str], selection: Selection) -> list[Action | Request]:
    responses, persons = fit.responses, np.asarray(selection.elements.get(PERSONS, ()), int)
    if not len(persons := persons[responses.starts[persons] < responses.starts[persons + 1]]):
        return []

    def change() -> Spec:
        return revise(fit.spec, responses, dropping_persons(responses, persons.tolist()))[0]

    name = (
        counted(len(persons), "Person")
        if len(persons) > 1
        else _named([responses.persons.labels[persons[0]]])
    )
    return [Action(f"Drop {name}", change)]


def _for_dependence(fit: Fit, items: list[str], selection: Selection) -> list[Action | Request]:
    if not 2 <= len(items) <= MOST_COMBINED:
        return _drop(fit, items)
    combine = _revising("Combine into a Subtest", fit, Revision.subtest(*items))
    # Of a dependent pair, one would drop either item, not both.
    return [
        combine,
        *(_drop(fit, items) if len(items) > 2 else (*_drop(fit, items[:1]), *_drop(fit, items[1:]))),
    ]


def _for_fairness(fit: Fit, items: list[str], selection: Selection) -> list[Action | Request]:
    grouping = splittable(fit).get(selection.subject) if items else None
    if grouping is None:
        return _drop(fit, items)
    return [
        _revising(f"Split by {_named([grouping.name])}", fit, splitting(fit, grouping, items)),
        *_drop(fit, items),
    ]


_BY_SECTION = {
    "Targeting": _for_targeting,
    "Items": _for_items,
    "Categories": _for_categories,
    "Persons": _for_persons,
    "Dimensionality": _for_dependence,
    "Fairness": _for_fairness,
}
