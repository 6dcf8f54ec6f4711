"""Changes to how a facet is placed on the scale."""

from dataclasses import replace
from typing import Any

import numpy as np

from rasch_desktop.arrays import Ints
from rasch_desktop.data.answers import columns_in
from rasch_desktop.data.columns import combinations, levels
from rasch_desktop.data.dataset import Dataset
from rasch_desktop.data.edit import renamed
from rasch_desktop.data.layout import Role
from rasch_desktop.data.responses import PERSONS, Facet, Responses
from rasch_desktop.errors import Refusal
from rasch_desktop.models.spec import FacetSettings, GroupAnchor, Spec


def settings_of(spec: Spec, names: list[str]) -> dict[str, FacetSettings]:
    """With direction and centring spelt out. `names` are all the facets, in order."""
    found = {}
    for at, name in enumerate(names):
        given = spec.facets.get(name, FacetSettings())
        found[name] = replace(
            given,
            positive=at == PERSONS if given.positive is None else given.positive,
            centred=at != PERSONS if given.centred is None else given.centred,
        )
    return found


def with_settings(spec: Spec, names: list[str], name: str, **changes: Any) -> Spec:
    """Exactly one facet must be free to float, so when that one is fixed, or freed, the others follow."""
    before = settings_of(spec, names)
    facets = spec.facets | {name: replace(spec.facets.get(name, FacetSettings()), **changes)}
    after = settings_of(replace(spec, facets=facets), names)
    floated, floats = (not (each[name].centred or each[name].held) for each in (before, after))
    free = [other for other in names if other != name and not after[other].held]
    moved = {}
    if floats and not floated:
        moved = dict.fromkeys(free, True)
    elif floated and not floats and all(after[other].centred for other in free):
        moved = dict.fromkeys(free[:1], False)
    for other, centred in moved.items():
        if after[other].centred != centred:
            facets[other] = replace(facets.get(other, FacetSettings()), centred=centred)
    return replace(spec, facets=facets)


def without_lost_facets(spec: Spec, names: list[str]) -> Spec:
    """Without the settings of columns that are no longer facets."""
    raters = replace(
        spec.raters,
        facet=spec.raters.facet if spec.raters.facet in names else "",
        interactions=tuple(each for each in spec.raters.interactions if set(each) <= set(names)),
    )
    return replace(
        spec, facets={name: each for name, each in spec.facets.items() if name in names}, raters=raters
    )


def facet_renamed(spec: Spec, old: str, new: str) -> Spec:
    """After a column's renaming: a facet is named after its column."""

    def name(text: str) -> str:
        return new if text == old else text

    statements, raters = spec.statements, spec.raters
    columns = {name(column): name(facet) for column, facet in statements.columns.items()}
    spec = replace(
        spec, statements=replace(statements, columns=columns, weight_column=name(statements.weight_column))
    )
    if not columns and spec.layout.roles.get(old) != Role.FACET:
        return spec
    return replace(
        spec,
        facets=renamed(spec.facets, old, new),
        excluded=tuple(replace(each, elements=renamed(each.elements, old, new)) for each in spec.excluded),
        raters=replace(
            raters,
            facet=name(raters.facet),
            match_on=tuple(map(name, raters.match_on)),
            interactions=tuple(tuple(map(name, each)) for each in raters.interactions),
        ),
    )


def subset_anchors(facet: Facet, subsets: Ints, spec: Spec) -> tuple[GroupAnchor, ...]:
    """Each subset's mean held at the origin. A subset with an anchored element is on the scale already."""
    settings = spec.facets.get(facet.name, FacetSettings())
    taken = {*settings.anchors, *(label for group in settings.group_anchors for label in group.elements)}
    members: dict[int, list[str]] = {}
    for element in np.flatnonzero(subsets >= 0).tolist():
        members.setdefault(int(subsets[element]), []).append(facet.labels[element])
    origin = spec.scaling.given.origin
    added = (GroupAnchor(tuple(labels), origin) for labels in members.values() if taken.isdisjoint(labels))
    return (*settings.group_anchors, *added)


def groups_from_column(
    dataset: Dataset, spec: Spec, table: Responses, name: str, column: str
) -> dict[str, str]:
    """Each element's value in a column that describes it, such as the type of a rater."""
    if name == table.persons.name and table.row_person is not None:
        labels, element = table.persons.labels, table.row_person
    else:
        own = (
            columns_in(dataset, spec.layout, Role.ITEM_NAME)
            if name == table.items.name
            else [dataset.by_name[name]]
        )
        if not own:
            raise Refusal("The items are columns, so another column cannot say which group each is in.")
        labels, element = levels(own[0]).texts, levels(own[0]).index
    values, groups = levels(dataset.by_name[column]), dict[str, str]()
    for row in combinations([element, values.index])[1].tolist():
        label, value = labels[element[row]], values.text(row)
        if value and groups.setdefault(label, value) != value:
            raise Refusal(
                f"Column {column} cannot group {name}: {label} is {groups[label]} at first, but {value} in row "
                f"{dataset.lines[row]}."
            )
    return groups
